"""Gaps between groups that are known only as probabilities. docs/statistics.md gives both estimators.

Each row is shared out among the groups, which makes their rates the weighted estimator's.
"""

import math
from dataclasses import replace

import numpy as np
from scipy import sparse

from experimenter.core.observations.decisions import UNKNOWN, Decisions
from experimenter.core.stats.contrasts import Pairs
from experimenter.core.stats.judging import Gap, Interval
from experimenter.core.stats.means import Means
from experimenter.core.stats.rates import RATES, SELECTED_ONLY, Rate
from experimenter.core.stats.results import Estimators, Span
from experimenter.core.stats.weighted import WeightedGrouping, WeightedTable
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import Metric

_MOST_SHARES = 50_000_000
_MOST_GROUPS = 200


class ProbableTable(WeightedTable):
    def __init__(self, rows: Decisions, *, is_follow_up: bool) -> None:
        if len(rows) * math.prod(chances.shape[1] - 1 for chances in rows.chances.values()) > _MOST_SHARES:
            raise InputError(
                _(
                    "Rows times probable groups can be at most {most:,}. Name fewer groups, or take a random "
                    "sample of the rows."
                ).format(most=_MOST_SHARES),
                field="probability",
            )
        origin, chance, codes = np.arange(len(rows)), np.ones(len(rows)), dict[str, np.ndarray]()
        for column, chances in rows.chances.items():
            at, code = np.nonzero(chances[origin])
            origin, codes = (
                origin[at],
                {name: earlier[at] for name, earlier in codes.items()} | {column: code},
            )
            chance = chance[at] * chances[origin, code]
        shares = replace(rows, chances={}, repeats=None, raw_score=None).take(origin)
        shares = replace(
            shares,
            attributes={
                name: replace(groups, codes=codes.get(name, groups.codes))
                for name, groups in shares.attributes.items()
            },
            weight=shares.people * chance,
            sampling=np.ones(len(shares)) if shares.sampling is None else shares.sampling,
        )
        decided, undecided = (
            np.flatnonzero((shares.decision == UNKNOWN) == blank) for blank in (False, True)
        )
        #: For each share with a decision, the row that it is of, and that row's probability of its groups.
        self.origin, self.chance = origin[decided], chance[decided]
        left_out = shares.take(undecided) if len(undecided) else None
        super().__init__(shares.take(decided), left_out, is_follow_up=is_follow_up)

    def grouping(self, by: tuple[str, ...], min_group: int) -> "ProbableGrouping":
        return ProbableGrouping(self, by, min_group)

    def lacks(self, metric: Metric) -> Message | None:
        if metric.within or not set(metric.rates) <= RATES.keys():
            return message("audit.needs_recorded_groups")
        return super().lacks(metric)


class ProbableGrouping(WeightedGrouping):
    table: ProbableTable
    is_probable = True

    def gap(self, metric: Metric, tail: float) -> Gap | Message:
        """The weighted estimate, with an interval that spans those of both estimators."""
        weighted = super().gap(metric, tail)
        if isinstance(weighted, Message):
            return weighted
        if len(self.names) > _MOST_GROUPS:
            return message("audit.too_many_probable", most=_MOST_GROUPS)
        linear = [self._linear_gap(RATES[rate], metric, tail) for rate in metric.rates]
        gaps = [gap for gap in linear if isinstance(gap, Gap)]
        if len(gaps) < len(linear):
            return message("audit.probabilities_alike")
        everyone = _spanning(weighted.everyone, [gap.everyone for gap in gaps], metric)
        judged = [gap.judged for gap in gaps if gap.judged]
        return replace(
            weighted,
            everyone=everyone,
            judged=_spanning(weighted.judged, judged, metric) if weighted.judged and judged else None,
            without_unknown=None,
        )

    def _linear_gap(self, rate: Rate, metric: Metric, tail: float) -> Gap | Message | None:
        if (rates := self._linear_rates(rate)) is None:
            return None
        pairs = Pairs(rates, self.names, self.small)
        return (pairs.differences() if metric.comparison == "difference" else pairs.ratios()).gap(tail)

    def _linear_rates(self, rate: Rate) -> Means | None:
        """Least squares on the probabilities, with a robust covariance. None if they hardly differ."""
        table, size = self.table, len(self.names)
        assert table.rows.sampling is not None
        among = np.flatnonzero(np.isin(table.cell, rate.whole))
        _origins, first, row = np.unique(table.origin[among], return_index=True, return_inverse=True)
        groups, first = self.group_of[table.group[among]], among[first]
        present = np.unique(groups)
        chances = sparse.csr_array((table.chance[among], (row, np.searchsorted(present, groups))))
        people, happened = (
            table.rows.people[first] / table.chance[first],
            np.isin(table.cell[first], rate.part),
        )
        weights = 1 if self.is_follow_up and SELECTED_ONLY in rate.whole else table.rows.sampling[first]

        def crossed(factor: np.ndarray) -> np.ndarray:
            return np.asarray((chances.T @ (chances * factor[:, None])).toarray())

        squares = crossed(people * weights)
        scale = np.sqrt(np.diag(squares))
        if np.linalg.eigvalsh(squares / np.outer(scale, scale))[0] < 1e-9:
            return None
        inverse = np.linalg.inv(squares)
        fitted = inverse @ (chances.T @ (people * weights * happened))
        value, covariance = np.zeros(size), np.zeros((size, size))
        value[present] = fitted.clip(0, 1)
        spread = crossed(people * (weights * (happened - chances @ fitted)) ** 2)
        covariance[np.ix_(present, present)] = inverse @ spread @ inverse
        is_compared = np.isin(np.arange(size), present) & ~self.apart
        return Means(value, covariance, np.full(size, max(people.sum() - size, 1)), is_compared, is_compared)


def _spanning(weighted: Interval, by_rate: list[Interval], metric: Metric) -> Interval:
    """``by_rate`` are the linear gaps, as differences or as the lowest rate over the highest."""
    widest = max if metric.comparison == "difference" else min
    value, low, high = (
        min(widest(getattr(gap, end) for gap in by_rate), 1) for end in ("value", "low", "high")
    )
    if metric.comparison == "multiple":
        value, low, high = (1 / ratio if ratio > 0 else math.inf for ratio in (value, high, low))
    both = Estimators(
        weighted=_span(weighted.value, weighted.low, weighted.high), linear=_span(value, low, high)
    )
    return replace(weighted, low=min(weighted.low, low), high=max(weighted.high, high), estimators=both)


def _span(*figures: float) -> Span:
    value, low, high = (figure if math.isfinite(figure) else None for figure in figures)
    return Span(value=value, low=low, high=high)
