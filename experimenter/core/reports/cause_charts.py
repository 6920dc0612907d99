"""Draws the team's diagram, and a gap's parts as a waterfall."""

from typing import TypedDict

from fbd_engine.core import formats
from fbd_engine.core.charts import (
    GRID,
    INK,
    MARK,
    MUTED,
    WIDTH,
    footed,
    line,
    round_ticks,
    shortened,
    svg,
    text,
)

#: What needs a justification, what is excused, and the whole gap.
_NEEDS, _EXCUSED, _WHOLE = "#b3261e", "#8795a5", MARK
_PHONE, _BAR, _LINE = 320, 16, 16


class Step(TypedDict):
    name: str
    #: Its value and the ends of its interval, or None if it cannot be computed.
    figure: list[float] | None
    label: str
    needs_justifying: bool


class Panel(TypedDict):
    title: str
    #: The last is the whole gap, and the others add up to it.
    steps: list[Step]


class Waterfall(TypedDict):
    title: str
    panels: list[Panel]
    legend: str


class Box(TypedDict):
    title: str
    names: list[str]


class DiagramChart(TypedDict):
    title: str
    group: str
    result: str
    direct: str
    background: Box
    justified: Box
    unjustified: Box


def _starts(steps: list[Step]) -> list[float]:
    """Where each bar begins. After a part that is not known, the rest hang from the whole gap."""
    sizes = [step["figure"][0] if step["figure"] else None for step in steps]
    *parts, whole = sizes
    starts = []
    for position in range(len(parts)):
        if None in parts[:position]:
            starts.append((whole or 0) - sum(size or 0 for size in parts[position:]))
        else:
            starts.append(sum(size or 0 for size in parts[:position]))
    return [*starts, 0.0]


def waterfall(chart: Waterfall, *, compact: bool = False) -> str:
    """The panels share a scale. They stand side by side, or on a phone one above the other."""
    panels = chart["panels"]
    ends = [
        start + end
        for panel in panels
        for start, step in zip(_starts(panel["steps"]), panel["steps"], strict=True)
        for end in [0, *(step["figure"] or [])]
    ]
    ticks = round_ticks(min(ends), max(*ends, min(ends) + 0.02), 4)
    width, left, pitch = (_PHONE, 112, 28) if compact else (WIDTH, 128, 32)
    if not formats.is_english():
        left += 24
    across = width - left if compact else (width - left) // len(panels)
    height = 58 + pitch * len(panels[0]["steps"])
    parts = []
    for position, panel in enumerate(panels):
        at, top = (left, position * height) if compact else (left + position * across, 0)
        parts += _panel(panel, ticks, at, at + across, top, pitch)
        if compact or not position:
            parts += [
                text(left - 12, top + 32 + pitch * (row + 0.5), step["name"], "end", INK, room=left - 12)
                for row, step in enumerate(panel["steps"])
            ]
    bottom = height * (len(panels) if compact else 1)
    return footed(chart["title"], parts, [chart["legend"]], bottom + 8, width)


def _panel(panel: Panel, ticks: list[float], left: int, right: int, top: int, pitch: int) -> list[str]:
    steps, first = panel["steps"], top + 28
    bottom = first + pitch * len(steps)

    def x(value: float) -> float:
        return round(left + 6 + (right - left - 68) * (value - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    parts = [text(left + 6, top + 19, panel["title"], "start", INK, 13, right - left - 6)]
    for tick in ticks:
        parts += [
            line(x(tick), first, x(tick), bottom, GRID if tick else MUTED),
            text(
                x(tick),
                bottom + 15,
                formats.figure(tick * 100, ".3g").replace("-", "−"),
                "middle",
                MUTED,
                size=11,
            ),
        ]
    for row, (start, step) in enumerate(zip(_starts(steps), steps, strict=True)):
        y = first + pitch * (row + 0.5)
        parts.append(text(right - 18, y + 4, step["label"], "end", INK if step["figure"] else MUTED))
        if step["figure"]:
            end, low, high = (x(start + figure) for figure in step["figure"])
            fill = _WHOLE if step is steps[-1] else _NEEDS if step["needs_justifying"] else _EXCUSED
            parts += [
                f'<rect x="{min(x(start), end)}" y="{y - _BAR / 2}" '
                f'width="{max(abs(end - x(start)), 1):.1f}" height="{_BAR}" fill="{fill}"/>',
                line(low, y, high, y, INK, 'stroke-width="1.5"'),
                *(line(cap, y - 4, cap, y + 4, INK) for cap in (low, high)),
            ]
    return parts


def diagram(chart: DiagramChart, *, compact: bool = False) -> str:
    """The group on the left, the result on the right, and between them each way from one to the other."""
    width, end, middle, letters = (_PHONE, 66, 140, 20) if compact else (WIDTH, 130, 260, 38)
    left, right, parts, top = (width - middle) / 2, (width + middle) / 2, [], 4
    ways = [(chart["background"], _EXCUSED), (chart["justified"], _EXCUSED)]
    ways += [(Box(title=chart["direct"], names=[]), _NEEDS), (chart["unjustified"], _NEEDS)]
    levels = []
    for box, colour in ways:
        is_direct = box["title"] == chart["direct"]
        if box["names"] or is_direct:
            height = 12 + _LINE * (1 + len(box["names"]))
            levels.append((top + height / 2, colour, box is chart["background"], is_direct))
            lines = [shortened(name, letters) for name in box["names"]]
            parts += _box(left, top, middle, height, colour, box["title"], lines)
            top += height + 12
    centre = (top - 8) / 2
    for y, colour, is_background, _is_direct in levels:
        slope = (y - centre) / centre * 14
        # Background goes with the group without being its effect, so that line has no head.
        if is_background:
            parts.append(
                line(end, centre + slope, left, y, colour, 'stroke-width="1.5" stroke-dasharray="4 3"')
            )
        else:
            parts.append(_arrow(end, centre + slope, left, y, colour))
        parts.append(_arrow(right, y, width - end, centre + slope, colour))
    most = letters // 2 if formats.is_english() else letters * 2 // 3
    for x, name in ((1, chart["group"]), (width - end, chart["result"])):
        parts += _box(x, centre - 14, end - 1, 28, MARK, shortened(name, most), [])
    return svg(chart["title"], parts, top - 8, width)


def _box(
    x: float, y: float, width: float, height: float, colour: str, title: str, lines: list[str]
) -> list[str]:
    centre = x + width / 2
    return [
        f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="5" fill="#fff" stroke="{colour}" '
        'stroke-width="1.5"/>',
        text(centre, y + 18, title, "middle", MUTED if colour == _EXCUSED else colour, room=width - 4),
        *(text(centre, y + 18 + _LINE * row, name, "middle", INK) for row, name in enumerate(lines, 1)),
    ]


def _arrow(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    tip, way = complex(x2, y2), complex(x2 - x1, y2 - y1)
    head = [tip, *(tip + way / abs(way) * complex(-8, side) for side in (-3.5, 3.5))]
    points = " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in head)
    return (
        line(x1, y1, x2, y2, colour, 'stroke-width="1.5"') + f'<polygon points="{points}" fill="{colour}"/>'
    )
