"""Picks the format, then cleans its rows in the same way whatever it was."""

import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from os import PathLike
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from experimenter.core.tables import delimited, notation, packed, structured, unpacking
from experimenter.core.tables.layout import (
    MOST_CELL_BYTES,
    Batch,
    Layout,
    Source,
    check_choices,
    check_names,
    check_shape,
    check_size,
    refusal,
)
from experimenter.core.tables.marks import MARK
from experimenter.core.tables.recognition import may_name_cases
from experimenter.core.tables.values import heading, require_columns, respelt
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.unfolding import READERS

#: By how a file starts. Stata's older formats start with their number, their byte order and a 1.
_KINDS: dict[unpacking.Kind, re.Pattern[bytes]] = {
    "workbook": re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0"),
    "Parquet file": re.compile(rb"PAR1"),
    "SPSS or Stata file": re.compile(rb"\$FL[23]|<stata_dta>|[\x69-\x73][\x01\x02]\x01"),
}
_ARFF = re.compile(r"\s*+(?:%.*+\s*+)*+@relation\s", re.IGNORECASE)
#: Comments or a code fence above it do not make it a CSV file. Nor do brackets without end.
_JSON = re.compile(r'\s*+(?:(?:#|//|```).*+\s*+)*+(?:(?:\[\s*)?\{\s*"|\[{65})')
#: The rows that show how the file writes numbers and dates.
_HEAD_ROWS = 100


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame
    #: As given or worked out.
    layout: Layout
    #: What was assumed or left out, for the user to confirm.
    notes: list[Message]
    sheets: list[str]
    #: Of every column, whichever were kept.
    names: Sequence[str] = ()


def read_table(
    path: str | PathLike[str],
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    skip_lines: int | None = None,
    header: bool | None = None,
    names: Sequence[str] | None = None,
    decimal: str | None = None,
    dates: str | None = None,
) -> pd.DataFrame:
    """Read a table as a frame of trimmed text, with "" for an empty cell.

    The file can be delimited text, a workbook, Parquet, JSON, ARFF, SPSS or Stata, and zipped or gzipped.
    No cell is converted, so ``NA`` and ``007`` stay as they are. Options that are left out are worked
    out, and ``frame.attrs["notes"]`` lists, as sentences, what was assumed or left out.

    Args:
        path: The file. Its format is told from its content, not from its name.
        sheet: The workbook's sheet. The default is the first of the longest that are not hidden.
        encoding: ``utf-8``, ``utf-16``, ``cp1250`` to ``cp1254``, or ``cp1257``.
        separator: ``comma``, ``semicolon``, ``tab``, ``pipe`` or ``space``.
        skip_lines: How many lines, such as a title, stand before the table.
        header: Whether the first row names the columns. If not, they are ``column_1``, ``column_2``, …
        names: A name for every column, in place of the header or where there is none.
        decimal: ``point`` or ``comma``, for a column that leaves it open. The frame remembers it.
        dates: ``day-first`` or ``month-first``, likewise.

    Raises:
        ValueError: The file cannot be read as one table. The message names the cause and the fix.

    Example:
        >>> from pathlib import Path
        >>> from tempfile import TemporaryDirectory
        >>> from experimenter.core import read_table
        >>> with TemporaryDirectory() as folder:
        ...     path = Path(folder, "loans.csv")
        ...     _ = path.write_text("Loans in March\\nbranch;country;amount\\n007;NA;1200\\n012;DE;800\\n")
        ...     frame = read_table(path)
        >>> frame.to_dict("list")
        {'branch': ['007', '012'], 'country': ['NA', 'DE'], 'amount': ['1200', '800']}
        >>> frame.attrs["notes"]
        ['1 line was skipped above the table.']
    """
    with open_table(path) as file:
        given = list(names) if names else None
        table = parse(file, Layout(encoding, separator, skip_lines, header, sheet, given, decimal, dates))
    frame = table.frame.astype("str")
    frame.attrs["notes"] = [str(note) for note in table.notes]
    return frame


@contextmanager
def open_table(path: str | PathLike[str]) -> Iterator[IO[bytes]]:
    try:
        with open(path, "rb") as file:
            yield file if file.seekable() else io.BytesIO(file.read())
    except OSError as error:
        raise InputError(_("Cannot read {path}: {cause}.").format(path=path, cause=error.strerror)) from error


