"""Logs of numbers and of rankings, replayed through the monitor."""

import json

import numpy as np
import pandas as pd
import pytest

from experimenter.commands.monitor import main
from experimenter.core import audit, monitor
from tests.monitoring.measured import PLACES, PRICES, prices, shortlists
from tests.monitoring.measured_years import policies, values, year_of_lists, year_of_numbers


def watched(log, roles=PRICES, **options):
    return monitor(log, time="day", every="week", **roles | options).to_dict()


def news(result, kind):
    return [
        (week, alert["message"])
        for week, period in enumerate(result["periods"])
        for alert in period["alerts"]
        if alert["kind"] == kind and not alert["repeat"]
    ]


def doubts(result):
    return {doubt["key"] for doubt in result["doubts"]}


LOG = prices(weeks=3, rows=400, dearer=0.1).assign(
    broker=lambda log: log.index // 8,
    share=lambda log: 1 + log.index % 3,
    people=lambda log: 1 + log.index % 2,
)
MEANS = {"standardised_difference": 0.5, "mean_difference": 80, "mean_ratio": 0.8}
ADJUSTED = {"adjusted_standardised_difference": 0.5, "adjusted_difference": 80}


@pytest.mark.parametrize(
    ("log", "roles", "limits"),
    [
        (LOG, PRICES, MEANS | {"actual_ratio": 0.8, "error_ratio": 0.5}),
        (LOG, PRICES | {"given": ["power", "area"]}, ADJUSTED),
        (LOG, PRICES | {"given": ["power"], "cluster": "broker"}, MEANS | ADJUSTED),
        (LOG, PRICES | {"weight": "share"}, MEANS),
        (LOG, PRICES | {"count": "people"}, MEANS),
        (LOG.assign(premium=LOG["premium"] + 1e9), PRICES | {"actual": None}, {"mean_difference": 80}),
        (shortlists(weeks=3, penalty=0.3, moods=1), PLACES, {"top_k_ratio": 0.8, "exposure_ratio": 0.8}),
    ],
)
def test_the_totals_give_the_figures_of_an_audit_of_the_same_rows(log, roles, limits):
    live = watched(log, roles, limits=limits)["whole"]["groupings"][0]["checks"]
    audited = audit(log, **roles, limits=limits).to_dict()["groupings"][0]["checks"]
    for check, expected in zip(live, audited, strict=False):
        width = expected["high"] - expected["low"]
        assert (check["metric"], check["value"]) == (
            expected["metric"],
            pytest.approx(expected["value"], 1e-5),
        )
        assert (check["low"], check["high"]) == pytest.approx(
            (expected["low"], expected["high"]), abs=0.12 * width
        )


def test_the_command_finds_a_price_rise_for_one_group_in_the_week_in_which_it_begins(tmp_path, capsys):
    prices(weeks=5, dearer=0.2, since=3).to_csv(path := tmp_path / "log.csv", index=False)
    flags = "--sensitive sex --value premium --actual claims --given power --time day --every week --json"
    assert main([str(path), *flags.split(), "--limit", "adjusted_standardised_difference=0.2"]) == 1
    result = json.loads(capsys.readouterr().out)
    ((week, said),) = news(result, "fairness")
    assert week == 3 and "for “sex F”" in said
    assert news(result, "drift")[0][0] == 3 and "largest for “sex F”" in news(result, "drift")[0][1]


def test_a_gap_that_lies_beyond_the_caps_gives_no_pass_and_raises_drift():
    log = prices(weeks=6, rows=1000)
    log.loc[(log["sex"] == "F") & (log.index % 25 == 0) & (log.index >= 2000), "premium"] = 20_000
    result = watched(log, limits={"mean_difference": 60})
    assert result["verdict"] == "inconclusive" and result["whole"]["groupings"][0]["checks"][0]["value"] > 400
    assert any("for “sex F”" in said and "beyond the caps" in said for _, said in news(result, "drift"))


def test_one_typing_error_neither_raises_an_alert_nor_hides_a_later_gap():
    log = prices(weeks=6, dearer=0.25, since=4)
    log.loc[log.index[(log["sex"] == "M") & (log.index > 1500)][0], "premium"] = 5e7
    assert [week for week, _ in news(watched(log, limits={"standardised_difference": 0.2}), "fairness")] == [
        4
    ]


