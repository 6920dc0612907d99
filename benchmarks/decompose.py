"""How long splitting a gap takes, and how often its intervals hold the true parts.

python -m benchmarks.decompose speed ADULT.DATA ADULT.TEST
python -m benchmarks.decompose coverage [REPEATS]
"""

import sys
import time

import pandas as pd

from experimenter.core import decompose
from tests.causes.worlds import PARTS, World, coverage

COLUMNS = [
    *("age", "workclass", "fnlwgt", "education", "education-num", "marital-status", "occupation"),
    *("relationship", "race", "sex", "capital-gain", "capital-loss", "hours", "country", "income"),
]
WORLDS = {
    "linear": (World(), 2000),
    "curved": (World(shape="curved"), 2000),
    "a fixed cutoff": (World(shape="cutoff"), 2000),
    "a group of about 60": (World(share=0.06), 1000),
    "thin overlap": (World(skill=-1.3), 2000),
}


def speed(*paths: str) -> None:
    adult = pd.concat(pd.read_csv(path, names=COLUMNS, skipinitialspace=True, comment="|") for path in paths)
    adult["income"] = adult["income"].str.rstrip(".")

    def seconds(rows: int) -> float:
        frame = adult.sample(rows, replace=rows > len(adult), random_state=0)
        start = time.process_time()
        result = decompose(
            frame,
            sensitive=["sex"],
            outcome="income",
            favourable=[">50K"],
            background=["age", "race", "country"],
            through=["workclass", "occupation", "hours", "capital-gain", "capital-loss"],
            justified=["education"],
        )
        assert result.to_dict()["effects"][0]["direct"]["value"] is not None
        return time.process_time() - start

    seconds(5000)
    print("    rows  CPU seconds  for each 10,000 rows")
    for rows in (len(adult) // 4, len(adult) // 2, len(adult), 2 * len(adult), 4 * len(adult)):
        taken = seconds(rows)
        print(f"{rows:8,}  {taken:11.1f}  {taken / rows * 10_000:.2f}")


def covered(repeats: str = "200") -> None:
    print(f"{'':20}", *(f"{part:>11}" for part in PARTS), " computable")
    for name, (world, rows) in WORLDS.items():
        found = coverage(world, rows, int(repeats))
        print(
            f"{name:20}",
            *(f"{found[part][0]:11.1%}" for part in PARTS),
            f"{found['direct'][1]:11}",
            flush=True,
        )


if __name__ == "__main__":
    {"speed": speed, "coverage": covered}[sys.argv[1]](*sys.argv[2:])  # type: ignore[operator]
