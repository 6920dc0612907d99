"""What every mitigation starts from. It never holds the test rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, cast

import numpy as np
import pandas as pd

from experimenter.core.models.encoding import Attribute, Encoder, attributes_of, indicators
from experimenter.core.models.fitted import Model, Rule, Scorer
from experimenter.core.models.own import OwnModel
from experimenter.core.models.scorers import GroupEffects, ScoreColumn, Step
from experimenter.core.observations.decisions import Decisions
from experimenter.core.observations.groups import MIN_GROUP, combine
from experimenter.core.observations.measurements import Measurements
from experimenter.core.observations.roles import Roles
from experimenter.core.tables import values
from experimenter.core.training import learners
from experimenter.core.training.goals import Goal, is_linear, is_steerable
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS


class Inapplicable(InputError):
    """A method does not suit this task. Unlike a failure, that is no surprise."""

    def __init__(self, reason: Message) -> None:
        super().__init__(str(reason))
        self.reason = reason


@dataclass(frozen=True)
class Rows:
    frame: pd.DataFrame
    #: For a number or a ranking they are `measurements`, which splits and groups treat alike.
    cases: Decisions

    @property
    def measurements(self) -> Measurements:
        return cast(Measurements, self.cases)

    @property
    def actual(self) -> np.ndarray:
        """NaN where it is not known."""
        actual = self.measurements.actual
        return np.full(len(self), np.nan) if actual is None else actual

    def take(self, rows: np.ndarray) -> "Rows":
        return Rows(self.frame.iloc[rows], self.cases.take(rows))

    def distinct(self, rows: np.ndarray) -> "Rows":
        """Takes rows among which no case recurs."""
        return Rows(self.frame.iloc[rows], replace(self.cases, repeats=None).take(rows))

    def __len__(self) -> int:
        return len(self.frame)


def finest_groups(cases: Decisions) -> tuple[np.ndarray, np.ndarray]:
    """Each row's combination of groups, and each combination's codes."""
    return combine([groups.codes for groups in cases.attributes.values()])


def pooled_groups(cases: Decisions) -> np.ndarray:
    """Each row's combination of groups, with the small ones as one."""
    codes = finest_groups(cases)[0]
    return np.unique(np.where(np.bincount(codes)[codes] < MIN_GROUP, -1, codes), return_inverse=True)[1]


def group_labels(cases: Decisions, codes: Sequence[int]) -> list[str]:
    return [groups.labels[code] or "" for groups, code in zip(cases.attributes.values(), codes, strict=False)]


def group_keys(cases: Decisions, codes: Sequence[int]) -> list[str]:
    return [values.same(label) for label in group_labels(cases, codes)]


