"""How far blank cells could move each group's figure, and with them the gap.

docs/statistics.md gives the assumptions, and docs/measurements.md how often they mislead.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from experimenter.core.stats.judging import Interval, is_within
from fbd_engine.core.metrics import Metric

#: Where blanks are not taken at their worst, their odds lie within this factor of the other rows' odds.
ODDS_FACTOR = 3
#: Large claims stay open longest, so blank actual values may average this many times the rest.
OPEN_CASES = 5


@dataclass(frozen=True)
class Ranges:
    """The figure of each group that is judged, and how low and high its blanks could make it."""

    value: np.ndarray
    least: np.ndarray
    most: np.ndarray

    def __getitem__(self, groups: np.ndarray) -> "Ranges":
        return Ranges(self.value[groups], self.least[groups], self.most[groups])


@dataclass(frozen=True)
class Possible:
    """What a gap could be, on the scale on which it is reported."""

    mildest: float
    gravest: float
    #: The grave end of its 95% interval, moved by as much as the blanks could move it.
    bound: float


def shares_among_blanks(part: np.ndarray, whole: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and highest share that blanks can have, given that ``part`` of ``whole`` known rows do."""
    odds = (part + 0.5) / (whole - part + 0.5)
    low, high = odds / ODDS_FACTOR, odds * ODDS_FACTOR
    return np.where(whole > 0, low / (1 + low), 0), np.where(whole > 0, high / (1 + high), 1)


def possible(metric: Metric, judged: Interval, compared: Iterable[Ranges]) -> Possible | None:
    """For a metric that is the widest gap in any of the ``compared`` figures."""
    compared = [ranges for ranges in compared if len(ranges.value) > 1]
    if not compared:
        return None
    if metric.comparison in ("ratio", "multiple"):
        # On this scale a ratio is a difference.
        compared = [Ranges(*np.log(np.maximum([r.value, r.least, r.most], 1e-300))) for r in compared]
    shift = max(_largest_sum(r.most - r.value, r.value - r.least) for r in compared)
    mildest = max(0.0, *(float(r.least.max() - r.most.min()) for r in compared))
    gravest = max(_largest_sum(r.most, -r.least) for r in compared)
    if metric.comparison == "ratio":
        return Possible(math.exp(-mildest), math.exp(-gravest), judged.low * math.exp(-shift))
    if metric.comparison == "multiple":
        return Possible(_times(mildest), _times(gravest), judged.high * _times(shift))
    return Possible(mildest, gravest, judged.high + shift)


def undermines(could_be: Possible | None, judged: Interval, metric: Metric, limit: float) -> bool:
    """Whether the blanks take a gap, or its whole interval, from within the limit to beyond it."""
    if could_be is None:
        return False
    bound = judged.low if metric.is_ratio else judged.high
    return any(
        is_within(seen, limit, metric.is_ratio) and not is_within(moved, limit, metric.is_ratio)
        for seen, moved in ((bound, could_be.bound), (judged.value, could_be.gravest))
    )


def _times(logarithm: float) -> float:
    return math.exp(logarithm) if logarithm < 100 else math.inf


def _largest_sum(first: np.ndarray, second: np.ndarray) -> float:
    """Of one group's ``first`` and another group's ``second``."""
    pairs = ((one, other) for one in np.argsort(first)[-2:] for other in np.argsort(second)[-2:])
    return max(float(first[one] + second[other]) for one, other in pairs if one != other)
