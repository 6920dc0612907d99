"""What happens because time has passed. These are in `wiring.PERIODIC`, and each is idempotent."""

import logging
from collections.abc import Iterator
from datetime import date, timedelta
from typing import TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from experimenter.core.monitoring import periods
from experimenter.monitoring import review, selectors
from experimenter.monitoring.models import Alert, Confirmation, Incident, IncidentUpdate, Notice
from experimenter.monitoring.series import Series
from experimenter.monitoring.services import alerts, assessment, notices
from fairbridge.selectors import pinned
from fbd_engine import gates, progress
from fbd_engine.core.messages import Message, message, verbatim
from fbd_engine.core.phases import Phase
from fbd_engine.manifests import choice
from fbd_engine.models import Cycle, Record, Reevaluation, Release, Role, Submission, Waiver
from fbd_engine.services import ledger, lifecycle

logger = logging.getLogger(__name__)
Kind = TypeVar("Kind", bound=Record)

WAIVER_WARNING = timedelta(days=14)


def watch_projects() -> None:
    released = Cycle.objects.filter(is_open=True, project__in=Release.objects.values("cycle__project"))
    for cycle in released.select_related("project"):
        try:
            _watch(cycle)
        except Exception:
            # One damaged project must not stop the monitoring of the others.
            logger.exception("The schedule of %s failed, and will be tried again", cycle.project.slug)


def _watch(cycle: Cycle) -> None:
    assessment.assess(cycle.project)
    # Looked for without the lock first, since there is rarely anything to do.
    if _silence(cycle) or _trigger(cycle) or alerts.stranded(cycle.project):
        with ledger.locked(cycle.project) as current:
            alerts.hand_on(current)
            if alert := _silence(current):
                alerts.raise_alert(current, alert)
            if trigger := _trigger(current):
                lifecycle.reevaluate(current, None, *trigger)


def _silence(cycle: Cycle) -> Alert | None:
    release = progress.release_in_service(cycle.project)
    if release is None or progress.suspension(release):
        return None
    series, resumed = Series.of(release), release.changes.last()
    if not series.has_baseline or not selectors.released_monitoring_plan(release).has_feed:
        return None
    last: date | None = series.periods.values_list("last_day", flat=True).last()
    since = max((resumed or series.release).created.date(), last or date.min)
    if (cycle.today - since).days <= selectors.released_monitoring_plan(release).quiet_days:
        return None
    own = {"release": series.release, "kind": Alert.Kind.SILENCE}
    if Alert.objects.filter(**own, key=str(since)).exists() or selectors.open_alerts().filter(**own).exists():
        return None
    if last:
        finding = message(
            "monitoring.no_results_since" if series.is_measured else "monitoring.silent_since", day=str(last)
        )
    else:
        key = "monitoring.no_results_of_release" if series.is_measured else "monitoring.silent_release"
        finding = message(key, number=release.number)
    start = periods.start_of(cycle.today, series.every)
    return Alert(**own, key=str(since), period=start, finding=finding.stored(), figures={})


def _trigger(cycle: Cycle) -> tuple[str, Message] | None:
    project = cycle.project
    release = progress.release_in_service(project)
    if release is None or not progress.may_reevaluate(cycle):
        return None
    if selectors.review_due(release) <= cycle.today:
        return Reevaluation.Trigger.DUE, message("monitoring.review_due")
    installed = review.installed_digest()
    if installed in ("", review.digest_of(pinned(cycle)[2])):
        return None
    # Version 0.1.0 kept the digest only within its sentence, so it is looked for there too.
    digest = installed[:12]
    opened = Reevaluation.objects.filter(cycle__project=project, trigger=Reevaluation.Trigger.RULES)
    cause = message("monitoring.newer_rules", digest=digest)
    if opened.filter(Q(cause=cause.stored()) | Q(reason__contains=digest)).exists():
        return None
    if Confirmation.objects.filter(cycle__project=project, rules=installed).exists():
        return None
    return Reevaluation.Trigger.RULES, cause


