"""The sentences of an explanation of one decision. Some go into the letter to the person."""

from fbd_engine.core.language import gettext_noop as _

SENTENCES = {
    # Refusals.
    "only_scores": _(
        "Only this system's answers are known here, and they cannot show what led to one. "
        "Add the model itself, or ask its supplier."
    ),
    "too_many_inputs": _("This model has {count:,} inputs, and at most {most:,} can be explained."),
    "no_others": _("A case is explained by comparing it with others. Give a table with more rows."),
    "other_score": _(
        "The model gives this case a score of {score:.6g}, but {recorded:.6g} was recorded, so it cannot "
        "explain it. Check that this model made the decision, and that the case's details have not changed."
    ),
    "other_decision": _(
        "The model decides “{decision}” for this case, and the opposite was recorded, so it cannot explain "
        "it. A person may have overruled it, another model may have decided, or the case's details changed."
    ),
    # What decided the case, beside its score.
    "rule_by_group": _("How a score becomes a decision depends on the person's {columns:quoted}."),
    "infers_group": _(
        "The system guesses from the other details which protected group a person belongs to, and adjusts "
        "the score by that guess."
    ),
    "by_lot": _("This decision was drawn by lot, with a {chance:.0%} chance of being favourable."),
    "for_review": _("The score is close enough to the cutoff for the case to go to a person."),
    # Warnings.
    "other_system": _(
        "The decision that this row records was made by another system, so this does not explain it."
    ),
    "unlearned": _("The model did not learn this case's value of {columns:quoted}, and ignores it."),
    "few_others": _("The other rows number only {count}, which is too few to show what is usual."),
}
