from dataclasses import replace
from functools import cached_property

from django.db import models
from django.utils.translation import gettext_lazy as _

from experimenter.core.observations.roles import Roles
from experimenter.core.reports.audits import AuditReport, Setting, report_of
from experimenter.core.reports.words import Words
from experimenter.core.stats.results import AuditResult
from experimenter.models.computations import Computation, Result
from experimenter.models.datasets import DatasetVersion
from experimenter.models.runs import Run
from fairbridge.core import loading
from fbd_engine.core.stored import Stored
from fbd_engine.core.verdicts import Verdict
from fbd_engine.models import CanonicalJSONField
from fbd_engine.models.erasing import never_erased


class AuditSettings(Stored):
    limits: dict[str, float]
    min_group: int
    outcomes_only: bool

    def roles_of(self, dataset: DatasetVersion) -> Roles:
        roles = dataset.as_roles()
        if not self.outcomes_only:
            return roles
        kept = {name: names for name, names in roles.rename.items() if name != roles.decision}
        return replace(roles, decision=None, score=None, cutoff=None, rename=kept)


class ProfileSettings(Stored):
    population: dict[str, dict[str, float]]


class ReproductionSettings(Stored):
    """The run or the analysis to repeat."""

    title: str
    run: str | None = None
    analysis: str | None = None


class Audited(Stored):
    audit: AuditResult


class Analysis(Computation):
    """A look at a dataset that follows no plan, and so can never open a gate."""

    class Kind(models.TextChoices):
        AUDIT = "audit", _("Audit")
        PROFILE = "profile", _("Profile")
        REPRODUCTION = "reproduction", _("Reproduction")

    kind = models.CharField(max_length=20, choices=Kind)
    dataset = models.ForeignKey(DatasetVersion, models.PROTECT, related_name="analyses")
    settings = never_erased(CanonicalJSONField())

    @property
    def form_address(self) -> str:
        project = self.cycle.project
        if self.kind == self.Kind.PROFILE:
            return project.url("profile", self.dataset_id)
        if self.kind == self.Kind.REPRODUCTION:
            repeated = ReproductionSettings.model_validate(self.settings)
            return (
                project.url("run", repeated.run)
                if repeated.run
                else project.url("analysis", repeated.analysis)
            )
        if project.is_quick:
            return project.url("columns", self.dataset.upload_id)
        return project.url("dataset", self.dataset_id)

    @property
    def title(self) -> str:
        subject = self.original if self.kind == self.Kind.REPRODUCTION else self.dataset
        return _("{kind} of {subject}").format(kind=self.get_kind_display(), subject=subject.title)

    @property
    def original(self) -> "Run | Analysis":
        """What a reproduction repeats."""
        if "run" in self.settings:
            return Run.objects.get(pk=self.settings["run"])
        return Analysis.objects.get(pk=self.settings["analysis"])

    @property
    def verdict(self) -> str | None:
        return self.outcome.content.get("audit", {}).get("verdict") if self.outcome else None

    @cached_property
    def audit(self) -> AuditResult:
        return Audited.model_validate(self.result.content).audit

    @property
    def why_not_computable(self) -> str:
        """For a list, which shows little but the verdict."""
        return self.report().obstacle if self.verdict == Verdict.NOT_COMPUTABLE else ""

    def report(self) -> AuditReport:
        setting = Setting(
            words=Words(**self.dataset.words),
            group_names=self.dataset.group_names,
            usual_limits={key: metric.limit for key, metric in loading.load().metrics.items()},
        )
        return report_of(self.audit, setting)


class AnalysisResult(Result):
    analysis = models.OneToOneField(Analysis, models.PROTECT, related_name="result")
