from experimenter.commands import options as shared
from experimenter.core import profile


def main(argv: list[str]) -> int:
    parser = shared.parser(
        "profile", "Types, gaps, representation, likely sensitive columns, proxies and leaks."
    )
    shared.add_population(parser)
    options = parser.parse_args(argv)
    shared.warn_of_unused(options)
    table, _ = shared.read(options.file, shared.layout(options))
    population = shared.nested(options.population, list(table.frame.columns))
    shared.show(
        profile(table.frame, **shared.roles(options, takes_value=True), population=population),
        table,
        as_json=options.json,
    )
    return 0
