"""The page that ends a project after its class."""

from datetime import timedelta
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from compliance import endings, selectors, suggestions
from compliance.documents import standing
from compliance.forms import FinishForm
from compliance.organisation import selectors as organisation
from compliance.services import short_path as services
from fairbridge import selectors as rules
from fairbridge import short_path
from fairbridge.core.classification import DISCLAIMER
from fbd_engine import progress
from fbd_engine.access import Right
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request, form_page, page, posted, project_view

_TEMPLATE = "compliance/short_path.html"


@project_view(post=Right.MANAGE)
def finish(request: Request) -> HttpResponse:
    project, cycle = request.project, request.cycle
    is_prohibited, evaluation = short_path.is_prohibited(cycle), rules.evaluation(cycle)
    context = {
        "phase": Phase.SCOPING,
        "title": _("Stop and close the project") if is_prohibited else _("Sign the record, and finish"),
    }
    if obstacle := standing.obstacle_to_finishing(cycle):
        status = 409 if request.method == "POST" else 200
        return page(request, _TEMPLATE, context | {"obstacle": obstacle}, status=status)
    initial: dict[str, Any] = {
        "digest": short_path.basis(cycle),
        "review_on": cycle.today + timedelta(days=365),
        **organisation.for_signing(cycle, request.user),
    }
    form = FinishForm(
        services.asked(cycle),
        selectors.statements(cycle, None),
        suggestions.of(cycle),
        is_prohibited=is_prohibited,
        initial=initial,
        **posted(request),
    )

    def action(values: dict[str, Any]) -> str:
        values.pop("confirmed")
        statements = {key: values.pop(key) for key in form.asked}
        job = services.finish(project, actor=request.user, statements=statements, **values)
        return project.url("job", job.pk)

    return form_page(
        request,
        form,
        action,
        template=_TEMPLATE,
        digest=initial["digest"],
        signatory=organisation.current().active_signatory,
        is_prohibited=is_prohibited,
        classification=rules.classification(cycle),
        disclaimer=_(DISCLAIMER),
        answers=[evaluation.cite(key) for key in short_path.class_answers(cycle)],
        reasons=short_path.reasons(cycle),
        advice=short_path.advice(cycle),
        ending=endings.ending(cycle),
        release=progress.in_service(cycle),
        **context,
    )


@project_view(get=None, post=Right.EDIT)
def go_on(request: Request) -> HttpResponse:
    services.go_on(request.project, actor=request.user)
    return redirect(request.project.url())
