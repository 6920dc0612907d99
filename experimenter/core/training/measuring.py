"""The study of a system that gives a number or a place. It is split, compared and tested as any other."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import cast

import numpy as np
import pandas as pd

from experimenter.core.models.fitted import Decided, Model
from experimenter.core.observations.decisions import Decisions
from experimenter.core.observations.measurements import Measurements
from experimenter.core.observations.roles import Roles
from experimenter.core.outputs import evaluate, observe
from experimenter.core.stats.intervals import Estimates
from experimenter.core.stats.results import AuditResult, Doubt, Estimate
from experimenter.core.training import doubting, explaining_numbers, splits
from experimenter.core.training.design import Experiment
from experimenter.core.training.measured_tasks import MeasuredTask, measured, widest_gaps
from experimenter.core.training.results import Explanation, FittedCandidate, GroupSwap, WidestGap
from experimenter.core.training.studies import Study
from experimenter.core.training.tasks import Rows
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message

#: Narrowing one of these often widens another, so all are reported for every candidate.
WATCHED = {
    "number": ("actual_ratio", "error_ratio", "standardised_difference"),
    "ranking": ("top_k_ratio", "top_k_difference", "exposure_ratio"),
}
_FEWEST_TO_LEARN = 30


class MeasuredStudy(Study):
    task_class = MeasuredTask

    @staticmethod
    def rows_of(frame: pd.DataFrame, roles: Roles) -> Rows:
        if roles.count:
            raise InputError(
                _("A model of a number needs one row for each case, and no counts."), field="count"
            )
        cases = cast(Measurements, observe(frame, roles))
        if roles.actual and not roles.value:
            cases = replace(cases, actual=cases.value)
        return Rows(frame, cast(Decisions, cases))

    @staticmethod
    def divided(rows: Rows, experiment: Experiment, column: pd.Series | None, share: float) -> splits.Split:
        """A list or a source stays whole. A ranking is quick to redo, so all of it has a turn to validate."""
        cases = rows.measurements
        split = splits.split(
            rows.cases,
            experiment.seed,
            by=experiment.split,
            column=column,
            share=share,
            clusters=cases.cluster,
            in_turns=cases.selected is not None,
        )
        if len(split.train) < _FEWEST_TO_LEARN or (share and not len(split.test)):
            raise InputError(
                _(
                    "Too few rows have a result to be split for training and testing. It needs about "
                    "{fewest}, from many lists or sources if a column names those."
                ).format(fewest=2 * _FEWEST_TO_LEARN)
            )
        if cases.cluster is None or column is not None:
            return split
        return replace(
            split, notes=[*split.notes, message("training.split_whole", column=cases.clustered_by)]
        )

    @cached_property
    def _labels(self) -> tuple[str, str]:
        return "not selected", "selected"

    def decided(self, rows: Rows, decided: Decided) -> Measurements:  # type: ignore[override]
        return measured(rows.measurements, decided)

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

    def gaps(self, cases: Measurements) -> dict[str, WidestGap]:  # type: ignore[override]
        return widest_gaps(cases, self._watched, self.experiment.min_group)


class NumberStudy(MeasuredStudy):
    @staticmethod
    def checked(experiment: Experiment) -> Experiment:
        roles, own = experiment.roles, experiment.pipeline
        if not roles.actual:
            raise InputError(
                _(
                    "Models of a number are fitted and compared on what really happened. Name the column of "
                    "actual values."
                ),
                field="actual",
            )
        if experiment.learner == "scores" and not roles.value:
            raise InputError(_("To work from a model's own values, name their column."), field="learner")
        if experiment.top_up is not None:
            raise InputError(
                _("Generated rows can top up only a model that makes decisions."), field="top_up"
            )
        if own and own.output != "number":
            raise InputError(
                _("This model is a classifier, and the table is about a number."), field="learner"
            )
        if experiment.learner == "scores":
            return experiment
        # The table's own values are not what is judged, so they may be empty or absent.
        return replace(experiment, roles=replace(roles, value=None))

    def costs(self, decided: Decided, audit: AuditResult) -> dict[str, Estimate]:
        # Under the absolute error, a premium of nothing would do best wherever most people claim nothing.
        if not isinstance(error := audit.overall["root_mean_squared_error"], Estimate):
            raise InputError(
                _("No validation row has both a value and an actual one, so errors cannot be compared.")
            )
        return {"error": error}

    def explain(self, model: Model, audit: AuditResult | None) -> Explanation:
        experiment = self.experiment
        return explaining_numbers.explain(model, self.validation, experiment.primary, experiment.seed, audit)

    def cautions(self, baseline: FittedCandidate) -> list[Message]:
        guess = float(np.nanstd(self.validation.actual))
        if baseline.error and baseline.error.value >= guess:
            return [message("training.no_better_than_average", error=baseline.error.value, guess=guess)]
        return []


class RankingStudy(MeasuredStudy):
    @staticmethod
    def checked(experiment: Experiment) -> Experiment:
        if experiment.learner != "scores":
            raise InputError(
                _("A ranker is not trained or run here. Work from the places in the table."), field="learner"
            )
        return experiment

    def costs(self, decided: Decided, audit: AuditResult) -> dict[str, Estimate]:
        changed = np.sum(decided.decisions != self.validation.measurements.selected)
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
