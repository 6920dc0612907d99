from datetime import date

from experimenter.core.observations.naming import named
from experimenter.core.reports import phrases, rounding
from experimenter.core.reports.monitoring import finding
from experimenter.core.reports.words import Words
from experimenter.core.stats.results import Check
from fbd_engine.core import formats
from fbd_engine.core.language import gettext, ngettext_noop
from fbd_engine.core.language import gettext_noop as _
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import in_passing
from fbd_engine.core.verdicts import verdict_name


def _finding(stored: object) -> str:
    return finding(named(Check.model_validate(stored), {}))


def _share(share: float) -> str:
    """Neither a few cases nor nearly all are rounded away."""
    if 0 < share < 0.005:
        return gettext("under 1%")
    return gettext("over 99%") if 0.995 <= share < 1 - 1e-9 else formats.figure(share, ".0%")


def _date(iso: str) -> str:
    return formats.day(date.fromisoformat(iso))


FORMATS = {
    "date": _date,
    "share": _share,
    "value": lambda number: formats.figure(float(f"{number:.6g}"), ",.15g"),
    "number": rounding.number,
    "month": formats.month,
    "metric": lambda metric: METRICS[metric].label,
    "verdict": verdict_name,
    "limit": lambda stored: phrases.limit_text(stored["metric"], stored["limit"]),
    "rate": lambda stored: in_passing(Words(**stored["words"]).rate_name(stored["rate"])),
    "finding": _finding,
}

