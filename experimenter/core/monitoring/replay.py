"""A whole log at once, through the code that judges live batches."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pandas as pd

from experimenter.core.monitoring import counting, periods, rows
from experimenter.core.monitoring.baseline import Baseline
from experimenter.core.monitoring.counting import by_period
from experimenter.core.monitoring.counts import Counts, together
from experimenter.core.monitoring.results import (
    BaselineUsed,
    EmptyPeriod,
    LogRows,
    ReplayedPeriod,
    ReplayResult,
    Signal,
)
from experimenter.core.monitoring.summary import shadows_in, summary_of
from experimenter.core.monitoring.tallies import tally_for
from experimenter.core.monitoring.terms import Terms
from experimenter.core.monitoring.watch import Watch
from experimenter.core.observations.decisions import UNKNOWN, Decisions
from experimenter.core.observations.roles import Roles
from experimenter.core.observations.shaping import Shaped
from experimenter.core.stats.doubts import MANY_REPEATS
from experimenter.core.stats.sequential import SequentialTest
from experimenter.core.tables import recognition, values
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import message
from fbd_engine.core.text import quoted
from fbd_engine.core.verdicts import Verdict

#: Without a baseline, the first periods serve as one until they hold this many rows.
_BASELINE_ROWS = 1000
#: How many empty periods in a row are a silence. A long weekend is not one.
_SILENT_FROM = {"day": 4, "week": 1, "month": 1}


def replay(
    shaped: Shaped,
    terms: Terms,
    *,
    time: str,
    every: str,
    inputs: Sequence[str] | None,
    tested: pd.DataFrame | None,
    shadow: str | None,
) -> ReplayResult:
    """``tested`` is the table that drift is measured against, if not the log's own first periods."""
    frame, roles = shaped.frame, shaped.roles
    tally = tally_for(roles.output)
    cases, own_columns = tally.cases(frame, roles), [time, shadow] if shadow else [time]
    values.require_columns(list(frame.columns), own_columns)
    if taken := [name for name in own_columns if name in roles.columns]:
        raise InputError(
            _("{names} has more than one role. Give each column a single role.").format(names=quoted(taken))
        )
    columns, faults = _columns(frame, roles, time), rows.Faults(values.row_numbers(frame) - 1)
    terms = replace(terms, unknown_apart=cases.unknown_apart, doubts=cases.doubts)
    days = rows.read_days(frame, columns, every, faults)
    faults.refuse()
    starts, people = periods.starts(days, every), np.asarray(cases.decision != UNKNOWN, dtype=int)
    undecided = int(np.count_nonzero(people == 0))
    if cases.weight is not None:
        people = people * cases.weight
    decided = np.flatnonzero(people)
    if not len(decided):
        raise InputError(_("Every row has no decision, so there is nothing to monitor."))
    used = np.arange(len(frame)) if cases.weight is None else np.flatnonzero(cases.weight)
    calendar = periods.calendar(starts[used].min().item(), starts[used].max().item(), every)

    left_out = []
    if inputs is None:
        taken = [*roles.columns, *own_columns]
        inputs = _likely_inputs(frame, taken, roles)
        left_out = [str(name) for name in frame.columns if name not in (*taken, *inputs)]
    values.require_columns(list(frame.columns), list(inputs))
    if tested is None:
        until = _baseline_until(starts[decided], people[decided])
        baseline = _own_baseline(frame, cases, np.flatnonzero(starts <= np.datetime64(until)), roles, inputs)
    else:
        until, baseline = None, _given_baseline(tested, roles, inputs)

    log = counting.read(frame, columns, baseline, every, faults)
    log = replace(log, weight=cases.weight, repeats=cases.repeats)
    if shadow:
        log = log.shadowed_by(shadow, tally(baseline).candidate(frame[shadow], columns, faults))
    faults.refuse()
    log = log.take(used)
    then = message("monitoring.in_baseline" if until is None else "monitoring.at_first")
    replayed = list(_periods(Watch(terms, baseline, then=then), log, calendar, every, until))
    total = together(counts for _start, counts in by_period(log.once_each(), baseline, every))
    whole = summary_of(total, terms, baseline)

    warnings = [*shaped.notes, *cases.warnings]
    if undecided:
        warnings.append(message("monitoring.rows_without_decision", count=undecided))
    if unchecked := [name for name in inputs if name not in baseline.inputs]:
        warnings.append(message("monitoring.baseline_lacks", columns=unchecked))
    if until and until >= calendar[-1]:
        warnings.append(message("monitoring.all_is_baseline"))
    warnings += dict.fromkeys(note for period in replayed for note in period.notes)
    is_breached = any(signal.kind == "fairness" for period in replayed for signal in period.alerts)
    return ReplayResult(
        format=1,
        every=every,
        limits=dict(terms.limits),
        rows=LogRows(
            read=shaped.read,
            used=shaped.kept - undecided,
            excluded=shaped.excluded | ({"no decision": undecided} if undecided else {}),
            matched=shaped.matched,
        ),
        baseline=BaselineUsed(
            rows=baseline.rows, until=until, inputs=baseline.inputs, left_out=left_out, **_caps(baseline)
        ),
        periods=replayed,
        whole=whole,
        shadows=shadows_in(total, terms, baseline),
        breach=is_breached,
        verdict=Verdict.FAIL if is_breached else whole.verdict,
        doubts=whole.doubts or [],
        warnings=warnings,
    )


