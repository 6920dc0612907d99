from experimenter.core.observations.naming import named
from experimenter.core.reports import phrases, rounding
from experimenter.core.stats.results import Check
from fbd_engine.core.language import gettext_noop as _
from fbd_engine.core.language import ngettext_noop
from fbd_engine.core.messages import say
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import in_passing, listed

FORMATS = {
    "number": rounding.number,
    "lower": lambda name: in_passing(say(name)),
    "metric": lambda key: METRICS[key].label,
    "any_metric": lambda keys: listed([in_passing(METRICS[key].label) for key in keys], most=4, joiner="or"),
    "finding": lambda check: phrases.finding(named(Check.model_validate(check), {})),
}

SENTENCES = {
    "several": _("{sentences:sentences}"),
    "finding": _("{check:finding}"),
    "not_recorded": _("not recorded"),
    # The names of the methods.
    "no_mitigation": _("No mitigation"),
    "chain": _("{first}, then {then:lower}"),
    "drop_proxies": _("Removing proxies"),
    "reweighing": _("Reweighing"),
    "remove_harmful_rows": _("Removing harmful rows"),
    "resampling": _("Resampling"),
    "residualise_proxies": _("Residualising proxies"),
    "correlation_removal": _("Correlation removal"),
    "fair_representations": _("Learned representations"),
    "constrained": _("Constrained training"),
    "constrained_refined": _("Refined constrained training"),
    "exponentiated_gradient": _("Exponentiated gradient"),
    "grid_search": _("Grid search"),
    "fairness_penalty": _("Fairness penalty"),
    "adversarial_debiasing": _("Adversarial debiasing"),
    "shared_cutoff": _("Shared cutoff"),
    "score_correction": _("Correction by inferred group"),
    "group_cutoffs": _("Cutoffs by group"),
    "equalized_odds": _("Equalized odds"),
    "calibrated_equalized_odds": _("Calibrated equalized odds"),
    "reject_option": _("Reject option"),
    "equal_weights": _("Equal weight for each group"),
    "recalibration": _("Recalibration"),
    "inferred_adjustment": _("Adjustment by inferred group"),
    "group_adjustment": _("Adjustment by group"),
    "shortlist_length": _("Another length of shortlist"),
    "reranking": _("Re-ranking by group"),
    # Why a column is no input, unless it is asked for.
    "protected_ground": _("seems to record a protected ground"),
    "single_value": _("has a single value"),
    "identifier": _("looks like an identifier or free text"),
    "unreadable_numbers": _("its numbers cannot all be read"),
    "leak": _("almost determines the outcome, so it may have been recorded afterwards"),
    "input_left_out": _("“{column}” is left out of the inputs: {doubt}."),
    "factor_is_proxy": _(
        "The legitimate factor “{column}” tracks “{attribute}”, so allowing for it can hide a real gap."
    ),
    # How the rows were split.
    "split_by_time": _("The rows were split by “{column}”, and the latest are held out."),
    "split_by_person": _(
        "The rows were split by “{column}”. One person's rows are not independent, so one row of each, "
        "drawn at random, counts in the figures."
    ),
    "split_whole": _("Rows with the same “{column}” stay on one side of every split."),
    "split_by_case": _(
        "Rows with the same “{column}” stay on one side of every split. One of each, drawn at random, counts "
        "in the figures."
    ),
    "cases_kept_together": ngettext_noop(
        "{count:,} row is not used, since its “{column}” is also in an earlier part of the split.",
        "{count:,} rows are not used, since their “{column}” is also in an earlier part of the split.",
    ),
    "repeated_splits": _(
        "The data is small, so the model learns from all rows outside the test, and is validated on "
        "{folds} repeated splits of them."
    ),
    # What a method did.
    "aims_elsewhere": _("{method} aims at {metrics:any_metric}, on which there is no limit."),
    "resampled": _("Resampling left out {left_out:,} training rows, and repeated {repeated:,}."),
    "rows_removed": _(
        "{removed:,} of the {rows:,} training rows were removed, as those that most harmed the worst-served "
        "group. No validation or test row was. By group and outcome: {by_group:listed12}."
    ),
    "removed_of_group": _("{removed:,} of {rows:,} “{group}” with “{outcome}”"),
    "removal_effect": _(
        "On the rows that chose how many to remove, the worst-served group's share of right decisions went "
        "from {before:.0%} to {after:.0%}. An improvement does not prove that the removed labels were wrong."
    ),
    "no_rows_removed": _("Removing rows did no better than keeping them all, so none was removed."),
    "proxies_removed": _("Removed as proxies: {columns:quoted50}."),
    "proxies_residualised": _("The linear effect of a person's group is taken out of {columns:quoted50}."),
    "only_linear_effects": _("Only linear effects are removed, so trees can still tell the groups apart."),
    "unconstrained_kept": _("No constrained fit did better than the unconstrained one, which is kept."),
    "not_probabilities": _("The scores of a constrained model rank cases, but are not probabilities."),
    "one_model": _("One model decides every case."),
    "models_by_lot": _("Each case is decided by one of {models} models, drawn by lot."),
    "always_logistic": _("This method trains a logistic model of its own, whichever learner was chosen."),
    "cutoff_moved": _("The shared cutoff is {cutoff:.4g}, in place of {own:.4g}."),
    "review_band": _(
        "Scores between {low:.4g} and {high:.4g} go to a person. The figures count the decision that the "
        "model proposes for them, since the person's is not known."
    ),
    "corrected": _(
        "The correction never reads {attributes:quoted}, but infers each person's group from "
        "{inputs:quoted50}, and raises or lowers the score by it. Its likeliest guess is right for "
        "{right:.0%} of people, where always guessing the largest group is right for {commonest:.0%}. The "
        "corrected score ranks cases, but is not a probability."
    ),
    "uncorrected_kept": _("No correction did better than the model's own scores, which are kept."),
    "group_cutoff": _("“{group}” {cutoff:.4g}"),
    "cutoffs_by_group": _("Cutoffs by group: {cutoffs:listed30}."),
    "own_cutoff_stays": ngettext_noop(
        "{note} The model's own cutoff stays for {count:,} group with too few rows.",
        "{note} The model's own cutoff stays for {count:,} groups with too few rows.",
    ),
    "chances_by_group": _("Some decisions are drawn by lot, with chances that differ by group."),
    "scores_withheld": _(
        "{share:.0%} of the scores of “{group}”, drawn by lot, are replaced by its base rate. "
        "That evens out mean scores, and can widen the gaps in decisions."
    ),
    "recalibrated": _(
        "One curve for everybody brings the values into line with the actual ones, and keeps their total."
    ),
    "group_share": _("“{group}” {amount:+.1%}"),
    "group_amount": _("“{group}” {amount:+.4g}"),
    "adjusted_by_group": _("Each value is moved by the person's group: {amounts:listed30}."),
    "adjusted_by_inputs": _(
        "Each value is moved by the group that the inputs suggest, so it uses proxies on purpose."
    ),
    "not_for_insurance": _("Insurance may not be priced by sex in the EU (Test-Achats, C-236/09)."),
    "length_changed": _("The shortlist's length is {length:,}, in place of {own:,}."),
    "length_kept": _("No other length did better, so the shortlist's length stays at {own:,}."),
    "reranked": _(
        "Each list is sorted again, to undo {share:.0%} of the difference between the groups' places. "
        "Within a group, the order stays."
    ),
    # Why a method was not fitted.
    "too_few_to_recalibrate": _("It needs {size} rows with an actual value to tune on."),
    "groups_not_revealed": _("The inputs say too little about a person's group."),
    "needs_training": _("{method} needs to train, and this model cannot be trained again here."),
    "endpoint_refused": _("The endpoint refused the rows that this needs."),
    "other_scores": _(
        "The model does not give the figures that the table records in “{column}”: {differing:,} of {rows:,} "
        "differ. So it may not be the model that made them. » Check its version, and how its inputs and "
        "their categories are written. If the figures are another model's, say so when you add this one."
    ),
    "reversed_scores": _(
        "The model gives the figures in “{column}”, but favours the end of them that the table calls "
        "unfavourable. » Check the model's favourable class, and which end of the score is favourable."
    ),
    "other_cutoff": _(
        "The model was given a cutoff of {own:g}, but its recorded scores have one of {recorded:g}."
    ),
    "needs_learner": _("{method} cannot change an uploaded pipeline. Choose a learner instead."),
    "cannot_aim": _("{method} cannot aim at {metrics:any_metric}."),
    "too_many_groups": _("{method} handles {most} groups, and there are {groups}."),
    "no_proxy": _(
        "No single input tracks a sensitive column closely enough to count as a proxy. Together, they may "
        "still reveal one."
    ),
    "only_proxies": _("Every input is a proxy for a sensitive column, so none would be left."),
    "nothing_to_infer_from": _(
        "It needs inputs that are not sensitive. » Add the columns that the model reads to the table, and "
        "name them as inputs."
    ),
    "too_few_to_tune": _("Fewer than two groups have the {size} rows that it needs to tune on."),
    "needs_two_groups": _("It needs two groups of at least {size} rows to tune on."),
    "needs_both_outcomes": _("It needs two groups of at least {size} rows, each with both outcomes."),
    "needs_probabilities": _("It needs scores that are probabilities of the favourable outcome."),
    "stopped": _("It stopped with a {error}."),
    # Ranking the training rows, and weighing them.
    "too_few_to_rank": _(
        "Fewer than two groups have {size} validation rows with the same outcome, so it cannot be told who "
        "is served worst. » Add rows, or merge groups."
    ),
    "ranks_for_decisions": _("Rows can be ranked only for a model that decides yes or no."),
    "no_training_rows": _(
        "This result has no model, so it has no training rows. » To rank them, upload the table that your "
        "system learned from, and train a model on it here."
    ),
    "not_its_rows": _(
        "Your model was not trained here, so these rows are ranked by the harm that they would do in "
        "training."
    ),
    "served_in_sample": _(
        "The data is small, so the groups' figures are from rows that the model learned from, and flatter it."
    ),
    "group_with": _("“{group}” with “{outcome}”"),
    "too_few_to_serve": _("Too few to be considered, though they may be served worse: {cells:listed12}."),
    "unranked_rows": ngettext_noop(
        "{count:,} row has no outcome, and so is not ranked.",
        "{count:,} rows have no outcome, and so are not ranked.",
    ),
    "unweighted_rows": ngettext_noop(
        "{count:,} row has no weight, since it has no outcome or was not kept.",
        "{count:,} rows have no weight, since they have no outcome or were not kept.",
    ),
    "cannot_even_out": _("Everyone in one group has the same outcome, and no weights can even that out."),
    # Objections to a candidate.
    "needs_group": _("needs a person's group in order to decide"),
    "infers_group": _("infers a person's group from the inputs, and decides by it"),
    "decides_by_lot": _("decides some cases by lot"),
    "levels_down": _("levels down: the worst-off group gains nothing, and another loses"),
    "nearly_constant": _("gives nearly everyone the same answer, or is hardly more accurate than doing so"),
    "sets_by_sex": _("may set the number by sex, which is forbidden for an insurance price"),
    "not_planned": _("is not among the plan's mitigations"),
    "objected_to": _("“{method}” {objection}."),
    # The recommendation.
    "best_that_passes": _(
        "Of those tried, it is the most accurate allowed candidate that passes every limit on validation "
        "rows."
    ),
    "best_but_inconclusive": _(
        "No allowed candidate passes on the validation rows. This is the most accurate whose gaps lie "
        "within the limits, but it is inconclusive: these rows do not rule out a larger gap."
    ),
    "mildest_that_passes": _(
        "Of the allowed candidates that pass every limit on validation rows, it changes the shortlist least."
    ),
    "mildest_but_open": _(
        "No allowed candidate passes on the validation rows. Of those whose gaps lie within the limits, this "
        "changes the shortlist least, but these rows do not rule out a larger gap."
    ),
    "steadier_but_inconclusive": _(
        "No allowed candidate passes on the validation rows, so this is inconclusive. It is the most "
        "accurate whose gaps lie within the limits, apart from what was tuned on too few rows to be likely "
        "to hold: {passed_over:quoted}."
    ),
    "none_beyond_doubt": _(
        "Some gaps seem to lie within the limits, but the validation rows cannot support a pass."
    ),
    "none_allowed": _("No candidate that is within the limits is allowed. {objections:sentences}"),
    "cannot_be_judged": _("{metric:metric} cannot be judged on the validation rows: {reason}."),
    "none_within": _("No candidate is within every limit on the validation rows."),
    "nothing_written": _("No candidate is recommended, so no decisions or model were written."),
    # What the validation rows leave out, or would hide.
    "no_two_large_groups": _("no two groups are large enough"),
    "does_not_pass": _("{metric:metric} does not pass. {check:finding}"),
    "group_size": _("“{group}” ({size})"),
    "gaps_leave_out": _(
        "The candidates' gaps leave out the groups of “{column}” with under {size} validation rows: "
        "{groups:listed20}."
    ),
    "no_better_than_guess": _(
        "With no mitigation, {accuracy:.1%} of known outcomes match the decision. Always giving one answer "
        "would match {guess:.1%}."
    ),
    "own_model_no_better_than_guess": _(
        "With no mitigation, {accuracy:.1%} of known outcomes match the decision. Always giving one answer "
        "would match {guess:.1%}. » Check which end of the score, or which class, is favourable."
    ),
    "no_better_than_average": _(
        "With no mitigation, the root mean squared error is {error:number}. Giving everybody the average "
        "actual value would make it {guess:number}."
    ),
    "quality_not_known": _(
        "The table does not say who would have done well, so what a change costs in quality is not known."
    ),
    "two_labels_only": _(
        "The model tells only favourable from unfavourable. It writes “{good}” and “{bad}” for them, "
        "the commonest label of each."
    ),
    "unscored_rows": ngettext_noop(
        "The figures leave out {count:,} validation row with no score.",
        "The figures leave out {count:,} validation rows with no score.",
    ),
    # The test rows.
    "in_test_rows": _("Test rows: {warning}"),
    "not_a_pass": _("{doubts:sentences} So this is not a pass."),
    "absent_group": _("“{group}” in “{column}” has no held-out rows, so it was not judged."),
    "absent_unrecorded": _("“Not recorded” in “{column}” has no held-out rows, so it was not judged."),
    "same_answer": _(
        "The model gives nearly everyone the same answer, so small gaps say little. » Check its cutoff, and "
        "that its inputs are written as they were in training."
    ),
    "refused_lack_outcomes": _(
        "Outcomes are missing for {count:,} of these {rows:,} people, and far more often for those who are "
        "refused, so the model's mistakes cannot be counted. {remedy}"
    ),
    "cleared_lack_outcomes": _(
        "Outcomes are missing for {count:,} of these {rows:,} people, and far more often for those who are "
        "cleared, so the model's mistakes cannot be counted. {remedy}"
    ),
    "one_recorded_decision": _(
        "Everybody in the table has the same recorded decision, so it shows nothing of those who got the "
        "other. » Add those people, and leave their outcomes empty where they are not known."
    ),
    "scarce_in_test": _(
        "The test rows hold too few of {groups:quoted} in “{column}” to judge them. » Add cases of theirs."
    ),
    "retested": ngettext_noop(
        "Run {runs:listed} tested this model on the same data with other rows held out, and did not meet "
        "these limits, so a pass now may be luck. » Add new cases to the data, or change the model.",
        "{count:,} earlier runs ({runs:listed3}) tested this model on the same data with other rows held "
        "out, and did not meet these limits, so a pass now may be luck. » Add new cases to the data, or "
        "change the model.",
    ),
    "copied_rows": _(
        "{share:.0%} of the test rows have the same groups and inputs as a row that the model was fitted or "
        "chosen on. » Test it on new cases."
    ),
    "people_seen": ngettext_noop(
        "The figures leave out {count:,} test row whose “{column}” is also in the table.",
        "The figures leave out {count:,} test rows whose “{column}” is also in the table.",
    ),
    "test_lacks_outcomes": _(
        "The test rows have no outcomes in a column “{column}”. So only their selection rates are judged."
    ),
    "test_has_other_outcomes": _(
        "In the test rows, “{column}” has {new:quoted}, where the table has {usual:quoted}. "
        "So only their selection rates are judged."
    ),
    "test_lacks_favourable": _(
        "No test row has a favourable “{column}”. So only their selection rates are judged."
    ),
    "test_lacks_id": _("The test rows have no column “{column}”, so each is taken for a new case."),
    "test_lacks_count": _("The test rows have no column “{column}”, so each counts as one person."),
    "second_class": _(
        "No favourable class was named, so the score is the probability of the class “{name}”. "
        "» Name the favourable one with --favourable-class."
    ),
    "ranks_backwards": _(
        "The model scores people with the unfavourable outcome higher, so its classes may "
        "have been swapped. » Check the favourable class."
    ),
    "other_scikit_learn": _(
        "The model's pipeline was saved with scikit-learn {saved}, and {here} is installed here, so its "
        "scores could be wrong. Fit it again, or use the version that saved it."
    ),
    # Signs that a table is not written as the training rows were.
    "values_not_learned": _(
        "In {share:.0%} of rows, “{column}” has a value that the model did not learn, and so ignores."
    ),
    "often_empty": _(
        "In {share:.0%} of rows, “{column}” is empty, against {usual:.0%} in training. "
        "The model takes the median in its place."
    ),
    "far_numbers": _(
        "In {share:.0%} of rows, “{column}” is far from the numbers that the model learned from, "
        "whose median is {median:.6g}. Check its units."
    ),
    "rows_without_inputs": ngettext_noop(
        "Every input is empty in {count:,} row, first in row {first:,}. "
        "Such a row still gets a decision, which rests on nothing about the case.",
        "Every input is empty in {count:,} rows, first in row {first:,}. "
        "Such a row still gets a decision, which rests on nothing about the case.",
    ),
}
