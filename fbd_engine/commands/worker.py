import argparse
import logging
import threading
import time
from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.core.management import call_command
from django.db import close_old_connections

from fbd_engine.commands import children, join_installation
from fbd_engine.core import arguments
from fbd_engine.core.language import gettext as _

logger = logging.getLogger(__name__)


def main(argv: list[str]) -> int:
    parser = arguments.Parser(
        prog="fbd worker",
        description=_("Run jobs for the installation. “fbd serve” already runs one worker."),
    )
    # The server's child also runs the schedule, since that reads the rule packs on the server's disk.
    parser.add_argument("--child", choices=["all", "schedule"], help=argparse.SUPPRESS)
    child = parser.parse_args(argv).child
    if child:
        children.exit_with_parent()
    join_installation(checked=bool(child))
    from fbd_engine.services import jobs

    if child == "schedule":
        _keep_doing(jobs.tick)
    threading.Thread(target=_keep_doing, args=(jobs.tick if child else jobs.recover,), daemon=True).start()
    if not child:
        waiting = (
            _("The worker is waiting for jobs from Redis.")
            if settings.RQ_QUEUES
            else _("The worker is waiting for jobs from the database, as FBD_REDIS_URL is not set.")
        )
        print(waiting, _("Press Ctrl+C to stop."), flush=True)
    while not _attempt(_take_from_redis if settings.RQ_QUEUES else _take_from_database):
        time.sleep(2)
    return 0


def _attempt(work: Callable[[], object]) -> object:
    """The database or the queue may be restarting."""
    try:
        close_old_connections()
        return work()
    except Exception:
        logger.exception("A task of the worker failed, and will be tried again")
        return None


def _keep_doing(work: Callable[[], None]) -> None:
    while True:
        _attempt(work)
        time.sleep(settings.JOB_LEASE_SECONDS / 2)


def _take_from_database() -> bool:
    """Like the next, it returns True once it has been asked to stop."""
    call_command("db_worker", "--no-reload", "--no-startup-delay", "--interval=0.5", verbosity=0)
    return True


def _take_from_redis() -> bool:
    from django_rq.workers import get_worker

    # It need not fork, since each task starts a process of its own.
    worker = get_worker(
        "default",
        job_class="django_tasks_rq.Job",
        worker_class="rq.SimpleWorker",
        serializer=settings.RQ_QUEUES["default"]["SERIALIZER"],
    )
    worker.max_connection_wait_time = 5
    _attempt(partial(worker.work, logging_level="WARNING"))
    return worker._shutdown_requested_date is not None
