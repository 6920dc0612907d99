from django.apps import apps
from django.db.models import QuerySet

from experimenter.models import (
    Analysis,
    Comparison,
    ComparisonResult,
    Computation,
    DatasetVersion,
    Nomination,
    PipelineUpload,
    Run,
    RunResult,
    Upload,
)
from fairbridge.models import Plan
from fairbridge.selectors import current_plan
from fbd_engine import progress
from fbd_engine.core.phases import Phase
from fbd_engine.manifests import Manifest
from fbd_engine.models import Cycle, Job, Project
from fbd_engine.models.projects import per_cycle
from fbd_engine.selectors import latest, records


def all_runs(project: Project) -> QuerySet[Run]:
    return Run.objects.filter(cycle__project=project).select_related(
        "dataset__upload", "plan", "job", "result", "author"
    )


def runs(cycle: Cycle) -> QuerySet[Run]:
    """For a list. Runs share their plans and datasets, so each of those is read once."""
    own = Run.objects.filter(cycle=cycle).select_related("job", "result", "author")
    return own.prefetch_related("dataset__upload", "plan", "pipeline")


def finished_runs(cycle: Cycle) -> QuerySet[Run]:
    """A run's result is read only when it is used."""
    return Run.objects.filter(cycle=cycle, result__isnull=False)


def comparisons(project: Project) -> QuerySet[Comparison]:
    return Comparison.objects.filter(cycle__project=project).select_related(
        "dataset__upload", "plan", "job", "result"
    )


def pipelines(cycle: Cycle) -> QuerySet[PipelineUpload]:
    return PipelineUpload.objects.filter(cycle=cycle)


@per_cycle
def datasets(cycle: Cycle) -> list[DatasetVersion]:
    """The latest version of each of the cycle's development datasets."""
    versions = DatasetVersion.objects.filter(cycle=cycle, upload__purpose=Upload.Purpose.DEVELOPMENT)
    return list({each.upload.lineage: each for each in versions.select_related("upload")}.values())


def newest_version(cycle: Cycle, dataset: DatasetVersion) -> DatasetVersion:
    return next((each for each in datasets(cycle) if each.upload.lineage == dataset.upload.lineage), dataset)


def replacement(cycle: Cycle, dataset: DatasetVersion) -> DatasetVersion | None:
    """The newest version, unless that is this one or only goes back to it."""
    newest = newest_version(cycle, dataset)
    return None if newest == dataset or newest.substance() == dataset.substance() else newest


def latest_current_run(cycle: Cycle) -> Run | None:
    """The last that finished under the current plan, on data that has no newer version."""
    return finished_runs(cycle).filter(plan=current_plan(cycle), dataset__in=datasets(cycle)).last()


@per_cycle
def _newest(cycle: Cycle) -> Nomination | None:
    return latest(cycle, Nomination)


@per_cycle
def nomination(cycle: Cycle) -> Nomination | None:
    # Two queries, because Django takes longer to sort a wide join than to make a second query.
    with_run = Nomination.objects.select_related("run__dataset__upload", "run__plan", "run__result")
    newest = _newest(cycle)
    return with_run.get(pk=newest.pk) if newest and not newest.withdrawn_as else None


def withdrawn(cycle: Cycle) -> list[Nomination]:
    """Every nomination and withdrawal in the cycle, if the last was a withdrawal."""
    newest = _newest(cycle)
    return records(cycle, Nomination) if newest and newest.withdrawn_as else []


def approved_with(cycle: Cycle, run: Run) -> list[Manifest]:
    """The evidence of each approval of Development that had this run nominated."""
    manifests = (review.submission.manifest for review in progress.approvals(cycle, Phase.DEVELOPMENT))
    return [each for each in manifests if "run" in each and each["run"]["record"] == str(run.pk)]


def has_results(cycle: Cycle) -> bool:
    audited = audits(cycle.project).filter(cycle=cycle)
    compared = ComparisonResult.objects.filter(cycle=cycle)
    return RunResult.objects.filter(run__cycle=cycle).exists() or audited.exists() or compared.exists()


def audits(project: Project) -> QuerySet[Analysis]:
    """The finished ones, which follow no plan."""
    return Analysis.objects.filter(cycle__project=project, kind=Analysis.Kind.AUDIT).exclude(result=None)


def quick_audits(project: Project) -> QuerySet[Analysis]:
    """The audits made before the project was one."""
    first_plan = Plan.objects.filter(cycle__project=project).values_list("seq", flat=True).first()
    return audits(project).filter(seq__lt=first_plan) if first_plan else audits(project)


@per_cycle
def followed_run(cycle: Cycle) -> Run | None:
    """The run whose findings FairBridge follows up: the nominated one or, before that, the latest."""
    chosen = nomination(cycle)
    return chosen.run if chosen else finished_runs(cycle).select_related("result").last()


def observations(cycle: Cycle) -> dict[str, bool]:
    run = followed_run(cycle)
    findings = run.result.content["findings"] if run else {}
    names = {
        "base_rates_differ": "found_base_rates_differ",
        "proxies": "found_proxy",
        "scarce_groups": "found_scarce_group",
    }
    return {names[kind]: bool(found) for kind, found in findings.items() if found is not None}


def form_of(job: Job) -> str:
    """A job that computes nothing, such as issuing a document, starts on the page that shows its result."""
    for model in apps.get_models():
        if issubclass(model, Computation) and (asked := model._default_manager.filter(job=job).first()):
            return asked.form_address
    return job.link
