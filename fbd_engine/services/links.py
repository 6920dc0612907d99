"""Invitations and password resets: links with which a person chooses their password, once."""

import logging
import threading
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.http import base36_to_int
from django.utils.translation import gettext as _

from fbd_engine import access, languages, mail
from fbd_engine.core import language
from fbd_engine.core.errors import Blocked
from fbd_engine.core.language import gettext_noop as N_
from fbd_engine.models import Identity, User
from fbd_engine.services import accounts, ledger, throttling

logger = logging.getLogger(__name__)


class _Invitations(PasswordResetTokenGenerator):
    """Django's tokens stop working once the password, the email address or the last sign-in changes."""

    key_salt = "fbd.invitation"

    def _now(self) -> datetime:
        return timezone.now().replace(tzinfo=None)


class _Resets(_Invitations):
    key_salt = "fbd.reset"

    def check_token(self, user: Any, token: str | None) -> bool:
        earliest = self._num_seconds(self._now() - timedelta(hours=1))
        return super().check_token(user, token) and base36_to_int(str(token).split("-")[0]) >= earliest


def _path(user: User, tokens: PasswordResetTokenGenerator) -> str:
    # In the query, since the log of a failed request has its path.
    return f"{reverse('welcome')}?code={user.pk.hex}.{tokens.make_token(user)}"


def can_be_mailed() -> bool:
    """A link is never built from a request's own host name, which a stranger could choose."""
    return mail.is_set_up() and bool(settings.PUBLIC_URL)


def invite(user: User, *, actor: User) -> tuple[str, bool]:
    """Ends every earlier way to sign in. Returns the link's path, and whether it was sent by email."""
    access.require_administrator(actor)
    with ledger.system_chain() as chain:
        user.refresh_from_db()
        if user == actor or user.is_demo or not user.is_active:
            raise Blocked(_("You can invite only another person, whose account is allowed to sign in."))
        user.set_unusable_password()
        user.save(update_fields=["password"])
        Identity.objects.filter(user=user).delete()
        accounts.log(chain, user, actor, "account.invited")
    path = _path(user, _Invitations())
    text = N_("You have been invited, with the username {name}. This link works once, within seven days:")
    return path, bool(user.email and can_be_mailed()) and _send(
        user, languages.of_person(user), N_("Your invitation"), text, path
    )


def request_reset(typed: str, *, address: str) -> None:
    """Whether there is such an account shows neither in the answer nor in the wait for the mail server."""
    if not can_be_mailed():
        raise Blocked(_("This server sends no email. Ask an administrator for a new invitation."))
    throttling.attempt("reset", name=typed, address=address)
    text = N_("Someone asked to reset the password of {name}. If it was you, open this link within an hour:")
    named = access.account_named(typed)
    for user in User.objects.filter(
        Q(pk=named.pk if named else None) | Q(email__iexact=typed), identity=None
    ):
        if user.email and user.has_usable_password() and access.may_sign_in(user):
            arguments = (
                user,
                languages.of_person(user),
                N_("Reset your password"),
                text,
                _path(user, _Resets()),
            )
            threading.Thread(target=_send, args=arguments, name="reset-mail").start()


def _send(user: User, code: str, subject: str, text: str, path: str) -> bool:
    with language.speaking(code):
        subject, body = _(subject), f"{_(text).format(name=user.username)}\n\n{settings.PUBLIC_URL}{path}\n"
    try:
        mail.send(user.email, f"Fair-by-Design: {subject}", body)
    except (OSError, ValueError) as error:
        logger.warning("An email was not sent: %s", error)
        return False
    return True


def holder_of(code: str) -> User:
    user_id, _dot, token = code.partition(".")
    try:
        user = User.objects.filter(pk=UUID(user_id)).first()
    except ValueError:
        user = None
    if (
        user
        and access.may_sign_in(user)
        and any(each().check_token(user, token) for each in (_Invitations, _Resets))
    ):
        return user
    raise PermissionDenied(_("This link is wrong, has expired or has been used. Ask for a new one."))


def still_works(path: str) -> bool:
    try:
        holder_of(path.partition("?code=")[2])
    except PermissionDenied:
        return False
    return True


def choose_password(code: str, password: str) -> User:
    user = holder_of(code)
    accounts.choose_password(user, password)
    with ledger.system_chain() as chain:
        # Checked again under the lock, so that two requests cannot both use it.
        holder_of(code)
        user.save(update_fields=["password"])
        accounts.log(chain, user, user, "account.password_changed")
    return user
