"""Parts that present the class, the plan and the registers, for any document to use."""

from compliance.core.editions import Section
from compliance.documents import history
from compliance.documents.labels import LABELS
from compliance.documents.outline import Link, Part, answers, classification_link, part
from compliance.documents.sources import Sources
from compliance.models import Document
from compliance.retraining.selectors import assessed_run
from experimenter.core.reports.phrases import limit_text
from experimenter.models import Run
from fairbridge import selectors
from fairbridge.core.advice import CERTAINTY_NOTES, STANCES
from fairbridge.core.classification import DISCLAIMER
from fairbridge.core.results import Why
from fairbridge.models import Risk
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.text import capital, listed

_RISKS = ["Risk register", "risks"]
#: Where the technical documentation deals with each requirement of trustworthy AI.
_READINESS = {
    "ready_oversight": "Section 2(e)",
    "ready_robustness": "Sections 2(g) and 2(h)",
    "ready_privacy": "Section 2(d)",
    "ready_transparency": "Sections 1(h) and 2(b)",
    "ready_fairness": "Sections 2(g) and 4",
    "ready_wellbeing": "Section 2(b), on the people concerned. It does not assess the environment.",
    "ready_accountability": "Who owns each risk, above, and the approvals at the end",
}


def plan_link(sources: Sources) -> Link:
    return ["Plan", "plan-version", sources.plan.version]


def cited(why: Why) -> str:
    note = CERTAINTY_NOTES.get(why["certainty"])
    return f"{why['says']} [{why['source']}{f'; {note}' if note else ''}]"


def class_in_words(sources: Sources) -> str:
    legal_class = sources.classification
    return f"{legal_class.label} ({', '.join(legal_class.basis)})" if legal_class.basis else legal_class.label


@part(["Name of the system", "project"], is_evidence=True)
def identity(sources: Sources) -> list[Block]:
    return _identity(sources, sources.candidate.run, sources.result_digest if sources.is_tested else "")


@part(["Name of the system", "project"], is_evidence=True)
def as_assessed(sources: Sources) -> list[Block]:
    """A foreseen retrain leaves the declaration's text as it was, and so its signature."""
    if sources.retrain and (run := assessed_run(sources.cycle)):
        return _identity(sources, run, run.result.digest)
    return identity.build(sources)


def _identity(sources: Sources, run: Run | None, result_digest: str) -> list[Block]:
    project = sources.cycle.project
    reference = f"Record {project.pk}, cycle {sources.cycle.number}"
    if run:
        reference += f", run {run.number}"
    return [
        blocks.facts(
            [
                ("Name", project.name),
                ("Type", f"AI system. {class_in_words(sources)}"),
                ("Reference", reference),
                ("Digest of its test result", result_digest),
            ]
        )
    ]


@part(classification_link(), is_evidence=True)
def legal_class(sources: Sources) -> list[Block]:
    classification = sources.classification
    return [
        blocks.bullets(cited(why) for why in classification.reasons + classification.warnings),
        blocks.note(DISCLAIMER),
    ]


@part(classification_link(), is_evidence=True)
def duties(sources: Sources) -> list[Block]:
    rows = [
        (duty["title"], duty["why"]["source"], duty["applies_from"] or "No fixed date")
        for duty in sources.classification.duties
    ]
    return blocks.titled("Duties", blocks.table(["Duty", "Source", "Applies from"], rows))


@part(["Rules", "rules"], is_evidence=True)
def rule_packs(sources: Sources) -> list[Block]:
    pin, digest, book = selectors.pinned(sources.cycle)
    titles: dict[str, list[str]] = {}
    for pack in book.versions:
        titles.setdefault(f"Version {pack['version']}", []).append(pack["title"])
    return [
        blocks.heading("The rules that were applied"),
        blocks.text(f"They were read as of {pin.as_of}. The project's bundle holds them in full."),
        blocks.facts(
            [*((version, "; ".join(packs)) for version, packs in titles.items()), ("Digest", digest)]
        ),
    ]


