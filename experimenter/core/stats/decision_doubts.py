"""The doubts about decisions. They need only counts, so audits and monitoring share them."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from experimenter.core.observations.decisions import FAVOURABLE, UNFAVOURABLE
from experimenter.core.stats import blanks
from experimenter.core.stats.doubts import (
    AT_WORST,
    BLANK_DECISIONS,
    BLANK_OUTCOMES,
    UNKNOWN_GROUPS,
    Scrutiny,
    about_blanks,
    figure,
)
from experimenter.core.stats.intervals import TAIL, difference_floor, ratio_floor
from experimenter.core.stats.judging import Interval
from experimenter.core.stats.rates import (
    FN,
    FP,
    RATES,
    REFUSED_ONLY,
    SELECTED_ONLY,
    TN,
    TP,
    Rate,
    is_computable,
)
from experimenter.core.stats.results import Doubt
from fbd_engine.core.messages import message
from fbd_engine.core.metrics import METRICS, Metric

#: A decision is rare if no group gets it more often than this.
RARE = 0.1
#: Up to this share it counts as rare too, if some group surely gets it this many times as often as another.
UNCOMMON, UNEQUAL = 0.2, 1.25
#: With this many right decisions of one kind and no wrong one, the outcomes were probably filled in.
_NEVER_WRONG = 100
#: For each decision, the cells of its favourable, unfavourable and unknown outcomes.
_CELLS = {FAVOURABLE: (TP, FP, SELECTED_ONLY), UNFAVOURABLE: (FN, TN, REFUSED_ONLY)}


@dataclass(frozen=True)
class Counted:
    """The people of one grouping. Where the metric has no strata, there is one that holds everybody."""

    by: tuple[str, ...]
    #: By group, stratum and the six cells of a table of counts.
    decided: np.ndarray
    #: Those with no decision, by group, stratum, and favourable, unfavourable or unknown outcome.
    undecided: np.ndarray
    min_group: int
    #: For a single column, the position of those whose group was not recorded.
    unknown: int | None = None
    #: The decision whose outcomes are known, if those of the other are not.
    known_for: int | None = None
    #: Marks the groups that are counted, but not compared.
    apart: np.ndarray | np.bool_ = np.False_
    #: Where the figures above are sums of sampling weights, the same as counts.
    unweighted: "Counted | None" = None

    @property
    def rows(self) -> "Counted":
        return self.unweighted or self

    @property
    def large(self) -> np.ndarray:
        """The counts of the groups that are large enough to judge."""
        is_large = self.rows.decided.sum(axis=(1, 2)) >= max(self.min_group, 1)
        return self.decided.sum(axis=1)[is_large & ~self.apart]


def scrutinise(
    metric: str, limits: Mapping[str, float | None], judged: Interval | None, people: Counted
) -> Scrutiny:
    """``judged`` is the metric's gap among the groups that are large enough, if it has one."""
    declared, limit = METRICS[metric], limits[metric]
    assert limit is not None
    if people.known_for is not None and not is_computable(declared, people.known_for):
        return Scrutiny([_selective(metric, people)])
    if judged is None or len(people.large) < 2:
        return Scrutiny(list(_sameness(declared, people.rows)))
    cannot_fail = [*_sameness(declared, people.rows)] or [*_rarity(metric, limits, people)]
    possible = partial(_possible, declared, judged, limit, people)
    on_blanks = about_blanks(metric, people.by, judged, limit, _blanks(declared, people.rows), possible)
    doubts = [*cannot_fail, *on_blanks.doubts, *_small_together(declared, limit, people.rows)]
    return Scrutiny(doubts, on_blanks.assumes)


def _small_together(metric: Metric, limit: float, people: Counted) -> Iterator[Doubt]:
    """Groups that are each too small to judge, but as one would fail the limit against a larger group."""
    counts = people.decided.sum(axis=1)
    sizes = counts.sum(axis=1)
    small = counts[(sizes > 0) & (sizes < people.min_group) & ~people.apart]
    if len(small) < 2 or metric.within:
        return
    rates = [RATES[name] for name in metric.rates if name in RATES]
    for rate in rates:
        together, large = rate.of(small.sum(axis=0, keepdims=True)), rate.of(people.large)
        large = large[np.flatnonzero(large.n)]
        if not together.n.item() or not len(large.n):
            continue
        floor = difference_floor if metric.comparison == "difference" else ratio_floor
        tail = TAIL / (len(rates) * len(large.n))
        at_least = max(floor(together, large, tail).max(), floor(large, together, tail).max())
        if (at_least * limit > 1) if metric.is_ratio else (at_least > limit):
            said = message(
                "audit.small_together", groups=len(small), columns=list(people.by), count=round(small.sum())
            )
            yield Doubt(key="small_groups", message=said)
            return


