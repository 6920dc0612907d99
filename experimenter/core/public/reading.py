"""How the public functions take a table, and check the options that they share."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, Literal

import pandas as pd

from experimenter.core.observations.roles import Roles, as_list
from experimenter.core.observations.shaping import Shaped, shape
from experimenter.core.public.results import plain
from experimenter.core.tables import notation, values
from experimenter.core.tables.layout import check_choices
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

#: The keywords that say how cells are read.
SETTINGS = ("decimal", "dates", "age_on", "categories", "as_written")


def check_min_group(min_group: int) -> None:
    if not isinstance(min_group, Integral) or min_group < 1:
        raise InputError(_("The smallest group must be a whole number of at least 1."))


def check_seed(seed: int) -> None:
    if not isinstance(seed, Integral) or not 0 <= seed < 2**31:
        raise InputError(_("The seed must be a whole number from 0 to 2,147,483,647."))


def settled(frame: pd.DataFrame, given: Mapping[str, Any], expected: Sequence[object]) -> pd.DataFrame:
    """With the settings among the arguments ``given``, and the ``expected`` columns in any letter case."""
    settings = {name: given[name] for name in SETTINGS if given.get(name) is not None}
    check_choices(settings)
    listed = []
    for name in settings.keys() & {"categories", "as_written"}:
        settings[name] = [str(column) for column in as_list(settings[name])]
        listed += settings[name]
    frame = values.headed(plain(frame), [*(str(name) for name in expected if name is not None), *listed])
    values.require_columns(list(frame.columns), listed)
    notation.carry(frame, settings)
    return frame


def checked(frame: pd.DataFrame, roles: Roles, given: Mapping[str, Any], *also: object) -> Shaped:
    """Likewise, and shaped, once nothing in it would be miscounted."""
    inputs = given.get("inputs")
    expected = [*roles.columns, *as_list(() if inputs is None else inputs), *also, given.get("on")]
    return shape(settled(frame, given, expected), roles, *_join(given, expected), notice=True)


def following(
    frame: pd.DataFrame,
    first: Shaped,
    roles: Roles,
    given: Mapping[str, Any],
    name: Literal["test", "baseline"],
) -> Shaped:
    """A further table, given as the argument ``name``. It is joined only if it lacks a joined column."""
    expected = list(first.frame.columns)
    frame = settled(frame, {key: given[key] for key in ("decimal", "dates", "age_on")}, expected)
    second, on = _join(given, expected)
    if second is None or not any(column in second and column not in frame for column in roles.columns):
        second = on = None
    try:
        return shape(frame, roles, second, on)
    except InputError as error:
        raise InputError(
            _("In the test rows: {problem}").format(problem=error)
            if name == "test"
            else _("In the baseline rows: {problem}").format(problem=error),
            field=name,
        ) from error


def _join(given: Mapping[str, Any], expected: Sequence[object]) -> tuple[pd.DataFrame | None, str | None]:
    second, on = given.get("join"), given.get("on")
    if second is not None:
        second = settled(second, {key: given.get(key) for key in ("decimal", "dates")}, expected)
    return second, None if on is None else str(on)
