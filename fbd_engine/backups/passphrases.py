"""Encrypts a backup as a stream, so that its size is no limit and no clear copy is written beside it.

The cipher is Cobblestone-256 (https://c2sp.org/chunked-encryption), and its key comes from Argon2id.
"""

import io
import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from cryptography.cobblestone import Cobblestone256Decryptor, Cobblestone256Encryptor
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

from fbd_engine import variables
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

VARIABLE = "FBD_BACKUP_PASSPHRASE"
SHORTEST = 12
_MARK = b"fbd-encrypted-backup/"
_FIRST_LINE = _MARK + b"1\n"
_SALT_BYTES = 16
#: The cipher's own header, which commits to the key. So a wrong key shows before any content is read.
_COMMITMENT_BYTES = 56


def configured() -> str:
    """Empty if there is none. A line's end that came with it from a file is no part of it."""
    return variables.text(VARIABLE).rstrip("\r\n")


def require_long(passphrase: str) -> None:
    if len(passphrase.strip()) < SHORTEST:
        raise InputError(
            _(
                "A backup's passphrase, typed or in {variable}, needs at least {shortest} characters. Use "
                "several random words."
            ).format(variable=VARIABLE, shortest=SHORTEST)
        )


def is_encrypted(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_MARK)) == _MARK


def _key(passphrase: str, salt: bytes) -> bytes:
    # Keyboards differ in whether they type an accented letter as one character or two.
    typed = unicodedata.normalize("NFC", passphrase).encode(errors="surrogateescape")
    return Argon2id(salt=salt, length=32, iterations=3, lanes=4, memory_cost=64 * 1024).derive(typed)


class _Encrypting(io.RawIOBase):
    def __init__(self, output: IO[bytes], cipher: Cobblestone256Encryptor) -> None:
        self.output, self.cipher = output, cipher

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.output.write(self.cipher.update(data))
        return len(data)


@contextmanager
def encrypting(output: IO[bytes], passphrase: str) -> Iterator[io.RawIOBase]:
    salt = os.urandom(_SALT_BYTES)
    cipher = Cobblestone256Encryptor(_key(passphrase, salt), context=_FIRST_LINE)
    output.write(_FIRST_LINE + salt)
    yield _Encrypting(output, cipher)
    output.write(cipher.finalize())


def decrypt(path: Path, output: IO[bytes], passphrase: str) -> None:
    damaged = _("{path} is damaged or cut short. Use another backup.").format(path=path)
    with path.open("rb") as file:
        first_line, salt, commitment = map(file.read, (len(_FIRST_LINE), _SALT_BYTES, _COMMITMENT_BYTES))
        if len(commitment) < _COMMITMENT_BYTES:
            raise InputError(damaged)
        if first_line != _FIRST_LINE:
            raise InputError(
                _("{path} is from a later version of Fair-by-Design. Install that version.").format(path=path)
            )
        cipher = Cobblestone256Decryptor(_key(passphrase, salt), context=_FIRST_LINE)
        try:
            cipher.update(commitment)
        except InvalidTag:
            raise InputError(
                _(
                    "The passphrase does not open {path}. Type the one that it was made with, or put that in "
                    "{variable}. If it is right, the file is damaged."
                ).format(path=path, variable=VARIABLE)
            ) from None
        try:
            while chunk := file.read(2**20):
                output.write(cipher.update(chunk))
            output.write(cipher.finalize())
        except InvalidTag:
            raise InputError(damaged) from None