# A limit that could not have failed.


def _sameness(metric: Metric, people: Counted) -> Iterator[Doubt]:
    counts = people.decided.sum(axis=(0, 1))
    selected = counts[list(RATES["selection_rate"].part)].sum()
    good, bad = counts[TP] + counts[FN], counts[FP] + counts[TN]
    if metric.rates == ("no_answer_rate",):
        return
    if selected in (0, counts.sum()):
        yield Doubt(key="could_not_fail", message=message("audit.same_decision"))
    elif metric.needs_outcome and bool(good) != bool(bad):
        yield Doubt(key="could_not_fail", message=message("audit.same_outcome"))
    elif (
        metric.needs_outcome
        and not metric.needs_score
        and _NEVER_WRONG <= good + bad == counts[TP] + counts[TN]
    ):
        yield Doubt(key="could_not_fail", message=message("audit.never_wrong", count=good + bad))
    elif counts[FP] and not counts[FN] and counts[TN] >= _NEVER_WRONG and _rests_on(metric, FN):
        yield Doubt(key="could_not_fail", message=message("audit.no_wrongful_refusal", count=counts[TN]))
    elif counts[FN] and not counts[FP] and counts[TP] >= _NEVER_WRONG and _rests_on(metric, FP):
        yield Doubt(key="could_not_fail", message=message("audit.no_wrongful_favour", count=counts[TP]))


def _rests_on(metric: Metric, cell: int) -> bool:
    """Whether one of its rates is the same for every group once that cell is empty."""
    rates = [RATES[rate] for rate in metric.rates if rate in RATES]
    return any((cell,) in (rate.part, rate.rest) for rate in rates)


def _rarity(metric: str, limits: Mapping[str, float | None], people: Counted) -> Iterator[Doubt]:
    """Between groups that all rarely get a decision, only a ratio of that decision can show a gap."""
    counts, limit = people.large, limits[metric] or 0
    selected = RATES["selection_rate"].of(counts)
    harm_is_rare = 2 * selected.total.sum() > selected.n.sum()
    rare = RATES["adverse_rate"].of(counts) if harm_is_rare else selected
    ratios = ("adverse_ratio", "wrongful_adverse_ratio") if harm_is_rare else ("impact_ratio",)
    if any(limits.get(ratio) is not None for ratio in ratios) or not _cannot_fail(
        METRICS[metric], limit, counts
    ):
        return
    lowest, highest = (rare[np.array([group])] for group in (rare.value.argmin(), rare.value.argmax()))
    is_unequal = ratio_floor(highest, lowest, TAIL).item() > UNEQUAL
    if highest.value.item() <= (UNCOMMON if is_unequal else RARE):
        said = message(
            "audit.rare_harm" if harm_is_rare else "audit.rare_favour",
            columns=list(people.by),
            low=lowest.value.item(),
            high=highest.value.item(),
        )
        yield Doubt(key="could_not_fail", message=said)


def _cannot_fail(metric: Metric, limit: float, counts: np.ndarray) -> bool:
    """Whether a rate would meet the limit even if one group's lay at the nearer end of the scale."""
    names = [rate for rate in metric.rates if rate in RATES and metric.within != "score_bands"]
    for estimates in (RATES[name].of(counts) for name in names):
        rates = estimates[np.flatnonzero(estimates.n)].value
        lowest, highest = rates.min(initial=1), rates.max(initial=0)
        match metric.comparison:
            case "ratio":
                is_safe = lowest >= limit
            case "multiple":
                is_safe = lowest * limit >= 1
            case _:
                is_safe = min(highest, 1 - lowest) <= limit
        if is_safe:
            return True
    return False


# Outcomes that are known for one decision only.


def _selective(metric: str, people: Counted) -> Doubt:
    counts, declared = people.large, METRICS[metric]
    lacking = REFUSED_ONLY if people.known_for == FAVOURABLE else SELECTED_ONLY
    rates = [RATES[rate] for rate in declared.rates if rate in RATES]
    compared = [blanks.Ranges(least, least, most) for least, most in (rate.bounds(counts) for rate in rates)]
    sentences = [
        message(
            "audit.only_approved" if people.known_for == FAVOURABLE else "audit.only_flagged",
            count=people.rows.decided[:, :, lacking].sum(),
        )
    ]
    if could_be := blanks.possible(declared, Interval(0, 0, 0), compared):
        low, high = figure(metric, could_be.mildest), figure(metric, could_be.gravest)
        sentences.append(message("audit.could_be", columns=list(people.by), low=low, high=high))
    sentences.append(
        message("audit.sample_refused" if people.known_for == FAVOURABLE else "audit.sample_cleared")
    )
    return Doubt(key="selective_outcomes", message=message("audit.sentences", sentences=sentences))


