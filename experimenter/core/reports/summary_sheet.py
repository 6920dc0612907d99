"""The sheet on which an audit's workbook opens."""

import math
from collections.abc import Sequence
from typing import Any

from experimenter.core.reports.audits import MOST_GROUPS_SHOWN
from experimenter.core.reports.handout import Handout
from experimenter.core.reports.roles import what_is_favourable
from experimenter.core.stats.results import Breakdown
from fbd_engine.core import blocks
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import inert
from fbd_engine.core.verdicts import verdict_name

#: In characters.
_WIDTHS = {"A": 36, "B": 22, "C": 22, "D": 22, "E": 22}
#: Of an audit of numbers or ranks, the figures that are shares.
_SHARES = ("top_k_rate", "no_answer_rate")


def fill(sheet: Any, handout: Handout) -> None:
    """``sheet`` is an empty one of openpyxl's."""
    report, page = handout.report, _Page(sheet)
    summary = report.summary()
    page.paragraph(f"{handout.title}: {handout.subject}", size=15, bold=True)
    page.paragraph(handout.standing)
    for warning in handout.warnings:
        page.paragraph(warning, bold=True)
    page.heading(_("Verdict: {verdict}").format(verdict=verdict_name(report.verdict)))
    page.paragraph(summary["text"], bold=True)
    for sentence in summary["details"]:
        if sentence != report.next_step:
            page.paragraph(sentence)
    if report.audit.measure:
        page.paragraph(what_is_favourable(report.audit))
    page.section(_("What to do"), [report.next_step])
    page.section(_("What was tested"), blocks.lines(handout.tested()))
    if (limits := report.limits())["items"]:
        page.heading(_("The limits"))
        page.table(limits["columns"], limits["items"])
    for grouping in report.groupings:
        if grouping is report.featured or len(grouping.by) == 1:
            _groups(page, handout, grouping)
    more = _(
        "The sheets “Groups” and “Checks” hold every figure and its interval, under the keys for programs."
    )
    page.section(_("Notes"), [*report.warnings, more])


def _groups(page: "_Page", handout: Handout, grouping: Breakdown) -> None:
    report, rows = handout.report, []
    rates = dict(list(report.columns(grouping).items())[: len(_WIDTHS) - 2])
    for position in grouping.largest(MOST_GROUPS_SHOWN):
        group = grouping.groups[position]
        figures = [_("not known") if (value := group.rate(rate)) is None else value for rate in rates]
        rows.append([report.row_name(grouping, position), group.n, *figures])
    is_measured = report.audit.measure is not None
    formats = ["0.0##" if is_measured and rate not in _SHARES else "0.0%" for rate in rates]
    page.heading(_("By {columns}").format(columns=grouping.title))
    page.table([_("Group"), _("Rows"), *rates.values()], rows, ["General", "#,##0", *formats])


class _Page:
    """Writes downwards. A spreadsheet does not work out the height of merged cells, so this does."""

    def __init__(self, sheet: Any) -> None:
        self.sheet, self.row = sheet, 0
        sheet.sheet_view.showGridLines = False
        sheet.sheet_properties.pageSetUpPr.fitToPage, sheet.page_setup.fitToHeight = True, 0
        for letter, width in _WIDTHS.items():
            sheet.column_dimensions[letter].width = width

    def _line(
        self, cells: Sequence[Any], widths: Sequence[int], size: int = 11, bold: bool = False
    ) -> list[Any]:
        from openpyxl.styles import Alignment, Font

        self.row += 1
        written, height = [], 1
        for column, (value, width) in enumerate(zip(cells, widths, strict=False), 1):
            cell = self.sheet.cell(self.row, column, inert(value))
            cell.font = Font(name="Calibri", size=size, bold=bold)
            cell.alignment = Alignment(wrap_text=True, vertical="top", horizontal="left")
            lines = str(value).splitlines() if isinstance(value, str) else []
            height = max(height, sum(math.ceil((len(line) + 1) * size / 11 / width) for line in lines))
            written.append(cell)
        self.sheet.row_dimensions[self.row].height = 1.36 * size * height + 3
        return written

    def paragraph(self, words: str, size: int = 11, bold: bool = False) -> None:
        self._line([words], [sum(_WIDTHS.values())], size, bold)
        self.sheet.merge_cells(start_row=self.row, end_row=self.row, start_column=1, end_column=len(_WIDTHS))

    def heading(self, words: str) -> None:
        self.row += 1
        self.paragraph(words, size=13, bold=True)

    def section(self, title: str, sentences: Sequence[str]) -> None:
        self.heading(title)
        for sentence in sentences:
            self.paragraph(sentence)

    def table(
        self, columns: Sequence[str], rows: Sequence[Sequence[Any]], formats: Sequence[str] = ()
    ) -> None:
        widths = list(_WIDTHS.values())
        self._line(columns, widths, bold=True)
        for row in rows:
            for cell, number_format in zip(self._line(row, widths), formats, strict=False):
                cell.number_format = number_format
