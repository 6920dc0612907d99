"""Whether this machine can reach everything that the installation needs."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.db import connection

from fbd_engine import keys, keystore
from fbd_engine.core import canonical, signing
from fbd_engine.core.errors import InputError
from fbd_engine.models import Checkpoint

logger = logging.getLogger(__name__)


def require_shared_keys() -> None:
    """A machine with a store of its own would sign with a key that no other knows, and lack every file."""
    public_keys, latest = keys.public_keys(), Checkpoint.objects.values_list("text", flat=True).last()
    is_shared = connection.vendor != "sqlite"
    if is_shared and latest and not signing.is_signed(canonical.loads(latest), "checkpoint", public_keys):
        raise InputError(
            "The key that signed this database is not in this machine's store. Give every machine the "
            "same bucket or data folder. If the key is lost, restore a backup, or run “fbd rotate-key”."
        )


def readiness() -> dict[str, bool]:
    probes: dict[str, Callable[[], object]] = {"database": Checkpoint.objects.exists, "files": keystore.names}
    found = {}
    for name, probe in (probes | ({"queue": _ping_redis} if settings.RQ_QUEUES else {})).items():
        try:
            probe()
            found[name] = True
        except Exception as error:
            logger.warning("Not ready: the %s failed with %s", name, error)
            found[name] = False
    return found


def _ping_redis() -> None:
    from django_rq import get_connection

    get_connection().ping()
