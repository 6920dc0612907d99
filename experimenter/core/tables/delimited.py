"""CSV and its relatives.

Arrow reads a regular file at full speed. Whatever it might read differently from Python's csv
module, or cannot explain by line, is read by that module instead.
"""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain, islice, tee
from typing import IO

import pyarrow as pa
import pyarrow.csv

from experimenter.core.tables import layout as layouts
from experimenter.core.tables.layout import ENCODINGS, SEPARATORS, Batch, Layout, Line, Source, refusal
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.unfolding import MIB

_CHUNK = 2**22
_HEAD = 2**20
_LONGEST_LINE = 16 * MIB
_WORD = re.compile(rb"[A-Za-z\x80-\xff]{1,40}")
#: Old DOS programs end a file with Ctrl+Z.
_END_OF_FILE = "\x1a"


class Irregular(Exception):
    """The fast reader gave up. Open the file again with ``careful``."""


@dataclass(frozen=True)
class Survey:
    encoding: str
    #: The first complete lines.
    head: str
    lines: int
    #: It has nothing that Arrow and the csv module are known to read differently.
    plain: bool
    notes: tuple[Message, ...] = ()


def survey(file: IO[bytes], layout: Layout, like: Layout | None) -> Survey:
    """One pass over the text. A file that is not Unicode is in a code page, which can only be guessed."""
    file.seek(0)
    is_marked = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    try:
        return _survey(file, layout.encoding or ("utf-16" if is_marked else "utf-8"))
    except UnicodeError:
        if layout.encoding or is_marked:
            raise _not_text(layout.encoding) from None
    words = _accented_words(file)
    if like and str(like.encoding).startswith("cp"):
        encoding = str(like.encoding)
    elif layout.version == 1:
        encoding = "cp1250" if "\ufffd" in b"".join(words).decode("cp1252", "replace") else "cp1252"
    else:
        import chardet

        pages = [name for name in ENCODINGS if name.startswith("cp")]
        guess = chardet.detect(b" ".join(words), include_encodings=pages, empty_input_encoding="cp1252")[
            "encoding"
        ]
        encoding = codecs.lookup(guess or "utf-8").name
    try:
        surveyed = _survey(file, encoding)
    except UnicodeError:
        raise _not_text(None) from None
    examples = [word.decode(encoding, "replace") for word in words[:3]]
    note = message("table.encoding_guessed", encoding=ENCODINGS[encoding], words=examples)
    return replace(surveyed, notes=(note,))


def _accented_words(file: IO[bytes]) -> list[bytes]:
    """Figures and repeated labels would drown the few letters that tell one code page from another."""
    file.seek(0)
    words: dict[bytes, None] = {}
    while len(words) < 200 and (chunk := file.read(_HEAD)):
        if not chunk.isascii():
            words |= dict.fromkeys(word for word in _WORD.findall(chunk) if not word.isascii())
    return list(words)[:2000]


def _not_text(encoding: str | None) -> InputError:
    fault = (
        _("The file is not {encoding} text.").format(encoding=_(ENCODINGS[encoding]))
        if encoding
        else _("The file is not readable text.")
    )
    fix = _("Name its encoding with --encoding or under “Encoding”, or save the table as “CSV UTF-8”.")
    return refusal(f"{fault} {fix}")


def _survey(file: IO[bytes], encoding: str) -> Survey:
    file.seek(0)
    head, last, lines, plain = None, "\n", 0, True
    for text in codecs.iterdecode(iter(lambda: file.read(_CHUNK), b""), encoding):
        if "\x00" in text:
            raise UnicodeError
        feeds = text.count("\n")
        lines += feeds
        # Arrow also ends a line at a lone carriage return, and those lines would go uncounted.
        plain = plain and not ("\r" in text and text.count("\r") > feeds + 1)
        # Arrow does not see a quote that follows padding.
        plain = plain and not ('"' in text and ' "' in last + text)
        if head is None:
            head = text[:_HEAD]
        last = text[-1]
    head = (head or "").removeprefix("\ufeff")
    if head.count("\n") < lines or len(head) >= _HEAD - 1:
        head = head[: max(head.rfind("\n"), head.rfind("\r")) + 1] or head
    return Survey(encoding, head, lines + (last != "\n"), plain and last != _END_OF_FILE)


