from experimenter.commands import model_options
from experimenter.commands import options as shared
from experimenter.core import decompose
from experimenter.core.public.results import content_of
from fbd_engine.core import arguments
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.verdicts import Verdict


def main(argv: list[str]) -> int:
    parser = shared.parser(
        "decompose",
        _(
            "Splits each group's gap from the reference into direct, indirect and background parts. "
            "It exits with 1 unless any limit is passed."
        ),
    )
    diagram = parser.add_argument_group(_("the diagram, on which every figure rests"))
    for flag, meaning in (
        ("--background", _("an input that was settled regardless of the group")),
        ("--through", _("an input that the group might affect: a path")),
        ("--justified", _("an input that it is justified to rely on")),
    ):
        diagram.add_argument(
            flag, action="append", default=[], metavar="COL", help=arguments.repeatable(meaning)
        )
    parser.add_argument(
        "--limit",
        action="append",
        default=[],
        type=shared.pair("unjustified_gap=0.05", float),
        metavar="unjustified_gap=VALUE",
        help=_("on the direct and the unjustified part together"),
    )
    models = parser.add_argument_group(_("your own model, which also allows the counterfactual test"))
    models.add_argument(
        "--model",
        metavar="MODEL",
        help=_(
            "decide the rows with a file of LightGBM, XGBoost, CatBoost, ONNX or skops, an MLflow "
            "folder or zip, or a URL; or one downloaded from a run, or saved by “fbd mitigate "
            "--save”"
        ),
    )
    model_options.add(models)
    shared.add_words(parser, of_decisions=False)
    options = parser.parse_args(argv)
    if not options.sensitive:
        raise InputError(_("Name a column of groups with --sensitive. “fbd profile FILE” suggests some."))
    roles = shared.roles(options, without=["weight", "probability"])
    roles |= shared.chosen(options, ["reference", "group_names"], options.sensitive)
    table, _digest = shared.read(options.file, shared.layout(options))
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
