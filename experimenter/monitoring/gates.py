"""Checks read only records and the date, so that they also hold for a project as it once stood."""

from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from experimenter.candidate import put_forward
from experimenter.core.reports.monitoring import what_next
from experimenter.monitoring import history, responsibility, review, selectors
from experimenter.monitoring.models import Alert, Confirmation, Feed, Incident, Reading
from experimenter.monitoring.repeats import repeated
from experimenter.monitoring.series import Series, schedule_of
from experimenter.monitoring.services.plans import may_go_without_feed
from fairbridge.selectors import is_buyer
from fbd_engine import progress
from fbd_engine.checks import Check, Status
from fbd_engine.core import canonical, formats
from fbd_engine.core.messages import message
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import listed
from fbd_engine.manifests import Evidence, in_turn
from fbd_engine.models import Cycle, Decision
from fbd_engine.models.projects import per_cycle


def monitoring_planned(cycle: Cycle) -> Iterator[Check]:
    plan, label = selectors.monitoring_plan(cycle), _("Monitoring plan")
    link = cycle.project.url("monitoring-plan")
    if plan is None and (earlier := selectors.earlier_monitoring_plan(cycle)):
        advice = _("Check that the plan of cycle {number} still holds.").format(number=earlier.cycle.number)
        yield Check("monitoring_plan", label, Status.MISSING, advice, link, _("Confirm the monitoring plan"))
    elif plan is None:
        advice = _("Say how often the system will be checked in use, and what happens if it goes wrong.")
        yield Check("monitoring_plan", label, Status.MISSING, advice, link, _("Plan the monitoring"))
    elif not plan.has_feed and not may_go_without_feed(cycle):
        advice = _("It relies on reviews alone, which a provider that tested its system cannot do.")
        yield Check("monitoring_plan", label, Status.MISSING, advice, link, _("Plan the monitoring"))
    else:
        chosen = put_forward(cycle)
        schedule = schedule_of(plan, chosen.run) if chosen else plan.schedule()
        summary = in_turn(schedule, plan.response)
        evidence = [Evidence.of(plan, "monitoring_plan", message("evidence.monitoring_plan"), summary)]
        yield Check("monitoring_plan", label, Status.DONE, str(schedule), link, evidence=evidence)


def needs_attention(cycle: Cycle) -> Iterator[Check]:
    """Alerts and incidents outlive the release that they concern."""
    project, release = cycle.project, progress.in_service(cycle)
    if not cycle.is_open or (release is None and not selectors.releases(project).exists()):
        return
    for incident in selectors.every_incident(cycle):
        if (state := incident.state_on(cycle.today)) in ("unassessed", "report_due", "overdue"):
            advice = {
                "unassessed": _("Decide whether it is serious."),
                "report_due": _("It is serious. Report it at once, and by {day} at the latest."),
                "overdue": _("It is serious, and its report was due by {day}."),
            }[state].format(day=incident.deadline and formats.day(incident.deadline))
            if incident.serious and incident.is_buyers:
                advice = str(message("monitoring.incident_to_tell"))
            link = project.url("incident", incident.number)
            yield Check(
                f"incident.{incident.number}", incident.title, Status.ATTENTION, advice, link, _("Open it")
            )
    if release and (suspension := progress.suspension(release)):
        label = _("Release {number} is suspended").format(number=release.number)
        link = project.url("release-page", release.number)
        yield Check("suspended", label, Status.ATTENTION, suspension.reason, link, _("See the release"))
    alerts = selectors.open_alerts().filter(cycle__project=project)
    for alert in sorted(alerts, key=lambda alert: alert.kind != Alert.Kind.FAIRNESS):
        status = Status.FAIL if alert.kind == Alert.Kind.FAIRNESS else Status.ATTENTION
        key, link = f"alert.{alert.number}", project.url("alert", alert.number)
        yield Check(key, str(alert.title), status, str(alert.said), link, _("Open the alert"))
    for correction in selectors.waiting_corrections(project):
        number, why = correction.batch.number, " ".join(map(str, correction.why_reviewed))
        label = str(message("monitoring.correction_waits", number=number))
        yield Check(f"correction.{number}", label, Status.ATTENTION, why, correction.batch.url, _("Open it"))
    if release and responsibility.naming_plan(project, release) is None:
        advice = _("The person whom the monitoring plan names has left.")
        if stand_in := responsibility.first_owner(project):
            advice += " " + _("Alerts go to {name} until the plan names someone else.").format(name=stand_in)
        label, link = _("Responsibility for monitoring"), project.url("monitoring-plan")
        yield Check("responsible", label, Status.ATTENTION, advice, link, _("Name someone else"))


