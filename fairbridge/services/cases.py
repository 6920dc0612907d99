"""Starting a project from a case, or from a copy of another project."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from fairbridge import cases
from fairbridge.core.proposals import Proposal, Source
from fairbridge.models import Risk, Stakeholder
from fairbridge.services import answers as answering
from fairbridge.services import plans, registers
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.models import Cycle, Project, User
from fbd_engine.services import ledger


def _require_new(cycle: Cycle) -> None:
    if problem := cases.obstacle(cycle):
        raise Blocked(problem)


def answer(project: Project, source: Source, *, actor: User, answers: Mapping[str, Any]) -> None:
    """Save the team's own answers to what ``source`` leaves open. Its proposals stay unsaved."""
    with ledger.writing(project, actor=actor) as cycle:
        _require_new(cycle)
        asked = {question.key for question in cases.propose(cycle, source).questions}
        if others := [key for key in answers if key not in asked]:
            raise InputError(_("These are not asked here: {keys}.").format(keys=quoted(others)))
        answering.record(cycle, actor, answering.revisions(cycle, answers))


def confirm(
    project: Project,
    source: Source,
    *,
    actor: User,
    digest: str,
    answers: Mapping[str, Any],
    people: Sequence[str] | None = None,
    involvement: str = "",
    engagement: str = "",
    risk_owner: str = "",
    risks: Mapping[str, Mapping[str, Any] | None] | None = None,
    adopt: bool = True,
) -> Proposal:
    """Save all that is proposed, with the team's changes, or nothing. ``digest`` names what they saw.

    ``risks`` holds the changes to each proposed risk, or None for one that is left out.
    """
    with ledger.writing(project, actor=actor) as cycle:
        _require_new(cycle)
        proposal = cases.propose(cycle, source, answers)
        if proposal.digest != digest:
            raise Blocked(
                _("Nothing is saved yet, because what is proposed has changed. Check it, and confirm again.")
            )
        _save_answers(cycle, actor, proposal, answers)
        if proposal.asks_for_people:
            titles = source.people if people is None else people
            _save_people(project, actor, titles, involvement, engagement)
        _save_risks(project, actor, proposal, risk_owner, risks or {})
        if proposal.plan and adopt:
            plans.adopt_plan(project, actor=actor, **proposal.stricter)
    return proposal


def _save_answers(cycle: Cycle, actor: User, proposal: Proposal, own: Mapping[str, Any]) -> None:
    source, given = proposal.source, {**proposal.proposed, **own}
    keys = [question.key for question in proposal.questions if question.key in given]
    action = "case.copied" if source.is_copy else "case.confirmed"
    ledger.log(cycle, actor, action, title=source.title, source=source.key, digest=proposal.digest)
    origins = {key: proposal.origin_of(key) for key in keys if proposal.is_proposed(key)}
    if keys:
        answering.record(cycle, actor, answering.revisions(cycle, {key: given[key] for key in keys}), origins)


def _save_people(
    project: Project, actor: User, titles: Sequence[str], involvement: str, engagement: str
) -> None:
    if not titles:
        raise InputError(_("Name at least one group that the system affects."), field="people")
    if not involvement:
        raise InputError(_("Say when the people affected will be involved."), field="involvement")
    shared = {"involvement": involvement, "engagement": clean_text(engagement, "engagement")}
    for title in dict.fromkeys(clean_text(each, "people", limit=300) for each in titles):
        values = shared | {"title": title, "kind": Stakeholder.Kind.AFFECTED}
        registers.save_line(project, Stakeholder, actor=actor, values=values)


def _save_risks(
    project: Project,
    actor: User,
    proposal: Proposal,
    owner: str,
    changes: Mapping[str, Mapping[str, Any] | None],
) -> None:
    if unknown := [key for key in changes if key not in proposal.risks]:
        raise InputError(_("No risk {keys} is proposed.").format(keys=quoted(unknown)), field="risks")
    for key, proposed in proposal.risks.items():
        if (changed := changes.get(key, {})) is None:
            continue
        values = {"owner": clean_text(owner, "risk_owner", limit=150), **proposed, **changed}
        # Only the team can say what its measure achieves.
        for name in ("likelihood", "severity"):
            values[f"residual_{name}"] = values.get(f"residual_{name}") or values[name]
        try:
            registers.save_line(project, Risk, actor=actor, values=values)
        except InputError as error:
            raise InputError(str(error), field=f"risk-{key}-{error.field}") from error
