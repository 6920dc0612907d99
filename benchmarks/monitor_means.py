"""False and missed alerts on numbers and rankings, by simulation: python -m benchmarks.monitor_means"""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np

from tests.monitoring.measured_years import policies, values, year_of_lists, year_of_numbers

Year = Callable[[np.random.Generator], tuple[float, str]]
#: The standard deviation of the lognormal values.
_SD = float(np.sqrt(np.e - 1))


def _numbers(draw: object, **limits: float) -> Year:
    return partial(year_of_numbers, draw=draw, limits=limits)


def _lists(lists: int, limit: float, **ranker: float) -> Year:
    return partial(year_of_lists, limits={"top_k_ratio": limit}, lists=lists, **ranker)


AT_THE_LIMIT = {
    "very skewed values, no gap allowed": _numbers(values("very skewed"), mean_difference=0),
    "lognormal values, 0.2 SD": _numbers(values("lognormal", 0.2 * _SD), standardised_difference=0.2),
    "rare claims, 0.8": _numbers(policies("claims", 0.8), actual_ratio=0.8),
    "rare claims, one group's three times as large, 0.8": _numbers(
        policies("claims", 0.8, times=3), actual_ratio=0.8
    ),
    "claims of infinite variance, 0.8": _numbers(policies("infinite variance", 0.8), actual_ratio=0.8),
    "one list a week, each leaning its own way, no gap allowed": _lists(1, 1, moods=1),
    "five such lists a week": _lists(5, 1, moods=1),
}
BEYOND_IT = {
    "lognormal values, 0.25 SD against 0": _numbers(values("lognormal", 0.25 * _SD), mean_difference=0),
    "the same from week 27": _numbers(values("lognormal", 0.25 * _SD, since=26), mean_difference=0),
    "lognormal claims, 0.69 against 0.8": _numbers(policies("lognormal", 0.57 / 0.83), actual_ratio=0.8),
    "rare claims, 0.69 against 0.8": _numbers(policies("claims", 0.57 / 0.83), actual_ratio=0.8),
    "the same with 10,000 policies a week": _numbers(
        policies("claims", 0.57 / 0.83, people=10_000), actual_ratio=0.8
    ),
    "five lists a week, about 0.6 against 0.8": _lists(5, 0.8, penalty=0.5),
}


def report(name: str, year: Year, years: int) -> None:
    random = np.random.default_rng(0)
    weeks, verdicts = zip(*(year(random) for _ in range(years)), strict=True)
    alerted, passed = np.isfinite(weeks).mean(), np.mean([verdict == "pass" for verdict in verdicts])
    print(f"  {name}: {alerted:.1%} alert, median week {np.median(weeks):g}; {passed:.1%} pass", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--years", type=int, default=60, help="for each line at the limit, and a third beyond it"
    )
    years = parser.parse_args().years
    for title, cases, count in (("At the limit", AT_THE_LIMIT, years), ("Beyond it", BEYOND_IT, years // 3)):
        print(f"{title}, {count} years each")
        for name, year in cases.items():
            report(name, year, count)
