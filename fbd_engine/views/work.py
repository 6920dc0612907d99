"""The lists that the project's menu leads to. The Development phase holds the same ones, folded."""

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _

from fbd_engine import progress, wiring
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request, page, project_view

_TITLES = {"data": _("Data"), "runs": _("Runs")}


def _panels(request: Request, name: str) -> list[str]:
    if not progress.has_reached(request.cycle, Phase.DEVELOPMENT):
        return []
    panels = (import_string(path)(request) for path in wiring.WORK[name])
    return [panel for panel in panels if panel.strip()]


@project_view()
def work_page(request: Request, name: str) -> HttpResponse:
    context = {"title": _TITLES[name], "panels": _panels(request, name), "phase": Phase.DEVELOPMENT}
    return page(request, "engine/work.html", context)


def folded(request: Request) -> str:
    parts = [(title, _panels(request, name)) for name, title in _TITLES.items()]
    return render_to_string("engine/_work.html", {"parts": parts, "is_paged": "page" in request.GET})
