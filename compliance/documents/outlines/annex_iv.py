"""The technical documentation of Art 11, with one section for each item of Annex IV."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_

from compliance.documents import (
    causes,
    curation,
    evidence,
    modelling,
    operation,
    provider,
    registers,
    results,
    retraining,
    stress,
)
from compliance.documents.outline import Item, Outline, answers, fixed, stated
from compliance.documents.outlines.exemptions import internal_control
from compliance.documents.provider import if_required, otherwise
from compliance.documents.sources import Sources
from fairbridge.core.schema import Section
from fbd_engine.core import blocks


def _no_body(sources: Sources) -> str:
    return "" if provider.has_notified_body(sources) else _("No notified body took part.")


OUTLINE = Outline(
    "annex_iv",
    N_("Regulation (EU) 2024/1689, Article 11 and Annex IV"),
    N_("The whole record of how the system was designed, tested and controlled, for an authority."),
    [
        Item(
            "Annex IV 1(a)",
            N_("Purpose, provider and version"),
            answers("purpose"),
            stated("provider", "version"),
            retraining.version,
        ),
        Item("Annex IV 1(b)", N_("Interaction with other systems"), stated("interactions")),
        Item("Annex IV 1(c)", N_("Software versions and updates"), stated("software")),
        Item("Annex IV 1(d)", N_("Forms of supply"), stated("supply")),
        Item("Annex IV 1(e)", N_("Hardware"), stated("hardware")),
        Item("Annex IV 1(f)", N_("Product illustrations"), stated("product")),
        Item("Annex IV 1(g)", N_("The deployer's interface"), stated("interface")),
        Item("Annex IV 1(h)", N_("Instructions for use"), evidence.enclosed("instructions_for_use")),
        Item("Annex IV 2(a)", N_("Development methods"), stated("methods")),
        Item(
            "Annex IV 2(b)",
            N_("Design, and the people concerned"),
            answers(
                "affected_people",
                "vulnerable_groups",
                "alternatives_considered",
                "benefit_over_alternatives",
                "model_logic",
                "model_trade_offs",
            ),
            modelling.model,
            modelling.explanation,
            causes.justifications,
            modelling.leaderboard,
            registers.stakeholders,
        ),
        Item("Annex IV 2(c)", N_("Architecture and computing resources"), stated("architecture")),
        Item(
            "Annex IV 2(d)",
            N_("Data"),
            answers(Section.DATA, "label_source", "label_makers"),
            fixed(blocks.heading(N_("The dataset that was tested"))),
            results.dataset,
            stress.generated,
            results.representation,
            results.findings,
            answers(Section.FINDINGS),
            curation.log,
            curation.raters,
        ),
        Item("Annex IV 2(e)", N_("Human oversight"), answers(Section.OVERSIGHT, "reading_guidance")),
        Item(
            "Annex IV 2(f)", N_("Changes planned in advance"), stated("planned_changes"), retraining.compared
        ),
        Item(
            "Annex IV 2(g)",
            N_("Validation and testing"),
            results.procedure,
            provider.accuracy_threshold,
            results.in_full,
            causes.split,
            stress.in_full,
            fixed(blocks.heading(N_("Other tests"))),
            stated("robustness"),
            retraining.older_tests,
            fixed(
                blocks.note(
                    N_("The last part lists every run, with who started it and who approved the evidence.")
                )
            ),
        ),
        Item(
            "Annex IV 2(h)",
            N_("Cybersecurity"),
            stated("cybersecurity"),
            *if_required(
                stated(
                    "security_data_poisoning",
                    "security_model_poisoning",
                    "security_evasion",
                    "security_confidentiality",
                    "security_flaws",
                    "security_testing",
                )
            ),
        ),
        Item(
            "Annex IV 3",
            N_("Abilities, limits and control"),
            results.accuracy,
            answers(
                "model_limits", "keeps_learning", "reader_biases", "foreseeable_misuse", "unmitigable_harm"
            ),
            fixed(
                blocks.note(
                    N_(
                        "Section 2(g) gives each group's figures, 2(b) the inputs, 2(e) the arrangements "
                        "for oversight, and 5 the sources of risk."
                    )
                )
            ),
        ),
        Item(
            "Annex IV 4",
            N_("Why these metrics suit the system"),
            answers("accuracy_measure", "accuracy_metric", "accuracy_reason"),
            evidence.plan,
        ),
        Item(
            "Annex IV 5",
            N_("Risk management"),
            registers.risk_register,
            registers.measures,
            *if_required(provider.residual_risks),
            registers.readiness,
        ),
        Item("Annex IV 6", N_("Changes over the lifecycle"), operation.history),
        Item(
            "Annex IV 7",
            N_("Standards"),
            *if_required(
                stated("standard_en_18286", "standards_harmonised", "standards_other", "standards_solutions")
            ),
            otherwise(stated("standards")),
        ),
        Item(
            "Annex IV 8",
            N_("EU declaration of conformity"),
            evidence.enclosed("declaration_of_conformity", reprinted=True),
        ),
        Item(
            "Annex IV 9",
            N_("Monitoring after release"),
            operation.schedule,
            operation.response,
            evidence.limits,
            evidence.enclosed("post_market_plan"),
        ),
        Item("", N_("Classification and duties"), evidence.legal_class, evidence.duties, number="A"),
        Item(
            "",
            N_("The answers behind the class and the plan"),
            answers(Section.CLASSIFICATION, Section.PLAN),
            evidence.rule_packs,
            number="B",
        ),
        Item(
            "",
            N_("Quality management system (Art 17)"),
            stated(
                "quality_system",
                "quality_compliance",
                "quality_development",
                "quality_data",
                "quality_records",
                "quality_accountability",
            ),
            fixed(
                blocks.note(
                    N_(
                        "Section 5 covers risk management (Art 17(1)(g)). The plan embedded in section 9 "
                        "covers post-market monitoring and serious incidents (Art 17(1)(h) and (i))."
                    )
                )
            ),
            only_if=provider.is_required,
            number="C",
        ),
        Item(
            "",
            N_("Conformity and CE marking (Art 43 and 48)"),
            provider.procedure,
            stated("notified_body", labelled=True).unless(internal_control, silently=True),
            stated("certificate", labelled=True).unless(_no_body, silently=True),
            stated("ce_marking", labelled=True),
            provider.conformity,
            only_if=provider.is_required,
            number="D",
        ),
    ],
    numbered_by="Annex IV ",
    title=N_("Technical documentation"),
    statutory=True,
)
