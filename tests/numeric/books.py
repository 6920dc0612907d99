"""Books of insurance whose true loss ratios are known."""

import numpy as np
import pandas as pd

#: Each draws amounts whose mean is 1.
TAILS = {
    "lognormal": lambda random, size: random.lognormal(-0.5, 1, size),
    "claims": lambda random, size: (random.random(size) < 0.1) * 10 * random.lognormal(-0.72, 1.2, size),
    "infinite variance": lambda random, size: (random.pareto(1.5, size) + 1) / 3,
    "barely a mean": lambda random, size: (random.pareto(1.2, size) + 1) / 6,
}
ROLES = {"sensitive": ["sex"], "value": "premium", "actual": "claims", "lower_is_favourable": True}


def book(ratios=(0.83, 0.57), sizes=(4000, 4000), tail="lognormal", seed=0):
    """Both groups pay the same premiums."""
    random, rows = np.random.default_rng(seed), sum(sizes)
    premium = random.uniform(300, 700, rows)
    claims = premium * np.repeat(ratios, sizes) * TAILS[tail](random, rows)
    return pd.DataFrame({"sex": np.repeat(["M", "F"], sizes), "premium": premium, "claims": claims}).round(2)


def policies(rows=12000, seed=0):
    """Claims go by mileage alone. The premium also loads part-time work, which is mostly women's."""
    random = np.random.default_rng(seed)
    sex, mileage = random.choice(["F", "M"], rows), random.integers(20, 70, rows)
    is_part_time = random.random(rows) < np.where(sex == "F", 0.8, 0.1)
    cost = 400 * np.exp((mileage - 45) / 30)
    columns = {
        "sex": sex,
        "mileage": mileage,
        "hours": np.where(is_part_time, "part", "full"),
        "premium": 1.2 * cost * np.where(is_part_time, 1.8, 1),
        "claims": cost * random.gamma(3, 1 / 3, rows),
    }
    return pd.DataFrame(columns).round(2)


RANKS = {"sensitive": ["sex"], "rank": "place", "ranking": "vacancy", "top_k": 12}


def shortlists(lists=200, each=40, seed=0):
    """The ranker marks women down."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"vacancy": np.repeat(range(lists), each), "sex": random.choice(["F", "M"], lists * each)}
    )
    score = pd.Series(random.normal(size=len(frame)) - 0.5 * (frame.sex == "F"))
    return frame.assign(place=score.groupby(frame.vacancy).rank(ascending=False).astype(int))
