from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext as _

from experimenter import selectors
from experimenter.forms.runs import MonitoringPlanForm
from experimenter.services import monitoring
from fbd_engine import gates
from fbd_engine.access import Right
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request, form_page, posted, project_view


@project_view(post=Right.EDIT)
def plan(request: Request) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        monitoring.plan_monitoring(request.project, actor=request.user, **values)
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
