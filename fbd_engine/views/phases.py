from itertools import takewhile
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from fbd_engine import forms, gates, progress, wiring
from fbd_engine.access import Right
from fbd_engine.checks import Status
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.endings import ending
from fbd_engine.models import Review
from fbd_engine.services import reviews
from fbd_engine.views import steps
from fbd_engine.views.base import Request, calling, form_page, page, posted, project_view

_REVIEW = "engine/review.html"
_AIMS = {
    Phase.SCOPING: gettext_lazy(
        "Say what the system is for and whom it affects, and learn its class under the AI Act."
    ),
    Phase.RISK: gettext_lazy(
        "Record what could go wrong, and fix how it will be tested before any result exists."
    ),
    Phase.DEVELOPMENT: gettext_lazy(
        "Test the system against the plan. If you bought it, check the supplier's papers."
    ),
    Phase.DEPLOYMENT: gettext_lazy("Complete and issue the documents, and record the release."),
    Phase.MONITORING: gettext_lazy("Watch the system in use, and record any complaint or incident."),
    Phase.REEVALUATION: gettext_lazy("Decide whether to continue, open a new cycle or retire the system."),
}


def _gate_context(request: Request, gate: gates.Gate) -> dict[str, Any]:
    releasing = gate.phase == Phase.DEPLOYMENT and gate.is_approved
    checks = gate.checks + (gates.release_checks(request.cycle) if releasing else [])
    return {
        "gate": gate,
        "joint_review": _joint_review(request, gate.phase) if gate.is_stale else "",
        "aim": _AIMS[gate.phase],
        "ending": steps.ending_at(gate) if gate.cycle.is_open else ending(gate.cycle),
        "step": steps.next_step(request, gate),
        "checks": [check for check in checks if not check.is_settled],
        "settled": [check for check in checks if check.is_settled],
        "total": len(checks),
        "jobs": request.project.jobs.filter(state__in=("queued", "running")),
    }


@project_view()
def home(request: Request) -> HttpResponse:
    if request.project.is_quick:
        return redirect(request.project.url("quick"))
    gate, monitoring = steps.gate_in_focus(request), gates.gate(request.cycle, Phase.MONITORING)
    # What is in service goes on affecting people, whichever phase the team is working in.
    warnings = [each for each in monitoring.blockers if gate != monitoring and each.status != Status.MISSING]
    context = {"release": progress.in_service(request.cycle), "warnings": warnings}
    context["quick_audits"] = import_string(wiring.QUICK_AUDITS)(request)
    return page(request, "engine/project.html", _gate_context(request, gate) | context)


@project_view()
def phase_page(request: Request, phase: Phase) -> HttpResponse:
    gate = gates.gate(request.cycle, phase)
    panels = [import_string(path)(request) for path in wiring.PANELS[phase]]
    history = [each for each in reversed(progress.submissions(request.cycle)) if each.phase == phase]
    return page(
        request,
        "engine/phase.html",
        _gate_context(request, gate) | {"phase": phase, "panels": panels, "history": history},
    )


@project_view(get=Right.EDIT, post=Right.EDIT)
def submit(request: Request, phase: Phase) -> HttpResponse:
    gate = reviews.reached_gate(request.cycle, phase)
    together = [*(each for each in gate.in_turn[:-1] if not each.pending), gate]
    names = ngettext("{phase}", "{count} phases", len(together)).format(phase=gate.name, count=len(together))
    success = ngettext(
        "{phase} was submitted for review.", "{phase} were submitted for review.", len(together)
    )
    return form_page(
        request,
        forms.SubmitForm(**posted(request)),
        calling(request, reviews.submit, phase, with_earlier=True),
        success=success.format(phase=names),
        template="engine/submit.html",
        together=[(each, _baselines(each)) for each in together],
        names=names,
        phase=phase,
        gate=gate,
    )


