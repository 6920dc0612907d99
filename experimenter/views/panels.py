from django.core.paginator import Paginator
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from experimenter import selectors
from fairbridge.selectors import latest_plan, rulings
from fbd_engine import progress
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request

RUNS_PER_PAGE = 10


def own_test(request: Request) -> str:
    """For a team that need not test the system, and has not begun to."""
    cycle = request.cycle
    is_optional = progress.has_reached(cycle, Phase.DEVELOPMENT) and "run" in rulings(cycle).exempt
    if not is_optional or selectors.datasets(cycle):
        return ""
    plan = latest_plan(cycle)
    if plan and plan.tested_grounds and plan.output == "reply":
        # The panel of probes makes the same offer.
        return ""
    context = {"project": request.project, "can": request.can, "has_grounds": plan and plan.tested_grounds}
    return render_to_string("experimenter/_own_test.html", context)


def datasets(request: Request) -> str:
    context = {
        "project": request.project,
        "can": request.can,
        "datasets": selectors.datasets(request.cycle),
        "is_optional": "run" in rulings(request.cycle).exempt,
    }
    return render_to_string("experimenter/_datasets.html", context)


def runs(request: Request) -> str:
    cycle = request.cycle
    plan, pages = latest_plan(cycle), Paginator(selectors.runs(cycle).reverse(), RUNS_PER_PAGE)
    context = {
        "project": request.project,
        "can": request.can,
        "runs": pages.get_page(request.GET.get("page")),
        "comparisons": selectors.comparisons(request.project).filter(cycle=cycle).reverse(),
        "pipelines": selectors.pipelines(cycle),
        "datasets": selectors.datasets(cycle),
        "nomination": selectors.nomination(cycle),
        "can_mitigate": plan is None or plan.output == "decision" or bool(plan.mitigations),
        "takes_models": plan is None or plan.output == "decision" or "recalibration" in plan.mitigations,
    }
    return render_to_string("experimenter/_development.html", context)


def quick_audits(request: Request) -> str:
    context = {"project": request.project, "analyses": selectors.quick_audits(request.project)}
    return render_to_string(
        "experimenter/_analyses.html", context | {"heading": _("Audits made before the plan")}
    )
