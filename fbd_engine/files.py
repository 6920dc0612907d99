"""The file store. Files are named by their SHA-256, and checked against it whenever they are read."""

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from fbd_engine.core import canonical
from fbd_engine.core.errors import Blocked
from fbd_engine.models import FileRecord


def store(record: FileRecord, data: bytes) -> None:
    """Write the bytes and fill in the unsaved record's digest and size."""
    record.sha256, record.size = canonical.sha256(data), len(data)
    if _intact(record) is None:
        # Whatever has this name is the remains of an interrupted write.
        default_storage.delete(record.storage_name)
        default_storage.save(record.storage_name, ContentFile(data))


def read(record: FileRecord) -> bytes:
    data = _intact(record)
    if data is None:
        raise Blocked(
            _("The stored file {name} is missing or was changed. Restore it from a backup.").format(
                name=record.storage_name
            )
        )
    return data


def _intact(record: FileRecord) -> bytes | None:
    try:
        with default_storage.open(record.storage_name) as file:
            data = file.read()
    except FileNotFoundError:
        return None
    return data if canonical.sha256(data) == record.sha256 else None
