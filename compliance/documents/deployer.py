"""Parts about using a system: who supplied it, where each duty stands, and whom each harm falls on."""

from collections.abc import Callable

from compliance import backing
from compliance.documents import evidence
from compliance.documents.outline import Part, part
from compliance.documents.sources import Sources
from compliance.suppliers import selectors as suppliers
from fairbridge import duties as tracked
from fairbridge import selectors
from fairbridge.core.duties import TrackedDuty
from fairbridge.models import Risk, TaskUpdate
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block

_SUPPLIER, _RISKS = ["The supplier's papers", "supplier"], ["Risk register", "risks"]


def _has_supplier(sources: Sources) -> bool:
    return sources.holds("bought_in") or suppliers.papers(sources.cycle) is not None


def _about_supplier(build: Callable[[Sources], list[Block]]) -> Part:
    return Part(build, lambda sources: [_SUPPLIER] if _has_supplier(sources) else [])


def supplier_facts(sources: Sources) -> list[tuple[str, str]]:
    papers = suppliers.papers(sources.cycle)
    return [("Supplier", papers.supplier), ("Product", papers.system)] if papers else []


@_about_supplier
def supplier(sources: Sources) -> list[Block]:
    if sources.holds("becomes_provider"):
        words = "The deployer rebranded, modified or repurposed it, and so is its provider too (Art 25(1))."
    elif sources.holds("provider"):
        words = "The deployer is also the system's provider."
    else:
        words = ""
    own = [blocks.text(f"{words} Its technical documentation covers that role.")] if words else []
    if not _has_supplier(sources):
        return own if sources.holds("high_risk_provider") else []
    return [*own, blocks.heading("The supplier and its papers"), *suppliers.blocks(sources.cycle)]


@_about_supplier
def supplier_information(sources: Sources) -> list[Block]:
    return suppliers.information(sources.cycle) if _has_supplier(sources) else []


def suppliers_work(what: str) -> Part:
    """For a section whose questions a buyer is not asked, and so could never fill."""
    said = blocks.text(f"The system was bought in. {what} is its supplier's work, and is not described here.")
    return Part(lambda sources: [said] if sources.holds("buyer") else [])


def _status(duty: TrackedDuty, update: TaskUpdate) -> str:
    if update.status == TaskUpdate.Status.NOT_APPLICABLE:
        return blocks.cell("Does not apply", f"{duty['not_needed_if']}.")
    state = "In place since" if update.status == TaskUpdate.Status.DONE else "Not in place. Planned for"
    return blocks.cell(f"{state} {update.day}", f"Owner: {update.owner}")


def _source(duty: TrackedDuty) -> str:
    source, day = duty["why"]["source"], duty["applies_from"]
    return f"{source}. Applies from {day}" if day else source


def duties(*keys: str) -> Part:
    """These duties as they stand, or all of them."""

    def build(sources: Sources) -> list[Block]:
        chosen = [pair for pair in tracked.standing(sources.cycle) if not keys or pair[0]["key"] in keys]
        rows = [
            (blocks.cell(duty["title"], _source(duty)), _status(duty, update), update.note)
            for duty, update in chosen
            if update
        ]
        printed = [blocks.table(["Duty", "Status", "Evidence"], rows, detailed=[0, 1])]
        if len(rows) < len(chosen):
            printed.append(blocks.gap("the owner, date and evidence of each duty"))
            printed += [
                blocks.note(tracked.objection(duty))
                for duty, update in chosen
                if duty["contradiction"] and not update
            ]
        return printed

    return part(["Duties", "tasks"])(build)


def files(beginning: str) -> Part:
    """Those that are attached to the duties, or to the supplier's papers."""

    def build(sources: Sources) -> list[Block]:
        names = backing.items(sources.cycle)
        return [
            blocks.file(file.name, f"{names[file.key]}: {file.description}", file.sha256)
            for file in backing.files(sources.cycle, beginning)
            if file.key in names
        ]

    return Part(build, lambda _: [["Attached files", "attachments", beginning]])


def duties_in_brief(sources: Sources) -> str:
    statuses = [update.status if update else None for _duty, update in tracked.standing(sources.cycle)]
    words = {
        TaskUpdate.Status.DONE: "recorded as in place",
        TaskUpdate.Status.PLANNED: "only planned",
        TaskUpdate.Status.NOT_APPLICABLE: "recorded as not applying",
        None: "not recorded",
    }
    counts = [f"{statuses.count(status)} {said}" for status, said in words.items() if status in statuses]
    return ", ".join(counts)


@part(_RISKS)
def harms(sources: Sources) -> list[Block]:
    """Each with the people whom it falls on. Only an impact assessment must name them."""
    risks, must_name = selectors.risks(sources.cycle), sources.holds("fria_owed")
    if not (must_name or any(risk.group for risk in risks)):
        return evidence.harms.build(sources)
    is_complete = not must_name or all(risk.group for risk in risks)
    rows = [
        (blocks.cell(risk.title, risk.right), risk.group or "Not named", risk.rating, risk.residual_rating)
        for risk in risks
    ]
    columns = ["Harm, and the right at stake", "Whom it falls on", "Without measures", "With measures"]
    withdrawn = [
        f"{risk.title} ({risk.right}): {risk.withdrawn}"
        for risk in selectors.lines(sources.cycle, Risk)
        if risk.withdrawn
    ]
    return [
        blocks.table(columns, rows, detailed=[0]),
        *([] if is_complete else [blocks.gap("the people whom each harm falls on")]),
        *blocks.titled("Considered and set aside", blocks.bullets(withdrawn)),
        *evidence.unassessed(sources),
    ]
