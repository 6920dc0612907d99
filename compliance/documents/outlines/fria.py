"""The deployer's assessment under Art 27."""

from django.utils.translation import gettext_noop as N_

from compliance.documents import causes, deployer, evidence, operation, registers, results, stress
from compliance.documents.outline import Item, Outline, answers, fixed, stated
from fbd_engine.core import blocks

OUTLINE = Outline(
    "fria",
    N_("Regulation (EU) 2024/1689, Article 27"),
    N_("The deployer's account of whose rights the system could harm, and of what protects them."),
    [
        Item(
            "Art 27(1)(a)",
            N_("Where the system is used"),
            answers("purpose"),
            stated("deployer", "processes"),
            deployer.supplier,
        ),
        Item("Art 27(1)(b)", N_("Period and frequency of use"), stated("period")),
        Item(
            "Art 27(1)(c)",
            N_("People and groups affected"),
            answers("affected_people", "vulnerable_groups"),
            evidence.grounds,
            answers("data_gap_remedy"),
            registers.stakeholders,
        ),
        Item(
            "Art 27(1)(d)",
            N_("Risks of harm to them"),
            deployer.harms,
            fixed(blocks.heading(N_("What is known of the system"))),
            deployer.supplier_information,
            answers("model_limits", "foreseeable_misuse", "unmitigable_harm"),
            results.by_group,
            causes.justifications,
            causes.split,
            stress.in_brief,
        ),
        Item(
            "Art 27(1)(e)",
            N_("Human oversight in practice"),
            answers("human_review", "overseer_powers", "oversight_arrangements", "reading_guidance"),
            deployer.duties("duty_use", "duty_overseers"),
        ),
        Item(
            "Art 27(1)(f)",
            N_("If the risks come true"),
            stated("governance", labelled=True),
            answers("redress_options", "complaints_process"),
            operation.schedule,
            operation.response,
            registers.responses,
            deployer.duties("duty_report", "duty_notice", "duty_explanation"),
            registers.measures,
        ),
        Item(
            "Art 27(2)",
            N_("Earlier assessments, and updates"),
            stated("earlier_assessments"),
            fixed(
                blocks.note(
                    N_("A change to any element makes a new version. The last part lists the earlier ones.")
                )
            ),
        ),
        Item(
            "Art 27(3)",
            N_("Notice to the authority"),
            stated("notification"),
            fixed(
                blocks.note(
                    N_(
                        "The authority must be told on the AI Office's template. This document is not "
                        "that template."
                    )
                )
            ),
        ),
        Item("Art 27(4)", N_("Data protection impact assessment"), stated("dpia")),
    ],
    statutory=True,
    facts=deployer.supplier_facts,
)
