"""What silently changes a model's scores. Each file must agree with its own library on Adult."""

import json

import numpy as np
import pandas as pd
import pytest
import skops.io

from experimenter.core.models.opening import open_model
from fbd_engine.core.errors import InputError
from tests.own_models import saved

NAMES = "age workclass fnlwgt education education-num marital-status occupation relationship race sex"
NAMES = [*NAMES.split(), "capital-gain", "capital-loss", "hours per week", "country", "income"]
CATEGORIES = ["workclass", "education-num", "occupation", "sex"]
INPUTS = ["age", *CATEGORIES, "capital-gain", "capital-loss", "hours per week"]


class Adult:
    """Its levels are in no sorted order, and those of ``education-num`` are integers."""

    def __init__(self, path):
        frame = pd.read_csv(path, names=NAMES, skipinitialspace=True, na_values="?", nrows=6000)
        frame.loc[::37, "hours per week"] = np.nan
        self.levels = {name: frame[name].dropna().unique().tolist() for name in CATEGORIES}
        self.typed = frame[INPUTS].astype(
            {name: pd.CategoricalDtype(self.levels[name]) for name in CATEGORIES}
        )
        self.labels, self.y = frame["income"], (frame["income"] == ">50K").astype(int)
        self.train, self.test = self.typed[:4000], self.typed[4000:].copy()
        # The table that is scored: text, in another order, and with two jobs that no model has seen.
        self.text = frame[4000:].astype("str").fillna("").iloc[:, ::-1]
        self.text.loc[4000:4099, "occupation"] = ["Astronaut", "Zookeeper"] * 50
        self.test.loc[4000:4099, "occupation"] = np.nan
        self.stopping = [(self.typed[4100:], self.y[4100:])]

    def agrees(self, source, expected, favourable="1", **details):
        model = open_model(source, [favourable], details=details, table=self.text)
        model.require_fitting(self.text, [])
        assert np.abs(model.predict(self.text).values - expected).max() < 1e-6
        return model

    def as_codes(self, frame):
        codes = {name: frame[name].cat.codes.replace(-1, np.nan) for name in CATEGORIES}
        return frame.assign(**codes).to_numpy(dtype="float32")


@pytest.fixture(scope="module")
def adult(shared):
    return Adult(shared / "data" / "adult.data")


def lightgbm(adult, train=None, **more):
    from lightgbm import LGBMClassifier

    train = adult.train if train is None else train
    return LGBMClassifier(n_estimators=25, verbose=-1).fit(train, adult.labels[:4000], **more)


def test_lightgbm(adult):
    model = lightgbm(adult)
    expected, text = model.predict_proba(adult.test)[:, 1], model.booster_.model_to_string().encode()
    opened = adult.agrees(text, expected)
    assert opened.columns == INPUTS and opened.unlearned(adult.text, [])["occupation"] == 0.05
    adult.agrees(text.replace(b"\n", b"\r\n"), expected, ">50K", classes=["<=50K", ">50K"])
    adult.agrees(skops.io.dumps(model), expected, ">50K")
    with pytest.raises(InputError, match="classes are “0” and “1”"):
        open_model(text, [">50K"])


def test_lightgbm_whose_categories_cannot_be_placed_asks_for_them(adult):
    def ordered(frame):
        return frame.assign(**{"education-num": frame["education-num"].cat.as_ordered()})

    model = lightgbm(adult, ordered(adult.train))
    text = model.booster_.model_to_string().encode()
    with pytest.raises(InputError, match="does not say whose they are"):
        open_model(text)
    adult.agrees(text, model.predict_proba(ordered(adult.test))[:, 1], levels=adult.levels)


def test_a_booster_at_the_end_of_a_pipeline_gets_its_categories(adult):
    from lightgbm import LGBMClassifier
    from sklearn.compose import make_column_transformer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    scaled = make_column_transformer((StandardScaler(), ["age"]), remainder="passthrough")
    model = make_pipeline(scaled.set_output(transform="pandas"), LGBMClassifier(n_estimators=10, verbose=-1))
    model.fit(adult.train, adult.y[:4000])
    assert not adult.agrees(skops.io.dumps(model), model.predict_proba(adult.test)[:, 1]).can_refit


