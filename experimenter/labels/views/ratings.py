from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from experimenter.core.reports import raters
from experimenter.forms.reading import FirstRows, LayoutForm
from experimenter.labels import selectors
from experimenter.labels.forms.ratings import ColumnsForm, RatingsForm, ValuesForm
from experimenter.labels.models import RatingsFile
from experimenter.labels.services import ratings
from experimenter.services.datasets import PREVIEW_ROWS
from fbd_engine import downloads
from fbd_engine.access import Right
from fbd_engine.core.errors import InputError
from fbd_engine.core.phases import Phase
from fbd_engine.forms import ReasonForm
from fbd_engine.views.base import Request, form_page, page, posted, project_view


@project_view(get=Right.EDIT, post=Right.EDIT)
def upload(request: Request) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        file = ratings.upload_ratings(request.project, actor=request.user, **values)
        return request.project.url("ratings", file.pk)

    ratings.plan_of(request.cycle)
    return form_page(
        request,
        RatingsForm(**posted(request)),
        action,
        phase=Phase.DEVELOPMENT,
        title=_("Upload ratings"),
        intro=_(
            "One row for each rating: the item, the rater and the label. To look for bias, add the group of "
            "the person that the item is about, and the rater's group or role."
        ),
        button=_("Upload and preview"),
        template="labels/upload.html",
        planned=selectors.plans_raters(request.cycle),
    )


@project_view(get=Right.EDIT, post=Right.EDIT)
def unavailable(request: Request) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        ratings.declare_no_ratings(request.project, actor=request.user, **values)
        return request.project.url("phase", Phase.DEVELOPMENT)

    return form_page(
        request,
        ReasonForm(**posted(request)),
        action,
        phase=Phase.DEVELOPMENT,
        title=_("There are no ratings to audit"),
        intro=_("Say why. The planned checks on raters then cannot be computed, and each needs a waiver."),
        button=_("Record this"),
    )


@project_view(get=Right.EDIT, post=Right.EDIT)
def columns(request: Request, ratings_id: UUID) -> HttpResponse:
    """Nothing is stored until the audit starts, so the choice of columns travels in the address."""
    file = get_object_or_404(RatingsFile, pk=ratings_id, cycle__project=request.project)
    plan, layout = ratings.plan_of(request.cycle), LayoutForm.read(request.GET)
    context: dict[str, Any] = {"phase": Phase.DEVELOPMENT, "file": file}
    try:
        table = ratings.read(file, layout, first=PREVIEW_ROWS)
    except InputError as error:
        return page(
            request, "labels/columns.html", context | {"problem": error, "layout": LayoutForm(layout, None)}
        )
    chosen = ColumnsForm(list(table.frame.columns), plan, data=request.GET if "item" in request.GET else None)
    if not chosen.is_valid() or "back" in request.GET:
        downloads.rows_shown(file, actor=request.user)
        context |= {
            "form": chosen,
            "layout": LayoutForm(layout, table),
            "table": table,
            "rows": FirstRows.of(table.frame),
        }
        return page(request, "labels/columns.html", context)
    frame = ratings.read(file, layout).frame
    is_planned = selectors.plans_raters(request.cycle)
    form = ValuesForm(frame, chosen.columns(), is_planned, **posted(request))

    def action(_values: dict[str, Any]) -> str:
        given = chosen.columns() | form.settings()
        audit = ratings.start_audit(request.project, file, actor=request.user, layout=asdict(layout), **given)
        return request.project.url("job", audit.job_id)

    return form_page(
        request,
        form,
        action,
        phase=Phase.DEVELOPMENT,
        title=_("Say what the ratings mean"),
        intro=_("{name} has {rows:,} rows.").format(name=file.name, rows=len(frame)),
        button=_("Audit the raters"),
        back=f"{request.get_full_path()}&back",
        lapsing=request.navigation.approved_from(Phase.DEVELOPMENT) if is_planned else [],
    )


@project_view()
def audit_page(request: Request, audit_id: UUID) -> HttpResponse:
    audit = get_object_or_404(selectors.all_audits(request.project), pk=audit_id)
    if audit.outcome is None:
        return redirect(request.project.url("job", audit.job_id))
    findings = selectors.rater_findings(request.cycle)
    at_gate = {key: finding.conclusion for key, finding in findings.items() if finding.audit == audit}
    context = {
        "phase": Phase.DEVELOPMENT,
        "audit": audit,
        "is_evidence": bool(at_gate),
        "sections": raters.report(audit.result.examined, at_gate),
        "followed": selectors.followed(request.cycle),
    }
    return page(request, "labels/audit.html", context)


@project_view(get=Right.ROWS)
def key(request: Request, audit_id: UUID) -> HttpResponse:
    audit = get_object_or_404(selectors.all_audits(request.project), pk=audit_id)
    names = ratings.key_of(audit, actor=request.user).items()
    return page(request, "labels/key.html", {"phase": Phase.DEVELOPMENT, "audit": audit, "names": names})
