"""A plan's limits as something to tune towards. Verdicts come from the audit, never from here."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import combinations, permutations

import numpy as np

from experimenter.core.observations.decisions import FAVOURABLE, UNKNOWN, Decisions
from experimenter.core.observations.groups import MIN_GROUP, combine
from experimenter.core.stats.rates import FN, FP, RATES, TN, TP, Rate, cell_of
from fbd_engine.core.metrics import METRICS, Metric

#: Points of accuracy that one point of gap beyond the aim is worth.
PRICE = 2.0
_MOST_GROUPS = 30
_ANY = -1
_SELECTED, _CORRECT = RATES["selection_rate"], RATES["accuracy"]


def is_steerable(metric: Metric) -> bool:
    """Whether other decisions can change it. No mitigation supplies a missing answer."""
    return not metric.needs_score and metric.rates != ("no_answer_rate",)


def is_linear(metric: Metric) -> bool:
    """Whether its rates' denominators stay the same when decisions change."""
    return all(
        name in RATES
        and all((a in RATES[name].whole) == (b in RATES[name].whole) for a, b in ((TP, FN), (FP, TN)))
        for name in metric.rates
    )


def limits_a_multiple(limits: Mapping[str, float | None]) -> bool:
    """Whether a limit is on the ratio of a harm, which shows a gap however rare that harm is."""
    return any(METRICS[name].comparison == "multiple" and limit for name, limit in limits.items())


def nearly_constant(
    selected: np.ndarray | float, base_rate: float, limits: Mapping[str, float | None], unmitigated: float
) -> np.ndarray:
    """Under 5% get the rarer answer, or, where that outcome is itself rare, under half as many as have it.

    Under a limit on its ratio, a harm may be done half as often as it is with no mitigation.
    """
    fewest = min(0.05, base_rate / 2, (1 - base_rate) / 2)
    fewest_harmed = min(fewest, (1 - unmitigated) / 2 or fewest) if limits_a_multiple(limits) else fewest
    return np.asarray((selected < fewest) | (1 - selected < fewest_harmed))


def counts_of(cells: np.ndarray, size: int, outcome: np.ndarray, decisions: np.ndarray) -> np.ndarray:
    decided = decisions != UNKNOWN
    return np.bincount(cells * 6 + cell_of(outcome, decisions), decided, 6 * size).reshape(size, 6)


def _overall(rate: Rate, counts: np.ndarray) -> np.ndarray:
    total = counts.sum(axis=-2)
    return np.asarray(total[..., rate.part].sum(axis=-1) / np.maximum(total[..., rate.whole].sum(axis=-1), 1))


def errors_in(counts: np.ndarray) -> np.ndarray:
    return 1 - _overall(_CORRECT, counts)


