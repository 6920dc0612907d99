"""The figures that describe each group's decisions, beside the checks on their gaps."""

import numpy as np

from experimenter.core.stats.contingency import ContingencyTable, Grouping, Ranks
from experimenter.core.stats.intervals import TAIL, Estimates, difference_floor, ratio_floor
from experimenter.core.stats.rates import (
    FN,
    FP,
    RATES,
    SELECTED_ONLY,
    TN,
    TP,
    conditional_disparity,
    is_known,
)
from experimenter.core.stats.results import (
    Breakdown,
    Check,
    ClassRates,
    Cutoff,
    Estimate,
    Figure,
    Group,
    GroupEstimate,
    Index,
    Stratum,
    Undefined,
    VersusReference,
    undefined,
)
from experimenter.core.tables import values
from fbd_engine.core.messages import message

_COMPARED_WITH_REFERENCE = ("selection_rate", "tpr", "fpr", "ppv")
_CUTOFFS = 40


def rates(grouping: Grouping) -> list[dict[str, Figure]]:
    """Every rate, for each group."""
    columns = [grouping.figures(rate) for rate in RATES]
    return [dict(zip(RATES, row, strict=True)) for row in zip(*columns, strict=True)]


def breakdown(grouping: Grouping, ranks: Ranks | None, checks: list[Check]) -> Breakdown:
    table = grouping.table
    figures = rates(grouping)
    for name, column in _further_rates(grouping, ranks, checks).items():
        for group_figures, figure in zip(figures, column, strict=True):
            group_figures[name] = figure

    reference = table.rows.reference_among(grouping.by, grouping.values)
    sizes, small = grouping.counts.sum(axis=1).tolist(), grouping.small.tolist()
    versus = None if reference is None else _versus(grouping, reference)
    groups = [
        Group(
            values=labels,
            n=sizes[position],
            small=small[position],
            rates=figures[position],
            versus_reference=None if versus is None else versus[position],
        )
        for position, labels in enumerate(grouping.values)
    ]
    return Breakdown(
        by=list(grouping.by),
        groups=groups,
        checks=checks,
        reference=None if reference is None else grouping.values[reference],
        strata=_strata(grouping, "strata", "selection_rate"),
        score_bands=_strata(grouping, "score_bands", "base_rate"),
        classes=_classes(grouping),
        worst_group_error=_worst_error(grouping) if table.has_all_outcomes else None,
        between_group_theil_index=theil(grouping.weighted.counts, between=True)
        if table.has_all_outcomes
        else None,
    )


def _further_rates(grouping: Grouping, ranks: Ranks | None, checks: list[Check]) -> dict[str, list[Figure]]:
    table = grouping.table
    further = {
        "selection_share": grouping.estimates("selection_share").figures(message("audit.nobody_selected"))
    }
    if table.undecided is not None or any(check.metric == "refusal_difference" for check in checks):
        further["no_answer_rate"] = grouping.estimates("no_answer_rate").figures(message("audit.no_rows"))
    for name in table.moments:
        further[name] = grouping.estimates(name).figures(message("audit.no_such_scores"))
    if ranks:
        auc = ranks.auc(grouping.group_of, len(grouping.values))
        further["auc"] = auc.figures(message("audit.needs_both_outcomes"))
    if "strata" in table.stratified and table.rows.sampling is not None:
        further["conditional_demographic_disparity"] = [undefined(message("audit.not_weighted"))] * len(
            grouping.names
        )
    elif "strata" in table.stratified:
        further["conditional_demographic_disparity"] = _disparity(grouping.sum(table.stratified["strata"][1]))
    return further


def _strata(grouping: Grouping, kind: str, rate: str) -> list[Stratum] | None:
    if kind not in grouping.table.stratified:
        return None
    names = grouping.table.stratified[kind][0]
    starts = [None, *grouping.table.score_cuts] if kind == "score_bands" else [None] * len(names)
    empty = message("audit.empty_stratum")
    return [
        Stratum(name=name, rates=estimates.figures(empty), starts_at=start)
        for name, start, estimates, counts in zip(
            names, starts, grouping.within(kind, rate), grouping.by_stratum(kind), strict=True
        )
        if counts.any()
    ]


def _worst_error(grouping: Grouping) -> GroupEstimate:
    """Among the groups large enough to judge, if there are any."""
    right, is_judged = grouping.estimates("accuracy"), ~(grouping.small | grouping.apart)
    errors = Estimates(right.n - right.total, right.n, rows=right.rows).known()
    worst = max(errors, key=lambda group: (is_judged[group], errors[group].value))
    return GroupEstimate(group=grouping.names[worst], **vars(errors[worst]))


