from pathlib import Path

from experimenter.commands import options as shared
from experimenter.core import monitor
from experimenter.core.monitoring import periods
from experimenter.core.observations.roles import Roles
from experimenter.core.outputs import check_limits
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

_MEASURED = ("actual", "cluster", "rank", "top_k", "ranking")


def main(argv: list[str]) -> int:
    parser = shared.parser(
        "monitor",
        _(
            "Replay a log of decisions, numbers or places through the monitor. It exits with 0 only "
            "if it raises no fairness alert, and the whole log passes each limit."
        ),
    )
    add = parser.add_argument
    add("--time", required=True, metavar="COL", help=_("when each decision was made"))
    add("--every", required=True, choices=periods.EVERY)
    limit = shared.pair("METRIC=0.1", float)
    add("--limit", action="append", default=[], type=limit, metavar="METRIC=VALUE", help=_("repeatable"))
    add("--input", action="append", metavar="COL", help=_("check only these columns for drift (repeatable)"))
    add(
        "--baseline",
        type=Path,
        metavar="FILE",
        help=_("measure drift against this table, not the first periods"),
    )
    add("--shadow", metavar="COL", help=_("a candidate's decisions, numbers or places for the same cases"))
    shared.add_roles(parser.add_argument_group(_("numbers and rankings")), _MEASURED)
    options = parser.parse_args(argv)
    if not (options.sensitive or options.probability):
        raise InputError(_("Name a column of groups with --sensitive. “fbd profile FILE” suggests some."))
    roles = shared.chosen(options, [*shared.SHARED_ROLES, *_MEASURED], options.sensitive)
    check_limits(dict(options.limit), Roles.of(roles).output)
    table = shared.read(options.file, shared.layout(options))[0]
    result = monitor(
        table.frame,
        **roles,
        **shared.joined(options),
        seed=options.seed,
        time=options.time,
        every=options.every,
        limits=dict(options.limit),
        min_group=options.min_group,
        inputs=options.input,
        baseline=shared.read_later(options.baseline, options, table).frame if options.baseline else None,
        shadow=options.shadow,
    )
    shared.show(result, table, as_json=options.json)
    return int(result.to_dict()["verdict"] not in (None, "pass"))
