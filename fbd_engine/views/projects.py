from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from fbd_engine import access, gates, progress
from fbd_engine.core.phases import BEFORE_RELEASE
from fbd_engine.forms import ProjectForm
from fbd_engine.models import Project
from fbd_engine.services import projects
from fbd_engine.views.base import Request, form_page, page, posted


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok\n", content_type="text/plain")


def portfolio(request: Request) -> HttpResponse:
    def row(project: Project) -> dict[str, Any]:
        cycle = project.current_cycle()
        gate = gates.gate(cycle, progress.phase_of(cycle))
        lapsed = any(gates.gate(cycle, phase).is_stale for phase in BEFORE_RELEASE)
        state = "retired" if not cycle.is_open else "stale" if lapsed else gate.state
        return {
            "project": project,
            "cycle": cycle,
            "gate": gate,
            "state": state,
            "role": access.role_of(request.user, project),
        }

    return page(
        request,
        "engine/projects.html",
        {"rows": [row(project) for project in access.visible_projects(request.user)]},
    )


def create(request: Request) -> HttpResponse:
    return form_page(
        request,
        ProjectForm(**posted(request)),
        lambda values: projects.create_project(actor=request.user, **values).url(),
        title=_("New project"),
        intro=_("A project takes one AI system from scoping to release, and on through its life in service."),
        button=_("Create project"),
    )
