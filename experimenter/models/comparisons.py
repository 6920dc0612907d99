from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.db import models
from django.utils.translation import gettext as _

from experimenter.core.reports.comparisons import ComparisonReport
from experimenter.core.reports.words import Words
from experimenter.core.training.results import Leaderboard
from experimenter.models.computations import Computation, Result
from experimenter.models.datasets import DatasetVersion
from experimenter.models.own_models import PipelineUpload
from fairbridge.core.wording import shown
from fairbridge.models import Plan
from fbd_engine.core.messages import Message, message
from fbd_engine.core.text import listed
from fbd_engine.models import CanonicalJSONField
from fbd_engine.models.erasing import erasable, never_erased

#: What a form sends as the learner for an audit of the decisions in the table.
RECORDED = "recorded"


class Setup(Computation):
    """The data, model and split that a run and a comparison both start from."""

    number = models.PositiveIntegerField()
    dataset = models.ForeignKey(DatasetVersion, models.PROTECT, related_name="+")
    plan = models.ForeignKey(Plan, models.PROTECT, related_name="+")
    #: Empty for an audit of the decisions in the table.
    learner = never_erased(models.CharField(max_length=20, blank=True))
    pipeline = models.ForeignKey(PipelineUpload, models.PROTECT, null=True, related_name="+")
    split = never_erased(models.CharField(max_length=20, default="stratified"))
    split_column = erasable(models.TextField(blank=True))
    review_share = models.FloatField(default=0.1)
    seed = models.PositiveIntegerField()

    class Meta(Computation.Meta):
        abstract = True

    def same_setup(self) -> dict[str, Any]:
        names = ("dataset", "plan", "learner", "pipeline", "split", "split_column", "review_share", "seed")
        return {name: getattr(self, name) for name in names}

    def _form_values(self) -> dict[str, object]:
        return {
            "dataset": self.dataset_id,
            "learner": self.pipeline_id or self.learner or RECORDED,
            "split": self.split,
            "split_column": self.split_column,
            "review_percent": f"{self.review_share * 100:g}",
            "seed": self.seed,
        }

    @property
    def stored_subject(self) -> Message:
        if self.pipeline:
            return self.pipeline.stored_title
        if self.learner == "scores" and self.plan.output != "decision":
            return message("evidence.learner", learner="results")
        return message("evidence.learner", learner=self.learner)

    @property
    def subject(self) -> str:
        return str(self.stored_subject)

    @property
    def missing_grounds(self) -> list[str]:
        """The grounds that the plan tests, but that this data does not record."""
        return [label for key, label in self.plan.tested_grounds.items() if key not in self.dataset.grounds]

    @property
    def caveats(self) -> list[str]:
        if not self.missing_grounds:
            return []
        sentence = _(
            "No column records {grounds}, which the plan also tests. Add such a column to the data, or say "
            "in Risk assessment that you have no data on it, and adopt the plan again."
        )
        return [sentence.format(grounds=listed([*map(shown, self.missing_grounds)]))]

    @property
    def metric_labels(self) -> dict[str, str]:
        return {metric["key"]: metric["label"] for metric in self.plan.metrics}


class Comparison(Setup):
    """Mitigations side by side on validation rows. It opens no gate: a run of one of its candidates does."""

    methods = never_erased(CanonicalJSONField())
    #: The plan's mitigations that had legal sign-off when it was started.
    signed_off = never_erased(CanonicalJSONField())

    @property
    def title(self) -> str:
        return _("Comparison {number}: {subject}").format(number=self.number, subject=self.subject)

    @property
    def form_address(self) -> str:
        values = self._form_values() | {"methods": ",".join(self.methods)}
        return f"{self.cycle.project.url('new-comparison')}?{urlencode(values)}"

    @cached_property
    def leaderboard(self) -> Leaderboard:
        return Leaderboard.model_validate(self.result.content)

    def report(self) -> ComparisonReport:
        words, label = Words(**self.dataset.words), self.metric_labels[self.plan.primary]
        return ComparisonReport(self.leaderboard, words, label, self.dataset.group_names)

    @property
    def headline(self) -> str:
        return self.report().outcome if self.outcome else ""


class ComparisonResult(Result):
    comparison = models.OneToOneField(Comparison, models.PROTECT, related_name="result")
