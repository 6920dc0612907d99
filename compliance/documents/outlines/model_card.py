"""A short technical account of the model. It asks the team for nothing."""

from django.utils.translation import gettext_noop as N_

from compliance.documents import evidence, modelling, provider, registers, results, stress
from compliance.documents.outline import Item, Outline, answers

OUTLINE = Outline(
    "model_card",
    N_("What the model is for, how it was tested and where it falls short"),
    N_("A short technical account of the model, for those who might use or build on it."),
    [
        Item(
            "Supports Annex IV 2(b)",
            N_("The model"),
            answers("model_logic", "keeps_learning"),
            modelling.model,
            modelling.explanation,
        ),
        Item(
            "Supports Art 13(3)(b)(i) and (iii)",
            N_("Intended use, and misuse"),
            answers("purpose", "affected_people", "foreseeable_misuse"),
        ),
        Item(
            "Supports Annex IV 2(d)",
            N_("Data"),
            answers("data_origin", "label_source", "label_makers", "data_is_representative", "data_gaps"),
            results.procedure,
            stress.generated,
        ),
        Item("Supports Annex IV 4", N_("Metrics and groups"), evidence.limits, evidence.grounds),
        Item(
            "Supports Art 13(3)(b)(ii) and (v)",
            N_("Performance"),
            results.accuracy,
            provider.accuracy_threshold,
            results.by_group,
            stress.in_brief,
        ),
        Item(
            "Supports Annex IV 3",
            N_("Trade-offs, limits and risks"),
            answers("model_trade_offs", "model_limits", "reading_guidance"),
            registers.harms,
        ),
    ],
    needs_run=True,
)
