"""A provider's report under Art 73, and a buyer's under Art 26(5).

The Act lists no headings for either, so these follow from what each must establish.
"""

from collections.abc import Callable

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_
from django.utils.translation import ngettext, pgettext

from compliance import selectors
from compliance.documents import evidence
from compliance.documents.days import dated
from compliance.documents.outline import Item, Link, Outline, Part, part, stated
from compliance.documents.sources import Sources
from compliance.suppliers.selectors import papers
from experimenter.monitoring.models import Assessment, Incident, IncidentUpdate
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.text import semicolons


def _link(sources: Sources) -> Link:
    return [_("The incident's record"), "incident", sources.subject]


def _assessed(build: Callable[[Sources, Assessment], list[Block]]) -> Part:
    def checked(sources: Sources) -> list[Block]:
        assessment = sources.incident.assessment
        if assessment and assessment.serious:
            return build(sources, assessment)
        return [blocks.gap(_("a decision that this incident is serious"))]

    return part(_link)(checked)


def _release(sources: Sources) -> tuple[str, str]:
    release = sources.incident.release
    return _("Release"), _("{number}, “{name}”, recorded on {day:%Y-%m-%d}").format(
        number=release.number, name=release.name, day=release.created
    )


def _provider(sources: Sources) -> list[Block]:
    return [blocks.facts([(_("Provider"), sources.said("provider")), _release(sources)])]


@part(_link)
def _event(sources: Sources) -> list[Block]:
    incident = sources.incident
    return [
        blocks.facts(
            [
                (_("In brief"), incident.facts.summary),
                (_("What happened"), incident.facts.description),
                (_("Who was affected"), incident.facts.affected or _("Not recorded")),
                (_("When"), dated(incident.facts.occurred_on) or _("Not known")),
            ]
        )
    ]


@_assessed
def _kind(sources: Sources, assessment: Assessment) -> list[Block]:
    return [
        blocks.facts(
            [(_("Type"), "\n".join(assessment.harm_labels)), (_("Why it is serious"), assessment.reason)]
        )
    ]


@_assessed
def _deadline(sources: Sources, assessment: Assessment) -> list[Block]:
    latest = ngettext(
        "{day:%Y-%m-%d}, which is {days} day later. The duty is to report at once.",
        "{day:%Y-%m-%d}, which is {days} days later. The duty is to report at once.",
        assessment.days or 0,
    ).format(day=sources.incident.deadline, days=assessment.days)
    incident = sources.incident
    rows = [(_("First known on"), dated(incident.facts.aware_on)), (_("Last day to report"), latest)]
    return [blocks.facts([*rows, *_redatings(incident)])]


def _redatings(incident: Incident) -> list[tuple[str, str]]:
    rows, known = [], incident.aware_on
    for correction in incident.corrections.all():
        if correction.aware_on != known:
            why = _("The day was recorded as {known:%Y-%m-%d} until {day:%Y-%m-%d}. {reason}").format(
                known=known, day=correction.created, reason=correction.reason
            )
            rows.append((pgettext("date was corrected", "Corrected"), why))
        known = correction.aware_on
    return rows


@_assessed
def _urgency(sources: Sources, assessment: Assessment) -> list[Block]:
    reasons = []
    if assessment.widespread:
        reasons.append(_("It is a widespread infringement."))
    if Assessment.Harm.INFRASTRUCTURE in assessment.harms:
        reasons.append(_("It disrupted critical infrastructure."))
    if reasons:
        return [blocks.text(" ".join([*reasons, _("At most 2 days are allowed.")]))]
    return [
        blocks.absent(
            _(
                "The assessment records no widespread infringement, and no disruption of critical "
                "infrastructure."
            )
        )
    ]


def _nobody_died(sources: Sources) -> str:
    assessment = sources.incident.assessment
    if assessment and Assessment.Harm.DEATH not in assessment.harms:
        return _("The assessment records no death.")
    return ""


def _not_a_deployer(sources: Sources) -> str:
    return (
        ""
        if "deployer" in sources.classification.roles
        else _("The organisation is not a deployer of the system.")
    )


def _is_complete(sources: Sources) -> bool:
    statement = sources.statements.get("outstanding")
    return bool(statement and not statement.applies)


