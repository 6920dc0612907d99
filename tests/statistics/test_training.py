from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from experimenter.core import aif360_adapter, experiments, features, read_table
from experimenter.core.cases import Roles, prepare
from experimenter.core.mitigations import METHODS
from fbd_engine.core.errors import InputError
from synthetic.core.credit import credit_applications

FRAME = credit_applications(8000, seed=5)
EXPERIMENT = experiments.Experiment(
    roles=Roles(["sex"], "assessment", ["sound"]),
    inputs=["occupation", "income", "debt_ratio", "missed_payments", "savings"],
    limits={"demographic_parity": 0.1},
    primary="demographic_parity",
    learner="logistic",
)


def conduct(frame=FRAME, **changes):
    return experiments.conduct(frame, replace(EXPERIMENT, **changes), lambda *_: None)


def gap(audit):
    return audit["groupings"][0]["checks"][0]["value"]


def test_reweighing_gives_kamiran_and_calders_published_weights():
    weights = aif360_adapter.reweighing_weights(
        np.array([0] * 5 + [1] * 5), np.array([1, 1, 1, 1, 0, 0, 0, 1, 0, 1])
    )
    assert weights == pytest.approx([0.75] * 4 + [2, 2 / 3, 2 / 3, 1.5, 2 / 3, 1.5])


def test_reweighing_equalises_more_than_two_groups():
    random = np.random.default_rng(0)
    groups = random.integers(5, size=2000)
    labels = (random.random(2000) < 0.2 + 0.15 * groups).astype(int)
    weights = aif360_adapter.reweighing_weights(groups, labels)
    assert np.bincount(groups, weights * labels) / np.bincount(groups, weights) == pytest.approx(
        [labels.mean()] * 5
    )


@pytest.mark.parametrize("method", METHODS)
def test_each_mitigation_at_least_halves_a_planted_gap_on_the_same_held_out_rows(method):
    result = conduct(method=method)
    assert result["baseline"]["groupings"] == conduct()["audit"]["groupings"]
    assert gap(result["baseline"]) > 0.15
    assert gap(result["audit"]) < gap(result["baseline"]) / 2


def test_constrained_training_aims_at_the_primary_metric():
    goal = {"limits": {"equal_opportunity": 0.1}, "primary": "equal_opportunity"}
    result = conduct(method="constrained", learner="boosting", **goal)
    assert gap(result["audit"]) < gap(result["baseline"]) / 2
    with pytest.raises(InputError, match="cannot aim"):
        conduct(method="constrained", limits={"predictive_parity": 0.1}, primary="predictive_parity")


@pytest.mark.parametrize("method", [None, *METHODS])
def test_the_held_out_rows_play_no_part_in_fitting(method):
    experiment, cases = replace(EXPERIMENT, method=method), prepare(FRAME, EXPERIMENT.roles)
    changed = FRAME.copy()
    changed.loc[experiments.split(cases, 0)[2], ["income", "occupation"]] = [1, "astronaut"]
    first, second = (experiments.fit(frame, experiment) for frame in (FRAME, changed))
    np.testing.assert_array_equal(first.scores(FRAME, cases), second.scores(FRAME, cases))
    assert (first.cutoff, first.group_cutoffs) == (second.cutoff, second.group_cutoffs)


def test_the_split_is_disjoint_repeatable_and_keeps_rows_with_no_outcome_for_the_test_only():
    cases = prepare(FRAME.assign(assessment=FRAME["assessment"].mask(FRAME.index % 4 == 0)), EXPERIMENT.roles)
    train, validation, test = experiments.split(cases, 3)
    assert len({*train, *validation, *test}) == len(train) + len(validation) + len(test)
    assert (len(test) / len(FRAME), np.mean(test % 4 == 0)) == pytest.approx((0.3, 0.25), abs=0.002)
    assert (np.concatenate([train, validation]) % 4).all()
    assert list(test) == list(experiments.split(cases, 3)[2]) != list(experiments.split(cases, 4)[2])


def test_the_planted_bias_and_its_proxy_are_found_and_nothing_is_found_without_them():
    found = conduct()["findings"]
    assert (found["base_rates_differ"], [each["column"] for each in found["proxies"]]) == (
        ["sex"],
        ["occupation"],
    )
    unbiased = conduct(credit_applications(8000, seed=5, bias=0))
    assert (unbiased["findings"]["base_rates_differ"], unbiased["audit"]["verdict"]) == ([], "pass")


def test_a_table_of_text_with_gaps_trains_like_the_typed_one():
    text = FRAME.astype(str).assign(debt_ratio=lambda frame: frame["debt_ratio"].str.replace(".", ","))
    assert conduct(text)["audit"] == conduct()["audit"]
    text.loc[::50, ["income", "occupation"]] = ["?", ""]
    assert gap(conduct(text)["audit"]) > 0.15


def test_too_little_data_to_train_on_is_refused():
    with pytest.raises(InputError, match="at least 20 rows"):
        conduct(FRAME.head(25))


def test_compas_leak_and_protected_columns_are_not_offered_as_inputs(shared):
    frame, roles = read_table(shared / "data/compas.csv"), Roles(["race"], "two_year_recid", ["0"])
    doubts = features.doubts(frame, roles, prepare(frame, roles).outcome)
    assert {name for name, doubt in doubts.items() if doubt} == {"is_recid", "sex", "age", "age_cat"}


def test_a_column_of_many_values_is_not_mistaken_for_a_proxy():
    random = np.random.default_rng(0)
    assert (
        features.association(random.integers(300, size=1000), random.integers(2, size=1000))
        < features.PROXY_FROM
    )
    assert features.association(
        *pd.DataFrame({"a": [0, 1] * 50, "b": [1, 0] * 50}).T.to_numpy()
    ) == pytest.approx(1)
