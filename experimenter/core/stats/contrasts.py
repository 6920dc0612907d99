"""Contrasts between the means of groups, and the widest of them as a gap."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from experimenter.core.observations.groups import flagged
from experimenter.core.stats.intervals import TAIL, mover_ratio
from experimenter.core.stats.judging import Gap, Interval
from experimenter.core.stats.means import Means, reach
from fbd_engine.core.messages import Message, message

#: From a tail's probability to the lower and the upper bounds.
Bounds = Callable[[float], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Contrasts:
    """On a scale where more is worse: a difference, or one minus a ratio."""

    value: np.ndarray
    bounds: Bounds
    #: For each contrast, the groups that it is about.
    names: list[list[str]]
    #: Whether it involves no group that is too small to judge.
    judged: np.ndarray
    #: How many had the chance to fail. A pair counts once, though it is listed both ways round.
    count: int
    small: Sequence[str]
    #: Groups that a pass could not speak for, though they are large enough.
    unseen: Sequence[str]
    is_ratio: bool = False

    def apart(self, groups: Sequence[str]) -> "Contrasts":
        """With these groups as too small to judge."""
        judged = self.judged & [set(groups).isdisjoint(names) for names in self.names]
        return replace(self, judged=judged, small=[*self.small, *groups])

    def without(self, groups: Sequence[str]) -> "Contrasts":
        """With these groups not compared at all."""
        kept = np.flatnonzero([set(groups).isdisjoint(names) for names in self.names])

        def bounds(tail: float) -> tuple[np.ndarray, np.ndarray]:
            lows, highs = self.bounds(tail)
            return lows[kept], highs[kept]

        return replace(
            self,
            value=self.value[kept],
            bounds=bounds,
            names=[self.names[position] for position in kept],
            judged=self.judged[kept],
            count=self.count * len(kept) // max(len(self.names), 1),
            small=[name for name in self.small if name not in groups],
            unseen=[name for name in self.unseen if name not in groups],
        )

    def gap(self, tail: float) -> Gap | Message:
        """``tail`` is the chance of a false fail that each contrast may have."""
        if not len(self.value):
            return message("audit.too_few_with_values")
        lows, highs = self.bounds(tail)[0], self.bounds(TAIL)[1]

        def widest(among: np.ndarray) -> Interval:
            value, low, high = (max(0.0, float(column[among].max())) for column in (self.value, lows, highs))
            groups = self.names[int(np.where(among, self.value, -np.inf).argmax())]
            between = groups if value and groups else None
            if self.is_ratio:
                return Interval(1 - value, max(1 - high, 0), 1 - low, between)
            return Interval(value, low, high, between)

        blind_spots = []
        if not self.judged.any():
            blind_spots.append(message("audit.too_few_judged"))
        if self.unseen:
            blind_spots.append(message("audit.too_little_known", groups=self.unseen))
        return Gap(
            everyone=widest(np.ones(len(lows), dtype=bool)),
            judged=widest(self.judged) if self.judged.any() else None,
            at_least=self.is_ratio,
            not_judged=self.small,
            blind_spots=blind_spots,
        )


def by_t(value: np.ndarray, variance: np.ndarray, freedom: np.ndarray) -> Bounds:
    def bounds(tail: float) -> tuple[np.ndarray, np.ndarray]:
        margin = reach(freedom, tail) * np.sqrt(variance)
        return value - margin, value + margin

    return bounds


@dataclass(frozen=True)
class Pairs:
    """Every pair of the groups that have a mean, both ways round."""

    means: Means
    names: list[str]
    small: np.ndarray
    unseen: Sequence[str] = ()

    def differences(self, scale: float = 1) -> Contrasts:
        first, second = self._sides()
        variance, freedom = self.means.between(first, second)
        value = (self.means.value[first] - self.means.value[second]) / scale
        return self._contrasts(value, by_t(value, variance / scale**2, freedom), is_ratio=False)

    def ratios(self) -> Contrasts:
        """Second over first, with Fieller's bounds. No value may be negative."""
        means, (first, second) = self.means, self._sides()
        under, over, freedom = means.value[first], means.value[second], means.between(first, second)[1]

        def bounds(tail: float) -> tuple[np.ndarray, np.ndarray]:
            t2 = reach(freedom, tail) ** 2
            a, c = under**2 - t2 * means.variance[first], over**2 - t2 * means.variance[second]
            b = under * over - t2 * means.covariance[first, second]
            with np.errstate(invalid="ignore", divide="ignore"):
                root = np.sqrt(np.maximum(b**2 - a * c, 0))
                low, high = np.where(c > 0, c / (b + root), 0), np.where(a > 0, (b + root) / a, np.inf)
            return 1 - high, 1 - low.clip(0)

        with np.errstate(invalid="ignore", divide="ignore"):
            return self._contrasts(np.where(under > 0, 1 - over / under, 0), bounds, is_ratio=True)

    def ratios_within(self, own: Bounds) -> Contrasts:
        """Second over first, by MOVER-R from each group's ``own`` bounds, which need not be symmetric."""
        value, (first, second) = self.means.value.clip(0), self._sides()
        under, over = value[first], value[second]

        def bounds(tail: float) -> tuple[np.ndarray, np.ndarray]:
            lows, highs = (ends.clip(0) for ends in own(tail))
            with np.errstate(divide="ignore"):
                high = 1 / mover_ratio(under, lows[first], over, highs[second])
            return 1 - high, 1 - mover_ratio(over, lows[second], under, highs[first])

        with np.errstate(invalid="ignore", divide="ignore"):
            return self._contrasts(np.where(under > 0, 1 - over / under, 0), bounds, is_ratio=True)

    def _sides(self) -> tuple[np.ndarray, ...]:
        present = self.means.n > 0
        return np.nonzero(np.outer(present, present) & ~np.eye(len(present), dtype=bool))

    def _contrasts(self, value: np.ndarray, bounds: Bounds, *, is_ratio: bool) -> Contrasts:
        first, second = self._sides()
        return Contrasts(
            value=value,
            bounds=bounds,
            names=[[self.names[a], self.names[b]] for a, b in zip(first, second, strict=True)],
            judged=~self.small[first] & ~self.small[second],
            count=len(first) // 2,
            small=flagged(self.names, self.small),
            unseen=self.unseen,
            is_ratio=is_ratio,
        )
