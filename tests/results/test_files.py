"""The two pages and the workbook that can be handed over."""

from io import BytesIO

import openpyxl
import pandas as pd
import pytest
from pypdf import PdfReader

from experimenter.core import audit
from tests.results.tables import DECIDED, NAMES, PARITY, crowded, decided


def pages(data):
    return [" ".join(page.extract_text().split()) for page in PdfReader(BytesIO(data)).pages]


def reported(result, tmp_path):
    result.report(tmp_path / "report.pdf")
    return pages((tmp_path / "report.pdf").read_bytes())


def failing(**columns):
    frame = decided(("1", 600, 1000), ("2", 400, 1000), ("<b>=3", 1, 2)).assign(**columns)
    return audit(frame, **DECIDED, limits=PARITY, group_names=NAMES, words={"good_decision": "approved"})


def test_a_failing_audit_of_generated_rows_has_two_pages_that_each_say_what_they_are(tmp_path):
    first, second = reported(failing(generated_data="yes"), tmp_path)
    for words in (
        "Fail Men were approved 60% of the time, and women 40%.",
        "What to do Find out",
        "SEX <b>=3",
    ):
        assert words in first
    assert "These rows are generated data" in first and "Tested on 20" in second
    assert all("Not an issued document · Generated data" in page for page in (first, second))


@pytest.mark.parametrize(
    "padding", ["", pytest.param(" WIDE" * 200, marks=pytest.mark.slow)], ids=["many", "long"]
)
def test_the_report_keeps_to_two_pages_and_to_its_doubts_however_many_groups_there_are(tmp_path, padding):
    frame, roles = crowded(columns=5)
    frame = frame.replace("(People.*)", rf"\1{padding}", regex=True)
    result = audit(frame, **roles, limits=PARITY | {"impact_ratio": 0.8, "adverse_ratio": 1.25})
    first, second = reported(result, tmp_path)
    assert "These rows cannot support a pass." in first and "is unknown for" in first
    assert "more doubts are about people whose group is unknown and missing decisions" in first
    assert "What to do Settle each doubt" in first and "The workbook has every limit" in second


def test_the_workbook_opens_on_a_summary_and_programs_still_find_the_groups_first(tmp_path):
    failing().export(path := tmp_path / "audit.xlsx")
    book = openpyxl.load_workbook(path)
    assert (
        [sheet.title for sheet in book if sheet.sheet_view.tabSelected] == [book.active.title] == ["Summary"]
    )
    rows = {row[0].value: row for row in book.active}
    assert "Men were approved 60% of the time, and women 40%. The limit is broken." in rows
    _name, size, rate = rows["Women"][:3]
    assert (size.value, rate.value, rate.number_format) == (1000, 0.4, "0.0%")
    assert pd.read_excel(path)["group"].tolist()[:2] == ["SEX 1", "SEX 2"]
