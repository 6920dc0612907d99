"""The one thing that a person should do next."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from fbd_engine import gates, progress
from fbd_engine.access import Right
from fbd_engine.checks import Check, Status
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.endings import Ending, ending
from fbd_engine.gates import Gate
from fbd_engine.models import Role
from fbd_engine.views.base import Request


@dataclass(frozen=True)
class Step:
    message: str
    #: Both empty when this person can only wait.
    action: str = ""
    link: str = ""
    #: The words and address of each other way on, for a team that works ahead of its reviews.
    others: list[tuple[str, str]] = field(default_factory=list)


def gate_in_focus(request: Request) -> Gate:
    """The open phase, unless a re-evaluation, an earlier approval or its release needs attention first."""
    cycle = request.cycle
    if progress.open_reevaluation(cycle):
        return gates.gate(cycle, Phase.REEVALUATION)
    phase, release = progress.phase_of(cycle), progress.latest_release(cycle)
    approvals = progress.approvals(cycle, Phase.DEPLOYMENT)
    is_up_to_date = release and approvals and release.approval_id == approvals[-1].pk
    # Which gate to show is navigation, so a system in service need not work out the four behind it.
    if is_up_to_date and request.navigation.is_approved(Phase.DEPLOYMENT):
        return gates.gate(cycle, phase)
    lapsed = [each for each in BEFORE_RELEASE if gates.gate(cycle, each).is_stale]
    if phase == Phase.MONITORING and not gates.is_released(cycle):
        lapsed.append(Phase.DEPLOYMENT)
    first = gates.gate(cycle, lapsed[0] if lapsed else phase)
    if first.is_stale or first.returned or (first.pending and request.can.get(Right.REVIEW)):
        return first
    return max([first, *gates.following(first)], key=_last_worked_on)


def _last_worked_on(gate: Gate) -> int:
    return max((item.source.seq for item in gate.evidence if item.source and item.authors), default=0)


def ending_at(gate: Gate) -> Ending | None:
    """A re-evaluation and a release in service go their own way, whatever the class."""
    return ending(gate.cycle) if gate.phase in BEFORE_RELEASE else None


def next_step(request: Request, gate: Gate) -> Step | None:
    step, ended = _own_step(request, gate), ending_at(gate)
    if step is None or not request.can.get(Right.EDIT) or (ended and ended.link):
        return step
    return replace(step, others=list(_other_ways(gate)))


def _other_ways(gate: Gate) -> Iterator[tuple[str, str]]:
    unapproved = [*gate.in_turn, *gates.following(gate)]
    if (last := unapproved[-1]).phase != gate.phase and last.to_do:
        yield _("Go on to {phase}").format(phase=last.name), last.to_do[0].link
    ready = [each for each in unapproved if each.can_be_submitted]
    if ready and ready[-1].phase != gate.phase:
        words = ngettext("Submit {phase}", "Submit the {count} phases that are ready", len(ready))
        yield (
            words.format(phase=ready[0].name, count=len(ready)),
            gate.cycle.project.url("submit", ready[-1].phase),
        )


def _own_step(request: Request, gate: Gate) -> Step | None:
    cycle, project = request.cycle, request.project

    if gate.state in ("closed", "not_started", "none_open", "exempt", "finished"):
        return None
    if (ended := ending_at(gate)) and ended.link:
        return _offer(request, ended.message, ended.action, ended.link)
    if gate.phase == Phase.MONITORING:
        return _in_monitoring(request, gate)
    if gate.to_do:
        # Something that no further work or waiver can get past comes first.
        return _fix(request, min(gate.to_do, key=lambda check: check.status != Status.FAIL or check.waivable))
    if gate.pending:
        return _towards_review(request, gate)
    if not gate.is_approved:
        return _offer(request, _why_submit(gate), _("Submit for review"), project.url("submit", gate.phase))
    if gate.phase == Phase.DEPLOYMENT and not gates.is_released(cycle):
        if waiting := [check for check in gates.release_checks(cycle) if not check.satisfied]:
            return _fix(request, waiting[0])
        return _offer(
            request,
            _("The evidence is approved, and can be released."),
            _("Record the release"),
            project.url("release"),
        )
    return None


def _in_monitoring(request: Request, gate: Gate) -> Step | None:
    if gate.blockers and gate.blockers[0].action:
        return _fix(request, gate.blockers[0])
    if any(check.status == Status.UNTESTED for check in gate.checks):
        return None
    return _offer(
        request,
        _("Check the system's live results against the plan."),
        _("Upload a batch"),
        request.project.url("upload-batch"),
    )


def _towards_review(request: Request, gate: Gate) -> Step:
    project = request.project
    if not request.can.get(Right.REVIEW) and not project.memberships.filter(role=Role.REVIEWER).exists():
        message = _("It is submitted, but the project has no reviewer to approve it.")
        return _offer(request, message, _("Add a reviewer"), project.url("team"), Right.MANAGE)
    message = _("{phase} is waiting for a reviewer's decision.").format(phase=gate.name)
    link = project.url("review", gate.in_turn[0].phase)
    return _offer(request, message, _("Review the evidence"), link, Right.REVIEW)


def _why_submit(gate: Gate) -> str:
    message = _("Everything that this phase needs is in place.")
    if gate.submission and not hasattr(gate.submission, "review"):
        message = _(
            "Something changed after this phase was submitted, so it has left the reviewer's queue. "
            "Submit it again."
        )
    if gate.returned:
        message = _("Make the changes that the reviewer asked for, then submit again.")
    return message


def _offer(request: Request, message: str, action: str, link: str, right: Right = Right.EDIT) -> Step:
    return Step(message, action, link) if request.can.get(right) else Step(message)


def _fix(request: Request, check: Check) -> Step:
    if check.needs_waiver and check.status == Status.ATTENTION:
        # Nothing was measured, so it could never have been a pass.
        wanting = _("“{check}” needs attention. The team can put it right, or a reviewer can waive it.")
        return Step(wanting.format(check=check.label), check.action or pgettext("button", "Open"), check.link)
    if check.needs_waiver and request.can.get(Right.REVIEW) and not request.can.get(Right.EDIT):
        return Step(
            _("“{check}” is not a pass. The team can put it right, or you can waive it.").format(
                check=check.label
            ),
            check.action,
            check.link,
        )
    advice = _("“{check}” is not a pass. Put it right, or ask a reviewer for a waiver.").format(
        check=check.label
    )
    return _offer(
        request,
        advice if check.needs_waiver else f"{check.label}. {check.message}",
        check.action or pgettext("button", "Open"),
        check.link,
    )
