"""The same table in every format, and the limits on its size."""

import gzip
import json
import random
import zipfile
from datetime import date
from decimal import Decimal
from io import BytesIO
from pathlib import Path

import openpyxl
import pandas as pd
import pyreadstat
import pytest

from experimenter.core import audit, tables
from experimenter.core.tables import delimited, layout, reading, workbooks
from fbd_engine.core.errors import InputError

TYPED = pd.DataFrame(
    {
        "group": ["NA", "007", "1.10", "None"],
        "age": [31, 45, None, 28],
        "score": [0.5, 1.25, 3, 4],
        "day": [date(2026, 1, 31)] * 4,
    }
)
TEXT = {
    "group": ["NA", "007", "1.10", "None"],
    "age": ["31", "45", "", "28"],
    "score": ["0.5", "1.25", "3", "4"],
    "day": ["2026-01-31"] * 4,
}


def parse(data, **options):
    return tables.parse(BytesIO(data), tables.Layout(**options))


def workbook(**sheets):
    book, buffer = openpyxl.Workbook(), BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def zipped(members):
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def rewritten(data, *changes):
    """A workbook as another program would have saved it."""
    archive = zipfile.ZipFile(BytesIO(data))
    parts = {name: archive.read(name) for name in archive.namelist()}
    for old, new in changes:
        assert any(old in part for part in parts.values())
        parts = {name: part.replace(old, new) for name, part in parts.items()}
    return zipped(parts)


def open_document(rows):
    def cell(value):
        if value is None:
            return "<table:table-cell/>"
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        kind, key = ("date", "date-value") if isinstance(value, date) else ("float", "value")
        return f'<table:table-cell office:value-type="{kind}" office:{key}="{value}"/>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<office:spreadsheet><table:table table:name="Data">{body}</table:table>'
            "</office:spreadsheet>",
        }
    )


CSV = pd.DataFrame(TEXT).to_csv(index=False).encode()
ARFF = b"""% Made for a test
@relation people
@attribute group string
@attribute age numeric
@attribute score real
@attribute day {2026-01-31}
@data
NA,31,0.5,2026-01-31
'007',45,1.25,2026-01-31
1.10,?,3,2026-01-31
None,28,4,2026-01-31
"""
ROWS = [list(TYPED.columns), *TYPED.astype(object).where(TYPED.notna(), None).to_numpy().tolist()]
JSON_LINES = b"""{"group": "NA", "age": 31, "score": 0.5, "day": "2026-01-31"}
{"group": "007", "age": 45, "score": 1.25, "day": "2026-01-31"}

{"group": 1.10, "score": 3, "day": "2026-01-31"}
{"day": "2026-01-31", "group": "None", "age": 28, "score": 4}
"""


@pytest.mark.parametrize(
    "data",
    [
        TYPED.to_parquet(),
        JSON_LINES,
        workbook(Data=ROWS),
        workbook(Cover=[["Made by", "HR"]], Data=[["Report"], [], *ROWS[:2], [], *ROWS[2:]]),
        open_document([["Report"], *ROWS]),
        (Path(__file__).parent / "people.xls").read_bytes(),
        json.dumps(pd.DataFrame(TEXT).to_dict("records"), indent=2).encode("utf-8-sig"),
        ARFF,
        b'"group" "age" "score" "day"\n' + CSV.split(b"\n", 1)[1].replace(b",,", b',"",').replace(b",", b" "),
        gzip.compress(CSV),
        zipped({"export/people.csv": CSV, "__MACOSX/._people.csv": b""}),
        TYPED.assign(score=[Decimal(text) for text in ("0.500", "1.250", "3", "4")])
        .iloc[[0, 1, 2, 3]]
        .set_axis([7, 3, 9, 1])
        .to_parquet(),
    ],
    ids=[
        "parquet",
        "jsonl",
        "xlsx",
        "xlsx-with-cover",
        "ods",
        "xls",
        "json",
        "arff",
        "spaces",
        "gzip",
        "zip",
        "parquet-with-index",
    ],
)
def test_every_format_gives_the_same_text(data):
    assert parse(data).frame.to_dict("list") == TEXT


