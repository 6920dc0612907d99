from io import BytesIO

import numpy as np
import pandas as pd
import pytest

from experimenter.core import audit, tables
from experimenter.core.tables import values
from fbd_engine.core.errors import InputError
from tests.team import COLUMNS, table

CLEAN = "région,age,hired\nSüd,31,yes\nNA,45,no\n007,28,yes\n"


def parse(data, **layout):
    return tables.parse(BytesIO(data if isinstance(data, bytes) else data.encode()), tables.Layout(**layout))


@pytest.mark.parametrize(
    "variant",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\n\n") + ",,\n",
        f"Hiring report\n\n{CLEAN}",
        f"Hiring report,,\n,,\n{CLEAN}",
        f"Hiring report,March 2026,\n,,\n{CLEAN}",
        f"Hiring report,March 2026\n{CLEAN}",
        f"sep=;\n{CLEAN.replace(',', ';')}",
        CLEAN + "région,age,hired\n",
        CLEAN.replace("\n", ",\n"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(variant):
    assert parse(variant).frame.to_dict("list") == {
        "région": ["Süd", "NA", "007"],
        "age": ["31", "45", "28"],
        "hired": ["yes", "no", "yes"],
    }


def test_a_table_with_no_header_keeps_its_first_row_and_says_so():
    found = parse("F,31,yes\nM,45,no\nF,28,yes\n")
    assert (len(found.frame), list(found.frame.columns)) == (3, ["column_1", "column_2", "column_3"])
    assert "read as data" in str(found.notes[0])
    assert len(parse("F,31,yes\nM,45,no\nF,28,yes\n", header=True).frame) == 2


def test_a_first_row_with_empty_cells_is_not_taken_for_a_title_when_there_is_a_header():
    assert len(parse("a,b,c,d\nx,,,\ny,1,2,3\nz,1,2,3\n").frame) == 3


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (b"", "no rows"),
        ("sex,hired\n", "header but no rows"),
        (b"PK\x03\x04....", "Excel workbook"),
        (b"\x00\x01\x02", "not readable text"),
        (CLEAN + "Total,3\n", "Line 5 has 2 cell"),
        (CLEAN + "Nord,50,no,extra\n", "Line 5 has 4 cell"),
        ('a,b\nx,"open\ny,2\nz,3\n', "Line 2 has a quote that is never closed"),
        ('a,b,c\nF,"Bob,no\nF,Al,no\nM,"Smith",yes\nM,Cy,no\n', "Line 2 has a quote that is never closed"),
        ('a,b,c\nF,"Bob,no\nF,Al,no\nM,Cy",yes\nM,Di,no\n', "Line 2 has a quote that is never closed"),
        ('a, b, c\nF, "Bob, no\nF, Al, no\nM, Cy", yes\n', "Line 2 has a quote that is never closed"),
        ("hired\nyes\nno\n", "Only one column"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(data, named):
    with pytest.raises(InputError, match=named):
        parse(data)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1.5", "", "-2"], [1.5, np.nan, -2]),
        (["1,5", "1.234,5"], [1.5, 1234.5]),
        (["1,234.5", "7"], [1234.5, 7]),
        (["0,125"], [0.125]),
        (["$49,770", "-$5", "($1,200)"], [49770, -5, -1200]),
        (["49.770 €", "980 €"], [49770, 980]),
        (["1\u00a0234,50 zł", "−3 zł", "12,5-"], [1234.5, -3, -12.5]),
        (["CHF 1'234.50", "CHF 7"], [1234.5, 7]),
        (["7%", "12,5 %", "0"], [0.07, 0.125, 0]),
        (["１２", "1.5e3", ".5"], [12, 1500, 0.5]),
    ],
)
def test_numbers_are_read_in_the_columns_own_convention(cells, numbers):
    np.testing.assert_array_equal(values.numbers(pd.Series(cells, dtype=object)), numbers)


@pytest.mark.parametrize(
    ("cells", "named"),
    [
        (["1,234", "7"], "could have a decimal mark"),
        (["49.770", "55.778"], "--decimal"),
        (["1.5", "2,5"], "mixes"),
        (["1", "old"], "“old”"),
        (["$5", "5 €"], "one unit"),
        (["45%", "50"], "only some"),
    ],
)
def test_numbers_that_would_have_to_be_guessed_are_refused(cells, named):
    with pytest.raises(InputError, match=named):
        values.numbers(pd.Series(cells, dtype=object))


def test_spellings_that_differ_in_case_are_one_value_and_the_result_says_so():
    frame = pd.DataFrame({"sex": ["F", "f", "M", "M"], "hired": ["Yes", "YES", "no", "yes"]})
    result = audit(frame, sensitive=["sex"], outcome="hired", favourable=["yes"]).to_dict()
    assert [group["rates"]["selection_rate"]["value"] for group in result["groupings"][0]["groups"]] == [
        1,
        0.5,
    ]
    assert "“F” and “f” were read as one value" in result["warnings"][0]


@pytest.mark.parametrize(
    ("odd", "named", "remedy", "used"),
    [
        ("?", "not known", {"missing": ["?"]}, 3),
        ("1.", "both “1” and “1.”", {"rename": {"hired": {"1.": "1"}}}, 4),
    ],
)
def test_a_doubtful_label_is_never_silently_counted_as_unfavourable(odd, named, remedy, used):
    frame = pd.DataFrame({"sex": ["F", "F", "M", "M"], "hired": ["1", odd, "0", "1"]})
    with pytest.raises(InputError, match=named):
        audit(frame, sensitive=["sex"], outcome="hired", favourable=["1"])
    declared = audit(frame, sensitive=["sex"], outcome="hired", favourable=["1"], **remedy).to_dict()
    assert declared["rows"]["used"] == used
    assert declared["groupings"][0]["groups"][0]["rates"]["selection_rate"]["value"] == 1


def test_a_refused_upload_stores_nothing(team, settings):
    team.to_development()
    for data in (b"PK\x03\x04", table() + b"\nragged"):
        with pytest.raises(InputError):
            team.upload(data)
    assert not (settings.MEDIA_ROOT / str(team.project.pk)).exists()


def test_marking_every_value_as_favourable_is_refused():
    frame = pd.DataFrame({"sex": ["F", "M"], "hired": ["yes", "no"]})
    with pytest.raises(InputError, match="Every value"):
        audit(frame, sensitive=["sex"], outcome="hired", favourable=["yes", "no"])


def test_group_names_that_differ_only_in_form_are_joined_or_pointed_out():
    frame = pd.DataFrame({"sex": ["Female", "Ｆｅｍａｌｅ", "Male", "Male."], "hired": ["yes", "no"] * 2})
    with pytest.raises(InputError, match="two spellings"):
        audit(frame, sensitive=["sex"], outcome="hired", favourable=["yes"])
    result = audit(
        frame, sensitive=["sex"], outcome="hired", favourable=["yes"], as_written=["sex"]
    ).to_dict()
    assert [group["n"] for group in result["groupings"][0]["groups"]] == [2, 1, 1]
    assert "“Male” and “Male.” are separate groups" in " ".join(result["warnings"])


def test_a_person_is_not_taken_for_a_header_nor_a_header_for_a_person():
    people = "".join(f"Person {n},p{n}@example.org,Street {n},{'MF'[n % 2]},no\n" for n in range(20))
    assert not parse(people).layout.header
    assert parse("sex,hired\n" + "F,hired\nM,rejected\n" * 10).layout.header


def test_a_quoted_cell_may_run_over_several_lines():
    found = parse('sex,note,hired\nF,"Called twice.\nNo reply.",no\nM,,yes\n')
    assert (len(found.frame), "several lines" in str(found.notes[0])) == (2, True)


@pytest.mark.parametrize("cells", [[f"1,{n:03}" for n in range(60)], [*map(str, range(59)), "see note"]])
def test_a_column_of_unreadable_numbers_is_refused_as_an_input_and_harmless_otherwise(team, cells):
    frame = pd.DataFrame({"sex": ["F", "M"] * 30, "repaid": ["yes", "no", "no"] * 20, "amount": cells})
    data = frame.assign(approved=frame["repaid"]).to_csv(index=False).encode()
    assert team.to_development().data(data).inputs == []
    with pytest.raises(InputError, match="“amount”"):
        team.data(data, COLUMNS | {"inputs": ["amount"]})


@pytest.mark.parametrize(
    "reply", ["Yes, gladly\nSkilled, keen", 'No.\n\nGood: a, b, c\nBad: "d", e, f\nSo, no']
)
def test_sentences_over_several_lines_are_not_taken_for_rows(reply):
    frame = pd.DataFrame({"sex": ["F", "M"] * 3, "reply": [reply, "No"] * 3, "said": "no"})
    assert list(parse(frame.to_csv(index=False)).frame["reply"]) == list(frame["reply"])
