"""Draws figures over time. Days are ordinal numbers, so that a chart is plain data."""

import math
from collections.abc import Iterator, Sequence
from datetime import date
from html import escape
from typing import NotRequired, TypedDict

from fbd_engine.core import formats
from fbd_engine.core.charts import GRID, INK, MARK, MUTED, WIDTH, line, round_ticks, shortened, svg, text
from fbd_engine.core.language import gettext as _

_ALERT, _BAND = "#a4262c", "#cfe0f3"
#: Each line differs in its dashes too, so that colour is never the only signal.
_STYLES = (
    (MARK, ""),
    ("#b45309", "6 3"),
    ("#1b6e4b", "2 3"),
    ("#6b3fa0", "8 3 2 3"),
    (MUTED, "12 4"),
    (INK, "1 5"),
)
MOST_LINES = len(_STYLES)
_LEFT, _TOP, _BOTTOM = 44, 36, 176


class Point(TypedDict):
    start: int
    #: The next period's start.
    end: int
    value: float
    low: NotRequired[float | None]
    high: NotRequired[float | None]
    limit: NotRequired[float | None]


class Mark(TypedDict):
    day: int
    label: str


class Timeline(TypedDict):
    title: str
    #: Each line's name and points. The first also has its intervals and its limit drawn.
    lines: list[tuple[str, list[Point]]]
    #: Where each period starts, and where the last one ends.
    starts: list[int]
    last: int
    releases: list[Mark]
    alerts: list[Mark]
    #: A ratio or an amount is shown as it is, and anything else in hundredths with this unit.
    unit: str | None


def draw(chart: Timeline, *, compact: bool = False) -> str:
    plot = _Plot(chart, 320 if compact else WIDTH)
    legend, height = plot.legend()
    parts = [*plot.axes(), *plot.bands(), *plot.lines(), *plot.marks(), *legend]
    return svg(chart["title"], parts, height, plot.width)


