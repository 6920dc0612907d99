import argparse
import logging
import threading
import time

import django
from django.conf import settings
from django.core.management import call_command

from fbd_engine.commands import children

logger = logging.getLogger(__name__)


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="fbd worker", description="Run jobs for the installation. “fbd serve” already runs one worker."
    )
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    if parser.parse_args(argv).child:
        children.exit_with_parent()
    django.setup()
    threading.Thread(target=_keep_ticking, daemon=True).start()
    call_command("db_worker", "--no-reload", "--no-startup-delay", "--interval=0.5", verbosity=0)
    return 0


def _keep_ticking() -> None:
    from fbd_engine.services import jobs

    while True:
        try:
            jobs.tick()
        except Exception:
            logger.exception("The periodic check of jobs failed, and will be tried again")
        time.sleep(settings.JOB_LEASE_SECONDS / 2)
