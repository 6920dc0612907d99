from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from experimenter import selectors
from experimenter.core.training import catalogue
from experimenter.forms.runs import ComparisonForm
from experimenter.models import Comparison
from experimenter.services import comparisons, runs
from fbd_engine import progress
from fbd_engine.access import Right
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request, form_page, page, posted, project_view


@project_view(get=Right.EDIT, post=Right.EDIT)
def start(request: Request) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        comparison = comparisons.start_comparison(request.project, actor=request.user, **values)
        return request.project.url("comparison", comparison.pk)

    progress.require_reached(request.cycle, Phase.DEVELOPMENT)
    form = ComparisonForm(request.cycle, **posted(request), initial=request.GET.dict())
    return form_page(
        request,
        form,
        action,
        template="experimenter/setup.html",
        phase=Phase.DEVELOPMENT,
        title=_("Compare mitigations"),
        intro=_("Each is judged by the adopted plan, on validation rows. {plan}").format(
            plan=form.plan.summary
        ),
        button=_("Start the comparison"),
    )


@project_view(get=None, post=Right.EDIT)
def start_from_run(request: Request, run_id: UUID) -> HttpResponse:
    run = get_object_or_404(selectors.all_runs(request.project), pk=run_id)
    comparison = comparisons.compare_after(request.project, run, actor=request.user)
    return redirect(request.project.url("comparison", comparison.pk))


@project_view(post=Right.EDIT)
def comparison_page(request: Request, comparison_id: UUID) -> HttpResponse:
    comparison = get_object_or_404(selectors.comparisons(request.project), pk=comparison_id)
    if comparison.outcome is None:
        return redirect(request.project.url("job", comparison.job_id))
    if request.method == "POST":
        run = runs.test_candidate(
            request.project, comparison, actor=request.user, method=request.POST.get("method", "?")
        )
        return redirect(request.project.url("run", run.pk))
    report, buttons = comparison.report(), _test_buttons(request, comparison)
    context = {
        "phase": Phase.DEVELOPMENT,
        "comparison": comparison,
        "report": report,
        "opening": report.opening(comparison.caveats),
        "slots": buttons,
        "recommended_button": buttons.get(comparison.leaderboard.recommended or ""),
    }
    return page(request, "experimenter/comparison.html", context)


def _test_buttons(request: Request, comparison: Comparison) -> dict[str, str]:
    """By method, the button that tests it, or a link to the run that did."""
    same_setup = selectors.all_runs(request.project).filter(**comparison.same_setup(), top_up=None)
    tested = {catalogue.key_of(run.methods): run for run in same_setup}
    buttons: dict[str, str] = {}
    for candidate in comparison.leaderboard.fitted:
        key = candidate.method
        is_planned = all(method.family in comparison.plan.mitigations for method in catalogue.chain(key))
        context = {
            "project": request.project,
            "method": key,
            "run": tested.get(key),
            "may_test": is_planned and request.can.get("edit"),
            "is_recommended": key == comparison.leaderboard.recommended,
        }
        buttons[key] = render_to_string("experimenter/_test_candidate.html", context)
    return buttons