def _no_feed() -> str:
    return _(
        "None are sent here, so none has been checked. Review the system on schedule, and record any "
        "complaint or failure as an incident."
    )


def latest_results(cycle: Cycle) -> Iterator[Check]:
    project, release = cycle.project, progress.in_service(cycle)
    if release is None:
        return
    series = Series.of(release)
    label = _("Live results") if series.is_measured else _("Live decisions")
    if (reading := Reading.objects.filter(release=series.release).last()) and reading.results:
        for limit in reading.findings:
            link = project.url("period", series.release.number, limit.start.isoformat())
            finding = message("monitoring.in_period", period=limit.period, finding=limit.finding)
            # A broken limit matters more than a doubt.
            leads = bool(limit.doubts) and not selectors.breaches(project)
            key, status = f"limit.{limit.metric}", Status(limit.verdict)
            words = f"{finding} {what_next(limit.metric, limit.verdict)}".strip()
            yield Check(key, str(limit.label), status, words, link, in_doubt=leads)
    elif repeats := repeated(series.candidate.run):
        yield from repeats.checks(release)
    elif series.candidate.untested:
        yield Check("batch", label, Status.UNTESTED, str(series.obstacle), project.url("incidents"))
    elif not selectors.released_monitoring_plan(release).has_feed:
        yield Check("batch", label, Status.UNTESTED, _no_feed(), project.url("incidents"))
    elif problem := series.obstacle:
        yield Check(
            "batch", label, Status.NOT_COMPUTABLE, problem, project.url("incidents"), _("See the incidents")
        )
    elif Feed.objects.filter(cycle__project=project).exists():
        advice = _("None from release {number} have been checked yet.").format(number=release.number)
        yield Check("batch", label, Status.MISSING, advice, project.url("upload-batch"), _("Upload a batch"))
    else:
        advice = _("Say which columns they will arrive in.")
        yield Check("batch", label, Status.MISSING, advice, project.url("feed"), _("Set up live data"))


@per_cycle
def _confirmation(cycle: Cycle) -> Confirmation | None:
    last = Confirmation.objects.filter(cycle=cycle, reevaluation=progress.open_reevaluation(cycle)).last()
    if last is None or not review.answers_hold_since(cycle, last.seq):
        return None
    # The results that went with it would rest on rows that no longer count.
    return None if selectors.withdrawals(cycle.project).filter(seq__gt=last.seq).exists() else last


def answers_confirmed(cycle: Cycle) -> Iterator[Check]:
    """A new cycle has its answers approved again anyway, and retiring needs none."""
    decision = progress.proposed_decision(cycle)
    if progress.in_service(cycle) is None or progress.open_reevaluation(cycle) is None:
        return
    label, link = _("Changes and answers"), cycle.project.url("since-release")
    if confirmation := _confirmation(cycle):
        summary = in_turn(message("evidence.confirmed"), confirmation.note)
        evidence = [Evidence.of(confirmation, "confirmation", message("evidence.confirmation"), summary)]
        yield Check("confirmation", label, Status.DONE, str(summary), link, evidence=evidence)
    elif decision is None or decision.outcome == Decision.Outcome.CONTINUE:
        advice = _("See what has changed in law, data and results, and confirm that the answers still hold.")
        yield Check("confirmation", label, Status.MISSING, advice, link, _("Review the changes"))


