"""A period as counts. They only add up, so neither the order of rows nor their batching matters."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import NotRequired, TypedDict

import numpy as np

from experimenter.core.monitoring import periods
from experimenter.core.monitoring.baseline import DECISION, EVERYONE, Baseline, Histograms
from experimenter.core.monitoring.rows import Rows, Uncertain, uncertain_of
from experimenter.core.observations.decisions import UNKNOWN, Decisions, known_for
from experimenter.core.outputs.decision import DecisionEstimator
from experimenter.core.stats.contingency import MEAN_SCORES, ContingencyTable
from experimenter.core.tables import values
from experimenter.core.tables.values import Coded
from fbd_engine.core.messages import Message

_same = lru_cache(maxsize=10_000)(values.same)
#: What rounding leaves in a cell from which every share of a person has been moved.
_RESIDUE = 1e-9
#: The same, after a whole batch of shares has been taken out.
_DUST = 1e-6


class StoredCounts(TypedDict):
    cells: dict[str, list[list[float]]]
    histograms: Histograms
    repeats: NotRequired[dict[str, float]]


@dataclass
class Counts:
    #: By cell and outcome: the people, those with a score, and the sums of the scores and their squares.
    cells: dict[str, np.ndarray] = field(default_factory=dict)
    histograms: Histograms = field(default_factory=dict)
    #: By the column that names a case, the rows that repeat one and so add no person.
    repeats: dict[str, float] = field(default_factory=dict)

    def to_dict(self) -> StoredCounts:
        cells = {cell: sums.tolist() for cell, sums in self.cells.items()}
        return StoredCounts(cells=cells, histograms=self.histograms, repeats=self.repeats)

    @classmethod
    def from_dict(cls, stored: StoredCounts) -> "Counts":
        cells = {cell: np.array(sums) for cell, sums in stored["cells"].items()}
        return cls(cells, stored["histograms"], stored.get("repeats", {}))

    @property
    def people(self) -> int:
        """With a decision or without."""
        return round(sum(sums[:, 0].sum() for sums in self.cells.values()))

    @property
    def undecided(self) -> int:
        blank = (sums for cell, sums in self.cells.items() if json.loads(cell)[3] == UNKNOWN)
        return round(sum(sums[:, 0].sum() for sums in blank))

    @property
    def has_outcomes(self) -> bool:
        return any(sums[:2, 0].any() for sums in self.cells.values())

    def labels(self, position: int) -> set[str]:
        """The groups of one sensitive column that have any row, however they were spelt."""
        given: list[str | None] = []
        for cell in map(json.loads, self.cells):
            given += uncertain_of(cell).get("chances", {}).get(str(position)) or [cell[0][position]]
        return {_same(label) for label in given if label}

    def add(self, other: "Counts") -> None:
        for cell, sums in other.cells.items():
            self.cells[cell] = self.cells.get(cell, 0) + sums
        self.histograms = added(self.histograms, other.histograms)
        for column, count in other.repeats.items():
            self.repeats[column] = self.repeats.get(column, 0) + count

    def subtract(self, other: "Counts") -> None:
        """Call `tidy` once everything has been taken out."""
        histograms = {
            name: {scope: [-count for count in bins] for scope, bins in scopes.items()}
            for name, scopes in other.histograms.items()
        }
        cells = {cell: -sums for cell, sums in other.cells.items()}
        self.add(Counts(cells, histograms, {column: -count for column, count in other.repeats.items()}))

    @property
    def is_overdrawn(self) -> bool:
        """Whether more people were taken out of a cell than it held."""
        return any((sums[:, 0] < -_DUST).any() for sums in self.cells.values())

    def tidy(self) -> None:
        """Leave no trace of what was taken out, such as a group or an input that no row has any more."""
        cells = {cell: np.where(sums[:, :1] > _DUST, sums.clip(0), 0) for cell, sums in self.cells.items()}
        self.cells = {cell: sums for cell, sums in cells.items() if sums.any()}
        self.repeats = {column: count for column, count in self.repeats.items() if count > _DUST}
        self.histograms = {
            name: {scope: [max(count, 0) for count in bins] for scope, bins in scopes.items()}
            for name, scopes in self.histograms.items()
            if name == DECISION or max(scopes[EVERYONE]) > 0
        }

    def add_row(self, cell: str, score: float | None, outcome: int, weight: float) -> None:
        """A negative weight takes the row out again."""
        person = np.array([1, 0, 0, 0] if score is None else [1, 1, score, score * score])
        self.cells.setdefault(cell, np.zeros((3, 4)))[outcome] += weight * person

    def shadowed(self, name: str) -> tuple["Counts", "Counts", int]:
        """The cases that a candidate saw, as decided and as it would have decided, and how many agree.

        A case that only one side decided counts just as the other side's blank.
        """
        live, candidate, agreed = Counts(), Counts(), 0.0
        for key, sums in self.cells.items():
            groups, factors, _band, decision, shadow, *uncertain = json.loads(key)
            if shadow and shadow[0] == name:
                # The scores are the live model's, so neither side is judged on them.
                people = sums * [1, 0, 0, 0]
                for side, own, other in ((live, decision, shadow[1]), (candidate, shadow[1], decision)):
                    if own == UNKNOWN or other != UNKNOWN:
                        cell = json.dumps([groups, factors, -1, own, None, *uncertain])
                        side.cells[cell] = side.cells.get(cell, 0) + people
                if decision == shadow[1] != UNKNOWN:
                    agreed += sums[:, 0].sum()
        return live, candidate, round(agreed)

    def shadows(self) -> set[str]:
        return {cell[4][0] for cell in map(json.loads, self.cells) if cell[4]}

    def estimator(
        self, sensitive: Sequence[str], min_group: int, *, unknown_apart: bool, doubts: Mapping[str, Message]
    ) -> DecisionEstimator | None:
        """The same that an audit would make of the rows. None if nobody has a decision."""
        entries = [
            (uncertain_of(cell), *cell[:4], outcome, self.cells[key][outcome])
            for key, cell in ((key, json.loads(key)) for key in sorted(self.cells))
            for outcome in (0, 1, UNKNOWN)
            if self.cells[key][outcome, 0] > _RESIDUE
        ]
        if self.people <= self.undecided:
            return None
        uncertain, groups, factors, *numbers = zip(*entries, strict=True)
        band, decision, outcome, sums = map(np.array, numbers)
        strata = [", ".join(label or "(empty)" for label in labels) for labels in factors]
        decided = decision != UNKNOWN
        attributes = dict(zip(sensitive, map(_coded, zip(*groups, strict=True)), strict=True))
        chances = {}
        for position, name in enumerate(sensitive):
            if any(str(position) in each.get("chances", {}) for each in uncertain):
                attributes[name], chances[name] = _chances(uncertain, str(position))
        weights = np.array([each.get("weight", 1) for each in uncertain])
        if not weights[decided].any():
            return None
        rows = Decisions(
            attributes=attributes,
            chances=chances,
            sampling=weights if any("weight" in each for each in uncertain) else None,
            unknown_apart=unknown_apart,
            doubts=dict(doubts),
            outcome=outcome,
            warnings=[],
            weight=sums[:, 0],
            decision=decision,
            raw_score=np.where(band < 0, np.nan, band) if (band[decided] >= 0).any() else None,
            strata=_coded(strata) if factors[0] else None,
            known_for=known_for(decision, outcome, sums[:, 0]),
        )
        estimator = DecisionEstimator(rows, min_group)
        if "score_bands" in estimator.table.stratified:
            _add_scores(estimator.table, sums[decided])
        return estimator if estimator.table.counts.any() else None


def _chances(cells: Sequence[Uncertain], position: str) -> tuple[Coded, np.ndarray]:
    """As `weights.probabilities` gives them. A cell with none is of unknown group."""
    given = [cell.get("chances", {}).get(position, {}) for cell in cells]
    labels = sorted({label for chances in given for label in chances}, key=_same)
    table = np.array(
        [[*(chances.get(label, 0) for label in labels), not chances] for chances in given], float
    )
    return Coded(np.full(len(given), len(labels)), [*labels, None]), table / table.sum(axis=1, keepdims=True)


def _add_scores(table: ContingencyTable, sums: np.ndarray) -> None:
    # The baseline's bands, so that each means the same in every period.
    band = np.nan_to_num(np.asarray(table.rows.raw_score), nan=-1).astype(int).tolist()
    table.stratify(
        "score_bands", _coded([f"score band {number + 1}" if number >= 0 else None for number in band])
    )
    if table.rows.sampling is not None:
        return
    for name, side in MEAN_SCORES.items():
        among = np.where((table.rows.outcome == side)[:, None], sums.clip(0), 0)
        _people, scored, total, squares = (
            np.bincount(table.group, column, len(table.parts)) for column in among.T
        )
        table.moments[name] = np.column_stack([np.minimum(total, scored), scored, squares])


def together(periods: Iterable[Counts]) -> Counts:
    """Without the histograms, as drift is only judged period by period."""
    total = Counts()
    for counts in periods:
        total.add(Counts(counts.cells, repeats=counts.repeats))
    return total


def added(first: Histograms, second: Histograms) -> Histograms:
    total = {name: dict(scopes) for name, scopes in first.items()}
    for name, scopes in second.items():
        known = total.setdefault(name, {})
        for scope, bins in scopes.items():
            known[scope] = (
                [a + b for a, b in zip(known[scope], bins, strict=True)] if scope in known else bins
            )
    return total


def _coded(labels: Sequence[str | None]) -> Coded:
    spellings = {_same(label): label for label in sorted(filter(None, labels), reverse=True)}
    order = {key: code for code, key in enumerate(sorted(spellings))}
    codes = [order[_same(label)] if label else len(order) for label in labels]
    return Coded(np.array(codes), [*(spellings[key] for key in order), None])


def by_period(rows: Rows, baseline: Baseline, every: str) -> Iterator[tuple[date, Counts]]:
    starts = periods.starts(rows.days, every)
    order = np.argsort(starts, kind="stable")
    distinct, first = np.unique(starts[order], return_index=True)
    for start, chosen in zip(distinct.tolist(), np.split(order, first[1:]), strict=False):
        part = rows.take(chosen)
        codes, cells = part.cells()
        slot, scored = codes * 3 + part.outcome % 3, ~np.isnan(part.score)
        weight, score = 1.0 if part.weight is None else part.weight, np.nan_to_num(part.score)
        columns = [np.ones(len(slot)), scored, score, score**2]
        sums = np.column_stack([np.bincount(slot, weight * column, 3 * len(cells)) for column in columns])
        counts = Counts(dict(zip(cells, sums.reshape(-1, 3, 4), strict=True)))
        # The baseline leaves out the rows with no decision too.
        decided = part.take(np.flatnonzero(part.decision != UNKNOWN))
        counts.histograms = baseline.count(decided.binned, decided.groups, decided.weight)
        if part.repeats:
            counts.repeats[part.repeats.column] = len(slot) - sums[:, 0].sum()
        yield start, counts
