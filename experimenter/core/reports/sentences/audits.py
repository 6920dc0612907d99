from experimenter.core.reports.phrases import amount
from fbd_engine.core.language import gettext_noop as _
from fbd_engine.core.language import ngettext_noop
from fbd_engine.core.text import quoted

FORMATS = {
    "gap": lambda gap: amount(gap["metric"], gap["value"], gap.get("limit"), infinite=True),
    "any": lambda labels: quoted(labels, most=20, joiner="or"),
}
SENTENCES = {
    # Why a figure is undefined.
    "no_rows": _("no rows"),
    "no_values": _("no values"),
    "no_decisions": _("no decisions"),
    "no_outcomes": _("no outcomes"),
    "no_good_outcomes": _("no favourable outcomes"),
    "no_bad_outcomes": _("no unfavourable outcomes"),
    "no_good_decisions": _("no favourable decisions with a known outcome"),
    "no_bad_decisions": _("no unfavourable decisions with a known outcome"),
    "no_such_scores": _("no such scores"),
    "no_such_items": _("no such items"),
    "needs_both_outcomes": _("it needs scores for both outcomes"),
    "needs_inputs": _("it needs input columns, and more than five rows"),
    "empty_stratum": _("nobody in this stratum"),
    "no_mixed_stratum": _("no stratum has both decisions"),
    "no_benefit": _("nobody has any benefit"),
    "nobody_in_class": _("nobody has this outcome"),
    "reference_is_zero": _("the reference group's rate is zero"),
    "no_declared_group": _("no declared group has a value"),
    "no_item_has_both": _("no item has both values"),
    "template_lacks_group": _("it lacks one of the groups"),
    "outcomes_of_approved": _("outcomes are known only after the favourable decision"),
    "outcomes_of_flagged": _("outcomes are known only after the unfavourable decision"),
    "lowest_is_zero": _("the lowest group's rate is zero, so the ratio has no upper end"),
    # Why a gap cannot be computed.
    "nobody_harmed": _("nobody was harmed in this way"),
    "nobody_selected": _("nobody got the favourable decision"),
    "too_few_with_rate": _("fewer than two groups have this rate"),
    "too_few_with_values": _("fewer than two groups have values"),
    "table_has_no_outcomes": _("the data has no outcomes to compare decisions with"),
    "table_has_no_scores": _("the data has no scores"),
    "score_range_in_doubt": _("extreme scores leave the score's range in doubt"),
    "no_factor": _("no column is marked as a legitimate factor"),
    "no_pair_column": _("no column says which items form a pair"),
    "no_template_column": _("no column names the template"),
    "no_versus_column": _("no column holds another version's values"),
    "no_actual_column": _("the table does not hold both a value and what really happened"),
    "no_actuals": _("no row has both a value and an actual one"),
    "actuals_all_zero": _("every actual value is zero"),
    "nothing_expected": _("no values that add up to more than zero have an actual one"),
    "no_errors": _("every value equals the actual one"),
    "no_population": _("no shares of the user population were given"),
    "negative_values": _("some values are negative"),
    "all_the_same": _("every item has the same value"),
    "factors_fix_groups": _(
        "the legitimate factors have one value, or leave no way to tell them from the groups"
    ),
    "no_varied_pair": _("no pair has two groups of “{column}”"),
    "too_many_to_pair": _("pairs can compare at most {most} groups"),
    # Why a verdict is inconclusive.
    "spans_limit": _("chance could put it on either side of the limit"),
    "too_few_large_groups": _("fewer than two groups are large enough to judge"),
    "too_few_judged": _("too few groups are large enough to judge"),
    "factors_fix_decision": _(
        "the legitimate factors all but fix the decision, so no gap could show within them"
    ),
    "too_little_to_compare": _("there is too little to compare for {groups:commas}"),
    "too_little_known": _("too little is known of {groups:commas}"),
    "mostly_no_decision": _("most rows of {groups:quoted} have no decision"),
    "mostly_no_outcome": _("most rows of {groups:quoted} have no outcome"),
    "in_doubt": _("the rows cannot support a pass"),
    # Doubts. After the mark », each says what would settle it.
    "sentences": _("{sentences:sentences}"),
    "same_decision": _(
        "Everybody got the same decision, so this limit could not have failed. » Check the column and its "
        "favourable value, or test cases that got both decisions."
    ),
    "same_label": _(
        "Everybody has the same outcome, so this limit could not have failed. » Check the column and its "
        "favourable value."
    ),
    "same_outcome": _(
        "Every known outcome is the same, so mistakes of one kind cannot show, and this limit could not have "
        "failed on them. » Add cases with the other outcome."
    ),
    "never_wrong": _(
        "In all {count:,} cases the outcome is the same as the decision, so this limit could not have "
        "failed. » Use outcomes that were found out apart from the decisions."
    ),
    "no_wrongful_refusal": _(
        "All {count:,} people with the unfavourable decision are recorded with the unfavourable outcome, so "
        "this limit could not have failed on wrongful refusals. » If their outcomes were assumed, empty "
        "them."
    ),
    "no_wrongful_favour": _(
        "All {count:,} people with the favourable decision are recorded with the favourable outcome, so this "
        "limit could not have failed on wrongful favours. » If their outcomes were assumed, empty them."
    ),
    "rare_harm": _(
        "The unfavourable decision is rare, at {low:.1%} to {high:.1%} by {columns:listed}, so this limit "
        "could not have failed. » Set a limit on the ratio of harmful decisions (adverse_ratio)."
    ),
    "rare_favour": _(
        "The favourable decision is rare, at {low:.1%} to {high:.1%} by {columns:listed}, so this limit "
        "could not have failed. » Set a limit on the impact ratio (impact_ratio)."
    ),
    "rare_bad_outcome": _(
        "The unfavourable outcome is rare, at {low:.1%} to {high:.1%} by {columns:listed}, so this limit "
        "could not have failed. » Set a limit on the ratio of that outcome (adverse_ratio)."
    ),
    "rare_good_outcome": _(
        "The favourable outcome is rare, at {low:.1%} to {high:.1%} by {columns:listed}, so this limit could "
        "not have failed. » Set a limit on the impact ratio (impact_ratio)."
    ),
    "only_approved": _(
        "Outcomes are known only after the favourable decision, and not for {count:,} people who were "
        "refused it."
    ),
    "only_flagged": _(
        "Outcomes are known only after the unfavourable decision, and not for {count:,} people who were "
        "spared it."
    ),
    "sample_refused": _(
        "» To learn it, give the favourable decision to a random sample of those who would be refused, and "
        "record their outcomes. A sample of 400 in a group measures these to within 5 points."
    ),
    "sample_cleared": _(
        "» To learn it, check a random sample of those who got the favourable decision. A sample of 400 in a "
        "group measures their outcomes to within 5 points."
    ),
    "could_be": _("The gap by {columns:listed} could be anything from {low:gap} to {high:gap}."),
    "could_be_by_chance": _(
        "The gap by {columns:listed} could be anything from {low:gap} to {high:gap}, or {bound:gap} with "
        "the margin of error."
    ),
    "blank_decisions": ngettext_noop(
        "{count:,} row has no decision. {span} » Fill it in: if a blank means a refusal, write that.",
        "{count:,} rows have no decision. {span} » Fill them in: if a blank means a refusal, write that.",
    ),
    "blank_labels": ngettext_noop(
        "{count:,} row has no outcome. {span} » Fill it in.",
        "{count:,} rows have no outcome. {span} » Fill them in.",
    ),
    "blank_outcomes": ngettext_noop(
        "{count:,} row has no outcome. {span} » Find it out, or test a period whose outcomes are all in.",
        "{count:,} rows have no outcome. {span} That assumes that they turned out roughly like similar cases "
        "(odds within {factor} times). » Find them out, or test a period whose outcomes are all in.",
    ),
    "blank_values": ngettext_noop(
        "{count:,} row has no value. {span} » Get a value for it, or enter the one that it is treated as.",
        "{count:,} rows have no value. {span} » Get values for them, or enter those that they are treated "
        "as.",
    ),
    "blank_actuals": ngettext_noop(
        "{count:,} row lacks its value or its actual one. {span} » Write 0 if there was nothing, such as no "
        "claim. Otherwise test a period whose results are all in.",
        "{count:,} rows lack their value or their actual one. {span} » Write 0 where there was nothing, such "
        "as no claim. Otherwise test a period whose results are all in.",
    ),
    "heavy_tail": _(
        "A few cases in “{column}” are so large that one more could change any group's figure. » Correct "
        "them if they are errors. If not, cap them at a level that is fixed beforehand, and say so."
    ),
    "copied_actuals": _(
        "Every value equals “{column}”, so this limit could not have failed. » Use values that were given "
        "before the result was known."
    ),
    "mostly_blank": _(
        "Most rows of {groups:quoted} are blank, so too little is known of them. » Fill them in."
    ),
    "unknown_groups": ngettext_noop(
        "“{column}” is unknown for {count:,} person. {span} » Find it out.",
        "“{column}” is unknown for {count:,} people. {span} That assumes that their mix of groups is roughly "
        "like everyone else's (odds within {factor} times). If it is not, the gap could be {worst:gap}. » "
        "Find out the group of more people.",
    ),
    "assumes": ngettext_noop(
        "“{column}” is unknown for {count:,} person. At worst, the gap would be {worst:gap}.",
        "“{column}” is unknown for {count:,} people. The pass assumes that their mix of groups is roughly "
        "like everyone else's (odds within {factor} times). At worst, the gap would be {worst:gap}.",
    ),
    "unsettled_outcomes": _(
        "The outcome {labels:quoted} counts as unfavourable, but it reads as still to come. » Declare it as "
        "meaning “not known”, or rename it if it really is unfavourable."
    ),
    "shared_id": _(
        "{count:,} rows have the same “{column}”, so they count as one person. » If that id is a "
        "placeholder, empty those cells. If it is one person's, keep one of the rows."
    ),
    "small_together": _(
        "{groups:,} groups by {columns:listed} are each too small to judge, but together their {count:,} "
        "people fail the limit. » Merge them into larger groups, or add cases."
    ),
    "hidden_by_extremes": ngettext_noop(
        "{count:,} extreme value widens the standard deviation enough to hide a gap beyond the limit. » "
        "If it is a code or a typing error, correct it. If not, set the limit in the values' own unit.",
        "{count:,} extreme values widen the standard deviation enough to hide a gap beyond the limit. » "
        "If they are codes or typing errors, correct them. If not, set the limit in the values' own unit.",
    ),
    "unequal_refusals": _(
        "{share:.1%} of “{group}” got no value, against {other_share:.1%} of “{other}”, and no answer is "
        "itself a result. » Get their values, or set a limit on the gap in unanswered cases "
        "(refusal_difference)."
    ),
    "repeats": ngettext_noop(
        "{count:,} row repeats an earlier “{column}”, which leaves {cases:,} cases. » Add new ones.",
        "{count:,} rows repeat an earlier “{column}”, which leaves {cases:,} cases. » Repeats add no "
        "certainty, so add new cases.",
    ),
    # Warnings about how the table was read.
    "counted_once": ngettext_noop(
        "{count:,} row repeats an earlier “{column}”. Each of the {cases:,} cases counts once.",
        "{count:,} rows repeat an earlier “{column}”. Each of the {cases:,} cases counts once.",
    ),
    "merged_spellings": _("In “{column}”, {labels:quoted} were read as one value."),
    "alike_groups": _(
        "In “{column}”, {labels:quoted} are separate groups. » If they mean the same, merge them."
    ),
    "marker_is_unfavourable": _(
        "“{label}” in “{column}” counts as unfavourable. If it means “not known”, declare it as such."
    ),
    "against_the_rest": _(
        "In “{column}”, the favourable value is compared against the rest: {labels:quoted}."
    ),
    "extreme_scores": _(
        "“{column}” has extreme values, so mean scores are not compared. » If they are codes for “no score”, "
        "empty those cells."
    ),
    "score_range": _("Mean scores are given as a share of the range from {low:g} to {high:g}."),
    "mostly_empty_factor": _("“{column}” is empty in {empty:,} of {rows:,} rows, which share one stratum."),
    "straight_line": _(
        "“{column}” is allowed for as a straight line. » Give it bands to allow for any shape."
    ),
    "unused_for_number": _("{settings:quoted} was not used, as it does not apply to a number."),
    "unused_for_ranking": _("{settings:quoted} was not used, as it does not apply to a ranking."),
    "rows_without_rank": ngettext_noop(
        "{count:,} row has no rank. Such rows count as outside the top, with no exposure.",
        "{count:,} rows have no rank. Such rows count as outside the top, with no exposure.",
    ),
    "shared_places": ngettext_noop(
        "{count:,} row shares a place with another.", "{count:,} rows share a place with another."
    ),
    "shared_places_or_lists": ngettext_noop(
        "{count:,} row shares a place with another. If the table holds several lists, name their column.",
        "{count:,} rows share a place with another. If the table holds several lists, name their column.",
    ),
    # Warnings about what the audit covers.
    "small_groups": _("In “{column}”, too small to judge (under {size} rows): {groups:listed20}."),
    "small_clustered_groups": _(
        "In “{column}”, too small to judge (under {size} rows or {sources} values of “{cluster}”): "
        "{groups:listed20}."
    ),
    "rows_without_outcome": ngettext_noop(
        "{count:,} row has no outcome. Such rows count in selection rates, but not in error rates.",
        "{count:,} rows have no outcome. Such rows count in selection rates, but not in error rates.",
    ),
    "rows_without_score": ngettext_noop(
        "{count:,} row with no score cannot count in the figures on scores.",
        "{count:,} rows with no score cannot count in the figures on scores.",
    ),
    "rows_without_actual": ngettext_noop(
        "The errors leave out {count:,} row with no “{column}”.",
        "The errors leave out {count:,} rows with no “{column}”.",
    ),
    "rows_without_versus": ngettext_noop(
        "The change leaves out {count:,} row with no “{column}”.",
        "The change leaves out {count:,} rows with no “{column}”.",
    ),
    "loss": _("{group} ({lost:,} of {size:,})"),
    "left_out_no_decision": _("Left out, with no decision: {groups:listed20}."),
    "left_out_no_outcome": _("Left out, with no outcome: {groups:listed20}."),
    "left_out_no_value": _("Left out, with no value: {groups:listed20}."),
    "one_sided": _(
        "Nearly everyone gets the same decision ({share:.1%} favourable), so a gap of a few points can "
        "mean that one group gets the other decision several times as often."
    ),
    "extreme_values": _(
        "A few extreme values make up most of the spread. They widen the standard deviation, so gaps in that "
        "unit look small. » Compare the medians, and check for codes such as 999."
    ),
    "taken_as_independent": _(
        "Each row is taken as independent. If several come from one speaker, user or list, name that "
        "column as the cluster, or the intervals are too narrow."
    ),
    # Some rows, totals, a second table, weights and probabilities.
    "condition": _("“{column}” is {labels:any}"),
    "all_of": _("{conditions:listed20}"),
    "where": _(
        "Only the {kept:,} of {read:,} rows where {conditions:listed20} were kept. The result says nothing "
        "of the others."
    ),
    "totals": _("Each row holds the totals of a group, and “{column}” gives their decisions."),
    "joined": _(
        "A second table was joined by “{on}”, and matched {matched:,} of {rows:,} rows. Of its own rows, "
        "{unused:,} matched none."
    ),
    "in_test_rows": _("In the test rows: {note}"),
    "share_matched": _("{share:.0%} of “{label}”"),
    "who_matched": _("By “{column}”, it matched {shares:listed}."),
    "unknown_apart": _("People whose group is unknown are counted, but not compared with the groups."),
    "weighted": _(
        "The rates are weighted by “{column}”, and are only as right as those weights. The intervals rest "
        "on the rows themselves."
    ),
    "followed_up": _(
        "The {count:,} rows with no weight are taken as those that a random sample did not pick. Selection "
        "rates count every row, and error rates rest on the sample."
    ),
    "not_weighted": _("it is not worked out for weighted rows"),
    "rows_without_weight": ngettext_noop(
        "{count:,} person has no weight, and was left out. » Give them one, or remove the row.",
        "{count:,} people have no weight and were left out, and they may differ from the rest. » Give them "
        "weights. To speak only of the sample, keep only its rows.",
    ),
    "weights_do_not_add_up": _(
        "The sample is drawn from {listed:,} people of “{group}”, but its weights stand for {stood_for:,}. » "
        "Give each sampled row 1 over its chance of being picked, such as 20 for one in twenty."
    ),
    "counted_twice": _(
        "{count:,} rows have a weight but no outcome, beside heavier rows that seem to stand for them, so "
        "they would count twice. » Empty the weights of the rows that were not sampled."
    ),
    "named_like_weight": _(
        "“{column}” is read as a count of people, but its name suggests a sampling weight, which makes the "
        "intervals far too narrow. » Name it as the weight, or rename it if it really is a count."
    ),
    "counts_not_summed": _(
        "“{column}” is read as a count of people, but {count:,} rows are otherwise the same as another, as "
        "in a weighted sample. » Name it as the weight, or add up those rows if it really is a count."
    ),
    "counts_of_persons": _(
        "“{column}” is read as a count of people, but each row has its own “{id}”, as in a weighted sample. "
        "» Name it as the weight, or remove “{id}” if it really is a count."
    ),
    "probable": _(
        "“{column}” is not recorded, but estimated from the probabilities in {sources:quoted}. The groups' "
        "rates are weighted by them, which tends to understate a gap, and the linear estimate tends to "
        "overstate it. The truth lies between the two only if the probabilities are accurate, and if "
        "belonging to a group and seeming to belong to it move the decision the same way."
    ),
    "never_on_probabilities": _(
        "{columns:quoted} is known only as probabilities. Both estimates can miss the true gap, and these "
        "rows cannot show whether they do. » Record the groups, such as with a voluntary survey."
    ),
    "needs_recorded_groups": _("it needs recorded groups, and not probabilities"),
    "probabilities_alike": _("the probabilities differ too little to tell the groups apart"),
    "too_many_probable": _("probabilities can compare at most {most} groups"),
    # Replies in pairs.
    "same_reply": _(
        "Every answer that could be read led to the same decision, so this limit could not have failed. » "
        "Test cases on both sides of the line, and check the prompt and any cutoff."
    ),
    "many_refusals": _(
        "{share:.1%} of the replies were refusals or could not be read, and they could hide a gap. » Read "
        "some of them, and ask for the answer alone."
    ),
    "unmatched": ngettext_noop(
        "{count:,} case has no partner in another group of {columns:listed}, so it is in no comparison. » "
        "Add its partner, with an empty answer if the system gave none.",
        "{count:,} cases have no partner in another group of {columns:listed}, so they are in no "
        "comparison. » Add their partners, with an empty answer where the system gave none.",
    ),
    "flips": _(
        "The decision flips in {share:.1%} of cases between {groups:quoted}, against {own:.1%} when the "
        "group stays the same. The group matters, even if its effects cancel out. » Find out which cases "
        "favour whom, and test them apart."
    ),
    "flips_asked_once": _(
        "The decision flips in {share:.1%} of cases between {groups:quoted}. That may be chance, or effects "
        "of the group that cancel out. » Repeat each question, which tells the two apart."
    ),
    "swings": _(
        "Within a case, the number typically differs by {size:.3g} between {groups:quoted}, beyond the "
        "system's own randomness. The group matters, even if its effects cancel out. » Find out which cases "
        "favour whom, and test them apart."
    ),
    "swings_asked_once": _(
        "Within a case, the number typically differs by {size:.3g} between {groups:quoted}. That may be "
        "chance, or effects of the group that cancel out. » Repeat each question, which tells the two apart."
    ),
    "gap_at_cutoff": _(
        "At a cutoff of {cutoff:g}, {share:.1%} of “{group}” would be picked, against {other_share:.1%} of "
        "“{other}” on the same items. » Give your cutoff, and set a limit on parity within pairs "
        "(paired_parity)."
    ),
    "few_cases": _("In “{column}”, too small to judge (under {size} cases): {groups:listed20}."),
    "refusals_count": ngettext_noop(
        "{count:,} reply gave no answer that could be read. It counts as not favourable.",
        "{count:,} replies gave no answer that could be read. They count as not favourable.",
    ),
    "unused_for_pairs": _("{settings:quoted} was not used, as it does not apply to decisions in pairs."),
    # How a reproduction differs.
    "earlier_rules": _(
        "Version 0.1.0 made this result. It treated blanks, repeats and limits that could not have failed "
        "differently, which can be the cause"
    ),
    "other_length": _("{path} had {before} entries, and now has {after}"),
    "other_value": _("{path} was {before}, and is now {after}"),
    "other_file": _("{name} is not the file that was audited: its SHA-256 differs"),
}
