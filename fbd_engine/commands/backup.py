import argparse
import sys
from pathlib import Path

import django
from django.db import connection

from fbd_engine.commands import require_installation
from fbd_engine.core.errors import InputError
from fbd_engine.core.text import listed


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="fbd backup",
        description="Save the database, files and keys in one file. The server can keep running.",
    )
    parser.add_argument("file", type=Path, help="the backup to write, such as fbd-backup.zip")
    parser.add_argument("--replace", action="store_true", help="overwrite the file if it exists")
    options = parser.parse_args(argv)
    if options.file.is_dir():
        raise InputError(f"{options.file} is a folder. Name a file in it.")
    if options.file.exists() and not options.replace:
        raise InputError(f"{options.file} exists. Choose another name, or add --replace.")
    require_installation("Set FBD_DATA_DIR or DATABASE_URL.")
    django.setup()
    from fbd_engine.backups import saving

    damaged = saving.save(options.file)
    source = f"the {connection.display_name} database {connection.settings_dict['NAME']}"
    print(f"Wrote {options.file}, from {source}.")
    print("It holds personal data and the signing key, and is not encrypted.")
    if damaged:
        print(f"These stored files are missing or were changed: {listed(damaged)}.", file=sys.stderr)
    return 1 if damaged else 0
