"""Periods as charts: the gaps, accuracy, drift and the mix of groups over time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from experimenter.core.monitoring import drift
from experimenter.core.monitoring.breaches import breach_key
from experimenter.core.monitoring.results import PeriodSummary
from experimenter.core.monitoring.terms import Terms
from experimenter.core.reports.plots import MOST_LINES, Mark, Point, Timeline
from experimenter.core.stats.results import Check, Figure
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.language import gettext as _
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.verdicts import Verdict

_MOST_FEATURES = 4
#: A multiple can be infinite, so it is drawn only up to this many times its limit.
_MOST_TIMES = 8


@dataclass(frozen=True)
class DrawnPeriod:
    start: date
    #: The next period's start.
    end: date
    summary: PeriodSummary
    terms: Terms

    def point(self, value: float) -> Point:
        return Point(start=self.start.toordinal(), end=self.end.toordinal(), value=value)

    def with_band(self, figure: Figure | Check, limit: float | None = None) -> list[Point]:
        """Empty if the figure is undefined."""
        if isinstance(figure, Check) and METRICS[figure.metric].comparison == "multiple" and figure.low:
            top = _top(figure)
            value, low, high = (min(end or top, top) for end in (figure.value, figure.low, figure.high))
            return [self.point(value) | {"low": low, "high": high, "limit": limit}]
        if figure.value is None:
            return []
        return [self.point(figure.value) | {"low": figure.low, "high": figure.high, "limit": limit}]


def _top(check: Check) -> float:
    return _MOST_TIMES * (check.limit or 1)


@dataclass(frozen=True)
class DrawnAlert:
    #: The first day of its period.
    period: date
    kind: str
    #: Its signal's key.
    key: str
    title: str


@dataclass(frozen=True)
class Timelines:
    #: Oldest first, and at least one.
    periods: Sequence[DrawnPeriod]
    alerts: Sequence[DrawnAlert]
    releases: Sequence[Mark] = ()

    def blocks(self) -> list[Block]:
        judged, reported = self.gaps()
        note = _(
            "The line is the gap that was measured, and the band is where the true gap probably lay in that "
            "period. An alert rests on the evidence of all periods so far. Groups of under 30 rows are "
            "tested too, but drawn only where they alone break a limit, or there are no two larger groups."
        )
        # One with an alert on it matters most.
        judged.sort(key=lambda chart: not chart["chart"].get("alerts"))
        gaps = [
            *judged[:1],
            blocks.fold(_("How to read this chart"), [blocks.note(note)] if judged else []),
            blocks.fold(_("The other limits and groups"), judged[1:]),
            blocks.fold(_("The metrics that have no limit"), reported),
        ]
        context = [*self._accuracy(), *self._drift(), *self._shares()]
        return [
            blocks.section(_("Gaps over time"), gaps),
            blocks.folded(blocks.section(_("The cases over time"), context)),
        ]

    def gaps(self) -> tuple[list[Block], list[Block]]:
        """Those with a limit, by ground and by any combination that did not pass. Then those without."""
        checks: dict[tuple[str, tuple[str, ...]], list[tuple[DrawnPeriod, Check]]] = defaultdict(list)
        for period in self.periods:
            for grouping in period.summary.groupings:
                for check in grouping.checks:
                    checks[check.metric, tuple(grouping.by)].append((period, check))
        judged, reported = list[Block](), list[Block]()
        for (metric, by), history in checks.items():
            live = [point for period, check in history for point in period.with_band(check, check.limit)]
            alerts = [alert for alert in self.alerts if alert.key == breach_key(metric, by)]
            is_doubted = any(check.verdict not in (Verdict.PASS, None) for _period, check in history)
            if not live or (len(by) > 1 and not alerts and not is_doubted):
                continue
            if METRICS[metric].is_ratio:
                title, unit = _("{metric}, by {columns}: lowest ratio"), None
            elif METRICS[metric].comparison == "multiple":
                title, unit = _("{metric}, by {columns}: highest ratio, drawn up to {top:g}"), None
            elif METRICS[metric].unit == "deviations":
                title, unit = _("{metric}, by {columns}: largest gap, in standard deviations"), None
            elif METRICS[metric].unit == "own":
                title, unit = _("{metric}, by {columns}: largest gap"), None
            else:
                title, unit = _("{metric}, by {columns}: largest gap, in points"), ""
            latest, last = history[-1]
            title = title.format(metric=latest.terms.label(metric), columns=" × ".join(by), top=_top(last))
            chart = self._chart(title, {_("Live"): live} | self._shadowed(metric, by), alerts, unit)
            (judged if any(point["limit"] is not None for point in live) else reported).append(chart)
        return judged, reported

    def _shadowed(self, metric: str, by: tuple[str, ...]) -> dict[str, list[Point]]:
        lines: dict[str, list[Point]] = defaultdict(list)
        for period in self.periods:
            for name, shadow in period.summary.shadows.items():
                for grouping in shadow.candidate.groupings:
                    for check in grouping.checks:
                        if (check.metric, tuple(grouping.by)) == (metric, by):
                            lines[name] += [period.point(point["value"]) for point in period.with_band(check)]
        return {name: points for name, points in lines.items() if points}

    def _accuracy(self) -> Iterator[Block]:
        for rate, title, unit in (
            ("accuracy", _("Accuracy, where the outcome is known"), "%"),
            ("actual_over_expected", _("Actual over expected, where the actual value is known"), None),
            ("mean_absolute_error", _("Mean absolute error, where the actual value is known"), None),
        ):
            known = (period for period in self.periods if rate in period.summary.overall)
            if points := [point for each in known for point in each.with_band(each.summary.overall[rate])]:
                yield self._chart(title, {_("Live"): points}, [], unit)

    def _drift(self) -> Iterator[Block]:
        lines: dict[str, list[Point]] = defaultdict(list)
        for period in self.periods:
            for moved in period.summary.drift:
                if moved.group is None:
                    lines[str(moved.feature)].append(period.point(moved.distance) | {"limit": drift.SIZE})
        furthest = sorted(lines, key=lambda name: -max(point["value"] for point in lines[name]))
        title = _("Drift: how far the cases have moved since testing")
        alerts = [alert for alert in self.alerts if alert.kind == "drift"]
        if furthest:
            yield self._chart(title, {name: lines[name] for name in furthest[:_MOST_FEATURES]}, alerts, "%")

    def _shares(self) -> Iterator[Block]:
        points: dict[tuple[str, str], list[Point]] = defaultdict(list)
        sizes: dict[str, Counter[str]] = defaultdict(Counter)
        for period in self.periods:
            for grouping in period.summary.singles:
                for name, group in zip(grouping.names, grouping.groups, strict=True):
                    points[grouping.title, name].append(period.point(group.n / period.summary.n))
                    sizes[grouping.title][name] += group.n
        for column, groups in sizes.items():
            lines = {name: points[column, name] for name, _size in groups.most_common(MOST_LINES)}
            alerts = [
                alert
                for alert in self.alerts
                if alert.kind == "silence" or alert.key.startswith(f"new_group:{column}:")
            ]
            yield self._chart(
                _("Shares of the groups, by {column}").format(column=column), lines, alerts, "%"
            )

    def _chart(
        self, title: str, lines: Mapping[str, list[Point]], alerts: list[DrawnAlert], unit: str | None
    ) -> Block:
        ends = {period.start.toordinal(): period.end.toordinal() for period in self.periods}
        marks = []
        for alert in alerts:
            start = alert.period.toordinal()
            marks.append(Mark(day=(start + ends.get(start, start)) // 2, label=alert.title))
        chart = Timeline(
            title=title,
            lines=list(lines.items()),
            starts=list(ends),
            last=max(ends.values()),
            releases=list(self.releases),
            alerts=marks,
            unit=unit,
        )
        return blocks.chart(chart, "timeline")