@part()
def _stage(sources: Sources) -> list[Block]:
    words = (
        _("This report is complete.")
        if _is_complete(sources)
        else _("This is an initial, incomplete report.")
    )
    return [blocks.text(words)] if "outstanding" in sources.statements else []


def printed_entries(sources: Sources) -> list[tuple[IncidentUpdate, IncidentUpdate | None]]:
    """The steps that the report tells of, each with its withdrawal if it has one."""
    incident, steps = sources.incident, [IncidentUpdate.Step.FINDING, IncidentUpdate.Step.ACTION]
    if not incident.is_buyers:
        return [entry for entry in incident.entries if entry[0].step in steps]
    steps.append(IncidentUpdate.Step.SUPPLIER)
    # Recording that this very report was sent must not supersede it. So a notice to the authority is
    # printed if it came before the first version, or if one that did has been withdrawn.
    issued = selectors.versions(sources.cycle, OUTLINE.kind, incident.number)
    reports = [entry for entry in incident.entries if entry[0].step == IncidentUpdate.Step.REPORTED]
    early = [entry for entry in reports if not issued or entry[0].seq < issued[0].seq]
    shown = reports if any(withdrawal for _update, withdrawal in early) else early
    return [entry for entry in incident.entries if entry[0].step in steps or entry in shown]


def _steps(step: str, otherwise: Callable[[Sources], Block], heading: str = "") -> Part:
    def build(sources: Sources) -> list[Block]:
        entries = [entry for entry in printed_entries(sources) if entry[0].step == step]
        rows = [(dated(update.day), update.text) for update, withdrawal in entries if withdrawal is None]
        withdrawn = [
            blocks.note(
                _("An entry dated {day:%Y-%m-%d} was withdrawn on {other_day:%Y-%m-%d}. {text}").format(
                    day=update.day, other_day=withdrawal.day, text=withdrawal.text
                )
            )
            for update, withdrawal in entries
            if withdrawal
        ]
        told = blocks.facts(rows) if rows else otherwise(sources)
        return [*([blocks.heading(_(heading))] if heading else []), told, *withdrawn]

    return part(_link)(build)


def _updates(step: str, lacking: str) -> Part:
    def otherwise(sources: Sources) -> Block:
        if _is_complete(sources):
            return blocks.gap(_(lacking))
        return blocks.text(_("Nothing is recorded yet. It will follow this initial report."))

    return _steps(step, otherwise)


def _facts(sources: Sources) -> list[tuple[str, str]]:
    incident = sources.incident
    return [
        (
            _("Incident"),
            _("Number {number}: {summary}").format(number=incident.number, summary=incident.facts.summary),
        ),
        (_("Type"), semicolons(incident.assessment.harm_labels) if incident.assessment else ""),
        (_("First known on"), dated(incident.facts.aware_on)),
        (_("Last day to report"), "" if incident.is_buyers else dated(incident.deadline)),
        _release(sources),
    ]


OUTLINE = Outline(
    "incident_report",
    N_("Regulation (EU) 2024/1689, Article 73"),
    N_("For the authority, within 2, 10 or 15 days of learning of a serious incident."),
    [
        Item(
            "Art 73(1)",
            N_("Provider, system and authority"),
            evidence.identity,
            Part(_provider),
            stated("incident_provider", labelled=True).unless(
                lambda sources: sources.said("provider"), silently=True
            ),
            stated("authority", labelled=True),
        ),
        Item("Art 3(49)", N_("What happened"), _event, _kind),
        Item("Art 73(2) awareness", N_("Awareness and deadline"), _deadline),
        Item("Art 73(2) causation", N_("The link to the system"), stated("causation")),
        Item("Art 73(3)", N_("Widespread or critical"), _urgency),
        Item("Art 73(4)", N_("A death"), stated("death"), unless=_nobody_died),
        Item("Art 73(5)", N_("Initial or complete"), _stage, stated("outstanding", labelled=True)),
        Item(
            "Art 73(6) investigation",
            N_("Investigation and risk assessment"),
            _updates(
                IncidentUpdate.Step.FINDING,
                N_("a finding of the investigation, which a complete report needs"),
            ),
        ),
        Item(
            "Art 73(6) correction",
            N_("Corrective action"),
            _updates(IncidentUpdate.Step.ACTION, N_("a corrective action, which a complete report needs")),
        ),
        Item("Art 73(6) alteration", N_("Changes that could hamper the inquiry"), stated("alteration")),
        Item("Art 73(9)-(10)", N_("Other reporting regimes"), stated("other_regime")),
        Item("Art 26(5)", N_("Whom the deployer told"), stated("deployer_notices"), unless=_not_a_deployer),
        Item("Art 75(1a)", N_("The AI Office"), stated("ai_office")),
    ],
    facts=_facts,
    statutory=True,
)


