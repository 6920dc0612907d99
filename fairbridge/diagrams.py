"""The team's diagram: which inputs a group may affect, and which it is justified to rely on."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from fairbridge.core.results import Place
from fairbridge.models import Diagram
from fbd_engine import progress
from fbd_engine.core.errors import InputError
from fbd_engine.core.text import clean_text
from fbd_engine.models import Cycle, Project, User
from fbd_engine.models.projects import per_cycle
from fbd_engine.selectors import latest
from fbd_engine.services import ledger


@per_cycle
def current(cycle: Cycle) -> Diagram | None:
    return latest(cycle, Diagram)


def place_of(diagram: Diagram | None, column: str) -> Place:
    unanswered = Place(affected_by={}, justified=None, reason="")
    return diagram.inputs.get(column, unanswered) if diagram else unanswered


def save(project: Project, *, actor: User, inputs: Mapping[str, Mapping[str, Any]]) -> Diagram | None:
    """``inputs`` maps a column to its whole `Place`. Those that it does not name stay as they are."""
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_open(cycle)
        last = current(cycle)
        places = {column: _place(column, given) for column, given in inputs.items()}
        changed = [column for column, place in places.items() if place != place_of(last, column)]
        if not changed:
            return last
        diagram = Diagram(
            inputs=(last.inputs if last else {}) | {column: places[column] for column in changed}
        )
        ledger.log(cycle, actor, "diagram.saved", diagram, columns=", ".join(changed))
    return diagram


def _place(column: str, given: Mapping[str, Any]) -> Place:
    reason = clean_text(given.get("reason") or "", "reason", limit=2000, required=False)
    if given.get("justified") and not any(map(str.isalpha, reason)):
        raise InputError(
            _("Say why it is justified to rely on “{column}”.").format(column=column), field="inputs"
        )
    answered = {name: said for name, said in given.get("affected_by", {}).items() if said is not None}
    return Place(affected_by=answered, justified=given.get("justified"), reason=reason)
