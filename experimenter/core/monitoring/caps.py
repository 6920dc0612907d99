"""Fixes a number's caps from the rows that it was tested on, before any live row is seen."""

import math

import numpy as np
import pandas as pd

from experimenter.core.monitoring.baseline import Scale
from experimenter.core.observations.groups import needs_bands
from experimenter.core.observations.roles import Roles
from experimenter.core.stats.measure_doubts import BLANKS_BETWEEN
from experimenter.core.tables import values

#: Caps cut off at most this share at each end, and nothing within this many middle halves of the middle half.
_CUT, _FAR_OUT = 0.01, 3


def caps_of(numbers: np.ndarray) -> tuple[float, float] | None:
    """Where most numbers are the same, such as no claim, the others set the caps."""
    distinct, counts = np.unique(numbers, return_counts=True)
    if len(distinct) < 2:
        return None
    usual = distinct[counts.argmax()]
    others = numbers[numbers != usual] if 2 * counts.max() >= len(numbers) else numbers
    lowest, lower, upper, highest = np.quantile(others, [_CUT, 0.25, 0.75, 1 - _CUT])
    reach = _FAR_OUT * (upper - lower)
    low, high = min(lowest, lower - reach, usual), max(highest, upper + reach, usual)
    if distinct[0] >= 0:
        low = max(low, 0)
    # Rounded outwards, so that neither is one person's own number.
    digits = 1 - math.floor(math.log10(high - low))
    step = 10.0**-digits
    return round(math.floor(low / step) * step, digits), round(math.ceil(high / step) * step, digits)


def capped(numbers: np.ndarray, caps: tuple[float, float] | None) -> np.ndarray:
    return numbers.clip(*caps) if caps else numbers


def scale_of(frame: pd.DataFrame, roles: Roles, people: np.ndarray | None) -> Scale:
    """``people`` says how many each row stands for."""

    def known(name: str | None) -> np.ndarray:
        numbers = values.numbers(frame[name], roles.missing) if name in frame else np.full(len(frame), np.nan)
        numbers = numbers if people is None else np.repeat(numbers, people)
        return np.asarray(numbers[~np.isnan(numbers)])

    value, actual, lines = known(roles.value), known(roles.actual), {}
    for name in sorted(roles.given):
        if name not in roles.bands and needs_bands(values.coded(frame[name], roles.missing)):
            lines[name] = (known(name).mean(), known(name).std() or 1)
    caps, actual_caps = caps_of(value), caps_of(actual)
    steady = capped(value, caps)
    widest = max(steady.std() if caps else 0, capped(actual, actual_caps).std() if actual_caps else 0)
    return Scale(
        centre=steady.mean(),
        unit=widest or abs(steady.mean()) or 1,
        caps=caps,
        actual_caps=actual_caps,
        deviation=value.std(),
        stretch=value.std() / steady.std() if caps else 1,
        blanks_between=(0, 1) if np.isin(value, (0, 1)).all() else tuple(np.quantile(value, BLANKS_BETWEEN)),
        lines=lines,
    )
