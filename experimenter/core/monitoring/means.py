"""What live numbers and rankings share: both compare the means of groups, from their cells' sums."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations_with_replacement

import numpy as np

from experimenter.core.monitoring.baseline import identity
from experimenter.core.monitoring.counts import RESIDUE, Counts, coded
from experimenter.core.monitoring.results import LiveGroup
from experimenter.core.monitoring.rows import uncertain_of
from experimenter.core.monitoring.summary import live_groups
from experimenter.core.monitoring.tallies import Watched
from experimenter.core.monitoring.terms import Terms
from experimenter.core.observations.decisions import UNKNOWN
from experimenter.core.observations.groups import (
    combine,
    every_combination,
    few_unknown,
    flagged,
    group_name,
    unknown_among,
)
from experimenter.core.outputs import Limits
from experimenter.core.stats import blanks
from experimenter.core.stats.contrasts import Contrasts, Pairs
from experimenter.core.stats.doubts import AT_WORST, UNKNOWN_GROUPS, Scrutiny, about_blanks
from experimenter.core.stats.intervals import Estimates, effective
from experimenter.core.stats.judging import Gap, Interval
from experimenter.core.stats.moments import Cells, Summed
from experimenter.core.stats.results import Doubt, Figure
from experimenter.core.stats.sequential_means import MeanClaim
from experimenter.core.stats.slices import FEWEST_CLUSTERS
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS


def products(columns: Sequence[np.ndarray]) -> Iterator[np.ndarray]:
    """The sums from which `unpacked` makes a cell's moments. The first column must be all ones."""
    for first, second in combinations_with_replacement(columns, 2):
        yield first * second


def unpacked(sums: np.ndarray, size: int) -> np.ndarray:
    """From a row for each cell, which begins with the `products` of ``size`` columns."""
    first, second = np.triu_indices(size)
    moments = np.zeros((len(sums), size, size))
    moments[:, first, second] = moments[:, second, first] = sums[:, : len(first)]
    return moments


