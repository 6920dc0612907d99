"""A result's further charts, as titled SVG: heat maps, calibration curves and the cutoff's effect."""

import math
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

from experimenter.core import wording
from experimenter.core.charts import GRID, INK, MARK, MUTED, WIDTH, line, shortened, svg, text
from experimenter.core.wording import Words

_MOST_CELLS, _MOST_CURVES, _FEWEST = 8, 6, 10
_COLOURS = (MARK, "#b45309", "#17663a", "#8a2c86", "#55616f", "#a61b1b")
_DASHES = ("none", "7 3", "2 3", "9 3 2 3", "12 4", "4 4")
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 500, 16, 236

Curve = tuple[str, list[tuple[float, float]]]


def illustrations(audit: dict[str, Any], rate: str, words: Words) -> Iterator[tuple[str, str]]:
    for grouping in audit["groupings"]:
        if len(grouping["by"]) == 2:
            yield _heat_map(grouping, rate, words)
        if len(grouping["by"]) == 1 and len(grouping.get("score_bands", [])) > 1:
            yield _calibration(grouping, words)
    if len(audit.get("cutoffs", [])) > 1:
        yield _cutoffs(audit["cutoffs"], words)


def _heat_map(grouping: dict[str, Any], rate: str, words: Words) -> tuple[str, str]:
    """Each cell states its rate, so its shade is never the only signal."""
    groups = {tuple(group["values"][name] for name in grouping["by"]): group for group in grouping["groups"]}
    axes, cut = [], False
    for side in (0, 1):
        sizes: dict[Any, int] = {}
        for key, group in groups.items():
            sizes[key[side]] = sizes.get(key[side], 0) + group["n"]
        largest = sorted(sizes, key=lambda each: -sizes[each])[:_MOST_CELLS]
        axes.append([each for each in sizes if each in largest])
        cut |= len(sizes) > _MOST_CELLS
    # Names fit better beside rows than above columns, so the longer axis goes down.
    down = int(len(axes[1]) > len(axes[0]))
    rows, columns = axes[down], axes[1 - down]
    shown = [group["rates"].get(rate, {}).get("value") for group in groups.values() if not group["small"]]
    low, high = (choose((each for each in shown if each is not None), default=0) for choose in (min, max))
    left, width = 190, min((WIDTH - 190) / len(columns), 150)

    def name(side: int, value: Any, room: float) -> str:
        return shortened(wording.group_name({"values": {grouping["by"][side]: value}}), int(room / 6.4))

    parts = [
        text(left + width * (x + 0.5), 16, name(1 - down, value, width), "middle", INK)
        for x, value in enumerate(columns)
    ]
    for y, row in enumerate(rows):
        top = 26 + 44 * y
        parts.append(text(left - 10, top + 25, name(down, row, left), "end", INK))
        for x, column in enumerate(columns):
            group = groups.get((column, row) if down else (row, column))
            value = group["rates"].get(rate, {}).get("value") if group else None
            # The scale spans at least 20 points, so that a slight difference looks slight.
            depth = (
                0.06 + 0.46 * (value - low) / max(high - low, 0.2)
                if group and value is not None and not group["small"]
                else 0
            )
            box = f'x="{left + width * x + 1:.1f}" y="{top}" width="{width - 2:.1f}" height="42" rx="3"'
            parts.append(f'<rect {box} fill="{MARK}" fill-opacity="{depth:.2f}" stroke="{GRID}"/>')
            middle = left + width * (x + 0.5)
            parts.append(
                text(
                    middle,
                    top + 18,
                    "nobody" if not group else "undefined" if value is None else f"{value:.1%}",
                    "middle",
                    INK,
                )
            )
            if group:
                parts.append(
                    text(
                        middle,
                        top + 33,
                        f"{group['n']:,} rows" + ", small" * group["small"],
                        "middle",
                        INK,
                        size=10,
                    )
                )
    title = (
        f"{wording.rate_name(rate, words)}, by {' × '.join(grouping['by'])}" + " (the largest groups)" * cut
    )
    return title, svg(title, parts, 30 + 44 * len(rows))


def _calibration(grouping: dict[str, Any], words: Words) -> tuple[str, str]:
    groups, bands = grouping["groups"], grouping["score_bands"]
    largest = sorted(range(len(groups)), key=lambda each: -groups[each]["n"])[:_MOST_CURVES]
    curves: list[Curve] = [
        (
            wording.group_name(groups[each]),
            [
                (x, band["rates"][each]["value"])
                for x, band in enumerate(bands)
                if band["rates"][each].get("n", 0) >= _FEWEST
            ],
        )
        for each in largest
    ]
    # A band's name starts with its lower cut, except for the lowest band's.
    ticks = [
        (float(x), "lowest" if band["name"].startswith("score under") else band["name"].split()[1][:7])
        for x, band in enumerate(bands)
    ]
    title = f"Calibration by {grouping['by'][0]}: share who {words.good_outcome}, at each score"
    return title, _plot(
        title,
        curves,
        ticks,
        f"Band of the score, by where it starts (points with under {_FEWEST} people are left out)",
    )


def _cutoffs(points: list[dict[str, Any]], words: Words) -> tuple[str, str]:
    names = {
        "accuracy": "Accuracy",
        "demographic_parity": "Largest gap in selection",
        "selection_rate": wording.rate_name("selection_rate", words).replace("Given the f", "F"),
    }
    curves = [
        (name, [(float(x), each[key]) for x, each in enumerate(points) if each[key] is not None])
        for key, name in names.items()
    ]
    ticks = [(float(x), f"{each['cutoff']:.3g}") for x, each in enumerate(points)][
        :: math.ceil(len(points) / 9)
    ]
    title = "Gap and accuracy at other cutoffs"
    return title, _plot(title, curves, ticks, "Cutoff, spaced by the share of people below it")


def _plot(title: str, curves: Sequence[Curve], ticks: list[tuple[float, str]], axis: str) -> str:
    curves = [curve for curve in curves if curve[1]]
    end = max([1, *(x for x, _ in ticks), *(x for _, points in curves for x, _ in points)])

    def at(x: float, y: float) -> tuple[float, float]:
        return round(_LEFT + (_RIGHT - _LEFT) * x / end, 1), round(_BOTTOM - (_BOTTOM - _TOP) * y, 1)

    parts = [text((_LEFT + _RIGHT) / 2, _BOTTOM + 40, axis, "middle", MUTED, size=11)]
    for share in (0, 0.25, 0.5, 0.75, 1):
        y = at(0, share)[1]
        parts += [line(_LEFT, y, _RIGHT, y, GRID), text(_LEFT - 8, y + 4, f"{share:.0%}", "end", MUTED)]
    parts += [text(at(x, 0)[0], _BOTTOM + 18, label, "middle", MUTED, size=11) for x, label in ticks]
    for position, (name, points) in enumerate(curves):
        colour, style = _COLOURS[position], f'stroke-width="2" stroke-dasharray="{_DASHES[position]}"'
        path = [at(*point) for point in points]
        joined = escape(" ".join(f"{x},{y}" for x, y in path))
        parts.append(f'<polyline points="{joined}" fill="none" stroke="{colour}" {style}/>')
        parts += [f'<circle cx="{x}" cy="{y}" r="2.5" fill="{colour}"/>' for x, y in path if len(path) <= 12]
        y = _TOP + 10 + 22 * position
        parts += [
            line(_RIGHT + 16, y, _RIGHT + 46, y, colour, style),
            text(_RIGHT + 52, y + 4, shortened(name, 26), "start", INK),
        ]
    return svg(title, parts, _BOTTOM + 48)
