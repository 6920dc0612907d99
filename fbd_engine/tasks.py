"""The queued tasks. Each runs a job in a child process, which can be ended at any moment."""

import subprocess
import time
import uuid
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.db import close_old_connections
from django.utils import timezone
from django_tasks import task

from fbd_engine import wiring
from fbd_engine.commands import children
from fbd_engine.core import language
from fbd_engine.core.language import gettext as _
from fbd_engine.models import Job
from fbd_engine.services import jobs, parts


@task()
def supervise(job_id: str) -> None:
    close_old_connections()
    if (job := jobs.claim(job_id)) is None:
        return
    if job.kind in wiring.SHARED_JOBS:
        parts.ask_for_help(job)
    limit = settings.JOB_TIME_LIMIT_SECONDS
    deadline = time.monotonic() + limit
    _watch(job, "lead", lambda: jobs.beat(job) and time.monotonic() < deadline)
    # Neither does anything if the job has ended.
    if time.monotonic() < deadline:
        jobs.retry(job)
    else:
        with language.speaking(job.language):
            jobs.fail(job, _("It took more than the limit of {limit:g} seconds.").format(limit=limit))
    parts.clear()


@task()
def assist(job_id: str, attempt: int, software: str) -> None:
    close_old_connections()
    running = Job.objects.filter(pk=job_id, attempt=attempt, state=Job.State.RUNNING)
    if (job := running.first()) and software == parts.software() and not parts.others_wait():
        _watch(job, "help", running.exists)


def _watch(job: Job, role: str, is_wanted: Callable[[], bool]) -> None:
    """Until the child ends, or is no longer wanted."""
    hand = uuid.uuid4()
    with children.running("run-job", str(job.pk), str(job.attempt), str(hand), role) as child:
        while child.poll() is None and is_wanted():
            parts.unfinished(hand).update(heartbeat=timezone.now())
            with suppress(subprocess.TimeoutExpired):
                child.wait(timeout=min(1, settings.JOB_LEASE_SECONDS / 4))
    parts.unfinished(hand).delete()
