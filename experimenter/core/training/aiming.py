"""Tuning on every row outside the test. The validation rows alone leave a small group's rates to chance."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from experimenter.core.models.fitted import Model
from experimenter.core.observations.decisions import UNKNOWN
from experimenter.core.observations.groups import MIN_GROUP
from experimenter.core.training.goals import PRICE, Goal, errors_in
from experimenter.core.training.splits import FOLDS
from experimenter.core.training.tasks import Inapplicable, Task
from fbd_engine.core.messages import message

#: The share of its usual margin by which a gap on the validation rows is kept inside its limit.
_JUST_INSIDE = 0.15


class Aim:
    """The seen rows must meet the aim, and the validation rows the limit, since they judge the candidate.

    Every array has the seen rows first, and then the validation rows. ``model`` is the unmitigated one.
    """

    def __init__(self, task: Task, model: Model, *, linear: bool = False) -> None:
        self._parts = [task.seen, task.validation] if task.validation else [task.seen]
        decided, limits = [model.predict(rows.frame) for rows in self._parts], task.steering(linear=linear)
        self.scores = np.concatenate([part.scores for part in decided])
        self._decided = [part.decisions != UNKNOWN for part in decided]
        # A pass is sought on one fold, whose intervals are wider than those of the others together.
        cautions = ((FOLDS - 1) ** 0.5, _JUST_INSIDE)
        self.goals = [
            Goal(rows.cases, limits, part.decisions, caution)
            for rows, part, caution in zip(self._parts, decided, cautions, strict=False)
        ]
        if not self.goals[0].names:
            raise Inapplicable(message("training.too_few_to_tune", size=MIN_GROUP))

    def over(self, function: Callable[[pd.DataFrame], np.ndarray]) -> np.ndarray:
        return np.concatenate([function(rows.frame) for rows in self._parts])

    def counts(self, chances: np.ndarray) -> list[np.ndarray]:
        """Each goal's, for these chances of a favourable decision."""
        parts = np.split(chances, [len(self._parts[0])])
        return [goal.expected(*own) for goal, *own in zip(self.goals, parts, self._decided, strict=False)]

    def measured(self, chances: np.ndarray) -> tuple[float, np.ndarray]:
        """The share of errors, and how far each pair is beyond its bound."""
        counts = self.counts(chances)
        beyond = [goal.beyond(goal.rates(own)) for goal, own in zip(self.goals, counts, strict=True)]
        return float(errors_in(counts[0])), np.concatenate(beyond)

    def loss(self, decisions: np.ndarray) -> float:
        """As `Goal.loss`."""
        (goal, seen), *others = zip(self.goals, self.counts(decisions), strict=True)
        excess = sum(max(other.excess(other.rates(counts)), 0) for other, counts in others)
        return float(goal.loss(seen) + PRICE * excess)
