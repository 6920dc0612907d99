"""Passing a gate: submission, review and waivers."""

from collections.abc import Mapping
from datetime import date, timedelta
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from fbd_engine import gates, progress, wiring
from fbd_engine.access import Right
from fbd_engine.core import language
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.core.text import clean_text
from fbd_engine.manifests import manifest_of
from fbd_engine.models import Comment, Cycle, Project, Review, Role, Submission, User, Waiver
from fbd_engine.services import ledger, lifecycle

LONGEST_WAIVER = timedelta(days=365)


def submit(
    project: Project, phase: Phase, *, actor: User, note: str = "", with_earlier: bool = False
) -> Submission:
    """``with_earlier`` first submits each earlier phase that is ready."""
    with ledger.writing(project, actor=actor) as cycle:
        note = clean_text(note, "note", required=False)
        if with_earlier:
            for earlier in reached_gate(cycle, phase).in_turn[:-1]:
                _submit(reached_gate(cycle, earlier.phase), actor, note)
        return _submit(reached_gate(cycle, phase), actor, note)


def _submit(gate: gates.Gate, actor: User, note: str) -> Submission:
    needed = gate.to_do if gate.awaited and gate.awaited.pending else gate.blockers
    gates.require_satisfied(needed, _("{phase} cannot be submitted yet.").format(phase=gate.name))
    if gate.is_approved:
        raise Blocked(_("{phase} is approved, and nothing has changed since.").format(phase=gate.name))
    if gate.pending:
        return gate.pending
    submission = Submission(
        phase=gate.phase,
        manifest=manifest_of(gate.in_english.evidence),
        manifest_digest=gate.digest,
        note=note,
    )
    ledger.log(gate.cycle, actor, "gate.submitted", submission, phase=gate.phase, reason=note)
    return submission


def review(
    project: Project,
    phase: Phase,
    *,
    actor: User,
    digest: str,
    approve: bool,
    reason: str = "",
    later: Mapping[str, str] | None = None,
) -> Review:
    """Approve or return the pending submission. ``digest`` names the evidence that the reviewer saw.

    ``later`` has the digests of further phases to approve in turn. All are recorded, or none.
    """
    with ledger.writing(project, actor=actor, right=Right.REVIEW) as cycle:
        later = later or {}
        following = [each for each in BEFORE_RELEASE if each.number > phase.number and each in later]
        if len(following) != len(later):
            raise InputError(_("Name only later phases, up to Deployment."), field="later")
        if later and not approve:
            raise InputError(
                _("A later phase cannot be approved while you ask for changes to this one."), field="later"
            )
        decided = _review(reached_gate(cycle, phase), actor, digest, approve, reason)
        for each in following:
            _review(reached_gate(cycle, each), actor, later[each], approve, reason)
    return decided


def _review(gate: gates.Gate, actor: User, digest: str, approve: bool, reason: str) -> Review:
    cycle, phase = gate.cycle, gate.phase
    if gate.submission and digest != gate.digest:
        raise Blocked(_("The evidence has changed since you opened it. Read the current version first."))
    if gate.pending is None:
        raise Blocked(_("{phase} is not awaiting review. The team must submit it.").format(phase=gate.name))
    if approve and gate.awaited:
        refusal = _("{earlier} must be approved before {phase}.")
        raise Blocked(refusal.format(earlier=gate.in_turn[0].name, phase=gate.name))
    decided = Review(
        submission=gate.pending,
        approved=approve,
        reason=clean_text(reason, "reason", required=not approve),
        independent=is_independent(actor, cycle, involved_in(gate)),
    )
    action = "gate.returned"
    if approve:
        action = "gate.approved" if decided.independent else "gate.self_approved"
    decision = progress.proposed_decision(cycle)
    ledger.log(cycle, actor, action, decided, phase=phase, reason=decided.reason)
    for path in wiring.REVIEWED:
        import_string(path)(decided)
    if approve:
        if phase == Phase.REEVALUATION and decision:
            lifecycle.carry_out(cycle, decision, actor=actor)
        ledger.checkpoint(cycle.project_id)
    return decided


