from typing import Any
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from experimenter import selectors
from experimenter.core.reports import charts, rounding
from experimenter.forms.own_models import OwnModelForm
from experimenter.forms.trained import CaseForm, ScoreForm
from experimenter.models import Run
from experimenter.services import own_models, trained
from fbd_engine import downloads
from fbd_engine.access import Right
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import listed
from fbd_engine.views.base import Request, form_page, page, posted, project_view


def _run(request: Request, run_id: UUID) -> Run:
    run = get_object_or_404(selectors.all_runs(request.project), pk=run_id)
    trained.file_of(run)
    return run


@project_view(get=Right.EDIT, post=Right.EDIT)
def add_model(request: Request) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        upload = own_models.add(request.project, actor=request.user, **values)
        return f"{request.project.url('new-run')}?learner={upload.pk}"

    return form_page(
        request,
        OwnModelForm(request.cycle, **posted(request)),
        action,
        success=_("The model was checked and added."),
        template="experimenter/own_model.html",
        phase=Phase.DEVELOPMENT,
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
    if run.pipeline and run.pipeline.endpoint_id:
        intro += " " + _("Its rows are sent to the endpoint.")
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
    results = results or trained.decide(run, [case])
    context = {"run": run, "row": number, "form": form, "changes": changes, "phase": Phase.DEVELOPMENT}
    opening = [_outcome(results, number, bool(changes)), *_scores(results)]
    return page(request, "experimenter/what_if.html", context | {"opening": opening})


def _outcome(results: list[trained.CaseDecision], row: int, is_changed: bool) -> Block:
    """``results`` has the recorded case and, once the form is sent, the changed one."""
    recorded, latest = results[0], results[-1]
    old, new = (
        result.decision if result.value is None else rounding.number(result.value)
        for result in (recorded, latest)
    )
    if latest.value is not None and not is_changed:
        headline = _("Row {row:,} gets the value {new}.")
    elif latest.value is not None and old in (None, new):
        headline = _("With your changes, the value is {new}.")
    elif latest.value is not None:
        headline = _("With your changes, the value goes from {old} to {new}.")
    elif latest.decision is None:
        headline = _("This case has no score, so it gets no decision. Fill in its score.")
    elif not is_changed:
        headline = _("Row {row:,} gets the decision “{new}”.")
    elif recorded.decision is None:
        headline = _("With your changes, the case gets the decision “{new}”.")
    elif recorded.decision == latest.decision:
        headline = _("With your changes, the decision stays “{new}”.")
    else:
        headline = _("With your changes, the decision turns from “{old}” to “{new}”.")
    details = []
    if latest.decision is not None:
        details.append(
            _("That is in the person's favour.") if latest.favourable else _("That goes against the person.")
        )
    if latest.score is not None:
        details.append(_("Its score is {score:.3f}.").format(score=latest.score))
    if latest.chance is not None and 0 < latest.chance < 1:
        sentence = _("It was drawn by lot, with a {chance} chance of being favourable.")
        details.append(sentence.format(chance=rounding.share(latest.chance)))
    if latest.review:
        details.append(_("It is close enough to the cutoff to go to a person."))
    if latest.ignored:
        sentence = _("The model did not learn this value of {names}, and ignores it.")
        details.append(sentence.format(names=listed(latest.ignored)))
    return blocks.verdict(None, headline.format(row=row, old=old, new=new), details)


def _scores(results: list[trained.CaseDecision]) -> list[Block]:
    rows = [
        charts.Row(name=name, figure=dict.fromkeys(("value", "low", "high"), figure), small=False)
        for name, result in zip((_("As recorded"), _("As changed")), results, strict=False)
        if (figure := result.score if result.value is None else result.value) is not None
    ]
    title = _("The model's score") if results[0].value is None else _("The model's value")
    chart = charts.IntervalChart(title=title, rows=rows, limit=None, ratio=False, numbers=True)
    if all(0 <= row["figure"]["value"] <= 1 for row in rows):
        chart["span"] = (0, 1)
    return [blocks.chart(chart)] if rows else []
