"""Each table that hid a breach behind a pass, beside its harmless twin."""

import json

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.proportion import confint_proportions_2indep

from experimenter.core import audit
from experimenter.core.reports.audits import report_of
from experimenter.core.stats.results import AuditResult
from fbd_engine.cli import main
from fbd_engine.core.errors import InputError
from tests.doubts.tables import (
    DECIDED,
    WITH_OUTCOMES,
    blanked,
    drawn,
    exactly,
    lending,
    pasted,
    refused_minority,
)

PARITY = {"demographic_parity": 0.1}
FRAUD = exactly(national=(14_000, 0.991), foreign=(6_000, 0.938))


@pytest.fixture
def random():
    return np.random.default_rng(0)


def judged(frame, limits, roles=DECIDED, **more):
    """The verdict, the doubts' sentences by key, and the first check."""
    result = audit(frame, **roles, limits=limits, **more).to_dict()
    doubts = {doubt["key"]: doubt["message"] for doubt in result["doubts"]}
    return result["verdict"], doubts, result["groupings"][0]["checks"][0]


def test_a_rare_flag_that_falls_on_one_group_fails_on_the_ratio_of_harm():
    result = audit(FRAUD, **DECIDED, limits={"adverse_ratio": 1.25})
    verdict, doubts, check = judged(FRAUD, {"adverse_ratio": 1.25})
    assert (verdict, doubts, check["value"]) == ("fail", {}, pytest.approx(6.2 / 0.9))
    peer = confint_proportions_2indep(372, 6_000, 126, 14_000, compare="ratio", method="score")
    assert (check["low"], check["high"]) == pytest.approx(peer, rel=0.005)
    assert "about seven times as often as the “national” group: 6.2% against 0.9%" in str(result)


def test_a_group_that_is_never_flagged_gives_a_ratio_with_no_upper_end():
    frame = exactly(a=(200, 1), b=(200, 0.94))
    verdict, _, check = judged(frame, {"adverse_ratio": 1.25})
    assert (verdict, check["value"], check["high"]) == ("fail", None, None)
    assert check["low"] == pytest.approx(1 / 0.34, rel=0.03) and "zero" in check["reason"]
    said = "infinite, and the limit is 1.25 times. Allowing for chance, it could be 2.9"
    assert said in str(audit(frame, **DECIDED, limits={"adverse_ratio": 1.25}))


def test_the_ratio_of_wrongful_harm_counts_only_those_whose_outcome_is_favourable(random):
    frame = lending(random, 20_000, gap=0.2)
    innocent = frame[frame["outcome"] == "yes"]
    refused = (innocent["decision"] == "no").groupby(innocent["group"]).mean()
    verdict, _, check = judged(frame, {"wrongful_adverse_ratio": 1.25}, WITH_OUTCOMES)
    assert (verdict, check["value"]) == ("fail", pytest.approx(refused["minority"] / refused["majority"]))
    assert judged(lending(random, 40_000), {"wrongful_adverse_ratio": 1.25}, WITH_OUTCOMES)[0] == "pass"


def test_a_limit_on_a_multiple_cannot_be_below_one():
    with pytest.raises(InputError, match="at least 1"):
        audit(FRAUD, **DECIDED, limits={"adverse_ratio": 0.8})


@pytest.mark.parametrize(
    ("frame", "limits", "settled_by"),
    [
        (FRAUD, PARITY, "adverse_ratio"),
        (FRAUD, {"impact_ratio": 0.8}, "adverse_ratio"),
        (exactly(a=(5000, 0.98), b=(5000, 0.83)), {"impact_ratio": 0.8}, "adverse_ratio"),
        (exactly(a=(5000, 0.01), b=(5000, 0.08)), PARITY, "impact_ratio"),
        (exactly(a=(5000, 0.01), b=(5000, 0.08)), {"adverse_ratio": 1.25}, "impact_ratio"),
        (exactly(a=(500, 1), b=(500, 1)), PARITY, "same decision"),
    ],
)
def test_a_limit_that_could_not_have_failed_earns_no_pass(frame, limits, settled_by):
    verdict, doubts, _ = judged(frame, limits)
    assert (verdict, list(doubts)) == ("inconclusive", ["could_not_fail"])
    assert settled_by in doubts["could_not_fail"]


