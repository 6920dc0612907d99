"""Who answers for monitoring, once people may have left."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from experimenter.monitoring import selectors
from experimenter.monitoring.models import MonitoringPlan
from experimenter.monitoring.repeats import repeated
from experimenter.monitoring.series import Series
from experimenter.monitoring.services import notices
from fbd_engine.core.chain import ERASED
from fbd_engine.models import Project, Release, Role, User


def possible_owners(project: Project) -> QuerySet[User]:
    return notices.members(project, *notices.TEAM)


def member_named(project: Project, plan: MonitoringPlan) -> User | None:
    """By the plan's account, or else by username or full name. They may be disabled."""
    members = User.objects.filter(memberships__project=project).order_by("-is_active", "username")
    if plan.account_id:
        return members.filter(pk=plan.account_id).first()
    name = plan.owner.casefold()
    return next((user for user in members if name in (user.username.casefold(), user.name.casefold())), None)


def has_left(project: Project, plan: MonitoringPlan) -> bool:
    """Whether the person whom the plan names was disabled, erased or removed from the project."""
    if member := member_named(project, plan):
        return not member.is_active
    return plan.account_id is not None or ERASED in plan.owner


def naming_plan(project: Project, release: Release) -> MonitoringPlan | None:
    """The release's own. If its person has left, a newer plan need not wait for a release."""
    own = selectors.released_monitoring_plan(release)
    if not has_left(project, own):
        return own
    newest = MonitoringPlan.objects.filter(cycle__project=project).last()
    return None if newest is None or has_left(project, newest) else newest


def first_owner(project: Project) -> User | None:
    """Of an alert: whom the plan names, or else its author, or else an owner of the project."""
    release = selectors.numbered_or_latest(project, None)
    return _stand_in(project, naming_plan(project, release) or selectors.released_monitoring_plan(release))


def _stand_in(project: Project, plan: MonitoringPlan) -> User | None:
    team = list(possible_owners(project))
    choices = [member_named(project, plan), plan.author, *notices.members(project, Role.OWNER), *team]
    return next((user for user in choices if user in team), None)


def schedule(project: Project, release: Release) -> str:
    """The release's plan in words, with whoever is responsible today."""
    own, naming = selectors.released_monitoring_plan(release), naming_plan(project, release)
    owner = naming.owner if naming else str(_stand_in(project, own) or _("nobody"))
    series = Series.of(release)
    if repeats := repeated(series.candidate.run):
        return str(repeats.schedule(own, owner))
    return str(own.schedule(is_automatic=series.has_baseline, is_measured=series.is_measured, owner=owner))