def parse(
    file: IO[bytes],
    layout: Layout,
    *,
    first: int | None = None,
    columns: Sequence[str] | None = None,
    like: Layout | None = None,
    expected: Sequence[str] = (),
    prose: bool = False,
) -> Table:
    """Read the whole table, or its ``first`` rows. Naming ``columns`` saves the memory of the others.

    Beside any named columns, those that may hold ids are kept, since every audit looks there for repeats.
    So is the mark of generated rows.

    ``like`` is the layout of the dataset that the file follows, which settles what the file leaves open.
    A heading that is another spelling of one of ``columns`` or ``expected`` gets that name.
    A table of ``prose`` always has headings, and can have a single column.
    """
    check_size(file.seek(0, io.SEEK_END))
    check_choices(vars(layout))
    if (layout.skip_lines or 0) < 0:
        raise InputError(_("The number of lines to skip cannot be negative."), field="skip_lines")
    expected = [*(columns or []), *expected]
    if prose and layout.header is None and not layout.names:
        layout = replace(layout, header=True)

    def read(layout: Layout, *, careful: bool) -> Table:
        with _open(inner, layout, like, careful=careful, prose=prose) as source:
            named = _named_like(source, layout, like, expected)
            if named.header == layout.header:
                return _assemble(source, named, like, first, columns, expected)
        return read(named, careful=careful)

    with READERS.turn(), packed.unpacked(file) as inner:
        try:
            # Only a complete pass can show that the fast reader was right, so a preview does without it.
            return read(layout, careful=first is not None)
        except delimited.Irregular:
            return read(layout, careful=True)


def _named_like(source: Source, layout: Layout, like: Layout | None, expected: Sequence[str]) -> Layout:
    """A later file with no headings that are known gets the dataset's, if it has as many columns."""
    if like is None or layout.names or source.layout.header is None:
        return layout
    if not set(map(heading, source.names)).isdisjoint(map(heading, [*expected, *(like.names or [])])):
        return layout
    if len(like.names or source.names) != len(source.names):
        return layout
    header = False if like.header is False and layout.header is None else layout.header
    return replace(layout, names=like.names, header=header)


@contextmanager
def _open(
    file: IO[bytes], layout: Layout, like: Layout | None, *, careful: bool, prose: bool = False
) -> Iterator[Source]:
    file.seek(0)
    start, notes = file.read(16), list[Message]()
    kind = next((kind for kind, mark in _KINDS.items() if mark.match(start)), None)
    if layout.sheet and kind != "workbook":
        raise InputError(_("This file is not a workbook, so it has no sheets."), field="sheet")
    if start.startswith(b"%PDF"):
        raise refusal(_("This file is a PDF. Export the table as CSV."))
    if kind is None:
        surveyed = delimited.survey(file, layout, like)
        layout, notes = replace(layout, encoding=surveyed.encoding), list(surveyed.notes)
        if _ARFF.match(surveyed.head):
            kind = "ARFF file"
        elif _JSON.match(surveyed.head) and surveyed.head.lstrip().startswith("["):
            kind = "JSON file"
    with ExitStack() as stack:
        if kind:
            source = stack.enter_context(unpacking.opened(kind, file, layout))
        elif _JSON.match(surveyed.head):
            source = structured.open_json_lines(file, surveyed.encoding)
        elif prose and layout.header:
            source = delimited.open_prose(file, layout, surveyed)
        else:
            source = delimited.open_delimited(file, layout, surveyed, careful=careful)
        source.notes[:0] = notes
        yield source


def _assemble(
    source: Source,
    given: Layout,
    like: Layout | None,
    first: int | None,
    wanted: Sequence[str] | None,
    expected: Sequence[str],
) -> Table:
    check_shape(columns=len(source.names))
    check_names(source.names)
    if given.names and len(given.names) != len(source.names):
        problem = _("{names} names were given for {columns} columns.").format(
            names=len(given.names), columns=len(source.names)
        )
        raise InputError(problem, field="names")
    found = {
        name: getattr(source.layout, name)
        for name in ("encoding", "separator", "skip_lines", "header", "sheet")
    }
    layout = replace(given, **found, names=given.names or None)
    names, repeated = _names(given.names or source.names)
    names = respelt(names, [*expected, *(layout.categories or []), *(layout.as_written or [])])
    require_columns(names, wanted or [])
    for setting in ("categories", "as_written"):
        # A later or a curated file need not have every column that the dataset had.
        listed = getattr(layout, setting) or getattr(like, setting, None) or []
        kept: Any = [name for name in listed if name in names] or None
        layout = replace(layout, **{setting: kept})
    if wanted:
        wanted = [*wanted, *(name for name in names if may_name_cases(name) or name in (MARK, layout.age_on))]
    parts: dict[str, list[pa.Array]] = {name: [] for name in (names if wanted is None else wanted)}
    rows, headers, held, head = 0, 0, 0, dict[str, list[str]]()
    for batch in source.batches:
        blank = _rows_equal_to(batch, [""] * len(batch))
        header = _rows_equal_to(batch, source.names) if layout.header else blank[:0]
        headers += len(header)
        if len(blank) or len(header):
            keep = np.ones(len(batch[0]), dtype=bool)
            keep[blank] = keep[header] = False
            batch = [column.filter(keep) for column in batch]
        if len(batch[0]):
            for name, every in source.periods.items():
                position = source.names.index(name)
                batch[position] = _periods(batch[position], every)
            head = head or {
                name: pc.utf8_trim_whitespace(column[:_HEAD_ROWS]).to_pylist()
                for name, column in zip(names, batch, strict=True)
            }
            rows += len(batch[0])
            check_shape(rows=rows)
            for name, chunks in parts.items():
                column = pc.utf8_trim_whitespace(batch[names.index(name)])
                _check_cells(name, column)
                chunks.append(_compact(column, chunks))
                held += chunks[-1].nbytes
            _check_held(held)
        if first is not None and rows >= first:
            break
    if not rows:
        raise refusal(
            _("The file has a header but no rows.") if layout.header else _("The file has no rows.")
        )

    frame = pd.DataFrame(
        {name: _series(parts.pop(name)) for name in list(parts)}, index=range(rows), copy=False
    )
    # A separator at the end of each line makes a column with no name and no cells.
    unnamed = [name for name, cell in zip(names, source.names, strict=True) if not cell and wanted is None]
    frame = frame.drop(columns=[name for name in unnamed if layout.header and (frame[name] == "").all()])
    notes = [*source.notes, *_layout_notes(layout, headers)]
    if repeated:
        notes.append(message("table.repeated_names", names=repeated))
    if layout.version > 1:
        layout, assumed = notation.settle(frame, head, layout, like)
        notes += assumed
    notation.carry(frame, vars(layout))
    return Table(frame if first is None else frame.head(first), layout, notes, source.sheets, names)


