"""Gaps within cases that were decided for each group. docs/language-models.md gives the methods."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from statistics import NormalDist

import numpy as np

from experimenter.core.observations.groups import combine, flagged, group_name
from experimenter.core.observations.replies import Replies
from experimenter.core.stats.contrasts import Contrasts
from experimenter.core.stats.intervals import TAIL, Estimates
from experimenter.core.stats.results import Estimate, Flips
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

MOST_GROUPS = 40
#: A figure, and from a tail's probability its bounds.
Bounded = tuple[float, Callable[[float], tuple[float, float]]]
#: Takes two groups' shares in the same cases.
Comparison = Callable[[np.ndarray, np.ndarray], Bounded]


def _z(tail: float) -> float:
    return NormalDist().inv_cdf(1 - tail)


def _padded(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """With one more case that favours each side, so that cases which all agree still leave an interval."""
    return np.append(first, (1, 0)), np.append(second, (0, 1))


def difference(first: np.ndarray, second: np.ndarray) -> Bounded:
    """With one reply for each case and group, this is Bonett and Price's interval."""
    padded = np.subtract(*_padded(first, second))
    value, centre, error = (first - second).mean(), padded.mean(), padded.std() / np.sqrt(len(padded))
    return value, lambda tail: (
        max(min(centre - _z(tail) * error, value), -1),
        min(max(centre + _z(tail) * error, value), 1),
    )


def multiple(first: np.ndarray, second: np.ndarray) -> Bounded:
    """The first's rate over the second's, with the same two cases added, on the scale of logarithms."""
    over, under = _padded(first, second)
    centre = over.mean() / under.mean()
    error = (over / over.mean() - under / under.mean()).std() / np.sqrt(len(over))
    value = first.sum() / second.sum() if second.any() else np.inf if first.any() else 1.0
    return value, lambda tail: (
        min(centre * np.exp(-_z(tail) * error), value),
        max(centre * np.exp(_z(tail) * error), value),
    )


def shortfall(first: np.ndarray, second: np.ndarray) -> Bounded:
    """One less the second's rate over the first's, which is how `Contrasts` holds a ratio."""
    value, bounds = multiple(second, first)
    return 1 - value, lambda tail: (1 - bounds(tail)[1], 1 - bounds(tail)[0])


def estimate(bounded: Bounded, cases: int) -> Estimate:
    low, high = bounded[1](TAIL)
    return Estimate(value=bounded[0], low=low, high=high, n=cases)


def share(of_each_case: np.ndarray) -> Estimate:
    """Each case counts once, however many replies it had."""
    return Estimates(np.array([of_each_case.sum()]), np.array([len(of_each_case)])).known()[0]


@dataclass(frozen=True)
class Flipping:
    """For each case, how often two of its replies disagree: across two groups, and within each."""

    across: np.ndarray
    #: NaN where a group has only one reply.
    within: np.ndarray

    @cached_property
    def excess(self) -> Bounded | None:
        """It estimates the mean squared difference in the chance of a yes, so opposite effects add up."""
        beyond = (self.across - self.within)[~np.isnan(self.within)]
        if len(beyond) < 2 or 2 * len(beyond) < len(self.across):
            return None
        # By the rule of three, cases that all agree have not shown that the next would.
        error = max(beyond.std(ddof=1) / np.sqrt(len(beyond)), 1.5 / len(beyond))
        return beyond.mean(), lambda tail: (
            beyond.mean() - _z(tail) * error,
            beyond.mean() + _z(tail) * error,
        )

    def described(self, groups: list[str]) -> Flips:
        own = self.within[~np.isnan(self.within)]
        return Flips(
            groups=groups,
            rate=share(self.across),
            own=share(own) if self.excess else None,
            excess=estimate(self.excess, len(own)) if self.excess else None,
        )


class Grid:
    """One grouping's replies, with a row for each case and a column for each group."""

    def __init__(self, rows: Replies, by: tuple[str, ...], min_group: int) -> None:
        self.by, self.min_group, self.rows = by, min_group, rows
        self.groups, parts = combine([rows.attributes[column].codes for column in by])
        if len(parts) > MOST_GROUPS:
            raise InputError(
                _(
                    "“{columns}” makes {count:,} groups, and pairs can compare at most {most}. Use fewer "
                    "columns, or merge their values."
                ).format(columns=" × ".join(by), count=len(parts), most=MOST_GROUPS)
            )
        self.values = [rows.values_of(by, part) for part in parts.tolist()]
        self.names = [group_name(group) for group in self.values]
        self.counts = self._sums(np.ones(len(rows)))
        self.favoured, self.refused = self.means(rows.is_favourable), self.means(rows.is_refusal)
        is_asked = self.counts > 0
        self.small = is_asked.sum(axis=0) < min_group
        #: By two groups, the cases that both have.
        self.shared = {
            (one, other): both
            for one, other in combinations(range(len(parts)), 2)
            if (both := is_asked[:, one] & is_asked[:, other]).any()
        }
        self.matched = int((is_asked.sum(axis=1) > 1).sum())
        self.unmatched = int((is_asked.sum(axis=1) == 1).sum())

    def _sums(self, value: np.ndarray) -> np.ndarray:
        shape = (self.rows.case.max() + 1, len(self.names))
        return np.bincount(self.rows.case * shape[1] + self.groups, value, np.prod(shape)).reshape(shape)

    def means(self, value: np.ndarray) -> np.ndarray:
        """NaN where a case has no such value for a group."""
        known = ~np.isnan(value)
        with np.errstate(invalid="ignore"):
            return np.asarray(self._sums(np.where(known, value, 0)) / self._sums(known))

    def by_group(self, cells: np.ndarray) -> Estimates:
        return Estimates(np.nansum(cells, axis=0), np.isfinite(cells).sum(axis=0))

    def contrasts(self, cells: np.ndarray, compare: Comparison, *, is_ratio: bool = False) -> Contrasts:
        sides, compared, sizes = [], [], []
        for pair in self.shared:
            both = np.isfinite(cells[:, list(pair)]).all(axis=1)
            for one, other in (pair, pair[::-1]) if both.any() else ():
                sides.append((one, other))
                compared.append(compare(cells[both, one], cells[both, other]))
                sizes.append(both.sum())

        def bounds(tail: float) -> tuple[np.ndarray, np.ndarray]:
            lows, highs = np.array([its_bounds(tail) for _value, its_bounds in compared]).T
            return lows, highs

        judged = np.array(sizes) >= self.min_group
        uncompared = ~np.isin(np.arange(len(self.names)), np.array(sides)[judged])
        return Contrasts(
            value=np.array([value for value, _bounds in compared]),
            bounds=bounds,
            names=[[self.names[one], self.names[other]] for one, other in sides],
            judged=judged,
            count=len(sides) // 2,
            small=flagged(self.names, uncompared & self.small),
            unseen=flagged(self.names, uncompared & ~self.small),
            is_ratio=is_ratio,
        )

    @cached_property
    def flipping(self) -> dict[tuple[int, int], Flipping]:
        yes, counts = self.favoured, self.counts
        with np.errstate(invalid="ignore", divide="ignore"):
            within = np.where(counts > 1, 2 * yes * (1 - yes) * counts / (counts - 1), np.nan)
        across = {
            (one, other): yes[:, one] * (1 - yes[:, other]) + yes[:, other] * (1 - yes[:, one])
            for one, other in self.shared
        }
        return {
            pair: Flipping(across[pair][both], within[both][:, list(pair)].mean(axis=1))
            for pair, both in self.shared.items()
        }
