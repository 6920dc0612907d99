"""Internal: the child process in which a worker does one attempt at one job."""

import logging
from uuid import UUID

import django

from fbd_engine.commands import children


def main(argv: list[str]) -> int:
    children.exit_with_parent()
    django.setup()
    logging.captureWarnings(True)
    from fbd_engine.models import Job
    from fbd_engine.services import jobs

    job_id, attempt, hand, role = argv
    if job := Job.objects.filter(pk=job_id, attempt=int(attempt)).first():
        job.hand, job.helping = UUID(hand), role == "help"
        (jobs.assist if job.helping else jobs.perform)(job)
    return 0
