"""How a deployer meets Art 26. The Act prescribes no such record, so its sections follow the duties."""

from dataclasses import replace

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_

from compliance import backing
from compliance.documents import deployer, evidence, operation, registers, results
from compliance.documents.outline import Item, Outline, answers, fixed, stated
from compliance.documents.sources import Sources
from fbd_engine.core import blocks


def _facts(sources: Sources) -> list[tuple[str, str]]:
    return [*deployer.supplier_facts(sources), (_("Duties"), deployer.duties_in_brief(sources))]


OUTLINE = Outline(
    "deployer_record",
    N_("Regulation (EU) 2024/1689, Article 26"),
    N_("Who meets each of the deployer's duties, since when, and on what evidence."),
    [
        Item(
            "Art 26(1)",
            N_("The system and its use"),
            answers("purpose"),
            stated("deployer", "processes"),
            deployer.supplier,
            deployer.files(backing.PAPER),
        ),
        Item(
            "Art 26",
            N_("Each duty, and its evidence"),
            deployer.duties(),
            deployer.files(backing.DUTY),
            fixed(
                blocks.note(N_("The evidence is as the team describes it. The product has not inspected it."))
            ),
            registers.measures,
        ),
        Item(
            "Art 26(2)",
            N_("Human oversight"),
            answers(
                "human_review",
                "overseer_powers",
                "oversight_arrangements",
                "reader_biases",
                "reading_guidance",
            ),
        ),
        Item(
            "Art 26(11) and 86",
            N_("The people affected"),
            answers("affected_people", "vulnerable_groups", "redress_options", "complaints_process"),
            registers.stakeholders,
        ),
        Item(
            "Art 26(5)",
            N_("Risks"),
            deployer.harms,
            registers.responses,
            answers("foreseeable_misuse", "unmitigable_harm"),
        ),
        Item(
            "",
            N_("The deployer's own test"),
            results.outcome,
            # With no run, a list of untested grounds must not mark the test as evidenced.
            replace(evidence.grounds, is_evidence=False),
            answers("data_gap_remedy"),
        ),
        Item("Art 26(5)", N_("Monitoring"), operation.schedule, operation.response),
        Item("Art 6", N_("Why these duties apply"), evidence.legal_class),
    ],
    voluntary=False,
    facts=_facts,
)
