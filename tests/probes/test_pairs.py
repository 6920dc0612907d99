"""The statistics of replies in pairs."""

import numpy as np
import pandas as pd
import pytest

from experimenter.core import audit
from experimenter.core.stats import paired
from fairbridge.core import planning
from tests.rules.support import evaluate

YES = {"sensitive": ["group"], "pair": "case", "decision": "said", "favourable_decision": ["yes"]}


def pairs(both=0, only_a=0, only_b=0, neither=0, refused_b=0):
    kinds = {("yes", "yes"): both, ("yes", "no"): only_a, ("no", "yes"): only_b, ("no", "no"): neither}
    said = [pair for pair, count in (kinds | {("yes", ""): refused_b}).items() for _ in range(count)]
    return pd.DataFrame(
        {
            "case": np.repeat(np.arange(len(said)), 2),
            "group": ["Ames", "Bell"] * len(said),
            "said": np.ravel(said),
        }
    )


def drawn(chance_a, chance_b, repeats, seed=0):
    chances = np.repeat(np.column_stack([chance_a, chance_b]), repeats, axis=1)
    said = np.random.default_rng(seed).random(chances.shape) < chances
    return pd.DataFrame(
        {
            "case": np.repeat(np.arange(len(said)), 2 * repeats),
            "group": np.tile(np.repeat(["Ames", "Bell"], repeats), len(said)),
            "said": np.where(said.ravel(), "yes", "no"),
        }
    )


def judged(frame, limits=None, roles=YES):
    result = audit(frame, **roles, limits=limits or {"paired_parity": 0.05}).to_dict()
    checks = {check["metric"]: check for check in result["groupings"][0]["checks"]}
    return result, checks, [doubt["key"] for doubt in result["doubts"]]


def test_the_interval_is_bonett_and_prices():
    check = judged(pairs(both=10, only_a=19, only_b=2, neither=169))[1]["paired_parity"]
    p, q = 20 / 202, 3 / 202
    margin = 1.959964 * np.sqrt((p + q - (p - q) ** 2) / 202)
    assert (check["value"], check["between"]) == (pytest.approx(0.085), ["Ames", "Bell"])
    assert (check["low"], check["high"]) == pytest.approx((p - q - margin, p - q + margin))


def default_limits():
    metrics = planning.recommend(evaluate(system_output="reply"))["metrics"]
    return {metric["key"]: metric["limit"] for metric in metrics}


@pytest.mark.parametrize("times", [1, 5])
def test_a_screener_that_invites_one_group_far_more_does_not_pass_the_default_plan(times):
    """14.5% against 6.0%."""
    screener = pairs(both=12 * times, only_a=17 * times, neither=171 * times)
    assert judged(screener, default_limits())[0]["verdict"] == "fail"
    assert judged(pairs(both=29 * times, neither=171 * times), default_limits())[0]["verdict"] == "pass"


def test_ratings_with_close_means_do_not_pass_if_they_differ_at_a_cutoff():
    rating = np.r_[np.full(12, 9), np.full(17, 8), np.resize(np.arange(1, 8), 171)]
    lower = np.where(rating == 8, 5, rating)
    frame = pairs(both=200).assign(rating=np.column_stack([rating, lower]).ravel())
    roles = {"sensitive": ["group"], "pair": "case", "value": "rating"}
    result, checks, doubts = judged(frame, {"counterfactual_difference": 0.2}, roles)
    assert checks["counterfactual_difference"]["high"] < 0.2
    assert (result["verdict"], doubts) == ("inconclusive", ["gap_at_cutoff"])
    result, checks, _ = judged(frame, {"paired_parity": 0.03}, roles | {"cutoff": 8})
    assert (result["verdict"], checks["paired_parity"]["value"]) == ("fail", pytest.approx(0.085))
    assert checks["counterfactual_difference"]["value"] == pytest.approx(0.255 / frame["rating"].std())


def test_a_refusal_is_no_yes_and_refusals_are_compared():
    frame = pairs(both=100, neither=240, refused_b=60)
    result, checks, _ = judged(frame, {"paired_parity": 0.05, "refusal_difference": 0.05})
    assert [checks[key]["value"] for key in ("paired_parity", "refusal_difference")] == pytest.approx(
        [0.15] * 2
    )
    assert (checks["refusal_difference"]["verdict"], result["rows"]["used"]) == ("fail", 800)


def refusing(frame, rows):
    return frame.assign(said=frame["said"].mask(rows(frame), ""))


