"""Reads delimited text. Every cell stays text, so ``NA``, ``007`` and ``1.10`` are values like any other."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from os import PathLike
from pathlib import Path

import pandas as pd

from fbd_engine.core.errors import InputError
from fbd_engine.core.text import quoted

MOST_BYTES = 100 * 2**20
MOST_COLUMNS = 2000
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
}
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}
_NOT_TEXT = {
    b"PK\x03\x04": "an Excel workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"PAR1": "a Parquet file",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "a compressed file",
}
_SAMPLE_ROWS = 200
_TOTAL = re.compile(r"(grand )?(totals?|totale|totaal|sum|summe|somme|suma|gesamt):?", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")


@dataclass(frozen=True)
class Layout:
    """How a file is laid out. None means "work it out"."""

    encoding: str | None = None
    separator: str | None = None
    #: Lines before the table, such as a title.
    skip_lines: int | None = None
    header: bool | None = None


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame
    #: As given or worked out, with nothing left open.
    layout: Layout
    #: What was assumed or left out, for the user to confirm.
    notes: list[str]


def read_table(
    path: str | PathLike[str],
    *,
    encoding: str | None = None,
    separator: str | None = None,
    skip_lines: int | None = None,
    header: bool | None = None,
) -> pd.DataFrame:
    """A delimited text file as a frame of trimmed text. ``frame.attrs["notes"]`` says what was assumed."""
    try:
        check_size(Path(path).stat().st_size)
        data = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    table = parse(data, Layout(encoding, separator, skip_lines, header))
    table.frame.attrs["notes"] = table.notes
    return table.frame


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"The file has {size / 2**20:,.0f} MiB, and the limit is {MOST_BYTES // 2**20} MiB. "
            "Leave out columns that are not needed, or take a random sample of the rows.",
            field="file",
        )


def parse(data: bytes, layout: Layout, *, first: int | None = None) -> Table:
    """Read the whole table or, for a preview, its ``first`` rows."""
    check_size(len(data))
    text, encoding = _decode(data, layout.encoding)
    layout = _complete(text, replace(layout, encoding=encoding))
    notes = []
    if encoding.startswith("cp"):
        notes.append(f"The file was read as {ENCODINGS[encoding]}. Check that accented letters look right.")
    if layout.skip_lines:
        notes.append(f"The first {layout.skip_lines} line(s) were skipped, as they come before the table.")

    rows = _rows(text, str(layout.separator), layout.skip_lines or 0)
    top = next(rows, None)
    if top is None:
        raise InputError("The file has no rows.", field="file")
    width = len(top[1])
    if width > MOST_COLUMNS:
        raise InputError(f"The table has {width:,} columns, and the limit is {MOST_COLUMNS:,}.", field="file")
    cells, repeats = [] if layout.header else [top[1]], 0
    for line, row in islice(rows, first):
        if len(row) < width or any(row[width:]):
            raise InputError(
                f"Line {line:,} has {len(row)} cell(s), but the table has {width} columns. Put quotes around "
                "cells that hold the separator, and remove any totals or notes below the table.",
                field="file",
            )
        if layout.header and row == top[1]:
            repeats += 1
        else:
            cells.append(row[:width])
    if not cells:
        raise InputError("The file has a header but no rows.", field="file")
    _refuse_totals(cells)
    if repeats:
        notes.append(f"{repeats:,} line(s) that repeat the header were left out.")
    if spanning := sum(any("\n" in cell for cell in row) for row in cells) if '"' in text else 0:
        notes.append(f"{spanning:,} row(s) have a quoted cell that runs over several lines.")
    if not layout.header:
        notes.append("The first row was read as data, so the columns are numbered.")
    names = _names(top[1] if layout.header else [""] * width)
    frame = pd.DataFrame(cells, columns=names, dtype=object)
    # A separator at the end of each line makes a column with no name and no cells.
    hollow = [name for name, cell in zip(names, top[1], strict=True) if not cell and not frame[name].any()]
    return Table(frame.drop(columns=hollow), layout, notes)


def _refuse_totals(cells: list[list[str]]) -> None:
    """A spreadsheet's closing row of sums would otherwise count as a person."""
    position, label = next((position, cell) for position, cell in enumerate(cells[-1]) if cell)
    if _TOTAL.fullmatch(label) and sum(row[position] == label for row in cells) == 1:
        raise InputError(
            f"The last row starts with “{label}”, so it seems to hold totals. Remove it.", field="file"
        )


