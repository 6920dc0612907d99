"""Two people take a project through all six phases, from an empty installation."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pypdf import PdfReader

from synthetic.core.credit import credit_applications
from tests.browser.person import Person
from tests.browser.steps.deployment import document, release
from tests.browser.steps.development import assess_risks, develop
from tests.browser.steps.operation import monitor
from tests.browser.steps.starting import approve_all, start_from
from tests.installation import Cluster
from tests.team import PASSWORD, STORY

ANSWERS = {key: value for phase in STORY["answers"].values() for key, value in phase.items()}


@dataclass
class Case:
    name: str
    answers: dict
    basis: str
    file: Path
    columns: dict
    values: dict
    #: What the audit of the recorded decisions must say, on the page and in the PDF.
    finding: str
    #: Further figures that the PDF must print.
    figures: tuple = ()
    waived: tuple = ("limit", "stress")
    #: The case to start from. With none, every question is asked.
    start: str = ""


def test_compas_goes_from_scoping_to_a_pdf_with_propublicas_figures_on_three_machines(
    browser, tmp_path, shared, postgresql, redis, s3
):
    answers = ANSWERS | {
        "purpose": "Estimates a defendant's risk of reoffending, to support a probation officer.",
        "affected_people": "Defendants.",
        "areas": ["law_enforcement"],
        "law_enforcement_uses": ["offending_risk"],
        "for_law_enforcement": True,
        "offending_basis": "supports_human",
        "deployer_kind": "public_authority",
        "grounds_with_data": ["ethnic_origin"],
        "special_data_basis": "art_4a",
        "art_4a_conditions": ["necessary", "secured", "access", "not_shared", "deleted", "recorded"],
        "label_source": "observed",
        "base_rates": "differ",
        "intervention": "punitive",
        "error_view": "truth",
        "costly_error": "wrongly_refused",
        "output_kind": "label",
        "unequal_selection_justification": "Supervision follows the assessed risk.",
        "base_rate_explanation": "Arrests reflect policing as well as conduct.",
        "scarce_group_response": "An officer assesses these cases without the score.",
    }
    words = {
        "good_outcome": "did not reoffend",
        "bad_outcome": "reoffended",
        "good_decision": "rated low risk",
        "bad_decision": "flagged",
    }
    case = Case(
        name="Reoffending risk",
        answers=answers,
        basis="Annex III 6(d)",
        file=shared / "data" / "compas.csv",
        columns={"outcome": "two_year_recid", "decision": "score_text", "ground_ethnic_origin": "race"},
        values={"favourable": ["0"], "favourable_decision": ["Low"], **words},
        finding="The “African-American” group was flagged 1.69 times as often as the “Caucasian” group: 59% "
        "against 35%.",
        figures=("44.85%", "23.45%", "At most 1.25 times"),
        waived=("harm", "wrongful harm", "stress"),
    )
    with Cluster(tmp_path, postgresql, redis, s3) as cluster:
        walk(browser, cluster, case, inspected=set())
        cluster.verifies()
        assert cluster.files_on_disk() == []


def test_generated_data_goes_from_scoping_to_a_pdf(browser, installation, tmp_path):
    """On one machine, with SQLite."""
    # Its ids would give it away as generated, and this is the path that real rows take.
    frame = credit_applications(6000, seed=3).replace({"application_id": {"GEN-": "A"}}, regex=True)
    frame.to_csv(tmp_path / "applications.csv", index=False)
    approved = (frame["scorecard_decision"] == "approve").groupby(frame["sex"]).mean()
    men, women = (f"{approved[sex]:.0%}" for sex in ("Male", "Female"))
    case = Case(
        name="Credit scoring",
        start="credit_scoring",
        answers=ANSWERS | {"grounds_with_data": ["sex"], "accuracy_measure": "accuracy"},
        basis="Annex III 5(b)",
        file=tmp_path / "applications.csv",
        columns={"outcome": "assessment", "decision": "scorecard_decision", "ground_sex": "sex"},
        values={"favourable": ["sound"], "favourable_decision": ["approve"], "good_decision": "approved"},
        finding=f"The “Male” group was approved {men} of the time, and the “Female” group {women}.",
    )
    walk(browser, installation, case, inspected=None)


def walk(browser, installation, case, inspected):
    printed = installation.serve()
    owner, reviewer = (Person(browser, installation.address, inspected) for _ in range(2))
    set_up(owner, reviewer, re.search(r"\S+/setup/\S+", printed)[0], case)
    home = owner.page.url

    def approve():
        approve_all(owner, reviewer, home)

    def waive():
        reviewer.visit(home)
        reviewer.click("Waive")
        reviewer.fill(
            reason="In use while its replacement is built.",
            expires=datetime.now(UTC).date() + timedelta(days=90),
        )
        reviewer.click("Grant the waiver")

    if case.start:
        start_from(owner, case.start, case.answers, case.basis, "2027-12-02")
    else:
        pages = scope(owner, case)
        approve()
        assert pages + assess_risks(owner, case) <= 25
    approve()
    develop(owner, case)
    for _check in case.waived:
        waive()
    approve()
    document(owner)
    approve()
    pdf = release(owner)
    text = " ".join(" ".join(page.extract_text() for page in PdfReader(pdf).pages).split())
    for expected in (
        case.finding,
        *case.figures,
        case.basis,
        "is waived until",
        "In use while its replacement is built.",
        "The reviewer",
    ):
        assert expected in text

    monitor(owner, case)
    owner.click("Record the decision")
    owner.fill(outcome="new_cycle", reason="The model must be replaced.")
    owner.click("Propose this decision")
    approve()
    owner.sees("Submit for review")
    assert "Cycle 2" in owner.page.get_by_role("navigation", name="Project").inner_text()

    owner.navigate("Audit trail")
    owner.sees("Verified: ", "The reviewer approved Re-evaluation", "opened cycle 2")
    verified = installation.fbd("verify", owner.download("Export the bundle"), "--pdf", pdf, "--json")
    assert json.loads(verified.stdout)["ok"]
    assert owner.faults + reviewer.faults == []
    assert "Traceback" not in installation.server.log.read_text()


def set_up(owner, reviewer, link, case):
    owner.visit(link)
    owner.fill(name="The owner", username="owner", password=PASSWORD, again=PASSWORD)
    owner.click("Create account")
    owner.click("Create accounts")
    owner.fill(name="The reviewer", username="reviewer", password=PASSWORD, again=PASSWORD)
    owner.click("Create account")
    reviewer.sign_in("reviewer", PASSWORD)
    owner.navigate("Projects")
    owner.click("New project")
    owner.click("Create project")
    owner.wait_for("There is a problem", "error")
    owner.fill(name=case.name)
    owner.click("Create project")
    owner.navigate("Team")
    owner.fill(username="reviewer", role="reviewer")
    owner.click("Save the role")
    owner.navigate("Overview")


def scope(owner, case):
    owner.click("Start the questions")
    pages = owner.answer(case.answers)
    owner.sees("High risk", case.basis, "2027-12-02")
    owner.click("Add stakeholders")
    owner.click("Add a stakeholder")
    owner.fill(**STORY["stakeholders"][0])
    owner.click("Save")
    owner.click("Start the questions")
    owner.answer(case.answers)
    return pages
