"""The controller's assessment under GDPR Art 35. It shares its answers and statements with the FRIA."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_

from compliance.documents import deployer, evidence, registers
from compliance.documents.outline import Item, Outline, answers, fixed, stated
from compliance.documents.sources import Sources
from fbd_engine.core import blocks


def _is_reviewed(sources: Sources) -> str:
    words = _(
        "The team says that a person reviews every output before it takes effect. Art 22 applies all "
        "the same if that review only confirms the output."
    )
    return words if sources.answers.get("human_review") == "every" else ""


def _facts(sources: Sources) -> list[tuple[str, str]]:
    return [(_("AI Act class"), evidence.class_in_words(sources)), *deployer.supplier_facts(sources)]


OUTLINE = Outline(
    "dpia",
    N_("Regulation (EU) 2016/679, Articles 22, 35 and 36"),
    N_(
        "The controller's account of the personal data used, the risks to people, and the safeguards. It "
        "is one way to make the assessment that the GDPR asks for."
    ),
    [
        Item(
            "Art 35(7)(a)",
            N_("The processing and its purposes"),
            answers("purpose", "affected_people", "vulnerable_groups"),
            stated("deployer", "processes", "period", "personal_data", "data_flows", "lawful_basis"),
        ),
        Item(
            "Art 35(7)(b)",
            N_("Necessity and proportionality"),
            answers("alternatives_considered", "benefit_over_alternatives", "data_necessity"),
            answers("special_data_basis", "art_4a_conditions", "gdpr_exception"),
            stated("minimisation", labelled=True),
        ),
        Item(
            "Art 35(7)(c)",
            N_("Risks to people's rights and freedoms"),
            stated("privacy_risks", labelled=True),
            deployer.harms,
            deployer.supplier_information,
        ),
        Item(
            "Art 35(7)(d)",
            N_("Measures and safeguards"),
            stated("data_safeguards", "governance"),
            answers("human_review", "overseer_powers", "oversight_arrangements"),
            answers("redress_options", "complaints_process"),
            registers.responses,
            registers.measures,
        ),
        Item(
            "Art 22", N_("Decisions that no person reviews"), stated("automated_basis"), unless=_is_reviewed
        ),
        Item(
            "Art 35(2) and (9)",
            N_("Advice, and the views of those affected"),
            stated("officer_advice", labelled=True),
            registers.stakeholders,
        ),
        Item(
            "Art 35(11) and 36",
            N_("The risk that remains"),
            stated("remaining_risk"),
            fixed(
                blocks.note(
                    N_(
                        "If a high risk remains, the data protection authority must be consulted before "
                        "the processing starts. The assessment must be reviewed when the risk changes."
                    )
                )
            ),
        ),
    ],
    # A fairness verdict at its head would read as a verdict on data protection.
    brief=True,
    facts=_facts,
    voluntary=False,
    offered_if=("duty_gdpr_dpia", "duty_gdpr_dpia_likely", "gdpr_automated_decisions"),
)
