from datetime import date, timedelta

import pandas as pd
from django.db.models import Exists, OuterRef, QuerySet

from experimenter.models import Run
from experimenter.monitoring.models import Alert, AlertAction, Batch, Incident, MonitoringPlan
from fbd_engine import progress
from fbd_engine.models import Cycle, Project, Record, Release, Review, Waiver
from fbd_engine.models.projects import per_cycle


def batches(project: Project) -> QuerySet[Batch]:
    return Batch.objects.filter(cycle__project=project).select_related("release")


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


def alerts(project: Project) -> QuerySet[Alert]:
    found = Alert.objects.filter(cycle__project=project).select_related("release", "owner")
    return found.prefetch_related("actions__owner", "actions__author")


def open_alerts() -> QuerySet[Alert]:
    """In every project that is not retired."""
    resolved = AlertAction.objects.filter(alert=OuterRef("pk"), step=AlertAction.Step.RESOLVED)
    return Alert.objects.filter(~Exists(resolved), cycle__project__cycles__is_open=True)


def incidents(project: Project) -> QuerySet[Incident]:
    found = Incident.objects.filter(cycle__project=project).select_related("release", "author")
    return found.prefetch_related("assessments__author", "updates__author")
