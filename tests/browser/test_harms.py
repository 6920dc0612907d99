import pandas as pd

from tests.browser.person import USUAL, Person
from tests.browser.steps import upload
from tests.browser.steps.starting import add_reviewer, approve_all, create_project, start_from
from tests.browser.test_journey import Case
from tests.team import PASSWORD
from tests.team.cases import CITY


def claims(nationality, count, flagged):
    """Only a flagged claim is checked, and one in four of those is a fraud."""
    checked = ["fraud" if index % 4 == 0 else "honest" for index in range(flagged)]
    return pd.DataFrame(
        {
            "nationality": nationality,
            "flag": ["flagged"] * flagged + ["cleared"] * (count - flagged),
            "found": checked + [""] * (count - flagged),
        }
    )


def test_a_city_adopts_a_plan_in_twelve_pages_and_its_fraud_score_fails_it(browser, installation, tmp_path):
    frame = pd.concat([claims("National", 16000, 144), claims("Foreign", 4000, 248)], ignore_index=True)
    frame.rename_axis("claim").to_csv(tmp_path / "claims.csv")
    case = Case(
        name="Fraud score",
        answers=CITY,
        basis="Annex III 5(a)",
        file=tmp_path / "claims.csv",
        columns={"outcome": "found", "decision": "flag", "ground_nationality": "nationality", "id": "claim"},
        values={"favourable": ["honest"], "favourable_decision": ["cleared"]}
        | {"good_decision": "cleared", "bad_decision": "flagged"}
        | {"good_outcome": "claimed honestly", "bad_outcome": "committed fraud"},
        finding="The “Foreign” group was flagged about seven times as often as the “National” group: 6.2% "
        "against 0.9%.",
    )
    installation.script("from tests.team import Team\nTeam()")
    installation.serve()
    owner, reviewer = (Person(browser, installation.address, seen) for seen in (set(USUAL), None))
    owner.sign_in("owner", PASSWORD)
    create_project(owner, case.name)
    home = owner.page.url
    start_from(
        owner, "benefit_fraud", CITY, case.basis, "At most 1.25 times as often", "1.25 is a convention"
    )
    print(f"To an adopted plan: {owner.forms} forms, {owner.fields} fields, {owner.pages} pages in all.")
    # The project's name, the case, each of the city's answers and three fields on the check page.
    assert owner.fields == len(CITY) + 5 <= 25
    assert 0 < owner.forms <= owner.pages <= 12

    add_reviewer(owner)
    reviewer.sign_in("reviewer", PASSWORD)
    approve_all(owner, reviewer, home)
    owner.visit(f"{home}upload/")
    upload(owner, case, "Confirm the dataset")
    owner.visit(f"{home}runs/new/")
    owner.fill(learner="recorded")
    owner.click("Start the run")
    owner.wait_for(case.finding, "audit")
    owner.sees("Fail", "the limit is 1.25 times", "In “flag”, “cleared” is favourable.")
    assert owner.faults == []
