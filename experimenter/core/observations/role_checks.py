"""Whether the roles that were given to columns fit the table, and each other."""

import math

import pandas as pd

from experimenter.core.observations.roles import Roles
from experimenter.core.tables import values
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import quoted

MOST_SENSITIVE = 6


def check_columns(frame: pd.DataFrame, roles: Roles) -> None:
    if not isinstance(frame, pd.DataFrame) or not len(frame):
        raise InputError(_("The table must be a pandas DataFrame with at least one row."))
    if max(len(roles.sensitive), len(roles.given)) > MOST_SENSITIVE:
        raise InputError(
            _("Choose at most {most} sensitive columns, and as many legitimate factors.").format(
                most=MOST_SENSITIVE
            )
        )
    if ground := [name for name in roles.given if name in roles.sensitive]:
        raise InputError(
            _("{names} is a protected ground, so it cannot be used to explain a gap.").format(
                names=quoted(ground)
            )
        )
    named = roles.columns
    if twice := sorted({name for name in named if named.count(name) > 1}):
        raise InputError(
            _("{names} has more than one role. Give each column a single role.").format(names=quoted(twice))
        )
    values.require_columns(list(frame.columns), named)
    if both := [name for name in roles.probability if name in (*roles.bands, *roles.rename, *roles.given)]:
        raise InputError(
            _("{names} is given as probabilities, so it has no values to group or rename.").format(
                names=quoted(both)
            )
        )
    grouped = [*roles.sensitive, *roles.given]
    if idle := [name for name in roles.bands if name not in grouped]:
        raise InputError(
            _("Bands were given for {names}, which is not a sensitive column or a factor.").format(
                names=quoted(idle)
            )
        )
    if idle := [
        name
        for name in roles.rename
        if name in roles.bands or name not in (*grouped, roles.outcome, roles.decision)
    ]:
        raise InputError(
            _("Values of {names} cannot be renamed, as it is not used as a column of labels.").format(
                names=quoted(idle)
            )
        )
    for name, cuts in roles.bands.items():
        if not len(cuts) or not all(map(math.isfinite, cuts)) or list(cuts) != sorted(set(cuts)):
            raise InputError(
                _("The bands for “{name}” must be rising numbers, such as 25, 60.").format(name=name)
            )
