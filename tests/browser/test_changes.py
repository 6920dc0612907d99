"""What people see when approved evidence changes, and while work is running."""

import re
import shutil

import psutil

from tests.browser.person import USUAL, Person
from tests.installation import wait_for
from tests.team import PASSWORD


def test_a_changed_answer_is_previewed_and_then_shown_as_a_lapsed_approval(browser, installation):
    installation.script(
        "from fbd_engine.core.phases import Phase; from tests.team import Team\n"
        "Team().to_deployment().document().approve(Phase.DEPLOYMENT)"
    )
    installation.serve()
    owner = Person(browser, installation.address, set(USUAL))
    owner.sign_in("owner", PASSWORD)
    owner.visit("/projects/loans/questions/classification/")
    owner.click("Change Scoring people")
    owner.fill(scoring_effects=["unrelated"])
    owner.click("Save and continue")
    owner.wait_for("Nothing has been saved yet", "preview")
    owner.sees("No longer High risk", "Now Prohibited", "These approvals will lapse", "Deployment")
    owner.click("Save the change")
    owner.navigate("Overview")
    owner.wait_for("The approval of Scoping has lapsed", "lapsed")
    owner.sees("High risk (Annex III 5(b))", "Prohibited (Art 5(1)(c))", "no waiver can change that")
    owner.visit("/projects/loans/documents/annex-iv/")
    owner.sees("It cannot be issued, because its approval has lapsed.")
    assert owner.faults == []


def test_a_running_job_shows_progress_and_can_be_cancelled(browser, installation):
    # Claimed and never done, as if by a slow worker, so that the page stays put.
    job = installation.script(
        "from experimenter.services import runs; from fbd_engine.services import jobs\n"
        "from tests.team import Team; t = Team().to_development()\n"
        "job = jobs.claim(runs.start_run(t.project, t.data(), actor=t.owner).job_id); print(job.pk)"
    )
    installation.env["FBD_JOB_LEASE_SECONDS"] = "600"
    installation.serve()
    owner = Person(browser, installation.address, set(USUAL))
    owner.sign_in("owner", PASSWORD)
    owner.visit(f"/projects/loans/jobs/{job}/")
    installation.sql("UPDATE fbd_engine_job SET percent = 40, message = 'Training the model'")
    owner.wait_for("Training the model", "running")
    assert owner.page.get_by_role("progressbar").get_attribute("value") == "40"
    owner.page.get_by_role("button", name="Cancel").click()
    owner.sees("Cancelled", "No result was stored.")


def test_the_served_examples_survive_a_restart_and_can_be_explored(browser, uninstalled, demo):
    """The lender is the one that “fbd demo” made, and the server makes the other three."""
    installation, hidden = uninstalled, "SELECT example FROM fbd_engine_project WHERE is_hidden"
    shutil.copytree(demo.data, installation.data)
    installation.serve("--demo")
    wait_for(lambda: installation.sql(hidden))
    makers = psutil.Process(installation.server.pid).children()
    installation.server.kill()
    wait_for(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in makers))
    password = re.search(r"Password: +(\S+)", installation.serve("--demo"))[1]
    officer = Person(browser, installation.address, set(USUAL))
    officer.sign_in("demo-officer", password)
    officer.sees("The examples are still being made")
    wait_for(lambda: "The examples are ready." in installation.server.log.read_text(), 300)
    assert len(installation.verifies()) == 4
    officer.visit("/")
    lines = {
        "Consumer credit scoring": ("In service", "Pass"),
        "CV ranking in recruitment": ("Deployment", "Awaiting review"),
        "Customer service chatbot": ("Done",),
        "Benefit fraud score": ("Development and evaluation", "Fail"),
    }
    for name, words in lines.items():
        line = officer.page.get_by_role("row").filter(has_text=name).inner_text()
        assert all(each in line for each in ("Made-up example", *words)), line
    assert not re.search("Not computable|still being made", officer.page.inner_text("main"))
    officer.click("Consumer credit scoring (example)")
    officer.sees("This is a made-up example.", "In service")
    for page in (
        "Scoping",
        "Risk assessment",
        "Deployment",
        "Re-evaluation",
        "Rules",
        "Development and evaluation",
    ):
        officer.navigate(page)
    officer.click("Run 3: Logistic regression, reweighing")
    officer.sees("made-up example", "Pass", "Before and after")
    officer.navigate("API")
    officer.page.get_by_role("link", name="Read the API reference").click()
    officer.page.get_by_text("Add an endpoint").wait_for()
    assert officer.faults == []
