"""Workbooks. openpyxl streams xlsx, and calamine reads xls, xlsb and ods."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from typing import IO, Any

from experimenter.core.tables import layout as layouts
from experimenter.core.tables.layout import UNCALCULATED, Layout, Line, Source, refusal
from experimenter.core.tables.structured import cell_text, damage
from fbd_engine.core import unfolding
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.text import quoted

MOST_UNPACKED_BYTES = 512 * 2**20
#: Excel's own limit.
_LAST_ROW = 1_048_576

_MERGE = re.compile(rb"""mergeCell ref=["']([A-Z]+(\d+):[A-Z]+(\d+))["']""")
_HIDDEN_ROW = re.compile(rb'<row (?=[^>]*hidden="(?:1|true)")[^>]*?\br="(\d+)"')
_FORMULA = re.compile(rb'<c r="([A-Z]+)(\d+)"([^>]*)><f[^>]*?(?:/>|>[^<]*</f>)(?:<v ?/>|<v>([^<]*)</v>)?</c>')
#: A writer that cannot calculate asks for it to be done when the file is opened.
_TO_CALCULATE = re.compile(rb'fullCalcOnLoad="(?:1|true)"')


@dataclass(frozen=True)
class _Oddities:
    """What a sheet's cells do not show."""

    #: Each range's name, first row and last row.
    merged: Sequence[tuple[str, int, int]] = ()
    hidden_rows: Sequence[int] = ()
    #: By row and column, both from 1, the name of each cell whose formula has no result.
    uncalculated: dict[tuple[int, int], str] | None = None


@dataclass(frozen=True)
class _Sheet:
    is_visible: bool
    #: Gives the rows from the first on, empty ones included.
    rows: Callable[[], Iterable[Sequence[Any]]]
    oddities: Callable[[], _Oddities]


def open_workbook(file: IO[bytes], layout: Layout) -> Source:
    with damage("workbook"), warnings.catch_warnings():
        # openpyxl warns of styles and extensions that it drops, none of which is data.
        warnings.simplefilter("ignore")
        sheets = _sheets(file)
    if layout.sheet and layout.sheet not in sheets:
        raise InputError(
            _("There is no sheet “{sheet}”. The sheets are {sheets}.").format(
                sheet=layout.sheet, sheets=quoted(list(sheets))
            ),
            field="sheet",
        )
    shown = [name for name, sheet in sheets.items() if sheet.is_visible or layout.version == 1]
    samples = {
        name: list(islice(_cells(name, sheets[name], layout.skip_lines or 0, 0), layouts.SAMPLE_ROWS))
        for name in ([layout.sheet] if layout.sheet else shown)
    }
    widths = {name: max((len(row) for _, row in sample), default=0) for name, sample in samples.items()}
    if not (candidates := [name for name, width in widths.items() if width > 1]):
        raise refusal(
            _("There is no table of two or more columns in {sheets}.").format(sheets=quoted(list(samples)))
        )
    # A cover sheet or a legend is short, so the first of the longest sheets is the likeliest.
    name = max(candidates, key=lambda title: len(samples[title]))
    width = widths[name]
    if width > layouts.MOST_COLUMNS:
        line = next(line for line, row in samples[name] if len(row) == width)
        raise refusal(
            _(
                "Row {line:,} of “{name}” reaches across {width:,} columns, and the limit is {most:,}. Leave "
                "some out, or delete what stands to the right of the table."
            ).format(line=line, name=name, width=width, most=layouts.MOST_COLUMNS)
        )
    skip, header, names = layouts.locate(
        [(line, row + [""] * (width - len(row))) for line, row in samples[name]], layout
    )
    others = [title for title in candidates if title != name]
    notes = [message("table.other_sheets", sheet=name, others=others)] if others else []
    if hidden := [title for title in sheets if title not in shown and not layout.sheet]:
        notes.append(message("table.hidden_sheets", sheets=hidden))
    with damage("workbook"):
        oddities = sheets[name].oddities()
    notes += _noted(oddities, first_row=skip + header + 1)
    rows = _cells(name, sheets[name], skip, width)
    if oddities.uncalculated and layout.version > 1:
        rows = _marked(rows, oddities.uncalculated, first_row=skip + header + 1)
    batches = layouts.batched(rows, width)
    return Source(Layout(skip_lines=skip, header=header, sheet=name), names, batches, notes, list(sheets))


def _sheets(file: IO[bytes]) -> dict[str, _Sheet]:
    file.seek(0)
    if file.read(2) != b"PK":
        return _by_calamine(file)
    archive = zipfile.ZipFile(file)
    size = sum(member.file_size for member in archive.infolist())
    if size > MOST_UNPACKED_BYTES:
        raise refusal(
            _(
                "The workbook unpacks to {size:,.0f} MiB, and the limit is {most} MiB. Save the table as CSV."
            ).format(size=size / 2**20, most=MOST_UNPACKED_BYTES // 2**20)
        )
    fix = _("Copy the table into a new workbook, or save it as CSV.")
    unfolding.check_archive(archive, file.seek(0, io.SEEK_END), name=_("The workbook"), fix=fix)
    parts = set(archive.namelist())
    if parts & {"content.xml", "xl/workbook.bin"}:
        return _by_calamine(file)
    import openpyxl

    settings = unfolding.read_member(archive, "xl/workbook.xml") if "xl/workbook.xml" in parts else b""
    sheets = {}
    for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False).worksheets:
        # The size that a sheet declares can be wrong, and would cut rows off.
        sheet.reset_dimensions()
        sheets[sheet.title] = _Sheet(
            sheet.sheet_state == "visible",
            partial(sheet.iter_rows, min_row=1, values_only=True),
            partial(_searched, sheet, is_to_calculate=bool(_TO_CALCULATE.search(settings))),
        )
    return sheets


def _by_calamine(file: IO[bytes]) -> dict[str, _Sheet]:
    import python_calamine as calamine

    file.seek(0)
    book = calamine.load_workbook(file)

    @cache
    def rows(name: str) -> list[list[Any]]:
        cells = book.get_sheet_by_name(name).to_python(skip_empty_area=False, preserve_errors=True)
        return [
            [cell.value if isinstance(cell, calamine.CellError) else cell for cell in row] for row in cells
        ]

    return {
        sheet.name: _Sheet(
            sheet.visible == calamine.SheetVisibleEnum.Visible, partial(rows, sheet.name), _Oddities
        )
        for sheet in book.sheets_metadata
        if sheet.typ == calamine.SheetTypeEnum.WorkSheet
    }


def _searched(sheet: Any, *, is_to_calculate: bool) -> _Oddities:
    """When it streams a sheet, openpyxl reports none of these, so the sheet's XML is searched."""
    from openpyxl.utils import column_index_from_string

    merged: dict[str, tuple[int, int]] = {}
    hidden, empty, zero, has_results, text = set(), {}, {}, False, b""
    with sheet._get_source() as xml:
        while chunk := xml.read(2**22):
            text = text[-(2**14) :] + chunk
            merged |= {cells.decode(): (int(top), int(end)) for cells, top, end in _MERGE.findall(text)}
            hidden |= set(map(int, _HIDDEN_ROW.findall(text))) if b"hidden=" in text else set()
            for column, row, kind, result in _FORMULA.findall(text) if b"<f" in text else []:
                place, name = (int(row), column_index_from_string(column.decode())), (column + row).decode()
                # A formula whose result is empty text has the type "str".
                if not result and b't="str"' not in kind:
                    empty[place] = name
                elif result == b"0" and is_to_calculate and not has_results:
                    zero[place] = name
                else:
                    has_results = True
    ranges = [(cells, *rows) for cells, rows in merged.items()]
    return _Oddities(ranges, sorted(hidden), empty if has_results else empty | zero)


def _noted(oddities: _Oddities, first_row: int) -> Iterator[Message]:
    for cells, top, bottom in oddities.merged:
        if first_row <= top < bottom:
            raise refusal(
                _(
                    "The cells {cells} are merged, so only their first row has a value. Unmerge the table's "
                    "cells, and fill in every row."
                ).format(cells=cells)
            )
    if hidden := [row for row in oddities.hidden_rows if row >= first_row]:
        yield message("table.hidden_rows", count=len(hidden), first=hidden[0])
    if oddities.uncalculated:
        yield message("table.uncalculated", cell=oddities.uncalculated[min(oddities.uncalculated)])


def _marked(rows: Iterable[Line], cells: dict[tuple[int, int], str], first_row: int) -> Iterator[Line]:
    for line, row in rows:
        is_data = line >= first_row
        yield (
            line,
            [UNCALCULATED if is_data and (line, at) in cells else cell for at, cell in enumerate(row, 1)],
        )


def _cells(name: str, sheet: _Sheet, skip: int, width: int) -> Iterator[Line]:
    with damage("workbook"):
        for line, values in islice(enumerate(sheet.rows(), start=1), skip, None):
            # openpyxl makes up an empty row for every number that the sheet leaves out.
            if line > _LAST_ROW and not values:
                raise refusal(
                    _(
                        "The sheet “{name}” has a row numbered beyond {most:,}, which is Excel's last. Copy "
                        "the table into a new workbook, or save it as CSV."
                    ).format(name=name, most=_LAST_ROW)
                )
            # A row that is coloured to the sheet's edge ends in thousands of empty cells.
            beyond = values[layouts.MOST_COLUMNS :]
            is_padded = beyond.count(None) == len(beyond)
            row = [cell_text(value) for value in (values[: layouts.MOST_COLUMNS] if is_padded else values)]
            while row and not row[-1]:
                row.pop()
            if row:
                yield line, row + [""] * (width - len(row))
