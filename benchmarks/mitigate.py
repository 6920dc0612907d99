"""The recommended model against Fairlearn's ExponentiatedGradient, in one run.

    python benchmarks/mitigate.py ADULT.DATA COMPAS.CSV

Both use the same gradient boosting, encoding and test rows, on the recipes' three splits. The peer,
with its default settings, learns from our training and validation rows together. Times are CPU
seconds. It exits with 1 if a target is missed.
"""

import argparse
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from fairlearn import metrics, reductions

from experimenter.core import mitigate
from experimenter.core.observations.roles import Roles
from experimenter.core.training import catalogue, recipes
from experimenter.core.training.design import Experiment
from experimenter.core.training.studies import Study

MOMENTS = {"demographic_parity": reductions.DemographicParity, "equalized_odds": reductions.EqualizedOdds}
SHOWN = ("none", "constrained", "constrained_refined", "score_correction")
LIMITS = {
    ("adult", "demographic_parity"): 0.03,
    ("adult", "equalized_odds"): 0.05,
    ("compas", "demographic_parity"): 0.1,
    ("compas", "equalized_odds"): 0.1,
}


def judged(study: Study, decisions: np.ndarray) -> dict[str, float]:
    """By Fairlearn's metrics, and not our own."""
    truth, groups = study.test.cases.outcome, study.test.frame[study.experiment.roles.sensitive[0]]
    return {
        "accuracy": float(np.mean(decisions == truth)),
        "parity gap": metrics.demographic_parity_difference(truth, decisions, sensitive_features=groups),
        "odds gap": metrics.equalized_odds_difference(truth, decisions, sensitive_features=groups),
    }


def one_split(frame: pd.DataFrame, settings: dict, metric: str, seed: int, *, with_peer: bool) -> list[dict]:
    roles = Roles.of(settings)
    experiment = Experiment(roles, settings["inputs"], settings["limits"], metric, "boosting", seed=seed)
    study, started = Study(frame, experiment), time.process_time()
    result = mitigate(frame, **settings, seed=seed)
    whole, chosen, test = time.process_time() - started, result.to_dict()["recommended"], study.test.frame
    order, rows = np.random.default_rng(0).permutation(len(test)), []
    for name, method in (*((name, name) for name in SHOWN), ("recommended", chosen)):
        if method is not None:
            model = result.model(method)._model
            decisions = model.predict(test).decisions
            moved = np.mean(model.predict(test.iloc[order]).decisions != decisions[order])
            rows.append({"model": name, "method": method, **judged(study, decisions), "moved": moved})
    if chosen and with_peer:
        started = time.process_time()
        Study(frame, experiment).fit(catalogue.chain(chosen))
        rows[-1]["seconds"] = time.process_time() - started
    rows.append({"model": "default comparison", "method": "", "seconds": whole})
    if not with_peer:
        return rows

    seen = study.real.take(np.r_[study.split.train, study.split.validation])
    inputs, test_inputs = study.task.encoder(seen.frame), study.task.encoder(test)
    peer, started = (
        reductions.ExponentiatedGradient(study.task.classifier(), MOMENTS[metric]()),
        time.process_time(),
    )
    peer.fit(inputs, seen.cases.outcome, sensitive_features=seen.frame[roles.sensitive[0]].to_numpy())
    seconds, decisions = time.process_time() - started, peer.predict(test_inputs, random_state=0)
    moved = np.mean(peer.predict(test_inputs[order], random_state=0) != decisions[order])
    return [
        *rows,
        {"model": "peer", "method": "", **judged(study, decisions), "seconds": seconds, "moved": moved},
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adult", type=Path)
    parser.add_argument("compas", type=Path)
    parser.add_argument("--only", choices=["adult", "compas"])
    parser.add_argument("--peer", action=argparse.BooleanOptionalAction, default=True, help="it is slow")
    options, means = parser.parse_args(), {}
    warnings.simplefilter("ignore", pd.errors.Pandas4Warning)
    for (name, metric), limit in LIMITS.items():
        if options.only not in (None, name):
            continue
        recipe, frame = recipes.recipes()[name], recipes.cleaned(name, getattr(options, name))
        settings = recipe["settings"] | {"limits": {metric: limit}}
        rows = pd.DataFrame(
            [
                row
                for seed in recipe["seeds"]
                for row in one_split(frame, settings, metric, seed, with_peer=options.peer)
            ]
        )
        means[name, metric] = rows.groupby("model", sort=False).mean(numeric_only=True)
        chosen = ", ".join(rows.loc[rows["model"] == "recommended", "method"]) or "nothing"
        print(f"\n{name}, {metric} at most {limit}. Recommended: {chosen}", flush=True)
        print(means[name, metric].to_string(float_format="%.4f".__mod__, na_rep=""), flush=True)
    if options.only == "compas" or not options.peer:
        return 0
    ours, peer, whole = (
        means["adult", "demographic_parity"].loc[each]
        for each in ("recommended", "peer", "default comparison")
    )
    targets = {
        "Parity gap": (ours["parity gap"], 0.03),
        "Accuracy below the peer's": (peer["accuracy"] - ours["accuracy"], 0.003),
        "Decisions that move with row order": (ours["moved"], 0),
        "Method's time over the peer's": (ours["seconds"] / peer["seconds"], 1 / 3),
        "Default comparison's time over the peer's": (whole["seconds"] / peer["seconds"], 1),
    }
    print()
    for name, (value, most) in targets.items():
        print(f"{name}: {value:.4f} (at most {most:.4g}){'' if value <= most else ' MISSED'}")
    return int(any(value > most for value, most in targets.values()))


if __name__ == "__main__":
    sys.exit(main())
