"""What to do about a result, and its doubts in few words."""

from collections.abc import Sequence

from experimenter.core.stats.results import Doubt
from fbd_engine.core.language import gettext, ngettext
from fbd_engine.core.language import gettext_noop as _
from fbd_engine.core.messages import Message, is_advising
from fbd_engine.core.text import listed

_MORE_CASES = _("Add cases of at least two groups, or merge small groups, and test again.")
_OTHER_METRIC = _("Set the limit on a metric that needs no outcomes, such as demographic parity.")
_OTHER_FACTORS = _("Choose legitimate factors that vary within each group, and test again.")

#: By the key of the reason why a gap cannot be computed, or is inconclusive.
REMEDIES = {
    "audit.nobody_harmed": _(
        "Check which value is marked as favourable, or test a longer period in which some people were harmed."
    ),
    "audit.nobody_selected": _("Check which value is marked as favourable, and the cutoff if there is one."),
    "audit.too_few_with_rate": _(
        "Check the column of groups, and add cases until two groups have the people that this metric counts."
    ),
    "audit.too_few_with_values": _MORE_CASES,
    "audit.too_few_large_groups": _MORE_CASES,
    "audit.too_few_judged": _MORE_CASES,
    "training.no_two_large_groups": _MORE_CASES,
    "audit.table_has_no_outcomes": _(
        "Add a column of what really happened, or set the limit on a metric that needs none, such as "
        "demographic parity."
    ),
    "audit.outcomes_of_approved": _OTHER_METRIC,
    "audit.outcomes_of_flagged": _OTHER_METRIC,
    "audit.table_has_no_scores": _(
        "Add a column of the system's scores, or set the limit on another metric."
    ),
    "audit.score_range_in_doubt": _("If the extreme scores are codes for “no score”, empty those cells."),
    "audit.no_factor": _("Mark a column as a legitimate factor, or set the limit on another metric."),
    "audit.no_pair_column": _("Name the column that says which items form a pair, and test again."),
    "audit.no_template_column": _("Name the column of the prompt's template, and test again."),
    "audit.no_versus_column": _("Name the column that holds the other version's values, and test again."),
    "audit.no_actual_column": _("Name both the system's value and what really happened, and test again."),
    "audit.no_actuals": _("Test a period whose actual values are known."),
    "audit.actuals_all_zero": _("Check the column of actual values, or test a longer period."),
    "audit.no_errors": _("Use values that were given before the result was known."),
    "audit.no_population": _("Give each group's share of the system's users, and test again."),
    "audit.negative_values": _("A ratio needs values of zero or more, so set the limit on a difference."),
    "audit.all_the_same": _("Check that the right column is compared, or test cases whose values differ."),
    "audit.factors_fix_groups": _OTHER_FACTORS,
    "audit.factors_fix_decision": _("Allow for fewer legitimate factors, and test again."),
    "audit.no_varied_pair": _("Give the same pair id to items that differ only in their group."),
    "audit.too_many_to_pair": _("Merge the groups into fewer, and test again."),
    "audit.not_weighted": _("Set the limit on another metric, or test without the weights."),
    "audit.needs_recorded_groups": _("Set the limit on another metric, or get people's recorded groups."),
    "audit.probabilities_alike": _("Get sharper probabilities, or the recorded groups of a sample."),
    "audit.too_many_probable": _("Merge the groups into fewer, and test again."),
    "audit.spans_limit": _("Test more cases, so that chance matters less. Until then, this is not a pass."),
    "audit.too_little_to_compare": _("Add cases of the groups that are named, and test again."),
    "audit.too_little_known": _("Add cases of the groups that are named, and test again."),
    "audit.mostly_no_decision": _("Fill in the missing decisions, and test again."),
    "audit.mostly_no_outcome": _("Fill in the missing outcomes, and test again."),
}
NARROW_THE_GAP = _("Narrow the gap, and test again. Until then, this is not a pass.")
SETTLE_DOUBTS = _("Settle each doubt as it says, and test again. Until then, this is not a pass.")

_DOUBTS_IN_BRIEF = {
    "could_not_fail": _("a limit that could not have failed"),
    "blank_decisions": _("missing decisions"),
    "blank_outcomes": _("missing outcomes"),
    "blank_values": _("missing values"),
    "blank_actuals": _("missing actual values"),
    "heavy_tail": _("a few very large cases"),
    "unknown_groups": _("people whose group is unknown"),
    "selective_outcomes": _("outcomes that are known for only some people"),
    "unsettled_outcomes": _("outcomes that are still to come"),
    "shared_id": _("many rows with one id"),
    "weights": _("the weights"),
    "probable_groups": _("groups that are known only as probabilities"),
    "repeats": _("repeated cases"),
    "small_groups": _("small groups that together break the limit"),
    "unfinished_lists": _("lists that lack places"),
    "short_lists": _("lists that seem cut short"),
    "unequal_refusals": _("a group that got fewer answers"),
    "many_refusals": _("many replies that could not be read"),
    "unmatched": _("cases with no partner"),
    "swings": _("numbers that move with the group"),
    "beyond_caps": _("many actual values beyond the caps"),
    "flips": _("decisions that flip with the group"),
    "gap_at_cutoff": _("a gap at a cutoff"),
    "extreme_values": _("a few extreme values"),
    "scarce_in_test": _("a group that is scarce in the test"),
}


def remedy(reason: Message | None) -> str:
    """Version 0.1.0 stored its reasons without keys, so they get the general advice."""
    if not is_advising():
        return ""
    general = _("Add what the table lacks and test again, or set the limit on another metric.")
    return gettext(REMEDIES.get(reason.key if reason else "", general))


def word_count(sentences: Sequence[str]) -> int:
    return sum(len(sentence.split()) for sentence in sentences)


def doubts_in_view(doubts: Sequence[Doubt], most_words: int) -> list[str]:
    """Every doubt: the first ones in full, and those that do not fit by their kind."""
    in_full: list[str] = []
    in_brief = []
    for doubt in doubts:
        said = str(doubt.message)
        if doubt.key in _DOUBTS_IN_BRIEF and in_full and word_count([*in_full, said]) > most_words:
            in_brief.append(gettext(_DOUBTS_IN_BRIEF[doubt.key]))
        else:
            in_full.append(said)
    if not in_brief:
        return in_full
    sentence = ngettext(
        "{count} more doubt is about {kinds}.", "{count} more doubts are about {kinds}.", len(in_brief)
    )
    return [*in_full, sentence.format(count=len(in_brief), kinds=listed([*dict.fromkeys(in_brief)], most=20))]
