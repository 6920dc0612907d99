from collections.abc import Sequence
from datetime import date
from typing import Any
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _

from experimenter.monitoring import selectors
from experimenter.monitoring.models import Assessment, Incident, IncidentCorrection, IncidentUpdate
from experimenter.monitoring.models.incidents import FACTS
from experimenter.monitoring.services import notices
from fbd_engine import progress
from fbd_engine.core import language
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.messages import Message, message
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text
from fbd_engine.models import Cycle, Project, Record, Reevaluation, Role, User
from fbd_engine.services import ledger, lifecycle


def record(
    project: Project,
    *,
    actor: User,
    kind: str,
    summary: str,
    description: str,
    aware_on: date,
    occurred_on: date | None = None,
    affected: str = "",
    release: int | None = None,
) -> Incident:
    """An incident opens a re-evaluation at once, and a complaint when it is judged to be serious."""
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_open(cycle)
        facts = _facts(cycle, summary, description, affected, occurred_on, aware_on)
        incident = Incident(
            number=selectors.incidents(project).count() + 1,
            kind=Incident.Kind(kind).value,
            release=selectors.numbered_or_latest(project, release),
            **facts,
        )
        ledger.log(cycle, actor, "incident.recorded", incident, **_named(incident))
        title = message("monitoring.incident_recorded", name=incident.name)
        detail = message("monitoring.decide_if_serious", day=str(aware_on))
        _tell(incident, "incident.recorded", incident, title, detail)
        if kind == Incident.Kind.INCIDENT:
            cause = message("monitoring.sentence", words=title)
            lifecycle.reevaluate(cycle, actor, Reevaluation.Trigger.INCIDENT, cause)
    return incident


def correct(incident: Incident, *, actor: User, reason: str, **changes: Any) -> IncidentCorrection:
    """``changes`` are those of its `FACTS` that were wrong. The deadline follows ``aware_on``."""
    with ledger.writing(incident.cycle.project, actor=actor) as cycle:
        progress.require_open(cycle)
        incident = selectors.incidents(cycle.project).get(pk=incident.pk)
        before, old_deadline = {name: getattr(incident.facts, name) for name in FACTS}, incident.deadline
        facts = _facts(cycle, **before | changes)
        if facts == before:
            raise InputError(_("Nothing was changed. Change what is wrong, and then give the reason."))
        latest = min(timezone.localdate(incident.created), incident.reported_on or date.max)
        if facts["aware_on"] > latest:
            problem = _("It was known by {day}, since by then it had been recorded or reported.")
            raise InputError(problem.format(day=latest), field="aware_on")
        correction = IncidentCorrection(incident=incident, reason=clean_text(reason, "reason"), **facts)
        ledger.log(
            cycle, actor, "incident.corrected", correction, reason=correction.reason, **_named(incident)
        )
        deadline = selectors.incidents(cycle.project).get(pk=incident.pk).deadline
        if deadline != old_deadline:
            title = message("monitoring.deadline_moved", name=incident.name)
            due = message("monitoring.report_due", name=incident.name, day=str(deadline))
            detail = message("monitoring.sentence", words=due)
            if incident.is_buyers:
                detail = message("monitoring.tell_supplier", day=str(deadline))
            _tell(incident, "incident.corrected", correction, title, detail)
    return correction


def _facts(
    cycle: Cycle, summary: str, description: str, affected: str, occurred_on: date | None, aware_on: date
) -> dict[str, Any]:
    _require_between(aware_on, date(1990, 1, 1), cycle.today, "aware_on")
    if occurred_on and occurred_on > aware_on:
        raise InputError(_("It cannot have happened after it became known."), field="occurred_on")
    return {
        "summary": clean_text(summary, "summary", limit=200),
        "description": clean_text(description, "description"),
        "affected": clean_text(affected, "affected", required=False),
        "occurred_on": occurred_on,
        "aware_on": aware_on,
    }


