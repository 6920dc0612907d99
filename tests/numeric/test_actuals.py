import json

import numpy as np
import pandas as pd
import pytest

from experimenter.commands import audit as command
from experimenter.core import audit
from experimenter.core.reports.audits import report_of
from experimenter.core.stats.contrasts import Pairs
from experimenter.core.stats.heavy_tails import Sample
from experimenter.core.stats.intervals import TAIL
from fbd_engine.core.errors import InputError
from tests.numeric.books import ROLES, TAILS, book

LIMIT = {"actual_ratio": 0.8}


def audited(frame, limits=LIMIT, **more):
    return audit(frame, **ROLES | more, limits=limits).to_dict()


def doubts(result):
    return [doubt["key"] for doubt in result["doubts"]]


def test_a_book_with_loss_ratios_of_83_and_57_at_equal_premiums_fails(tmp_path, capsys):
    book().to_csv(tmp_path / "book.csv", index=False)
    flags = [str(tmp_path / "book.csv"), "--sensitive", "sex", "--value", "premium", "--json"]
    assert command.main([*flags, "--limit", "standardised_difference=0.2"]) == 0
    capsys.readouterr()
    assert command.main([*flags, "--actual", "claims", "--limit", "actual_ratio=0.8"]) == 1
    result = json.loads(capsys.readouterr().out)
    check = result["groupings"][0]["checks"][0]
    assert result["verdict"] == "fail"
    assert check["low"] < 0.57 / 0.83 < check["high"] < 0.8


def test_a_rightly_priced_book_passes():
    assert audited(book((0.7, 0.7)))["verdict"] == "pass"


def test_the_figures_are_those_of_plain_arithmetic():
    frame = book(sizes=(300, 500))
    result = audited(frame, {"error_ratio": 0.8})
    for group in result["groupings"][0]["groups"]:
        own = frame[frame.sex == group["values"]["sex"]]
        expected = {
            "actual_mean": own.claims.mean(),
            "actual_over_expected": own.claims.sum() / own.premium.sum(),
            "mean_error": (own.premium - own.claims).mean(),
            "mean_absolute_error": (own.premium - own.claims).abs().mean(),
        }
        assert {name: group["rates"][name]["value"] for name in expected} == pytest.approx(expected)
    errors = frame.premium - frame.claims
    by_group = errors.abs().groupby(frame.sex).mean()
    assert result["groupings"][0]["checks"][0]["value"] == pytest.approx(by_group.min() / by_group.max())
    assert result["overall"]["root_mean_squared_error"]["value"] == pytest.approx(np.sqrt((errors**2).mean()))


@pytest.mark.parametrize("tail", ["lognormal", "claims", "infinite variance"])
def test_intervals_cover_under_heavy_tails(tail):
    random, groups = np.random.default_rng(1), np.repeat([0, 1], (200, 1000))
    own, between = [], []
    for _ in range(300):
        tailed = Sample(groups, 2, None, None).ratio(TAILS[tail](random, len(groups)), np.ones(len(groups)))
        lows, highs = tailed.bounds()
        own.append((lows <= 1) & (highs >= 1))
        pairs = Pairs(tailed.means, ["a", "b"], np.zeros(2, bool))
        between.append((pairs.ratios_within(tailed.bounds).bounds(TAIL)[0] <= 0).all())
    assert np.mean(own, axis=0).min() >= 0.93
    assert np.mean(between) >= 0.93


def test_a_tail_that_barely_has_a_mean_withholds_the_pass():
    result = audited(book((0.7, 0.7), (20000, 20000), "barely a mean"), {"actual_ratio": 0.05})
    assert (result["verdict"], doubts(result)) == ("inconclusive", ["heavy_tail"])


def test_a_group_that_happens_to_have_no_claim_does_not_fail():
    frame = book((0.7, 0.7), (20000, 40), "claims")
    frame.loc[(frame.sex == "F") | (frame.index % 10 > 0), "claims"] = 0
    assert audited(frame)["verdict"] == "inconclusive"


def test_blanks_that_hide_the_gap_withhold_the_pass():
    frame = book(sizes=(10000, 10000))
    men = frame[frame.sex == "M"]
    frame.loc[men.index[men.claims > men.claims.quantile(0.92)], "claims"] = np.nan
    result = audited(frame)
    assert result["groupings"][0]["checks"][0]["low"] > 0.8
    assert (result["verdict"], doubts(result)) == ("inconclusive", ["blank_actuals"])


def test_values_copied_from_the_actual_ones_earn_no_pass():
    frame = book().assign(premium=lambda rows: rows.claims)
    assert doubts(audited(frame)) == ["could_not_fail"]
    assert audited(frame, {"error_ratio": 0.8})["verdict"] == "not_computable"


def test_repeating_the_rows_of_a_cluster_adds_no_certainty():
    frame = book(sizes=(300, 300)).rename_axis("holder").reset_index()
    once, often = (
        audited(rows, cluster="holder")["groupings"][0]["checks"][0]
        for rows in (frame, pd.concat([frame] * 5))
    )
    assert (often["low"], often["high"]) == pytest.approx((once["low"], once["high"]))


def test_sampling_weights_give_the_weighted_ratio():
    frame = book(sizes=(300, 300)).assign(stands_for=lambda rows: 1 + rows.index % 3)
    women = audited(frame, weight="stands_for")["groupings"][0]["groups"][0]
    own = frame[frame.sex == women["values"]["sex"]]
    expected = (own.claims @ own.stands_for) / (own.premium @ own.stands_for)
    assert women["rates"]["actual_over_expected"]["value"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda rows: rows.assign(claims=0), "audit.actuals_all_zero"),
        (lambda rows: rows.assign(claims=rows.claims - 400), "audit.negative_values"),
        (
            lambda rows: rows.assign(claims=rows.claims.where(rows.sex == "M")),
            "audit.too_few_with_values",
        ),
    ],
)
def test_a_ratio_without_meaning_is_not_computed(change, reason):
    check = audited(change(book(sizes=(200, 200))))["groupings"][0]["checks"][0]
    assert (check["verdict"], check["reason_key"]) == ("not_computable", reason)


def test_an_actual_value_is_refused_beside_decisions():
    with pytest.raises(InputError, match="goes with a value"):
        audit(book(sizes=(50, 50)).assign(ok="y"), sensitive=["sex"], decision="ok", actual="claims")


def test_accuracy_is_the_error_and_never_the_mean_premium():
    frame = book(sizes=(200, 200))
    assert "misses “claims” by" in report_of(audit(frame, **ROLES)._content).accuracy
    assert "accuracy was not tested" in report_of(audit(frame, **ROLES | {"actual": None})._content).accuracy


@pytest.mark.parametrize(
    ("metric", "lower_price_is_better", "expected"),
    [("actual_ratio", True, False), ("actual_ratio", False, True), ("error_ratio", False, True)],
)
def test_the_chart_is_shaded_from_the_group_that_fares_best(metric, lower_price_is_better, expected):
    roles = ROLES | {"lower_is_favourable": lower_price_is_better}
    report = report_of(audit(book(sizes=(200, 200)), **roles, limits={metric: 0.8})._content)
    assert f'"lower_is_better": {json.dumps(expected)}' in json.dumps(report.chart(report.featured))
