"""The rules that a cycle is pinned to, and what it inherits from the one before."""

from django.utils import timezone
from django.utils.translation import gettext as _

from fairbridge import diagrams, selectors
from fairbridge.core import differences
from fairbridge.core.results import (
    RulesOffer,
)
from fairbridge.core.rulebook import Rulebook
from fairbridge.models import PackPin
from fbd_engine import gates, progress
from fbd_engine.access import Right
from fbd_engine.core import canonical, language
from fbd_engine.core.errors import Blocked
from fbd_engine.core.phases import Phase
from fbd_engine.models import Cycle, Project, User
from fbd_engine.services import ledger


def start(cycle: Cycle, previous: Cycle | None) -> None:
    """A later cycle keeps the last one's packs: moving to newer ones is always a step of its own."""
    book = selectors.pinned(previous)[2] if previous else selectors.installed_rules()
    pin = PackPin.of(book)
    ledger.log(cycle, None, "rules.pinned", pin, as_of=str(pin.as_of), packs=book.versions)
    if previous:
        carried = [
            *selectors.answers(previous).values(),
            *selectors.risks(previous),
            *selectors.stakeholders(previous),
            *filter(None, [diagrams.current(previous)]),
        ]
        copies = [record.copy() for record in carried]
        ledger.log(
            cycle,
            None,
            "answers.carried",
            *copies,
            subject=cycle.pk,
            count=len(copies),
            number=previous.number,
        )


def update_on_offer(cycle: Cycle) -> RulesOffer | None:
    """How the installed rules, read as of today, differ from the cycle's. None if they do not."""
    return _offer(cycle, selectors.installed_rules())


def _offer(cycle: Cycle, book: Rulebook) -> RulesOffer | None:
    now = selectors.evaluation(cycle)
    changes = differences.between_books(now.book, book)
    later = selectors.evaluate(cycle, book, timezone.localdate())
    effects = differences.between_conclusions(now, later)
    if not changes and not effects:
        return None
    with language.english():
        digest = canonical.digest("content", [book.versions, differences.between_conclusions(now, later)])
    return {
        "digest": digest,
        "changes": changes,
        "effects": effects,
        "lapsing": gates.approvals_from(cycle, Phase.SCOPING),
    }


def adopt_rules(project: Project, *, actor: User, digest: str) -> None:
    """``digest`` names the differences that the owner saw."""
    book = selectors.installed_rules()
    with ledger.writing(project, actor=actor, right=Right.MANAGE) as cycle:
        progress.require_open(cycle)
        with language.english():
            offer = _offer(cycle, book)
        if offer is None:
            raise Blocked(_("This cycle already uses the installed rules."))
        if offer["digest"] != digest:
            raise Blocked(_("The differences have changed since you opened them. Read them again."))
        pin = PackPin.of(book)
        data = {
            "as_of": str(pin.as_of),
            "packs": book.versions,
            "count": len(offer["changes"]),
            "effects": offer["effects"],
        }
        ledger.log(cycle, actor, "rules.adopted", pin, subject=None, **data)
