"""Generating data and stressing a trained model, as a person does it."""

from tests.browser.person import Person
from tests.team import PASSWORD

SET_UP = """
from fbd_engine.core.phases import Phase
from tests.team import Team
from synthetic.core.credit import credit_applications
team = Team().to_risk().assess()
team.adopt(stress={"retrained_label_bias": 0.5})
team.approve(Phase.RISK)
columns = {"grounds": {"sex": "sex"}, "outcome": "assessment", "favourable": ["sound"]}
rows = credit_applications(6000, seed=1, bias=0).drop(columns="scorecard_decision")
rows["application_id"] = rows["application_id"].str.replace("GEN-", "A")
team.run(team.data(rows.to_csv(index=False).encode(), columns), learner="logistic")
"""
CHECKED_ELSEWHERE = ("sign-in", "home", "p-phases-development", "p-datasets-id", "p-runs-id")


def test_a_person_generates_data_and_finds_a_runs_boundary(browser, installation):
    installation.script(SET_UP)
    installation.serve()
    owner = Person(browser, installation.address, set(CHECKED_ELSEWHERE))
    owner.sign_in("owner", PASSWORD)
    owner.visit("/projects/loans/phases/development/")
    owner.click("Generate data")
    owner.click("cases.csv")
    owner.page.get_by_text("The bias of a polarised table").click()
    owner.fill(mode="polarised", group_0="Female", outcome_gap=0.99, missing_values=0.1, rows=3000)
    owner.click("Generate")
    owner.wait_for("The possible range is 0 to", "refused")
    owner.fill(outcome_gap=0.2)
    owner.click("Generate")
    owner.wait_for("The bias that you asked for")
    owner.sees("20 points", "not anonymous", "How well a model tells these rows", "application_id")
    header, first = owner.download("Download the rows").read_text().splitlines()[:2]
    assert header.endswith(",generated_data") and first.startswith("GEN-0-000001,")
    owner.click("Open the dataset")
    owner.sees("(generated data)", "with seed 0")

    owner.navigate("Development and evaluation")
    owner.click("Run 1")
    owner.click("Nominate this run")
    owner.fill(reason="It is simple.")
    owner.click("Nominate")
    owner.click("Stress the nominated run")
    owner.fill(scope="plan")
    owner.click("Start the stress test")
    owner.wait_for("How much bias the limits can take")
    owner.sees("The limits hold until", "at every level that was tried", "are recorded as unfavourable")
    assert owner.page.locator(".sweeps .sheet > .pair svg").count() == 4
    owner.click("Say who will put it right")
    owner.fill(owner="Model risk", measure="Reweigh the rows.")
    owner.click("Save")
    owner.navigate("Development and evaluation")
    owner.wait_for("Model risk: Reweigh the rows.", "action")
    assert owner.faults == []
