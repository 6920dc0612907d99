"""A table as the bytes of a file."""

import io

import pandas as pd

from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

KINDS = ("csv", "tsv", "xlsx", "parquet", "jsonl")
_MOST_IN_A_SHEET = 1_048_575


def check_kind(kind: str, rows: int) -> None:
    if kind not in KINDS:
        raise InputError(
            _("The file's name must end in one of {endings}.").format(
                endings=", ".join(f".{known}" for known in KINDS)
            )
        )
    if kind == "xlsx" and rows > _MOST_IN_A_SHEET:
        raise InputError(
            _("A sheet holds at most {most:,} rows. Write a .csv or .parquet file.").format(
                most=_MOST_IN_A_SHEET
            )
        )


def as_bytes(frame: pd.DataFrame, kind: str = "csv") -> bytes:
    """Cells stay as they were written, since models read these files. In a workbook, none is a formula."""
    check_kind(kind, len(frame))
    if kind in ("csv", "tsv"):
        return str(
            frame.to_csv(index=False, sep="," if kind == "csv" else "\t", lineterminator="\n")
        ).encode()
    if kind == "jsonl":
        text = frame.to_json(
            orient="records", lines=True, force_ascii=False, date_format="iso", double_precision=15
        )
        return str(text).encode()
    buffer = io.BytesIO()
    if kind == "parquet":
        mixed = [name for name in frame if pd.api.types.infer_dtype(frame[name]).startswith("mixed")]
        frame.astype(dict.fromkeys(mixed, "str")).to_parquet(buffer, index=False)
        return buffer.getvalue()
    from openpyxl.utils.exceptions import IllegalCharacterError

    # A workbook's dates have no time zone.
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("datetimetz"), "str"))
    try:
        with pd.ExcelWriter(buffer, engine="openpyxl") as workbook:
            frame.to_excel(workbook, sheet_name="Generated data", index=False)
            for row in workbook.sheets["Generated data"].iter_rows():
                for cell in row:
                    if cell.data_type == "f":
                        cell.data_type = "s"
    except IllegalCharacterError as error:
        raise InputError(
            _("A cell holds a control character, which a workbook cannot. Write a .csv file.")
        ) from error
    return buffer.getvalue()
