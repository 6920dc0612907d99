from pathlib import Path

from experimenter.commands import options as shared
from experimenter.commands.score import require_new, write
from experimenter.core import influence
from experimenter.core.training.catalogue import learners_for
from fbd_engine.core.errors import InputError


def main(argv: list[str]) -> int:
    parser = shared.parser(
        "influence",
        "Ranks a training table's rows by how much they harm the group that a model of it serves worst. "
        "Every row with an outcome is ranked, so keep test rows in another file.",
    )
    add = parser.add_argument_group("the model").add_argument
    add(
        "--learner",
        choices=list(learners_for("decision")),
        help="default: logistic, which stands in for the others",
    )
    for flag, name, meaning in (
        ("--input", "inputs", "learn from these columns only"),
        ("--include", "include", "learn from this column despite a doubt"),
        ("--exclude", "exclude", "do not learn from this column"),
    ):
        add(flag, dest=name, action="append", default=[], metavar="COL", help=f"{meaning} (repeatable)")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="OUT.csv", help="row (from 1) and harm, most harmful first"
    )
    shared.add_words(parser, of_decisions=False)
    options = parser.parse_args(argv)
    if not (options.sensitive and options.outcome and options.favourable):
        raise InputError(
            "Name the columns with --sensitive and --outcome, and the good outcome with --favourable."
        )
    require_new([options.out], [options.file, options.join])
    settings = shared.roles(options, without=["weight", "probability", "selected", "not_selected"])
    settings |= shared.chosen(options, ["group_names"], options.sensitive)
    settings |= {
        name: getattr(options, name) for name in ("learner", "inputs", "include", "exclude", "min_group")
    }
    table, _ = shared.read(options.file, shared.layout(options))
    result = influence(table.frame, **settings)
    write(result.rows(), options.out)
    shared.show(result, table, as_json=options.json)
    return 0
