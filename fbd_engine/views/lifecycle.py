from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from fbd_engine import forms, manifests, progress
from fbd_engine.access import Right
from fbd_engine.core.phases import Phase
from fbd_engine.models import Reevaluation, Release, Review
from fbd_engine.services import lifecycle
from fbd_engine.views.base import Request, calling, form_page, posted, project_view


@project_view(get=Right.EDIT, post=Right.EDIT)
def release(request: Request) -> HttpResponse:
    return form_page(
        request,
        forms.ReleaseForm(**posted(request)),
        calling(request, lifecycle.record_release),
        success=_("The release was recorded. The system is now monitored."),
        phase=Phase.DEPLOYMENT,
        title=_("Record the release"),
        intro=_(
            "A release fixes the approved evidence as what is in service. "
            "Later batches are judged by its plan."
        ),
        button=_("Record the release"),
    )


@project_view(get=Right.EDIT, post=Right.EDIT)
def reevaluate(request: Request) -> HttpResponse:
    intro = _(
        "Open one when the system, its use or the law has changed. "
        "A breach, an incident, a due date or newer rules open one by themselves."
    )
    form = forms.ReasonForm(**posted(request))
    return form_page(
        request,
        form,
        calling(request, lifecycle.request_reevaluation),
        phase=Phase.REEVALUATION,
        title=_("Open a re-evaluation"),
        intro=intro,
        button=_("Open it"),
    )


@project_view(post=Right.EDIT)
def decision(request: Request) -> HttpResponse:
    opened, proposed = progress.open_reevaluation(request.cycle), progress.proposed_decision(request.cycle)
    form = forms.DecisionForm(
        **posted(request),
        initial={"outcome": proposed.outcome, "reason": proposed.reason} if proposed else None,
    )
    intro = opened.why if opened else _("No re-evaluation is open.")
    button = _("Propose this decision") if request.can.get(Right.EDIT) else None
    return form_page(
        request,
        form,
        calling(request, lifecycle.propose_decision),
        phase=Phase.REEVALUATION,
        title=_("Decide on the system's future"),
        intro=intro,
        button=button,
    )


def releases_panel(request: Request) -> str:
    releases = Release.objects.filter(cycle__project=request.project).reverse()
    rows = [
        (each, progress.release_state(each), manifests.read(each.manifest).get("run")) for each in releases
    ]
    return render_to_string("engine/_releases.html", {"releases": rows, "project": request.project})


def reevaluations_panel(request: Request) -> str:
    approvals = Review.objects.filter(
        cycle__project=request.project, approved=True, submission__phase=Phase.REEVALUATION
    )
    approved = {review.submission.manifest["reevaluation"]["record"]: review for review in approvals}
    rows = [
        {"opened": each, "decision": each.decisions.last(), "approval": approved.get(str(each.pk))}
        for each in Reevaluation.objects.filter(cycle__project=request.project).reverse()
    ]
    may_open = request.can.get(Right.EDIT) and progress.may_reevaluate(request.cycle)
    return render_to_string(
        "engine/_reevaluations.html",
        {
            "rows": rows,
            "project": request.project,
            "may_open": may_open,
            "released": progress.in_service(request.cycle),
        },
    )
