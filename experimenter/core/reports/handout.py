"""An audit on two pages, for somebody who was not there. No gate stands in its way, and it is not issued."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from html import escape
from typing import Any

from experimenter.core.reports import phrases
from experimenter.core.reports.audits import AuditReport
from fbd_engine.core import blocks, language, printing
from fbd_engine.core.blocks import Block
from fbd_engine.core.language import gettext as _
from fbd_engine.core.markup import Markup
from fbd_engine.core.text import listed
from fbd_engine.core.verdicts import Verdict


@dataclass(frozen=True)
class _Room:
    """How much the pages hold: the rows of the chart and of the tables, and the length of any one text."""

    rows: int
    notes: int
    words_of_doubt: int
    characters: int


#: Each is tried in turn, until two pages are enough.
_ROOMS = (_Room(12, 6, 220, 1200), _Room(6, 3, 140, 700), _Room(3, 1, 60, 400), _Room(2, 0, 0, 130))


@dataclass(frozen=True)
class Handout:
    report: AuditReport
    #: The project's name, or the file's.
    subject: str
    #: When the test was made, in UTC.
    made: datetime
    #: What was tested, as far as the result itself does not say.
    facts: Sequence[tuple[str, str]] = ()
    #: What the reader must know before the verdict.
    warnings: Sequence[str] = ()
    #: The gravest of those in a few words, for the foot of each page.
    marks: Sequence[str] = ()

    def warned(self, warning: str, mark: str = "") -> "Handout":
        return replace(self, warnings=[*self.warnings, warning], marks=[*self.marks, *filter(None, [mark])])

    def of_generated_rows(self) -> "Handout":
        warning = _("These rows are generated data. They cannot show how real people are treated.")
        return self.warned(warning, _("Generated data"))

    @property
    def title(self) -> str:
        return _("Report of a test between groups")

    @property
    def standing(self) -> str:
        return _(
            "This is a working report, and not an issued document. Nobody has approved or signed it. It "
            "compares figures with limits that the tester chose, and makes no finding about the law."
        )

    def tested(self) -> Block:
        audit = self.report.audit
        columns = listed([grouping.title for grouping in audit.singles])
        if len(audit.singles) > 1:
            columns = _("{columns}, alone and combined").format(columns=columns)
        return blocks.facts(
            [
                (_("Tested on"), _("{time:%Y-%m-%d at %H:%M} UTC").format(time=self.made)),
                *self.facts,
                (_("Groups compared by"), columns),
                (_("Rows"), self.report.rows_used),
            ]
        )

    def pdf(self) -> bytes:
        for room in _ROOMS:
            printed = printing.write(self._html(room))
            if printed.pages <= 2:
                break
        return printed.data

    def _html(self, room: _Room) -> str:
        first, second = (
            Markup(level=2).render(_clipped(page, room.characters))
            for page in (self._findings(room), [*self._grounds(room), *blocks.caveat()])
        )
        title, subject = escape(self.title), escape(_clipped(self.subject, 130))
        foot = escape(" · ".join([_("Not an issued document"), *self.marks]))
        return (
            f'<!doctype html><html lang="{language.current()}"><head><meta charset="utf-8">'
            f"<title>{subject}: {title}</title>"
            f'<meta name="generator" content="Fair-by-Design"></head><body class="plain-report two-pages">'
            f'<h1>{title}</h1><p class="project edition" data-label="{foot}">{subject}</p>'
            f"{first}<section>{second}</section></body></html>"
        )

    def _findings(self, room: _Room) -> list[Block]:
        report = self.report
        verdict = report.brief(room.words_of_doubt)
        return [
            blocks.note(self.standing),
            *({"type": "gap", "text": warning} for warning in self.warnings),
            verdict,
            report.chart(report.featured, room.rows),
            blocks.heading(_("What to do")),
            blocks.text(report.next_step),
            *blocks.titled(_("Doubts and notes"), blocks.bullets(self._notes(verdict["details"], room))),
        ]

    def _notes(self, said: list[str], room: _Room) -> list[str]:
        report = self.report
        notes = [
            note
            for note in (*report.doubts, *phrases.not_judged(report.audit, most=3), *report.warnings)
            if note not in said
        ]
        if (left_out := len(notes) - room.notes) > 0:
            more = _("Further notes, which the workbook gives in full: {count:,}.")
            notes = [*notes[: room.notes], more.format(count=left_out)]
        if report.verdict == Verdict.PASS and report.audit.doubts is not None:
            notes.insert(0, _("The checks on the rows found nothing that would withhold this pass."))
        return notes

    def _grounds(self, room: _Room) -> list[Block]:
        report, tables, rows = self.report, [], 2 * room.rows
        shown = [each for each in report.groupings if each is report.featured or len(each.by) == 1]
        shown = shown[: room.rows // 3 or 1]
        for grouping in shown:
            tables += report.rates(grouping, most=3, most_groups=rows // len(shown) - 1)
        limits = report.limits(room.rows)
        if len(shown) < len(report.groupings) or limits != report.limits():
            tables.append(blocks.note(_("The workbook has every limit, and every way of grouping people.")))
        reading = _(
            "A test sees only some people, so each figure comes with the range that chance allows, its 95% "
            "interval. A limit is passed only if that whole range is within it, and failed only if the whole "
            "range is beyond it. Anything else is inconclusive, and so is a result whose rows could hide "
            "a gap."
        )
        return [
            blocks.heading(_("What was tested")),
            self.tested(),
            *blocks.titled(_("The limits"), limits),
            blocks.heading(_("The groups")),
            *tables,
            blocks.note(reading),
        ]


def _clipped(held: Any, most: int) -> Any:
    """Blocks, with every text that is longer cut short. A table's cell has a share of that length."""
    if isinstance(held, str):
        # At a space, since half a number would be read as a smaller one.
        return held if len(held) <= most else f"{held[:most].rsplit(' ', 1)[0]} …"
    if isinstance(held, dict):
        most = max(most // 4, 90) if held.get("type") == "table" else most
        return {name: _clipped(value, most) for name, value in held.items()}
    return [_clipped(item, most) for item in held] if isinstance(held, list) else held
