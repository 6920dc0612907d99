"""A speech system's error rates go from an upload to the gate."""

from tests.browser.person import USUAL, Person
from tests.numeric.project import results
from tests.team import PASSWORD

PREPARE = """
from tests.numeric.project import developing
from tests.team import Team
print(developing(Team()).project.url())
"""


def test_numeric_results_are_confirmed_audited_and_nominated(browser, installation, tmp_path):
    home = installation.script(PREPARE)
    (tmp_path / "errors.csv").write_bytes(results(regression=0.04))
    installation.serve()
    owner = Person(browser, installation.address, set(USUAL))
    owner.sign_in("owner", PASSWORD)
    owner.visit(home)
    owner.navigate("Development and evaluation")
    owner.click("Upload your decisions")
    owner.fill(file=tmp_path / "errors.csv")
    owner.click("Upload and preview")
    owner.fill(value="errors", cluster="speaker", versus="old", ground_language="language")
    owner.click("Continue")
    owner.fill(direction="lower", users_0="English = 50\nGreek: 20")
    owner.click("Confirm the dataset")
    owner.sees("Write each line as group = percentage")
    owner.fill(users_0="English = 50\nGreek = 20\nPolish = 22\nMaltese = 8")
    owner.click("Confirm the dataset")
    owner.click("Start a run")
    owner.fill(learner="recorded")
    owner.click("Start the run")
    flagged = "“Greek” got worse since “old”, although the average improved"
    owner.wait_for(flagged, "numbers")
    owner.sees("Maltese", "Not tested", "Lower is better")
    owner.click("Nominate this run")
    owner.fill(reason="It is the new version.", held_out=True)
    owner.click("Nominate")
    owner.sees("Regression of a group", "Users not covered")
    assert owner.faults == []
