from django.utils.module_loading import import_string
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from fbd_engine import access, progress, wiring
from fbd_engine.access import Right
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.text import clean_text, listed
from fbd_engine.models import Cycle, Membership, Project, Role, User
from fbd_engine.services import ledger


def create_project(
    *, actor: User, name: str, description: str = "", quick: bool = False, example: str = ""
) -> Project:
    name, description = _details(name, description)
    with ledger.system_chain() as chain:
        project = Project.objects.create(
            slug=_free_slug(name),
            name=name,
            description=description,
            is_quick=quick,
            example=example,
            is_hidden=bool(example),
        )
        data = {"name": name, "slug": project.slug, "description": description}
        if example:
            data["example"] = example
        ledger.append(chain, actor, "project.created", project.pk, data)
        ledger.checkpoint(chain)
        ledger.append(project.pk, actor, "project.created", project.pk, data)
        Membership.objects.create(project=project, user=actor, role=Role.OWNER)
        ledger.append(
            project.pk, actor, "member.set", actor.pk, {"member": str(actor.pk), "role": Role.OWNER}
        )
        open_cycle(project, previous=None, actor=actor)
    return project


def rename_project(project: Project, *, actor: User, name: str, description: str = "") -> None:
    """The address stays the same, since links and tokens use it. A quick audit becomes a project."""
    name, description = _details(name, description)
    with ledger.writing(project, actor=actor, right=Right.MANAGE) as cycle:
        progress.require_open(cycle)
        if Project.objects.filter(pk=project.pk, is_quick=True).update(is_quick=False):
            ledger.log(cycle, actor, "project.promoted")
        if (cycle.project.name, cycle.project.description) != (name, description):
            Project.objects.filter(pk=project.pk).update(name=name, description=description)
            data = {"name": name, "slug": project.slug, "description": description}
            before = {
                gettext_noop("Name"): cycle.project.name,
                gettext_noop("Description"): cycle.project.description,
            }
            after = {"Name": name, "Description": description}
            ledger.log(cycle, actor, "project.renamed", subject=None, before=before, after=after, **data)
    project.name, project.description, project.is_quick = name, description, False


def _details(name: str, description: str) -> tuple[str, str]:
    return clean_text(name, "name", limit=150), clean_text(
        description, "description", limit=2000, required=False
    )


def _free_slug(name: str) -> str:
    stem = slugify(name)[:50].strip("-") or "project"
    taken = set(Project.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    candidates = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(taken) + 2))
    return next(slug for slug in candidates if slug not in taken)


def open_cycle(project: Project, *, previous: Cycle | None, actor: User) -> None:
    """A step of another service, which holds the lock and has authorised the actor."""
    cycle = Cycle.objects.create(project=project, number=previous.number + 1 if previous else 1)
    ledger.log(cycle, actor, "cycle.opened", subject=cycle.pk, number=cycle.number)
    for path in wiring.CYCLE_STARTERS:
        import_string(path)(cycle, previous)


def set_member(project: Project, *, actor: User, username: str, role: str) -> Membership:
    with ledger.writing(project, actor=actor, right=Right.MANAGE) as cycle:
        if role not in Role.values:
            raise InputError(
                _("The role must be {roles}.").format(roles=listed(Role.values, joiner="or")), field="role"
            )
        user = access.account_named(username)
        if user is None or not user.is_active:
            raise InputError(
                _("There is no account named “{name}”. An administrator can create it.").format(
                    name=username
                ),
                field="username",
            )
        if role != Role.OWNER:
            _keep_an_owner(project, besides=user)
        before = access.role_of(user, project)
        membership, _created = Membership.objects.update_or_create(
            project=project, user=user, defaults={"role": role}
        )
        ledger.log(cycle, actor, "member.set", subject=user.pk, member=str(user.pk), role=role, before=before)
    return membership


def remove_member(project: Project, *, actor: User, user: User) -> None:
    with ledger.writing(project, actor=actor, right=Right.MANAGE) as cycle:
        _keep_an_owner(project, besides=user)
        before = access.role_of(user, project)
        if project.memberships.filter(user=user).delete()[0]:
            ledger.log(cycle, actor, "member.removed", subject=user.pk, member=str(user.pk), before=before)


def _keep_an_owner(project: Project, *, besides: User) -> None:
    if not project.memberships.filter(role=Role.OWNER, user__is_active=True).exclude(user=besides).exists():
        raise Blocked(_("A project needs an owner. Make someone else an owner first."))


def set_single_person(project: Project, *, actor: User, enabled: bool, reason: str) -> None:
    """Let owners approve their own work. Documents say so wherever it was used."""
    with ledger.writing(project, actor=actor, right=Right.MANAGE) as cycle:
        progress.require_open(cycle)
        reason = clean_text(reason, "reason", required=enabled)
        if cycle.project.single_person != enabled:
            Project.objects.filter(pk=project.pk).update(single_person=enabled)
            ledger.log(cycle, actor, f"project.single_person_{'on' if enabled else 'off'}", reason=reason)
    project.single_person = enabled
