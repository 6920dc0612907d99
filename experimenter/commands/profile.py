from experimenter.commands import options as shared
from experimenter.core import profile


def main(argv: list[str]) -> int:
    parser = shared.parser(
        "profile", "Types, gaps, representation, likely sensitive columns, proxies and leaks."
    )
    parser.add_argument(
        "--population",
        action="append",
        default=[],
        type=shared.pair("COL:GROUP=0.51", float, last=True),
        metavar="COL:GROUP=SHARE",
        help="a group's share of the population (repeatable)",
    )
    options = parser.parse_args(argv)
    table, _ = shared.read(options.file, shared.layout(options))
    population = shared.nested(options.population, list(table.frame.columns))
    shared.show(
        profile(table.frame, **shared.roles(options), population=population), table, as_json=options.json
    )
    return 0
