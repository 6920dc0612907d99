import json
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from experimenter.core import load_model, mitigate
from experimenter.core.public.results import content_of
from experimenter.core.stats.results import Estimate
from experimenter.core.training import before, effects, recipes
from experimenter.core.training.recommending import OBJECTIONS, recommend
from experimenter.core.training.results import GroupFigures, WidestGap
from fbd_engine.cli import main
from fbd_engine.core.errors import InputError
from tests.learning import COLUMNS, planted

FRAME = planted(12_000)
FLAGS = ["--sensitive=group", "--outcome=repaid", "--favourable=yes", "--learner=logistic"]


def compared(frame=FRAME, limit=0.1, **options):
    options = {"learner": "logistic", "limits": {"demographic_parity": limit}} | options
    return mitigate(frame, **COLUMNS, **options).to_dict()


def by_method(result):
    return {each["method"]: each for each in result["candidates"]}


def test_the_most_accurate_allowed_pass_is_recommended_and_only_it_is_tested():
    result = compared(
        FRAME.assign(copy=FRAME["repaid"], email=[f"{each}@example.org" for each in FRAME.index])
    )
    assert result["inputs"] == ["income", "debt", "district", "hobby"]
    passing = [each for each in result["candidates"] if each.get("verdict") == "pass"]
    best = max(
        (each for each in passing if not each["objections"]), key=lambda each: each["accuracy"]["value"]
    )
    assert result["recommended"] == best["method"]
    assert result["verdict"] == result["test"]["verdict"] != "fail"
    assert not best["needs_sensitive_attribute"] and best["levelling"] == "trade-off"
    assert "predictive_parity" in [each["metric"] for each in best["worse"]]
    assert by_method(result)["none"]["on_frontier"]
    # Each group and outcome rounds its own share of the rows.
    assert result["test"]["rows"]["used"] == pytest.approx(3600, abs=4)
    assert result["tried"] == len(result["candidates"]) == 13


@pytest.mark.parametrize(
    ("method", "allow", "metric"),
    [
        ("group_cutoffs", ["attribute"], "demographic_parity"),
        ("exponentiated_gradient", ["randomised"], "demographic_parity"),
    ],
)
def test_an_excluded_candidate_is_recommended_only_when_allowed(method, allow, metric):
    refused = compared(FRAME.head(4000), 0.15, methods=[method])
    assert (refused["recommended"], refused["test"], refused["verdict"]) == (None, None, "fail")
    assert "No candidate that is within the limits is allowed" in refused["reason"]
    assert compared(FRAME.head(4000), 0.15, methods=[method], allow=allow)["recommended"] == method


def test_a_model_that_reads_the_attribute_or_gives_one_answer_is_not_recommended():
    direct = compared(methods=["constrained"], include=["group"])
    assert direct["recommended"] is None and by_method(direct)["constrained"]["needs_sensitive_attribute"]
    rare = FRAME.assign(repaid=np.where(np.random.default_rng(0).random(len(FRAME)) < 0.2, "yes", "no"))
    result = compared(rare, methods=["reweighing"])
    assert result["recommended"] is None and "same answer" in result["reason"]


@pytest.mark.parametrize(
    ("after", "expected"),
    [((0.6, 0.6), "down"), ((0.9, 0.8), "up"), ((0.8, 0.75), "trade-off"), ((0.9, 0.6), None)],
)
def test_levelling_is_told_from_the_worst_off_groups_lot(after, expected):
    def groups(rates):
        return [
            GroupFigures(
                by=["g"], group=name, n=99, small=False, rates={"fnr": Estimate(value=1 - tpr, low=0, high=1)}
            )
            for name, tpr in zip("AB", rates, strict=True)
        ]

    gap = WidestGap(metric="equal_opportunity", value=0.3, low=0, high=1, limit=0.1, by=["g"])
    assert effects.levelling(groups((0.9, 0.6)), groups(after), gap) == expected


def test_a_candidate_that_levels_down_is_passed_over():
    result = compared(methods=["reweighing"])
    assert result["recommended"] == "reweighing"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(effects, "levelling", lambda *_: "down")
        assert "levels down" in compared(methods=["reweighing"])["reason"]


def test_every_objection_to_a_candidate_is_told():
    objections = [OBJECTIONS["inferred-group"], OBJECTIONS["levelling-down"]]
    candidate = SimpleNamespace(within_limits=True, objections=objections, doubts=[], label="Correction")
    reason = str(recommend([candidate])[1])
    assert "infers a person's group" in reason and "levels down" in reason


def test_where_nothing_passes_the_candidate_that_was_tuned_on_more_rows_is_preferred():
    options = {"learner": "logistic", "methods": ["constrained"], "limits": {"demographic_parity": 0.1}}
    fitted = content_of(mitigate(FRAME.head(4000), **COLUMNS, **options)).fitted[1]

    def recommended(verdict, tuned_on_them):
        plain = fitted.model_copy(update={"verdict": verdict, "within_limits": True, "objections": []})
        less = plain.accuracy.model_copy(update={"value": plain.accuracy.value - 0.01})
        refined = plain.model_copy(update={"method": "constrained_refined", "accuracy": less})
        return recommend([plain, refined], tuned_on_them=tuned_on_them)[0]

    assert recommended("inconclusive", True) == "constrained_refined"
    assert recommended("pass", True) == recommended("inconclusive", False) == "constrained"


