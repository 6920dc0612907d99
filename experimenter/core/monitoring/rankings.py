"""Live rankings as sums by list and group. The list is the unit, whichever batches its rows come in."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from experimenter.core.monitoring import rows
from experimenter.core.monitoring.baseline import EVERYONE, TOP, Baseline, Lists, measure
from experimenter.core.monitoring.counts import Counts
from experimenter.core.monitoring.means import Compared, Division, MeanTallied, halves, products, unpacked
from experimenter.core.monitoring.rows import Columns, Faults, Shadowing, uncertain_of
from experimenter.core.monitoring.tallies import Entries, Given, Tally
from experimenter.core.monitoring.terms import Terms
from experimenter.core.observations.decisions import Decisions
from experimenter.core.observations.measurements import as_decisions, exposure_of, read_ranks
from experimenter.core.observations.roles import Roles
from experimenter.core.outputs import Limits
from experimenter.core.stats.blanks import ODDS_FACTOR
from experimenter.core.stats.moments import Summed
from experimenter.core.stats.results import Doubt, Figure
from experimenter.core.tables import values
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS, metrics_for

#: A pass can leave out up to this share of the rows, for being in lists that lack places.
FEW_LEFT_OUT = 0.05
_LAST_PLACE = 10**7
_ONE, _IN_TOP, _EXPOSURE = np.eye(3)
_FORMS = {"top_k_rate": _IN_TOP, "exposure": _EXPOSURE}
#: After the six products, the sums of the places and of the rows that have one.
_PLACES, _RANKED = 6, 7


def _lacks_places(lists: np.ndarray, places: np.ndarray, ranked: np.ndarray) -> np.ndarray:
    """The places 1 to n add up to n(n + 1)/2, and less with ties. More means that some are missing."""
    total, count = (np.bincount(lists + 1, each)[lists + 1] for each in (places, ranked))
    return np.asarray((total > count * (count + 1) / 2 + 1e-6) & (lists >= 0))


def _lists_of(frame: pd.DataFrame, roles: Roles) -> Lists:
    assert roles.top_k is not None
    places, lists = values.numbers(frame[roles.rank], roles.missing), np.zeros(len(frame), dtype=np.intp)
    if roles.ranking:
        lists += values.coded(frame[roles.ranking], roles.missing).codes
    lacking = _lacks_places(lists, np.nan_to_num(places), ~np.isnan(places))
    return Lists(top_k=roles.top_k, are_whole=lacking.mean() <= FEW_LEFT_OUT)


class RankingTally(Tally):
    metrics = tuple(metrics_for("ranking"))
    plainest_metric = "top_k_difference"
    states = 1

    @property
    def lists(self) -> Lists:
        assert self.baseline.lists is not None
        return self.baseline.lists

    @staticmethod
    def cases(frame: pd.DataFrame, roles: Roles) -> Decisions:
        ranked = read_ranks(frame, roles)
        assert ranked.selected is not None
        cases = as_decisions(ranked, ranked.selected)
        return replace(cases, repeats=None) if roles.ranking or roles.cluster else cases

    @classmethod
    def measure(cls, frame: pd.DataFrame, cases: Decisions, roles: Roles, inputs: Sequence[str]) -> Baseline:
        return measure(frame, cases, roles, inputs, lists=_lists_of(frame, roles))

    def for_whole_log(self, frame: pd.DataFrame, cases: Decisions, roles: Roles) -> Baseline:
        """A list can begin in those periods and end after them."""
        return self.baseline.model_copy(update={"lists": _lists_of(frame, roles)})

    def read(self, frame: pd.DataFrame, columns: Columns, faults: Faults) -> Given:
        roles = columns.roles
        decision, places = self.candidate(frame[roles.rank], columns, faults)
        assert places is not None
        named = {"ranking": roles.ranking, "cluster": roles.cluster}
        sources = {key: rows.read_slots(frame[name], roles, faults) for key, name in named.items() if name}
        extras = np.full((len(frame), 2), np.nan)
        return Given(decision, places, np.full(len(frame), -1), extras=extras, sources=sources)

    def candidate(self, column: pd.Series, columns: Columns, faults: Faults) -> Shadowing:
        """Someone with no place was not ranked, and so is not in the top."""
        places = rows.read_numbers(column, columns.roles, odd := Faults(faults.positions))
        faults.problems += odd.problems
        is_unfit = (places < 1) | (places > _LAST_PLACE) | (places > np.floor(places))
        if not odd.problems:
            faults.add_cell(is_unfit, _("“{column}” has {cell}, but must be a place from 1 upwards."), column)
        return Shadowing((places <= self.lists.top_k).astype(np.int8), np.where(is_unfit, np.nan, places))

    def sums(self, entries: Entries) -> tuple[np.ndarray, Iterable[np.ndarray]]:
        assert entries.extras is not None
        live = (entries.score, entries.score <= self.lists.top_k)
        candidate = (entries.extras[:, 0], entries.extras[:, 1] == 1)
        columns: list[np.ndarray] = []
        for places, is_in_top in (live, candidate):
            columns += products([np.ones(len(places)), is_in_top.astype(float), exposure_of(places)])
            columns += [np.nan_to_num(places), ~np.isnan(places)]
        return np.zeros(len(entries.score), dtype=np.intp), columns

    def sides(self, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return halves(sums)

    def is_unfinished(self, lists: np.ndarray, sums: np.ndarray) -> np.ndarray:
        """For each cell, from its list's slot and its one row of sums."""
        return _lacks_places(lists, sums[:, _PLACES], sums[:, _RANKED]) & self.lists.are_whole

    def settled(self, counts: Counts, waiting: Counts) -> tuple[Counts, Counts]:
        """A list whose rows fall in several periods adds its evidence in the one that completes it."""
        both = Counts(dict(waiting.cells))
        both.add(Counts(counts.cells))
        if not both.cells:
            return counts, waiting
        lists = np.array([uncertain_of(json.loads(key)).get("ranking", -1) for key in both.cells])
        unfinished = self.is_unfinished(lists, np.array([sums[0] for sums in both.cells.values()]))
        whole, rest = Counts(), Counts()
        for (key, sums), is_unfinished in zip(both.cells.items(), unfinished, strict=True):
            (rest if is_unfinished else whole).cells[key] = sums
        return (whole if waiting.cells else counts), rest

    def tallied(self, counts: Counts, terms: Terms) -> "_Tallied | None":
        return _Tallied(counts, terms, self) if counts.people else None