@project_view(post=Right.REVIEW)
def review(request: Request, phase: Phase) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        if request.POST.get("text", "").strip():
            raise InputError(_("Your comment has not been added. Add it or clear it, and then decide."))
        later = dict(each.split(":") for each in values["later"])
        reviews.review(
            request.project,
            phase,
            actor=request.user,
            digest=values["digest"],
            approve=values["decision"] == "approve",
            reason=values["reason"],
            later=later,
        )
        names = ngettext("{phase}", "{count} phases", len(later) + 1)
        names = names.format(phase=progress.PHASE_NAMES[phase], count=len(later) + 1)
        messages.success(request, _("Your decision on {phase} was recorded.").format(phase=names))
        return request.project.url()

    if request.method != "POST" and "in_full" not in request.GET and (joint := _joint_review(request, phase)):
        return redirect(joint)
    context = _review_context(request, phase, request.session.pop(_draft_key(request, phase), {}))
    if request.method == "POST":
        context["decision_form"] = forms.ReviewForm(_later_choices(context["gate"]), data=request.POST)
    return form_page(request, context["decision_form"], action, template=_REVIEW, **context)


@project_view(get=None, post=Right.COMMENT)
def comment(request: Request, phase: Phase) -> HttpResponse:
    # Not `form_page`, whose context would work out the gate a second time for a page that is not shown.
    form = _comment_form(request, phase, **posted(request))
    draft = {name: request.POST[name] for name in ("digest", "decision", "reason") if request.POST.get(name)}
    if form.is_valid():
        with form.refusals():
            reviews.comment(request.project, phase, actor=request.user, **form.cleaned_data)
            if draft:
                request.session[_draft_key(request, phase)] = draft
            query = "?in_full" if _joint_review(request, phase) else ""
            return redirect(f"{request.project.url('review', phase)}{query}#comments")
    context = _review_context(request, phase, draft)
    return page(request, _REVIEW, context | {"form": form, "comment_form": form})


def _joint_review(request: Request, phase: Phase) -> str:
    return str(import_string(wiring.JOINT_REVIEW)(request.cycle, phase))


def _draft_key(request: Request, phase: Phase) -> str:
    """The session holds a half-written decision only until the page has been shown again."""
    return f"decision.{request.project.pk}.{phase}"


def _comment_form(request: Request, phase: Phase, **bound: Any) -> forms.CommentForm:
    def labels() -> dict[str, str]:
        return {item.key: str(item.label) for item in gates.gate(request.cycle, phase).evidence}

    return forms.CommentForm(labels, **bound)


def _baselines(gate: gates.Gate) -> list[tuple[Review, list[gates.Change]]]:
    return [(each, gate.changes_since(each.submission)) for each in reviews.baselines(gate) if gate.checks]


def _pending_after(gate: gates.Gate) -> list[gates.Gate]:
    if gate.awaited or not gate.pending:
        return []
    return list(takewhile(lambda each: each.pending, gates.following(gate)))


def _later_choices(gate: gates.Gate) -> dict[str, str]:
    return {f"{each.phase}:{each.digest}": each.name for each in _pending_after(gate)}


def _review_context(request: Request, phase: Phase, draft: dict[str, str]) -> dict[str, Any]:
    gate = gates.gate(request.cycle, phase)
    if draft.get("digest") != gate.digest:
        # The choice was about other evidence. The words are still worth having.
        draft = {"reason": draft.get("reason", "")}
    return {
        "phase": phase,
        "gate": gate,
        "involved": request.user.pk in reviews.involved_in(gate),
        "baselines": _baselines(gate),
        "later": [(each, _baselines(each)) for each in _pending_after(gate)],
        "comments": reviews.comments(request.cycle, phase),
        "decision_form": forms.ReviewForm(_later_choices(gate), initial=draft),
        "comment_form": _comment_form(request, phase, initial=request.POST.dict()),
    }


@project_view(get=Right.REVIEW, post=Right.REVIEW)
def waive(request: Request, phase: Phase, key: str) -> HttpResponse:
    check = next(
        (each for each in reviews.reached_gate(request.cycle, phase).checks if each.key == key), None
    )
    if check is None:
        raise Http404
    if not check.needs_waiver:
        raise Blocked(
            _("“{check}” has nothing that can be waived. {why}").format(check=check.label, why=check.message)
        )
    return form_page(
        request,
        forms.WaiverForm(**posted(request), initial={"digest": check.digest}),
        calling(request, reviews.waive, phase, check=key, then=request.project.url("phase", phase)),
        success=_("The waiver was recorded."),
        phase=phase,
        title=_("Waive “{check}”").format(check=check.label),
        intro=check.message,
        button=_("Grant the waiver"),
    )
