"""Commands of ``fbd``. Each module is listed in `fbd_engine.cli`."""

import os
from io import StringIO

from fbd_engine import datadir
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _


def open_installation(*, keys_may_be_lost: bool = False) -> None:
    """Start Django, and bring the database up to date."""
    import django
    from django.core.management import call_command

    folder = datadir.location()
    if (folder / "keys").exists() and not (
        os.environ.get("DATABASE_URL") or (folder / "fbd.sqlite3").exists()
    ):
        raise InputError(
            _(
                "{folder} has an installation's keys, but no database. Set DATABASE_URL, restore a "
                "backup, or set FBD_DATA_DIR to an empty folder to start afresh."
            ).format(folder=folder)
        )
    django.setup()
    from fbd_engine import health
    from fbd_engine.backups import upgrading

    call_command("check", stdout=StringIO())
    upgrading.migrate()
    if not keys_may_be_lost:
        health.require_shared_keys()
    health.require_queue_password()


def join_installation(*, checked: bool = False) -> None:
    """Start Django on an installation that the server has set up."""
    import django

    if not checked:
        require_installation(_("Set FBD_DATA_DIR or DATABASE_URL, or start “fbd serve” first."))
    django.setup()
    from fbd_engine import health
    from fbd_engine.backups import schema

    if not checked:
        schema.require_current()
        health.require_shared_keys()
        health.require_queue_password()


def require_installation(advice: str) -> None:
    """For commands that must not start a new installation in a mistyped folder or database."""
    if os.environ.get("DATABASE_URL"):
        import django

        django.setup()
        from fbd_engine.backups import schema

        if not schema.applied():
            raise InputError(
                " ".join([_("There is no installation in the database of DATABASE_URL."), advice])
            )
    elif not (datadir.location() / "fbd.sqlite3").exists():
        absent = _("There is no installation in {folder}.").format(folder=datadir.location())
        raise InputError(f"{absent} {advice}")
