"""Publishes through a running server, which holds the person's connection and writes the audit trail."""

import argparse
import json
from typing import Any
from uuid import UUID

from fbd_engine.client import Client, Refused
from fbd_engine.core import arguments
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop as N_
from fbd_engine.core.text import printable

_STEPS = {
    "preview": N_("show exactly what would leave"),
    "send": N_("create the entry in the catalogue, or update it"),
    "submit": N_("ask the catalogue's reviewers to publish it"),
    "check": N_("read its state from the catalogue"),
    "retract": N_("take it back from review"),
    "withdraw": N_("delete it from the catalogue"),
}
_NO_ENTRY = N_("The server has no such project or entry for this token. “fbd publish list” shows the ids.")
_TYPED = ("kind", "source", "name", "description", "keywords", "licence", "address", "about")


def _parser() -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = arguments.Parser(
        prog="fbd publish",
        description=_("Publish metadata to AI-on-Demand. An owner's API token is read from FBD_TOKEN."),
    )
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("project", help=_("the project's name in its address, such as credit-scoring"))
    shared.add_argument("--url", required=True, help=_("the address of your Fair-by-Design server"))
    shared.add_argument("--json", action="store_true", help=_("print one JSON object"))
    steps = parser.add_subparsers(dest="step", required=True, metavar="STEP")
    steps.add_parser("list", parents=[shared], help=_("list the project's entries"))
    describe = steps.add_parser("describe", parents=[shared], help=_("describe an entry; nothing leaves yet"))
    describe.add_argument("kind", choices=["dataset", "experiment", "model", "learning_resource"])
    describe.add_argument(
        "--source", metavar="ID", help=_("the dataset or the run, as in its page's address")
    )
    describe.add_argument("--name", required=True)
    describe.add_argument("--description", required=True)
    describe.add_argument("--keywords", help=_("separated by commas"))
    describe.add_argument("--licence", help=_("such as cc-by-4.0"))
    describe.add_argument("--address", help=_("where people can find it"))
    describe.add_argument("--about", action="append", metavar="ENTRY", help=_("links a learning resource"))
    for name, summary in _STEPS.items():
        step = steps.add_parser(name, parents=[shared], help=_(summary))
        step.add_argument("entry", type=UUID, help=_("the entry's id"))
        if name == "send":
            step.add_argument("--digest", required=True, help=_("the digest that the preview printed"))
    return parser


def main(argv: list[str]) -> int:
    options = _parser().parse_args(argv)
    given = {name: value for name, value in vars(options).items() if value is not None}
    path, body = "entries/" + (f"{options.entry}/" if "entry" in given else ""), None
    if options.step == "describe":
        body = {name: given[name] for name in _TYPED if name in given}
    elif options.step not in ("list", "preview"):
        path, body = f"{path}steps/", {name: given[name] for name in ("step", "digest") if name in given}
    try:
        answer = Client(options.url, options.project, timeout=200).ask(path, body)
    except Refused as refusal:
        if refusal.status == 404 and "entry" in given:
            raise InputError(_(_NO_ENTRY)) from refusal
        raise
    try:
        entries = answer if options.step == "list" else [answer]
        lines = [line for each in entries for line in _in_words(each, options.step)]
    except (KeyError, TypeError) as error:
        raise InputError(_("The answer did not come from Fair-by-Design. Check --url.")) from error
    as_json = json.dumps({"format": 1, "entries": entries}, indent=2)
    print(as_json if options.json else printable(lines or [_("Nothing has been described yet.")]))
    return 0


def _in_words(entry: dict[str, Any], step: str) -> list[str]:
    lines = [f"{entry['id']}  {entry['kind']:<17}  {entry['state']:<11}  {entry['name']}"]
    if entry["comment"]:
        lines.append("  " + _("From the review: {comment}").format(comment=entry["comment"]))
    if entry["identifier"] and entry["state"] != "withdrawn" and not entry["up_to_date"]:
        lines.append("  " + _("The catalogue has an earlier description."))
    if step in ("describe", "preview"):
        lines += json.dumps(entry["metadata"], indent=2, ensure_ascii=False).split("\n")
        lines.append(
            _("To send exactly this, give “fbd publish send” --digest {digest}").format(
                digest=entry["digest"]
            )
        )
    return lines