def theil(counts: np.ndarray, *, between: bool = False) -> Index | Undefined:
    """Inequality in benefit, which is 2 if wrongly favoured, 1 if rightly decided and 0 if wrongly refused.

    Speicher and others, 2018. ``between`` gives everyone their group's mean benefit.
    """
    people, benefit = counts[:, [FP, TP, TN, FN]].astype(float), np.array([2.0, 1, 1, 0])
    if between:
        people = people[people.any(axis=1)]
        people, benefit = people.sum(axis=1), people @ benefit / people.sum(axis=1)
    else:
        people = people.sum(axis=0)
    if not people @ benefit:
        return undefined(message("audit.no_benefit"))
    relative = benefit * people.sum() / (people @ benefit)
    index = people @ (relative * np.log(np.maximum(relative, 1e-300))) / people.sum()
    return Index(value=max(float(index), 0))


def _disparity(counts: np.ndarray) -> list[Figure]:
    disparity = conditional_disparity(counts)
    if disparity is None:
        return [undefined(message("audit.no_mixed_stratum"))] * len(counts)
    by_group, margins, left_out = disparity
    return [
        Estimate(
            value=value, low=max(value - margin, -1), high=min(value + margin, 1), strata_left_out=left_out
        )
        for value, margin in zip(by_group.tolist(), margins.tolist(), strict=True)
    ]


def _versus(grouping: Grouping, reference: int) -> list[dict[str, VersusReference]]:
    """Each group's rates less, and over, those of the reference group."""
    compared: list[dict[str, VersusReference]] = [{} for _ in grouping.values]
    for name in _COMPARED_WITH_REFERENCE:
        if not is_known(name, grouping.table.known_for):
            continue
        estimates = grouping.estimates(name)
        base = estimates[np.array([reference])]
        for group in np.flatnonzero(estimates.n * base.n[0]):
            if group != reference:
                compared[group][name] = _against(estimates[np.array([group])], base)
    return compared


def _against(own: Estimates, base: Estimates) -> VersusReference:
    k, n, base_k, base_n = own.total.item(), own.n.item(), base.total.item(), base.n.item()
    difference = Estimate(
        value=(k * base_n - base_k * n) / (n * base_n),
        low=difference_floor(own, base, TAIL).item(),
        high=-difference_floor(base, own, TAIL).item(),
    )
    if not base_k:
        return VersusReference(difference=difference, ratio=undefined(message("audit.reference_is_zero")))
    ratio = Estimate(
        value=k * base_n / (base_k * n),
        low=ratio_floor(own, base, TAIL).item(),
        high=1 / ratio_floor(base, own, TAIL).item(),
    )
    return VersusReference(difference=difference, ratio=ratio)


def _classes(grouping: Grouping) -> list[ClassRates] | None:
    classes = grouping.table.rows.classes
    if classes is None:
        return None
    sizes, described = grouping.counts.sum(axis=1), []
    for label, counts in zip(
        classes.labels, grouping.sum(grouping.table.class_counts).swapaxes(0, 1), strict=True
    ):
        given, truly, both = counts.T
        figures = {
            "rate": Estimates(given, sizes).figures(message("audit.no_decisions")),
            "recall": Estimates(both, truly).figures(message("audit.nobody_in_class")),
        }
        described.append(ClassRates.model_validate({"class": label, **figures}))
    return described


def cutoff_curve(table: ContingencyTable, scores: np.ndarray, singles: list[Grouping]) -> list[Cutoff]:
    """What other cutoffs would do to accuracy, and to the largest gap in selection between large groups."""
    cuts = values.quantile_cuts(scores, _CUTOFFS, table.rows.weight)
    counts = table.by_stratum(values.banded(scores, cuts))
    # People with the favourable, unfavourable and no outcome, by finest group and band.
    people = counts[:, :, [TP, FP, SELECTED_ONLY]] + counts[:, :, [FN, TN, SELECTED_ONLY + 1]]
    below, everyone = np.cumsum(people, axis=1)[:, :-1], people.sum(axis=1, keepdims=True)
    chosen = below if table.rows.lower_is_favourable else everyone - below
    right = (chosen[:, :, 0] + everyone[:, :, 1] - chosen[:, :, 1]).sum(axis=0)
    with_outcome, gaps = everyone[:, :, :2].sum(), []
    for grouping in singles:
        sizes = grouping.sum(everyone).sum(axis=2)
        large = (sizes[:, 0] >= max(grouping.min_group, 1)) & ~grouping.apart
        if large.sum() > 1:
            gaps.append(np.ptp(grouping.sum(chosen).sum(axis=2)[large] / sizes[large], axis=0))
    return [
        Cutoff(
            cutoff=cut,
            selection_rate=chosen[:, position].sum() / everyone.sum(),
            accuracy=right[position] / with_outcome if with_outcome and table.has_all_outcomes else None,
            demographic_parity=max((gap[position] for gap in gaps), default=None),
        )
        for position, cut in enumerate(cuts)
    ]
