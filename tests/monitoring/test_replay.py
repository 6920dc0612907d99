"""``fbd monitor`` and ``monitor()``."""

import json
import re
from datetime import date
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from experimenter.core import audit, monitor, read_table
from experimenter.core.monitoring import periods
from fbd_engine import cli
from fbd_engine.core.errors import InputError
from fbd_engine.core.metrics import metrics_for

ROLES = {"sensitive": "sex", "decision": "approved", "outcome": "repaid", "favourable": "yes"}
FLAGS = "--sensitive sex --decision approved --outcome repaid --favourable yes"
LIMITS = {"demographic_parity": 0.1}


def log(gaps, rows=1000, seed=0):
    generator, n = np.random.default_rng(seed), len(gaps) * rows
    week, male = np.arange(n) // rows, generator.random(n) < 0.5
    score = (generator.random(n) + (male - 0.5) * np.array(gaps)[week]).clip(0, 1).round(3)
    return pd.DataFrame(
        {
            "row": np.arange(n),
            "day": np.datetime64("2025-01-06") + 7 * week + generator.integers(0, 7, n),
            "sex": np.where(male, "Male", "Female"),
            "region": generator.choice(["north", "south"], n),
            "income": generator.normal(size=n),
            "score": score,
            "approved": np.where(score >= 0.5, "yes", "no"),
            "repaid": generator.choice(["yes", "no", ""], n),
        }
    )


def replay(frame, **options):
    return monitor(frame, **{"time": "day", "every": "week", "limits": LIMITS, **ROLES, **options}).to_dict()


def news(result, kind):
    return [
        (week, alert["message"])
        for week, period in enumerate(result["periods"])
        for alert in period["alerts"]
        if alert["kind"] == kind and not alert["repeat"]
    ]


def test_compas_raises_an_alert_on_race_and_none_with_race_shuffled(shared, tmp_path, capsys):
    def run(path):
        flags = "--sensitive race --decision score_text --favourable-decision Low --time screening_month"
        status = cli.main(
            [
                "monitor",
                str(path),
                *flags.split(),
                "--every=month",
                "--limit=demographic_parity=0.1",
                "--json",
            ]
        )
        return status, json.loads(capsys.readouterr().out)

    frame = read_table(shared / "data/compas.csv")
    status, found = run(shared / "data/compas.csv")
    assert (status, found["verdict"]) == (1, "fail")
    assert [each["n"] for each in found["periods"]] == frame.groupby("screening_month").size().tolist()
    assert "by race" in (told := news(found, "fairness")[0][1])
    assert "African-American" in told
    frame.assign(race=np.random.default_rng(0).permutation(frame["race"])).to_csv(
        tmp_path / "s.csv", index=False
    )
    status, found = run(tmp_path / "s.csv")
    # No alert is not a pass: the smaller groups are too few to show that the limit holds.
    assert (status, found["verdict"], news(found, "fairness")) == (1, "inconclusive", [])


def test_a_clean_log_is_quiet_and_a_lasting_breach_is_told_once_and_not_again_for_each_intersection():
    frame = log([0] * 6 + [0.35] * 4)
    found = replay(frame, sensitive=["sex", "region"])
    assert [each["alerts"] for each in found["periods"][:6]] == [[]] * 6
    assert [(week, words.split(":")[0]) for week, words in news(found, "fairness")] == [
        (6, "Demographic parity, by sex")
    ]
    assert [each["verdict"] for each in found["periods"][6:]] == ["fail"] * 4
    assert (
        replay(frame.sample(frac=1, random_state=0), sensitive=["sex", "region"])["periods"]
        == found["periods"]
    )


def test_a_periods_figures_are_those_of_an_audit_of_its_rows_for_every_metric():
    frame = log([0.2], rows=4000)
    options = {
        "score": "score",
        "given": "region",
        "limits": dict.fromkeys(metrics_for("decision"), 1),
        **ROLES,
    }
    found, expected = replay(frame, **options)["periods"][0], audit(frame, **options).to_dict()
    for mine, theirs in zip(found["groupings"][0]["checks"], expected["groupings"][0]["checks"], strict=True):
        assert [mine[key] for key in ("value", "low", "high")] == pytest.approx(
            [theirs[key] for key in ("value", "low", "high")]
        ), mine["metric"]
    known = frame[frame["repaid"] != ""]
    assert found["overall"]["accuracy"]["value"] == pytest.approx(
        (known["repaid"] == known["approved"]).mean()
    )
    assert found["groupings"][0]["groups"][0]["share"]["value"] == (frame["sex"] == "Female").mean()


