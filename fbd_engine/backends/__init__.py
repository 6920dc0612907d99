"""Turns the operator's variables into Django's settings for the database, the queue and the file store."""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ

from fbd_engine import extras, variables
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _


def database(url: str, folder: Path) -> dict[str, Any]:
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": folder / "fbd.sqlite3",
            "CONN_MAX_AGE": None,
            # IMMEDIATE takes the write lock when a transaction starts, so writers queue instead of failing.
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                # With the default cache of 2 MB, a batch of random ids reads each page of their index twice.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-32768",
            },
        }
    # The messages never quote the address, since it holds a password.
    shape = _(
        "DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:PORT/NAME. Leave it unset for "
        "SQLite. Percent-encode any / @ : # or ? in the password."
    )
    try:
        found = environ.Env.db_url_config(url) if url.startswith(("postgres://", "postgresql://")) else {}
    except ValueError:
        found = {}
    if not found.get("NAME"):
        raise InputError(shape)
    _require_extra("DATABASE_URL", "psycopg", "postgres")
    return dict(found) | {
        "ENGINE": "fbd_engine.backends.postgresql",
        "CONN_MAX_AGE": 600,
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": {"connect_timeout": 10} | found.get("OPTIONS", {}),
    }


def queue(redis_url: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """``TASKS`` and ``RQ_QUEUES``."""
    if not redis_url:
        return {"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}}, {}
    try:
        parts = urlsplit(redis_url)
        usable = (
            parts.scheme in ("redis", "rediss") and parts.port != 0 and re.fullmatch(r"/?\d*", parts.path)
        )
    except ValueError:
        usable = False
    if not usable:
        raise InputError(
            _(
                "FBD_REDIS_URL must look like redis://:PASSWORD@HOST:PORT/0, or rediss:// for TLS. "
                "Percent-encode any / @ : # or ? in the password."
            )
        )
    _require_extra("FBD_REDIS_URL", "django_tasks_rq", "rq")
    options = {
        "URL": f"{redis_url}{'&' if '?' in redis_url else '?'}socket_connect_timeout=5",
        # Jobs have a time limit of their own.
        "DEFAULT_TIMEOUT": -1,
        # With RQ's default, pickle, whoever can write to Redis could run code on the workers.
        "SERIALIZER": "rq.serializers.JSONSerializer",
    }
    return {"default": {"BACKEND": "django_tasks_rq.RQBackend"}}, {"default": options}


def storages() -> dict[str, Any]:
    return {
        "default": _bucket() or {"BACKEND": "fbd_engine.backends.folder.FolderStorage"},
        "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
    }


def _bucket() -> dict[str, Any] | None:
    names = ["FBD_S3_BUCKET", "FBD_S3_ENDPOINT", "FBD_S3_ACCESS_KEY", "FBD_S3_SECRET_KEY"]
    if not any(variables.text(name) for name in names):
        return None
    # All are needed, so that boto3 never looks for an address or credentials by itself.
    if missing := [name for name in [*names, "FBD_SECRET_KEY"] if not variables.text(name)]:
        raise InputError(
            _("To keep files in a bucket, also set {variables}.").format(variables=", ".join(missing))
        )
    bucket, endpoint, access_key, secret_key = map(variables.text, names)
    if not endpoint.startswith(("http://", "https://")):
        raise InputError(_("FBD_S3_ENDPOINT must start with https:// or http://."))
    if not re.fullmatch(r"[\w.-]+", bucket):
        raise InputError(_("FBD_S3_BUCKET must be only the bucket's name, with no s3:// and no path."))
    if len(variables.text("FBD_SECRET_KEY")) < 32:
        raise InputError(
            _("FBD_SECRET_KEY encrypts the signing key in the bucket, so give it at least 32 characters.")
        )
    _require_extra("FBD_S3_BUCKET", "storages", "s3")
    return {
        "BACKEND": "fbd_engine.backends.bucket.BucketStorage",
        "OPTIONS": {
            "bucket_name": bucket,
            "endpoint_url": endpoint,
            "access_key": access_key,
            "secret_key": secret_key,
            "region_name": variables.text("FBD_S3_REGION", "us-east-1"),
            "max_memory_size": 2**24,
        },
    }


def _require_extra(variable: str, module: str, extra: str) -> None:
    if find_spec(module) is None:
        raise InputError(
            _("{variable} needs the extra “{extra}”. Run: {command}").format(
                variable=variable, extra=extra, command=extras.install_line(extra)
            )
        )