def parties(sources: Sources) -> dict[str, str]:
    """What a buyer has recorded elsewhere of itself and its supplier. The keys are part of a digest."""
    held = papers(sources.cycle)
    return {
        N_("Deployer"): sources.said("deployer"),
        N_("Supplier"): held.supplier if held else sources.said("provider"),
        N_("Supplier's contact"): held.contact if held else "",
        N_("Product"): held.system if held else "",
    }


def _parties(sources: Sources) -> list[Block]:
    named = [(_(party), name) for party, name in parties(sources).items()]
    return [blocks.facts([*named, _release(sources)])]


def _unless_recorded(key: str, party: str) -> Part:
    return stated(key, labelled=True).unless(lambda sources: parties(sources)[party], silently=True)


@part(_link)
def _awareness(sources: Sources) -> list[Block]:
    incident = sources.incident
    return [blocks.facts([(_("First known on"), dated(incident.facts.aware_on)), *_redatings(incident)])]


@_assessed
def _out_of_reach(sources: Sources, assessment: Assessment) -> list[Block]:
    widespread = [_("It is a widespread infringement.")] if assessment.widespread else []
    duty = _(
        "The deployer's duty is to inform the provider and the authority at once. Only if it "
        "cannot reach the provider does Article 73 apply to it."
    )
    latest = ngettext(
        "The last day for that report is {day:%Y-%m-%d}, which is {days} day after the incident became "
        "known.",
        "The last day for that report is {day:%Y-%m-%d}, which is {days} days after the incident became "
        "known.",
        assessment.days or 0,
    ).format(day=sources.incident.deadline, days=assessment.days)
    return [blocks.text(" ".join([*widespread, duty, latest]))]


def _none_recorded(_sources: Sources) -> Block:
    return blocks.text(_("The deployer has recorded none."))


FOR_BUYER = Outline(
    OUTLINE.kind,
    N_("Regulation (EU) 2024/1689, Article 26(5)"),
    N_("For the authority, as soon as you have told the supplier of a serious incident."),
    [
        Item(
            "Art 26(5) parties",
            N_("Deployer, system, supplier and authority"),
            evidence.identity,
            Part(_parties),
            _unless_recorded("incident_deployer", N_("Deployer")),
            _unless_recorded("incident_provider", N_("Supplier")),
            stated("authority", labelled=True),
        ),
        Item("Art 3(49)", N_("What happened"), _event, _awareness, _kind),
        Item("Art 3(49) causation", N_("The link to the system"), stated("causation")),
        Item(
            "Art 3(49)(a)", N_("A death"), stated("death"), only_if=lambda sources: not _nobody_died(sources)
        ),
        Item(
            "Art 26(5) notices",
            N_("Whom the deployer told"),
            _steps(
                IncidentUpdate.Step.SUPPLIER,
                lambda _sources: blocks.gap(_("when you told the supplier, or how you tried to reach it")),
                N_("The supplier"),
            ),
            _steps(
                IncidentUpdate.Step.REPORTED,
                lambda _sources: blocks.text(_("This report is for the authority.")),
                N_("The authority"),
            ),
        ),
        Item(
            "Art 26(5) response",
            N_("What the deployer found and did"),
            _steps(IncidentUpdate.Step.FINDING, _none_recorded, N_("Findings")),
            _steps(IncidentUpdate.Step.ACTION, _none_recorded, N_("Corrective actions")),
        ),
        Item("Art 26(5) time", N_("The time to report"), _out_of_reach),
    ],
    facts=_facts,
    statutory=True,
)
