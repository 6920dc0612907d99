from experimenter.commands import model_options
from experimenter.commands import options as shared
from experimenter.core import decompose
from experimenter.core.public.results import content_of
from fbd_engine.core.errors import InputError
from fbd_engine.core.verdicts import Verdict


def main(argv: list[str]) -> int:
    parser = shared.parser(
        "decompose",
        "Splits each group's gap from the reference into direct, indirect and background parts. "
        "It exits with 1 unless any limit is passed.",
    )
    diagram = parser.add_argument_group("the diagram, on which every figure rests")
    for flag, meaning in (
        ("--background", "an input that was settled regardless of the group"),
        ("--through", "an input that the group might affect: a path"),
        ("--justified", "an input that it is justified to rely on"),
    ):
        diagram.add_argument(flag, action="append", default=[], metavar="COL", help=f"{meaning} (repeatable)")
    parser.add_argument(
        "--limit",
        action="append",
        default=[],
        type=shared.pair("unjustified_gap=0.05", float),
        metavar="unjustified_gap=VALUE",
        help="on the direct and the unjustified part together",
    )
    models = parser.add_argument_group("your own model, which also allows the counterfactual test")
    models.add_argument("--model", metavar="MODEL", help=f"decide the rows with {model_options.ANY_MODEL}")
    model_options.add(models, "as --favourable")
    shared.add_words(parser, of_decisions=False)
    options = parser.parse_args(argv)
    if not options.sensitive:
        raise InputError("Name a column of groups with --sensitive. “fbd profile FILE” suggests some.")
    roles = shared.roles(options, without=["weight", "probability"])
    roles |= shared.chosen(options, ["reference", "group_names"], options.sensitive)
    table, _ = shared.read(options.file, shared.layout(options))
    result = decompose(
        table.frame,
        **roles,
        background=options.background,
        through=options.through,
        justified=options.justified,
        limits=dict(options.limit),
        model=options.model,
        favourable_class=options.favourable_class,
        model_details=model_options.details(options),
        min_group=options.min_group,
    )
    shared.show(result, table, as_json=options.json)
    return 0 if content_of(result).verdict in (None, Verdict.PASS) else 1
