from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from experimenter.monitoring import forms, history, selectors
from experimenter.monitoring.models.incidents import FACTS, Incident
from experimenter.monitoring.services import incidents
from fairbridge.selectors import classification
from fbd_engine import progress
from fbd_engine.access import Right
from fbd_engine.core.phases import Phase
from fbd_engine.forms import Form
from fbd_engine.views.base import Request, form_page, page, posted, project_view


@project_view()
def index(request: Request) -> HttpResponse:
    context = {
        "phase": Phase.MONITORING,
        "title": _("Complaints and incidents"),
        "incidents": selectors.every_incident(request.cycle)[::-1],
        "released": selectors.releases(request.project).exists(),
    }
    return page(request, "monitoring/incidents.html", context)


@project_view(get=Right.EDIT, post=Right.EDIT)
def new(request: Request) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        return request.project.url(
            "incident", incidents.record(request.project, actor=request.user, **values).number
        )

    selectors.numbered_or_latest(request.project, None)
    return form_page(
        request,
        forms.IncidentForm(list(selectors.releases(request.project)), **posted(request)),
        action,
        phase=Phase.MONITORING,
        title=_("Record a complaint or incident"),
        button=_("Record it"),
    )


def _incident(request: Request, number: int) -> Incident:
    return get_object_or_404(selectors.incidents(request.project), number=number)


def _changing(
    request: Request, shown: Incident, form: Form, service: Callable[..., object], **context: Any
) -> HttpResponse:
    """A form that passes its values to a service of the incident, and leads back to the incident's page."""
    back = request.project.url("incident", shown.number)

    def action(values: dict[str, Any]) -> str:
        service(shown, actor=request.user, **values)
        return back

    context = {"phase": Phase.MONITORING, "intro": shown.title, "back": back} | context
    return form_page(request, form, action, **context)


@project_view(post=Right.EDIT)
def detail(request: Request, incident: int) -> HttpResponse:
    shown, in_service = _incident(request, incident), progress.in_service(request.cycle)
    return _changing(
        request,
        shown,
        forms.UpdateForm(**posted(request)),
        incidents.update,
        template="monitoring/incident.html",
        title=shown.title,
        in_service=in_service,
        is_suspended=bool(in_service and progress.suspension(in_service)),
        incident=shown,
        corrections=history.corrections_of(shown),
        classification=classification(shown.release.cycle),
    )


@project_view(get=Right.EDIT, post=Right.EDIT)
def assess(request: Request, incident: int) -> HttpResponse:
    return _changing(
        request,
        _incident(request, incident),
        forms.AssessmentForm(**posted(request)),
        incidents.assess,
        title=_("Decide whether it is serious"),
        button=_("Record my decision"),
    )


@project_view(get=Right.EDIT, post=Right.EDIT)
def correct(request: Request, incident: int) -> HttpResponse:
    shown = _incident(request, incident)
    return _changing(
        request,
        shown,
        forms.CorrectionForm(**posted(request), initial={name: getattr(shown.facts, name) for name in FACTS}),
        incidents.correct,
        success=_("The record was corrected."),
        title=_("Correct the record"),
        button=_("Save the correction"),
    )


@project_view(get=Right.EDIT, post=Right.EDIT)
def withdraw(request: Request, incident: int) -> HttpResponse:
    shown = _incident(request, incident)
    intro = _(
        "It stays on the record, marked as withdrawn, and whatever it settled is due again. If only its day "
        "or its details were wrong, add it again afterwards."
    )
    return _changing(
        request,
        shown,
        forms.StepWithdrawalForm(shown, **posted(request)),
        incidents.withdraw,
        success=_("The step was withdrawn."),
        title=_("Withdraw a step"),
        intro=intro if shown.steps else _("There is no step to withdraw."),
        button=_("Withdraw it") if shown.steps else None,
    )