class _Plot:
    def __init__(self, chart: Timeline, width: int) -> None:
        self.chart, self.width, self.right = chart, width, width - 10
        self.days = chart["last"] - chart["starts"][0]
        self.points = [point for _name, points in chart["lines"] for point in points]
        heights = [
            max(point["value"], point.get("high") or 0, point.get("limit") or 0) for point in self.points
        ]
        highest = max([0.01, *heights])
        steps = (0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2, 5)
        self.step = next((step for step in steps if highest / step <= 5), round_ticks(0, highest, 5)[1])
        self.steps = math.ceil(highest / self.step - 1e-9)

    def x(self, day: float) -> float:
        share = (day - self.chart["starts"][0]) / self.days
        return round(_LEFT + (self.right - _LEFT) * min(max(share, 0), 1), 1)

    def y(self, value: float | None) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (value or 0) / (self.step * self.steps), 1)

    def across(self, point: Point, value: float | None) -> list[tuple[float, float]]:
        return [(self.x(point["start"]), self.y(value)), (self.x(point["end"]), self.y(value))]

    def axes(self) -> Iterator[str]:
        unit = self.chart["unit"]
        for tick in (self.step * count for count in range(self.steps + 1)):
            if unit is not None:
                label = formats.localised(f"{tick * 100:.3g}{unit}")
            else:
                label = formats.figure(tick, ".2f") if self.step <= 5 else formats.figure(tick, ".5g")
            yield line(_LEFT, self.y(tick), self.right, self.y(tick), GRID)
            yield text(_LEFT - 6, self.y(tick) + 4, label, "end", MUTED, 11)
        taken = -math.inf
        for start in self.chart["starts"]:
            x, day = self.x(start), date.fromordinal(start)
            if taken + 80 <= x <= self.right - 50:
                month = formats.figure(day, "%b")
                # Translators: a date on a chart's axis, such as 3 Feb 27.
                label = _("{day} {month} {year:02}").format(day=day.day, month=month, year=day.year % 100)
                if self.days > 400:
                    label = f"{month} {day.year}"
                yield line(x, _BOTTOM, x, _BOTTOM + 4, MUTED)
                yield text(x - 2, _BOTTOM + 16, label, "start", MUTED, 11, min(78, self.width - x))
                taken = x

    def bands(self) -> Iterator[str]:
        _name, points = self.chart["lines"][0]
        for run in _unbroken(points):
            if run[0].get("low") is not None:
                upper = [corner for point in run for corner in self.across(point, point["high"])]
                lower = [corner for point in run for corner in self.across(point, point["low"])]
                yield f'<polygon points="{_coordinates(upper + lower[::-1])}" fill="{_BAND}" opacity="0.75"/>'
            if limited := [point for point in run if point.get("limit") is not None]:
                yield _limit([corner for point in limited for corner in self.across(point, point["limit"])])

    def lines(self) -> Iterator[str]:
        has_room_for_dots = len(self.chart["starts"]) * 8 < self.width
        for (_name, points), (colour, dashes) in zip(self.chart["lines"], _STYLES, strict=False):
            for run in _unbroken(points):
                dots = [(self.x((dot["start"] + dot["end"]) / 2), self.y(dot["value"])) for dot in run]
                yield _path(dots, colour, dashes, 2)
                if len(run) == 1 or has_room_for_dots:
                    yield from (f'<circle cx="{x}" cy="{y}" r="2.5" fill="{colour}"/>' for x, y in dots)

    def marks(self) -> Iterator[str]:
        for release in self.chart["releases"]:
            x = self.x(release["day"])
            side, offset = ("end", -4) if x > self.right - 60 else ("start", 4)
            yield line(x, 14, x, _BOTTOM, INK)
            room = self.width - x - offset if offset > 0 else x
            yield text(x + offset, 12, release["label"], side, INK, 11, room)
        for alert in self.chart["alerts"]:
            title = f"<title>{escape(alert['label'])}</title>"
            yield f'<path d="M{self.x(alert["day"]) - 6} 20h12l-6 11z" fill="{_ALERT}">{title}</path>'

    def legend(self) -> tuple[list[str], float]:
        """With the height of the whole chart."""
        stroke = [(0, -4), (22, -4)]
        entries = [
            (shortened(name, 36), _path(stroke, colour, dashes, 2))
            for (name, _points), (colour, dashes) in zip(self.chart["lines"], _STYLES, strict=False)
        ]
        if any(point.get("low") is not None for point in self.points):
            entries.append((_("95% interval"), f'<rect y="-9" width="22" height="10" fill="{_BAND}"/>'))
        if any(point.get("limit") is not None for point in self.points):
            entries.append((_("Limit"), _limit(stroke)))
        if self.chart["alerts"]:
            entries.append((_("Alert"), f'<path d="M5 -10h12l-6 11z" fill="{_ALERT}"/>'))
        parts, x, y = [], _LEFT, _BOTTOM + 38
        for name, sample in entries:
            size = 44 + 6 * len(name)
            if x > _LEFT and x + size > self.right:
                x, y = _LEFT, y + 17
            label = text(27, 0, name, "start", MUTED, 11)
            parts.append(f'<g transform="translate({x} {y})">{sample}{label}</g>')
            x += size
        return parts, y + 8


def _coordinates(corners: Sequence[tuple[float, float]]) -> str:
    return " ".join(f"{x},{y}" for x, y in corners)


def _path(corners: Sequence[tuple[float, float]], colour: str, dashes: str, width: float) -> str:
    stroke = f'stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes or "none"}"'
    return f'<polyline points="{_coordinates(corners)}" fill="none" {stroke}/>'


def _limit(corners: Sequence[tuple[float, float]]) -> str:
    return _path(corners, _ALERT, "5 4", 1.5)


def _unbroken(points: Sequence[Point]) -> Iterator[list[Point]]:
    """A period with no figure is a gap in the line, and is never drawn over."""
    run: list[Point] = []
    for point in points:
        if run and run[-1]["end"] != point["start"]:
            yield run
            run = []
        run.append(point)
    if run:
        yield run
