from pathlib import Path

from experimenter.commands import options as shared
from experimenter.commands.score import require_new, write
from experimenter.core import influence
from experimenter.core.training.catalogue import learners_for
from fbd_engine.core import arguments
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _


def main(argv: list[str]) -> int:
    parser = shared.parser(
        "influence",
        _(
            "Ranks a training table's rows by how much they harm the group that a model of it "
            "serves worst. Every row with an outcome is ranked, so keep test rows in another file."
        ),
    )
    add = parser.add_argument_group(_("the model")).add_argument
    add(
        "--learner",
        choices=list(learners_for("decision")),
        help=_("default: logistic, which stands in for the others"),
    )
    for flag, name, meaning in (
        ("--input", "inputs", _("learn from these columns only")),
        ("--include", "include", _("learn from this column despite a doubt")),
        ("--exclude", "exclude", _("do not learn from this column")),
    ):
        add(flag, dest=name, action="append", default=[], metavar="COL", help=arguments.repeatable(meaning))
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="OUT.csv",
        help=_("row (from 1) and harm, most harmful first"),
    )
    shared.add_words(parser, of_decisions=False)
    options = parser.parse_args(argv)
    if not (options.sensitive and options.outcome and options.favourable):
        raise InputError(
            _("Name the columns with --sensitive and --outcome, and the good outcome with --favourable.")
        )
    require_new([options.out], [options.file, options.join])
    settings = shared.roles(options, without=["weight", "probability", "selected", "not_selected"])
    settings |= shared.chosen(options, ["group_names"], options.sensitive)
    settings |= {
        name: getattr(options, name) for name in ("learner", "inputs", "include", "exclude", "min_group")
    }
    table, _digest = shared.read(options.file, shared.layout(options))
    result = influence(table.frame, **settings)
    write(result.rows(), options.out)
    shared.show(result, table, as_json=options.json)
    return 0
