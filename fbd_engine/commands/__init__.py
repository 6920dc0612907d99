"""Commands of ``fbd``. Each module is listed in `fbd_engine.cli`."""

from io import StringIO

from fbd_engine import datadir
from fbd_engine.core.errors import InputError


def open_installation() -> None:
    """Start Django, and bring the database up to date."""
    import django
    from django.core.management import call_command

    django.setup()
    call_command("check", stdout=StringIO())
    call_command("migrate", verbosity=0, interactive=False)


def require_installation(advice: str) -> None:
    """For commands that must not start a new installation in a mistyped folder."""
    if not (datadir.location() / "secret-key").exists():
        raise InputError(f"There is no installation in {datadir.location()}. {advice}")
