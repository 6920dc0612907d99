"""Correcting a frozen booster without the attribute, beside OxonFair, in one run.

    pip install oxonfair
    python benchmarks/correct.py ADULT.DATA

On each split of Adult, 40% of the rows train the booster, 30% are for the correction, and 30% test. We get
only those 30%, with the booster's scores. The peer tunes on them too, and its guesser of the group learns on
the booster's rows. Both get the same limit. Times are CPU seconds, from the table to a fitted correction,
after a first fit that is not timed. It exits with 1 if a target is missed.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from fairlearn import metrics
from oxonfair import FairPredictor, group_metrics
from sklearn.ensemble import HistGradientBoostingClassifier

from experimenter.core.models.encoding import Encoder
from experimenter.core.observations.roles import Roles
from experimenter.core.training import catalogue, recipes
from experimenter.core.training.design import Experiment
from experimenter.core.training.studies import Study

SEEDS = range(5)
#: By metric: the limit, the peer's name for it, and Fairlearn's function that judges both.
LIMITS = {
    "demographic_parity": (0.02, group_metrics.demographic_parity, metrics.demographic_parity_difference),
    "equalized_odds": (0.05, group_metrics.equalized_odds_max, metrics.equalized_odds_difference),
}
INPUTS = recipes.recipes()["adult"]["settings"]["inputs"]
ROLES = Roles(["sex"], "income", [">50K"], score="score", cutoff=0.5)


def good(rows: pd.DataFrame) -> np.ndarray:
    return (rows["income"] == ">50K").to_numpy(int)


class Split:
    def __init__(self, frame: pd.DataFrame, seed: int) -> None:
        frame, self.seed = frame.sample(frac=1, random_state=seed), seed
        first, second = int(0.4 * len(frame)), int(0.7 * len(frame))
        self.train = frame[:first]
        self.encoder = Encoder.learn(self.train, INPUTS, [])
        self.booster = HistGradientBoostingClassifier(random_state=seed)
        self.booster.fit(self.encoder(self.train), good(self.train))
        self.table, self.test = (
            rows.assign(score=self.booster.predict_proba(self.encoder(rows))[:, 1])
            for rows in (frame[first:second], frame[second:])
        )

    def frozen(self, metric: str) -> tuple[np.ndarray, float]:
        return (self.test["score"] >= 0.5).to_numpy(int), np.nan

    def ours(self, metric: str) -> tuple[np.ndarray, float]:
        started = time.process_time()
        experiment = Experiment(ROLES, INPUTS, {metric: LIMITS[metric][0]}, metric, "scores", seed=self.seed)
        model = Study(self.table, experiment, 0).fit(catalogue.chain("score_correction"))
        seconds = time.process_time() - started
        return model.predict(self.test.drop(columns="sex")).decisions, seconds

    def peer(self, metric: str) -> tuple[np.ndarray, float]:
        (limit, constraint, _), started = LIMITS[metric], time.process_time()
        guesser = HistGradientBoostingClassifier(random_state=self.seed)
        guesser.fit(self.encoder(self.train), self.train["sex"])
        tuning = {"data": self.encoder(self.table), "target": good(self.table)}
        peer = FairPredictor(self.booster, tuning, self.table["sex"].to_numpy(), inferred_groups=guesser)
        peer.fit(group_metrics.accuracy, constraint, limit)
        seconds = time.process_time() - started
        return np.asarray(peer.predict({"data": self.encoder(self.test)})), seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adult", type=Path)
    frame, rows = recipes.cleaned("adult", parser.parse_args().adult), []
    for seed in SEEDS:
        split = Split(frame, seed)
        if not rows:
            split.ours("demographic_parity")
            split.peer("demographic_parity")
        truth, sex = good(split.test), split.test["sex"].to_numpy()
        for metric, (_, _, gap) in LIMITS.items():
            for decide in (split.frozen, split.ours, split.peer):
                decisions, seconds = decide(metric)
                figures = np.mean(decisions == truth), gap(truth, decisions, sensitive_features=sex), seconds
                rows.append((metric, decide.__name__, *figures))
    table = pd.DataFrame(rows, columns=["metric", "model", "accuracy", "gap", "seconds"])
    means, missed = table.groupby(["metric", "model"]).mean(), False
    print(means.to_string(float_format="%.4f".__mod__, na_rep=""))
    for metric in LIMITS:
        ours, peer = means.loc[metric, "ours"], means.loc[metric, "peer"]
        for name, value, most in (
            ("accuracy below the peer's", peer["accuracy"] - ours["accuracy"], 0.002),
            ("gap above the peer's", ours["gap"] - peer["gap"], 0),
            ("time over the peer's", ours["seconds"] / peer["seconds"], 1),
        ):
            print(f"{metric}, {name}: {value:.4f} (at most {most}){'' if value <= most else ' MISSED'}")
            missed |= value > most
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
