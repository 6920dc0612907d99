"""Repeats a released probe on its schedule, since a hosted model changes without notice."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from experimenter.candidate import released
from experimenter.core.monitoring import periods
from experimenter.core.monitoring.findings import finding_of
from experimenter.core.monitoring.results import LimitFinding, SignalFigures
from experimenter.core.stats.results import AuditResult, Estimate
from experimenter.models import Run
from experimenter.monitoring import responsibility
from experimenter.monitoring import selectors as monitoring
from experimenter.monitoring.models import Alert, MonitoringPlan
from experimenter.monitoring.series import Series
from experimenter.monitoring.services import alerts
from fbd_engine import access, files, progress, titles
from fbd_engine.checks import Check, Status
from fbd_engine.core.errors import Blocked
from fbd_engine.core.messages import Message, message
from fbd_engine.core.phases import Phase
from fbd_engine.core.verdicts import Verdict
from fbd_engine.manifests import choice
from fbd_engine.models import Cycle, Job, Project, Release, User
from fbd_engine.services import jobs, ledger
from synthetic.probes import selectors
from synthetic.probes.models import Probe, ProbeResult
from synthetic.probes.services import preparing

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class RepeatedProbe:
    """An `experimenter.monitoring.repeats.Repeated`."""

    run: Run
    tested: ProbeResult

    @property
    def calls(self) -> int:
        outline = self.tested.probe.outlined
        return outline.cases * outline.swaps * outline.repeats

    def schedule(self, plan: MonitoringPlan, owner: str = "") -> Message:
        if not plan.has_feed:
            return plan.schedule(owner=owner)
        return message(
            "probe.schedule" if self.tested.probe.endpoint else "probe.schedule_by_upload",
            every=choice(plan, "every"),
            calls=self.calls,
            owner=owner or plan.owner,
            days=plan.quiet_days,
            months=plan.review_months,
        )

    def audits_since(self, seq: int) -> list[AuditResult]:
        results = selectors.follow_ups(self.run, Probe.Purpose.REPEAT).filter(seq__gt=seq)
        return [result.found.audits[0] for result in results]

    def checks(self, release: Release) -> Iterator[Check]:
        latest, label = selectors.follow_ups(self.run, Probe.Purpose.REPEAT).last(), _("Repeated probe")
        link = release.cycle.project.url("phase", Phase.MONITORING)
        if files.purge_of(self.tested.probe):
            words = _("Its cases were purged, so it cannot be repeated. Probe it anew, and release again.")
            yield Check("batch", label, Status.NOT_COMPUTABLE, words, link)
        elif latest is None:
            status = (
                Status.MISSING if monitoring.released_monitoring_plan(release).has_feed else Status.UNTESTED
            )
            words = _("The probe has not been repeated since the release.")
            yield Check("batch", label, status, words, self.tested.probe.url, _("Open the probe"))
        for limit in _findings(latest, release) if latest else []:
            assert latest is not None
            day = str(latest.created.date())
            words = str(message("probe.on_day", day=day, finding=limit.finding))
            key, status = f"limit.{limit.metric}", Status(str(limit.verdict))
            yield Check(key, str(limit.label), status, words, latest.probe.url, in_doubt=bool(limit.doubts))


def repeated(run: Run | None) -> RepeatedProbe | None:
    tested = selectors.behind(run)
    return RepeatedProbe(run, tested) if run and tested else None


def _findings(result: ProbeResult, release: Release) -> list[LimitFinding]:
    terms = Series.of(release).terms
    return [finding_of(result.found.audits[0], metric, terms) for metric in terms.limited]


def enqueue(cycle: Cycle, probe: Probe, actor: User | None, *, requested_by: User) -> Job:
    """A step of another service, which holds the lock. A probe that is under way is not started twice."""
    if (job := probe.job) and job.is_active:
        return job
    arguments = {"probe": str(probe.pk)}
    job = jobs.start(
        cycle,
        actor=requested_by,
        kind="probe",
        title=titles.in_english(probe),
        link=probe.url,
        arguments=arguments,
    )
    if probe.endpoint:
        sent = {"endpoint": probe.endpoint.name, "calls": probe.outlined.calls}
        ledger.log(cycle, actor, "probe.sent", subject=probe.pk, title=titles.in_english(probe), **sent)
    else:
        ledger.log(cycle, actor, "probe.answered", subject=probe.pk, title=titles.in_english(probe))
    return job


def repeat(project: Project, *, actor: User) -> Probe:
    """Prepare one now, whatever the schedule says."""
    access.require(actor, project, access.Right.EDIT)
    release = monitoring.in_service(project)
    if (watched := repeated(released(release).run)) is None:
        raise Blocked(_("The release in service was not tested by a probe."))
    return preparing.prepare_repeat(release, watched.run, watched.tested, actor=actor)


def repeat_due() -> None:
    """In `wiring.PERIODIC`."""
    probed = Cycle.objects.filter(is_open=True, project__in=ProbeResult.objects.values("cycle__project"))
    for cycle in probed.select_related("project"):
        try:
            _watch(cycle)
        except Exception:
            # One damaged project must not stop the monitoring of the others.
            logger.exception(
                "The probe of %s could not be repeated, and will be tried again", cycle.project.slug
            )


def _watch(cycle: Cycle) -> None:
    project, release = cycle.project, progress.release_in_service(cycle.project)
    watched = repeated(released(release).run) if release and not progress.suspension(release) else None
    if (
        release is None
        or watched is None
        or not (plan := monitoring.released_monitoring_plan(release)).has_feed
    ):
        return
    if _silence(cycle, release, watched, plan):
        with ledger.locked(project) as current:
            if alert := _silence(current, release, watched, plan):
                alerts.raise_alert(current, alert)
    tested, owner = watched.tested.probe, responsibility.first_owner(project)
    started = Probe.objects.filter(
        run=watched.run,
        purpose=Probe.Purpose.REPEAT,
        author=None,
        created__date__gte=periods.start_of(cycle.today, plan.every),
    )
    if (
        not tested.endpoint
        or tested.endpoint.removed
        or not owner
        or started.exists()
        or files.purge_of(tested)
    ):
        return
    with ledger.locked(project) as current:
        # Asked again under the lock, since each web server runs the schedule.
        if not started.exists():
            probe = preparing.prepare_repeat(release, watched.run, watched.tested, actor=None)
            enqueue(current, probe, None, requested_by=owner)


def _silence(cycle: Cycle, release: Release, watched: RepeatedProbe, plan: MonitoringPlan) -> Alert | None:
    """For an endpoint that fails or was removed, cases that were purged, or replies that nobody uploads."""
    series, latest = Series.of(release), selectors.follow_ups(watched.run, Probe.Purpose.REPEAT).last()
    since = max(
        record.created.date() for record in (release.changes.last() or series.release, latest) if record
    )
    own = {"release": series.release, "kind": Alert.Kind.SILENCE}
    if (cycle.today - since).days <= plan.quiet_days or Alert.objects.filter(**own, key=str(since)).exists():
        return None
    finding, start = message("probe.silent", day=str(since)), periods.start_of(cycle.today, plan.every)
    return Alert(**own, key=str(since), period=start, finding=finding.stored(), figures={})


def raise_alerts(cycle: Cycle, result: ProbeResult) -> None:
    """For a repeat that has just finished. The caller holds the lock."""
    probe = result.probe
    watched = repeated(probe.run)
    assert probe.release is not None and watched is not None
    series = Series.of(probe.release)
    raised = monitoring.alerts(cycle.project).filter(release=series.release)

    def tell(kind: str, key: str, finding: Message, metric: str | None = None) -> None:
        # A breach that goes on after its alert was resolved is news. A change that was accepted is not.
        earlier = [alert for alert in raised.filter(kind=kind, key=key) if not (metric and alert.resolution)]
        if not earlier:
            said = message("monitoring.titled", title=probe.stored_title, finding=finding)
            start, figures = (
                periods.start_of(cycle.today, series.every),
                SignalFigures(metric=metric).stored(),
            )
            own = {"release": series.release, "kind": kind, "key": key, "period": start}
            alerts.raise_alert(cycle, Alert(**own, finding=said.stored(), figures=figures))

    broken = [limit for limit in _findings(result, probe.release) if limit.verdict == Verdict.FAIL]
    # One event breaks several limits at once, and calls for one alert.
    for limit in broken[:1]:
        said = message("monitoring.judged", label=limit.label, verdict=limit.verdict, finding=limit.finding)
        tell(Alert.Kind.FAIRNESS, "probe", said, limit.metric)
    for key, finding in _changes(watched, result, is_broken=bool(broken)):
        tell(Alert.Kind.DRIFT, key, finding)


def _changes(
    watched: RepeatedProbe, result: ProbeResult, *, is_broken: bool
) -> Iterator[tuple[str, Message]]:
    tested, now = watched.tested.found, result.found
    if tested.models and (new := [name for name in now.models if name not in tested.models]):
        yield f"model {new[0]}", message("probe.other_model", names=new, tested=tested.models)
    if is_broken:
        return
    before, after = watched.run.audit, now.audits[0]
    was, is_now = before.overall["selection_rate"], after.overall["selection_rate"]
    assert isinstance(was, Estimate) and isinstance(is_now, Estimate)
    known = {doubt.key for doubt in before.doubts or []}
    if doubts := [doubt for doubt in after.doubts or [] if doubt.key not in known]:
        yield f"doubt {doubts[0].key}", doubts[0].message
    elif is_now.low > was.high or is_now.high < was.low:
        yield f"share {is_now.value:.1f}", message("probe.other_share", share=is_now.value, tested=was.value)
