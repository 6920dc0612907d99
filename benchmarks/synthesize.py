"""The generator's speed, as ratios measured in the same run, and its quality on Adult.

    python benchmarks/synthesize.py FOLDER

FOLDER holds adult.data and adult.test. It exits with 1 if a target is missed.
Times are CPU seconds, the best of three.
"""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score

from experimenter.core import read_table
from synthetic.core import synthesize

NUMBERS = ["age", "fnlwgt", "education-num", "capital-gain", "capital-loss", "hours-per-week"]
NAMES = [
    *["age", "workclass", "fnlwgt", "education", "education-num", "marital-status", "occupation"],
    *[
        "relationship",
        "race",
        "sex",
        "capital-gain",
        "capital-loss",
        "hours-per-week",
        "native-country",
        "income",
    ],
]
ROLES = {"sensitive": ["sex"], "outcome": "income", "favourable": [">50K"]}
ROWS = 50_000


def adult(folder: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    train, test = (read_table(folder / f"adult.{each}", names=NAMES) for each in ("data", "test"))
    return train, test.assign(income=test["income"].str.rstrip("."))


def typed(frame: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    inputs = frame.drop(columns="income")
    return inputs.astype({name: int if name in NUMBERS else "category" for name in inputs}), frame[
        "income"
    ] == ">50K"


def boosted(inputs: pd.DataFrame, outcome: pd.Series) -> HistGradientBoostingClassifier:
    return HistGradientBoostingClassifier(random_state=0).fit(inputs, outcome)


def auc(train: pd.DataFrame, test: pd.DataFrame) -> float:
    inputs, outcome = typed(test[train.columns])
    return float(roc_auc_score(outcome, boosted(*typed(train)).predict_proba(inputs)[:, 1]))


def gap(frame: pd.DataFrame) -> float:
    rates = (frame["income"] == ">50K").groupby(frame["sex"]).mean()
    return float(rates["Male"] - rates["Female"])


def copies(frame: pd.DataFrame, source: pd.DataFrame) -> float:
    return float(pd.MultiIndex.from_frame(frame).isin(pd.MultiIndex.from_frame(source)).mean())


def quality(train: pd.DataFrame, test: pd.DataFrame) -> list[tuple[str, float, bool]]:
    """Measured with pandas and scikit-learn on the published test file, and not by the report."""
    faithful, free = (
        synthesize(train, **ROLES, mode=each, rows=ROWS).frame for each in ("faithful", "bias-free")
    )
    polarised = synthesize(train, **ROLES, mode="polarised", against="Female", gap=0.3, rows=ROWS).frame
    useful, loss = auc(free, test), auc(train, test) - auc(faithful, test)
    excess = copies(faithful, train) - copies(test, train)
    return [
        ("Bias-free: gap (at most 0.015)", gap(free), abs(gap(free)) <= 0.015),
        ("Bias-free: AUC on real test rows (at least 0.85)", useful, useful >= 0.85),
        ("Polarised: gap (0.30, within 0.02)", gap(polarised), abs(gap(polarised) - 0.3) <= 0.02),
        ("Faithful: AUC lost against real rows (at most 0.015)", loss, loss <= 0.015),
        ("Faithful: copies beyond those of real test rows (at most 0.02)", excess, excess <= 0.02),
    ]


def seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def speed(train: pd.DataFrame) -> list[tuple[str, float, bool]]:
    ready, tenth = typed(train), train.iloc[::10]
    peer, ours = seconds(lambda: boosted(*ready)), seconds(lambda: synthesize(train, **ROLES, rows=ROWS))
    more = seconds(lambda: synthesize(train, **ROLES, rows=10 * ROWS)) / ours
    both = ours / seconds(lambda: synthesize(tenth, **ROLES, rows=ROWS // 10))
    reported = seconds(lambda: synthesize(train, **ROLES, rows=ROWS).to_dict())
    return [
        ("One gradient-boosting fit, seconds", peer, True),
        ("Fitting and drawing 50,000 rows, in such fits (at most 5)", ours / peer, ours <= 5 * peer),
        ("The same with its report, in such fits", reported / peer, True),
        ("Drawing ten times the rows, times the time (at most about 10)", more, more <= 11),
        ("Learning from and drawing ten times the rows, times the time (the same)", both, both <= 11),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    train, test = adult(parser.parse_args().folder)
    narrow = quality(train.drop(columns="fnlwgt"), test.drop(columns="fnlwgt"))
    found = [
        *quality(train, test),
        *((f"Without fnlwgt. {name}", *rest) for name, *rest in narrow),
        *speed(train),
    ]
    for name, value, met in found:
        print(f"{name:<84}{value:8.4f}{'' if met else '  MISSED'}")
    return 0 if all(met for _, _, met in found) else 1


if __name__ == "__main__":
    sys.exit(main())
