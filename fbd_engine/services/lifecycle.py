"""Release, re-evaluation, and the end of a cycle."""

from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from fbd_engine import access, gates, progress, wiring
from fbd_engine.access import Right
from fbd_engine.core import language
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.messages import Message, message
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.core.stored import public
from fbd_engine.core.text import clean_text, listed
from fbd_engine.manifests import Evidence, manifest_of
from fbd_engine.models import Cycle, Decision, Project, Reevaluation, Release, ReleaseChange, Review, User
from fbd_engine.services import ledger, projects


def record_release(project: Project, *, actor: User, name: str) -> Release:
    access.require(actor, project, Right.EDIT)
    name, before = clean_text(name, "name", limit=100), project.current_cycle()
    approval = _approval_to_release(before)
    baseline, fixed = import_string(wiring.BASELINE)(before)
    with ledger.writing(project, actor=actor) as cycle:
        if _approval_to_release(cycle) != approval:
            raise Blocked(_("The evidence was approved again just now. Record the release again."))
        ledger.log(cycle, None, "baseline.measured", baseline)
        with language.english():
            evidence = [item for phase in BEFORE_RELEASE for item in gates.gate(cycle, phase).evidence]
            evidence += [item for check in gates.release_checks(cycle) for item in check.evidence]
        evidence.append(Evidence.of(baseline, "baseline", message("evidence.baseline"), fixed))
        release = Release(
            number=Release.objects.filter(cycle__project=project).count() + 1,
            name=name,
            approval=approval,
            model_digest=import_string(wiring.MODEL_DIGEST)(cycle),
            manifest=manifest_of(evidence),
        )
        ledger.log(cycle, actor, "release.recorded", release, number=release.number, name=release.name)
        ledger.checkpoint(project.pk)
    return release


def _approval_to_release(cycle: Cycle) -> Review:
    progress.require_reached(cycle, Phase.DEPLOYMENT)
    gates.require_satisfied(gates.release_checks(cycle), _("The release cannot be recorded yet."))
    if gates.is_released(cycle):
        raise Blocked(_("This evidence is already released."))
    return progress.approvals(cycle, Phase.DEPLOYMENT)[-1]


#: Stopping is quick, so any editor can. Starting again needs a second person.
RIGHT_TO: dict[str, Right] = {
    ReleaseChange.State.SUSPENDED: Right.EDIT,
    ReleaseChange.State.RESUMED: Right.REVIEW,
    ReleaseChange.State.RETIRED: Right.MANAGE,
}


def change_release(release: Release, state: str, *, actor: User, reason: str) -> ReleaseChange:
    """Suspend, resume or retire the release in service."""
    with ledger.writing(release.cycle.project, actor=actor, right=RIGHT_TO[state]) as cycle:
        if release != progress.release_in_service(cycle.project):
            raise Blocked(_("Release {number} is no longer in service.").format(number=release.number))
        suspended = progress.suspension(release)
        if suspended and state == ReleaseChange.State.SUSPENDED:
            raise Blocked(_("This release is already suspended."))
        if not suspended and state == ReleaseChange.State.RESUMED:
            raise Blocked(_("This release is not suspended."))
        change = ReleaseChange(release=release, state=state, reason=clean_text(reason, "reason"))
        ledger.log(cycle, actor, f"release.{state}", change, number=release.number, reason=change.reason)
        if state == ReleaseChange.State.RETIRED and release.cycle == cycle:
            why = message("evidence.release_retired", number=release.number)
            reevaluate(cycle, actor, Reevaluation.Trigger.REQUEST, why)
        ledger.checkpoint(cycle.project_id)
    return change


def request_reevaluation(project: Project, *, actor: User, reason: str) -> Reevaluation:
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_open(cycle)
        opened = reevaluate(cycle, actor, Reevaluation.Trigger.REQUEST, clean_text(reason, "reason"))
        if opened is None:
            raise Blocked(_("A re-evaluation is already open."))
    return opened


def reevaluate(cycle: Cycle, actor: User | None, trigger: str, reason: Message | str) -> Reevaluation | None:
    """Open a re-evaluation, unless one is open or the system is retired. The caller holds the lock."""
    if not progress.may_reevaluate(cycle):
        return None
    if isinstance(reason, Message):
        reevaluation = Reevaluation(trigger=trigger, cause=reason.stored())
    else:
        reevaluation = Reevaluation(trigger=trigger, reason=reason)
    ledger.log(cycle, actor, "reevaluation.opened", reevaluation, reason=public(reevaluation.said.stored()))
    return reevaluation


def propose_decision(project: Project, *, actor: User, outcome: str, reason: str) -> Decision:
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_open(cycle)
        reevaluation = progress.open_reevaluation(cycle)
        if reevaluation is None:
            raise Blocked(_("No re-evaluation is open. Open one first."))
        if outcome not in Decision.Outcome.values:
            choices = listed(Decision.Outcome.values, joiner="or")
            raise InputError(_("The outcome must be {choices}.").format(choices=choices), field="outcome")
        decision = Decision(reevaluation=reevaluation, outcome=outcome, reason=clean_text(reason, "reason"))
        with language.english():
            words = str(decision.get_outcome_display())
        ledger.log(cycle, actor, "reevaluation.decided", decision, outcome=words, reason=decision.reason)
    return decision


def carry_out(cycle: Cycle, decision: Decision, *, actor: User) -> None:
    """The effect of an approved decision, in the transaction that approves it."""
    if decision.outcome == Decision.Outcome.CONTINUE:
        return
    if decision.outcome == Decision.Outcome.NEW_CYCLE:
        _close(cycle, actor)
        projects.open_cycle(cycle.project, previous=cycle, actor=actor)
    else:
        retire(cycle, actor, decision.reason)


def retire(cycle: Cycle, actor: User, reason: str) -> None:
    """A step of another service, which holds the lock and has authorised the actor."""
    _close(cycle, actor)
    ledger.log(cycle, actor, "project.retired", reason=reason)


def _close(cycle: Cycle, actor: User) -> None:
    cycle.is_open = False
    cycle.save(update_fields=["is_open"])
    ledger.log(cycle, actor, "cycle.closed", subject=cycle.pk, number=cycle.number)
