import argparse
from pathlib import Path

import django

from fbd_engine.core.text import counted


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="fbd restore",
        description="Rebuild an installation from a backup, on either database, and verify it.",
    )
    parser.add_argument("file", type=Path, help="a file that “fbd backup” wrote")
    parser.add_argument(
        "--replace", action="store_true", help="replace the installation that is here, after backing it up"
    )
    options = parser.parse_args(argv)
    django.setup()
    from fbd_engine import integrity, keys
    from fbd_engine.backups import reading, restoring

    with reading.opened(options.file) as backup:
        restoring.restore(backup, replace=options.replace, tell=print)
    print(f"Restored the backup of {backup.created[:10]}, {backup.created[11:16]} UTC.")
    trails, problems = integrity.check_installation(keys.public_keys())
    for problem in problems:
        print(f"NOT VERIFIED. {problem}")
    if not problems:
        events = sum(len(trail.events) for trail in trails.values())
        print(f"Verified: {counted(len(trails), 'project')} and {events:,} events, with records and files.")
    return 1 if problems else 0
