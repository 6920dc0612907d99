import uuid
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from experimenter.core.cases import Roles
from experimenter.core.experiments import LEARNERS
from experimenter.core.report import report
from experimenter.core.tables import Layout
from experimenter.core.verdicts import worst
from experimenter.core.wording import Words
from fairbridge.models import Plan
from fbd_engine.models import CanonicalJSONField, FileRecord, Job, Record, Release


class Upload(FileRecord):
    class Purpose(models.TextChoices):
        DEVELOPMENT = "development"
        MONITORING = "monitoring"

    name = models.CharField(max_length=255)
    purpose = models.CharField(max_length=20, choices=Purpose)
    #: Shared with the uploads that it replaces, which makes them versions of one dataset.
    lineage = models.UUIDField(default=uuid.uuid4)
    #: The rows were generated, and describe no real people.
    generated = models.BooleanField()


class DatasetVersion(Record):
    """An upload with everything needed to read it the same way again."""

    upload = models.ForeignKey(Upload, models.PROTECT, related_name="versions")
    version = models.PositiveIntegerField()
    layout = CanonicalJSONField()
    roles = CanonicalJSONField()
    #: Protected ground to the column that records it.
    grounds = CanonicalJSONField()
    #: The columns that a model may learn from.
    inputs = CanonicalJSONField()
    words = CanonicalJSONField()
    #: Counts and notes. Never rows.
    summary = CanonicalJSONField()

    @property
    def title(self) -> str:
        title = _("{name}, version {version}").format(name=self.upload.name, version=self.version)
        return f"{title} ({_('generated data')})" if self.upload.generated else title

    def as_layout(self) -> Layout:
        return Layout(**self.layout)

    def as_roles(self) -> Roles:
        return Roles(**self.roles)

    @property
    def has_decisions(self) -> bool:
        return bool(self.roles["decision"] or self.roles["score"])

    @property
    def can_train(self) -> bool:
        return bool(self.roles["outcome"] and self.inputs)


class Run(Record):
    """A request for a result. With a release, it is a monitored batch."""

    number = models.PositiveIntegerField()
    dataset = models.ForeignKey(DatasetVersion, models.PROTECT, related_name="runs")
    plan = models.ForeignKey(Plan, models.PROTECT, related_name="+")
    release = models.ForeignKey(Release, models.PROTECT, null=True, related_name="+")
    #: Empty for an audit of the decisions in the table.
    learner = models.CharField(max_length=20, blank=True)
    method = models.CharField(max_length=40, blank=True)
    seed = models.PositiveIntegerField()
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")

    @property
    def description(self) -> str:
        if not self.learner:
            return str(_("Monitored batch") if self.release_id else _("Audit of recorded decisions"))
        method = self.method and self.plan.mitigations[self.method]["label"].lower()
        return f"{LEARNERS[self.learner]}, {method or _('no mitigation')}"

    @property
    def title(self) -> str:
        return _("Run {number}: {description}").format(number=self.number, description=self.description)

    @property
    def outcome(self) -> "RunResult | None":
        return getattr(self, "result", None)

    @property
    def missing_grounds(self) -> list[str]:
        """The grounds that the plan tests, but that this run's data does not record."""
        return [label for key, label in self.plan.tested_grounds.items() if key not in self.dataset.grounds]

    @property
    def verdict(self) -> str | None:
        """Against the whole plan. None until the run has finished."""
        if self.outcome is None:
            return None
        content = self.outcome.content
        found = [content["audit"]["verdict"], "not_computable" if self.missing_grounds else None]
        return worst([*found, None if content.get("comparable", True) else "inconclusive"])

    def report(self) -> dict[str, Any]:
        labels = {metric["key"]: metric["label"] for metric in self.plan.content["metrics"]}
        found = report(
            self.result.content, primary=self.plan.primary, labels=labels, words=Words(**self.dataset.words)
        )
        return found | {"verdict": self.verdict, "missing_grounds": self.missing_grounds}


class RunResult(Record):
    run = models.OneToOneField(Run, models.PROTECT, related_name="result")
    content = CanonicalJSONField()
    libraries = CanonicalJSONField()


class Nomination(Record):
    """The run that the team puts forward. Only the latest counts, and only it enters an approval."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="+")
    reason = models.TextField()


class MonitoringPlan(Record):
    class Every(models.TextChoices):
        WEEK = "week", _("Every week")
        MONTH = "month", _("Every month")
        QUARTER = "quarter", _("Every quarter")

    every = models.CharField(max_length=10, choices=Every)
    review_months = models.PositiveSmallIntegerField()
    owner = models.CharField(max_length=150)
    response = models.TextField()

    @property
    def summary(self) -> str:
        words = _(
            "A batch is checked {every} by {owner}. The system is re-evaluated at least every "
            "{months} months."
        )
        return words.format(
            every=str(self.get_every_display()).lower(), owner=self.owner, months=self.review_months
        )
