"""What a mitigation of numbers or places starts from, and how it tells which of its models is enough."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from experimenter.core.models.encoding import Encoder
from experimenter.core.models.fitted import Decided, Model, Ranked
from experimenter.core.models.scorers import ScoreColumn
from experimenter.core.observations.groups import every_combination
from experimenter.core.observations.measurements import Measurements, with_places
from experimenter.core.outputs import Limits, estimator_of
from experimenter.core.stats.intervals import TAIL
from experimenter.core.training import learners
from experimenter.core.training.catalogue import LEARNERS
from experimenter.core.training.results import WidestGap
from experimenter.core.training.tasks import Task
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS

#: What results call the number of a model that is run here.
PREDICTION = "prediction"
#: A method goes no further than to use this share of the room that a limit leaves, so that a pass is likely.
_AIM = 0.25


def measured(cases: Measurements, decided: Decided) -> Measurements:
    """The cases with a model's results in place of those in the table."""
    if isinstance(decided, Ranked):
        return with_places(cases, decided.scores, decided.top_k)
    return replace(
        cases, value=decided.scores, roles=replace(cases.roles, value=cases.roles.value or PREDICTION)
    )


def widest_gaps(cases: Measurements, limits: Limits, min_group: int) -> dict[str, WidestGap]:
    estimator, widest = estimator_of(cases, min_group), {}
    for metric, limit in limits.items():
        reason, defined = message("training.no_two_large_groups"), []
        for by in every_combination(list(cases.attributes)):
            gap = estimator.gap(metric, by, TAIL / max(estimator.pairs(metric, by), 1))
            if isinstance(gap, Message):
                reason = gap
            elif gap and (judged := gap.judged):
                value, low, high = judged.value, judged.low, judged.high
                defined.append(
                    WidestGap(metric=metric, value=value, low=low, high=high, limit=limit, by=list(by))
                )
        none = WidestGap(metric=metric, value=None, low=None, high=None, limit=limit, reason=reason)
        widest[metric] = max(defined, key=lambda gap: gap.unfairness, default=none)
    return widest


@dataclass(frozen=True, eq=False)
class MeasuredTask(Task):
    @property
    def is_frozen(self) -> bool:
        return self.learner not in LEARNERS

    def classifier(self) -> Any:
        return None if self.is_frozen else learners.new_regressor(self.learner, self.seed, self.train.actual)

    @cached_property
    def baseline(self) -> Model:
        roles = self.roles
        shared = {"output": roles.output, "top_k": roles.top_k}
        if self.is_frozen:
            recorded = ScoreColumn(column=str(roles.value or roles.rank), lower_is_favourable=False)
            plain = Encoder.learn(self.train.frame, [], roles.missing)
            return self.model(self.pipeline or recorded, **shared).changed(encoder=plain)
        scorer = learners.regressed(self.classifier(), self.encoded, self.train.actual, self.weights)
        return self.model(scorer, **shared)

    def mildest(self, models: Iterable[Model]) -> Model:
        """The first that is well within the limits on the tuning rows, or else the one that comes closest."""
        tried = []
        for model in models:
            cases = measured(self.tuning.measurements, model.predict(self.tuning.frame))
            gaps = widest_gaps(cases, self.limits, self.min_group).values()
            used = max((_room_used(gap) for gap in gaps if gap.is_defined), default=0)
            if used <= _AIM:
                return model
            tried.append((used, model))
        return min(tried, key=lambda pair: pair[0])[1]


def _room_used(gap: WidestGap) -> float:
    room = 1 - (gap.limit or 0) if METRICS[gap.metric].is_ratio else gap.limit or 0
    return gap.unfairness / max(room, 1e-9)
