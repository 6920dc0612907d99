from dataclasses import fields
from pathlib import Path

from experimenter.commands import options as shared
from experimenter.core import agreement
from experimenter.core.analyses.raters.ratings import LEVELS, Columns
from experimenter.core.observations.groups import MIN_GROUP
from fbd_engine.core import arguments
from fbd_engine.core.language import gettext as _


def main(argv: list[str]) -> int:
    parser = arguments.Parser(
        prog="fbd agreement",
        description=_("Agreement between raters, and their biases, from one row for each rating."),
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("file", type=Path, help=shared.formats())
    add("--item", required=True, metavar="COL", help=_("what was rated"))
    add("--rater", required=True, metavar="COL", help=_("who rated it"))
    add("--label", required=True, metavar="COL", help=_("the rating"))
    add("--level", choices=LEVELS, default="nominal", help=_("the kind of scale (default: nominal)"))
    add(
        "--order",
        type=lambda text: text.split(","),
        default=[],
        metavar="A,B,C",
        help=_("labels, lowest first"),
    )
    add("--role", metavar="COL", help=_("the rater's role, such as expert or model"))
    for flag, metavar, words in (
        ("--rater-group", "COL", _("an attribute of the rater")),
        ("--model-judge", "VALUE", _("a rater or role that is a model")),
        ("--favourable", "VALUE", _("a label that is good for the person")),
        ("--sensitive", "COL", _("the group of the person that the item is about")),
    ):
        add(flag, action="append", default=[], metavar=metavar, help=arguments.repeatable(words))
    shared.add_roles(parser, ["bands", "decision", "favourable_decision", "missing"])
    add(
        "--limit",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        type=shared.pair("alpha=0.8", float),
        help=_("alpha, rater_bias, model_judge or a metric (repeatable)"),
    )
    add("--min-group", type=int, default=MIN_GROUP, metavar="N", help=_("a group with fewer items is small"))
    add("--seed", type=int, default=0, metavar="N", help=_("has no effect: nothing here is drawn at random"))
    add("--json", action="store_true", help=_("print one JSON object"))
    shared.add_layout(parser)
    options = parser.parse_args(argv)

    chosen = {field.name: getattr(options, field.name) for field in fields(Columns)}
    chosen["bands"] = dict(options.bands)
    wanted = list(dict.fromkeys(Columns(**chosen).names))
    table, _digest = shared.read(options.file, shared.layout(options), wanted)
    result = agreement(table.frame, **chosen, limits=dict(options.limit), min_group=options.min_group)
    shared.show(result, table, as_json=options.json)
    return int(result.to_dict()["verdict"] not in (None, "pass"))
