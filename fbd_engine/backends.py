"""Turns the operator's variables into Django's settings for the queue and the file store."""

from typing import Any

import environ


def queue_apps(redis_url: str) -> list[str]:
    return ["django_tasks_db"]


def queue(redis_url: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """``TASKS`` and ``RQ_QUEUES``."""
    return {"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}}, {}


def storages(env: environ.Env) -> dict[str, Any]:
    return {
        "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
        "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
    }
