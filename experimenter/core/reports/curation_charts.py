"""The waterfall and the groups' shares, and the way from any chart of the kind “labels” to its drawing."""

from typing import Literal, TypedDict

from experimenter.core.reports.rater_charts import IntervalsChart, intervals, ticks_for
from fbd_engine.core import formats
from fbd_engine.core.charts import GRID, INK, MARK, MUTED, WIDTH, footed, line, named, shortened, svg, text
from fbd_engine.core.language import gettext as _

_UP, _DOWN = "#b3261e", "#1e6b43"
#: Each fill with the colour of the text on it. Neighbours differ in lightness too.
_FILLS = [
    (MARK, "#fff"),
    ("#f0c36d", INK),
    ("#1e6b43", "#fff"),
    ("#b7d0ee", INK),
    ("#6b3f8f", "#fff"),
    ("#f3b9b4", INK),
]
_TOP, _BAR = 8, 18


class StageRow(TypedDict):
    name: str
    gap: float | None
    added: float | None
    #: Whether this stage added most.
    most: bool


class WaterfallChart(TypedDict):
    shape: Literal["waterfall"]
    title: str
    rows: list[StageRow]
    #: The scale reaches at least this far, so that two charts can share one.
    top: float


class ShareRow(TypedDict):
    name: str
    shares: list[float]


class SharesChart(TypedDict):
    shape: Literal["shares"]
    title: str
    groups: list[str]
    rows: list[ShareRow]


def draw(chart: IntervalsChart | WaterfallChart | SharesChart, *, compact: bool = False) -> str:
    if chart["shape"] == "intervals":
        return intervals(chart, compact=compact)
    if chart["shape"] == "waterfall":
        return _waterfall(chart, compact=compact)
    return _shares(chart, compact=compact)


def _bar(left: float, right: float, y: float, fill: str) -> str:
    width = max(right - left, 1)
    return f'<rect x="{left:.1f}" y="{y - _BAR / 2}" width="{width:.1f}" height="{_BAR}" fill="{fill}"/>'


def _name(words: str, left: float, y: float, compact: bool) -> str:
    at, level, anchor = (left, y - 15, "start") if compact else (left - 12, y + 4, "end")
    return named(at, level, words, anchor, 30)


def _waterfall(chart: WaterfallChart, *, compact: bool) -> str:
    rows = chart["rows"]
    width, left, right, pitch = (320, 14, 302, 46) if compact else (WIDTH, 210, 560, 30)
    ends = [row["gap"] - min(row["added"] or 0, 0) for row in rows if row["gap"] is not None]
    ticks, bottom = ticks_for(0, max([*ends, chart["top"], 0.05])), _TOP + pitch * len(rows)

    def x(value: float) -> float:
        return round(left + (right - left) * value / ticks[-1], 1)

    parts = []
    for tick in ticks:
        parts += [
            line(x(tick), _TOP, x(tick), bottom, GRID),
            text(x(tick), bottom + 17, formats.figure(tick * 100, ".3g"), "middle", MUTED),
        ]
    for position, row in enumerate(rows):
        y, gap, added = _TOP + pitch * (position + (0.7 if compact else 0.5)), row["gap"], row["added"]
        words = _("no gap to measure") if gap is None else formats.figure(gap * 100, ".1f")
        if gap is not None:
            if added is None:
                parts.append(_bar(x(0), x(gap), y, MARK))
            else:
                low, high = sorted([gap, gap - added])
                parts += [_bar(x(0), x(low), y, GRID), _bar(x(low), x(high), y, _UP if added > 0 else _DOWN)]
                form = _("{gap} ({added:+.1f}, the most)") if row["most"] else _("{gap} ({added:+.1f})")
                words = form.format(gap=words, added=added * 100)
            parts.append(line(x(gap), y - 12, x(gap), y + 12, INK, 'stroke-width="1.5"'))
        parts.append(_name(row["name"], left, y, compact))
        level, room = (y - 15, 130) if compact else (y + 4, width - right - 12)
        parts.append(text(width - 8, level, words, "end", _UP if row["most"] else INK, room=room))
    legend = _("Tick: the gap; red: added; green: taken away")
    return footed(chart["title"], parts, [legend], bottom + 38, width)


def _shares(chart: SharesChart, *, compact: bool) -> str:
    width, left, right, pitch = (320, 14, 312, 46) if compact else (WIDTH, 210, 712, 28)
    parts, bottom = [], _TOP + pitch * len(chart["rows"])
    for position, row in enumerate(chart["rows"]):
        y, start = _TOP + pitch * (position + (0.7 if compact else 0.5)), float(left)
        parts += [_name(row["name"], left, y, compact), _bar(left, right, y, GRID)]
        for share, (fill, ink) in zip(row["shares"], _FILLS, strict=False):
            end = start + (right - left) * share
            if share > 0:
                parts.append(_bar(start, end, y, fill))
            if end - start > 40:
                parts.append(
                    text(
                        round((start + end) / 2, 1),
                        y + 4,
                        formats.figure(share, ".1%"),
                        "middle",
                        ink,
                        size=11,
                    )
                )
            start = end
    across = 2 if compact else 3
    for position, (name, (fill, _ink)) in enumerate(zip(chart["groups"], _FILLS, strict=False)):
        at, y = left + position % across * (right - left) // across, bottom + 20 + position // across * 24
        parts += [_bar(at, at + _BAR, y, fill), text(at + 24, y + 4, shortened(name, 20), "start", INK)]
    return svg(chart["title"], parts, bottom + 36 + (len(chart["groups"]) - 1) // across * 24, width)
