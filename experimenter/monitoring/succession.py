"""Whether the release in service still stands while the team prepares its successor.

From then on, the gates of Development and Deployment describe the successor. So the release is judged by
the project as it stood just before, and by whatever has been learned since about the system as a whole.
"""

from collections.abc import Iterator

from experimenter import candidate
from experimenter import selectors as experiments
from experimenter.models import DatasetVersion, Nomination
from experimenter.monitoring import selectors
from experimenter.monitoring.models import Alert
from fairbridge.selectors import classification, evaluation
from fbd_engine import gates, past
from fbd_engine.core.messages import Message, message
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.models import AuditEvent, Cycle, Decision, Release, Review, Waiver

_MOST_CAUSES = 5


def begun_at(cycle: Cycle, release: Release) -> int | None:
    """The event with which work on a successor began: other data, another run, or a new cycle."""
    if release.cycle_id == cycle.pk:
        return _begun_in(cycle, release)
    closed = AuditEvent.objects.filter(chain=cycle.project_id, action="cycle.closed", seq__gt=release.seq)
    return _begun_in(release.cycle, release) or closed.values_list("seq", flat=True).first()


def _begun_in(cycle: Cycle, release: Release) -> int | None:
    nominations = list(Nomination.objects.filter(cycle=cycle, seq__gt=release.seq))
    run = candidate.released(release).run
    if run and any(each.run_id == run.pk and each.withdrawn_as for each in nominations):
        # Taking back the released run's own test prepares nothing.
        return None
    events = []
    if nominations and (run is None or nominations[-1].run_id != run.pk):
        events += [each.seq for each in nominations if run is None or each.run_id != run.pk]
    # The same file with other roles is no new data. It says that the released test was read wrongly.
    if run and experiments.newest_version(cycle, run.dataset).upload.sha256 != run.dataset.upload.sha256:
        later = DatasetVersion.objects.filter(
            cycle=cycle, upload__lineage=run.dataset.upload.lineage, seq__gt=release.seq
        )
        events += later.exclude(upload__sha256=run.dataset.upload.sha256).values_list("seq", flat=True)
    return min(events, default=None)


def against_approvals(cycle: Cycle, phases: tuple[Phase, ...] = BEFORE_RELEASE) -> Iterator[Message]:
    for phase in phases:
        gate, name = gates.gate(cycle, phase), message("evidence.phase", phase=phase.value)
        if gate.is_stale:
            causes = [str(cause.label) for cause in gate.changes or gate.blockers][:_MOST_CAUSES]
            yield message("monitoring.approval_lapsed", phase=name, causes="; ".join(causes))
        elif not gate.is_approved:
            yield message("monitoring.not_approved", phase=name, cycle=cycle.number)


def against_predecessor(cycle: Cycle, release: Release, begun: int) -> list[Message]:
    """Why the release must not ship, now that its successor has been in preparation since that event."""
    own = cycle if release.cycle_id == cycle.pk else release.cycle
    reasons = list(against_approvals(own, (Phase.SCOPING, Phase.RISK)))
    risk = gates.gate(own, Phase.RISK).approval
    if not reasons and risk and risk.seq > release.seq:
        reasons.append(message("monitoring.other_terms"))
    if not reasons:
        reasons = _as_it_stood(cycle, begun - 1)
    if classification(cycle).risk == "prohibited":
        reasons.append(message("monitoring.now_prohibited"))
    if evaluation(cycle).given.get("unmitigable_harm") is True:
        reasons.append(message("monitoring.unmitigable_harm"))
    return reasons + list(_left_unanswered(cycle, release))


def _as_it_stood(cycle: Cycle, seq: int) -> list[Message]:
    """By today's date, so that a waiver still ends."""
    project = cycle.project
    with past.rewound(project, past.state_after(project, seq), seq, cycle.today) as then:
        reasons = list(against_approvals(then))
        if not reasons and not gates.is_released(then):
            reasons.append(message("monitoring.not_released"))
    return reasons


def _left_unanswered(cycle: Cycle, release: Release) -> Iterator[Message]:
    """To answer a broken limit with a new cycle is not to accept it in the release that broke it."""
    ended = Review.objects.filter(
        cycle__project=cycle.project, approved=True, submission__phase=Phase.REEVALUATION
    ).select_related("submission")
    continued = Decision.objects.filter(cycle__project=cycle.project, outcome=Decision.Outcome.CONTINUE)
    keys = {str(key) for key in continued.values_list("pk", flat=True)}
    kept = [review for review in ended if review.submission.manifest["decision"]["record"] in keys]
    told = selectors.breaches(cycle.project)
    alerts = selectors.founded_alerts().filter(
        cycle__project=cycle.project, kind=Alert.Kind.FAIRNESS, seq__gt=kept[-1].seq if kept else 0
    )
    for alert in alerts.select_related("release"):
        if alert not in told and candidate.identity(alert.release) == candidate.identity(release):
            yield message("monitoring.breach_unaccepted", title=alert.title, finding=alert.said)
    if kept and kept[-1].seq > release.seq and kept[-1] != ended.last():
        manifest = kept[-1].submission.manifest
        waived = [item["record"] for key, item in manifest.items() if key.startswith("waiver.")]
        for waiver in Waiver.objects.filter(pk__in=waived, expires__lt=cycle.today):
            yield message("monitoring.waiver_ended", day=str(waiver.expires), finding=waiver.finding)
