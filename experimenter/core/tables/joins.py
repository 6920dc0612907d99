"""Adds the columns of a second table, such as a voluntary survey, to the rows that share its key."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from experimenter.core.tables import values
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _


@dataclass(frozen=True)
class Joined:
    frame: pd.DataFrame
    #: For each row, whether the second table has its key.
    matched: np.ndarray
    #: The rows of the second table whose key no row has.
    unused: int
    #: The columns that both tables have. They are the first table's.
    shared: list[str]


def join(frame: pd.DataFrame, second: pd.DataFrame, on: str) -> Joined:
    """A row with no match, or with no key, gets empty cells."""
    own, theirs = _comparable(_keys(frame, on, is_first=True), _keys(second, on, is_first=False))
    keyed = np.flatnonzero(theirs != "")
    index = pd.Index(theirs.iloc[keyed])
    if not index.is_unique:
        repeated = keyed[index.duplicated()]
        raise InputError(
            _(
                "In the second table, row {row:,} has the same “{column}” as an earlier row ({count:,} in "
                "all). Keep one row for each."
            ).format(row=repeated[0] + 1, column=on, count=len(repeated)),
            field="on",
        )
    place = index.get_indexer(own)
    matched = place >= 0
    if not matched.any():
        raise InputError(
            _(
                "No “{column}” of the second table occurs in the first. Check that both write it in the same "
                "way."
            ).format(column=on),
            field="on",
        )
    joined = frame.copy(deep=False)
    for name in second.columns.difference(frame.columns, sort=False):
        values.require_columns(list(second.columns), [name])
        cells = second[name].iloc[keyed[place]].set_axis(frame.index)
        is_numeric = pd.api.types.is_numeric_dtype(cells)
        joined[name] = cells.where(matched) if is_numeric else cells.astype("str").where(matched).fillna("")
    shared = [name for name in second.columns if name in frame.columns and name != on]
    return Joined(joined, matched, len(second) - len(np.unique(place[matched])), shared)


def _keys(frame: pd.DataFrame, on: str, *, is_first: bool) -> pd.Series:
    try:
        values.require_columns(list(frame.columns), [on])
    except InputError as error:
        raise InputError(
            _("In the first table: {problem}").format(problem=error)
            if is_first
            else _("In the second table: {problem}").format(problem=error),
            field="on",
        ) from error
    # pandas makes floats of a column of whole numbers that has gaps.
    return frame[on].astype("str").fillna("").str.strip().str.replace(r"^(\d+)\.0$", r"\1", regex=True)


def _comparable(own: pd.Series, theirs: pd.Series) -> list[pd.Series]:
    """Without letter case and leading zeros, which spreadsheets change, unless they tell two keys apart."""
    loose = [keys.str.lower().str.replace(r"^0+(\d+)$", r"\1", regex=True) for keys in (own, theirs)]
    is_safe = loose[0].nunique() == own.nunique() and loose[1].nunique() == theirs.nunique()
    return loose if is_safe else [own, theirs]
