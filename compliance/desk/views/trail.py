from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_safe

from compliance.desk import history, trail, verification
from compliance.desk.forms import DayForm, PdfForm, TrailFilter
from compliance.documents.standing import superseded
from compliance.services import bundles
from fbd_engine import access, downloads, integrity, keys
from fbd_engine.access import Right
from fbd_engine.models import Project
from fbd_engine.services import ledger
from fbd_engine.views.base import Request, get_or_post, page, posted, project_view

PER_PAGE = 50


@project_view(post=Right.READ)
def timeline(request: Request) -> HttpResponse:
    return _timeline(request, request.project)


@get_or_post
def installation(request: Request) -> HttpResponse:
    access.require_overseer(request.user)
    return _timeline(request, None)


def _timeline(request: Request, project: Project | None, form: TrailFilter | None = None) -> HttpResponse:
    if request.method == "POST":
        verification.verify(project, with_files=True)
        return redirect(request.path)
    status = verification.status(project)
    form = form or TrailFilter(status.chain, request.GET)
    found = trail.selected(status.chain, form.cleaned_data if form.is_valid() else {})
    # Pages are marked by an event's number, because counting or skipping rows slows down as a trail grows.
    before = request.GET.get("before", "")
    if paged := before.isascii() and before.isdigit() and len(before) < 10:
        found = found.filter(seq__lt=int(before))
    rows = trail.first(found.reverse(), PER_PAGE + 1)
    context = {
        "form": form,
        "filtered": form.is_valid() and any(form.cleaned_data.values()),
        "entries": trail.entries(status.chain, rows[:PER_PAGE]),
        "paged": paged,
        "older": rows[PER_PAGE - 1].seq if len(rows) > PER_PAGE else None,
        "status": status,
        "newer_than_status": ledger.tip(status.chain)[0] - status.length,
        "problems": list(dict.fromkeys(status.problems + status.file_problems + integrity.check_rows(rows))),
        "fingerprint": keys.fingerprint(),
    }
    return page(request, "desk/trail.html", context)


@project_view()
def export(request: Request) -> HttpResponseBase:
    return _export(request, request.project)


@require_safe
def export_installation(request: Request) -> HttpResponseBase:
    access.require_overseer(request.user)
    return _export(request, None)


def _export(request: Request, project: Project | None) -> HttpResponseBase:
    form = TrailFilter(verification.chain_of(project), request.GET)
    if form.is_valid():
        with form.refusals():
            kind = "pdf" if request.GET.get("type") == "pdf" else "csv"
            return trail.export(project, form.cleaned_data, kind, actor=request.user)
    return _timeline(request, project, form)


@project_view(get=None, post=Right.READ)
def bundle(request: Request) -> HttpResponseBase:
    data = bundles.export(request.project, actor=request.user)
    return downloads.attachment(data, f"{request.project.slug}-bundle.zip")


@project_view(post=Right.READ)
def check_pdf(request: Request) -> HttpResponse:
    form = PdfForm(**posted(request))
    context: dict[str, object] = {"form": form}
    if form.is_valid():
        file = form.cleaned_data["file"]
        context["name"] = file.name
        if document := verification.issued_as(request.project, file):
            context["document"] = document
            context["superseded"] = superseded(request.cycle, document)
            context["problems"] = verification.verify(request.project).problems
    return page(request, "desk/check_pdf.html", context)


@project_view()
def past(request: Request) -> HttpResponse:
    form, then = DayForm({"day": request.GET.get("day", timezone.localdate())}), None
    if form.is_valid():
        with form.refusals():
            then = history.on(request.project, form.cleaned_data["day"])
    return page(request, "desk/past.html", {"form": form, "then": then})
