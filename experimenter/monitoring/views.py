from typing import Any

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from experimenter.monitoring import selectors, services
from experimenter.monitoring.forms import BatchForm, MonitoringPlanForm
from fbd_engine import gates, progress
from fbd_engine.access import Right
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request, form_page, posted, project_view


@project_view(post=Right.EDIT)
def plan(request: Request) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        services.plan_monitoring(request.project, actor=request.user, **values)
        return request.project.url()

    current = selectors.monitoring_plan(request.cycle)
    initial = {name: getattr(current, name) for name in MonitoringPlanForm.base_fields} if current else None
    return form_page(
        request,
        MonitoringPlanForm(**posted(request), initial=initial),
        action,
        phase=Phase.DEPLOYMENT,
        title=_("Monitoring plan"),
        intro=_(
            "Live decisions are judged by the same metrics and limits as the nominated run (AI Act Art 72)."
        ),
        button=_("Save") if request.can.get(Right.EDIT) else None,
        lapsing=gates.approvals_from(request.cycle, Phase.DEPLOYMENT),
    )


@project_view(get=Right.EDIT, post=Right.EDIT)
def upload(request: Request) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        services.check_batch(request.project, actor=request.user, **values)
        return request.project.url("phase", Phase.MONITORING)

    services.in_service(request.project)
    return form_page(
        request,
        BatchForm(**posted(request)),
        action,
        phase=Phase.MONITORING,
        title=_("Upload a batch of live decisions"),
        intro=_("It needs the columns of the data that was released."),
        button=_("Check this batch"),
    )


def panel(request: Request) -> str:
    release = progress.release_in_service(request.project)
    context = {
        "project": request.project,
        "runs": selectors.batches(request.project).reverse(),
        "release": release,
        "plan": release and selectors.released_monitoring_plan(release),
        "due": release and selectors.review_due(release),
        "may_open": request.can.get("edit") and progress.may_reevaluate(request.cycle),
    }
    return render_to_string("monitoring/_panel.html", context)
