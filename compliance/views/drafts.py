"""Readiness, and the way from a draft to an issued document."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from compliance import downloads, selectors
from compliance.documents import drafts, readiness, standing
from compliance.documents.appendix import has_news
from compliance.documents.outlines import OUTLINES
from compliance.downloads import Copy
from compliance.forms import SignatureForm
from compliance.organisation import selectors as organisation
from compliance.organisation.views import panel as newer_details
from compliance.services import documents
from compliance.views import common
from compliance.views import languages as language_pages
from fbd_engine import gates
from fbd_engine.access import Right
from fbd_engine.core.phases import Phase
from fbd_engine.views import steps
from fbd_engine.views.base import Request, form_page, page, posted, project_view


@project_view(post=Right.EDIT)
def readiness_page(request: Request) -> HttpResponse:
    project, cycle = request.project, request.cycle
    if request.method == "POST":
        kinds = request.POST.getlist("kinds")
        if also := request.POST.getlist("also"):
            kinds = [*(kind for kind in drafts.due(cycle) if not standing.current(cycle, kind)), *also]
        job = documents.issue(project, actor=request.user, kinds=kinds)
        return redirect(project.url("job", job.pk))
    readinesses, gate = readiness.of_all(cycle), gates.gate(cycle, Phase.DEPLOYMENT)
    waiting = [
        document for document in readinesses if document.duty and not document.subject and not document.issued
    ]
    if not drafts.can_draft(cycle):
        waiting = []
    due = [document for document in readinesses if document.duty or document.outline.kind == drafts.RECORD]
    can_issue = waiting and not any(document.obstacle for document in waiting) and request.can.get(Right.EDIT)
    shown, unsuited = {document.outline.kind for document in readinesses}, drafts.unsuited(cycle)
    voluntary = [
        document
        for document in readinesses
        if document not in due and (document.issued or document.outline.kind not in unsuited)
    ]
    context = {
        "phase": Phase.DEPLOYMENT,
        "due": due,
        "voluntary": voluntary,
        "can_draft": drafts.can_draft(cycle),
        "is_short": drafts.RECORD in shown,
        "others": [
            (outline, kind in drafts.due(cycle))
            for kind, outline in OUTLINES.items()
            if kind not in (*shown, drafts.RECORD, *unsuited) and drafts.RECORD not in shown
        ],
        "waiting": waiting if can_issue else [],
        "also_ready": [document for document in voluntary if not document.issued and not document.obstacle],
        **language_pages.choice(request),
        "newer_details": newer_details(request),
        "step": None if can_issue else steps.next_step(request, gate),
        "issued": [
            (document, standing.superseded(cycle, document)) for document in reversed(selectors.issued(cycle))
        ],
    }
    return page(request, "compliance/readiness.html", context)


@project_view(post=Right.EDIT)
def draft_page(request: Request, outline: str = "", incident: int | None = None) -> HttpResponse:
    project, cycle = request.project, request.cycle
    kind = common.kind_of(project, outline, incident)
    into = common.translation_of(cycle, kind, incident, request.GET)
    if request.method == "POST":
        job = documents.issue(project, actor=request.user, kinds=[kind], incident=incident, language=into)
        return redirect(project.url("job", job.pk))
    draft, issued = drafts.draft(cycle, kind, incident, into), standing.current(cycle, kind, incident, into)
    copy = Copy.of_issued(cycle, issued) if issued else Copy.of_draft(cycle, kind, incident, into)
    unapproved = standing.unapproved(cycle, kind, incident, into)
    obstacle = standing.obstacle(cycle, kind, incident, into)
    route = ("incident-report-file", incident) if incident else ("draft-file", outline)
    context = common.on_screen(project, copy, incident) | {
        "phase": Phase.MONITORING if incident else Phase.DEPLOYMENT,
        "outline": OUTLINES[kind],
        "incident": incident,
        "document": issued,
        "has_news": issued and not obstacle and has_news(cycle, issued),
        "obstacle": obstacle,
        "to_sign": obstacle and not unapproved and not into,
        "is_short": drafts.is_short(cycle, kind),
        "to_approve": draft.digest if incident and unapproved and not draft.gaps and not into else "",
        **language_pages.of_document(request, kind, incident, into),
        "scope": readiness.scope(kind, incident) if drafts.asked(cycle, [kind], incident) else "",
        "downloads": {suffix: project.url(*route, suffix) for suffix in downloads.FORMATS},
        "versions": selectors.versions(cycle, kind, incident, into),
    }
    return page(request, "compliance/draft.html", context)


@project_view()
def download(
    request: Request, suffix: str, outline: str = "", incident: int | None = None
) -> HttpResponseBase:
    kind = common.kind_of(request.project, outline, incident)
    into = common.translation_of(request.cycle, kind, incident, request.GET)
    return downloads.draft(request.cycle, kind, incident, suffix, actor=request.user, into=into)


@project_view(post=Right.MANAGE)
def sign(request: Request) -> HttpResponse:
    project, cycle = request.project, request.cycle
    copy, digest = (
        Copy.of_draft(cycle, standing.DECLARATION),
        drafts.draft(cycle, standing.DECLARATION).digest,
    )
    initial = organisation.for_signing(cycle, request.user) | {"digest": digest}
    provider = selectors.statements(cycle, None).get("provider")
    # The declaration is made for the provider that it names, which may not be the organisation of today.
    if provider and not (initial["on_behalf_of"] and provider.text.startswith(initial["on_behalf_of"])):
        initial["on_behalf_of"] = provider.text.split("\n")[0].split(",")[0]

    def action(values: dict[str, Any]) -> str:
        values.pop("confirmed")
        with transaction.atomic():
            documents.sign_declaration(project, actor=request.user, **values)
            if "issue" in request.POST:
                return project.url("job", documents.issue(project, actor=request.user).pk)
        return project.url("documents")

    return form_page(
        request,
        SignatureForm(initial=initial, **posted(request)),
        action,
        success=_("The declaration is signed."),
        template="compliance/sign.html",
        phase=Phase.DEPLOYMENT,
        obstacle=standing.unapproved(cycle, standing.DECLARATION),
        signatory=organisation.current().active_signatory,
        signature=selectors.signature(cycle, digest),
        # A brief declaration gives no result, and its signer must still see them all.
        findings=Copy.of_draft(cycle, "annex_iv").edition.summary if copy.edition.is_brief else [],
        **common.on_screen(project, copy, None),
    )


@project_view(get=None, post=Right.REVIEW)
def approve_report(request: Request, incident: int) -> HttpResponse:
    common.kind_of(request.project, "", incident)
    digest = request.POST.get("digest", "")
    documents.approve_report(request.project, actor=request.user, incident=incident, digest=digest)
    messages.success(request, _("The report is approved, and the team can issue it."))
    return redirect(request.project.url("incident-report", incident))
