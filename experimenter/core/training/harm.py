"""How much each training row harms the groups that a model serves worst, after TRAK and D3M.

Park and others, 2023, and Jain and others, 2024. For a logistic model, the effect of leaving out one row has
a closed form. Any other model has a logistic one stand in for it, while its own mistakes say who is served
worst.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from experimenter.core.observations.decisions import UNKNOWN, Decisions
from experimenter.core.observations.groups import MIN_GROUP, combine, every_combination, group_name
from experimenter.core.training import learners
from experimenter.core.training.tasks import Inapplicable
from fbd_engine.core.messages import message

#: How sharply the weight goes to the groups with most mistakes. Ten points more give half as much again.
_SHARPNESS = 4.0


@dataclass(frozen=True)
class Cell:
    """The people of one group who had one outcome."""

    by: list[str]
    group: str
    outcome: int
    #: Their positions among the rows.
    rows: np.ndarray
    #: Whether their group is unknown, and such people are counted but not compared.
    is_apart: bool

    def correct(self, decisions: np.ndarray) -> int:
        return int(np.sum(decisions[self.rows] == self.outcome))


def cells_of(cases: Decisions, groupings: list[list[str]]) -> list[Cell]:
    cells = []
    for by in groupings:
        codes, parts = combine([*(cases.attributes[column].codes for column in by), cases.outcome + 1])
        members = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
        for (*part, outcome), rows in zip(parts.tolist(), members, strict=True):
            group = cases.values_of(by, part)
            if outcome - 1 != UNKNOWN:
                is_apart = cases.unknown_apart and None in group.values()
                cells.append(Cell(by, group_name(group), outcome - 1, rows, is_apart))
    return cells


def judged_cells(cases: Decisions, least: int = MIN_GROUP) -> tuple[list[Cell], list[Cell]]:
    """Those of every grouping that are large enough for their accuracy to mean something, and the others."""
    cells = cells_of(cases, [list(by) for by in every_combination(list(cases.attributes))])
    cells = [cell for cell in cells if not cell.is_apart]
    large = [cell for cell in cells if len(cell.rows) >= least]
    if len({cell.group for cell in large}) < 2:
        raise Inapplicable(message("training.too_few_to_rank", size=least))
    return large, [cell for cell in cells if len(cell.rows) < least]


def accuracies(cells: list[Cell], decisions: np.ndarray) -> np.ndarray:
    return np.array([cell.correct(decisions) / len(cell.rows) for cell in cells])


def weights_of(accuracy: np.ndarray) -> np.ndarray:
    """A soft minimum, since the worst-served group may be so only by chance."""
    return np.asarray(softmax(-_SHARPNESS * accuracy))


class Surrogate:
    """The logistic model of these rows."""

    def __init__(self, encoded: np.ndarray, outcome: np.ndarray) -> None:
        self._fitted = learners.new_classifier("logistic", 0, len(outcome)).fit(encoded, outcome)
        self._terms, self._outcome = _with_constant(encoded), outcome
        self._chances = self._fitted.predict_proba(encoded)[:, 1]

    def decide(self, encoded: np.ndarray) -> np.ndarray:
        return np.asarray(self._fitted.predict(encoded))

    def harms(self, encoded: np.ndarray, cells: list[Cell], weights: np.ndarray) -> np.ndarray:
        """For each of its rows, what the cells would gain without it, in log-odds of their true outcome.

        ``encoded`` holds the cells' rows. The gain is one Newton step from the fitted coefficients.
        """
        judged, terms = _with_constant(encoded), self._terms
        wanted = weights @ np.array(
            [(2 * cell.outcome - 1) * judged[cell.rows].mean(axis=0) for cell in cells]
        )
        curvature = self._chances * (1 - self._chances)
        # The penalty spares the constant.
        penalty = np.diag(np.r_[np.full(terms.shape[1] - 1, 1 / self._fitted.C), 1e-9])
        reach = terms @ np.linalg.inv(terms.T @ (terms * curvature[:, None]) + penalty)
        leverage = curvature * np.einsum("ij,ij->i", reach, terms)
        harms = (self._chances - self._outcome) * (reach @ wanted) / np.maximum(1 - leverage, 1e-6)
        # Equal rows must tie, though BLAS rounds each by its place.
        return np.asarray(harms.round(12))


def _with_constant(encoded: np.ndarray) -> np.ndarray:
    return np.column_stack([encoded, np.ones(len(encoded))])


def ranked(harms: np.ndarray) -> np.ndarray:
    """Positions, the most harmful first."""
    return np.argsort(-harms, kind="stable")
