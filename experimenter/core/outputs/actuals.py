"""A number beside what really happened: its errors, and actual over expected."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from experimenter.core.observations.measurements import Measurements
from experimenter.core.stats import measure_doubts
from experimenter.core.stats.contrasts import Contrasts, Pairs
from experimenter.core.stats.doubts import Scrutiny
from experimenter.core.stats.heavy_tails import TOO_HEAVY, Sample, Tailed
from experimenter.core.stats.judging import Interval
from experimenter.core.stats.results import Doubt, Estimate, Figure, undefined
from experimenter.core.stats.slices import Slicing
from fbd_engine.core.messages import Message, message

#: By metric, the figure whose ratio between groups it is.
COMPARED = {"actual_ratio": "actual_over_expected", "error_ratio": "mean_absolute_error"}
#: A ratio still has a meaning if refunds and recoveries take no more than this off a column's sum.
_NEGATIVE_SHARE = 0.05


class Errors:
    """Of the rows that have both a value and an actual one, each in its group."""

    def __init__(self, rows: Measurements, groups: np.ndarray, size: int) -> None:
        assert rows.actual is not None
        self.value, self.actual = rows.value, rows.actual
        self.sample = sample = Sample(groups, size, rows.cluster, rows.sampling)
        self.estimates = {
            "mean_absolute_error": sample.mean(np.abs(self.value - self.actual)),
            "mean_error": sample.mean(self.value - self.actual),
            "actual_mean": sample.mean(self.actual),
        }
        #: Why there is no actual over expected.
        self.obstacle = _obstacle(self.value, self.actual)
        if self.obstacle is None:
            self.estimates["actual_over_expected"] = sample.ratio(self.actual, self.value)

    def rates(self) -> dict[str, list[Figure]]:
        none, estimates = message("audit.no_actuals"), self.estimates
        ratios: list[Figure] = [undefined(self.obstacle or none)] * self.sample.size
        if self.obstacle is None:
            ratios = estimates["actual_over_expected"].figures(message("audit.nothing_expected"), 0)
        least = 0 if self.actual.min(initial=0) >= 0 else -np.inf
        return {
            "actual_mean": estimates["actual_mean"].figures(none, least),
            "actual_over_expected": ratios,
            "mean_error": estimates["mean_error"].figures(none),
            "mean_absolute_error": estimates["mean_absolute_error"].figures(none, 0),
        }


def _obstacle(value: np.ndarray, actual: np.ndarray) -> Message | None:
    if not len(value):
        return message("audit.no_actuals")
    if any(-each[each < 0].sum() > _NEGATIVE_SHARE * each[each > 0].sum() for each in (value, actual)):
        return message("audit.negative_values")
    return None if actual.any() else message("audit.actuals_all_zero")


def overall(rows: Measurements) -> dict[str, Figure]:
    assert rows.actual is not None
    rows = rows.take(np.flatnonzero(~np.isnan(rows.value - rows.actual)))
    errors = Errors(rows, np.zeros(len(rows), int), 1)
    figures = {name: figure for name, (figure,) in errors.rates().items()}
    figures["root_mean_squared_error"] = _root_mean_square(errors.sample, errors.value - errors.actual)
    if len(rows):
        figures |= _of_guessing(errors)
    return figures


def _of_guessing(errors: Errors) -> dict[str, Figure]:
    """The errors of the best single number for everybody: the median for one, and the mean for the other."""
    actual, sample, none = errors.actual, errors.sample, message("audit.no_actuals")
    median = np.quantile(actual, 0.5, method="inverted_cdf", weights=sample.mass)
    (absolute,) = sample.mean(np.abs(actual - median)).figures(none, 0)
    squared = _root_mean_square(sample, actual - np.average(actual, weights=sample.mass))
    return {"blind_mean_absolute_error": absolute, "blind_root_mean_squared_error": squared}


def _root_mean_square(sample: Sample, error: np.ndarray) -> Figure:
    (squared,) = sample.mean(error**2).figures(message("audit.no_actuals"), 0)
    if not isinstance(squared, Estimate):
        return squared
    return squared.model_copy(update={end: getattr(squared, end) ** 0.5 for end in ("value", "low", "high")})


class ErrorsByGroup:
    def __init__(self, everything: Measurements, by: tuple[str, ...], min_group: int) -> None:
        assert everything.actual is not None
        is_known = ~np.isnan(everything.actual)
        #: Here a row with no actual value is a blank.
        self.slicing = slicing = Slicing(
            replace(everything, value=np.where(is_known, everything.value, np.nan)), by, min_group
        )
        self.errors = Errors(slicing.rows, slicing.groups, slicing.size)

    def contrasts(self) -> dict[str, Contrasts | Message]:
        errors, estimates = self.errors, self.errors.estimates
        is_never_wrong = len(errors.value) and np.array_equal(errors.value, errors.actual)
        return {
            "actual_ratio": errors.obstacle or self._ratios(estimates["actual_over_expected"]),
            "error_ratio": message("audit.no_errors")
            if is_never_wrong
            else self._ratios(estimates["mean_absolute_error"]),
        }

    def _ratios(self, tailed: Tailed) -> Contrasts:
        slicing = self.slicing
        unseen = slicing.mostly_lost(tailed.means.n)
        return Pairs(tailed.means, slicing.names, slicing.small, unseen).ratios_within(tailed.bounds)

    def scrutinise(self, metric: str, limit: float, judged: Interval | None) -> Scrutiny:
        if judged is None:
            return Scrutiny([])
        errors, each = self.errors, np.abs(self.errors.value - self.errors.actual)
        if metric == "actual_ratio":
            usual = self.slicing.mean.value[self.slicing.groups]
            each = np.divide(errors.actual, usual, out=np.zeros(len(usual)), where=usual > 0)
        on_blanks = measure_doubts.about_blank_actuals(metric, limit, judged, self.slicing, each)
        return Scrutiny([*self._doubts(metric), *on_blanks.doubts], on_blanks.assumes)

    def _doubts(self, metric: str) -> Iterator[Doubt]:
        errors, roles = self.errors, self.slicing.rows.roles
        if errors.estimates[COMPARED[metric]].index < TOO_HEAVY:
            yield Doubt(key="heavy_tail", message=message("audit.heavy_tail", column=roles.actual))
        if np.array_equal(errors.value, errors.actual):
            yield Doubt(key="could_not_fail", message=message("audit.copied_actuals", column=roles.actual))