def waive(
    project: Project, phase: Phase, *, actor: User, check: str, digest: str, reason: str, expires: date
) -> Waiver:
    """Accept a result that is not a pass. ``digest`` names the result that the reviewer saw."""
    with ledger.writing(project, actor=actor, right=Right.REVIEW) as cycle:
        gate = reached_gate(cycle, phase)
        found = next((each for each in gate.checks if each.key == check), None)
        if found is None:
            raise InputError(_("This gate has no check named “{key}”.").format(key=check), field="check")
        if found.satisfied:
            raise Blocked(_("“{check}” needs no waiver.").format(check=found.label))
        if not found.needs_waiver:
            raise Blocked(_("“{check}” cannot be waived. {why}").format(check=found.label, why=found.message))
        if digest != found.digest:
            raise Blocked(_("The result has changed since you opened it. Read the current one first."))
        today = timezone.localdate()
        if not today <= expires <= today + LONGEST_WAIVER:
            raise InputError(
                _("The waiver must end between today and {last}.").format(last=today + LONGEST_WAIVER),
                field="expires",
            )
        # What is stored must not follow the request's language.
        cycle.memo.clear()
        with language.english():
            found = next(check for check in gates.gate(cycle, phase).checks if check.key == found.key)
            label, finding = str(found.label), found.finding
        waiver = Waiver(
            phase=phase,
            check_key=found.key,
            check_digest=found.digest,
            finding=finding,
            reason=clean_text(reason, "reason"),
            expires=expires,
            independent=is_independent(actor, cycle, gate.authors),
        )
        data = {"phase": phase, "check": label, "expires": str(expires), "reason": waiver.reason}
        ledger.log(cycle, actor, "waiver.granted", waiver, subject=waiver.pk, **data)
        ledger.checkpoint(project.pk)
    return waiver


def comment(project: Project, phase: Phase, *, actor: User, text: str, about: str = "") -> Comment:
    """``about`` is the key of one piece of the gate's evidence."""
    with ledger.writing(project, actor=actor, right=Right.COMMENT) as cycle:
        gate = reached_gate(cycle, phase)
        with language.english():
            labels = {"": ""} | {item.key: str(item.label) for item in gate.in_english.evidence}
        if about not in labels:
            raise InputError(_("This gate has no evidence named “{key}”.").format(key=about), field="about")
        said = Comment(
            phase=phase, about=labels[about], text=clean_text(text, "text"), manifest_digest=gate.digest
        )
        ledger.log(cycle, actor, "gate.commented", said, phase=phase, reason=said.text)
    return said


def comments(cycle: Cycle, phase: Phase) -> list[Comment]:
    return list(Comment.objects.filter(cycle=cycle, phase=phase).select_related("author"))


def baselines(gate: gates.Gate) -> list[Review]:
    """What a reviewer compares with: the last approval in any cycle, and a later request for changes."""
    if gate.phase == Phase.REEVALUATION:
        return []
    earlier = Review.objects.filter(cycle__project=gate.cycle.project, submission__phase=gate.phase)
    earlier = earlier.select_related("submission", "author", "cycle")
    approval, latest = earlier.filter(approved=True).last(), earlier.filter(cycle=gate.cycle).last()
    return [review for review in dict.fromkeys([approval, latest]) if review]


def involved_in(gate: gates.Gate) -> set[UUID]:
    submitter = gate.pending and gate.pending.author_id
    return gate.authors | ({submitter} if submitter else set())


def is_independent(actor: User, cycle: Cycle, involved: set[UUID]) -> bool:
    """Whether this is a second person in the reviewer's role. Anything less needs single-person mode."""
    if actor.pk in involved and not cycle.project.single_person:
        raise PermissionDenied(
            _("You wrote or submitted part of this evidence, so someone else must review it.")
        )
    return (
        actor.pk not in involved and cycle.project.memberships.filter(user=actor, role=Role.REVIEWER).exists()
    )


def reached_gate(cycle: Cycle, phase: Phase) -> gates.Gate:
    if phase == Phase.MONITORING:
        raise Blocked(_("Monitoring has no gate. It runs until a re-evaluation is opened."))
    progress.require_reached(cycle, phase)
    return gates.gate(cycle, phase)
