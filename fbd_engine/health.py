"""Whether this machine can reach, and write to, everything that the installation needs."""

import logging
import os
import tempfile
import uuid
from collections.abc import Callable

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection

from fbd_engine import keys, keystore
from fbd_engine.core import signing
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.integrity import as_object
from fbd_engine.models import Checkpoint

logger = logging.getLogger(__name__)

#: More than a file system keeps beside a file's name, so that it needs room of its own.
_PROBE = bytes(2**16)


def require_shared_keys() -> None:
    """On another store, it would lack every file, and sign with a key that the real store does not know."""
    public_keys, signed = keys.public_keys(), Checkpoint.objects.values_list("text", flat=True)
    # Either will do, so that one damaged row does not stop the server that would report it.
    ends = [each for each in (signed.first(), signed.last()) if each]
    if ends and not any(signing.is_signed(as_object(each), "checkpoint", public_keys) for each in ends):
        raise InputError(
            _(
                "The key that signed this database is not in this machine's store. Give every machine the "
                "same bucket or data folder. To move to another, use “fbd backup” and “fbd restore”. If the "
                "keys are lost, restore a backup, or run “fbd rotate-key”."
            )
        )


def require_queue_password() -> None:
    """A Redis that is down may come back. One that refuses the password will not."""
    if settings.RQ_QUEUES:
        from redis import AuthenticationError, RedisError

        try:
            _ping_redis()
        except AuthenticationError as error:
            raise InputError(_("Redis refuses the password in FBD_REDIS_URL, or needs one.")) from error
        except RedisError:
            logger.warning(
                "Redis cannot be reached, so jobs will wait. If it is running, check FBD_REDIS_URL."
            )


def readiness() -> dict[str, bool]:
    probes: dict[str, Callable[[], object]] = {"database": _try_database, "files": _try_files}
    found = {}
    for name, probe in (probes | ({"queue": _ping_redis} if settings.RQ_QUEUES else {})).items():
        try:
            probe()
            found[name] = True
        except Exception as error:
            logger.warning("Not ready: the %s failed with %s", name, error)
            found[name] = False
    return found


def _try_database() -> None:
    """It takes no lock, so that a long write elsewhere does not make the machine seem unready."""
    Checkpoint.objects.exists()
    if connection.vendor == "sqlite":
        _try_folder(settings.DATA_DIR)
        path = connection.settings_dict["NAME"]
        if os.path.exists(path) and not os.access(path, os.W_OK):
            raise PermissionError("a database file that is read-only")
    else:
        with connection.cursor() as cursor:
            cursor.execute("SHOW transaction_read_only")
            if cursor.fetchone() != ("off",):
                raise PermissionError("a database that is read-only")


def _try_files() -> None:
    keystore.names()
    default_storage.delete(default_storage.save(f".ready-{uuid.uuid4()}", ContentFile(_PROBE)))
    # Large uploads pass through the temporary folder.
    _try_folder(tempfile.gettempdir())


def _try_folder(folder: str | os.PathLike[str]) -> None:
    with tempfile.TemporaryFile(dir=folder) as file:
        file.write(_PROBE)
        file.flush()


def _ping_redis() -> None:
    from django_rq import get_connection

    get_connection().ping()
