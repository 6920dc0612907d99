"""The interval chart, written directly as SVG so that pages and PDFs show the same vectors.

It uses presentation attributes only, which a strict content security policy allows.
"""

import math
from dataclasses import dataclass
from html import escape
from typing import Any

from experimenter.core.wording import number

MOST_ROWS = 24
WIDTH, _TOP = 720, 30
INK, MUTED, MARK, GRID, _BAND = "#16202c", "#55616f", "#1d4e89", "#dde2e8", "#e4eef9"


@dataclass(frozen=True)
class Row:
    name: str
    figure: dict[str, Any]
    small: bool = False
    #: The same rate before a mitigation.
    before: float | None = None


def interval_chart(
    title: str,
    rows: list[Row],
    *,
    limit: float | None = None,
    ratio: bool = False,
    compact: bool = False,
    numbers: bool = False,
    lower_is_better: bool = False,
) -> str:
    """Each group's rate with its interval. The band spans the limit, from the group that fares best.

    The ``compact`` shape, for a phone, puts each name above its interval.
    ``numbers`` are plain values, not rates.
    """
    width, left, right, pitch = (320, 12, 302, 44) if compact else (WIDTH, 236, 640, 30)
    known = [row for row in rows if row.figure["value"] is not None]
    if numbers:
        # One tiny group's vast interval must not squeeze the others into a point.
        ends = [row.figure[end] for row in known for end in (["value"] if row.small else ["low", "high"])]
        ticks = round_ticks(min(ends, default=0), max(ends, default=1), 4 if compact else 6)
    else:
        reach = max([*(row.figure["high"] for row in known), *(row.before or 0 for row in known), 0.01])
        step = next(step for step in (0.005, 0.01, 0.02, 0.05, 0.1, 0.2) if reach / step <= 6)
        ticks = [step * count for count in range(math.ceil(reach / step - 1e-9) + 1)]
    bottom = _TOP + pitch * len(rows)

    def x(value: float) -> float:
        return round(
            left
            + (right - left) * (min(max(value, ticks[0]), ticks[-1]) - ticks[0]) / (ticks[-1] - ticks[0]),
            1,
        )

    parts, legend = [], [f"Dot: {'estimate' if numbers else 'rate'}", "line: 95% interval"]
    judged = [row.figure["value"] for row in known if not row.small]
    if limit is not None and judged:
        if lower_is_better:
            low = min(judged)
            edge = high = low / limit if ratio else low + limit
        else:
            high = max(judged)
            edge = low = high * limit if ratio else high - limit
        parts.append(
            f'<rect x="{x(low)}" y="{_TOP}" width="{x(high) - x(low):.1f}" height="{bottom - _TOP}" '
            f'fill="{_BAND}"/>'
        )
        if ticks[0] <= edge <= ticks[-1]:
            parts.append(line(x(edge), _TOP - 6, x(edge), bottom, MARK, 'stroke-dasharray="4 3"'))
            parts.append(text(x(edge), _TOP - 11, "Limit", "middle", MARK))
        legend.append(f"shaded: within the limit of the {'lowest' if lower_is_better else 'highest'} group")
    for tick in ticks:
        parts += [
            line(x(tick), _TOP, x(tick), bottom, MUTED if numbers and not tick else GRID),
            text(x(tick), bottom + 17, f"{tick:,.8g}" if numbers else f"{tick * 100:.3g}%", "middle", MUTED),
        ]
    for position, row in enumerate(rows):
        y, figure = _TOP + pitch * (position + (0.7 if compact else 0.5)), row.figure
        name = shortened(row.name, 34)
        label = (left, y - 12, "start") if compact else (left - 12, y + 4, "end")
        parts.append(text(label[0], label[1], name + " *" * row.small, label[2], INK))
        if figure["value"] is None:
            parts.append(text(left + 8, y + 4, f"undefined: {figure['reason']}", "start", MUTED))
            continue
        colour = MUTED if row.small else MARK
        if row.before is not None:
            parts.append(
                f'<circle cx="{x(row.before)}" cy="{y}" r="4.5" fill="#fff" stroke="{MUTED}" '
                'stroke-width="1.5"/>'
            )
        parts.append(
            line(
                x(figure["low"]), y, x(figure["high"]), y, colour, 'stroke-width="2.5" stroke-linecap="round"'
            )
        )
        parts.append(f'<circle cx="{x(figure["value"])}" cy="{y}" r="4.5" fill="{colour}"/>')
        parts.append(
            text(
                width - 8,
                label[1],
                number(figure["value"]) if numbers else f"{figure['value']:.2%}",
                "end",
                INK,
            )
        )
    legend += ["ring: before mitigation"] * any(row.before is not None for row in rows)
    legend += ["* too small to judge"] * any(row.small for row in rows)
    lines = legend if compact else ["; ".join(legend)]
    parts += [
        text(width - 8, bottom + 40 + 14 * each, words, "end", MUTED, size=11)
        for each, words in enumerate(lines)
    ]
    return svg(title, parts, bottom + 34 + 14 * len(lines), width)


def round_ticks(low: float, high: float, most: int) -> list[float]:
    """Round numbers that span the range."""
    span = high - low or abs(high) or 1
    power = 10.0 ** math.floor(math.log10(span / most))
    step = next(power * each for each in (1, 2, 5, 10, 20) if span / (power * each) < most)
    first = math.floor(low / step)
    return [step * each for each in range(first, max(math.ceil(high / step), first + 1) + 1)]


def svg(title: str, parts: list[str], height: float, width: int = WIDTH) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="chart" viewBox="0 0 {width} {height}" role="img" '
        f'font-family="Inter, sans-serif"><title>{escape(title)}</title>{"".join(parts)}</svg>'
    )


def shortened(name: str, most: int) -> str:
    return name if len(name) <= most else f"{name[: most // 2 - 1]}…{name[-(most // 2) :]}"


def line(x1: float, y1: float, x2: float, y2: float, colour: str, extra: str = "") -> str:
    return f'<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="{colour}" {extra}/>'


def text(x: float, y: float, words: str, anchor: str, colour: str, size: int = 12) -> str:
    return (
        f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}" '
        f'font-size="{size}">{escape(words)}</text>'
    )