@pytest.mark.parametrize(
    ("frame", "limits"),
    [
        (exactly(a=(50_000, 0.98), b=(50_000, 0.98)), {"adverse_ratio": 1.25}),
        (exactly(a=(50_000, 0.98), b=(50_000, 0.98)), PARITY | {"adverse_ratio": 1.25}),
        (exactly(a=(50_000, 0.02), b=(50_000, 0.02)), PARITY | {"impact_ratio": 0.8}),
        (exactly(a=(5000, 0.85), b=(5000, 0.87)), {"impact_ratio": 0.8}),
        (exactly(a=(50_000, 0.95), b=(50_000, 0.95)), {"demographic_parity": 0.01}),
    ],
)
def test_equally_rare_decisions_pass_a_limit_that_could_have_failed(frame, limits):
    assert judged(frame, limits)[:2] == ("pass", {})


def test_outcomes_that_are_the_same_for_everybody_earn_no_pass_on_errors(random):
    frame = drawn(random, 5000).assign(outcome="yes")
    verdict, doubts, _ = judged(frame, {"predictive_parity": 0.1}, WITH_OUTCOMES)
    assert verdict == "inconclusive" and "outcome is the same" in doubts["could_not_fail"]
    assert judged(frame, PARITY, WITH_OUTCOMES)[0] == "pass"


def test_outcomes_that_were_assumed_for_the_refused_earn_no_pass(random):
    frame = lending(random, 5000, gap=0.2)
    frame.loc[frame["decision"] == "no", "outcome"] = "no"
    verdict, doubts, _ = judged(frame, {"equal_opportunity": 0.1}, WITH_OUTCOMES)
    assert verdict == "inconclusive" and "assumed" in doubts["could_not_fail"]


@pytest.mark.parametrize(
    ("unseen", "surviving", "share", "cell"),
    [
        ("no", "predictive_parity", "fp_share", ("no", "yes")),
        ("yes", "for_parity", "fn_share", ("yes", "no")),
    ],
)
def test_outcomes_known_for_one_decision_give_bounds_that_hold_the_truth(
    random, unseen, surviving, share, cell
):
    whole = lending(random, 20_000, gap=0.2)
    frame = blanked(whole, "outcome", (whole["decision"] == unseen).to_numpy(), random)
    verdict, doubts, check = judged(frame, {"equal_opportunity": 0.1}, WITH_OUTCOMES)
    assert (verdict, check["value"], list(doubts)) == ("not_computable", None, ["selective_outcomes"])
    assert "random sample" in doubts["selective_outcomes"] and "anything from" in doubts["selective_outcomes"]

    seen, truth = (audit(rows, **WITH_OUTCOMES).to_dict() for rows in (frame, whole))
    for group, true in zip(seen["groupings"][0]["groups"], truth["groupings"][0]["groups"], strict=True):
        for rate in ("tpr", "fpr", "accuracy", "base_rate"):
            figure = group["rates"][rate]
            assert figure["value"] is None
            assert figure["at_least"] <= true["rates"][rate]["value"] <= figure["at_most"]
        own = whole[whole["group"] == group["values"]["group"]]
        wrong = (own["outcome"] == cell[0]) & (own["decision"] == cell[1])
        assert group["rates"][share]["value"] == pytest.approx(wrong.mean())
    limits = {surviving: 0.5}
    assert judged(frame, limits, WITH_OUTCOMES) == judged(whole, limits, WITH_OUTCOMES)


def test_a_sample_of_the_refused_that_is_not_weighted_restores_nothing(random):
    whole = lending(random, 20_000, gap=0.2)
    frame = blanked(whole, "outcome", 0.95 * (whole["decision"] == "no").to_numpy(), random)
    assert judged(frame, {"equal_opportunity": 0.1}, WITH_OUTCOMES)[0] == "not_computable"


