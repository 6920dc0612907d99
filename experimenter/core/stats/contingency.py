"""Rows are counted once, for the finest groups. Every grouping then sums those counts."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from experimenter.core.observations.decisions import FAVOURABLE, UNFAVOURABLE, UNKNOWN, Decisions
from experimenter.core.observations.groups import (
    MOST_GROUPS,
    combine,
    few_unknown,
    flagged,
    group_name,
    unknown_among,
)
from experimenter.core.stats.decision_doubts import Counted
from experimenter.core.stats.intervals import Estimates
from experimenter.core.stats.judging import Gap
from experimenter.core.stats.rate_gaps import GroupRates, with_unknown_apart
from experimenter.core.stats.rates import (
    RATES,
    cell_of,
    estimates_of,
    is_computable,
    is_known,
    open_figures,
    selection_share,
    selective,
)
from experimenter.core.stats.results import Figure
from experimenter.core.tables import values
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import Metric

SCORE_BANDS = 10
MEAN_SCORES = {"mean_score_favourable": FAVOURABLE, "mean_score_unfavourable": UNFAVOURABLE}


class ContingencyTable:
    """Counts for the groups that share a value of every attribute."""

    def __init__(self, rows: Decisions, undecided: Decisions | None = None) -> None:
        assert rows.decision is not None
        self.rows, self.known_for = rows, rows.known_for
        #: For those with no decision, each finest group's parts, and its people by stratum and outcome.
        self.undecided = None if undecided is None else _by_stratum_and_outcome(undecided)
        self.group, self.parts = combine([groups.codes for groups in rows.attributes.values()])
        if len(self.parts) > MOST_GROUPS:
            raise InputError(
                _(
                    "The sensitive columns make {count:,} combined groups, and the limit is {most:,}. Use "
                    "fewer columns, or merge their values."
                ).format(count=len(self.parts), most=MOST_GROUPS)
            )
        self.cell = cell_of(rows.outcome, rows.decision)
        self.counts = self.count(self.cell, 6)
        #: For each way of stratifying, the strata's names and the counts by group and stratum.
        self.stratified: dict[str, tuple[list[str], np.ndarray]] = {}
        #: For each mean score, its sum, count and sum of squares by group.
        self.moments: dict[str, np.ndarray] = {}
        if rows.strata:
            self.stratify("strata", rows.strata)
        self.score_cuts: list[float] = []
        if rows.raw_score is not None and self.has_outcomes:
            self.score_cuts = values.quantile_cuts(rows.raw_score, SCORE_BANDS, rows.weight)
            self.stratify("score_bands", values.banded(rows.raw_score, self.score_cuts), "score ")
        if rows.score is not None and self.has_all_outcomes:
            for name, outcome in MEAN_SCORES.items():
                among = (rows.outcome == outcome) & ~np.isnan(rows.score)
                group, score = self.group[among], rows.score[among]
                weight = 1 if rows.weight is None else rows.weight[among]
                sums = [np.bincount(group, weight * score**power, len(self.parts)) for power in (1, 0, 2)]
                self.moments[name] = np.column_stack(sums)

    def count(self, codes: np.ndarray, *shape: int) -> np.ndarray:
        """People by finest group and code, with the codes laid out in ``shape``."""
        width = math.prod(shape)
        flat = np.bincount(self.group * width + codes, self.rows.weight, len(self.parts) * width)
        return self._whole(flat).reshape(-1, *shape)

    def _whole(self, people: np.ndarray) -> np.ndarray:
        return np.asarray(np.rint(people).astype(np.int64))

    def grouping(self, by: tuple[str, ...], min_group: int) -> "Grouping":
        """With no columns, everybody is one group."""
        return Grouping(self, by, min_group)

    def by_stratum(self, strata: values.Coded) -> np.ndarray:
        """Counts by finest group and stratum, without the rows that are in none."""
        return self.count(strata.codes.astype(np.int32) * 6 + self.cell, len(strata.labels), 6)[:, :-1]

    def stratify(self, kind: str, strata: values.Coded, prefix: str = "") -> None:
        self.stratified[kind] = ([prefix + label for label in strata.known], self.by_stratum(strata))

    @property
    def has_outcomes(self) -> bool:
        return bool(self.counts[:, RATES["base_rate"].whole].any())

    @property
    def has_all_outcomes(self) -> bool:
        """Whether there are outcomes for both decisions."""
        return self.has_outcomes and self.known_for is None

    @cached_property
    def class_counts(self) -> np.ndarray:
        """People by finest group and class: given it, truly in it, and both."""
        assert self.rows.classes is not None
        given, outcome, none = (
            self.rows.classes.decision,
            self.rows.classes.outcome,
            len(self.rows.classes.labels),
        )
        truly = np.full_like(given, none) if outcome is None or self.known_for is not None else outcome
        both = np.where(given == truly, given, none)
        return np.stack([self.count(codes, none + 1)[:, :-1] for codes in (given, truly, both)], axis=2)

    def lacks(self, metric: Metric) -> Message | None:
        """What keeps the metric from being computed, if anything."""
        if metric.needs_outcome and not self.has_outcomes:
            return message("audit.table_has_no_outcomes")
        if metric.needs_score and self.rows.raw_score is None:
            return message("audit.table_has_no_scores")
        if self.known_for is not None and not is_computable(metric, self.known_for):
            return selective(self.known_for)
        if metric.rates[0] in MEAN_SCORES and not self.moments:
            return message("audit.score_range_in_doubt")
        if metric.within and metric.within not in self.stratified:
            return message("audit.no_factor")
        return None


def _by_stratum_and_outcome(rows: Decisions) -> tuple[np.ndarray, np.ndarray]:
    group, parts = combine([groups.codes for groups in rows.attributes.values()])
    stratum, strata = (rows.strata.codes, len(rows.strata.known)) if rows.strata else (0, 1)
    outcome = cell_of(rows.outcome, np.array(FAVOURABLE)) // 2
    people = np.bincount((group * strata + stratum) * 3 + outcome, rows.weight, len(parts) * strata * 3)
    return parts, people.reshape(-1, strata, 3)


class Ranks:
    """The scored rows with a known outcome, from the least to the most favourable score."""

    def __init__(self, table: ContingencyTable, scores: np.ndarray) -> None:
        cases = table.rows
        rows = np.flatnonzero(~np.isnan(scores) & (cases.outcome != UNKNOWN))
        rows = rows[np.argsort(-scores[rows] if cases.lower_is_favourable else scores[rows])]
        self.group, self.scores = table.group[rows].astype(np.int16), scores[rows]
        weight = np.int8(1) if cases.weight is None else cases.weight[rows]
        self.good, self.bad = (weight * (cases.outcome[rows] == each) for each in (FAVOURABLE, UNFAVOURABLE))

    def auc(self, group_of: np.ndarray, count: int) -> Estimates:
        """The chance that a favourable outcome outranks an unfavourable one, with ties counting half.

        Its variance is at most that of a proportion among the rarer class, which gives the interval.
        """
        groups = group_of.astype(np.int16)[self.group]
        order, total, n = np.argsort(groups, kind="stable"), np.zeros(count), np.zeros(count)
        for group, rows in enumerate(np.split(order, np.cumsum(np.bincount(groups, minlength=count))[:-1])):
            if len(rows):
                scores = self.scores[rows]
                ties = np.flatnonzero(np.r_[True, scores[1:] != scores[:-1]])
                good, bad = (np.add.reduceat(each[rows], ties, dtype=float) for each in (self.good, self.bad))
                n[group] = min(good.sum(), bad.sum())
                total[group] = good @ (np.cumsum(bad) - bad / 2) / max(good.sum(), bad.sum())
        return Estimates(np.minimum(total, n), n)


class Grouping:
    """The groups of one sensitive column, or of several combined."""

    #: Whether any of its columns is known only as probabilities.
    is_probable = False

    def __init__(self, table: ContingencyTable, by: tuple[str, ...], min_group: int) -> None:
        self.table, self.by, self.min_group = table, by, min_group
        self._columns = [list(table.rows.attributes).index(column) for column in by]
        #: For each finest group, its group here.
        self.group_of, self._parts = combine([table.parts[:, 0] * 0, *table.parts[:, self._columns].T])
        self._parts = self._parts[:, 1:]
        self.values = [table.rows.values_of(by, codes) for codes in self._parts.tolist()]
        self.names = [group_name(group) for group in self.values]
        self.counts = self.sum(table.counts)
        #: Those of unknown group, if they are counted but not compared.
        self.apart = np.array([table.rows.unknown_apart and None in group.values() for group in self.values])
        self.small = (self.counts.sum(axis=1) < min_group) & ~self.apart
        self._compared: dict[Metric, list[GroupRates]] = {}

    @property
    def weighted(self) -> "Grouping":
        """The same groups, with sums of weights for counts if the rows have sampling weights."""
        return self

    def sum(self, finest: np.ndarray) -> np.ndarray:
        summed = np.zeros((len(self.values), *finest.shape[1:]), dtype=finest.dtype)
        np.add.at(summed, self.group_of, finest)
        return summed

    @cached_property
    def undecided(self) -> np.ndarray:
        """People with no decision, by group, stratum and outcome. A group of only them is left out."""
        if self.table.undecided is None:
            return np.zeros((len(self.values), 1, 3))
        parts, people = self.table.undecided
        positions = {tuple(codes): position for position, codes in enumerate(self._parts.tolist())}
        summed = np.zeros((len(self.values) + 1, *people.shape[1:]))
        np.add.at(
            summed, [positions.get(tuple(codes), -1) for codes in parts[:, self._columns].tolist()], people
        )
        return summed[:-1]

    def counted(self, metric: Metric) -> Counted:
        decided, undecided = self.counts[:, None], self.undecided.sum(axis=1, keepdims=True)
        if metric.within == "strata" and "strata" in self.table.stratified:
            decided = self.sum(self.table.stratified["strata"][1])
            undecided = np.broadcast_to(self.undecided, (*decided.shape[:2], 3))
        unknown = unknown_among(self.values, self.counts.sum(axis=1))
        return Counted(self.by, decided, undecided, self.min_group, unknown, self.table.known_for, self.apart)

    def estimates(self, rate: str) -> Estimates:
        if rate == "no_answer_rate":
            blank = np.rint(self.undecided.sum(axis=(1, 2))).astype(np.int64)
            return Estimates(blank, blank + self.counts.sum(axis=1))
        if rate in MEAN_SCORES:
            return Estimates(*self.sum(self.table.moments[rate]).T)
        if rate == "selection_share":
            return selection_share(self.counts)
        return estimates_of(rate, self.counts, self.table.known_for)

    def figures(self, rate: str) -> list[Figure]:
        """For one of `RATES`."""
        known_for = self.table.known_for
        if known_for is None or is_known(rate, known_for):
            return self.estimates(rate).figures(message(RATES[rate].undefined))
        return open_figures(RATES[rate], self.weighted.counts, known_for)

    def by_stratum(self, kind: str) -> np.ndarray:
        """Counts by stratum, group and cell."""
        return self.sum(self.table.stratified[kind][1]).swapaxes(0, 1)

    def within(self, kind: str, rate: str) -> list[Estimates]:
        """The rate in each stratum."""
        return [RATES[rate].of(counts) for counts in self.by_stratum(kind)]

    def compared(self, metric: Metric) -> list[GroupRates]:
        """The rates that the metric compares."""
        if metric not in self._compared:
            rates = [] if self.table.lacks(metric) else self._rates(metric)
            self._compared[metric] = [each.without(self.apart) for each in rates]
        return self._compared[metric]

    def gap(self, metric: Metric, tail: float) -> Gap | Message:
        if lacking := self.table.lacks(metric):
            return lacking
        unknown, unjudged = few_unknown(self.values, self.counts.sum(axis=1)), self.small | self.apart
        gap = with_unknown_apart(
            metric, self.compared(metric), small=unjudged, unknown=unknown, names=self.names, tail=tail
        )
        if isinstance(gap, Message):
            return gap
        apart = flagged(self.names, self.apart)
        return replace(gap, not_judged=[name for name in gap.not_judged if name not in apart])

    def _rates(self, metric: Metric) -> list[GroupRates]:
        if not metric.within:
            return [GroupRates(rate, None, self.estimates(rate), self.small) for rate in metric.rates]
        (rate,), strata = metric.rates, self.table.stratified[metric.within][0]
        return [
            GroupRates(rate, stratum, estimates, estimates.sizes < self.min_group)
            for stratum, estimates in zip(strata, self.within(metric.within, rate), strict=True)
        ]
