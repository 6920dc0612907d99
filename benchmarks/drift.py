"""How often a log in which nothing changes raises a drift alert within 26 weeks.

    python -m benchmarks.drift [--logs N]

It exits with 1 if that is more than 6 times in 100.
"""

import argparse
import sys

import numpy as np

from tests.monitoring.simulation import drift_alerts, steady_log


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--logs", type=int, default=50, help="for each size of week")
    logs, generator, shares = parser.parse_args().logs, np.random.default_rng(0), []
    for rows in (50, 500):
        alarmed = sum(bool(drift_alerts(steady_log(generator, 26, rows))) for _ in range(logs))
        print(f"{rows} rows a week: {alarmed} of {logs} logs raised a false alert", flush=True)
        shares.append(alarmed / logs)
    return int(max(shares) > 0.06)


if __name__ == "__main__":
    sys.exit(main())
