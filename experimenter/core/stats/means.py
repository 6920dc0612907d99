"""Means and quantiles by group, with intervals that allow for items that come from one source."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import stdtrit

from experimenter.core.stats.intervals import TAIL
from experimenter.core.stats.results import Estimate, Figure, undefined
from fbd_engine.core.messages import Message, message


def reach(freedom: np.ndarray | float, tail: float = TAIL) -> np.ndarray:
    """How many standard errors a bound lies from its estimate."""
    return np.asarray(-stdtrit(freedom, tail))


@dataclass(frozen=True)
class Means:
    value: np.ndarray
    covariance: np.ndarray
    #: Degrees of freedom, which unequal clusters lower.
    freedom: np.ndarray
    n: np.ndarray
    clusters: np.ndarray

    @property
    def variance(self) -> np.ndarray:
        return np.diag(self.covariance)

    def known(self, within: tuple[float, float] = (-np.inf, np.inf)) -> dict[int, Estimate]:
        """By position, the figures of the groups that have one. No bound passes ``within``."""
        margin = reach(self.freedom) * np.sqrt(self.variance)
        low, high = (self.value - margin).clip(*within), (self.value + margin).clip(*within)
        return {
            group: Estimate(value=self.value[group], low=low[group], high=high[group], n=int(self.n[group]))
            for group in np.flatnonzero(self.n).tolist()
        }

    def figures(
        self, why_undefined: Message, within: tuple[float, float] = (-np.inf, np.inf)
    ) -> list[Figure]:
        known, missing = self.known(within), undefined(why_undefined)
        return [known.get(group, missing) for group in range(len(self.n))]

    def between(self, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each difference's variance, and its degrees of freedom: Welch's, unless clusters are shared."""
        a, b, shared = self.variance[first], self.variance[second], self.covariance[first, second]
        with np.errstate(invalid="ignore", divide="ignore"):
            welch = np.nan_to_num(
                (a + b) ** 2 / (a**2 / self.freedom[first] + b**2 / self.freedom[second]), nan=1
            )
        apart = np.abs(shared) <= 0.1 * np.sqrt(a * b)
        freedom = np.where(apart, welch, np.minimum(self.freedom[first], self.freedom[second]))
        return np.maximum(a + b - 2 * shared, 0), np.maximum(freedom, 1)


def _by_cluster(clusters: np.ndarray | None, groups: np.ndarray, size: int, weights: np.ndarray) -> Any:
    rows = np.arange(len(groups)) if clusters is None else clusters
    return sparse.csr_array((weights, (rows, groups)), shape=(rows.max(initial=0) + 1, size))


def means(
    value: np.ndarray,
    groups: np.ndarray,
    size: int,
    clusters: np.ndarray | None,
    span: float = 0,
    weights: np.ndarray | None = None,
) -> Means:
    """Bell and McCaffrey's cluster-robust covariance. With no clusters it gives Student's intervals.

    For differences, ``span`` is the range of what they are between. It is used if they are all equal.
    """
    n = np.bincount(groups, minlength=size)
    # Within each group they add up to its rows.
    mass = (
        np.ones(len(groups))
        if weights is None
        else weights * n[groups] / np.bincount(groups, weights)[groups]
    )
    mean = np.bincount(groups, mass * value, size) / np.maximum(n, 1)
    cells = _by_cluster(clusters, groups, size, mass).tocoo()
    cluster = np.arange(len(groups)) if clusters is None else clusters
    leverage = np.asarray(cells.tocsr()[cluster, groups]) / n[groups] if len(groups) else np.zeros(0)
    influence = mass * (value - mean[groups]) / n[groups] / np.sqrt(np.maximum(1 - leverage, 1e-12))
    summed = _by_cluster(clusters, groups, size, np.where(leverage < 1, influence, 0))
    covariance = (summed.T @ summed).toarray()
    count = np.bincount(cells.col, minlength=size)
    squares, fourths = (np.bincount(cells.col, cells.data**power, size) for power in (2, 4))
    freedom = np.clip(squares**2 / np.maximum(fourths, 1), np.minimum(count, 3), None) - 1
    kish = n**2 / np.maximum(np.bincount(groups, mass**2, size), 1)
    least = _least_variance(value, mean, kish, count * (kish / np.maximum(n, 1)), covariance, span)
    if weights is not None:
        # Weights never add certainty, so a mean is no surer than that of a plain sample of Kish's size.
        spread = np.bincount(groups, mass * (value - mean[groups]) ** 2, size) / np.maximum(n, 1)
        least = np.maximum(least, spread / np.maximum(kish - 1, 1))
    np.fill_diagonal(covariance, np.maximum(np.diag(covariance), least))
    return Means(mean, covariance, np.maximum(freedom, 1), n, count)


