"""One module for each format of model file. The child process imports them, so none imports the product.

Each has a ``NAME``, and these functions. Only the first runs in the parent.

- ``recognises(data)``, from the file's bytes and without its library.
- ``load(data)``, with the maker's own loader.
- ``describe(model)``, which gives its `Facts`.
- ``predict(model, inputs)``: a column for each class, or for a regressor one number for each row.
- ``contributions(model, inputs)``, if its library has Shapley values. See `OwnModel.contributions`.
"""

import math
from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType
from typing import Any

#: In the order in which they are tried.
FORMATS = {
    "skops": "experimenter.core.models.formats.skops",
    "lightgbm": "experimenter.core.models.formats.lightgbm",
    "xgboost": "experimenter.core.models.formats.xgboost",
    "catboost": "experimenter.core.models.formats.catboost",
    "onnx": "experimenter.core.models.formats.onnx",
}


def module_of(name: str) -> ModuleType:
    return import_module(FORMATS[name])


def of_object(model: object) -> str:
    """The format whose module can run a fitted object. Any other library's is taken as scikit-learn's."""
    library = type(model).__module__.partition(".")[0]
    return library if library in ("lightgbm", "xgboost", "catboost") else "skops"


class Refused(Exception):
    """``reason`` is the key of a sentence in `experimenter.core.models.refusals`, which ``values`` fill."""

    def __init__(self, reason: str, **values: str) -> None:
        super().__init__(reason)
        self.reason, self.values = reason, values


@dataclass
class Facts:
    #: The model's own names. Those of a model with no names are made up.
    columns: list[str]
    #: A regressor has none.
    classes: list[str]
    steps: list[str]
    is_named: bool = True
    categories: dict[str, list[Any]] = field(default_factory=dict)
    numeric: list[str] = field(default_factory=list)
    labelled: list[str] = field(default_factory=list)
    #: Whether it knows a category only by its code, so that all of them must be known, in order.
    reads_codes: bool = False
    #: Lists of levels that it holds without saying whose they are.
    unplaced: list[list[Any]] = field(default_factory=list)
    #: The inputs that matter to it, and whose categories it keeps only as hashes.
    hashed: list[str] = field(default_factory=list)
    #: Otherwise its one output may be a probability or any number.
    knows_output: bool = True
    can_refit: bool = False


@dataclass
class Inputs:
    #: By the model's own names, in its order. An empty cell is None.
    cells: dict[str, list[Any]]
    levels: dict[str, list[Any]]
    classifies: bool

    def frame(self, as_categories: Any = ()) -> Any:
        """In ``as_categories``, a value that the model does not know is missing."""
        import pandas as pd

        def column(name: str, cells: list[Any]) -> Any:
            if name in as_categories:
                return pd.Categorical.from_codes(self.codes(name), self.levels[name])
            return [math.nan if cell is None else cell for cell in cells]

        return pd.DataFrame({name: column(name, cells) for name, cells in self.cells.items()})

    def matrix(self) -> Any:
        import numpy as np

        return np.column_stack([self.numbers(name) for name in self.cells])

    def numbers(self, name: str) -> Any:
        """A category is its code, and NaN if it is empty or unknown."""
        import numpy as np

        if name not in self.levels:
            return np.array(self.cells[name], dtype=float)
        codes = np.array(self.codes(name), dtype=float)
        return np.where(codes < 0, np.nan, codes)

    def codes(self, name: str) -> list[int]:
        """-1 for a category that is empty or unknown."""
        code = {level: at for at, level in enumerate(self.levels[name])}
        return [code.get(cell, -1) for cell in self.cells[name]]


def both_classes(predicted: Any) -> Any:
    """From the second class's probability alone."""
    import numpy as np

    return predicted if predicted.ndim == 2 else np.column_stack([1 - predicted, predicted])


def effects(format: ModuleType, model: Any, inputs: Inputs) -> Any:
    own = format.contributions(model, inputs) if hasattr(format, "contributions") else None
    return None if own is None else own.tolist()


def answers(format: ModuleType, model: Any, inputs: Inputs, favourable: list[int]) -> Any:
    predicted = format.predict(model, inputs)
    return predicted[:, favourable].sum(axis=1) if favourable else predicted