SENTENCES = {
    # Names.
    "day": _("{day} {month:month} {year}"),
    "week": _("Week of {day} {month:month} {year}"),
    "month": _("{month:month} {year}"),
    "so_far": _("{period}, so far"),
    "metric": _("{metric:metric}"),
    "rate": _("{rate:rate}"),
    "rate_within": _("{name} ({stratum})"),
    "input": _("“{column}”"),
    "score": _("The score"),
    "decisions": _("The share of favourable decisions"),
    "value": _("The system's values"),
    "beyond": _("The share of values beyond the caps"),
    "top": _("The share in the top places"),
    "mean": _("the average"),
    "adjusted_mean": _("the average at like factors"),
    "actual_over_expected": _("actual over expected"),
    "mean_absolute_error": _("the mean absolute error"),
    "exposure": _("the mean exposure"),
    "top_k_rate": _("the share in the top places"),
    "mix_of_groups": _("The mix of groups in “{column}”"),
    # Alerts.
    "fairness_alert": _("Alert {number}: Limit broken"),
    "drift_alert": _("Alert {number}: Drift"),
    "new_group_alert": _("Alert {number}: New group"),
    "silence_alert": _("Alert {number}: No data"),
    "titled": _("{title}. {finding}"),
    "in_period": _("{period}. {finding}"),
    "breach": _(
        "{label}, by {columns}: the evidence so far shows that the limit ({limit:limit}) is broken. In this "
        "period, the share “{name}” was {higher:.1%} for “{groups[0]}” and {lower:.1%} for “{groups[1]}”."
    ),
    "breach_of_ratio": _(
        "{label}, by {columns}: the evidence so far shows that the limit ({limit:limit}) is broken. In this "
        "period, the share “{name}” was {higher:.2%} for “{groups[0]}” and {lower:.2%} for “{groups[1]}”."
    ),
    "breach_of_means": _(
        "{label}, by {columns}: the evidence so far shows that the limit ({limit:limit}) is broken. In this "
        "period, {name} was {higher:number} for “{groups[0]}” and {lower:number} for “{groups[1]}”."
    ),
    "breach_of_places": _(
        "{label}, by {columns}: the evidence so far shows that the limit ({limit:limit}) is broken. In this "
        "period, {name} was {higher:.1%} for “{groups[0]}” and {lower:.1%} for “{groups[1]}”."
    ),
    "in_testing": _("in testing"),
    "in_baseline": _("in the baseline"),
    "at_first": _("at the start of the log"),
    "scores": _("Scores"),
    "own_values": _("The system's values"),
    "values_of": _("Values of “{column}”"),
    "groups_in": _("The groups in “{column}”"),
    "for_group": _("{what} for “{group}”"),
    "median_fell": _(
        "{what} are lower than {then}: the median fell from about {before:value} to about {now:value}."
    ),
    "median_rose": _(
        "{what} are higher than {then}: the median rose from about {before:value} to about {now:value}."
    ),
    "more_below": _(
        "{what} are lower than {then}: {now:share} are below {cut:value}, up from {before:share}."
    ),
    "more_above": _(
        "{what} are higher than {then}: {now:share} are at least {cut:value}, up from {before:share}."
    ),
    "changed": _("{what} have changed: {part}, up from {before:share} {then}."),
    "tail_above": _("{what} have changed: {now:.1%} are above {cut:value}, against {before:.1%} {then}."),
    "tail_below": _("{what} have changed: {now:.1%} are below {cut:value}, against {before:.1%} {then}."),
    "tail_new": _("{what} have changed: {now:.1%} have a value that did not occur {then}."),
    "tail_beyond": _("{what} have changed: {now:.1%} are beyond the caps, against {before:.1%} {then}."),
    "top_changed": _(
        "The lists' lengths have changed: {now:share} reach the top, against {before:share} {then}."
    ),
    "are_blank": _("{share:share} are blank"),
    "are_unusual": _("{share:share} have a new or rare value"),
    "are_not_numbers": _("{share:share} are not numbers"),
    "are_label": _("{share:share} are “{label}”"),
    "are_below": _("{share:share} are below {cut:value}"),
    "are_at_least": _("{share:share} are at least {cut:value}"),
    "are_between": _("{share:share} are from {low:value} to under {high:value}"),
    "more_favourable": _("More decisions are favourable than {then}: {now:share}, up from {before:share}."),
    "fewer_favourable": _(
        "Fewer decisions are favourable than {then}: {now:share}, down from {before:share}."
    ),
    "most_for": _("{finding} The change is largest for {groups:quoted4}."),
    "also_for": _("{finding} They have also changed for {groups:quoted4}."),
    "also_drifted": _("These have changed too: {features:listed}."),
    "later": _("Then ({period}): {finding}"),
    "widened": _("{title} has spread"),
    "new_groups": _("“{column}” has groups that were not seen before: {groups:listed}."),
    "group_with_size": _("“{group}” ({size:,})"),
    "nothing_logged": _("No decisions were logged from {day} to {last}."),
    "silent_since": _(
        "The latest decision received was made on {day:date}. "
        "Nothing is known about the system's fairness since then."
    ),
    "no_results_since": _(
        "The latest result received was given on {day:date}. "
        "Nothing is known about the system's fairness since then."
    ),
    "no_results_of_release": _(
        "No results of release {number} have been received, so nothing is known here about how it treats "
        "people in service."
    ),
    "silent_release": _(
        "No decisions of release {number} have been received, so nothing is known here about how it treats "
        "people in service."
    ),
    # Findings, and why one is inconclusive.
    "finding": _("By {columns}. {check:finding}"),
    "finding_in_part": _("{finding} Not judged: {groups:listed}."),
    "broken_in": _(
        "The evidence showed a broken limit in: {periods:listed3}. All periods together: {finding}"
    ),
    "fails_alone": _(
        "this period alone is beyond the limit, which can happen by chance when many are checked"
    ),
    "no_rows_for": _("there are no rows for {groups:quoted}"),
    "nobody_decided": _("nobody got a decision"),
    "all_blank": _("No row has a decision. Fill them in: if a blank means a refusal, write that."),
    "groups_missing": _(
        "There are no rows for {groups:quoted}, though earlier data suggests that there should be. "
        "Send their decisions, or find out why they no longer appear."
    ),
    "no_whole_list": _("no list is complete"),
    "unfinished_lists": ngettext_noop(
        "{count:,} list lacks some places, so its {rows:,} rows are left out. » Send every row of a list, "
        "dated by the day on which it was ranked.",
        "{count:,} lists lack some places, so their {rows:,} rows are left out. » Send every row of a list, "
        "dated by the day on which it was ranked.",
    ),
    "short_lists": _(
        "The lists seem to be cut short: {now:share} of their rows are in the top places, against "
        "{before:share} in the baseline. » Send everyone who was considered, and not only the first."
    ),
    "never_wrong": _(
        "Every value equals its actual one, so this limit could not have failed. » Send the values that were "
        "given before the result was known."
    ),
    "heavy_tail": _(
        "A few actual values are so large that one more could change any group's figure. » Correct them if "
        "they are errors. If not, cap them at a level that is fixed beforehand, and say so."
    ),
    "beyond_caps": _(
        "For “{group}”, {share:share} of the actual values lie beyond the caps, so an alert could miss a "
        "gap. » Check their unit. If they have really moved, test recent rows and make those the baseline."
    ),
    "actuals_awaited": ngettext_noop(
        "It leaves out {count:,} row of the latest periods, for which no actual value has come yet.",
        "It leaves out {count:,} rows of the latest periods, for which no actual value has come yet.",
    ),
    "grounds": _("Grounds"),
    "grounds_not_recorded": _(
        "The plan tests {grounds:listed}, but no column records it. » Test a new release on data that "
        "does, or change the plan."
    ),
    "real_cases": _("Real cases"),
    "generated": _(
        "Some batches were generated, so they cannot show how real people are treated. » Withdraw them, "
        "and send real decisions."
    ),
    # Notes on a period, a log or a batch.
    "absent_groups": _(
        "These groups were seen before, but have no rows here and were not judged: {groups:quoted}."
    ),
    "many_groups": _("By {columns} there are {size:,} groups, and only {most} of them can raise an alert."),
    "weighted": _("The rates are weighted. Drift is measured on the rows as they were sent."),
    "probable": _(
        "{columns:quoted} is known only as probabilities. Alerts rest on the weighted estimate, which tends "
        "to understate a gap."
    ),
    "drift_waits": _("Drift was not checked, since the lists are not complete."),
    "not_capped": _(
        "The baseline had no range of values, or of actual values, to cap them by. False alerts can then be "
        "more common than stated."
    ),
    "inputs_not_sent": _("Not sent, and so not checked for drift: {columns:quoted}."),
    "only_rare_labels": _(
        "Drift cannot be checked in {columns:quoted}, since nearly every label in the baseline is rare. "
        "It needs a larger baseline, or labels merged into fewer."
    ),
    "one_number": _(
        "A rise in {columns:quoted} cannot be seen, since the baseline has one number there and no range."
    ),
    "too_few_for_drift": _("There are too few rows so far to check these for drift: {features:listed}."),
    "all_is_baseline": _(
        "The whole log served as the baseline, so drift was not checked. Give a baseline, or shorter periods."
    ),
    "baseline_lacks": _("The baseline lacks {columns:quoted}, so drift was not checked there."),
    "rows_without_decision": ngettext_noop(
        "The figures leave out {count:,} row with no decision.",
        "The figures leave out {count:,} rows with no decision.",
    ),
    "shadow_left_out": _(
        "{name} was left out, as its columns are missing or cannot be read, or its model did not answer as "
        "it did in its run."
    ),
    "earlier_release": ngettext_noop(
        "{count:,} row dates from release {number}, and belongs to it.",
        "{count:,} rows date from release {number}, and belong to it.",
    ),
    "same_days": ngettext_noop(
        "The rows of {count:,} day are the same as in batch {batches:listed}, and count only once.",
        "The rows of {count:,} days are the same as in batch {batches:listed}, and count only once.",
    ),
    "may_repeat": ngettext_noop(
        "Batch {batches:listed} has decisions of the same days, or the same rows, and no stored ids to tell "
        "them apart. A decision that is in both counts twice.",
        "Batches {batches:listed} have decisions of the same days, or the same rows, and no stored ids to "
        "tell them apart. A decision that is also in one of those counts twice.",
    ),
    # Corrections of batches.
    "raised_alerts": _("It raised, or helped to raise, {alerts:quoted}."),
    "beyond_limit": _("With it, a measured gap lies beyond its limit in: {periods:listed3}."),
    "would_pass": _("After the correction, a limit that did not pass would pass in: {periods:listed3}."),
    "was_generated": _("It holds generated rows, which keep live decisions from passing."),
    "was_reviewed": _("A re-evaluation was approved while it counted."),
    "correction_waits": _("A correction of batch {number} is waiting for a review"),
    "correction_approved": _("The correction of batch {number} was approved"),
    "correction_refused": _("The correction of batch {number} was refused"),
    "withdrawal": _("Withdrawal of batch {number}"),
    "batch_withdrawn": _("Batch {number} was withdrawn on {day:date}."),
    "batch_replaced": _("Batch {number} was replaced by batch {other} on {day:date}."),
    "reason_given": _("Reason: “{reason}”"),
    "reviewer_agreed": _("A reviewer agreed."),
    "team_agreed": _("It was approved in single-person mode, with no independent review."),
    # Notices, and why a re-evaluation opens.
    "sentence": _("{words}."),
    "new_owner": _("{title} has a new owner"),
    "incident": _("{kind} {number}"),
    "incident_recorded": _("{name} was recorded"),
    "decide_if_serious": _(
        "Decide whether it is serious. If so, the time to report it runs from {day:date}."
    ),
    "incident_serious": _("{name} is serious"),
    "report_by": _("Report it at once, and by {day:date} at the latest (AI Act Art 73)."),
    "tell_supplier": _(
        "Tell the supplier at once, and then the importer or distributor and the authority (AI Act Art "
        "26(5)). If you cannot reach the supplier, the last day for your own report is {day:date}."
    ),
    "report_due": _("{name} must be reported by {day:date}"),
    "not_reported": _("{name} has not been reported to the authority"),
    "deadline_moved": _("The deadline for {name} has moved"),
    "incident_known": _("“{summary}”, known since {day:date}."),
    "incident_unassessed": _("Nobody has decided whether it is serious."),
    "incident_not_serious": _("It was judged not to be serious. Reason: “{reason}”"),
    "incident_to_report": _("It is serious, and must be reported by {deadline:date}."),
    "incident_reported": _(
        "It is serious. It was reported on {day:date}, and the deadline was {deadline:date}."
    ),
    "incident_to_tell": _("It is serious. The supplier and the authority must be told at once."),
    "incident_told": _("It is serious. It was reported on {day:date}."),
    "incident_redated": _("It was first recorded as known since {day:date}."),
    "review_requested": _("{phase} is waiting for a review"),
    "review_approved": _("{phase} was approved"),
    "review_returned": _("{phase} was sent back for changes"),
    "report_approved": _("The report of serious incident {number} was approved, and can be issued"),
    "reevaluation_open": _("A re-evaluation is open"),
    "waiver_ends": _("A waiver ends on {day:date}"),
    "test": _("A test message"),
    "review_due": _("The interval between re-evaluations has passed, or the last one's waiver has ended."),
    "newer_rules": _("The installed rule packs ({digest}) differ from this cycle's."),
    # Why a release must not ship.
    "trail_broken": ngettext_noop(
        "The project's audit trail does not verify. {problem} Run “fbd verify” on the server.",
        "The project's audit trail does not verify, and this is the first of {count:,} problems. {problem} "
        "Run “fbd verify” on the server.",
    ),
    "system_retired": _("The system is retired."),
    "approval_lapsed": _("The approval of {phase} has lapsed, because of: {causes}."),
    "not_approved": _("{phase} is not approved in cycle {cycle}."),
    "short_path": _(
        "The project was finished after its class, so it has no release. To gate a pipeline on it, go on "
        "through the phases."
    ),
    "not_released": _("The approved evidence has not been recorded as a release."),
    "release_retired": _("The release is retired."),
    "successor": _("A successor is being prepared. This answer is about release {number} alone."),
    "other_model": _("This is not the released model. Its digest begins {given}, and that one's {approved}."),
    "model_uncorrected": _(
        "The release was approved with a mitigation, and this is the model without it. Ship the model that "
        "you download from run {run}."
    ),
    "model_unknown": _(
        "The release rests on recorded results or on a supplier's papers, so it has no model to compare "
        "with. Submit the model itself, or ask without one."
    ),
    "model_at_endpoint": _(
        "The release was tested at an endpoint, and an address cannot show which model answers there now. "
        "Submit the model's file, or ask without a model."
    ),
    "other_terms": _("The purpose, answers, plan or rules were changed after this release was approved."),
    "now_prohibited": _("By the present answers and rules, the use is prohibited."),
    "unmitigable_harm": _("The team has since reported a serious harm that it cannot mitigate."),
    "breach_unaccepted": _("{title} was not waived, so the release that raised it cannot go on. {finding}"),
    "other_release": _("The release in service is “{name}”, not “{wanted}”."),
    "suspended": _("The release is suspended: {reason}"),
    "modified": _("The system was substantially modified after it was tested."),
    "waiver_ended": _("The last re-evaluation has lapsed, because its waiver ended on {day:date}. {finding}"),
    "breach_open": _("{title} is open. {finding}"),
    "breach_unreviewed": _("{title} awaits a re-evaluation's approval. {finding}"),
    "incident_open": _("{name}: {summary} is serious, and still open."),
    "under_reevaluation": _("A re-evaluation is open. {trigger}."),
    # What a re-evaluation is told of live decisions.
    "judged": _("{label}: {verdict:verdict}. {finding}"),
    "none_received": _("None have been received since the last approval."),
}
