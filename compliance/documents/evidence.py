"""Parts that present the class, the plan and the registers, for any document to use."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_
from django.utils.translation import pgettext

from compliance.core.editions import Section
from compliance.documents import history
from compliance.documents.days import dated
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
from fairbridge.core.wording import in_sentence, shown
from fairbridge.models import Risk
from fairbridge.selectors import shown_entry
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.text import capital, listed

_RISKS = [N_("Risk register"), "risks"]
#: Where the technical documentation deals with each requirement of trustworthy AI.
_READINESS = {
    "ready_oversight": N_("Section 2(e)"),
    "ready_robustness": N_("Sections 2(g) and 2(h)"),
    "ready_privacy": N_("Section 2(d)"),
    "ready_transparency": N_("Sections 1(h) and 2(b)"),
    "ready_fairness": N_("Sections 2(g) and 4"),
    "ready_wellbeing": N_("Section 2(b), on the people concerned. It does not assess the environment."),
    "ready_accountability": N_("Who owns each risk, above, and the approvals at the end"),
}


def plan_link(sources: Sources) -> Link:
    return [_("Plan"), "plan-version", sources.plan.version]


def cited(why: Why) -> str:
    note = CERTAINTY_NOTES.get(why["certainty"])
    return f"{shown(why['says'])} [{shown(why['source'])}{f'; {_(note)}' if note else ''}]"


def class_in_words(sources: Sources) -> str:
    legal_class = sources.classification
    basis = ", ".join(map(shown, legal_class.basis))
    return f"{legal_class.label} ({basis})" if basis else legal_class.label


def roles_in_words(sources: Sources) -> str:
    return capital(listed([shown(role) for role in sources.classification.roles]))


@part([N_("Name of the system"), "project"], is_evidence=True)
def identity(sources: Sources) -> list[Block]:
    return _identity(sources, sources.candidate.run, sources.result_digest if sources.is_tested else "")


@part([N_("Name of the system"), "project"], is_evidence=True)
def as_assessed(sources: Sources) -> list[Block]:
    """A foreseen retrain leaves the declaration's text as it was, and so its signature."""
    if sources.retrain and (run := assessed_run(sources.cycle)):
        return _identity(sources, run, run.result.digest)
    return identity.build(sources)


def _identity(sources: Sources, run: Run | None, result_digest: str) -> list[Block]:
    project = sources.cycle.project
    if run:
        reference = _("Record {record}, cycle {cycle}, run {run}").format(
            record=project.pk, cycle=sources.cycle.number, run=run.number
        )
    else:
        reference = _("Record {record}, cycle {cycle}").format(record=project.pk, cycle=sources.cycle.number)
    return [
        blocks.facts(
            [
                (_("Name"), project.name),
                (_("Type"), _("AI system. {legal_class}").format(legal_class=class_in_words(sources))),
                (pgettext("identifier of a system", "Reference"), reference),
                (_("Digest of its test result"), result_digest),
            ]
        )
    ]


@part(classification_link(), is_evidence=True)
def legal_class(sources: Sources) -> list[Block]:
    classification = sources.classification
    return [
        blocks.bullets(cited(why) for why in classification.reasons + classification.warnings),
        blocks.note(_(DISCLAIMER)),
    ]


@part(classification_link(), is_evidence=True)
def duties(sources: Sources) -> list[Block]:
    rows = [
        (
            shown(duty["title"]),
            shown(duty["why"]["source"]),
            dated(duty["applies_from"]) or _("No fixed date"),
        )
        for duty in sources.classification.duties
    ]
    return blocks.titled(_("Duties"), blocks.table([_("Duty"), _("Source"), _("Applies from")], rows))


@part([N_("Rules"), "rules"], is_evidence=True)
def rule_packs(sources: Sources) -> list[Block]:
    pin, digest, book = selectors.pinned(sources.cycle)
    titles: dict[str, list[str]] = {}
    for pack in book.versions:
        titles.setdefault(_("Version {version}").format(version=pack["version"]), []).append(
            shown(pack["title"])
        )
    return [
        blocks.heading(_("The rules that were applied")),
        blocks.text(
            _("They were read as of {day}. The project's bundle holds them in full.").format(day=pin.as_of)
        ),
        blocks.facts(
            [*((version, "; ".join(packs)) for version, packs in titles.items()), (_("Digest"), digest)]
        ),
    ]


