import json

import numpy as np
import pandas as pd
import pytest

from experimenter.commands import mitigate as command
from experimenter.commands import score
from experimenter.core import audit, explain, load_model, mitigate
from experimenter.core.training import learners
from fbd_engine.core.errors import InputError
from tests.numeric.books import RANKS, policies, shortlists

PRICES = {"sensitive": ["sex"], "actual": "claims", "limits": {"actual_ratio": 0.8}}


def by_method(result):
    return {candidate["method"]: candidate for candidate in result.to_dict()["candidates"]}


@pytest.fixture(scope="module")
def priced():
    return mitigate(policies(), **PRICES, value="premium", lower_is_favourable=True)


@pytest.fixture(scope="module")
def ranked():
    return mitigate(shortlists(400), **RANKS, limits={"top_k_ratio": 0.8}, allow=["attribute"])


@pytest.mark.parametrize("learner", ["linear", "boosting", "forest"])
@pytest.mark.parametrize("is_amount", [True, False])
def test_a_saved_regressor_gives_the_numbers_that_scikit_learn_does(learner, is_amount):
    random = np.random.default_rng(0)
    inputs = random.normal(size=(400, 3))
    actual = inputs[:, 0] + random.normal(size=400)
    actual = np.exp(actual) if is_amount else actual
    regressor = learners.new_regressor(learner, 0, actual)
    scorer = learners.regressed(regressor, inputs, actual, None)
    assert scorer(inputs) == pytest.approx(regressor.predict(inputs))


def test_adjustments_close_the_gap_and_say_what_they_cost(priced):
    candidates = by_method(priced)
    assert candidates["none"]["verdict"] == "fail"
    for method in ("group_adjustment", "inferred_adjustment"):
        candidate = candidates[method]
        assert candidate["gap"]["value"] > 0.9
        assert candidate["error"]["value"] > 0
        assert {"error_ratio", "standardised_difference"} <= candidate["gaps"].keys()
    assert candidates["drop_proxies"]["status"] == "skipped"


def test_nothing_that_uses_or_infers_the_group_is_recommended_unasked(priced):
    candidates = by_method(priced)
    assert candidates["group_adjustment"]["objection_keys"] == [
        "training.needs_group",
        "training.sets_by_sex",
    ]
    assert candidates["inferred_adjustment"]["objection_keys"] == [
        "training.infers_group",
        "training.sets_by_sex",
    ]
    assert priced.to_dict()["recommended"] not in ("group_adjustment", "inferred_adjustment")


@pytest.mark.parametrize("method", ["recalibration", "group_adjustment", "inferred_adjustment"])
def test_an_adjustment_keeps_the_total_and_survives_saving(priced, method, tmp_path):
    frame = policies()
    priced.model(method).save(tmp_path / "model.json")
    numbers = load_model(tmp_path / "model.json").predict(frame)["value"]
    assert numbers.equals(priced.model(method).predict(frame)["value"])
    assert numbers.sum() == pytest.approx(frame.premium.sum(), rel=0.02)


def test_the_inferred_adjustment_never_reads_the_group(priced):
    assert len(priced.model("inferred_adjustment").predict(policies().drop(columns="sex")))


