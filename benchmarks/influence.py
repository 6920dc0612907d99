"""How long ranking the training rows takes, and how well it finds labels that were changed.

    python benchmarks/influence.py ADULT.DATA

Times are CPU seconds. It exits with 1 if Adult takes 30 seconds, or the time for each row grows by half.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

from experimenter.core import influence
from experimenter.core.observations.roles import Roles
from experimenter.core.training import recipes
from experimenter.core.training.design import Experiment
from experimenter.core.training.studies import Study

SETTINGS = recipes.recipes()["adult"]["settings"]
COLUMNS = {name: SETTINGS[name] for name in ("sensitive", "outcome", "favourable", "inputs")}


def seconds(adult: pd.DataFrame, rows: int) -> float:
    frame, started = adult.sample(rows, replace=rows > len(adult), random_state=0), time.process_time()
    influence(frame, **COLUMNS, learner="boosting")
    return time.process_time() - started


def relabelled(adult: pd.DataFrame, learner: str) -> dict[str, float]:
    """Half of the high-earning women in 70% of the rows are relabelled. The other rows test."""
    adult, random = adult.sample(frac=1, random_state=0), np.random.default_rng(0)
    test, frame = adult[: int(0.3 * len(adult))], adult[int(0.3 * len(adult)) :].reset_index(drop=True)
    women = np.flatnonzero((frame["sex"] == "Female") & (frame["income"] == ">50K"))
    wrong = random.choice(women, len(women) // 2, replace=False)
    frame.loc[wrong, "income"] = "<=50K"
    top = influence(frame, **COLUMNS, learner=learner).rows()["row"].head(len(wrong)) - 1
    figures = {"relabelled among the top": top.isin(wrong).mean()}
    experiment = Experiment(Roles.of(SETTINGS), SETTINGS["inputs"], {}, "equalized_odds", learner)
    for name, rows in (("random", random.choice(len(frame), len(wrong), replace=False)), ("top", top)):
        decisions = Study(frame.drop(index=rows), experiment, 0).task.baseline.predict(test).decisions
        right = pd.Series(decisions == (test["income"] == ">50K"))
        figures[f"worst group without {name} rows"] = (
            right.groupby([test["sex"], test["income"]]).mean().min()
        )
    return figures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adult", type=Path)
    adult = recipes.cleaned("adult", parser.parse_args().adult)
    print(pd.DataFrame({name: relabelled(adult, name) for name in ("logistic", "boosting")}).round(3))
    taken = {rows: seconds(adult, rows) for rows in (len(adult) // 4, len(adult), 4 * len(adult))}
    print("    rows  CPU seconds  for each 10,000 rows")
    for rows, time_taken in taken.items():
        print(f"{rows:8,}  {time_taken:11.1f}  {time_taken / rows * 10_000:.2f}")
    return int(taken[len(adult)] >= 30 or taken[4 * len(adult)] > 6 * taken[len(adult)])


if __name__ == "__main__":
    sys.exit(main())
