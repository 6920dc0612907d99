import pytest

from experimenter.services import analyses
from fbd_engine.core.errors import InputError
from fbd_engine.core.phases import Phase
from fbd_engine.services import jobs
from tests.numeric.project import COLUMNS, developing, released, results
from tests.team import STORY


def test_a_speech_system_goes_through_its_gates_and_every_page_still_opens(team, client):
    run = released(team).nominated
    assert run.verdict == "pass"
    assert {each.key for each in team.gate(Phase.DEVELOPMENT).checks} >= {
        "limit.uncovered_share",
        "limit.group_regression",
    }
    client.force_login(team.owner)
    report = client.get(team.project.url("draft", "fairness-report")).content.decode()
    assert run.report().headline in report and "Regression of a group" in report
    for address in (
        *(team.project.url("phase", each) for each in Phase),
        *(
            team.project.url("draft", each)
            for each in ("annex-iv", "model-card", "datasheet", "post-market-plan")
        ),
        team.project.url("export-run", run.pk, "xlsx"),
        team.project.url("dataset", run.dataset_id),
        team.project.url("trail"),
        team.project.url("release-page", 1),
        team.project.url("since-release"),
        "/",
    ):
        assert client.get(address).status_code == 200, address
    assert client.get(team.project.url("upload-batch")).url == team.project.url("feed")
    again = analyses.reproduce(team.project, run, actor=team.owner)
    jobs.perform_now(again.job)
    assert type(again).objects.get(pk=again.pk).result.content["reproduced"]


def test_a_shortlist_that_puts_women_lower_closes_the_gate_and_its_report_says_so(team, client):
    team.to_development(system_output="ranking", grounds_with_data=["sex"])
    # Of each list's top five places, women hold one and men four.
    rows = [f"{job},{place},{sex}" for job in range(60) for place, sex in enumerate("MMMMFMFFFF", 1)]
    columns = {"grounds": {"sex": "sex"}, "rank": "place", "top_k": 5, "ranking": "job"}
    team.nominate(team.run(team.data("\n".join(["job,place,sex", *rows]).encode(), columns)))
    check = team.check(Phase.DEVELOPMENT, "limit.top_k_ratio")
    assert check.status == "fail" and "0.25" in check.message
    team.answer(**STORY["answers"]["development"])
    team.waive(Phase.DEVELOPMENT, check.key)
    team.withstand().approve(Phase.DEVELOPMENT)
    client.force_login(team.owner)
    report = client.get(team.project.url("draft", "fairness-report")).content.decode()
    assert "80.00%" in report and "20.00%" in report


def test_a_regression_or_a_missing_column_closes_the_gate(team):
    team.nominate(developing(team).run(team.data(results(regression=0.04), COLUMNS | {"population": {}})))
    regression, coverage = (
        team.check(Phase.DEVELOPMENT, f"limit.{each}") for each in ("group_regression", "uncovered_share")
    )
    assert (regression.status, coverage.status) == ("fail", "not_computable")
    assert "for “Greek”" in regression.message and "no shares of the user population" in coverage.message


def test_the_plan_and_the_data_must_be_about_the_same_kind_of_output(team):
    developing(team)
    with pytest.raises(InputError, match="The plan tests a number"):
        team.data(
            results(),
            {"grounds": {"language": "language"}, "decision": "noise", "favourable_decision": ["quiet"]},
        )
    with pytest.raises(InputError, match="no metric “demographic_parity” for this system"):
        team.adopt(limits={"demographic_parity": 0.1})
    with pytest.raises(InputError, match="needs a limit"):
        team.adopt(primary="mean_difference", reason="We think in errors.")
    with pytest.raises(InputError, match="no stress scenario"):
        team.adopt(stress={"fixed_label_bias": 0.1})
    assert team.adopt(limits={"mean_difference": 2.5}).limits["mean_difference"] == 2.5
