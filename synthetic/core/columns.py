"""Columns of any type as numbers that trees and distances can use."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from experimenter.core.tables import dates, recognition, values
from experimenter.core.tables.values import Coded
from fbd_engine.core.messages import Message, message

#: Whole numbers that never repeat and all have one length of at least this are taken for serial numbers.
_SERIAL_DIGITS, _PLAIN = 7, re.compile(r"-?\d+(\.0)?|\D*")
#: Cells of so many words, on average, are sentences and not labels.
_SENTENCE = 5


@dataclass(frozen=True)
class Column:
    #: Equal for equal cells. Numbers and dates rise with their value, and labels with their rarity.
    codes: np.ndarray
    kind: Literal["number", "date", "label"]
    #: Each cell as a number, or NaN if it holds no number or date.
    values: np.ndarray
    #: Why its values must not be copied, if they must not.
    identifying: Message | None

    @property
    def ordered(self) -> bool:
        return self.kind != "label"

    @cached_property
    def gaps(self) -> np.ndarray:
        """For an ordered column, the cells that hold no number or date."""
        return np.asarray(np.isnan(self.values) & self.ordered)

    @property
    def size(self) -> int:
        return int(self.codes.max()) + 1

    def quantiles(self) -> np.ndarray:
        """Each cell's place among the rows, from 0 to 1. NaN for a gap."""
        counts = np.bincount(self.codes[~self.gaps], minlength=self.size)
        middle = (np.cumsum(counts) - counts / 2) / max(counts.sum(), 1)
        return np.where(self.gaps, np.nan, middle[self.codes])

    def bins(self, most: int) -> np.ndarray:
        """Bands of about equal size, or the commonest labels and the rest. Gaps are a bin of their own."""
        if not self.ordered or self.size <= most:
            return np.minimum(self.codes, most)
        return np.nan_to_num(self.quantiles() * most, nan=most).astype(np.intp)


def read_column(cells: pd.Series, missing: Sequence[str]) -> Column:
    """Cells are copied as written, so a stray note among numbers or dates can act as a gap."""
    labels = values.coded(cells, missing)
    kind, why = recognition.kind(labels), recognition.identifier(str(cells.name), labels)
    if kind == "number":
        numbers = values.numbers(cells, missing, lenient=True)
        # A currency sign or a thousands separator makes it an amount.
        if not why and _serial(numbers) and all(map(_PLAIN.fullmatch, labels.known[:100])):
            why = message("synthetic.serial_numbers")
        return Column(np.unique(numbers, return_inverse=True)[1], "number", numbers, why)
    if kind == "date":
        moments = np.asarray(dates.moments(cells, missing, lenient=True))
        seconds = (moments - np.datetime64(0, "s")) / np.timedelta64(1, "s")
        return Column(np.unique(seconds, return_inverse=True)[1], "date", seconds, why)
    if kind == "text" and not why and _is_free_text(labels):
        why = message("synthetic.free_text")
    codes = np.argsort(np.argsort(-np.bincount(labels.codes), kind="stable"))[labels.codes]
    return Column(codes, "label", np.full(len(codes), np.nan), why)


def _is_free_text(labels: Coded) -> bool:
    """Labels repeat, however many there are. Free text is mostly one person's own, or runs to sentences."""
    counts = np.bincount(labels.codes, minlength=len(labels.known))[: len(labels.known)]
    own = [label for label, count in zip(labels.known, counts, strict=True) if count == 1]
    words = [len(label.split()) for label in own[:500] or labels.known[:500]]
    return bool(len(own) > counts.sum() / 2 or np.mean(words) >= _SENTENCE)


def _serial(numbers: np.ndarray) -> bool:
    known = numbers[~np.isnan(numbers)]
    if len(known) < 20 or (known != np.round(known)).any() or len(np.unique(known)) < len(known):
        return False
    lengths = {len(f"{end:.0f}") for end in (known.min(), known.max())}
    # A measurement would repeat by chance long before it filled this much of its range.
    crowded = len(known) ** 2 > 16 * np.ptp(known)
    return bool(crowded or (len(lengths) == 1 and min(lengths) >= _SERIAL_DIGITS))


def fingerprints(codes: Sequence[np.ndarray]) -> np.ndarray:
    """One number for each row, equal for equal rows."""
    return np.asarray(
        pd.util.hash_pandas_object(pd.DataFrame(dict(enumerate(codes))), index=False).to_numpy()
    )


def emptied(cells: pd.Series, where: np.ndarray) -> pd.Series:
    if isinstance(cells.dtype, pd.StringDtype):
        return cells.mask(where, "")
    # Plain whole numbers and booleans cannot hold a gap, and would turn into floats.
    return (cells.convert_dtypes() if cells.dtype.kind in "iub" else cells).mask(where)
