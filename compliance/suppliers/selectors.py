"""The supplier's papers as they now stand, and as pages and documents lay them out."""

from datetime import date

from django.utils.translation import gettext as _

from compliance.suppliers.models import INFORMATION, PAPERS, PARTS, Papers
from fairbridge import selectors as rules
from fairbridge.core.classification import then
from fairbridge.core.wording import cited, in_sentence, shown
from fbd_engine.core import blocks as layout
from fbd_engine.core.blocks import Block
from fbd_engine.core.citing import cite
from fbd_engine.core.text import listed, semicolons
from fbd_engine.models import Cycle
from fbd_engine.models.projects import per_cycle
from fbd_engine.selectors import latest


@per_cycle
def papers(cycle: Cycle) -> Papers | None:
    return latest(cycle, Papers)


def has_supplier(cycle: Cycle) -> bool:
    return "supplier" in rules.rulings(cycle).required or rules.classification(cycle).roles == ["deployer"]


def tested_groups(cycle: Cycle, held: Papers) -> list[str]:
    grounds = rules.evaluation(cycle).book.grounds
    return [in_sentence(shown(grounds[key].label)) if key in grounds else key for key in held.tested_groups]


def untested_groups(cycle: Cycle, held: Papers | None) -> list[str]:
    """The grounds that are protected in this use, and on which the supplier has given no results."""
    found = rules.evaluation(cycle)
    protected = {then(rule).ground for rule in found.rules("ground")}
    protected -= set(held.tested_groups if held else ())
    return [in_sentence(shown(each.label)) for key, each in found.book.grounds.items() if key in protected]


def blank_parts(held: Papers) -> list[str]:
    return [in_sentence(str(INFORMATION[name][0])) for name in held.blanks]


def standing(held: Papers, paper: str) -> str:
    """Whether a paper is in hand, in a few words."""
    match getattr(held, paper):
        case Papers.State.HELD if paper == "instructions" and held.blanks:
            return _("In hand, but without: {parts}.").format(parts=semicolons(blank_parts(held)))
        case Papers.State.HELD if paper == "registration" and held.has_unnamed_entry:
            return _("Not shown. Neither its web address nor its number is recorded.")
        case Papers.State.HELD:
            return _("In hand.")
        case Papers.State.NOT_OWED:
            return _("Not called for, in the team's view.")
        case Papers.State.NONE:
            return _("Missing. The supplier has none, or will not give it.")
    return _("Missing. To be asked of the supplier.")


def why_not_owed(cycle: Cycle, paper: str) -> str | None:
    """The rule by which the answers show that the law does not call for this paper."""
    found = rules.evaluation(cycle)
    rule = found.book.rules.get(f"no_{paper}_owed")
    return cited(rule.says, rule.source) if rule and found.truth(rule.key).value else None


def blocks(cycle: Cycle) -> list[Block]:
    """Who supplied the system, which of its papers are in hand, and what its tests cover."""
    held = papers(cycle)
    if held is None:
        return [layout.gap(_("the supplier and its papers"))]
    named = [(_("Supplier"), held.supplier), (_("Product"), held.system), (_("Contact"), held.contact)]
    rows = [
        [
            layout.cell(str(label), cite(source)),
            layout.cell(standing(held, paper), held.reference(paper)),
        ]
        for paper, (label, source) in PAPERS.items()
    ]
    return [
        layout.facts(named),
        layout.table([_("Paper"), _("Where it stands")], rows, detailed=[0, 1]),
        *_tests(cycle, held),
        *map(layout.note, origin(held)),
    ]


def _tests(cycle: Cycle, held: Papers) -> list[Block]:
    if not held.has("tests"):
        return []
    said = [
        (_("Groups compared"), semicolons(tested_groups(cycle, held))),
        (_("Groups not compared"), semicolons(untested_groups(cycle, held))),
        (_("People tested on"), held.tested_population or _("The supplier has not said.")),
        (_("What it reports"), f"{held.get_test_outcome_display()}."),
        (_("Its figures"), held.test_results),
    ]
    return [
        layout.heading(_("The supplier's own tests")),
        layout.text(
            _("These are the supplier's claims. They were not checked here, and may not hold in this use.")
        ),
        layout.facts(said),
    ]


def information(cycle: Cycle) -> list[Block]:
    """What the supplier's instructions say, for an assessment that must draw on them."""
    held = papers(cycle)
    if held is None:
        return [layout.gap(_("the supplier and its papers"))]
    if not held.has("instructions"):
        lacking = _("There are no instructions for use from {supplier} to draw on.")
        return [layout.text(lacking.format(supplier=held.supplier))]
    said = [
        (str(label), getattr(held, name) or _("Not given.")) for name, (label, _law) in INFORMATION.items()
    ]
    source = _("From the instructions for use of {supplier}: {reference}")
    whose = _("This is what {supplier} says of its own system and tests. None of it was checked here.")
    return [
        layout.text(whose.format(supplier=held.supplier)),
        layout.facts(said),
        layout.note(source.format(supplier=held.supplier, reference=held.instructions_reference)),
    ]


def origin(held: Papers) -> list[str]:
    """Which parts the supplier signed, and which the team typed."""
    if (pack := held.pack) is None:
        return [_("The team entered this from the supplier's papers.")]
    parts = {_("the names of the supplier and the product"): ("supplier", "system")} | {
        in_sentence(str(label)) if paper != "declaration" else str(label): PARTS[paper]
        for paper, (label, _source) in PAPERS.items()
    }
    signed = [label for label, names in parts.items() if held.is_as_signed(*names)]
    changed = [label for label, names in parts.items() if names[0] in pack.gave and label not in signed]
    trust = (
        _("The team confirmed that this key is the supplier's.")
        if pack.confirmed
        else _("Nobody has confirmed that this key is the supplier's, so anyone could have made the pack.")
    )
    traced = _(
        "A pack was imported on {day:%Y-%m-%d}. It was exported on {exported}, at event {length} of its "
        "maker's audit trail (head {head}), and signed with the key {key}. {trust}"
    ).format(
        day=pack.created,
        exported=date.fromisoformat(pack.checkpoint["time"][:10]),
        length=pack.checkpoint["length"],
        head=pack.checkpoint["head"],
        key=pack.signer,
        trust=trust,
    )
    sentences = [_("As the pack gave them: {parts}.").format(parts=listed(signed))] if signed else []
    if changed:
        sentences.append(_("Changed by the team since: {parts}.").format(parts=listed(changed)))
    return [traced, " ".join([*sentences, _("The team entered anything else.")])]
