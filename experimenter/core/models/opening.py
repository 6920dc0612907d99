"""Opens any model that a team brings: a file, a folder, an address, an estimator or a function."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

import pandas as pd

from experimenter.core.models.own import Details, OwnModel
from fbd_engine.core.errors import InputError

#: Each module has ``accepts(source)`` and ``opened(source, details, table)``. The first that accepts opens.
KINDS = (
    "experimenter.core.models.files",
    "experimenter.core.models.in_python",
)


def open_model(
    source: object,
    favourable_class: Sequence[object] | None = None,
    *,
    details: Mapping[str, Any] | Details | None = None,
    cutoff: float | None = None,
    table: pd.DataFrame | None = None,
) -> OwnModel:
    """``source`` is a path, a file's bytes, a URL, a fitted estimator or a function of a DataFrame.

    With no ``favourable_class``, a classifier's must be chosen with `OwnModel.favouring` before it predicts.
    With a ``table``, the model's inputs take its spelling.
    """
    kind = next((module for module in map(import_module, KINDS) if module.accepts(source)), None)
    if kind is None:
        raise InputError(
            "A model is a file, an MLflow folder, a URL, a fitted estimator or a function of a DataFrame.",
            field="model",
        )
    model: OwnModel = kind.opened(source, Details.of(details), table)
    if table is not None:
        model = model.named_as([str(name) for name in table.columns])
    if model.output == "number":
        return model
    if cutoff is not None:
        model = model.deciding_at(cutoff)
    return model if favourable_class is None else model.favouring(favourable_class)
