"""Drift among few cases, and checks that cannot run."""

import numpy as np
import pytest
from scipy.stats import fisher_exact

from experimenter.core.monitoring import tails
from experimenter.core.monitoring.baseline import TAILS, Baseline, measure
from experimenter.core.monitoring.drift import unchecked
from experimenter.core.observations.decisions import prepare
from experimenter.core.observations.roles import Roles
from tests.monitoring.simulation import DRIFT_ROLES, drift_alerts, steady_log, watched

LATE = slice(2000, None)


def every(frame, column, step, value):
    frame.loc[frame.index[LATE][::step], column] = value


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda frame: every(frame, "income", 30, 9_999_999), "“income” have changed: 3.5% are above"),
        (lambda frame: every(frame, "income", 30, -1), "“income” have changed: 3.4% are below"),
        (lambda frame: every(frame, "channel", 30, "fax"), "3.4% have a value that did not occur"),
        (lambda frame: every(frame, "defaults", 20, 1), "5.0% are above 0, against 0.0%"),
        (lambda frame: frame.update(frame["arrears"][LATE] * 50), "“arrears” have changed"),
    ],
)
def test_a_change_among_few_cases_is_drift_and_is_told_once(change, said):
    frame = steady_log(np.random.default_rng(0), weeks=4, rows=1000)
    change(frame)
    [(week, finding)] = drift_alerts(frame)
    assert week == 2 and said in finding, finding


def test_unchanged_data_raises_no_alert():
    """benchmarks/drift.py tries many more."""
    random = np.random.default_rng(1)
    assert [drift_alerts(steady_log(random, weeks=8, rows=rows)) for rows in (60, 300, 3000)] == [[]] * 3


@pytest.mark.parametrize(("before", "now"), [(0, 9), (0, 5), (40, 2), (40, 5), (10, 15), (10, 25)])
def test_a_tail_is_beyond_chance_exactly_when_fisher_s_test_says_so(before, now):
    tail = tails.Tail("above", 0, (before, 900), (now, 400))
    table = [[before, 900 - before], [now, 400 - now]]
    p = min(fisher_exact(table, alternative=side).pvalue for side in ("less", "greater"))
    assert (tail.distance > tail.chance(0.001)) == (p <= 0.001)


def test_a_check_that_cannot_run_says_why():
    frame = steady_log(np.random.default_rng(0), weeks=3, rows=200)
    frame["street"] = [f"street {each % 100}" for each in range(len(frame))]
    assert "Drift cannot be checked in “street”" in " ".join(
        watched(frame, inputs=["street"]).to_dict()["warnings"]
    )
    assert "“street”" in str(watched(frame))
    assert "drift was not checked" in " ".join(watched(frame.head(200)).to_dict()["warnings"])
    assert "too few rows so far" in " ".join(watched(frame.head(404)).to_dict()["warnings"])


def test_a_baseline_with_no_range_counts_as_it_did_and_says_what_it_cannot_see():
    frame, roles = steady_log(np.random.default_rng(0), weeks=1, rows=200), Roles.of(DRIFT_ROLES)
    cases = prepare(frame, roles)
    stored = measure(frame, cases, roles, ["income", "defaults"]).stored()
    for name, feature in stored["features"].items():
        feature.pop("marks", None)
        stored["histograms"][name].pop(TAILS, None)
    old = Baseline.model_validate(stored)
    live = old.count(old.binned(frame, cases.attributes, cases.decision, None, []), cases.attributes, None)
    assert live == stored["histograms"]
    assert [str(note)[:22] for note in unchecked(old, live, [])] == ["A rise in “defaults” c"]
