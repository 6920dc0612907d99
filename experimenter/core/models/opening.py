"""Opens any model that a team brings: a file, a folder, an address, an estimator or a function."""

from collections.abc import Collection, Mapping, Sequence
from importlib import import_module
from typing import Any

import pandas as pd

from experimenter.core.models.own import Details, OwnModel
from fbd_engine.core import model_files
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

#: Each module has ``accepts(source)`` and ``opened(source, details, table)``. The first that accepts opens.
KINDS = (
    "experimenter.core.models.files",
    "experimenter.core.models.served",
    "experimenter.core.models.in_python",
)


def open_model(
    source: object,
    favourable_class: Sequence[object] | None = None,
    *,
    details: Mapping[str, Any] | Details | None = None,
    cutoff: float | None = None,
    table: pd.DataFrame | None = None,
    missing: Sequence[str] = (),
    withheld: Collection[str | None] = (),
) -> OwnModel:
    """``source`` is a path, a file's bytes, a URL, a fitted estimator or a function of a DataFrame.

    With no ``favourable_class``, a classifier's must be chosen with `OwnModel.favouring` before it predicts.
    With a ``table``, the model's inputs take its spelling. ``withheld`` columns, such as the outcome, are
    sent to no address unless the details name them.
    """
    kind = next((module for module in map(import_module, KINDS) if module.accepts(source)), None)
    if kind is None:
        raise InputError(
            _("A model is a file, an MLflow folder, a URL, a fitted estimator or a function of a DataFrame."),
            field="model",
        )
    stated, offered = Details.of(details), table
    if table is not None and model_files.is_url(source):
        offered = table[[name for name in table if name in stated.columns or name not in withheld]]
        offered.attrs["missing"] = list(missing)
    model: OwnModel = kind.opened(source, stated, offered)
    if table is not None:
        model = model.named_as([str(name) for name in table.columns])
    if model.output == "number":
        return model
    if cutoff is not None:
        model = model.deciding_at(cutoff)
    return model if favourable_class is None else model.favouring(favourable_class)
