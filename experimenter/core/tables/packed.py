"""A table that was zipped or gzipped."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO, cast

from experimenter.core.tables.layout import MOST_BYTES, refusal
from fbd_engine.core import unfolding
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import quoted
from fbd_engine.core.unfolding import MIB

ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"


@contextmanager
def unpacked(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """The one file inside or, if it is not packed, the file itself."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    start, limit = file.read(4), min(unfolding.most_unpacked(size), MOST_BYTES)
    file.seek(0)
    with SpooledTemporaryFile(64 * MIB) as copy:
        try:
            inner = gzip.GzipFile(fileobj=file) if start.startswith(_GZIP) else _member(file, start, size)
            while inner and (chunk := inner.read(4 * MIB)):
                if copy.write(chunk) and copy.tell() > limit:
                    raise refusal(
                        _(
                            "The file unpacks to more than {most:,} MiB, which is the limit for its size. "
                            "Unpack it, and give the table itself."
                        ).format(most=limit // MIB)
                    )
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            raise refusal(
                _("The packed file is damaged, or has a password. Unpack it, and give the table itself.")
            ) from error
        yield cast(IO[bytes], copy) if inner else file


def parts(file: IO[bytes]) -> list[str]:
    """The names in a zip file. A damaged one has none."""
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
        return []


def _member(file: IO[bytes], start: bytes, size: int) -> IO[bytes] | None:
    names = parts(file) if start == ZIP else []
    # macOS adds hidden files of its own.
    names = [name for name in names if not name.endswith("/") and not name.split("/")[-1].startswith(".")]
    if not names or any(
        name.startswith("xl/") or name in ("mimetype", "[Content_Types].xml") for name in names
    ):
        return None
    if len(names) > 1:
        raise refusal(
            _(
                "The zip file holds {names}, and only one table can be read. Unpack it, and give the table "
                "itself."
            ).format(names=quoted(names))
        )
    archive = zipfile.ZipFile(file)
    unfolding.check_archive(archive, size, name=_("The file"), fix=_("Unpack it, and give the table itself."))
    return archive.open(names[0])
