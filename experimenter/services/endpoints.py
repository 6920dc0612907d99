"""The addresses at which projects may call a model. Only an administrator names one."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from experimenter.models import Endpoint
from fbd_engine import access, encryption
from fbd_engine.core.calling import Caller, checked_address
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.models import User
from fbd_engine.services import ledger

#: The highest value of each setting.
MOST = {"seconds": 600, "rows_per_call": 100_000, "at_once": 32, "per_minute": 100_000}


def available(*protocols: str) -> QuerySet[Endpoint]:
    return Endpoint.objects.filter(removed=None, protocol__in=protocols or Endpoint.Protocol.values)


def caller(endpoint: Endpoint) -> Caller:
    """With the key and the limits that the endpoint has now."""
    endpoint = Endpoint.objects.get(pk=endpoint.pk)
    if endpoint.removed:
        words = _("An administrator has removed the endpoint “{name}”, so it can no longer be called.")
        raise Blocked(words.format(name=endpoint.name))
    key = encryption.decrypt(endpoint.sealed_key, purpose=_purpose(endpoint)) if endpoint.has_key else ""
    if key is None:
        words = _("The key of “{name}” can no longer be read. Ask an administrator to enter it again.")
        raise Blocked(words.format(name=endpoint.name))
    return Caller(endpoint.url, key, endpoint.seconds, endpoint.at_once, endpoint.per_minute)


def _purpose(endpoint: Endpoint) -> str:
    """With the address, so that a row whose address was edited in the database gives up no key."""
    return f"endpoint {endpoint.pk} {endpoint.url}"


def add(*, actor: User, name: str, protocol: str, url: str, key: str = "", **limits: int | None) -> Endpoint:
    access.require_administrator(actor)
    if protocol not in Endpoint.Protocol.values:
        choices = quoted(Endpoint.Protocol.values, joiner="or")
        raise InputError(_("The protocol must be {choices}.").format(choices=choices), field="protocol")
    endpoint = Endpoint(name=clean_text(name, "name", limit=100), protocol=protocol)
    endpoint.url = checked_address(url, "")
    _set(endpoint, key, limits)
    with ledger.system_chain() as chain:
        if available().filter(name__iexact=endpoint.name).exists():
            raise InputError(_("Another endpoint has this name. Choose a different one."), field="name")
        endpoint.save()
        _log(chain, actor, "endpoint.added", endpoint, protocol=protocol, url=endpoint.url)
    return endpoint


def change(endpoint: Endpoint, *, actor: User, key: str = "", **limits: int | None) -> Endpoint:
    """An empty ``key`` keeps the present one."""
    access.require_administrator(actor)
    with ledger.system_chain() as chain:
        if (current := available().filter(pk=endpoint.pk).first()) is None:
            raise Blocked(_("This endpoint has been removed."))
        before = _limits(current)
        _set(current, key, limits)
        current.save()
        if key:
            _log(chain, actor, "endpoint.key_replaced", current)
        if before != _limits(current):
            _log(chain, actor, "endpoint.changed", current, before=before, after=_limits(current))
    return current


def remove(endpoint: Endpoint, *, actor: User) -> None:
    """Its key is deleted. What it has answered stays with the projects."""
    access.require_administrator(actor)
    with ledger.system_chain() as chain:
        if available().filter(pk=endpoint.pk).update(removed=timezone.now(), sealed_key=""):
            _log(chain, actor, "endpoint.removed", endpoint)


def _limits(endpoint: Endpoint) -> dict[str, int]:
    return {name: value for name in MOST if (value := getattr(endpoint, name)) is not None}


def _set(endpoint: Endpoint, key: str, limits: Mapping[str, int | None]) -> None:
    for name, value in limits.items():
        if not (name == "per_minute" if value is None else 1 <= value <= MOST[name]):
            raise InputError(
                _("Enter a whole number from 1 to {most:,}.").format(most=MOST[name]), field=name
            )
        setattr(endpoint, name, value)
    if key := key.strip():
        checked_address(endpoint.url, key)
        endpoint.sealed_key = encryption.encrypt(key, purpose=_purpose(endpoint))


def _log(chain: UUID, actor: User, action: str, endpoint: Endpoint, **data: Any) -> None:
    ledger.append(chain, actor, action, endpoint.pk, {"name": endpoint.name, **data})
    ledger.checkpoint(chain)
