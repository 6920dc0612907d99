"""CatBoost's own format, and its estimators. It keeps only hashes of its categories."""

import io
from typing import Any

from experimenter.core.models.formats import Facts, Inputs, Refused

NAME = "CatBoost"
#: In per cent, the importance from which an input must be seen to change some score.
_MATTERS = 1


def recognises(data: bytes) -> bool:
    return data.startswith(b"CBM1")


def load(data: bytes) -> Any:
    import catboost

    try:
        return catboost.CatBoost().load_model(stream=io.BytesIO(data))
    except catboost.CatBoostError:
        raise Refused("cut_short") from None


def _loss(model: Any) -> str:
    return str(model.get_all_params().get("loss_function", "")).partition(":")[0]


def describe(model: Any) -> Facts:
    if not model.is_fitted():
        raise Refused("not_fitted")
    if model.get_text_feature_indices() or model.get_embedding_feature_indices():
        raise Refused("reads_text")
    loss, columns = _loss(model), list(model.feature_names_)
    if loss.startswith("Multi") and not loss.startswith("MultiClass"):
        raise Refused("several_outputs")
    classes = [str(name) for name in model.classes_] or (["0", "1"] if loss == "CrossEntropy" else [])
    labelled = [columns[at] for at in model.get_cat_feature_indices()]
    importance = dict(zip(columns, model.get_feature_importance(type="PredictionValuesChange"), strict=True))
    return Facts(
        columns=columns,
        is_named=columns != [str(at) for at in range(len(columns))],
        classes=classes,
        steps=[type(model).__name__],
        labelled=labelled,
        numeric=[name for name in columns if name not in labelled],
        hashed=[name for name in labelled if importance[name] >= _MATTERS],
    )


def _pool(model: Any, inputs: Inputs) -> Any:
    import catboost
    import pandas as pd

    places, columns = model.get_cat_feature_indices(), {}
    for place, (name, cells) in enumerate(inputs.cells.items()):
        if place not in places:
            columns[name] = inputs.numbers(name)
        elif None in cells:
            raise Refused("empty_category", column=name)
        else:
            columns[name] = pd.Series(map(str, cells), dtype=object)
    return catboost.Pool(pd.DataFrame(columns), cat_features=places, thread_count=1)


def predict(model: Any, inputs: Inputs) -> Any:
    numbers = "Exponent" if _loss(model) in ("Poisson", "Tweedie") else "RawFormulaVal"
    kind = "Probability" if inputs.classifies else numbers
    return model.predict(_pool(model, inputs), prediction_type=kind, thread_count=1)


def contributions(model: Any, inputs: Inputs) -> Any:
    if _loss(model).startswith("Multi"):
        return None
    return model.get_feature_importance(_pool(model, inputs), type="ShapValues", thread_count=1)
