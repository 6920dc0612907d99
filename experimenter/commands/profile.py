from experimenter.commands import options as shared
from experimenter.core import profile
from fbd_engine.core.language import gettext as _


def main(argv: list[str]) -> int:
    parser = shared.parser(
        "profile", _("Types, gaps, representation, likely sensitive columns, proxies and leaks.")
    )
    shared.add_roles(parser, ["population"])
    shared.add_words(parser, of_decisions=False)
    options = parser.parse_args(argv)
    shared.warn_of_unused(options)
    table, _digest = shared.read(options.file, shared.layout(options))
    names = [
        name
        for name in (*shared.usable(options, ["weight", "probability"]), "population", "group_names")
        if name != "reference"
    ]
    roles = shared.chosen(options, names, [*options.sensitive, *table.frame.columns])
    shared.show(
        profile(table.frame, **roles, **shared.joined(options), seed=options.seed),
        table,
        as_json=options.json,
    )
    return 0
