"""Who is told what. A notice is written in the transaction of its cause, and sent afterwards."""

import secrets
import uuid
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import transaction
from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from experimenter.monitoring.models import Delivery, Destination, Notice, Notification, Ruling
from fbd_engine import access, mail
from fbd_engine.core import language
from fbd_engine.core.errors import InputError
from fbd_engine.core.messages import Message, message
from fbd_engine.models import Project, Review, Role, Submission, User
from fbd_engine.services import ledger

TEAM = (Role.OWNER, Role.CONTRIBUTOR)


def members(project: Project, *roles: str) -> QuerySet[User]:
    users = User.objects.filter(memberships__project=project, memberships__role__in=roles, is_active=True)
    return users.order_by("username")


def inbox(user: User) -> QuerySet[Any]:
    """Notifications with ``is_seen``: read, or asking for a review that nobody has to make any more."""
    visible = Notification.objects.filter(user=user, notice__project__in=access.visible_projects(user))
    later = Submission.objects.filter(
        cycle=OuterRef("cycle"), phase=OuterRef("phase"), seq__gt=OuterRef("seq")
    )
    settled = Submission.objects.filter(
        Q(review__isnull=False) | Exists(later), pk=OuterRef("notice__subject")
    )
    ruled = Ruling.objects.filter(correction=OuterRef("notice__subject"))
    noted = visible.annotate(is_seen=Q(read=True) | Exists(settled) | Exists(ruled))
    return noted.select_related("notice__project").order_by("-pk")


def tell(
    project: Project,
    event: str,
    subject: Model,
    people: Iterable[User],
    title: Message,
    link: str,
    detail: Message | None = None,
) -> None:
    """Does nothing if this event of this record has been told before."""
    with transaction.atomic():
        told = {
            "project": project,
            "title": title.stored(),
            "link": link,
            "detail": detail.stored() if detail else "",
        }
        notice, is_new = Notice.objects.get_or_create(event=event, subject=subject.pk, defaults=told)
        if not is_new:
            return
        people = set(people)
        Notification.objects.bulk_create(Notification(notice=notice, user=user) for user in people)
        deliveries = [Delivery(notice=notice, destination=address) for address in Destination.objects.all()]
        if mail.is_set_up():
            deliveries += [Delivery(notice=notice, user=user) for user in people if user.email]
        Delivery.objects.bulk_create(deliveries)


def tell_of_review(review: Review) -> None:
    project, submission = review.cycle.project, review.submission
    phase = message("evidence.phase", phase=submission.phase)
    if review.approved:
        event, title = "review.approved", message("monitoring.review_approved", phase=phase)
    else:
        event, title = "review.returned", message("monitoring.review_returned", phase=phase)
    submitter = [person for person in members(project, *Role.values) if person.pk == submission.author_id]
    people = [*members(project, Role.OWNER), *submitter]
    others = [person for person in people if person != review.author]
    tell(project, event, review, others, title, project.url("phase", submission.phase))


def add_destination(*, actor: User, kind: str, address: str) -> Destination:
    access.require_administrator(actor)
    destination = Destination(
        kind=Destination.Kind(kind).value, address=address.strip(), language=language.current()
    )
    if kind == Destination.Kind.EMAIL:
        mail.checked_address(destination.address, "address")
        if not mail.is_set_up():
            problem = _("No mail server is set up. Set FBD_EMAIL_HOST and FBD_EMAIL_FROM, and restart.")
            raise InputError(problem, field="address")
    else:
        _check_url(destination.address)
    if kind == Destination.Kind.WEBHOOK:
        destination.secret = f"whsec_{secrets.token_urlsafe(32)}"
    with ledger.system_chain() as chain:
        if Destination.objects.filter(address=destination.address).exists():
            raise InputError(_("Notices already go to this address."), field="address")
        destination.save()
        ledger.append(chain, actor, "destination.added", destination.pk, _described(destination))
    return destination


def _check_url(address: str) -> None:
    try:
        parts = urlsplit(address)
        # Django's check wants a dot in the host, which a name on a private network may lack.
        URLValidator(["http", "https"])(parts._replace(netloc="localhost").geturl())
        usable = parts.hostname and parts.port != 0 and "@" not in parts.netloc and " " not in parts.netloc
    except (ValidationError, ValueError):
        usable = False
    if not (usable and address.isascii() and address.isprintable() and len(address) <= 1000):
        problem = _(
            "Enter an address that starts with http:// or https://, with no password or spaces in it."
        )
        raise InputError(problem, field="address")


def remove_destination(destination: Destination, *, actor: User) -> None:
    access.require_administrator(actor)
    with ledger.system_chain() as chain:
        ledger.append(chain, actor, "destination.removed", destination.pk, _described(destination))
        destination.delete()


def _described(destination: Destination) -> dict[str, str]:
    """The rest of an address can be a secret, or a person's name."""
    address = destination.address
    host = (
        address.rpartition("@")[2] if destination.kind == Destination.Kind.EMAIL else urlsplit(address).netloc
    )
    return {"kind": destination.kind, "host": host}


def try_destination(destination: Destination, *, actor: User) -> None:
    """Queue a test message, and whatever was given up on."""
    access.require_administrator(actor)
    with transaction.atomic():
        waiting = Delivery.objects.filter(destination=destination).exclude(state=Delivery.State.DELIVERED)
        waiting.update(state=Delivery.State.QUEUED, attempts=0, due=timezone.now())
        notice = Notice.objects.create(
            event="test",
            subject=uuid.uuid4(),
            title=message("monitoring.test").stored(),
            link=reverse("destinations"),
        )
        Delivery.objects.create(notice=notice, destination=destination)
