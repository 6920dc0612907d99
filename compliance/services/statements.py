from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from compliance import prompts
from compliance.models import Statement
from fbd_engine import progress
from fbd_engine.core.errors import InputError
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.models import Cycle, Project, User
from fbd_engine.services import ledger


def save_statements(project: Project, *, actor: User, statements: Mapping[str, Mapping[str, Any]]) -> None:
    """``statements`` maps a key to its ``text`` and, where an item may not apply, ``applies``."""
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_reached(cycle, Phase.DEPLOYMENT)
        asked, existing = prompts.asked(cycle), prompts.statements(cycle)
        for key, given in statements.items():
            if key not in asked:
                choices = quoted(list(asked), most=30)
                raise InputError(
                    _("There is no statement “{key}”. They are {choices}.").format(key=key, choices=choices)
                )
            new = Statement(
                key=key,
                text=clean_text(given.get("text"), key, required=False),
                applies=given.get("applies", True),
            )
            if not new.applies and not asked[key].conditional:
                raise InputError(_("“{label}” always applies.").format(label=asked[key].label), field=key)
            if not new.applies and not new.text:
                raise InputError(
                    _("Say why “{label}” does not apply.").format(label=asked[key].label), field=key
                )
            old = existing.get(key, Statement())
            if (old.text, old.applies) != (new.text, new.applies):
                ledger.log(cycle, actor, "statement.saved", new, label=str(asked[key].label))


def carry_over(cycle: Cycle, previous: Cycle | None) -> None:
    """The version is left behind, since a new cycle must say how it differs."""
    if previous and (
        copies := [each.copy() for key, each in prompts.statements(previous).items() if key != "version"]
    ):
        ledger.log(
            cycle,
            None,
            "statements.carried",
            *copies,
            subject=cycle.pk,
            count=len(copies),
            number=previous.number,
        )
