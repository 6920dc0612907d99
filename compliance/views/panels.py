from django.template.loader import render_to_string

from compliance import endings, selectors
from compliance.documents import drafts, standing
from fbd_engine.views.base import Request


def documents(request: Request) -> str:
    latest = {
        (document.kind, document.subject, document.into): document
        for document in selectors.issued(request.cycle)
    }
    context = {
        "project": request.project,
        "issued": [(document, standing.superseded(request.cycle, document)) for document in latest.values()],
        "reached": drafts.can_draft(request.cycle),
    }
    return render_to_string("compliance/_documents.html", context)


def way_back(request: Request) -> str:
    """For a team that went on voluntarily."""
    cycle = request.cycle
    if not cycle.is_open or standing.obstacle_to_finishing(cycle) or endings.ending(cycle):
        return ""
    return render_to_string("compliance/_way_back.html", {"project": request.project})
