"""A column that says how many people each row stands for."""

import re

import numpy as np
import pandas as pd

from experimenter.core.tables import values
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import quoted

_SUPPRESSED = re.compile(
    r"(?i)([<≤]=?|under|(less|fewer) than) ?\d+|\d+ ?[-–] ?\d+|[*.:]+|\[?[cxs]\]?|supp.*"
)
MOST_PEOPLE = 10**10


def counts_in(column: pd.Series) -> np.ndarray:
    """Markers do not apply: every count must be known, and 99 people are 99 people."""
    if not pd.api.types.is_numeric_dtype(column) and (
        hidden := [text for text in map(values.as_text, column.unique()) if _SUPPRESSED.fullmatch(text)]
    ):
        raise InputError(
            _(
                "“{column}” has {value}, which stands for a count that was suppressed. Small groups are "
                "where gaps hide, so none is left out or guessed. Ask for the true counts, or for groups "
                "that are merged until none is suppressed."
            ).format(column=column.name, value=quoted(hidden, most=3))
        )
    counts = values.numbers(column, ["-", "–"], whole=True)
    if np.isnan(counts).any():
        raise InputError(
            _(
                "“{column}” must hold whole numbers of people, but row {row:,} has none. If that means "
                "nobody, write 0. If the row is a note, remove it."
            ).format(column=column.name, row=values.row_numbers(column)[np.isnan(counts).argmax()])
        )
    if len(bad := np.flatnonzero((counts < 0) | (counts != np.floor(counts)))):
        fault = _("“{column}” must hold whole numbers of people, but row {row:,} has “{value}”.").format(
            column=column.name, row=values.row_numbers(column)[bad[0]], value=column.iloc[bad[0]]
        )
        raise InputError(
            _("{fault} If it holds sampling weights, name it as the weight.").format(fault=fault)
            if counts[bad[0]] > 0
            else fault
        )
    return counts.clip(0, MOST_PEOPLE + 1).astype(np.int64)


def people_counted(column: pd.Series) -> np.ndarray:
    counts = counts_in(column)
    if not 0 < counts.sum() <= MOST_PEOPLE:
        raise InputError(
            _("The counts in “{column}” must add up to between 1 and {most:,}.").format(
                column=column.name, most=MOST_PEOPLE
            )
        )
    return counts