@part(plan_link, is_evidence=True, needs_run=True)
def limits(sources: Sources) -> list[Block]:
    plan = sources.plan
    rows = [
        (shown(metric["label"]), shown(metric["means"]), capital(limit_text(metric["key"], metric["limit"])))
        for metric in plan.metrics
        if metric["limit"] is not None
    ]
    recorded = [
        in_sentence(shown(label))
        for key, label in plan.tested_grounds.items()
        if key in sources.run.dataset.grounds
    ]
    grounds = listed(recorded, most=50)
    caption = _("Limits, tested by {grounds} (version {version} of the plan)").format(
        grounds=grounds, version=plan.version
    )
    return [blocks.table([_("Metric"), _("What it asks"), _("Limit")], rows, caption=caption)]


@part(plan_link, is_evidence=True)
def plan(sources: Sources) -> list[Block]:
    content = sources.plan.content
    roles = {"primary": _("{metric} (primary)"), "supporting": _("{metric} (supporting)")}
    metrics = [
        (
            roles[metric["role"]].format(metric=shown(metric["label"])),
            capital(limit_text(metric["key"], metric["limit"])),
            "\n".join(
                [
                    shown(metric["means"]),
                    *(cited(why) for why in metric["reasons"]),
                    *([shown(metric["limit_note"])] if metric["limit"] == metric["suggested_limit"] else []),
                ]
            ),
        )
        for metric in sources.plan.metrics
    ]
    if limit := sources.plan.unjustified_limit:
        metrics.append(
            (
                _("Direct and unjustified parts"),
                capital(limit_text("demographic_parity", limit)),
                _(
                    "What is left of a gap in favourable decisions once background and justified inputs "
                    "are allowed for. The team added this limit, and it is not monitored in service."
                ),
            )
        )
    mitigations = [
        (
            shown(mitigation["label"]),
            _(STANCES[mitigation["stance"]]),
            shown(mitigation["reasons"][0]["source"]),
        )
        for mitigation in content["mitigations"]
    ]
    cautions = [cited(why) for why in content["warnings"]] + [
        f"{shown(clash['says'])} [{shown(clash['source'])}]" for clash in content["clashes"]
    ]
    return [
        blocks.table(
            [_("Metric"), _("Limit"), _("What it means, and why it was chosen")], metrics, detailed=[2]
        ),
        *grounds.build(sources),
        *blocks.titled(
            _("Mitigations in the plan"),
            blocks.table([_("Mitigation"), _("Status"), _("Source")], mitigations),
        ),
        *blocks.titled(_("Cautions"), blocks.bullets(cautions)),
    ]


def _how_tested(sources: Sources) -> dict[str, str]:
    """By ground."""
    if not sources.is_tested:
        return {ground["key"]: _("Not tested here") for ground in sources.plan.content["attributes"]}
    dropped = history.dropped_grounds(sources.cycle, sources.run)
    statuses = {key: ground.status for key, ground in dropped.items()}
    by_column = {column: key for key, column in sources.run.dataset.grounds.items()}
    for grouping in sources.run.audit.singles:
        is_compared = any(check.verdict and check.low is not None for check in grouping.checks)
        statuses[by_column[grouping.by[0]]] = (
            _("Tested") if is_compared else _("Not tested: no gap could be computed")
        )
    return statuses


@part(plan_link, is_evidence=True)
def grounds(sources: Sources) -> list[Block]:
    statuses = _how_tested(sources)
    rows = [
        (
            _("{label} (special category)").format(label=shown(ground["label"]))
            if ground["special_category"]
            else shown(ground["label"]),
            statuses.get(ground["key"], _("Not tested: no data")),
            listed(list(dict.fromkeys(shown(why["source"]) for why in ground["reasons"])))
            or _("Added by the team"),
        )
        for ground in sources.plan.content["attributes"]
    ]
    return blocks.titled(
        _("Protected grounds"),
        blocks.table([pgettext("protected characteristic", "Ground"), _("Status"), _("Source")], rows),
    )


@part(_RISKS)
def risk_register(sources: Sources) -> list[Block]:
    cycle = sources.cycle
    rows = [
        (
            blocks.cell(
                shown_entry(sources.cycle, risk.title),
                _("Arises in: {source}. Affects: {right}").format(
                    source=in_sentence(str(risk.get_bias_source_display())),
                    right=shown_entry(sources.cycle, risk.right),
                ),
                _("People at risk: {group}").format(group=shown_entry(sources.cycle, risk.group))
                if risk.group
                else None,
                _("Owner: {owner}").format(owner=risk.owner),
            ),
            risk.rating,
            shown_entry(sources.cycle, risk.measure),
            risk.residual_rating,
        )
        for risk in selectors.risks(cycle)
    ]
    withdrawn = [
        f"{shown_entry(sources.cycle, risk.title)}: {risk.withdrawn}"
        for risk in selectors.lines(cycle, Risk)
        if risk.withdrawn
    ]
    return [
        blocks.table(
            [
                _("Risk"),
                pgettext("risk without measures", "Before"),
                pgettext("against a risk", "Measure"),
                pgettext("risk with measures", "After"),
            ],
            rows,
            detailed=[0],
        ),
        *blocks.titled(_("Risks withdrawn"), blocks.bullets(withdrawn)),
        *unassessed(sources),
    ]


