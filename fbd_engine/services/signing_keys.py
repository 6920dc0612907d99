from datetime import datetime
from typing import Any

from fbd_engine import access, keys
from fbd_engine.core import signing
from fbd_engine.core.text import clean_text
from fbd_engine.models import User
from fbd_engine.services import ledger


def rotate(*, actor: User | None, reason: str) -> str:
    """Replace the signing key, and return the new fingerprint. No actor means the server's console."""
    if actor:
        access.require_administrator(actor)
    reason = clean_text(reason, "reason")
    with ledger.system_chain() as chain:
        before = keys.fingerprint()
        keys.replace()
        after = keys.fingerprint()
        data = {"before": {"Fingerprint": before}, "after": {"Fingerprint": after}, "reason": reason}
        ledger.append(chain, actor, "key.rotated", chain, data)
        ledger.checkpoint(chain)
    return after


def history() -> list[dict[str, Any]]:
    """Every key that has signed here, the current one first."""
    current, retired = (
        keys.fingerprint(),
        {each["retired"]: datetime.fromisoformat(each["time"]) for each in keys.rotations()},
    )
    found = [
        {"fingerprint": name, "public_key": key, "current": name == current, "retired": retired.get(name)}
        for key in keys.public_keys()
        if (name := signing.fingerprint(key))
    ]
    return sorted(found, key=lambda each: (each["current"], str(each["retired"] or "")), reverse=True)
