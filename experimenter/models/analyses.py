from dataclasses import replace
from functools import cached_property
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from experimenter.core.observations.roles import Roles
from experimenter.core.reports.analyses import ANALYSES, analysis_of
from experimenter.core.reports.audits import AuditReport, Setting, report_of
from experimenter.core.reports.words import Words
from experimenter.core.stats.results import AuditResult
from experimenter.models.computations import Computation, Result
from experimenter.models.datasets import DatasetVersion
from experimenter.models.runs import Run
from fairbridge.core import loading
from fbd_engine.core.blocks import Block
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


class WhySettings(Stored):
    """The run or the audit whose gap is explained, and the settings of the analysis that does so."""

    asked: dict[str, Any]
    run: str | None = None
    analysis: str | None = None


class Audited(Stored):
    audit: AuditResult


class Analysis(Computation):
    """A look at a dataset or at a result. Of these, a gate reads only a split that the plan limits."""

    class Kind(models.TextChoices):
        AUDIT = "audit", _("Audit")
        PROFILE = "profile", _("Profile")
        REPRODUCTION = "reproduction", _("Reproduction")
        DECOMPOSITION = "decomposition", _("Split of the gap")
        INFLUENCE = "influence", _("Ranking of the training rows")

    kind = models.CharField(max_length=20, choices=Kind)
    dataset = models.ForeignKey(DatasetVersion, models.PROTECT, related_name="analyses")
    settings = never_erased(CanonicalJSONField())

    @property
    def form_address(self) -> str:
        project = self.cycle.project
        if self.explains:
            noun = "run" if "run" in self.settings else "analysis"
            return project.url(f"why-{noun}", self.settings[noun])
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
    def explains(self) -> bool:
        """Whether it says why another result has a gap."""
        return self.kind in ANALYSES

    def blocks(self) -> list[Block]:
        """Of one that explains."""
        method = analysis_of(self.kind)
        return method.present(method.result.model_validate(self.result.content), self.dataset.group_names)

    @property
    def title(self) -> str:
        if self.explains:
            return _("{kind} in {subject}").format(kind=self.get_kind_display(), subject=self.original.title)
        subject = self.original if self.kind == self.Kind.REPRODUCTION else self.dataset
        return _("{kind} of {subject}").format(kind=self.get_kind_display(), subject=subject.title)

    @property
    def original(self) -> "Run | Analysis":
        """What it repeats or explains."""
        if "run" in self.settings:
            return Run.objects.get(pk=self.settings["run"])
        return Analysis.objects.get(pk=self.settings["analysis"])

    @property
    def verdict(self) -> str | None:
        content = self.outcome.content if self.outcome else {}
        return content.get("audit", content).get("verdict")

    @cached_property
    def audit(self) -> AuditResult:
        return Audited.model_validate(self.result.content).audit

    @property
    def why_not_computable(self) -> str:
        """For a list, which shows little but the verdict."""
        is_blocked = self.kind == self.Kind.AUDIT and self.verdict == Verdict.NOT_COMPUTABLE
        return self.report().obstacle if is_blocked else ""

    def report(self) -> AuditReport:
        setting = Setting(
            words=Words(**self.dataset.words),
            group_names=self.dataset.group_names,
            usual_limits={key: metric.limit for key, metric in loading.load().metrics.items()},
        )
        return report_of(self.audit, setting)


class AnalysisResult(Result):
    analysis = models.OneToOneField(Analysis, models.PROTECT, related_name="result")
