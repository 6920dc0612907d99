"""LightGBM's text format, and its estimators."""

import re
from typing import Any

from experimenter.core.models.formats import Facts, Inputs, Refused, both_classes

NAME = "LightGBM"
_BOM = b"\xef\xbb\xbf"


def recognises(data: bytes) -> bool:
    return data[:16].removeprefix(_BOM).startswith((b"tree\n", b"tree\r\n"))


def load(data: bytes) -> Any:
    try:
        import lightgbm
    except OSError:
        raise Refused("needs_openmp") from None

    # Trees are found by their lengths in bytes, which Windows' line ends would change.
    text = data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    # LightGBM's own reader crashes on a file that is cut short, or silently loses its categories.
    if not re.search(r"\nend of parameters\s*(pandas_categorical:(null|\[\]|\[\[.*\]\])\s*)?\Z", text):
        raise Refused("cut_short")
    return lightgbm.Booster(model_str=text)


def _booster(model: Any) -> Any:
    if hasattr(model, "fit") and not model.__sklearn_is_fitted__():
        raise Refused("not_fitted")
    return getattr(model, "booster_", model)


def describe(model: Any) -> Facts:
    booster = _booster(model)
    text, columns = booster.model_to_string(num_iteration=1), booster.feature_name()
    objective = (re.findall(r"^objective=(\w+)", text, re.MULTILINE) or ["custom"])[0]
    count = 2 if objective in ("binary", "cross_entropy") else booster.num_model_per_iteration()
    classes = getattr(model, "classes_", range(count)) if count > 1 else []
    categories, unplaced = _levels(booster, text)
    return Facts(
        columns=columns,
        is_named=columns != [f"Column_{at}" for at in range(len(columns))],
        classes=[str(name) for name in classes],
        knows_output=objective != "custom",
        steps=[type(model).__name__],
        categories=categories,
        unplaced=unplaced,
        labelled=list(categories),
        numeric=[name for name in columns if name not in categories],
    )


def _levels(booster: Any, text: str) -> tuple[dict[str, list[Any]], list[list[Any]]]:
    """The file lists the levels of pandas' categories without their columns, which must be worked out.

    An ordered category is split as a number, and a column of integers can be split as a category.
    """
    lists = [[_plain(level) for level in levels] for levels in booster.pandas_categorical or []]
    declared = re.findall(r"^\[categorical_feature: ([\d,]+)\]", text, re.MULTILINE)
    places = sorted(int(place) for line in declared for place in line.split(","))
    seen = re.findall(r"^feature_infos=(.*)", text, re.MULTILINE)[0].split()
    if len(places) != len(lists) or any(
        int(code) >= len(levels)
        for place, levels in zip(places, lists, strict=True)
        for code in re.findall(r"(?<!-)\b\d+", seen[place])
    ):
        return {}, lists
    return {booster.feature_name()[place]: levels for place, levels in zip(places, lists, strict=True)}, []


def _plain(level: Any) -> Any:
    return level.item() if hasattr(level, "item") else level


def predict(model: Any, inputs: Inputs) -> Any:
    predicted = _booster(model).predict(inputs.matrix())
    return both_classes(predicted) if inputs.classifies else predicted


def contributions(model: Any, inputs: Inputs) -> Any:
    booster = _booster(model)
    if booster.num_model_per_iteration() > 1 or "is_linear=1" in booster.model_to_string(num_iteration=1):
        return None
    return booster.predict(inputs.matrix(), pred_contrib=True)
