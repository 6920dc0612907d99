from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext as _

from compliance.downloads import Copy
from compliance.provider import selectors, services
from compliance.provider.forms import AssessmentForm, InputsForm
from fbd_engine.access import Right
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request, form_page, page, posted, project_view

_TEMPLATE = "compliance/provider.html"


def _frame(request: Request, title: str) -> dict[str, Any]:
    lapsing = request.navigation.approved_from(Phase.DEPLOYMENT)
    return {"phase": Phase.DEPLOYMENT, "title": title, "lapsing": lapsing}


def _onward(request: Request, form: InputsForm | AssessmentForm) -> str:
    if form.has_more and "go_on" in request.POST:
        return request.path
    return request.project.url("phase", Phase.DEPLOYMENT)


@project_view(post=Right.EDIT)
def inputs_page(request: Request) -> HttpResponse:
    project, cycle, frame = request.project, request.cycle, _frame(request, _("Specify the inputs"))
    obstacle = services.obstacle(cycle)
    if not obstacle and not selectors.inputs(cycle):
        obstacle = _("The run names no inputs, or too many to list here. Describe them in the statements.")
    if obstacle:
        return page(request, _TEMPLATE, frame | {"obstacle": obstacle})
    form = InputsForm(selectors.inputs(cycle), **posted(request))

    def action(values: dict[str, Any]) -> str:
        services.specify_inputs(project, actor=request.user, inputs=form.inputs())
        return _onward(request, form)

    intro = _(
        "Your customers check their own data against these. For an income, you might give “gross, in euros a "
        "year”, “0 to 500,000” and “an officer decides”."
    )
    return form_page(
        request, form, action, success=_("The inputs were saved."), template=_TEMPLATE, intro=intro, **frame
    )


@project_view(post=Right.EDIT)
def assessment_page(request: Request) -> HttpResponse:
    project, cycle = request.project, request.cycle
    frame = _frame(request, _("Judge the residual risks, and assess conformity"))
    if obstacle := services.obstacle(cycle):
        return page(request, _TEMPLATE, frame | {"obstacle": obstacle})
    form = AssessmentForm(selectors.points(cycle), selectors.digest(cycle), **posted(request))

    def action(values: dict[str, Any]) -> str:
        services.judge(project, actor=request.user, digest=values["digest"], judgements=form.judgements())
        return _onward(request, form)

    intro = _(
        "Someone must accept each of these before the declaration can be signed. The technical documentation "
        "prints who did, when and why."
    )
    return form_page(
        request,
        form,
        action,
        success=_("The judgements were saved."),
        template=_TEMPLATE,
        intro=intro,
        findings=Copy.of_draft(cycle, "annex_iv").edition.summary,
        **frame,
    )
