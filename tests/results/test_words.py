"""What a result says: in the user's words, rounded sensibly, and never without a reason and a next step."""

import re

import numpy as np
import pandas as pd
import pytest

from experimenter.core import audit, mitigate, profile
from experimenter.core.public.audits import handout_of
from experimenter.core.public.results import content_of
from experimenter.core.reports import advice, junit, phrases, rounding
from experimenter.core.reports.audits import report_of
from experimenter.core.reports.comparisons import ComparisonReport
from experimenter.core.reports.words import Words
from experimenter.core.stats.judging import is_within
from fbd_engine.core import terminal
from fbd_engine.core.charts import draw
from fbd_engine.core.messages import sentence_for
from fbd_engine.core.metrics import METRICS, metrics_for
from tests.learning import COLUMNS, planted
from tests.results.tables import DECIDED, NAMES, PARITY, crowded, decided


def test_outcomes_are_told_in_the_users_words_which_change_nothing_in_the_json():
    frame = decided(("1", 7583, 10000), ("2", 7922, 10000), ("3", 5, 7)).assign(
        age=["old", "young", "old"] * 6669
    )
    roles = {"sensitive": ["SEX", "age"], "outcome": "approved", "favourable": ["yes"], "limits": PARITY}
    names = {"SEX": {1: "Men", 2: "Women", 3: "Others"}}
    named = audit(frame, **roles, group_names=names, words={"good_outcome": "repaid"})
    assert str(named).startswith("Pass. Women repaid 79% of the time, and men 76%. The limit is met.")
    assert "Too small to judge: Others, Others / old" in str(named)
    assert not re.search(r"SEX \d", str(named) + named._repr_html_())
    assert named.to_dict() == audit(frame, **roles).to_dict()
    assert "Women" in str(profile(frame, sensitive=["SEX"], group_names=names))


def test_a_name_is_not_given_to_another_columns_group_of_the_same_label():
    frame = decided(("Other", 50, 100), ("Male", 50, 100)).assign(race=["Other"] * 4 + ["White"] * 196)
    names = {"SEX": {"Other": "Non-binary people"}}
    shown = str(audit(frame, **DECIDED | {"sensitive": ["SEX", "race"]}, limits=PARITY, group_names=names))
    assert "Too small to judge: Other and Non-binary people / Other." in shown


@pytest.mark.parametrize(
    ("men", "women", "said"),
    [
        (5800, 4500, "Men were approved 58% of the time, and women 45%."),
        (5540, 4460, "Men were approved 55.4% of the time, and women 44.6%."),
        (9999, 3, "Men were approved 99.99% of the time, and women 0.03%."),
    ],
)
def test_rates_have_as_few_digits_as_keep_them_true(men, women, said):
    frame = decided(("1", men, 10000), ("2", women, 10000))
    result = audit(frame, **DECIDED, limits=PARITY, group_names=NAMES, words={"good_decision": "approved"})
    assert said in str(result)


@pytest.mark.parametrize(
    ("metric", "limit"),
    [
        *(("demographic_parity", 0.1), ("impact_ratio", 0.8), ("adverse_ratio", 1.25)),
        *(("mean_difference", 1500), ("standardised_difference", 0.2), ("uncovered_share", 0.05)),
    ],
)
def test_no_gap_is_rounded_onto_the_other_side_of_its_limit(metric, limit):
    random, at_least = np.random.default_rng(0), METRICS[metric].is_ratio
    scale = 100 if metric in ("demographic_parity", "uncovered_share") else 1
    for value in limit * (1 + random.normal(size=300) * 10.0 ** random.integers(-5, -1, 300)):
        shown = float(re.sub(r"[^\d.]", "", phrases.amount(metric, value, limit)))
        assert is_within(shown, limit * scale, at_least) == is_within(value, limit, at_least)


def test_no_two_rates_are_rounded_so_that_their_gap_crosses_the_limit():
    random = np.random.default_rng(0)
    for low, off in zip(random.uniform(0.05, 0.7, 300), random.normal(0, 0.003, 300), strict=True):
        first, second = (
            float(each[:-1]) for each in rounding.shares([low, low + 0.1 + off], "demographic_parity", 0.1)
        )
        assert (round(second - first, 8) > 10) == (off > 0)
    assert phrases.times_as_often(2.04, limit=2) == "2.04 times as often"
    assert rounding.share(0.84996, at_least=0.85) == "84.996%"


@pytest.mark.parametrize("unknown", [None, "apart"])
def test_people_of_unknown_sex_are_not_called_too_small_to_judge(unknown):
    frame = decided(("1", 5000, 10000), ("2", 5000, 10000), ("", 255, 600))
    result = audit(frame, **DECIDED, limits=PARITY, unknown=unknown)
    shown = str(result) + result._repr_html_() + junit.report(content_of(result), "audit").decode()
    assert shown.startswith("Pass.") and "too small" not in shown.lower()
    assert "The 600 people with no recorded “SEX” were not judged as a group." in shown


