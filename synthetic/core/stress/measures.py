"""The dials that only a number or a ranking has. Those that leave rows out or change inputs are shared."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from experimenter.core.observations.decisions import UNKNOWN
from experimenter.core.observations.measurements import Measurements, with_places
from experimenter.core.tables import values
from fbd_engine.core.messages import message
from synthetic.core.dials import OutOfRange, Unreachable, shortlist_at
from synthetic.core.planting import Planted, Planter, share_of, with_fewer
from synthetic.core.samples import Sample


class NumberPlanter(Planter):
    @property
    def _cases(self) -> Measurements:
        assert isinstance(self.sample.cases, Measurements)
        return self.sample.cases

    @property
    def _towards_worse(self) -> int:
        return 1 if self._cases.lower_is_better else -1

    @cached_property
    def _outcome(self) -> np.ndarray:
        """Whether what really happened, or else the value, is better than the median."""
        cases = self._cases
        badness = self._towards_worse * (cases.value if cases.actual is None else cases.actual)
        median = np.nanmedian(badness)
        is_good = badness <= median if (badness > median).any() else badness < median
        return np.where(np.isnan(badness), UNKNOWN, is_good).astype(np.int8)

    def value_shift(self, level: float, random: np.random.Generator) -> Planted:
        def shifted(cases: Measurements) -> Measurements:
            return replace(cases, value=self._moved(cases.value, level))

        return Planted(self.sample, level, then=shifted)

    def actual_shift(self, level: float, random: np.random.Generator) -> Planted:
        return Planted(self._with_actuals_moved(-level, "actual_shift"), level)

    def actual_bias(self, level: float, random: np.random.Generator) -> Planted:
        return Planted(self._with_actuals_moved(level, "actual_bias"), level)

    def _moved(self, numbers: np.ndarray, worse_by: float) -> np.ndarray:
        return np.asarray(numbers + self._towards_worse * worse_by * np.abs(numbers) * self._inside)

    def _with_actuals_moved(self, worse_by: float, kind: str) -> Sample:
        cases = self._cases
        actual = cases.actual if self.roles.actual else None
        if actual is None or not np.nan_to_num(actual[self._inside]).any():
            raise Unreachable(message("synthetic.dial_needs_actuals", dial=kind), field=kind)
        return replace(self.sample, cases=replace(cases, actual=self._moved(actual, worse_by)))


class RankingPlanter(Planter):
    """Whoever leaves a pool gives up their place, and the others keep their order."""

    @property
    def _top_k(self) -> int:
        assert self.roles.top_k is not None
        return self.roles.top_k

    def under_representation(self, level: float, random: np.random.Generator) -> Planted:
        return self._closed_up(super().under_representation(level, random))

    def over_representation(self, level: float, random: np.random.Generator) -> Planted:
        before = self._counts[::-1]
        sample, counts = self._thinned(with_fewer(before, level)[::-1], random)
        if not counts[0].any():
            raise OutOfRange(
                "over_representation", level, 1 - 2 / before[1].sum(), message("synthetic.nobody_left")
            )
        return self._closed_up(Planted(sample, 1 - share_of(counts[::-1]) / share_of(before)))

    def shorter_shortlist(self, level: float, random: np.random.Generator) -> Planted:
        places = shortlist_at(self._top_k, "shorter_shortlist", level)
        if places < 1:
            why = message("synthetic.no_place_left")
            raise OutOfRange("shorter_shortlist", level, 1 - 1 / self._top_k, why)
        return Planted(self.sample, 1 - places / self._top_k, then=partial(_cut_at, places))

    def longer_shortlist(self, level: float, random: np.random.Generator) -> Planted:
        places = shortlist_at(self._top_k, "longer_shortlist", level)
        return Planted(self.sample, places / self._top_k - 1, then=partial(_cut_at, places))

    def _closed_up(self, planted: Planted) -> Planted:
        """The shortlist shrinks with the pools, since a pool that merely thins out would let everyone in."""
        frame, roles, kept = self.sample.frame, self.roles, planted.sample
        places = pd.Series(values.numbers(frame[roles.rank], roles.missing), frame.index)
        lists = values.coded(frame[roles.ranking]).codes if roles.ranking else np.zeros(len(frame), int)
        is_kept = frame.index.isin(kept.frame.index)
        ahead = places.groupby(lists).rank(method="min")
        still_ahead = places.where(is_kept).groupby(lists).rank(method="min")
        closed = (places - ahead + still_ahead)[is_kept]
        assert isinstance(kept.cases, Measurements)
        cases = with_places(kept.cases, closed.to_numpy(), np.full(len(kept), self._top_k))
        sample = replace(kept.with_column(str(roles.rank), closed), cases=cases)
        return replace(
            planted, sample=sample, then=partial(_cut_at, max(round(self._top_k * is_kept.mean()), 1))
        )


def _cut_at(top_k: int, cases: Measurements) -> Measurements:
    with np.errstate(divide="ignore", over="ignore"):
        places = np.where(cases.value > 0, np.round(2 ** (1 / cases.value) - 1), np.nan)
    if (places <= top_k).all():
        raise Unreachable(message("synthetic.everyone_shortlisted"))
    return with_places(cases, places, np.full(len(cases), top_k))
