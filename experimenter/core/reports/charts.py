"""Draws an audit's charts. Their arguments are plain data, so that a frozen document holds no markup."""

import math
from collections.abc import Sequence
from typing import Any, NotRequired, TypedDict

from experimenter.core.reports import rounding
from experimenter.core.stats.results import Estimate, Figure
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
    shortened,
    svg,
    text,
)
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import ngettext
from fbd_engine.core.text import listed, semicolons

MOST_ROWS = 24
_BAND = "#e4eef9"
_COLOURS = (MARK, "#b45309", "#17663a", "#8a2c86", "#55616f", "#a61b1b")
_DASHES = ("none", "7 3", "2 3", "9 3 2 3", "12 4", "4 4")


class Row(TypedDict):
    name: str
    #: A stored `Estimate`, or a null value and the reason in words.
    figure: dict[str, Any]
    #: It was not judged, so the axis need not reach it.
    small: bool
    #: Its value as it is printed.
    label: NotRequired[str]
    #: The same rate before a mitigation.
    before: NotRequired[float | None]


class IntervalChart(TypedDict):
    title: str
    rows: list[Row]
    limit: float | None
    ratio: bool
    #: The figures are plain values, not rates.
    numbers: NotRequired[bool]
    lower_is_better: NotRequired[bool]
    #: Where the figures are gaps themselves: the best that one can be, and the limit.
    allowed: NotRequired[tuple[float, float]]
    #: What an axis of plain values covers at least.
    span: NotRequired[tuple[float, float]]


class HeatCell(TypedDict):
    value: float | None
    n: int
    small: bool


class HeatMap(TypedDict):
    title: str
    rows: list[str]
    columns: list[str]
    #: None where nobody is in both groups.
    cells: list[list[HeatCell | None]]


class Curves(TypedDict):
    """Shares, at positions that are counted from 0."""

    title: str
    curves: list[tuple[str, list[tuple[int, float]]]]
    ticks: list[tuple[int, str]]
    axis: str


def row(name: str, figure: Figure, *, small: bool = False) -> Row:
    plotted = (
        figure.stored() if isinstance(figure, Estimate) else {"value": None, "reason": str(figure.reason)}
    )
    return Row(name=name, figure=plotted, small=small)


def titled(figure: str, columns: Sequence[str], shown: int, count: int) -> str:
    title = _("{figure}, by {columns}")
    if shown < count:
        title = _("{figure}, by {columns} ({shown} of {count:,} groups)")
    return title.format(figure=figure, columns=listed(columns), shown=shown, count=count)


def label_rows(chart: IntervalChart, metric: str | None = None, limit: float | None = None) -> None:
    """Rounds the figures so that no two seem to be on the other side of that limit."""
    known = [row for row in chart["rows"] if row["figure"]["value"] is not None]
    write = rounding.numbers if chart.get("numbers") else rounding.shares
    for row, label in zip(
        known, write([row["figure"]["value"] for row in known], metric, limit), strict=True
    ):
        row["label"] = label


def _ticks(chart: IntervalChart, compact: bool) -> list[float]:
    known = [row for row in chart["rows"] if row["figure"]["value"] is not None]
    # One tiny group's stray figure or vast interval must not squeeze the others into a point.
    known = [row for row in known if not row["small"]] or known
    if chart.get("numbers"):
        ends = [row["figure"][end] for row in known for end in ("low", "high")]
        ends += [row["figure"]["value"] for row in known]
        ends = [
            end for end in (*ends, *chart.get("allowed", ()), *chart.get("span", ())) if math.isfinite(end)
        ]
        return round_ticks(min(ends, default=0), max(ends, default=1), 4 if compact else 6)
    reach = max([0.01, *(max(row["figure"]["high"], row.get("before") or 0) for row in known)])
    step = next(step for step in (0.005, 0.01, 0.02, 0.05, 0.1, 0.2) if reach / step <= 6)
    return [step * count for count in range(math.ceil(reach / step - 1e-9) + 1)]


