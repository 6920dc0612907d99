"""The terms on which a release's live decisions are read and judged."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from experimenter.candidate import Candidate, identity, released
from experimenter.core.monitoring import periods
from experimenter.core.monitoring.baseline import Baseline
from experimenter.core.monitoring.counts import Counts, together
from experimenter.core.monitoring.findings import finding_of, findings_of
from experimenter.core.monitoring.results import Findings, Summary
from experimenter.core.monitoring.rows import Columns
from experimenter.core.monitoring.summary import summary_of
from experimenter.core.monitoring.tallies import TALLIES, tally_for
from experimenter.core.monitoring.terms import Terms
from experimenter.core.observations.roles import Roles
from experimenter.core.observations.shaping import as_shaped
from experimenter.core.stats.results import Doubt
from experimenter.models import Run
from experimenter.monitoring import candidates, selectors
from experimenter.monitoring.models import Feed, MonitoringPlan, Period, ReleaseBaseline, Shadow
from experimenter.monitoring.repeats import repeated
from experimenter.monitoring.results import FeedColumns, LiveFindings
from fbd_engine.core.errors import Blocked
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.verdicts import Verdict
from fbd_engine.models import Project, Release

#: By output, the fields of a feed that name its results and what goes with them.
_RESULT_COLUMNS = {
    "decision": ("decision", "score", "outcome"),
    "number": ("value", "actual", "cluster"),
    "ranking": ("rank", "ranking", "cluster"),
}
RESULT_COLUMNS = ("decision", "score", "outcome", "value", "actual", "rank", "ranking", "cluster")


def obstacle(run: Run | None) -> str | None:
    """Why the live decisions of a release with this run, or with none, cannot be checked here."""
    if run is None:
        return _(
            "This system was not tested here, so there is no result to compare its live decisions with. "
            "Review it on schedule, and record any complaint or failure as an incident."
        )
    if run.dataset.as_roles().output in TALLIES:
        return None
    return _(
        "This system's results cannot be sent in batches. Test it again on schedule, and record any failure "
        "as an incident."
    )


def not_monitored(run: Run) -> list[str]:
    """The names of the plan's limits that only a test set can show."""
    if obstacle(run):
        return []
    watched = tally_for(run.dataset.as_roles().output).metrics
    limited = (metric for metric, limit in run.plan.limits.items() if limit is not None)
    return [METRICS[metric].label for metric in limited if metric not in watched]


def is_measured(run: Run | None) -> bool:
    """Whether it gives numbers or places, which pages call results and not decisions."""
    return run is not None and run.plan.output in ("number", "ranking")


def schedule_in_words(plan: MonitoringPlan, run: Run | None) -> str:
    """It promises no check or alert that the product cannot make for this run."""
    return str(schedule_of(plan, run))


def schedule_of(plan: MonitoringPlan, run: Run | None) -> Message:
    if repeats := repeated(run):
        return repeats.schedule(plan)
    return plan.schedule(is_automatic=not obstacle(run), is_measured=is_measured(run))


