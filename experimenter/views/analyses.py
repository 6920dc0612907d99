from typing import Any
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from experimenter import downloads
from experimenter.core.analyses.profiling import ProfileResult
from experimenter.core.observations.naming import named
from experimenter.core.reports import profiles
from experimenter.forms.analyses import PopulationForm
from experimenter.forms.uploads import UploadForm
from experimenter.models import Analysis, DatasetVersion, Run, Upload
from experimenter.services import analyses, rechecks, sources
from fbd_engine.access import Right
from fbd_engine.views.base import Request, form_page, get_or_post, page, posted, project_view


@get_or_post
def quick_audit(request: Request) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        upload = analyses.begin_quick_audit(
            actor=request.user, **sources.with_file(values, actor=request.user)
        )
        return upload.cycle.project.url("columns", upload.pk)

    intro = _(
        "Upload a table of decisions, say what its columns mean, and see how groups fare. "
        "No project is needed."
    )
    return form_page(
        request,
        UploadForm([], connections=sources.connections(request.user), **posted(request)),
        action,
        title=_("Quick audit"),
        intro=intro,
        button=_("Upload and preview"),
    )


@project_view()
def quick_home(request: Request) -> HttpResponse:
    """Wherever a quick audit was left: its latest result, or else its columns."""
    if latest := Analysis.objects.filter(cycle__project=request.project, kind=Analysis.Kind.AUDIT).last():
        return redirect(request.project.url("analysis", latest.pk))
    upload = Upload.objects.filter(cycle__project=request.project, purpose=Upload.Purpose.QUICK).last()
    return redirect(
        request.project.url("columns", upload.pk)
        if upload and request.can.get(Right.EDIT)
        else request.project.url("trail")
    )


def _dataset(request: Request, dataset_id: UUID) -> DatasetVersion:
    return get_object_or_404(DatasetVersion, pk=dataset_id, cycle__project=request.project)


@project_view(get=Right.EDIT, post=Right.EDIT)
def profile(request: Request, dataset_id: UUID) -> HttpResponse:
    dataset = _dataset(request, dataset_id)
    form = PopulationForm(dataset.summary["groups"], **posted(request))

    def action(values: dict[str, Any]) -> str:
        started = analyses.start_profile(
            request.project, dataset, actor=request.user, population=form.population()
        )
        return request.project.url("job", started.job_id)

    intro = _(
        "A profile finds gaps, duplicates, identifiers, leaks and proxies. To see who is under-represented, "
        "also give each group's share of the people that the system is for."
    )
    return form_page(
        request,
        form,
        action,
        title=_("Profile {name}").format(name=dataset.title),
        intro=intro,
        button=_("Make the profile"),
    )


@project_view(get=None, post=Right.EDIT)
def audit_outcomes(request: Request, dataset_id: UUID) -> HttpResponse:
    started = analyses.start_audit(
        request.project, _dataset(request, dataset_id), actor=request.user, outcomes_only=True
    )
    return redirect(request.project.url("job", started.job_id))


@project_view()
def analysis_page(request: Request, analysis_id: UUID) -> HttpResponse:
    analysis = get_object_or_404(Analysis, pk=analysis_id, cycle__project=request.project)
    if analysis.outcome is None:
        return redirect(request.project.url("job", analysis.job_id))
    context: dict[str, object] = {"analysis": analysis, "result": analysis.result}
    if analysis.explains:
        return page(request, "experimenter/analysis_why.html", context)
    if analysis.kind == Analysis.Kind.AUDIT:
        context |= {"report": analysis.report(), "recheck": rechecks.of(analysis)}
    elif analysis.kind == Analysis.Kind.PROFILE:
        found = named(ProfileResult.model_validate(analysis.result.content), analysis.dataset.group_names)
        context |= {
            "opening": profiles.opening(found),
            "next_step": profiles.next_step(found),
            "details": profiles.details(found, most_rows=500),
        }
    elif "audit" in (original := analysis.original).result.content:
        shown = original.report()
        context["chart"] = [shown.chart(shown.featured, 8)]
    return page(request, f"experimenter/analysis_{analysis.kind}.html", context)


def _result(request: Request, model: type[Run] | type[Analysis], record_id: UUID) -> Any:
    return get_object_or_404(model._default_manager.all(), pk=record_id, cycle__project=request.project)


@project_view(get=None, post=Right.ROWS)
def reproduce(request: Request, record_id: UUID, model: type[Run] | type[Analysis]) -> HttpResponse:
    started = analyses.reproduce(request.project, _result(request, model, record_id), actor=request.user)
    return redirect(request.project.url("job", started.job_id))


@project_view()
def export(
    request: Request, record_id: UUID, kind: str, model: type[Run] | type[Analysis]
) -> HttpResponseBase:
    return downloads.tables(request.project, _result(request, model, record_id), kind, actor=request.user)


@project_view()
def report(request: Request, record_id: UUID, model: type[Run] | type[Analysis]) -> HttpResponseBase:
    return downloads.report(request.project, _result(request, model, record_id), actor=request.user)
