import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from experimenter.commands import model_options
from experimenter.commands import options as shared
from experimenter.core.observations.roles import ROLES
from fbd_engine.client import Client
from fbd_engine.core import arguments
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import printable


def _parser() -> argparse.ArgumentParser:
    parser = arguments.Parser(
        prog="fbd submit",
        description=_(
            "Upload data and a model, run the project's plan and its stress tests, and wait. After "
            "a release, this starts a retrain. It exits with 1 unless all is passed. The API token "
            "is read from FBD_TOKEN."
        ),
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("project", help=_("the project's name in its address, such as credit-scoring"))
    add("--url", required=True, help=_("the server's address"))
    add(
        "--data",
        required=True,
        type=Path,
        metavar="FILE",
        help=_("to submit it is to declare that the model was not built on its rows"),
    )
    add("--model", help=_("a model file, an MLflow folder, or an endpoint's address"))
    add(
        "--favourable-class", action="append", default=[], metavar="VALUE", help=_("the model's (repeatable)")
    )
    add(
        "--model-details",
        type=Path,
        metavar="FILE",
        help=_("YAML or JSON: what the model's file does not say"),
    )
    add("--learner", default="", help=_("in place of a model: logistic, boosting or forest, to train there"))
    add("--name", default="", help=_("what the release of a retrain will be called"))
    add("--note", default="", help=_("words for the reviewer"))
    add("--wait", type=float, default=3600, metavar="SECONDS", help=_("for the tests (default: %(default)s)"))
    add("--json", action="store_true", help=_("print one JSON object"))
    columns = parser.add_argument_group(_("columns; each is the earlier dataset's unless given"))
    columns.add_argument(
        "--ground",
        action="append",
        default=[],
        type=shared.pair("GROUND=COL"),
        metavar="GROUND=COL",
        help=_("a sensitive column that is not named after the plan's ground (repeatable)"),
    )
    columns.add_argument(
        "--input", action="append", metavar="COL", help=_("what a model may read (repeatable)")
    )
    shared.add_roles(columns, ROLES)
    shared.add_layout(parser)
    return parser


def main(argv: list[str]) -> int:
    options = _parser().parse_args(argv)
    grounds = dict(options.ground)
    layout = {name: value for name, value in asdict(shared.layout(options)).items() if value is not None}
    del layout["version"]
    columns = shared.chosen(options, ROLES, [*options.sensitive, *grounds.values()])
    columns |= {"grounds": grounds, "inputs": options.input, "layout": layout}
    submitted = Client(options.url, options.project).submit(
        options.data,
        options.model,
        name=options.name,
        note=options.note,
        learner=options.learner,
        favourable_class=options.favourable_class,
        model_details=model_options.details(options),
        wait=options.wait,
        progress=lambda words: print(f"fbd: {words}", file=sys.stderr),
        **{name: value for name, value in columns.items() if value is not False and value not in ([], {})},
    )
    content = submitted.to_dict()
    for words in [*(doubt["message"] for doubt in content.get("doubts") or []), *content["warnings"]]:
        print(printable([f"fbd: {_(words)}"]), file=sys.stderr)
    print(json.dumps(content, indent=2) if options.json else submitted)
    return 0 if submitted else 1
