"""A metric with its interval against a dial, as SVG for pages and PDFs alike."""

import math
from collections.abc import Iterable, Mapping

from fbd_engine.core import formats
from fbd_engine.core.charts import GRID, INK, MARK, MUTED, line, round_ticks, svg, text
from fbd_engine.core.language import gettext as _
from fbd_engine.core.stored import Stored
from fbd_engine.core.text import in_passing
from fbd_engine.core.verdicts import Verdict

_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 360, 44, 340, 44, 184
_BAND, _BAD = "#c9dbf1", "#a4262c"
_AMOUNTS = ("own", "deviations")


class Mark(Stored):
    level: float
    #: These two are null where a multiple is infinite.
    value: float | None
    low: float
    high: float | None
    verdict: Verdict | None


class Chart(Stored):
    """Issued documents keep these fields for good."""

    title: str
    axis: str
    #: Levels with their labels.
    ticks: list[tuple[float, str]]
    limit: float | None
    ratio: bool
    multiple: bool = False
    #: Of a difference, as its metric names it.
    unit: str = "points"
    required: float | None
    points: list[Mark]


def draw(arguments: Mapping[str, object]) -> str:
    chart = Chart.model_validate(arguments)
    points, limit, end = chart.points, chart.limit, chart.ticks[-1][0] or 1
    ticks = _ticks(chart)
    bottom, top = ticks[0], ticks[-1]

    def x(level: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * level / end, 1)

    def y(value: float | None) -> float:
        height = 1 if value is None else min(max((value - bottom) / (top - bottom), 0), 1)
        return round(_BOTTOM - (_BOTTOM - _TOP) * height, 1)

    def path(pairs: Iterable[tuple[float, float | None]]) -> str:
        return " ".join(f"{x(level)},{y(value)}" for level, value in pairs)

    in_points = not (chart.ratio or chart.multiple or chart.unit in _AMOUNTS)
    unit = _("{metric} (times as often)") if chart.multiple else _("{metric} (ratio)")
    if chart.unit in _AMOUNTS:
        unit = _("{metric} (SD)") if chart.unit == "deviations" else "{metric}"
    title = (_("{metric} (gap in points)") if in_points else unit).format(metric=chart.title)
    parts = [text(4, 14, title, "start", INK, room=_WIDTH - 8)]
    for tick in ticks:
        label = formats.figure(tick * 100 if in_points else tick, ".4g")
        parts += [
            line(_LEFT, y(tick), _RIGHT, y(tick), GRID),
            text(_LEFT - 8, y(tick) + 4, label, "end", MUTED, 11),
        ]
    parts += [text(x(level), _BOTTOM + 17, label, "middle", MUTED, 11) for level, label in chart.ticks]
    parts.append(text((_LEFT + _RIGHT) / 2, _BOTTOM + 34, chart.axis, "middle", MUTED, 11, _RIGHT - _LEFT))
    lows = [(point.level, point.low) for point in points]
    highs = [(point.level, point.high) for point in points]
    values = [(point.level, point.value) for point in points]
    parts.append(f'<polygon points="{path([*lows, *reversed(highs)])}" fill="{_BAND}" fill-opacity="0.7"/>')
    if limit is not None:
        parts.append(line(_LEFT, y(limit), _RIGHT, y(limit), INK, 'stroke-dasharray="5 3"'))
        parts.append(text(_RIGHT, y(limit) - 5, _("Limit"), "end", INK, 11))
    if chart.required and chart.required <= end:
        at = x(chart.required)
        parts.append(line(at, _TOP - 8, at, _BOTTOM, MUTED, 'stroke-dasharray="2 3"'))
        middle = min(at, _RIGHT - 32)
        room = 2 * min(middle, _WIDTH - middle)
        parts.append(text(middle, _TOP - 12, _("Must hold to here"), "middle", MUTED, 11, room))
    parts.append(f'<polyline points="{path(values)}" fill="none" stroke="{MARK}" stroke-width="1.8"/>')
    parts += [_mark(x(point.level), y(point.value), point.verdict) for point in points]
    parts += [text(x(level), _TOP - 6, "∞", "middle", INK) for level, value in values if value is None]
    legend = _BOTTOM + 54
    if limit is not None:
        # Only in English is there room for the band on the same line.
        places, below = ((50, 100, 192), 0) if formats.is_english() else ((20, 125, 250), 15)
        names = {Verdict.PASS: _("pass"), Verdict.INCONCLUSIVE: _("inconclusive"), Verdict.FAIL: _("fail")}
        for at, (verdict, name) in zip(places, names.items(), strict=True):
            parts += [_mark(at, legend - 4, verdict), text(at + 9, legend, name, "start", MUTED, 11, 100)]
        legend += below
    parts.append(text(_RIGHT, legend, _("band: 95% interval"), "end", MUTED, 11))
    return svg(
        _("{title} against {axis}").format(title=title, axis=in_passing(chart.axis)),
        parts,
        legend + 8,
        _WIDTH,
    )


def _ticks(chart: Chart) -> list[float]:
    above_limit = (chart.limit or 0) * 1.15
    if chart.multiple:
        # Its upper bound can be vast or infinite, so the band may run off the top.
        reach = max(*(point.value or point.low for point in chart.points), above_limit, 1.5)
        return [1, *(tick for tick in round_ticks(1, reach, 6) if tick > 1)]
    if chart.unit in _AMOUNTS:
        return round_ticks(0, max(*(point.high or 0 for point in chart.points), above_limit), 6)
    reach = 1 if chart.ratio else min(max(*(point.high or 0 for point in chart.points), above_limit, 0.01), 1)
    step = next(step for step in (0.005, 0.01, 0.02, 0.05, 0.1, 0.2) if reach / step <= 5)
    return [step * count for count in range(math.ceil(reach / step - 1e-9) + 1)]


def _mark(x: float, y: float, verdict: Verdict | None) -> str:
    """The shape carries the verdict, so that colour is never the only signal."""
    if verdict == Verdict.FAIL:
        return f'<path d="M{x - 4:.1f} {y - 4:.1f}l8 8m0 -8l-8 8" stroke="{_BAD}" stroke-width="2.2"/>'
    fill = MARK if verdict in (Verdict.PASS, None) else "#fff"
    return f'<circle cx="{x}" cy="{y}" r="3.4" fill="{fill}" stroke="{MARK}" stroke-width="1.4"/>'
