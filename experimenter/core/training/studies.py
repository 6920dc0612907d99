"""A table made ready for training: its rows split, and its models judged."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pkgutil import resolve_name
from typing import cast

import numpy as np
import pandas as pd

from experimenter.core.models.fitted import Decided, Model
from experimenter.core.observations import features
from experimenter.core.observations.decisions import (
    FAVOURABLE,
    UNFAVOURABLE,
    UNKNOWN,
    Decisions,
    known_for,
    prepare,
)
from experimenter.core.observations.roles import Roles
from experimenter.core.observations.weights import refuse_unless_recorded
from experimenter.core.outputs import evaluate
from experimenter.core.stats.intervals import Estimates
from experimenter.core.stats.results import AuditResult, Doubt, Estimate
from experimenter.core.tables import values
from experimenter.core.tables.layout import MOST_ROWS
from experimenter.core.training import doubting, effects, explaining, splits
from experimenter.core.training.applying import apply
from experimenter.core.training.catalogue import LEARNERS, Method
from experimenter.core.training.design import Experiment, check
from experimenter.core.training.goals import nearly_constant
from experimenter.core.training.results import Explanation, FittedCandidate, SplitSizes, WidestGap
from experimenter.core.training.tasks import Rows, Task
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message

#: Is told the per cent done, and the step that begins.
Progress = Callable[[int, str], None]
#: By output, its `Study`.
STUDIES = {
    "decision": "experimenter.core.training.studies.Study",
    "number": "experimenter.core.training.measuring.NumberStudy",
    "ranking": "experimenter.core.training.measuring.RankingStudy",
}


def people(frame: pd.DataFrame, roles: Roles) -> Rows:
    """Training splits people, not rows, so a row that stands for many is repeated."""
    refuse_unless_recorded(roles, "training")
    return study_class(roles).rows_of(frame, roles)


def split_of(rows: Rows, experiment: Experiment, share: float) -> splits.Split:
    column = experiment.split_column
    splits.check_split(experiment.split, column, experiment.review_share)
    values.require_columns(list(rows.frame.columns), [column] if column else [])
    cells = rows.frame[column] if column else None
    split = study_class(experiment.roles).divided(rows, experiment, cells, share)
    if not (split.repeats or len(split.validation)) or (share and not len(split.test)):
        raise InputError(
            _("“{column}” has too few different values to split the rows by.").format(column=column),
            field="split_column",
        )
    if not split.repeats and (rows.cases.outcome[split.validation] == UNKNOWN).all():
        raise InputError(
            _(
                "Split by “{column}”, none of the validation rows has an outcome. Remove the rows whose "
                "outcome is not due yet, or split at random."
            ).format(column=column),
            field="split_column",
        )
    return split


def study_class(roles: Roles) -> "type[Study]":
    return cast(type[Study], resolve_name(STUDIES[roles.output]))


def study_of(frame: pd.DataFrame, experiment: Experiment, test_share: float = splits.TEST_SHARE) -> "Study":
    return study_class(experiment.roles)(frame, experiment, test_share)


class Study:
    """Of decisions. With a ``test_share`` of 0, the test rows are in another table."""

    task_class: type[Task] = Task

    @staticmethod
    def rows_of(frame: pd.DataFrame, roles: Roles) -> Rows:
        cases = prepare(frame, roles)
        if cases.weight is None:
            return Rows(frame, cases)
        if cases.weight.sum() > MOST_ROWS:
            raise InputError(
                _("The counts add up to more than the {most:,} people that can be trained on.").format(
                    most=MOST_ROWS
                )
            )
        rows = np.repeat(np.arange(len(frame)), cases.weight)
        return Rows(frame.iloc[rows], replace(cases.take(rows), weight=None))

    @staticmethod
    def checked(experiment: Experiment) -> Experiment:
        roles, own = experiment.roles, experiment.pipeline
        if not roles.outcome:
            raise InputError(
                _("Models are fitted and compared on what really happened. Name the outcome column.")
            )
        if experiment.learner == "scores" and (not roles.score or roles.cutoff is None):
            raise InputError(
                _("To work from a model's scores, name the score column and its cutoff."), field="learner"
            )
        if own and own.output == "number":
            raise InputError(
                _(
                    "This model gives a number, and not a decision. Name the column of actual values, in "
                    "place of an outcome."
                ),
                field="learner",
            )
        return experiment

    @staticmethod
    def divided(rows: Rows, experiment: Experiment, column: pd.Series | None, share: float) -> splits.Split:
        split = splits.split(rows.cases, experiment.seed, by=experiment.split, column=column, share=share)
        outcomes = rows.cases.outcome[np.setdiff1d(split.train, split.again)]
        if min(np.sum(outcomes == side) for side in (FAVOURABLE, UNFAVOURABLE)) < 14:
            repeats = rows.cases.repeats
            fault = _(
                "Training needs at least 20 rows with a favourable outcome, and 20 with an unfavourable one."
            )
            raise InputError(
                _("{fault} Rows with the same “{identifier}” count once.").format(
                    fault=fault, identifier=repeats.column
                )
                if repeats
                else fault
            )
        return split

    def __init__(
        self, frame: pd.DataFrame, experiment: Experiment, test_share: float = splits.TEST_SHARE
    ) -> None:
        if experiment.pipeline:
            experiment = replace(experiment, pipeline=experiment.pipeline.named_as(list(frame.columns)))
        experiment = self.checked(experiment)
        check(experiment)
        self.experiment, roles, column = experiment, experiment.roles, experiment.split_column
        values.require_columns(list(frame.columns), experiment.inputs)
        self.real = people(frame, roles)
        self.split = split_of(self.real, experiment, test_share)
        if experiment.pipeline:
            experiment.pipeline.require_fitting(frame, roles.missing)
        self.inputs = list(experiment.pipeline.columns if experiment.pipeline else experiment.inputs)
        ids = (column, self.real.cases.repeats.column if self.real.cases.repeats else roles.id)
        self._declared = [name for name in experiment.inputs if name not in ids]
        self.inputs = (
            [] if experiment.learner == "scores" else [name for name in self.inputs if name not in ids]
        )
        if experiment.learner in LEARNERS and not self.inputs:
            raise InputError(_("There is no column left to learn from. Name the inputs."), field="learner")

    @cached_property
    def _pool(self) -> Rows:
        """The real rows, and after them any generated ones."""
        extra, roles = self.experiment.top_up, self.experiment.roles
        if extra is None:
            return self.real
        roles = replace(roles, decision=None, score=None, cutoff=None, count=None, id=None)
        roles = replace(
            roles, rename={name: names for name, names in roles.rename.items() if name in roles.columns}
        )
        used = list(dict.fromkeys([*roles.columns, *self.inputs]))
        values.require_columns(list(extra.columns), used)
        both = pd.concat([self.real.frame[used], extra[used]], ignore_index=True)
        both.attrs = self.real.frame.attrs
        return people(both, roles)

    @cached_property
    def _labels(self) -> tuple[str, str]:
        """The commonest spelling of each outcome, as the table writes it."""
        written = values.coded(self.real.frame[self.experiment.roles.outcome].iloc[self.split.train])
        outcome = self.real.cases.outcome[self.split.train]
        bad, good = (
            str(written.labels[np.bincount(written.codes[outcome == side]).argmax()]) for side in (0, 1)
        )
        return bad, good

    def _task(self, train: np.ndarray, turn: int | None) -> Task:
        """``turn`` is the fold that validates."""
        experiment, pool, split = self.experiment, self._pool, self.split
        seen = split.beside(train, turn)
        # Small data has no rows to spare for tuning, and given scores were not fitted to any.
        tuning = seen if split.repeats or experiment.learner == "scores" else split.validation
        extra = len(self.real) + np.flatnonzero(pool.cases.outcome[len(self.real) :] != UNKNOWN)
        limits = {name: experiment.limits.get(name) for name in (experiment.primary, *experiment.limits)}
        return self.task_class(
            train=pool.take(np.r_[train, extra]),
            tuning=pool.take(tuning),
            seen=pool.take(seen),
            validation=None if split.repeats else pool.take(split.validation),
            roles=experiment.roles,
            inputs=self.inputs,
            learner=str(experiment.learner),
            seed=experiment.seed,
            limits={name: limit for name, limit in limits.items() if limit is not None},
            labels=self._labels,
            review_share=experiment.review_share,
            pipeline=experiment.pipeline,
            min_group=experiment.min_group,
            reported_proxies=self._proxies,
            declared=self._declared if experiment.learner == "scores" else (),
        )

    @cached_property
    def _proxies(self) -> list[str]:
        real, missing = self.real, self.experiment.roles.missing
        return [proxy.column for proxy in features.proxies(real.frame, real.cases, self.inputs, missing)]

    @cached_property
    def task(self) -> Task:
        return self._task(self.split.train, None if self.split.repeats else 0)

    @cached_property
    def _repeats(self) -> list[tuple[Task, Rows]]:
        return [
            (self._task(train, turn), self.real.distinct(rows))
            for turn, (train, rows) in enumerate(self.split.repeats)
            if len(rows)
        ]

    @cached_property
    def validation(self) -> Rows:
        turns = [rows for _, rows in self.split.repeats]
        return self.real.distinct(np.concatenate(turns) if turns else self.split.validation)

    @cached_property
    def test(self) -> Rows:
        if self.experiment.tests_every_row:
            return self.real.distinct(self._counted)
        return self.real.distinct(self.split.test)

    @property
    def _counted(self) -> np.ndarray:
        return np.setdiff1d(np.arange(len(self.real)), self.split.again)

    @property
    def notes(self) -> list[Message]:
        """On the split. A model that is tested on every row learns from none, and is validated on none."""
        untrue = "training.repeated_splits" if self.experiment.tests_every_row else None
        return [note for note in self.split.notes if note.key != untrue]

    @property
    def sizes(self) -> SplitSizes:
        if self.experiment.tests_every_row:
            test, unused = len(self._counted), len(self.split.again)
            return SplitSizes(train=0, validation=0, test=test, unused=unused, repeats=0, generated=0)
        train, validation, test = len(self.split.train), len(self.split.validation), len(self.split.test)
        return SplitSizes(
            train=train,
            validation=validation,
            test=test,
            unused=len(self.real) - train - validation - test,
            repeats=len(self.split.repeats),
            generated=len(self.task.train) - train,
        )

    @property
    def base_rate(self) -> float:
        """The share of favourable outcomes among the validation rows that have one."""
        outcome = self.validation.cases.outcome
        return float(np.mean(outcome[outcome != UNKNOWN] == FAVOURABLE))

    def fit(self, methods: list[Method], task: Task | None = None) -> Model:
        return apply(task or self.task, methods)

    def validated(self, model: Model, methods: list[Method]) -> Decided:
        """For small data, each row is decided by a model that was fitted and tuned without it."""
        if not self.split.repeats:
            return model.predict(self.validation.frame)
        turns = [self.fit(methods, task).predict(rows.frame) for task, rows in self._repeats]
        return replace(
            turns[0],
            **{name: np.concatenate([vars(turn)[name] for turn in turns]) for name in vars(turns[0])},
        )

    def decided(self, rows: Rows, decided: Decided) -> Decisions:
        scores = decided.scores
        probable = not (np.nanmin(scores, initial=0) < 0 or np.nanmax(scores, initial=0) > 1)
        own = self.experiment.learner == "scores"
        cases = replace(
            rows.cases,
            decision=decided.decisions,
            score=scores if probable else rows.cases.score if own else None,
            raw_score=rows.cases.raw_score if own and not probable else scores.round(3),
            lower_is_favourable=own and not probable and rows.cases.lower_is_favourable,
            classes=None,
            known_for=self._known_for(rows, decided),
            # The table's own decisions and cutoff are no longer what is judged.
            favourable=[said for said in rows.cases.favourable if said[0] == self.experiment.roles.outcome],
        )
        if self.experiment.pipeline and not self.experiment.pipeline.gives_scores:
            return replace(cases, score=None, raw_score=None)
        return cases

    def _known_for(self, rows: Rows, decided: Decided) -> int | None:
        """Outcomes that one decision hid stay hidden, whatever a model or a mitigation then decides."""
        cases = rows.cases
        if not np.any(cases.outcome == UNKNOWN):
            return None
        earlier = (
            self.task.baseline.predict(rows.frame).decisions if cases.decision is None else cases.decision
        )
        by_earlier, by_model = (
            known_for(decisions, cases.outcome, cases.weight) for decisions in (earlier, decided.decisions)
        )
        return by_model if by_earlier is None else by_earlier

    def audit(self, rows: Rows, decided: Decided, doubts: Sequence[Doubt] = ()) -> AuditResult:
        """Of the validation or the test rows. ``doubts`` are any more that are known about them."""
        table = self.real.cases
        audit = self.audit_apart(rows, decided, [*doubts, *doubting.about_dropped_rows(table.decision)])
        audit = doubting.with_repeats(audit, table.repeats)
        return doubting.with_rows_to_collect(audit, len(self.real))

    def audit_apart(self, rows: Rows, decided: Decided, doubts: Sequence[Doubt]) -> AuditResult:
        """Of rows that need not be a share of the table."""
        limits = dict(self.experiment.limits)
        # Enforcing one kind of parity often widens another, so these two are always reported.
        for metric in ("demographic_parity", "equalized_odds"):
            limits.setdefault(metric, None)
        cases = self.decided(rows, decided)
        audit = evaluate(cases, limits, min_group=self.experiment.min_group)
        audit = doubting.with_earlier_selection(audit, rows.cases.decision, cases)
        audit = doubting.with_doubts(audit, [*doubts, *self.about_one_answer(audit)])
        if not decided.review.any():
            return audit
        return audit.model_copy(update={"review": effects.review_shares(rows.cases, decided.review)})

    def about_one_answer(self, audit: AuditResult) -> list[Doubt]:
        selected = audit.overall["selection_rate"].value
        if (
            self.experiment.allow_constant
            or selected is None
            or not nearly_constant(selected, self.base_rate, self.experiment.limits, selected)
        ):
            return []
        return [Doubt(key="could_not_fail", message=message("training.same_answer"))]

    def gaps(self, cases: Decisions) -> dict[str, WidestGap]:
        return effects.gaps(cases, self.experiment.limits, self.experiment.min_group)

    def costs(self, decided: Decided, audit: AuditResult) -> dict[str, Estimate]:
        """What a candidate's gaps are weighed against, on the validation rows.

        Accuracy is among the rows with an outcome, which can rank candidates even so.
        """
        outcome = self.validation.cases.outcome
        known = (outcome != UNKNOWN) & (decided.decisions != UNKNOWN)
        correct = known & (outcome == decided.decisions)
        accuracy = Estimates(np.array([correct.sum()]), np.array([known.sum()])).known().get(0)
        if accuracy is None or not isinstance(selection_rate := audit.overall["selection_rate"], Estimate):
            raise InputError(
                _("No validation row has both a score and an outcome, so accuracy cannot be compared.")
            )
        return {"accuracy": accuracy, "selection_rate": selection_rate}

    def explain(self, model: Model, audit: AuditResult | None) -> Explanation:
        return explaining.explain(
            model, self.validation, self.experiment.primary, self.experiment.seed, audit
        )

    def cautions(self, baseline: FittedCandidate) -> list[Message]:
        """What the candidates' accuracy would hide."""
        accuracy, guess, cautions = baseline.merit, max(self.base_rate, 1 - self.base_rate), []
        if accuracy <= guess and self.experiment.learner in LEARNERS:
            cautions.append(message("training.no_better_than_guess", accuracy=accuracy, guess=guess))
        elif accuracy <= guess:
            cautions.append(
                message("training.own_model_no_better_than_guess", accuracy=accuracy, guess=guess)
            )
        roles, (bad, good) = self.experiment.roles, self.task.labels
        if len(values.coded(self.real.frame[roles.outcome], roles.missing).known) > 2:
            cautions.append(message("training.two_labels_only", good=good, bad=bad))
        return cautions

    def reads_attribute(self, model: Model) -> bool:
        return not set(model.columns).isdisjoint(self.experiment.roles.sensitive)
