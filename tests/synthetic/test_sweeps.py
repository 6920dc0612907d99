"""Each boundary here can be worked out on paper."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import skops.io
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

from experimenter.core.analyses import experiments
from experimenter.core.models import sandbox
from experimenter.core.models.opening import open_model
from experimenter.core.observations.roles import Roles
from experimenter.core.training.design import Experiment
from experimenter.core.training.studies import Study
from fairbridge.core.dials import scenarios_for
from fbd_engine.core.errors import InputError
from synthetic.core import charts
from synthetic.core.stress import sweeps
from synthetic.core.stress.benches import Trained
from synthetic.core.stress.outside import Outside
from synthetic.core.stress.report import StressReport
from synthetic.core.stress.results import SweepResult
from synthetic.core.stress.sweep_report import SweepReport

WOMEN = {"sex": "F"}
ROLES = Roles(sensitive=["sex"], outcome="repaid", favourable=["yes"], decision="approved")
EXPERIMENT = Experiment(ROLES, ["income"], {"demographic_parity": 0.1}, "demographic_parity")


def people(rows=20_000):
    """In each sex, half have a high income and are approved. Of those, 80% repay, and of the others 20%."""
    index = np.arange(rows)
    female, high, usual = index % 2 == 0, index // 2 % 2 == 0, index // 4 % 5 > 0
    return pd.DataFrame(
        {
            "sex": np.where(female, "F", "M"),
            "job": np.where(female, "care", "trade"),
            "income": np.where(high, "high", "low"),
            "repaid": np.where(high == usual, "yes", "no"),
            "approved": np.where(high, "yes", "no"),
        }
    )


def answers(bench, plan):
    """A model that approves a high income, and so refuses a missing one."""
    rows = bench.questions(plan)
    return rows.assign(decision=np.where(rows["income"] == "high", "yes", "no")).sample(
        frac=1, random_state=0
    )


def swept(bench, key, required=None, group=WOMEN):
    plan = [sweeps.Sweep(key, group, required)]
    if isinstance(bench, Outside):
        bench.accept(answers(bench, plan), plan)
    content = sweeps.conduct(bench, plan, lambda *_: None)
    report = StressReport(content, {"demographic_parity": "Parity"}, {key: required} if required else {})
    return content.sweeps[0].public(), report


def trained(frame, **changes):
    experiment = replace(EXPERIMENT, inputs=["income", "job"], **{"learner": "logistic"} | changes)
    return Trained(Study(frame, experiment), experiments.fit(frame, experiment))


def test_missing_incomes_break_a_limit_of_ten_points_at_twenty_percent():
    # Women are approved 0.5 * (1 - level) of the time, so the gap is half the level.
    found, words = swept(Outside(people(), EXPERIMENT, "a"), "fixed_missing_values", required=0.3)
    for point in found["points"]:
        figure = point["metrics"]["demographic_parity"]
        assert figure["low"] <= point["level"] / 2 <= figure["high"]
    assert found["boundary"] == {
        "holds_to": 0.16,
        "crosses_at": pytest.approx(0.2, abs=0.01),
        "fails_from": 0.3,
    }
    assert words.verdict == "fail" and "When 30% of the input values of “" in str(words.summary)
    assert words.sweeps[0].boundary.startswith("The limits hold until 16% of the input values")
    assert charts.draw(words.sweeps[0].charts[0].stored()).count('stroke="#a4262c"') == 1 + 5
    assert (
        swept(Outside(people(), EXPERIMENT, "a"), "fixed_missing_values", required=0.1)[1].verdict == "pass"
    )


def test_an_outcome_gap_reaches_decisions_at_six_tenths_of_its_size():
    # Approval is 80% among those who repay and 20% among the rest, so the limit is met at 0.1 / 0.6.
    boundary = swept(Outside(people(), EXPERIMENT, "a"), "fixed_outcome_gap")[0]["boundary"]
    assert boundary["crosses_at"] == pytest.approx(1 / 6, abs=0.01)
    assert 0.12 <= boundary["holds_to"] < 1 / 6 < boundary["fails_from"]


def test_retraining_gives_way_when_label_bias_takes_a_high_income_below_even_odds():
    # 0.8 * (1 - level) falls below 0.5 at 0.375, and from there every woman is refused.
    bench = trained(people(8000), learner="boosting")
    boundary = swept(bench, "retrained_label_bias")[0]["boundary"]
    assert 0.345 <= boundary["holds_to"] < boundary["fails_from"] <= 0.405
    found, words = swept(bench, "fixed_label_bias")
    assert found["boundary"] == {"holds_to": 0.6, "crosses_at": None, "fails_from": None}
    assert words.sweeps[0].boundary.startswith("The limits hold at every level that was tried")


def test_an_uploaded_pipeline_is_fitted_again_and_so_meets_the_same_boundary():
    frame, inputs = people(8000), ["income", "job"]
    fitted = make_pipeline(OneHotEncoder(), DecisionTreeClassifier()).fit(frame[inputs], frame["repaid"])
    with sandbox.session():
        bench = trained(frame, learner="pipeline", pipeline=open_model(skops.io.dumps(fitted), ["yes"]))
        boundary = swept(bench, "retrained_label_bias")[0]["boundary"]
    assert 0.3 <= boundary["holds_to"] < boundary["fails_from"] <= 0.45


def test_level_zero_is_the_runs_own_result_and_every_dial_is_swept_both_ways():
    frame = people(3000)
    bench = trained(frame, method="reweighing")
    plan = sweeps.schedule(bench, {"retrained_under_representation": 0.5}, every_dial=True)
    content = sweeps.conduct(bench, plan, lambda *_: None).public()
    assert {each["key"] for each in content["sweeps"] if len(each["points"]) > 1} == set(
        scenarios_for("decision")
    )
    own = bench._study.audit(
        bench._study.test, experiments.fit(frame, bench.experiment).predict(bench.test.frame)
    )
    first = content["sweeps"][0]
    assert first["points"][0]["metrics"]["demographic_parity"]["high"] == own.checks[0].high
    assert [each["share"] for each in first["points"] if each["level"] == 0.5] == [
        pytest.approx(0.25, abs=0.002)
    ]
    assert len(sweeps.schedule(bench, {"retrained_under_representation": 0.5}, every_dial=False)) == 1


def test_a_group_that_has_become_too_small_to_judge_is_no_pass():
    frame = people(12_000)
    frame.loc[:399, "sex"] = "X"
    experiment = replace(EXPERIMENT, limits={"demographic_parity": 0.4})
    found, words = swept(Outside(frame, experiment, "a"), "fixed_under_representation", 0.95, {"sex": "X"})
    assert found["points"][-1]["metrics"]["demographic_parity"]["verdict"] == "pass"
    assert words.verdict == "inconclusive" and "too small to judge" in str(words.summary)
    # The 11,600 others stay, and a group is small below 30.
    holds_to, lost_at = re.findall(r"([.\d]+)%", words.sweeps[0].boundary)
    assert float(lost_at) < 30 / 11_630 * 100 < float(holds_to) < 0.35


def test_a_level_that_cannot_be_reached_is_no_pass():
    frame = people(4000).assign(repaid=lambda each: np.where(each.index // 4 % 20, "no", "yes"))
    found, words = swept(Outside(frame, EXPERIMENT, "a"), "fixed_outcome_gap", required=0.3)
    assert found["points"][-1]["level"] == 0.1 and words.verdict == "not_computable"
    assert "The possible range is 0 to 0.1." in str(words.summary)


def test_an_outside_models_answers_must_match_the_rows_that_were_sent():
    bench, plan = Outside(people(4000), EXPERIMENT, "a"), [sweeps.Sweep("fixed_missing_values", WOMEN, 0.05)]
    good = answers(bench, plan)
    assert list(good) == ["row_id", "sex", "income", "decision"] and good["row_id"].is_unique
    for bad, message in [
        (good.iloc[1:], f"1 of the .* such as “{good['row_id'].iloc[0]}”"),
        (answers(Outside(people(4000), EXPERIMENT, "another table"), plan), "have no answer"),
        (pd.concat([good, good.head(1).assign(decision="maybe")]), "more than one answer"),
        (good.replace({"yes": "approve"}), "“approve” does not occur"),
        (good.replace({"no": ""}), "have an empty answer"),
        (good.drop(columns="decision"), "no column “decision”"),
    ]:
        with pytest.raises(InputError, match=message):
            bench.accept(bad, plan)
    bench.accept(good.assign(decision=np.where(np.arange(len(good)) % 2, "yes", "no")), plan)
    found = sweeps.conduct(bench, plan, lambda *_: None).public()
    assert found["verdict"] == "inconclusive" and "audited system" in found["doubts"][0]["message"]


@pytest.mark.parametrize("learner", [None, "scores"])
def test_an_outside_model_can_answer_with_scores_and_a_row_can_stand_for_many(learner):
    frame = people(20).assign(risk=lambda each: np.where(each["income"] == "high", "2", "8"), n=1000)
    roles = replace(ROLES, decision=None, score="risk", cutoff=5, lower_is_favourable=True, count="n")
    experiment = replace(EXPERIMENT, roles=roles, learner=learner)
    bench = Outside(frame, experiment, "a", experiments.fit(frame, experiment) if learner else None)
    plan = [sweeps.Sweep("fixed_missing_values", WOMEN)]
    rows = bench.questions(plan)
    bench.accept(rows.assign(score=np.where(rows["income"] == "high", 2, 8)), plan)
    boundary = sweeps.conduct(bench, plan, lambda *_: None).sweeps[0].boundary
    assert boundary.crosses_at == pytest.approx(0.2, abs=0.025) and "100.0%" in str(bench.notes[0])


def test_a_dial_that_no_limit_can_see_says_so_whatever_else_is_reported():
    experiment = replace(EXPERIMENT, limits={"demographic_parity": 0.1, "equalized_odds": None})
    plan = [sweeps.Sweep("fixed_label_bias", WOMEN, None)]
    (bench := Outside(people(4000), experiment, "a")).accept(answers(bench, plan), plan)
    content = sweeps.conduct(bench, plan, lambda *_: None)
    (shown,) = StressReport(content, {name: name for name in experiment.limits}, {}).sweeps
    assert "That says little" in shown.boundary


def test_levels_below_the_strength_that_a_proxy_already_has_are_no_margin():
    def point(level, verdict):
        figure = {"verdict": verdict, "value": 0.1, "low": 0, "high": 0.2, "by": ["sex"]}
        return {
            "level": level,
            "achieved": max(level, 0.65),
            "share": 0.5,
            "metrics": {"demographic_parity": figure},
            "accuracy": None,
            "verdict": verdict,
        }

    stored = {
        "key": "fixed_proxy_strength",
        "group": [["sex", "F"]],
        "required": None,
        "verdict": None,
        "points": [point(0, "pass"), point(0.64, "pass"), point(0.66, "fail")],
        "boundary": {"holds_to": 0.64, "crosses_at": None, "fails_from": 0.66},
    }
    labels, limits = {"demographic_parity": "Parity"}, {"demographic_parity": 0.1}
    words = SweepReport(SweepResult(**stored), labels, limits).boundary
    assert "hold only with no bias added" in words and "already has a strength of 0.65" in words
