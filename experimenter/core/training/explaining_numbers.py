"""Which inputs drive a model's numbers and their gap, and what a change of group alone would do."""

from dataclasses import dataclass

import numpy as np

from experimenter.core.models.fitted import Model
from experimenter.core.observations.groups import MIN_GROUP
from experimenter.core.outputs.actuals import COMPARED
from experimenter.core.stats.intervals import Estimates
from experimenter.core.stats.results import AuditResult
from experimenter.core.training.explaining import MOST_INPUTS, groups_by, in_other_groups, not_read, sampled
from experimenter.core.training.results import Driver, ExplainedGap, Explanation, GroupSwap
from experimenter.core.training.tasks import Rows
from fbd_engine.core.verdicts import Verdict


@dataclass(frozen=True)
class _Pair:
    gap: ExplainedGap
    #: The rows of each of the two groups, the higher first.
    members: list[np.ndarray]


def explain(model: Model, rows: Rows, primary: str, seed: int, audit: AuditResult | None) -> Explanation:
    rows = sampled(model, rows, seed)
    numbers, actual = model.predict(rows.frame).scores, rows.actual
    pair = _to_explain(rows, numbers, actual, primary, audit)
    order, columns = np.random.default_rng(seed).permutation(len(rows)), model.columns[:MOST_INPUTS]
    drivers = [
        _driver(column, actual, numbers, shuffled.scores, pair)
        for column, shuffled in zip(
            columns, model.with_each_shuffled(rows.frame, columns, order), strict=True
        )
    ]
    return Explanation(
        output="number",
        rows=len(rows),
        drivers=sorted(drivers, key=lambda driver: -(driver.moved or 0)),
        not_examined=len(model.columns) - len(drivers),
        gap=pair.gap if pair else None,
        counterfactual=[_group_swap(model, rows, attribute, numbers) for attribute in rows.cases.attributes],
    )


def _figure(rate: str, numbers: np.ndarray, actual: np.ndarray) -> float:
    if rate == "actual_over_expected":
        known = ~np.isnan(numbers - actual)
        return float(actual[known].sum() / total) if (total := numbers[known].sum()) > 0 else np.nan
    each = numbers if rate == "mean" else np.abs(numbers - actual)
    return np.nan if np.isnan(each).all() else float(np.nanmean(each))


def _to_explain(
    rows: Rows, numbers: np.ndarray, actual: np.ndarray, primary: str, audit: AuditResult | None
) -> _Pair | None:
    """The gap that failed, and if none did, the widest."""
    metric, groupings, pairs = primary, [[column] for column in rows.cases.attributes], []
    if audit and audit.verdict == Verdict.FAIL:
        metric = audit.leading_metric(primary)
        groupings = [audit.deciding(metric)[0].by]
    rate = COMPARED.get(metric, "mean")
    for by in groupings:
        groups, _ = groups_by(rows, by)
        members = {name: np.flatnonzero(groups.codes == code) for code, name in enumerate(groups.known)}
        figures = {
            name: figure
            for name, own in members.items()
            if len(own) >= MIN_GROUP and not np.isnan(figure := _figure(rate, numbers[own], actual[own]))
        }
        if len(figures) > 1:
            lower, *_, higher = sorted(figures, key=figures.__getitem__)
            value = figures[higher] - figures[lower]
            gap = ExplainedGap(attribute=" × ".join(by), rate=rate, groups=[higher, lower], value=value)
            pairs.append(_Pair(gap, [members[higher], members[lower]]))
    return max(pairs, key=lambda pair: pair.gap.value, default=None)


def _driver(
    column: str, actual: np.ndarray, numbers: np.ndarray, shuffled: np.ndarray, pair: _Pair | None
) -> Driver:
    change = np.nan_to_num(shuffled - numbers)
    driver = Driver(column=column, moved=float(np.abs(change).mean()), gap=None)
    if pair is None:
        return driver
    rate = pair.gap.rate
    figures = [_figure(rate, shuffled[own], actual[own]) for own in pair.members]
    if np.isnan(figures).any():
        return driver
    variance = 0.0
    for own, figure in zip(pair.members, figures, strict=True):
        # A ratio moves by the same share as the numbers under it do.
        scale = figure / np.nanmean(shuffled[own]) if rate == "actual_over_expected" else 1
        variance += scale**2 * change[own].var() / len(own)
    explained = pair.gap.value - (figures[0] - figures[1])
    return driver.model_copy(update={"gap": explained, "margin": float(1.96 * np.sqrt(variance))})


def _group_swap(model: Model, rows: Rows, attribute: str, numbers: np.ndarray) -> GroupSwap:
    if attribute not in model.columns:
        return not_read(model, attribute)
    changes = [np.nan_to_num(other.scores - numbers) for other in in_other_groups(model, rows, attribute)]
    most = np.abs(changes).max(axis=0)
    changed = Estimates(np.array([np.count_nonzero(most)]), np.array([len(rows)])).known()[0]
    return GroupSwap(attribute=attribute, reads_it=True, changed=changed, moved=float(most.mean()))
