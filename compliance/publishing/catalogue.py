"""Whether publishing is on, and where to."""

import re

from django.forms.models import model_to_dict
from django.utils.translation import gettext as _

from compliance.publishing.models import Catalogue, Connection
from fbd_engine import access, hosts
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.models import User
from fbd_engine.services import ledger


def active() -> Catalogue | None:
    return Catalogue.objects.filter(enabled=True).first()


def required() -> Catalogue:
    if (found := active()) is None:
        raise Blocked(
            _("Publishing to AI-on-Demand is off. An administrator can turn it on, under Accounts.")
        )
    return found


def addresses() -> dict[str, str]:
    found = Catalogue.objects.first()
    return model_to_dict(found, exclude=["id", "enabled"]) if found else {}


def turn_on(*, actor: User, api_url: str, keycloak_url: str, **names: str) -> None:
    """Other addresses end every connection, so that no token goes to a server that did not issue it."""
    access.require_administrator(actor)
    for field, name in names.items():
        if not re.fullmatch(r"\w[\w.-]{0,99}", name, re.ASCII):
            raise InputError(_("Use only letters, digits, dots, hyphens and underscores."), field=field)
    given = names | {
        field: hosts.checked_url(url, _("This"), secure=True, path=True, field=field).rstrip("/")
        for field, url in (("api_url", api_url), ("keycloak_url", keycloak_url))
    }
    with ledger.system_chain() as chain:
        if given != addresses():
            Connection.objects.all().delete()
        elif active():
            return
        Catalogue.objects.update_or_create(pk=1, defaults=given | {"enabled": True})
        ledger.append(chain, actor, "catalogue.turned_on", chain, dict(given))
        ledger.checkpoint(chain)


def turn_off(*, actor: User) -> None:
    access.require_administrator(actor)
    with ledger.system_chain() as chain:
        if Catalogue.objects.filter(enabled=True).update(enabled=False):
            ledger.append(chain, actor, "catalogue.turned_off", chain, {})
            ledger.checkpoint(chain)


def for_pages(_request: object) -> dict[str, object]:
    """A context processor. A template calls the function only if it needs it."""
    return {"publishing_is_on": active}
