"""A project as it stood at the end of a past day."""

from datetime import date, time
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from compliance.desk import standing, trail
from compliance.models import Document
from experimenter import selectors as experiments
from experimenter.monitoring import selectors as monitoring
from fairbridge.selectors import classification
from fbd_engine import gates, past, progress
from fbd_engine.core import chain
from fbd_engine.core.errors import InputError
from fbd_engine.core.phases import Phase
from fbd_engine.models import AuditEvent, Cycle, Project, User


def on(project: Project, day: date) -> dict[str, Any]:
    if day > timezone.localdate():
        raise InputError(_("That day has not come yet. Choose today or an earlier one."), field="day")
    logged = AuditEvent.objects.filter(chain=project.pk)
    # A cycle has no rules until the event after the one that opens it.
    last = logged.filter(time__lte=trail.moment(day, time.max)).exclude(action="cycle.opened").last()
    state = past.state_after(project, last.seq) if last else None
    if last is None or not (state and state.cycles):
        message = _("The project did not exist then. It was created on {day}.")
        raise InputError(message.format(day=project.created.date()), field="day")
    people = User.objects.filter(pk__in=state.team).order_by("name")
    then = {
        "day": day,
        "events": last.seq,
        "head": last.hash,
        "archived": state.archived,
        "team": [{"name": str(user), "role": state.team[str(user.pk)]} for user in people],
        "erased_since": logged.filter(action=chain.ERASURE, seq__gt=last.seq).exists(),
    }
    with past.rewound(project, state, last.seq, day) as cycle:
        return then | _describe(cycle)


def _describe(cycle: Cycle) -> dict[str, Any]:
    """Plain data, since anything read later would be read from the present."""
    project, nomination = cycle.project, experiments.nomination(cycle)
    release = progress.release_in_service(project)
    documents = Document.objects.filter(cycle__project=project).defer("content", "appendix")
    return {
        "name": project.name,
        "description": project.description,
        "single_person": project.single_person,
        "cycle": cycle.number,
        "retired": not cycle.is_open,
        "phase": progress.phase_of(cycle),
        "risk": classification(cycle).risk,
        "class_name": classification(cycle).label,
        "run": nomination
        and {"id": nomination.run_id, "title": nomination.run.title, "verdict": standing.verdict_of(cycle)},
        "release": release
        and {"number": release.number, "name": release.name, "state": progress.release_state(release)},
        "alerts": [each.title for each in monitoring.open_alerts().filter(cycle__project=project)],
        "waivers": [
            {
                "finding": gates.waived_finding(each),
                "reason": each.reason,
                "expires": each.expires,
                "by": str(each.author),
            }
            for each in standing.waivers_relied_on(cycle)
        ],
        "documents": [
            {"id": each.pk, "title": str(each.title), "issued": each.created} for each in documents
        ],
        "gates": [_gate(gates.gate(cycle, phase)) for phase in Phase],
    }


def _gate(gate: gates.Gate) -> dict[str, Any]:
    approval = gate.approval
    return {
        "phase": gate.phase,
        "name": gate.name,
        "state": gate.state,
        "approved_by": approval and str(approval.author),
        "approved_on": approval and approval.created,
        "changed_since_approval": [each.label for each in gate.changes],
        "evidence": [{"label": str(each.label), "summary": str(each.summary)} for each in gate.evidence],
    }