def text_lines(file: IO[bytes], encoding: str) -> Iterator[str]:
    file.seek(0)
    text = io.TextIOWrapper(file, "utf-8-sig" if encoding == "utf-8" else encoding)
    try:
        while line := text.readline(_LONGEST_LINE):
            if len(line) == _LONGEST_LINE:
                raise refusal(
                    _("A line is longer than the limit of 16 MiB. Put each row on a line of its own.")
                )
            yield line.removesuffix(_END_OF_FILE)
    finally:
        # Left attached, the wrapper would close the caller's file.
        if not file.closed:
            text.detach()


def open_delimited(file: IO[bytes], layout: Layout, surveyed: Survey, *, careful: bool) -> Source:
    samples = {
        name: list(
            islice(_rows(io.StringIO(surveyed.head, None), name, layout.skip_lines or 0), layouts.SAMPLE_ROWS)
        )
        for name in ([layout.separator] if layout.separator else SEPARATORS)
    }
    separator = max(samples, key=lambda name: _fit(name, samples[name]))
    if not samples[separator]:
        raise refusal(_("The file has no rows."))
    if layouts.usual_width(samples[separator]) < 2:
        raise refusal(
            _("Only one column was found. Separate columns with commas, semicolons, tabs, bars or spaces.")
        )
    layouts.check_shape(columns=layouts.usual_width(samples[separator]))
    skip, header, names = layouts.locate(samples[separator], layout)
    notes = list[Message]()
    if header and _has_row_names([row for line, row in samples[separator] if line > skip]):
        body = islice(_rows(text_lines(file, surveyed.encoding), separator, skip, notes), 1, None)
        names, notes[:] = ["", *names], [message("table.row_names")]
        batches = layouts.batched(chain([(skip + 1, names)], body), len(names))
        return Source(Layout(surveyed.encoding, separator, skip, header), names, batches, notes)
    layout = Layout(surveyed.encoding, separator, skip, header)
    if surveyed.plain and separator != "space":
        layouts.check_shape(rows=(surveyed.lines - skip - header) if '"' not in surveyed.head else 0)
        # Arrow fills a blank line with a whole row of cells. A real cell takes at least a byte of the file.
        if not careful and surveyed.lines * len(names) <= max(_CHUNK, 2 * file.seek(0, io.SEEK_END)):
            return Source(layout, names, _quickly(file, layout, len(names), surveyed.lines - skip), notes)
    rows = _rows(text_lines(file, surveyed.encoding), separator, skip, notes)
    return Source(layout, names, layouts.batched(rows, len(names)), notes)


def open_prose(file: IO[bytes], layout: Layout, surveyed: Survey) -> Source:
    """Sentences hold spaces, commas and line ends, so only the headings tell how cells are separated."""
    skip, notes = layout.skip_lines or 0, list[Message]()
    firsts = {
        name: next(_rows(io.StringIO(surveyed.head, None), name, skip), (0, []))
        for name in ([layout.separator] if layout.separator else ["tab", "comma", "semicolon", "pipe"])
    }
    separator = max(firsts, key=lambda name: len(firsts[name][1]))
    line, names = firsts[separator]
    if not names:
        raise refusal(_("The file has no rows."))
    layouts.check_shape(columns=len(names))
    rows = _rows(text_lines(file, surveyed.encoding), separator, line, notes, prose=True)
    return Source(
        Layout(surveyed.encoding, separator, line - 1, True), names, layouts.batched(rows, len(names)), notes
    )


