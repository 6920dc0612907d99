"""Rates from rows with sampling weights. A weight never adds certainty.

Each rate gets the bounds of a plain sample of its effective size. docs/statistics.md gives the method.
"""

from dataclasses import replace

import numpy as np

from experimenter.core.observations.decisions import Decisions
from experimenter.core.stats.contingency import MEAN_SCORES, ContingencyTable, Grouping
from experimenter.core.stats.decision_doubts import Counted
from experimenter.core.stats.intervals import Estimates, effective
from experimenter.core.stats.rates import RATES, SELECTED_ONLY, Rate, estimates_of
from experimenter.core.tables.values import Coded
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import Metric


class _Sums(ContingencyTable):
    """Of one power of the weights, in place of counts."""

    def __init__(self, rows: Decisions, undecided: Decisions | None, power: int) -> None:
        def summed(some: Decisions) -> Decisions:
            assert some.sampling is not None
            return replace(some, weight=some.people * some.sampling**power, raw_score=None)

        super().__init__(summed(rows), summed(undecided) if undecided else None)

    def _whole(self, people: np.ndarray) -> np.ndarray:
        return people


class WeightedTable(ContingencyTable):
    """It counts rows, and beside them sums their weights and the squares of those."""

    def __init__(self, rows: Decisions, undecided: Decisions | None, *, is_follow_up: bool) -> None:
        rows = replace(rows, score=None, classes=None)
        self.is_follow_up = is_follow_up
        self.sums = [_Sums(rows, undecided, power) for power in (1, 2)]
        super().__init__(rows, undecided)

    def stratify(self, kind: str, strata: Coded, prefix: str = "") -> None:
        super().stratify(kind, strata, prefix)
        for sums in self.sums:
            sums.stratify(kind, strata, prefix)

    def grouping(self, by: tuple[str, ...], min_group: int) -> Grouping:
        return WeightedGrouping(self, by, min_group)

    def lacks(self, metric: Metric) -> Message | None:
        if metric.rates[0] in MEAN_SCORES and self.rows.raw_score is not None:
            return message("audit.not_weighted")
        return super().lacks(metric)


class WeightedGrouping(Grouping):
    def __init__(self, table: WeightedTable, by: tuple[str, ...], min_group: int) -> None:
        super().__init__(table, by, min_group)
        self.is_follow_up = table.is_follow_up
        self._mass, self._squares = (Grouping(sums, by, min_group) for sums in table.sums)

    @property
    def weighted(self) -> Grouping:
        return self._mass

    def counted(self, metric: Metric) -> Counted:
        rows = super().counted(metric)
        if self.is_follow_up and not metric.needs_outcome:
            return rows
        return replace(self._mass.counted(metric), unknown=rows.unknown, unweighted=rows)

    def estimates(self, rate: str) -> Estimates:
        plain, (mass, squares) = super().estimates(rate), (self._mass, self._squares)
        if rate in RATES:
            estimates = self._effective(RATES[rate], self.counts, mass.counts, squares.counts)
            if self.table.known_for is None or rate not in ("fp_share", "fn_share"):
                return estimates
            # Those with an outcome stand only for their own decision, and not for the whole group.
            wider = estimates_of(rate, mass.counts, self.table.known_for).n
            times = np.maximum(wider / np.maximum(RATES[rate].of(mass.counts).n, 1e-300), 1)
            return replace(estimates, n=estimates.n * times)
        if self.is_follow_up:
            return plain
        if rate == "no_answer_rate":
            blank = [sums.undecided.sum(axis=(1, 2)) for sums in (mass, squares)]
            return effective(blank, [sums.counts.sum(axis=1) for sums in (mass, squares)], plain.n)
        own = [RATES["selection_rate"].of(sums.counts).total for sums in (mass, squares)]
        shares = effective(own, [sums.sum() - sums for sums in own], plain.n)
        # They are shares of one total, so they have one size.
        size = np.full(len(shares.n), shares.n.min())
        return replace(shares, total=shares.total * size / np.maximum(shares.n, 1e-300), n=size)

    def within(self, kind: str, rate: str) -> list[Estimates]:
        layers = (each.by_stratum(kind) for each in (self, self._mass, self._squares))
        return [self._effective(RATES[rate], *stratum) for stratum in zip(*layers, strict=True)]

    def _effective(self, rate: Rate, counts: np.ndarray, mass: np.ndarray, squares: np.ndarray) -> Estimates:
        plain = rate.of(counts)
        if self.is_follow_up and SELECTED_ONLY in rate.whole:
            return plain
        part, rest = (
            [sums[:, cells].sum(axis=1) for sums in (mass, squares)] for cells in (rate.part, rate.rest)
        )
        usual = self._usual_weights()
        unseen = np.where(part[0] > 0, usual[:, rate.rest].max(axis=1), usual[:, rate.part].max(axis=1))
        return effective(part, rest, plain.n, unseen)

    def _usual_weights(self) -> np.ndarray:
        """By group and cell, what a row with that decision weighs. Where a group has none, the table's do."""
        mass, squares = (sums.counts.reshape(-1, 3, 2).sum(axis=1) for sums in (self._mass, self._squares))
        anywhere = squares.sum(axis=0) / np.maximum(mass.sum(axis=0), 1e-300)
        return np.tile(np.where(mass > 0, squares / np.maximum(mass, 1e-300), anywhere), 3)
