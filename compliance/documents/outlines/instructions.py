"""What Art 13(3) has a provider tell its deployers."""

from compliance.documents import evidence, modelling, provider, results, retraining, stress
from compliance.documents.outline import Item, Outline, answers, fixed, part, stated
from compliance.documents.outlines import exemptions
from compliance.documents.provider import if_required
from compliance.documents.sources import Sources
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block


@part()
def _deployers_duties(sources: Sources) -> list[Block]:
    duties = [
        "Use the system as these instructions say (Art 26(1)).",
        "Give its oversight to people who have the competence, training and authority (Art 26(2)).",
        "Keep the input data that you control relevant and sufficiently representative (Art 26(4)).",
        "Monitor it. If it may present a risk, suspend it, and tell the provider or distributor and the "
        "market surveillance authority. Report a serious incident at once, first to the provider "
        "(Art 26(5)).",
        "Keep the logs that you control for at least six months (Art 26(6)).",
        "If you use it at the workplace, first tell the workers and their representatives (Art 26(7)).",
        "Use these instructions in any data protection impact assessment (Art 26(9)).",
    ]
    if sources.holds("annex3_about_people"):
        duties += [
            "Tell people when it makes or assists a decision about them, and explain an adverse decision on "
            "request (Art 26(11) and 86).",
            "Assess its impact on fundamental rights before first use (Art 27)."
            if sources.holds("annex3_5b", "annex3_5c")
            else "If you are a public body or provide a public service, assess its impact on fundamental "
            "rights before first use (Art 27).",
            "If you are a public authority or act for one, register your use (Art 26(8) and 49(3)).",
        ]
    return [
        blocks.heading("The main duties that the AI Act gives a deployer"),
        blocks.bullets(duties),
    ]


OUTLINE = Outline(
    "instructions_for_use",
    "Regulation (EU) 2024/1689, Article 13",
    "What deployers need to know in order to use and oversee the system.",
    [
        Item(
            "Art 13(3)(a)",
            "The provider",
            stated("provider", labelled=True),
            stated("representative", labelled=True).unless(exemptions.established_in_eu),
        ),
        Item(
            "Art 13(3)(b)(i)",
            "Intended purpose",
            answers("purpose", "affected_people"),
            stated("version", labelled=True),
            retraining.version,
        ),
        Item(
            "Art 13(3)(b)(ii)",
            "Accuracy, robustness and security",
            results.accuracy,
            provider.accuracy_threshold,
            *if_required(fixed(blocks.heading("Limits, robustness and security"))),
            evidence.limits,
            answers("model_limits"),
            stated("robustness", "cybersecurity"),
            retraining.older_tests,
            *if_required(stated("security_testing", labelled=True)),
            stress.in_brief,
        ),
        Item(
            "Art 13(3)(b)(iii)",
            "Situations that put people at risk",
            answers("foreseeable_misuse"),
            evidence.harms,
        ),
        Item("Art 13(3)(b)(iv)", "Explaining the output", stated("explanations"), modelling.explanation),
        Item("Art 13(3)(b)(v)", "Performance for particular groups", results.by_group),
        Item(
            "Art 13(3)(b)(vi)",
            "Inputs and data",
            answers("data_origin", "data_necessity", "data_is_representative", "data_gaps"),
            results.inputs,
            *provider.inputs(stated("inputs_described", labelled=True)),
        ),
        Item(
            "Art 13(3)(b)(vii)",
            "Reading the output",
            answers("model_logic", "reader_biases", "reading_guidance"),
            stated("interface", labelled=True),
        ),
        Item("Art 13(3)(c)", "Changes planned in advance", stated("planned_changes")),
        Item(
            "Art 13(3)(d)",
            "Human oversight",
            answers("human_review", "overseer_powers", "oversight_arrangements"),
            fixed(blocks.note("Sections 5 and 8 describe the aids to interpreting the output.")),
        ),
        Item(
            "Art 13(3)(e)", "Resources, lifetime and maintenance", stated("hardware", "software", "lifetime")
        ),
        Item("Art 13(3)(f)", "Logs", stated("logs")),
        Item(
            "",
            "Steps for the deployer",
            stated("steps_before", "steps_each_case", "steps_regularly", "steps_stopping"),
            _deployers_duties,
            only_if=provider.is_required,
        ),
    ],
    statutory=True,
)