def _has_row_names(rows: list[list[str]]) -> bool:
    """R starts each row with a name of its own, and gives that column no heading."""
    top, body = rows[0], rows[1:]
    if not all(len(row) == len(top) + 1 for row in body):
        return False
    return any(row[-1] for row in body) and len({row[0] for row in body}) == len(body) > 1


def _quickly(file: IO[bytes], layout: Layout, width: int, lines: int) -> Iterator[Batch]:
    file.seek(0)
    names = [str(position) for position in range(width)]
    try:
        reader = pyarrow.csv.open_csv(
            file,
            pyarrow.csv.ReadOptions(
                column_names=names, skip_rows=layout.skip_lines, encoding=layout.encoding, block_size=_CHUNK
            ),
            pyarrow.csv.ParseOptions(delimiter=SEPARATORS[str(layout.separator)], ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
        # Arrow parses the next batch on another core while this one is looked at.
        with reader, ThreadPoolExecutor(1) as ahead:
            coming = ahead.submit(next, reader, None)
            while (batch := coming.result()) is not None:
                coming = ahead.submit(next, reader, None)
                lines -= batch.num_rows
                yield batch.columns
    except pa.ArrowInvalid as error:
        raise Irregular from error
    if lines:
        # Some cell spans lines, which may be a quote that was never closed.
        raise Irregular


def _rows(
    lines: Iterable[str],
    separator: str,
    skip: int,
    notes: list[Message] | None = None,
    *,
    prose: bool = False,
) -> Iterator[Line]:
    """Each row that is not blank. Without ``notes``, this is only a first look, which refuses nothing."""
    lines, delimiter = islice(lines, skip, None), SEPARATORS[separator]
    if separator == "space":
        lines = (line.strip() + "\n" for line in lines)
    lines, written = tee(lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=prose)
    start, spanning = skip + 1, 0
    try:
        for row in reader:
            own = list(islice(written, reader.line_num + skip + 1 - start))
            if notes is not None and not prose and len(own) > 1:
                _refuse_swallowed_rows(row, own, delimiter, start)
                spanning += 1
            if any(cells := [cell.strip() for cell in row]):
                yield start, cells
            start = reader.line_num + skip + 1
    except csv.Error as error:
        if notes is not None:
            raise refusal(
                _(
                    "Line {start:,} cannot be read. Look for a quote that is never closed, or a cell of more "
                    "than {most:,} characters."
                ).format(start=start, most=csv.field_size_limit())
            ) from error
    if spanning and notes is not None:
        notes.append(message("table.cells_span_lines", count=spanning))


def _refuse_swallowed_rows(row: list[str], written: list[str], delimiter: str, line: int) -> None:
    """A quote left open makes one cell of the rows after it, and the row can still look complete."""
    lines = delimiter.join(row).split("\n")
    fewest = 2
    if _is_well_quoted(written, delimiter):
        # Two stray quotes can pair up too. But then most lines are rows, and no space follows their commas.
        if f'{delimiter} "' not in written[0].partition('"')[0] + '"':
            cells = (cell.replace(f"{delimiter} ", " ") for cell in row)
            lines = delimiter.join(cells).split("\n")
        fewest = max(fewest, sum(bool(text.strip()) for text in lines) // 2 + 1)
    if delimiter == " " or sum(text.count(delimiter) == len(row) - 1 for text in lines) >= fewest:
        raise refusal(
            _("Line {line:,} has a quote that is never closed. Close or remove it.").format(line=line)
        )


def _is_well_quoted(written: list[str], delimiter: str) -> bool:
    try:
        list(csv.reader(written, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _fit(name: str, sample: list[Line]) -> tuple[bool, bool, int, bool, int]:
    """The right separator splits most lines alike. Spaces and commas occur in cells, so they lose ties."""
    width = layouts.usual_width(sample)
    alike = sum(len(row) == width for _, row in sample)
    split_alike = alike if width > 1 else 0
    return 2 * split_alike > len(sample), name != "space", split_alike, name != "comma", width
