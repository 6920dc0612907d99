"""Settles how a file writes numbers and dates where a column leaves it open, and says what was assumed."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from experimenter.core.tables import dates, numerals, values
from experimenter.core.tables.layout import Layout
from fbd_engine.core.messages import Message, message

#: By column, the cells of the first rows. Every column is there, whichever of them are kept.
Head = Mapping[str, list[str]]
_CARRIED = ("decimal", "dates", "age_on", "categories", "as_written", "names", "version")


def carry(frame: pd.DataFrame, given: Mapping[str, Any]) -> None:
    """pandas hands ``attrs`` on to columns and to selections of rows, where `values.setting` finds these."""
    settings = {name: given[name] for name in _CARRIED if given.get(name)}
    frame.attrs = {**frame.attrs, "layout": frame.attrs.get("layout", {}) | settings}


def settle(
    frame: pd.DataFrame, head: Head, layout: Layout, like: Layout | None
) -> tuple[Layout, list[Message]]:
    """What was chosen comes first, then what the other columns show, and then how the dataset was read."""
    filled = {
        name: [cell for cell in dict.fromkeys(cells) if cell and cell.lower() not in values.USUAL_MARKERS]
        for name, cells in head.items()
        if name not in (layout.categories or [])
    }
    notes: list[Message] = []
    if not layout.decimal:
        # A file with other separators is often from a country where the point sets off thousands.
        inherited = like.decimal if like and layout.separator in (like.separator, "comma") else None
        layout = replace(layout, decimal=_decimal(filled, layout) or inherited)
        if layout.separator or not layout.decimal:
            notes += _open_numbers(frame, filled, layout.decimal)
    if not layout.dates:
        found = {
            name: dates.orders(_distinct(frame[name]))
            for name in frame
            if any(dates.orders(filled.get(name, [])))
        }
        shown = set[str]().union(*(orders for orders, _example in found.values()))
        order = shown.pop() if len(shown) == 1 else None if shown or not like else like.dates
        layout = replace(layout, dates=order)
        notes += [
            message(f"table.dates_{(order or 'open').replace('-', '_')}", column=name, example=example)
            for name, (orders, example) in found.items()
            if not orders
        ][:1]
    return layout, notes


def _decimal(filled: Head, layout: Layout) -> str | None:
    possible = {name: numerals.shown_by(cells) for name, cells in filled.items()}
    if layout.separator is None:
        # Such a file stores numbers as numbers, which come with a point and no final zero. Text can differ.
        doubtful = [cell for name in filled if len(possible[name]) == 2 for cell in filled[name]]
        if not any("," in cell or ("." in cell and cell.endswith("0")) for cell in doubtful):
            return "point"
    shown = {mark for marks in possible.values() if len(marks) == 1 for mark in marks}
    # One column of a German export can have points, as codes or from another program.
    return shown.pop() if shown == {"comma"} or (shown == {"point"} and layout.separator == "comma") else None


def _open_numbers(frame: pd.DataFrame, filled: Head, decimal: str | None) -> Iterator[Message]:
    """One column is named, since one setting settles them all."""
    for name in frame:
        if numerals.unsettled(filled.get(name, [])):
            cells = [cell for cell in _distinct(frame[name]) if numerals.marks(cell)]
            if example := numerals.unsettled(cells):
                yield message(f"table.decimal_{decimal or 'open'}", column=name, example=example)
                return


def _distinct(column: pd.Series) -> list[str]:
    return list(column.unique().tolist())