@part(plan_link, is_evidence=True, needs_run=True)
def limits(sources: Sources) -> list[Block]:
    plan = sources.plan
    rows = [
        (metric["label"], metric["means"], capital(limit_text(metric["key"], metric["limit"])))
        for metric in plan.metrics
        if metric["limit"] is not None
    ]
    recorded = [
        label.lower() for key, label in plan.tested_grounds.items() if key in sources.run.dataset.grounds
    ]
    grounds = listed(recorded, most=50)
    caption = f"Limits, tested by {grounds} (version {plan.version} of the plan)"
    return [blocks.table(["Metric", "What it asks", "Limit"], rows, caption=caption)]


@part(plan_link, is_evidence=True)
def plan(sources: Sources) -> list[Block]:
    content = sources.plan.content
    metrics = [
        (
            f"{metric['label']} ({metric['role']})",
            capital(limit_text(metric["key"], metric["limit"])),
            "\n".join(
                [
                    metric["means"],
                    *(cited(why) for why in metric["reasons"]),
                    *([metric["limit_note"]] if metric["limit"] == metric["suggested_limit"] else []),
                ]
            ),
        )
        for metric in sources.plan.metrics
    ]
    if limit := sources.plan.unjustified_limit:
        metrics.append(
            (
                "Direct and unjustified parts",
                capital(limit_text("demographic_parity", limit)),
                "What is left of a gap in favourable decisions once background and justified inputs are "
                "allowed for. The team added this limit, and it is not monitored in service.",
            )
        )
    mitigations = [
        (mitigation["label"], STANCES[mitigation["stance"]], mitigation["reasons"][0]["source"])
        for mitigation in content["mitigations"]
    ]
    cautions = [cited(why) for why in content["warnings"]] + [
        f"{clash['says']} [{clash['source']}]" for clash in content["clashes"]
    ]
    return [
        blocks.table(["Metric", "Limit", "What it means, and why it was chosen"], metrics, detailed=[2]),
        *grounds.build(sources),
        *blocks.titled(
            "Mitigations in the plan", blocks.table(["Mitigation", "Status", "Source"], mitigations)
        ),
        *blocks.titled("Cautions", blocks.bullets(cautions)),
    ]


def _how_tested(sources: Sources) -> dict[str, str]:
    """By ground."""
    if not sources.is_tested:
        return {ground["key"]: "Not tested here" for ground in sources.plan.content["attributes"]}
    dropped = history.dropped_grounds(sources.cycle, sources.run)
    statuses = {key: f"No longer tested. It {fared}." for key, (_label, fared) in dropped.items()}
    by_column = {column: key for key, column in sources.run.dataset.grounds.items()}
    for grouping in sources.run.audit.singles:
        is_compared = any(check.verdict and check.low is not None for check in grouping.checks)
        statuses[by_column[grouping.by[0]]] = (
            "Tested" if is_compared else "Not tested: no gap could be computed"
        )
    return statuses


@part(plan_link, is_evidence=True)
def grounds(sources: Sources) -> list[Block]:
    statuses = _how_tested(sources)
    rows = [
        (
            f"{ground['label']} (special category)" if ground["special_category"] else ground["label"],
            statuses.get(ground["key"], "Not tested: no data"),
            listed(list(dict.fromkeys(why["source"] for why in ground["reasons"]))) or "Added by the team",
        )
        for ground in sources.plan.content["attributes"]
    ]
    return blocks.titled("Protected grounds", blocks.table(["Ground", "Status", "Source"], rows))


@part(_RISKS)
def risk_register(sources: Sources) -> list[Block]:
    cycle = sources.cycle
    rows = [
        (
            f"{risk.title}\nArises in: {str(risk.get_bias_source_display()).lower()}. Affects: {risk.right}"
            + (f"\nPeople at risk: {risk.group}" if risk.group else "")
            + f"\nOwner: {risk.owner}",
            risk.rating,
            risk.measure,
            risk.residual_rating,
        )
        for risk in selectors.risks(cycle)
    ]
    withdrawn = [f"{risk.title}: {risk.withdrawn}" for risk in selectors.lines(cycle, Risk) if risk.withdrawn]
    return [
        blocks.table(["Risk", "Before", "Measure", "After"], rows, detailed=[0]),
        *blocks.titled("Risks withdrawn", blocks.bullets(withdrawn)),
        *unassessed(sources),
    ]


