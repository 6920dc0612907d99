"""The study of a system that gives a number or a place. It is split, compared and tested as any other."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

import numpy as np
import pandas as pd

from experimenter.core.models.encoding import Encoder
from experimenter.core.models.fitted import Decided, Model, Ranked
from experimenter.core.models.scorers import ScoreColumn
from experimenter.core.observations.groups import every_combination
from experimenter.core.observations.measurements import Measurements, with_places
from experimenter.core.observations.roles import Roles
from experimenter.core.outputs import Limits, estimator_of, evaluate, observe
from experimenter.core.stats.intervals import TAIL, Estimates
from experimenter.core.stats.results import AuditResult, Doubt, Estimate
from experimenter.core.training import doubting, explaining_numbers, learners, splits
from experimenter.core.training.catalogue import LEARNERS
from experimenter.core.training.results import Explanation, FittedCandidate, GroupSwap, WidestGap
from experimenter.core.training.studies import Experiment, Study
from experimenter.core.training.tasks import Rows, Task
from fbd_engine.core.errors import InputError
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS

#: What results call the number of a model that is run here.
PREDICTION = "prediction"
#: Narrowing one of these often widens another, so all are reported for every candidate.
WATCHED = {
    "number": ("actual_ratio", "error_ratio", "standardised_difference"),
    "ranking": ("top_k_ratio", "top_k_difference", "exposure_ratio"),
}
#: A method goes no further than to use this share of the room that a limit leaves, so that a pass is likely.
_AIM = 0.25
_FEWEST_TO_LEARN = 30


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
                figures = {"value": judged.value, "low": judged.low, "high": judged.high}
                defined.append(WidestGap(metric=metric, limit=limit, by=list(by), **figures))
        none = WidestGap(metric=metric, value=None, low=None, high=None, limit=limit, reason=reason)
        widest[metric] = max(defined, key=lambda gap: gap.unfairness, default=none)
    return widest


@dataclass(frozen=True, eq=False)
class MeasuredTask(Task):
    @property
    def is_frozen(self) -> bool:
        return self.learner not in LEARNERS

    def classifier(self) -> Any:
        return (
            None
            if self.is_frozen
            else learners.new_regressor(self.learner, self.seed, self.train.cases.actual)
        )

    @cached_property
    def baseline(self) -> Model:
        roles = self.roles
        shared = {"output": roles.output, "top_k": roles.top_k}
        if self.is_frozen:
            recorded = ScoreColumn(column=str(roles.value or roles.rank), lower_is_favourable=False)
            plain = Encoder.learn(self.train.frame, [], roles.missing)
            return self.model(self.pipeline or recorded, **shared).changed(encoder=plain)
        scorer = learners.regressed(self.classifier(), self.encoded, self.train.cases.actual, self.weights)
        return self.model(scorer, **shared)

    def mildest(self, models: Iterable[Model]) -> Model:
        """The first that is well within the limits on the tuning rows, or else the one that comes closest."""
        tried = []
        for model in models:
            cases = measured(self.tuning.cases, model.predict(self.tuning.frame))
            gaps = widest_gaps(cases, self.limits, self.min_group).values()
            used = max((_room_used(gap) for gap in gaps if gap.is_defined), default=0)
            if used <= _AIM:
                return model
            tried.append((used, model))
        return min(tried, key=lambda pair: pair[0])[1]


def _room_used(gap: WidestGap) -> float:
    room = 1 - (gap.limit or 0) if METRICS[gap.metric].is_ratio else gap.limit or 0
    return gap.unfairness / max(room, 1e-9)


class MeasuredStudy(Study):
    task_class = MeasuredTask

    @staticmethod
    def rows_of(frame: pd.DataFrame, roles: Roles) -> Rows:
        if roles.count:
            raise InputError("A model of a number needs one row for each case, and no counts.", field="count")
        cases = cast(Measurements, observe(frame, roles))
        return Rows(frame, replace(cases, actual=cases.value) if roles.actual and not roles.value else cases)

    @staticmethod
    def divided(rows: Rows, experiment: Experiment, column: pd.Series | None, share: float) -> splits.Split:
        """A list or a source stays whole. A ranking is quick to redo, so all of it has a turn to validate."""
        cases = rows.cases
        split = splits.split(
            cases,
            experiment.seed,
            by=experiment.split,
            column=column,
            share=share,
            clusters=cases.cluster,
            in_turns=cases.selected is not None,
        )
        if len(split.train) < _FEWEST_TO_LEARN or (share and not len(split.test)):
            raise InputError(
                "Too few rows have a result to be split for training and testing. It needs about "
                f"{2 * _FEWEST_TO_LEARN}, from many lists or sources if a column names those."
            )
        if cases.cluster is None or column is not None:
            return split
        return replace(
            split, notes=[*split.notes, message("training.split_whole", column=cases.clustered_by)]
        )

    @cached_property
    def _labels(self) -> tuple[str, str]:
        return "not selected", "selected"

    def decided(self, rows: Rows, decided: Decided) -> Measurements:
        return measured(rows.cases, decided)

    def audit_apart(self, rows: Rows, decided: Decided, doubts: Sequence[Doubt]) -> AuditResult:
        audit = evaluate(self.decided(rows, decided), self._watched, min_group=self.experiment.min_group)
        return doubting.with_doubts(audit, list(doubts))

    @property
    def _watched(self) -> dict[str, float | None]:
        limits = dict(self.experiment.limits)
        return limits | {name: None for name in WATCHED[self.experiment.roles.output] if name not in limits}

    def about_one_answer(self, audit: AuditResult) -> list[Doubt]:
        """Equal values have no gap to judge, so they need no doubt."""
        return []

    def gaps(self, cases: Measurements) -> dict[str, WidestGap]:
        return widest_gaps(cases, self._watched, self.experiment.min_group)


class NumberStudy(MeasuredStudy):
    @staticmethod
    def checked(experiment: Experiment) -> Experiment:
        roles, own = experiment.roles, experiment.pipeline
        if not roles.actual:
            raise InputError(
                "Models of a number are fitted and compared on what really happened. Name the column of "
                "actual values.",
                field="actual",
            )
        if experiment.learner == "scores" and not roles.value:
            raise InputError("To work from a model's own values, name their column.", field="learner")
        if experiment.top_up is not None:
            raise InputError("Generated rows can top up only a model that makes decisions.", field="top_up")
        if own and own.output != "number":
            raise InputError("This model is a classifier, and the table is about a number.", field="learner")
        if experiment.learner == "scores":
            return experiment
        # The table's own values are not what is judged, so they may be empty or absent.
        return replace(experiment, roles=replace(roles, value=None))

    def costs(self, decided: Decided, audit: AuditResult) -> dict[str, Estimate]:
        # Under the absolute error, a premium of nothing would do best wherever most people claim nothing.
        if not isinstance(error := audit.overall["root_mean_squared_error"], Estimate):
            raise InputError(
                "No validation row has both a value and an actual one, so errors cannot be compared."
            )
        return {"error": error}

    def explain(self, model: Model, audit: AuditResult | None) -> Explanation:
        experiment = self.experiment
        return explaining_numbers.explain(model, self.validation, experiment.primary, experiment.seed, audit)

    def cautions(self, baseline: FittedCandidate) -> list[Message]:
        guess = float(np.nanstd(self.validation.cases.actual))
        if baseline.error and baseline.error.value >= guess:
            return [message("training.no_better_than_average", error=baseline.error.value, guess=guess)]
        return []


class RankingStudy(MeasuredStudy):
    @staticmethod
    def checked(experiment: Experiment) -> Experiment:
        if experiment.learner != "scores":
            raise InputError(
                "A ranker is not trained or run here. Work from the places in the table.", field="learner"
            )
        return experiment

    def costs(self, decided: Decided, audit: AuditResult) -> dict[str, Estimate]:
        changed = np.sum(decided.decisions != self.validation.cases.selected)
        return {"changed": Estimates(np.array([changed]), np.array([len(self.validation)])).known()[0]}

    def explain(self, model: Model, audit: AuditResult | None) -> Explanation:
        """Places alone show nothing of what drives a ranker."""
        rows = self.validation
        swaps = [
            GroupSwap(attribute=name, reads_it=name in model.columns, changed=None)
            for name in rows.cases.attributes
        ]
        return Explanation(
            output="ranking", rows=len(rows), drivers=[], not_examined=0, gap=None, counterfactual=swaps
        )

    def cautions(self, baseline: FittedCandidate) -> list[Message]:
        return [message("training.quality_not_known")]
