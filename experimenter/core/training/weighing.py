"""Reweighing for a team that retrains in its own pipeline: a weight for each row of its training table."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from experimenter.core.observations.decisions import UNKNOWN
from experimenter.core.observations.groups import MIN_GROUP
from experimenter.core.observations.shaping import Shaped
from experimenter.core.tables import values
from experimenter.core.training import libraries
from experimenter.core.training.studies import people
from experimenter.core.training.tasks import pooled_groups
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message


@dataclass(frozen=True)
class Weights:
    #: ``row``, from 1, and ``weight``, for every row of the file in its order.
    table: pd.DataFrame
    warnings: list[Message]


def weights_for(shaped: Shaped) -> Weights:
    """Under them, group and outcome are unrelated. A row with no outcome, or that is not kept, has none.

    The weight of a row that stands for many people is that of all of them together.
    """
    if not shaped.roles.outcome:
        raise InputError(_("Weights even out the outcomes that a model learns. Name the outcome column."))
    rows = people(values.numbered(shaped.frame), shaped.roles)
    known = np.flatnonzero(rows.cases.outcome != UNKNOWN)
    cases = rows.cases.take(known)
    groups, outcome = pooled_groups(cases), cases.outcome
    if len(np.unique(groups)) < 2 or len(np.unique(outcome)) < 2:
        raise InputError(
            _(
                "Weights need both outcomes, and a group of at least {fewest} rows to set against the others."
            ).format(fewest=MIN_GROUP)
        )
    numbers = values.row_numbers(rows.frame)[known]
    weights = pd.Series(libraries.reweighing_weights(groups, outcome)).groupby(numbers).sum()
    table = weights.reindex(range(1, shaped.read + 1)).rename_axis("row").reset_index(name="weight")
    warnings = []
    if lacking := int(table["weight"].isna().sum()):
        warnings.append(message("training.unweighted_rows", count=lacking))
    if (pd.Series(outcome).groupby(groups).nunique() < 2).any():
        warnings.append(message("training.cannot_even_out"))
    return Weights(table, warnings)
