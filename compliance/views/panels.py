from django.template.loader import render_to_string

from compliance.gates import issued
from compliance.models import Document
from fbd_engine import progress
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request


def documents(request: Request) -> str:
    context = {
        "project": request.project,
        "documents": Document.objects.filter(cycle__project=request.project)
        .defer("content", "appendix")
        .reverse(),
        "current": issued(request.cycle),
        "reached": progress.has_reached(request.cycle, Phase.DEPLOYMENT),
    }
    return render_to_string("compliance/_documents.html", context)
