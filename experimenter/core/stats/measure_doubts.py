"""The doubts about numbers and rankings."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial
from typing import Protocol

import numpy as np

from experimenter.core.observations.groups import flagged
from experimenter.core.stats import blanks
from experimenter.core.stats.contrasts import Contrasts
from experimenter.core.stats.doubts import (
    AT_WORST,
    BLANK_ACTUALS,
    BLANK_VALUES,
    UNKNOWN_GROUPS,
    Scrutiny,
    about_blanks,
)
from experimenter.core.stats.intervals import TAIL, Estimates, difference_floor
from experimenter.core.stats.judging import Interval
from experimenter.core.stats.results import Doubt
from experimenter.core.stats.slices import Slicing
from fbd_engine.core.messages import message
from fbd_engine.core.metrics import METRICS

#: A number has no worst case, so a group's blanks are taken to average between these quantiles of the rest.
BLANKS_BETWEEN = (0.05, 0.95)
#: Groups whose shares of blanks surely differ by more than this were treated differently.
UNEQUAL_REFUSALS = 0.05
#: A value is far out if it lies beyond the middle nine tenths by this many times their width.
_FAR_OUT = 3
#: They are about who is in the table, and not about its values.
_UNMOVED = ("uncovered_share", "refusal_difference")


class Answering(Protocol):
    """Groups, and how many of each got no value."""

    names: list[str]
    size: int
    sizes: np.ndarray
    apart: np.ndarray
    min_group: int

    @property
    def unanswered(self) -> Estimates: ...


def scrutinise(
    metric: str,
    limits: Mapping[str, float | None],
    judged: Interval | None,
    slicing: Slicing,
    deviation: float,
) -> Scrutiny:
    limit = limits[metric]
    assert limit is not None
    if metric in _UNMOVED:
        return Scrutiny([])
    unequal = [] if limits.get("refusal_difference") is not None else list(unequal_refusals(slicing))
    if judged is None:
        return Scrutiny(unequal)
    rows = slicing.rows
    value = rows.selected if rows.selected is not None and metric.startswith("top_k") else rows.value
    if METRICS[metric].unit == "deviations":
        value = value / deviation
    possible = partial(_possible, metric, judged, slicing, value)
    on_blanks = about_blanks(metric, slicing.by, judged, limit, _counted(slicing, BLANK_VALUES), possible)
    extremes = _extremes(metric, limit, judged, slicing, deviation)
    return Scrutiny([*unequal, *on_blanks.doubts, *extremes], on_blanks.assumes)


def about_blank_actuals(
    metric: str, limit: float, judged: Interval, slicing: Slicing, each: np.ndarray
) -> Scrutiny:
    """The metric compares the groups' means of ``each``."""
    possible = partial(_possible, metric, judged, slicing, each)
    return about_blanks(metric, slicing.by, judged, limit, _counted(slicing, BLANK_ACTUALS), possible)


def _counted(slicing: Slicing, kind: str) -> dict[str, int]:
    return {
        kind: int((slicing.sizes - slicing.mean.n).sum()),
        UNKNOWN_GROUPS: 0 if slicing.unknown is None else int(slicing.mean.n[slicing.unknown]),
    }


def _extremes(
    metric: str, limit: float, judged: Interval, slicing: Slicing, deviation: float
) -> Iterator[Doubt]:
    """One code or typing error can widen the standard deviation until any gap looks small."""
    if METRICS[metric].unit != "deviations":
        return
    value = slicing.rows.value
    low, high = np.quantile(value, (0.05, 0.95))
    is_near = (value >= low - _FAR_OUT * (high - low)) & (value <= high + _FAR_OUT * (high - low))
    if low == high or is_near.all():
        return
    mass = slicing.rows.mass * is_near
    spread = float(np.sqrt(np.cov(value, aweights=mass, ddof=0)))
    if not 0 < 2 * spread**2 < deviation**2:
        return
    gap = judged.value * deviation / spread
    if metric == "standardised_difference":
        total, size = (np.bincount(slicing.groups, each, slicing.size) for each in (mass * value, mass))
        large = ~slicing.small & ~slicing.apart & (size > 0)
        gap = float(np.ptp(total[large] / size[large])) / spread if large.any() else gap
    if gap > limit:
        said = message("audit.hidden_by_extremes", count=int((~is_near).sum()))
        yield Doubt(key="extreme_values", message=said)


