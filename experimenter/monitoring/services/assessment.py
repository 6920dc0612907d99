"""Brings the periods' figures up to date with their counts, and raises the alerts that follow."""

import logging
from datetime import date
from functools import partial

from django.utils import timezone
from django.utils.translation import gettext as _

from experimenter.core.monitoring import episodes, periods
from experimenter.core.monitoring.counts import Counts
from experimenter.core.monitoring.findings import finding_of
from experimenter.core.monitoring.results import Signal
from experimenter.core.monitoring.watch import Memory, Watch
from experimenter.core.observations.naming import named_to_store
from experimenter.monitoring import selectors
from experimenter.monitoring.models import Alert, Period, Reading
from experimenter.monitoring.models.alerts import Addition
from experimenter.monitoring.results import PeriodFinding
from experimenter.monitoring.seals import Sealer
from experimenter.monitoring.series import Series, all_series
from experimenter.monitoring.services import alerts
from fbd_engine.core import verdicts
from fbd_engine.core.errors import Blocked
from fbd_engine.core.messages import message
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.phases import Phase
from fbd_engine.models import Cycle, Project
from fbd_engine.services import ledger

logger = logging.getLogger(__name__)


def try_to_assess(project: Project) -> None:
    """For a batch that is already stored, and so must be acknowledged. The schedule tries again."""
    try:
        assess(project)
    except Exception:
        logger.exception("The live decisions of %s could not be assessed", project.slug)


def assess(project: Project) -> None:
    """Safe to call at any time, from anywhere."""
    for series in all_series(project):
        running = periods.start_of(timezone.localdate(), series.every)
        starts = series.periods.values_list("start", flat=True)
        first_stale = starts.filter(stale=True).first()
        first_over = starts.filter(ended=False, start__lt=running).first()
        if due := [start for start in (first_stale, first_over) if start]:
            _assess_from(series, min(due), running)


def _assess_from(series: Series, first: date, running: date) -> None:
    # Read first, so that whatever arrives during the work leaves its period stale.
    as_of = selectors.steps(series.project)
    withdrawn = selectors.withdrawals(series.project).count()
    before = series.periods.filter(start__lt=first).last()
    if (before and not before.memory) or series.periods.filter(stale=True, start__lt=first).exists():
        assess(series.project)
        return
    sealer = Sealer(series.project)
    if before:
        _require_sealed(before, sealer)
    memory = Memory.loads(before.memory) if before else Memory()
    watch, results = Watch(series.terms, series.baseline, memory), []
    for period in series.periods.filter(start__gte=first).iterator():
        _require_sealed(period, sealer)
        look = period.looks if period.start >= running else None
        summary = watch.step(Counts.from_dict(period.counts), look=look)
        results.append((period.pk, summary, watch.memory.dumps(), look is None))
    with ledger.locked(series.project) as cycle:
        if selectors.withdrawals(series.project).count() != withdrawn:
            # A withdrawal judges all periods again, and may have deleted some.
            return
        stored = (
            series.periods.filter(start__gte=first).only("start", "assessed", "ended", "reported").in_bulk()
        )
        due, news = [], list[episodes.News]()
        for pk, summary, remembered, ended in results:
            period = stored[pk]
            if period.assessed > as_of or (period.assessed == as_of and period.ended and not ended):
                continue
            due.append((pk, summary, remembered, ended))
            news += episodes.news_in(period.start, summary.alerts, partial(_is_news, period=period))
        # Before the periods are sealed, since a seal names the trail's head.
        if cycle.is_open:
            for episode in episodes.gathered(news):
                _tell(cycle, series, episode)
        for pk, summary, remembered, ended in due:
            period = Period.objects.get(pk=pk)
            _require_sealed(period, sealer)
            period.figures, period.failed = summary.stored(), summary.verdict == verdicts.Verdict.FAIL
            period.memory, period.ended = remembered, ended
            period.assessed, period.stale = as_of, period.changed > as_of
            period.reported += [each.signal.key for each in news if each.start == period.start]
            sealer.seal(period)
            period.save()
        if cycle.is_open:
            log_reading(cycle, series)


def _require_sealed(period: Period, sealer: Sealer) -> None:
    if not sealer.admit(period):
        problem = _("The totals of the period from {day} do not verify, so they cannot be judged.")
        raise Blocked(problem.format(day=period.start))


def _is_news(signal: Signal, period: Period) -> bool:
    """A breach that goes on after its alert was resolved is news. Drift that was accepted is not."""
    return signal.key not in period.reported and (signal.kind == Alert.Kind.FAIRNESS or not signal.repeat)


def forget_alert(alert: Alert) -> None:
    """For one that is void, so that its cause raises another if it comes back. The caller holds the lock."""
    sealer = Sealer(alert.cycle.project)
    for period in Series(alert.release).periods.exclude(reported=[]):
        shown = {signal.key for signal in period.summary.alerts}
        if not shown.issuperset(period.reported):
            _require_sealed(period, sealer)
            period.reported = [key for key in period.reported if key in shown]
            sealer.seal(period)
            period.save()


def _tell(cycle: Cycle, series: Series, episode: list[episodes.News]) -> None:
    own = {"release": series.release, "kind": episode[0].signal.kind}
    still_open = list(selectors.open_alerts().filter(**own).prefetch_related("actions"))
    founded = list(selectors.founded_alerts().filter(**own).prefetch_related("actions"))

    def is_told(news: episodes.News) -> bool:
        # Late rows can move a signal to an earlier period, which makes it no newer.
        no_older = [alert for alert in founded if max(alert.periods) >= news.start]
        return any(alert.covers(news.signal) for alert in [*still_open, *no_older])

    if not (untold := [news for news in episode if not is_told(news)]):
        return
    first, causes = untold[0], episodes.causes_of(untold)
    finding = named_to_store(
        episodes.finding_of(untold, series.period_name), series.terms.group_names, series.terms.sensitive
    )
    for alert in reversed(still_open):
        if first.joins(alert.period, alert.causes):
            later = message("monitoring.later", **finding.values)
            alerts.widen(cycle, alert, Addition(period=first.start, causes=causes, finding=later))
            return
    figures = first.signal.figures.model_copy(update={"causes": causes if len(causes) > 1 else None})
    alerts.raise_alert(
        cycle,
        Alert(**own, key=causes[0], period=first.start, finding=finding.stored(), figures=figures.stored()),
    )


def log_reading(cycle: Cycle, series: Series) -> None:
    """Outcomes come late, so a metric that needs them is read from the last period that has any."""
    assessed = series.periods.exclude(assessed=0).only("start", "figures", "ended")
    latest, last = assessed.last(), Reading.objects.filter(release=series.release).last()
    if latest is None:
        if last and last.results:
            nothing = Reading(release=series.release, results=[])
            ledger.log(cycle, None, "reading.emptied", nothing, phase=Phase.MONITORING)
        return
    known, findings = assessed.filter(has_outcomes=True).last() or latest, []
    for metric in series.terms.limited:
        period = known if METRICS[metric].comes_late else latest
        finding = finding_of(period.summary, metric, series.terms)
        name = series.period_name(period.start, ended=period.ended)
        findings.append(PeriodFinding(**dict(finding), start=period.start, period=name))
    verdict = verdicts.worst(finding.verdict for finding in findings)
    if verdict and not (last and last.findings == findings):
        reading = Reading(release=series.release, results=[finding.stored() for finding in findings])
        ledger.log(
            cycle, None, "reading.finished", reading, verdict=verdicts.NAMES[verdict], phase=Phase.MONITORING
        )