@dataclass(frozen=True)
class Series:
    """Releases in a row with the same run and period share one, so that a new document wipes no evidence."""

    #: The first of them.
    release: Release

    @classmethod
    def of(cls, release: Release) -> "Series":
        first = release
        for earlier in selectors.releases(release.cycle.project).filter(number__lt=release.number).reverse():
            if identity(earlier) != identity(release):
                break
            if selectors.released_monitoring_plan(earlier).every != cls(release).every:
                break
            first = earlier
        return cls(first)

    @property
    def project(self) -> Project:
        return self.release.cycle.project

    @property
    def previous(self) -> "Series | None":
        earlier = selectors.releases(self.project).filter(number__lt=self.release.number).last()
        return Series.of(earlier) if earlier else None

    @cached_property
    def candidate(self) -> Candidate:
        return released(self.release)

    @property
    def is_measured(self) -> bool:
        return is_measured(self.candidate.run)

    @property
    def obstacle(self) -> str | None:
        return obstacle(self.candidate.run)

    @property
    def run(self) -> Run:
        """For whatever needs one. The rest ask `candidate`."""
        if self.candidate.run is None:
            raise Blocked(str(self.obstacle))
        return self.candidate.run

    @cached_property
    def every(self) -> str:
        return selectors.released_monitoring_plan(self.release).every

    @cached_property
    def _stored_baseline(self) -> ReleaseBaseline | None:
        """Version 0.1.0 released numbers and rankings with none. They get one when live data is set up."""
        released = ReleaseBaseline.objects.get(pk=self.release.manifest["baseline"]["record"])
        return released if released.content else ReleaseBaseline.objects.filter(run=self.run).first()

    @property
    def has_baseline(self) -> bool:
        return not self.obstacle and self._stored_baseline is not None

    @cached_property
    def measured(self) -> ReleaseBaseline:
        """Unsaved, unless the series `has_baseline`."""
        if problem := self.obstacle:
            raise Blocked(problem)
        if (record := self._stored_baseline) is None:
            record = candidates.baseline_of(self.run)
            record.run = self.run
        return record

    @cached_property
    def baseline(self) -> Baseline:
        return Baseline.model_validate(self.measured.content)

    @cached_property
    def terms(self) -> Terms:
        plan, dataset = self.run.plan, self.run.dataset
        watched = plan.limits if self.obstacle else tally_for(dataset.as_roles().output).metrics
        return Terms(
            sensitive=[dataset.grounds[key] for key in plan.tested_grounds if key in dataset.grounds],
            limits={metric: limit for metric, limit in plan.limits.items() if metric in watched},
            words=dataset.words,
            group_names=dataset.group_names,
            unknown_apart=bool(dataset.roles.get("unknown")),
        )

    @cached_property
    def feed(self) -> FeedColumns:
        """A new release carries on with the last one's ids and times, so that a pipeline keeps working."""
        feeds = Feed.objects.filter(cycle__project=self.project, release__number__lte=self.release.number)
        last = feeds.order_by("release__number", "seq").last()
        released = FeedColumns(id="", time="", **self.measured.columns)
        if last is None:
            return released
        earlier = FeedColumns.model_validate(last.columns)
        if last.release_id == self.release.pk:
            return earlier
        carried = {"id", "time"}
        if self.run.learner and earlier.decision:
            carried |= {"decision", "favourable_decision", "unfavourable_decision"}
        if self.run.learner and earlier.value and released.value:
            carried.add("value")
        return released.model_copy(update=earlier.model_dump(include=carried))

    @property
    def result_columns(self) -> list[str]:
        """Those of `RESULT_COLUMNS` that its feed can name."""
        lacking = {"score": not self.baseline.score_range, "actual": not self.measured.columns.get("actual")}
        return [name for name in _RESULT_COLUMNS[self.baseline.output] if not lacking.get(name)]

    @property
    def kept_columns(self) -> list[str]:
        """Its feed must name these. Without lists or clusters, a period would seem surer than it is."""
        return [name for name in ("value", "rank", "ranking", "cluster") if self.measured.columns.get(name)]

    @property
    def is_connected(self) -> bool:
        return Feed.objects.filter(cycle__project=self.project).exists()

    @property
    def has_generated_rows(self) -> bool:
        batches = selectors.counted_batches(self.project).filter(
            generated=True, release__number__gte=self.release.number
        )
        return batches.exists()

    @cached_property
    def tested_roles(self) -> Roles:
        return self.run.dataset.as_roles().only(self.terms.sensitive)

    def shaping(self, feed: FeedColumns) -> Roles:
        """How a batch is shaped. It holds totals for as long as the feed's decision is their column."""
        roles = replace(self.tested_roles, weight=feed.weight or None)
        if feed.decision != as_shaped(roles).decision:
            roles = replace(roles, selected=None, not_selected=None)
        return replace(roles, where={}) if feed.every_row else roles

    @property
    def needed(self) -> list[str]:
        """The columns that every batch of decisions needs under the test's names."""
        roles = self.shaping(self.feed)
        grouped = [name for name in (*roles.sensitive, *roles.given) if name not in roles.probability]
        totals = [roles.count, roles.selected, roles.not_selected] if roles.has_totals else []
        return [name for name in dict.fromkeys([*grouped, *roles.sources, *roles.where, *totals]) if name]

    def columns(self, feed: FeedColumns | None = None) -> Columns:
        feed = feed or self.feed
        results: dict[str, Any] = {name: getattr(feed, name) or None for name in RESULT_COLUMNS}
        roles = replace(
            as_shaped(self.tested_roles),
            weight=feed.weight or None,
            **results,
            # What only a test set has.
            versus=None,
            pair=None,
            template=None,
            favourable=feed.favourable,
            favourable_decision=feed.favourable_decision,
            lower_is_favourable=self.measured.lower_is_favourable,
            count=None,
        )
        return Columns(
            roles, feed.unfavourable_decision, feed.unfavourable, feed.time or None, feed.id or None
        )

    @property
    def shadow(self) -> Shadow | None:
        return self.shadow_before(None)

    def shadow_before(self, seq: int | None) -> Shadow | None:
        """At the time of that event, or else now."""
        shadows = Shadow.objects.filter(release=self.release)
        last = (shadows.filter(seq__lt=seq) if seq else shadows).last()
        return last if last and (last.column or last.run_id) else None

    @property
    def periods(self) -> QuerySet[Period]:
        return Period.objects.filter(release=self.release)

    def period_name(self, start: date, *, ended: bool = True) -> Message:
        name = periods.name(start, self.every)
        return name if ended else message("monitoring.so_far", period=name)

    def _since(self, day: date | None) -> QuerySet[Period]:
        return self.periods.filter(start__gte=periods.start_of(day, self.every)) if day else self.periods

    def total(self, since: date | None = None) -> Counts:
        """All periods together, or those that had not ended by ``since``."""
        stored = self._since(since).values_list("counts", flat=True).iterator()
        return together(map(Counts.from_dict, stored))

    def together(self, since: date | None = None) -> Summary | None:
        """The figures of `total`, if it has any rows."""
        if not (total := self.total(since)).people:
            return None
        return summary_of(total, self.terms, self.baseline)

    def unraised_doubts(self, period: Period) -> list[Doubt]:
        """Those that today's rules have of a period in which version 0.1.0 passed a limit."""
        summary = period.summary
        passed = any(check.verdict == Verdict.PASS for each in summary.groupings for check in each.checks)
        if summary.doubts is not None or summary.verdict == Verdict.FAIL or not passed:
            return []
        return summary_of(Counts.from_dict(period.counts), self.terms, self.baseline).doubts or []

    @property
    def tested(self) -> Findings:
        if self.candidate.run is None:
            return Findings(accuracy=None, findings=[])
        limited = [metric for metric, limit in self.run.plan.limits.items() if limit is not None]
        return findings_of(self.run.audit, limited, self.terms)

    def live_findings(self, summary: Summary, since: date | None = None) -> LiveFindings:
        """For what `together` gives. Good periods cannot dilute one that failed."""
        failed = self._since(since).filter(failed=True).only("start", "figures")
        failures = {period.start: period.summary.failed_metrics for period in failed}
        findings = []
        for metric in self.terms.limited:
            finding = finding_of(summary, metric, self.terms)
            if names := [self.period_name(start) for start in failures if metric in failures[start]]:
                broken = message("monitoring.broken_in", periods=names, finding=finding.finding)
                finding = finding.model_copy(update={"verdict": Verdict.FAIL, "finding": broken})
            findings.append(finding)
        return LiveFindings(n=summary.n, accuracy=summary.overall.get("accuracy"), findings=findings)


def all_series(project: Project) -> list[Series]:
    return list(dict.fromkeys(Series.of(release) for release in selectors.releases(project)))
