"""Why one row got its score, and what would have turned it."""

import json
import re
import sys

import numpy as np
import pandas as pd
import pytest

from experimenter.core import explain
from experimenter.core.models.fitted import Model
from experimenter.core.models.opening import open_model
from experimenter.core.public.mitigations import FittedModel
from fbd_engine import extras
from fbd_engine.cli import main
from fbd_engine.core.errors import InputError
from tests.endpoints import scoring
from tests.endpoints.double import Double
from tests.learning import fitted, planted, study
from tests.own_models import EXAMPLES, INPUTS, NEW, TEXT, categorical

random = np.random.default_rng(0)
PEOPLE = pd.DataFrame(
    {
        "sex": random.choice(["F", "M"], 2000),
        "prior_defaults": random.integers(0, 4, 2000),
        "income": random.integers(10, 60, 2000),
        "years": random.choice([9, 13, 18], 2000),
    }
)
PEOPLE.iloc[0] = ["F", 3, 20, 9]
PEOPLE["degree"] = PEOPLE["years"].map({9: "none", 13: "school", 18: "master"})
PEOPLE["role"] = np.where(PEOPLE["sex"] == "M", "chairman", "chairwoman")


def effects(result):
    return {part["input"]: part["effect"] for part in result["contributions"]}


def changes(function, **options):
    result = explain(PEOPLE, model=lambda rows: function(rows).astype(float), row=1, **options).to_dict()
    return [
        {each["input"]: each["to"] for each in change}
        for change in (result["changes"], *result["alternatives"])
    ]


@pytest.mark.parametrize("kind", ["lightgbm", "lightgbm in skops", "xgboost", "catboost", "xgboost object"])
def test_a_boosters_own_values_add_up_to_its_log_odds_for_either_class(kind):
    example = EXAMPLES[kind]()
    good, bad = (explain(TEXT, model=example.source, row=3, favourable_class=[n]).to_dict() for n in (1, 0))
    assert (good["scale"], good["approximate"]) == ("log_odds", False)
    odds = example.expected[2] / (1 - example.expected[2])
    assert good["base"] + sum(effects(good).values()) == pytest.approx(np.log(odds), abs=1e-4)
    assert effects(bad) == {name: -effect for name, effect in effects(good).items()}
    assert list(effects(good).values()) == sorted(effects(good).values(), key=abs, reverse=True)


