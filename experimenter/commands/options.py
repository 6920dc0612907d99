"""The flags that say how to read a file and what its columns mean."""

import argparse
import json
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from pathlib import Path
from typing import IO, Any

from experimenter.core import tables
from experimenter.core.observations.groups import MIN_GROUP
from experimenter.core.observations.roles import ROLES, Takes
from experimenter.core.public.results import Result, content_of, with_warnings
from experimenter.core.tables import Layout, Table, marks, values
from fbd_engine.core import arguments, language
from fbd_engine.core.canonical import file_sha256
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import message, say

#: Every command has these flags. Those that cannot use --value say where to take it.
SHARED_ROLES = [
    name
    for name, role in ROLES.items()
    if (role.suits_decisions or name == "value") and name != "group_names"
]
_SPELLINGS = {",": "comma", ";": "semicolon", "\t": "tab", "\\t": "tab", "|": "pipe", " ": "space"}


def formats() -> str:
    return _("CSV or other text, a workbook, Parquet, JSON, ARFF, SPSS or Stata; text may be zipped")


def _miswritten(text: str, form: str) -> argparse.ArgumentTypeError:
    return argparse.ArgumentTypeError(_("“{text}” must be written {form}").format(text=text, form=form))


def pair(
    form: str, read: Callable[[str], Any] = str, *, last: bool = False
) -> Callable[[str], tuple[str, Any]]:
    """Reads ``NAME=VALUE``. With ``last``, the name may itself hold an equals sign, as ``<=50K`` does."""

    def parse(text: str) -> tuple[str, Any]:
        name, sign, value = text.rpartition("=") if last else text.partition("=")
        try:
            if not sign or not name.strip():
                raise ValueError
            return name.strip(), read(value.strip())
        except ValueError:
            raise _miswritten(text, form) from None

    return parse


def _renaming(text: str) -> tuple[str, str]:
    """The sign in a value such as ``<=50K`` is not the one that separates old from new."""
    signs = [at for at, letter in enumerate(text) if letter == "=" and text[at - 1] not in "<>"]
    if not signs or ":" not in text[: signs[0]]:
        raise _miswritten(text, "COL:OLD=NEW")
    return text[: signs[0]], text[signs[0] + 1 :]


def _source(text: str) -> tuple[str, str]:
    if ":" not in text.rpartition("=")[0]:
        raise _miswritten(text, "COL:GROUP=SOURCE")
    return pair("COL:GROUP=SOURCE", last=True)(text)


def _cuts(text: str) -> list[float]:
    return [float(cut) for cut in text.split(",")]


#: By what a role takes: how its flag is written, and what reads that.
_SINGLE = {
    Takes.COLUMN: ("COL", str),
    Takes.NUMBER: ("X", float),
    Takes.PLACES: ("K", int),
    Takes.CHOICE: ("group|apart", str),
}
_REPEATABLE: dict[Takes, tuple[str, Callable[[str], object]]] = {
    Takes.COLUMNS: ("COL", str),
    Takes.LABELS: ("VALUE", str),
    Takes.CUTS: ("COL=25,60", pair("COL=25,60", _cuts, last=True)),
    Takes.RENAMES: ("COL:OLD=NEW", _renaming),
    Takes.GROUP: ("COL=VALUE", pair("COL=VALUE")),
    Takes.SHARES: ("COL:GROUP=SHARE", pair("COL:GROUP=0.51", float, last=True)),
    Takes.SOURCES: ("COL:GROUP=SOURCE", _source),
    Takes.CONDITIONS: ("COL=VALUE", pair("COL=VALUE")),
}


def add_roles(group: argparse._ActionsContainer, names: Iterable[str]) -> None:
    for name in names:
        flag, role = f"--{name.replace('_', '-')}", ROLES[name]
        if role.takes is Takes.SWITCH:
            group.add_argument(flag, action="store_true", help=_(role.help))
        elif role.takes in _SINGLE:
            form, kind = _SINGLE[role.takes]
            group.add_argument(flag, metavar=form, type=kind, help=_(role.help))
        else:
            form, reader = _REPEATABLE[role.takes]
            group.add_argument(
                flag,
                action="append",
                default=[],
                metavar=form,
                type=reader,
                help=arguments.repeatable(_(role.help)),
            )