def _least_variance(
    value: np.ndarray,
    mean: np.ndarray,
    n: np.ndarray,
    clusters: np.ndarray,
    covariance: np.ndarray,
    span: float,
) -> np.ndarray:
    """A group whose items all agree has not shown that the next would. Its interval may not be a point."""
    if len(value) and np.ptp(value) > 1e-9 * span:
        span = np.ptp(value)
    if not span or not len(value):
        return np.zeros(len(n))
    # By the rule of three, an event unseen in n trials may still have a chance of 3 / n.
    least = np.where(
        np.diag(covariance) <= (1e-9 * span) ** 2, (1.5 * span / np.maximum(clusters, 1)) ** 2, 0
    )
    if np.isin(value, [value.min(), value.max()]).all():
        share = ((mean - value.min()) / span * n + 2) / (n + 4)
        least = np.maximum(least, span**2 * share * (1 - share) / (n + 4))
    return np.asarray(least)


def adjusted(
    value: np.ndarray, groups: np.ndarray, clusters: np.ndarray | None, factors: np.ndarray, plain: Means
) -> Means | None:
    """Each group's mean at the average of the factors, by least squares. None if factors fix the groups."""
    size, rows = len(plain.n), len(value)
    factors = factors - factors.mean(axis=0)
    centres = _by_cluster(None, groups, size, 1 / plain.n[groups]).T @ factors
    within = factors - centres[groups]
    squares = within.T @ within
    rank = np.linalg.matrix_rank(squares, tol=1e-9 * rows, hermitian=True) if factors.size else 0
    used, count = np.count_nonzero(plain.n) + rank, rows if clusters is None else len(np.unique(clusters))
    if (
        not rank
        or rank < np.linalg.matrix_rank(factors.T @ factors, tol=1e-9 * rows)
        or rows <= used
        or count < 2
    ):
        return None
    inverse = np.linalg.pinv(squares, rcond=1e-10, hermitian=True)
    slopes = inverse @ within.T @ value
    residual = value - plain.value[groups] - within @ slopes
    own = _by_cluster(clusters, groups, size, residual / plain.n[groups])
    through = _by_cluster(clusters, np.arange(rows), rows, residual) @ within @ inverse
    cross = (own.T @ through) @ centres.T
    covariance = (own.T @ own).toarray() - cross - cross.T + centres @ (through.T @ through) @ centres.T
    covariance *= count / (count - 1) * (rows - 1) / (rows - used)
    # One cluster shows nothing of how clusters vary, and agreement within a group proves little.
    unknown = (plain.clusters < 2) | (np.bincount(groups, (value - plain.value[groups]) ** 2, size) <= 0)
    np.fill_diagonal(covariance, np.maximum(np.diag(covariance), np.where(unknown, plain.variance, 0)))
    return Means(plain.value - centres @ slopes, covariance, plain.freedom, plain.n, plain.clusters)


def quantiles(
    value: np.ndarray,
    groups: np.ndarray,
    size: int,
    clusters: np.ndarray | None,
    share: float,
    weights: np.ndarray | None = None,
) -> list[Figure]:
    """Woodruff's intervals: those of the share below the quantile, read back through the group's values."""
    order = np.lexsort((value, groups))
    own = np.split(order, np.cumsum(np.bincount(groups, minlength=size))[:-1])

    def quantile(rows: np.ndarray, below: float, method: Any = "linear") -> Any:
        if weights is None:
            return np.quantile(value[rows], below, method=method)
        return np.quantile(value[rows], below, method="inverted_cdf", weights=weights[rows])

    points = np.array([quantile(rows, share) if len(rows) else 0 for rows in own])
    below = means((value <= points[groups]).astype(float), groups, size, clusters, weights=weights)
    least = share * (1 - share) / np.maximum(below.n, 1)
    margins = reach(below.freedom) * np.sqrt(np.maximum(below.variance, least))
    figures: list[Figure] = []
    for ordered, point, margin in zip(own, points, margins, strict=True):
        if not len(ordered):
            figures.append(undefined(message("audit.no_values")))
            continue
        # Where the group's own values run out, the table's extremes are all that is known.
        low = quantile(ordered, share - margin, "lower") if share > margin else value.min()
        high = quantile(ordered, share + margin, "higher") if share + margin < 1 else value.max()
        figures.append(Estimate(value=point, low=low, high=high, n=len(ordered)))
    return figures