def halves(sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A cell's sums are the live system's, and then as many of a candidate's."""
    width = sums.shape[1] // 2
    return sums[:, :width], sums[:, width : 2 * width]


class Table:
    """A period's cells as arrays."""

    def __init__(self, counts: Counts, terms: Terms) -> None:
        self.keys = [key for key in sorted(counts.cells) if counts.cells[key][:, 0].sum() > RESIDUE]
        cells = [json.loads(key) for key in self.keys]
        groups, factors = (zip(*(cell[part] for cell in cells), strict=True) for part in (0, 1))
        self.attributes = dict(zip(terms.sensitive, map(coded, groups), strict=True))
        self.categories = [coded(labels).codes for labels in factors]
        self.is_blank = np.array([cell[3] == UNKNOWN for cell in cells])
        sources = [uncertain_of(cell) for cell in cells]
        self.is_weighted = any("weight" in each for each in sources)
        self.weight = np.array([each.get("weight", 1) for each in sources], dtype=float)
        self.ranking = np.array([each.get("ranking", -1) for each in sources])
        self.cluster = np.array([each.get("cluster", each.get("ranking", -1)) for each in sources])
        #: By cell and state.
        self.sums = np.array([counts.cells[key] for key in self.keys])
        self.people = self.sums[:, :, 0].sum(axis=1)


class Division:
    """One way of dividing a table's cells into groups. By no column, everyone is one group."""

    def __init__(self, table: Table, by: tuple[str, ...], terms: Terms) -> None:
        self.table, self.by, self.min_group = table, by, terms.min_group
        columns = [table.attributes[column] for column in by]
        self.codes, parts = combine([each.codes for each in columns] or [np.zeros(len(table.keys), int)])
        self.values = [
            {name: column.labels[code] for name, column, code in zip(by, columns, row, strict=False)}
            for row in parts.tolist()
        ]
        self.names, self.size = [group_name(group) for group in self.values], len(parts)
        #: Each group's people, with a result and without.
        self.sizes = self.count(table.people)
        self.apart = np.array([terms.unknown_apart and None in group.values() for group in self.values])

    def count(self, people: np.ndarray) -> np.ndarray:
        return np.bincount(self.codes, people, self.size).round().astype(int)

    def mass(self, people: np.ndarray, power: int = 1) -> np.ndarray:
        return np.bincount(self.codes, people * self.table.weight**power, self.size)

    def cells(self, moments: np.ndarray) -> Cells:
        table = self.table
        return Cells(
            self.codes, self.size, table.cluster, table.weight, moments * (table.weight > 0)[:, None, None]
        )

    def too_small(self, summed: Summed) -> np.ndarray:
        means, fewest = summed.means, min(FEWEST_CLUSTERS, self.min_group)
        return np.asarray(((means.n < self.min_group) | (means.clusters < fewest)) & ~self.apart)

    def pairs(self, summed: Summed) -> Pairs:
        mostly_lost = (self.sizes >= self.min_group) & (2 * summed.means.n < self.sizes)
        return Pairs(summed.means, self.names, self.too_small(summed), flagged(self.names, mostly_lost))

    @property
    def unanswered(self) -> Estimates:
        table = self.table
        blank = table.people * table.is_blank
        if not table.is_weighted:
            return Estimates(self.count(blank), self.sizes)
        part, rest = ([self.mass(side, power) for power in (1, 2)] for side in (blank, table.people - blank))
        return effective(part, rest, self.sizes)


@dataclass(frozen=True)
class Blanks:
    """The rows that a figure lacks."""

    #: The key of their doubt.
    kind: str
    #: In each cell.
    people: np.ndarray
    #: What each group's could average, at the least and at the most.
    between: tuple[np.ndarray | float, np.ndarray | float]


@dataclass(frozen=True)
class Compared:
    """The figure that one metric compares between the groups of a division."""

    #: Its name among a group's rates.
    rate: str
    whole: Summed
    contrasts: Contrasts
    #: The same figure with its tails capped, on which alerts rest, and what that took off.
    capped: Summed
    lost: np.ndarray
    #: What a difference is measured in, and the same for an alert.
    unit: float = 1
    steady_unit: float = 1
    blanks: Blanks | None = None


class MeanTallied(ABC):
    """Its figures are those that an audit of the same rows would give."""

    with_outcome = 0
    is_incomplete = False

    def __init__(self, counts: Counts, terms: Terms) -> None:
        self.table, self.terms = Table(counts, terms), terms
        self.n = counts.people - counts.undecided
        self.divisions = {by: Division(self.table, by, terms) for by in every_combination(terms.sensitive)}
        self._compared: dict[tuple[str, tuple[str, ...]], Compared | Message] = {}

    @abstractmethod
    def compare(self, metric: str, division: Division) -> Compared | Message:
        """Or why the metric cannot be computed."""

    @abstractmethod
    def leading(self, division: Division) -> Summed:
        """The figure that tells which groups are too small."""

    @abstractmethod
    def rates(self, division: Division, limits: Limits) -> Mapping[str, list[Figure]]: ...

    def doubts(self) -> list[Doubt]:
        """Those about all the rows."""
        return [Doubt(key=key, message=said) for key, said in self.terms.doubts.items()]

    def compared(self, metric: str, by: tuple[str, ...]) -> Compared | Message:
        if (metric, by) not in self._compared:
            self._compared[metric, by] = self.compare(metric, self.divisions[by])
        return self._compared[metric, by]

    def contrasts(self, metric: str, by: tuple[str, ...]) -> Contrasts | Message:
        compared = self.compared(metric, by)
        return compared if isinstance(compared, Message) else compared.contrasts

    def _among_compared(self, metric: str, by: tuple[str, ...]) -> Contrasts | Message:
        contrasts, division = self.contrasts(metric, by), self.divisions[by]
        if isinstance(contrasts, Message) or not division.apart.any():
            return contrasts
        return contrasts.without(flagged(division.names, division.apart))

    def pairs(self, metric: str, by: tuple[str, ...]) -> int:
        contrasts = self._among_compared(metric, by)
        return 0 if isinstance(contrasts, Message) else contrasts.count

    def gap(self, metric: str, by: tuple[str, ...], tail: float) -> Gap | Message:
        contrasts, division = self._among_compared(metric, by), self.divisions[by]
        if isinstance(contrasts, Message):
            return contrasts
        gap, few = contrasts.gap(tail), few_unknown(division.values, division.sizes) & ~division.apart
        unknown = [name for name in flagged(division.names, few) if name not in contrasts.small]
        if (
            isinstance(gap, Gap)
            and unknown
            and isinstance(without := contrasts.apart(unknown).gap(tail), Gap)
        ):
            return replace(gap, without_unknown=without)
        return gap

    def gap_among_large(self, metric: str, by: tuple[str, ...], tail: float) -> Gap | Message | None:
        contrasts = self._among_compared(metric, by)
        if isinstance(contrasts, Message) or not contrasts.small:
            return None
        return contrasts.without(contrasts.small).gap(tail)

    def scrutinise(
        self, metric: str, by: tuple[str, ...], limits: Limits, judged: Interval | None
    ) -> Scrutiny:
        compared, division, limit = self.compared(metric, by), self.divisions[by], limits[metric]
        if judged is None or limit is None or isinstance(compared, Message):
            return Scrutiny(self.doubts())
        unknown = unknown_among(division.values, division.sizes)
        counted = {UNKNOWN_GROUPS: 0 if unknown is None else int(compared.whole.means.n[unknown])}
        if compared.blanks:
            counted = {compared.blanks.kind: round(compared.blanks.people.sum())} | counted
        possible = partial(_possible, metric, judged, compared, division)
        scrutiny = about_blanks(metric, by, judged, limit, counted, possible)
        return Scrutiny([*self.doubts(), *scrutiny.doubts], scrutiny.assumes)

    def size(self, by: tuple[str, ...]) -> int:
        return self.divisions[by].size

    def groups(self, by: tuple[str, ...], limits: Limits) -> list[LiveGroup]:
        division = self.divisions[by]
        sizes = division.count(self.table.people * ~self.table.is_blank)
        small = division.too_small(self.leading(division))
        return live_groups(division.values, sizes, small, self.rates(division, limits))

    @cached_property
    def everyone(self) -> Division:
        return Division(self.table, (), self.terms)

    def overall(self) -> dict[str, Figure]:
        return {rate: figure for rate, (figure,) in self.rates(self.everyone, {}).items()}

    def watched(self, terms: Terms) -> Iterator[Watched]:
        for by, division in self.divisions.items():
            groups = [identity(group) for group in division.values]
            for metric, limit in terms.limited.items():
                if isinstance(compared := self.compared(metric, by), Message):
                    continue
                capped = replace(compared.capped, size=compared.capped.size * ~division.apart)
                is_ratio, means = METRICS[metric].is_ratio, compared.whole.means
                claim = MeanClaim(
                    json.dumps([metric, by]),
                    groups,
                    capped,
                    compared.lost,
                    is_ratio,
                    limit * compared.steady_unit,
                )
                name = message(f"monitoring.{compared.rate}")
                sentence = (
                    "monitoring.breach_of_places"
                    if compared.rate == "top_k_rate"
                    else "monitoring.breach_of_means"
                )
                yield Watched(claim, metric, by, division.names, means.value, means.n, name, sentence)

    def notes(self) -> list[Message]:
        return [message("monitoring.weighted")] if self.table.is_weighted else []


def _possible(
    metric: str, judged: Interval, compared: Compared, division: Division, kinds: Collection[str]
) -> blanks.Possible | None:
    whole, unknown = compared.whole, unknown_among(division.values, division.sizes)
    is_judged = ~division.too_small(whole) & ~division.apart & (whole.means.n > 0)
    if unknown is not None:
        is_judged[unknown] = False
    value = whole.means.value
    least, most = (_moved(compared, division, kinds, upwards=upwards) for upwards in (False, True))
    ranges = (value, np.minimum(least, value), np.maximum(most, value))
    return blanks.possible(
        METRICS[metric], judged, [blanks.Ranges(*(each[is_judged] / compared.unit for each in ranges))]
    )


def _moved(compared: Compared, division: Division, kinds: Collection[str], *, upwards: bool) -> np.ndarray:
    """Each group's figure, with the blanks that would raise it, or with those that would lower it."""
    whole, unknown = compared.whole, unknown_among(division.values, division.sizes)
    mean_weight = division.mass(division.table.people) / np.maximum(division.sizes, 1)
    known = whole.means.n * mean_weight
    total, size = known * whole.means.value, known.copy()
    if compared.blanks and compared.blanks.kind in kinds:
        lacking = division.mass(compared.blanks.people)
        total, size = total + lacking * compared.blanks.between[int(upwards)], size + lacking
    if unknown is not None and UNKNOWN_GROUPS in kinds:
        named = np.where(np.arange(division.size) == unknown, 0, known)
        shares = blanks.shares_among_blanks(named, np.full_like(named, named.sum()))
        # Neither half of any numbers lies further than a standard deviation from their mean.
        for sign, is_wanted in ((1, upwards), (-1, not upwards)):
            share = float(is_wanted) if AT_WORST in kinds else shares[int(is_wanted)]
            half = whole.means.value[unknown] + sign * np.sqrt(whole.spread[unknown])
            total, size = total + share * known[unknown] / 2 * half, size + share * known[unknown] / 2
    return np.asarray(total / np.maximum(size, 1e-9))
