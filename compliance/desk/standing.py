"""Works out each project's line in the portfolio, and knows when that is out of date.

A gate depends only on logged records, the date and the product's code. So a line is shown only if
it was worked out at the chain's present head, today, by this version.
"""

import json
import logging
import time
from collections.abc import Iterator
from datetime import date, timedelta

from django.db import transaction
from django.db.models import BooleanField, Case, Q, QuerySet, When
from django.utils import timezone

from compliance import endings, selectors
from compliance.desk import verification
from compliance.desk.models import Standing
from compliance.documents import drafts
from compliance.models import ReportApproval
from experimenter.candidate import put_forward
from experimenter.monitoring import selectors as monitoring
from experimenter.monitoring.models import Alert, Incident
from experimenter.monitoring.series import Series
from fairbridge.duties import planned
from fairbridge.selectors import classification
from fbd_engine import __version__, gates, progress
from fbd_engine.checks import Status
from fbd_engine.core import language
from fbd_engine.core.messages import Message, message
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.core.verdicts import Verdict, worst
from fbd_engine.models import Cycle, Project, Waiver
from fbd_engine.services import ledger, reviews

logger = logging.getLogger(__name__)

WAIVER_NOTICE, LEGAL_NOTICE = timedelta(days=30), timedelta(days=90)
#: How long the worker spends here before it looks at its jobs again.
SECONDS_PER_TICK = 5


def with_freshness(projects: QuerySet[Project]) -> QuerySet[Project]:
    current = Q(
        standing__head=ledger.project_head(),
        standing__day=timezone.localdate(),
        standing__version=__version__,
    )
    return projects.annotate(fresh=Case(When(current, then=True), default=False, output_field=BooleanField()))


def outdated(projects: QuerySet[Project]) -> QuerySet[Project]:
    return with_freshness(projects).filter(Q(fresh=False), is_quick=False)


def catch_up(projects: QuerySet[Project], *, most: int) -> None:
    for project in outdated(projects)[:most]:
        refresh(project)


def refresh_all() -> None:
    """The worker's share: the lines that are out of date, then each chain's daily check."""
    deadline = time.monotonic() + SECONDS_PER_TICK
    for work, due in ((refresh, outdated(Project.objects.all())), (verification.verify, verification.due())):
        for project in due[:200]:
            if time.monotonic() > deadline:
                return
            work(project)


def refresh(project: Project) -> None:
    # Read first, so that a write during the work leaves the line out of date rather than wrong.
    head, day = ledger.tip(project.pk)[1], timezone.localdate()
    try:
        with language.english():
            line = _assess(Project.objects.get(pk=project.pk).current_cycle())
    except Exception:
        # One damaged project must not hide the others.
        logger.exception("The state of project %s cannot be worked out", project.slug)
        line = Standing(state="unreadable", urgency=8)
    line.project_id, line.head, line.day, line.version = project.pk, head, day, __version__
    with transaction.atomic():
        if Project.objects.select_for_update(no_key=True).filter(pk=project.pk).first():
            line.save()


def _assess(cycle: Cycle) -> Standing:
    phase = progress.phase_of(cycle)
    line = Standing(
        cycle=cycle.number,
        phase=phase,
        state="retired",
        risk=classification(cycle).risk,
        verdict=verdict_of(cycle),
    )
    incidents = [each for each in monitoring.every_incident(cycle) if each.state != "closed"]
    line.incidents = len(incidents)
    if dates := list(_legal_dates(cycle, incidents)):
        line.legal_date, reason = min(dates, key=lambda each: (each[0], str(each[1])))
        line.legal_reason = json.dumps(reason.stored())
    if cycle.is_open:
        _add_open_work(line, cycle, phase)
        line.waiting += _reports_to_approve(cycle, incidents)
        line.in_review = bool(line.waiting)
        _add_ending(line, cycle)
    line.urgency = _urgency(line, cycle.today)
    return line


def verdict_of(cycle: Cycle) -> str:
    """The worst result of the nominated run and the tests of it, waived or not. Empty with no candidate."""
    candidate = put_forward(cycle)
    if candidate is None:
        return ""
    checks = gates.gate(cycle, Phase.DEVELOPMENT).checks
    if candidate.run is None:
        has_failed = any(check.key == "withdrawn" and check.status == Status.FAIL for check in checks)
        return Status.FAIL.value if has_failed else Status.UNTESTED.value
    # A pass under an earlier plan, or on replaced data, says nothing about the system now.
    if not any(check.key == "run" and check.satisfied for check in checks):
        return "outdated"
    others = [check.status for check in checks if check.waivable and check.status in list(Verdict)]
    return str(worst([candidate.run.verdict, *others]))


