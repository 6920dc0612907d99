"""The chart of accuracy against the primary gap. Each mark carries its number in the leaderboard."""

import math
from collections.abc import Iterator
from statistics import median
from typing import NotRequired, TypedDict

from experimenter.core.reports.phrases import percent
from experimenter.core.reports.rounding import number
from fbd_engine.core import formats
from fbd_engine.core.charts import GRID, INK, MARK, MUTED, WIDTH, footed, line, round_ticks, text
from fbd_engine.core.language import gettext as _
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import in_passing

_LEFT, _RIGHT, _TOP, _BOTTOM = 64, WIDTH - 24, 28, 320
_GOOD = "#1a6b3c"
#: Marks that are nearer than this would hide each other.
_APART = 19

Spot = tuple[float, float]


class PlottedGap(TypedDict):
    value: float
    low: float
    #: None if a multiple has no upper end.
    high: float | None
    limit: float


class Mark(TypedDict):
    number: int
    #: The gap, and the accuracy.
    point: tuple[PlottedGap, float]
    on_frontier: bool
    recommended: bool
    objections: list[str]


class Cost(TypedDict):
    """In place of accuracy, where less is better. Marks hold it negated, so the best is still on top."""

    name: str
    is_share: bool


class FrontierChart(TypedDict):
    """Issued documents keep this shape for good."""

    shown: list[Mark]
    primary: str
    cost: NotRequired[Cost]


def draw(chart: FrontierChart) -> str:
    # Documents of version 0.1.0 also hold the candidates whose gap is undefined.
    marks = [mark for mark in chart["shown"] if mark["point"][0]["value"] is not None]
    if not marks:
        return ""
    plot = _Plot(marks, chart["primary"], chart.get("cost"))
    legend = _(
        "Line: the frontier; grey: 95% interval; shaded: within the limit; hollow: cannot be recommended"
    )
    metric, lines = in_passing(plot.metric.label), [legend]
    title = _("Accuracy against {metric}")
    if plot.cost is not None:
        title = _("The cost against {metric}")
        lines.append(_("Cost: {cost}, with the least at the top").format(cost=plot.cost["name"]))
    parts = [*plot.axes(), *plot.lines(), *plot.discs()]
    return footed(title.format(metric=metric), parts, lines, _BOTTOM + 60, margin=WIDTH - _RIGHT)


