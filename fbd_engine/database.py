"""Turns ``DATABASE_URL`` into Django's settings for it."""

from pathlib import Path
from typing import Any

import environ


def configure(url: str, folder: Path) -> dict[str, Any]:
    if url:
        return dict(environ.Env.db_url_config(url))
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / "fbd.sqlite3",
        # IMMEDIATE takes the write lock when a transaction starts, so writers queue instead of failing.
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            # With the default cache of 2 MB, a batch of random ids reads each page of their index twice.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-32768",
        },
    }
