"""A scikit-learn model with everything needed to decide a new case."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from experimenter.core import features, values
from experimenter.core.cases import Cases, combine
from fbd_engine.core.errors import InputError

GroupKey = tuple[str | None, ...]


def new_classifier(learner: str, seed: int) -> Any:
    if learner == "logistic":
        return LogisticRegression(max_iter=1000)
    return HistGradientBoostingClassifier(random_state=seed, early_stopping=False, max_depth=4)


def finest_groups(cases: Cases) -> tuple[np.ndarray, list[GroupKey]]:
    """Each row's combination of sensitive values, and those combinations by their labels."""
    attributes = list(cases.attributes.values())
    codes, parts = combine([each.codes for each in attributes])
    return codes, [
        tuple(each.labels[code] for each, code in zip(attributes, row, strict=True)) for row in parts
    ]


class Encoder:
    """Turns input columns into numbers. It learns gaps, scales and categories from training rows only."""

    def __init__(self, training: pd.DataFrame, inputs: Sequence[str], missing: Sequence[str]) -> None:
        self.inputs, self.missing = list(inputs), missing
        self.is_numeric = [values.is_numeric(values.coded(training[name], missing)) for name in inputs]
        numeric = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler())
        categories = OneHotEncoder(
            handle_unknown="infrequent_if_exist", max_categories=50, sparse_output=False
        )
        parts = [
            ("numbers", numeric, self.is_numeric),
            ("labels", categories, [not each for each in self.is_numeric]),
        ]
        self._transformer = ColumnTransformer(parts).fit(self._typed(training))

    def _typed(self, frame: pd.DataFrame) -> pd.DataFrame:
        columns = {}
        for position, (name, is_numeric) in enumerate(zip(self.inputs, self.is_numeric, strict=True)):
            if is_numeric:
                columns[f"input{position}"] = features.numeric(frame[name], self.missing)
            else:
                labels = values.coded(frame[name], self.missing)
                columns[f"input{position}"] = np.array(
                    [values.same(each or "") for each in labels.labels], dtype=object
                )[labels.codes]
        return pd.DataFrame(columns)

    def __call__(self, frame: pd.DataFrame) -> np.ndarray:
        return np.asarray(self._transformer.transform(self._typed(frame)), dtype=float)


class GroupEffects:
    """The linear effect of each sensitive value on each encoded input."""

    def __init__(self, encoded: np.ndarray, cases: Cases) -> None:
        self._known = {
            name: [label for label, count in each.counts().items() if count]
            for name, each in cases.attributes.items()
        }
        indicators = self._indicators(cases)
        self._centre = indicators.mean(axis=0)
        self._effects = np.linalg.lstsq(indicators - self._centre, encoded, rcond=None)[0]

    def _indicators(self, cases: Cases) -> np.ndarray:
        blocks = []
        for name, each in cases.attributes.items():
            if unseen := [
                label for label, count in each.counts().items() if count and label not in self._known[name]
            ]:
                raise InputError(
                    f"The group “{unseen[0]}” of “{name}” has no training rows. Merge it with another."
                )
            blocks.append(
                np.array([[label == known for known in self._known[name]] for label in each.labels])[
                    each.codes
                ]
            )
        return np.hstack(blocks).astype(float)

    def remove(self, encoded: np.ndarray, cases: Cases) -> np.ndarray:
        return np.asarray(encoded - (self._indicators(cases) - self._centre) @ self._effects)


@dataclass(frozen=True)
class Model:
    encoder: Encoder
    classifier: Any
    cutoff: float = 0.5
    #: These two make the model need a person's group in order to decide.
    effects: GroupEffects | None = None
    group_cutoffs: dict[GroupKey, float] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def scores(self, frame: pd.DataFrame, cases: Cases) -> np.ndarray:
        encoded = self.encoder(frame)
        return np.asarray(
            self.classifier.predict_proba(self.effects.remove(encoded, cases) if self.effects else encoded)[
                :, 1
            ]
        )

    def decide(self, scores: np.ndarray, cases: Cases) -> np.ndarray:
        groups, keys = finest_groups(cases)
        return (
            scores >= np.array([self.group_cutoffs.get(key, self.cutoff) for key in keys])[groups]
        ).astype(int)
