from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from compliance.documents import drafts
from compliance.models import InputSpecification, Judgement
from compliance.prompts import PROMPTS
from compliance.provider import selectors
from compliance.selectors import statements
from fbd_engine import progress
from fbd_engine.core import language
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.models import Cycle, Project, User
from fbd_engine.services import ledger


def obstacle(cycle: Cycle) -> str:
    """Why there is nothing to judge or specify, or nothing."""
    if not selectors.is_required(cycle):
        return _("This project's rules do not ask for it. It is for the provider of a high-risk system.")
    return "" if drafts.can_draft(cycle) else _("This comes once Development is complete.")


def _require_due(cycle: Cycle) -> None:
    progress.require_open(cycle)
    if reason := obstacle(cycle):
        raise Blocked(reason)


def specify_inputs(project: Project, *, actor: User, inputs: Mapping[str, Mapping[str, str]]) -> None:
    """``inputs`` maps a name to its ``unit``, the values ``allowed``, and what happens ``if_missing``."""
    with ledger.writing(project, actor=actor) as cycle:
        _require_due(cycle)
        existing = selectors.inputs(cycle)
        for name, given in inputs.items():
            if name not in existing:
                refusal = _("The nominated run has no input “{name}” to specify.")
                raise InputError(refusal.format(name=name), field="inputs")
            texts = {field: clean_text(given.get(field), field) for field in InputSpecification.FIELDS}
            new, old = InputSpecification(name=name, **texts), existing[name]
            if old is None or old.substance() != new.substance():
                ledger.log(cycle, actor, "input.specified", new, name=name)


def judge(project: Project, *, actor: User, digest: str, judgements: Mapping[str, Mapping[str, Any]]) -> None:
    """``judgements`` maps a point's key to whether it ``holds``, the ``reason``, and ``judged_by``.

    ``digest`` names the run and the risks that were shown.
    """
    with ledger.writing(project, actor=actor) as cycle:
        _require_due(cycle)
        if digest != selectors.digest(cycle):
            raise Blocked(_("The run or the risks have changed since you opened them. Open the page again."))
        points = {point.key: point for point in selectors.points(cycle)}
        for key, given in judgements.items():
            if key not in points:
                refusal = _("There is no point “{key}”. They are {choices}.")
                raise InputError(refusal.format(key=key, choices=quoted(list(points), most=40)))
            point = points[key]
            new = Judgement(
                key=key,
                basis=point.basis,
                holds=given["holds"],
                reason=clean_text(given.get("reason"), "reason"),
                judged_by=clean_text(given.get("judged_by"), "judged_by", limit=300),
            )
            if point.judgement and point.judgement.substance() == new.substance():
                continue
            if key == "documentation" and new.holds:
                _require_written(cycle)
            action = "judgement.accepted" if new.holds else "judgement.refused"
            with language.english():
                ledger.log(cycle, actor, action, new, title=str(point.title), reason=new.reason)


def _require_written(cycle: Cycle) -> None:
    written = statements(cycle, None)
    asked = drafts.asked(cycle, ["annex_iv", *drafts.enclosures(cycle, "annex_iv")])
    missing = [str(PROMPTS[key].label) for key in asked if key not in written]
    missing += [name for name, given in selectors.inputs(cycle).items() if given is None]
    if missing:
        refusal = _("The technical documentation cannot be confirmed while it lacks {items}.")
        raise InputError(refusal.format(items=quoted(missing, most=3)), field="documentation_holds")
