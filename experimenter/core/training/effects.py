"""What a mitigation did: to the gaps, to each group, and to the metrics that it did not aim at."""

from collections.abc import Mapping

import numpy as np

from experimenter.core.observations.decisions import UNKNOWN, Decisions
from experimenter.core.observations.groups import every_combination
from experimenter.core.outputs import Limits
from experimenter.core.stats.contingency import ContingencyTable, Grouping
from experimenter.core.stats.intervals import TAIL, Estimates
from experimenter.core.stats.judging import check_of
from experimenter.core.stats.rate_gaps import rate_gap
from experimenter.core.stats.results import AuditResult, ReviewShare
from experimenter.core.training.goals import is_steerable
from experimenter.core.training.results import GroupFigures, Levelling, WidestGap, Worsening
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS

ALWAYS_WATCHED = (
    *("demographic_parity", "equal_opportunity", "fpr_parity"),
    *("equalized_odds", "predictive_parity", "accuracy_parity"),
)
#: A rate or a gap that moves by less than this is taken to be the same.
_SAME, _WORSE_FROM = 0.005, 0.01
#: For the people in a group, less of these is better. Of any other rate, more is.
BURDENS = ("adverse_rate", "fnr", "false_omission_rate", "fn_share", "no_answer_rate", "mean_absolute_error")
#: By output, the figures that show what a mitigation did to each group.
_SHOWN = {
    "number": ["mean", "actual_over_expected", "mean_error", "mean_absolute_error"],
    "ranking": ["top_k_rate", "exposure"],
}
#: By metric, what a group can gain or lose. Other numbers keep their total, so one's gain is another's loss.
_AT_STAKE = {
    "error_ratio": "mean_absolute_error",
    "top_k_ratio": "top_k_rate",
    "top_k_difference": "top_k_rate",
    "exposure_ratio": "exposure",
}
_MOST_GROUPS = 24


def gaps(cases: Decisions, limits: Limits, min_group: int) -> dict[str, WidestGap]:
    assert cases.decision is not None
    undecided = cases.decision == UNKNOWN
    left_out = cases.take(undecided.nonzero()[0]) if undecided.any() else None
    table = ContingencyTable(cases.take((~undecided).nonzero()[0]), left_out)
    groupings = [Grouping(table, by, min_group) for by in every_combination(list(cases.attributes))]
    widest = {}
    for metric in dict.fromkeys([*limits, *ALWAYS_WATCHED]):
        limit = limits.get(metric)
        by_grouping = [_among_large_groups(grouping, metric, limit) for grouping in groupings]
        defined = [gap for gap in by_grouping if gap.is_defined]
        widest[metric] = max(defined, key=lambda gap: gap.unfairness, default=by_grouping[0])
    return widest


def _among_large_groups(grouping: Grouping, metric: str, limit: float | None) -> WidestGap:
    compared = [rates.without(rates.small) for rates in grouping.compared(METRICS[metric])]
    tail = TAIL / max(sum(rates.pairs for rates in compared), 1)
    gap = rate_gap(
        METRICS[metric], compared, small=grouping.small | grouping.apart, names=grouping.names, tail=tail
    )
    check = check_of(metric, gap, None)
    if isinstance(gap, Message):
        is_for_size = gap.key == "audit.too_few_with_rate"
        reason = grouping.table.lacks(METRICS[metric]) or (
            message("training.no_two_large_groups") if is_for_size else gap
        )
        return WidestGap(metric=metric, value=None, low=None, high=None, limit=limit, reason=reason)
    return WidestGap(
        metric=metric, value=check.value, low=check.low, high=check.high, limit=limit, by=list(grouping.by)
    )


def worsened(before: Mapping[str, WidestGap], after: Mapping[str, WidestGap]) -> list[Worsening]:
    return [
        Worsening(metric=metric, before=old, after=gap.value)
        for metric, gap in after.items()
        # In the value's own unit, nothing says how much is a change. The gap in deviations stands for it.
        if METRICS[metric].unit != "own"
        and (old := before[metric].value) is not None
        and gap.unfairness - before[metric].unfairness >= _WORSE_FROM
    ]


def rates_shown(primary: str) -> list[str]:
    """The rates that the primary metric compares, then the selection rate and accuracy."""
    if shown := _SHOWN.get(METRICS[primary].output):
        return shown
    rates = METRICS[primary].rates
    selection = "adverse_rate" if METRICS[primary].comparison == "multiple" else "selection_rate"
    return list(dict.fromkeys([*rates, selection, "accuracy"]))


def group_figures(audit: AuditResult, primary: str) -> list[GroupFigures]:
    return [
        GroupFigures(
            by=grouping.by,
            group=grouping.name_of(group.values),
            n=group.n,
            small=group.small,
            rates={rate: group.rates[rate] for rate in rates_shown(primary) if rate in group.rates},
        )
        for grouping in audit.groupings
        for group in sorted(grouping.groups, key=lambda group: -group.n)[:_MOST_GROUPS]
    ]


def levelling(before: list[GroupFigures], after: list[GroupFigures], gap: WidestGap) -> Levelling | None:
    """How the widest unmitigated gap closed, or None if it did not.

    After Mittelstadt, Wachter and Russell, 2023. Down is when the worst-off group gains nothing while
    another loses. For a metric of two rates, the one whose gap was wider tells.
    """
    metric = METRICS[gap.metric]
    rates = metric.rates if is_steerable(metric) and metric.comparison != "share" else ["selection_rate"]
    if metric.output != "decision":
        if gap.metric not in _AT_STAKE:
            return None
        rates = [_AT_STAKE[gap.metric]]
    groups = [group for group in before if group.by == gap.by and not group.small]
    by_rate = [_moves(groups, after, rate) for rate in rates]
    widest = max(by_rate, key=lambda moves: moves[-1][0] - moves[0][0] if moves else 0)
    if len(widest) < 2:
        return None
    worst_off, *others = (gain for _, gain in widest)
    # A harm whose ratio matters can be rarer than the step that is otherwise taken for no change.
    same = min(_SAME, abs(widest[0][0]) / 50) if metric.comparison == "multiple" else _SAME
    others_lose = min(others) < -same
    if worst_off > same:
        return "trade-off" if others_lose else "up"
    return "down" if others_lose else None


def _moves(before: list[GroupFigures], after: list[GroupFigures], rate: str) -> list[tuple[float, float]]:
    """How well off each group was, and what it gained. The worst-off comes first."""
    sign = -1 if rate in BURDENS else 1
    now = {group.identity: group for group in after}
    moves = []
    for group in before:
        old, new = group.rates[rate].value, now.get(group.identity, group).rates[rate].value
        if old is not None and new is not None:
            moves.append((sign * old, sign * (new - old)))
    return sorted(moves)


def review_shares(cases: Decisions, flagged: np.ndarray) -> list[ReviewShare]:
    shares = []
    for attribute, groups in cases.attributes.items():
        estimates = Estimates(np.bincount(groups.codes, flagged), np.bincount(groups.codes))
        shares += [
            ReviewShare(attribute=attribute, group=groups.labels[code], share=share)
            for code, share in estimates.known().items()
        ]
    return shares
