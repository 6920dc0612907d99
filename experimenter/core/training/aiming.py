"""Tuning on every row outside the test. The validation rows alone leave a small group's rates to chance."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from experimenter.core.models.fitted import Model
from experimenter.core.observations.decisions import UNKNOWN, Decisions
from experimenter.core.observations.groups import MIN_GROUP
from experimenter.core.training.goals import PRICE, Goal, errors_in
from experimenter.core.training.splits import FOLDS
from experimenter.core.training.tasks import Inapplicable, Task
from fbd_engine.core.messages import message

#: The share of its usual margin by which a gap on the validation rows is kept inside its limit.
_JUST_INSIDE = 0.15
#: A candidate that misses a limit there is never recommended, however accurate it is.
_PRICE_OF_MISSING = 5 * PRICE


class Aim:
    """The seen rows must meet the aim, and the validation rows the limit, since they judge the candidate.

    It has the terms and pairs of both `Goal`s. Every array has the seen rows first, and then the validation
    rows. ``model`` is the unmitigated one.
    """

    def __init__(self, task: Task, model: Model, *, linear: bool = False) -> None:
        self._parts = [task.seen, task.validation] if task.validation else [task.seen]
        decided, limits = [model.predict(rows.frame) for rows in self._parts], task.steering(linear=linear)
        self.scores = np.concatenate([part.scores for part in decided])
        self._decided = [part.decisions != UNKNOWN for part in decided]
        # A pass is sought on one fold, whose intervals are wider than those of the others together.
        cautions = ((FOLDS - 1) ** 0.5, _JUST_INSIDE)
        self._goals = goals = [
            Goal(rows.cases, limits, part.decisions, caution)
            for rows, part, caution in zip(self._parts, decided, cautions, strict=False)
        ]
        if not goals[0].names:
            raise Inapplicable(message("training.too_few_to_tune", size=MIN_GROUP))
        self._starts = (0, len(goals[0].names))
        self.names = [name for goal in goals for name in goal.names]
        self.first = np.concatenate([goal.first + at for goal, at in zip(goals, self._starts, strict=False)])
        self.second = np.concatenate(
            [goal.second + at for goal, at in zip(goals, self._starts, strict=False)]
        )
        self.factor = np.concatenate([goal.factor for goal in goals])
        self.bound = np.concatenate([goal.bound for goal in goals])

    def over(self, function: Callable[[pd.DataFrame], np.ndarray]) -> np.ndarray:
        return np.concatenate([function(rows.frame) for rows in self._parts])

    def slopes(self, cases: Decisions) -> tuple[np.ndarray, np.ndarray]:
        """As `Goal.slopes`."""
        kinds, slopes = zip(*(goal.slopes(cases) for goal in self._goals), strict=True)
        return kinds[0], np.hstack(slopes)

    def _counts(self, chances: np.ndarray) -> list[tuple[Goal, np.ndarray]]:
        parts = zip(self._goals, np.split(chances, [len(self._parts[0])]), self._decided, strict=False)
        return [(goal, goal.expected(own, decided)) for goal, own, decided in parts]

    def rates(self, chances: np.ndarray) -> np.ndarray:
        """Each term's, for these chances of a favourable decision."""
        return np.concatenate([goal.rates(counts) for goal, counts in self._counts(chances)])

    def measured(self, chances: np.ndarray) -> tuple[float, np.ndarray]:
        """The share of errors, and how far each pair is beyond its bound."""
        counted = self._counts(chances)
        beyond = [goal.beyond(goal.rates(counts)) for goal, counts in counted]
        return float(errors_in(counted[0][1])), np.concatenate(beyond)

    def loss(self, decisions: np.ndarray) -> float:
        """As `Goal.loss`."""
        (goal, seen), *validation = self._counts(decisions)
        excess = sum(max(float(other.excess(other.rates(counts))), 0) for other, counts in validation)
        return float(goal.loss(seen) + _PRICE_OF_MISSING * excess)
