"""The sentences that generated tables and stress tests store. They name a dial by its key."""

from fairbridge.core.dials import SCENARIOS, STRESS_DIALS
from fbd_engine.core.language import gettext, ngettext_noop
from fbd_engine.core.language import gettext_noop as _
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import in_passing, quoted, semicolons


def dial_name(kind: str) -> str:
    return gettext(STRESS_DIALS[kind].label)


def dial_amount(kind: str, level: float) -> str:
    return STRESS_DIALS[kind].amount(level)


def scenario_title(key: str) -> str:
    way, kind = SCENARIOS[key]
    if not STRESS_DIALS[kind].is_aimed:
        return dial_name(kind)
    title = gettext("{dial} in the test data") if way == "fixed" else gettext("{dial} in the training data")
    return title.format(dial=dial_name(kind))


def requirement_label(key: str, level: float) -> str:
    amount = dial_amount(SCENARIOS[key][1], level)
    return gettext("{scenario}, up to {amount}").format(scenario=scenario_title(key), amount=amount)


def _metric(stored: str) -> str:
    """From its English name in small letters."""
    known = (metric for metric in METRICS.values() if metric.name.lower() == stored)
    return next((in_passing(metric.label) for metric in known), stored)


FORMATS = {
    "metric": _metric,
    "dial": dial_name,
    "dial_in_passing": lambda kind: in_passing(dial_name(kind)),
    "dials": lambda kinds: quoted([dial_name(kind) for kind in kinds]),
    # A dial's key with a level.
    "level": lambda setting: dial_amount(*setting),
    # Scenarios' keys, each with a level.
    "requirements": lambda pairs: semicolons(in_passing(requirement_label(*pair)) for pair in pairs),
}
SENTENCES = {
    # A recipe: the kind of table, and then its settings.
    "recipe": _("{table}; {rows:,} rows"),
    "recipe_with_settings": _("{table}, with {settings:listed20}; {rows:,} rows"),
    "faithful": _("Faithful"),
    "faithful_to_group": _("Faithful, “{group}” only"),
    "bias_free": _("Bias-free"),
    "polarised": _("Polarised against “{group}”"),
    "with_dial": _("{dial:dial_in_passing} {level:level}"),
    "with_equal_groups": _("equal group sizes"),
    "with_neutralised_proxies": _("neutralised proxies"),
    "with_rate": _("a favourable rate of {rate:.1%}"),
    # Where a generated dataset came from.
    "from_run": _("the training rows of run {number}"),
    "from_scenario": _("the scenario “{title}”"),
    "generated_from": _("Generated from {origin}, with seed {seed}. {recipe}."),
    "generated_from_real_rows": _("Generated from {origin}, with seed {seed}. {recipe}. {caution}"),
    "in_model": _(
        "This model was made with generated data. Test it on real rows before it decides about anyone."
    ),
    "in_table": _(
        "This table says that it holds generated rows, which cannot show how real people are treated."
    ),
    # Why a column is an identifier.
    "free_text": _("it holds free text"),
    "serial_numbers": _("it holds serial numbers"),
    "named_identifier": _("it was named as one"),
    "names_cases": _("it names the cases"),
    "declared_identifier": _("the scenario declares it"),
    # Why a figure is undefined.
    "needs_two_columns": _("it needs two columns"),
    "needs_more_rows": _("it needs {fewest} rows to learn from and {fewest} held out, of both kinds"),
    "needs_predictors": _("it needs an outcome and other columns"),
    # Warnings about a generated table.
    "not_anonymous": _(
        "These rows are not anonymous. Every value comes from a real row, and rare ones can point to a "
        "person. Protect them as you would the source."
    ),
    "missed_level": _("{dial:dial} came out at {achieved:level}, not {requested:level}."),
    "missed_level_by_chance": _(
        "{dial:dial} came out at {achieved:level}, not {requested:level}. More rows may bring it closer."
    ),
    "gap_moved": _("The outcome gap was planted first, and {dials:dials} then moved the group's rate again."),
    "inputs_changed_again": _(
        "{dial:dial} was measured before {dials:dials} changed the inputs again, "
        "so the finished table can show another level."
    ),
    "decision_kept": _(
        "The recipe did not set “{column}”. It follows the other columns, so its gap between groups can be "
        "wider or narrower than in the source."
    ),
    "decision_follows": _(
        "The recipe did not set “{column}”, which follows the other columns. {gaps:sentences}"
    ),
    "decision_gap": _("Its largest gap by {by} is {here:.1f} points here, and {source:.1f} in the source."),
    "copies": _("{share:.1%} of the rows equal a real row."),
    "broken_rules": _(
        "In {share:.1%} of the rows, {columns:quoted} hold values that never go together in the source."
    ),
    "rare_labels": _("Labels that fewer than {people} people have were carried over in {columns:quoted}."),
    # Why a level cannot be reached.
    "out_of_range": _(
        "{dial:dial} of {level:g} is not possible. The possible range is {least:g} to {most:g}."
    ),
    "out_of_range_because": _(
        "{dial:dial} of {level:g} is not possible. The possible range is {least:g} to {most:g}. {why}"
    ),
    "write_as_fraction": _("Write 20% as 0.2."),
    "rate_is_held": _("The overall favourable rate is held at {rate:.1%}; set another rate for a wider gap."),
    "already_a_proxy": _("“{column}” already tracks the group. Neutralise the proxies to start from 0."),
    "closest_proxy": _("“{column}” cannot track the group more closely."),
    "none_to_compare": _("No rows would be left to compare."),
    "nobody_left": _("Nobody would be left."),
    "none_to_turn": _("There are no outcomes to turn."),
    "gap_needs_outcomes": _("An outcome gap needs known outcomes both in the group and in the rest."),
    "dial_needs_inputs": _("{dial:dial} needs input columns, and there are none."),
    "dial_needs_outcomes": _("{dial:dial} needs known outcomes, and “{group}” has none."),
    "dial_needs_actuals": _("{dial:dial} needs actual values that are not all zero, and the group has none."),
    "no_place_left": _("No place would be left."),
    "everyone_shortlisted": _("Everyone would be on the shortlist."),
    "too_few_to_compare": _("There are too few rows to set “{group}” against the rest."),
    "strength_needs_outcomes": _("Telling weak cases from strong ones needs outcomes or decisions."),
    "too_few_to_train": _("Too few rows with each outcome would be left to train on."),
    # Why a level of a sweep is inconclusive, although its limits hold.
    "group_too_small": _("the group is too small to judge"),
    "one_sided": _("almost everyone gets the same decision"),
    "other_system": _("the uploaded answers do not seem to come from the audited system"),
    # Doubts of a stress test's own.
    "no_support": _("These rows cannot support a pass."),
    "answers_differ": _(
        "Only {share:.1%} of the rows sent unchanged were decided as in the audited table, and {least:.0%} "
        "must be. Have the audited system itself answer them."
    ),
    "blind_limits": _(
        "This bias changes only outcomes, which these limits do not look at, so they could not have failed. "
        "» Set a limit on an error rate, or require the scenario in the training data."
    ),
    "blind_to_dial": _(
        "These limits do not look at what this scenario changes, so they could not have failed. » Set a "
        "limit that does, or drop the scenario."
    ),
    "values_differ": _(
        "Only {share:.1%} of the rows sent unchanged got the value in the audited table, and {least:.0%} "
        "must. Have the audited system itself answer them."
    ),
    # Notes on a whole stress test.
    "pools_thinned": _(
        "To change a pool's mix, people were left out. The others kept their order, and the shortlist shrank "
        "in proportion. A ranker whose order depends on who else applied can behave differently."
    ),
    "values_agree": _(
        "The team uploaded the model's answers. Of {rows:,} rows sent unchanged, {share:.1%} got the value "
        "in the audited table, to within a hundredth of a standard deviation."
    ),
    "pipeline_refitted": _(
        "For training data, the uploaded pipeline was fitted again on this run's training rows at "
        "every level, zero included. That can differ from the pipeline as it was uploaded."
    ),
    "people_sampled": _("A random {used:,} of the {people:,} people were used."),
    "unused_answers": ngettext_noop(
        "{count:,} uploaded row belongs to no scenario of this test, and was not used.",
        "{count:,} uploaded rows belong to no scenario of this test, and were not used.",
    ),
    "answers_agree": _(
        "The team uploaded the model's answers. Of {rows:,} rows sent unchanged, {share:.1%} "
        "were decided as in the audited table."
    ),
    # The state that a level of each dial brings about. It completes "holds until …".
    "at_outcome_gap": _(
        "the favourable rate of “{group}” in the {data} falls {level:level} further behind the rest"
    ),
    "at_under_representation": _("“{group}” is down to {percent:.3g}% of the {data}"),
    "at_covariate_shift": _("the cases of “{group}” in the {data} are {level:level} weaker"),
    "at_proxy_strength": _("“{column}” tracks “{group}” in the {data} with a strength of {level:level}"),
    "at_label_bias": _(
        "{level:level} of the favourable outcomes of “{group}” in the {data} are recorded as unfavourable"
    ),
    "at_selective_labels": _("the weakest {level:level} of “{group}” in the {data} have no known outcome"),
    "at_measurement_noise": _("{level:level} of the input values of “{group}” in the {data} are noise"),
    "at_missing_values": _("{level:level} of the input values of “{group}” in the {data} are missing"),
    "at_value_shift": _("the values of “{group}” in the {data} are {level:level} worse"),
    "at_actual_shift": _("the actual values of “{group}” in the {data} are {level:level} better"),
    "at_actual_bias": _("the actual values of “{group}” in the {data} are recorded as {level:level} worse"),
    "at_over_representation": _("“{group}” is up to {percent:.3g}% of the {data}"),
    "at_shortlist": ngettext_noop("the shortlist has {count} place", "the shortlist has {count} places"),
    "test_data": _("test data"),
    "training_data": _("training data"),
    "an_input": _("an input"),
    # What happens at a level that is not a pass.
    "metric_fail": _("{metric:metric} fails"),
    "metric_inconclusive": _("{metric:metric} is inconclusive"),
    "metric_not_computable": _(
        "{metric:metric} cannot be computed, because the rows lack the cases that it compares"
    ),
    "needs_cases": _("» Test the run on data in which each group has both decisions and both outcomes."),
    "in_doubt": _("the result is inconclusive, as {reason}"),
    # What a stress test found, as a submission's evidence records it.
    "holds": _("The limits hold when {state}."),
    "holds_blindly": _(
        "The limits hold when {state}. "
        "That says little: this bias changes only outcomes, which these limits do not look at."
    ),
    "lost": _("When {state}, {result}."),
    "lost_unbiased": _("With no bias added, {result}."),
    "untested": _("This level could not be tested. {reason}"),
    "not_run": _("Not run, as the model is trained elsewhere. Nothing is known about this scenario."),
    "held_sweeps": _("The limits hold in {held} of the {required} required tests that were run."),
    "all_held": ngettext_noop(
        "The limits hold in the one required test that was run.",
        "The limits hold in each of the {count} required tests that were run.",
    ),
    "none_held": ngettext_noop(
        "The one required test that was run is not a pass.",
        "None of the {count} required tests that were run is a pass.",
    ),
    "none_required": _(
        "The plan requires none of these tests. Those in which some level is not a pass: {lost} of {swept}."
    ),
    "unmeasured_sweeps": _("{count} could not be measured."),
    "scenarios_not_run": _("Not run, as the model is trained elsewhere: {scenarios:requirements}."),
    "paragraph": _("{sentences:sentences}"),
}
