"""A model set up for stress: the rows it is judged on, how it decides them, and how it is trained again."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from experimenter.core.models.fitted import Model
from experimenter.core.observations.decisions import FAVOURABLE, UNFAVOURABLE, UNKNOWN, Decisions, known_for
from experimenter.core.observations.groups import Observations
from experimenter.core.outputs import evaluate
from experimenter.core.stats.results import AuditResult, Doubt
from experimenter.core.training.catalogue import chain
from experimenter.core.training.design import Experiment
from experimenter.core.training.studies import Study
from experimenter.core.training.tasks import Rows
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS
from synthetic.core.dials import Unreachable
from synthetic.core.planting import Planted, Planter
from synthetic.core.samples import Group, Sample
from synthetic.core.stress.measures import NumberPlanter, RankingPlanter

#: By output, what turns its dials.
_PLANTERS: dict[str, type[Planter]] = {
    "decision": Planter,
    "number": NumberPlanter,
    "ranking": RankingPlanter,
}


class Bench:
    """A fixed model. ``decide`` gives a sample's cases with that model's decisions."""

    ways: tuple[str, ...] = ("fixed",)

    def __init__(self, experiment: Experiment, test: Sample, decide: Callable[[Sample], Any]) -> None:
        self.experiment, self.test, self.decide = experiment, test, decide
        self.inputs = [name for name in experiment.inputs if name not in experiment.roles.sensitive]
        #: What a reader must know about the whole test.
        self.notes: list[Message] = []
        #: Why no level can pass, whatever its own audit finds.
        self.doubts: list[Doubt] = []
        self._planters: dict[tuple[object, ...], Planter] = {}

    def planter(self, sample: Sample, group: Group) -> Planter:
        key = (id(sample), *group.items())
        if key not in self._planters:
            roles = replace(self.experiment.roles, top_k=self.top_k)
            planter = _PLANTERS[roles.output]
            self._planters[key] = planter(sample, roles, group, self.inputs, self.experiment.seed)
        return self._planters[key]

    @property
    def top_k(self) -> int | None:
        """A mitigation can have changed it."""
        return self.baseline.measure.top_k if self.baseline.measure else None

    def audit(self, cases: Observations) -> AuditResult:
        if isinstance(cases, Decisions):
            lean = cases if self._reads_scores else replace(cases, score=None, raw_score=None)
            cases = replace(lean, classes=None)
        return evaluate(cases, self.experiment.limits, min_group=self.experiment.min_group)

    @cached_property
    def _reads_scores(self) -> bool:
        return any(METRICS[name].needs_score for name in self.experiment.limits)

    @cached_property
    def baseline(self) -> AuditResult:
        return self.audit(self.decide(self.test))

    def unbiased(self, way: str) -> AuditResult:
        """The audit at level zero."""
        return self.baseline

    def rows(self, way: str) -> Sample:
        """The rows that the bias is planted in."""
        return self.test

    def stressed(self, way: str, kind: str, level: float, group: Group) -> tuple[Planted, AuditResult]:
        planted = self.planter(self.test, group).plant(kind, level)
        cases = self.decide(planted.sample)
        # A selection that the table already had stays, since no dial brings an outcome back.
        if kind == "selective_labels" and cases.known_for is None:
            cases = replace(cases, known_for=known_for(np.asarray(cases.decision), cases.outcome, None))
        return planted, self.audit(planted.then(cases) if planted.then else cases)

    def chooses_levels(self, kind: str) -> bool:
        """Whether a sweep can go back for a level between two others."""
        return True


def deciding(study: Study, model: Model) -> Callable[[Sample], Any]:
    return lambda sample: study.decided(Rows(sample.frame, sample.cases), model.predict(sample.frame))


class Trained(Bench):
    """Retraining sees only biased training rows, and is judged on the run's test rows as they are."""

    ways: tuple[str, ...] = ("fixed", "retrained")

    def __init__(self, study: Study, model: Model) -> None:
        test = Sample(study.test.frame, study.test.cases)
        super().__init__(replace(study.experiment, inputs=study.inputs), test, deciding(study, model))
        self._study = study
        if study.experiment.pipeline and study.task.is_frozen:
            self.ways = ("fixed",)
        elif study.experiment.pipeline:
            self.notes.append(message("synthetic.pipeline_refitted"))
        self._train = Sample(study.task.train.frame, study.task.train.cases)
        self._tuning = Sample(study.task.tuning.frame, study.task.tuning.cases)

    def rows(self, way: str) -> Sample:
        return self.test if way == "fixed" else self._train

    def stressed(self, way: str, kind: str, level: float, group: Group) -> tuple[Planted, AuditResult]:
        if way == "fixed":
            return super().stressed(way, kind, level, group)
        planted = tuning = self.planter(self._train, group).plant(kind, level)
        # A mitigation that was tuned on clean rows would undo a bias that it could not see in real life.
        if self.experiment.method and not self._tuning.frame.index.equals(self._train.frame.index):
            planter = self.planter(self._tuning, group)
            if planted.column:
                planter = replace(planter, inputs=[planted.column])
            tuning = planter.plant(kind, level)
        return planted, self._retrained(planted.sample, tuning.sample)

    def unbiased(self, way: str) -> AuditResult:
        return self._refitted if way == "retrained" and self.experiment.pipeline else self.baseline

    @cached_property
    def _refitted(self) -> AuditResult:
        return self._retrained(self._train, self._tuning)

    def _retrained(self, train: Sample, tuning: Sample) -> AuditResult:
        study, rows = self._study, _with_outcomes(train)
        seen, tuned = Rows(train.frame, train.cases), Rows(tuning.frame, tuning.cases)
        task = replace(
            study.task, train=rows, tuning=tuned, seen=seen, validation=study.task.validation and tuned
        )
        if task.pipeline:
            # A run leaves an uploaded pipeline as it was fitted, and so would never show it the bias.
            refitted = task.pipeline.refit(rows.frame, task.roles.missing, rows.cases.outcome, None)
            task = replace(task, pipeline=refitted)
        return self.audit(deciding(study, study.fit(chain(self.experiment.method), task))(self.test))


def _with_outcomes(sample: Sample) -> Rows:
    if min(np.sum(sample.cases.outcome == outcome) for outcome in (UNFAVOURABLE, FAVOURABLE)) < 2:
        raise Unreachable(message("synthetic.too_few_to_train"))
    return Rows(sample.frame, sample.cases).take(np.flatnonzero(sample.cases.outcome != UNKNOWN))