def _allowed(chart: IntervalChart) -> tuple[float, float] | None:
    """The figure of the group that fares best, and how far from it the limit lets others lie."""
    if "allowed" in chart:
        return chart["allowed"]
    limit = chart["limit"]
    judged = [
        row["figure"]["value"]
        for row in chart["rows"]
        if not row["small"] and row["figure"]["value"] is not None
    ]
    if limit is None or not judged:
        return None
    if not chart.get("lower_is_better"):
        best = max(judged)
        return best, best * limit if chart["ratio"] else best - limit
    best = min(judged)
    if chart["ratio"]:
        return best, best / limit if limit else math.inf
    return best, best + limit


def _side(value: float | None, ticks: list[float]) -> int:
    """-1 or 1 for a value beyond that end of the axis, and otherwise 0."""
    if value is None or ticks[0] - 1e-9 <= value <= ticks[-1] + 1e-9:
        return 0
    return 1 if value > ticks[-1] else -1


def intervals(chart: IntervalChart, *, compact: bool = False) -> str:
    """Each group's figure with its interval. The ``compact`` shape puts each name above its interval."""
    width, left, right, pitch = (320, 12, 302, 44) if compact else (WIDTH, 236, 640, 30)
    rows, is_numeric, ticks = chart["rows"], chart.get("numbers"), _ticks(chart, compact)
    top = 30
    bottom = top + pitch * len(rows)

    def x(value: float) -> float:
        inside = min(max(value, ticks[0]), ticks[-1])
        return round(left + (right - left) * (inside - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    parts, legend = [], []
    if any(row["figure"].get("low") != row["figure"].get("high") for row in rows):
        legend.append(_("Line: what chance allows (95% interval)"))
    if allowed := _allowed(chart):
        start, end = sorted(map(x, allowed))
        parts.append(
            f'<rect x="{start}" y="{top}" width="{end - start:.1f}" height="{bottom - top}" fill="{_BAND}"/>'
        )
        if "allowed" in chart:
            legend.append(_("shaded: within the limit"))
        elif chart.get("lower_is_better"):
            legend.append(_("shaded: within the limit of the lowest group"))
        else:
            legend.append(_("shaded: within the limit of the highest group"))
    for tick in ticks:
        parts.append(line(x(tick), top, x(tick), bottom, MUTED if is_numeric and not tick else GRID))
        parts.append(
            text(
                x(tick),
                bottom + 17,
                formats.figure(tick, ",.8g") if is_numeric else formats.localised(f"{tick * 100:.3g}%"),
                "middle",
                MUTED,
            )
        )
    if allowed and ticks[0] <= (edge := allowed[1]) <= ticks[-1]:
        parts.append(line(x(edge), top - 6, x(edge), bottom, MARK, 'stroke-dasharray="4 3"'))
        parts.append(text(x(edge), top - 11, _("Limit"), "middle", MARK))
    for position, row in enumerate(rows):
        y, figure = top + pitch * (position + (0.7 if compact else 0.5)), row["figure"]
        label_x, label_y, anchor = (left, y - 12, "start") if compact else (left - 12, y + 4, "end")
        parts.append(named(label_x, label_y, row["name"], anchor, 34, starred=row["small"]))
        if figure["value"] is None:
            why = _("undefined: {reason}").format(**figure)
            parts.append(text(left + 8, y + 4, why, "start", MUTED, room=width - left - 12))
            continue
        if (before := row.get("before")) is not None:
            parts.append(
                f'<circle cx="{x(before)}" cy="{y}" r="4.5" fill="#fff" stroke="{MUTED}" stroke-width="1.5"/>'
            )
        colour, style = MUTED if row["small"] else MARK, 'stroke-width="2.5" stroke-linecap="round"'
        parts.append(line(x(figure["low"]), y, x(figure["high"]), y, colour, style))
        for side in sorted({_side(figure[end], ticks) for end in ("low", "high")} - {0}):
            edge = right if side > 0 else left
            parts.append(f'<path d="M{edge} {y - 5}l{9 * side} 5l{-9 * side} 5z" fill="{colour}"/>')
        if not _side(figure["value"], ticks):
            parts.append(f'<circle cx="{x(figure["value"])}" cy="{y}" r="4.5" fill="{colour}"/>')
        value = rounding.number(figure["value"]) if is_numeric else formats.figure(figure["value"], ".2%")
        parts.append(text(width - 8, label_y, row.get("label", value), "end", INK))
    if any(row.get("before") is not None for row in rows):
        legend.append(_("ring: before mitigation"))
    if any(row["small"] for row in rows):
        legend.append(_("* not judged"))
    if any(_side(row["figure"].get(end), ticks) for row in rows for end in ("low", "high")):
        legend.append(_("arrow: off the scale"))
    lines = legend if compact else [semicolons(legend[at : at + 3]) for at in range(0, len(legend), 3)]
    return footed(chart["title"], parts, lines, bottom + 40, width)


def heat_map(chart: HeatMap) -> str:
    """Each cell states its rate, so its shade is never the only signal."""
    cells = [cell for cells in chart["cells"] for cell in cells if cell and not cell["small"]]
    judged = [cell["value"] for cell in cells if cell["value"] is not None]
    low, high = min(judged, default=0), max(judged, default=0)
    left = 190
    width = min((WIDTH - left) / len(chart["columns"]), 150)
    parts = [
        text(left + width * (x + 0.5), 16, shortened(name, int(width / 6.4)), "middle", INK)
        for x, name in enumerate(chart["columns"])
    ]
    for y, name in enumerate(chart["rows"]):
        top = 26 + 44 * y
        parts.append(text(left - 10, top + 25, shortened(name, int(left / 6.4)), "end", INK))
        for x, cell in enumerate(chart["cells"][y]):
            middle, depth = left + width * (x + 0.5), 0.0
            if cell and cell["value"] is not None and not cell["small"]:
                # The scale spans at least 20 points, so that a slight difference looks slight.
                depth = 0.06 + 0.46 * (cell["value"] - low) / max(high - low, 0.2)
            box = f'x="{left + width * x + 1:.1f}" y="{top}" width="{width - 2:.1f}" height="42" rx="3"'
            parts.append(f'<rect {box} fill="{MARK}" fill-opacity="{depth:.2f}" stroke="{GRID}"/>')
            if cell is None:
                parts.append(text(middle, top + 18, _("nobody"), "middle", INK, room=width))
                continue
            rate = _("undefined") if cell["value"] is None else formats.figure(cell["value"], ".1%")
            size = ngettext("{count:,} row", "{count:,} rows", cell["n"])
            if cell["small"]:
                size = ngettext("{count:,} row, small", "{count:,} rows, small", cell["n"])
            parts.append(text(middle, top + 18, rate, "middle", INK, room=width))
            parts.append(text(middle, top + 33, size.format(count=cell["n"]), "middle", INK, 10, width))
    return svg(chart["title"], parts, 30 + 44 * len(chart["rows"]))


def curves(chart: Curves) -> str:
    left, right, top, bottom = 56, 500, 16, 236
    drawn = [(name, points) for name, points in chart["curves"] if points]
    end = max([1, *(x for x, _label in chart["ticks"]), *(points[-1][0] for _name, points in drawn)])

    def at(x: float, y: float) -> tuple[float, float]:
        return round(left + (right - left) * x / end, 1), round(bottom - (bottom - top) * y, 1)

    parts = [text((left + right) / 2, bottom + 40, chart["axis"], "middle", MUTED, 11, right + left)]
    for share in (0, 0.25, 0.5, 0.75, 1):
        y = at(0, share)[1]
        parts += [
            line(left, y, right, y, GRID),
            text(left - 8, y + 4, formats.figure(share, ".0%"), "end", MUTED),
        ]
    parts += [text(at(x, 0)[0], bottom + 18, label, "middle", MUTED, size=11) for x, label in chart["ticks"]]
    for position, (name, points) in enumerate(drawn):
        colour, style = _COLOURS[position], f'stroke-width="2" stroke-dasharray="{_DASHES[position]}"'
        path = [at(*point) for point in points]
        joined = " ".join(f"{x},{y}" for x, y in path)
        parts.append(f'<polyline points="{joined}" fill="none" stroke="{colour}" {style}/>')
        if len(path) <= 12:
            parts += [f'<circle cx="{x}" cy="{y}" r="2.5" fill="{colour}"/>' for x, y in path]
        y = top + 10 + 22 * position
        parts.append(line(right + 16, y, right + 46, y, colour, style))
        parts.append(named(right + 52, y + 4, name, "start", 26))
    return svg(chart["title"], parts, bottom + 48)