@part(_RISKS)
def harms(sources: Sources) -> list[Block]:
    """The register without its measures."""
    rows = [
        (risk.title, risk.right, risk.rating, risk.residual_rating) for risk in selectors.risks(sources.cycle)
    ]
    return [
        blocks.table(["Risk", "Right or interest", "Without measures", "With measures"], rows),
        *unassessed(sources),
    ]


@part(_RISKS)
def responses(sources: Sources) -> list[Block]:
    rows = [(risk.title, risk.measure, risk.owner) for risk in selectors.risks(sources.cycle)]
    return blocks.titled("What is done about each risk", blocks.table(["Risk", "Measure", "Owner"], rows))


def unassessed(sources: Sources) -> list[Block]:
    titles = (risk["title"] for risk in selectors.suggested_risks(sources.cycle))
    return blocks.titled("Suggested by the answers, but not assessed", blocks.bullets(titles))


@part(["Measures", "tasks"])
def measures(sources: Sources) -> list[Block]:
    updates, tasks = selectors.task_updates(sources.cycle), selectors.measures(sources.cycle)
    rows = [
        (task["title"], update.get_status_display(), update.note)
        for task in tasks
        if (update := updates.get(task["key"]))
    ]
    printed = blocks.titled("Organisational measures", blocks.table(["Measure", "Status", "Note"], rows))
    if len(rows) < len(tasks):
        printed.append(blocks.gap("the status of each organisational measure"))
    return printed


def _readiness(sources: Sources) -> list[Block]:
    """An answer that sees no gap is an opinion, so the reader is sent to the evidence instead."""
    given = {key: sources.answers[key] for key in _READINESS if key in sources.answers}
    rows = [
        (blocks.cell(LABELS[key], "The team named a gap here" if answer == "gap" else ""), _READINESS[key])
        for key, answer in given.items()
    ]
    if not rows:
        return []
    said = (selectors.answer_in_full(sources.cycle, key, sources.submitted_at)[1] for key in given)
    notes = dict.fromkeys(answer.partition("\n")[2] for answer in said)
    named = "marked the gaps shown below" if "gap" in given.values() else "saw no gap"
    return [
        blocks.heading("The seven requirements of trustworthy AI"),
        blocks.text(
            f"The team went through these at the start, and {named}. That is its own view, and not evidence."
        ),
        blocks.table(["Requirement", "Where this file deals with it"], rows, detailed=[0]),
        *(blocks.text(note) for note in notes if note),
    ]


readiness = Part(_readiness, answers(*_READINESS).links)


@part(["Stakeholders", "stakeholders"])
def stakeholders(sources: Sources) -> list[Block]:
    rows = [
        (
            stakeholder.title,
            stakeholder.get_kind_display(),
            f"{stakeholder.get_involvement_display()}. {stakeholder.engagement}",
        )
        for stakeholder in selectors.stakeholders(sources.cycle)
    ]
    return blocks.titled("Stakeholders", blocks.table(["Stakeholder", "Part", "Engagement"], rows))


def enclosed(kind: str, *, reprinted: bool = False) -> Part:
    """Another of the documents, which is embedded in this one's PDF."""

    def label() -> str:
        return str(Document.Kind(kind).label)

    def build(sources: Sources) -> list[Block]:
        other, place = sources.enclosed.get(kind), blocks.late(f"enclosure.{kind}")
        if other is None:
            return [blocks.absent("This role and class do not call for it.", label())]
        if other.gaps:
            return [blocks.gap(f"the “{label()}”, which has gaps of its own")]
        if not reprinted:
            return [place]
        copy = blocks.facts(_reprint(section) for section in other.content["sections"])
        return [copy, blocks.late("signature"), place]

    return Part(
        build, lambda _: [[label(), "draft", kind.replace("_", "-")]], is_evidence=True, encloses=kind
    )


def _reprint(section: Section) -> tuple[str, str]:
    lines = (line for block in section["blocks"] if block["type"] != "note" for line in blocks.lines(block))
    return f"{section['number']}. {section['title']}", "\n".join(lines)
