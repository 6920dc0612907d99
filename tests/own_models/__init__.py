"""Small models of every kind, each with what its own library predicts for `NEW`."""

import tempfile
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import numpy as np
import skops.io

from experimenter.core.models.opening import open_model
from fbd_engine.core.model_files import zipped
from tests.endpoints.double import Double
from tests.endpoints.scoring import frame_in
from tests.learning import planted

INPUTS = ["income", "district", "debt", "group"]
OLD, NEW = planted(1500, groups=3, seed=7), planted(600, groups=3, seed=8)
#: As a file is read: all text, with more columns than a model needs, and in another order.
TEXT = NEW.astype("str").fillna("").iloc[:, ::-1]
GOOD = (OLD["repaid"] == "yes").astype(int)
AMOUNT = 100 + 20 * OLD["debt"] + 30 * (OLD["district"] == "south")


@dataclass
class Example:
    source: object
    expected: np.ndarray
    #: None for a regressor.
    favourable_class: list | None = None
    details: dict = field(default_factory=dict)

    def open(self, **changes):
        arguments = {"favourable_class": self.favourable_class, "details": self.details, "table": TEXT}
        return open_model(self.source, **arguments | changes)


@cache
def scikit_learn(number=False):
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression, Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder

    columns = make_column_transformer(
        (SimpleImputer(), ["income", "debt"]), (OneHotEncoder(handle_unknown="ignore"), ["district", "group"])
    )
    model = make_pipeline(columns, Ridge() if number else LogisticRegression())
    return model.fit(OLD[INPUTS], AMOUNT if number else OLD["repaid"])


def estimator(number=False):
    model = scikit_learn(number)
    if number:
        return Example(model, model.predict(NEW[INPUTS]))
    return Example(model, model.predict_proba(NEW[INPUTS])[:, 1], ["yes"])


def skops_file(number=False):
    example = estimator(number)
    example.source = skops.io.dumps(example.source)
    return example


def function(number=False):
    model = scikit_learn(number)

    def answer(frame):
        frame = frame[INPUTS].replace("", np.nan).astype({"income": float, "debt": float})
        return model.predict(frame) if number else model.predict_proba(frame)[:, 1]

    return Example(answer, answer(NEW), None if number else ["1"])


def categorical(frame):
    return frame[INPUTS].astype({"district": "category", "group": "category"})


def saved(model, name):
    with tempfile.TemporaryDirectory() as folder:
        model.save_model(f"{folder}/{name}")
        return Path(folder, name).read_bytes()


@cache
def _booster(library, number):
    if library == "lightgbm":
        from lightgbm import LGBMClassifier, LGBMRegressor

        model = (LGBMRegressor if number else LGBMClassifier)(n_estimators=30, num_leaves=8, verbose=-1)
    elif library == "xgboost":
        from xgboost import XGBClassifier, XGBRegressor

        model = (XGBRegressor if number else XGBClassifier)(n_estimators=15, enable_categorical=True)
    else:
        from catboost import CatBoostClassifier, CatBoostRegressor

        quiet = {"verbose": 0, "allow_writing_files": False, "thread_count": 1}
        model = (CatBoostRegressor if number else CatBoostClassifier)(
            20, 0.3, cat_features=["district", "group"], **quiet
        )
    return model.fit(categorical(OLD), AMOUNT if number else GOOD)


def booster(library, form, number=False):
    """``form`` is "object", "skops", or the name of a file."""
    model = source = _booster(library, number)
    if form == "skops":
        source = skops.io.dumps(model)
    elif form != "object":
        source = saved(getattr(model, "booster_", model), form)
    if number:
        return Example(source, model.predict(categorical(NEW)))
    return Example(source, model.predict_proba(categorical(NEW))[:, 1], ["1"])


def onnx_file(number=False):
    from skl2onnx import to_onnx

    example = estimator(number)
    rows = (
        OLD[INPUTS]
        .head(1)
        .astype({"income": "float32", "debt": "float32", "district": object, "group": object})
    )
    example.source = to_onnx(example.source, rows).SerializeToString()
    return example


def mlflow_zip(number=False):
    example = booster("lightgbm", "model.lgb", number)
    manifest = b"flavors:\n  lightgbm:\n    data: model.lgb\n"
    example.source = zipped({"m/MLmodel": manifest, "m/model.lgb": example.source})
    return example


@cache
def endpoint(number=False):
    """Its server lasts as long as the tests' process."""
    example = function(number)
    answer = example.source
    server = Double(lambda call: {"predictions": answer(frame_in(call)).tolist()}).__enter__()
    return Example(server.url, example.expected, example.favourable_class, {"columns": INPUTS})


#: Each takes ``number``, which asks for a regressor. Every entry passes test_every_kind.py.
EXAMPLES = {
    "skops": skops_file,
    "lightgbm": partial(booster, "lightgbm", "model.txt"),
    "lightgbm in skops": partial(booster, "lightgbm", "skops"),
    "lightgbm object": partial(booster, "lightgbm", "object"),
    "xgboost": partial(booster, "xgboost", "model.ubj"),
    "xgboost in skops": partial(booster, "xgboost", "skops"),
    "xgboost object": partial(booster, "xgboost", "object"),
    "catboost": partial(booster, "catboost", "model.cbm"),
    "catboost object": partial(booster, "catboost", "object"),
    "onnx": onnx_file,
    "mlflow": mlflow_zip,
    "estimator": estimator,
    "function": function,
    "endpoint": endpoint,
}
