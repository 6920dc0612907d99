"""Finds rows that add up other rows. It goes by their sums, since their labels can be in any language."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from experimenter.core.tables import values
from experimenter.core.tables.values import Coded

#: A sum of this many numbers is no coincidence, whatever its row is called.
_MANY_TERMS = 10
#: Rows are often shown rounded, and added up as they were.
_ROUNDING = 1e-4
#: A total can be followed by a mean, a count and the like.
_FOOTER_ROWS = 5
#: Published totals are rounded, or cover rows that were withheld. Under such a name, nearly the sum will do.
_NAMES_A_TOTAL = re.compile(
    r"(grand |sub-?)?tota(l|le|al)( général)?|all|alle|(ins)?gesamt(ergebnis|summe)?|summe|ensemble"
    r"|razem|ogółem|suma|celkem|összesen|(γενικό )?σύνολο|общо"
)
_NEARLY = 0.1


def among(numbers: Sequence[np.ndarray], labels: Sequence[Coded]) -> np.ndarray:
    """The rows that are the sum of all others, or of those that they close or open."""
    found = [_sums(np.where(np.isnan(column), 0, column)) for column in numbers]
    for rows, terms in found:
        if terms >= _MANY_TERMS:
            return rows
    # Among a few rows, 500 can be 200 and 300 by chance. Then every column must agree, and a label too.
    if found and all(np.array_equal(rows, found[0][0]) for rows, _terms in found):
        rows = found[0][0]
        if len(rows) and any(_set_apart(rows, column) for column in labels):
            return rows
    return np.array([], dtype=np.intp)


def _set_apart(rows: np.ndarray, labels: Coded) -> bool:
    return not np.isin(labels.codes[rows], np.delete(labels.codes, rows)).any()


def _sums(column: np.ndarray) -> tuple[np.ndarray, int]:
    """Also how many numbers they add up."""
    filled, whole = np.count_nonzero(column), column.sum()
    if filled < 3:
        return np.array([], dtype=np.intp), 0
    slack = _ROUNDING if filled > _MANY_TERMS else 1e-9
    for rows in (_closing(column, slack), len(column) - 1 - _closing(column[::-1], slack)[::-1]):
        if len(rows):
            return rows, int(filled) - len(rows)
    # With negative numbers, a total need not be the largest.
    for row in dict.fromkeys([int(column.argmax()), len(column) - 1, 0]):
        total = column[row]
        is_followed = filled > _MANY_TERMS and len(column) - row <= _FOOTER_ROWS
        sums = [whole - total, *([column[:row].sum()] if is_followed else [])]
        # Two equal codes, such as 99999999, dwarf the rest, and then each seems to be their sum.
        if np.isclose(sums, total, rtol=slack, atol=0).any() and np.sum(column == total) == 1:
            return np.array([row]), int(filled) - 1
    return np.array([], dtype=np.intp), 0


def _closing(column: np.ndarray, slack: float) -> np.ndarray:
    """Subtotals, if every run of rows ends in one, and any grand total after them."""
    rows: list[int] = []
    running, terms, closed, largest = 0.0, 0, 0.0, column.max() * (1 + slack)
    for row, number in enumerate(column if column.min() >= 0 else []):
        if terms and abs(number - running) <= slack * running and (terms > 1 or _is_alone(column, row, rows)):
            rows.append(row)
            running, terms, closed = 0.0, 0, closed + number
        elif rows and not terms and row == len(column) - 1 and abs(number - closed) <= slack * closed:
            rows.append(row)
        elif (running := running + number) > largest:
            break
        else:
            terms += bool(number)
    return np.array(rows if rows and rows[-1] == len(column) - 1 else [], dtype=np.intp)


def _is_alone(column: np.ndarray, row: int, earlier: list[int]) -> bool:
    """A run of one row has a subtotal that repeats it. Two equal rows can also start a longer run."""
    return bool(earlier) and not (row + 1 < len(column) and column[row + 1] >= 2 * column[row])


def tally(labels: Coded) -> np.ndarray:
    """The last row if, below a column of words, it says how many there are of them all, or of one."""
    last, counts = labels.labels[labels.codes[-1]], labels.counts()
    others = {label: n for label, n in counts.items() if label and label != last}
    tallies = map(str, [len(labels.codes) - 1, sum(others.values()), *others.values()])
    is_tally = counts[last] == 1 and last in tallies and not any(map(values.looks_numeric, others))
    return np.array([len(labels.codes) - 1] if is_tally else [], dtype=np.intp)


def margin(counts: Sequence[np.ndarray], labels: dict[str, Coded]) -> tuple[str, str | None] | None:
    """In a table of counts, a column and its label whose every row adds up those of its other labels."""
    codes = pd.DataFrame({name: column.codes for name, column in labels.items()})
    people = np.nan_to_num(np.column_stack(counts))
    for name, column in labels.items():
        others = [other for other in labels if other != name]
        if not others or len(np.unique(column.codes)) < 3:
            continue
        cell = codes.groupby(others, sort=False).ngroup().to_numpy()
        largest = int(np.bincount(column.codes, people[:, 0]).argmax())
        own = column.codes == largest
        sums, rest = (
            np.array([np.bincount(cell[rows], each[rows], cell.max() + 1) for each in people.T])
            for rows in (own, ~own)
        )
        has_own = sums[0] > 0
        if np.count_nonzero(sums) > 1 and np.array_equal(sums[:, has_own], rest[:, has_own]):
            return name, column.labels[largest]
    return None


def named(count: np.ndarray, labels: dict[str, Coded]) -> tuple[str, str] | None:
    """A column and its label that is called a total, and has about as many people as its other labels."""
    for name, column in labels.items():
        sizes = np.bincount(column.codes, np.nan_to_num(count), len(column.labels))
        for code in np.flatnonzero(np.abs(2 * sizes - sizes.sum()) < _NEARLY * sizes):
            if _NAMES_A_TOTAL.fullmatch((label := column.labels[code] or "").lower()):
                return name, label
    return None


def label_of(frame: pd.DataFrame, row: int) -> str:
    return ", ".join(values.as_text(cell) for cell in frame.iloc[row].dropna()[:4] if cell != "")
