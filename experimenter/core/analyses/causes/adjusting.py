"""The rate that one group would have if its inputs were distributed as another's.

It is the doubly robust, cross-fitted estimator of Plečko and Bareinboim, "Causal Fairness Analysis".
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from experimenter.core.models.encoding import Encoder, Number
from experimenter.core.stats.intervals import TAIL
from experimenter.core.stats.results import Estimate

FOLDS = 5
#: A person has no counterpart if people like them are this many times as common on their own side.
MOST_ODDS = 100
#: In a small group, those odds are reached once the counterparts would be fewer than this.
_FEWEST_ALIKE = 5
#: The groups do not overlap if more than this share of either has no counterpart.
MOST_UNMATCHED = 0.05
#: The most columns that are multiplied in pairs, and the weight of a product, which shrinks it more.
_MOST_PAIRED, _PRODUCT = 10, 0.3
#: The larger side is thinned to this many times the smaller, to learn which side a row is on.
_MOST_UNEVEN = 5


@dataclass(frozen=True)
class Term:
    """An estimate with each row's influence on it, so that sums and differences have intervals too."""

    value: float
    influence: np.ndarray
    #: Times a hidden cause's strength, the most that it could bias the estimate.
    exposure: float = 0

    def __add__(self, other: "Term") -> "Term":
        return Term(
            self.value + other.value, self.influence + other.influence, self.exposure + other.exposure
        )

    def __sub__(self, other: "Term") -> "Term":
        return Term(
            self.value - other.value, self.influence - other.influence, self.exposure + other.exposure
        )

    def margin(self, tail: float = TAIL) -> float:
        return NormalDist().inv_cdf(1 - tail) * float(np.linalg.norm(self.influence))

    def estimate(self) -> Estimate:
        return Estimate(value=self.value, low=self.value - self.margin(), high=self.value + self.margin())


class Design:
    """Inputs as a matrix in which a logistic fit can follow curves, and the interplay of two inputs."""

    def __init__(self, frame: pd.DataFrame, columns: Sequence[str], missing: Sequence[str]) -> None:
        self._own: dict[str, np.ndarray] = {}
        self._paired: list[tuple[str, np.ndarray]] = []
        for feature in Encoder.learn(frame, sorted(columns), missing).columns:
            encoded = feature.encode(frame[feature.column], missing).astype(float)
            if isinstance(feature, Number):
                # Products are of ranks, since those of two rare large values would decide a whole fit.
                leading = 3 * pd.Series(encoded[0]).rank(pct=True).to_numpy()[None]
                encoded = np.vstack([_curves(encoded[0]), encoded[1:]])
            else:
                commonest = np.argsort(-encoded.sum(axis=1), kind="stable")[: min(len(encoded) - 1, 3)]
                leading = 2 * encoded[commonest]
            self._own[feature.column] = encoded
            self._paired += [(feature.column, row - row.mean()) for row in leading]

    def matrix(self, columns: Sequence[str]) -> np.ndarray:
        own = [(name, row) for name, row in self._paired if name in columns]
        # Each input's first row comes before any input's second.
        turns = pd.Series([name for name, _ in own]).groupby([name for name, _ in own]).cumcount()
        paired = [own[at] for at in np.argsort(turns.to_numpy(), kind="stable")[:_MOST_PAIRED]]
        products = [
            _PRODUCT * first * second
            for (name, first), (other, second) in combinations(paired, 2)
            if name != other
        ]
        return np.ascontiguousarray(np.vstack([*(self._own[name] for name in columns), *products]).T)


def _curves(numbers: np.ndarray) -> np.ndarray:
    """The number, and a bend at each quartile. One stray value must not flatten the rest."""
    low, high = np.quantile(numbers, [0.001, 0.999])
    if low < high:
        numbers = numbers.clip(low, high)
    numbers = (numbers - numbers.mean()) / (max(numbers.std(), np.ptp(numbers) / 6) or 1)
    inside = numbers[(numbers > numbers.min()) & (numbers < numbers.max())]
    bends = np.unique(np.quantile(inside, [0, 0.25, 0.5, 0.75], method="lower")) if len(inside) else []
    return np.array([numbers, *(np.maximum(numbers - bend, 0) for bend in bends)])