def _caps(baseline: Baseline) -> dict[str, tuple[float, float] | None]:
    return baseline.scale.model_dump(include={"caps", "actual_caps"}) if baseline.scale else {}


def _columns(frame: pd.DataFrame, roles: Roles, time: str) -> rows.Columns:
    """`prepare` has accepted the labels, so all that are not favourable are unfavourable."""
    roles = replace(roles, favourable_decision=roles.favourable_decision or roles.favourable)
    decisions = rows.other_labels(frame, roles, roles.decision, roles.favourable_decision)
    outcomes = rows.other_labels(frame, roles, roles.outcome, roles.favourable)
    return rows.Columns(roles, decisions, outcomes, time)


def _likely_inputs(frame: pd.DataFrame, taken: list[str], roles: Roles) -> list[str]:
    """Ids, dates and counters always drift, and mean nothing by it."""

    def is_input(column: pd.Series) -> bool:
        sample = column.iloc[:: len(column) // 5000 + 1]
        labels = values.coded(sample, roles.missing)
        if recognition.identifier(str(column.name), labels) or recognition.kind(labels) in ("text", "date"):
            return False
        if len(labels.known) < len(sample) or not values.is_numeric(labels):
            return True
        numbers = pd.Series(values.numbers(column, roles.missing, lenient=True))
        is_consecutive = numbers.max() - numbers.min() + 1 == numbers.nunique()
        return not (numbers.is_monotonic_increasing or is_consecutive)

    names = [name for name in frame.columns if name not in taken and list(frame.columns).count(name) == 1]
    return [name for name in names if is_input(frame[name])]


def _baseline_until(starts: np.ndarray, people: np.ndarray) -> date:
    """The last period of the baseline, which takes no more than a quarter of the rows if it can help it."""
    distinct, position = np.unique(starts, return_inverse=True)
    so_far = np.cumsum(np.bincount(position, people))
    return distinct[np.searchsorted(so_far, min(_BASELINE_ROWS, so_far[-1] / 4))].item()


def _own_baseline(
    frame: pd.DataFrame, cases: Decisions, first_rows: np.ndarray, roles: Roles, inputs: Sequence[str]
) -> Baseline:
    tally = tally_for(roles.output)
    baseline = tally.measure(frame.iloc[first_rows], cases.take(first_rows), roles, inputs)
    return tally(baseline).for_whole_log(frame, cases, roles)


def _given_baseline(tested: pd.DataFrame, roles: Roles, inputs: Sequence[str]) -> Baseline:
    rename = {column: labels for column, labels in roles.rename.items() if column != roles.outcome}
    tally, actual = tally_for(roles.output), roles.actual if roles.actual in tested else None
    try:
        cases = tally.cases(tested, replace(roles, outcome=None, actual=actual, rename=rename))
        if not np.any(cases.decision != UNKNOWN):
            raise InputError(_("Every row has no decision."))
    except InputError as error:
        raise InputError(_("In the baseline: {problem}").format(problem=error), field="baseline") from error
    return tally.measure(tested, cases, roles, [name for name in inputs if name in tested])


def _periods(
    watch: Watch, log: rows.Rows, calendar: list[date], every: str, until: date | None
) -> Iterator[ReplayedPeriod | EmptyPeriod]:
    """A case counts once in each of its periods, but must not add evidence again and again.

    So where few cases come back, only their first period adds evidence. Where many do, as when the same
    people are scored every month, each period is tested on its own evidence.
    """
    position = np.searchsorted(np.array(calendar, dtype="datetime64[D]"), periods.starts(log.days, every))
    log, is_back = log.once_each(position), np.zeros(len(position), dtype=bool)
    if log.repeats:
        is_back = position > pd.Series(position).groupby(log.repeats.case).transform("min").to_numpy()
    counts, unseen = dict(by_period(log, watch.baseline, every)), dict[date, Counts]()
    stands_alone = is_back.mean() >= MANY_REPEATS
    if is_back.any() and not stands_alone:
        unseen = {start: Counts() for start in counts}
        unseen.update(by_period(log.take(np.flatnonzero(~is_back)), watch.baseline, every))

    empty: list[date] = []
    for start in calendar:
        if start in counts:
            empty = []
            if stands_alone:
                watch.memory.evidence, watch.memory.pool = SequentialTest(), {}
            with_drift = until is None or start > until
            summary = watch.step(counts[start], with_drift=with_drift, unseen=unseen.get(start))
            yield ReplayedPeriod(start=start, **dict(summary))
            continue
        empty.append(start)
        signals = []
        if len(empty) == _SILENT_FROM[every]:
            last = min(later for later in counts if later > start) - timedelta(days=1)
            silence = message("monitoring.nothing_logged", day=str(empty[0]), last=str(last))
            signals.append(Signal(kind="silence", key="silence", message=silence, repeat=False))
        yield EmptyPeriod(start=start, n=0, groupings=[], verdict=None, doubts=[], notes=[], alerts=signals)
