"""Limits guessing. The count is in the database, so it holds across machines and restarts."""

from collections.abc import Callable
from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from fbd_engine.core.errors import Blocked
from fbd_engine.models import Attempt, User

WINDOW = timedelta(minutes=15)
#: The first is low and the second high, so that one stranger cannot lock a person out.
MOST_FOR_BOTH, MOST_FOR_NAME, MOST_FOR_ADDRESS = 5, 25, 50


class Throttled(Blocked):
    pass


def attempt(purpose: str, *, name: str, address: str) -> Callable[[], object]:
    """Count a try, or refuse it. Returns the function that takes it back once it has succeeded.

    It is counted before it is judged, so that many at once cannot all slip through.
    """
    name = User.normalize_username(name).strip().casefold()
    limits = {
        _key(purpose, name, address): MOST_FOR_BOTH,
        _key(purpose, name, None): MOST_FOR_NAME,
        _key(purpose, None, address): MOST_FOR_ADDRESS,
    }
    ids = [each.pk for each in Attempt.objects.bulk_create(Attempt(key=key) for key in limits)]
    ours, recent = (
        Attempt.objects.filter(pk__in=ids),
        Attempt.objects.filter(time__gt=timezone.now() - WINDOW),
    )
    if any(recent.filter(key=key).count() > most for key, most in limits.items()):
        ours.delete()
        raise Throttled(_("There have been too many attempts. Wait 15 minutes, then try again."))
    return (ours | Attempt.objects.filter(key=_key(purpose, name, address))).delete


def _key(*parts: str | None) -> str:
    return salted_hmac("fbd.throttling", ascii(parts), algorithm="sha256").hexdigest()


def forget_old() -> None:
    """Also the sessions that have expired."""
    Attempt.objects.filter(time__lt=timezone.now() - WINDOW).delete()
    SessionStore.clear_expired()
