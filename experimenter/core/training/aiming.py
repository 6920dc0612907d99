"""Tuning on every row outside the test. The validation rows alone leave a small group's rates to chance."""

import numpy as np

from experimenter.core.observations.decisions import UNKNOWN
from experimenter.core.observations.groups import MIN_GROUP
from experimenter.core.training.goals import PRICE, Goal, errors_in
from experimenter.core.training.splits import FOLDS
from experimenter.core.training.tasks import Inapplicable, Task
from fbd_engine.core.messages import message

#: The share of its usual margin by which a gap on the validation rows is kept inside its limit.
_JUST_INSIDE = 0.15


class Aim:
    """All the rows must meet the aim, and the validation rows the limit, since they judge the candidate.

    ``decisions`` are the unmitigated ones for ``task.untested``.
    """

    def __init__(self, task: Task, decisions: np.ndarray, *, linear: bool = False) -> None:
        cases, limits = task.untested.cases, task.steering(linear=linear)
        # A pass is sought on a fifth as many rows, whose intervals are that much wider.
        self.goal = Goal(cases, limits, decisions, caution=FOLDS**0.5)
        if not self.goal.names:
            raise Inapplicable(message("training.too_few_to_tune", size=MIN_GROUP))
        self._decided, self._last = decisions != UNKNOWN, np.arange(len(decisions))[::-1][: task.validating]
        self._validation = None
        if task.validating:
            self._validation = Goal(cases.take(self._last), limits, decisions[self._last], _JUST_INSIDE)

    def measured(self, chances: np.ndarray) -> tuple[float, np.ndarray]:
        """The share of errors, and how far each pair is beyond its bound, for these chances of a yes."""
        counts = self.goal.expected(chances, self._decided)
        return float(errors_in(counts)), np.r_[self.goal.beyond(self.goal.rates(counts)), self._own(chances)]

    def loss(self, decisions: np.ndarray) -> float:
        """As `Goal.loss`."""
        loss = self.goal.loss(self.goal.expected(decisions, self._decided))
        return float(loss + PRICE * self._own(decisions).max(initial=0))

    def _own(self, chances: np.ndarray) -> np.ndarray:
        """How far each pair of the validation rows is beyond its limit."""
        goal, rows = self._validation, self._last
        if goal is None or not goal.names:
            return np.zeros(0)
        return goal.beyond(goal.rates(goal.expected(chances[rows], self._decided[rows])))
