from pathlib import Path

from playwright.sync_api import expect

from experimenter.core import read_table
from tests.browser.steps import upload
from tests.team import STORY
from tests.team.development import as_before


def assess_risks(owner, case):
    """Returns the number of pages that the plan's questions took."""
    owner.click("Start the questions")
    pages = owner.answer(case.answers)
    owner.click("Start the questions")
    owner.answer(case.answers)
    owner.click("Record the risks")
    owner.click("Assess")
    owner.fill(**STORY["risks"]["hazard_labels"])
    owner.click("Save")
    owner.inspect("filled")
    while owner.page.get_by_role("link", name="Assess the next harm").count():
        owner.click("Assess the next harm")
        owner.fill(**STORY["risks"]["hazard_labels"])
        owner.click("Save")
    owner.click("Review the plan")
    owner.sees("Primary", "Reweighing", "No data: a gap")
    owner.click("Adopt the plan")
    return pages


def develop(owner, case):
    owner.click("Upload data")
    upload(owner, case, "Confirm the dataset")
    owner.click("Start a run")
    owner.fill(learner="recorded")
    owner.click("Start the run")
    owner.wait_for(case.finding, "audit")
    audit = owner.page.url
    expect(owner.page.locator(".wide svg.chart:visible")).to_have_count(1)
    owner.click("Train a mitigated model")
    owner.click("Start the run")
    owner.wait_for("Before and after the mitigation, on the same held-out rows", "mitigated")
    owner.visit(audit)
    owner.click("Nominate this run")
    owner.fill(reason="It is the system in use.", held_out=True)
    owner.click("Nominate")
    owner.wait_for("is not a pass", "failed")
    owner.click("Data questionnaire")
    owner.answer(case.answers)
    for section in ("Model questionnaire", "Follow-up on findings", "Interpretation questionnaire"):
        owner.navigate("Development and evaluation")
        owner.click(section)
        owner.answer(case.answers)
    stress(owner, case)


def stress(owner, case):
    """The system lives elsewhere. This stand-in for it decides each person as it did before."""
    owner.navigate("Development and evaluation")
    owner.click("Stress the nominated run")
    owner.fill(scope="plan")
    rows = Path(owner.download("Download the scenario rows"))
    answers = rows.with_name("answers.csv")
    answers.write_bytes(as_before(rows.read_bytes(), read_table(case.file)[case.columns["decision"]]))
    owner.fill(file=answers)
    owner.click("Start the stress test")
    owner.wait_for("How much bias the limits can take")
    owner.sees("with no bias added", "Not run, as the model is trained elsewhere", "Corrective action")
