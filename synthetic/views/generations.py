from typing import Any
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from experimenter import selectors as experiments
from experimenter.services import datasets
from fbd_engine import progress
from fbd_engine.access import Right
from fbd_engine.core.errors import Blocked
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request, form_page, page, posted, project_view
from synthetic import selectors
from synthetic.core import declared, report
from synthetic.forms import GenerationForm, TopUpForm
from synthetic.services import generations, stress


@project_view(get=Right.EDIT, post=Right.EDIT)
def generate(request: Request) -> HttpResponse:
    """The source comes first, since the groups and columns to choose from are its own."""

    def action(values: dict[str, Any]) -> str:
        started = generations.start_generation(
            request.project,
            actor=request.user,
            recipe=form.recipe(),
            source=source,
            scenario=scenario,
            identifiers=values["identifiers"],
        )
        return request.project.url("job", started.job_id)

    progress.require_reached(request.cycle, Phase.DEVELOPMENT)
    usable = [dataset for dataset in experiments.datasets(request.cycle) if generations.is_learnable(dataset)]
    source = next((dataset for dataset in usable if str(dataset.pk) == request.GET.get("dataset")), None)
    scenario = "" if source else request.GET.get("scenario", "")
    if source:
        roles, title, rows = source.as_roles(), source.title, source.summary["rows"]
        groups = selectors.groups_in(source, roles.sensitive)
        header = datasets.read(source.upload, source.as_layout(), first=1).frame.columns
        inputs = [name for name in source.inputs if name not in roles.sensitive]
        others = [name for name in header if name not in roles.columns]
    elif scenario in declared.SHIPPED:
        invented = declared.Declared(declared.shipped(scenario))
        title = pgettext("invented scenario", invented.scenario.title)
        rows, inputs, others = 10_000, invented.inputs, []
        groups = {name: values.known for name, values in invented.sample.cases.attributes.items()}
    else:
        scenarios = {name: declared.shipped(name) for name in declared.SHIPPED}
        return page(
            request,
            "synthetic/sources.html",
            {"phase": Phase.DEVELOPMENT, "datasets": usable, "scenarios": scenarios},
        )
    form = GenerationForm(groups, inputs, others, initial={"rows": rows}, **posted(request))
    return form_page(
        request, form, action, template="synthetic/generate.html", phase=Phase.DEVELOPMENT, source=title
    )


@project_view()
def generation_page(request: Request, generation_id: UUID) -> HttpResponse:
    generation = get_object_or_404(selectors.all_generations(request.project), pk=generation_id)
    if generation.outcome is None:
        return redirect(request.project.url("job", generation.job_id))
    result = generation.result
    context = {
        "phase": Phase.DEVELOPMENT,
        "generation": generation,
        "result": result,
        "headline": report.headline(result.assessment),
        "details": report.details(result.assessment),
        "topped_up": experiments.all_runs(request.project).filter(top_up=result.dataset).first(),
    }
    return page(request, "synthetic/generation.html", context)


@project_view(get=Right.ROWS)
def download(request: Request, generation_id: UUID) -> HttpResponseBase:
    generation = get_object_or_404(
        selectors.all_generations(request.project).exclude(result=None), pk=generation_id
    )
    return generations.download(generation, actor=request.user, with_mark=True)


@project_view(get=Right.EDIT, post=Right.EDIT)
def top_up(request: Request, run_id: UUID) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        started = generations.start_top_up(
            request.project,
            run,
            actor=request.user,
            group=form.group,
            rows=values["rows"],
            seed=values["seed"],
        )
        return request.project.url("job", started.job_id)

    run = get_object_or_404(experiments.all_runs(request.project), pk=run_id)
    if problem := generations.obstacle_to_topping_up(request.cycle, run):
        raise Blocked(problem)
    form = TopUpForm(stress.groups_of(run), **posted(request))
    return form_page(
        request,
        form,
        action,
        phase=Phase.DEVELOPMENT,
        title=_("Top up a scarce group"),
        intro=_(
            "More rows of one group are generated from the training rows of run {number}, and the run is "
            "repeated with them. It is tested on the same rows as before, which the generator never sees."
        ).format(number=run.number),
        button=_("Generate and run again"),
        back=request.project.url("run", run.pk),
    )
