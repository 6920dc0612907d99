"""Where the signing keys are kept: in the data folder or, encrypted, in the bucket that machines share."""

from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import Storage, default_storage

from fbd_engine import datadir, encryption, files
from fbd_engine.backends.folder import FolderStorage
from fbd_engine.core.errors import Blocked
from fbd_engine.core.language import gettext as _


def _store() -> Storage:
    return default_storage if settings.HAS_BUCKET else FolderStorage(settings.DATA_DIR)


def names(ending: str = "") -> list[str]:
    with files.reaching(), suppress(FileNotFoundError):
        listed = _store().listdir("keys")[1]
        return sorted(
            name for name in listed if name.endswith((".key", ".pub", ".rotation")) and name.endswith(ending)
        )
    return []


def read(name: str) -> str:
    with files.reaching(), _store().open(f"keys/{name}") as file:
        text = str(file.read().decode().strip())
    # The public keys are encrypted too, so that whoever can write to the bucket cannot add one.
    if plain := encryption.decrypt(text, purpose=name) if settings.HAS_BUCKET else text:
        return plain
    raise Blocked(
        _(
            "The key {name} cannot be read. With a bucket, every machine needs the same FBD_SECRET_KEY."
        ).format(name=name)
    )


def write(name: str, text: str) -> None:
    stored = encryption.encrypt(text, purpose=name) if settings.HAS_BUCKET else text
    with files.reaching():
        _store().save(f"keys/{name}", ContentFile(stored.encode()))


def secret(name: str, make: Callable[[], str]) -> str:
    """Created on first use. In a bucket, that is under the lock of the system chain's first event."""
    if not settings.HAS_BUCKET:
        return datadir.secret(settings.DATA_DIR / "keys" / name, make)
    with suppress(FileNotFoundError):
        return read(name)
    write(name, make())
    return read(name)


def remove(name: str) -> None:
    with files.reaching():
        _store().delete(f"keys/{name}")
