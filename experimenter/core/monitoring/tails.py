"""Drift among few cases, which bands of equal size hide: beyond the range, or beside one usual value."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from experimenter.core.tables import values

#: A tail has moved if its share has doubled or halved, and by at least this much of all cases.
SIZE = 0.005
#: A column is mostly one value if that holds this share. The rest are cut in three if there are enough.
_MOSTLY, _FEWEST_OTHERS = 0.5, 9


def marks_of(numbers: np.ndarray, weight: np.ndarray | None) -> list[float]:
    """The ends of the range and, where most numbers are the same, that one and cuts among the others."""
    known = ~np.isnan(numbers)
    if not known.any():
        return []
    numbers, weight = numbers[known], np.ones(known.sum()) if weight is None else weight[known]
    distinct, position = np.unique(numbers, return_inverse=True)
    people, (low, high) = np.bincount(position, weight), distinct[[0, -1]].tolist()
    if low < high and math.isfinite(high - low):
        # Rounded outwards, so that neither end is one person's own number.
        digits = 1 - math.floor(math.log10(high - low))
        step = 10.0**-digits
        low = round(low if round(low, digits) <= low else low - step, digits)
        high = round(high if round(high, digits) >= high else high + step, digits)
    marks = {low, high}
    if people.max() >= _MOSTLY * people.sum():
        usual = distinct[people.argmax()].item()
        others = numbers != usual
        marks.add(usual)
        if others.sum() >= _FEWEST_OTHERS:
            marks.update(values.quantile_cuts(numbers[others], 3, weight[others]))
    return sorted(marks)


def size(marks: Sequence[float]) -> int:
    return 2 * len(marks) + 2


def binned(marks: Sequence[float], numbers: np.ndarray) -> np.ndarray:
    """Below the first mark, at it, between it and the next, and so on. The last bin is for no number."""
    bins = np.searchsorted(marks, numbers, side="left") + np.searchsorted(marks, numbers, side="right")
    return np.where(np.isnan(numbers), size(marks) - 1, bins)


@dataclass(frozen=True)
class Tail:
    #: ``above`` or ``below`` the mark, ``beyond`` a number's caps, or ``new`` for labels that the
    #: baseline never had.
    side: str
    mark: float
    #: The cases in it, and all cases.
    before: tuple[int, int]
    now: tuple[int, int]

    @property
    def shares(self) -> tuple[float, float]:
        return self.before[0] / self.before[1], self.now[0] / self.now[1]

    @property
    def distance(self) -> float:
        return max(self.shares) - min(self.shares)

    @property
    def has_moved(self) -> bool:
        return self.distance >= max(SIZE, min(self.shares))

    def chance(self, level: float) -> float:
        """The largest distance in its direction that Fisher's exact test would put down to chance.

        The test stays exact for a mark that is one of the baseline's own numbers (the precedence test).
        """
        from scipy.stats import hypergeom

        (k, n), (other_k, m) = sorted((self.before, self.now), key=lambda part: -part[0] / part[1])
        total = k + other_k
        possible = np.arange(max(0, total - m), min(total, n) + 1)
        as_many = np.cumsum(np.exp(hypergeom.logpmf(possible, n + m, total, n))[::-1])[::-1]
        most = int(possible[as_many > level].max())
        return most / n - (total - most) / m


def beside_marks(marks: Sequence[float], before: Sequence[int], now: Sequence[int]) -> list[Tail]:
    """On each side of each mark, where the baseline has the smaller part of its numbers."""
    m, n = sum(before[:-1]), sum(now[:-1])
    return [
        Tail(side, mark, (sum(before[part]), m), (sum(now[part]), n))
        for at, mark in enumerate(marks)
        for side, part in (("below", slice(2 * at + 1)), ("above", slice(2 * at + 2, -1)))
        if m and n and sum(before[part]) <= m / 2
    ]