def assess(
    incident: Incident,
    *,
    actor: User,
    serious: bool,
    reason: str,
    harms: Sequence[str] = (),
    widespread: bool = False,
) -> Assessment:
    with ledger.writing(incident.cycle.project, actor=actor) as cycle:
        progress.require_open(cycle)
        if serious and not harms:
            raise InputError(_("Say which harm makes it serious."), field="harms")
        if not serious and (harms or widespread):
            problem = _("Any of these makes it serious. Take them out, or say that it is serious.")
            raise InputError(problem, field="harms")
        assessment = Assessment(
            incident=selectors.incidents(cycle.project).get(pk=incident.pk),
            harms=sorted({Assessment.Harm(harm).value for harm in harms}),
            widespread=widespread,
            reason=clean_text(reason, "reason"),
        )
        action, deadline = "incident.serious" if serious else "incident.not_serious", str(assessment.deadline)
        ledger.log(
            cycle, actor, action, assessment, deadline=deadline, reason=assessment.reason, **_named(incident)
        )
        if serious:
            title = message("monitoring.incident_serious", name=incident.name)
            advice = "monitoring.tell_supplier" if incident.is_buyers else "monitoring.report_by"
            _tell(incident, action, assessment, title, message(advice, day=deadline))
            cause = message("monitoring.sentence", words=title)
            lifecycle.reevaluate(cycle, actor, Reevaluation.Trigger.INCIDENT, cause)
    return assessment


def update(
    incident: Incident, *, actor: User, step: str, text: str, day: date | None = None
) -> IncidentUpdate:
    with ledger.writing(incident.cycle.project, actor=actor) as cycle:
        progress.require_open(cycle)
        _require_between(day or cycle.today, incident.facts.aware_on, cycle.today, "day")
        if step == IncidentUpdate.Step.WITHDRAWN:
            raise InputError(_("A withdrawal must name the step that it takes back."), field="step")
        if step == IncidentUpdate.Step.CLOSED:
            _require_closable(cycle, incident)
        added = IncidentUpdate(
            incident=incident,
            step=IncidentUpdate.Step(step).value,
            day=day or cycle.today,
            text=clean_text(text, "text"),
        )
        with language.english():
            ledger.log(
                cycle,
                actor,
                "incident.updated",
                added,
                step=str(added.get_step_display()),
                **_named(incident),
            )
    return added


def withdraw(incident: Incident, *, actor: User, step_id: UUID | str, reason: str) -> IncidentUpdate:
    """The step with this id stays in the trail, and whatever it settled is due again."""
    with ledger.writing(incident.cycle.project, actor=actor) as cycle:
        progress.require_open(cycle)
        incident = selectors.incidents(cycle.project).get(pk=incident.pk)
        wrong = next((each for each in incident.steps if str(each.pk) == str(step_id)), None)
        if wrong is None:
            raise InputError(
                _("This incident has no such step, or it is already withdrawn."), field="step_id"
            )
        withdrawal = IncidentUpdate(
            incident=incident,
            step=IncidentUpdate.Step.WITHDRAWN.value,
            day=cycle.today,
            text=clean_text(reason, "reason"),
            withdraws=wrong,
        )
        with language.english():
            told = {"step": str(wrong.get_step_display()), "day": str(wrong.day), "reason": withdrawal.text}
        ledger.log(cycle, actor, "incident.step_withdrawn", withdrawal, **told, **_named(incident))
    return withdrawal


def _require_closable(cycle: Cycle, incident: Incident) -> None:
    incident = selectors.incidents(cycle.project).get(pk=incident.pk)
    state = incident.state
    if state == "unassessed":
        raise Blocked(_("Decide whether it is serious before you close it."))
    if state == "closed":
        raise Blocked(_("It is already closed."))
    if state != "investigating":
        raise Blocked(_("A serious incident stays open until you have recorded its report to the authority."))
    if incident.serious and incident.is_buyers and not incident.supplier_told_on:
        raise Blocked(_("First record when you told the supplier, or how you tried to reach it."))


def _require_between(day: date, first: date, last: date, field: str) -> None:
    if not first <= day <= last:
        raise InputError(_("Give a day from {first} to today.").format(first=first), field=field)


def _named(incident: Incident) -> dict[str, Any]:
    return {"kind": incident.kind, "number": incident.number, "phase": Phase.MONITORING}


def _tell(incident: Incident, event: str, subject: Record, title: Message, detail: Message) -> None:
    project = incident.cycle.project
    link = project.url("incident", incident.number)
    # A serious incident's report needs a reviewer's approval, within days.
    roles = notices.TEAM if subject == incident else (*notices.TEAM, Role.REVIEWER)
    notices.tell(project, event, subject, notices.members(project, *roles), title, link, detail)
