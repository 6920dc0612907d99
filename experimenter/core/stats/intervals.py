"""Estimates for a set of groups, and their confidence bounds at any level."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from experimenter.core.stats.results import Estimate, Figure, undefined
from fbd_engine.core.messages import Message

#: The chance left in each tail of a 95% interval.
TAIL = 0.025
#: With fewer successes or failures than this, the Wilson interval is too short far out in its tails.
_FEW = 10
#: With fewer scores than this, their own spread is too uncertain to rely on.
_FEW_SCORES = 30


def wilson(k: np.ndarray, n: np.ndarray, tail: float) -> tuple[np.ndarray, np.ndarray]:
    z, k, n = NormalDist().inv_cdf(1 - tail), k.astype(float), n.astype(float)
    centre, spread = k + z * z / 2, z * np.sqrt(k * (n - k) / n + z * z / 4)
    return np.where(k > 0, (centre - spread) / (n + z * z), 0), np.where(
        k < n, (centre + spread) / (n + z * z), 1
    )


def clopper_pearson(k: np.ndarray, n: np.ndarray, tail: float) -> tuple[np.ndarray, np.ndarray]:
    # SciPy takes longer to import than a large audit takes to run.
    from scipy.special import betaincinv

    return np.where(k > 0, betaincinv(k, n - k + 1, tail), 0), np.where(
        k < n, betaincinv(k + 1, n - k, 1 - tail), 1
    )


@dataclass(frozen=True)
class Estimates:
    """``total / n`` for each group. A group with ``n`` of zero has no estimate."""

    total: np.ndarray
    n: np.ndarray
    #: For a mean of scores between 0 and 1, the sum of their squares. None for a proportion.
    squares: np.ndarray | None = None
    #: The rows behind each, where ``n`` is the effective size of a weighted sample.
    rows: np.ndarray | None = None

    def __getitem__(self, groups: np.ndarray) -> "Estimates":
        squares, rows = (None if part is None else part[groups] for part in (self.squares, self.rows))
        return Estimates(self.total[groups], self.n[groups], squares, rows)

    @property
    def sizes(self) -> np.ndarray:
        return self.n if self.rows is None else self.rows

    @property
    def value(self) -> np.ndarray:
        return self.total / self.n

    def bounds(self, tail: float = TAIL, *, guarded: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """Wilson bounds. ``guarded`` uses exact ones for sparse counts, as a verdict needs."""
        low, high = wilson(self.total, self.n, tail)
        if self.squares is not None:
            # No bounded score varies more than a proportion does, so Wilson serves for few scores.
            variance = np.maximum(self.squares - self.total * self.value, 0) / np.maximum(self.n - 1, 1)
            margin, many = NormalDist().inv_cdf(1 - tail) * np.sqrt(variance / self.n), self.n >= _FEW_SCORES
            return np.where(many, self.value - margin, low).clip(0, 1), np.where(
                many, self.value + margin, high
            ).clip(0, 1)
        if guarded and (sparse := np.minimum(self.total, self.n - self.total) < _FEW).any():
            low[sparse], high[sparse] = clopper_pearson(self.total[sparse], self.n[sparse], tail)
        return low, high

    def known(self) -> dict[int, Estimate]:
        """By position, the figures of the groups that have one."""
        groups = np.flatnonzero(self.n)
        present = self[groups]
        columns = (groups, present.value, *present.bounds(), present.sizes.astype(int))
        return {
            group: Estimate(value=value, low=low, high=high, n=n)
            for group, value, low, high, n in zip(*(column.tolist() for column in columns), strict=True)
        }

    def figures(self, why_undefined: Message) -> list[Figure]:
        known, missing = self.known(), undefined(why_undefined)
        return [known.get(group, missing) for group in range(len(self.n))]


def effective(
    part: Sequence[np.ndarray], rest: Sequence[np.ndarray], rows: np.ndarray, unseen: np.ndarray | float = 0
) -> Estimates:
    """A weighted share, as if from a plain sample that is no more precise.

    ``part`` and ``rest`` each give the sums of the weights and of their squares. Where one of them is empty,
    ``unseen`` is what a row of it would have weighed.
    """
    whole = part[0] + rest[0]
    with np.errstate(divide="ignore", invalid="ignore"):
        share = np.nan_to_num(part[0] / whole)
        kish = whole**2 / (part[1] + rest[1])
        by_variance = part[0] * rest[0] / ((1 - share) ** 2 * part[1] + share**2 * rest[1])
        size = np.fmin(kish, np.where(part[0] * rest[0] > 0, by_variance, whole / unseen))
    size = np.where(whole > 0, size, 0)
    return Estimates(share * size, size, rows=rows)


def _sides(first: Estimates, second: Estimates, tail: float) -> tuple[np.ndarray, ...]:
    """The first's values and lower bounds as columns, and the second's values and upper bounds as rows."""
    bounds = first.bounds(tail, guarded=True)
    high = bounds[1] if second is first else second.bounds(tail, guarded=True)[1]
    return first.value[:, None], bounds[0][:, None], second.value[None, :], high[None, :]


def difference_floor(
    first: Estimates, second: Estimates, tail: float, *, opposed: bool = False
) -> np.ndarray:
    """Lower bounds on ``first[i] - second[j]`` for every pair, by Newcombe's method.

    ``opposed`` is for shares of one total, where one group's gain is the other's loss.
    """
    one, low, other, high = _sides(first, second, tail)
    return np.asarray(
        low - high if opposed else one - other - np.sqrt((one - low) ** 2 + (high - other) ** 2)
    )


def ratio_floor(first: Estimates, second: Estimates, tail: float) -> np.ndarray:
    """Lower bounds on ``first[i] / second[j]`` for every pair, by Donner and Zou's MOVER-R."""
    return mover_ratio(*_sides(first, second, tail))


def mover_ratio(one: np.ndarray, low: np.ndarray, other: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The lower bound on ``one / other``, from the lower bound of one and the upper bound of the other."""
    product, top, bottom = one * other, low * (2 * one - low), high * (2 * other - high)
    divisor = product + np.sqrt(np.maximum(product**2 - top * bottom, 0))
    return np.asarray(np.divide(top, divisor, out=np.zeros_like(divisor), where=divisor > 0))
