from typing import Any
from uuid import UUID

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from experimenter.core.reports import curation
from experimenter.labels import selectors
from experimenter.labels.forms.steps import WAYS, CorrectionForm, PipelinesForm, StepForm
from experimenter.labels.models import RatingsFile, Step
from experimenter.labels.services import steps
from experimenter.labels.services.applying import OPERATIONS
from experimenter.models import DatasetVersion
from experimenter.services import datasets
from fairbridge.selectors import is_buyer
from fbd_engine.access import Right
from fbd_engine.core import blocks
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request, form_page, page, posted, project_view


def panel(request: Request) -> str:
    cycle = request.cycle
    context = {
        "project": request.project,
        "can": request.can,
        "audits": selectors.audits(cycle)[::-1],
        "waiting": RatingsFile.objects.filter(cycle=cycle, audits=None),
        "pipeline": selectors.followed(cycle),
        "is_buyer": is_buyer(cycle),
    }
    if is_buyer(cycle) and not (context["audits"] or context["waiting"] or context["pipeline"]):
        return ""
    return render_to_string("labels/_panel.html", context)


@project_view()
def log_page(request: Request) -> HttpResponse:
    cycle, asked = request.cycle, request.GET
    first = (
        selectors.pipeline(cycle, asked["pipeline"]) if asked.get("pipeline") else selectors.followed(cycle)
    )
    second = selectors.pipeline(cycle, asked["against"]) if asked.get("against") else None
    context: dict[str, Any] = {"phase": Phase.DEVELOPMENT, "pipeline": first, "against": second}
    if first:
        chosen = {"pipeline": str(first.key), "against": str(second.key) if second else ""}
        context["choice"] = PipelinesForm(selectors.pipelines(cycle), initial=chosen)
        if second:
            sections = [curation.comparison(*pair) for pair in first.beside(second)]
        else:
            # Only the first is open, so a ground on which a step did harm leads.
            waterfalls = sorted(first.waterfall, key=lambda each: not curation.findings(each.stages))
            sections = [curation.section(waterfall) for waterfall in waterfalls]
        context["sections"] = [*sections[:1], *map(blocks.folded, sections[1:])]
    return page(request, "labels/curation.html", context)


def _dataset(request: Request, dataset_id: UUID) -> DatasetVersion:
    return get_object_or_404(DatasetVersion, pk=dataset_id, cycle__project=request.project)


@project_view(get=Right.EDIT)
def choose(request: Request, dataset_id: UUID) -> HttpResponse:
    dataset = _dataset(request, dataset_id)
    origin = selectors.steps(request.cycle).get(dataset.upload_id)
    declared = ["declare"]
    if origin is None or not origin.is_change:
        declared += ["declare-earlier", "as-collected"]
    context = {
        "phase": Phase.DEVELOPMENT,
        "dataset": dataset,
        "ways": [
            (_("Make it here"), [(way, *WAYS[way]) for way in OPERATIONS]),
            (_("It was made elsewhere"), [(way, *WAYS[way]) for way in declared]),
        ],
        "others": [other for other in selectors.versions(request.cycle) if other != dataset],
    }
    return page(request, "labels/choose.html", context)


@project_view(get=Right.EDIT, post=Right.EDIT)
def new_step(request: Request, dataset_id: UUID, way: str) -> HttpResponse:
    if way not in WAYS:
        raise Http404
    dataset, project, actor = _dataset(request, dataset_id), request.project, request.user
    names = list(datasets.read(dataset.upload, dataset.as_layout(), first=1).frame.columns)
    form = StepForm(way, request.cycle, dataset, names, **posted(request))

    def action(_values: dict[str, Any]) -> str:
        given = form.arguments()
        if way in OPERATIONS:
            step = steps.make_step(project, dataset, actor=actor, operation=way, **given)
        elif way == "as-collected":
            step = steps.declare_as_collected(project, dataset, actor=actor, **given)
        else:
            step = steps.declare_step(
                project, dataset, actor=actor, earlier=way == "declare-earlier", **given
            )
        return f"{project.url('curation')}?pipeline={step.result_id}"

    title, about = WAYS[way]
    return form_page(
        request,
        form,
        action,
        success=_("The step is in the log."),
        phase=Phase.DEVELOPMENT,
        title=title,
        intro=f"{dataset.title}. {about}",
        button=_("Make the step") if way in OPERATIONS else _("Add it to the log"),
        back=project.url("curate", dataset.pk),
        lapsing=_lapsing(request, dataset),
    )


def _lapsing(request: Request, dataset: DatasetVersion) -> list[str]:
    followed = selectors.followed(request.cycle)
    used = [followed.dataset, *(step.source for step in followed.log)] if followed else []
    touched = any(source and source.upload_id == dataset.upload_id for source in used)
    return request.navigation.approved_from(Phase.DEVELOPMENT) if touched else []


@project_view(get=Right.EDIT, post=Right.EDIT)
def correct(request: Request, step_id: UUID) -> HttpResponse:
    named = get_object_or_404(Step, pk=step_id, cycle__project=request.project)
    # A colleague may have corrected it since the page was opened.
    step = selectors.steps(request.cycle).get(named.result.upload_id, named)

    def action(values: dict[str, Any]) -> str:
        new = steps.correct_step(request.project, step, actor=request.user, **values)
        return f"{request.project.url('curation')}?pipeline={new.result_id}"

    return form_page(
        request,
        CorrectionForm(step, **posted(request)),
        action,
        phase=Phase.DEVELOPMENT,
        title=_("Correct a step"),
        intro=_("The trail keeps the earlier words. If the columns have new meanings, it is counted again."),
        button=_("Save the step"),
        lapsing=_lapsing(request, step.result),
    )
