import uuid
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from experimenter.core.cases import Roles
from experimenter.core.experiments import LEARNERS
from experimenter.core.illustrations import illustrations
from experimenter.core.metrics import METRICS
from experimenter.core.report import first_metric, leading_metric, report
from experimenter.core.tables import Layout
from experimenter.core.verdicts import worst
from experimenter.core.wording import Words, metric_name
from fairbridge.models import Plan
from fbd_engine.core.text import listed
from fbd_engine.models import CanonicalJSONField, FileRecord, Job, Record


class Upload(FileRecord):
    class Purpose(models.TextChoices):
        DEVELOPMENT = "development"
        QUICK = "quick"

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


class Computation(Record):
    """A request for a result, which is a record of its own so that neither is ever updated."""

    job = models.OneToOneField(Job, models.PROTECT, related_name="+")

    class Meta(Record.Meta):
        abstract = True

    @property
    def outcome(self) -> "Result | None":
        return getattr(self, "result", None)


class Result(Record):
    content = CanonicalJSONField()
    libraries = CanonicalJSONField()

    class Meta(Record.Meta):
        abstract = True


def _illustrations(audit: dict[str, Any], primary: str, dataset: DatasetVersion) -> list[tuple[str, str]]:
    rate = METRICS[leading_metric(audit, primary)].rates[0]
    known = any(
        group["rates"].get(rate, {}).get("value") is not None for group in audit["groupings"][0]["groups"]
    )
    return list(
        illustrations(audit, rate if known else "selection_rate", Words(**dataset.words).suited_to(audit))
    )


class Run(Computation):
    """A test against a plan."""

    number = models.PositiveIntegerField()
    dataset = models.ForeignKey(DatasetVersion, models.PROTECT, related_name="runs")
    plan = models.ForeignKey(Plan, models.PROTECT, related_name="+")
    #: Empty for an audit of the decisions in the table.
    learner = models.CharField(max_length=20, blank=True)
    method = models.CharField(max_length=40, blank=True)
    seed = models.PositiveIntegerField()

    @property
    def description(self) -> str:
        if not self.learner:
            return str(_("Audit of recorded decisions"))
        method = self.method and self.plan.mitigations[self.method]["label"].lower()
        return f"{LEARNERS[self.learner]}, {method or _('no mitigation')}"

    @property
    def title(self) -> str:
        return _("Run {number}: {description}").format(number=self.number, description=self.description)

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
        return worst([content["audit"]["verdict"], "not_computable" if self.missing_grounds else None])

    def report(self) -> dict[str, Any]:
        labels = {metric["key"]: metric["label"] for metric in self.plan.content["metrics"]}
        found = report(
            self.result.content, primary=self.plan.primary, labels=labels, words=Words(**self.dataset.words)
        )
        if self.missing_grounds:
            found["finding"] += (
                f" No column records {listed(self.missing_grounds)}, which the plan also tests."
            )
        return found | {"verdict": self.verdict}

    def illustrations(self) -> list[tuple[str, str]]:
        return _illustrations(self.result.content["audit"], self.plan.primary, self.dataset)


class RunResult(Result):
    run = models.OneToOneField(Run, models.PROTECT, related_name="result")


class Analysis(Computation):
    """A look at a dataset that follows no plan, and so can never open a gate."""

    class Kind(models.TextChoices):
        AUDIT = "audit", _("Audit")
        PROFILE = "profile", _("Profile")
        REPRODUCTION = "reproduction", _("Reproduction")

    kind = models.CharField(max_length=20, choices=Kind)
    dataset = models.ForeignKey(DatasetVersion, models.PROTECT, related_name="analyses")
    settings = CanonicalJSONField()

    @property
    def title(self) -> str:
        subject = self.settings.get("title", self.dataset.title)
        return _("{kind} of {subject}").format(kind=self.get_kind_display(), subject=subject)

    @property
    def original(self) -> "Run | Analysis":
        """What a reproduction repeats."""
        if "run" in self.settings:
            return Run.objects.get(pk=self.settings["run"])
        return Analysis.objects.get(pk=self.settings["analysis"])

    @property
    def verdict(self) -> str | None:
        return self.outcome.content.get("audit", {}).get("verdict") if self.outcome else None

    def report(self) -> dict[str, Any]:
        content, labels = self.result.content, {name: metric_name(name) for name in METRICS}
        return report(
            content, primary=first_metric(content["audit"]), labels=labels, words=Words(**self.dataset.words)
        )

    def illustrations(self) -> list[tuple[str, str]]:
        audit = self.result.content["audit"]
        return _illustrations(audit, first_metric(audit), self.dataset)


class AnalysisResult(Result):
    analysis = models.OneToOneField(Analysis, models.PROTECT, related_name="result")


class Nomination(Record):
    """The run that the team puts forward. Only the latest counts, and only it enters an approval."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="+")
    reason = models.TextField()
