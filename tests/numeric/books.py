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
