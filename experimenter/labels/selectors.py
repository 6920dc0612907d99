from dataclasses import dataclass, replace
from functools import cached_property
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from experimenter import selectors as experiments
from experimenter.core.analyses.curation.results import Waterfall
from experimenter.core.analyses.curation.stages import AuditedRun, Logged
from experimenter.core.analyses.curation.waterfall import waterfall
from experimenter.core.reports import raters
from experimenter.labels.models import NoRatings, RaterAudit, Step
from experimenter.models import DatasetVersion, Run, Upload
from fairbridge.core import wording
from fairbridge.selectors import latest_plan
from fbd_engine.core import canonical
from fbd_engine.core.errors import InputError
from fbd_engine.core.messages import Message, message
from fbd_engine.core.text import in_passing, listed
from fbd_engine.core.verdicts import Verdict
from fbd_engine.models import Cycle, Project
from fbd_engine.models.projects import per_cycle
from fbd_engine.selectors import latest


def planned(cycle: Cycle) -> set[str]:
    """The keys of the checks that the plan asks for."""
    plan = latest_plan(cycle)
    return {check["key"] for check in plan.content.get("checks", [])} if plan else set()


def plans_raters(cycle: Cycle) -> bool:
    return not planned(cycle).isdisjoint(raters.TITLES)


def all_audits(project: Project) -> QuerySet[RaterAudit]:
    return RaterAudit.objects.filter(cycle__project=project).select_related("file", "job", "result")


@per_cycle
def audits(cycle: Cycle) -> list[RaterAudit]:
    # Every gate asks, most cycles have none, and the joined query is slow even then.
    return list(all_audits(cycle.project).filter(cycle=cycle)) if latest(cycle, RaterAudit) else []


def no_ratings(cycle: Cycle) -> NoRatings | None:
    return latest(cycle, NoRatings)


@dataclass(frozen=True)
class RaterFinding:
    audit: RaterAudit
    conclusion: raters.Conclusion


@per_cycle
def rater_findings(cycle: Cycle) -> dict[str, RaterFinding]:
    """For each check, the latest audit put forward that bears on it. Gate and documents rest on these."""
    counted, findings = [audit for audit in audits(cycle) if audit.put_forward and audit.outcome], {}
    for key in raters.TITLES:
        bearing = [audit for audit in counted if key in audit.result.examined.possible_checks]
        if not (bearing or (counted and key in planned(cycle))):
            continue
        audit, plan = (bearing or counted)[-1], latest_plan(cycle)
        concluded = raters.conclusion(audit.result.examined, key)
        details, verdict = list(concluded.details), concluded.verdict or Verdict.NOT_COMPUTABLE
        tested = plan.tested_grounds if plan else {}
        if lacking := [
            in_passing(wording.shown(name)) for ground, name in tested.items() if ground not in audit.grounds
        ]:
            sentence = _("No column of the ratings records {grounds}, which the plan tests.")
            details.append(sentence.format(grounds=listed(lacking)))
            if key != "agreement" and verdict != Verdict.FAIL:
                verdict = Verdict.NOT_COMPUTABLE
        if earlier := [str(replaced.number) for replaced in bearing[:-1]]:
            details.append(_("It replaces rater audit {numbers}.").format(numbers=listed(earlier)))
        findings[key] = RaterFinding(audit, replace(concluded, verdict=verdict, details=details))
    return findings


@per_cycle
def steps(cycle: Cycle) -> dict[UUID, Step]:
    """By upload, the step that it came from, as last corrected."""
    if latest(cycle, Step) is None:
        return {}
    logged = Step.objects.filter(cycle=cycle).select_related("source__upload", "result__upload", "table")
    return {step.result.upload_id: step for step in logged}


def log_of(cycle: Cycle, dataset: DatasetVersion) -> list[Step]:
    """The steps that led to a dataset, first to last."""
    log, step = [], steps(cycle).get(dataset.upload_id)
    while step:
        log.append(step)
        step = steps(cycle).get(step.source.upload_id) if step.source else None
    return log[::-1]


