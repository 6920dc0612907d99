"""The widest gap between groups in a rate, and how much of the table that comparison covers."""

import math
from dataclasses import dataclass, replace

import numpy as np

from experimenter.core.stats.intervals import TAIL, Estimates, difference_floor, ratio_floor
from experimenter.core.stats.judging import Gap, Interval
from experimenter.core.stats.results import Clearest
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import Metric

#: The share of a group's rows that must lie in strata large enough to compare, for a pass to cover it.
LEAST_COVERAGE = 0.8
_ALL_PAIRS_UP_TO = 200


@dataclass(frozen=True)
class GroupRates:
    """One rate for every group, overall or within one stratum."""

    rate: str
    stratum: str | None
    estimates: Estimates
    #: Groups too small, here, to hold back a pass.
    small: np.ndarray

    @property
    def defined(self) -> np.ndarray:
        return self.estimates.n > 0

    @property
    def judged(self) -> np.ndarray:
        return self.defined & ~self.small

    @property
    def pairs(self) -> int:
        return math.comb(int(self.defined.sum()), 2)

    def without(self, groups: np.ndarray) -> "GroupRates":
        estimates, kept = self.estimates, ~groups
        return replace(self, estimates=replace(estimates, total=estimates.total * kept, n=estimates.n * kept))


@dataclass(frozen=True)
class _Spread:
    """On a scale where more is worse: a difference, or one minus a ratio."""

    value: float
    low: float
    high: float
    #: ``value`` as it is reported, computed from counts so that 0.6 / 0.75 is exactly 0.8.
    exact: float
    #: The two groups that ``value`` lies between.
    widest: tuple[int, int]
    #: The two groups whose gap is the most certain, higher rate first, and where it is.
    surest: tuple[int, int]
    where: GroupRates


def rate_gap(
    metric: Metric, compared: list[GroupRates], *, small: np.ndarray, names: list[str], tail: float
) -> Gap | Message:
    """``tail`` is the chance of a false fail that each pair of groups may have."""
    everyone = _widest([_spread(rates, rates.defined, metric, tail) for rates in compared])
    if everyone is None:
        if metric.comparison == "multiple" and any(rates.pairs for rates in compared):
            return message("audit.nobody_harmed")
        if metric.comparison in ("ratio", "share") and not any(
            rates.estimates.total.any() for rates in compared
        ):
            return message("audit.nobody_selected")
        return message("audit.too_few_with_rate")
    judged: _Spread | None = everyone
    if any((rates.defined & rates.small).any() for rates in compared):
        judged = _widest([_spread(rates, rates.judged, metric, tail) for rates in compared])

    blind_spots = []
    if metric.within == "strata" and _is_foregone(compared):
        blind_spots.append(message("audit.factors_fix_decision"))
    uncovered = [names[group] for group in np.flatnonzero(~small & ~_covered(metric, compared))]
    if judged and uncovered:
        blind_spots.append(message("audit.too_little_to_compare", groups=uncovered))
    return Gap(
        everyone=_reported(everyone, metric, names),
        judged=_reported(judged, metric, names) if judged else None,
        at_least=metric.is_ratio,
        not_judged=_not_judged(compared, small, names),
        blind_spots=blind_spots,
    )


def with_unknown_apart(
    metric: Metric,
    compared: list[GroupRates],
    *,
    small: np.ndarray,
    unknown: np.ndarray,
    names: list[str],
    tail: float,
) -> Gap | Message:
    """`rate_gap`, and within it the gap for which the ``unknown`` groups are too small to judge."""
    gap = rate_gap(metric, compared, small=small, names=names, tail=tail)
    if isinstance(gap, Message) or not (unknown & ~small).any():
        return gap
    apart = [replace(rates, small=rates.small | unknown) for rates in compared]
    without = rate_gap(metric, apart, small=small | unknown, names=names, tail=tail)
    return replace(gap, without_unknown=without) if isinstance(without, Gap) else gap


def _contenders(estimates: Estimates, strict_tail: float) -> np.ndarray:
    """The few groups, among many, that can be part of a pair with the most extreme bound.

    A pair's bound rises with a group's estimate and with that group's own bound. So a group that
    two others match or beat on both can be replaced by one of them, whatever its partner.
    """
    kept = []
    for tail in (strict_tail, TAIL):
        for bound in estimates.bounds(tail, guarded=True):
            for sign in (1, -1):
                order = np.lexsort((-sign * bound, -sign * estimates.value))
                for _ in range(2):
                    reach = sign * bound[order]
                    front = reach > np.maximum.accumulate(np.r_[-np.inf, reach])[:-1]
                    kept.append(order[front])
                    order = order[~front]
    return np.unique(np.concatenate(kept))


