"""Formats that name their own columns: Parquet, JSON, ARFF, SPSS and Stata."""

import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from itertools import compress
from typing import IO, Any, Literal

import pyarrow as pa
import pyarrow.compute as pc

from experimenter.core.tables import layout as layouts
from experimenter.core.tables.delimited import text_lines
from experimenter.core.tables.layout import Batch, Layout, Source, refusal
from fbd_engine.core import unfolding
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop
from fbd_engine.core.messages import message

_PARQUET_CELLS_PER_BATCH = 2_000_000


_DAMAGED = {
    "workbook": gettext_noop(
        "The file is damaged, or is not an Excel workbook. Save the table again, or as CSV."
    ),
    "parquet": gettext_noop(
        "The file is damaged, or is not a Parquet file. Save the table again, or as CSV."
    ),
    "labelled": gettext_noop(
        "The file is damaged, or is not an SPSS or Stata file. Save the table again, or as CSV."
    ),
}


@contextmanager
def damage(kind: Literal["workbook", "parquet", "labelled"]) -> Iterator[None]:
    """The libraries raise many kinds of error for a damaged file."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        if "is not a valid column name" in f"{error} {error.__cause__}":
            raise refusal(
                _(
                    "The workbook has a cell beyond column XFD, which is Excel's last. Copy the table into a "
                    "new workbook, or save it as CSV."
                )
            ) from error
        if type(error).__name__ == "PasswordError":
            raise refusal(_("The workbook has a password. Save it without one, or as CSV.")) from error
        raise refusal(_(_DAMAGED[kind])) from error


def cell_text(value: Any) -> str:
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value).strip().encode(errors="replace").decode()


def open_parquet(file: IO[bytes], layout: Layout) -> Source:
    import pyarrow.parquet

    with damage("parquet"):
        table = pyarrow.parquet.ParquetFile(file)
        fields, rows, periods = list(table.schema_arrow), table.metadata.num_rows, {}
        # pandas stores its row numbers under such a name. An index with a name of its own is data.
        kept = [not each.name.startswith("__index_level_") or layout.version == 1 for each in fields]
        for each in fields:
            about = each.metadata or {}
            if about.get(b"ARROW:extension:name") == b"pandas.period" and layout.version > 1:
                periods[each.name] = str(json.loads(about[b"ARROW:extension:metadata"])["freq"])
    names = [each.name for each in compress(fields, kept)]
    layouts.check_shape(rows=rows, columns=len(names))
    size = file.seek(0, io.SEEK_END)
    layouts.check_unfolded(rows * len(names) * layouts.BYTES_PER_CELL, size)
    at_once = min(2**16, _PARQUET_CELLS_PER_BATCH // max(len(names), 1))

    def batches(length: int) -> Iterator[Batch]:
        with damage("parquet"):
            for batch in table.iter_batches(length, use_threads=False):
                # Arrow takes the file's word that its text is UTF-8.
                batch.validate(full=True)
                yield [_as_text(column, layout) for column in compress(batch.columns, kept)]

    # If the first row foretells too much, measuring the rest is far quicker than handing it on.
    if rows * sum(cell.nbytes for cell in next(batches(1), [])) > layouts.most_unfolded(size):
        for _batch in layouts.measured(batches(at_once), size):
            pass
    return Source(Layout(), names, batches(at_once), periods=periods)


def _as_text(column: pa.Array, layout: Layout) -> pa.Array:
    if pa.types.is_decimal(column.type) and layout.version > 1:
        # Its scale pads it with zeros, which would make 45.300 of 45.3, and 0E-10 of 0.
        texts = pc.replace_substring_regex(column.cast(pa.string()), r"(\.[0-9]*[1-9])0+$|\.0+$", r"\1")
        return pc.replace_substring_regex(texts, "^0E.*", "0").fill_null("")
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_nan(column), None, column)
    try:
        return column.cast(pa.string()).fill_null("")
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return pa.array([cell_text(value) for value in column.to_pylist()], pa.string())


def _json(text: str, line: int | None = None) -> Any:
    """None if it is not JSON. Numbers stay as written, and pandas writes NaN for a missing value."""
    try:
        return unfolding.load_json(
            text, parse_float=str, parse_int=str, parse_constant=lambda name: None if name == "NaN" else name
        )
    except unfolding.TooDeep:
        raise refusal(
            _(
                "Line {line:,} has lists or objects nested more than {most} deep. Give each column a "
                "plain value."
            ).format(line=line, most=unfolding.MOST_DEPTH)
            if line
            else _(
                "The file has lists or objects nested more than {most} deep. Give each column a plain value."
            ).format(most=unfolding.MOST_DEPTH)
        ) from None
    except ValueError:
        return None


def open_json_lines(file: IO[bytes], encoding: str) -> Source:
    def objects() -> Iterator[tuple[int, dict[str, object]]]:
        for line, text in enumerate(text_lines(file, encoding), start=1):
            if not text.strip():
                continue
            if not isinstance(record := _json(text, line), dict):
                raise refusal(
                    _(
                        "Line {line:,} is not a JSON object. Give one whole object on each line, or one list "
                        "of objects, with no comments."
                    ).format(line=line)
                )
            yield line, record

    return _of_objects(objects, file, encoding)


def open_json_list(file: IO[bytes], layout: Layout) -> Source:
    records = _json(_decoded(file, layout))
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise refusal(
            _(
                "The file is not a JSON list of objects. Give one object for each row, with no comments, and "
                "no comma after the last."
            )
        )
    return _of_objects(lambda: enumerate(records, start=1), file, str(layout.encoding))


def _decoded(file: IO[bytes], layout: Layout) -> str:
    return file.read().decode(str(layout.encoding)).removeprefix("\ufeff")


def _of_objects(
    objects: Callable[[], Iterable[tuple[int, dict[str, object]]]], file: IO[bytes], encoding: str
) -> Source:
    names: dict[str, None] = {}
    most_cells = 5_000_000 + 20 * file.seek(0, io.SEEK_END)
    for count, (line, record) in enumerate(objects(), start=1):
        names |= dict.fromkeys(record)
        layouts.check_shape(rows=line, columns=len(names))
        if count * len(names) > most_cells:
            raise refusal(
                _(
                    "The lines use {count:,} different keys, so the table would be almost empty, and have "
                    "more than {most_cells:,} cells, which is the limit for a file of its size. Use the same "
                    "keys on every line."
                ).format(count=len(names), most_cells=most_cells)
            )
    if not names:
        raise refusal(_("The file has no rows."))
    rows = ((line, [cell_text(record.get(name)) for name in names]) for line, record in objects())
    return Source(
        Layout(encoding=encoding), [cell_text(name) for name in names], layouts.batched(rows, len(names))
    )


def open_arff(file: IO[bytes], layout: Layout) -> Source:
    import arff

    try:
        table = arff.loads(_decoded(file, layout).replace("\r\n", "\n"))
    except (arff.ArffException, ValueError) as error:
        raise refusal(
            _("The ARFF file cannot be read, so save the table as CSV. {problem}").format(problem=error)
        ) from error
    return _of_rows([name for name, _kind in table["attributes"]], table["data"], Layout(layout.encoding))


def open_labelled(file: IO[bytes], layout: Layout) -> Source:
    """SPSS and Stata store codes. People know them by their labels, so those are read."""
    import pyreadstat

    is_spss = file.read(3) == b"$FL"
    file.seek(0)
    with damage("labelled"):
        read: Any = pyreadstat.read_sav if is_spss else pyreadstat.read_dta
        columns, about = read(file, output_format="dict")
    labels = about.variable_value_labels
    cells = [
        [labels[name].get(code, code) for code in codes] if name in labels else codes
        for name, codes in columns.items()
    ]
    source = _of_rows(list(columns), zip(*cells, strict=True), Layout())
    if labels:
        source.notes.append(message("table.value_labels", columns=list(labels)))
    return source


def _of_rows(names: list[str], rows: Iterable[Sequence[Any]], layout: Layout) -> Source:
    lines = ((line, [cell_text(cell) for cell in row]) for line, row in enumerate(rows, start=1))
    return Source(layout, names, layouts.batched(lines, len(names)))