def counted_alike(one: DatasetVersion, other: DatasetVersion) -> bool:
    roles = ("outcome", "favourable", "bands", "rename", "missing", "count")
    first, second = (
        canonical.dumps([data.grounds, [data.roles[name] for name in roles]]) for data in (one, other)
    )
    return first == second


@dataclass(frozen=True)
class Pipeline:
    """A dataset with the steps that led to it, and maybe a run on it."""

    cycle: Cycle
    dataset: DatasetVersion
    run: Run | None = None

    @property
    def key(self) -> UUID:
        return self.run.pk if self.run else self.dataset.pk

    @property
    def title(self) -> str:
        if self.run:
            return _("{run}, on {data}").format(run=self.run.title, data=self.dataset.title)
        return self.dataset.title

    @cached_property
    def log(self) -> list[Step]:
        return log_of(self.cycle, self.dataset)

    @property
    def named_steps(self) -> list[tuple[Message, Step]]:
        named, number = [], 0
        for step in self.log:
            if step.is_change:
                number += 1
                named.append((message(f"curation.{step.kind}_step", number=number), step))
            else:
                named.append((message("curation.as_collected"), step))
        return named

    @property
    def is_miscounted(self) -> bool:
        """Whether its columns were given other meanings after the last step was counted."""
        return bool(self.log) and not counted_alike(self.log[-1].result, self.dataset)

    @property
    def unexplained(self) -> DatasetVersion | None:
        """The version that the log begins with, if it replaced one that had a log of its own."""
        root = self.log[0].source if self.log else self.dataset
        if root is None:
            return None
        explained, own = (step.result.upload for step in steps(self.cycle).values()), root.upload
        return (
            root
            if any(upload.lineage == own.lineage and upload.seq < own.seq for upload in explained)
            else None
        )

    @cached_property
    def waterfall(self) -> list[Waterfall]:
        logged = [
            Logged(name, step.counts, step.kind == Step.Kind.BALANCE) for name, step in self.named_steps
        ]
        # Counts of other groups or labels than the run's cannot be set beside it.
        if self.run is None or self.is_miscounted:
            return waterfall(logged, self.dataset.grounds)
        result = self.run.experiment
        run = AuditedRun(result.audit, result.baseline, is_trained=result.split is not None)
        return waterfall(logged, self.dataset.grounds, run)

    def beside(self, other: "Pipeline") -> list[tuple[Waterfall, Waterfall]]:
        """The two waterfalls of each ground that both follow."""
        return [(a, b) for a in self.waterfall for b in other.waterfall if a.ground == b.ground]


def versions(cycle: Cycle) -> list[DatasetVersion]:
    own = DatasetVersion.objects.filter(cycle=cycle, upload__purpose=Upload.Purpose.DEVELOPMENT)
    return list(own.select_related("upload"))


def pipelines(cycle: Cycle) -> list[Pipeline]:
    runs = experiments.finished_runs(cycle).prefetch_related("dataset__upload", "plan", "pipeline")
    of_data = [Pipeline(cycle, dataset) for dataset in versions(cycle)]
    return of_data + [Pipeline(cycle, run.dataset, run) for run in runs]


def pipeline(cycle: Cycle, key: object, field: str = "pipeline") -> Pipeline:
    for candidate in pipelines(cycle):
        if str(candidate.key) == str(key):
            return candidate
    raise InputError(_("Choose a dataset or a finished run of this cycle."), field=field)


@per_cycle
def followed(cycle: Cycle) -> Pipeline | None:
    """The nominated run's pipeline or, before there is one, the latest dataset's, real ones first."""
    if nomination := experiments.nomination(cycle):
        return Pipeline(cycle, nomination.run.dataset, nomination.run)
    newest = max(
        experiments.datasets(cycle), key=lambda data: (not data.upload.generated, data.seq), default=None
    )
    if newest is None:
        return None
    return Pipeline(cycle, newest, experiments.finished_runs(cycle).filter(dataset=newest).last())
