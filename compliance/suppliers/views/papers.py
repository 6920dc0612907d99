from django.http import HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from compliance.suppliers import letter, selectors, services
from compliance.suppliers.forms import PapersForm
from compliance.suppliers.models import Papers
from fairbridge.selectors import evaluation
from fbd_engine import gates, progress
from fbd_engine.access import Right
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request, calling, form_page, page, posted, project_view


def panel(request: Request) -> str:
    if not selectors.has_supplier(request.cycle):
        return ""
    held = selectors.papers(request.cycle)
    context = {"project": request.project, "parts": selectors.blocks(request.cycle) if held else []}
    return render_to_string("suppliers/_panel.html", context)


@project_view()
def overview(request: Request) -> HttpResponse:
    cycle, held = request.cycle, selectors.papers(request.cycle)
    context = {
        "phase": Phase.DEVELOPMENT,
        "held": held,
        "wanting": [
            check
            for check in gates.gate(cycle, Phase.DEVELOPMENT).blockers
            if check.key.startswith("supplier.")
        ],
        "parts": selectors.blocks(cycle),
        "information": selectors.information(cycle) if held and held.has("instructions") else [],
        "has_request": bool(letter.request(cycle)),
    }
    return page(request, "suppliers/overview.html", context)


@project_view(get=Right.EDIT, post=Right.EDIT)
def edit(request: Request) -> HttpResponse:
    progress.require_open(request.cycle)
    held = selectors.papers(request.cycle) or Papers()
    return form_page(
        request,
        PapersForm(evaluation(request.cycle).book, initial=held.values(), **posted(request)),
        calling(request, services.save_papers, then=request.project.url("supplier")),
        success=_("The supplier's papers were saved."),
        template="suppliers/papers.html",
        phase=Phase.DEVELOPMENT,
        lapsing=request.navigation.approved_from(Phase.DEVELOPMENT),
    )


@project_view()
def request_page(request: Request) -> HttpResponse:
    sender = letter.sender_of(request.cycle)
    context = {
        "phase": Phase.DEVELOPMENT,
        "sender": sender,
        "parts": letter.request(request.cycle, sender),
        "held": selectors.papers(request.cycle),
    }
    return page(request, "suppliers/request.html", context)


@project_view()
def request_file(request: Request) -> HttpResponseBase:
    return letter.download(request.cycle, actor=request.user, sender=request.GET.get("sender", ""))