@pytest.mark.parametrize(
    ("column", "metric", "doubt"),
    [("claims", "actual_ratio", "blank_actuals"), ("premium", "mean_ratio", "blank_values")],
)
def test_blanks_that_could_hide_a_gap_withhold_the_pass(column, metric, doubt):
    log = prices(weeks=3, rows=3000)
    limits = {metric: 0.85 if metric == "actual_ratio" else 0.9}
    assert watched(log, limits=limits)["verdict"] == "pass"
    log.loc[(log["sex"] == "F") & (log.index % 3 == 0), column] = np.nan
    result = watched(log, limits=limits)
    assert result["verdict"] == "inconclusive" and doubt in doubts(result)


def test_a_group_that_gets_no_number_more_often_raises_an_alert():
    log = prices(weeks=2)
    log.loc[(log["sex"] == "F") & (log.index % 3 == 0), "premium"] = np.nan
    assert news(watched(log, limits={"refusal_difference": 0.05}), "fairness")[0][0] == 0


def test_a_list_is_one_piece_of_evidence_however_long_it_is():
    log = shortlists(weeks=3, lists=1, size=1000, penalty=1)
    roles, limits = PLACES | {"top_k": 250}, {"top_k_ratio": 0.8}
    assert news(watched(log, roles, limits=limits), "fairness") == []
    assert news(watched(shortlists(weeks=3, lists=50, penalty=1), PLACES, limits=limits), "fairness")


def test_a_list_that_straddles_periods_adds_its_evidence_once_it_is_whole():
    log = shortlists(weeks=1, lists=150, penalty=1)
    log.loc[log.index % 2 == 1, "day"] = "2025-01-13"
    result = watched(log, PLACES, limits={"top_k_ratio": 0.8})
    assert [week for week, _ in news(result, "fairness")] == [1]
    assert "unfinished_lists" in doubts(result["periods"][0])


def test_lists_that_lacked_places_in_the_baseline_are_counted_as_they_are():
    log = shortlists(weeks=4, lists=80)
    result = watched(log[log.index % 7 > 0], PLACES, limits={"top_k_ratio": 0.8})
    assert (result["verdict"], doubts(result)) == ("pass", set())


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"limits": {"uncovered_share": 0.05}}, "needs a test set"),
        ({"limits": {"demographic_parity": 0.1}}, "not a metric for a number"),
        ({"value": None}, "Name the value too"),
    ],
)
def test_what_cannot_be_monitored_is_refused(options, problem):
    with pytest.raises(ValueError, match=problem):
        watched(LOG, **options)


def test_actual_values_that_merely_copy_the_values_earn_no_pass():
    result = watched(LOG.assign(claims=LOG["premium"]), limits={"actual_ratio": 0.8})
    assert (result["verdict"], doubts(result)) == ("inconclusive", {"could_not_fail"})


def test_values_that_are_all_the_same_earn_no_pass():
    log = pd.DataFrame({"day": "2025-01-06", "sex": ["F", "M"] * 100, "premium": 0.1, "claims": np.nan})
    assert watched(log, limits={"mean_difference": 1, "actual_ratio": 0.8})["verdict"] == "not_computable"


@pytest.mark.slow
def test_at_most_one_year_in_twenty_raises_a_false_alert_on_skewed_numbers_and_a_real_gap_is_found():
    random = np.random.default_rng(1)
    at_the_limit = [
        *(year_of_numbers(random, values("very skewed"), {"mean_difference": 0}) for _ in range(25)),
        *(
            year_of_numbers(random, policies("claims", 0.8, times=3), {"actual_ratio": 0.8})
            for _ in range(10)
        ),
        *(year_of_lists(random, {"top_k_ratio": 1}, 2, moods=1) for _ in range(5)),
    ]
    assert np.mean([np.isfinite(week) for week, _verdict in at_the_limit]) <= 0.05
    weeks = [year_of_numbers(random, values("lognormal", 0.33), {"mean_difference": 0})[0] for _ in range(9)]
    assert np.median(weeks) <= 10


@pytest.mark.parametrize("doubt", ["heavy_tail", "beyond_caps", None])
def test_actual_values_that_the_caps_do_not_fit_withhold_the_pass(doubt):
    log, baseline = prices(weeks=2, rows=10_000), prices(seed=1)
    if doubt == "beyond_caps":
        log["claims"] *= 3
    elif doubt:
        log.loc[log.index % 100 == 0, "claims"] = 8000
    result = watched(log, baseline=baseline, limits={"actual_ratio": 0.5})
    assert result["whole"]["groupings"][0]["checks"][0]["low"] > 0.5
    assert (result["verdict"], doubts(result)) == (("inconclusive", {doubt}) if doubt else ("pass", set()))