@part(_RISKS)
def harms(sources: Sources) -> list[Block]:
    """The register without its measures."""
    rows = [
        (
            shown_entry(sources.cycle, risk.title),
            shown_entry(sources.cycle, risk.right),
            risk.rating,
            risk.residual_rating,
        )
        for risk in selectors.risks(sources.cycle)
    ]
    return [
        blocks.table([_("Risk"), _("Right or interest"), _("Without measures"), _("With measures")], rows),
        *unassessed(sources),
    ]


@part(_RISKS)
def responses(sources: Sources) -> list[Block]:
    rows = [
        (shown_entry(sources.cycle, risk.title), shown_entry(sources.cycle, risk.measure), risk.owner)
        for risk in selectors.risks(sources.cycle)
    ]
    return blocks.titled(
        _("What is done about each risk"),
        blocks.table(
            [_("Risk"), pgettext("against a risk", "Measure"), pgettext("person responsible", "Owner")], rows
        ),
    )


def unassessed(sources: Sources) -> list[Block]:
    titles = (shown(risk["title"]) for risk in selectors.suggested_risks(sources.cycle))
    return blocks.titled(_("Suggested by the answers, but not assessed"), blocks.bullets(titles))


@part([N_("Measures"), "tasks"])
def measures(sources: Sources) -> list[Block]:
    updates, tasks = selectors.task_updates(sources.cycle), selectors.measures(sources.cycle)
    rows = [
        (shown(task["title"]), update.get_status_display(), update.note)
        for task in tasks
        if (update := updates.get(task["key"]))
    ]
    printed = blocks.titled(
        _("Organisational measures"),
        blocks.table([pgettext("against a risk", "Measure"), _("Status"), _("Note")], rows),
    )
    if len(rows) < len(tasks):
        printed.append(blocks.gap(_("the status of each organisational measure")))
    return printed


def _readiness(sources: Sources) -> list[Block]:
    """An answer that sees no gap is an opinion, so the reader is sent to the evidence instead."""
    given = {key: sources.answers[key] for key in _READINESS if key in sources.answers}
    rows = [
        (
            blocks.cell(_(LABELS[key]), _("The team named a gap here") if answer == "gap" else ""),
            _(_READINESS[key]),
        )
        for key, answer in given.items()
    ]
    if not rows:
        return []
    said = (selectors.answer_in_full(sources.cycle, key, sources.submitted_at)[1] for key in given)
    notes = dict.fromkeys(answer.partition("\n")[2] for answer in said)
    if "gap" in given.values():
        view = _(
            "The team went through these at the start, and marked the gaps shown below. That is "
            "its own view, and not evidence."
        )
    else:
        view = _(
            "The team went through these at the start, and saw no gap. That is its own view, and "
            "not evidence."
        )
    return [
        blocks.heading(_("The seven requirements of trustworthy AI")),
        blocks.text(view),
        blocks.table([_("Requirement"), _("Where this file deals with it")], rows, detailed=[0]),
        *(blocks.text(note) for note in notes if note),
    ]


readiness = Part(_readiness, answers(*_READINESS).links)


@part([N_("Stakeholders"), "stakeholders"])
def stakeholders(sources: Sources) -> list[Block]:
    rows = [
        (
            shown_entry(sources.cycle, stakeholder.title),
            stakeholder.get_kind_display(),
            f"{stakeholder.get_involvement_display()}. {shown_entry(sources.cycle, stakeholder.engagement)}",
        )
        for stakeholder in selectors.stakeholders(sources.cycle)
    ]
    return blocks.titled(
        _("Stakeholders"),
        blocks.table(
            [
                _("Stakeholder"),
                pgettext("of a stakeholder", "Part"),
                pgettext("with a stakeholder", "Engagement"),
            ],
            rows,
        ),
    )


def enclosed(kind: str, *, reprinted: bool = False) -> Part:
    """Another of the documents, which is embedded in this one's PDF."""

    def label() -> str:
        return str(Document.Kind(kind).label)

    def build(sources: Sources) -> list[Block]:
        other, place = sources.enclosed.get(kind), blocks.late(f"enclosure.{kind}")
        if other is None:
            return [blocks.absent(_("This role and class do not call for it."), label())]
        if other.gaps:
            return [blocks.gap(_("the “{label}”, which has gaps of its own").format(label=label()))]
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
