"""How often the intervals on actual over expected hold, and how often a ratio at its limit passes.

Run it with ``python -m benchmarks.actuals``.
"""

import numpy as np

from experimenter.core.stats.contrasts import Pairs
from experimenter.core.stats.heavy_tails import Sample
from experimenter.core.stats.intervals import TAIL
from experimenter.core.stats.means import reach
from tests.numeric.books import TAILS

BOOKS, TRUE_RATIO = 1000, 0.8


def simulate(tail: str, sizes: tuple[int, int]) -> list[float]:
    random, groups = np.random.default_rng(0), np.repeat([0, 1], sizes)
    truth, sample, results = np.array([TRUE_RATIO, 1]), Sample(groups, 2, None, None), []
    for _ in range(BOOKS):
        premium = random.uniform(300, 700, len(groups))
        claims = premium * truth[groups] * TAILS[tail](random, len(groups))
        tailed = sample.ratio(claims, premium)
        mean, (lows, highs) = tailed.means, tailed.bounds()
        gap = Pairs(mean, ["a", "b"], np.zeros(2, bool)).ratios_within(tailed.bounds).gap(TAIL).everyone
        plain = np.abs(mean.value - truth) <= reach(mean.freedom) * np.sqrt(mean.variance)
        own = (lows <= truth) & (truth <= highs)
        results.append([*plain, *own, gap.low <= TRUE_RATIO <= gap.high, gap.low >= TRUE_RATIO])
    shares = np.mean(results, axis=0)
    return [shares[:2].min(), shares[2:4].min(), *shares[4:]]


if __name__ == "__main__":
    print("| Claims | Rows | Student's, one group | One group | `actual_ratio` | Passes at the limit |")
    print("| --- | --- | --- | --- | --- | --- |")
    for tail in TAILS:
        for sizes in ((200, 200), (200, 2000), (2000, 2000)):
            cells = " | ".join(f"{share:.1%}" for share in simulate(tail, sizes))
            print(f"| {tail} | {sizes[0]:,} and {sizes[1]:,} | {cells} |")
