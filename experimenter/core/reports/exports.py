"""An audit as flat tables, for spreadsheets."""

import io

import pandas as pd

from experimenter.core.observations.roles import Roles
from experimenter.core.reports import summary_sheet
from experimenter.core.reports.handout import Handout
from experimenter.core.reports.roles import what_is_favourable
from experimenter.core.reports.words import Words
from experimenter.core.stats.results import AuditResult, Estimate
from experimenter.core.tables import marks
from fbd_engine.core import language
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import inert

_CHECK_FIELDS = ("metric", "value", "low", "high", "limit", "verdict", "reason")
#: Their keys mean the opposite to whoever calls a flag "positive", so an export also names them in words.
_IN_WORDS = ("selection_rate", "adverse_rate", "fnr", "fpr", "ppv", "false_omission_rate")


def groups_table(audit: AuditResult) -> pd.DataFrame:
    """An undefined rate is an empty cell."""
    rows = []
    for grouping in audit.groupings:
        for name, group in zip(grouping.names, grouping.groups, strict=True):
            row: dict[str, object] = {"by": grouping.title, "group": name, "n": group.n, "small": group.small}
            for rate in sorted(group.rates, key=lambda rate: (rate not in ("selection_rate", "mean"), rate)):
                figure = group.rates[rate]
                low, high = (figure.low, figure.high) if isinstance(figure, Estimate) else (None, None)
                row |= {rate: figure.value, f"{rate}_low": low, f"{rate}_high": high}
            rows.append(row)
    frame = pd.DataFrame(rows)
    return frame.astype(dict.fromkeys(frame.columns[4:], float))


def checks_table(audit: AuditResult) -> pd.DataFrame:
    rows = [
        check.public()
        | {"by": grouping.title, "name": METRICS[check.metric].label}
        | {"doubts": " ".join(str(doubt.message) for doubt in check.doubts)}
        for grouping in audit.groupings
        for check in grouping.checks
    ]
    return pd.DataFrame(rows, columns=["by", *_CHECK_FIELDS, "name", "doubts"])


def _with_words(groups: pd.DataFrame, words: Words) -> pd.DataFrame:
    """The rates that are easily misread come first, under what happens to the person."""
    worded = {}
    for rate in _IN_WORDS:
        if rate in groups and groups[rate].notna().any():
            base = words.rate_base(rate)
            heading = _("{name} ({key}, as a share {base})") if base else _("{name} ({key})")
            worded[inert(heading.format(name=words.rate_name(rate), key=rate, base=base))] = groups[rate]
    return pd.concat(
        [groups.iloc[:, :4], pd.DataFrame(worded, index=groups.index), groups.iloc[:, 4:]], axis=1
    )


def export(
    audit: AuditResult, kind: str, handout: Handout, roles: Roles | None = None, *, generated: bool = False
) -> bytes:
    """A workbook opens on a summary, and has a sheet of groups and one of checks. CSV holds the groups."""
    words = handout.report.setting.words.in_english()
    # Programs read these tables, so only the summary is in the reader's language.
    with language.english():
        groups, favourable = groups_table(audit), what_is_favourable(audit, roles)
        if audit.output == "decision":
            groups = _with_words(groups, words.for_outcomes() if audit.labels_only else words)
        groups, checks = (
            table.assign(favourable=favourable).map(inert) for table in (groups, checks_table(audit))
        )
        if generated:
            groups, checks = marks.marked(groups), marks.marked(checks)
    if kind == "csv":
        # Without the mark, Excel reads UTF-8 as a legacy encoding.
        return str(groups.to_csv(index=False)).encode("utf-8-sig")
    if kind != "xlsx":
        raise InputError(_("An export's name must end in .csv or .xlsx."))
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="openpyxl") as workbook:
        for name, table in (("Groups", groups), ("Checks", checks)):
            table.to_excel(workbook, sheet_name=name, index=False, freeze_panes=(1, 2))
        # Programs read the first sheet, so the summary comes last and is the one that is open.
        book = workbook.book
        book.active.sheet_view.tabSelected = False
        book.active = book.create_sheet("Summary")
        book.active.sheet_view.tabSelected = True
        summary_sheet.fill(book.active, handout)
    return buffer.getvalue()
