from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseBase

from compliance.desk import downloads
from fbd_engine import events, integrity, keys
from fbd_engine.access import Right
from fbd_engine.models import AuditEvent
from fbd_engine.views.base import Request, page, project_view


@project_view()
def timeline(request: Request) -> HttpResponse:
    shown = Paginator(
        AuditEvent.objects.filter(chain=request.project.pk).select_related("payload").reverse(), 50
    ).get_page(request.GET.get("page"))
    trail, problems = integrity.check_project(request.project, with_files=False)
    context = {
        "shown": shown,
        "entries": events.in_words(shown),
        "trail": trail,
        "problems": problems,
        "fingerprint": keys.fingerprint(),
    }
    return page(request, "desk/trail.html", context)


@project_view(get=None, post=Right.READ)
def export(request: Request) -> HttpResponseBase:
    return downloads.bundle(request.project, request.user)