def test_a_baseline_is_trained_tested_and_explained(tmp_path, capsys):
    policies().drop(columns="premium").to_csv(tmp_path / "book.csv", index=False)
    flags = ["--sensitive", "sex", "--actual", "claims", "--limit", "actual_ratio=0.8", "--learner", "linear"]
    assert command.main([str(tmp_path / "book.csv"), *flags, "--method", "equal_weights", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    overall = result["test"]["overall"]
    assert overall["actual_over_expected"]["value"] == pytest.approx(1, abs=0.05)
    assert overall["root_mean_squared_error"]["value"] < overall["blind_root_mean_squared_error"]["value"]
    assert result["explanation"]["drivers"][0]["column"] == "mileage"


def test_a_brought_regressor_is_explained_by_the_input_that_overprices():
    from sklearn.linear_model import LinearRegression

    frame = policies().assign(part_time=lambda rows: 1 * (rows.hours == "part"))
    own = LinearRegression().fit(frame[["mileage", "part_time"]], frame.premium)
    audited = audit(frame, **PRICES, model=own).to_dict()
    assert (audited["verdict"], audited["explanation"]["gap"]["rate"]) == ("fail", "actual_over_expected")
    result = mitigate(frame, **PRICES, model=own, methods=["recalibration"]).to_dict()
    explained = result["unmitigated"]
    assert result["candidates"][0]["verdict"] == "fail"
    assert max(explained["drivers"], key=lambda driver: driver["gap"])["column"] == "part_time"
    assert explained["counterfactual"] == [{"attribute": "sex", "reads_it": False, "changed": None}]


def test_a_model_that_reads_the_group_is_shown_to():
    result = mitigate(
        policies(3000), **PRICES, learner="linear", inputs=["mileage", "sex"], methods=["none"]
    ).to_dict()
    assert result["unmitigated"]["counterfactual"][0]["moved"] > 0
    assert result["recommended"] is None


def test_a_test_table_of_copied_rows_earns_no_pass():
    frame = policies().drop(columns="premium").assign(mileage=lambda rows: rows.mileage + rows.index / 1e5)
    result = mitigate(frame, **PRICES, learner="linear", methods=["none"], test=frame).to_dict()
    assert (result["verdict"], result["doubts"][0]["key"]) == ("inconclusive", "copied_rows")


def test_reranking_meets_a_limit_that_no_length_does(ranked):
    candidates = by_method(ranked)
    assert candidates["none"]["changed"]["value"] == 0
    assert candidates["none"]["gap"]["value"] < candidates["shortlist_length"]["gap"]["value"] < 0.8
    assert not candidates["shortlist_length"]["needs_sensitive_attribute"]
    assert candidates["reranking"]["needs_sensitive_attribute"]
    assert (ranked.to_dict()["recommended"], ranked.to_dict()["verdict"]) == ("reranking", "pass")


def test_reranking_keeps_each_lists_places_and_each_groups_order(ranked):
    frame = shortlists(20).astype({"place": float})
    frame.loc[frame.place > 35, "place"] = np.nan
    frame["new"] = ranked.model("reranking").predict(frame)["place"].astype(float)
    assert frame.new.isna().equals(frame.place.isna())
    frame = frame.dropna().sort_values("place")
    assert all(sorted(own.new) == sorted(own.place) for _, own in frame.groupby("vacancy"))
    assert all(own.new.is_monotonic_increasing for _, own in frame.groupby(["vacancy", "sex"]))


def test_the_reports_name_each_outputs_own_cost(priced, ranked):
    assert "squared error" in str(priced)
    assert "join or leave" in str(ranked)
    assert "Accuracy" not in str(priced) + str(ranked)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"actual": None, "value": "premium"}, "Name the column of actual values"),
        ({"learner": "logistic"}, "must be “linear”"),
        ({"methods": ["group_cutoffs"]}, "no method “group_cutoffs” for a number"),
        ({"inputs": ["claims"]}, "has another role"),
    ],
)
def test_what_does_not_suit_a_number_is_refused(settings, said):
    with pytest.raises(InputError, match=said):
        mitigate(policies(400), **PRICES | settings)


def test_a_single_list_can_be_mitigated():
    frame = shortlists(1, 2000).drop(columns="vacancy")
    roles = RANKS | {"ranking": None, "top_k": 400}
    result = mitigate(frame, **roles, limits={"top_k_ratio": 0.6}, allow=["attribute"], methods=["reranking"])
    assert pd.Series(result.model().predict(frame)["selected"]).sum() == 400
    assert result.to_dict()["test"]["measure"]["top_k"] == 400


def test_a_saved_reranking_is_applied_by_the_command_but_explains_no_single_row(ranked, tmp_path):
    frame, model = shortlists(3), tmp_path / "model.json"
    ranked.model().save(model)
    frame.to_csv(tmp_path / "lists.csv", index=False)
    assert score.main([str(model), str(tmp_path / "lists.csv"), "--out", str(tmp_path / "out.csv")]) == 0
    assert pd.read_csv(tmp_path / "out.csv")["selected"].sum() == 3 * RANKS["top_k"]
    with pytest.raises(InputError, match="cannot show what led to one"):
        explain(frame, model=model, row=1)


@pytest.mark.parametrize(
    ("column", "labels", "allow", "recommended"),
    [
        ("sex", "FM", [], None),
        ("g", "FM", [], None),
        ("sex", "FM", ["not-insurance"], "group_adjustment"),
        ("region", "NS", [], "group_adjustment"),
    ],
)
def test_allowing_the_group_does_not_allow_a_price_by_sex(column, labels, allow, recommended):
    frame = policies(6000)
    frame[column] = frame.pop("sex").map(dict(zip("FM", labels, strict=True)))
    settings = PRICES | {"sensitive": [column], "allow": ["attribute", *allow]}
    result = mitigate(frame, **settings, value="premium", methods=["group_adjustment"])
    assert result.to_dict()["recommended"] == recommended
