"""Small models of every kind, each with what its own library predicts for `NEW`."""

from dataclasses import dataclass, field
from functools import cache

import numpy as np

from experimenter.core.models.opening import open_model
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
    import skops.io

    example = estimator(number)
    example.source = skops.io.dumps(example.source)
    return example


def function(number=False):
    model = scikit_learn(number)

    def answer(frame):
        frame = frame[INPUTS].replace("", np.nan).astype({"income": float, "debt": float})
        return model.predict(frame) if number else model.predict_proba(frame)[:, 1]

    return Example(answer, answer(NEW), None if number else ["1"])


#: Each takes ``number``, which asks for a regressor. Every entry passes test_every_kind.py.
EXAMPLES = {"skops": skops_file, "estimator": estimator, "function": function}
