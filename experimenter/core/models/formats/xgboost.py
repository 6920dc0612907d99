"""XGBoost's JSON and UBJ formats, and its estimators."""

import json
import math
from typing import Any

from experimenter.core.models.formats import Facts, Inputs, Refused, both_classes

NAME = "XGBoost"
_BOM = b"\xef\xbb\xbf"


def recognises(data: bytes) -> bool:
    start = data[:200].removeprefix(_BOM).lstrip()
    return start.startswith(b"{") and (b'"learner"' in start or b"\x07learner" in start)


def load(data: bytes) -> Any:
    import xgboost

    data = data.removeprefix(_BOM).lstrip()
    try:
        if b'"learner"' in data[:200]:
            # XGBoost tells JSON from UBJ by the second byte, so it cannot read an indented file.
            data = b"{" + data[1:].lstrip()
        return xgboost.Booster(model_file=bytearray(data))
    except (xgboost.core.XGBoostError, UnicodeDecodeError):
        raise Refused("cut_short") from None


def _booster(model: Any) -> Any:
    if hasattr(model, "fit") and not model.__sklearn_is_fitted__():
        raise Refused("not_fitted")
    return model.get_booster() if hasattr(model, "fit") else model


def _learner(booster: Any) -> dict[str, Any]:
    return dict(json.loads(booster.save_config())["learner"])


def describe(model: Any) -> Facts:
    booster = _booster(model)
    learner = _learner(booster)
    objective, sizes = learner["objective"]["name"], learner["learner_model_param"]
    if int(sizes["num_target"]) > 1:
        raise Refused("several_outputs")
    count = 2 if objective.startswith(("binary:", "reg:logistic")) else int(sizes["num_class"])
    columns = booster.feature_names or [f"f{at}" for at in range(booster.num_features())]
    labelled = [name for name, kind in zip(columns, booster.feature_types or [], strict=False) if kind == "c"]
    return Facts(
        columns=columns,
        is_named=bool(booster.feature_names),
        classes=[str(at) for at in range(count)],
        steps=[type(model).__name__],
        categories=_levels(booster, columns) if labelled else {},
        labelled=labelled,
        numeric=[name for name in columns if name not in labelled],
        reads_codes=True,
    )


def _levels(booster: Any, columns: list[str]) -> dict[str, list[Any]]:
    """Files from before version 3.1 hold none. Version 3.2 cuts text beyond ASCII in the wrong places."""
    import pyarrow

    kept, levels = booster.get_categories(export_to_arrow=True), {}
    for name, (_, known) in zip(columns, [] if kept.empty() else kept.to_arrow(), strict=False):
        if known and (not pyarrow.types.is_string(known.type) or known.buffers()[2].to_pybytes().isascii()):
            levels[name] = known.to_pylist()
    return levels


def _predicted(model: Any, inputs: Inputs, **how: bool) -> Any:
    """Categories go in as codes, since XGBoost can score one that it never saw as its neighbour."""
    import xgboost

    booster = _booster(model)
    matrix = xgboost.DMatrix(
        inputs.matrix(),
        missing=getattr(model, "missing", math.nan),
        feature_names=booster.feature_names,
        feature_types=booster.feature_types,
        enable_categorical=True,
    )
    # After early stopping, the file also holds the trees that came after the best one.
    best = booster.attr("best_iteration")
    is_linear = _learner(booster)["gradient_booster"]["name"] == "gblinear"
    return booster.predict(matrix, iteration_range=(0, int(best) + 1 if best and not is_linear else 0), **how)


def predict(model: Any, inputs: Inputs) -> Any:
    from scipy.special import expit, softmax

    objective = _learner(_booster(model))["objective"]["name"]
    if objective.startswith("multi:"):
        return softmax(_predicted(model, inputs, output_margin=True).astype(float), axis=1)
    predicted = _predicted(model, inputs).astype(float)
    if objective == "binary:logitraw":
        predicted = expit(predicted)
    return both_classes(predicted) if inputs.classifies else predicted


def contributions(model: Any, inputs: Inputs) -> Any:
    if int(_learner(_booster(model))["learner_model_param"]["num_class"]):
        return None
    return _predicted(model, inputs, pred_contribs=True)
