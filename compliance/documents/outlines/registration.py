"""What goes into the EU database under Art 49, and the record that Art 6(4) asks for."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_

from compliance.documents import evidence, results
from compliance.documents.outline import Item, Outline, answers, classification_link, part, stated
from compliance.documents.outlines.exemptions import closed_section, established_in_eu, internal_control
from compliance.documents.sources import Sources
from fairbridge import selectors
from fairbridge.core.wording import in_sentence
from fairbridge.selectors import shown_entry
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block


def _unless_derogated(sources: Sources) -> str:
    due = "derogation_record" in sources.classification.documents
    return "" if due else _("It is for a provider that relies on Art 6(3).")


def _unless_deployer(sources: Sources) -> str:
    due = sources.holds("duty_deployer_registration")
    return "" if due else _("It is for a deployer that is a public authority, or acts for one.")


def _unless_provider(sources: Sources) -> str:
    # An organisation's own pack may call for registration, and then this is the section to fill.
    due = sources.holds("duty_registration") or (_unless_derogated(sources) and _unless_deployer(sources))
    return "" if due else _("It is for the provider of a high-risk system.")


def _no_certificate(sources: Sources) -> str:
    body = sources.statements.get("notified_body")
    without = _("No notified body has issued a certificate.") if body and not body.applies else ""
    return closed_section(sources) or internal_control(sources) or without


def _where(sources: Sources) -> list[tuple[str, str]]:
    place = _("The EU database")
    if sources.holds("annex3_2") and not sources.holds("annex3_about_people"):
        place = _("The national register, since the system is for critical infrastructure (Art 49(5))")
    elif closed_section(sources):
        place = _("The closed section of the EU database (Art 49(4))")
    return [
        (
            _("To be entered in"),
            _("{place}. Issuing this sheet does not register the system.").format(place=place),
        )
    ]


@part(classification_link(), is_evidence=True)
def _conditions(sources: Sources) -> list[Block]:
    reasons = [why for why in sources.classification.reasons if "Art 6(3)(" in why["source"]]
    return [blocks.bullets(evidence.cited(why) for why in reasons)]


@part([N_("Risk register"), "risks"])
def _assessment(sources: Sources) -> list[Block]:
    risks = [
        _("{risk} (with measures: {rating})").format(
            risk=shown_entry(sources.cycle, risk.title), rating=in_sentence(risk.residual_rating)
        )
        for risk in selectors.risks(sources.cycle)
    ]
    return [
        blocks.text(_("The team's risk register lists these risks to people's rights:")),
        blocks.bullets(risks),
    ]


def _parties(section: str) -> list[Item]:
    return [
        Item(f"Annex VIII {section} 1", N_("The provider"), stated("provider")),
        Item(f"Annex VIII {section} 2", N_("Who registers for the provider"), stated("submitter")),
        Item(
            f"Annex VIII {section} 3",
            N_("Authorised representative"),
            stated("representative"),
            unless=established_in_eu,
        ),
        Item(
            f"Annex VIII {section} 4",
            N_("Trade name and reference"),
            evidence.identity,
            stated("version", labelled=True),
        ),
    ]


OUTLINE = Outline(
    "registration",
    N_("Regulation (EU) 2024/1689, Articles 6(4) and 49, and Annex VIII"),
    N_("The entries for the EU database, with the record of an Art 6(3) derogation where one is relied on."),
    [
        *_parties("A"),
        Item(
            "Annex VIII A 5",
            N_("Purpose, components and functions"),
            answers("purpose"),
            stated("architecture", labelled=True),
        ),
        Item(
            "Annex VIII A 6",
            N_("Inputs and logic"),
            answers("model_logic"),
            results.inputs,
            unless=closed_section,
        ),
        Item("Annex VIII A 7", N_("Status"), stated("market_status")),
        Item(
            "Annex VIII A 8",
            N_("Notified body's certificate"),
            stated("notified_body"),
            unless=lambda sources: closed_section(sources) or internal_control(sources),
        ),
        Item("Annex VIII A 9", N_("Scan of the certificate"), stated("certificate"), unless=_no_certificate),
        Item("Annex VIII A 10", N_("Member States"), stated("member_states")),
        Item(
            "Annex VIII A 11",
            N_("EU declaration of conformity"),
            evidence.enclosed("declaration_of_conformity"),
            unless=closed_section,
        ),
        Item(
            "Annex VIII A 12",
            N_("Instructions for use"),
            evidence.enclosed("instructions_for_use"),
            unless=closed_section,
        ),
        Item("Annex VIII A 13", N_("More information"), stated("website"), unless=closed_section),
        *_parties("B"),
        Item("Annex VIII B 5", N_("Intended purpose"), answers("purpose")),
        Item("Annex VIII B 6", N_("Conditions relied on"), _conditions),
        Item("Annex VIII B 8", N_("Status"), stated("market_status")),
        Item("Annex VIII C 1", N_("The deployer"), stated("deployer")),
        Item("Annex VIII C 2", N_("Who registers for the deployer"), stated("deployer_submitter")),
        Item("Annex VIII C 3", N_("The provider's entry"), stated("provider_entry")),
        Item(
            "Annex VIII C 4",
            N_("Findings of the fundamental rights impact assessment"),
            _assessment,
            results.outcome,
            unless=closed_section,
        ),
        Item(
            "Annex VIII C 5",
            N_("Summary of the data protection impact assessment"),
            stated("dpia"),
            unless=closed_section,
        ),
        Item(
            "Art 6(3) and 6(4)",
            N_("Record of why the system is not high-risk"),
            answers("purpose", "areas", "minor_tasks", "shapes_decision", "profiles_people"),
            stated("derogation", labelled=True),
            evidence.legal_class,
            unless=_unless_derogated,
            number="R",
        ),
    ],
    numbered_by="Annex VIII ",
    groups=(
        ("Annex VIII A", N_("The provider's entry for a high-risk system"), _unless_provider),
        ("Annex VIII B", N_("The provider's entry for a system that is not high-risk"), _unless_derogated),
        ("Annex VIII C", N_("The deployer's entry"), _unless_deployer),
    ),
    voluntary=False,
    facts=_where,
    statutory=True,
)
