"""Sampling weights give the population's rates, and no more certainty than the rows have."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from fairlearn.metrics import MetricFrame, true_positive_rate
from statsmodels.stats.proportion import proportion_confint

from experimenter.core import audit, monitor
from experimenter.core.observations.decisions import UNKNOWN, Decisions
from experimenter.core.outputs.decision import DecisionEstimator
from experimenter.core.stats.intervals import TAIL, difference_floor
from experimenter.core.stats.means import means
from experimenter.core.stats.sequential import Claim, SequentialTest
from experimenter.core.tables.values import Coded
from tests.sources.tables import HIRED, PARITY, applicants, check, doubts, labels, rates

JUDGED = HIRED | {"outcome": "good"}
MONTHLY = {"time": "day", "every": "month"}


def population(size=20_000, seed=0, hired=(0.55, 0.75)):
    """Of the good candidates, these shares of women and of men are hired."""
    random = np.random.default_rng(seed)
    is_man, good = random.random(size) < 0.5, random.random(size) < 0.6
    is_hired = random.random(size) < np.where(good, np.where(is_man, hired[1], hired[0]), 0.2)
    sex, day = np.where(is_man, "M", "F"), np.where(np.arange(size) % 2, "2026-01-05", "2026-02-02")
    return pd.DataFrame({"day": day, "sex": sex, "good": labels(good), "hired": labels(is_hired)})


def followed_up(frame, side, share, seed=1):
    """The outcomes after that decision are known only for a random share."""
    drawn_from = frame["hired"] == side
    unpicked = drawn_from & (np.random.default_rng(seed).random(len(frame)) >= share)
    weight = np.where(unpicked, np.nan, np.where(drawn_from, 1 / share, 1))
    return frame.assign(good=frame["good"].mask(unpicked, ""), w=weight)


def test_rates_match_fairlearn_and_intervals_the_smaller_of_two_effective_sizes():
    frame = population(2000)
    frame["w"] = np.random.default_rng(1).lognormal(size=2000) * np.where(frame["hired"] == "yes", 1, 3)
    found = audit(frame, **JUDGED, weight="w").to_dict()
    theirs = MetricFrame(
        metrics=true_positive_rate,
        y_true=frame["good"] == "yes",
        y_pred=frame["hired"] == "yes",
        sensitive_features=frame["sex"],
        sample_params={"sample_weight": frame["w"]},
    )
    assert [rate["value"] for rate in rates(found, "tpr")] == pytest.approx(theirs.by_group.tolist())
    for rate, (_sex, rows) in zip(rates(found), frame.groupby("sex"), strict=True):
        fit = sm.WLS((rows["hired"] == "yes") * 1.0, np.ones(len(rows)), rows["w"]).fit(cov_type="HC0")
        share = fit.params.iloc[0]
        size = min(rows["w"].sum() ** 2 / (rows["w"] ** 2).sum(), share * (1 - share) / fit.bse.iloc[0] ** 2)
        bounds = proportion_confint(share * size, size, method="wilson")
        assert (rate["value"], rate["low"], rate["high"], rate["n"]) == pytest.approx(
            (share, *bounds, len(rows))
        )


@pytest.mark.parametrize("weight", [0.001, 1, 5000])
def test_equal_weights_of_any_size_change_no_figure(weight):
    frame = population(600).assign(w=weight, office=["a", "a", "b"] * 200, points=np.arange(600) % 11)
    for roles in (JUDGED | {"given": "office"}, {"sensitive": "sex", "value": "points"}):
        plain, weighted = (audit(frame, **roles, weight=name).to_dict() for name in (None, "w"))
        for one, other in zip(*(each["groupings"][0]["checks"] for each in (plain, weighted)), strict=True):
            ends = ("metric", "value", "low", "high")
            assert [other[end] for end in ends] == pytest.approx([one[end] for end in ends])


def cases(is_man, decision, outcome, weights):
    groups = {"sex": Coded(is_man.astype(int), [*map(str, range(int(is_man.max()) + 1)), None])}
    return Decisions(attributes=groups, warnings=[], decision=decision, outcome=outcome, sampling=weights)


def covers(rows, metric, rate, truth):
    """Whether the intervals hold the first group's rate, and the gap."""
    estimator = DecisionEstimator(rows, 1)
    figure, gap = estimator.singles[0].figures(rate)[0], estimator.gap(metric, ("sex",), 0.025).everyone
    return figure.low <= truth[0] <= figure.high, gap.low <= abs(truth[0] - truth[1]) <= gap.high


