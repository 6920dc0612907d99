"""Who may do what in a project."""

from enum import StrEnum

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from fbd_engine.models import Project, Role, User


class Right(StrEnum):
    READ = "read"
    ROWS = "rows"
    EDIT = "edit"
    REVIEW = "review"
    MANAGE = "manage"
    COMMENT = "comment"
    #: Purge files, and archive or delete the project.
    DISPOSE = "dispose"
    ERASE = "erase"


_RIGHTS: dict[str, set[Right]] = {
    Role.OWNER: {Right.READ, Right.ROWS, Right.EDIT, Right.MANAGE, Right.COMMENT, Right.DISPOSE},
    Role.CONTRIBUTOR: {Right.READ, Right.ROWS, Right.EDIT, Right.COMMENT},
    Role.REVIEWER: {Right.READ, Right.ROWS, Right.REVIEW, Right.COMMENT},
    Role.AUDITOR: {Right.READ},
}

_REFUSALS = {
    Right.READ: _("You are not a member of this project. Ask its owner to add you."),
    Right.ROWS: _("Only owners, contributors and reviewers can see the rows of a dataset."),
    Right.EDIT: _("Only owners and contributors can change a project's evidence."),
    Right.REVIEW: _("Only a reviewer can approve or waive. An owner can add one on the Team page."),
    Right.MANAGE: _("Only an owner of the project can do this."),
    Right.COMMENT: _("An auditor changes nothing, so cannot comment."),
    Right.DISPOSE: _("Only an owner of the project or a compliance officer can do this."),
    Right.ERASE: _("Only a compliance officer can erase a person's details from a project."),
}


def may_sign_in(user: User) -> bool:
    """A demo account never may on a server that others can reach, even if “fbd demo” has reopened it."""
    return user.is_active and not (user.is_demo and settings.EXPOSED)


def account_named(typed: str) -> User | None:
    """In any case. Where two usernames differ only in case, each must be typed exactly."""
    typed = User.normalize_username(typed.strip())
    ids = {
        name: pk
        for name, pk in User.objects.values_list("username", "pk")
        if name.casefold() == typed.casefold()
    }
    if typed not in ids and len(ids) != 1:
        return None
    return User.objects.get(pk=ids.get(typed) or ids.popitem()[1])


def role_of(user: User, project: Project) -> str | None:
    return project.memberships.filter(user=user).values_list("role", flat=True).first()


def rights(user: User, project: Project) -> set[Right]:
    if not user.is_active:
        return set()
    role = role_of(user, project)
    held = set(_RIGHTS[role]) if role else set()
    if user.is_officer:
        held |= {Right.READ, Right.COMMENT, Right.DISPOSE, Right.ERASE}
    if project.single_person and role == Role.OWNER:
        held.add(Right.REVIEW)
    return held


def require(user: User, project: Project, right: Right) -> set[Right]:
    """Refuse a user without ``right``, and otherwise return all the rights that they hold."""
    held = rights(user, project)
    if right not in held:
        raise PermissionDenied(str(_REFUSALS[right]))
    return held


def require_administrator(user: User) -> None:
    if not (user.is_superuser and user.is_active):
        raise PermissionDenied(str(_("Only an administrator can do this.")))


def require_overseer(user: User) -> None:
    if not (user.is_superuser or user.is_officer):
        raise PermissionDenied(str(_("Only an administrator or a compliance officer can read this.")))


def visible_projects(user: User) -> QuerySet[Project]:
    shown = Project.objects.filter(Q(is_hidden=False) | Q(example=""))
    return shown if user.is_officer else shown.filter(memberships__user=user)