def test_outcomes_that_one_group_lacks_after_a_refusal_earn_no_pass(random):
    whole = lending(random, 20_000, gap=0.15)
    frame = blanked(whole, "outcome", 0.5 * refused_minority(whole), random)
    verdict, doubts, check = judged(frame, {"equal_opportunity": 0.1}, WITH_OUTCOMES)
    assert check["high"] < 0.1
    assert (verdict, list(doubts)) == ("inconclusive", ["blank_outcomes"])


def test_outcomes_that_copy_the_decisions_earn_no_pass(random):
    frame, limits = lending(random, 10_000), {"equalized_odds": 0.1}
    assert judged(frame, limits, WITH_OUTCOMES)[0] == "pass"
    verdict, doubts, _ = judged(frame.assign(outcome=frame["decision"]), limits, WITH_OUTCOMES)
    assert verdict == "inconclusive" and doubts["could_not_fail"].startswith("In all 10,000 cases")


@pytest.mark.parametrize("written", ["", "Unknown", "Prefer not to say", "Race Not Available"])
def test_a_group_that_is_mostly_unknown_earns_no_pass_and_the_range_is_given(random, written):
    whole = drawn(random, 40_000, gap=0.2)
    frame = blanked(whole, "group", np.where(refused_minority(whole), 0.86, 0.75), random)
    frame = frame.replace({"group": {"": written}})
    verdict, doubts, check = judged(frame, PARITY)
    assert check["high"] < 0.1
    assert (verdict, list(doubts)) == ("inconclusive", ["unknown_groups"])
    assert "anything from 0.0 points to" in doubts["unknown_groups"]


def test_blank_decisions_that_could_hide_a_gap_earn_no_pass_and_the_range_is_given():
    frame = exactly(men=(2000, 0.6), women=(2000, 0.35))
    frame.loc[frame.index[-830:], "decision"] = ""
    verdict, doubts, check = judged(frame, PARITY)
    assert (verdict, check.get("more_rows")) == ("inconclusive", None)
    assert doubts["blank_decisions"].startswith(
        "830 rows have no decision. The gap by group could be anything from 0.0 points to 25.0 points."
    )


@pytest.mark.parametrize("limits", [PARITY, {"impact_ratio": 0.8}, {"adverse_ratio": 1.25}])
@pytest.mark.parametrize(
    ("share", "expected"), [(0.4, ("inconclusive", ["small_groups"])), (0.6, ("pass", []))]
)
def test_small_groups_that_together_fail_the_limit_earn_no_pass(limits, share, expected):
    small = {f"country {number}": (20, share) for number in range(60)}
    verdict, doubts, _ = judged(exactly(national=(4000, 0.6), neighbour=(2000, 0.6), **small), limits)
    assert (verdict, list(doubts)) == expected
    assert all("60 groups by group" in said and "1,200 people" in said for said in doubts.values())


def test_a_gap_that_a_small_group_sets_is_marked_in_its_table():
    frame = exactly(a=(4000, 0.9), b=(4000, 0.9), few=(8, 1))
    marked = [
        "set by a group too small to judge" in str(audit(rows, **DECIDED, limits={"adverse_ratio": 1.05}))
        for rows in (frame, frame[:8000])
    ]
    assert marked == [True, False]


def test_calibration_is_not_drawn_from_the_outcomes_of_one_decision(random):
    frame = lending(random, 4000).assign(score=random.random(4000))
    selective = frame.assign(outcome=frame["outcome"].where(frame["decision"] == "no", ""))
    results = [audit(rows, **WITH_OUTCOMES, score="score").to_dict() for rows in (frame, selective)]
    pages = [str(report_of(AuditResult.model_validate(result)).further_charts()) for result in results]
    assert ["Calibration by group" in page for page in pages] == [True, False]


def test_a_pending_outcome_that_counts_as_unfavourable_earns_no_pass(random):
    frame = lending(random, 20_000, gap=0.2)
    wronged = refused_minority(frame) & (frame["outcome"] == "yes")
    frame.loc[wronged & (random.random(len(frame)) < 0.6), "outcome"] = "Pending"
    limits = {"equal_opportunity": 0.1}
    verdict, doubts, _ = judged(frame, limits, WITH_OUTCOMES)
    assert (verdict, list(doubts)) == ("inconclusive", ["unsettled_outcomes"])
    assert "“Pending” counts as unfavourable" in doubts["unsettled_outcomes"]
    assert list(judged(frame, limits, WITH_OUTCOMES, missing=["Pending"])[1]) == ["blank_outcomes"]
    assert judged(frame, {"demographic_parity": 0.2}, WITH_OUTCOMES)[:2] == ("pass", {})


