"""Gaps and verdicts as cells, and tables that are too wide for one page."""

from experimenter.core.reports import advice, phrases
from experimenter.core.stats.results import Check
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block, cell
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message
from fbd_engine.core.verdicts import Verdict, verdict_name

#: More columns of figures than this do not fit across a page.
MOST_COLUMNS = 6


def verdict_cell(verdict: Verdict | None, reason: Message | None) -> str:
    remedy = advice.remedy(reason) if verdict == Verdict.NOT_COMPUTABLE else ""
    return cell(verdict_name(verdict), str(reason or ""), remedy)


def gap_cell(check: Check) -> str:
    is_infinite = check.value is None and check.low is not None
    figure = _("infinite") if is_infinite else phrases.amount(check.metric, check.value, check.limit)
    note = "" if check.without_small_groups == "same" else _("set by a group too small to judge")
    return cell(
        figure, phrases.interval(check.metric, check.low, check.high, check.limit), note, _estimators(check)
    )


def _estimators(check: Check) -> str:
    if check.estimators is None:
        return ""
    weighted, linear = (
        phrases.amount(check.metric, span.value, check.limit, infinite=True)
        for span in (check.estimators.weighted, check.estimators.linear)
    )
    return _("weighted estimate {weighted}, linear {linear}").format(weighted=weighted, linear=linear)


def wide_table(
    caption: str, columns: list[str], rows: list[list[str]], *, kept: int, most: int = MOST_COLUMNS
) -> list[Block]:
    """As many tables as the columns need, each repeating the first ``kept`` of them."""
    tables: list[Block] = []
    for start in range(kept, max(len(columns), kept + 1), most):
        shown = [*range(kept), *range(start, min(start + most, len(columns)))]
        tables.append(
            blocks.table(
                [columns[column] for column in shown],
                [[row[column] for column in shown] for row in rows],
                numbers=range(1, len(shown)),
                caption=_("{caption}, continued").format(caption=caption) if tables else caption,
            )
        )
    return tables


def further_table(caption: str, columns: list[str], rows: list[list[str]]) -> list[Block]:
    """Each row begins with its name."""
    return wide_table(caption, [_("Row"), *columns], rows, kept=1)
