"""The rate that one group would have if its inputs were distributed as another's.

It is the doubly robust, cross-fitted estimator of Plečko and Bareinboim, "Causal Fairness Analysis".
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import NormalDist

import numpy as np
import pandas as pd

from experimenter.core.models.encoding import Encoder, Number
from experimenter.core.stats.intervals import TAIL
from experimenter.core.stats.results import Estimate
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

FOLDS = 5
#: Of the matrix, in which a number takes five columns, and a category one for each of its values.
MOST_WIDTH, MOST_CELLS = 1000, 10**8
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
#: It gives a side of n people with one result a margin of about 3 / n, as the rule of three does.
_NEVER_SURE = 1.5
#: The jackknife's own factor, times Student's t over z, since five folds give only four degrees of freedom.
_JACKKNIFE = (1 - 1 / FOLDS) ** 0.5 * 2.776 / 1.96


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
        inputs = Encoder.learn(frame, sorted(columns), missing).columns
        width = sum(5 if isinstance(feature, Number) else feature.width for feature in inputs)
        if width > MOST_WIDTH or width * len(frame) > MOST_CELLS:
            raise InputError(
                _(
                    "The inputs make {width:,} columns over {count:,} rows, and the limits are "
                    "{most_columns:,} columns and {most_cells:,} cells. Merge rare values, or use fewer rows."
                ).format(width=width, count=len(frame), most_columns=MOST_WIDTH, most_cells=MOST_CELLS)
            )
        for feature in inputs:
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

    def width(self, columns: Sequence[str]) -> int:
        return sum(len(self._own[name]) for name in columns)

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
    bends = np.unique(np.quantile(inside, [0, 0.25, 0.5, 0.75], method="lower")) if len(inside) else inside
    return np.array([numbers, *(np.maximum(numbers - bend, 0) for bend in bends)])


class Pair:
    """A group and its reference. ``used`` marks the rows whose result is known.

    A term's influence has an entry for each row, one for each side, two for each fold, and one more.
    """

    def __init__(self, design: Design, in_group: np.ndarray, used: np.ndarray, seed: int) -> None:
        self.design, self.group, self.reference = design, in_group & used, ~in_group & used
        self._odds: dict[tuple[str, ...], np.ndarray] = {}
        random, self._turns = np.random.default_rng(seed), np.zeros(len(used), dtype=int)
        for side in (self.group, self.reference):
            self._turns[side] = random.permutation(side.sum())

    @property
    def smaller(self) -> int:
        return int(min(self.group.sum(), self.reference.sum()))

    def mean(self, values: np.ndarray, side: np.ndarray) -> Term:
        """The side's own entry keeps the interval open where all of it has the same result."""
        value = float(values[side].mean())
        own = np.array([side is self.group, side is self.reference]) * _NEVER_SURE
        return Term(
            value, np.r_[np.where(side, values - value, 0), own, np.zeros(2 * FOLDS + 1)] / side.sum()
        )

    def odds(self, columns: Sequence[str]) -> np.ndarray:
        """How many times as common people like each row are in the reference as in the group."""
        return self._held_out(self._odds_by_fold(columns))

    def _odds_by_fold(self, columns: Sequence[str]) -> np.ndarray:
        key = tuple(sorted(columns))
        if key not in self._odds:
            kept = (self.group | self.reference) & (self._turns < _MOST_UNEVEN * self.smaller)
            chances = self._fitted(key, self.reference, kept).clip(1e-9, 1 - 1e-9)
            sizes = (self.group & kept).sum() / (self.reference & kept).sum()
            self._odds[key] = chances / (1 - chances) * sizes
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
        odds = self._odds_by_fold(columns) ** (-1 if reverse else 1)
        odds = np.minimum(odds, 2 * _most_odds(source))
        weights = self._held_out(odds) / self._held_out(odds)[source].mean()
        fits = self._fitted(sorted(columns), results, source)
        expected = self._held_out(fits)
        errors = results - expected
        term = self.mean(expected, target) + self.mean(weights * errors, source)
        # On few rows, the noise in the two fits matters too. A jackknife over the folds measures it.
        by_fit = fits[:, target].mean(axis=1) - (weights * fits)[:, source].mean(axis=1)
        by_odds = (odds * errors)[:, source].sum(axis=1) / odds[:, source].sum(axis=1)
        noise = np.r_[by_fit - by_fit.mean(), by_odds - by_odds.mean()] * _JACKKNIFE
        # An error in a slope times one in an input's mean is left even where both fits come out flat.
        product = errors[source].std() * np.sqrt(self.design.width(columns)) / source.sum()
        noise, rows = np.r_[noise, product], len(results)
        influence = np.r_[term.influence[:rows], self.mean(results, source).influence[rows : rows + 2], noise]
        # The bound of Chernozhukov, Cinelli, Newey, Sharma and Syrgkanis, "Long Story Short".
        exposure = np.sqrt(np.mean(errors[source] ** 2) * np.mean(weights[source] ** 2))
        return Term(term.value, influence, float(exposure))

    def _fitted(self, columns: Sequence[str], labels: np.ndarray, among: np.ndarray) -> np.ndarray:
        """For each fold, every row's chance of the label, by a fit to the rows ``among`` of the others."""
        from sklearn.linear_model import LogisticRegression

        learner = LogisticRegression(solver="newton-cholesky", tol=1e-5, warm_start=True)
        matrix, chances = self.design.matrix(columns), np.zeros((FOLDS, len(labels)))
        for fold in range(FOLDS):
            taught = among & (self._turns % FOLDS != fold)
            if matrix.shape[1] and 0 < labels[taught].mean() < 1:
                chances[fold] = learner.fit(matrix[taught], labels[taught]).predict_proba(matrix)[:, 1]
            else:
                chances[fold] = labels[taught].mean()
        return chances

    def _held_out(self, by_fold: np.ndarray) -> np.ndarray:
        """Each row's figure from the fit that did not see it."""
        return np.asarray(by_fold[self._turns % FOLDS, np.arange(len(self._turns))])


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
