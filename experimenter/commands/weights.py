import json
import sys
from pathlib import Path

from experimenter.commands import options as shared
from experimenter.commands.score import require_new, write
from experimenter.core.observations.roles import Roles
from experimenter.core.public.reading import checked
from experimenter.core.training.weighing import weights_for
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _


def main(argv: list[str]) -> int:
    parser = shared.parser(
        "weights",
        _(
            "Writes a weight for each row of a training table, under which group and outcome are "
            "unrelated. Give them to your own training as sample weights, and test the new model on "
            "other rows."
        ),
    )
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="OUT.csv",
        help=_("row (from 1) and weight, in the file's order"),
    )
    options = parser.parse_args(argv)
    if not (options.sensitive and options.outcome and options.favourable):
        raise InputError(
            _("Name the columns with --sensitive and --outcome, and the good outcome with --favourable.")
        )
    require_new([options.out], [options.file, options.join])
    shared.warn_of_unused(options)
    given = shared.roles(options, without=["weight", "probability", "selected", "not_selected"])
    table, _digest = shared.read(options.file, shared.layout(options))
    shaped = checked(table.frame, Roles.of(given), given)
    weights = weights_for(shaped)
    write(weights.table, options.out)
    warnings = [*table.notes, *shaped.notes, *weights.warnings]
    for warning in warnings:
        print(f"fbd: {warning}", file=sys.stderr)
    rows, weighted = len(weights.table), int(weights.table["weight"].count())
    summary = {"format": 1, "rows": rows, "weighted": weighted, "warnings": shared.in_english(warnings)}
    told = _("Wrote {weighted:,} weights for {rows:,} rows to {path}.").format(
        weighted=weighted, rows=rows, path=options.out
    )
    print(json.dumps(summary, indent=2) if options.json else told)
    return 0
