"""The audit's speed and memory, as ratios to peers measured in the same run.

    python benchmarks/audit.py [--rows 1000000] [--large 10000000]

It exits with 1 if a target is missed. Each time is the best of several, but for AIF360's.
"""

import argparse
import logging
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from experimenter.core import audit

SENSITIVE = ["sex", "race", "age_band"]
FLAGS = [
    *(f"--sensitive={name}" for name in SENSITIVE),
    "--outcome=outcome",
    "--favourable=yes",
    "--decision=decision",
]
LIMITS = {"demographic_parity": 0.1, "equalized_odds": 0.1}


def table(rows: int, seed: int = 0) -> pd.DataFrame:
    """Fifteen columns shaped like a census extract, whose three attributes make 89 groups."""
    random = np.random.default_rng(seed)

    def labels(*names: str) -> pd.Series:
        shares = 1 / np.arange(1, len(names) + 1)
        return (
            pd.Series(names, dtype="str")
            .take(random.choice(len(names), rows, p=shares / shares.sum()))
            .reset_index(drop=True)
        )

    columns = {
        "sex": labels("Male", "Female"),
        "race": labels("White", "Black", "Asian-Pacific", "Native-American", "Other"),
        "age_band": labels("25-39", "40-59", "under 25", "60 and over"),
        "outcome": labels("no", "yes"),
        "decision": labels("no", "yes"),
    }
    columns |= {f"category_{each}": labels(*(f"Some-label-{n}" for n in range(12))) for each in range(4)}
    return pd.DataFrame(
        columns | {f"number_{each}": random.integers(10 ** (each + 1), size=rows) for each in range(6)}
    )


def bare_count(frame: pd.DataFrame) -> np.ndarray:
    key = np.zeros(len(frame), dtype=np.intp)
    for name in [*SENSITIVE, "outcome", "decision"]:
        codes, labels = pd.factorize(frame[name])
        key = key * len(labels) + codes
    return np.bincount(key)


def our_audit(frame: pd.DataFrame) -> dict[tuple[object, ...], float]:
    result = audit(
        frame, sensitive=SENSITIVE, outcome="outcome", favourable=["yes"], decision="decision", limits=LIMITS
    )
    return {
        tuple(group["values"].items()): group["rates"]["tpr"]["value"]
        for each in result.to_dict()["groupings"]
        for group in each["groups"]
    }


def aif360_points(frame: pd.DataFrame) -> dict[tuple[object, ...], float]:
    from aif360.datasets import BinaryLabelDataset
    from aif360.metrics import ClassificationMetric

    coded = {name: pd.factorize(frame[name]) for name in SENSITIVE}
    truth, decided = (
        BinaryLabelDataset(
            df=pd.DataFrame(
                {name: codes for name, (codes, _) in coded.items()} | {"label": frame[column] == "yes"}
            ),
            label_names=["label"],
            protected_attribute_names=SENSITIVE,
        )
        for column in ("outcome", "decision")
    )
    found = {}
    for by in (each for size in (1, 2, 3) for each in combinations(SENSITIVE, size)):
        for codes in np.ndindex(*(len(coded[name][1]) for name in by)):
            metric = ClassificationMetric(
                truth, decided, privileged_groups=[dict(zip(by, codes, strict=True))]
            )
            for rate in (
                metric.selection_rate,
                metric.false_positive_rate,
                metric.positive_predictive_value,
                metric.accuracy,
            ):
                rate(privileged=True)
            key = tuple((name, coded[name][1][code]) for name, code in zip(by, codes, strict=True))
            found[key] = metric.true_positive_rate(privileged=True)
    return found


def seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run(*arguments: str) -> None:
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def peak_gigabytes(*arguments: str) -> float:
    """Through a small go-between, since a child's peak starts from that of the process that forked it."""
    code = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = int(subprocess.check_output([sys.executable, "-c", code, sys.executable, *arguments]))
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e9


def write(path: Path, frame: pd.DataFrame, times: int) -> None:
    rows = pa.Table.from_pandas(frame)
    with pyarrow.csv.CSVWriter(
        path, rows.schema, write_options=pyarrow.csv.WriteOptions(quoting_style="none")
    ) as writer:
        for _ in range(times):
            writer.write(rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--large", type=int, default=10_000_000)
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    frame, growth, missed = table(options.rows), options.large // options.rows, []

    def report(what: str, value: float, target: str, met: bool, detail: str) -> None:
        print(
            f"{what:<44}{value:>8.2f}   target {target:<12}{'met' if met else 'MISSED':<8}{detail}",
            flush=True,
        )
        missed.extend([what] * (not met))

    ours, floor = seconds(lambda: our_audit(frame), 7), seconds(lambda: bare_count(frame), 7)
    report(
        "audit() over a bare count",
        ours / floor,
        "at most 3",
        ours <= 3 * floor,
        f"{ours:.3f} s, {floor:.3f} s",
    )
    import aif360.metrics  # noqa: F401  Its import is slow, and is not part of the comparison.

    theirs: dict[tuple[object, ...], float] = {}
    peer = seconds(lambda: theirs.update(aif360_points(frame)), 1)
    assert all(abs(theirs[group] - value) < 1e-12 for group, value in our_audit(frame).items()), (
        "The rates differ"
    )
    report(
        "AIF360 over audit()",
        peer / ours,
        "at least 50",
        peer >= 50 * ours,
        f"{peer:.1f} s, {len(theirs)} groups",
    )

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "cases.csv"
        command = ("-m", "fbd_engine", "audit", str(path), *FLAGS, "--json")
        write(path, frame, 1)
        whole = seconds(lambda: run(*command), 5)
        reading = seconds(lambda: run("-c", "import pandas, sys; pandas.read_csv(sys.argv[1])", str(path)), 5)
        detail = f"{whole:.2f} s, {reading:.2f} s, {path.stat().st_size / 1e6:.0f} MB"
        report(
            "fbd audit over a pandas.read_csv process",
            whole / reading,
            "at most 2.5",
            whole <= 2.5 * reading,
            detail,
        )
        write(path, frame, growth)
        large, peak = seconds(lambda: run(*command), 2), peak_gigabytes(*command)
        report(
            f"fbd audit on {growth} times the rows",
            large / whole,
            f"at most {growth}",
            large <= growth * whole,
            f"{large:.1f} s",
        )
        report("its peak memory, in GB", peak, "under 2", peak < 2, f"{os.cpu_count()} cores")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