def test_a_workbook_says_which_sheet_was_read_and_another_can_be_chosen():
    data = workbook(Old=ROWS[:3], New=ROWS)
    assert list(map(str, parse(data).notes)) == ["The sheet “New” was read, and not “Old”."]
    assert len(parse(data, sheet="Old").frame) == 2
    with pytest.raises(InputError, match="The sheets are “Old” and “New”"):
        parse(data, sheet="Other")


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_spss_and_stata_files_are_read_with_their_value_labels(write, tmp_path):
    frame = pd.DataFrame({"sex": [1, 2, 9], "pay": [45.321, None, 12.5]})
    write(frame, str(tmp_path / "people"), variable_value_labels={"sex": {1: "Männlich", 2: "Weiblich"}})
    found = parse((tmp_path / "people").read_bytes())
    assert found.frame.to_dict("list") == {
        "sex": ["Männlich", "Weiblich", "9"],
        "pay": ["45.321", "", "12.5"],
    }
    assert "“sex”, codes were read as their labels" in str(found.notes[0])


def test_periods_and_stored_numbers_keep_their_values_and_release_one_its_index():
    months = pd.period_range("2026-01", periods=2, freq="M")
    data = pd.DataFrame({"month": months, "pay": [45.321, 12.345]}, index=[7, 3]).to_parquet()
    found = parse(data)
    assert (found.frame["month"].tolist(), found.layout.decimal, found.notes) == (
        ["2026-01", "2026-02"],
        "point",
        [],
    )
    assert list(parse(data, version=1).frame) == ["month", "pay", "__index_level_0__"]


def test_a_hidden_sheet_is_never_chosen_and_hidden_rows_are_mentioned():
    data = rewritten(
        workbook(Lookup=ROWS * 2, Data=ROWS),
        (b'name="Lookup" sheetId="1" state="visible"', b'name="Lookup" sheetId="1" state="hidden"'),
        (b'<row r="3"', b'<row r="3" hidden="1"'),
    )
    found = parse(data)
    assert (found.layout.sheet, len(found.frame)) == ("Data", 4)
    assert [note.key for note in found.notes] == ["table.hidden_sheets", "table.hidden_rows"]
    assert parse(data, sheet="Lookup").layout.sheet == "Lookup"


@pytest.mark.parametrize("saved", [b"<v></v>", b"<v>0</v>"])
def test_formulas_that_were_never_calculated_are_refused_where_they_are_used(saved):
    rows = [["sex", "pay", "bonus"], *[["F", 10, "=B2*2"], ["M", 20, "=B3*2"]] * 3]
    frame = parse(rewritten(workbook(Data=rows), (b"<v></v>", saved))).frame
    for role in ({"value": "bonus"}, {"decision": "bonus", "favourable": [1]}):
        with pytest.raises(InputError, match="“bonus” has formulas that were never calculated"):
            audit(frame, sensitive=["sex"], **role)
    assert audit(frame, sensitive=["sex"], value="pay").to_dict()["rows"]["used"] == 6


def test_a_formula_whose_result_is_zero_is_read_as_zero():
    data = workbook(Data=[["sex", "bonus"], ["F", "=1-1"], ["M", "=1+1"]])
    data = rewritten(data, (b"1-1</f><v></v>", b"1-1</f><v>0</v>"), (b"1+1</f><v></v>", b"1+1</f><v>2</v>"))
    assert parse(data).frame["bonus"].tolist() == ["0", "2"]


