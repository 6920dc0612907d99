from collections import Counter
from uuid import UUID

from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from fairbridge import selectors
from fairbridge.forms import FeedbackForm, LineForm
from fairbridge.models import Feedback, Risk, Stakeholder
from fairbridge.services import registers
from fbd_engine import gates
from fbd_engine.access import Right
from fbd_engine.core.phases import Phase
from fbd_engine.forms import ReasonForm
from fbd_engine.views import steps
from fbd_engine.views.base import Request, calling, form_page, page, posted, project_view

#: Each register's own page, and the title of its form.
_PAGES = {
    Risk: ("risks", gettext_lazy("Assess a risk")),
    Stakeholder: ("stakeholders", gettext_lazy("Describe a stakeholder")),
}


def _title(request: Request, register: registers.Register, key: UUID) -> str:
    return selectors.shown_entry(request.cycle, registers.find_line(request.cycle, register, key).title)


def _onward(request: Request, phase: Phase) -> steps.Step | None:
    step = steps.next_step(request, gates.gate(request.cycle, phase))
    return step if step and step.link != request.path else None


@project_view()
def stakeholders(request: Request) -> HttpResponse:
    context = {
        "phase": Phase.SCOPING,
        "stakeholders": selectors.stakeholders(request.cycle),
        "feedback": Feedback.objects.filter(cycle__project=request.project).select_related(
            "stakeholder", "author"
        ),
        "step": _onward(request, Phase.SCOPING),
    }
    return page(request, "fairbridge/stakeholders.html", context)


@project_view()
def risks(request: Request) -> HttpResponse:
    standing = selectors.risks(request.cycle)
    context = {
        "phase": Phase.RISK,
        "risks": standing,
        "suggestions": selectors.suggested_risks(request.cycle),
        "heat_maps": [
            _heat_map(_("Without the measures"), [(risk.likelihood, risk.severity) for risk in standing]),
            _heat_map(
                _("With the measures"),
                [(risk.residual_likelihood, risk.residual_severity) for risk in standing],
            ),
        ],
        "step": _onward(request, Phase.RISK),
    }
    return page(request, "fairbridge/risks.html", context)


def _heat_map(title: str, ratings: list[tuple[int, int]]) -> dict[str, object]:
    counts = Counter(ratings)

    def cell(likelihood: int, severity: int) -> dict[str, int]:
        product = likelihood * severity
        heat = 3 if product >= 9 else 2 if product >= 4 else 1
        return {"count": counts[likelihood, severity], "heat": heat}

    rows = [
        {"label": likelihood.label, "cells": [cell(likelihood, severity) for severity in Risk.Severity]}
        for likelihood in reversed(Risk.Likelihood)
    ]
    return {"title": title, "columns": Risk.Severity.labels, "rows": rows}


@project_view(get=Right.EDIT, post=Right.EDIT)
def edit(request: Request, register: registers.Register, key: UUID | None = None) -> HttpResponse:
    home, title = _PAGES[register]

    def action(values: dict[str, object]) -> str:
        registers.save_line(request.project, register, actor=request.user, values=values, key=key)
        return request.project.url(home)

    if key:
        line = registers.find_line(request.cycle, register, key)
        initial = {name: getattr(line, name) for name in register.FIELDS}
    else:
        wanted = request.GET.get("suggestion")
        initial = next(
            (dict(risk) for risk in selectors.suggested_risks(request.cycle) if risk["suggestion"] == wanted),
            {},
        )
    for name in ("title", "right", "group", "measure"):
        if initial.get(name):
            initial[name] = selectors.shown_entry(request.cycle, initial[name])
    phase = registers.OPENS_IN[register]
    form = LineForm(register, **posted(request), initial=initial)
    form.is_shared = key is not None
    if register is Risk and "harms" in selectors.rulings(request.cycle).required:
        form.fields["group"].widget.attrs["data-needed"] = True
        form.fields["group"].help_text = _("Your impact assessment needs this. Be as specific as you can.")
    return form_page(
        request,
        form,
        action,
        phase=phase,
        title=title,
        button=_("Save"),
        lapsing=request.navigation.approved_from(phase),
    )


@project_view(get=Right.EDIT, post=Right.EDIT)
def withdraw(request: Request, register: registers.Register, key: UUID) -> HttpResponse:
    phase = registers.OPENS_IN[register]
    title = _("Withdraw “{title}”").format(title=_title(request, register, key))
    form = ReasonForm(**posted(request))
    return form_page(
        request,
        form,
        calling(
            request, registers.withdraw_line, register, key, then=request.project.url(_PAGES[register][0])
        ),
        phase=phase,
        title=title,
        button=_("Withdraw"),
        lapsing=request.navigation.approved_from(phase),
    )


@project_view(get=Right.EDIT, post=Right.EDIT)
def feedback(request: Request, key: UUID) -> HttpResponse:
    title = _("Feedback from “{title}”").format(title=_title(request, Stakeholder, key))
    return form_page(
        request,
        FeedbackForm(**posted(request)),
        calling(request, registers.record_feedback, key, then=request.project.url("stakeholders")),
        phase=Phase.SCOPING,
        title=title,
        button=_("Record the feedback"),
    )
