import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.db import connection

from fbd_engine.backups import passphrases, saving, schema
from fbd_engine.core.language import gettext as _

#: Any number will do, if every version uses the same.
_LOCK = 0xFBD


def migrate() -> None:
    with _alone():
        schema.create_if_empty()
        back_up_if_due()
        if schema.is_behind():
            call_command("migrate", verbosity=0, interactive=False)


def back_up_if_due() -> None:
    """If the backup cannot be written, its error stops the upgrade."""
    schema.require_known(steps := schema.applied())
    if steps and schema.known() - steps:
        path = saving.save_in_data_folder("upgrade", passphrases.configured())
        print(
            _("The database will be upgraded. It was backed up to {path}").format(path=path), file=sys.stderr
        )


@contextmanager
def _alone() -> Iterator[None]:
    """Several servers may start on one PostgreSQL database at once."""
    if connection.vendor == "sqlite":
        yield
        return
    connection.cursor().execute("SELECT pg_advisory_lock(%s)", [_LOCK])
    try:
        yield
    finally:
        connection.cursor().execute("SELECT pg_advisory_unlock(%s)", [_LOCK])
