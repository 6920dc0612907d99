from typing import Any
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from compliance import downloads, prompts
from compliance.documents import drafts
from compliance.forms import StatementsForm
from compliance.gates import issued
from compliance.models import Document
from compliance.services import documents, statements
from fbd_engine import gates
from fbd_engine.access import Right
from fbd_engine.core.phases import Phase
from fbd_engine.views import steps
from fbd_engine.views.base import Request, form_page, page, posted, project_view


@project_view(post=Right.EDIT)
def statements_page(request: Request) -> HttpResponse:
    form = StatementsForm(prompts.asked(request.cycle), prompts.statements(request.cycle), **posted(request))

    def action(values: dict[str, Any]) -> str:
        statements.save_statements(request.project, actor=request.user, statements=form.statements())
        return request.project.url("phase", Phase.DEPLOYMENT)

    return form_page(
        request,
        form,
        action,
        success=_("The statements were saved."),
        phase=Phase.DEPLOYMENT,
        title=_("Complete the documentation"),
        intro=_(
            "Your answers, risks and results fill most of the Annex IV file. "
            "These are the parts that only you know. You can save and come back."
        ),
        button=_("Save") if request.can.get(Right.EDIT) else None,
        lapsing=gates.approvals_from(request.cycle, Phase.DEPLOYMENT),
    )


@project_view(post=Right.EDIT)
def draft_page(request: Request) -> HttpResponse:
    if request.method == "POST":
        return redirect(request.project.url("job", documents.issue(request.project, actor=request.user).pk))
    gate, document = gates.gate(request.cycle, Phase.DEPLOYMENT), issued(request.cycle)
    context = {
        "phase": Phase.DEPLOYMENT,
        "gate": gate,
        "document": document,
        "content": drafts.draft(request.cycle).content,
        "appendix": document.appendix if document else drafts.appendix(request.cycle),
        "step": steps.next_step(request, gate) if document else None,
    }
    return page(request, "compliance/draft.html", context)


@project_view()
def download(request: Request, document_id: UUID) -> HttpResponseBase:
    return downloads.pdf(
        request.project, get_object_or_404(Document, pk=document_id, cycle__project=request.project)
    )
