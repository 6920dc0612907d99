"""Charts are written directly as SVG, so that pages and PDFs show the same vectors.

They use presentation attributes only, which a strict content security policy allows.
"""

import math
import textwrap
from html import escape
from pkgutil import resolve_name

from fbd_engine.core import formats
from fbd_engine.core.blocks import Block

#: A chart block's kind to the function that draws it. Issued documents name these kinds for good.
#: Each function takes the block's arguments, and escapes every text that it draws.
DRAWINGS = {
    "groups": "experimenter.core.reports.charts.intervals",
    "heat_map": "experimenter.core.reports.charts.heat_map",
    "curves": "experimenter.core.reports.charts.curves",
    "frontier": "experimenter.core.reports.frontier.draw",
    "labels": "experimenter.core.reports.curation_charts.draw",
    "waterfall": "experimenter.core.reports.cause_charts.waterfall",
    "diagram": "experimenter.core.reports.cause_charts.diagram",
    "effects": "experimenter.core.reports.one_decision.draw",
    "timeline": "experimenter.core.reports.plots.draw",
    "sweep": "synthetic.core.charts.draw",
}
#: The kinds whose function also takes ``compact=True``, for a phone.
COMPACT = {"effects", "groups", "labels", "timeline", "waterfall", "diagram"}

WIDTH = 720
INK, MUTED, MARK, GRID = "#16202c", "#55616f", "#1d4e89", "#dde2e8"
#: The width of an average letter for each unit of a font's size, and the smallest size that can be read.
_LETTER, _SMALLEST = 0.56, 8
_LEADING = 14


def draw(block: Block, *, compact: bool = False) -> str:
    drawing = resolve_name(DRAWINGS[block["kind"]])
    return drawing(block["chart"], compact=True) if compact else drawing(block["chart"])


def round_ticks(low: float, high: float, most: int) -> list[float]:
    """Round numbers that span the range."""
    span = high - low or abs(high) or 1
    power = 10.0 ** math.floor(math.log10(span / most))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if span / (power * factor) < most)
    first = math.floor(low / step)
    return [step * count for count in range(first, max(math.ceil(high / step), first + 1) + 1)]


def svg(title: str, parts: list[str], height: float, width: int = WIDTH) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="chart" viewBox="0 0 {width} {height}" role="img" '
        f'font-family="Inter, sans-serif"><title>{escape(title)}</title>{"".join(parts)}</svg>'
    )


def shortened(name: str, most: int) -> str:
    return name if len(name) <= most else f"{name[: most // 2 - 1]}…{name[-(most // 2) :]}"


def line(x1: float, y1: float, x2: float, y2: float, colour: str, extra: str = "") -> str:
    return f'<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="{colour}" {extra}/>'


def text(x: float, y: float, words: str, anchor: str, colour: str, size: float = 12, room: float = 0) -> str:
    """The layouts were made for English. A translation that is wider than its ``room`` is set smaller."""
    if room and not formats.is_english() and _LETTER * size * len(words) > room:
        size = max(round(room / _LETTER / len(words), 1), _SMALLEST)
    return (
        f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}" '
        f'font-size="{size}">{escape(words)}</text>'
    )


def named(x: float, y: float, name: str, anchor: str, most: int, *, starred: bool = False) -> str:
    """A name that has room for ``most`` letters, or in smaller ones for a third more of a translation."""
    words = shortened(name, most if formats.is_english() else most * 4 // 3)
    return text(x, y, f"{words} *" if starred else words, anchor, INK, room=_LETTER * 12 * most)


def footed(
    title: str, parts: list[str], legend: list[str], y: float, width: int = WIDTH, margin: int = 8
) -> str:
    """The chart, with a legend from ``y`` down. A translated line that is too long goes on in the next."""
    if not formats.is_english():
        most = int((width - 2 * margin) / _LETTER / 11)
        legend = [piece for words in legend for piece in textwrap.wrap(words, most)]
    lines = [
        text(width - margin, y + _LEADING * at, words, "end", MUTED, 11) for at, words in enumerate(legend)
    ]
    return svg(title, [*parts, *lines], y + _LEADING * len(legend) - 6, width)
