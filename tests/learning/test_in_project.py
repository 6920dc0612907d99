import io
import json
import pickle

import pandas as pd
import pytest
import skops.io
from django.core.files.uploadedfile import SimpleUploadedFile
from sklearn.linear_model import LogisticRegression

from experimenter import selectors
from experimenter.core import load_model
from experimenter.core.models import sandbox
from experimenter.core.reports.experiments import group_swaps
from experimenter.core.training.studies import Study
from experimenter.models import Comparison
from experimenter.services import analyses, comparisons, own_models, runs
from fairbridge.services import plans
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.models import Job
from fbd_engine.services import jobs
from tests.doubts.tables import pasted
from tests.learning import fraud, planted

FRAME = planted(10_000).rename(columns={"group": "sex"})
COLUMNS = {"grounds": {"sex": "sex"}, "outcome": "repaid", "favourable": ["yes"]}
EVERYTHING = {"can_change": ["features", "training", "cutoff"], "attribute_in_decisions": "known"}


def developing(team, frame=FRAME, columns=COLUMNS, **answers):
    team.to_development(**EVERYTHING | answers).data(frame.to_csv(index=False).encode(), columns)
    return team


def compare(team, **options):
    comparison = comparisons.start_comparison(team.project, team.dataset, actor=team.owner, **options)
    jobs.perform_now(comparison.job)
    return selectors.comparisons(team.project).get(pk=comparison.pk)


def test_from_a_comparison_to_a_downloaded_model_through_the_api(team, client, tmp_path):
    def post(name, *arguments, **body):
        reply = client.post(team.project.url(name, *arguments), body, content_type="application/json")
        assert reply.status_code < 300, reply.content
        if "job" in reply.json():
            jobs.perform_now(Job.objects.get(pk=reply.json()["job"]["id"]))
        return reply.json()

    client.force_login(developing(team).owner)
    started = post("api-comparisons", dataset=team.dataset.pk, learner="logistic")
    result = client.get(team.project.url("api-comparison", started["id"])).json()["result"]
    assert "test" not in result and result["tried"] == 12
    run = selectors.all_runs(team.project).get(
        pk=post("api-candidate", started["id"], method=result["recommended"])["id"]
    )
    assert str(run.selection()).startswith("In this cycle, 12 candidates were tried")
    assert run.was_recommended and run.verdict != "fail"

    (tmp_path / "model.json").write_bytes(client.get(team.project.url("api-model", run.pk)).getvalue())
    model, study = load_model(tmp_path / "model.json"), Study(runs.frame_of(run), runs.experiment_of(run))
    for rows, recorded in (
        (study.test, run.result.content["audit"]["overall"]),
        (study.validation, next(each for each in result["candidates"] if each["method"] == run.method)),
    ):
        decisions = model.predict(rows.frame)["decision"]
        assert (decisions == rows.frame["repaid"].astype("str")).mean() == recorded["accuracy"]["value"]
        assert (decisions == "yes").mean() == recorded["selection_rate"]["value"]

    new = planted(50, seed=6).assign(**{"=note": "=1+1", "decision": "old"})
    file = SimpleUploadedFile("new.csv", new.to_csv(index=False).encode())
    scored = pd.read_csv(
        io.BytesIO(client.post(team.project.url("api-score", run.pk), {"file": file}).getvalue())
    )
    assert scored["decision"].tolist() == model.predict(new)["decision"].tolist()
    assert set(scored["'=note"]) == {"'=1+1"} and scored["debt"].equals(new["debt"])
    file = SimpleUploadedFile("new.csv", new.assign(hobby="golf").to_csv(index=False).encode())
    assert (
        "did not learn" in client.post(team.project.url("api-score", run.pk), {"file": file}).json()["detail"]
    )
    case = {"income": "3", "debt": "0", "district": "north", "hobby": "golf"}
    assert [
        post("api-what-if", run.pk, case=case | change)["decision"] for change in ({}, {"income": -3})
    ] == ["yes", "no"]

    again = analyses.reproduce(team.project, run, actor=team.owner)
    jobs.perform_now(again.job)
    assert type(again).objects.get(pk=again.pk).result.content["reproduced"]
    team.nominate(run)
    assert "model" in [each.key for each in team.check(Phase.DEVELOPMENT, "run").evidence]


def test_a_method_outside_the_plan_is_shown_but_neither_recommended_nor_run(team):
    comparison = compare(
        developing(team, can_change=["features"]), learner="logistic", methods=["constrained"]
    )
    content = comparison.leaderboard.public()
    assert content["recommended"] is None and "not among the plan's mitigations" in content["reason"]
    with pytest.raises(InputError, match="does not allow “constrained”"):
        runs.test_candidate(team.project, comparison, actor=team.owner, method="constrained")
    with pytest.raises(InputError, match="no fitted candidate"):
        runs.test_candidate(team.project, comparison, actor=team.owner, method="drop_proxies")
    assert selectors.has_results(team.cycle)
    team.adopt(limits={"demographic_parity": 0.05}, reason="Stricter.")
    with pytest.raises(Blocked, match="plan has changed"):
        runs.test_candidate(team.project, comparison, actor=team.owner, method="none")


