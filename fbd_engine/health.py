"""Whether this machine can reach everything that the installation needs."""

import logging
from collections.abc import Callable

from django.conf import settings

from fbd_engine import keys, keystore
from fbd_engine.core import signing
from fbd_engine.core.errors import InputError
from fbd_engine.integrity import as_object
from fbd_engine.models import Checkpoint

logger = logging.getLogger(__name__)


def require_shared_keys() -> None:
    """On another store, it would lack every file, and sign with a key that the real store does not know."""
    public_keys, signed = keys.public_keys(), Checkpoint.objects.values_list("text", flat=True)
    # Either will do, so that one damaged row does not stop the server that would report it.
    ends = [each for each in (signed.first(), signed.last()) if each]
    if ends and not any(signing.is_signed(as_object(each), "checkpoint", public_keys) for each in ends):
        raise InputError(
            "The key that signed this database is not in this machine's store. Give every machine the "
            "same bucket or data folder. To move to another, use “fbd backup” and “fbd restore”. "
            "If the keys are lost, restore a backup, or run “fbd rotate-key”."
        )


def require_queue_password() -> None:
    """A Redis that is down may come back. One that refuses the password will not."""
    if settings.RQ_QUEUES:
        from redis import AuthenticationError, RedisError

        try:
            _ping_redis()
        except AuthenticationError as error:
            raise InputError("Redis refuses the password in FBD_REDIS_URL, or needs one.") from error
        except RedisError:
            logger.warning(
                "Redis cannot be reached, so jobs will wait. If it is running, check FBD_REDIS_URL."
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
