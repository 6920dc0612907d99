import secrets
import sys

from django.conf import settings

from compliance import pdf
from compliance.example.cast import ACCOUNTS, account
from compliance.example.journey import Journey
from fbd_engine import datadir
from fbd_engine.core.errors import Blocked
from fbd_engine.models import Project


def prepare_for_visitors() -> list[str]:
    """Make sure that there is an example to explore, and say how to sign in to it."""
    password = datadir.secret(settings.DATA_DIR / "demo-password", lambda: secrets.token_urlsafe(12))
    users = {role: account(role, password) for role in ACCOUNTS}
    if not Project.objects.filter(memberships__user=users["owner"]).exists():
        journey = Journey(say=lambda line: print(line, file=sys.stderr))
        journey.up_to_documents()
        try:
            pdf.require_renderer()
        except Blocked as error:
            print(f"The example stops before its PDFs. {error}", file=sys.stderr)
        else:
            journey.from_documents_on(voluntary=False)
    names = ", ".join(user.username for user in users.values())
    return [
        "",
        "Sign in to explore the example project.",
        f"  Usernames: {names}",
        f"  Password:  {password}",
    ]
