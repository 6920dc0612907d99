"""What a wider table costs: each command on 10 inputs, and on ten times as many.

    python benchmarks/columns.py [COMMAND...] [--rows N] [--columns N]

Times are CPU seconds, after a run to warm up. It exits with 1 if the wide table takes over 12 times as long.
"""

import argparse
import sys
import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from experimenter.core import audit, mitigate, monitor, profile
from synthetic.core import synthesize

WIDER, MOST = 10, 12
ROLES = {"sensitive": ["sex"], "outcome": "repaid", "favourable": ["yes"]}
LIMITS = {"demographic_parity": 0.1}
COMMANDS: dict[str, Callable[[pd.DataFrame], object]] = {
    "audit": lambda table: audit(table, **ROLES, decision="approved", limits=LIMITS).to_dict(),
    "profile": lambda table: profile(table, **ROLES).to_dict(),
    "monitor": lambda table: monitor(
        table, **ROLES, decision="approved", time="day", every="month"
    ).to_dict(),
    "synthesize": lambda table: synthesize(table, **ROLES).to_dict(),
    "mitigate": lambda table: mitigate(
        table.drop(columns=["approved", "day"]), **ROLES, limits=LIMITS
    ).to_dict(),
    "mitigate-logistic": lambda table: mitigate(
        table.drop(columns=["approved", "day"]), **ROLES, limits=LIMITS, learner="logistic"
    ).to_dict(),
}


def table(rows: int, columns: int) -> pd.DataFrame:
    """As text. A quarter of the inputs are labels, and a tenth stand in for sex."""
    random = np.random.default_rng(0)
    is_female, means = random.random(rows) < 0.5, random.normal(size=rows)
    cells = {
        "day": (np.datetime64("2025-01-01") + np.arange(rows) * 180 // rows).astype(str),
        "sex": np.where(is_female, "F", "M"),
        "repaid": np.where(means - 0.8 * is_female + random.logistic(size=rows) > 0, "yes", "no"),
        "approved": np.where(means + random.normal(size=rows) > 0, "yes", "no"),
    }
    for number in range(columns):
        drawn = random.normal(size=rows) + 0.5 * means + is_female * (number % 10 == 0)
        labels = np.array(list("abcde"))[np.digitize(drawn, [-1, -0.3, 0.3, 1])]
        cells[f"x{number}"] = labels if number % 4 == 3 else drawn.round(1)
    return pd.DataFrame(cells).astype("str")


def seconds(command: str, frame: pd.DataFrame) -> float:
    started = time.process_time()
    COMMANDS[command](frame)
    return time.process_time() - started


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", metavar="COMMAND", help=", ".join(COMMANDS))
    parser.add_argument("--rows", type=int, default=2000)
    parser.add_argument("--columns", type=int, default=10)
    options = parser.parse_args()
    frames = [table(options.rows, options.columns * times) for times in (1, WIDER)]
    ratios = []
    for command in options.commands or COMMANDS:
        _, narrow, wide = (seconds(command, frame) for frame in (table(300, 4), *frames))
        ratios.append(wide / narrow)
        print(f"{command:18} {narrow:6.2f} s {wide:6.2f} s {wide / narrow:5.1f} times", flush=True)
    return int(max(ratios) > MOST)


if __name__ == "__main__":
    sys.exit(main())