def test_a_tiny_group_does_not_stretch_the_axis_and_is_still_drawn():
    def drawn(*tiny):
        report = report_of(content_of(audit(decided(("1", 60, 1000), ("2", 20, 1000), *tiny), **DECIDED)))
        return draw(report.chart(report.featured))

    plain, with_tiny = (
        re.findall(r'"middle"[^>]*>([\d.]+%)', each) for each in (drawn(), drawn(("3", 1, 1)))
    )
    assert plain == with_tiny == ["0%", "2%", "4%", "6%", "8%"]
    assert all(words in drawn(("3", 1, 1)) for words in ("SEX 3 *", ">100%<", "off the scale"))


def test_the_opening_chart_has_the_group_that_fails_however_many_are_larger():
    frame = decided(*((f"large {at}", 500, 1000) for at in range(30)), ("harmed", 10, 200))
    _verdict, chart = report_of(content_of(audit(frame, **DECIDED, limits=PARITY))).opening()
    assert "harmed" in [row["name"] for row in chart["chart"]["rows"]]


def test_doubts_that_do_not_fit_in_the_opening_are_named_there_and_given_in_full_below():
    frame, roles = crowded()
    report = report_of(content_of(audit(frame, **roles, limits=PARITY)))
    shown = report.opening()[0]["details"]
    folded = [doubt for doubt in report.doubts if doubt not in shown]
    assert folded and any(said.startswith(f"{len(folded)} more doubts are about") for said in shown)
    assert all(doubt in terminal.render(report.details()) for doubt in folded)


def lacking():
    """Tables that cannot give some metric, each with its roles."""
    frame = decided(("1", 50, 100), ("2", 50, 100)).assign(price=np.arange(200) - 50, same=1, no="no")
    frame["repaid"] = frame["approved"].map({"yes": "yes", "no": ""}).mask(frame.index < 10, "no")
    yield frame, DECIDED
    yield frame, DECIDED | {"outcome": "repaid"}
    yield frame.assign(repaid=["yes", "no"] * 50 + ["no"] * 100), DECIDED | {"outcome": "repaid"}
    yield frame.assign(approved="yes"), DECIDED
    for value in ("price", "same"):
        yield frame, {"sensitive": ["SEX"], "value": value}


def test_not_computable_says_why_and_what_to_do_wherever_a_result_is_shown():
    reasons = set()
    for frame, roles in lacking():
        for metric, declared in metrics_for("number" if "value" in roles else "decision").items():
            result = audit(
                frame, **roles, limits={metric: 1.25 if declared.comparison == "multiple" else 0.8}
            )
            if result.to_dict()["verdict"] != "not_computable":
                continue
            handout = handout_of(result)
            report, reason = handout.report, content_of(result).deciding(metric)[1].reason
            reasons.add(reason.key)
            for shown in (
                str(result),
                terminal.render([report.summary()]),
                terminal.render(report.opening()) + report.next_step,
                " ".join(report.limits()["items"][0]),
                junit.report(content_of(result), "audit").decode(),
            ):
                assert str(reason) in shown and advice.REMEDIES[reason.key] in shown, (metric, shown)
    assert len(reasons) >= 12
    assert all(sentence_for(key) for key in advice.REMEDIES)


@pytest.mark.parametrize(
    ("limits", "step"),
    [
        ({"demographic_parity": 0.001}, "Try the slower methods"),
        ({"conditional_parity": 0.1}, "Mark a column"),
    ],
)
def test_nothing_recommended_says_why_and_what_to_do(limits, step):
    roles = COLUMNS | {"learner": "logistic"}
    result = mitigate(planted(2000), **roles, limits=limits, methods=["none"])
    report = ComparisonReport(content_of(result), Words(), "Parity")
    page = terminal.render(report.opening([])) + report.next_step
    for shown in (str(result), report.outcome, page):
        assert "No candidate can be recommended." in shown
        assert result.to_dict()["reason"] in shown and step in shown


def test_a_profile_opens_on_its_gravest_finding_and_claims_no_check_that_it_did_not_make():
    frame = pd.DataFrame({"sex": ["F", "M"] * 100, "job": ["nurse", "driver"] * 100})
    assert str(profile(frame)).startswith("A person's group can be guessed from “job”")
    assert "Next step: Decide whether the system needs “job”" in str(profile(frame))
    assert str(profile(frame[["job"]])).startswith("No sensitive column was named or recognised")
