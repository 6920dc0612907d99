"""Mitigations under a limit on the ratio of a rare harm."""

import re

import pytest

from experimenter.core import mitigate
from experimenter.core.public.results import content_of
from experimenter.core.reports import frontier
from experimenter.core.reports.recommendations import RecommendationReport
from tests.learning import COLUMNS, fitted, fraud, study

FRAME, NEW = fraud(), fraud(60_000, seed=1)
SCORES = {"score": "risk", "cutoff": 3, "lower_is_favourable": True}
STEERED = ["constrained", "group_cutoffs", "reject_option", "fairness_penalty"]
SLOW = ["exponentiated_gradient", "grid_search", "adversarial_debiasing"]


def flagged(model, metric):
    """By group, on new rows and without the product's statistics."""
    rows = NEW if metric == "adverse_ratio" else NEW[NEW["repaid"] == "yes"]
    return rows.assign(flagged=model.predict(rows).decisions == 0).groupby("group")["flagged"].mean()


@pytest.mark.parametrize("metric", ["adverse_ratio", "wrongful_adverse_ratio"])
@pytest.mark.parametrize("method", [*STEERED, *(pytest.param(key, marks=pytest.mark.slow) for key in SLOW)])
def test_a_method_brings_the_ratio_down_and_still_flags_people(metric, method):
    made = study(FRAME, metric, 1.25, inputs=["debt", "district"])
    before, after = (flagged(fitted(made, name), metric) for name in ("none", method))
    assert before.max() / before.min() > 3
    assert after.max() / after.min() < 1.6 and before.min() / 2 < after.min() < before.max()


def test_the_recommendation_meets_the_limit_and_flagging_more_of_everyone_is_levelling_down():
    limits, methods = {"adverse_ratio": 1.5}, ["constrained", "shared_cutoff", "reweighing"]
    result = mitigate(FRAME, **COLUMNS, limits=limits, learner="logistic", methods=methods, exclude=["risk"])
    content = result.to_dict()
    _, constrained, shared, reweighed = content["candidates"]
    assert (content["recommended"], content["verdict"]) == ("constrained", "pass")
    assert (constrained["levelling"], shared["levelling"]) == ("trade-off", "down")
    assert not reweighed["notes"] and "it takes the ratio from 3.69 to" in str(result)


def test_an_infinite_ratio_is_the_worst_and_not_undefined():
    frame = FRAME.assign(risk=FRAME["risk"].where(FRAME["group"] == "B", FRAME["risk"] - 9))
    options = {"limits": {"adverse_ratio": 1.5}, "methods": ["group_cutoffs"], "allow": ["attribute"]}
    result = mitigate(frame, **COLUMNS, **SCORES, **options)
    plain = result.to_dict()["candidates"][0]
    assert (plain["gap"]["value"], plain["verdict"], plain["within_limits"]) == (None, "fail", False)
    assert result.to_dict()["recommended"] == "group_cutoffs" and "from infinite to" in str(result)


def test_the_chart_shows_times_from_one_and_cuts_an_endless_interval_at_its_edge():
    result = mitigate(FRAME, **COLUMNS, **SCORES, limits={"adverse_ratio": 1.25}, methods=["group_cutoffs"])
    chart = RecommendationReport(content_of(result)).chart("Gains and costs")[0]["chart"]
    chart["shown"][0]["point"][0]["high"] = None
    drawn = frontier.draw(chart)
    assert re.findall(r">([\d.]+)</text>", drawn)[:4] == [
        "1",
        "2",
        "3",
        "4",
    ] and "points" not in drawn.replace("points=", "")
    assert max(map(float, re.findall(r'x2="([\d.]+)"', drawn))) == frontier._RIGHT and "inf" not in drawn


def test_no_method_claims_to_aim_at_unanswered_cases_and_their_gap_is_measured():
    frame = FRAME.assign(risk=FRAME["risk"].mask(FRAME["group"].eq("B") & (FRAME.index % 4 == 0)))
    result = mitigate(
        frame, **COLUMNS, **SCORES, limits={"refusal_difference": 0.05}, methods=["shared_cutoff"]
    )
    plain, shared = result.to_dict()["candidates"]
    assert plain["verdict"] == "fail" and plain["gap"]["value"] == pytest.approx(0.25, abs=0.03)
    assert shared["status"] == "skipped" and "cannot aim at" in shared["reason"] and "Fail" in str(result)
