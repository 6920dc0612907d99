"""Release, re-evaluation, and the end of a cycle."""

from django.utils.translation import gettext as _

from fbd_engine import gates, progress
from fbd_engine.checks import manifest_of
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.core.text import clean_text, listed
from fbd_engine.models import Cycle, Decision, Project, Reevaluation, Release, User
from fbd_engine.services import ledger, projects


def record_release(project: Project, *, actor: User, name: str) -> Release:
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_reached(cycle, Phase.DEPLOYMENT)
        checks = gates.release_checks(cycle)
        gates.require_satisfied(checks, _("The release cannot be recorded yet."))
        if gates.is_released(cycle):
            raise Blocked(_("This evidence is already released."))
        evidence = [item for phase in BEFORE_RELEASE for item in gates.gate(cycle, phase).evidence]
        release = Release(
            number=Release.objects.filter(cycle__project=project).count() + 1,
            name=clean_text(name, "name", limit=100),
            approval=progress.approvals(cycle, Phase.DEPLOYMENT)[-1],
            manifest=manifest_of(evidence + [item for check in checks for item in check.evidence]),
        )
        ledger.log(cycle, actor, "release.recorded", release, number=release.number, name=release.name)
        ledger.checkpoint(project.pk)
    return release


def request_reevaluation(project: Project, *, actor: User, reason: str) -> Reevaluation:
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_open(cycle)
        opened = reevaluate(cycle, actor, Reevaluation.Trigger.REQUEST, clean_text(reason, "reason"))
        if opened is None:
            raise Blocked(_("A re-evaluation is already open."))
    return opened


def reevaluate(cycle: Cycle, actor: User | None, trigger: str, reason: str) -> Reevaluation | None:
    """Open a re-evaluation, unless one is open or the system is retired. The caller holds the lock."""
    if not progress.may_reevaluate(cycle):
        return None
    reevaluation = Reevaluation(trigger=trigger, reason=reason)
    ledger.log(cycle, actor, "reevaluation.opened", reevaluation, reason=reason)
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
        words = decision.get_outcome_display()
        ledger.log(cycle, actor, "reevaluation.decided", decision, outcome=words, reason=decision.reason)
    return decision


def carry_out(cycle: Cycle, decision: Decision, *, actor: User) -> None:
    """The effect of an approved decision, in the transaction that approves it."""
    if decision.outcome == Decision.Outcome.CONTINUE:
        return
    cycle.is_open = False
    cycle.save(update_fields=["is_open"])
    ledger.log(cycle, actor, "cycle.closed", subject=cycle.pk, number=cycle.number)
    if decision.outcome == Decision.Outcome.NEW_CYCLE:
        projects.open_cycle(cycle.project, previous=cycle, actor=actor)
    else:
        ledger.log(cycle, actor, "project.retired", reason=decision.reason)
