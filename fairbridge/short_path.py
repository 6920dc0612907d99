"""Whether the answers let a project end after its class."""

from django.utils.translation import gettext as _

from fairbridge import selectors
from fairbridge.core.classification import then
from fairbridge.core.results import Why
from fairbridge.core.schema import Section
from fairbridge.core.wording import cited, shown
from fbd_engine.core import canonical
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import listed
from fbd_engine.models import Cycle
from fbd_engine.models.projects import per_cycle

#: No pack can open the short path to another class.
_CLASSES = ("out_of_scope", "minimal", "transparency")


def _cited(cycle: Cycle, path: str) -> list[Why]:
    evaluation = selectors.evaluation(cycle)
    return [evaluation.why(rule) for rule in evaluation.rules("path") if then(rule).path == path]


def reasons(cycle: Cycle) -> list[Why]:
    """Why the later phases are not required."""
    return _cited(cycle, "short")


def advice(cycle: Cycle) -> list[Why]:
    """Why the team should go on all the same."""
    return _cited(cycle, "full_advised")


def is_prohibited(cycle: Cycle) -> bool:
    return selectors.classification(cycle).risk == "prohibited"


@per_cycle
def obstacle(cycle: Cycle) -> str:
    """Why the answers call for more than a classification record, or nothing. A ban calls for no more."""
    evaluation, legal_class = selectors.evaluation(cycle), selectors.classification(cycle)
    if is_prohibited(cycle):
        return ""
    if legal_class.risk == "high":
        return _("A high-risk system goes through all six phases.")
    if legal_class.risk not in _CLASSES or evaluation.needed_in(Section.CLASSIFICATION):
        return _("Some questions on its purpose, role and use have no answer yet.")
    holding = [rule for rule in evaluation.rules("stop") if then(rule).stop == Phase.SCOPING]
    holding += [*evaluation.rules("require"), *evaluation.rules("require", value=None)]
    if holding:
        return cited(holding[0].says, holding[0].source)
    if owed := [shown(duty["title"]) for kind, duty in legal_class.documents.items() if kind != "notices"]:
        return _("Deployment asks for more: {documents}.").format(documents=listed(owed))
    if not reasons(cycle):
        return _("This project's rule packs give it no short path. The Rules page shows any newer ones.")
    return ""


def class_answers(cycle: Cycle) -> list[str]:
    """The keys of the counted answers on purpose, role and use."""
    evaluation = selectors.evaluation(cycle)
    return [
        key for key in evaluation.counted if evaluation.book.page_of[key].section == Section.CLASSIFICATION
    ]


@per_cycle
def basis(cycle: Cycle) -> str:
    """A digest of all that the class follows from. A note, or an answer that is changed back, leaves it."""
    evaluation = selectors.evaluation(cycle)
    answers = {key: evaluation.counted[key] for key in class_answers(cycle)}
    return canonical.digest("content", [evaluation.book.versions, str(evaluation.as_of), answers])
