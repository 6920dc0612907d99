"""The one queued task. It runs a job in a child process, which can be ended at any moment."""

import subprocess
import time

from django.conf import settings
from django.utils.translation import gettext as _
from django_tasks import task

from fbd_engine.commands import children
from fbd_engine.services import jobs


@task()
def supervise(job_id: str) -> None:
    job = jobs.claim(job_id)
    if job is None:
        return
    deadline = time.monotonic() + settings.JOB_TIME_LIMIT_SECONDS
    with children.running("run-job", job_id, str(job.attempt)) as child:
        while jobs.beat(job):
            if time.monotonic() > deadline:
                limit = settings.JOB_TIME_LIMIT_SECONDS
                jobs.fail(job, _("It took more than the limit of {limit:g} seconds.").format(limit=limit))
                return
            try:
                child.wait(timeout=min(1, settings.JOB_LEASE_SECONDS / 4))
            except subprocess.TimeoutExpired:
                continue
            # Does nothing if the child recorded an ending before it exited.
            jobs.retry(job)
            return
