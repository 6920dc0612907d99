from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from compliance.explanations import cases, decisions
from compliance.explanations import inputs as model_inputs
from compliance.explanations.forms import CaseForm, InputsForm
from experimenter import selectors
from experimenter.core.reports.one_decision import report
from fbd_engine.access import Right
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request, form_page, page, posted, project_view


@project_view(get=Right.ROWS, post=Right.ROWS)
def explain(request: Request, run_id: UUID | None = None) -> HttpResponse:
    """Of a row of that run, or else of a live decision. An id is posted, to keep it out of logs."""
    project, actor = request.project, request.user
    run = get_object_or_404(selectors.all_runs(project), pk=run_id) if run_id else None
    waiting = list(project.explanation_requests.filter(closed=None, erased=None, factors=""))
    initial = {"request": request.GET.get("request")}
    form = CaseForm(is_live=run is None, requests=waiting, initial=initial, **posted(request))
    context: dict[str, Any] = {"run": run, "model_run": run or cases.released_run(project)}
    if form.is_valid():
        with form.refusals():
            given = form.cleaned_data
            if run:
                found = cases.in_run(run, given["row"], actor=actor)
            else:
                found = cases.in_service(project, given["id"], actor=actor)
            result = decisions.explain(found)
            context |= {"model_run": found.run, "result": result}
            opening, *parts = report(result, model_inputs.notes_of(project).names)
            context |= {"opening": [opening], "parts": parts}
            context["may_fill"] = Right.EDIT in request.can and not found.decided_otherwise
            if "fill" in request.POST and given["request"]:
                decisions.fill_in(found, result, given["request"], actor=actor, confirmed=given["confirmed"])
                messages.success(request, _("The letter was filled in. Read it, and add what only you know."))
                return redirect(project.url("explanation", given["request"]))
    context |= {"form": form, "waiting": waiting, "phase": Phase.DEVELOPMENT if run else Phase.MONITORING}
    return page(request, "explanations/decision.html", context)


@project_view(get=Right.EDIT, post=Right.EDIT)
def inputs(request: Request, run_id: UUID) -> HttpResponse:
    run = get_object_or_404(selectors.all_runs(request.project), pk=run_id)
    form = InputsForm(model_inputs.of_run(run), **posted(request))

    def action(values: dict[str, Any]) -> str:
        model_inputs.note(run, actor=request.user, fixed=form.said("fixed"), names=form.said("name"))
        if "live" in request.GET:
            return request.project.url("explain-decision")
        return request.project.url("explain-row", run.pk)

    return form_page(
        request,
        form,
        action,
        success=_("Explanations in this project now follow this."),
        template="explanations/inputs.html",
        phase=Phase.DEVELOPMENT,
        protected=[each.column for each in form.inputs if each.protected],
        ticks=form.named("fixed"),
        names=form.named("name"),
    )
