"""Two buyers reach the end with what they know. Any question that they have no answer to fails the test."""

from datetime import UTC, datetime

import pypdf
import pytest
from playwright.sync_api import expect

from tests.browser.person import Person
from tests.browser.steps.deployment import write_statements
from tests.browser.steps.starting import add_reviewer, approve_all, create_project, start_from
from tests.team import PASSWORD
from tests.team.base import BUYER

HR = {key: value for phase in BUYER["answers"].values() for key, value in phase.items()}
#: A city with no data on its claimants, and with the same supplier's papers.
CITY = HR | {"deployer_kind": "public_authority"}


class OwnPages(set):
    """Counts every page as inspected already, but those that look different for a buyer."""

    PAGES = ("measures", "monitoring-plan", "statements", "development", "monitoring", "since-release")

    def __contains__(self, name):
        return not name.endswith(self.PAGES) or super().__contains__(name)


class Buyers:
    def __init__(self, browser, installation, answers, inspected):
        installation.script("from tests.team import Team\nTeam()")
        installation.serve()
        self.answers = answers
        self.owner = Person(browser, installation.address, inspected)
        self.reviewer = Person(browser, installation.address, None)
        self.owner.sign_in("owner", PASSWORD)
        self.reviewer.sign_in("reviewer", PASSWORD)
        create_project(self.owner, "Bought in")
        self.home = self.owner.page.url
        add_reviewer(self.owner)

    def approve(self):
        approve_all(self.owner, self.reviewer, self.home)

    def plan(self, case):
        changes = {"risk-buyer_unequal_outcomes-group": "People who write little English"}
        start_from(self.owner, case, self.answers, "no test is planned", **changes)

    def evaluate(self):
        owner = self.owner
        owner.click("Go on to Development and evaluation")
        owner.click("Record the papers")
        owner.fill(**BUYER["papers"])
        owner.click("Save")
        owner.click("Go to Development and evaluation")
        owner.sees("Test it on your own decisions", "Not required")
        owner.click("Start the questions")
        owner.answer(self.answers)

    def deploy(self):
        owner = self.owner
        owner.click("Go on to Deployment")
        for status in owner.page.get_by_label("In place", exact=True).all():
            status.check()
        for name in owner.page.get_by_label("Owner", exact=True).all():
            name.fill("Head of the service")
        for day in owner.page.locator("input[type=date]").all():
            day.fill(str(datetime.now(UTC).date()))
        for note in owner.page.locator("textarea").all():
            note.fill("It is in the service's handbook.")
        owner.click("Save")
        owner.click("Plan the monitoring")
        owner.fill(**BUYER["monitoring"])
        owner.click("Save")
        write_statements(owner)
        self.approve()
        owner.navigate("Documents")
        owner.click("Issue the documents")
        expect(owner.page.get_by_role("main")).to_contain_text("Every issued version", timeout=400_000)

    def read(self, title):
        documents = self.owner.page.url
        self.owner.click(title)
        pdf = pypdf.PdfReader(self.owner.download("Download the PDF"))
        self.owner.visit(documents)
        return [" ".join(page.extract_text().split()) for page in pdf.pages]

    def release_and_review(self):
        owner = self.owner
        owner.visit(self.home)
        owner.click("Record the release")
        owner.fill(name="First use")
        owner.click("Record the release")
        owner.navigate("Monitoring")
        owner.sees("Not tested here", "The next re-evaluation is due")
        owner.click("Open a re-evaluation now")
        owner.fill(reason="Half a year has passed.")
        owner.click("Open it")
        owner.visit(self.home)
        owner.click("Review the changes")
        owner.sees("Check that each is still as recorded")
        owner.fill(note=BUYER["reevaluation"]["found"])
        owner.click("Confirm that the answers still hold")
        owner.click("Record the decision")
        owner.fill(outcome="continue", reason=BUYER["reevaluation"]["decided"])
        owner.click("Propose this decision")
        self.approve()
        assert owner.faults + self.reviewer.faults == []


@pytest.mark.parametrize("answers", [HR, CITY], ids=["hr", "city"])
def test_a_buyer_with_no_data_goes_through_all_six_phases(browser, installation, answers):
    buyers = Buyers(browser, installation, answers, OwnPages() if answers is HR else None)
    buyers.plan("cv_screening" if answers is HR else "benefit_fraud")
    buyers.evaluate()
    buyers.deploy()
    forms, pages = buyers.owner.forms + buyers.reviewer.forms, buyers.owner.pages + buyers.reviewer.pages
    print(f"To the issued documents: {forms} forms, {pages} pages in all.")
    assert 0 < forms <= 20
    if answers is HR:
        assert "Keep its logs" in " ".join(buyers.read("Deployer's record"))
        *_record, to_people, to_workers = buyers.read("Notices")
        assert to_people.startswith("We use an AI system in decisions about you")
        assert HR["oversight_arrangements"] in to_workers and "Where it appears" not in to_workers
    else:
        assessment = " ".join(buyers.read("Fundamental rights impact assessment"))
        for expected in ("Not tested here", "Example Software", "Effective remedy", "little English"):
            assert expected in assessment
    buyers.release_and_review()
