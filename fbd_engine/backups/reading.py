"""Opens a backup, and checks all of it before anything is changed."""

import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from django.conf import settings

from fbd_engine.backups import passphrases, schema
from fbd_engine.backups.saving import FORMAT, MANIFEST, MEMBER
from fbd_engine.core import unfolding
from fbd_engine.core.canonical import file_sha256
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

_UNREADABLE = (
    zipfile.BadZipFile,
    zlib.error,
    AttributeError,
    EOFError,
    KeyError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


@dataclass(frozen=True)
class Backup:
    archive: zipfile.ZipFile
    created: str
    steps: set[schema.Step]
    members: list[str]
    #: Empty unless it was encrypted.
    passphrase: str = field(repr=False)

    def under(self, folder: str) -> list[str]:
        return [name.removeprefix(f"{folder}/") for name in self.members if name.startswith(f"{folder}/")]

    def read(self, name: str) -> bytes:
        return unfolding.read_member(self.archive, name)

    def text(self, name: str) -> str:
        return self.read(name).decode()


@contextmanager
def opened(path: Path, ask: Callable[[], str] = passphrases.configured) -> Iterator[Backup]:
    """``ask`` gives the passphrase, if one is needed."""
    if not path.is_file():
        raise InputError(_("There is no file {path}.").format(path=path))
    with ExitStack() as stack:
        try:
            source: Path | IO[bytes] = path
            passphrase = ""
            if passphrases.is_encrypted(path):
                passphrase = ask()
                source = _decrypted(path, passphrase, stack)
            backup = _checked(stack.enter_context(zipfile.ZipFile(source)), path, passphrase)
        except InputError:
            raise
        except unfolding.TooDeep as error:
            raise InputError(
                _(
                    "{path} is damaged: it has lists or objects nested more than {most} deep. Use another "
                    "backup."
                ).format(path=path, most=unfolding.MOST_DEPTH)
            ) from error
        except PermissionError as error:
            raise InputError(_("You are not allowed to read {path}.").format(path=path)) from error
        except _UNREADABLE as error:
            raise InputError(
                _("{path} is damaged, or is not a backup. Choose a file that “fbd backup” wrote.").format(
                    path=path
                )
            ) from error
        yield backup


def _decrypted(path: Path, passphrase: str, stack: ExitStack) -> IO[bytes]:
    """A zip file is read from its end. The clear copy has no name, so it goes however the process ends."""
    try:
        clear = stack.enter_context(tempfile.TemporaryFile(dir=settings.DATA_DIR))  # noqa: SIM115
        passphrases.decrypt(path, clear, passphrase)
        clear.flush()
    except OSError as error:
        raise InputError(
            _("Cannot decrypt {path} ({cause}). {data_dir} needs room for a copy of it.").format(
                path=path, cause=error.strerror, data_dir=settings.DATA_DIR
            )
        ) from error
    return clear


def _checked(archive: zipfile.ZipFile, path: Path, passphrase: str) -> Backup:
    fix = _("Choose a file as “fbd backup” wrote it.")
    unfolding.check_archive(archive, path.stat().st_size, name=str(path), fix=fix, streamed=("files/",))
    manifest = unfolding.load_json(unfolding.read_member(archive, MANIFEST))
    if manifest["format"] > FORMAT:
        raise InputError(
            _("{path} is from a later version of Fair-by-Design. Install that version.").format(path=path)
        )
    steps = {(str(app), str(name)) for app, name in manifest["migrations"]}
    schema.require_known(steps, path)
    for name, digest in manifest["members"].items():
        with archive.open(name) as member:
            if not MEMBER.fullmatch(name) or file_sha256(member) != digest:
                raise InputError(
                    _("{path} is damaged: {member} is not as it was written. Use another backup.").format(
                        path=path, member=repr(name)
                    )
                )
    backup = Backup(archive, str(manifest["created"]), steps, list(manifest["members"]), passphrase)
    if not steps or set(backup.under("tables")) != {f"{label}.jsonl" for label in schema.models_after(steps)}:
        raise InputError(
            _("{path} is damaged: it does not hold the tables of its version. Use another backup.").format(
                path=path
            )
        )
    for name in backup.under("tables"):
        with archive.open(f"tables/{name}") as member:
            for line in member:
                unfolding.load_json(line.decode())
    return backup