def events_disclosed(cycle: Cycle) -> Iterator[Check]:
    """Whatever is decided, the reviewer sees these. One that comes later makes the submission lapse."""
    project = cycle.project
    if progress.proposed_decision(cycle) is None:
        return
    if incidents := selectors.incidents_to_review(cycle):
        evidence = [_incident_evidence(incident) for incident in incidents]
        names = listed([str(incident.name) for incident in incidents], most=12)
        label, link = _("Incidents that are or may be serious"), project.url("incidents")
        yield Check("incidents", label, Status.DONE, f"{names}.", link, evidence=evidence)
    evidence = []
    for ruling in selectors.unreviewed_withdrawals(project):
        number = ruling.correction.batch.number
        title, told = message("monitoring.withdrawal", number=number), history.withdrawal(ruling)
        evidence.append(
            Evidence.of(ruling, f"withdrawal.{number}", title, told, by_team=not ruling.independent)
        )
    if evidence:
        names = listed([str(item.label) for item in evidence], most=12)
        label, link = _("Withdrawn batches"), project.url("batches")
        yield Check("withdrawals", label, Status.DONE, f"{names}.", link, evidence=evidence)


def _incident_evidence(incident: Incident) -> Evidence:
    """It is bound to all that its summary tells, which lies in several records."""
    evidence = Evidence.of(incident, f"incident.{incident.number}", incident.name, history.standing(incident))
    told = [
        incident.facts.digest,
        incident.assessment and incident.assessment.digest,
        str(incident.reported_on),
    ]
    return replace(
        evidence, digest=canonical.digest("content", told), record=None, record_type=None, source=None
    )


def monitoring_supports_continuing(cycle: Cycle) -> Iterator[Check]:
    """Every breach since the last re-evaluation counts, so that a good period cannot bury a bad one."""
    decision, project, release = progress.proposed_decision(cycle), cycle.project, progress.in_service(cycle)
    if decision is None:
        return
    breaches = selectors.breaches(project)
    evidence = [Evidence.of(alert, f"alert.{alert.number}", alert.title, alert.said) for alert in breaches]
    link = project.url("phase", Phase.MONITORING)
    if decision.outcome != Decision.Outcome.CONTINUE:
        # The approval will count as a review of these, so the reviewer must see them.
        if breaches:
            titles = listed([str(alert.title) for alert in breaches], most=12)
            yield Check("batches", _("Broken limits"), Status.DONE, f"{titles}.", link, evidence=evidence)
        return
    if release is None:
        if progress.latest_release(cycle):
            advice = _("The release is retired. Open a new cycle, or retire the system.")
            yield Check(
                "release", _("Release"), Status.FAIL, advice, project.url("decision"), _("Decide again")
            )
        return
    if release.cycle == cycle and review.unassessed_modifications(release):
        advice = _("It needs a fresh assessment (AI Act Art 43(4)). Open a new cycle, or retire the system.")
        if is_buyer(cycle):
            advice = _(
                "If you made it, you become the system's provider (AI Act Art 25(1)). If the supplier did, "
                "you need its new papers. Open a new cycle, or retire the system."
            )
        label = _("Substantial modification")
        yield Check("modification", label, Status.FAIL, advice, project.url("decision"), _("Decide again"))
    for incident in selectors.every_incident(cycle):
        if incident.state_on(cycle.today) in ("unassessed", "report_due", "overdue"):
            advice = _("Decide whether it is serious and, if so, report it.")
            where = project.url("incident", incident.number)
            yield Check(
                f"incident.{incident.number}", incident.title, Status.MISSING, advice, where, _("Open it")
            )
    series = Series.of(release)
    if untested := series.candidate.untested:
        yield Check("batches", _("Live decisions"), Status.UNTESTED, str(untested), link)
    elif confirmation := _confirmation(cycle):
        title = message("evidence.live_measures" if series.is_measured else "evidence.live_results")
        live, label = confirmation.live, _("Live results") if series.is_measured else _("Live decisions")
        if not (selectors.released_monitoring_plan(release).has_feed or live.findings or breaches):
            yield Check("batches", label, Status.UNTESTED, _no_feed(), link)
            return
        told = [message("monitoring.titled", title=alert.title, finding=alert.said) for alert in breaches]
        if not breaches:
            told = [
                message("monitoring.judged", label=limit.label, verdict=limit.verdict, finding=limit.finding)
                for limit in live.findings
            ]
        summary = in_turn(*told) if told else message("monitoring.none_received")
        evidence.append(Evidence.of(confirmation, "live_results", title, summary))
        status, action = Status.FAIL if breaches else Status(live.verdict), _("Go to Monitoring")
        leads = status != Status.FAIL and any(limit.doubts for limit in live.findings)
        yield Check(
            "batches", str(title), status, str(summary), link, action, evidence, waivable=True, in_doubt=leads
        )
