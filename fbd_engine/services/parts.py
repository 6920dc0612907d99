"""Shares a job's parts among idle workers.

The job's own worker and each helper run the same handler. In every stage, each claims the parts that are
free, and then waits for the others' results. A part whose worker has gone is free again, so a job never
depends on a helper.
"""

import json
import time
from collections.abc import Callable
from datetime import timedelta
from functools import cache, partial
from importlib.metadata import version
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from fbd_engine import __version__
from fbd_engine.core.spreading import Spread, in_turn
from fbd_engine.models import Job, JobPart

_COMPUTING = ("aif360", "fairlearn", "numpy", "pandas", "scikit-learn", "scipy")


class NeededElsewhere(BaseException):
    """Ends a helper. It is not an `Exception`, so that no handler takes it for a failed part."""


@cache
def software() -> str:
    """A result records one set of versions, so a worker with another must not help."""
    return " ".join([__version__, *map(version, _COMPUTING)])


def ask_for_help(job: Job) -> None:
    enqueue("assist", str(job.pk), job.attempt, software())


def enqueue(task: str, *arguments: object) -> None:
    """A queue that is down loses nothing: the job's row remains, and `jobs.recover` queues it again."""
    transaction.on_commit(lambda: import_string(f"fbd_engine.tasks.{task}").enqueue(*arguments), robust=True)


def others_wait() -> bool:
    """Starting a job comes before speeding one up."""
    return Job.objects.filter(state=Job.State.QUEUED).exists()


def spread_of(job: Job) -> Spread:
    return partial(_shared, job, job.hand) if job.hand else in_turn


def _shared(job: Job, hand: UUID, stage: str, count: int, compute: Callable[[int], Any]) -> list[Any]:
    names, may_ask = [f"{stage} {index}" for index in range(count)], job.helping
    rows = JobPart.objects.filter(job=job, attempt=job.attempt, name__startswith=f"{stage} ")
    while rows.exclude(result="").count() < count:
        if job.helping and others_wait():
            raise NeededElsewhere
        taken = set(rows.values_list("name", flat=True))
        if not (free := [name for name in names if name not in taken]):
            time.sleep(0.05)
            silent = timezone.now() - timedelta(seconds=settings.JOB_LEASE_SECONDS)
            if (abandoned := rows.filter(result="", heartbeat__lt=silent)).exists():
                abandoned.delete()
        elif rows.get_or_create(job=job, attempt=job.attempt, name=free[0], defaults={"hand": hand})[1]:
            if may_ask and len(free) > 2:
                may_ask = False
                ask_for_help(job)
            result = json.dumps(compute(names.index(free[0])))
            rows.filter(name=free[0], result="").update(result=result)
    results = dict(rows.values_list("name", "result"))
    return [json.loads(results[name]) for name in names]


def unfinished(hand: UUID) -> QuerySet[JobPart]:
    return JobPart.objects.filter(hand=hand, result="")


def clear() -> None:
    """Parts can quote a table's cells, so they go as soon as their job has ended."""
    JobPart.objects.exclude(job__state=Job.State.RUNNING).delete()
