"""Reads live decisions by rules that were fixed beforehand, and names every row that breaks them."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple, TypedDict

import numpy as np
import pandas as pd

from experimenter.core.monitoring import periods
from experimenter.core.observations.decisions import FAVOURABLE, UNFAVOURABLE, UNKNOWN
from experimenter.core.observations.groups import MOST_VALUES, combine, once_each
from experimenter.core.observations.repeats import Repeats
from experimenter.core.observations.roles import Roles
from experimenter.core.tables import dates, values
from experimenter.core.tables.values import Coded
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import ngettext
from fbd_engine.core.text import listed, quote, quoted

LONGEST_ID = 200
#: Lists and other clusters are hashed to this many slots, which bounds the totals and keeps no name.
SLOTS = 4096


class BadRows(InputError):
    """``problems`` gives each fault with its rows, counted from 1 after the header."""

    def __init__(self, problems: list[tuple[str, list[int]]]) -> None:
        self.problems = problems
        told = [
            ngettext("Row {rows}: {problem}", "Rows {rows}: {problem}", len(rows)).format(
                rows=listed(list(map(str, rows))), problem=words
            )
            for words, rows in problems
        ]
        super().__init__(" ".join([_("Nothing was counted."), *told]), field="file")


class Faults:
    """Gathers faults, so that one refusal tells of them all."""

    def __init__(self, positions: np.ndarray | None = None) -> None:
        """``positions`` gives each row's place in the file, where only some of them are looked at."""
        self.positions = positions
        self.problems: list[tuple[str, list[int]]] = []

    def among(self, positions: np.ndarray) -> "Faults":
        """For some of the rows. What it gathers is refused with the rest."""
        some = Faults(positions)
        some.problems = self.problems
        return some

    def add(self, rows: np.ndarray, words: str) -> None:
        if len(where := np.flatnonzero(rows)):
            places = where if self.positions is None else self.positions[where]
            self.problems.append((words, (places + 1).tolist()))

    def add_cell(self, rows: np.ndarray, sentence: str, column: pd.Series, **more: str) -> None:
        """``sentence`` takes the ``column``'s name and its first faulty ``cell``."""
        if len(where := np.flatnonzero(rows)):
            cell = column.iloc[where[0]]
            text = "" if pd.isna(cell) else values.as_text(cell)[:40]
            # Translators: this stands for {cell}, as in "“age” has {cell}, but must be a number."
            shown = quote(text) if text else _("an empty cell")
            self.add(rows, sentence.format(column=column.name, cell=shown, **more))

    def rows(self, size: int) -> np.ndarray:
        """Which rows have a fault already."""
        places = np.arange(size) if self.positions is None else self.positions
        return np.isin(places + 1, [row for _words, rows in self.problems for row in rows])

    def refuse(self) -> None:
        if self.problems:
            raise BadRows(self.problems)


@dataclass(frozen=True)
class Columns:
    """Unlike an audit, a feed lists the unfavourable values too, so that a misspelt one is refused."""

    roles: Roles
    unfavourable_decision: Sequence[str] = ()
    unfavourable: Sequence[str] = ()
    time: str | None = None
    id: str | None = None


class Uncertain(TypedDict, total=False):
    """The last part of a cell whose rows have a sampling weight, a source, or probabilities of groups."""

    weight: float
    #: The slots of their cluster and of their list.
    cluster: int
    ranking: int
    #: By the sensitive column's position, and by group.
    chances: dict[str, dict[str, float]]


def uncertain_of(cell: list[Any]) -> Uncertain:
    return cell[5] if len(cell) > 5 else Uncertain()


class Shadowing(NamedTuple):
    """What a candidate would have decided, and the number or place behind that."""

    decision: np.ndarray
    number: np.ndarray | None = None


