"""Seeded histories of two groups' weekly decisions, for the tests and for benchmarks/monitor.py."""

import numpy as np
import pandas as pd

from experimenter.core import monitor
from experimenter.core.stats.intervals import TAIL, Estimates
from experimenter.core.stats.judging import judge
from experimenter.core.stats.rate_gaps import GroupRates, rate_gap
from experimenter.core.stats.sequential import Claim, SequentialTest
from fbd_engine.core.metrics import METRICS

LIMIT = 0.1


def draw(generator, gaps, rows=2000):
    """Each week's counts, for true rates that lie ``gap`` apart around a half."""
    for gap in gaps:
        first = generator.binomial(rows, 0.5)
        n = np.array([first, rows - first])
        yield Estimates(generator.binomial(n, [0.5 + gap / 2, 0.5 - gap / 2]), n)


def claims(counts):
    return [Claim("gap", ["a", "b"], counts, "difference", LIMIT)]


def first_alert(weeks):
    """The week, counted from 1, of the first alert. None if there is none."""
    evidence = SequentialTest()
    return next((week for week, counts in enumerate(weeks, 1) if evidence.weigh(claims(counts), week)), None)


def first_alert_on_harm(generator, usual, times, weeks=52):
    """Under a limit of 1.25, where 600 people a week are harmed ``times`` as often as 1,400 others."""
    evidence, n = SequentialTest(), np.array([600, 1400])
    for week in range(1, weeks + 1):
        counts = Estimates(generator.binomial(n, [usual * times, usual]), n)
        if evidence.weigh([Claim("harm", ["a", "b"], counts, "multiple", 1.25)], week):
            return week
    return None


def any_week_fails_alone(weeks):
    """What auditing each week separately would conclude."""
    small, metric = np.zeros(2, dtype=bool), METRICS["demographic_parity"]
    compared = ([GroupRates("selection_rate", None, counts, small)] for counts in weeks)
    return any(
        judge(rate_gap(metric, each, small=small, names=["a", "b"], tail=TAIL), LIMIT).verdict == "fail"
        for each in compared
    )


DRIFT_ROLES = {"sensitive": ["sex"], "decision": "approved", "favourable_decision": ["yes"]}


def steady_log(generator, weeks, rows):
    """Nothing in it changes. It has a long tail, columns that are mostly or always zero, and a rare label."""
    n = weeks * rows
    return pd.DataFrame(
        {
            "day": np.datetime64("2025-01-06") + np.arange(n) // rows * 7,
            "sex": generator.choice(["F", "M"], n),
            "approved": generator.choice(["yes", "no"], n),
            "income": generator.lognormal(10, 1, n).round(),
            "arrears": (generator.random(n) < 0.08) * generator.lognormal(5, 0.5, n).round(),
            "late": generator.poisson(0.1, n),
            "defaults": 0,
            "channel": generator.choice(["web", "branch"], n),
            "product": generator.choice(["loan", "card", "lease"], n, p=[0.6, 0.398, 0.002]),
        }
    )


def watched(frame, **options):
    return monitor(frame, time="day", every="week", **DRIFT_ROLES, **options)


def drift_alerts(frame):
    """Each new one's week, counted from 0, and its finding."""
    return [
        (week, alert["message"])
        for week, period in enumerate(watched(frame).to_dict()["periods"])
        for alert in period["alerts"]
        if alert["kind"] == "drift" and not alert["repeat"]
    ]
