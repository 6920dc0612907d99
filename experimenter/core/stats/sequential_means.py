"""Bets on a gap between means, for the accounts of `sequential`.

A mean has no exact bet as a rate has. These are the normal ones, ``exp(bet * d - bet ** 2 * v / 2)`` for an
excess ``d`` over the limit with variance ``v``, so their bound is approximate. docs/measurements.md gives the
simulations.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from experimenter.core.stats.moments import Summed
from experimenter.core.stats.sequential import BETS

#: Each bet is the best one against an excess of this many standard errors in a period.
_SIZES = 4 / 1.7 ** np.arange(BETS)
#: No bet is sized for more than this many standard deviations of one person, or of one list.
_BOLDEST = 0.5
#: A group's variance is taken to be everyone's, until it has more people than this behind it.
_BORROWED = 30


@dataclass(frozen=True)
class MeanClaim:
    """That the groups' figures are within a limit of each other, with this period's capped sums."""

    key: str
    groups: Sequence[str]
    capped: Summed
    #: What capping took off each group's figure.
    lost: np.ndarray
    is_ratio: bool
    #: For a difference, in the figure's own unit.
    limit: float
    #: Of each group: its people, and their sums of ``capped.spread`` and of ``lost``.
    remembered: ClassVar[int] = 3

    @property
    def n(self) -> np.ndarray:
        return self.capped.size

    def learned(self, given: np.ndarray, past: np.ndarray) -> np.ndarray:
        now = np.column_stack([np.ones(len(given)), self.capped.spread[given], self.lost[given]])
        return np.asarray(past + self.n[given, None] * now)

    def gains(self, given: np.ndarray, past: np.ndarray) -> np.ndarray:
        """A period that lacks its large cases has both a low mean and a low variance.

        So a bet is sized by the variance of earlier periods, and charged for the larger of that and its own.
        """
        means, n, so_far = self.capped.means, self.n[given], self.learned(given, past)
        scale, gap = (self.limit, 0.0) if self.is_ratio else (1.0, self.limit)
        value, lost = means.value[given], so_far[:, 2] / so_far[:, 0]
        # Where capping itself has widened a gap, that part is no evidence.
        excess = scale * value[:, None] - value - gap + np.minimum(scale * lost[:, None] - lost, 0)

        pooled = so_far[:, 1].sum() / so_far[:, 0].sum()
        usual = (past[:, 1] + _BORROWED * pooled) / (past[:, 0] + _BORROWED) / n
        expected = scale**2 * usual[:, None] + usual
        if not expected.all():
            return np.zeros((*excess.shape, BETS))
        units = means.clusters[given]
        own = np.where(units < 2, usual, means.variance[given])
        seen = scale**2 * own[:, None] + own - 2 * scale * means.covariance[np.ix_(given, given)]
        fewest = np.minimum(units[:, None], units)
        variance = np.maximum(seen, expected) + excess**2 / fewest
        bets = np.minimum(_SIZES, _BOLDEST * np.sqrt(fewest)[..., None]) / np.sqrt(expected)[..., None]
        return np.asarray(bets * excess[..., None] - bets**2 * variance[..., None] / 2)
