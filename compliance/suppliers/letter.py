"""The request to the supplier: the papers that are missing, and the questions that were left to it."""

from django.http import FileResponse
from django.utils.translation import gettext as _

from compliance import pdf
from compliance import selectors as documents
from compliance.organisation import selectors as organisation
from compliance.suppliers import selectors
from compliance.suppliers.models import INFORMATION, PAPERS, Papers
from fairbridge import selectors as rules
from fairbridge.core.schema import Question
from fairbridge.core.wording import shown
from fbd_engine import downloads, examples
from fbd_engine.core import blocks, formats
from fbd_engine.core.blocks import Block
from fbd_engine.core.citing import cite
from fbd_engine.core.errors import Blocked
from fbd_engine.core.text import clean_text, quote, semicolons
from fbd_engine.models import Cycle, User


def wanted_papers(cycle: Cycle) -> list[str]:
    """Nothing that the supplier has refused, and nothing at all where no rule calls for its papers."""
    held = selectors.papers(cycle)
    if held is None and "supplier" not in rules.rulings(cycle).required:
        return []
    held = held or Papers()
    left_out = semicolons(selectors.untested_groups(cycle, held))
    requests = {
        "instructions": _("The instructions for use ({source})."),
        "declaration": _("A copy of the EU declaration of conformity ({source})."),
        "registration": _("The address of the system's entry in the EU database ({source})."),
        "tests": _(
            "Your test results for different groups of people ({source}): which groups you compared, "
            "on whose data and from when, what gaps you found, and what limits you set."
        ),
    }
    if left_out:
        requests["tests"] += " " + _("In our use, these matter: {grounds}.")
    wanted = [
        request.format(source=cite(PAPERS[paper][1]), grounds=left_out)
        for paper, request in requests.items()
        if getattr(held, paper) == Papers.State.ASK or (paper == "registration" and held.has_unnamed_entry)
    ]
    for name in held.blanks:
        label, source = INFORMATION[name]
        missing = _("{part}, which we could not find in your instructions (AI Act {source}).")
        wanted.append(missing.format(part=label, source=cite(source)))
    if held.has("tests") and not held.tested_population:
        wanted.append(_("Whose data your tests used: which people, where, when and how many."))
    if left_out and held.has("tests"):
        wanted.append(_("Any further test results, by: {grounds}.").format(grounds=left_out))
    return wanted


def questions(cycle: Cycle) -> list[str]:
    """With those that may follow from them, so that one letter is enough."""
    found, asked = rules.evaluation(cycle), rules.left_to_supplier(cycle)
    keys, lines = {question.key for question in asked}, []
    for key, question in found.book.questions.items():
        applies = found.truth(key)
        if question in asked:
            lines.append(_worded(cycle, question))
        elif question.supplier and applies.value is None and keys.intersection(applies.questions):
            keys.add(key)
            lines.append(_("Where relevant: {question}").format(question=_worded(cycle, question)))
    return lines


def _worded(cycle: Cycle, question: Question) -> str:
    options = rules.evaluation(cycle).book.options(question).values()
    if not options:
        return shown(question.text)
    choose = _("Please say which apply, if any:") if question.type == "multi" else _("Please choose one:")
    return (
        " ".join([shown(question.text), choose, semicolons(quote(shown(option)) for option in options)]) + "."
    )


def sender_of(cycle: Cycle, typed: str = "") -> str:
    """The documents ask who the deployer is only in Deployment, and the letter is needed before that."""
    stated = documents.statements(cycle, None).get("deployer")
    known = stated.text if stated else organisation.current().letterhead
    return clean_text(typed, "sender", limit=500, required=False) or known


def request(cycle: Cycle, sender: str = "") -> list[Block]:
    """Empty if there is nothing to ask."""
    papers, asked, held = wanted_papers(cycle), questions(cycle), selectors.papers(cycle)
    if not papers and not asked:
        return []
    head = [
        (_("To"), blocks.cell(held.supplier, held.contact) if held else ""),
        (_("From"), sender),
        (_("Date"), formats.day(cycle.today)),
    ]
    opening = _(
        "We are assessing our use of {system} under the EU AI Act (Regulation (EU) 2024/1689), and need "
        "some information that only you can give."
    ).format(system=held.system if held else _("your AI system"))
    parts = [blocks.facts(head), blocks.text(_("Dear Sir or Madam,")), blocks.text(opening)]
    if papers:
        parts += [blocks.heading(_("Please send us")), blocks.bullets(papers)]
    if asked:
        parts += [blocks.heading(_("Please answer these questions about the system")), blocks.bullets(asked)]
    closing = _(
        "Please name the version that your reply covers. If something does not exist, or you consider that "
        "the law does not call for it, please tell us so and why."
    )
    parts.append(blocks.text(closing))
    if papers:
        pack = _(
            "If you use Fair-by-Design, you can send the papers as a pack for customers. Please give us the "
            "fingerprint of your signing key separately."
        )
        parts.append(blocks.text(pack))
    return [*parts, blocks.text(blocks.cell(_("Yours faithfully,"), sender.partition("\n")[0]))]


def download(cycle: Cycle, *, actor: User, sender: str = "") -> FileResponse:
    parts, held = request(cycle, sender_of(cycle, sender)), selectors.papers(cycle)
    if not parts:
        raise Blocked(_("There is nothing to ask the supplier."))
    parts = [*examples.mark(cycle.project), *parts]
    data = pdf.render_blocks(_("Request for information"), held.system if held else cycle.project.name, parts)
    return downloads.made(cycle.project, data, actor=actor, name="request-to-supplier.pdf")
