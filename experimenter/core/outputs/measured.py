"""What audits of numbers and of rankings share: both compare the means of groups."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from experimenter.core.observations.groups import every_combination, few_unknown, flagged
from experimenter.core.observations.measurements import Measurements
from experimenter.core.outputs import Limits
from experimenter.core.stats import means, measure_doubts, paired_doubts, sampling
from experimenter.core.stats.contrasts import Contrasts
from experimenter.core.stats.doubts import Scrutiny, about_repeats, about_table, unheard
from experimenter.core.stats.judging import Gap, Interval
from experimenter.core.stats.results import (
    AuditResult,
    Breakdown,
    Check,
    Figure,
    Group,
    GroupEstimate,
    Measure,
    RowCounts,
)
from experimenter.core.stats.slices import FEWEST_CLUSTERS, Slicing
from fbd_engine.core.messages import Message, message
from fbd_engine.core.verdicts import Verdict


@dataclass
class Measured:
    """What was worked out for one grouping."""

    slicing: Slicing
    #: By name, a figure for each group. The first tells which group fares worst.
    rates: dict[str, list[Figure]]
    #: By metric, or why this grouping has none.
    contrasts: dict[str, Contrasts | Message]
    #: Further fields of its `Breakdown`.
    details: dict[str, object] = field(default_factory=dict)


class MeanEstimator(ABC):
    plainest_metric: str

    def __init__(self, rows: Measurements, min_group: int) -> None:
        self.rows_read, self.doubts = len(rows), about_table(rows)
        if rows.sampling is not None:
            inside, doubts = sampling.within_sample(rows, ~np.isnan(rows.value))
            rows = replace(rows.take(inside), sampling=rows.sampling[inside] / rows.sampling[inside].mean())
            self.doubts += doubts
        self.rows = rows
        self.used = rows.take(np.flatnonzero(~np.isnan(rows.value)))
        # Equal decimals have a standard deviation of rounding error, and not of zero.
        self.deviation = float(self.used.value.std(ddof=1)) if np.ptp(self.used.value) else 0.0
        if self.deviation and rows.sampling is not None:
            spread = np.cov(self.used.value, aweights=self.used.sampling, ddof=0)
            self.deviation = float(np.sqrt(spread * len(self.used) / (len(self.used) - 1)))
        self.groupings = {
            by: self.measure(Slicing(rows, by, min_group)) for by in every_combination(list(rows.attributes))
        }
        for measured in self.groupings.values():
            if apart := flagged(measured.slicing.names, measured.slicing.apart):
                for metric, contrasts in measured.contrasts.items():
                    if isinstance(contrasts, Contrasts):
                        measured.contrasts[metric] = contrasts.without(apart)

    @abstractmethod
    def measure(self, slicing: Slicing) -> Measured: ...

    @abstractmethod
    def overall(self) -> dict[str, Figure]: ...

    def allows(self, metric: str) -> bool:
        return any(
            isinstance(measured.contrasts.get(metric), Contrasts) for measured in self.groupings.values()
        )

    def pairs(self, metric: str, by: tuple[str, ...]) -> int:
        contrasts = self.groupings[by].contrasts.get(metric)
        return contrasts.count if isinstance(contrasts, Contrasts) else 0

    def gap(self, metric: str, by: tuple[str, ...], tail: float) -> Gap | Message | None:
        contrasts = self.groupings[by].contrasts.get(metric)
        if not isinstance(contrasts, Contrasts):
            return contrasts
        gap, slicing = contrasts.gap(tail), self.groupings[by].slicing
        unknown = flagged(slicing.names, few_unknown(slicing.values, slicing.sizes) & ~slicing.small)
        if (
            isinstance(gap, Gap)
            and not self.rows.unknown_apart
            and unknown
            and isinstance(without := contrasts.apart(unknown).gap(tail), Gap)
        ):
            return replace(gap, without_unknown=without)
        return gap

    def scrutinise(
        self, metric: str, by: tuple[str, ...], limits: Limits, judged: Interval | None
    ) -> Scrutiny:
        slicing = self.groupings[by].slicing
        scrutiny = measure_doubts.scrutinise(metric, limits, judged, slicing, self.deviation)
        repeats = about_repeats(metric, judged, limits[metric] or 0, self.rows.repeats)
        doubts = self.doubts + scrutiny.doubts + repeats
        if metric in paired_doubts.MOVED_WITHIN_PAIRS:
            doubts += paired_doubts.about_numbers(metric, limits[metric] or 0, slicing)
        return Scrutiny(doubts, scrutiny.assumes)

    def result(self, checks: Mapping[tuple[str, ...], list[Check]], verdict: Verdict | None) -> AuditResult:
        roles, read, used = self.rows.roles, self.rows_read, len(self.used)
        measure = Measure(
            output=roles.output,
            column=str(roles.value or roles.rank or roles.actual),
            lower_is_favourable=self.rows.lower_is_better,
            standard_deviation=self.deviation,
            top_k=roles.top_k,
            versus=roles.versus,
            clustered_by=self.rows.clustered_by,
            given=list(roles.given),
            actual=None if self.used.actual is None else roles.actual,
        )
        left_out = {sampling.NO_WEIGHT: read - len(self.rows), "no value": len(self.rows) - used}
        excluded = {reason: count for reason, count in left_out.items() if count}
        known = 0 if self.used.actual is None else int(np.sum(~np.isnan(self.used.actual)))
        return AuditResult(
            format=1,
            measure=measure,
            rows=RowCounts(read=read, used=used, with_outcome=known, excluded=excluded),
            overall=self.overall(),
            groupings=[self._breakdown(self.groupings[by], checks[by]) for by in checks],
            verdict=verdict,
            warnings=self._warnings() + unheard(self.doubts, verdict),
        )

    def mean_of(self, value: np.ndarray, within: tuple[float, float]) -> Figure:
        """Over all the rows that were used."""
        known = ~np.isnan(value)
        clusters = None if self.used.cluster is None else self.used.cluster[known]
        weights = None if self.used.sampling is None else self.used.sampling[known]
        mean = means.means(
            value[known], np.zeros(known.sum(), int), 1, clusters, np.ptp(self.used.value), weights
        )
        return mean.figures(message("audit.no_such_items"), within)[0]

    def _breakdown(self, measured: Measured, checks: list[Check]) -> Breakdown:
        slicing = measured.slicing
        groups = [
            Group(
                values=labels,
                n=int(slicing.mean.n[position]),
                clusters=int(slicing.mean.clusters[position]),
                small=bool(slicing.small[position]),
                rates={name: column[position] for name, column in measured.rates.items()},
            )
            for position, labels in enumerate(slicing.values)
        ]
        leading, sign = next(iter(measured.rates.values())), -1 if self.rows.lower_is_better else 1
        scores = {
            position: figure.value for position, figure in enumerate(leading) if figure.value is not None
        }
        unjudged = slicing.small | slicing.apart
        worst = min(scores, key=lambda position: (unjudged[position], sign * scores[position]))
        worst_group = GroupEstimate(group=slicing.names[worst], **vars(leading[worst]))
        breakdown = Breakdown(by=list(slicing.by), groups=groups, checks=checks, worst_group=worst_group)
        return breakdown.model_copy(update=measured.details)

    def _warnings(self) -> list[Message]:
        rows, warnings = self.rows, list(self.rows.warnings)
        for by, measured in self.groupings.items():
            if len(by) == 1:
                warnings += _about_groups(measured.slicing)
        if _has_extremes(self.used.value):
            warnings.append(message("audit.extreme_values"))
        if self.used.versus is not None and (unmatched := np.isnan(self.used.versus).sum()):
            warnings.append(message("audit.rows_without_versus", count=unmatched, column=rows.roles.versus))
        if self.used.actual is not None and (pending := np.isnan(self.used.actual).sum()):
            warnings.append(message("audit.rows_without_actual", count=pending, column=rows.roles.actual))
        if not rows.clustered_by:
            warnings.append(message("audit.taken_as_independent"))
        return warnings


def _about_groups(slicing: Slicing) -> list[Message]:
    warnings, cluster = [], slicing.rows.clustered_by
    if small := flagged(slicing.names, slicing.small):
        terms = {"column": slicing.by[0], "size": slicing.min_group, "groups": small}
        if cluster:
            warnings.append(
                message("audit.small_clustered_groups", sources=FEWEST_CLUSTERS, cluster=cluster, **terms)
            )
        else:
            warnings.append(message("audit.small_groups", **terms))
    lost = [
        message("audit.loss", group=name, lost=size - kept, size=size)
        for name, size, kept in zip(slicing.names, slicing.sizes, slicing.mean.n, strict=True)
        if size > kept
    ]
    if lost:
        warnings.append(message("audit.left_out_no_value", groups=lost))
    return warnings


def _has_extremes(value: np.ndarray) -> bool:
    """Whether one value in a hundred makes up most of the spread."""
    if len(value) < 100 or len(np.unique(value)) <= 2:
        return False
    squares = np.sort((value - value.mean()) ** 2)
    return bool(squares[-(len(value) // 100) :].sum() > 0.5 * squares.sum() > 0)
