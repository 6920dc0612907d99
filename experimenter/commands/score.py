import argparse
import json
import sys
from pathlib import Path

import pandas as pd

from experimenter.commands import model_options
from experimenter.commands import options as shared
from experimenter.core.models import sandbox
from experimenter.core.public import own_models
from experimenter.core.public.mitigations import FittedModel
from experimenter.core.tables import Layout, Table
from fbd_engine.core import arguments
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _


def main(argv: list[str]) -> int:
    parser = arguments.Parser(
        prog="fbd score", description=_("Decides each row of a table with a model."), allow_abbrev=False
    )
    parser.add_argument("model", help=model_options.any_model())
    parser.add_argument("file", type=Path, help=shared.formats())
    parser.add_argument(
        "--out", type=Path, required=True, metavar="OUT.csv", help=_("one line for each row, in order")
    )
    parser.add_argument("--json", action="store_true", help=_("print one JSON object"))
    model_options.add_for_use(parser)
    shared.add_layout(parser)
    options = parser.parse_args(argv)
    with arguments.english_if_json(options):
        return _score(options)


def _score(options: argparse.Namespace) -> int:
    require_new([options.out], [Path(options.model), options.file, options.model_details])
    table = read_for_model(options)
    with sandbox.session():
        model, notes = own_models.to_use(
            options.model,
            table.frame,
            favourable_class=options.favourable_class,
            details=model_options.details(options),
            cutoff=options.cutoff,
            missing=options.missing,
            recorded=options.score,
        )
        decided = FittedModel(model).predict(table.frame)
    warnings = [*map(str, [*table.notes, *notes]), *decided.attrs["warnings"]]
    if "decision" in decided:
        counts, undecided = decided["decision"].value_counts().to_dict(), decided["decision"].isna().sum()
        told = _("Wrote {count:,} decisions for {rows:,} rows to {path}.")
    else:
        numbers = decided["place" if "place" in decided else "value"]
        decided["score"], counts, undecided = numbers, {}, numbers.isna().sum()
        told = _("Wrote {count:,} numbers for {rows:,} rows to {path}.")
    told = told.format(count=len(decided) - undecided, rows=len(decided), path=options.out)
    write(decided, options.out)
    for warning in warnings:
        print(f"fbd: {warning}", file=sys.stderr)
    summary = {
        "format": 1,
        "rows": len(decided),
        "decisions": counts,
        "undecided": int(undecided),
        "warnings": warnings,
    }
    print(json.dumps(summary, indent=2) if options.json else told)
    return 0


def read_for_model(options: argparse.Namespace) -> Table:
    """A model that was saved here knows how its table was written, such as the names of its columns."""
    if saved := own_models.saved_here(options.model):
        like = Layout(names=saved.encoder.names)
        return shared.read(options.file, shared.layout(options), like=like, expected=saved.columns)[0]
    return shared.read(options.file, shared.layout(options))[0]


def require_new(written: list[Path | None], read: list[Path | None]) -> None:
    taken = [path.resolve() for path in read if path]
    for path in filter(None, written):
        if path.resolve() in taken:
            raise InputError(
                _(
                    "Writing {path} would overwrite another of this command's files. Choose another name."
                ).format(path=path)
            )
        if not path.resolve().parent.is_dir():
            raise InputError(_("Cannot write {path}, since its folder does not exist.").format(path=path))
        taken.append(path.resolve())


def write(decided: pd.DataFrame, path: Path) -> None:
    """For programs to read, so the labels are exactly the outcome's."""
    try:
        decided.to_csv(path, index=False)
    except OSError as error:
        raise InputError(
            _("Cannot write {path}: {cause}.").format(path=path, cause=error.strerror)
        ) from error