@pytest.mark.parametrize(
    ("written", "expected"), [("000000", ("inconclusive", ["shared_id"])), ("", ("fail", []))]
)
def test_a_placeholder_id_does_not_hide_the_people_who_share_it(written, expected):
    frame = exactly(national=(4000, 0.6), foreign=(2000, 0.35))
    frame["citizen_id"] = [f"C{row}" for row in range(5200)] + [written] * 800
    verdict, doubts, _ = judged(frame, PARITY)
    assert (verdict, list(doubts)) == expected


def test_a_fail_stays_a_fail_whatever_is_blank(random):
    frame = blanked(blanked(drawn(random, 20_000, gap=0.4), "decision", 0.1, random), "group", 0.1, random)
    assert judged(frame, PARITY)[:2] == ("fail", {})


@pytest.mark.parametrize("column", ["group", "decision", "outcome"])
@pytest.mark.parametrize("share", [0.01, 0.02])
def test_a_few_blanks_at_random_still_pass(random, column, share):
    frame = blanked(lending(random, 10_000), column, share, random)
    verdict, doubts, check = judged(frame, PARITY | {"equal_opportunity": 0.1}, WITH_OUTCOMES)
    assert (verdict, doubts) == ("pass", {})
    assert ("At worst, the gap would be" in check.get("assumes", "")) == (column == "group")


def test_a_few_people_of_unknown_group_can_still_fail_a_limit():
    frame = exactly(a=(5000, 0.6), b=(5000, 0.6), unknown=(200, 0.2)).replace({"unknown": ""})
    assert judged(frame, PARITY)[0] == "fail"


def test_blanks_that_gather_in_one_stratum_are_seen_there(random):
    frame = drawn(random, 60_000).assign(unit=random.choice(["small", "large"], 60_000, p=[0.08, 0.92]))
    frame = blanked(frame, "decision", 0.2 * (frame["unit"] == "small").to_numpy(), random)
    assert judged(frame, PARITY)[0] == "pass"
    assert list(judged(frame, {"conditional_parity": 0.1}, given=["unit"])[1]) == ["blank_decisions"]


@pytest.mark.parametrize("named", [{}, {"id": "applicant_id"}])
def test_pasted_people_count_once(named):
    people = exactly(a=(40, 0.5), b=(40, 0.5))
    verdict, doubts, check = judged(pasted(people, 50), PARITY, **named)
    assert (verdict, check["high"]) == ("inconclusive", judged(people, PARITY)[2]["high"])
    assert doubts["repeats"].startswith("3,920 rows repeat an earlier “applicant_id”, which leaves 80 cases.")


def test_a_persons_different_decisions_count_as_one_person_together(random):
    frame = pasted(exactly(a=(40, 0.5), b=(40, 0.5)), 50)
    frame["decision"] = random.choice(["yes", "no"], len(frame))
    result = audit(frame, **DECIDED, limits=PARITY).to_dict()
    assert (result["verdict"], [group["n"] for group in result["groupings"][0]["groups"]]) == (
        "inconclusive",
        [40, 40],
    )


def test_equal_rows_and_a_branchs_number_are_no_repeats(random):
    frame = exactly(a=(2000, 0.5), b=(2000, 0.5))
    plain = judged(frame, PARITY)
    assert plain[:2] == ("pass", {})
    assert judged(frame.assign(branch_id=random.integers(50, size=4000)), PARITY) == plain
    assert judged(frame.assign(group_id=frame["group"]), PARITY) == plain
    assert judged(frame.assign(case_id=""), PARITY, id="case_id") == plain
    assert judged(pasted(frame, 2), PARITY) == plain


def screened(random, size=200):
    return pd.DataFrame(
        {"group": ["a"] * size + ["b"] * size, "score": random.normal(70, 5, 2 * size).round()}
    )


