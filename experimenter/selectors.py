from datetime import date, timedelta

import pandas as pd
from django.db.models import QuerySet

from experimenter.models import Analysis, DatasetVersion, MonitoringPlan, Nomination, Run, RunResult, Upload
from fairbridge.models import Plan
from fbd_engine import progress
from fbd_engine.models import Cycle, Project, Record, Release, Review, Waiver
from fbd_engine.models.projects import per_cycle


def all_runs(project: Project) -> QuerySet[Run]:
    return Run.objects.filter(cycle__project=project).select_related(
        "dataset__upload", "plan", "job", "result", "author"
    )


@per_cycle
def runs(cycle: Cycle) -> list[Run]:
    """The cycle's development runs."""
    return list(all_runs(cycle.project).filter(cycle=cycle, release=None))


def batches(project: Project) -> QuerySet[Run]:
    return all_runs(project).exclude(release=None).select_related("release")


@per_cycle
def datasets(cycle: Cycle) -> list[DatasetVersion]:
    """The latest version of each of the cycle's development datasets."""
    versions = DatasetVersion.objects.filter(cycle=cycle, upload__purpose=Upload.Purpose.DEVELOPMENT)
    return list({each.upload.lineage: each for each in versions.select_related("upload")}.values())


def newest_version(cycle: Cycle, dataset: DatasetVersion) -> DatasetVersion:
    return next((each for each in datasets(cycle) if each.upload.lineage == dataset.upload.lineage), dataset)


@per_cycle
def nomination(cycle: Cycle) -> Nomination | None:
    related = ("run__dataset__upload", "run__plan", "run__result")
    return Nomination.objects.filter(cycle=cycle).select_related(*related).last()


@per_cycle
def monitoring_plan(cycle: Cycle) -> MonitoringPlan | None:
    return MonitoringPlan.objects.filter(cycle=cycle).last()


def released_run(release: Release) -> Run:
    return Run.objects.get(pk=release.manifest["run"]["record"])


def released_monitoring_plan(release: Release) -> MonitoringPlan:
    return MonitoringPlan.objects.get(pk=release.manifest["monitoring_plan"]["record"])


def review_due(release: Release) -> date:
    """An interval after the release or its last re-evaluation, or sooner if that one rested on a waiver."""
    review = progress.last_reevaluated(release.cycle.project)
    last: Record = review if review and review.seq > release.seq else release
    months = released_monitoring_plan(release).review_months
    due = (pd.Timestamp(last.created) + pd.DateOffset(months=months)).date()
    evidence = last.submission.manifest if isinstance(last, Review) else {}
    waivers = Waiver.objects.filter(
        pk__in=[each["record"] for key, each in evidence.items() if key.startswith("waiver.")]
    )
    return min([due, *(waiver.expires + timedelta(days=1) for waiver in waivers)])


def has_results(cycle: Cycle) -> bool:
    audits = Analysis.objects.filter(cycle=cycle, kind=Analysis.Kind.AUDIT).exclude(result=None)
    return RunResult.objects.filter(run__cycle=cycle, run__release=None).exists() or audits.exists()


def quick_audits(project: Project) -> QuerySet[Analysis]:
    """The audits made before the project was one."""
    audits = Analysis.objects.filter(cycle__project=project, kind=Analysis.Kind.AUDIT).exclude(result=None)
    first_plan = Plan.objects.filter(cycle__project=project).values_list("seq", flat=True).first()
    return audits.filter(seq__lt=first_plan) if first_plan else audits


def followed_run(cycle: Cycle) -> Run | None:
    """The run whose findings FairBridge follows up: the nominated one or, before that, the latest."""
    chosen = nomination(cycle)
    return chosen.run if chosen else next((run for run in reversed(runs(cycle)) if run.outcome), None)


def observations(cycle: Cycle) -> dict[str, bool]:
    run = followed_run(cycle)
    findings = run.result.content["findings"] if run else {}
    names = {
        "base_rates_differ": "found_base_rates_differ",
        "proxies": "found_proxy",
        "scarce_groups": "found_scarce_group",
    }
    return {names[kind]: bool(found) for kind, found in findings.items() if found is not None}
