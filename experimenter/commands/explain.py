from pathlib import Path

from experimenter.commands import model_options
from experimenter.commands import options as shared
from experimenter.commands.score import read_for_model
from experimenter.core.public.explanations import explain
from fbd_engine.core import arguments
from fbd_engine.core.language import gettext as _

_AS_GIVEN = (
    *("model", "row", "favourable_class", "cutoff", "sensitive", "fixed", "changeable"),
    *("decision", "favourable_decision", "score", "missing", "seed"),
)


def main(argv: list[str]) -> int:
    parser = arguments.Parser(
        prog="fbd explain",
        description=_(
            "Why one row got its score, and the smallest realistic change that would have turned it."
        ),
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("model", help=model_options.any_model())
    add("file", type=Path, help="; ".join([shared.formats(), _("the other rows show what is usual")]))
    add("--row", type=int, required=True, metavar="N", help=_("counting from 1"))
    for flag, words in (
        ("--sensitive", _("a protected column, which no change touches")),
        ("--fixed", _("another input that a person cannot change")),
        ("--changeable", _("an input that a person can change, though its name suggests otherwise")),
    ):
        add(flag, action="append", default=[], metavar="COL", help=arguments.repeatable(words))
    add("--decision", metavar="COL", help=_("recorded decisions; the model must give the row's again"))
    add(
        "--favourable-decision",
        action="append",
        default=[],
        metavar="VALUE",
        help=_("default: as the model writes it (repeatable)"),
    )
    model_options.add_for_use(parser)
    add("--seed", type=int, default=0, metavar="N")
    add("--json", action="store_true", help=_("print one JSON object"))
    shared.add_layout(parser)
    options = parser.parse_args(argv)
    table = read_for_model(options)
    settings = {name: getattr(options, name) for name in _AS_GIVEN}
    result = explain(table.frame, **settings, model_details=model_options.details(options))
    shared.show(result, table, as_json=options.json)
    return 0
