"""The account of the data that Art 10 asks a provider to be able to give. It asks the team for nothing."""

from django.utils.translation import gettext_noop as N_

from compliance.documents import curation, deployer, evidence, results, stress
from compliance.documents.outline import Item, Outline, answers
from fairbridge.core.schema import Section

OUTLINE = Outline(
    "datasheet",
    N_("Where the data came from, who is in it and what it lacks"),
    N_("The origin, make-up and known faults of the data, with no rows."),
    [
        Item("Supports Art 10(2)(b)", N_("Origin and purpose"), answers("purpose", "data_origin")),
        Item("Supports Art 10(2)(e)", N_("What the data holds"), results.dataset, stress.generated),
        Item(
            "Supports Art 10(3)",
            N_("Who is in it"),
            answers("affected_people", "data_is_representative", "data_gaps"),
            results.representation,
        ),
        Item(
            "Supports Art 10(2)(c)",
            N_("Preparation and labels"),
            answers("data_preparation", "label_source", "label_makers", "base_rates"),
            deployer.suppliers_work(
                N_(
                    "The system was bought in. Preparing the data that it learned from is its "
                    "supplier's work, and is not described here."
                )
            ),
            curation.log,
            curation.raters,
        ),
        Item(
            "Supports Art 10(2)(a) and (d)",
            N_("How it was used"),
            answers("data_necessity"),
            deployer.suppliers_work(
                N_(
                    "The system was bought in. Choosing its inputs is its supplier's work, and is "
                    "not described here."
                )
            ),
            results.inputs,
        ),
        Item(
            "Supports Art 10(2)(f) and (g)",
            N_("Signs of bias, and the response"),
            results.findings,
            answers(Section.FINDINGS),
        ),
        Item(
            "Supports Art 4a and 10(2)(h)",
            N_("Sensitive data, and gaps"),
            answers(
                "grounds_with_data",
                "data_gap_remedy",
                "special_data_basis",
                "art_4a_conditions",
                "gdpr_exception",
            ),
            evidence.grounds,
        ),
    ],
    needs_run=True,
)
