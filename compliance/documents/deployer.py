"""Parts about using a system: who supplied it, where each duty stands, and whom each harm falls on."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_
from django.utils.translation import ngettext

from compliance import backing
from compliance.documents import registers
from compliance.documents.days import dated
from compliance.documents.outline import Part, part
from compliance.documents.sources import Sources
from compliance.suppliers import selectors as suppliers
from fairbridge import duties as tracked
from fairbridge import selectors
from fairbridge.core.duties import TrackedDuty
from fairbridge.core.wording import shown
from fairbridge.models import Risk, TaskUpdate
from fairbridge.selectors import shown_entry
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.text import labelled

_SUPPLIER, _RISKS = [N_("The supplier's papers"), "supplier"], [N_("Risk register"), "risks"]


def _has_supplier(sources: Sources) -> bool:
    return sources.holds("bought_in") or suppliers.papers(sources.cycle) is not None


def _about_supplier(build: Callable[[Sources], list[Block]]) -> Part:
    return Part(build, lambda sources: [_SUPPLIER] if _has_supplier(sources) else [])


def supplier_facts(sources: Sources) -> list[tuple[str, str]]:
    papers = suppliers.papers(sources.cycle)
    return [(_("Supplier"), papers.supplier), (_("Product"), papers.system)] if papers else []


@_about_supplier
def supplier(sources: Sources) -> list[Block]:
    if sources.holds("becomes_provider"):
        words = _(
            "The deployer rebranded, modified or repurposed it, and so is its provider too (Art 25(1))."
        )
    elif sources.holds("provider"):
        words = _("The deployer is also the system's provider.")
    else:
        words = ""
    own = (
        [blocks.text(" ".join([words, _("Its technical documentation covers that role.")]))] if words else []
    )
    if not _has_supplier(sources):
        return own if sources.holds("high_risk_provider") else []
    return [*own, blocks.heading(_("The supplier and its papers")), *suppliers.blocks(sources.cycle)]


@_about_supplier
def supplier_information(sources: Sources) -> list[Block]:
    return suppliers.information(sources.cycle) if _has_supplier(sources) else []


def suppliers_work(sentence: str) -> Part:
    """For a section whose questions a buyer is not asked, and so could never fill."""
    return Part(lambda sources: [blocks.text(_(sentence))] if sources.holds("buyer") else [])


def _status(duty: TrackedDuty, update: TaskUpdate) -> str:
    if update.status == TaskUpdate.Status.NOT_APPLICABLE:
        return blocks.cell(_("Does not apply"), f"{shown(duty['not_needed_if'] or '')}.")
    if update.status == TaskUpdate.Status.DONE:
        state = _("In place since {day:%Y-%m-%d}")
    else:
        state = _("Not in place. Planned for {day:%Y-%m-%d}")
    return blocks.cell(state.format(day=update.day), _("Owner: {owner}").format(owner=update.owner))


def _source(duty: TrackedDuty) -> str:
    source, day = shown(duty["why"]["source"]), dated(duty["applies_from"])
    return _("{source}. Applies from {day}").format(source=source, day=day) if day else source


def duties(*keys: str) -> Part:
    """These duties as they stand, or all of them."""

    def build(sources: Sources) -> list[Block]:
        chosen = [pair for pair in tracked.standing(sources.cycle) if not keys or pair[0]["key"] in keys]
        rows = [
            (blocks.cell(shown(duty["title"]), _source(duty)), _status(duty, update), update.note)
            for duty, update in chosen
            if update
        ]
        printed = [blocks.table([_("Duty"), _("Status"), _("Evidence")], rows, detailed=[0, 1])]
        if len(rows) < len(chosen):
            printed.append(blocks.gap(_("the owner, date and evidence of each duty")))
            printed += [
                blocks.note(tracked.objection(duty))
                for duty, update in chosen
                if duty["contradiction"] and not update
            ]
        return printed

    return part([N_("Duties"), "tasks"])(build)


def files(beginning: str) -> Part:
    """Those that are attached to the duties, or to the supplier's papers."""

    def build(sources: Sources) -> list[Block]:
        names = backing.items(sources.cycle)
        return [
            blocks.file(file.name, labelled(shown(names[file.key]), file.description), file.sha256)
            for file in backing.files(sources.cycle, beginning)
            if file.key in names
        ]

    return Part(build, lambda _: [[N_("Attached files"), "attachments", beginning]])


def duties_in_brief(sources: Sources) -> str:
    counts = Counter(update.status if update else None for _duty, update in tracked.standing(sources.cycle))
    done, planned, exempt = (
        TaskUpdate.Status.DONE,
        TaskUpdate.Status.PLANNED,
        TaskUpdate.Status.NOT_APPLICABLE,
    )
    clauses = {
        done: ngettext("{duties} recorded as in place", "{duties} recorded as in place", counts[done]),
        planned: ngettext("{duties} only planned", "{duties} only planned", counts[planned]),
        exempt: ngettext(
            "{duties} recorded as not applying", "{duties} recorded as not applying", counts[exempt]
        ),
        None: ngettext("{duties} not recorded", "{duties} not recorded", counts[None]),
    }
    return ", ".join(
        clause.format(duties=counts[status]) for status, clause in clauses.items() if counts[status]
    )


@part(_RISKS)
def harms(sources: Sources) -> list[Block]:
    """Each with the people whom it falls on. Only an impact assessment must name them."""
    risks, must_name = selectors.risks(sources.cycle), sources.holds("fria_owed")
    if not (must_name or any(risk.group for risk in risks)):
        return registers.harms.build(sources)
    entered = partial(shown_entry, sources.cycle)
    is_complete = not must_name or all(risk.group for risk in risks)
    rows = [
        (
            blocks.cell(entered(risk.title), entered(risk.right)),
            entered(risk.group or "") or _("Not named"),
            risk.rating,
            risk.residual_rating,
        )
        for risk in risks
    ]
    columns = [
        _("Harm, and the right at stake"),
        _("Whom it falls on"),
        _("Without measures"),
        _("With measures"),
    ]
    withdrawn = [
        f"{entered(risk.title)} ({entered(risk.right)}): {risk.withdrawn}"
        for risk in selectors.lines(sources.cycle, Risk)
        if risk.withdrawn
    ]
    return [
        blocks.table(columns, rows, detailed=[0]),
        *([] if is_complete else [blocks.gap(_("the people whom each harm falls on"))]),
        *blocks.titled(_("Considered and set aside"), blocks.bullets(withdrawn)),
        *registers.unassessed(sources),
    ]