def parser(command: str, description: str) -> argparse.ArgumentParser:
    flags = arguments.Parser(prog=f"fbd {command}", description=description, allow_abbrev=False)
    flags.add_argument("file", type=Path, help="; ".join([formats(), _("or a .sql query")]))
    flags.add_argument("--seed", type=int, default=0, metavar="N")
    flags.add_argument("--json", action="store_true", help=_("print one JSON object"))
    columns = flags.add_argument_group(_("columns"))
    add_roles(columns, SHARED_ROLES)
    columns.add_argument(
        "--min-group",
        type=int,
        default=MIN_GROUP,
        metavar="N",
        help=_("a group below this size is small (default: %(default)s)"),
    )
    columns.add_argument(
        "--join", type=Path, metavar="FILE", help=_("add the columns of this table, such as a survey")
    )
    columns.add_argument("--on", metavar="COL", help=_("the column by which --join is matched"))
    add_layout(flags)
    return flags


def add_words(flags: argparse.ArgumentParser, *, of_decisions: bool = True) -> None:
    group = flags.add_argument_group(_("your own words; they change no figure, and nothing in the JSON"))
    add_roles(group, ["group_names"])
    if of_decisions:
        group.add_argument(
            "--words",
            action="append",
            default=[],
            type=pair("good_outcome=repaid"),
            metavar="KEY=WORDS",
            help=_("what good_outcome, bad_outcome, good_decision or bad_decision means (repeatable)"),
        )


def add_layout(flags: argparse.ArgumentParser) -> None:
    add = flags.add_argument_group(_("reading the file; each is worked out unless given")).add_argument
    add("--sheet", metavar="NAME")
    add("--encoding", type=str.lower, choices=list(tables.ENCODINGS))
    add("--separator", type=lambda text: _SPELLINGS.get(text, text), choices=list(tables.SEPARATORS))
    add("--skip-lines", type=int, metavar="N", help=_("lines before the table"))
    add(
        "--header",
        action=argparse.BooleanOptionalAction,
        help=_("without one, columns are column_1, column_2, …"),
    )
    add("--names", type=lambda text: text.split(","), metavar="A,B,C", help=_("names for the columns"))
    add("--decimal", choices=tables.CHOICES["decimal"], help=_("settles numbers such as 1.050"))
    add("--dates", choices=tables.CHOICES["dates"], help=_("settles dates such as 01/02/2026"))
    add("--age-on", metavar="DAY|COL", help=_("when banded dates of birth are ages (default: today)"))
    add(
        "--category",
        dest="categories",
        action="append",
        metavar="COL",
        help=_("its numbers are codes (repeatable)"),
    )
    add(
        "--as-written",
        action="append",
        metavar="COL",
        help=_("it is right, though it seems not to be (repeatable)"),
    )


def chosen(options: argparse.Namespace, names: Iterable[str], columns: Sequence[str]) -> dict[str, Any]:
    """Those roles' flags as keyword arguments. ``columns`` are names that may themselves hold a colon."""
    keywords = {}
    for name in names:
        given = getattr(options, name)
        if ROLES[name].takes in (Takes.CUTS, Takes.GROUP):
            given = dict(given)
        elif ROLES[name].takes in (Takes.RENAMES, Takes.SHARES, Takes.SOURCES):
            given = _by_column(given, columns)
        elif ROLES[name].takes is Takes.CONDITIONS:
            given = {column: [value for each, value in given if each == column] for column, _value in given}
        keywords[name] = given
    return keywords


def _by_column(pairs: Sequence[tuple[str, object]], columns: Sequence[str]) -> dict[str, dict[str, object]]:
    """From ``COLUMN:KEY`` and a value."""
    nested: dict[str, dict[str, object]] = {}
    for name, value in pairs:
        column = next((known for known in columns if name.startswith(f"{known}:")), name.partition(":")[0])
        nested.setdefault(column, {})[name[len(column) + 1 :].strip()] = value
    return nested


def roles(
    options: argparse.Namespace, without: Sequence[str] = (), *, with_value: bool = False
) -> dict[str, Any]:
    """The keyword arguments that every public function on decisions takes, but for those ``without``."""
    if options.value and not with_value:
        raise InputError(_("This command works on decisions. To compare a --value, use “fbd audit”."))
    left_out = ("reference",) if with_value else ("value", "reference")
    names = [name for name in usable(options, without) if name not in left_out]
    return chosen(options, names, options.sensitive) | {"seed": options.seed} | joined(options)


