"""The file store. Files are named by their SHA-256, and checked against it whenever they are read."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, cast

from django.core.files import File
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from fbd_engine.core.canonical import file_sha256
from fbd_engine.core.errors import Blocked
from fbd_engine.models import FileRecord, Purge


@contextmanager
def storing(record: FileRecord, file: IO[bytes]) -> Iterator[None]:
    """Store the bytes for a record that the block will log. If the block fails, they are removed again."""
    record.sha256, record.size = file_sha256(file), file.tell()
    is_new = not default_storage.exists(record.storage_name)
    try:
        if is_new or not is_intact(record):
            # Whatever has this name is the remains of an interrupted write.
            default_storage.delete(record.storage_name)
            default_storage.save(record.storage_name, File(file))
        yield
    except BaseException:
        if is_new:
            default_storage.delete(record.storage_name)
        raise


@contextmanager
def opened(record: FileRecord) -> Iterator[IO[bytes]]:
    if purge := purge_of(record):
        message = _(
            "“{name}” was purged on {day}. Its results remain. To use it, upload the same file again."
        )
        raise Blocked(message.format(name=record.file_name, day=purge.created.date()))
    if not is_intact(record):
        message = _("The stored file {name} is missing or was changed. Restore it from a backup.")
        raise Blocked(message.format(name=record.storage_name))
    with default_storage.open(record.storage_name) as stored:
        yield stream(stored)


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
    try:
        with default_storage.open(record.storage_name) as stored:
            return file_sha256(stream(stored)) == record.sha256
    except FileNotFoundError:
        return False


def stream(file: File) -> IO[bytes]:
    """The plain file behind one of Django's."""
    return cast(IO[bytes], file.file)
