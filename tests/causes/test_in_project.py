"""The diagram and the split as evidence: the plan's limit, the gate, the pages, the API and documents."""

import pytest
from django.template.loader import render_to_string

from compliance.documents import drafts
from experimenter.api.runs import RunOut
from experimenter.forms.diagrams import field_name
from experimenter.models import Analysis, Run
from fairbridge import diagrams
from fairbridge.selectors import current_plan
from fbd_engine.core import blocks
from fbd_engine.core.errors import InputError
from fbd_engine.core.phases import Phase
from fbd_engine.services import jobs
from tests.causes.worlds import World
from tests.editing.tabs import Tab, signed_in
from tests.retraining.support import ROLES, Provider, loans
from tests.team import STORY
from tests.test_why import explained
from tests.words import visible

LIMIT, WHY = "limit.unjustified_gap", "Skill is what the job needs, and no other test shows it."
SKILL = {"skill": {"affected_by": {"sex": True}, "justified": True, "reason": WHY}}


def nominated(team, limit=0.08, **options):
    """The whole gap of about 14 points comes through skill."""
    limits = {"demographic_parity": 0.2, "unjustified_gap": limit}
    team.to_risk(activities=["use"], changes_made=[]).assess().adopt(limits=limits, reason="The board chose.")
    team.approve(Phase.RISK)
    team.hand_in_papers()
    frame = World(direct=0, older=0, north=0, shape="cutoff", skill=-0.35, share=0.5).table(4000)
    frame = frame.rename(columns={"group": "sex", "hired": "approved", "age": "savings"})
    frame["sex"] = frame["sex"].map({"own": "Female", "ref": "Male"})
    frame["repaid"] = World(direct=0, older=0, north=0, skill=-0.35, share=0.5).table(4000)["hired"]
    team.data(frame.to_csv(index=False).encode())
    team.nominate(team.run(**options))
    team.answer(**STORY["answers"]["development"])
    return team.nominated


def draw(team, **inputs):
    return diagrams.save(team.project, actor=team.owner, inputs=inputs)


def status(team, key=LIMIT):
    return team.check(Phase.DEVELOPMENT, key).status


def listed_as(team):
    """The nominated run's verdict in the API, and whether a list of runs gives the same."""
    run = Run.objects.get(pk=team.nominated.pk)
    verdict = RunOut(run).data["verdict"]
    page = render_to_string("experimenter/_runs.html", {"runs": [run], "project": team.project})
    return verdict, verdict.capitalize() in page


def approve(team):
    team.withstand()
    for check in team.gate(Phase.DEVELOPMENT).blockers:
        assert check.key not in (LIMIT, "diagram")
        team.waive(Phase.DEVELOPMENT, check.key)
    team.approve(Phase.DEVELOPMENT)


def printed(team, kind):
    sections = drafts.draft(team.cycle, kind).content["sections"]
    return " ".join(
        line for section in sections for block in section["blocks"] for line in blocks.lines(block)
    )


@pytest.mark.slow
def test_an_approval_rests_on_the_diagram_and_documents_print_its_justifications(team):
    run = nominated(team)
    assert status(team) == "missing" and not team.check(Phase.DEVELOPMENT, LIMIT).needs_waiver
    opening = Tab(signed_in(team.owner), team.project.url("run", run.pk)).page.find_class("verdict")[0]
    assert run.verdict == "pass" and "Inconclusive" in opening.text_content()
    assert listed_as(team) == ("inconclusive", True)
    draw(team, **SKILL)
    explained(team, run, "decomposition")
    assert listed_as(team) == ("pass", True)
    assert (status(team), status(team, "diagram")) == ("pass", "untested")
    assert "points less often than “Male”" in team.check(Phase.DEVELOPMENT, LIMIT).message
    approve(team)
    for kind in ("fria", "annex_iv"):
        text = printed(team, kind)
        assert f"Justified. {WHY}" in text and "Not answered, so not justified." in text
        assert "Whole gap" in text and "rests on the team's diagram" in text

    draw(team, **SKILL)
    assert team.gate(Phase.DEVELOPMENT).is_approved
    draw(team, skill=SKILL["skill"] | {"reason": "We have always done so."})
    assert not team.gate(Phase.DEVELOPMENT).is_approved and status(team) == "pass"
    assert "We have always done so." in printed(team, "fria")
    draw(team, district={"affected_by": {"sex": False}})
    assert status(team) == "missing"


