"""Figures with as few digits as will do. None is rounded onto the other side of its limit."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations

from experimenter.core.stats.judging import is_within
from fbd_engine.core.formats import localised
from fbd_engine.core.metrics import METRICS

#: A figure that needs more further digits than this is as good as on its limit.
_MOST_MORE = 6


def number(value: float, more: int = 0) -> str:
    """Four significant digits, and all of those before the point."""
    return localised(digits(value, more))


def digits(value: float, more: int = 0) -> str:
    """The same in English, which is how figures are compared with their limits."""
    return f"{value:,.{more}f}" if 1000 <= abs(value) < 1e15 else f"{value + 0.0:.{4 + more}g}"


def _read(written: str) -> float:
    return float(written.replace(",", "").removesuffix("%")) / (100 if written.endswith("%") else 1)


def _is_within(figure: float, limit: float, at_least: bool) -> bool:
    return math.isclose(figure, limit, rel_tol=1e-12) or is_within(figure, limit, at_least)


def beside(limit: float | None, value: float, write: Callable[[int], str], *, at_least: bool) -> str:
    """``write`` gives the value with so many more digits than usual, in English. So does this."""
    for more in range(_MOST_MORE):
        written = write(more)
        if limit is None or _is_within(_read(written), limit, at_least) == _is_within(value, limit, at_least):
            return written
    return write(0)


def _percent(value: float, places: int) -> str:
    """A rare thing keeps a decimal, and only none is 0% and only all is 100%."""
    if value < 0.1 or value > 0.97:
        places = max(places, 1)
    while 0 < value < 1 and round(value * 100, places) in (0, 100) and places < _MOST_MORE:
        places += 1
    return f"{round(value * 100, places):.10g}%"


def share(value: float, *, at_least: float | None = None) -> str:
    """To a tenth of a per cent, or as many more as the threshold ``at_least`` needs."""
    return localised(beside(at_least, value, lambda more: _percent(value, 1 + more), at_least=True))


def shares(values: Sequence[float], metric: str | None = None, limit: float | None = None) -> list[str]:
    """Groups' rates in whole per cent, unless a reader who compared those would misjudge the limit."""
    return _compared(values, _percent, metric, limit)


def numbers(values: Sequence[float], metric: str | None = None, limit: float | None = None) -> list[str]:
    """The same for groups' averages. A limit on their difference is in their own unit."""
    return _compared(values, digits, metric, limit)


def _compared(
    values: Sequence[float], write: Callable[[float, int], str], metric: str | None, limit: float | None
) -> list[str]:
    def sides(figures: Sequence[float]) -> list[bool]:
        if metric is None or limit is None:
            return []
        at_least = METRICS[metric].is_ratio
        return [_is_within(_gap(metric, *sorted(pair)), limit, at_least) for pair in combinations(figures, 2)]

    for more in range(_MOST_MORE):
        written = [write(value, more) for value in values]
        if sides([_read(each) for each in written]) == sides(values):
            return [localised(each) for each in written]
    return [localised(write(value, 0)) for value in values]


def _gap(metric: str, low: float, high: float) -> float:
    if METRICS[metric].is_ratio:
        return low / high if high else 1
    if METRICS[metric].comparison == "multiple":
        return high / low if low else math.inf
    return high - low