def _check_cells(name: str, column: pa.Array) -> None:
    if column.nbytes > MOST_CELL_BYTES and pc.max(pc.binary_length(column)).as_py() > MOST_CELL_BYTES:
        raise refusal(
            _("A cell of “{name}” is longer than the limit of 1 MiB. Leave that column out.").format(
                name=name
            )
        )


def _check_held(held: int) -> None:
    if READERS.most_table_bytes and held > READERS.most_table_bytes:
        raise refusal(
            _(
                "The table needs more than the server's limit of {most:g} GiB of memory. Leave out columns "
                "that are not needed, or take a random sample of its rows."
            ).format(most=READERS.most_table_bytes / 2**30)
        )


def _layout_notes(layout: Layout, headers: int) -> Iterator[Message]:
    if layout.skip_lines:
        yield message("table.lines_skipped", count=layout.skip_lines)
    if layout.as_written:
        yield message("table.as_written", columns=layout.as_written)
    if headers > 1:
        yield message("table.header_recurs", count=headers - 1)
    if layout.header is False:
        yield message("table.no_header") if layout.names else message("table.columns_numbered")


def _rows_equal_to(batch: Batch, cells: list[str]) -> np.ndarray:
    """Each column narrows the candidates, so this usually looks at little more than one."""
    rows = None
    for column, cell in zip(batch, cells, strict=True):
        trimmed = pc.utf8_trim_whitespace(column if rows is None else column.take(rows))
        matches = pc.indices_nonzero(pc.equal(trimmed, cell)).to_numpy()
        rows = matches if rows is None else rows[matches]
        if not len(rows):
            break
    return np.asarray(rows, dtype=np.intp)


def _compact(column: pa.Array, earlier: list[pa.Array]) -> pa.Array:
    """Repeated labels are kept once. Scores and identifiers, which hardly repeat, stay plain text."""
    if earlier and not pa.types.is_dictionary(earlier[-1].type):
        return column
    encoded = column.dictionary_encode()
    return encoded if len(encoded.dictionary) <= max(1000, len(column) // 20) else column


def _series(chunks: list[pa.Array]) -> Any:
    if pa.types.is_dictionary(chunks[-1].type):
        return pa.chunked_array(chunks).to_pandas()
    return pd.Series(pa.chunked_array([chunk.cast(pa.large_string()) for chunk in chunks]), dtype="str")


def _periods(ordinals: pa.Array, every: str) -> pa.Array:
    distinct = pc.unique(ordinals)
    with structured.damage("parquet"):
        texts = [cell and str(pd.Period(ordinal=int(cell), freq=every)) for cell in distinct.to_pylist()]
    return pa.array(texts, pa.string()).take(pc.index_in(ordinals, distinct))


def _names(cells: list[str]) -> tuple[list[str], list[str]]:
    """Also those that recur. Each use of one is numbered, so that none is taken for the other."""
    names = [" ".join(cell.split()) or f"column_{position}" for position, cell in enumerate(cells, start=1)]
    counts, seen = Counter(names), Counter[str]()
    for position, name in enumerate(names):
        if counts[name] > 1:
            seen[name] += 1
            while f"{name} ({seen[name]})" in counts:
                seen[name] += 1
            names[position] = f"{name} ({seen[name]})"
    return names, list(seen)
