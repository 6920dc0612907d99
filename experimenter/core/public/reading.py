"""How the public functions take a table."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from experimenter.core.observations import notices
from experimenter.core.observations.roles import Roles, as_list
from experimenter.core.public.results import plain
from experimenter.core.tables import notation, values
from experimenter.core.tables.layout import check_choices

#: The keywords that say how cells are read.
SETTINGS = ("decimal", "dates", "age_on", "categories", "as_written")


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


def checked(frame: pd.DataFrame, roles: Roles, given: Mapping[str, Any], *also: object) -> pd.DataFrame:
    """Likewise, once nothing in it would be miscounted."""
    inputs = given.get("inputs")
    frame = settled(frame, given, [*roles.columns, *as_list(() if inputs is None else inputs), *also])
    notices.check(frame, roles)
    return frame