def _add_open_work(line: Standing, cycle: Cycle, phase: Phase) -> None:
    reviewed = [gates.gate(cycle, each) for each in (*BEFORE_RELEASE, Phase.REEVALUATION)]
    release = progress.in_service(cycle)
    line.lapsed = [gate.phase for gate in reviewed if gate.is_stale]
    line.state = "stale" if line.lapsed else gates.gate(cycle, phase).state
    if phase == Phase.MONITORING and not line.lapsed:
        # With its release retired, a system in this phase is not in service.
        line.state = progress.release_state(release) if release else "out_of_service"
    line.waiting = [
        {
            "phase": gate.phase,
            "since": gate.pending.created.isoformat(),
            "by": str(gate.pending.author_id),
            "involved": sorted(str(each) for each in reviews.involved_in(gate)),
            "again": gate.approval is not None,
        }
        for gate in reviewed
        if gate.pending
    ]
    waivers = waivers_relied_on(cycle)
    line.waivers, line.waiver_ends = len(waivers), min((each.expires for each in waivers), default=None)
    kinds = list(monitoring.open_alerts().filter(cycle__project=cycle.project).values_list("kind", flat=True))
    if release:
        limits = [
            each.status
            for each in gates.gate(cycle, Phase.MONITORING).checks
            if each.key.startswith("limit.")
        ]
        line.live = worst(list(limits)) or "unchecked"
        if line.live == "pass" and Series.of(release).has_generated_rows:
            line.live = "not_computable"
    # Resolving an alert does not mend the limit.
    line.alerts, line.breach = len(kinds), Alert.Kind.FAIRNESS in kinds or line.live == "fail"


def _add_ending(line: Standing, cycle: Cycle) -> None:
    ending = endings.ending(cycle)
    if ending and (ending.is_finished or ending.state == "reopened"):
        line.state, line.lapsed = ending.state, []
        if ending.review_on and ending.review_on < (line.legal_date or date.max):
            line.legal_date, line.legal_reason = (
                ending.review_on,
                json.dumps(message("evidence.due_review").stored()),
            )


def _reports_to_approve(cycle: Cycle, incidents: list[Incident]) -> Iterator[dict[str, object]]:
    """Nobody submits an incident's report. It waits from the moment that it has no gaps."""
    for number in (each.number for each in incidents if each.serious):
        draft = drafts.draft(cycle, drafts.INCIDENT_REPORT, number)
        if draft.gaps or selectors.report_approval(cycle, draft.digest):
            continue
        records = [
            each for each in drafts.grounds(cycle, drafts.INCIDENT_REPORT, number).records if each.author_id
        ]
        last = max(records, key=lambda each: each.seq)
        yield {
            "phase": Phase.MONITORING,
            "incident": number,
            "since": last.created.isoformat(),
            "by": str(last.author_id),
            "involved": sorted({str(each.author_id) for each in records}),
            "again": ReportApproval.objects.filter(cycle__project=cycle.project, subject=number).exists(),
        }


def waivers_relied_on(cycle: Cycle) -> list[Waiver]:
    """Those in this cycle's gates and latest approvals, and under what is in service, even if expired."""
    reviewed = [gates.gate(cycle, each) for each in (*BEFORE_RELEASE, Phase.REEVALUATION)]
    ids = [check.waiver.pk for gate in reviewed for check in gate.checks if check.waiver]
    manifests = [gate.approval.submission.manifest for gate in reviewed if gate.approval]
    if release := progress.in_service(cycle):
        manifests.append(release.manifest)
        if (review := progress.last_reevaluated(cycle.project)) and review.seq > release.seq:
            manifests.append(review.submission.manifest)
    ids += [item["record"] for each in manifests for key, item in each.items() if key.startswith("waiver.")]
    return list(Waiver.objects.filter(pk__in=ids).select_related("author"))


def _legal_dates(cycle: Cycle, incidents: list[Incident]) -> Iterator[tuple[date, Message]]:
    """Reporting deadlines stay, however late. A date from which the law applies goes once it has come."""
    for incident in incidents:
        if not incident.deadline or incident.reported_on:
            continue
        if incident.is_buyers:
            # Art 73's days bind it only if the supplier cannot be reached, which the product does not know.
            known = incident.facts.aware_on
            yield cycle.today, message("evidence.due_at_once", number=incident.number, known=str(known))
        else:
            yield incident.deadline, message("evidence.due_report", number=incident.number)
    if not cycle.is_open:
        return
    for duty, update in planned(cycle):
        yield update.day or cycle.today, message("evidence.due_planned", duty=duty["title"])
    found = classification(cycle)
    starts = {
        duty["applies_from"]: message("evidence.due_duty", duty=duty["title"])
        for duty in reversed(found.duties)
    }
    starts[found.applies_from] = message("evidence.due_class")
    for day, reason in starts.items():
        if day and date.fromisoformat(day) >= cycle.today:
            yield date.fromisoformat(day), reason


def _urgency(line: Standing, today: date) -> int:
    """Harm to people and missed deadlines come first, then lapses, then what is only approaching."""
    days_left = ((line.legal_date or date.max) - today).days
    banned = line.risk == "prohibited" and line.state != "retired"
    expiring = (line.waiver_ends or date.max) <= today + WAIVER_NOTICE
    levels = {
        8: line.breach or banned or days_left <= 15,
        4: line.state in ("stale", "suspended", "reopened"),
        2: line.alerts or line.incidents or expiring or line.state == "changes_requested",
        1: line.in_review
        # The last approval is given, and the release waits for the team.
        or line.state == "approved"
        or days_left <= LEGAL_NOTICE.days
        or (line.verdict == "fail" and line.state != "retired"),
    }
    return sum(weight for weight, applies in levels.items() if applies)
