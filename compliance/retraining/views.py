from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from compliance.models import ModelSubmission
from compliance.retraining import comparing, intake, selectors, standing, steps
from fbd_engine import gates
from fbd_engine.access import Right
from fbd_engine.core.errors import Blocked
from fbd_engine.core.phases import Phase
from fbd_engine.forms import Form, radios, text_area
from fbd_engine.models import Review
from fbd_engine.services import reviews
from fbd_engine.views.base import Request, form_page, posted, project_view

_MOST_LISTED = 5


class SubmissionForm(Form):
    data = forms.FileField(  # type: ignore[assignment]
        label=gettext_lazy("New table"), help_text=gettext_lazy("With the same columns as the earlier one.")
    )
    model = forms.FileField(
        label=gettext_lazy("New model"), help_text=gettext_lazy("Its file, or its MLflow folder as a zip.")
    )
    details = forms.JSONField(
        label=gettext_lazy("The model's details"),
        help_text=gettext_lazy("As JSON, only if its file does not name its columns, levels or classes."),
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )
    name = forms.CharField(label=gettext_lazy("Name of the new release"), required=False)
    note = text_area(gettext_lazy("Note for the reviewer"), required=False)
    held_out = forms.BooleanField(
        label=gettext_lazy("The new model was not built on these rows"),
        error_messages={"required": gettext_lazy("Confirm this, or upload rows that it was not built on.")},
    )


class RetrainReviewForm(Form):
    digest = forms.CharField(widget=forms.HiddenInput)
    decision = radios(
        gettext_lazy("Your decision"),
        [
            ("approve", gettext_lazy("Approve and release it: it is not a substantial modification")),
            ("return", gettext_lazy("Send it back: it must take the full path")),
        ],
    )
    reason = text_area(
        gettext_lazy("Reason"), hint=gettext_lazy("Needed if you send it back."), required=False
    )


@project_view(get=Right.EDIT, post=Right.EDIT)
def new(request: Request) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        values.pop("held_out", None)
        return intake.submit(request.project, actor=request.user, endpoint=address, **values).url

    release, earlier = intake.predecessor(request.cycle), intake.earlier_run(request.cycle)
    if release is None or earlier is None:
        raise Blocked(_("A retrain follows a release of this cycle that was tested here. There is none."))
    form, own = SubmissionForm(**posted(request)), earlier.pipeline
    address = own.endpoint.url if own and own.endpoint else ""
    if own is None or address:
        del form.fields["model"]
    if own is None:
        del form.fields["details"]
    if not earlier.is_outside_system:
        del form.fields["held_out"]
    intro = _(
        "It is tested as release {number} was, which stays in service meanwhile. If it passes and nothing "
        "else has changed, it needs one review."
    )
    return form_page(
        request,
        form,
        action,
        phase=Phase.DEVELOPMENT,
        title=_("Submit a retrain"),
        intro=intro.format(number=release.number),
        button=_("Test it"),
    )


@project_view(post=Right.REVIEW)
def detail(request: Request, submission_id: UUID) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        approve = values.pop("decision") == "approve"
        steps.review(request.project, submission, actor=request.user, approve=approve, **values)
        return submission.url

    cycle = request.cycle
    submission = get_object_or_404(ModelSubmission, cycle__project=request.project, pk=submission_id)
    found = standing.of(cycle, submission, sees_rows=Right.ROWS in request.can)
    context: dict[str, Any] = {"submission": submission, "standing": found}
    if found.stage == "working":
        context["job"] = standing.active_job(cycle, submission)
    elif hasattr(submission, "comparison"):
        context["parts"] = comparing.laid_out(submission)
    if found.stage == "in_review":
        development, deployment = (gates.gate(cycle, phase) for phase in selectors.RENEWED)
        returned = Review.objects.filter(cycle=cycle, approved=False, seq__gt=submission.predecessor.seq)
        context |= {
            "digest": deployment.digest,
            "planned": selectors.planned_changes(submission.predecessor),
            "changes": development.changes + deployment.changes,
            "returned": returned.last(),
            "involved": request.user.pk in reviews.involved_in(development) | reviews.involved_in(deployment),
        }
    return form_page(
        request,
        RetrainReviewForm(**posted(request)),
        action,
        success=_("Your decision was recorded."),
        template="compliance/submission.html",
        phase=Phase.DEVELOPMENT,
        **context,
    )


def panel(request: Request) -> str:
    found = ModelSubmission.objects.filter(cycle=request.cycle).select_related("release").reverse()
    context = {"submissions": found[:_MOST_LISTED], "project": request.project}
    return render_to_string("compliance/_submissions.html", context)