def test_the_command_gives_lightgbms_own_values_and_a_change_that_turns_the_decision(tmp_path, capsys):
    (tmp_path / "m.txt").write_bytes(EXAMPLES["lightgbm"]().source)
    NEW.to_csv(tmp_path / "rows.csv", index=False)
    own, command = (
        EXAMPLES["lightgbm object"]().source,
        ["explain", f"{tmp_path}/m.txt", f"{tmp_path}/rows.csv"],
    )
    assert main([*command, "--row=3", "--sensitive=group", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    case = categorical(NEW).iloc[[2]].copy()
    assert [effects(result)[name] for name in INPUTS] == pytest.approx(
        own.predict(case, pred_contrib=True)[0, :-1]
    )
    assert result["favourable"] is None and result["protected"] == ["group"]
    [change], before = result["changes"], own.predict(case)[0]
    assert own.predict(case.assign(**{change["input"]: float(change["to"])}))[0] != before
    assert main([*command, "--row=601"]) == 2
    assert "from 1 to 600" in capsys.readouterr().err


@pytest.mark.slow
def test_other_models_get_the_values_that_the_definition_gives():
    """For a product of two inputs and a term of a third, they follow from the other rows' means."""
    rows = pd.DataFrame(np.random.default_rng(1).random((60, 4)), columns=list("abcd"))
    result = explain(rows, model=lambda x: 10 * x["a"] * x["b"] + 3 * x["c"] + 0 * x["d"], row=1).to_dict()
    own, others = rows.iloc[0], rows.iloc[1:]
    shared = own["a"] * own["b"] - (others["a"] * others["b"]).mean()
    alone = own["a"] * others["b"].mean() - own["b"] * others["a"].mean()
    expected = {
        "a": 5 * (shared + alone),
        "b": 5 * (shared - alone),
        "c": 3 * (own["c"] - others["c"].mean()),
        "d": 0,
    }
    assert effects(result) == pytest.approx(expected, abs=1e-9)
    assert (result["output"], result["approximate"], result["changes"]) == ("number", False, [])


@pytest.mark.slow
def test_the_change_is_the_smallest_realistic_one_and_never_to_a_protected_or_fixed_trait():
    def any_of(rows):
        return (rows["sex"] == "M") | (rows["prior_defaults"] < 3) | (rows["income"] >= 37)

    assert changes(any_of) == [{"income": "37"}]
    assert changes(any_of, fixed=["income"]) == [{}]
    assert changes(any_of, fixed=["income"], changeable=["prior_defaults"]) == [{"prior_defaults": "2"}]
    with pytest.raises(InputError, match="protected trait"):
        changes(any_of, changeable=["sex"])
    # A step against the model's own trend is no advice.
    assert changes(lambda rows: (rows["income"] == 18) * 0.4 + rows["income"] / 100) == [{"income": "50"}]
    # Nobody has a degree without the years, no woman is a chairman, and nobody earns 100.
    assert changes(lambda rows: (rows["degree"] == "master") & (rows["years"] > 0)) == [
        {"degree": "master", "years": "18"}
    ]
    assert changes(lambda rows: (rows["role"] == "chairman") | (rows["income"] > 99), sensitive=["sex"]) == [
        {}
    ]


def test_a_model_that_does_not_give_what_was_recorded_is_refused():
    example = EXAMPLES["lightgbm"]()
    table = NEW.assign(score=example.expected.round(3), approved=np.where(example.expected >= 0.5, "y", "n"))
    options = {"model": example.source, "row": 3, "favourable_class": [1], "favourable_decision": ["y"]}
    assert explain(table, **options, decision="approved", score="score").to_dict()["reproduced"]
    with pytest.raises(InputError, match="the opposite was recorded"):
        explain(table, **options | {"favourable_decision": ["n"]}, decision="approved")
    with pytest.raises(InputError, match="was recorded, so it cannot explain"):
        explain(table.assign(score=table["score"] * 0.9), **options, score="score")
    with pytest.raises(InputError, match="Say which is the favourable decision"):
        explain(table, **options | {"favourable_decision": []}, decision="approved")


@pytest.mark.slow
def test_a_mitigated_model_says_what_decides_beside_the_score():
    frame = planted(3000)
    made = study(frame)
    by_group = fitted(made, "group_cutoffs")
    result = explain(frame, model=FittedModel(by_group), row=1).to_dict()
    assert result["approximate"] and result["beyond_score_keys"] == ["explaining.rule_by_group"]
    assert result["protected"] == ["group"] and result["cutoff"] != 0.5
    assert result["base"] + sum(effects(result).values()) == pytest.approx(result["score"])
    assert result["favourable"] == by_group.predict(frame).decisions[0]
    assert explain(frame, model=FittedModel(by_group), row=1).to_dict() == result

    corrected = fitted(made, "score_correction")
    result = explain(frame, model=FittedModel(corrected), row=1).to_dict()
    assert result["beyond_score_keys"] == ["explaining.infers_group"]
    assert result["base"] + sum(effects(result).values()) == pytest.approx(corrected.predict(frame).scores[0])


@pytest.mark.slow
def test_an_endpoint_is_explained_with_few_rows():
    rows = NEW[scoring.INPUTS]
    with Double(scoring.mlflow()) as server:
        result = explain(rows, model=f"{server.url}/invocations", row=3, favourable_class=[1]).to_dict()
    assert result["score"] == pytest.approx(scoring.chance(rows)[2]) and result["changes"]
    assert len(scoring.rows_sent(server)) < 2000


def test_without_shap_the_line_that_installs_it_is_given(monkeypatch):
    monkeypatch.setitem(sys.modules, "shap", None)
    model = FittedModel(Model.around(open_model(EXAMPLES["estimator"]().source, ["yes"])))
    with pytest.raises(InputError, match=re.escape(extras.install_line("explain"))):
        explain(NEW, model=model, row=1)
