from dataclasses import replace
from typing import Any

from django.core.files import File
from django.utils import timezone
from django.utils.translation import gettext as _

from experimenter.core import tables
from experimenter.core.auditing import audit_cases
from experimenter.core.cases import prepare
from experimenter.core.report import report
from experimenter.core.wording import Words
from experimenter.monitoring import selectors
from experimenter.monitoring.models import Batch, MonitoringPlan
from experimenter.services import runs
from fbd_engine import access, files, progress
from fbd_engine.core.errors import Blocked, InputError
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
            quiet_days={"day": 4, "week": 14, "month": 45}[every],
            review_months=review_months,
            owner=clean_text(owner, "owner", limit=150),
            response=clean_text(response, "response"),
        )
        current = selectors.monitoring_plan(cycle)
        if current and (current.summary, current.response) == (plan.summary, plan.response):
            return current
        ledger.log(cycle, actor, "monitoring.planned", plan, reason=plan.summary)
    return plan


def in_service(project: Project) -> Release:
    release = progress.release_in_service(project)
    if release is None:
        raise Blocked(_("No release is in service, so there is nothing to monitor."))
    return release


def check_batch(project: Project, *, actor: User, file: File, **changes: Any) -> Batch:
    """Judge a batch of live decisions against the plan of the release in service."""
    access.require(actor, project, access.Right.EDIT)
    release = in_service(project)
    run = selectors.released_run(release)
    roles = replace(runs.experiment_of(run).roles, **changes)
    frame = tables.parse(files.stream(file), tables.Layout()).frame
    cases = prepare(frame, roles)
    if cases.decision is None:
        raise InputError(_("A batch must hold the system's decisions."))
    audit = audit_cases(cases, run.plan.limits)
    labels = {metric["key"]: metric["label"] for metric in run.plan.content["metrics"]}
    found = report(
        {"audit": audit}, primary=run.plan.primary, labels=labels, words=Words(**run.dataset.words)
    )
    batch = Batch(
        cycle=project.current_cycle(),
        release=release,
        name=clean_text(file.name, "file", limit=255),
        outcome={"verdict": audit["verdict"], "finding": found["finding"]},
    )
    with files.storing(batch, files.stream(file)), ledger.writing(project, actor=actor) as cycle:
        batch.number = selectors.batches(project).count() + 1
        ledger.log(cycle, actor, "batch.received", batch, name=batch.name, number=batch.number)
        if batch.verdict == "fail":
            lifecycle.reevaluate(cycle, None, Reevaluation.Trigger.BREACH, found["finding"])
    return batch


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