def remind() -> None:
    _review_requests()
    _reevaluations()
    _expiring_waivers()
    _report_deadlines()


def _untold(records: QuerySet[Kind], event: str) -> Iterator[Kind]:
    told = Notice.objects.filter(subject=OuterRef("pk"), event=event)
    live = records.filter(~Exists(told), cycle__project__cycles__is_open=True)
    return iter(live.select_related("cycle__project"))


def _review_requests() -> None:
    later = Submission.objects.filter(
        cycle=OuterRef("cycle"), phase=OuterRef("phase"), seq__gt=OuterRef("seq")
    )
    waiting = Submission.objects.filter(~Exists(later), review=None, cycle__is_open=True)
    for submission in _untold(waiting, "review.requested"):
        if gates.is_ahead(submission):
            # The request for the first phase leads to this one too.
            continue
        project, phase = submission.cycle.project, submission.phase
        title = message("monitoring.review_requested", phase=message("evidence.phase", phase=phase))
        people = notices.members(project, Role.REVIEWER) or notices.members(project, Role.OWNER)
        notices.tell(project, "review.requested", submission, people, title, project.url("review", phase))


def _reevaluations() -> None:
    recent = Reevaluation.objects.filter(
        cycle__is_open=True, created__gte=timezone.now() - timedelta(days=30)
    )
    for reevaluation in _untold(recent, "reevaluation.opened"):
        if progress.open_reevaluation(reevaluation.cycle) == reevaluation:
            project, title = reevaluation.cycle.project, message("monitoring.reevaluation_open")
            detail = message("monitoring.sentence", words=choice(reevaluation, "trigger"))
            link, people = project.url("phase", Phase.REEVALUATION), notices.members(project, *notices.TEAM)
            notices.tell(project, "reevaluation.opened", reevaluation, people, title, link, detail)


def _expiring_waivers() -> None:
    today = timezone.localdate()
    ending = Waiver.objects.filter(expires__range=(today, today + WAIVER_WARNING))
    for waiver in _untold(ending, "waiver.expiring"):
        if _is_relied_on(waiver):
            project, title = waiver.cycle.project, message("monitoring.waiver_ends", day=str(waiver.expires))
            people = notices.members(project, *notices.TEAM, Role.REVIEWER)
            link = project.url("phase", waiver.phase)
            notices.tell(project, "waiver.expiring", waiver, people, title, link, verbatim(waiver.finding))


def _is_relied_on(waiver: Waiver) -> bool:
    project = waiver.cycle.project
    release, last = progress.release_in_service(project), progress.last_reevaluated(project)
    manifests = [release.manifest if release else {}, last.submission.manifest if last else {}]
    if any(item["record"] == str(waiver.pk) for manifest in manifests for item in manifest.values()):
        return True
    checks = gates.gate(waiver.cycle, Phase(waiver.phase)).checks if waiver.cycle.is_open else []
    return any(check.waiver == waiver for check in checks)


def _report_deadlines() -> None:
    step = IncidentUpdate.Step.REPORTED
    reported = IncidentUpdate.objects.filter(incident=OuterRef("pk"), step=step, withdrawal=None)
    unreported = Incident.objects.filter(~Exists(reported))
    live = unreported.filter(cycle__project__cycles__is_open=True)
    for incident in live.prefetch_related("assessments", "corrections"):
        if incident.deadline and incident.deadline <= timezone.localdate() + timedelta(days=1):
            project = incident.cycle.project
            title = message("monitoring.report_due", name=incident.name, day=str(incident.deadline))
            link, people = project.url("incident", incident.number), notices.members(project, *notices.TEAM)
            detail = None
            if incident.is_buyers:
                title = message("monitoring.not_reported", name=incident.name)
                detail = message("monitoring.tell_supplier", day=str(incident.deadline))
            # It is told again once the facts have been corrected, or its report has been withdrawn.
            news: list[Record] = [incident.facts, *incident.withdrawals_of(step)]
            latest = max(news, key=lambda record: record.seq)
            notices.tell(project, "incident.due", latest, people, title, link, detail)