@pytest.mark.slow
def test_excusing_an_input_after_a_split_failed_takes_a_reviewers_waiver_even_for_a_new_run(team):
    explained(team, nominated(team), "decomposition")
    assert status(team) == "fail" and listed_as(team) == ("fail", True)
    draw(team, **SKILL)
    team.nominate(team.run(learner="logistic"))
    made = explained(team, team.nominated, "decomposition")
    assert made.result.content["rows"] == team.nominated.experiment.split.test
    assert made.result.content["effects"][0]["counterfactual"]["inputs"][0]["column"] == "skill"
    check = team.check(Phase.DEVELOPMENT, "diagram")
    assert check.needs_waiver and "excused “skill” after it had seen a split" in check.message
    team.waive(Phase.DEVELOPMENT, "diagram")
    assert team.check(Phase.DEVELOPMENT, "diagram").satisfied
    team.withstand()
    for other in team.gate(Phase.DEVELOPMENT).blockers:
        team.waive(Phase.DEVELOPMENT, other.key)
    assert "excused “skill” after it had seen a split" in printed(team, "fria")
    draw(team, district={"justified": True, "reason": "It is handy."})
    assert not team.check(Phase.DEVELOPMENT, "diagram").satisfied


@pytest.mark.slow
def test_with_no_limit_a_split_is_only_exploring(team):
    run = nominated(team, limit=None)
    assert "unjustified_gap" not in run.plan.content
    approve(team)
    before = drafts.draft(team.cycle, "fria").digest
    assert explained(team, run, "decomposition").verdict is None
    assert team.gate(Phase.DEVELOPMENT).is_approved and drafts.draft(team.cycle, "fria").digest == before


def test_the_form_asks_for_each_input_and_the_page_then_says_what_needs_a_justification(team):
    run, client = nominated(team), signed_in(team.owner)
    tab = Tab(client, team.project.url("diagram-run", run.pk))
    assert "Might a person's “sex” affect their “skill”?" in tab.text and not visible.faults(tab.reply)
    assert tab.save(**{field_name("justified", "district"): "yes"}) == 400
    assert "Say why it is justified to rely on “district”" in tab.problems
    assert tab.save(**{field_name("reason", "district"): "<b>Travel</b> time matters."}) == 302
    jobs.perform_now(Analysis.objects.get().job)
    tab = Tab(client, team.project.url("why-run", run.pk))
    assert "The part that comes through unjustified paths needs a justification." in tab.text
    assert "Recorded outcomes" in tab.text and not visible.faults(tab.reply)


def test_the_api_takes_the_diagram_and_splits_the_gap(team):
    run, client = nominated(team), signed_in(team.owner)

    def post(name, *arguments, **body):
        return client.post(team.project.url(name, *arguments), body, content_type="application/json")

    for wrong in (
        {"skil": {}},
        {"skill": {"justified": True}},
        {"skill": {"affected_by": {"gender": False}}},
    ):
        assert post("api-diagram", inputs=wrong).status_code == 400
    assert post("api-diagram", inputs=SKILL).json() == {"inputs": SKILL}
    assert post("api-why-run", run.pk, kind="decomposition").status_code == 202
    jobs.perform_now(Analysis.objects.get().job)
    (made,) = client.get(team.project.url("api-why-run", run.pk)).json()
    assert made["result"]["verdict"] == "pass" and WHY not in str(made)


def test_the_plan_keeps_the_limit_and_dropping_it_after_results_needs_a_reason(team):
    nominated(team)
    team.answer(can_change=["data", "cutoff"])
    tab = Tab(signed_in(team.owner), team.project.url("plan"))
    assert tab.holds({"limit_unjustified_gap": "0.08"}) and not visible.faults(tab.reply)
    assert tab.save(limit_unjustified_gap="") == 400
    assert tab.save(limit_unjustified_gap="8", reason="Another reason.") == 400 and "0.1" in tab.problems
    assert tab.save(limit_unjustified_gap="0.08") == 302
    assert current_plan(team.cycle).unjustified_limit == 0.08
    with pytest.raises(InputError, match="Results already exist"):
        team.adopt()


@pytest.mark.slow
def test_a_pipeline_gets_the_split_made_and_no_pass_without_it(db):
    team = Provider()
    team.to_risk().assess(accuracy_measure="accuracy").adopt(limits={"unjustified_gap": 0.1})
    team.approve(Phase.RISK)
    assert team.send_model(loans(1), learner="logistic", columns=ROLES).verdict == "pass"
    team.first_release()
    standing = team.send_model(loans(2))
    assert (standing.stage, standing.reasons) == ("in_review", [])
    diagrams.save(team.project, actor=team.owner, inputs={"debt": {"affected_by": {"sex": False}}})
    standing = team.stands()
    assert (team.sent.run.verdict, standing.verdict, standing.stage) == (
        "pass",
        "not_computable",
        "full_path",
    )
