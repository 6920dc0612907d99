import json

import numpy as np
import pandas as pd
import pytest

from experimenter.core.models.loading import loads
from experimenter.core.observations.roles import Roles
from experimenter.core.training.explaining import explain
from fbd_engine.core.errors import InputError
from tests.learning import COLUMNS, INPUTS, fitted, planted, study

FRAME = planted(3000)


@pytest.mark.parametrize("learner", ["logistic", "boosting", "forest"])
def test_a_saved_model_scores_as_scikit_learn_does(learner):
    task, new = study(FRAME, learner=learner).task, planted(2000, seed=3)
    peer = task.classifier().fit(task.encoded, task.train.cases.outcome)
    ours = loads(task.baseline.dumps()).predict(new.astype("str").fillna(""))
    assert ours.scores == pytest.approx(peer.predict_proba(task.encoder(new))[:, 1], abs=1e-12)


def test_a_saved_model_holds_no_rare_value_and_does_not_grow_with_the_rows():
    def saved(rows):
        frame = planted(rows)
        frame.loc[:200, "hobby"] = [f"Person {each}" for each in range(201)]
        return fitted(study(frame), "fair_representations+group_cutoffs").dumps()

    small, large = saved(2000), saved(6000)
    assert b"erson" not in small
    assert len(large) < 1.1 * len(small)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda model: model.update(format=2), "newer version"),
        (lambda model: model.pop("scorers"), "damaged at “scorers”"),
        (lambda model: model["scorers"][0]["trees"][0]["left"].__setitem__(1, 0), "damaged"),
        (lambda model: model["scorers"][0]["trees"][0]["feature"].__setitem__(0, 999), "do not fit"),
        (lambda model: model.update(weights=[0.5, 0.5]), "do not fit"),
    ],
)
def test_a_damaged_model_file_is_refused(damage, cause):
    model = json.loads(study(FRAME.head(500), learner="boosting").task.baseline.dumps())
    damage(model)
    with pytest.raises(InputError, match=cause):
        loads(json.dumps(model).encode())


def test_a_file_in_the_first_format_decides_as_worked_out_on_paper():
    model = loads(b"""{"format": 1, "labels": ["no", "yes"],
      "encoder": {"missing": ["?"], "columns": [
        {"kind": "number", "column": "x", "median": 4, "mean": 2, "scale": 2, "marks_gaps": false},
        {"kind": "category", "column": "c", "values": ["a"]}]},
      "attributes": [{"column": "age", "bands": [25], "rename": {}, "groups": ["25 and over", "under 25"]}],
      "scorers": [{"kind": "linear", "weights": [1, -1], "bias": 0}],
      "group_rules": [{"group": ["under 25"], "rule": {"cutoffs": [0.8], "chances": [0, 1]}}]}""")
    found = model.table(
        pd.DataFrame({"x": ["?", "4", "2"], "c": ["b", "b", " A"], "age": ["30", "20", "25"]})
    )
    assert found["score"].tolist() == pytest.approx([0.7310586, 0.7310586, 0.2689414])
    assert found["decision"].tolist() == ["yes", "no", "no"]


def test_the_split_is_disjoint_repeatable_and_keeps_rows_with_no_outcome_out_of_training():
    frame = FRAME.assign(repaid=FRAME["repaid"].mask(FRAME.index % 4 == 0))
    split = study(frame, seed=3).split
    assert len({*split.train, *split.validation, *split.test}) == sum(
        map(len, (split.train, split.validation, split.test))
    )
    assert (len(split.test) / len(frame), np.mean(split.test % 4 == 0)) == pytest.approx(
        (0.3, 0.25), abs=0.005
    )
    assert (split.train % 4).all() and np.mean(split.validation % 4 == 0) == pytest.approx(0.25, abs=0.01)
    assert list(split.test) == list(study(frame, seed=3).split.test) != list(study(frame, seed=4).split.test)


