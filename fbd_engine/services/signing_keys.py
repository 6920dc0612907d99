from dataclasses import dataclass
from datetime import datetime

from fbd_engine import access, keys
from fbd_engine.core import signing
from fbd_engine.core.language import gettext_noop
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
        data = {
            "before": {gettext_noop("Fingerprint"): before},
            "after": {"Fingerprint": after},
            "reason": reason,
        }
        ledger.append(chain, actor, "key.rotated", chain, data)
        ledger.checkpoint(chain)
    return after


@dataclass(frozen=True)
class Key:
    fingerprint: str
    public_key: str
    current: bool
    retired: datetime | None


def history() -> list[Key]:
    """Every key that has signed here, the current one first."""
    current = keys.fingerprint()
    retired = {step["retired"]: datetime.fromisoformat(step["time"]) for step in keys.rotations()}
    public = {signing.fingerprint(key): key for key in keys.public_keys()}
    known = [Key(name, key, name == current, retired.get(name)) for name, key in public.items()]
    return sorted(known, key=lambda key: (key.current, str(key.retired or "")), reverse=True)
