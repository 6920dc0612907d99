"""Issued documents, the differences between them, and where their figures come from."""

from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404

from compliance import downloads, selectors
from compliance.core import comparison
from compliance.documents import drafts, readiness
from compliance.downloads import Copy
from compliance.views import common
from experimenter import selectors as experiments
from experimenter.core.reports.phrases import limit_text
from fairbridge.core.wording import shown
from fairbridge.selectors import pinned
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request, page, project_view


@project_view()
def document_page(request: Request, document_id: UUID) -> HttpResponse:
    document = common.document_of(request.project, document_id)
    copy = Copy.of_issued(request.cycle, document)
    context = common.on_screen(request.project, copy, document.subject) | {
        "phase": Phase.DEPLOYMENT,
        "document": document,
        "superseded": copy.superseded,
        "draft": readiness.draft_address(request.project, document.kind, document.subject, document.into),
    }
    return page(request, "compliance/issued.html", context)


@project_view()
def download(request: Request, document_id: UUID, suffix: str = "pdf") -> HttpResponseBase:
    document = common.document_of(request.project, document_id)
    return downloads.issued(
        request.cycle, document, suffix, actor=request.user, notice=request.GET.get("notice", "")
    )


@project_view()
def changes(request: Request, document_id: UUID) -> HttpResponse:
    cycle, document = request.cycle, common.document_of(request.project, document_id)
    old, new = (copy.edition for copy in common.compared(cycle, document, request.GET.get("with", "")))
    sections = comparison.compare(old, new)
    for change in (change for section in sections for change in section["changes"]):
        before, after = change["before"], change["after"]
        change |= {"before": comparison.marked(before, after), "after": comparison.marked(after, before)}
    context = {
        "phase": Phase.DEPLOYMENT,
        "document": document,
        "old": old,
        "new": new,
        "changed": [section for section in sections if section["state"] != "same"],
        "same": [section for section in sections if section["state"] == "same"],
        "others": [
            version
            for version in selectors.versions(cycle, document.kind, document.subject, document.into)
            if version != document
        ],
        "has_draft": document.subject or (drafts.can_draft(cycle) and document.kind in drafts.offered(cycle)),
    }
    return page(request, "compliance/changes.html", context)


@project_view()
def figures(request: Request, run_id: UUID) -> HttpResponse:
    """From a run, through its plan and the rules that made the plan, to the answers behind those."""
    run = get_object_or_404(experiments.all_runs(request.project), pk=run_id)
    pages = pinned(request.cycle)[2].page_of if run.cycle_id == request.cycle.pk else {}
    content = run.plan.content
    choices = [
        *(
            (shown(metric["label"]), limit_text(metric["key"], metric["limit"]), metric["reasons"])
            for metric in run.plan.metrics
        ),
        *(
            (shown(ground["label"]), "", ground["reasons"])
            for ground in content["attributes"]
            if ground["has_data"]
        ),
    ]
    links = {
        key: request.project.url("questions", question_page.section.value, question_page.key)
        for key, question_page in pages.items()
    }
    context = {"phase": Phase.DEPLOYMENT, "run": run, "choices": choices, "question_links": links}
    return page(request, "compliance/figures.html", context)