def refusals(slicing: Answering) -> Contrasts:
    """The differences between groups in their share of rows with no value."""
    shares, small = slicing.unanswered, slicing.sizes < slicing.min_group
    first, second = np.nonzero(~np.eye(slicing.size, dtype=bool))

    def bounds(tail: float) -> tuple[np.ndarray, np.ndarray]:
        floors = difference_floor(shares, shares, tail)
        return floors[first, second], -floors[second, first]

    return Contrasts(
        value=shares.value[first] - shares.value[second],
        bounds=bounds,
        names=[[slicing.names[one], slicing.names[other]] for one, other in zip(first, second, strict=True)],
        judged=~small[first] & ~small[second],
        count=len(first) // 2,
        small=flagged(slicing.names, small),
        unseen=(),
    )


def unequal_refusals(slicing: Answering) -> Iterator[Doubt]:
    large = np.flatnonzero((slicing.sizes >= slicing.min_group) & ~slicing.apart)
    shares = slicing.unanswered[large]
    if len(large) < 2 or not shares.total.any():
        return
    floors = difference_floor(shares, shares, TAIL / len(large) ** 2)
    if floors.max() > UNEQUAL_REFUSALS:
        most, least = np.unravel_index(floors.argmax(), floors.shape)
        said = message(
            "audit.unequal_refusals",
            group=slicing.names[large[most]],
            share=shares.value[most],
            other=slicing.names[large[least]],
            other_share=shares.value[least],
        )
        yield Doubt(key="unequal_refusals", message=said)


def _possible(
    metric: str, judged: Interval, slicing: Slicing, value: np.ndarray, kinds: Collection[str]
) -> blanks.Possible | None:
    large = ~slicing.small & ~slicing.apart & (slicing.mean.n > 0)
    if slicing.unknown is not None:
        large[slicing.unknown] = False
    mean = _moved(value, slicing, (), upwards=False)[large]
    least, most = (_moved(value, slicing, kinds, upwards=upwards)[large] for upwards in (False, True))
    least, most = np.minimum(least, mean), np.maximum(most, mean)
    if not metric.startswith(("standardised", "mean", "top_k", "exposure", "actual", "error")):
        # An adjusted or paired gap is taken to move as far as the plain one.
        place = np.zeros(len(mean))
        place[:1] = judged.value
        mean, least, most = place, place + least - mean, place + most - mean
    return blanks.possible(METRICS[metric], judged, [blanks.Ranges(mean, least, most)])


def _moved(value: np.ndarray, slicing: Slicing, kinds: Collection[str], *, upwards: bool) -> np.ndarray:
    """Each group's mean, with the blanks that would raise it, or with those that would lower it."""
    mass = slicing.rows.mass
    total, size = (np.bincount(slicing.groups, each, slicing.size) for each in (mass * value, mass))
    if BLANK_VALUES in kinds or BLANK_ACTUALS in kinds:
        # Among zeros and ones, the rarer could lie beyond the quantiles.
        ends = (0, 1) if np.isin(value, (0, 1)).all() else np.quantile(value, BLANKS_BETWEEN)
        if BLANK_ACTUALS in kinds:
            ends = ends[0], max(ends[1], blanks.OPEN_CASES * value.mean())
        total += slicing.blank_mass * ends[int(upwards)]
        size += slicing.blank_mass
    if slicing.unknown is not None and UNKNOWN_GROUPS in kinds:
        is_unknown, is_high = slicing.groups == slicing.unknown, value > value.mean()
        # Values above and below the mean stand where the two decisions would.
        for side, is_wanted in ((is_high, upwards), (~is_high, not upwards)):
            named = np.bincount(slicing.groups, mass * (side & ~is_unknown), slicing.size)
            share = blanks.shares_among_blanks(named, np.full_like(named, named.sum()))[int(is_wanted)]
            if AT_WORST in kinds:
                share = np.full(slicing.size, float(is_wanted))
            share[slicing.unknown] = 0
            total += share * (mass * value)[side & is_unknown].sum()
            size += share * mass[side & is_unknown].sum()
    return np.asarray(total / np.maximum(size, 1e-9))
