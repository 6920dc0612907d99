import openpyxl
import pandas as pd
from pypdf import PdfReader

from tests.browser.person import USUAL, Person
from tests.results.tables import decided
from tests.team import PASSWORD


def test_a_newcomer_has_a_verdict_on_a_workbook_in_four_pages_and_turns_it_into_a_project(
    browser, installation, tmp_path
):
    frame = decided((1, 180, 300), (2, 90, 300))
    with pd.ExcelWriter(tmp_path / "loans.xlsx") as book:
        frame.to_excel(book, sheet_name="Final", index=False, startrow=2)
        frame.rename(columns={"approved": "unfinished"}).to_excel(
            book, sheet_name="Draft", index=False, startrow=2
        )
    installation.script("from tests.team import Team; Team()")
    installation.serve()
    person = Person(browser, installation.address, set(USUAL))
    person.sign_in("outsider", PASSWORD)
    opened = []
    person.page.on("framenavigated", lambda frame: opened.append(frame.url.split("?")[0]))

    person.click("Quick audit")
    person.fill(file=tmp_path / "loans.xlsx")
    person.click("Upload and preview")
    person.sees("The sheet “Final” was read", "2 lines were skipped")
    person.fill(decision="approved", sensitive=["SEX"])
    person.click("Continue")
    person.fill(favourable_decision=["yes"], name_0_0="Men", name_0_1="Women", good_decision="approved")
    person.click("Run the audit")
    person.wait_for("Men were approved 60% of the time, and women 30%. The limit is broken.", "audit")
    # The progress bar asks for nothing, and leaves by itself.
    assert len([address for address in opened if "/jobs/" not in address]) == 4

    assert len(PdfReader(person.download("Download the report")).pages) == 2
    with person.download("Excel workbook").open("rb") as file:
        assert openpyxl.load_workbook(file).active.title == "Summary"
    result = person.page.url
    person.click("Change the columns or the limit")
    person.fill(sheet="Draft")
    person.click("Read it again")
    person.sees("unfinished")

    person.visit(result)
    person.click("Turn this into a project")
    person.fill(name="Loans")
    person.click("Save")
    person.navigate("Scoping")
    person.sees("Audits made before the plan")
    assert person.faults == []
