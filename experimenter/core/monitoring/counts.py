"""A period as counts. They only add up, so neither the order of rows nor their batching matters."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NotRequired, TypedDict

import numpy as np

from experimenter.core.monitoring.baseline import COUNTED, EVERYONE, Histograms
from experimenter.core.monitoring.rows import uncertain_of
from experimenter.core.observations.decisions import UNKNOWN
from experimenter.core.tables import values
from experimenter.core.tables.values import Coded

_same = lru_cache(maxsize=10_000)(values.same)
#: What rounding leaves in a cell from which every share of a person has been moved.
RESIDUE = 1e-9
#: The same, after a whole batch of shares has been taken out.
_DUST = 1e-6


class StoredCounts(TypedDict):
    cells: dict[str, list[list[float]]]
    histograms: Histograms
    repeats: NotRequired[dict[str, float]]


@dataclass
class Counts:
    #: By cell, the sums that its `Tally` keeps.
    cells: dict[str, np.ndarray] = field(default_factory=dict)
    histograms: Histograms = field(default_factory=dict)
    #: By the column that names a case, the rows that repeat one and so add no person.
    repeats: dict[str, float] = field(default_factory=dict)
    #: In a total of periods, each cell's people from the last ones, for which no outcome has come yet.
    awaited: dict[str, float] = field(default_factory=dict)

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
        return any(sums[:-1, 0].any() for sums in self.cells.values())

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
        cells = {
            cell: np.where((sums[:, :1] > _DUST) & (np.abs(sums) > RESIDUE), sums, 0)
            for cell, sums in self.cells.items()
        }
        self.cells = {cell: sums for cell, sums in cells.items() if sums.any()}
        self.repeats = {column: count for column, count in self.repeats.items() if count > _DUST}
        self.histograms = {
            name: {scope: [max(count, 0) for count in bins] for scope, bins in scopes.items()}
            for name, scopes in self.histograms.items()
            if name in COUNTED or max(scopes[EVERYONE]) > 0
        }

    def shadows(self) -> set[str]:
        return {cell[4][0] for cell in map(json.loads, self.cells) if cell[4]}


def together(periods: Iterable[Counts]) -> Counts:
    """Without the histograms, as drift is only judged period by period."""
    total = Counts()
    for counts in periods:
        total.add(Counts(counts.cells, repeats=counts.repeats))
        if counts.has_outcomes:
            total.awaited.clear()
        else:
            for cell, sums in counts.cells.items():
                total.awaited[cell] = total.awaited.get(cell, 0) + sums[-1, 0]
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


def coded(labels: Sequence[str | None]) -> Coded:
    spellings = {_same(label): label for label in sorted(filter(None, labels), reverse=True)}
    order = {key: code for code, key in enumerate(sorted(spellings))}
    codes = [order[_same(label)] if label else len(order) for label in labels]
    return Coded(np.array(codes), [*(spellings[key] for key in order), None])