@dataclass(frozen=True, eq=False)
class Task:
    train: Rows
    #: The rows on which a method sets its own dial, such as a cutoff. Some may have no outcome.
    tuning: Rows
    #: For a method that tunes on more: the real training rows, with those beside them that have no outcome.
    seen: Rows
    #: For the same method. None for small data, where they must stay unseen.
    validation: Rows | None
    roles: Roles
    inputs: Sequence[str]
    learner: str
    seed: int
    #: The primary metric comes first.
    limits: Mapping[str, float]
    labels: tuple[str, str]
    review_share: float
    pipeline: OwnModel | None = None
    #: The inputs that a run reports as proxies. It measures that on the whole table, and with no outcome.
    reported_proxies: Sequence[str] = ()
    #: For a model that is known only by its scores, the columns that a correction may read.
    declared: Sequence[str] = ()
    min_group: int = MIN_GROUP
    #: What the methods before training have done so far.
    weights: np.ndarray | None = None
    steps: tuple[Step, ...] = ()
    notes: tuple[Message, ...] = ()

    def changed(self, *notes: Message, **changes: Any) -> Self:
        task = replace(self, notes=(*self.notes, *notes), **changes)
        if "inputs" not in changes:
            kept = ["encoder"] if changes.keys() & {"steps", "train"} else ["encoder", "encoded"]
            vars(task).update({name: vars(self)[name] for name in kept if name in vars(self)})
        return task

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder.learn(self.train.frame, self.inputs, self.roles.missing)

    @property
    def permitted(self) -> list[str]:
        """The inputs that are not sensitive."""
        return [name for name in self.inputs or self.declared if name not in self.roles.sensitive]

    @cached_property
    def attributes(self) -> list[Attribute]:
        return attributes_of(self.roles, [self.train.cases, self.tuning.cases])

    @cached_property
    def indicators(self) -> np.ndarray:
        keys = [attribute.keys(self.train.frame, self.roles.missing) for attribute in self.attributes]
        return indicators(self.attributes, keys)

    @cached_property
    def encoded(self) -> np.ndarray:
        encoded = self.encoder(self.train.frame)
        if not encoded.shape[1]:
            raise InputError(
                _("No input has a value that is common enough to learn from. Choose other inputs.")
            )
        for step in self.steps:
            encoded = step(encoded, self.indicators)
        return encoded

    @property
    def row_weights(self) -> np.ndarray:
        return np.ones(len(self.train)) if self.weights is None else self.weights

    @cached_property
    def groups(self) -> np.ndarray:
        return pooled_groups(self.train.cases)

    @property
    def is_frozen(self) -> bool:
        """Whether the model cannot be fitted again, so that only what follows its score can change."""
        return self.learner == "scores" or bool(self.pipeline and not self.pipeline.can_refit)

    def classifier(self) -> Any:
        return learners.new_classifier(self.learner, self.seed, len(self.train))

    def model(self, *scorers: Scorer | OwnModel, **more: Any) -> Model:
        by_group = any(isinstance(step, GroupEffects) for step in self.steps)
        return Model(
            encoder=self.encoder,
            attributes=self.attributes if by_group else [],
            steps=list(self.steps),
            scorers=cast(list[Scorer], list(scorers)),
            seed=self.seed,
            labels=self.labels,
            notes=list(self.notes),
            **more,
        )

    def fit(self, labels: np.ndarray, weights: np.ndarray | None) -> Model:
        if self.pipeline:
            return self.model(self.pipeline.refit(self.train.frame, self.roles.missing, labels, weights))
        rows: Any = slice(None) if weights is None or weights.all() else weights > 0
        fitted = self.classifier().fit(
            self.encoded[rows], labels[rows], sample_weight=None if weights is None else weights[rows]
        )
        return self.model(learners.scorer_of(fitted, self.encoded.shape[1]))

    @cached_property
    def baseline(self) -> Model:
        """The model with no mitigation in or after training."""
        if self.learner == "scores":
            lower, cutoff = self.roles.lower_is_favourable, float(self.roles.cutoff or 0)
            scorer = ScoreColumn(column=str(self.roles.score), lower_is_favourable=lower)
            return self.model(scorer, rule=Rule(cutoffs=[np.nextafter(-cutoff, np.inf) if lower else cutoff]))
        if self.pipeline and self.weights is None:
            return self.model(self.pipeline, rule=Rule(cutoffs=[self.pipeline.cutoff]))
        return self.fit(self.train.cases.outcome, self.weights)

    def steering(self, *, linear: bool = False) -> dict[str, float]:
        """The limits that decisions can be steered by. With ``linear``, those that training can."""
        return {
            name: limit
            for name, limit in self.limits.items()
            if is_steerable(METRICS[name]) and (is_linear(METRICS[name]) or not linear)
        }

    def goal(self, model: Model | None = None, *, linear: bool = False) -> Goal:
        limits = self.steering(linear=linear)
        goal = Goal(self.tuning.cases, limits, (model or self.baseline).predict(self.tuning.frame).decisions)
        if not goal.names:
            raise Inapplicable(message("training.too_few_to_tune", size=MIN_GROUP))
        return goal

    def best(self, models: Iterable[Model], goal: Goal) -> Model:
        return min(
            models,
            key=lambda model: float(goal.loss(goal.counts(model.predict(self.tuning.frame).decisions))),
        )

    def sample(self, most: int) -> np.ndarray:
        return np.sort(np.random.default_rng(self.seed).permutation(len(self.train))[:most])
