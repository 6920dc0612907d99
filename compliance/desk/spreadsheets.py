"""Tables for spreadsheets, in which what people typed stays text."""

import csv
import io
from collections.abc import Iterable
from typing import Any

from fbd_engine.core.text import inert


def write(columns: list[str], rows: Iterable[Iterable[Any]], kind: str) -> bytes:
    """``kind`` is ``csv`` or ``xlsx``."""
    table = [columns, *([inert(cell) for cell in row] for row in rows)]
    return _workbook(table) if kind == "xlsx" else _csv(table)


def _csv(table: list[list[Any]]) -> bytes:
    text = io.StringIO()
    # With every cell quoted, a spreadsheet that splits on semicolons cannot start a formula inside one.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(table)
    # Without the mark, Excel reads UTF-8 as a legacy encoding.
    return text.getvalue().encode("utf-8-sig")


def _workbook(table: list[list[Any]]) -> bytes:
    from openpyxl import Workbook

    workbook, buffer = Workbook(), io.BytesIO()
    sheet = workbook.active
    for row in table:
        sheet.append(row)
    for column in sheet.columns:
        widest = max(len(str(cell.value or "")) for cell in column)
        sheet.column_dimensions[column[0].column_letter].width = min(widest + 3, 50)
    sheet.freeze_panes, sheet.auto_filter.ref = "B2", sheet.dimensions
    workbook.save(buffer)
    return buffer.getvalue()
