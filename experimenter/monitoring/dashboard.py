"""The periods of every release, as a table and as charts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from django.utils.translation import gettext as _

from experimenter.core.monitoring import periods
from experimenter.core.monitoring.results import PeriodSummary
from experimenter.core.observations.naming import named
from experimenter.core.reports.monitoring import PeriodRow, periods_table
from experimenter.core.reports.plots import Mark
from experimenter.core.reports.timelines import DrawnAlert, DrawnPeriod, Timelines
from experimenter.core.stats.results import Doubt
from experimenter.monitoring import selectors
from experimenter.monitoring.models import Reading
from experimenter.monitoring.series import Series, all_series
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.verdicts import Verdict
from fbd_engine.models import Project


@dataclass(frozen=True)
class Row:
    series: Series
    start: date
    ended: bool
    #: Read only for the rows that are shown.
    stored: object

    @cached_property
    def summary(self) -> PeriodSummary:
        return PeriodSummary.model_validate(self.stored)

    @cached_property
    def shown(self) -> PeriodSummary:
        """With the team's names for its groups, in the reader's language."""
        terms = self.series.terms
        return named(self.summary, terms.group_names, terms.sensitive)


def rows(project: Project) -> list[Row]:
    """Oldest first."""
    assessed = [
        Row(series, start, ended, figures)
        for series in all_series(project)
        for start, ended, figures in series.periods.values_list("start", "ended", "figures")
        if figures
    ]
    return sorted(assessed, key=lambda row: row.start)


def latest_doubts(series: Series) -> tuple[list[Doubt], list[Doubt]]:
    """Those in the latest verdicts, and those that version 0.1.0 did not raise when it gave them."""
    reading = Reading.objects.filter(release=series.release).last()
    findings = reading.findings if reading else []
    passed = series.periods.filter(
        start__in=[each.start for each in findings if each.verdict == Verdict.PASS]
    )
    raised = [doubt for finding in findings for doubt in finding.doubts]
    unraised = [doubt for period in passed.defer("memory") for doubt in series.unraised_doubts(period)]
    return _once(raised), _once(unraised)


def _once(doubts: list[Doubt]) -> list[Doubt]:
    return [doubt for position, doubt in enumerate(doubts) if doubt not in doubts[:position]]


def table(project: Project, shown: Sequence[Row]) -> Block:
    listed, links = [], []
    for row in shown:
        number, name = row.series.release.number, row.series.period_name(row.start, ended=row.ended)
        release = _("Release {number}").format(number=number)
        listed.append(PeriodRow(blocks.cell(str(name), release), row.shown))
        links.append(project.url("period", number, row.start.isoformat()))
    return blocks.with_links(periods_table(listed), links)


def charts(project: Project, shown: Sequence[Row]) -> list[Block]:
    drawn = [
        DrawnPeriod(row.start, periods.following(row.start, row.series.every), row.shown, row.series.terms)
        for row in shown
    ]
    alerts = [
        DrawnAlert(alert.period, alert.kind, alert.key, str(alert.title))
        for alert in selectors.alerts(project)
        if alert.period >= shown[0].start and not alert.is_void
    ]
    return Timelines(drawn, alerts, list(_releases(project, shown[0]))).blocks()


def _releases(project: Project, first: Row) -> Iterator[Mark]:
    for release in selectors.releases(project):
        day = release.created.date()
        if release.number == 1:
            if first.series.release != release:
                continue
            # A system can have been in use, and logged, before its first release was recorded here.
            day = min(day, first.start)
        if day >= first.start:
            yield Mark(day=day.toordinal(), label=_("Release {number}").format(number=release.number))