def _decode(data: bytes, chosen: str | None) -> tuple[str, str]:
    for start, kind in _NOT_TEXT.items():
        if data.startswith(start):
            raise InputError(f"This is {kind}. Save the table as CSV, and use that file.", field="file")
    if chosen and chosen not in ENCODINGS:
        raise InputError(f"The encoding must be {quoted(list(ENCODINGS), joiner='or')}.", field="encoding")
    marked = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in [chosen] if chosen else ["utf-16"] if marked else ["utf-8", "cp1252", "cp1250"]:
        try:
            text = data.decode(encoding).removeprefix("\ufeff")
        except UnicodeError:
            continue
        if "\x00" not in text:
            # Old DOS programs end a file with Ctrl+Z.
            return text.removesuffix("\x1a"), encoding
    kind = ENCODINGS[chosen] if chosen else "readable"
    raise InputError(f"The file is not {kind} text. Save the table as “CSV UTF-8”.", field="file")


def _rows(text: str, separator: str, skip: int, *, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the line on which it starts."""
    lines: Iterator[str] = islice(io.StringIO(text, newline=None), skip, None)
    if separator == "space":
        lines = (line.strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=SEPARATORS[separator], skipinitialspace=True)
    start = skip + 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if strict and reader.line_num + skip > start:
                _refuse_swallowed_rows(row, SEPARATORS[separator], start)
            if any(cells):
                yield start, cells
            start = reader.line_num + skip + 1
    except csv.Error as error:
        if strict:
            raise InputError(
                f"Line {start:,} cannot be read. Look for a quote that is never closed.", field="file"
            ) from error


def _refuse_swallowed_rows(row: list[str], delimiter: str, line: int) -> None:
    """A quote left open makes one cell of the rows after it, and the row can still look complete."""
    lines = delimiter.join(row).split("\n")
    if delimiter == " " or sum(each.count(delimiter) == len(row) - 1 for each in lines) > 1:
        raise InputError(f"Line {line:,} has a quote that is never closed. Close or remove it.", field="file")


def _complete(text: str, layout: Layout) -> Layout:
    if layout.separator and layout.separator not in SEPARATORS:
        raise InputError(f"The separator must be {quoted(list(SEPARATORS), joiner='or')}.", field="separator")
    if (layout.skip_lines or 0) < 0:
        raise InputError("The number of lines to skip cannot be negative.", field="skip_lines")
    head = text[: 2**20]
    samples = {
        name: list(islice(_rows(head, name, layout.skip_lines or 0, strict=False), _SAMPLE_ROWS))
        for name in ([layout.separator] if layout.separator else SEPARATORS)
    }
    separator = max(samples, key=lambda name: _fit(name, samples[name]))
    sample = samples[separator]
    if not sample:
        raise InputError("The file has no rows.", field="file")
    width = _usual_width(sample)
    if width < 2:
        raise InputError(
            "Only one column was found. Separate columns with commas, semicolons, tabs, bars or spaces.",
            field="file",
        )
    start = 0 if layout.skip_lines is not None else _table_start(sample, width)
    skip = layout.skip_lines if layout.skip_lines is not None else sample[start][0] - 1
    header = _has_header([row for _, row in sample[start:]]) if layout.header is None else layout.header
    return Layout(layout.encoding, separator, skip, header)


def _usual_width(sample: list[tuple[int, list[str]]]) -> int:
    counts = Counter(len(row) for _, row in sample)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def _fit(name: str, sample: list[tuple[int, list[str]]]) -> tuple[bool, bool, int, bool, int]:
    """The right separator splits most lines alike. Spaces and commas occur in cells, so they lose ties."""
    width = _usual_width(sample)
    alike = sum(len(row) == width for _, row in sample)
    return width > 1 and 2 * alike > len(sample), name != "space", alike * (width > 1), name != "comma", width


def _table_start(sample: list[tuple[int, list[str]]], width: int) -> int:
    """Titles are short lines or, from a spreadsheet, lines padded with empty cells."""
    filled = [sum(map(bool, row)) for _, row in sample]
    usual = sorted(filled)[len(filled) // 2]
    starts = (i for i, (_, row) in enumerate(sample) if len(row) >= width - 1 and 2 * filled[i] > usual)
    return next(starts, 0)


def _has_header(rows: list[list[str]]) -> bool:
    """It has none if its first row looks like the rest: numbers above numbers, or values that recur."""
    top, body = rows[0], [row for row in rows[1:] if len(row) == len(rows[0]) and row != rows[0]]
    votes = 0
    for position, cell in enumerate(top):
        below = {row[position] for row in body} - {""}
        if not cell or not below:
            continue
        if all(_NUMBER.fullmatch(value) for value in below):
            votes += -1 if _NUMBER.fullmatch(cell) else 2
        elif cell in below:
            votes -= 1
        elif 2 * len(below) <= len(body):
            # Among names or addresses every cell is new, so a new one says nothing there.
            votes += 1
    return votes >= 0


def _names(cells: list[str]) -> list[str]:
    names = [" ".join(cell.split()) or f"column_{position}" for position, cell in enumerate(cells, start=1)]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(
            f"More than one column is named {quoted(repeated)}. Give each its own name.", field="file"
        )
    return names
