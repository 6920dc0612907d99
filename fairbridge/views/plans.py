from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from fairbridge import selectors, versions
from fairbridge.core import planning
from fairbridge.core.wording import shown
from fairbridge.forms import PlanForm, SignOffForm, TasksForm
from fairbridge.models import Plan
from fairbridge.services import plans
from fbd_engine import progress
from fbd_engine.access import Right
from fbd_engine.core.errors import Blocked
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request, calling, form_page, page, posted, project_view


@project_view(post=Right.EDIT)
def plan_page(request: Request) -> HttpResponse:
    cycle = request.cycle
    adopted = selectors.current_plan(cycle)
    obstacle = (
        plans.obstacle(cycle)
        if progress.has_reached(cycle, Phase.RISK)
        else _("A plan is adopted once scoping is approved.")
    )
    every = _every_version(request)
    outdated = every[-1] if every and not adopted else None
    proposal = versions.propose(cycle, outdated) if outdated and not obstacle else None
    content = adopted.content if adopted else selectors.recommendation(cycle)
    context: dict[str, Any] = {"phase": Phase.RISK, "versions": every}
    if adopted:
        context = _version_context(every, adopted)
    if outdated and proposal:
        content = proposal.content
        changes = [*proposal.answers, *versions.changes(outdated.content, content)]
        context |= {"earlier": outdated, "changes": changes, "proposal": proposal}
    context |= {"plan": content, "obstacle": obstacle}
    context["has_no_data"] = not obstacle and not any(each["has_data"] for each in content["attributes"])
    context["is_owed"] = "run" not in selectors.rulings(cycle).exempt
    context["older_rules"] = "adverse_ratio" not in selectors.evaluation(cycle).book.metrics
    if obstacle and request.method == "POST":
        raise Blocked(obstacle)
    if obstacle or not request.can.get(Right.EDIT):
        return page(request, "fairbridge/plan.html", context)
    found = selectors.evaluation(cycle)
    form = PlanForm(found.book, content, **posted(request))
    if outdated and proposal:
        form.keep(proposal.choices, outdated.reason)

    def action(_values: object) -> str:
        arguments = form.arguments()
        clashes = planning.adopt(found, primary=arguments["primary"], limits=arguments["limits"])["clashes"]
        plans.adopt_plan(
            request.project, actor=request.user, is_earlier_reason=form.has_earlier_reason, **arguments
        )
        # Limits that cannot hold together are allowed, but the team should see the warning now.
        return request.project.url("plan" if clashes else "project")

    lapsing = request.navigation.approved_from(Phase.RISK)
    return form_page(
        request,
        form,
        action,
        success=_("The plan was adopted."),
        template="fairbridge/plan.html",
        lapsing=lapsing,
        **context,
    )


@project_view()
def plan_version(request: Request, version: int) -> HttpResponse:
    plan = get_object_or_404(Plan, cycle__project=request.project, version=version)
    context = _version_context(_every_version(request), plan)
    is_past = plan != selectors.current_plan(request.cycle)
    return page(request, "fairbridge/plan.html", context | {"is_past": is_past})


def _every_version(request: Request) -> list[Plan]:
    return list(Plan.objects.filter(cycle__project=request.project).select_related("author"))


def _version_context(every: list[Plan], plan: Plan) -> dict[str, Any]:
    earlier = next((each for each in every if each.version == plan.version - 1), None)
    return {
        "phase": Phase.RISK,
        "adopted": plan,
        "plan": plan.content,
        "versions": every,
        "earlier": earlier,
        "changes": versions.changes(earlier.content, plan.content) if earlier else [],
    }


@project_view(post=Right.EDIT)
def tasks(request: Request) -> HttpResponse:
    cycle = request.cycle
    carried, duties = selectors.tasks_to_confirm(cycle), selectors.duties(cycle)
    shown = carried | selectors.task_updates(cycle)
    form = TasksForm(selectors.measures(cycle), shown, duties, **posted(request))
    intro = _(
        "The plan names these measures, which no software can carry out for you. Say where each one stands."
    )
    if duties:
        intro = _(
            "Give each duty an owner, its evidence, and the date since which it is in place or for which it "
            "is planned. A planned one holds the release, unless a reviewer waives it. You can finish later."
        )
    if carried:
        intro += " " + _(
            "What an earlier cycle said is filled in. It counts once you have checked and saved it."
        )

    def action(_values: object) -> str:
        plans.update_tasks(request.project, actor=request.user, updates=form.updates())
        return request.project.url()

    return form_page(
        request,
        form,
        action,
        phase=Phase.DEPLOYMENT,
        template="fairbridge/tasks.html",
        title=_("Duties and measures") if duties else _("Organisational measures"),
        intro=intro,
        button=_("Save") if request.can.get(Right.EDIT) else None,
        lapsing=request.navigation.approved_from(Phase.DEPLOYMENT),
    )


@project_view(post=Right.REVIEW)
def sign_off(request: Request, method: str) -> HttpResponse:
    plan = selectors.latest_plan(request.cycle)
    if plan is None or method not in plan.mitigations:
        raise Http404
    mitigation, signed = plan.mitigations[method], plan.sign_off_of(method)
    return form_page(
        request,
        SignOffForm(
            **posted(request),
            initial={"adviser": signed.adviser, "opinion": signed.opinion} if signed else None,
        ),
        calling(request, plans.sign_off, method=method, then=request.project.url("phase", Phase.DEVELOPMENT)),
        phase=Phase.DEVELOPMENT,
        title=_("Legal sign-off: {mitigation}").format(mitigation=shown(mitigation["label"])),
        intro=f"{shown(mitigation['reasons'][0]['says'])} {_('Only a reviewer can record the sign-off.')}",
        button=_("Record the sign-off") if request.can.get(Right.REVIEW) else None,
    )
