import argparse
import json
import sys
from pathlib import Path

import pandas as pd

from experimenter.commands import options as shared
from experimenter.core.public.mitigations import load_model
from experimenter.core.tables import Layout
from fbd_engine.core.errors import InputError


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="fbd score", description="Decides each row of a table with a saved model.", allow_abbrev=False
    )
    parser.add_argument("model", type=Path, help="downloaded from a run, or saved by “fbd mitigate --save”")
    parser.add_argument("file", type=Path, help=shared.FORMATS)
    parser.add_argument(
        "--out", type=Path, required=True, metavar="OUT.csv", help="one line for each row, in order"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    shared.add_layout(parser)
    options = parser.parse_args(argv)
    require_new([options.out], [options.model, options.file])
    model = load_model(options.model)
    like = Layout(names=model._model.encoder.names)
    table = shared.read(options.file, shared.layout(options), like=like, expected=model._model.columns)[0]
    decided = model.predict(table.frame)
    write(decided, options.out)
    warnings = [*map(str, table.notes), *decided.attrs["warnings"]]
    counts = decided["decision"].value_counts().to_dict()
    undecided = int(decided["decision"].isna().sum())
    for warning in warnings:
        print(f"fbd: {warning}", file=sys.stderr)
    summary = {
        "format": 1,
        "rows": len(decided),
        "decisions": counts,
        "undecided": undecided,
        "warnings": warnings,
    }
    told = f"Wrote {len(decided) - undecided:,} decisions for {len(decided):,} rows to {options.out}."
    print(json.dumps(summary, indent=2) if options.json else told)
    return 0


def require_new(written: list[Path | None], read: list[Path | None]) -> None:
    taken = [path.resolve() for path in read if path]
    for path in filter(None, written):
        if path.resolve() in taken:
            raise InputError(
                f"Writing {path} would overwrite another of this command's files. Choose another name."
            )
        if not path.resolve().parent.is_dir():
            raise InputError(f"Cannot write {path}, since its folder does not exist.")
        taken.append(path.resolve())


def write(decided: pd.DataFrame, path: Path) -> None:
    """For programs to read, so the labels are exactly the outcome's."""
    try:
        decided.to_csv(path, index=False)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
