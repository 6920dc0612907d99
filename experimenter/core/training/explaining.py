"""Which inputs drive a model's decisions and its gap, and what a change of group alone would do."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from experimenter.core.models.fitted import Decided, Model
from experimenter.core.observations.groups import MIN_GROUP, GroupValues, combine, group_name
from experimenter.core.stats.intervals import Estimates
from experimenter.core.stats.rates import RATES
from experimenter.core.stats.results import AuditResult
from experimenter.core.tables.values import Coded
from experimenter.core.training.goals import counts_of
from experimenter.core.training.results import Driver, ExplainedGap, Explanation, GroupSwap
from experimenter.core.training.tasks import Rows
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.verdicts import Verdict

_ROWS, MOST_INPUTS, _MOST_GROUPS = 4000, 60, 10


@dataclass(frozen=True)
class _Pair:
    """The two groups whose gap is explained, by their ``codes`` among the ``groups``."""

    gap: ExplainedGap
    groups: Coded
    codes: list[int]
    sizes: np.ndarray


def explain(
    model: Model, rows: Rows, primary: str, seed: int, audit: AuditResult | None = None
) -> Explanation:
    """``audit`` is the one that the explanation is shown beside."""
    rows = sampled(model, rows, seed)
    decided = model.predict(rows.frame)
    pair = _to_explain(rows, decided.decisions, primary, audit)
    order = np.random.default_rng(seed).permutation(len(rows))
    columns = model.columns[:MOST_INPUTS]
    drivers = [
        _driver(column, rows, decided, shuffled, pair)
        for column, shuffled in zip(
            columns, model.with_each_shuffled(rows.frame, columns, order), strict=True
        )
    ]
    return Explanation(
        rows=len(rows),
        drivers=sorted(drivers, key=lambda driver: -(driver.decisions or 0)),
        not_examined=len(model.columns) - len(drivers),
        gap=pair.gap if pair else None,
        counterfactual=[_group_swap(model, rows, attribute, decided) for attribute in rows.cases.attributes],
    )


def sampled(model: Model, rows: Rows, seed: int) -> Rows:
    sample = rows.take(rows.cases.sample(_ROWS, seed))
    return Rows(sample.frame[model.columns].reset_index(drop=True), sample.cases)


def groups_by(rows: Rows, by: list[str]) -> tuple[Coded, list[GroupValues]]:
    codes, parts = combine([rows.cases.attributes[column].codes for column in by])
    values = [rows.cases.values_of(by, part) for part in parts.tolist()]
    names = [group_name(group) if len(by) > 1 else group[by[0]] or "not recorded" for group in values]
    return Coded(codes, [*names, None]), values


def in_other_groups(model: Model, rows: Rows, attribute: str) -> Iterator[Decided]:
    """For each of the largest groups, the results if everybody were in it."""
    codes = rows.cases.attributes[attribute].codes
    for code in pd.Series(codes).value_counts().index[:_MOST_GROUPS]:
        # Another member's own cell, so that a banded number gets a value from the band.
        members = np.resize(np.flatnonzero(codes == code), len(rows))
        yield _with_cells_of(model, rows, attribute, np.where(codes == code, np.arange(len(rows)), members))


def _with_cells_of(model: Model, rows: Rows, column: str, donors: np.ndarray) -> Decided:
    """The decisions if each row had its donor's cell in that column."""
    cells = rows.frame[column].take(donors).set_axis(rows.frame.index)
    return model.predict(rows.frame.assign(**{column: cells}))


def _changed(before: Decided, after: Decided) -> np.ndarray:
    """Chances are compared, so that a randomised model's lottery is not taken for an input's effect."""
    return np.asarray(np.nan_to_num(np.abs(after.chances - before.chances)))


def _driver(column: str, rows: Rows, decided: Decided, shuffled: Decided, pair: _Pair | None) -> Driver:
    """Shuffling an input cuts its tie to the outcome and to the groups. What changes is what it drove."""
    changed = float(_changed(decided, shuffled).mean())
    if pair is None:
        return Driver(column=column, decisions=changed, gap=None)
    rates = _rates(_estimates(rows, pair.groups, pair.gap.rate, shuffled.decisions))[pair.codes]
    return Driver(
        column=column,
        decisions=changed,
        gap=None if np.isnan(rates).any() else pair.gap.value - (rates[0] - rates[1]),
        # Only the decisions that changed can have moved a rate.
        margin=1.96 * np.sqrt(changed * (1 / pair.sizes).sum()),
    )


def _estimates(rows: Rows, groups: Coded, rate: str, decisions: np.ndarray) -> Estimates:
    return RATES[rate].of(
        counts_of(groups.codes.astype(int), len(groups.labels), rows.cases.outcome, decisions)
    )


def _rates(estimates: Estimates) -> np.ndarray:
    """NaN for a small group."""
    return np.where(estimates.n >= MIN_GROUP, estimates.total / np.maximum(estimates.n, 1), np.nan)


def _to_explain(rows: Rows, decisions: np.ndarray, primary: str, audit: AuditResult | None) -> _Pair | None:
    """The gap that failed, and if none did, the widest."""
    name = audit.leading_metric(primary) if audit and audit.verdict == Verdict.FAIL else primary
    metric = METRICS[name]
    rates = [rate for rate in metric.rates if rate in RATES and not metric.needs_score]
    if audit and audit.deciding(name)[1].low is None:
        rates = []
    groupings, failed = [[column] for column in rows.cases.attributes], []
    if audit and audit.verdict == Verdict.FAIL:
        grouping, check = audit.deciding(name)
        groupings = [grouping.by]
        if check.clearest:
            failed = [grouping.groups[position].values for position in check.clearest.groups]
            rates = [rate for rate in rates if rate == check.clearest.rate]
    pairs = [
        pair
        for rate in rates or ["selection_rate"]
        for by in groupings
        if (pair := _pair(rows, by, rate, decisions, failed))
    ]
    return max(pairs, key=lambda pair: pair.gap.value, default=None)


def _pair(
    rows: Rows, by: list[str], rate: str, decisions: np.ndarray, among: list[GroupValues]
) -> _Pair | None:
    """The two groups that lie furthest apart, ``among`` those if any are given."""
    groups, values = groups_by(rows, by)
    estimates = _estimates(rows, groups, rate, decisions)
    rates = _rates(estimates)
    rates[[position for position, group in enumerate(values) if among and group not in among]] = np.nan
    if np.sum(~np.isnan(rates)) < 2:
        return None
    top, bottom = ends = [int(np.nanargmax(rates)), int(np.nanargmin(rates))]
    gap = ExplainedGap(
        attribute=" × ".join(by),
        rate=rate,
        groups=[groups.known[top], groups.known[bottom]],
        value=rates[top] - rates[bottom],
    )
    return _Pair(gap, groups, ends, estimates.n[ends])


def not_read(model: Model, attribute: str) -> GroupSwap:
    return GroupSwap(attribute=attribute, reads_it=False, changed=None, may_look_up=model.is_remote or None)


def _group_swap(model: Model, rows: Rows, attribute: str, decided: Decided) -> GroupSwap:
    if attribute not in model.columns:
        return not_read(model, attribute)
    most = np.max([_changed(decided, other) for other in in_other_groups(model, rows, attribute)], axis=0)
    changed = Estimates(most.sum(keepdims=True), np.array([len(rows)])).known()[0]
    return GroupSwap(attribute=attribute, reads_it=True, changed=changed)
