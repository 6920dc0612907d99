"""From a drifting batch to an alert, a re-evaluation, a second cycle and a second release."""

import json

import numpy as np
import pandas as pd
import pytest

from fbd_engine.core.phases import Phase
from tests.browser.person import Person
from tests.installation import wait_for
from tests.monitoring import receivers
from tests.team import PASSWORD
from tests.team.operation import weeks_ago


@pytest.fixture
def hook():
    with receivers.web() as server:
        yield server


def drifting_log(path):
    """Twelve weeks. In the last three, women's incomes fall and so do their approvals."""
    generator, n = np.random.default_rng(0), 12_000
    row = np.arange(n)
    hit = (row >= 9000) & (row % 2 == 0)
    log = pd.DataFrame(
        {
            "case": row,
            "decided": np.datetime64(weeks_ago(12)) + row * 7 // 1000,
            "sex": np.where(row % 2, "Male", "Female"),
            "income": generator.integers(0, 3, n) * 10 * ~hit + generator.integers(0, 17, n),
            "approved": np.where(generator.random(n) < np.where(hit, 0.25, 0.55), "yes", "no"),
            "repaid": np.where(row < 6000, generator.choice(["yes", "no"], n), ""),
        }
    )
    log.to_csv(path, index=False)
    return path


def test_a_drifting_batch_leads_to_a_second_release(browser, installation, hook, tmp_path):
    token = installation.script(
        "from tests.team import *; from fbd_engine.services import tokens; t = Team().to_monitoring()\n"
        "print(tokens.create_token(actor=t.auditor, project=t.project, name='Pipeline'))"
    )
    installation.env |= {"FBD_TOKEN": token, "no_proxy": "*"}
    installation.serve()
    # Checking accessibility is slow. Other tests, or a fuller state of the same page, cover these.
    seen = {
        "sign-in",
        "home",
        "p",
        "p-plan",
        "p-decision",
        "p-release",
        "notifications",
        "notifications-addresses",
    }
    seen |= {"p-phases-monitoring", "p-incidents-1", "p-incidents", "p-upload-batch", "p-live-data"}
    seen |= {f"p-phases-{phase}-{step}" for phase in Phase for step in ("submit", "review")}
    owner, reviewer, admin = (Person(browser, installation.address, seen) for _ in range(3))
    for person, name in ((owner, "owner"), (reviewer, "reviewer"), (admin, "admin")):
        person.sign_in(name, PASSWORD)

    def gate():
        return installation.fbd("gate", "loans", "--url", installation.address)

    def approve():
        owner.visit("/projects/loans/")
        owner.click("Submit for review")
        owner.click("Submit for review")
        reviewer.visit("/projects/loans/")
        reviewer.click("Review the evidence")
        reviewer.fill(decision="approve")
        reviewer.click("Record my decision")
        owner.visit("/projects/loans/")

    admin.navigate("Notifications")
    admin.click("Webhooks and shared mailboxes")
    admin.fill(kind="webhook", address=hook.url)
    admin.click("Add it")
    admin.wait_for("Copy the signing secret", "added")

    owner.visit("/projects/loans/")
    owner.click("Set up live data")
    owner.fill(id="case", time="decided")
    owner.click("Save the columns")
    owner.click("Upload a batch")
    owner.fill(file=drifting_log(tmp_path / "decisions.csv"))
    owner.click("Check this batch")
    owner.click("Count this batch")
    owner.wait_for("12,000 new decisions", "dashboard")
    owner.sees("Alert 1: Limit broken", "Values of “income”", "Demographic parity, by sex")
    refused = gate()
    assert (refused.returncode, "Alert 1: Limit broken is open" in refused.stdout) == (1, True)

    owner.navigate("Notifications")
    owner.inspect("filled")
    owner.click("Alert 1")
    owner.fill(step="acknowledged")
    owner.click("Save")
    owner.click("See the period")
    owner.sees("Drifted", "Female")
    owner.navigate("Incidents")
    owner.click("Record a complaint or incident")
    owner.fill(kind="complaint", summary="Refused a loan", description="Case 9002.", aware_on=weeks_ago(0))
    owner.click("Record it")
    owner.click("Decide whether it is serious")
    owner.fill(serious="yes", harms=["rights"], reason="Women were refused more often.")
    owner.click("Record my decision")
    owner.wait_for("Tell the supplier at once", "serious")
    for step in ("supplier", "reported", "closed"):
        owner.fill(step=step, text="The authority has our report.")
        owner.click("Add it")

    owner.navigate("Overview")
    owner.click("Review the changes")
    owner.sees("As tested", "Alert 1: Limit broken", "Complaint 1", "Drifted")
    owner.click("Confirm that the answers still hold")
    owner.click("Record the decision")
    owner.fill(outcome="new_cycle", reason="The model must be replaced.")
    owner.click("Propose this decision")
    approve()
    approve()
    owner.click("Review the plan")
    owner.click("Adopt the plan")
    approve()
    # The first journey covers the pages for data, runs and documents. The worker must not take these jobs.
    installation.script(
        "from tests.team import *; from fbd_engine.core.phases import Phase; t = Team.resumed()\n"
        "from fbd_engine.services import jobs; jobs._enqueue = lambda job: None\n"
        "t.develop(table(0.5, 0.51)).approve(Phase.DEVELOPMENT)\n"
        "t.document().approve(Phase.DEPLOYMENT); t.issue_due()"
    )
    owner.visit("/projects/loans/")
    owner.click("Record the release")
    owner.fill(name="2.0")
    owner.click("Record the release")
    owner.click("Open the alert")
    owner.fill(step="resolved", reason="Release 2 replaces the model.")
    owner.click("Save")
    owner.navigate("Alerts")
    owner.navigate("Monitoring")
    owner.click("Shadow a candidate")
    owner.fill(column="candidate")
    owner.click("Start shadowing")
    owner.click("Stop shadowing")
    owner.sees("Start shadowing")
    owner.visit("/projects/loans/live-data/token/")
    owner.fill(name="Loan service")
    owner.click("Create an ingest-only token")
    owner.sees("fbd_")
    owner.navigate("Monitoring")
    owner.click("Release 2: 2.0")
    owner.sees("What differs between releases 1 and 2", "The evidence showed a broken limit in")
    passed = gate()
    assert (passed.returncode, "Release 2, “2.0”: may ship" in passed.stdout) == (0, True), passed.stdout
    assert "Checkpoint: {" in passed.stdout
    # The server's own schedule sends these.
    wait_for(
        lambda: (
            {"alert.raised", "incident.serious"} <= {json.loads(body)["event"] for *_, body in hook.received}
        )
    )
    admin.click("Remove")
    assert owner.faults + reviewer.faults + admin.faults == []
    assert "Traceback" not in installation.server.log.read_text()
