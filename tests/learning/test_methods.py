from functools import cache

import numpy as np
import pandas as pd
import pytest

from experimenter.core.models.loading import loads
from experimenter.core.training import libraries
from experimenter.core.training.catalogue import METHODS, chain
from experimenter.core.training.tasks import Inapplicable
from fbd_engine.core.errors import InputError
from tests.learning import fitted, planted, spread, study

GOALS = {"equalized_odds": "equalized_odds", "calibrated_equalized_odds": "balance_positive"}


@cache
def prepared(groups, metric):
    return study(planted(4000 * groups, groups), metric)


@cache
def fresh(groups):
    return planted(20_000, groups, seed=1)


def gap(model, frame, metric):
    decided, good = model.predict(frame), frame["repaid"] == "yes"
    if metric == "balance_positive":
        return spread(frame, decided.scores, good)
    among = {"equalized_odds": [good, ~good], "equal_opportunity": [good], "fpr_parity": [~good]}
    return max(spread(frame, decided.decisions, each) for each in among.get(metric, [True]))


@pytest.mark.parametrize("method", METHODS)
def test_each_method_halves_a_planted_gap_on_new_rows_and_is_what_it_declares(method):
    declared, metric = METHODS[method], GOALS.get(method, "demographic_parity")
    groups = declared.most_groups or 5
    made, frame = prepared(groups, metric), fresh(groups)
    model = fitted(made, method)
    before = gap(made.task.baseline, frame, metric)
    assert before > 0.12
    assert gap(model, frame, metric) < before / 2
    decided = model.predict(frame)
    if method != "shared_cutoff":
        assert np.mean(decided.decisions == (frame["repaid"] == "yes")) > 0.7

    if declared.needs_attribute:
        with pytest.raises(InputError, match="no column “group”"):
            model.predict(frame.drop(columns="group"))
        with pytest.raises(InputError, match="not fitted on the group “Z”"):
            model.predict(frame.head(3).assign(group=["A", "Z", "B"]))
    else:
        assert (model.predict(frame.drop(columns="group")).decisions == decided.decisions).all()
    assert declared.randomised == (
        (decided.chances.round(9) % 1).any() or any(each.rule.withheld for each in model.group_rules)
    )
    if not declared.randomised:
        order = np.random.default_rng(0).permutation(len(frame))[:5001]
        assert (model.predict(frame.iloc[order]).scores == decided.scores[order]).all()
        assert (model.predict(frame.iloc[order]).decisions == decided.decisions[order]).all()
    assert (loads(model.dumps()).predict(frame).decisions == decided.decisions).all()


@pytest.mark.parametrize(
    "method", ["constrained", "group_cutoffs", "fairness_penalty", "adversarial_debiasing"]
)
@pytest.mark.parametrize("metric", ["equal_opportunity", "equalized_odds"])
def test_steered_methods_follow_an_error_metric(method, metric):
    made = prepared(2, metric)
    assert gap(fitted(made, method), fresh(2), metric) < gap(made.task.baseline, fresh(2), metric) / 2


@pytest.mark.parametrize("learner", ["boosting", "forest"])
def test_constrained_trees_reach_a_ratio_and_stop_short_of_full_parity(learner):
    made = study(planted(), "impact_ratio", 0.7, learner=learner)
    rates = (
        pd.Series(fitted(made, "constrained").predict(fresh(2)).decisions).groupby(fresh(2)["group"]).mean()
    )
    assert 0.7 < rates.min() / rates.max() < 0.95


def test_a_chain_applies_every_stage():
    made = prepared(2, "demographic_parity")
    model = fitted(made, "group_cutoffs+reweighing+correlation_removal+constrained")
    assert model.steps and model.group_rules
    assert gap(model, fresh(2), "demographic_parity") < 0.07
    assert fitted(made, "reweighing+shared_cutoff").scorers == fitted(made, "reweighing").scorers
    for wrong, cause in (("constrained+grid_search", "same stage"), ("reweighting", "no method")):
        with pytest.raises(InputError, match=cause):
            chain(wrong)


@pytest.mark.parametrize("method", [key for key, each in METHODS.items() if each.most_groups])
def test_a_method_for_two_groups_refuses_five(method):
    with pytest.raises(Inapplicable, match="handles 2 groups, and there are 5"):
        fitted(prepared(5, "demographic_parity"), method)


def test_changing_the_test_rows_changes_nothing_that_is_fitted():
    frame = planted(2000)
    changed, first = frame.copy(), study(frame)
    changed.loc[first.split.test, ["income", "debt", "district"]] = [99.0, np.nan, "moon"]
    second = study(changed)
    for method in ["none", *METHODS]:
        assert fitted(first, method).dumps() == fitted(second, method).dumps(), method
    changed.loc[first.split.train[:50], "income"] = 9.0
    assert fitted(study(changed), "none") != fitted(first, "none")


def test_the_review_band_holds_the_share_that_was_asked_for():
    decided = fitted(study(planted(), review_share=0.2, limit=0.5), "shared_cutoff").predict(fresh(2))
    assert decided.review.mean() == pytest.approx(0.2, abs=0.03)
    assert 0.3 < decided.decisions[decided.review].mean() < 0.7


def test_reweighing_gives_kamiran_and_calders_published_weights():
    weights = libraries.reweighing_weights(
        np.array([0] * 5 + [1] * 5), np.array([1, 1, 1, 1, 0, 0, 0, 1, 0, 1])
    )
    assert weights == pytest.approx([0.75] * 4 + [2, 2 / 3, 2 / 3, 1.5, 2 / 3, 1.5])


def test_equalized_odds_gives_each_case_fairlearns_chance():
    from fairlearn.postprocessing import ThresholdOptimizer

    made, frame = prepared(5, "equalized_odds"), fresh(5).head(2000)
    task, peer = made.task, made.task.classifier().fit(made.task.encoded, made.task.train.cases.outcome)
    optimizer = ThresholdOptimizer(estimator=peer, constraints="equalized_odds", prefit=True).fit(
        task.encoder(task.tuning.frame),
        task.tuning.cases.outcome,
        sensitive_features=task.tuning.frame["group"],
    )
    theirs = optimizer._pmf_predict(task.encoder(frame), sensitive_features=frame["group"])[:, 1]
    decided = fitted(made, "equalized_odds").predict(frame)
    assert decided.chances == pytest.approx(theirs, abs=1e-9)
    assert decided.decisions.mean() == pytest.approx(theirs.mean(), abs=0.015)


def test_the_reject_option_decides_as_aif360s_does_at_the_same_margin():
    made, frame = prepared(2, "demographic_parity"), fresh(2)
    libraries.reweighing_weights(np.array([0, 1]), np.array([0, 1]))
    from aif360.sklearn.postprocessing import RejectOptionClassifier

    model = fitted(made, "reject_option")
    decided, index = model.predict(frame), pd.Index(frame["group"] == "A", name="group").astype(int)
    scores = pd.DataFrame({0: 1 - decided.scores, 1: decided.scores}, index=index)
    peer = RejectOptionClassifier("group", margin=model.group_rules[0].rule.cutoffs[0] - 0.5)
    peer.fit(scores, pd.Series(decided.decisions, index=index))
    assert np.mean(peer.predict(scores) == decided.decisions) > 0.995
