"""Groups that are known only as probabilities."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from experimenter.core import audit, monitor
from tests.sources.tables import PARITY, check, doubts, labels, rates

ROLES = {"probability": {"race": {"Black": "p"}}, "decision": "hired", "favourable": "yes"}


def people(size=5000, own=0.0, seeming=0.0, seed=0):
    """Belonging to the group costs ``own`` in the chance of being hired, and seeming to, ``seeming``."""
    random = np.random.default_rng(seed)
    chance = random.beta(0.5, 1, size).round(2)
    belongs = random.random(size) < chance
    hired = random.random(size) < 0.7 - own * belongs - seeming * chance
    frame = pd.DataFrame({"p": chance, "sex": random.choice(["F", "M"], size), "hired": labels(hired)})
    return frame.assign(day="2026-01-05"), hired[~belongs].mean() - hired[belongs].mean()


def test_both_estimators_match_their_definitions_and_the_interval_spans_them():
    frame, truth = people(own=0.2, seeming=0.1)
    found = audit(frame, **ROLES, limits={"demographic_parity": 0.05}).to_dict()
    gap, hired, chance = check(found), (frame["hired"] == "yes") * 1.0, frame["p"]
    weighted = [np.average(hired, weights=chance), np.average(hired, weights=1 - chance)]
    fit = sm.OLS(hired, sm.add_constant(chance)).fit(cov_type="HC0")
    low, high = -fit.conf_int().loc["p"][::-1]
    assert [rate["value"] for rate in rates(found)] == pytest.approx(weighted)
    assert gap["estimators"]["weighted"]["value"] == gap["value"] == pytest.approx(weighted[1] - weighted[0])
    linear = {"value": -fit.params["p"], "low": low, "high": high}
    assert gap["estimators"]["linear"] == pytest.approx(linear, abs=1e-4)
    assert gap["low"] < gap["value"] < truth < gap["high"] == gap["estimators"]["linear"]["high"]
    assert [group["values"]["race"] for group in found["groupings"][0]["groups"]] == ["Black", "other"]
    assert (found["verdict"], found["rows"]["used"]) == ("fail", 5000)
    assert "only if the probabilities are accurate" in found["warnings"][0]


def test_a_gap_that_both_estimators_miss_earns_no_pass():
    frame, truth = people(40_000, own=0.3, seeming=-0.3)
    found = audit(frame, **ROLES, sensitive="sex", limits=PARITY).to_dict()
    assert check(found, grouping=1)["high"] < 0.1 < truth
    assert (found["verdict"], doubts(found)) == ("inconclusive", ["probable_groups"])
    recorded = audit(frame, **ROLES | {"probability": None}, sensitive="sex", limits=PARITY).to_dict()
    assert (found["groupings"][0], recorded["verdict"]) == (recorded["groupings"][0], "pass")


def test_certain_probabilities_give_the_figures_of_recorded_groups():
    frame = people(own=0.3)[0].assign(good=labels(np.arange(5000) % 3 > 0), w=np.arange(5000) % 4 + 1)
    race = np.select([frame["p"] > 0.6, frame["p"] > 0.2, frame["p"] > 0], ["A", "B", "C"], "")
    frame = frame.assign(race=race, **{name: np.where(race == "", np.nan, race == name) for name in "ABC"})
    roles = ROLES | {"outcome": "good", "weight": "w", "probability": None}
    recorded = audit(frame, **roles, sensitive="race").to_dict()
    probable = audit(frame, **roles | {"probability": {"race": {name: name for name in "ABC"}}}).to_dict()
    assert rates(probable, "tpr") == [pytest.approx(rate) for rate in rates(recorded, "tpr")]
    for metric in ("equalized_odds", "impact_ratio", "adverse_ratio"):
        both = [span["value"] for span in check(probable, metric)["estimators"].values()]
        assert both == pytest.approx([check(recorded, metric)["value"]] * 2)


def test_monitoring_gives_the_same_estimates_alerts_on_them_and_never_passes():
    for own, verdict in ((0.5, "fail"), (0, "inconclusive")):
        frame = people(own=own)[0]
        log = monitor(frame, **ROLES, time="day", every="month", limits=PARITY).to_dict()
        audited = check(audit(frame, **ROLES, limits=PARITY).to_dict())["estimators"]
        assert check(log["whole"])["estimators"] == {
            name: pytest.approx(span) for name, span in audited.items()
        }
        assert (log["verdict"], log["breach"]) == (verdict, verdict == "fail")
    assert doubts(log) == ["probable_groups"]


def test_the_command_takes_the_ground_in_place_of_a_sensitive_column(fbd, tmp_path):
    people()[0].to_csv(file := tmp_path / "a.csv", index=False)
    flags = ["--probability", "race:Black=p", "--decision", "hired", "--favourable", "yes"]
    status, printed, said = fbd("audit", file, *flags, "--limit", "demographic_parity=0.2")
    assert (status, "linear" in printed, "known only as probabilities" in said) == (1, True, True)
    assert json.loads(fbd("audit", file, *flags, "--json")[1])["groupings"][0]["by"] == ["race"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"p": 85}, "from 0 to 1, but row 1"),
        ({"p": 0.7, "q": 0.7}, "add up to more than 1"),
        ({"q": np.nan}, "partly empty"),
        ({"p": 1, "q": 0}, "only one value"),
    ],
)
def test_what_is_no_probability_is_refused(change, words):
    with pytest.raises(ValueError, match=words):
        audit(
            people(50)[0].assign(**{"q": 0} | change), **ROLES | {"probability": {"r": {"A": "p", "B": "q"}}}
        )


def test_probabilities_that_tell_nobody_apart_give_no_gap():
    found = audit(people()[0].assign(p=0.3), **ROLES, limits=PARITY).to_dict()
    assert (found["verdict"], check(found)["reason_key"]) == ("not_computable", "audit.probabilities_alike")
