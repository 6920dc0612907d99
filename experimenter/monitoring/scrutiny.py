"""What a correction does to alerts and verdicts, and so whether the team may make it alone."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date

from experimenter.core.monitoring.results import PeriodSummary
from experimenter.core.stats.results import Check
from experimenter.monitoring import dashboard, selectors
from experimenter.monitoring.models import Alert, Batch
from experimenter.monitoring.series import Series
from fbd_engine import progress
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.verdicts import Verdict
from fbd_engine.models import Project

Place = tuple[Series, date]
Figures = dict[Place, PeriodSummary]


def figures(project: Project) -> Figures:
    return {(row.series, row.start): row.summary for row in dashboard.rows(project)}


@dataclass(frozen=True)
class Effect:
    batch: Batch
    #: The periods that lost rows or outcomes.
    places: Collection[Place]
    before: Figures
    after: Figures

    def alerts(self) -> list[Alert]:
        """Those that the batch raised, or helped to raise."""
        raised = selectors.alerts(self.batch.cycle.project).exclude(kind=Alert.Kind.SILENCE)
        return [alert for alert in raised if not alert.is_void and self._led_to(alert)]

    def _led_to(self, alert: Alert) -> bool:
        found_at = [alert.seq, *(action.seq for action in alert.actions.all() if action.addition)]
        if max(found_at) < self.batch.seq:
            return False
        is_in_place = any((Series(alert.release), start) in self.places for start in alert.periods)
        return is_in_place or not self._shown(alert, self.before) <= self._shown(alert, self.after)

    def unfounded(self) -> list[Alert]:
        """Those of `alerts` whose every cause is gone."""
        return [alert for alert in self.alerts() if not self._shown(alert, self.after)]

    def _shown(self, alert: Alert, figures: Figures) -> set[str]:
        """Its causes, in any period with no earlier alert, since it may have kept another back."""
        earlier = selectors.founded_alerts().filter(release=alert.release, seq__lt=alert.seq)
        told = {(start, cause) for each in earlier for start in each.periods for cause in each.causes}
        found = {
            (start, signal.key if alert.kind == Alert.Kind.DRIFT else alert.key)
            for (series, start), summary in figures.items()
            if series.release == alert.release
            for signal in summary.alerts
            if alert.covers(signal)
        }
        return {cause for _start, cause in found - told}

    def concerns(self) -> Iterator[Message]:
        if alerts := self.alerts():
            yield message("monitoring.raised_alerts", alerts=[alert.title for alert in alerts])
        was = {place: _checks(self.before[place]) for place in sorted(self.places, key=lambda each: each[1])}
        if beyond := [place for place in was if any(map(_is_beyond, was[place].values()))]:
            yield message("monitoring.beyond_limit", periods=_names(beyond))
        if passing := [place for place in was if place not in beyond and self._comes_to_pass(place)]:
            yield message("monitoring.would_pass", periods=_names(passing))
        if self.batch.generated:
            yield message("monitoring.was_generated")
        review = progress.last_reevaluated(self.batch.cycle.project)
        if review and review.seq > self.batch.seq:
            yield message("monitoring.was_reviewed")

    def _comes_to_pass(self, place: Place) -> bool:
        return place in self.after and not _passed(self.after[place]) <= _passed(self.before[place])


def _checks(summary: PeriodSummary) -> dict[tuple[str, ...], Check]:
    return {(check.metric, *each.by): check for each in summary.groupings for check in each.checks}


def _passed(summary: PeriodSummary) -> set[tuple[str, ...]]:
    return {key for key, check in _checks(summary).items() if check.verdict == Verdict.PASS}


def _is_beyond(check: Check) -> bool:
    """By the measured figure alone, which is no verdict, but is what one might wish to hide."""
    if check.limit is None or check.value is None:
        return check.verdict == Verdict.FAIL
    return check.value < check.limit if METRICS[check.metric].is_ratio else check.value > check.limit


def _names(places: list[Place]) -> list[Message]:
    return [series.period_name(start) for series, start in places]
