"""What the documents need that no answer or run can supply."""

from dataclasses import dataclass

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from compliance.models import Statement
from fairbridge.selectors import classification
from fbd_engine.models import Cycle
from fbd_engine.models.projects import per_cycle


@dataclass(frozen=True)
class Prompt:
    reference: str
    label: str | Promise
    hint: str | Promise
    #: The Act asks for it only where it applies.
    conditional: bool = False


_WHERE = _("Give its title, version and date, and say where it is kept.")

ANNEX_IV = {
    "provider": Prompt("Annex IV 1(a)", _("Provider"), _("The provider's legal name and address.")),
    "version": Prompt("Annex IV 1(a)", _("Version"), _("This version, and how it relates to earlier ones.")),
    "interactions": Prompt(
        "Annex IV 1(b)",
        _("Interaction with other systems"),
        _("Outside hardware, software or AI that it works with."),
        conditional=True,
    ),
    "software": Prompt(
        "Annex IV 1(c)",
        _("Software versions"),
        _("The software and firmware it runs on, and what updates require."),
    ),
    "supply": Prompt("Annex IV 1(d)", _("Forms of supply"), _("For example embedded, a download or an API.")),
    "hardware": Prompt("Annex IV 1(e)", _("Hardware"), _("The hardware that it is meant to run on.")),
    "product": Prompt(
        "Annex IV 1(f)",
        _("Product illustrations"),
        _("For a component of a product: where pictures of its exterior, markings and layout are kept."),
        conditional=True,
    ),
    "interface": Prompt(
        "Annex IV 1(g)", _("The deployer's interface"), _("What the people who use it see and do.")
    ),
    "instructions_for_use": Prompt("Annex IV 1(h); Art 13", _("Instructions for use"), _WHERE),
    "methods": Prompt(
        "Annex IV 2(a)",
        _("Development steps"),
        _("How it was developed, with any third-party tools or pre-trained parts."),
    ),
    "architecture": Prompt(
        "Annex IV 2(c)",
        _("Architecture and computing resources"),
        _("How its parts feed each other, and what was used to train and test it."),
    ),
    "planned_changes": Prompt(
        "Annex IV 2(f)",
        _("Changes planned in advance"),
        _("Such as retraining, and how the requirements stay met."),
        conditional=True,
    ),
    "robustness": Prompt(
        "Annex IV 2(g)",
        _("Robustness and other tests"),
        _("Tests made outside this product, and where their logs and signed reports are kept."),
    ),
    "cybersecurity": Prompt(
        "Annex IV 2(h)",
        _("Cybersecurity"),
        _("Measures against poisoning, hostile inputs and theft of data or model."),
    ),
    "standards": Prompt(
        "Annex IV 7",
        _("Standards applied"),
        _("Harmonised standards or, failing those, the solutions and other standards used."),
    ),
    "declaration_of_conformity": Prompt("Annex IV 8; Art 47", _("EU declaration of conformity"), _WHERE),
}

#: Documents that a duty can call for and that are drawn up elsewhere. The team records where they are.
KEPT_ELSEWHERE = {
    "instructions_for_use": ANNEX_IV["instructions_for_use"],
    "declaration_of_conformity": ANNEX_IV["declaration_of_conformity"],
    "fria": Prompt("Art 27", _("Fundamental rights impact assessment"), _WHERE),
    "registration": Prompt(
        "Art 49",
        _("Registration"),
        _("Give the entry's number or address, or say when and by whom it will be made."),
    ),
    "derogation_record": Prompt("Art 6(4)", _("Record of why the system is not high-risk"), _WHERE),
}

PROMPTS = ANNEX_IV | KEPT_ELSEWHERE


def asked(cycle: Cycle) -> dict[str, Prompt]:
    due = classification(cycle).documents
    return ANNEX_IV | {key: prompt for key, prompt in KEPT_ELSEWHERE.items() if key in due}


@per_cycle
def statements(cycle: Cycle) -> dict[str, Statement]:
    """The latest revision of each, leaving out those that were emptied."""
    latest = {statement.key: statement for statement in Statement.objects.filter(cycle=cycle)}
    return {key: statement for key, statement in latest.items() if statement.text}


def in_words(statement: Statement) -> str:
    return (
        statement.text if statement.applies else _("Not applicable: {reason}").format(reason=statement.text)
    )
