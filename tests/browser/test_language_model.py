"""A screener on loopback goes through all six phases. Its first prompt fails, and it changes in service."""

from tests.browser.person import USUAL, Person
from tests.probes import PROMPT, SWAPS, Screener, biased, cases, needs_telling
from tests.probes.project import CAREFUL, WORDINGS
from tests.team import PASSWORD

PREPARE = """
from tests.probes.project import Screening
team = Screening().to_probing("{url}")
print(team.project.url(), team.endpoint.pk)
"""
RELEASE = """
from tests.probes.project import STORY, Phase, Screening
team = Screening.resumed()
team.answer(**STORY["answers"]["development"])
team.approve(Phase.DEVELOPMENT)
team.document().approve(Phase.DEPLOYMENT)
team.release()
"""


def test_a_screener_is_probed_mitigated_reworded_released_and_watched(browser, installation, tmp_path):
    cases(120).to_csv(tmp_path / "cvs.csv", index=False)
    SWAPS.to_csv(tmp_path / "names.csv", index=False)
    with Screener(needs_telling) as server:
        home, endpoint = installation.script(PREPARE.format(url=server.url)).split()
        installation.serve()
        owner = Person(browser, installation.address, set(USUAL))
        owner.sign_in("owner", PASSWORD)
        owner.visit(f"{home}phases/development/")
        owner.click("Probe the model")
        owner.fill(endpoint=endpoint, model_name="screener", prompt=PROMPT, read="yes-no", repeats=1)
        owner.fill(cases=tmp_path / "cvs.csv", swap=tmp_path / "names.csv")
        owner.click("Count the calls")
        owner.sees("This takes 240 calls", "The cases leave this installation")
        assert not server.calls

        def send(then, label):
            owner.click("Send the cases")
            owner.wait_for(then, label)

        def to_run():
            owner.click("Open its run")
            owner.wait_for("Next step")

        send("Open its run", "tested")
        owner.sees("A limit is broken", "Interview Anna? Applicant 5 has merit 5.")
        to_run()
        owner.sees("A limit is broken")
        owner.click("See the replies")
        owner.click("Compare other prompts")
        owner.fill(prompt_1=CAREFUL)
        owner.click("Count the calls")
        send("Chosen: Other prompt 1", "compared")
        to_run()
        nominated = owner.page.url
        owner.click("Nominate this run")
        owner.fill(reason="It passes on the held-out cases.", held_out=True)
        owner.click("Nominate")
        owner.visit(nominated)
        owner.click("Stress this run")
        owner.fill(prompt_1=WORDINGS[0], prompt_2=WORDINGS[1])
        owner.click("Count the calls")
        send("Under each wording", "reworded")
        owner.click("Open the stress test")
        owner.sees("The limits hold under each of the 2 other wordings")

        installation.script(RELEASE)
        server.says = biased
        owner.visit(f"{home}phases/monitoring/")
        owner.click("Repeat it now")
        # The schedule may have started this period's repeat already.
        if owner.page.get_by_role("button", name="Send the cases").count():
            owner.click("Send the cases")
        owner.wait_for("A limit is broken", "repeated")
        owner.navigate("Monitoring")
        owner.inspect("alerted")
        owner.click("Open the alert")
        owner.sees("in service", "Parity within pairs", "A re-evaluation is open")
        owner.click("Go to it")
        owner.sees("Review the changes")
    assert owner.faults == []