class _Plot:
    def __init__(self, marks: list[Mark], primary: str, cost: Cost | None) -> None:
        self.marks, self.metric, self.cost = marks, METRICS[primary], cost
        gaps, accuracies = [mark["point"][0] for mark in marks], [mark["point"][1] for mark in marks]
        self.limit = gaps[0]["limit"]
        start = min(self.limit, *(gap["low"] for gap in gaps)) if self.metric.is_ratio else 0
        end = max(self.limit, *(math.inf if gap["high"] is None else gap["high"] for gap in gaps))
        if self.metric.comparison == "multiple":
            # Its interval can reach far beyond every mark, and then runs off the edge.
            start, end = 1, min(end, 1.25 * max(self.limit, *(gap["value"] for gap in gaps)))
        self.across = round_ticks(start, end, 7)
        if self.metric.comparison == "multiple":
            self.across = [1, *(tick for tick in self.across if tick > 1.001)]
        # One very poor candidate would squeeze all the others together, so it is drawn on the floor.
        best = max(accuracies)
        unit = (abs(best) or 1) if cost and not cost["is_share"] else 1
        floor = best - max(3 * (best - median(accuracies)), 0.04 * unit)
        lowest = min(mark["point"][1] for mark in marks if mark["point"][1] >= floor or mark["recommended"])
        self.up = round_ticks(lowest - 0.004 * unit, min(best + 0.002 * unit, 0 if cost else math.inf), 7)

    def written(self, accuracy: float) -> str:
        is_share = self.cost is None or self.cost["is_share"]
        return formats.localised(f"{abs(accuracy) * 100:.3g}%") if is_share else number(abs(accuracy))

    def x(self, gap: float) -> float:
        first, last = self.across[0], self.across[-1]
        return round(_LEFT + (_RIGHT - _LEFT) * (min(gap, last) - first) / (last - first), 1)

    def y(self, accuracy: float) -> float:
        first, last = self.up[0], self.up[-1]
        return round(_BOTTOM - (_BOTTOM - _TOP) * max(accuracy - first, 0) / (last - first), 1)

    def place(self, mark: Mark) -> Spot:
        gap, accuracy = mark["point"]
        return self.x(gap["value"]), self.y(accuracy)

    def axes(self) -> Iterator[str]:
        limit = self.x(self.limit)
        if self.metric.is_ratio:
            start, end, scale, title = limit, float(_RIGHT), 1, _("{metric}: lowest ratio")
        elif self.metric.comparison == "multiple":
            start, end, scale, title = _LEFT, limit, 1, _("{metric}: highest group's rate over the lowest's")
        elif self.metric.is_unbounded:
            start, end, scale, title = _LEFT, limit, 1, _("{metric}: largest gap")
        else:
            start, end, scale, title = _LEFT, limit, 100, _("{metric}: largest gap, in points")
        size = f'width="{end - start:.1f}" height="{_BOTTOM - _TOP}"'
        yield f'<rect x="{start}" y="{_TOP}" {size} fill="#e4eef9"/>'
        for tick in self.up:
            yield line(_LEFT, self.y(tick), _RIGHT, self.y(tick), GRID)
            yield text(_LEFT - 8, self.y(tick) + 4, self.written(tick), "end", MUTED)
        for tick in self.across:
            yield text(self.x(tick), _BOTTOM + 18, formats.figure(tick * scale, ".3g"), "middle", MUTED)
        title = title.format(metric=self.metric.label)
        yield text((_LEFT + _RIGHT) / 2, _BOTTOM + 38, title, "middle", INK, room=_RIGHT - _LEFT)
        yield text(
            _LEFT - 8, _TOP - 14, _("Cost") if self.cost else _("Accuracy"), "end", INK, room=_LEFT - 8
        )
        yield line(limit, _TOP - 6, limit, _BOTTOM, MARK, 'stroke-dasharray="4 3"')
        # At the left edge, a centred word would run into the axis's title.
        yield text(limit, _TOP - 11, _("Limit"), "start" if limit < _LEFT + 30 else "middle", MARK)

    def lines(self) -> Iterator[str]:
        frontier = sorted(self.place(mark) for mark in self.marks if mark["on_frontier"])
        points = " ".join(f"{x},{y}" for x, y in frontier)
        yield f'<polyline points="{points}" fill="none" stroke="{INK}" stroke-width="1.5"/>'
        for gap, accuracy in (mark["point"] for mark in self.marks):
            high = math.inf if gap["high"] is None else gap["high"]
            yield line(self.x(gap["low"]), self.y(accuracy), self.x(high), self.y(accuracy), "#9aa7b6")

    def discs(self) -> Iterator[str]:
        """A mark that would hide another moves aside, and a line leads back to its place."""
        spots: list[Spot] = []
        for mark in self.marks:
            spots.append(_free_spot(self.place(mark), spots))
            if spots[-1] != self.place(mark):
                yield line(*self.place(mark), *spots[-1], MUTED, 'stroke-dasharray="2 2"')
        for mark, (x, y) in zip(self.marks, spots, strict=True):
            if mark["recommended"]:
                radius, fill, stroke, ink = 11, _GOOD, _GOOD, "#fff"
            elif mark["objections"]:
                radius, fill, stroke, ink = 9, "#fff", MUTED, INK
            else:
                radius, fill, stroke, ink = 9, MARK, MARK, "#fff"
            yield f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="{stroke}"/>'
            yield text(x, y + 4, str(mark["number"]), "middle", ink, size=11)
            if (accuracy := mark["point"][1]) < self.up[0]:
                written = self.written(accuracy) if self.cost else percent(accuracy)
                yield text(x + 12, y - 6, f"↓ {written}", "start", MUTED, size=11)


def _free_spot(place: Spot, taken: list[Spot]) -> Spot:
    """The first on a spiral around ``place``."""
    spot = place
    for turn in range(60):
        if all(math.dist(spot, other) >= _APART for other in taken):
            break
        reach = _APART + 2 * turn
        spot = (
            round(place[0] + reach * math.cos(turn + 1), 1),
            round(min(place[1] + reach * math.sin(turn + 1), _BOTTOM - 9), 1),
        )
    return spot
