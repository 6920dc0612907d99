"""What a table always obeys between two columns, so that generated rows can obey it too."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from synthetic.core.columns import Column

#: It is a rule only if chance alone would have broken it in about this many rows.
_EVIDENCE = 20
#: Every pair of columns is tried on a few rows at once, and only the pairs that survive on all rows.
_FIRST_ROWS, _COUNTED_ROWS = 128, 4000
_MOST_VALUES, _MOST_COUNTED = 24, 2000
#: Each column keeps so many orders, since among columns that all rise, the closest imply the rest.
_MOST_ORDERS = 8


@dataclass(frozen=True)
class Rule:
    #: ``order``: the first is never above the second. ``settles``: each value of the first goes with one
    #: of the second. ``apart``: some values of the two never occur together.
    kind: Literal["order", "settles", "apart"]
    #: The columns' positions.
    first: int
    second: int
    #: By row, what the rule reads in each column.
    left: np.ndarray
    right: np.ndarray
    #: For ``apart``, whether each pair of values is ruled out.
    barred: np.ndarray | None = None

    def broken(self, first_rows: np.ndarray, second_rows: np.ndarray) -> np.ndarray:
        """Whether one row's cell in the first column cannot stand beside another's in the second."""
        left, right = self.left[first_rows], self.right[second_rows]
        if self.barred is not None:
            return np.asarray(self.barred[left, right])
        return np.asarray(left > right if self.kind == "order" else (left >= 0) & (left != right))


def find(columns: Sequence[Column], rows: np.ndarray, *, free: int) -> list[Rule]:
    """The rules that these rows obey, except among the first ``free`` columns, which a recipe sets."""
    rows = np.random.default_rng(0).permutation(rows)
    settled = list(_settled(columns, rows))
    known = {frozenset((rule.first, rule.second)) for rule in settled}
    others = [*_orders(columns, rows), *_apart(columns, rows)]
    rules = settled + [rule for rule in others if frozenset((rule.first, rule.second)) not in known]
    return [rule for rule in rules if max(rule.first, rule.second) >= free]


def _orders(columns: Sequence[Column], rows: np.ndarray) -> Iterator[Rule]:
    some = rows[:_FIRST_ROWS]
    for kind in ("date", "number"):
        places = [place for place, column in enumerate(columns) if column.kind == kind]
        table = np.array([columns[place].values[some] for place in places])
        for at, first in enumerate(places):
            left = columns[first].values
            # Cells from different rows show how often chance would break the order.
            by_chance = (np.roll(table[at], 1) > table).sum(axis=1)
            likely = np.flatnonzero(~(table[at] > table).any(axis=1) & (by_chance > 0))
            closest = [places[each] for each in likely[np.argsort(-by_chance[likely], kind="stable")]]
            for second in [each for each in closest if each != first][:_MOST_ORDERS]:
                rule = Rule("order", first, second, left, columns[second].values)
                # Dates in order are so plainly meant that a small table need not prove it.
                fewest = _EVIDENCE if kind == "number" else _EVIDENCE // 4
                if not rule.broken(rows, rows).any() and rule.broken(np.roll(rows, 1), rows).sum() >= fewest:
                    yield rule


def _settled(columns: Sequence[Column], rows: np.ndarray) -> Iterator[Rule]:
    table = np.column_stack([column.codes[rows].astype(np.int32) for column in columns])
    #: The chance that two rows differ in each column.
    differs = np.array([1 - np.square(np.bincount(codes) / len(rows)).sum() for codes in table.T])
    for first, column in enumerate(columns):
        _, earliest, kinds = np.unique(table[:, first], return_index=True, return_inverse=True)
        twins = earliest[kinds]
        repeats = np.flatnonzero(twins != np.arange(len(rows)))
        # A column that hardly repeats settles every other, and obeying that would copy people.
        if len(repeats) < len(rows) / 4:
            continue
        likely = np.flatnonzero(differs * len(repeats) >= _EVIDENCE)
        for tried in (repeats[:_FIRST_ROWS], repeats[: 8 * _FIRST_ROWS], repeats):
            likely = likely[(table[np.ix_(tried, likely)] == table[np.ix_(twins[tried], likely)]).all(axis=0)]
        for second in likely[likely != first].tolist():
            due = np.full(column.size, -1)
            due[table[:, first]] = table[:, second]
            yield Rule("settles", first, second, due[column.codes], columns[second].codes)


def _apart(columns: Sequence[Column], rows: np.ndarray) -> Iterator[Rule]:
    """Of a column with many numbers or dates, only whether the cell is empty is read."""
    views = [
        column.gaps.astype(np.intp)
        if column.ordered and column.size > _MOST_VALUES
        else np.minimum(column.codes, _MOST_VALUES)
        for column in columns
    ]
    some = rows[:_COUNTED_ROWS]
    common = [
        (place, value)
        for place, view in enumerate(views)
        for value, count in enumerate(np.bincount(view[some]))
        if _EVIDENCE <= count < len(some)
    ][:_MOST_COUNTED]
    holds = np.array([views[place][some] == value for place, value in common], dtype=np.float32)
    if not len(holds):
        return
    together, counts = holds @ holds.T, holds.sum(axis=1)
    barred: dict[tuple[int, int], np.ndarray] = {}
    for one, other in np.argwhere((together == 0) & (np.outer(counts, counts) >= _EVIDENCE * len(some))):
        (first, left), (second, right) = common[one], common[other]
        if first < second and not ((views[first][rows] == left) & (views[second][rows] == right)).any():
            pairs = barred.setdefault((first, second), np.zeros((_MOST_VALUES + 1,) * 2, dtype=bool))
            pairs[left, right] = True
    for (first, second), pairs in barred.items():
        yield Rule("apart", first, second, views[first], views[second], pairs)
