"""Means and ratios of sums whose bounds allow for a large case that the rows happen to lack.

Claims and errors have long tails. A sample usually misses the rare, large case, and then both its mean and
its standard error are too small. So each bound is Student's for the group with one more extreme case on
that side, as Fay and Feuer's interval for a weighted sum of counts is. docs/statistics.md gives the method.
"""

from dataclasses import dataclass, replace

import numpy as np

from experimenter.core.stats.intervals import TAIL
from experimenter.core.stats.means import Means, means, reach
from experimenter.core.stats.results import Estimate, Figure, undefined
from fbd_engine.core.messages import Message

#: Under this Pareto index, the cases that no sample holds make up too much of the mean for a pass.
TOO_HEAVY = 1.5
#: A lower index is taken as this one, since at 1 the mean is infinite.
_HEAVIEST = 1.2
FEWEST_IN_TAIL = 10


@dataclass(frozen=True)
class Tailed:
    means: Means
    #: How far one more extreme case would move each group's figure, down and up.
    below: np.ndarray
    above: np.ndarray
    #: Hill's estimate of the Pareto index, in the heavier tail of all groups together.
    index: float

    def bounds(self, tail: float = TAIL) -> tuple[np.ndarray, np.ndarray]:
        mean = self.means
        down, up = (
            shift + reach(mean.freedom, tail) * np.sqrt(mean.variance + shift**2)
            for shift in (self.below, self.above)
        )
        return mean.value - down, mean.value + up

    def figures(self, why_undefined: Message, least: float = -np.inf) -> list[Figure]:
        lows, highs = self.bounds()
        return [
            Estimate(value=value, low=min(max(low, least), value), high=high, n=n)
            if n
            else undefined(why_undefined)
            for value, low, high, n in zip(self.means.value, lows, highs, self.means.n.tolist(), strict=True)
        ]


@dataclass(frozen=True)
class Sample:
    """Rows in ``size`` groups."""

    groups: np.ndarray
    size: int
    clusters: np.ndarray | None
    weights: np.ndarray | None

    @property
    def mass(self) -> np.ndarray:
        return np.ones(len(self.groups)) if self.weights is None else self.weights

    def sums(self, value: np.ndarray) -> np.ndarray:
        return np.bincount(self.groups, self.mass * value, self.size)

    def mean(self, value: np.ndarray) -> Tailed:
        return self.ratio(value, np.ones(len(value)))

    def ratio(self, over: np.ndarray, under: np.ndarray) -> Tailed:
        """Of each group's sums. A group whose sum of ``under`` is not positive has none."""
        totals = self.sums(under)
        is_defined = totals > 0
        totals = np.where(is_defined, totals, np.inf)
        ratio = self.sums(over) / totals
        residual = over - ratio[self.groups] * under
        # The ratio varies as the mean of these does.
        linear = residual * (self.sums(np.ones(len(over))) / totals)[self.groups]
        mean = means(linear, self.groups, self.size, self.clusters, weights=self.weights)
        groups, residuals = self._by_cluster(self.mass * residual)
        below, above = (_further_case(side, groups, self.size) / totals for side in (-residuals, residuals))
        index = min(_pareto_index(-residuals), _pareto_index(residuals))
        return Tailed(replace(mean, value=ratio, n=mean.n * is_defined), below, above, index)

    def _by_cluster(self, residual: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if self.clusters is None:
            return self.groups, residual
        cells, cell_of = np.unique(self.clusters * self.size + self.groups, return_inverse=True)
        return cells % self.size, np.bincount(cell_of, residual)


def _further_case(excess: np.ndarray, groups: np.ndarray, size: int) -> np.ndarray:
    """For each group, the excess of a case that it could have held. It borrows from the other groups."""
    ordered = np.sort(excess[excess > 0])[::-1]
    if not len(ordered):
        return np.zeros(size)
    own = np.zeros(size)
    np.maximum.at(own, groups, excess)
    # The table's largest in twice as many cases as the group has.
    place = len(excess) // np.maximum(2 * np.bincount(groups, minlength=size), 1)
    borrowed = ordered[np.clip(place, 1, len(ordered)) - 1]
    # With this, a group that has no claim at all gets the rule of three.
    typical = ordered.mean()
    # In a Pareto tail, the cases beyond the largest are on average this many times as large.
    growth = 1 + 1 / (max(_pareto_index(excess), _HEAVIEST) - 1)
    return np.asarray(growth * np.maximum(np.maximum(own, borrowed), typical))


def _pareto_index(excess: np.ndarray) -> float:
    """Hill's estimate. It is infinite where too few cases lie in the tail to tell."""
    ordered = np.sort(excess[excess > 0])[::-1]
    count = min(int(np.sqrt(len(excess))), len(ordered) // 5)
    if count < FEWEST_IN_TAIL or ordered[0] == ordered[count]:
        return np.inf
    return float(1 / np.log(ordered[:count] / ordered[count]).mean())