def test_a_person_is_on_one_side_of_the_split_and_counts_once():
    made = study(FRAME.assign(person=FRAME.index // 3), split="person", split_column="person")
    train, validation, test = (rows.frame["person"] for rows in (made.task.train, made.validation, made.test))
    assert not set(train) & {*validation, *test} and not set(validation) & set(test)
    assert test.is_unique and len(test) == 300


def test_a_split_by_time_learns_from_the_past():
    days = pd.Timestamp("2025-01-01") + pd.to_timedelta(
        np.random.default_rng(0).integers(400, size=3000), "D"
    )
    made = study(FRAME.assign(day=days.strftime("%Y-%m-%d")), split="time", split_column="day")
    train, validation, test = (rows.frame["day"] for rows in (made.task.train, made.validation, made.test))
    assert train.max() < validation.min() <= validation.max() < test.min()
    for day, cause in (
        ("soon", "which is not a time"),
        ("2025-01-01", "20 rows|too few"),
        ("", "empty in row 1"),
    ):
        with pytest.raises(InputError, match=cause):
            study(FRAME.assign(day=day), split="time", split_column="day")


def test_small_data_is_validated_on_every_row_outside_the_test_by_a_model_that_never_saw_it():
    noise = np.random.default_rng(5).choice(["yes", "no"], 800)
    made = study(FRAME.head(800).assign(repaid=noise), learner="boosting")
    assert sorted(made.validation.frame.index) == sorted(set(range(800)) - set(made.split.test))
    model, truth = made.task.baseline, made.validation.cases.outcome
    assert np.mean(made.validated(model, []).decisions == truth) < 0.56
    assert np.mean(model.predict(made.validation.frame).decisions == truth) > 0.63


def test_generated_rows_are_only_ever_learned_from():
    plain, topped = study(FRAME), study(FRAME, top_up=planted(500, seed=9))
    assert dict(topped.sizes) == dict(plain.sizes) | {"generated": 500}
    assert topped.test.frame.equals(plain.test.frame) and len(topped.task.tuning) == len(plain.task.tuning)
    assert topped.task.baseline != plain.task.baseline


@pytest.mark.parametrize("lower", [False, True])
def test_a_tables_scores_give_its_own_decisions_until_a_cutoff_is_moved(lower):
    points = (study(FRAME).task.baseline.predict(FRAME).scores * 20).round()
    frame = FRAME.assign(points=np.where(FRAME.index == 0, np.nan, 20 - points if lower else points))
    roles = Roles(**COLUMNS, score="points", cutoff=10, lower_is_favourable=lower)
    made = study(frame, learner="scores", roles=roles, limit=0.1)
    decided = made.task.baseline.predict(frame).decisions
    assert decided[0] == -1 and (decided[1:] == ((frame["points"][1:] >= 10) != lower)).all()
    moved = made.audit(made.test, fitted(made, "group_cutoffs").predict(made.test.frame))
    assert moved.checks[0].value < 0.12
    with pytest.raises(InputError, match="cannot be trained again here"):
        fitted(made, "reweighing")


def test_the_explanation_finds_what_was_planted():
    made = study(FRAME)
    found = explain(made.task.baseline, made.real, "demographic_parity", 0).public()
    drivers = {each["column"]: each for each in found["drivers"]}
    assert (found["drivers"][0]["column"], found["drivers"][-1]["column"]) == ("income", "hobby")
    assert drivers["district"]["gap"] == pytest.approx(found["gap"]["value"], abs=0.05)
    assert abs(drivers["hobby"]["gap"]) < 0.02
    assert found["counterfactual"] == [{"attribute": "group", "reads_it": False, "changed": None}]

    direct = study(FRAME, inputs=[*INPUTS, "group"]).task.baseline
    flipped = direct.predict(FRAME.assign(group=FRAME["group"].map({"A": "B", "B": "A"}))).decisions
    changed = explain(direct, made.real, "demographic_parity", 0).public()["counterfactual"][0]["changed"]
    assert changed["value"] == pytest.approx(np.mean(flipped != direct.predict(FRAME).decisions))
    assert changed["low"] > 0.1
