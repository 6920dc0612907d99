"""What all formats share: the limits, and finding a table's start and header among its first rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile
from typing import Any

import pyarrow as pa

from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop, ngettext
from fbd_engine.core.messages import Message
from fbd_engine.core.text import quoted
from fbd_engine.core.unfolding import MIB

MOST_BYTES = 2 * 2**30
MOST_ROWS = 20_000_000
MOST_COLUMNS = 2000
MOST_CELL_BYTES = MIB
#: What Arrow needs for a cell, beside its text.
BYTES_PER_CELL = 4
SAMPLE_ROWS = 200
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": gettext_noop("Western European (Windows-1252)"),
    "cp1250": gettext_noop("Central European (Windows-1250)"),
    "cp1251": gettext_noop("Cyrillic (Windows-1251)"),
    "cp1253": gettext_noop("Greek (Windows-1253)"),
    "cp1254": gettext_noop("Turkish (Windows-1254)"),
    "cp1257": gettext_noop("Baltic (Windows-1257)"),
}
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}
#: By setting, the values that it can have.
CHOICES = {
    "encoding": list(ENCODINGS),
    "separator": list(SEPARATORS),
    "decimal": ["point", "comma"],
    "dates": ["day-first", "month-first"],
}
#: Stands in a workbook's cell whose formula has no result. Any number or label would be a false one.
UNCALCULATED = "#UNCALCULATED"
#: Enough to tell a number from a heading.
_NUMBER = re.compile(r"[-+]?[$€£]?\d+([.,'\s]\d+)*\s?[%€$£]?")
_CELLS_PER_BATCH = 500_000
_MOST_TITLES = 10

#: A row's cells, with the line on which it starts.
Line = tuple[int, list[str]]
#: Some rows, as one array of text for each column.
Batch = list[pa.Array]


@dataclass(frozen=True)
class Layout:
    """How a file is laid out. None means "work it out", or that it does not apply to the format."""

    encoding: str | None = None
    separator: str | None = None
    #: Lines before the table, such as a title.
    skip_lines: int | None = None
    header: bool | None = None
    sheet: str | None = None
    #: Names for the columns, in place of the header or where there is none.
    names: list[str] | None = None
    #: These two settle the columns that can be read both ways.
    decimal: str | None = None
    dates: str | None = None
    #: The day, or the column of days, on which dates of birth become ages.
    age_on: str | None = None
    #: Columns whose numbers are codes.
    categories: list[str] | None = None
    #: Columns that are right as they stand, whatever they seem to show.
    as_written: list[str] | None = None
    #: 1 for what release 0.1.0 stored, which is read by its rules so that its results reproduce.
    version: int = 2

    @classmethod
    def stored(cls, settings: Mapping[str, Any]) -> "Layout":
        return cls(**{"version": 1, **settings})

    def rewritten(self) -> "Layout":
        """For the same cells, once we have written them as CSV."""
        return replace(
            self, encoding="utf-8", separator="comma", skip_lines=0, header=True, sheet=None, names=None
        )


@dataclass(frozen=True)
class Source:
    layout: Layout
    #: The columns' names as written. Empty where there is none.
    names: list[str]
    #: In a format that has a header row, that row comes first.
    batches: Iterator[Batch]
    notes: list[Message] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    #: By name, the frequency of each column that holds the numbers of pandas' periods.
    periods: dict[str, str] = field(default_factory=dict)


def refusal(reason: str) -> InputError:
    return InputError(reason, field="file")


def check_choices(given: Mapping[str, Any]) -> None:
    for name, choices in CHOICES.items():
        if given.get(name) and given[name] not in choices:
            raise InputError(
                _("The setting “{name}” must be {choices}.").format(
                    name=name, choices=quoted(choices, most=10, joiner="or")
                ),
                field=name,
            )


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise refusal(
            _(
                "The file has {size:,.1f} GiB, and the limit is {most:g} GiB. Leave out columns that are not "
                "needed, or save it as Parquet."
            ).format(size=size / 2**30, most=MOST_BYTES / 2**30)
        )


def check_shape(*, rows: int = 0, columns: int = 0) -> None:
    if rows > MOST_ROWS:
        raise refusal(
            _("The table has more than the limit of {most:,} rows. Take a random sample of them.").format(
                most=MOST_ROWS
            )
        )
    if columns > MOST_COLUMNS:
        raise refusal(
            _("The table has {columns:,} columns, and the limit is {most:,}. Leave some out.").format(
                columns=columns, most=MOST_COLUMNS
            )
        )


def most_unfolded(size: int) -> int:
    """A long text that is stored once can stand in every row, and a run of equal cells takes no room."""
    return 512 * MIB + 1000 * size


def measured(batches: Iterable[Batch], size: int) -> Iterator[Batch]:
    unfolded = 0
    for batch in batches:
        unfolded += sum(column.nbytes for column in batch)
        check_unfolded(unfolded, size)
        yield batch


def check_unfolded(unfolded: int, size: int) -> None:
    if unfolded > (limit := most_unfolded(size)):
        raise refusal(
            _(
                "The table unpacks to more than {most:,} MiB, which is the limit for a file of its size. "
                "Leave out columns that repeat a long text or are empty, or save it as CSV."
            ).format(most=limit // MIB)
        )


def check_names(names: list[str]) -> None:
    if sum(map(len, names)) > MOST_CELL_BYTES:
        raise refusal(_("The table's names are longer than the limit of 1 MiB in all. Shorten them."))


def usual_width(sample: list[Line]) -> int:
    counts = Counter(len(row) for _, row in sample)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def locate(sample: list[Line], layout: Layout) -> tuple[int, bool, list[str]]:
    """The lines to skip, whether there is a header, and the columns' names."""
    start = 0 if layout.skip_lines is not None else _table_start(sample)
    skip = layout.skip_lines if layout.skip_lines is not None else sample[start][0] - 1
    header = _has_header([row for _, row in sample[start:]]) if layout.header is None else layout.header
    top = sample[start][1]
    return skip, header, top if header else [""] * len(top)


