"""How far a cycle has come, read from its history. A lapsed approval never moves it back."""

from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from fbd_engine import wiring
from fbd_engine.core.errors import Blocked
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.models import (
    Cycle,
    Decision,
    Project,
    Reevaluation,
    Release,
    ReleaseChange,
    Review,
    Submission,
)
from fbd_engine.models.projects import per_cycle
from fbd_engine.selectors import latest

PHASE_NAMES = {
    Phase.SCOPING: gettext_lazy("Scoping"),
    Phase.RISK: gettext_lazy("Risk assessment"),
    Phase.DEVELOPMENT: gettext_lazy("Development and evaluation"),
    Phase.DEPLOYMENT: gettext_lazy("Deployment"),
    Phase.MONITORING: gettext_lazy("Monitoring"),
    Phase.REEVALUATION: gettext_lazy("Re-evaluation"),
}


@per_cycle
def submissions(cycle: Cycle) -> list[Submission]:
    return list(Submission.objects.filter(cycle=cycle).select_related("author", "review__author"))


def approvals(cycle: Cycle, phase: Phase) -> list[Review]:
    """Every approval of the phase in this cycle, oldest first."""
    reviews = (getattr(each, "review", None) for each in submissions(cycle) if each.phase == phase)
    return [review for review in reviews if review and review.approved]


@per_cycle
def open_reevaluation(cycle: Cycle) -> Reevaluation | None:
    ended = max((review.seq for review in approvals(cycle, Phase.REEVALUATION)), default=0)
    reevaluation = latest(cycle, Reevaluation)
    return reevaluation if reevaluation and reevaluation.seq > ended else None


@per_cycle
def proposed_decision(cycle: Cycle) -> Decision | None:
    reevaluation = open_reevaluation(cycle)
    return reevaluation.decisions.last() if reevaluation else None


@per_cycle
def latest_release(cycle: Cycle) -> Release | None:
    return latest(cycle, Release)


def release_in_service(project: Project) -> Release | None:
    """The newest release, unless it is retired. A later cycle or a suspension leaves it monitored."""
    newest = Release.objects.filter(cycle__project=project).select_related("cycle__project").last()
    if newest is None or newest.changes.filter(state=ReleaseChange.State.RETIRED).exists():
        return None
    return newest if newest.cycle.is_open or project.cycles.filter(is_open=True).exists() else None


@per_cycle
def in_service(cycle: Cycle) -> Release | None:
    """`release_in_service`, read once for all the checks and panels that ask."""
    return release_in_service(cycle.project)


def suspension(release: Release) -> ReleaseChange | None:
    last = release.changes.last()
    return last if last and last.state == ReleaseChange.State.SUSPENDED else None


def release_state(release: Release) -> str:
    """``monitoring`` (in service), ``suspended``, ``superseded`` or ``retired``."""
    if release == release_in_service(release.cycle.project):
        return "suspended" if suspension(release) else "monitoring"
    replaced = Release.objects.filter(cycle__project=release.cycle.project, number__gt=release.number)
    retired = release.changes.filter(state=ReleaseChange.State.RETIRED)
    return "superseded" if replaced.exists() and not retired.exists() else "retired"


def may_reevaluate(cycle: Cycle) -> bool:
    return cycle.is_open and open_reevaluation(cycle) is None


def last_reevaluated(project: Project) -> Review | None:
    """The approval that ended the latest re-evaluation, in whichever cycle."""
    ended = Review.objects.filter(cycle__project=project, approved=True, submission__phase=Phase.REEVALUATION)
    return ended.last()


def phase_of(cycle: Cycle) -> Phase:
    for phase in (Phase.SCOPING, Phase.RISK, Phase.DEVELOPMENT):
        if not approvals(cycle, phase):
            return phase
    if latest_release(cycle) is None:
        return Phase.DEPLOYMENT
    return Phase.REEVALUATION if open_reevaluation(cycle) or not cycle.is_open else Phase.MONITORING


def has_reached(cycle: Cycle, phase: Phase) -> bool:
    """Whether the team may work in the phase. It need not wait for a review of those before it."""
    # A re-evaluation can open in any phase: an earlier release may be in service, or the team may give up.
    if phase == Phase.REEVALUATION and open_reevaluation(cycle):
        return True
    if phase_of(cycle).number >= phase.number:
        return True
    return phase.previous is not None and import_string(wiring.MAY_GO_PAST)(cycle, phase.previous)


def require_open(cycle: Cycle) -> None:
    if not cycle.is_open:
        raise Blocked(_("This system is retired, so its record can no longer be changed."))


def require_reached(cycle: Cycle, phase: Phase) -> None:
    require_open(cycle)
    if not has_reached(cycle, phase):
        furthest = [each for each in BEFORE_RELEASE if has_reached(cycle, each)][-1]
        current = max(phase_of(cycle), furthest, key=lambda each: each.number)
        raise Blocked(
            _(
                "This belongs to the {wanted} phase, but the project is still in {current}. "
                "Finish that first."
            ).format(wanted=PHASE_NAMES[phase], current=PHASE_NAMES[current])
        )
