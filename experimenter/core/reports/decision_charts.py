"""An audit's further views of decisions: heat maps, calibration curves and the cutoff's effect."""

import math
from collections import Counter

from experimenter.core.observations.naming import shown_name
from experimenter.core.reports.charts import Curves, HeatCell, HeatMap
from experimenter.core.reports.words import Words
from experimenter.core.stats.results import Breakdown, Cutoff, Estimate, Stratum
from fbd_engine.core import blocks, formats
from fbd_engine.core.blocks import Block
from fbd_engine.core.language import gettext as _

_MOST_CELLS, _MOST_CURVES, _FEWEST = 8, 6, 10


def heat_map(grouping: Breakdown, rate: str, words: Words) -> Block:
    axes, is_cut = {}, False
    for column in grouping.by:
        sizes: Counter[str | None] = Counter()
        for group in grouping.groups:
            sizes[group.values[column]] += group.n
        largest = dict(sizes.most_common(_MOST_CELLS))
        axes[column] = [label for label in sizes if label in largest]
        is_cut |= len(sizes) > _MOST_CELLS
    # Names fit better beside rows than above columns, so the longer axis goes down.
    down, across = sorted(axes, key=lambda column: -len(axes[column]))
    cells = {
        (group.values[down], group.values[across]): HeatCell(
            value=group.rate(rate), n=group.n, small=group.small
        )
        for group in grouping.groups
    }
    title = _("{rate}, by {columns} (the largest groups)") if is_cut else _("{rate}, by {columns}")
    chart = HeatMap(
        title=title.format(rate=words.rate_name(rate), columns=grouping.title),
        rows=[shown_name({down: label}) for label in axes[down]],
        columns=[shown_name({across: label}) for label in axes[across]],
        cells=[[cells.get((row, column)) for column in axes[across]] for row in axes[down]],
    )
    return blocks.chart(chart, "heat_map")


def calibration(grouping: Breakdown, bands: list[Stratum], words: Words) -> Block:
    curves = []
    for group in sorted(grouping.largest(_MOST_CURVES), key=lambda position: -grouping.groups[position].n):
        figures = enumerate(band.rates[group] for band in bands)
        points = [
            (x, figure.value)
            for x, figure in figures
            if isinstance(figure, Estimate) and (figure.n or 0) >= _FEWEST
        ]
        curves.append((grouping.names[group], points))
    if any(band.starts_at is not None for band in bands):
        ticks = [
            _("lowest") if band.starts_at is None else formats.figure(band.starts_at, ".5g") for band in bands
        ]
        axis = _("Band of the score, by where it starts (points with under {count} people are left out)")
    else:
        # Version 0.1.0 did not store where a band starts.
        ticks = [str(position + 1) for position in range(len(bands))]
        axis = _("Band of the score, lowest first (points with under {count} people are left out)")
    title = _("Calibration by {column}: share who {good_outcome}, at each score")
    chart = Curves(
        title=title.format(column=grouping.title, good_outcome=words.good_outcome),
        curves=curves,
        ticks=list(enumerate(ticks)),
        axis=axis.format(count=_FEWEST),
    )
    return blocks.chart(chart, "curves")


def cutoffs(points: list[Cutoff]) -> Block:
    figures: dict[str, list[float | None]] = {
        _("Accuracy"): [point.accuracy for point in points],
        _("Largest gap in selection"): [point.demographic_parity for point in points],
        _("Selection rate"): [point.selection_rate for point in points],
    }
    ticks = [(x, formats.figure(point.cutoff, ".3g")) for x, point in enumerate(points)]
    chart = Curves(
        title=_("Gap and accuracy at other cutoffs"),
        curves=[
            (name, [(x, y) for x, y in enumerate(heights) if y is not None])
            for name, heights in figures.items()
        ],
        ticks=ticks[:: math.ceil(len(points) / 9)],
        axis=_("Cutoff, spaced by the share of people below it"),
    )
    return blocks.chart(chart, "curves")
