from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from experimenter import causes, selectors
from experimenter.core.observations.naming import named
from experimenter.core.reports import experiments
from experimenter.core.reports.words import Words
from experimenter.core.training.catalogue import learners_for
from experimenter.forms.runs import NominationForm, RunForm
from experimenter.services import comparisons, rechecks, runs
from fbd_engine import progress
from fbd_engine.access import Right
from fbd_engine.core import blocks
from fbd_engine.core.phases import Phase
from fbd_engine.forms import ReasonForm
from fbd_engine.views.base import Request, calling, form_page, page, posted, project_view


@project_view(get=Right.EDIT, post=Right.EDIT)
def start(request: Request) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        return request.project.url(
            "job", runs.start_run(request.project, actor=request.user, **values).job_id
        )

    if not selectors.datasets(request.cycle):
        progress.require_reached(request.cycle, Phase.DEVELOPMENT)
        return redirect(request.project.url("upload"))
    form = RunForm(request.cycle, **posted(request), initial=request.GET.dict())
    plan = form.plan
    intro = _("Every run is judged by the adopted plan. {plan}").format(plan=plan.summary)
    return form_page(
        request,
        form,
        action,
        phase=Phase.DEVELOPMENT,
        template="experimenter/setup.html",
        title=_("Start a run"),
        intro=intro,
        button=_("Start the run"),
    )


@project_view(post=Right.EDIT)
def run_page(request: Request, run_id: UUID) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        runs.nominate(request.project, run, actor=request.user, **values)
        return request.project.url("phase", Phase.DEVELOPMENT)

    run = get_object_or_404(selectors.all_runs(request.project), pk=run_id)
    if run.outcome is None:
        return redirect(request.project.url("job", run.job_id))
    nomination = selectors.nomination(request.cycle)
    context: dict[str, Any] = {
        "phase": Phase.DEVELOPMENT,
        "run": run,
        "recheck": rechecks.of(run),
        "nominated": nomination is not None and nomination.run == run,
        "obstacle": runs.obstacle_to_nominating(request.cycle, run),
    }
    if request.method == "POST" or "nominate" in request.GET:
        return form_page(
            request,
            NominationForm(outside_system=run.is_outside_system, **posted(request)),
            action,
            success=_("The run was nominated."),
            template="experimenter/nominate.html",
            lapsing=request.navigation.approved_from(Phase.DEVELOPMENT),
            **context,
        )
    found, words = named(run.experiment, run.dataset.group_names), Words(**run.dataset.words)
    sections = [
        *experiments.model_sections(found, run.description, run.seed, words, run.declared_inputs, run.origin),
        experiments.findings_section(found.findings),
    ]
    context |= {
        "report": causes.whole_report(run),
        "may_ask_why": run.plan.output == "decision"
        and (run.fairness != "pass" or run.plan.unjustified_limit),
        "may_compare": bool(run.plan.mitigations and comparisons.usual_learner(run)),
        "plain_learner": next(iter(learners_for(run.plan.output)), ""),
        "sections": [blocks.folded(section) for section in sections],
    }
    return page(request, "experimenter/run.html", context)


@project_view(get=Right.EDIT, post=Right.EDIT)
def withdraw(request: Request) -> HttpResponse:
    back = request.project.url("phase", Phase.DEVELOPMENT)
    return form_page(
        request,
        ReasonForm(**posted(request)),
        calling(request, runs.withdraw_nomination, then=back),
        success=_("The nomination was withdrawn."),
        phase=Phase.DEVELOPMENT,
        title=_("Withdraw the nomination"),
        intro=_(
            "The run stays on record, and documents tell of it and of your reason. If it failed, going on "
            "without a test takes a reviewer's waiver."
        ),
        button=_("Withdraw it"),
        back=back,
        lapsing=request.navigation.approved_from(Phase.DEVELOPMENT),
    )
