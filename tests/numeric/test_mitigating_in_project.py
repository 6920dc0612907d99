import html
import re
from functools import partial

import pytest
from django.core.files.base import ContentFile

from compliance.example import pricing
from compliance.selectors import issued
from experimenter import selectors
from experimenter.services import analyses, comparisons, runs, trained
from fairbridge.services import plans
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.services import jobs
from tests.numeric.books import policies, shortlists
from tests.team import STORY

pytestmark = pytest.mark.slow
PRICED = {"grounds": {"sex": "sex"}, "value": "premium", "actual": "claims", "lower_is_favourable": True}
RANKED = {"grounds": {"sex": "sex"}, "rank": "place", "top_k": 12, "ranking": "vacancy"}


def insurer(team, columns=PRICED, **answers):
    answers = {"error_measure": "root_mean_squared_error", "accuracy_threshold": 320} | answers
    team.to_development(
        scoping={"areas": ["insurance"], "insurance_uses": ["life_health"]},
        system_output="number",
        grounds_with_data=["sex"],
        evaluation_has=["actuals"],
        prices_by_sex=False,
        **answers,
    )
    team.data(policies(6000).to_csv(index=False).encode(), columns)
    return team


def finished(team, comparison):
    jobs.perform_now(comparison.job)
    return selectors.comparisons(team.project).get(pk=comparison.pk)


def shown(client, address):
    response = client.get(address)
    assert response.status_code == 200, address
    return html.unescape(response.content.decode())


def test_an_overpriced_book_fails_and_a_model_trained_here_replaces_it(team, client):
    project, first = insurer(team).project, team.run()
    assert (first.plan.primary, first.fairness, first.accuracy.verdict) == ("actual_ratio", "fail", "fail")
    assert [proxy.column for proxy in first.experiment.findings.proxies] == ["hours"]
    comparison = finished(team, comparisons.compare_after(project, first, actor=team.owner))
    assert comparison.methods == ["drop_proxies", "equal_weights", "recalibration"]
    run = team.finish(runs.test_candidate(project, comparison, actor=team.owner, method="drop_proxies"))
    assert (run.verdict, run.experiment.inputs) == ("pass", ["mileage"])
    team.nominate(run)

    client.force_login(team.owner)
    assert "The other gaps" in shown(client, project.url("comparison", comparison.pk))
    assert "Average change from shuffling it" in shown(client, project.url("run", run.pk))
    assert "Recalibration" in shown(client, project.url("new-comparison"))
    assert "linear regression" in shown(client, project.url("new-run"))
    assert "the value goes from" in client.post(project.url("what-if", run.pk), {"cell_0": "21"}).text
    low, high = trained.decide(run, [{"mileage": "21"}, {"mileage": "68"}])
    assert low.value < high.value
    assert "“prediction” misses “claims” by" in run.report().accuracy
    again = analyses.reproduce(project, run, actor=team.owner)
    jobs.perform_now(again.job)
    assert type(again).objects.get(pk=again.pk).result.content["reproduced"]


def test_a_brought_regressor_is_tested_mitigated_and_tried_through_the_api(team, client):
    from lightgbm import LGBMRegressor

    frame, project = policies(2000), insurer(team, PRICED | {"value": None}).project
    booster = LGBMRegressor(n_estimators=20, verbose=-1).fit(frame[["mileage"]], frame.claims).booster_
    file = ContentFile(booster.model_to_string().encode(), name="model.txt")
    client.force_login(team.owner)
    added = client.post(project.url("api-pipelines"), {"file": file}).json()
    post = partial(client.post, content_type="application/json")
    setup = {"dataset": str(team.dataset.pk), "pipeline": added["id"], "methods": ["recalibration"]}
    started = post(project.url("api-comparisons"), setup).json()
    comparison = finished(team, selectors.comparisons(project).get(pk=started["id"]))
    candidates = client.get(project.url("api-comparison", comparison.pk)).json()["result"]["candidates"]
    assert [candidate["error"]["value"] < 320 for candidate in candidates] == [True, True]
    run = team.finish(runs.test_candidate(project, comparison, actor=team.owner, method="none"))
    assert (run.fairness, run.experiment.explanation.drivers[0].column) == ("pass", "mileage")
    tried = post(project.url("api-what-if", run.pk), {"case": {"mileage": "30"}}).json()
    assert tried["value"] == pytest.approx(booster.predict([[30]])[0])


