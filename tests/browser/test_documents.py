"""From a gap to a superseded version, and an incident's report, as people do it."""

from tests.browser.person import USUAL, Person
from tests.documents.support import REPORT, picture
from tests.team import PASSWORD


def test_a_gap_is_put_right_and_an_incident_is_reported(browser, installation, tmp_path):
    installation.script(
        "from tests.team import Team; t = Team().to_deployment().document()\n"
        "from fbd_engine.core.phases import Phase; t.approve(Phase.DEPLOYMENT); t.release()\n"
        "t.serious_incident(); t.state(hardware={'text': ''})"
    )
    installation.serve()
    inspected = set(USUAL)
    owner, reviewer = (Person(browser, installation.address, inspected) for _ in range(2))
    owner.sign_in("owner", PASSWORD)
    owner.visit("/projects/loans/documents/")
    owner.sees("Not provided: hardware.", "Superseded")
    owner.click("Put it right : Hardware")
    owner.fill(hardware="Ordinary laptops in the bank's data centre.")
    owner.click("Save")
    owner.sees("This is a draft", "Ordinary laptops")
    owner.click("Attach evidence")
    (tmp_path / "screen.png").write_bytes(picture())
    owner.fill(item="interface", file=tmp_path / "screen.png", description="What an officer sees")
    owner.click("Attach the file")
    owner.wait_for("What an officer sees", "attached")
    owner.click("Back to the document")
    assert owner.download("DOCX").read_bytes().startswith(b"PK")
    owner.click("Changes since version 1")
    owner.sees("virtual servers", "Attached: screen.png")
    owner.click("Documents")
    owner.page.get_by_text("Every issued version").click()
    owner.click("Registration sheet, version 1")
    owner.sees("Its evidence has changed since it was issued.")
    owner.click("Source: Run 1")
    owner.sees("Version 1 of the plan", "Demographic parity")

    owner.click("Documents")
    owner.click("Serious incident report 1")
    owner.click("Edit the team's statements")
    owner.fill(**{key: given["text"] for key, given in REPORT.items()})
    owner.click("Save")
    reviewer.sign_in("reviewer", PASSWORD)
    reviewer.visit(owner.page.url)
    reviewer.click("Approve this report")
    owner.visit(owner.page.url)
    owner.click("Issue the PDF")
    owner.wait_for("Issued as version 1", "issued")
    assert owner.download("Download the PDF").read_bytes().startswith(b"%PDF")
    assert owner.faults + reviewer.faults == []