@pytest.mark.parametrize(
    ("size", "shares", "spread", "oversampled"),
    [
        (60, (0.3, 0.4), 1, 1),
        (400, (0.3, 0.3), 1.2, 1),
        (600, (0.02, 0.06), 0.5, 8),
        (400, (0.3, 0.5), 0.5, 0.15),
    ],
)
def test_weighted_intervals_cover_at_least_93_percent(size, shares, spread, oversampled):
    """Each of 4,000 samples is a group of one table, and is compared with its neighbour."""
    random, truth = np.random.default_rng(0), np.tile(shares, 2000)
    group = np.repeat(np.arange(4000), size // 2)
    odds = oversampled * truth[group] / (1 - truth[group])
    hired = random.random(len(group)) < odds / (1 + odds)
    weights = random.lognormal(sigma=spread, size=len(group)) / np.where(hired, oversampled, 1)
    rows = cases(group, hired.astype(np.int8), np.full(len(group), UNKNOWN), weights)
    found = DecisionEstimator(rows, 1).singles[0].estimates("selection_rate")
    low, high = found.bounds()
    women, men = (found[np.arange(start, 4000, 2)] for start in (0, 1))
    least, most = (
        difference_floor(men, women, TAIL).diagonal(),
        -difference_floor(women, men, TAIL).diagonal(),
    )
    gap = shares[1] - shares[0]
    assert np.mean((low <= truth) & (truth <= high)) >= 0.93
    assert np.mean((least <= gap) & (gap <= most)) >= 0.93


@pytest.mark.parametrize(("side", "share"), [(0, 0.01), (0, 0.1), (1, 0.03)])
def test_a_random_sample_of_one_decision_covers_the_error_rates(side, share):
    frame, random, hits = population(3000), np.random.default_rng(0), []
    is_man, good, hired = (np.asarray(frame[name].isin(["M", "yes"])) for name in ("sex", "good", "hired"))
    truth = [hired[good & (is_man == group)].mean() for group in (False, True)]
    for _ in range(200):
        unpicked = (hired == side) & (random.random(3000) >= share)
        weights = np.where(unpicked, 0, np.where(hired == side, 1 / share, 1))
        rows = cases(is_man, hired.astype(np.int8), np.where(unpicked, UNKNOWN, good), weights)
        hits.append(covers(rows, "equal_opportunity", "tpr", truth))
    assert np.mean(hits, axis=0).min() >= 0.93


def test_weighted_means_match_statsmodels_and_cover_at_least_93_percent():
    random, hits = np.random.default_rng(0), []
    for _ in range(300):
        value = random.normal(size=200)
        # High values are sampled less often, which moves the population's mean to 0.3.
        weights = np.exp(0.3 * value) * random.lognormal(sigma=0.6, size=200)
        mean = means(value, np.zeros(200, int), 1, None, weights=weights).known()[0]
        hits.append(mean.low <= 0.3 <= mean.high)
    assert np.mean(hits) >= 0.93
    frame = pd.DataFrame({"sex": ["F", "M"] * 100, "pay": value, "w": weights})
    fit = sm.WLS(value, sm.add_constant(np.arange(200) % 2), weights).fit(cov_type="HC2")
    gap = check(audit(frame, sensitive="sex", value="pay", weight="w").to_dict(), "mean_difference")
    assert gap["value"] == pytest.approx(abs(fit.params[1]))
    assert 1.96 <= (gap["high"] - gap["value"]) / fit.bse[1] < 2.4


@pytest.mark.parametrize("side", ["no", "yes"])
def test_a_weighted_sample_restores_the_error_rates_in_audits_and_monitoring(side):
    everyone, limits = population(hired=(0.45, 0.8)), {"equal_opportunity": 0.1}
    frame, truth = followed_up(everyone, side, 0.1), audit(everyone, **JUDGED).to_dict()
    assert doubts(audit(frame, **JUDGED, limits=limits).to_dict()) == ["selective_outcomes"]
    listed, only_sampled = (
        audit(rows, **JUDGED, weight="w", limits=limits).to_dict() for rows in (frame, frame.dropna())
    )
    log = monitor(frame, **JUDGED, **MONTHLY, weight="w", limits=limits).to_dict()
    gap = check(listed, "equal_opportunity")
    assert gap["low"] < check(truth, "equal_opportunity")["value"] < gap["high"]
    assert (listed["verdict"], log["breach"], rates(listed)) == ("fail", True, rates(truth))
    for other in (only_sampled, log["whole"]):
        ends = [check(other, "equal_opportunity")[end] for end in ("value", "high")]
        assert ends == pytest.approx([gap["value"], gap["high"]])
    fair = followed_up(population(hired=(0.7, 0.7)), side, 0.2)
    assert audit(fair, **JUDGED, weight="w", limits=limits).to_dict()["verdict"] == "pass"


@pytest.mark.parametrize(
    ("mistake", "key"),
    [
        (lambda rows: rows["w"].clip(upper=1), "audit.weights_do_not_add_up"),
        (lambda rows: rows["w"].fillna(1), "audit.counted_twice"),
        (lambda rows: rows["w"].fillna(1).mask(np.arange(len(rows)) % 10 == 0), "audit.rows_without_weight"),
    ],
)
def test_weights_that_cannot_be_right_earn_no_pass(mistake, key):
    frame = followed_up(population(hired=(0.7, 0.7)), "no", 0.2)
    found = audit(frame.assign(w=mistake(frame)), **JUDGED, weight="w", limits=PARITY).to_dict()
    assert (found["verdict"], found["doubts"][0]["message_key"]) == ("inconclusive", key)


def test_weights_from_a_survey_do_not_hide_those_who_did_not_answer():
    frame = applicants(8000, women=0.3)
    silent = ((frame["sex"] == "F") & (np.arange(8000) // 2 % 100 >= 60)) | (np.arange(8000) < 2)
    survey = frame.loc[~silent, ["applicant", "sex"]].assign(w=1.2)
    roles = HIRED | {"join": survey, "on": "applicant", "weight": "w", "limits": PARITY}
    found = audit(frame.drop(columns="sex"), **roles).to_dict()
    assert (check(found)["high"] < 0.1, found["verdict"], doubts(found)) == (
        True,
        "inconclusive",
        ["weights"],
    )
    assert found["rows"]["excluded"] == {"no weight": 1602}


def test_a_sample_of_nobody_leaves_the_outcomes_selective():
    frame = followed_up(population(), "no", 1e-12)
    found = audit(frame, **JUDGED, weight="w", limits={"equal_opportunity": 0.1}).to_dict()
    assert doubts(found) == ["selective_outcomes"]


@pytest.mark.parametrize(
    ("name", "kept", "key"),
    [
        ("fnlwgt", ["applicant"], "audit.named_like_weight"),
        ("factor", ["office"], "audit.counts_not_summed"),
        ("factor", ["applicant"], "audit.counts_of_persons"),
    ],
)
def test_weights_given_as_counts_earn_no_pass(name, kept, key):
    frame = applicants(200)[["day", "sex", "hired", *kept]].assign(**{name: 300})
    for found in (
        audit(frame, **HIRED, count=name, limits=PARITY).to_dict(),
        monitor(frame, **HIRED, **MONTHLY, count=name, limits=PARITY).to_dict(),
    ):
        assert (found["verdict"], found["doubts"][0]["message_key"]) == ("inconclusive", key)
    summed = frame.groupby(["sex", "hired"], as_index=False).agg(people=(name, "sum"))
    assert audit(summed, **HIRED, count="people", limits=PARITY).to_dict()["verdict"] == "pass"


def test_a_count_and_a_weight_together_are_that_many_sampled_rows():
    frame = population(1000).assign(w=np.arange(1000) % 3 + 1)
    counted = frame.value_counts().reset_index()
    one, other = audit(frame, **JUDGED, weight="w"), audit(counted, **JUDGED, weight="w", count="count")
    assert check(other.to_dict())["high"] == pytest.approx(check(one.to_dict())["high"])


def test_weighted_monitoring_rarely_alerts_on_a_gap_that_is_at_its_limit():
    random, alerts, is_man = np.random.default_rng(0), 0, np.arange(200) % 2 == 1
    empty = cases(is_man, None, np.full(200, UNKNOWN), None)
    for _ in range(40):
        test, broken = SequentialTest(), False
        for week in range(1, 21):
            # Refusals are sampled one in ten, from rates of 40% and 50%.
            hired = random.random(200) < np.where(is_man, 0.5 / 0.55, 0.4 / 0.46)
            rows = replace(empty, decision=hired.astype(np.int8), sampling=np.where(hired, 1.0, 10))
            estimates = DecisionEstimator(rows, 1).singles[0].estimates("selection_rate")
            broken |= bool(test.weigh([Claim("", ["F", "M"], estimates, "difference", 0.1)], week))
        alerts += broken
    assert alerts <= 2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (HIRED | {"weight": "bad"}, "cannot be negative.* row 2"),
        (HIRED | {"weight": "none"}, "No row has both a result and a weight"),
        (HIRED | {"weight": "w", "search": True}, "search for subgroups cannot use a sampling weight"),
        (
            {"sensitive": "sex", "value": "bad", "weight": "w", "given": "office"},
            "cannot be used with “given”",
        ),
    ],
)
def test_weights_are_refused_where_they_cannot_be_used(options, words):
    with pytest.raises(ValueError, match=words):
        audit(applicants(100).assign(w=2, none=0, bad=[1, -1] * 50), **options)
