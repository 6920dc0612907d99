"""One module for each format of model file. The child process imports them, so none imports the product.

Each has a ``NAME``, and these functions. Only the first runs in the parent.

- ``recognises(data)``, from the file's bytes and without its library.
- ``load(data)``, with the maker's own loader.
- ``describe(model)``, which gives its `Facts`.
- ``predict(model, inputs)``: a column for each class, or for a regressor one number for each row.
"""

import math
from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType
from typing import Any

#: In the order in which they are tried.
FORMATS = {
    "skops": "experimenter.core.models.formats.skops",
}


def module_of(name: str) -> ModuleType:
    return import_module(FORMATS[name])


class Refused(Exception):
    """Its message is for the user."""


@dataclass
class Facts:
    #: The model's own names. Those of a model with no names are made up.
    columns: list[str]
    #: None for a regressor.
    classes: list[str]
    steps: list[str]
    is_named: bool = True
    categories: dict[str, list[Any]] = field(default_factory=dict)
    numeric: list[str] = field(default_factory=list)
    labelled: list[str] = field(default_factory=list)
    #: Whether it knows a category only by its code, so that all of them must be known, in order.
    reads_codes: bool = False
    can_refit: bool = False


@dataclass
class Inputs:
    #: By the model's own names, in its order. An empty cell is None.
    cells: dict[str, list[Any]]
    levels: dict[str, list[Any]]

    def frame(self, as_categories: Any = ()) -> Any:
        """In ``as_categories``, a value that the model does not know is missing."""
        import pandas as pd

        def column(name: str, cells: list[Any]) -> Any:
            if name in as_categories:
                return pd.Categorical.from_codes(self.codes(name), self.levels[name])
            return [math.nan if cell is None else cell for cell in cells]

        return pd.DataFrame({name: column(name, cells) for name, cells in self.cells.items()})

    def codes(self, name: str) -> list[int]:
        """-1 for a category that is empty or unknown."""
        code = {level: at for at, level in enumerate(self.levels[name])}
        return [code.get(cell, -1) for cell in self.cells[name]]


def answers(format: ModuleType, model: Any, inputs: Inputs, favourable: list[int]) -> Any:
    predicted = format.predict(model, inputs)
    return predicted[:, favourable].sum(axis=1) if favourable else predicted
