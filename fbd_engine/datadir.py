"""The one folder that holds an installation's database, files and secrets."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from fbd_engine.core import places
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _


def location() -> Path:
    return places.data_folder()


def prepare() -> Path:
    folder = location()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            _(
                "Cannot use {folder} as the data folder ({cause}). Set FBD_DATA_DIR to a folder you can "
                "write to."
            ).format(folder=folder, cause=error.strerror)
        ) from error
    return folder


def secret(path: Path, make: Callable[[], str]) -> str:
    """The text of ``path``, created on first use and readable by its owner only."""
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=path.parent)
        with os.fdopen(handle, "w") as file:
            file.write(make())
        try:
            # Linking fails if another process was first, so that all agree on one value.
            os.link(draft, path)
        except FileExistsError:
            pass
        finally:
            os.unlink(draft)
    return path.read_text().strip()
