import argparse
import json
from pathlib import Path

from fairbridge.core import loading
from fbd_engine.core import arguments
from fbd_engine.core.language import gettext as _


def main(argv: list[str]) -> int:
    parser = arguments.Parser(
        prog="fbd check-packs", description=_("Check rule packs, with the built-in ones.")
    )
    parser.add_argument("packs", nargs="*", type=Path, metavar="FILE")
    parser.add_argument("--json", action="store_true", help=_("print one JSON object"))
    options = parser.parse_args(argv)
    with arguments.english_if_json(options):
        return _check(options)


def _check(options: argparse.Namespace) -> int:
    try:
        book = loading.load(options.packs)
    except loading.PackError as error:
        problems, summary = error.problems, str(error)
    else:
        problems = []
        summary = _("No problems in {packs} packs, {questions} questions and {rules} rules.").format(
            packs=len(book.packs), questions=len(book.questions), rules=len(book.rules)
        )
    print(json.dumps({"format": 1, "ok": not problems, "problems": problems}) if options.json else summary)
    return 1 if problems else 0