def test_rows_that_stand_for_many_count_as_many():
    frame = log([0, 0.3])[["day", "sex", "approved", "repaid"]]
    counted = replay(frame.value_counts().reset_index(), count="count")
    assert counted["periods"] == replay(frame)["periods"]


def test_drift_needs_both_size_and_significance_and_is_found_within_one_group():
    def drift(rows, shift, women_only=False):
        frame = log([0] * 3, rows)
        moved = (frame["row"] >= 2 * rows) & ((frame["sex"] == "Female") | (not women_only))
        frame.loc[moved, "income"] += shift
        found = replay(frame)
        figures = [each for each in found["periods"][2]["drift"] if each["feature"] == "“income”"]
        return news(found, "drift"), figures[0]

    told, figure = drift(40_000, 0.12)
    assert (told, figure["distance"] > figure["chance"]) == ([], True)
    told, figure = drift(60, 0.4)
    assert (told, figure["distance"] > 0.1) == ([], True)
    told, figure = drift(20_000, 0.6)
    # Two normal curves 0.6 apart differ by 2 Φ(0.3) - 1.
    assert ([week for week, _ in told], figure["distance"]) == ([2], pytest.approx(0.236, abs=0.02))
    told, figure = drift(20_000, 0.4, women_only=True)
    assert not figure["drifted"]
    assert "“Female”" in told[0][1]
    assert "Male" not in told[0][1]


def test_drift_in_small_periods_adds_up_against_a_given_baseline_and_is_told_once():
    frame = log([0] * 30, rows=40)
    found = replay(frame.assign(income=frame["income"] + 0.5), baseline=log([0], rows=5000, seed=1))
    [(week, _)] = news(found, "drift")
    assert min(each["n"] for each in found["periods"][week]["drift"] if each["drifted"]) > 40
    partial = replay(frame.head(80), baseline=log([0]).drop(columns="income"))
    assert "The baseline lacks “income”, so drift was not checked there." in partial["warnings"]


def test_a_shift_in_an_input_is_printed_as_one_alert_with_true_medians_and_the_json_keeps_each_part():
    frame = log([0] * 3, rows=6000)
    is_late = frame["row"] >= 12_000
    frame["income"] = (40_000 + 8000 * (frame["income"] - 0.6 * is_late)).round()
    frame["score"] = 1 / (1 + np.exp((37_000 - frame["income"]) / 8000))
    frame["approved"] = np.where(frame["score"] >= 0.5, "yes", "no")
    result = monitor(frame, time="day", every="week", score="score", **ROLES)
    assert [week for week, _ in news(result.to_dict(), "drift")] == [2, 2, 2]
    printed = " ".join(str(result).split())
    assert printed.count("2025-01-20. ") == 1
    income, score = re.findall(r"fell from about ([\d,.]+) to about ([\d,.]+)\.", printed)
    for said, column in ((income, "income"), (score, "score")):
        true = [frame.loc[rows, column].median() for rows in (frame["row"] < 6000, is_late)]
        assert [float(each.replace(",", "")) for each in said] == pytest.approx(true, rel=0.02)
    assert "Fewer decisions are favourable than at the start of the log: 41%, down from 65%." in printed


@pytest.mark.parametrize(
    ("before", "now", "said"),
    [
        (range(100), range(500, 600), "are higher than in the baseline: 100% are at least 90, up from 10%."),
        (range(100), [43] * 100, "have changed: 100% are from 40 to under 50, up from 10% in the baseline."),
        (
            range(100),
            [None] * 40 + [*range(20, 80)],
            "have changed: 40% are blank, up from 0% in the baseline.",
        ),
        (
            range(20, 70),
            range(30, 80),
            "are higher than in the baseline: the median rose from about 44 to about 54.",
        ),
        ([0, 1], [0, 0, 0, 1], "are lower than in the baseline: 75% are below 1, up from 50%."),
        (["a", "b"], ["a", "b", "b", "b"], "have changed: 75% are “b”, up from 50% in the baseline."),
        (["a", "b"], ["a", "c"], "have changed: 50% have a new or rare value, up from 0% in the baseline."),
    ],
)
def test_drift_is_worded_by_what_the_counts_can_tell(before, now, said):
    tested, live = (
        log([0], rows=4000).assign(x=np.resize(np.array(list(cells), dtype=object), 4000))
        for cells in (before, now)
    )
    [(_, message)] = news(replay(live, baseline=tested, inputs=["x"]), "drift")
    assert message == f"Values of “x” {said}"


