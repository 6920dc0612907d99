"""The interval chart, written directly as SVG so that pages and PDFs show the same vectors.

It uses presentation attributes only, which a strict content security policy allows.
"""

import math
from dataclasses import dataclass
from html import escape
from typing import Any

MOST_ROWS = 24
_WIDTH, _LEFT, _RIGHT, _TOP, _ROW = 720, 236, 640, 30, 30
_INK, _MUTED, _MARK, _GRID, _BAND = "#16202c", "#55616f", "#1d4e89", "#dde2e8", "#e4eef9"


@dataclass(frozen=True)
class Row:
    name: str
    figure: dict[str, Any]
    small: bool = False
    #: The same rate before a mitigation.
    before: float | None = None


def interval_chart(title: str, rows: list[Row], *, limit: float | None = None, ratio: bool = False) -> str:
    """Each group's rate with its interval. The band spans the limit, down from the highest rate."""
    known = [row for row in rows if row.figure["value"] is not None]
    reach = max([*(row.figure["high"] for row in known), *(row.before or 0 for row in known), 0.01])
    step = next(step for step in (0.005, 0.01, 0.02, 0.05, 0.1, 0.2) if reach / step <= 6)
    ticks = [step * count for count in range(math.ceil(reach / step - 1e-9) + 1)]
    bottom = _TOP + _ROW * len(rows)

    def x(value: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * value / ticks[-1], 1)

    parts, legend = [], ["Dot: rate", "line: 95% interval"]
    judged = [row.figure["value"] for row in known if not row.small]
    if limit is not None and judged:
        high = max(judged)
        low = max(high * limit if ratio else high - limit, 0)
        parts.append(
            f'<rect x="{x(low)}" y="{_TOP}" width="{x(high) - x(low):.1f}" height="{bottom - _TOP}" '
            f'fill="{_BAND}"/>'
        )
        parts.append(_line(x(low), _TOP - 6, x(low), bottom, _MARK, 'stroke-dasharray="4 3"'))
        parts.append(_text(x(low), _TOP - 11, "Limit", "middle", _MARK))
        legend.append("shaded: within the limit of the highest group")
    for tick in ticks:
        parts += [
            _line(x(tick), _TOP, x(tick), bottom, _GRID),
            _text(x(tick), bottom + 17, f"{tick * 100:.3g}%", "middle", _MUTED),
        ]
    for position, row in enumerate(rows):
        y, figure = _TOP + _ROW * (position + 0.5), row.figure
        name = row.name if len(row.name) <= 34 else f"{row.name[:16]}…{row.name[-17:]}"
        parts.append(_text(_LEFT - 12, y + 4, name + " *" * row.small, "end", _INK))
        if figure["value"] is None:
            parts.append(_text(_LEFT + 8, y + 4, f"undefined: {figure['reason']}", "start", _MUTED))
            continue
        colour = _MUTED if row.small else _MARK
        if row.before is not None:
            parts.append(
                f'<circle cx="{x(row.before)}" cy="{y}" r="4.5" fill="#fff" stroke="{_MUTED}" '
                'stroke-width="1.5"/>'
            )
        parts.append(
            _line(
                x(figure["low"]), y, x(figure["high"]), y, colour, 'stroke-width="2.5" stroke-linecap="round"'
            )
        )
        parts.append(f'<circle cx="{x(figure["value"])}" cy="{y}" r="4.5" fill="{colour}"/>')
        parts.append(_text(_WIDTH - 8, y + 4, f"{figure['value']:.2%}", "end", _INK))
    legend += ["ring: before mitigation"] * any(row.before is not None for row in rows)
    legend += ["* too small to judge"] * any(row.small for row in rows)
    parts.append(_text(_WIDTH - 8, bottom + 40, "; ".join(legend), "end", _MUTED, size=11))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="chart" viewBox="0 0 {_WIDTH} '
        f'{bottom + 48}" role="img" '
        f'font-family="Inter, sans-serif"><title>{escape(title)}</title>{"".join(parts)}</svg>'
    )


def _line(x1: float, y1: float, x2: float, y2: float, colour: str, extra: str = "") -> str:
    return f'<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="{colour}" {extra}/>'


def _text(x: float, y: float, text: str, anchor: str, colour: str, size: int = 12) -> str:
    return (
        f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}" '
        f'font-size="{size}">{escape(text)}</text>'
    )
