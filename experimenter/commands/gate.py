"""Asks a server whether the project's release may ship. Whatever is not a clear yes is a failure."""

import json
import sys

from fbd_engine.client import Client
from fbd_engine.core import arguments
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import printable


def main(argv: list[str]) -> int:
    parser = arguments.Parser(
        prog="fbd gate",
        description=_(
            "Exit with 0 only if the project's audit trail verifies, and its release is approved, "
            "current and without an unreviewed fairness alert. The API token is read from "
            "FBD_TOKEN."
        ),
        allow_abbrev=False,
    )
    parser.add_argument("project", help=_("the project's name in its address, such as credit-scoring"))
    parser.add_argument("--url", required=True, help=_("the server's address"))
    parser.add_argument("--release", metavar="NAME", help=_("also require that this is the release's name"))
    parser.add_argument(
        "--model", help=_("also require that this file or MLflow folder is the released model")
    )
    parser.add_argument(
        "--timeout", type=float, default=30, metavar="SECONDS", help=_("default: %(default)s")
    )
    parser.add_argument("--json", action="store_true", help=_("print one JSON object"))
    options = parser.parse_args(argv)
    client = Client(options.url, options.project, timeout=options.timeout)
    with arguments.english_if_json(options):
        answer = client.gate(options.model, release=options.release)
    content = answer.to_dict()
    print(json.dumps(content, indent=2) if options.json else answer)
    told = answer.reasons[:1] if content["checkpoint"] is None else []
    for words in [*told, *(doubt["message"] for doubt in content.get("doubts", []))]:
        print(printable([f"fbd: {_(words)}"]), file=sys.stderr)
    return 0 if answer.ok else 1
