"""Whether a pipeline may ship the project's release."""

from typing import Any

from django.utils.translation import gettext as _

from experimenter.monitoring import review, selectors
from experimenter.monitoring.services import assessment
from fbd_engine import gates, progress
from fbd_engine.checks import Status
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.models import Cycle, Project, Release
from fbd_engine.services import ledger


def ask(project: Project, name: str | None = None) -> dict[str, Any]:
    """The answer, and a checkpoint of the trail that it follows from."""
    assessment.assess(project)
    with ledger.locked(project) as cycle:
        release = progress.release_in_service(project)
        reasons = _reasons(cycle, release, name)
        return {
            "ok": not reasons,
            "release": release and {"number": release.number, "name": release.name, "digest": release.digest},
            "reasons": reasons,
            "warnings": _warnings(cycle),
            "checkpoint": ledger.checkpoint(project.pk),
        }


def _reasons(cycle: Cycle, release: Release | None, name: str | None) -> list[str]:
    if not cycle.is_open:
        return [_("The system is retired.")]
    project, reasons = cycle.project, []
    for gate in (gates.gate(cycle, phase) for phase in BEFORE_RELEASE):
        if gate.is_stale:
            why = [each.label for each in gate.changes] or [each.label for each in gate.blockers]
            words = _("The approval of {phase} has lapsed, because of: {why}.")
            reasons.append(words.format(phase=gate.name, why="; ".join(why[:5])))
        elif not gate.is_approved:
            reasons.append(
                _("{phase} is not approved in cycle {number}.").format(phase=gate.name, number=cycle.number)
            )
    if not reasons and not gates.is_released(cycle):
        reasons.append(_("The approved evidence has not been recorded as a release."))
    elif release is None and progress.latest_release(cycle):
        reasons.append(_("The release is retired."))
    if release:
        if name is not None and name != release.name:
            reasons.append(_("The release in service is “{}”, not “{}”.").format(release.name, name))
        if suspension := progress.suspension(release):
            reasons.append(_("The release is suspended: {}").format(suspension.reason))
        if review.unassessed_modifications(release):
            reasons.append(_("The system was substantially modified after it was tested."))
        reasons += [
            _("The last re-evaluation has lapsed, because its waiver ended on {}. {}").format(
                each.expires, each.finding
            )
            for each in selectors.continuing_waivers(release)
            if each.expires < cycle.today
        ]
    for alert in selectors.breaches(project):
        words = (
            _("{} is open. {}") if alert.resolution is None else _("{} awaits a re-evaluation's approval. {}")
        )
        reasons.append(words.format(alert.title, alert.message))
    reasons += [
        _("{} is serious, and still open.").format(each.title)
        for each in selectors.incidents(project)
        if each.serious and each.state != "closed"
    ]
    return reasons


def _warnings(cycle: Cycle) -> list[str]:
    found = [
        f"{each.label}. {each.message}"
        for each in gates.gate(cycle, Phase.MONITORING).blockers
        if each.key != "suspended" and (each.status != Status.FAIL or each.key.startswith("limit."))
    ]
    if reevaluation := progress.open_reevaluation(cycle):
        found.append(_("A re-evaluation is open. {}.").format(reevaluation.get_trigger_display()))
    return found
