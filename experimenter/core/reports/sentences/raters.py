from typing import NotRequired, TypedDict

from experimenter.core.observations.naming import named
from experimenter.core.reports import phrases
from experimenter.core.reports.words import OF_OUTCOMES, Pair, Words
from experimenter.core.stats.results import Check
from fbd_engine.core.language import gettext, ngettext_noop
from fbd_engine.core.language import gettext_noop as _

SENTENCES = {
    # Names.
    "agreement_title": _("Agreement between raters"),
    "rater_bias_title": _("Bias of rater groups"),
    "model_judge_title": _("Model judge against people"),
    "numbered": _("Rater {number}"),
    "all_items": _("all items"),
    "majority": _("Majority of all people"),
    "group_majority": _("Majority where {column} is {label}"),
    "model_judge": _("The model judge {judge}"),
    "model_side": _("the model “{judge}”"),
    "people_side": _("people"),
    "first_side": _("raters with {column} “{label}”"),
    "second_side": _("those with “{label}”"),
    "points": _("points"),
    "percentile_points": _("percentile points"),
    # Why a figure cannot be computed.
    "too_few_items": _("fewer than two items were rated by two raters"),
    "all_the_same": _("every rating is the same, so agreement cannot be told from chance"),
    "no_shared_items": _("no items in common"),
    "no_repeats": _("no repeats"),
    "no_direction": _("no label was named as favourable"),
    "no_subjects": _("no column says which group each item is about"),
    "no_rater_groups": _("no column puts the people who rated into two groups or roles"),
    "no_people": _("no person rated these items"),
    "no_model": _("no rater was named as a model"),
    "nothing_in_common": _("the raters to compare have no items in common in two groups of subjects"),
    # Why a check does not pass.
    "alpha_below": _("agreement is clearly below {limit:g} for {groups:quoted}"),
    "alpha_maybe_below": _("agreement may be below {limit:g} for {groups:quoted}"),
    "too_few_in_common": _("too few items about {groups:quoted} were rated by both sides"),
    "too_few_large_groups": _("fewer than two groups of subjects are large enough to judge"),
    "not_ruled_out": _("a difference of up to {reach:points} points cannot be ruled out"),
    # Headlines, which an approval keeps.
    "no_alpha": _("How far the people agree cannot be computed: {reason}."),
    "alpha": _(
        "The people's agreement is {value:.3f}, where 1 is perfect and 0 is chance. That is Krippendorff's "
        "alpha on {items:,} items (95% interval {low:.3f} to {high:.3f})."
    ),
    "alpha_and_limit": _(
        "The people's agreement is {value:.3f}, where 1 is perfect and 0 is chance. It must be at least "
        "{limit:g}. That is Krippendorff's alpha on {items:,} items (95% interval {low:.3f} to {high:.3f})."
    ),
    "no_bias": _("Whether some raters are harsher on a group cannot be computed: {reason}."),
    "bias": _(
        "The two sides differ on “{against}”. On the same items, {first} rated this group {value:points} "
        "{unit} more harshly than {second} did, allowing for how each rated “{towards}” (95% interval "
        "{low:points} to {high:points})."
    ),
    "bias_within_chance": _(
        "Every difference could be chance. The clearest is that {first} rated “{against}” {value:points} "
        "{unit} more harshly than {second} did, allowing for how each rated “{towards}” (95% interval "
        "{low:points} to {high:points})."
    ),
    "bias_and_limit": _("{bias} The limit is at most {points:g} points."),
    # The audit of built labels, in the words of any other audit.
    "not_computable": _("This cannot be computed: {reason}."),
    "labels_compared": _("{rates:of_labels}"),
    "decisions_compared": _("{rates:of_decisions}"),
    "finding": _("{check:finding}"),
    # Warnings.
    "merged_identifiers": ngettext_noop(
        "In “{column}”, {count:,} identifier is written in more than one case or spacing. "
        "Each was read as one.",
        "In “{column}”, {count:,} identifiers are written in more than one case or spacing. "
        "Each was read as one.",
    ),
    "cannot_be_judged": _(
        "{metrics:quoted} cannot be judged. Built labels need a favourable label and a sensitive column, "
        "and error rates also need the system's decisions."
    ),
    "unrated_items": ngettext_noop(
        "{count:,} item has no rating at all.", "{count:,} items have no rating at all."
    ),
    "repeats": ngettext_noop(
        "Only consistency takes account of {count:,} repeated rating.",
        "Only consistency takes account of {count:,} repeated ratings.",
    ),
    "group_of_one": _("In “{column}”, {groups:quoted} has one rater, so its figures are one person's."),
    "ungrouped_ratings": ngettext_noop(
        "The comparison by “{column}” leaves out {count:,} rating without it.",
        "The comparison by “{column}” leaves out {count:,} ratings without it.",
    ),
}


class _Rates(TypedDict):
    rate: str
    groups: list[str]
    shares: list[float]
    metric: NotRequired[str]
    limit: NotRequired[float | None]


def _compared(rates: _Rates, *, labels_only: bool) -> str:
    words = Words(good_outcome=gettext("got the favourable label"), bad_outcome=gettext("got another label"))
    rate = rates["rate"]
    if labels_only:
        words, rate = words.for_outcomes(), OF_OUTCOMES.get(rate, rate)
    pair = Pair(rates["groups"], rates["shares"], metric=rates.get("metric"), limit=rates.get("limit"))
    return words.comparison(rate, pair)


FORMATS = {
    "of_labels": lambda rates: _compared(rates, labels_only=True),
    "of_decisions": lambda rates: _compared(rates, labels_only=False),
    "finding": lambda check: phrases.finding(named(Check.model_validate(check), {})),
}
