from pathlib import Path

from experimenter.commands import options as shared
from experimenter.core.tables import marks
from fairbridge.core.dials import DIALS
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from synthetic.core import synthesize, writing
from synthetic.core.declared import SHIPPED
from synthetic.core.generating import MODES

_KEYWORDS = {kind: "gap" if kind == "outcome_gap" else kind for kind in DIALS}


def main(argv: list[str]) -> int:
    parser = shared.parser(
        "synthesize", _("Generate a table, with or without a chosen bias. It is not anonymous.")
    )
    file = next(action for action in parser._actions if action.dest == "file")
    file.nargs, file.required = "?", False
    add = parser.add_argument_group(_("what to generate")).add_argument
    add(
        "--scenario",
        metavar="NAME",
        help=_("in place of a file: {names}, or a .yaml file").format(names=", ".join(SHIPPED)),
    )
    add("--mode", choices=list(MODES), default="faithful", help=_("default: faithful"))
    add("--rows", type=int, metavar="N", help=_("default: as many as the source has"))
    add(
        "--out",
        type=Path,
        required=True,
        metavar="FILE",
        help=", ".join(f".{kind}" for kind in writing.KINDS),
    )
    add(
        "--identifier",
        action="append",
        default=[],
        metavar="COL",
        help=_("never copy this column (repeatable)"),
    )
    add(
        "--mark",
        action="store_true",
        help=_("add the column {mark}, so that the file says what it is").format(mark=marks.MARK),
    )
    add("--only", action="append", metavar="VALUE", help=_("faithful rows of this group alone"))
    add("--equal-groups", action="store_true", help=_("give every combination of groups as many rows"))
    add(
        "--neutralise-proxies",
        action="store_true",
        help=_("let only the outcome say anything about the groups"),
    )
    add("--rate", type=float, metavar="X", help=_("the overall favourable rate; default: the source's"))
    add = parser.add_argument_group(_("the bias of a polarised table")).add_argument
    add(
        "--against",
        action="append",
        metavar="VALUE",
        help=_("a group, or COL=VALUE; repeat for an intersection"),
    )
    for kind, keyword in _KEYWORDS.items():
        add(f"--{keyword.replace('_', '-')}", type=float, metavar="X", help=_(DIALS[kind].means))
    add(
        "--input",
        action="append",
        default=[],
        metavar="COL",
        help=_("change only these columns (repeatable)"),
    )
    options = parser.parse_args(argv)
    if bool(options.file) == bool(options.scenario):
        raise InputError(_("Give either a file to learn from or --scenario."))
    if options.file and options.out.resolve() in (
        options.file.resolve(),
        options.join and options.join.resolve(),
    ):
        raise InputError(_("--out would overwrite the table itself. Choose another name."))
    writing.check_kind(options.out.suffix.lower().removeprefix("."), options.rows or 0)
    table = shared.read(options.file, shared.layout(options))[0] if options.file else None
    plain = ("scenario", "mode", "rows", "only", "equal_groups", "neutralise_proxies", "rate", "against")
    result = synthesize(
        table.frame if table else None,
        **shared.roles(options, without=["weight", "probability", "unknown", "selected", "not_selected"]),
        **{name: getattr(options, name) for name in (*plain, *_KEYWORDS.values())},
        reference=dict(options.reference),
        min_group=options.min_group,
        identifiers=options.identifier,
        inputs=options.input,
    )
    if options.mark:
        result.frame = marks.marked(result.frame)
    result.export(options.out)
    shared.show(result, table, as_json=options.json, out=str(options.out))
    if not options.json:
        print("\n" + _("Wrote {path}.").format(path=options.out))
    return 0
