"""Parts that present the class, the plan and the registers, for any document to use."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_
from django.utils.translation import pgettext

from compliance.core.editions import Section
from compliance.documents import history
from compliance.documents.days import dated
from compliance.documents.outline import Link, Part, classification_link, part
from compliance.documents.sources import Sources
from compliance.models import Document
from compliance.retraining.selectors import assessed_run
from experimenter.core.reports.phrases import limit_text
from experimenter.models import Run
from fairbridge import selectors
from fairbridge.core.advice import STANCES, source_in_words
from fairbridge.core.classification import DISCLAIMER
from fairbridge.core.results import Why
from fairbridge.core.wording import in_sentence, shown
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.text import capital, listed, semicolons


def plan_link(sources: Sources) -> Link:
    return [_("Plan"), "plan-version", sources.plan.version]


def cited(why: Why) -> str:
    return f"{shown(why['says'])} [{source_in_words(why)}]"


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
            [*((version, semicolons(packs)) for version, packs in titles.items()), (_("Digest"), digest)]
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
