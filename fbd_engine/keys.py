"""The checkpoint signing key. It lives outside the database, and public keys are never removed."""

import secrets
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.conf import settings
from django.utils import timezone

from fbd_engine import datadir
from fbd_engine.core import canonical, rotation, signing


def _folder() -> Path:
    return settings.DATA_DIR / "keys"


def _load(name: str) -> Ed25519PrivateKey:
    seed = datadir.secret(_folder() / name, lambda: secrets.token_hex(32))
    key = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(seed))
    public = signing.public_key(key)
    datadir.secret(_folder() / f"{signing.fingerprint(public)}.pub", lambda: public)
    return key


def signing_key() -> Ed25519PrivateKey:
    return _load("signing.key")


def fingerprint() -> str:
    return signing.fingerprint(signing.public_key(signing_key()))


def public_keys() -> list[str]:
    return [path.read_text().strip() for path in sorted(_folder().glob("*.pub"))]


def rotations() -> list[dict[str, Any]]:
    """The signed statements that link each key to the next, oldest first."""
    found = [each for path in _folder().glob("*.rotation") for each in canonical.loads(path.read_text())]
    return sorted(found, key=lambda each: each["time"])


def replace() -> None:
    """Make a new signing key, and destroy the old one. The caller holds the system chain's lock.

    Only the last step changes which key signs, so one that is interrupted can simply be repeated.
    """
    linking = rotation.statements(signing_key(), _load("next.key"), canonical.timestamp(timezone.now()))
    datadir.secret(_folder() / f"{linking[0]['successor']}.rotation", lambda: canonical.dumps(linking))
    (_folder() / "next.key").replace(_folder() / "signing.key")
