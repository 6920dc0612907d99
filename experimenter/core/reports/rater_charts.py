"""Intervals on a scale that can be negative, as alpha and differences need."""

from typing import Any, Literal, TypedDict

from experimenter.core.analyses.raters.results import ItemFigure, LabelAudit
from fbd_engine.core import formats
from fbd_engine.core.charts import (
    GRID,
    INK,
    MARK,
    MUTED,
    WIDTH,
    footed,
    line,
    named,
    round_ticks,
    text,
)
from fbd_engine.core.language import gettext as _

_TOP = 26


class IntervalRow(TypedDict):
    name: str
    #: Its value, low and high, which are all None if it is undefined.
    figure: dict[str, Any]
    small: bool


class IntervalsChart(TypedDict):
    shape: Literal["intervals"]
    title: str
    rows: list[IntervalRow]
    #: Whether its figures are shown times 100.
    points: bool
    limit: float | None


def interval_row(name: str, figure: ItemFigure | LabelAudit, small: bool = False) -> IntervalRow:
    return IntervalRow(name=name, figure=figure.model_dump(include={"value", "low", "high"}), small=small)


def ticks_for(low: float, high: float) -> list[float]:
    """Round numbers that span both, and zero."""
    return round_ticks(min(low, 0), max(high, 0.01), 7)


def intervals(chart: IntervalsChart, *, compact: bool = False) -> str:
    rows, limit, points = chart["rows"], chart["limit"], chart["points"]
    width, left, right, pitch = (320, 14, 302, 44) if compact else (WIDTH, 256, 650, 28)
    reach = [
        row["figure"][end] for row in rows if row["figure"]["value"] is not None for end in ("low", "high")
    ]
    reach += [limit or 0, 0 if points else 1]
    ticks, bottom = ticks_for(min(reach), max(reach)), _TOP + pitch * len(rows)

    def x(value: float) -> float:
        return round(left + (right - left) * (value - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    parts = []
    for tick in ticks:
        parts.append(line(x(tick), _TOP, x(tick), bottom, GRID if tick else MUTED))
        parts.append(
            text(x(tick), bottom + 17, formats.figure(tick * (100 if points else 1), ".3g"), "middle", MUTED)
        )
    if limit is not None:
        parts.append(line(x(limit), _TOP - 6, x(limit), bottom, MARK, 'stroke-dasharray="4 3"'))
        parts.append(text(x(limit), _TOP - 11, _("Limit"), "middle", MARK))
    for position, row in enumerate(rows):
        y, figure = _TOP + pitch * (position + (0.7 if compact else 0.5)), row["figure"]
        at, level, anchor = (left, y - 12, "start") if compact else (left - 12, y + 4, "end")
        parts.append(named(at, level, row["name"], anchor, 38, starred=row["small"]))
        if (value := figure["value"]) is None:
            parts.append(text(width - 8, level, _("undefined"), "end", MUTED, room=80))
            continue
        colour, style = MUTED if row["small"] else MARK, 'stroke-width="2.5" stroke-linecap="round"'
        parts.append(line(x(figure["low"]), y, x(figure["high"]), y, colour, style))
        parts.append(f'<circle cx="{x(value)}" cy="{y}" r="4.5" fill="{colour}"/>')
        parts.append(
            text(
                width - 8,
                level,
                formats.figure(value * 100, "+.1f") if points else formats.figure(value, ".3f"),
                "end",
                INK,
            )
        )
    legend = _("Line: 95% interval")
    if any(row["small"] for row in rows):
        legend = _("Line: 95% interval; * too small to judge")
    return footed(chart["title"], parts, [legend], bottom + 38, width)