def test_a_skipped_or_broken_method_does_not_lose_the_others(monkeypatch):
    monkeypatch.setattr(before, "resampling", lambda task: 1 / 0)
    found = by_method(
        compared(planted(5000, groups=3), methods=["resampling", "reject_option", "reweighing"])
    )
    assert [each["status"] for each in found.values()] == ["done", "failed", "skipped", "done"]
    assert "handles 2 groups" in found["reject_option"]["reason"]


def test_other_test_rows_change_no_candidate_and_no_choice():
    def without_times(result):
        return (
            [each | {"seconds": 0} for each in result["candidates"]],
            result["recommended"],
            result["inputs"],
        )

    test = planted(3000, seed=4)
    first = compared(FRAME.head(5000), test=test)
    second = compared(
        FRAME.head(5000),
        test=test.assign(repaid=test["repaid"].values[::-1], income=test["group"].eq("A") * 9.0),
    )
    assert without_times(first) == without_times(second)
    assert second["verdict"] == "fail" != first["verdict"]


def test_a_recommendation_on_few_rows_says_that_it_is_inconclusive():
    result = compared(FRAME.head(500))
    assert (
        result["rows"]["repeats"] == 5 and "inconclusive" in result["reason"] and result["verdict"] != "pass"
    )


def test_the_command_writes_decisions_and_a_model_that_repeats_them_in_a_new_process(tmp_path, capsys):
    train, test, out, saved, again = (
        tmp_path / name for name in ("a.csv", "b.csv", "c.csv", "m.json", "d.csv")
    )
    FRAME.to_csv(train, index=False)
    rows = planted(6000, seed=2)
    rows.drop(columns="repaid").to_csv(test, index=False)
    arguments = [
        "mitigate",
        train,
        *FLAGS,
        "--limit=demographic_parity=0.1",
        "--test",
        test,
        "--predictions",
        out,
    ]
    assert main([*map(str, arguments), "--save", str(saved), "--json"]) == 0
    result, written = json.loads(capsys.readouterr().out), pd.read_csv(out)
    rates = written["decision"].eq("yes").groupby(rows["group"]).mean()
    assert result["test"]["groupings"][0]["checks"][0]["value"] == pytest.approx(rates.max() - rates.min())
    assert np.mean(written["decision"] == rows["repaid"]) > 0.74
    subprocess.run([sys.executable, "-m", "fbd_engine", "score", saved, test, "--out", again], check=True)
    assert again.read_bytes() == out.read_bytes()
    assert load_model(saved).predict(rows)["decision"].tolist() == written["decision"].tolist()

    assert (
        main([*map(str, arguments), "--method=group_cutoffs", "--predictions", str(tmp_path / "no.csv")]) == 1
    )
    assert "No candidate can be recommended" in capsys.readouterr().out and not (tmp_path / "no.csv").exists()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "Give a limit"),
        (["--limit=demographic_parity=0.1", "--predictions=out.csv"], "needs --test"),
        (["--limit=demographic_parity=0.1", "--method=magic"], "no method “magic”"),
        (["--limit=demographic_parity=0.1", "--input=repaid"], "another role"),
        (["--limit=demographic_parity=0.1", "--split=time"], "needs its column"),
        (["--limit=demographic_parity=0.1", "--save=a.csv"], "would overwrite"),
        (
            ["--limit=demographic_parity=0.1", "--test=b.csv"],
            "test table cannot be scored. There is no column “debt”",
        ),
        (["--recipe=compas"], "not the published file"),
    ],
)
def test_bad_input_is_named(tmp_path, monkeypatch, capsys, flags, cause):
    monkeypatch.chdir(tmp_path)
    FRAME.head(300).to_csv("a.csv", index=False)
    FRAME.head(300).drop(columns="debt").to_csv("b.csv", index=False)
    assert main(["mitigate", "a.csv", *FLAGS, *flags]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "file", "favourable"),
    [
        ("adult", "adult.data", 11_208),
        ("compas", "compas.csv", 2795),
        ("south-german-credit", "SouthGermanCredit.asc", 700),
    ],
)
def test_a_recipe_cleans_the_published_file_to_its_known_counts(shared, name, file, favourable):
    recipe, frame = recipes.recipes()[name], recipes.cleaned(name, shared / "data" / file)
    settings = recipe["settings"]
    assert (len(frame), frame[settings["outcome"]].isin(settings["favourable"]).sum()) == (
        recipe["rows"],
        favourable,
    )


def test_a_recipe_gives_one_leaderboard_in_any_row_order_and_refuses_a_changed_file(shared, tmp_path, capsys):
    head, *rows = (shared / "data/SouthGermanCredit.asc").read_text().splitlines()
    boards = []
    for lines in (rows, rows[::-1]):
        (tmp_path / "credit.asc").write_text("\n".join([head, *lines]))
        main(
            [
                "mitigate",
                str(tmp_path / "credit.asc"),
                "--recipe=south-german-credit",
                "--method=reweighing",
                "--json",
            ]
        )
        boards.append(
            [(each["accuracy"], each["gaps"]) for each in json.loads(capsys.readouterr().out)["candidates"]]
        )
    assert boards[0] == boards[1]
    (tmp_path / "credit.asc").write_text("\n".join([head, rows[1], *rows[1:]]))
    with pytest.raises(InputError, match="checksum"):
        recipes.cleaned("south-german-credit", tmp_path / "credit.asc")