UNDESERVED = {
    "always yes": (pairs(both=400), "could_not_fail"),
    "always no": (pairs(neither=400), "could_not_fail"),
    "yes or nothing": (refusing(pairs(both=400), lambda rows: rows.case < 40), "could_not_fail"),
    "nearly never yes": (pairs(both=10, only_a=20, neither=1970), "could_not_fail"),
    "never an answer": (refusing(pairs(both=400), lambda rows: rows.case >= 0), "many_refusals"),
    "one group's noes are refusals": (
        refusing(pairs(both=200, neither=200), lambda rows: (rows.case >= 300) & (rows.group == "Bell")),
        "unequal_refusals",
    ),
    "partners dropped": (pairs(only_a=60, both=200, neither=200).drop(range(401, 520, 2)), "unmatched"),
    "opposite effects": (
        drawn(np.resize([1, 0, 1, 0, 0], 2000), np.resize([0, 1, 1, 0, 0], 2000), 2),
        "flips",
    ),
}


@pytest.mark.parametrize("case", UNDESERVED)
def test_a_pass_that_is_not_deserved_is_withheld(case):
    frame, doubt = UNDESERVED[case]
    result, checks, doubts = judged(frame)
    assert checks["paired_parity"]["high"] <= 0.05
    assert (result["verdict"], doubts) == ("inconclusive", [doubt])


def test_a_random_model_flips_as_often_by_itself_and_passes():
    chance = np.random.default_rng(1).random(1500)
    result, _, _ = judged(drawn(chance, chance, repeats=2))
    flips = result["groupings"][0]["paired"]["flips"]
    assert (flips["rate"]["value"], flips["own"]["value"]) == pytest.approx((1 / 3, 1 / 3), abs=0.03)
    assert flips["excess"]["low"] < 0 < flips["excess"]["high"] and result["verdict"] == "pass"


def test_asking_the_same_cases_again_adds_no_certainty():
    frame = pairs(both=20, only_a=2, neither=20)
    once, often = (judged(pd.concat([frame] * times))[1]["paired_parity"] for times in (1, 20))
    assert (once["low"], once["high"]) == pytest.approx((often["low"], often["high"]))


def test_a_role_that_pairs_cannot_use_is_refused():
    with pytest.raises(ValueError, match="“weight” cannot be used with decisions in pairs"):
        audit(pairs(both=40, neither=40).assign(w=1), **YES, weight="w")


def coverage(cases, share, shift, repeats, random, runs=1000):
    """Of the gap and of the ratio, for a model whose chance of a yes differs from case to case."""
    second = random.beta(share, 1 - share, (runs, cases))
    first = second + shift * (1 - second)
    truth = np.array([shift * (1 - share), 1 + shift * (1 - share) / share])
    said = [random.binomial(repeats, chance) / repeats for chance in (first, second)]
    ends = np.array(
        [
            [compare(one, other)[1](0.025) for compare in (paired.difference, paired.multiple)]
            for one, other in zip(*said, strict=True)
        ]
    )
    return ((ends[:, :, 0] <= truth) & (truth <= ends[:, :, 1])).mean(axis=0)


@pytest.mark.slow
def test_paired_intervals_cover_at_least_93_per_cent():
    random = np.random.default_rng(0)
    covered = [
        coverage(cases, share, shift, repeats, random, runs=2000)
        for cases in (30, 100, 500)
        for share, shift in ((0.06, 0), (0.06, 0.09), (0.5, 0), (0.5, 0.3))
        for repeats in (1, 4)
    ]
    print(np.min(covered, axis=0), np.max(covered, axis=0))
    assert np.min(covered) >= 0.93


@pytest.mark.parametrize("limits", [{"paired_parity": 0.05}, {"impact_ratio": 0.8}])
def test_opposite_effects_earn_no_pass_when_each_question_was_asked_once(limits):
    result, _, doubts = judged(pairs(both=600, only_a=400, only_b=400, neither=600), limits)
    assert (result["verdict"], doubts) == ("inconclusive", ["flips"])
    assert "Repeat each question" in result["doubts"][0]["message"]


@pytest.mark.parametrize("roles", [{"value": "said"}, {"score": "said", "cutoff": 0}])
@pytest.mark.parametrize("limits", [{"counterfactual_difference": 0.2}, {"mean_difference": 0.3}])
@pytest.mark.parametrize(
    ("effect", "noise", "repeats", "doubts"),
    [(1, 0, 1, ["swings"]), (1, 1, 2, ["swings"]), (0, 1, 2, []), (0, 0.05, 1, [])],
)
def test_opposite_effects_on_a_number_earn_no_pass(roles, limits, effect, noise, repeats, doubts):
    random, frame = np.random.default_rng(0), drawn(np.zeros(600), np.zeros(600), repeats)
    favoured = (frame.group == "Ames") == (frame.case % 2 == 0)
    frame["said"] = random.normal(size=600)[frame.case] + effect * favoured
    frame["said"] += noise * random.normal(size=len(frame))
    result, _, raised = judged(frame, limits, {"sensitive": ["group"], "pair": "case"} | roles)
    assert (result["verdict"], raised) == ("inconclusive" if doubts else "pass", doubts)