tally = RankingTally


class _Tallied(MeanTallied):
    def __init__(self, counts: Counts, terms: Terms, own: RankingTally) -> None:
        super().__init__(counts, terms)
        self.baseline, sums = own.baseline, self.table.sums[:, 0]
        self.unfinished = own.is_unfinished(self.table.ranking, sums)
        self.moments = unpacked(sums * ~self.unfinished[:, None], len(_ONE))
        self.left_out = round(self.table.people[self.unfinished].sum())
        self.is_incomplete = self.left_out > FEW_LEFT_OUT * self.n or self._are_cut_short

    @cached_property
    def _shares_in_top(self) -> tuple[float, float]:
        """In testing, and now."""
        others, top = self.baseline.histograms[TOP][EVERYONE][:2]
        people, now = self.moments[:, 0, :2].sum(axis=0)
        return top / (top + others), now / people if people else 0

    @property
    def _are_cut_short(self) -> bool:
        """The first places of a list look like a whole one, in which nearly everyone is in the top."""
        before, now = self._shares_in_top
        return now * (1 - before) > ODDS_FACTOR * before * (1 - now)

    def leading(self, division: Division) -> Summed:
        return division.cells(self.moments).ratio(_IN_TOP, _ONE)

    def compare(self, metric: str, division: Division) -> Compared | Message:
        if self.unfinished.all():
            return message("monitoring.no_whole_list")
        rate = "exposure" if metric == "exposure_ratio" else "top_k_rate"
        summed = division.cells(self.moments).ratio(_FORMS[rate], _ONE)
        if not summed.spread.any() and not np.ptp(summed.means.value[summed.means.n > 0]):
            return message("audit.all_the_same")
        pairs = division.pairs(summed)
        contrasts = pairs.ratios() if METRICS[metric].is_ratio else pairs.differences()
        return Compared(rate, summed, contrasts, summed, np.zeros(division.size))

    def rates(self, division: Division, limits: Limits) -> dict[str, list[Figure]]:
        cells, none = division.cells(self.moments), message("monitoring.no_whole_list")
        return {rate: cells.ratio(form, _ONE).means.figures(none, (0, 1)) for rate, form in _FORMS.items()}

    @property
    def _about_unfinished(self) -> Message:
        lists = len(np.unique(self.table.ranking[self.unfinished]))
        return message("monitoring.unfinished_lists", count=lists, rows=self.left_out)

    def doubts(self) -> list[Doubt]:
        doubts = super().doubts()
        if self.left_out > FEW_LEFT_OUT * self.n:
            doubts.append(Doubt(key="unfinished_lists", message=self._about_unfinished))
        if self._are_cut_short:
            before, now = self._shares_in_top
            doubts.append(
                Doubt(key="short_lists", message=message("monitoring.short_lists", before=before, now=now))
            )
        return doubts

    def notes(self) -> list[Message]:
        return [self._about_unfinished] if 0 < self.left_out <= FEW_LEFT_OUT * self.n else []