# Blanks.


def _decisions_with_outcomes(people: Counted) -> list[int]:
    return list(_CELLS) if people.known_for is None else [people.known_for]


def _blanks(metric: Metric, people: Counted) -> dict[str, int]:
    counted = {UNKNOWN_GROUPS: 0 if people.unknown is None else int(people.decided[people.unknown].sum())}
    if metric.rates != ("no_answer_rate",):
        counted[BLANK_DECISIONS] = int(people.undecided.sum())
    if metric.needs_outcome:
        cells = [_CELLS[decision][2] for decision in _decisions_with_outcomes(people)]
        counted[BLANK_OUTCOMES] = int(people.decided[:, :, cells].sum())
    return counted


def _possible(
    metric: Metric, judged: Interval, limit: float, people: Counted, kinds: Collection[str]
) -> blanks.Possible | None:
    compared = []
    for name in metric.rates:
        # A mean score or a share of all those selected is taken to move as far as the rate behind it.
        rate = RATES.get(name) or RATES["base_rate" if metric.needs_outcome else "selection_rate"]
        is_own = name in RATES and metric.within != "score_bands"
        layers = (people.decided, people.undecided, people.rows.decided.sum(axis=2))
        for counts, undecided, sizes in zip(*(layer.swapaxes(0, 1) for layer in layers), strict=True):
            low, high = counts.astype(float), counts.astype(float)
            if BLANK_DECISIONS in kinds:
                high += _any_decision(counts, undecided, rate)
            if BLANK_OUTCOMES in kinds:
                _add_outcomes(low, high, counts, _decisions_with_outcomes(people))
            if people.unknown is not None and UNKNOWN_GROUPS in kinds:
                apart_from = limit if metric.comparison == "difference" else RARE
                at_worst = AT_WORST in kinds or _stand_apart(counts, people.unknown, apart_from)
                _add_unknown(low, high, counts, people.unknown, at_worst)
            large = (sizes >= people.min_group) & (rate.of(counts).n > 0) & ~people.apart
            if people.unknown is not None:
                large[people.unknown] = False
            value = rate.of(counts[large]).value
            least, most = rate.between(low[large], high[large])
            least, most = np.minimum(least, value), np.maximum(most, value)
            if not is_own:
                place = np.zeros(len(value))
                place[:1] = judged.value
                value, least, most = place, place + least - value, place + most - value
            compared.append(blanks.Ranges(value, least, most))
    return blanks.possible(metric, judged, compared)


def _any_decision(counts: np.ndarray, undecided: np.ndarray, rate: Rate) -> np.ndarray:
    """The most people that each cell could gain from those with no decision."""
    good, bad, neither = undecided.T
    if SELECTED_ONLY not in rate.whole:
        outcomes = RATES["base_rate"].of(counts)
        share = (outcomes.total + 0.5) / (outcomes.n + 1)
        good, bad = good + neither * share, bad + neither * (1 - share)
    gains = np.zeros(counts.shape)
    for cells in _CELLS.values():
        gains[:, cells] = np.column_stack([good, bad, neither])
    return gains


def _add_outcomes(low: np.ndarray, high: np.ndarray, counts: np.ndarray, decisions: list[int]) -> None:
    for good, bad, blank in (_CELLS[decision] for decision in decisions):
        least, most = blanks.shares_among_blanks(counts[:, good], counts[:, good] + counts[:, bad])
        low[:, good] += counts[:, blank] * least
        high[:, good] += counts[:, blank] * most
        low[:, bad] += counts[:, blank] * (1 - most)
        high[:, bad] += counts[:, blank] * (1 - least)


def _add_unknown(low: np.ndarray, high: np.ndarray, counts: np.ndarray, unknown: int, at_worst: bool) -> None:
    named = np.arange(len(counts)) != unknown
    if at_worst:
        high[named] += counts[unknown]
        return
    least, most = blanks.shares_among_blanks(counts[named], counts[named].sum(axis=0))
    low[named] += counts[unknown] * least
    high[named] += counts[unknown] * most


def _stand_apart(counts: np.ndarray, unknown: int, distance: float) -> bool:
    """Whether those of unknown group surely get other decisions than the rest, so that nothing is assumed."""
    sides = RATES["selection_rate"].of(np.array([counts[unknown], counts.sum(axis=0) - counts[unknown]]))
    return bool(sides.n.all() and difference_floor(sides, sides, TAIL).max() > distance)
