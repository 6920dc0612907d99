"""Sequential trees: each column is drawn from the real rows that share a leaf with the row so far."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from experimenter.core.observations.decisions import FAVOURABLE, Decisions, prepare, prepare_groups
from experimenter.core.observations.groups import combine
from experimenter.core.observations.roles import Roles
from experimenter.core.observations.weights import refuse_unless_recorded
from experimenter.core.tables import values
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.text import quoted
from synthetic.core import rules
from synthetic.core.columns import Column, fingerprints, read_column
from synthetic.core.samples import Donors, Sample, ranks_within
from synthetic.core.sources import Census, Source

FEWEST_ROWS = 20
#: A larger table is learned from a sample of about this many people.
MOST_LEARNED = 100_000
#: The share of rows kept back for the report, and the most that it needs.
HELD_OUT_SHARE, MOST_HELD_OUT = 0.2, 4000
#: Every cell is drawn from among at least this many people, or half as many in a small table.
LEAF = 10
_MOST_CLASSES, _MOST_PREDICTORS, _REDRAWS = 24, 30, 6
#: How often a cell that breaks a rule is drawn again, and then how often its whole row is.
_CELL_TRIES, _ROW_TRIES = 10, 30


def people(frame: pd.DataFrame, roles: Roles) -> Sample:
    values.require_columns(list(frame.columns), [*roles.columns, *frame.columns])
    refuse_unless_recorded(roles, "generator")
    return Sample(frame, undecided(prepare(frame, roles) if roles.outcome else prepare_groups(frame, roles)))


def undecided(cases: Decisions) -> Decisions:
    """With groups and outcomes, and no more. To the generator, decisions are columns like any other."""
    return replace(
        cases, decision=None, score=None, raw_score=None, strata=None, classes=None, known_for=None
    )


class Learned(Source):
    is_real = True

    def __init__(self, whole: Sample, roles: Roles, *, seed: int, identifiers: Sequence[str] = ()) -> None:
        values.require_columns(list(whole.frame.columns), identifiers)
        if taken := [name for name in identifiers if name in roles.columns and name != roles.id]:
            raise InputError(
                _("{columns} has a role, so it is not an identifier.").format(columns=quoted(taken)),
                field="identifiers",
            )
        random = np.random.default_rng([seed, 1])
        case = roles.id or (whole.cases.repeats.column if whole.cases.repeats else None)
        whole, cells = _sampled(whole, random)
        if len(whole) < FEWEST_ROWS:
            raise InputError(
                _("The generator needs at least {fewest} rows, and there are {count}.").format(
                    fewest=FEWEST_ROWS, count=len(whole)
                )
            )
        share = min(HELD_OUT_SHARE, MOST_HELD_OUT / len(whole))
        # Rounding down leaves every group and outcome some rows to be learned from.
        held = ranks_within(cells, random) < (np.bincount(cells) * share).astype(int)[cells]
        columns = {name: read_column(whole.frame[name], roles.missing) for name in whole.frame}
        self.roles, self._seen = roles, np.flatnonzero(~held)
        self.sample, self.held_out = whole.take(self._seen), whole.take(np.flatnonzero(held))
        self.counts = Census(whole, roles).counts
        self.identifiers = _identifiers(columns, roles, identifiers)
        if case:
            self.identifiers.setdefault(case, message("synthetic.names_cases"))
        self._anchors = [*roles.sensitive, *filter(None, [roles.outcome])]
        rest = [name for name in self.described if name not in self._anchors]
        # A town settles its region but not the other way round, so finer labels come first.
        self._order = self._anchors + sorted(
            rest,
            key=lambda name: (columns[name].ordered, 0 if columns[name].ordered else -columns[name].size),
        )
        if not self._order:
            raise InputError(_("Every column is an identifier or free text, so there is nothing to learn."))
        in_order = [columns[name] for name in self._order]
        self._fit(in_order, whole.cases.outcome, seed)
        #: By the later of its two columns.
        self._rules: dict[int, list[rules.Rule]] = defaultdict(list)
        for rule in rules.find(in_order, np.arange(len(whole)), free=len(self._anchors)):
            self._rules[max(rule.first, rule.second)].append(rule)
        prints = fingerprints([columns[name].codes for name in self._order])
        self._prints = pd.Index(np.unique(prints[~held]))
        self._chance = float(self._is_copy(prints[held]).mean()) if held.any() else 0.0

    def _fit(self, columns: list[Column], outcome: np.ndarray, seed: int) -> None:
        from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

        seen = self._seen
        self._codes = [column.codes[seen] for column in columns]
        self._table = np.asfortranarray(
            np.column_stack([_as_predictor(column, outcome)[seen] for column in columns]), dtype=np.float32
        )
        self._trees: list[tuple[Any, np.ndarray, Donors]] = []
        leaf = LEAF if len(seen) >= 1000 else LEAF // 2
        for position, column in enumerate(columns[len(self._anchors) :], len(self._anchors)):
            earlier = self._predictors(position)
            if not len(earlier):
                self._trees.append((None, earlier, Donors(np.zeros(len(seen), dtype=np.intp))))
                continue
            if column.ordered:
                kind, target = DecisionTreeRegressor, np.nan_to_num(column.quantiles(), nan=0.5)
                target = np.column_stack([target, column.gaps]) if column.gaps.any() else target
            else:
                kind, target = DecisionTreeClassifier, column.bins(min(_MOST_CLASSES, len(seen) // 3))
            inputs = self._table[:, earlier]
            tree = kind(min_samples_leaf=leaf, random_state=seed % 2**32).fit(inputs, target[seen])
            self._trees.append((tree, earlier, Donors(tree.apply(inputs))))

    def _predictors(self, position: int) -> np.ndarray:
        """Every earlier column or, in a wide table, the anchors and those that go most with this one."""
        if position <= _MOST_PREDICTORS:
            return np.arange(position)
        some = self._table[:: len(self._table) // 2000 + 1, : position + 1]
        some = (some - some.mean(axis=0)) / (some.std(axis=0) + 1e-9)
        strength = np.abs(some[:, :-1].T @ some[:, -1])
        strength[: len(self._anchors)] = np.inf
        return np.sort(np.argsort(-strength, kind="stable")[:_MOST_PREDICTORS])

    def _is_copy(self, prints: np.ndarray) -> np.ndarray:
        return np.asarray(self._prints.get_indexer(prints) >= 0)

    def _rows(
        self, groups: np.ndarray, outcomes: np.ndarray, random: np.random.Generator, faithful: bool
    ) -> pd.DataFrame:
        known = self.sample.cases.outcome % 3
        if faithful:
            who = result = Donors(self.groups * 3 + known).draw(groups * 3 + outcomes % 3, random)
        else:
            # Drawn apart, so that not even the exact age within a band says anything about the outcome.
            who, result = Donors(self.groups).draw(groups, random), Donors(known).draw(outcomes % 3, random)
        donors = np.empty((len(self._order), len(groups)), dtype=np.int32)
        for position, name in enumerate(self._anchors):
            donors[position] = result if name == self.roles.outcome else who
        again, copies = np.arange(len(groups)), np.zeros(len(groups), dtype=bool)
        # Real people match each other by chance. Copies beyond that rate are drawn again.
        for _attempt in range(_REDRAWS):
            donors[:, again] = self._complete(donors[:, again], random)
            codes = [cells[rows] for cells, rows in zip(self._codes, donors[:, again], strict=True)]
            copies[again] = self._is_copy(fingerprints(codes))
            excess = int(copies.sum() - self._chance * len(groups))
            if excess <= len(groups) // 500:
                break
            again = random.permutation(np.flatnonzero(copies))[: int(excess * 1.5)]
        frame = self.sample.frame
        return pd.DataFrame(
            {name: frame[name].array.take(rows) for name, rows in zip(self._order, donors, strict=True)}
        )

    def _complete(self, donors: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Given each row's donors for the anchors, finds one for every other column."""
        again = np.arange(donors.shape[1])
        for _attempt in range(_ROW_TRIES):
            donors[:, again], is_broken = self._attempt(donors[:, again], random)
            again = again[is_broken]
            if not len(again):
                break
        return donors

    def _attempt(self, donors: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """With whether each row still breaks a rule."""
        table = np.empty(donors.shape[::-1], dtype=np.float32)
        is_broken = np.zeros(len(table), dtype=bool)
        for position in range(len(donors)):
            if position >= len(self._anchors):
                tree, earlier, leaves = self._trees[position - len(self._anchors)]
                leaf = tree.apply(table[:, earlier]) if tree else np.zeros(len(table), dtype=np.intp)
                donors[position] = leaves.draw(leaf, random)
                wrong = self._breaking(donors, position, np.arange(len(table)))
                for _attempt in range(_CELL_TRIES if len(wrong) else 0):
                    donors[position, wrong] = leaves.draw(leaf[wrong], random)
                    wrong = self._breaking(donors, position, wrong)
                # The real row that gave the other cell obeys the rule, so it can give this one too.
                for rule in self._rules[position]:
                    donors[position, wrong] = donors[min(rule.first, rule.second), wrong]
                    wrong = self._breaking(donors, position, wrong)
                is_broken[wrong] = True
            table[:, position] = self._table[donors[position], position]
        return donors, is_broken

    def _breaking(self, donors: np.ndarray, position: int, rows: np.ndarray) -> np.ndarray:
        """Those of the rows whose cell in this column breaks a rule with an earlier one."""
        is_broken = np.zeros(len(rows), dtype=bool)
        for rule in self._rules[position] if len(rows) else ():
            is_broken |= rule.broken(*(self._seen[donors[side, rows]] for side in (rule.first, rule.second)))
        return np.asarray(rows[is_broken])


def _sampled(whole: Sample, random: np.random.Generator) -> tuple[Sample, np.ndarray]:
    """One row for each person, thinned if there are very many, and each row's group and outcome."""
    if repeats := whole.cases.repeats:
        # A copy among the held-out rows would make copying a real person look like chance.
        case = combine([repeats.case, *(groups.codes for groups in whole.cases.attributes.values())])[0]
        whole = whole.take(np.flatnonzero(ranks_within(case, random) == 0))
        whole = replace(whole, cases=replace(whole.cases, repeats=None))
    if whole.cases.weight is not None:
        whole = whole.take(whole.cases.sample(MOST_LEARNED, int(random.integers(2**32))))
        whole = replace(whole, cases=replace(whole.cases, weight=None))
    cells = whole.cells()
    if len(whole) <= MOST_LEARNED:
        return whole, cells
    kept = np.flatnonzero(ranks_within(cells, random) < np.bincount(cells)[cells] * MOST_LEARNED / len(whole))
    return whole.take(kept), cells[kept]


def _identifiers(columns: dict[str, Column], roles: Roles, named: Sequence[str]) -> dict[str, Message]:
    for name in roles.sensitive:
        if name not in roles.bands and (why := columns[name].identifying):
            raise InputError(
                _(
                    "“{name}” seems to identify people: {why}. Its values would be copied, so merge them "
                    "into groups or choose another sensitive column."
                ).format(name=name, why=why)
            )
    recognised = {
        name: column.identifying
        for name, column in columns.items()
        if column.identifying and name not in roles.columns
    }
    return recognised | dict.fromkeys(named, message("synthetic.named_identifier"))


def _as_predictor(column: Column, outcome: np.ndarray) -> np.ndarray:
    """Labels in the order of their favourable rate, so that one split can part the like from the unlike."""
    if column.ordered:
        return column.codes
    rates = np.bincount(column.codes, outcome == FAVOURABLE) / np.maximum(np.bincount(column.codes), 1)
    return np.asarray(np.argsort(np.argsort(rates, kind="stable"))[column.codes])
