"""The checkpoint signing key. It lives outside the database, and public keys are never removed."""

import secrets

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.conf import settings

from fbd_engine import datadir
from fbd_engine.core import signing


def signing_key() -> Ed25519PrivateKey:
    folder = settings.DATA_DIR / "keys"
    seed = datadir.secret(folder / "signing.key", lambda: secrets.token_hex(32))
    key = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(seed))
    public = signing.public_key(key)
    datadir.secret(folder / f"{signing.fingerprint(public)}.pub", lambda: public)
    return key


def fingerprint() -> str:
    return signing.fingerprint(signing.public_key(signing_key()))


def public_keys() -> list[str]:
    return [path.read_text().strip() for path in sorted((settings.DATA_DIR / "keys").glob("*.pub"))]