@dataclass(frozen=True)
class Rows:
    days: np.ndarray
    groups: dict[str, Coded]
    factors: list[Coded]
    #: For a number it is favourable unless that is blank, and for a place if that is in the top.
    decision: np.ndarray
    #: 1 if favourable and 0 if not, or the actual number. NaN where it is not known.
    outcome: np.ndarray
    #: A decision's score from 0 to 1, higher being more favourable, or the number, or the place. NaN where
    #: there is none. ``band`` is -1 where there is no score.
    score: np.ndarray
    band: np.ndarray
    binned: dict[str, np.ndarray]
    weight: np.ndarray | None = None
    #: A shadowed candidate's name, and what it would have decided.
    shadow: str | None = None
    candidate: np.ndarray | None = None
    repeats: Repeats | None = None
    #: As in `Observations`.
    sampling: np.ndarray | None = None
    chances: dict[str, np.ndarray] = field(default_factory=dict)
    #: Further numbers of each row. The first two are a candidate's number and its decision.
    extras: np.ndarray | None = None
    #: By their key in `Uncertain`, each row's slots.
    sources: dict[str, np.ndarray] = field(default_factory=dict)

    def take(self, rows: np.ndarray) -> "Rows":
        def pick(part: Coded) -> Coded:
            return replace(part, codes=part.codes[rows])

        return Rows(
            self.days[rows],
            {name: pick(labels) for name, labels in self.groups.items()},
            [pick(factor) for factor in self.factors],
            self.decision[rows],
            self.outcome[rows],
            self.score[rows],
            self.band[rows],
            {name: bins[rows] for name, bins in self.binned.items()},
            None if self.weight is None else self.weight[rows],
            self.shadow,
            None if self.candidate is None else self.candidate[rows],
            self.repeats and replace(self.repeats, case=self.repeats.case[rows]),
            None if self.sampling is None else self.sampling[rows],
            {name: chances[rows] for name, chances in self.chances.items()},
            None if self.extras is None else self.extras[rows],
            {name: slots[rows] for name, slots in self.sources.items()},
        )

    def shadowed_by(self, name: str, candidate: Shadowing) -> "Rows":
        extras = self.extras
        if extras is not None and candidate.number is not None:
            extras = np.column_stack([candidate.number, candidate.decision, extras[:, 2:]])
        return replace(self, shadow=name, candidate=candidate.decision, extras=extras)

    def once_each(self, *within: np.ndarray) -> "Rows":
        """With the rows of one case counting as one person, in each group and for each code ``within``."""
        if self.repeats is None:
            return self
        groups = [coded.codes for coded in self.groups.values()]
        return replace(self, weight=once_each(self.repeats, [*groups, *within]))

    def cells(self) -> tuple[np.ndarray, list[str]]:
        """Each row's cell, which is all that the metrics need to know of it but its outcome and score."""
        labelled = [*self.groups.values(), *self.factors]
        candidate = np.full_like(self.decision, UNKNOWN) if self.candidate is None else self.candidate
        kinds, uncertain = self._uncertain()
        codes, parts = combine(
            [*(coded.codes for coded in labelled), self.band + 1, self.decision + 1, candidate + 1, kinds]
        )
        texts = []
        for *row, band, decision, other, kind in parts.tolist():
            labels = [coded.labels[code] for coded, code in zip(labelled, row, strict=True)]
            shadow = [self.shadow, other - 1] if self.shadow else None
            cell = [labels[: len(self.groups)], labels[len(self.groups) :], band - 1, decision - 1, shadow]
            texts.append(json.dumps(cell + uncertain[kind : kind + 1], separators=(",", ":")))
        return codes, texts

    def _uncertain(self) -> tuple[np.ndarray, list[Any]]:
        """Each row's code, and each code's `Uncertain`. They are rounded, so that rows share cells."""
        if self.sampling is None and not self.chances and not self.sources:
            return np.zeros(len(self.days), dtype=np.intp), []
        sampling = np.ones(len(self.days)) if self.sampling is None else self.sampling
        distinct, codes = np.unique(sampling, return_inverse=True)
        sampling = np.array([float(f"{weight:.3g}") for weight in distinct])[codes]
        rounded = {name: chances.round(2) for name, chances in self.chances.items()}
        _kinds, first, codes = np.unique(
            np.column_stack([sampling, *rounded.values(), *self.sources.values()]),
            axis=0,
            return_index=True,
            return_inverse=True,
        )
        described: list[Any] = [
            {name: int(slots[row]) for name, slots in self.sources.items()}
            | ({} if self.sampling is None else {"weight": sampling[row]})
            for row in first
        ]
        for position, (name, groups) in enumerate(self.groups.items()):
            for cell, chances in zip(
                described, rounded[name][first] if name in rounded else [], strict=False
            ):
                by_label = {
                    label: chance for label, chance in zip(groups.known, chances, strict=False) if chance
                }
                cell.setdefault("chances", {})[str(position)] = by_label
        return codes, described


class Essence(NamedTuple):
    labels: tuple[str | None, ...]
    band: int
    decision: int


@lru_cache(maxsize=10_000)
def essence(cell: str) -> Essence:
    """What a cell tells of a case, however it was spelt and whatever was shadowed."""
    groups, factors, band, decision, *_rest = json.loads(cell)
    return Essence(tuple(label and values.same(label) for label in groups + factors), band, decision)


def read_days(frame: pd.DataFrame, columns: Columns, every: str, faults: Faults) -> np.ndarray:
    column = frame[str(columns.time)]
    days = periods.read_days(column, every)
    words = _("“{column}” has {cell}. Write a date such as 2026-03-31, with a time if you wish.")
    faults.add_cell(np.isnat(days), words, column)
    return days


