from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from compliance.explanations import cases, letter, services
from compliance.explanations.forms import ArrivalForm, RequestForm
from compliance.explanations.models import ExplanationRequest
from compliance.organisation import selectors as organisation
from compliance.selectors import own_language, statements
from compliance.suppliers.selectors import papers
from fairbridge.selectors import classification
from fbd_engine import downloads
from fbd_engine.access import Right
from fbd_engine.core import language
from fbd_engine.core.phases import Phase
from fbd_engine.forms import Form
from fbd_engine.models import Cycle, Project
from fbd_engine.views.base import Request, form_page, posted, project_view, warn_if_unscrubbed


def numbered(project: Project, number: int) -> ExplanationRequest:
    return get_object_or_404(project.explanation_requests, number=min(number, 2**31 - 1))


def panel(request: Request) -> str:
    waiting = list(request.project.explanation_requests.filter(closed=None, erased=None).order_by("received"))
    has_model = Right.ROWS in request.can and cases.released_run(request.project) is not None
    if not (waiting or has_model) and "deployer" not in classification(request.cycle).roles:
        return ""
    context = {"project": request.project, "requests": waiting, "has_model": has_model}
    return render_to_string("explanations/_panel.html", context)


def _known(cycle: Cycle, code: str) -> dict[str, str]:
    """What the project already knows for the letter. Nothing is taken from another person's request."""
    held, sender = papers(cycle), statements(cycle, None).get("deployer")
    with language.speaking(code or own_language(cycle)):
        system = (
            _("{system}, from {supplier}").format(system=held.system, supplier=held.supplier) if held else ""
        )
    return {"system": system, "sender": sender.text if sender else organisation.current().letterhead}


# A retired project offers no editing, but requests still arrive. So these pages ask which rights are held.
@project_view(post=Right.EDIT)
def register(request: Request) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        added = services.record(
            request.project, actor=request.user, **values, **_known(request.cycle, values["language"])
        )
        return request.project.url("explanation", added.number)

    return form_page(
        request,
        ArrivalForm(**posted(request)),
        action,
        success=_("The request was recorded."),
        template="explanations/register.html",
        phase=Phase.MONITORING,
        requests=request.project.explanation_requests.order_by("-number"),
        sees_people=Right.ROWS in request.can,
        may_edit=Right.EDIT in request.can,
        may_erase=Right.DISPOSE in request.can,
    )


@project_view(get=Right.ROWS, post=Right.EDIT)
def request_page(request: Request, request_number: int) -> HttpResponse:
    found = numbered(request.project, request_number)
    services.require_present(found)

    def action(values: dict[str, Any]) -> str:
        services.change(request.project, found.number, actor=request.user, **values)
        return request.project.url("explanation", found.number)

    return form_page(
        request,
        RequestForm(initial=found.values(), **posted(request)),
        action,
        success=_("The request was saved."),
        template="explanations/request.html",
        phase=Phase.MONITORING,
        found=found,
        has_model=cases.released_run(request.project) is not None,
        parts=[] if found.gaps or found.no_letter else letter.parts(found),
        may_edit=Right.EDIT in request.can,
    )


@project_view(get=Right.ROWS)
def letter_file(request: Request, request_number: int) -> HttpResponseBase:
    data = letter.render(numbered(request.project, request_number), actor=request.user)
    return downloads.attachment(data, letter.FILE_NAME)


@project_view(get=Right.DISPOSE, post=Right.DISPOSE)
def erase(request: Request, request_number: int) -> HttpResponse:
    found, back = numbered(request.project, request_number), request.project.url("explanations")

    def action(values: dict[str, Any]) -> str:
        services.erase(request.project, found.number, actor=request.user)
        warn_if_unscrubbed(request)
        return back

    intro = _(
        "The person's name and address, what they asked and the letter are deleted for good. The request's "
        "number and dates stay. Backups keep their copy until they are deleted."
    )
    if found.closed is None:
        intro = _("This request has had no reply, and will stay unanswered. {intro}").format(intro=intro)
    return form_page(
        request,
        Form(**posted(request)),
        action,
        success=_("The request's personal data was erased."),
        phase=Phase.MONITORING,
        title=_("Erase request {number}").format(number=found.number),
        intro=intro,
        button=_("Erase"),
        back=back,
    )