class Goal:
    """Terms, each one rate of one group, and for pairs of them: ``factor * first - second <= bound``.

    Each bound lies inside its limit by more than the interval's width, so that a pass is likely.
    ``decisions`` are the unmitigated ones, from which those widths are estimated.
    ``caution`` multiplies them.
    """

    def __init__(
        self, cases: Decisions, limits: Mapping[str, float], decisions: np.ndarray, caution: float = 1
    ) -> None:
        self.cases, self._limits = cases, limits
        self._unmitigated = float(np.sum(decisions == FAVOURABLE) / max(np.sum(decisions != UNKNOWN), 1))
        self._by_stratum = cases.strata is not None and any(METRICS[name].within for name in limits)
        self.cells, self.parts = self._cells(cases)
        counts = self.counts(decisions)
        self.names: list[str] = []
        groups: list[np.ndarray] = []
        pairs: list[tuple[int, int, float, float, bool]] = []
        for name, limit in limits.items():
            for rate, family, totals in self._families(METRICS[name], counts):
                if rate == "selection_share":
                    part = totals[:, _SELECTED.part].sum(axis=1)
                    whole = np.full(len(part), max(part.sum(), 1))
                else:
                    part, whole = RATES[rate].of(totals).total, RATES[rate].of(totals).n
                is_multiple = METRICS[name].comparison == "multiple"
                for a, b in permutations(range(len(family)), 2):
                    factor, bound = _terms(METRICS[name], limit, part, whole, [a, b], caution)
                    pairs.append((len(groups) + a, len(groups) + b, factor, bound, is_multiple))
                groups += list(family)
                self.names += [rate] * len(family)
        self._groups = np.array(groups, dtype=int).reshape(len(groups), self.parts.shape[1])
        table = np.array(pairs, dtype=float).reshape(-1, 5).T
        self.first, self.second = table[:2].astype(int)
        self.factor, self.bound, self._is_multiple = table[2], table[3], table[4].astype(bool)
        self._member = _members(self._groups, self.parts)
        rates = [RATES.get(name, _SELECTED) for name in self.names]
        self._part = np.array([np.isin(range(6), rate.part) for rate in rates]).reshape(-1, 6)
        self._whole = np.array([np.isin(range(6), rate.whole) for rate in rates]).reshape(-1, 6)
        self._is_share = np.array([name == "selection_share" for name in self.names], dtype=bool)

    def _cells(self, cases: Decisions) -> tuple[np.ndarray, np.ndarray]:
        stratum = cases.strata.codes if self._by_stratum and cases.strata else np.zeros_like(cases.outcome)
        return combine([*(groups.codes for groups in cases.attributes.values()), stratum])

    def _families(self, metric: Metric, counts: np.ndarray) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
        """The groups that are compared with each other, with their counts. Small ones hold nothing back."""
        if not is_steerable(metric) or (metric.within and not self._by_stratum):
            return
        last = self.parts.shape[1] - 1
        for by in (by for size in range(last) for by in combinations(range(last), size + 1)):
            kept = np.isin(range(last + 1), [*by, last] if metric.within else by)
            groups = np.unique(np.where(kept, self.parts, _ANY), axis=0)
            totals = _members(groups, self.parts) @ counts
            for rate in metric.rates:
                sizes = RATES.get(rate, _SELECTED).of(totals).n
                for stratum in np.unique(groups[:, last]):
                    large = np.flatnonzero((sizes >= MIN_GROUP) & (groups[:, last] == stratum))
                    large = large[np.argsort(-sizes[large], kind="stable")[:_MOST_GROUPS]]
                    if len(large) > 1:
                        yield rate, groups[large], totals[large]

    def counts(self, decisions: np.ndarray) -> np.ndarray:
        return counts_of(self.cells, len(self.parts), self.cases.outcome, decisions)

    def expected(self, chances: np.ndarray, decided: np.ndarray) -> np.ndarray:
        """The counts for each row's chance of a favourable decision, among the rows that are ``decided``."""
        size, (chosen, refused) = 6 * len(self.parts), self._places
        chances = np.where(decided, chances, 0.0)
        counts = np.bincount(chosen, chances, size) + np.bincount(refused, decided - chances, size)
        return np.asarray(counts.reshape(-1, 6))

    @cached_property
    def _places(self) -> list[np.ndarray]:
        outcome = self.cases.outcome
        return [self.cells * 6 + cell_of(outcome, np.full_like(outcome, decision)) for decision in (1, 0)]

    def rates(self, counts: np.ndarray) -> np.ndarray:
        """Each term's rate. ``counts`` may have leading axes, for many sets of decisions at once."""
        totals = self._member @ counts
        selected = counts[..., _SELECTED.part].sum(axis=(-1, -2))[..., None]
        with np.errstate(invalid="ignore", divide="ignore"):
            whole = np.where(self._is_share, selected, (totals * self._whole).sum(axis=-1))
            return np.asarray((totals * self._part).sum(axis=-1) / whole)

    def beyond(self, rates: np.ndarray) -> np.ndarray:
        """How far each pair is beyond its bound. Below zero, there is room to spare."""
        beyond = self.factor * rates[..., self.first] - rates[..., self.second] - self.bound
        with np.errstate(invalid="ignore", divide="ignore"):
            # In points, the excess of a rare harm would cost next to nothing.
            beyond = np.where(self._is_multiple, beyond / rates[..., self.first], beyond)
        return np.asarray(np.nan_to_num(beyond, nan=1))

    def excess(self, rates: np.ndarray) -> np.ndarray:
        """That of the worst pair."""
        return np.asarray(self.beyond(rates).max(axis=-1, initial=-1))

    def loss(self, counts: np.ndarray) -> np.ndarray:
        """Smaller is better: the errors, plus a price on any excess, and on giving everyone one answer."""
        selected = _overall(_SELECTED, counts)
        known = self.cases.outcome[self.cases.outcome != UNKNOWN]
        constant = nearly_constant(
            selected, float(np.mean(known == FAVOURABLE)), self._limits, self._unmitigated
        )
        return np.asarray(
            errors_in(counts) + PRICE * np.maximum(self.excess(self.rates(counts)), 0) + constant
        )

    def slopes(self, cases: Decisions) -> tuple[np.ndarray, np.ndarray]:
        """A kind for each row, and by kind, how a favourable decision moves each term, times the rows."""
        cells, parts = self._cells(cases)
        kinds, outcomes = cells * 2 + cases.outcome, np.tile([0, 1], len(parts))
        member = np.repeat(_members(self._groups, parts), 2, axis=1)
        chosen, refused = (cell_of(outcomes, np.full_like(outcomes, decision)) for decision in (1, 0))
        sizes = (member * self._whole[:, chosen]) @ np.bincount(kinds, minlength=len(outcomes))
        moved = self._part[:, chosen].astype(float) - self._part[:, refused]
        return kinds, (member * moved * len(kinds) / np.maximum(sizes, 1)[:, None]).T


def _members(groups: np.ndarray, parts: np.ndarray) -> np.ndarray:
    return np.asarray(((groups[:, None] == _ANY) | (groups[:, None] == parts)).all(axis=2), dtype=float)


def _terms(
    metric: Metric, limit: float, part: np.ndarray, whole: np.ndarray, pair: list[int], caution: float
) -> tuple[float, float]:
    """The factor and the bound for one pair among the groups whose rates are ``part`` of ``whole``."""
    usual = part.sum() / whole.sum()
    if metric.comparison == "multiple":
        # In logarithms, and for when both groups have come to the usual rate.
        variance = (1 - usual) / np.maximum(usual * whole[pair], 1)
        return float(np.exp(-_aim(np.log(limit), caution * 1.96 * np.sqrt(variance.sum())))), 0
    rates = part[pair] / whole[pair]
    margin = caution * 1.96 * np.sqrt(np.sum(np.maximum(rates * (1 - rates), 0.05) / whole[pair]))
    if metric.comparison == "ratio":
        room = (1 - limit) * usual
        return limit, _aim(room, margin) - room
    return 1, _aim(limit, margin)


def _aim(limit: float, margin: float) -> float:
    """Where a pass is out of reach for want of rows, half the limit."""
    if limit - 1.1 * margin < limit / 4:
        return limit / 2
    return max(limit - 1.6 * margin, min(limit / 2, limit - 1.1 * margin))