def _table_start(sample: list[Line]) -> int:
    """Titles are short lines or, from a spreadsheet, lines padded with empty cells."""
    width, filled = usual_width(sample), [sum(map(bool, row)) for _, row in sample]
    usual = sorted(filled)[len(filled) // 2]
    starts = (i for i, (_, row) in enumerate(sample) if len(row) >= width - 1 and 2 * filled[i] > usual)
    return next((i for i in starts if not _is_above_header([row for _, row in sample[i:]], width)), 0)


def _is_above_header(rows: list[list[str]], width: int) -> bool:
    """In a narrow table a title can fill most cells. It stops short, and names follow above unlike cells."""
    titles = list(takewhile(lambda row: not any(row[width - 1 :]), rows[:_MOST_TITLES]))
    full = [row for row in rows[len(titles) :] if len(row) == width and any(row)]
    if not titles or len(full) < 3 or not all(full[0]):
        return False
    names, columns = full[0], [set(column) - {""} for column in zip(*full[1:], strict=True)]
    if any(name in below or _NUMBER.fullmatch(name) for name, below in zip(names, columns, strict=True)):
        return False
    if sum(map(any, titles)) == 1 and any(below and all(map(_NUMBER.fullmatch, below)) for below in columns):
        return True
    # Rows of data whose last cell is empty would share labels with the rest.
    is_data = any(cell in below for row in titles for cell, below in zip(row, columns, strict=False))
    return not is_data and any(0 < 4 * len(below) <= len(full) for below in columns)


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


def batched(lines: Iterable[Line], width: int) -> Iterator[Batch]:
    def checked() -> Iterator[list[str]]:
        for line, row in lines:
            if len(row) < width or any(row[width:]):
                fault = ngettext(
                    "Line {line:,} has {count:,} cell, but the table has {width} columns.",
                    "Line {line:,} has {count:,} cells, but the table has {width} columns.",
                    len(row),
                ).format(line=line, count=len(row), width=width)
                fix = _(
                    "Put quotes around cells that hold the separator, and remove any totals or notes "
                    "below the table."
                )
                raise refusal(f"{fault} {fix}")
            yield row[:width]

    # The first batch is small, so that a preview need not wait for a large one.
    rows, size = checked(), SAMPLE_ROWS
    while chunk := list(islice(rows, size)):
        yield [pa.array(column, pa.string()) for column in zip(*chunk, strict=True)]
        size = _CELLS_PER_BATCH // width