def test_the_columns_of_a_file_with_no_header_can_be_named():
    assert list(parse(b"F,1\nM,0\nF,0\n", names=["sex", "hired"]).frame["sex"]) == ["F", "M", "F"]
    with pytest.raises(InputError, match="1 names were given for 2 columns"):
        parse(b"F,1\nM,0\nF,0\n", names=["sex"])


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (TYPED.to_parquet()[:-20], "is not a Parquet file"),
        (workbook(Data=ROWS)[:-200], "is not an Excel workbook"),
        (JSON_LINES + b'{"group": ', "Line 6 is not a JSON object"),
        (b'[{"group": "a"},]', "not a JSON list of objects"),
        (b"# Exported, in March\n" + JSON_LINES, "Line 1 is not a JSON object"),
        (workbook(Empty=[]), "no table of two or more columns"),
        (gzip.compress(JSON_LINES)[:-9], "packed file is damaged"),
        (gzip.compress(b"a,b\n" + b"1,2\n" * 2**23), "unpacks to more than"),
        (zipped({"a.csv": b"a,b", "b.csv": b"a,b"}), "holds “a.csv” and “b.csv”"),
        (ARFF + b"1,2\n", "ARFF file cannot be read"),
        (b"$FL2" + b" " * 200, "not an SPSS or Stata file"),
    ],
    ids=range(11),
)
def test_a_damaged_file_is_refused_with_the_cause(data, named):
    with pytest.raises(InputError, match=named):
        parse(data)


def test_the_fast_reader_agrees_with_the_careful_one_on_awkward_text(monkeypatch):
    def outcome(data):
        try:
            return parse(data, header=True, skip_lines=0, separator="comma").frame.to_dict("list")
        except InputError as error:
            return str(error)

    chance = random.Random(0)
    cells = ["x"] * 20 + [
        "",
        " y ",
        '"q,r"',
        '"a""b"',
        '"open',
        'in"side',
        '"two\nlines"',
        ' "p,q"',
        '"t" ',
        "é",
        "a",
        "u,v",
    ]
    files = [
        "".join(
            ",".join(row) + chance.choice(["\n"] * 8 + ["\r\n", "\n\n"])
            for row in [("a", "b", "c"), *(chance.choices(cells, k=3) for _ in range(4))]
        ).encode()
        for _ in range(400)
    ]
    fast, real = [outcome(data) for data in files], reading._open
    assert sum(isinstance(each, dict) for each in fast) > 100
    monkeypatch.setattr(reading, "_open", lambda *given, **how: real(*given, **how | {"careful": True}))
    assert fast == [outcome(data) for data in files]


def test_rows_and_letters_that_straddle_the_readers_blocks_are_all_read(monkeypatch):
    monkeypatch.setattr(delimited, "_CHUNK", 4096)
    monkeypatch.setattr(delimited, "_HEAD", 4096)
    frame = parse(("city,number\n" + "".join(f"Köln{n % 7},{n}\n" for n in range(9000))).encode()).frame
    assert (frame["number"].astype(int).sum(), frame["city"].nunique()) == (sum(range(9000)), 7)


def test_a_file_past_the_size_limit_is_refused_without_being_read(tmp_path):
    with (tmp_path / "huge.csv").open("wb+") as file:
        file.truncate(2 * 2**30 + 1)
        with pytest.raises(InputError, match="the limit is 2 GiB"):
            tables.parse(file, tables.Layout())


@pytest.mark.parametrize(
    "data", [TYPED.to_csv().encode(), TYPED.to_parquet(), JSON_LINES, workbook(Data=ROWS)], ids=range(4)
)
def test_too_many_rows_or_columns_are_refused_in_every_format(data, monkeypatch):
    for limit, named in (("MOST_ROWS", "limit of 3 rows"), ("MOST_COLUMNS", "columns, and the limit is 3")):
        with monkeypatch.context() as patch, pytest.raises(InputError, match=named):
            patch.setattr(layout, limit, 3)
            parse(data)


def test_a_workbook_that_unpacks_past_the_limit_is_refused_unopened(monkeypatch):
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2**21)
    monkeypatch.setattr(workbooks, "MOST_UNPACKED_BYTES", 2**20)
    with pytest.raises(InputError, match="unpacks to 2 MiB"):
        workbooks.open_workbook(buffer, tables.Layout())