def test_new_groups_absent_groups_and_silence_are_told():
    frame = log([0] * 6, rows=6000)
    week = frame["row"] // 6000
    frame.loc[(week != 2) & (frame["row"] % 3 == 0), "sex"] = "Other"
    frame.loc[frame["row"].isin([6001, 30001]), "sex"] = "Unheard of"
    frame.loc[(week == 1) & (frame["sex"] == "Male"), "sex"] = "MALE"
    found = replay(frame[~week.isin([3, 4])])
    assert news(found, "new_group") == [(1, "“sex” has groups that were not seen before: “Unheard of” (1).")]
    assert news(found, "silence") == [(3, "No decisions were logged from 2025-01-27 to 2025-02-09.")]
    assert [each["verdict"] for each in found["periods"]] == [
        "pass",
        "pass",
        "inconclusive",
        None,
        None,
        "pass",
    ]


def test_a_shadow_is_compared_on_the_cases_that_it_decided():
    frame = log([0.3, 0.3])
    frame["new"] = np.where(frame["row"] < 500, "", np.where(frame["income"] > 0, "yes", "no"))
    found, seen = replay(frame, shadow="new")["shadows"]["new"], frame[500:]
    assert found["agreed"] == (seen["new"] == seen["approved"]).sum()
    for side, column in (("live", "approved"), ("candidate", "new")):
        gap = np.ptp((seen[column] == "yes").groupby(seen["sex"]).mean().to_numpy())
        assert found[side]["groupings"][0]["checks"][0]["value"] == pytest.approx(gap)


def test_times_are_read_in_utc_and_never_guessed():
    cells = [
        "2024-12-30T00:30:00+01:00",
        "2024/02/29",
        "2024-03-01 10:00",
        "2024-03",
        "01/02/2024",
        "2023-02-29",
        "",
    ]
    days = periods.read_days(pd.Series(cells), "week").tolist()
    assert days == [date(2024, 12, 29), date(2024, 2, 29), date(2024, 3, 1), None, None, None, None]
    assert [periods.start_of(days[0], every) for every in periods.EVERY] == [
        date(2024, 12, day) for day in (29, 23, 1)
    ]
    frame = log([0]).astype({"day": str})
    frame.loc[[4, 6], "day"] = ["soon", "0000-01-01"]
    with pytest.raises(InputError, match="Rows 5 and 7: “day” has “soon”"):
        replay(frame)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"every": "year"}, "must be “day”, “week” or “month”"),
        ({"time": "dya"}, "Did you mean “day”"),
        ({"time": "income"}, "Write a date"),
        ({"shadow": "region"}, "must be “yes” or “no”"),
        ({"shadow": "approved", "decision": None, "score": "score", "cutoff": 0.5}, "live decision's column"),
        ({"baseline": pd.DataFrame({"a": [1]})}, "In the baseline"),
    ],
)
def test_bad_input_is_named(options, words):
    with pytest.raises(InputError, match=words):
        replay(log([0]), **options)


def test_the_command_prints_a_table_and_fails_on_a_limit_that_it_cannot_compute(tmp_path, capsys):
    log([0, 0]).assign(repaid="").to_csv(path := tmp_path / "log.csv", index=False)
    command = ["monitor", str(path), *FLAGS.split(), "--time=day", "--every=week"]
    assert cli.main([*command, "--limit=equal_opportunity=0.1"]) == 1
    assert "2025-01-13 1,000 undefined Not computable" in " ".join(capsys.readouterr().out.split())


def test_a_long_log_prints_every_period_and_a_notebook_draws_it_with_labels_as_text():
    frame = log([0] * 16 + [0.5], rows=700).replace("Female", "<b>F</b>")
    result = monitor(frame, time="day", every="day", limits=LIMITS, **ROLES)
    starts = result.to_frame()["start"].tolist()
    assert len(starts) == 119
    assert [start for start in starts if f"\n  {start}  " not in str(result)] == []
    page = result._repr_html_()
    assert ("<svg" in page, "“&lt;b&gt;F&lt;/b&gt;”" in page, "<b>F" in page) == (True, True, False)


def test_an_audit_writes_junit_in_which_only_a_pass_passes(tmp_path, capsys):
    frame = log([0.3]).assign(repaid="").replace("Female", "<F&\x01>")
    frame.to_csv(path := tmp_path / "log.csv", index=False)
    limits = ["--limit=demographic_parity=0.1", "--limit=impact_ratio=0.1", "--limit=equal_opportunity=0.1"]
    command = ["audit", str(path), *FLAGS.split(), "--junit", str(tmp_path / "out.xml")]
    assert cli.main([*command, *limits]) == 1
    suite = ElementTree.parse(tmp_path / "out.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "2")
    assert {case.get("classname"): [each.get("type") for each in case.iter("failure")] for case in suite} == {
        "demographic_parity": ["fail"],
        "impact_ratio": [],
        "equal_opportunity": ["not_computable"],
    }
    assert cli.main(command) == 2
    assert "at least one --limit" in capsys.readouterr().err