def test_own_scores_get_cutoffs_by_group_only_after_legal_sign_off(team):
    frame = FRAME.assign(points=(FRAME["income"].fillna(0) - FRAME["debt"] + (FRAME["sex"] == "A")).round(1))
    columns = COLUMNS | {"score": "points", "cutoff": 0.5}
    audit = developing(team, frame, columns, can_change=["cutoff"]).run()

    def recommended():
        comparison = comparisons.compare_after(team.project, audit, actor=team.owner)
        jobs.perform_now(comparison.job)
        return Comparison.objects.get(pk=comparison.pk).result.content["recommended"]

    assert audit.verdict == "fail" and recommended() in (None, "shared_cutoff")
    run = team.run(learner="scores", method="reject_option")
    with pytest.raises(InputError, match="not built on"):
        runs.nominate(team.project, run, actor=team.owner, reason="It passes.")
    team.nominate(run)
    assert team.check(Phase.DEVELOPMENT, "sign_off").status == "missing"
    plans.sign_off(
        team.project, actor=team.reviewer, method="group_cutoffs", adviser="Counsel", opinion="Lawful."
    )
    assert team.check(Phase.DEVELOPMENT, "sign_off").status == "done"
    assert recommended() in ("group_cutoffs", "reject_option")


def test_a_model_that_reads_a_protected_ground_needs_a_waiver(team):
    developing(team, FRAME.head(2000), COLUMNS | {"inputs": ["income", "sex"]})
    team.nominate(team.run(learner="forest"))
    check = team.check(Phase.DEVELOPMENT, "sensitive_input")
    assert (check.status, check.waivable) == ("fail", True)
    assert "Changing only “sex” changes" in group_swaps(team.nominated.experiment.explanation)["items"][0]


def test_an_uploaded_pipeline_is_run_and_a_pickle_leaves_nothing_behind(team, client):
    own = LogisticRegression().fit(FRAME[["debt"]], FRAME["repaid"])
    client.force_login(developing(team, FRAME.head(2000)).owner)

    def upload(data):
        body = {"file": SimpleUploadedFile("own.skops", data), "favourable_class": "yes"}
        return client.post(team.project.url("api-pipelines"), body)

    with sandbox.session():
        assert "skops.io.dump" in upload(pickle.dumps(own)).json()["detail"]
        assert not selectors.pipelines(team.cycle)
        assert upload(skops.io.dumps(own)).json()["columns"] == ["debt"]
        run = team.run(pipeline=selectors.pipelines(team.cycle).get())
    test = FRAME.loc[Study(FRAME.head(2000), runs.experiment_of(team.run(learner="logistic"))).split.test]
    assert run.result.content["audit"]["overall"]["accuracy"]["value"] == own.score(
        test[["debt"]], test["repaid"]
    )
    assert run.is_outside_system and json.dumps(run.result.content["inputs"]) == '["debt"]'


def test_a_stored_pipeline_from_another_scikit_learn_starts_no_new_run(team, monkeypatch):
    developing(team, FRAME.head(2000))
    with monkeypatch.context() as earlier:
        earlier.setattr("sklearn.base.__version__", "1.3.2")
        earlier.setattr("experimenter.core.models.files.require_same_version", lambda _: None)
        data = skops.io.dumps(LogisticRegression().fit(FRAME[["debt"]], FRAME["repaid"]))
        file = SimpleUploadedFile("own.skops", data)
        own = own_models.add(team.project, actor=team.owner, file=file, favourable_class=["yes"])
    with pytest.raises(InputError, match=r"saved with scikit-learn 1\.3\.2"):
        team.run(pipeline=own)


def test_a_group_that_the_latest_rows_lack_holds_back_a_pass(team):
    frame = FRAME.assign(sex=["A", "B"] * 5000, day=range(10_000))
    frame.loc[:2000:3, "sex"] = "C"
    developing(team, frame, COLUMNS | {"inputs": ["income"]})
    team.nominate(team.run(learner="logistic", split="time", split_column="day"))
    check = team.check(Phase.DEVELOPMENT, "limit.demographic_parity")
    assert team.nominated.verdict == check.status == "inconclusive"
    assert "“C” in “sex” has no held-out rows" in str(team.nominated.experiment.absent[0])
    assert check.message.startswith("The test rows hold too few of “C”")
    assert "too few of “C”" in team.nominated.report().summary()["details"][0]


def test_a_run_stored_by_the_first_version_also_asks_for_rows_of_the_whole_table(team):
    run = developing(team, FRAME.head(800), COLUMNS | {"inputs": ["income"]}).run(learner="logistic")
    asked, audit = run.audit.deciding(run.plan.primary)[1].more_in_table, run.result.content["audit"]
    del audit["doubts"], run.experiment
    for check in audit["groupings"][0]["checks"]:
        check.pop("more_in_table", None)
    assert run.result.predates_doubts and f"About {asked:,} more rows in the table" in run.report().finding


def test_a_punitive_plan_compares_by_the_ratio_of_flags(team, client):
    frame = fraud(12_000).rename(columns={"group": "sex"})
    columns = COLUMNS | {"inputs": ["debt", "district"]}
    developing(team, frame, columns, intervention="punitive", share_picked="few")
    comparison = compare(team, learner="logistic", methods=["constrained"])
    assert (comparison.plan.primary, comparison.leaderboard.recommended) == ("adverse_ratio", "constrained")
    client.force_login(team.owner)
    page = client.get(team.project.url("comparison", comparison.pk)).content.decode()
    assert "it takes the ratio from" in page and "rate over the lowest" in page
    run = team.finish(runs.test_candidate(team.project, comparison, actor=team.owner, method="constrained"))
    assert run.experiment.baseline.verdict == "fail" and run.audit.deciding("adverse_ratio")[1].value < 1.5


def test_a_project_finds_the_id_among_columns_that_it_does_not_use(team):
    developing(team, pasted(FRAME.head(80), 50), COLUMNS | {"inputs": ["income", "debt"]})
    run = team.run(learner="forest")
    assert run.experiment.split.test < 30 and run.verdict == "inconclusive"
    assert "leaves 80 cases" in run.report().summary()["details"][0]
