import re
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from fbd_engine import files, keystore
from fbd_engine.backends.folder import FolderStorage
from fbd_engine.backups import passphrases, saving, schema, tables
from fbd_engine.backups.reading import Backup
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

_PROJECT = re.compile("[0-9a-f-]{36}")
_SQLITE = [f"fbd.sqlite3{ending}" for ending in ("", "-wal", "-shm", "-journal")]


def restore(backup: Backup, *, replace: bool, tell: Callable[[str], None]) -> None:
    """A restore that was cut short can be repeated.

    The keys and packs go in before the old tables are dropped, and the rows go in last, in one transaction.
    """
    _require_stopped()
    if is_occupied := _is_occupied(backup):
        if not replace:
            raise InputError(
                _(
                    "There is already an installation here. Restore into an empty data folder and database, "
                    "or add --replace, which backs this one up first."
                )
            )
        kept = _set_aside(backup.passphrase or passphrases.configured())
        tell(_("The installation that was here is kept in {path}").format(path=kept))
    _put_keys_and_packs(backup)
    _drop_tables()
    if is_occupied:
        _remove_what_is_not_in(backup)
    for name in backup.under("files"):
        with backup.archive.open(f"files/{name}") as member:
            files.save(name, member)
    schema.build(backup.steps)
    with transaction.atomic():
        for label, model in schema.models_after(backup.steps).items():
            with backup.archive.open(f"tables/{label}.jsonl") as member:
                tables.load(model, iter(member))
    call_command("migrate", verbosity=0, interactive=False)
    if connection.vendor != "sqlite" and _sqlite_file().exists():
        # Otherwise a command that is run without DATABASE_URL would take it for the live database.
        tell(
            _("The SQLite database is no longer used, and is kept in {path}").format(
                path=_move_aside(_SQLITE)
            )
        )


def _sqlite_file() -> Path:
    return Path(settings.DATA_DIR / _SQLITE[0])


def _require_stopped() -> None:
    in_use = False
    if connection.vendor == "sqlite":
        connection.close()
    else:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
                "AND pid <> pg_backend_pid() AND backend_type = 'client backend'"
            )
            in_use = cursor.fetchone() is not None
    if _sqlite_file().exists():
        with closing(sqlite3.connect(_sqlite_file(), timeout=0)) as probe:
            try:
                # Only the sole connection can leave the write-ahead log.
                probe.execute("PRAGMA journal_mode=DELETE")
            except sqlite3.DatabaseError as error:
                in_use |= error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
    if in_use:
        raise InputError(_("The database is in use. Stop the server and every worker, then restore."))


def _is_occupied(backup: Backup) -> bool:
    """Files and keys that equal the backup's are those of an installation that is moving to PostgreSQL."""
    try:
        if "fbd_engine_user" in connection.introspection.table_names():
            with connection.cursor() as cursor:
                cursor.execute("SELECT 1 FROM fbd_engine_user")
                if cursor.fetchone():
                    return True
    except DatabaseError:
        return True
    if any(_differs(backup, name) for name in backup.members if name.startswith(("packs/", "locale/"))):
        return True
    ours = backup.text("keys/signing.key") if "signing.key" in backup.under("keys") else None
    return "signing.key" in keystore.names() and keystore.read("signing.key") != ours


def _differs(backup: Backup, name: str) -> bool:
    path = settings.DATA_DIR / name
    return bool(path.exists() and path.read_bytes() != backup.read(name))


def _set_aside(passphrase: str) -> Path:
    try:
        if schema.applied() and not schema.applied() - schema.known():
            return saving.save_in_data_folder("restore", passphrase)
    except DatabaseError:
        pass
    # The database is empty, broken or a later version's, so it cannot say which files to keep.
    if settings.HAS_BUCKET or (connection.vendor != "sqlite" and schema.applied()):
        raise InputError(
            _("This version cannot back up what is here. Restore into an empty database and an empty bucket.")
        )
    connection.close()
    return _move_aside([*_SQLITE, "files", "keys", "packs", "locale", "secret-key"])


def _move_aside(names: list[str]) -> Path:
    folder = settings.DATA_DIR / "backups" / f"before-restore-{timezone.now():%Y%m%d-%H%M%S}"
    folder.mkdir(mode=0o700, parents=True)
    for name in names:
        with suppress(FileNotFoundError):
            shutil.move(settings.DATA_DIR / name, folder)
    return Path(folder)


def _drop_tables() -> None:
    if connection.vendor == "sqlite":
        connection.close()
        for name in _SQLITE:
            (settings.DATA_DIR / name).unlink(missing_ok=True)
    elif "fbd_engine_user" in (present := connection.introspection.table_names()):
        labels = tuple(f"{app}_" for app in {"auth", "django", *(app for app, _ in schema.known())})
        names = [connection.ops.quote_name(name) for name in present if name.startswith(labels)]
        connection.cursor().execute(f"DROP TABLE {', '.join(names)} CASCADE")


def _remove_what_is_not_in(backup: Backup) -> None:
    wanted = set(backup.under("files"))
    with files.reaching(), suppress(FileNotFoundError):
        for folder in filter(_PROJECT.fullmatch, default_storage.listdir("")[0]):
            for name in {f"{folder}/{each}" for each in default_storage.listdir(folder)[1]} - wanted:
                default_storage.delete(name)
    for name in set(keystore.names()) - set(backup.under("keys")):
        keystore.remove(name)
    for name in set(saving.own_files()) - set(backup.members):
        (settings.DATA_DIR / name).unlink()


def _put_keys_and_packs(backup: Backup) -> None:
    for name in backup.under("keys"):
        keystore.write(name, backup.text(f"keys/{name}"))
    folder = FolderStorage(settings.DATA_DIR)
    for name in backup.members:
        if name.startswith(("packs/", "locale/", "secret-key")):
            with files.reaching():
                folder.save(name, ContentFile(backup.read(name)))
