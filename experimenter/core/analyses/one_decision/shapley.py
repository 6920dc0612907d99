"""Shapley values for the first row of a table, from the model's own library or else from shap."""

import threading
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from experimenter.core.analyses.one_decision.results import Scale
from experimenter.core.models.fitted import Model
from experimenter.core.models.own import OwnModel
from fbd_engine import extras
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

#: With up to nine inputs, these are all the ways to keep some and replace the rest.
_COALITIONS = 510
_FEWEST_DONORS, _MOST_DONORS, _MOST_CELLS = 10, 100, 2_000_000
#: shap draws from NumPy's global generator.
_drawing = threading.Lock()


@dataclass(frozen=True)
class Shares:
    effects: dict[str, float]
    base: float
    scale: Scale
    method: str
    approximate: bool


def shares_of(model: Model, table: pd.DataFrame, score: float, most_rows: int, seed: int) -> Shares:
    """``table`` has the case, and then other rows in a random order. About ``most_rows`` are scored."""
    return _from_own_library(model, table.head(1), score) or _from_shap(model, table, most_rows, seed)


def _from_own_library(model: Model, case: pd.DataFrame, score: float) -> Shares | None:
    own = model.scorers[0]
    if not isinstance(own, OwnModel) or model.correction or model.adjustment:
        return None
    given = own.contributions(own.cells(case, model.encoder.missing))
    if given is None:
        return None
    parts = -given[0] if own.favourable == [0] else given[0]
    total = expit(parts.sum()) if own.output == "score" else parts.sum()
    # Another link, such as a Poisson model's, would leave them on a scale that is not the one stated.
    if not np.isclose(total, score, rtol=1e-4, atol=1e-6):
        return None
    effects = dict(zip(own.columns, parts[:-1].tolist(), strict=True))
    return Shares(effects, parts[-1], "log_odds" if own.output == "score" else "score", own.name, False)


def _from_shap(model: Model, table: pd.DataFrame, most_rows: int, seed: int) -> Shares:
    try:
        import shap
    except ImportError:
        line = extras.install_line("explain")
        raise InputError(
            _("Explaining this model needs shap. Install it with: {line}").format(line=line)
        ) from None

    # A group's own rule comes after the score, and can replace it by lot.
    reads_group = model.steps or model.adjustment
    model = model.changed(group_rules=[], attributes=model.attributes if reads_group else [])
    columns = model.columns
    coalitions = min(max(_COALITIONS, 4 * len(columns)), 2 ** len(columns) - 2)
    affordable = min(most_rows, _MOST_CELLS // len(columns)) // max(coalitions, 1)
    rows = table[columns].head(1 + int(np.clip(affordable, _FEWEST_DONORS, _MOST_DONORS)))
    # shap mixes numbers, so each cell stands as the position of the first row that has its value.
    codes = [pd.factorize(rows[name], use_na_sentinel=False)[0] for name in columns]
    places = np.column_stack([np.unique(code, return_index=True)[1][code] for code in codes]).astype(float)

    def scores(mixed: np.ndarray) -> np.ndarray:
        return model.predict(assembled(rows, mixed.astype(int))).scores

    with _drawing:
        state = np.random.get_state()
        np.random.seed(seed)
        try:
            explainer = shap.KernelExplainer(scores, places[1:])
            effects = explainer.shap_values(places[0], nsamples=max(coalitions, 2), l1_reg=False, silent=True)
        finally:
            np.random.set_state(state)
    is_sampled = len(rows) < len(table) or coalitions < 2 ** len(columns) - 2
    by_input = dict(zip(columns, effects.tolist(), strict=True))
    return Shares(by_input, float(explainer.expected_value), "score", "shap", is_sampled)


def assembled(rows: pd.DataFrame, places: np.ndarray) -> pd.DataFrame:
    """New rows, each of whose cells comes from the row of ``rows`` that ``places`` gives for it."""
    frame = pd.DataFrame({name: rows[name].array.take(places[:, at]) for at, name in enumerate(rows.columns)})
    frame.attrs = rows.attrs
    return frame
