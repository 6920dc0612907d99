"""What every reader shares, so that a small input cannot unfold hugely. docs/limits.md states the limits."""

import json
import threading
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fbd_engine.core.errors import InputError, Unavailable
from fbd_engine.core.language import gettext as _

MIB = 2**20
MOST_DEPTH = 64


class TooDeep(ValueError):
    def __init__(self) -> None:
        cause = _("it has lists or objects nested more than {most} deep")
        super().__init__(cause.format(most=MOST_DEPTH))


def check_depth(value: object) -> None:
    """Python parses JSON that is far deeper than the code that then walks through it can bear."""
    level = [value]
    for _depth in range(MOST_DEPTH + 1):
        nested = [each for each in level if isinstance(each, list | dict)]
        if not nested:
            return
        level = [item for each in nested for item in (each.values() if isinstance(each, dict) else each)]
    raise TooDeep


def load_json(text: str | bytes, **options: Any) -> Any:
    """`json.loads`, which raises `TooDeep` as well."""
    try:
        value = json.loads(text, **options)
    except RecursionError:
        raise TooDeep from None
    brackets = text.count("[") + text.count("{") if isinstance(text, str) else len(text)
    if brackets > MOST_DEPTH:
        check_depth(value)
    return value


def most_unpacked(size: int) -> int:
    """Text that people or programs write packs some ten or twenty times, and only padding 300 times."""
    return 8 * MIB + 300 * size


def check_archive(
    archive: zipfile.ZipFile, size: int, *, name: str, fix: str, streamed: tuple[str, ...] = ()
) -> None:
    """``size`` is the zip file's own. Members that start with ``streamed`` are never held in memory."""
    members = archive.infolist()
    # With the other methods, zipfile unpacks all that it is given, whatever size the member declares.
    if any(each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in members):
        raise InputError(
            _("{name} is zipped by another method than Deflate. {fix}").format(name=name, fix=fix),
            field="file",
        )
    if sum(each.compress_size for each in members) > size:
        raise InputError(
            _("{name} is damaged: its parts overlap, or are cut short. {fix}").format(name=name, fix=fix),
            field="file",
        )
    held = [each for each in members if not each.filename.startswith(streamed)]
    unpacked = sum(each.file_size for each in held)
    if unpacked > (limit := most_unpacked(sum(each.compress_size for each in held))):
        raise InputError(
            _(
                "{name} unpacks to {size:,.0f} MiB, and the limit for a file of its size is {limit:,.0f} "
                "MiB. {fix}"
            ).format(name=name, size=unpacked / MIB, limit=limit / MIB, fix=fix),
            field="file",
        )


def read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    """`ZipFile.read` unpacks up to 1 GiB before it looks at the size that the member declares."""
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size + 1)


class Readers:
    """How much a process may spend on reading files. Only the web server sets a limit."""

    def __init__(self) -> None:
        self.most_table_bytes: int | None = None
        self._turns: threading.Semaphore | None = None
        self._patience = 0.0

    def limit(self, *, at_once: int, patience: float, table_bytes: int) -> None:
        self._turns, self._patience = threading.Semaphore(at_once), patience
        self.most_table_bytes = table_bytes

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Waiting holds a thread too, so whoever gets no turn soon is asked to come back."""
        if self._turns is None:
            yield
            return
        if not self._turns.acquire(timeout=self._patience):
            raise Unavailable(_("The server is busy reading other files. Try again in a minute."))
        try:
            yield
        finally:
            self._turns.release()


READERS = Readers()
