from collections.abc import Mapping
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from experimenter import selectors
from experimenter.models import MonitoringPlan, Run, Upload
from experimenter.services import datasets, runs
from fbd_engine import progress
from fbd_engine.core.errors import InputError
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text, listed
from fbd_engine.models import Cycle, Project, Reevaluation, Release, User
from fbd_engine.services import ledger, lifecycle

LONGEST_REVIEW_MONTHS = 24


def plan_monitoring(
    project: Project, *, actor: User, every: str, review_months: int, owner: str, response: str
) -> MonitoringPlan:
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_reached(cycle, Phase.DEPLOYMENT)
        if every not in MonitoringPlan.Every.values:
            raise InputError(
                _("Choose {choices}.").format(choices=listed(MonitoringPlan.Every.values, joiner="or")),
                field="every",
            )
        if not 1 <= review_months <= LONGEST_REVIEW_MONTHS:
            raise InputError(
                _("Choose from 1 to {most} months.").format(most=LONGEST_REVIEW_MONTHS), field="review_months"
            )
        plan = MonitoringPlan(
            every=every,
            review_months=review_months,
            owner=clean_text(owner, "owner", limit=150),
            response=clean_text(response, "response"),
        )
        current = selectors.monitoring_plan(cycle)
        if current and (current.summary, current.response) == (plan.summary, plan.response):
            return current
        ledger.log(cycle, actor, "monitoring.planned", plan, reason=plan.summary)
    return plan


def released_columns(project: Project) -> dict[str, Any]:
    """The roles that the released run's columns had, as the starting point for a batch."""
    columns = datasets.columns_of(selectors.released_run(datasets.in_service(project)).dataset)
    return columns | {"layout": {}}


def check_batch(project: Project, upload: Upload, *, actor: User, columns: Mapping[str, Any]) -> Run:
    """Judge a batch of live decisions against the plan of the release in service."""
    if upload.purpose != Upload.Purpose.MONITORING:
        raise InputError(_("This file was not uploaded for monitoring."), field="upload")
    dataset = datasets.confirm_dataset(project, upload, actor=actor, columns=columns)
    with ledger.writing(project, actor=actor) as cycle:
        release = datasets.in_service(project)
        run = Run(dataset=dataset, plan=selectors.released_run(release).plan, release=release, seed=0)
        return runs.enqueue(cycle, run, actor=actor)


def open_due_reevaluations() -> None:
    for cycle in Cycle.objects.filter(is_open=True, project__in=Release.objects.values("cycle__project")):
        if _is_due(cycle):
            with ledger.locked(cycle.project) as current:
                if _is_due(current):
                    reason = _(
                        "The interval between re-evaluations has passed, or the last one's waiver has ended."
                    )
                    lifecycle.reevaluate(current, None, Reevaluation.Trigger.DUE, reason)


def _is_due(cycle: Cycle) -> bool:
    release = progress.release_in_service(cycle.project)
    if release is None or progress.open_reevaluation(cycle):
        return False
    return selectors.review_due(release) <= timezone.localdate()
