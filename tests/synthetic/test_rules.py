"""The generator keeps what its source always obeys, and what its columns are."""

import json

import numpy as np
import pandas as pd
import pytest

from fbd_engine import cli
from synthetic.core import synthesize

ROLES = {"sensitive": ["sex"], "outcome": "hired", "favourable": ["yes"]}


def cases(rows=600):
    random = np.random.default_rng(0)
    applied = pd.Timestamp("2021-01-01") + pd.to_timedelta(random.integers(1400, size=rows), "D")
    seen = applied + pd.to_timedelta(random.integers(10, size=rows), "D")
    decided = seen + pd.to_timedelta(random.integers(20, size=rows), "D")
    office, asked = random.integers(150, size=rows), random.integers(1_000_000, 9_000_000, size=rows)
    status = random.choice(["pending", "closed", "appealed"], rows)
    return pd.DataFrame(
        {
            "sex": random.choice(["F", "M", "X"], rows, p=[0.5, 0.47, 0.03]),
            "hired": random.choice(["yes", "no"], rows),
            "decided": np.where(status == "pending", "", decided.strftime("%d/%m/%Y")),
            "applied": applied.strftime("%d/%m/%Y"),
            "seen": seen.strftime("%d/%m/%Y"),
            "status": status,
            "country": [f"country {each % 12}" for each in office],
            "office": [f"office {each}" for each in office],
            "asked": [f"${each:,}" for each in asked],
            "given": [f"${int(each * random.uniform(0.8, 1)):,}" for each in asked],
            "bonus": [f"{each:.3f}%" for each in random.uniform(0, 30, rows)],
            "remark": [f"The panel met and made note number {each}" if each % 4 else "" for each in office],
        }
    )


SOURCE = cases()


def amounts(cells):
    return cells.str.replace(r"[$,]", "", regex=True).astype(int)


@pytest.mark.parametrize("recipe", [{}, {"mode": "bias-free"}, {"sensitive": ["sex", "country"]}])
def test_no_row_breaks_what_the_source_always_obeys_and_none_is_copied_to_keep_it(recipe):
    result = synthesize(SOURCE, **ROLES | recipe, rows=3000)
    made, report = result.frame, result.to_dict()
    applied, seen, decided = (
        pd.to_datetime(made[name], format="%d/%m/%Y") for name in ("applied", "seen", "decided")
    )
    assert not ((seen < applied) | (decided < seen)).any()
    assert (decided.isna() == (made["status"] == "pending")).all()
    assert set(zip(made["office"], made["country"], strict=True)) <= set(
        zip(SOURCE["office"], SOURCE["country"], strict=True)
    )
    assert (amounts(made["given"]) <= amounts(made["asked"])).all()
    assert set(made["bonus"]) <= set(SOURCE["bonus"])
    assert [each["column"] for each in report["identifiers"]] == ["remark"]
    assert report["privacy"]["exact_copies"]["generated"] < 0.01
    assert "synthetic.broken_rules" not in report.get("warning_keys", [])


def test_a_dial_that_breaks_a_rule_is_reported_with_the_share_of_rows():
    source = SOURCE[["sex", "hired", "asked", "given"]]
    result = synthesize(
        source, **ROLES, mode="polarised", against="F", measurement_noise=0.5, inputs=["given"]
    )
    share = (amounts(result.frame["given"]) > amounts(result.frame["asked"])).mean()
    assert share > 0.02
    assert any(
        f"In {share:.1%} of the rows" in each and "“given”" in each for each in result.to_dict()["warnings"]
    )


def test_the_reference_and_the_smallest_group_decide_how_the_report_measures_gaps(tmp_path, capsys):
    rates = {"F": (200, 0.4), "M": (200, 0.6), "X": (20, 0.9)}
    rows = [
        (sex, "yes" if at < size * rate else "no")
        for sex, (size, rate) in rates.items()
        for at in range(size)
    ]
    pd.DataFrame(rows, columns=["sex", "hired"]).to_csv(tmp_path / "in.csv", index=False)

    def run(flags):
        given = f"--sensitive sex --outcome hired --favourable yes --json {flags}".split()
        status = cli.main(
            ["synthesize", str(tmp_path / "in.csv"), "--out", str(tmp_path / "out.csv"), *given]
        )
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)["bias"]["groupings"][0]["gap"]["generated"]

    gaps = [run(flags) for flags in ("", "--min-group 10", "--min-group 10 --reference sex=M")]
    assert gaps == pytest.approx([0.2, 0.5, 0.3])
    assert "“Q” is not a group of “sex”" in run("--reference sex=Q")