def _spread(rates: GroupRates, among: np.ndarray, metric: Metric, tail: float) -> _Spread | None:
    groups = np.flatnonzero(among)
    estimates = rates.estimates[groups]
    is_quotient = metric.comparison in ("ratio", "multiple")
    if len(groups) < 2 or (is_quotient and not estimates.total.any()):
        return None
    top, bottom = int(estimates.value.argmax()), int(estimates.value.argmin())
    if len(groups) > _ALL_PAIRS_UP_TO:
        kept = np.union1d(_contenders(estimates, tail), [top, bottom])
        if len(kept) < len(groups):
            return _spread(rates, np.isin(np.arange(len(among)), groups[kept]), metric, tail)

    total, n = estimates.total.tolist(), estimates.n.tolist()
    if is_quotient:
        exact = total[bottom] * n[top] / (total[top] * n[bottom])
        value = 1 - exact
        if metric.comparison == "multiple":
            exact = total[top] * n[bottom] / (total[bottom] * n[top]) if total[bottom] else math.inf
        lows = 1 - 1 / np.maximum(ratio_floor(estimates, estimates, tail), 1e-300)
        highs = 1 - ratio_floor(estimates, estimates, TAIL)
    else:
        value = exact = (total[top] * n[bottom] - total[bottom] * n[top]) / (n[top] * n[bottom])
        opposed = metric.comparison == "share"
        lows = difference_floor(estimates, estimates, tail, opposed=opposed)
        highs = -difference_floor(estimates, estimates, TAIL, opposed=opposed)
    np.fill_diagonal(lows, -np.inf)
    np.fill_diagonal(highs, -np.inf)
    first, second = np.unravel_index(lows.argmax(), lows.shape)
    if lows.max() <= 0:
        first, second = top, bottom if bottom != top else 1
    return _Spread(
        value=value,
        low=max(float(lows.max()), 0),
        high=min(float(highs.max()), 1),
        exact=exact,
        widest=(int(groups[top]), int(groups[bottom])),
        surest=(int(groups[first]), int(groups[second])),
        where=rates,
    )


def _widest(candidates: list[_Spread | None]) -> _Spread | None:
    spreads = [spread for spread in candidates if spread]
    if not spreads:
        return None
    widest = max(spreads, key=lambda spread: spread.value)
    surest = max(spreads, key=lambda spread: (spread.low, spread.value))
    high = max(spread.high for spread in spreads)
    return replace(surest, value=widest.value, exact=widest.exact, widest=widest.widest, high=high)


def _reported(spread: _Spread, metric: Metric, names: list[str]) -> Interval:
    low, high = (1 - spread.high, 1 - spread.low) if metric.is_ratio else (spread.low, spread.high)
    if metric.comparison == "multiple":
        low, high = (1 / (1 - end) if end < 1 else math.inf for end in (low, high))
    clearest = Clearest(
        rate=spread.where.rate,
        stratum=spread.where.stratum,
        groups=list(spread.surest),
        values=spread.where.estimates[np.array(spread.surest)].value.tolist(),
    )
    between = [names[group] for group in spread.widest] if len(names) > 2 and spread.value else None
    return Interval(spread.exact, low, high, between, clearest)


def _is_foregone(strata: list[GroupRates]) -> bool:
    """Whether most people are in strata in which everyone got the same decision."""
    sizes = [(rates.estimates.total.sum(), rates.estimates.n.sum()) for rates in strata]
    return bool(2 * sum(n for selected, n in sizes if selected in (0, n)) > sum(n for _, n in sizes))


def _covered(metric: Metric, compared: list[GroupRates]) -> np.ndarray:
    """The groups that were really compared with another. A pass cannot speak for the rest."""
    has_partner = np.array([rates.judged & (rates.judged.sum() > 1) for rates in compared])
    if not metric.within:
        return np.asarray(has_partner.all(axis=0))
    rows = np.array([rates.estimates.n for rates in compared])
    is_mostly_compared = (rows * has_partner).sum(axis=0) >= LEAST_COVERAGE * rows.sum(axis=0)
    return np.asarray(has_partner.any(axis=0) & is_mostly_compared)


def _not_judged(compared: list[GroupRates], small: np.ndarray, names: list[str]) -> list[str]:
    partly = [
        f"{names[group]} ({rates.stratum})"
        for rates in compared
        if rates.stratum
        for group in np.flatnonzero(rates.defined & ~small & (rates.small | (rates.judged.sum() < 2)))
    ]
    return [names[group] for group in np.flatnonzero(small)] + partly
