import argparse
import json
from pathlib import Path

from fairbridge.core import loading


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="fbd check-packs", description="Check rule packs, with the built-in ones."
    )
    parser.add_argument("packs", nargs="*", type=Path, metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args(argv)
    try:
        book = loading.load(options.packs)
    except loading.PackError as error:
        problems, summary = error.problems, str(error)
    else:
        problems = []
        counts = f"{len(book.packs)} packs, {len(book.questions)} questions and {len(book.rules)} rules"
        summary = f"No problems in {counts}."
    print(json.dumps({"format": 1, "ok": not problems, "problems": problems}) if options.json else summary)
    return 1 if problems else 0
