"""RFC 8785 canonical JSON, and the digests taken over it."""

import hashlib
import json
from datetime import UTC, datetime
from typing import IO, Any, Literal

import rfc8785

Purpose = Literal["event", "payload", "record", "checkpoint", "manifest", "content", "pack", "bundle"]

_LARGEST_EXACT_INTEGER = 2**53 - 1


def dumps(value: Any) -> str:
    return rfc8785.dumps(value).decode()


def loads(text: str | bytes) -> Any:
    return json.loads(text, parse_int=_integer)


def _integer(text: str) -> int | float:
    # Canonical JSON writes the float 1e20 without an exponent, and refuses it as an integer.
    number = int(text)
    return number if abs(number) <= _LARGEST_EXACT_INTEGER else float(text)


def message(purpose: Purpose, value: Any) -> bytes:
    """The bytes to hash or sign. The prefix keeps one kind of object from passing as another."""
    return f"fbd.{purpose}.v1\n".encode() + rfc8785.dumps(value)


def digest(purpose: Purpose, value: Any) -> str:
    return sha256(message(purpose, value))


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def file_sha256(file: IO[bytes]) -> str:
    found = hashlib.sha256()
    file.seek(0)
    while chunk := file.read(2**20):
        found.update(chunk)
    return found.hexdigest()


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
