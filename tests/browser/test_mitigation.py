"""After a failed run, one button leads to a model that is tested, explained, tried and downloaded."""

import pandas as pd

from experimenter.core import load_model
from tests.browser.person import USUAL, Person
from tests.learning import planted
from tests.team import PASSWORD

PREPARE = """
from tests.learning.test_in_project import developing
from tests.team import Team
team = developing(Team())
print(team.project.url("run", team.run(learner="logistic").pk))
"""


def test_a_failed_run_leads_to_a_downloaded_model(browser, installation, tmp_path):
    failed = installation.script(PREPARE)
    installation.serve()
    owner = Person(browser, installation.address, {*USUAL, "p-runs-id", "p-comparisons-id"})
    owner.sign_in("owner", PASSWORD)
    owner.visit(failed)
    owner.click("Compare the plan's mitigations")
    owner.wait_for("On the validation rows, it takes the gap from", "done")
    owner.sees("Needs a person's group in order to decide", "What gets worse", "district")
    comparison = owner.page.url
    owner.click("Compare other methods or a chain")
    owner.page.get_by_text("A chain of mitigations").click()
    owner.fill(split="person")
    owner.click("Start the comparison")
    owner.wait_for("needs its column", "error")
    owner.visit(comparison)
    owner.click("Test it on the held-out rows")
    owner.wait_for("12 candidates were tried", "mitigated")
    model = load_model(owner.download("Download the model"))

    run = owner.page.url
    owner.click("Try a what-if")
    owner.fill(cell_0="-4", cell_1="<b>many</b>")
    owner.click("Score it again")
    owner.sees("must hold numbers, but has “<b>many</b>”")
    owner.fill(cell_1="2")
    owner.click("Score it again")
    owner.wait_for("As changed", "changed")
    owner.sees("“no”.", "That goes against the person.")

    new = planted(40, seed=5)
    new.to_csv(tmp_path / "new.csv", index=False)
    owner.visit(run)
    owner.click("Score a new file")
    owner.fill(file=tmp_path / "new.csv")
    scored = pd.read_csv(owner.download("Download the decisions"))
    assert scored["decision"].tolist() == model.predict(new)["decision"].tolist()
    owner.navigate("Development and evaluation")
    owner.click("Add your own model")
    owner.fill(file=tmp_path / "new.csv", favourable_class="yes")
    owner.click("Check and add")
    owner.wait_for("Pickle and joblib files are refused", "refused")
    assert owner.faults == []
