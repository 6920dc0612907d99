"""The examples that ``fbd serve --demo`` offers. It imports little, since the server waits for it."""

import logging
import secrets
from collections.abc import Callable

from django.conf import settings
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_

from compliance.desk import retention
from fbd_engine import datadir
from fbd_engine.core.printing import NoRenderer
from fbd_engine.models import Project, User
from fbd_engine.services import accounts

logger = logging.getLogger(__name__)

ACCOUNTS = {
    "owner": N_("Demo owner"),
    "reviewer": N_("Demo reviewer"),
    "auditor": N_("Demo auditor"),
    "officer": N_("Demo compliance officer"),
}
#: The quickest come first, so that there is soon something to read.
STORIES = {
    "chatbot": "compliance.example.chatbot.play",
    "deployer": "compliance.example.deployer.play_until_review",
    "fraud": "compliance.example.fraud.play",
    "provider": "compliance.example.journey.play_briefly",
}


def account(role: str, password: str | None = None) -> User:
    return accounts.demo_account(
        f"demo-{role}", _(ACCOUNTS[role]), password=password, is_officer=role == "officer"
    )


def prepare_for_visitors() -> list[str]:
    """Open the accounts, clear away any example that was cut short, and say how to sign in."""
    password = datadir.secret(settings.DATA_DIR / "demo-password", lambda: secrets.token_urlsafe(12))
    users = {role: account(role, password) for role in ACCOUNTS}
    for project in Project.objects.filter(is_hidden=True):
        retention.delete(project, actor=users["officer"], reason="The example was never finished.")
    names = ", ".join(user.username for user in users.values())
    told = [_("Usernames: {names}").format(names=names), _("Password:  {password}").format(password=password)]
    return ["", _("Sign in to explore the examples."), *(f"  {line}" for line in told)]


def missing() -> list[str]:
    return [key for key in STORIES if not Project.objects.filter(example=key, is_hidden=False).exists()]


def show(key: str) -> None:
    """The one that was just made. An earlier one may have been cut short."""
    project = Project.objects.filter(example=key).latest("created")
    Project.objects.filter(pk=project.pk).update(is_hidden=False)


def complete(say: Callable[[str], None]) -> bool:
    """Make each example that is missing. One that fails does not stop the others."""
    for key in missing():
        try:
            import_string(STORIES[key])(lambda _line: None)
        except NoRenderer as error:
            say(_("The {key} example stops before its PDFs. {error}").format(key=key, error=error))
        except Exception:
            logger.exception("The %s example failed", key)
            continue
        show(key)
    if left := missing():
        say(
            _("Not every example could be made. The next start will try again: {keys}.").format(
                keys=", ".join(left)
            )
        )
    else:
        say(_("The examples are ready."))
    return not left
