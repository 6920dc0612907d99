"""The file store. Files are named by their SHA-256, and checked against it whenever they are read."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, cast

from django.apps import apps
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DatabaseError, transaction
from django.utils.translation import gettext as _

from fbd_engine.core.canonical import file_sha256
from fbd_engine.core.errors import Blocked, Unavailable
from fbd_engine.models import FileRecord, Project, Purge

logger = logging.getLogger(__name__)


@contextmanager
def reaching() -> Iterator[None]:
    """A store that cannot be asked must not be mistaken for one that lacks the file."""
    try:
        yield
    except FileNotFoundError:
        raise
    except OSError as error:
        logger.error("The file store failed: %s", error.strerror)
        message = _("The file store failed ({cause}). Tell whoever runs this server, then try again.")
        raise Unavailable(message.format(cause=error.strerror)) from error


@contextmanager
def storing(record: FileRecord, file: IO[bytes]) -> Iterator[None]:
    """Store the bytes for a record that the block will log. If the block fails, they are removed again."""
    record.sha256, record.size = file_sha256(file), file.tell()
    if not is_intact(record):
        save(record.storage_name, file)
    try:
        yield
    except BaseException:
        with suppress(DatabaseError, Unavailable):
            discard(record)
        raise
    # Another request with the same bytes may have failed, and discarded them, before this one was logged.
    with suppress(Unavailable):
        if not exists(record.storage_name) and _is_wanted(record):
            save(record.storage_name, file)


def exists(name: str) -> bool:
    with reaching():
        return default_storage.exists(name)


def save(name: str, file: IO[bytes]) -> None:
    with reaching():
        file.seek(0)
        default_storage.save(name, File(file))


def discard(record: FileRecord) -> None:
    """Delete a record's bytes, unless any record of its project still needs them."""
    with transaction.atomic(), reaching():
        Project.objects.select_for_update(no_key=True).filter(pk=record.cycle.project_id).first()
        if not _is_wanted(record):
            default_storage.delete(record.storage_name)


def _is_wanted(record: FileRecord) -> bool:
    own = {"cycle__project": record.cycle.project_id}
    purged = Purge.objects.filter(**own, file_sha256=record.sha256).values_list("seq", flat=True).last() or 0
    return any(
        model._default_manager.filter(**own, sha256=record.sha256, seq__gt=purged).exists()
        for model in apps.get_models()
        if issubclass(model, FileRecord)
    )


@contextmanager
def opened(record: FileRecord) -> Iterator[IO[bytes]]:
    if purge := purge_of(record):
        message = _(
            "“{name}” was purged on {day}. Its results remain. To use it, upload the same file again."
        )
        raise Blocked(message.format(name=record.file_name, day=purge.created.date()))
    if (stored := _checked(record)) is None:
        message = _("The stored file {name} is missing or was changed. Restore it from a backup.")
        raise Blocked(message.format(name=record.storage_name))
    with stored:
        yield stream(stored)


def _checked(record: FileRecord) -> File | None:
    try:
        with reaching():
            stored = default_storage.open(record.storage_name)
    except FileNotFoundError:
        return None
    if file_sha256(stream(stored)) != record.sha256:
        stored.close()
        return None
    stored.seek(0)
    return stored


def read(record: FileRecord) -> bytes:
    with opened(record) as file:
        return file.read()


def purge_of(record: FileRecord) -> Purge | None:
    """None if the file was never purged, or the same bytes were stored again afterwards."""
    if record.seq is None:
        return None
    project = record.cycle.project_id
    purge = Purge.objects.filter(cycle__project=project, seq__gt=record.seq, file_sha256=record.sha256).last()
    same = type(record)._default_manager.filter(cycle__project=project, sha256=record.sha256)
    return None if purge is None or same.filter(seq__gt=purge.seq).exists() else purge


def is_intact(record: FileRecord) -> bool:
    if (stored := _checked(record)) is not None:
        stored.close()
    return stored is not None


def stream(file: File) -> IO[bytes]:
    """The plain file behind one of Django's."""
    return cast(IO[bytes], file.file)