class Pair:
    """A group and its reference. ``used`` marks the rows whose result is known."""

    def __init__(self, design: Design, in_group: np.ndarray, used: np.ndarray, seed: int) -> None:
        self.design, self.group, self.reference = design, in_group & used, ~in_group & used
        self._odds: dict[tuple[str, ...], np.ndarray] = {}
        random, self._turns = np.random.default_rng(seed), np.zeros(len(used), dtype=int)
        for side in (self.group, self.reference):
            self._turns[side] = random.permutation(side.sum())

    @property
    def smaller(self) -> int:
        return int(min(self.group.sum(), self.reference.sum()))

    def mean(self, values: np.ndarray, side: np.ndarray, *, is_sampled: bool = True) -> Term:
        """Two more rows of influence keep an interval from closing on a side with only one result."""
        value, count = float(values[side].mean()), side.sum()
        spare = np.array([side is self.group, side is self.reference]) * 1.5 * is_sampled
        return Term(value, np.r_[np.where(side, values - value, 0), spare] / count)

    def odds(self, columns: Sequence[str]) -> np.ndarray:
        """How many times as common people like each row are in the reference as in the group."""
        key = tuple(sorted(columns))
        if key not in self._odds:
            kept = (self.group | self.reference) & (self._turns < _MOST_UNEVEN * self.smaller)
            chance = self._crossfit(self.design.matrix(key), self.reference, kept).clip(1e-9, 1 - 1e-9)
            sizes = (self.group & kept).sum() / (self.reference & kept).sum()
            self._odds[key] = chance / (1 - chance) * sizes
        return self._odds[key]

    def unmatched(self, columns: Sequence[str]) -> float:
        if not columns:
            return 0.0
        odds = self.odds(columns)
        of_reference = np.mean(odds[self.reference] > _most_odds(self.group))
        return float(max(of_reference, np.mean(1 / odds[self.group] > _most_odds(self.reference))))

    def carried(self, results: np.ndarray, columns: Sequence[str], *, reverse: bool = False) -> Term:
        """The group's rate if it had the reference's ``columns``. In reverse, the two change places."""
        source, target = (self.reference, self.group) if reverse else (self.group, self.reference)
        if not columns:
            own = self.mean(results, source)
            return Term(own.value, own.influence, float(results[source].std()))
        odds = 1 / self.odds(columns) if reverse else self.odds(columns)
        weights = np.minimum(odds, 2 * _most_odds(source))
        weights /= weights[source].mean()
        expected = self._crossfit(self.design.matrix(sorted(columns)), results, source)
        errors = results - expected
        term = self.mean(expected, target, is_sampled=False) + self.mean(weights * errors, source)
        # The bound of Chernozhukov, Cinelli, Newey, Sharma and Syrgkanis, "Long Story Short".
        exposure = np.sqrt(np.mean(errors[source] ** 2) * np.mean(weights[source] ** 2))
        return Term(term.value, term.influence, float(exposure))

    def _crossfit(self, matrix: np.ndarray, labels: np.ndarray, among: np.ndarray) -> np.ndarray:
        """Each row's chance of the label, by a fit to the rows ``among`` of the other folds."""
        from sklearn.linear_model import LogisticRegression

        learner: Any = LogisticRegression(solver="newton-cholesky", tol=1e-5, warm_start=True)
        chances, folds = np.zeros(len(labels)), self._turns % FOLDS
        for fold in range(FOLDS):
            taught, asked = among & (folds != fold), folds == fold
            if matrix.shape[1] and 0 < labels[taught].mean() < 1:
                chances[asked] = learner.fit(matrix[taught], labels[taught]).predict_proba(matrix[asked])[
                    :, 1
                ]
            else:
                chances[asked] = labels[taught].mean()
        return chances


def _most_odds(side: np.ndarray) -> float:
    return float(min(MOST_ODDS, side.sum() / _FEWEST_ALIKE))


def strength_to_move(distance: float, exposure: float) -> float | None:
    """The weakest hidden cause that could bias an estimate so far, or None if none could.

    One that accounts for the share s of what is unexplained, in both the result and the weights, moves
    the estimate by at most ``exposure * s / sqrt(1 - s)``.
    """
    if exposure <= 1e-9:
        return None
    ratio = (distance / exposure) ** 2
    return float((np.sqrt(ratio**2 + 4 * ratio) - ratio) / 2)
