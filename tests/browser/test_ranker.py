"""A CV ranker goes through all six phases. Its first result fails, and later so does its live data."""

from tests.browser.person import USUAL, Person
from tests.monitoring.measured import shortlists
from tests.team import PASSWORD
from tests.team.operation import weeks_ago

FIRST_RESULT = """
from tests.monitoring.measured import shortlists
from tests.monitoring.measured_projects import PLACE_COLUMNS, as_file, planned
from tests.team import Team
team = planned(Team(), "ranking", {})
team.nominate(team.run(team.data(as_file(shortlists(lists=10, penalty=0.8)), PLACE_COLUMNS)))
print(team.project.url())
"""
PAPERWORK = """
from fbd_engine.core.phases import Phase
from tests.team import STORY, Team
team = Team.resumed()
team.answer(**STORY["answers"]["development"])
team.approve(Phase.DEVELOPMENT)
team.document().approve(Phase.DEPLOYMENT)
team.issue_due()
"""
#: Other tests check how these look.
SEEN = (
    *USUAL,
    *("p-plan", "p-uploads-id", "p-datasets-id", "p-stress-tests-new", "p-release", "p-upload-batch"),
    *("p-phases-deployment", "p-phases-monitoring", "p-phases-re-evaluation", "p-batches-preview-id"),
    *("p-since-release", "p-decision"),
)


def test_a_ranker_fails_is_replaced_stressed_released_monitored_and_reevaluated(
    browser, installation, tmp_path
):
    home = installation.script(FIRST_RESULT)
    shortlists(lists=60, seed=100).to_csv(tested := tmp_path / "second.csv", index=False)
    live = shortlists(weeks=2, lists=60, penalty=1, first_day=weeks_ago(3))
    live.to_csv(batch := tmp_path / "live.csv", index=False)
    installation.serve()
    owner = Person(browser, installation.address, set(SEEN))
    owner.sign_in("owner", PASSWORD)
    owner.visit(home + "plan/")
    owner.sees("reaches the top places", "Shorter shortlist")
    owner.navigate("Development and evaluation")
    owner.sees("Ratio in the top places", "Fail")

    owner.visit(home + "upload/")
    owner.fill(file=tested)
    owner.page.get_by_label("A new version of").check()
    owner.click("Upload and preview")
    owner.fill(rank="place", ranking="vacancy", ground_sex="sex")
    owner.click("Continue")
    owner.fill(top_k=5)
    owner.click("Confirm the dataset")
    owner.click("Start a run")
    owner.fill(learner="recorded")
    owner.click("Start the run")
    owner.wait_for("reached the top 5")
    owner.click("Nominate this run")
    owner.fill(reason="The first ranker put women lower.", held_out=True)
    owner.click("Nominate")
    owner.navigate("Development and evaluation")
    owner.click("Stress the nominated run")
    owner.click("Start the stress test")
    owner.wait_for("The limits hold in each of the 2 required tests", "ranking")
    owner.sees("Shorter shortlist", "Over-representation")

    installation.script(PAPERWORK)
    owner.navigate("Deployment")
    owner.click("Record the release")
    owner.fill(name="1.0")
    owner.click("Record the release")
    owner.click("Set up live data")
    owner.fill(id="application", time="day")
    owner.click("Save the columns")
    owner.click("Upload a batch")
    owner.fill(file=batch)
    owner.click("Check this batch")
    owner.click("Count this batch")
    owner.wait_for("the share in the top places was", "ranking")
    owner.navigate("Monitoring")
    owner.visit(home + f"releases/1/periods/{weeks_ago(2)}/")
    owner.sees("A limit is broken", "In the top places")

    owner.navigate("Overview")
    owner.click("Review the changes")
    owner.click("Confirm that the answers still hold")
    owner.click("Record the decision")
    owner.fill(outcome="new_cycle", reason="The ranker must be replaced.")
    owner.click("Propose this decision")
    owner.navigate("Re-evaluation")
    owner.sees("Limit broken", "Submit for review")
    assert owner.faults == []