def test_a_screener_that_gives_one_group_no_score_earns_no_pass(random):
    frame, roles = screened(random), {"sensitive": ["group"], "value": "score"}
    assert judged(frame, {"mean_difference": 10}, roles)[0] == "pass"
    frame.loc[:61, "score"] = np.nan
    verdict, doubts, _ = judged(frame, {"mean_difference": 10}, roles)
    assert verdict == "inconclusive" and doubts["unequal_refusals"].startswith(
        "31.0% of “group a” got no value"
    )
    assert "blank_values" in judged(frame, {"standardised_difference": 0.5}, roles)[1]
    verdict, _, check = judged(frame, {"refusal_difference": 0.05}, roles)
    assert (verdict, check["value"]) == ("fail", pytest.approx(0.31))
    as_decisions = {"sensitive": ["group"], "score": "score", "cutoff": 70}
    same = judged(frame, {"refusal_difference": 0.05}, as_decisions)[2]
    assert (same["value"], same["low"], same["high"]) == pytest.approx((0.31, check["low"], check["high"]))


def test_numbers_share_the_doubts_and_still_pass_with_a_few_blanks(random):
    frame, roles = screened(random, 10_000), {"sensitive": ["group"], "value": "score"}
    limits = {"standardised_difference": 0.2}
    damaged = blanked(blanked(frame.astype(str), "score", 0.02, random), "group", 0.02, random)
    assert judged(damaged, limits, roles)[:2] == ("pass", {})
    assert list(judged(blanked(frame, "group", 0.77, random), limits, roles)[1]) == ["unknown_groups"]
    assert list(judged(pasted(screened(random, 40), 50), limits, roles)[1]) == ["repeats"]


def test_the_command_finds_an_id_that_no_flag_names_and_says_each_doubt_on_standard_error(tmp_path, capsys):
    pasted(exactly(a=(40, 0.5), b=(40, 0.5)), 50).to_csv(tmp_path / "cases.csv", index=False)
    flags = [
        "--sensitive",
        "group",
        "--decision",
        "decision",
        "--favourable",
        "yes",
        "--limit",
        "demographic_parity=0.1",
    ]
    assert main(["audit", str(tmp_path / "cases.csv"), *flags, "--json"]) == 1
    printed = capsys.readouterr()
    (doubt,) = json.loads(printed.out)["doubts"]
    assert doubt["key"] == "repeats" and doubt["message"] in printed.err
    main(["audit", str(tmp_path / "cases.csv"), *flags])
    assert capsys.readouterr().out.startswith(
        f"Inconclusive. These rows cannot support a pass.\n{doubt['message']}"
    )


def test_every_result_says_what_is_favourable(random):
    result = audit(lending(random, 500), **WITH_OUTCOMES)
    assert "In “decision”, “yes” is favourable. In “outcome”, “yes” is favourable." in str(result)
    scored = audit(screened(random), sensitive=["group"], score="score", cutoff=70, lower_is_favourable=True)
    assert scored.to_dict()["favourable"] == [{"column": "score", "below": 70}]


@pytest.mark.parametrize("codes", [1, 20])
def test_a_few_extreme_values_cannot_shrink_a_gap_into_a_pass(random, codes):
    frame = pd.DataFrame({"group": ["a", "b"] * 2000, "pay": random.normal(40_000, 2000, 4000)})
    frame.loc[: 2 * codes - 2 : 2, "pay"] = 20_000_000 / codes
    roles, limits = {"sensitive": ["group"], "value": "pay"}, {"standardised_difference": 0.3}
    assert judged(frame, limits, roles)[0] == "pass"
    frame.loc[1::2, "pay"] += 10_000
    verdict, doubts, _ = judged(frame, limits, roles)
    assert verdict == "inconclusive" and doubts["extreme_values"].startswith(f"{codes} extreme value")


def test_a_gap_at_the_limit_asks_for_no_millions_of_rows():
    said = str(audit(exactly(a=(2000, 0.5), b=(2000, 0.5995)), **DECIDED, limits=PARITY))
    assert "even 100,000 more rows would not" in said and "Next step: Narrow the gap" in said