def read_ids(column: pd.Series, faults: Faults) -> list[str]:
    ids = column.astype("str")
    empty = (ids == "").to_numpy()
    faults.add(empty, _("“{column}” is empty. Give each decision an id.").format(column=column.name))
    faults.add(
        (ids.str.len() > LONGEST_ID).to_numpy(),
        _("The id is over {most} characters long.").format(most=LONGEST_ID),
    )
    faults.add(ids.str.contains("\0", regex=False).to_numpy(), _("The id holds a null character."))
    twice = ids.duplicated(keep=False).to_numpy() & ~empty
    faults.add_cell(
        twice, _("An id, such as {cell}, is on more than one row. Give each decision its own."), column
    )
    return ids.tolist()


def read_decisions(column: pd.Series, columns: Columns, faults: Faults) -> np.ndarray:
    roles = columns.roles
    labels = _labels(column, roles, str(roles.decision))
    return _two_sided(column, labels, roles.favourable_decision, columns.unfavourable_decision, faults)


def read_outcomes(frame: pd.DataFrame, columns: Columns, faults: Faults) -> np.ndarray:
    roles = columns.roles
    if roles.outcome is None or roles.outcome not in frame:
        return np.full(len(frame), UNKNOWN, dtype=np.int8)
    column = frame[roles.outcome]
    return _two_sided(
        column, _labels(column, roles, roles.outcome), roles.favourable, columns.unfavourable, faults
    )


def _labels(column: pd.Series, roles: Roles, name: str) -> Coded:
    if rename := roles.rename.get(name):
        # A value that was renamed at release need not occur in every batch.
        present = set(map(values.same, column.unique()))
        occurring = {old: new for old, new in rename.items() if values.same(old) in present}
        return values.coded(column, roles.missing, occurring)
    return values.coded(column, roles.missing)


def _two_sided(
    column: pd.Series, labels: Coded, good: Sequence[str], bad: Sequence[str], faults: Faults
) -> np.ndarray:
    sides = dict.fromkeys(map(values.same, bad), UNFAVOURABLE)
    sides |= dict.fromkeys(map(values.same, good), FAVOURABLE)
    strange = UNKNOWN - 1
    codes = np.array([*(sides.get(values.same(label), strange) for label in labels.known), UNKNOWN], np.int8)
    side_of_row = codes[labels.codes]
    choices = quoted([values.as_text(label) for label in (*good, *bad)], joiner="or")
    faults.add_cell(
        side_of_row == strange, _("“{column}” has {cell}, but must be {choices}."), column, choices=choices
    )
    return np.maximum(side_of_row, UNKNOWN)


def read_slots(column: pd.Series, roles: Roles, faults: Faults) -> np.ndarray:
    """The same for a list or a cluster in every batch, however its name was spelt."""
    labels = values.coded(column, roles.missing)
    faults.add(
        labels.codes == len(labels.known),
        _("“{column}” is empty. Fill in every row of it.").format(column=column.name),
    )
    digests = (hashlib.sha256(values.same(label).encode()).digest() for label in labels.known)
    slots = [int.from_bytes(digest[:4]) % SLOTS for digest in digests]
    return np.asarray(np.array([*slots, 0])[labels.codes])


def read_numbers(column: pd.Series, roles: Roles, faults: Faults) -> np.ndarray:
    try:
        return values.numbers(column, roles.missing)
    except InputError:
        given = values.coded(column, roles.missing)
        odd = np.array([*(not values.looks_numeric(label) for label in given.known), False])[given.codes]
        if not odd.any():
            raise
        faults.add_cell(odd, _("“{column}” has {cell}, but must be a number."), column)
        return np.zeros(len(column))


def read_groups(frame: pd.DataFrame, name: str, roles: Roles, faults: Faults) -> Coded:
    column = frame[name]
    if name in roles.bands and dates.holds_dates(column, roles.missing):
        return values.banded(dates.to_band(frame, name, roles.missing), roles.bands[name])
    if name in roles.bands:
        return values.banded(read_numbers(column, roles, faults), roles.bands[name])
    groups = _labels(column, roles, name)
    if len(groups.known) > MOST_VALUES:
        raise InputError(
            _(
                "“{name}” has {count:,} different values, and at most {most} groups can be monitored. Check "
                "that it is the right column, or merge its values."
            ).format(name=name, count=len(groups.known), most=MOST_VALUES)
        )
    return groups


def other_labels(frame: pd.DataFrame, roles: Roles, name: str | None, good: Sequence[str]) -> list[str]:
    """The values of a column that are not among ``good``."""
    if name is None or name not in frame:
        return []
    favoured = set(map(values.same, good))
    return [label for label in _labels(frame[name], roles, name).known if values.same(label) not in favoured]