def usable(options: argparse.Namespace, without: Sequence[str]) -> list[str]:
    """The shared roles that a command can honour. A flag for any other is refused, and never ignored."""
    for name in without:
        if getattr(options, name):
            flag = f"--{name.replace('_', '-')}"
            raise InputError(
                _("This command cannot use {flag}. “fbd audit” and “fbd monitor” can.").format(flag=flag)
            )
    return [name for name in SHARED_ROLES if name not in without]


def joined(options: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments for --join and --on."""
    if bool(options.join) != bool(options.on):
        raise InputError(_("Give --join FILE together with --on COL, the column that both tables have."))
    if not options.join:
        return {}
    try:
        second = read(options.join, Layout(decimal=options.decimal, dates=options.dates))[0]
    except InputError as error:
        raise InputError(f"{options.join}: {error}") from None
    for note in second.notes:
        print(f"fbd: {message('table.in_file', name=str(options.join), note=note)}", file=sys.stderr)
    return {"join": second.frame, "on": options.on}


def warn_of_unused(options: argparse.Namespace) -> None:
    """One set of column flags serves every command, but two of them matter only to a verdict."""
    for flag, given in (("--reference", options.reference), ("--min-group", options.min_group != MIN_GROUP)):
        if given:
            print(
                "fbd:",
                _("{flag} has no effect here, since this command gives no verdict.").format(flag=flag),
                file=sys.stderr,
            )


def layout(options: argparse.Namespace) -> Layout:
    return Layout(
        **{
            option.name: getattr(options, option.name)
            for option in fields(Layout)
            if option.name != "version"
        }
    )


def read(
    path: Path, layout: Layout, columns: Sequence[str] | None = None, *, digest: bool = False, **later: Any
) -> tuple[Table, str]:
    """The table and, if asked for, the file's SHA-256. ``later`` is `parse`'s ``like`` and ``expected``."""
    is_query = path.suffix.lower() == ".sql"
    with _queried(path) if is_query else tables.open_table(path) as file, ThreadPoolExecutor(1) as other_core:
        # Hashing takes half as long as parsing. A pipe cannot be opened twice, so it waits its turn.
        hashed = other_core.submit(_sha256, path) if digest and path.is_file() and not is_query else None
        table = tables.parse(file, layout, columns=columns, **later)
        if not later:
            values.require_columns(table.names, [*(layout.categories or []), *(layout.as_written or [])])
        if marks.has_mark(table.frame):
            table.notes.append(message("synthetic.in_table"))
        if hashed:
            return table, hashed.result()
        return table, file_sha256(file) if digest else ""


def read_later(path: Path, options: argparse.Namespace, first: Table) -> Table:
    """A second file, read as the first one was. What was assumed in reading it joins the first's notes."""
    try:
        table = read(path, layout(options), like=first.layout, expected=list(first.frame.columns))[0]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    first.notes.extend(message("table.in_file", name=str(path), note=note) for note in table.notes)
    return table


def _queried(path: Path) -> IO[bytes]:
    """The address is in a variable, since other people can see a command's arguments."""
    from experimenter.core.tables import queries

    if not (address := os.environ.get("FBD_SQL_URL")):
        raise InputError(
            _("To run {path}, set FBD_SQL_URL to the database's address, such as sqlite:///hr.db.").format(
                path=path
            )
        )
    with tables.open_table(path) as file:
        data = file.read(4 * queries.LONGEST_QUERY + 4)
    try:
        return queries.run(
            address, data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        )
    except UnicodeDecodeError:
        raise InputError(_("Save {path} as UTF-8.").format(path=path)) from None


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return file_sha256(file)


def in_english(notes: Iterable[object]) -> list[str]:
    with language.english():
        return [str(note) for note in notes]


def show(result: Result, table: Table | None, *, as_json: bool, **more: object) -> None:
    """Warnings go to standard error, after the notes on how the table was read."""
    content = result.to_dict()
    notes = table.notes if table else []
    said = content_of(result).stored()
    for warning in map(
        say, [*(doubt["message"] for doubt in said.get("doubts") or []), *notes, *said.get("warnings", [])]
    ):
        print(f"fbd: {warning}", file=sys.stderr)
    if not as_json:
        print(with_warnings(result, []))
        return
    if notes:
        keys = [*(note.key for note in notes), *content.get("warning_keys", [])]
        content = content | {"warnings": [*in_english(notes), *content["warnings"]], "warning_keys": keys}
    print(json.dumps(content | more, indent=2, allow_nan=False))
