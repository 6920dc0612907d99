"""Seeded logs of prices and of shortlists, for the tests and for benchmarks/monitor.py."""

import numpy as np
import pandas as pd

FIRST_DAY = np.datetime64("2025-01-06")
PRICES = {"sensitive": ["sex"], "value": "premium", "actual": "claims", "lower_is_favourable": True}
PLACES = {"sensitive": ["sex"], "rank": "place", "top_k": 5, "ranking": "vacancy"}


def prices(weeks=8, rows=500, seed=0, dearer=0.0, since=0, first_day=FIRST_DAY):
    """From the week ``since``, women pay ``dearer`` more for the same claims."""
    random, n = np.random.default_rng(seed), weeks * rows
    week, is_woman, power = np.arange(n) // rows, random.random(n) < 0.4, random.uniform(40, 160, n).round()
    risk = 200 + 3 * power
    return pd.DataFrame(
        {
            "policy": [f"P{seed}-{number}" for number in range(n)],
            "day": (np.datetime64(first_day) + 7 * week).astype(str),
            "sex": np.where(is_woman, "F", "M"),
            "power": power,
            "area": random.choice(["town", "country"], n),
            "premium": (risk * random.lognormal(0, 0.1, n) * (1 + dearer * is_woman * (week >= since))).round(
                2
            ),
            "claims": (0.7 * risk * random.lognormal(-0.32, 0.8, n)).round(2),
        }
    )


def shortlists(weeks=8, lists=20, size=20, seed=0, penalty=0.0, moods=0.0, first_day=FIRST_DAY):
    """Women's scores are ``penalty`` lower, and in each list differ further, with the spread ``moods``."""
    random, count = np.random.default_rng(seed), weeks * lists
    vacancy = np.repeat(np.arange(count), size)
    is_woman, years = random.random(count * size) < 0.45, random.integers(0, 20, count * size)
    score = years / 8 + random.normal(size=count * size)
    score -= is_woman * (penalty + moods * random.normal(size=count)[vacancy])
    return pd.DataFrame(
        {
            "application": [f"A{seed}-{number}" for number in range(count * size)],
            "day": (np.datetime64(first_day) + 7 * (vacancy // lists)).astype(str),
            "vacancy": [f"V{seed}-{number}" for number in vacancy],
            "sex": np.where(is_woman, "F", "M"),
            "years": years,
            "place": pd.Series(-score).groupby(vacancy).rank().astype(int),
        }
    )