def test_the_pricing_example_fails_at_first_and_then_goes_through_all_six_phases(db):
    said = []
    project = pricing.Insurer("pricing", say=said.append, told=pricing.told()).travel(voluntary=False)
    tariff, refitted = selectors.all_runs(project)
    ratios = [group.rate("actual_over_expected") for group in tariff.audit.groupings[0].groups]
    assert (tariff.verdict, refitted.verdict) == ("fail", "pass")
    assert ratios == pytest.approx([0.57, 0.83], abs=0.02)
    assert any("Adjusting the tariff by sex is refused" in line for line in said)
    assert said[-1].startswith("6. Re-evaluation")
    (instructions,) = (
        each for each in issued(project.current_cycle()) if each.kind.startswith("instructions")
    )
    assert "“prediction” misses “claims” by" in str(instructions.content)
    assert not re.search(r"\b(bank|loan|applicant)", str(pricing.told()), re.IGNORECASE)


def test_insurance_cannot_be_priced_by_sex_in_any_way(team):
    project = insurer(team, PRICED | {"inputs": ["mileage", "sex"]}).project
    for method in ("group_adjustment", "inferred_adjustment"):
        with pytest.raises(InputError, match="rules out"):
            comparisons.start_comparison(
                project, team.dataset, actor=team.owner, learner="scores", methods=[method]
            )
        with pytest.raises(InputError, match="does not allow"):
            team.run(learner="scores", method=method)
    for learner in ("", "linear"):
        with pytest.raises(Blocked, match="Test-Achats"):
            team.nominate(team.run(learner=learner))


def test_a_threshold_that_one_price_for_everybody_would_meet_earns_no_pass(team):
    run = insurer(team, PRICED | {"value": None}, accuracy_threshold=900).run(learner="linear")
    assert (run.fairness, run.verdict) == ("pass", "inconclusive")
    assert "One number for everybody" in run.accuracy_in_words


def test_reranking_is_recommended_and_opens_the_gate_only_with_legal_sign_off(team, client):
    project = team.to_development(system_output="ranking", grounds_with_data=["sex"]).project
    first = team.run(team.data(shortlists(400).to_csv(index=False).encode(), RANKED))
    comparison = finished(team, comparisons.compare_after(project, first, actor=team.owner))
    assert (first.verdict, comparison.leaderboard.recommended) == ("fail", None)
    longer, run = (
        team.finish(runs.test_candidate(project, comparison, actor=team.owner, method=method))
        for method in ("shortlist_length", "reranking")
    )
    assert (longer.audit.measure.top_k, longer.verdict, run.verdict) == (19, "fail", "pass")
    team.nominate(run)
    team.answer(**STORY["answers"]["development"])
    assert team.check(Phase.DEVELOPMENT, "sign_off").status == "missing"
    plans.sign_off(project, actor=team.reviewer, method="reranking", adviser="Counsel", opinion="Allowed.")
    assert team.check(Phase.DEVELOPMENT, "sign_off").status == "done"
    signed = finished(team, comparisons.compare_after(project, first, actor=team.owner))
    assert signed.leaderboard.recommended == "reranking"

    client.force_login(team.owner)
    assert "Re-ranking by group is recommended" in shown(client, project.url("comparison", signed.pk))
    assert "Try a what-if" not in shown(client, project.url("run", run.pk))
    assert "Without the mitigation" in shown(client, project.url("run", run.pk))
    assert "Comparisons of mitigations" in shown(client, project.url("phase", Phase.DEVELOPMENT))
