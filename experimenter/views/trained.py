from typing import Any
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from experimenter import selectors
from experimenter.forms.trained import CaseForm, PipelineForm, ScoreForm
from experimenter.models import Run
from experimenter.services import trained
from fbd_engine import downloads
from fbd_engine.access import Right
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request, form_page, page, posted, project_view


def _run(request: Request, run_id: UUID) -> Run:
    run = get_object_or_404(selectors.all_runs(request.project), pk=run_id)
    trained.file_of(run)
    return run


@project_view(get=Right.EDIT, post=Right.EDIT)
def upload_pipeline(request: Request) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        classes = [values["favourable_class"]]
        upload = trained.upload_pipeline(
            request.project, actor=request.user, file=values["file"], favourable_class=classes
        )
        return f"{request.project.url('new-run')}?learner={upload.pk}"

    return form_page(
        request,
        PipelineForm(**posted(request)),
        action,
        success=_("The pipeline was checked and stored."),
        phase=Phase.DEVELOPMENT,
        title=_("Add your own pipeline"),
        intro=_(
            "It is checked against a fixed list of allowed parts, and only ever runs "
            "in a separate process with limits on time and memory."
        ),
        button=_("Check and upload"),
    )


@project_view(get=Right.ROWS)
def download(request: Request, run_id: UUID) -> HttpResponseBase:
    return downloads.stored(_run(request, run_id).model, actor=request.user)


@project_view(get=Right.ROWS, post=Right.ROWS)
def score(request: Request, run_id: UUID) -> HttpResponseBase:
    run, form = _run(request, run_id), ScoreForm(**posted(request))
    if form.is_valid():
        with form.refusals():
            return trained.score_file(run, actor=request.user, **form.cleaned_data)
    intro = _("You get the table back with the decision and score of {run}. The server does not keep it.")
    context = {
        "form": form,
        "phase": Phase.DEVELOPMENT,
        "title": _("Score a new file"),
        "intro": intro.format(run=run.title),
        "button": _("Download the decisions"),
        "back": request.project.url("run", run.pk),
    }
    return page(request, "forms/page.html", context)


@project_view(get=Right.ROWS, post=Right.ROWS)
def what_if(request: Request, run_id: UUID) -> HttpResponse:
    run, row = _run(request, run_id), request.GET.get("row", "1")
    number = int(row) if row.isdecimal() and len(row) < 12 else 0
    case = trained.case_of(run, number, actor=request.user)
    form, changes = CaseForm(case, **posted(request)), []
    results = None
    if form.is_valid():
        with form.refusals():
            results = trained.decide(run, [case, form.case()])
            changes = [(name, case[name], cell) for name, cell in form.case().items() if cell != case[name]]
    context = {"run": run, "row": number, "form": form, "changes": changes, "phase": Phase.DEVELOPMENT}
    return page(
        request, "experimenter/what_if.html", context | {"results": results or trained.decide(run, [case])}
    )
