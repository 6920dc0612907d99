"""What Art 13(3) has a provider tell its deployers."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_

from compliance.documents import evidence, modelling, provider, registers, results, retraining, stress
from compliance.documents.outline import Item, Outline, answers, fixed, part, stated
from compliance.documents.outlines import exemptions
from compliance.documents.provider import if_required
from compliance.documents.sources import Sources
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block


@part()
def _deployers_duties(sources: Sources) -> list[Block]:
    duties = [
        _("Use the system as these instructions say (Art 26(1))."),
        _("Give its oversight to people who have the competence, training and authority (Art 26(2))."),
        _("Keep the input data that you control relevant and sufficiently representative (Art 26(4))."),
        _(
            "Monitor it. If it may present a risk, suspend it, and tell the provider or distributor and "
            "the market surveillance authority. Report a serious incident at once, first to the provider "
            "(Art 26(5))."
        ),
        _("Keep the logs that you control for at least six months (Art 26(6))."),
        _("If you use it at the workplace, first tell the workers and their representatives (Art 26(7))."),
        _("Use these instructions in any data protection impact assessment (Art 26(9))."),
    ]
    if sources.holds("annex3_about_people"):
        duties += [
            _(
                "Tell people when it makes or assists a decision about them, and explain an adverse "
                "decision on request (Art 26(11) and 86)."
            ),
            _("Assess its impact on fundamental rights before first use (Art 27).")
            if sources.holds("annex3_5b", "annex3_5c")
            else _(
                "If you are a public body or provide a public service, assess its impact on "
                "fundamental rights before first use (Art 27)."
            ),
            _("If you are a public authority or act for one, register your use (Art 26(8) and 49(3))."),
        ]
    return [
        blocks.heading(_("The main duties that the AI Act gives a deployer")),
        blocks.bullets(duties),
    ]


OUTLINE = Outline(
    "instructions_for_use",
    N_("Regulation (EU) 2024/1689, Article 13"),
    N_("What deployers need to know in order to use and oversee the system."),
    [
        Item(
            "Art 13(3)(a)",
            N_("The provider"),
            stated("provider", labelled=True),
            stated("representative", labelled=True).unless(exemptions.established_in_eu),
        ),
        Item(
            "Art 13(3)(b)(i)",
            N_("Intended purpose"),
            answers("purpose", "affected_people"),
            stated("version", labelled=True),
            retraining.version,
        ),
        Item(
            "Art 13(3)(b)(ii)",
            N_("Accuracy, robustness and security"),
            results.accuracy,
            provider.accuracy_threshold,
            *if_required(fixed(blocks.heading(N_("Limits, robustness and security")))),
            evidence.limits,
            answers("model_limits"),
            stated("robustness", "cybersecurity"),
            retraining.older_tests,
            *if_required(stated("security_testing", labelled=True)),
            stress.in_brief,
        ),
        Item(
            "Art 13(3)(b)(iii)",
            N_("Situations that put people at risk"),
            answers("foreseeable_misuse"),
            registers.harms,
        ),
        Item("Art 13(3)(b)(iv)", N_("Explaining the output"), stated("explanations"), modelling.explanation),
        Item("Art 13(3)(b)(v)", N_("Performance for particular groups"), results.by_group),
        Item(
            "Art 13(3)(b)(vi)",
            N_("Inputs and data"),
            answers("data_origin", "data_necessity", "data_is_representative", "data_gaps"),
            results.inputs,
            *provider.inputs(stated("inputs_described", labelled=True)),
        ),
        Item(
            "Art 13(3)(b)(vii)",
            N_("Reading the output"),
            answers("model_logic", "reader_biases", "reading_guidance"),
            stated("interface", labelled=True),
        ),
        Item("Art 13(3)(c)", N_("Changes planned in advance"), stated("planned_changes")),
        Item(
            "Art 13(3)(d)",
            N_("Human oversight"),
            answers("human_review", "overseer_powers", "oversight_arrangements"),
            fixed(blocks.note(N_("Sections 5 and 8 describe the aids to interpreting the output."))),
        ),
        Item(
            "Art 13(3)(e)",
            N_("Resources, lifetime and maintenance"),
            stated("hardware", "software", "lifetime"),
        ),
        Item("Art 13(3)(f)", N_("Logs"), stated("logs")),
        Item(
            "",
            N_("Steps for the deployer"),
            stated("steps_before", "steps_each_case", "steps_regularly", "steps_stopping"),
            _deployers_duties,
            only_if=provider.is_required,
        ),
    ],
    statutory=True,
)