def test_xgboost_after_early_stopping_and_without_its_levels(adult):
    from xgboost import DMatrix, XGBClassifier

    model = XGBClassifier(learning_rate=0.8, early_stopping_rounds=10, enable_categorical=True)
    model.fit(adult.train, adult.y[:4000], eval_set=adult.stopping, verbose=False)
    expected = model.predict_proba(adult.test)[:, 1]
    every_tree = model.get_booster().predict(DMatrix(adult.test, enable_categorical=True))
    assert np.abs(every_tree - expected).max() > 0.1
    adult.agrees(saved(model, "model.ubj"), expected)
    adult.agrees(skops.io.dumps(model), expected)
    content = json.loads(saved(model, "model.json"))
    adult.agrees(json.dumps(content, indent=2).encode(), expected)

    # As version 2 wrote it.
    del content["learner"]["gradient_booster"]["model"]["cats"]
    old = json.dumps(content).encode()
    with pytest.raises(InputError, match=r"“workclass”.* only by their codes"):
        open_model(old)
    adult.agrees(old, expected, levels=adult.levels)
    mistaken = open_model(old, ["1"], details={"levels": {c: sorted(v) for c, v in adult.levels.items()}})
    with pytest.raises(InputError, match="does not give the scores"):
        mistaken.require_agreement(adult.text.assign(score=expected), [], "score")


def test_catboost_needs_its_filler_and_the_spelling_of_training(adult):
    from catboost import CatBoostClassifier

    def filled(frame):
        return frame.assign(
            **{name: " " + frame[name].astype("str").fillna("none") for name in ["occupation"]}
        ).assign(workclass=frame["workclass"].astype("str").fillna(" none"))

    model = CatBoostClassifier(25, 0.3, cat_features=CATEGORIES, verbose=0, allow_writing_files=False)
    data = saved(model.fit(filled(adult.train), adult.labels[:4000]), "model.cbm")
    test = filled(adult.test)
    test.loc[4000:4099, "occupation"] = ["Astronaut", "Zookeeper"] * 50
    with pytest.raises(InputError, match="“filler”"):
        open_model(data, [">50K"]).predict(adult.text)
    with pytest.raises(InputError, match="knows none of the values of “occupation”"):
        open_model(data, [">50K"], details={"filler": "?"}).require_fitting(adult.text, [])
    spelt = {"occupation": [f" {level}" for level in adult.levels["occupation"]]}
    adult.agrees(data, model.predict_proba(test)[:, 1], ">50K", filler=" none", levels=spelt)


def test_onnx_with_one_matrix_needs_its_columns_and_codes(adult):
    from onnxmltools import convert_lightgbm
    from onnxmltools.convert.common.data_types import FloatTensorType
    from onnxruntime import InferenceSession

    graph = convert_lightgbm(lightgbm(adult), initial_types=[("input", FloatTensorType([None, 8]))])
    data = graph.SerializeToString()
    own = InferenceSession(data).run(["probabilities"], {"input": adult.as_codes(adult.test)})[0]
    with pytest.raises(InputError, match="8 inputs by position"):
        open_model(data)
    adult.agrees(data, [row[">50K"] for row in own], ">50K", columns=INPUTS, levels=adult.levels)


@pytest.mark.parametrize("zipmap", [True, False])
def test_onnx_with_an_input_for_each_column(adult, zipmap):
    from skl2onnx import to_onnx
    from sklearn.compose import make_column_transformer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    texts, numbers = ["workclass", "occupation", "sex"], ["age", "capital-gain"]

    def plain(frame):
        return frame[texts].astype("str").fillna("").astype(object).join(frame[numbers].astype("float32"))

    columns = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), texts), (StandardScaler(), numbers)
    )
    model = make_pipeline(columns, LogisticRegression()).fit(plain(adult.train), adult.labels[:4000])
    test = plain(adult.test)
    test.loc[4000:4099, "occupation"] = "Astronaut"
    data = to_onnx(model, plain(adult.train).head(1), options={"zipmap": zipmap}).SerializeToString()
    opened = adult.agrees(data, model.predict_proba(test)[:, 1], ">50K")
    assert opened.categories["sex"] == ["Female", "Male"]
    with pytest.raises(InputError, match="Most values of “sex”"):
        opened.require_fitting(adult.text.assign(sex="F"), [])
