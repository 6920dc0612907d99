"""Whether a pipeline may ship the project's release."""

from collections.abc import Iterator

from experimenter.candidate import model_digest, released
from experimenter.monitoring import dashboard, history, review, selectors, succession
from experimenter.monitoring.results import ShippedRelease, ShippingAnswer
from experimenter.monitoring.series import Series
from experimenter.monitoring.services import assessment
from fbd_engine import gates, integrity, progress
from fbd_engine.checks import Status
from fbd_engine.core.messages import Message, message
from fbd_engine.core.phases import Phase
from fbd_engine.endings import finished
from fbd_engine.manifests import choice
from fbd_engine.models import Cycle, Project, Release
from fbd_engine.services import ledger


def ask(project: Project, name: str | None = None, model: str | None = None) -> ShippingAnswer:
    """The answer, and a checkpoint of the trail that it follows from. ``model`` is a digest."""
    if problems := integrity.check_project(project, with_files=False)[1]:
        # Nothing else that the database says can be relied on, and a checkpoint would vouch for it.
        broken = message("monitoring.trail_broken", count=len(problems), problem=problems[0])
        return ShippingAnswer(
            ok=False, release=None, reasons=[broken], doubts=[], warnings=[], checkpoint=None
        )
    assessment.assess(project)
    with ledger.locked(project) as cycle:
        release = progress.release_in_service(project)
        begun = succession.begun_at(cycle, release) if release else None
        reasons, warnings = [message("monitoring.system_retired")], _warnings(cycle)
        if cycle.is_open:
            reasons = _reasons(cycle, release, name, begun)
        if release and model is not None:
            reasons += _against_model(release, model)
        if release and begun:
            warnings.append(message("monitoring.successor", number=release.number))
        raised, unraised = dashboard.latest_doubts(Series.of(release)) if release else ([], [])
        return ShippingAnswer(
            ok=not reasons,
            release=ShippedRelease.model_validate(release, from_attributes=True) if release else None,
            reasons=reasons,
            doubts=raised + unraised,
            warnings=warnings,
            model=model,
            checkpoint=ledger.checkpoint(project.pk),
        )


def _reasons(cycle: Cycle, release: Release | None, name: str | None, begun: int | None) -> list[Message]:
    if finished(cycle):
        return [message("monitoring.short_path")]
    if release and begun:
        reasons = succession.against_predecessor(cycle, release, begun)
    else:
        reasons = list(succession.against_approvals(cycle))
        if not reasons and not gates.is_released(cycle):
            reasons.append(message("monitoring.not_released"))
        elif release is None and progress.latest_release(cycle):
            reasons.append(message("monitoring.release_retired"))
    if release:
        reasons += _against_release(cycle, release, name)
    for alert in selectors.breaches(cycle.project):
        key = "monitoring.breach_open" if alert.resolution is None else "monitoring.breach_unreviewed"
        reasons.append(message(key, title=alert.title, finding=alert.said))
    for incident in selectors.every_incident(cycle):
        if incident.serious and incident.state != "closed":
            reasons.append(
                message("monitoring.incident_open", name=incident.name, summary=incident.facts.summary)
            )
    return reasons


def _against_release(cycle: Cycle, release: Release, name: str | None) -> Iterator[Message]:
    if name is not None and name != release.name:
        yield message("monitoring.other_release", name=release.name, wanted=name)
    if suspension := progress.suspension(release):
        yield message("monitoring.suspended", reason=suspension.reason)
    if review.unassessed_modifications(release):
        yield message("monitoring.modified")
    for waiver in selectors.continuing_waivers(release):
        if waiver.expires < cycle.today:
            yield message("monitoring.waiver_ended", day=str(waiver.expires), finding=waiver.finding)


def _against_model(release: Release, digest: str) -> Iterator[Message]:
    run = released(release).run
    # A release of version 0.1.0 names the same file through its run.
    approved, own = release.model_digest or model_digest(run), run.pipeline if run else None
    if approved is None:
        yield message("monitoring.model_at_endpoint" if own else "monitoring.model_unknown")
    elif run and digest not in (approved, run.model.sha256):
        if own and digest == own.model_digest:
            yield message("monitoring.model_uncorrected", run=run.number)
        else:
            yield message("monitoring.other_model", given=digest[:12], approved=approved[:12])


def _warnings(cycle: Cycle) -> list[Message]:
    """What needs attention, but is not among the reasons."""
    warnings = [
        message("monitoring.titled", title=str(check.label), finding=str(check.message))
        for check in gates.gate(cycle, Phase.MONITORING).blockers
        if check.key != "suspended" and (check.status != Status.FAIL or check.key.startswith("limit."))
    ]
    release = progress.in_service(cycle)
    if release and (untested := released(release).untested):
        warnings.append(untested)
    warnings += map(history.withdrawal, selectors.unreviewed_withdrawals(cycle.project))
    if reevaluation := progress.open_reevaluation(cycle):
        warnings.append(message("monitoring.under_reevaluation", trigger=choice(reevaluation, "trigger")))
    return warnings
