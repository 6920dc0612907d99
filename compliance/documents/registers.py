"""Parts that present the risks, the measures, the readiness answers and the stakeholders."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_
from django.utils.translation import pgettext

from compliance.documents.labels import LABELS
from compliance.documents.outline import Part, answers, part
from compliance.documents.sources import Sources
from fairbridge import selectors
from fairbridge.core.wording import in_sentence, shown
from fairbridge.models import Risk
from fairbridge.selectors import shown_entry
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.text import labelled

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
        labelled(shown_entry(sources.cycle, risk.title), risk.withdrawn)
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
