"""What the public functions take and return."""

from abc import ABC, abstractmethod
from copy import copy
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd

from fbd_engine.core import terminal
from fbd_engine.core.blocks import Block
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.markup import Markup
from fbd_engine.core.messages import Message
from fbd_engine.core.stored import Stored

Content = TypeVar("Content", bound=Stored)
Shown = TypeVar("Shown", bound="Result[Any]")


class Result(ABC, Generic[Content]):
    """It prints as tables, in a terminal and in a notebook."""

    def __init__(self, content: Content) -> None:
        self._content = content

    @abstractmethod
    def _blocks(self) -> list[Block]: ...

    @cached_property
    def _public(self) -> dict[str, Any]:
        return self._content.public()

    def to_dict(self) -> dict[str, Any]:
        """The JSON that the command prints with ``--json``."""
        return self._public

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._content == other._content

    def __repr__(self) -> str:
        return terminal.render(self._blocks())

    def _repr_html_(self) -> str:
        return Markup().render(self._blocks())


def content_of(result: Result[Content]) -> Content:
    """For the product's own commands. The type of the content is not public."""
    return result._content


def with_warnings(result: Shown, warnings: list[Message]) -> Shown:
    """For a command, which has warnings of its own, and prints them all to standard error."""
    changed = copy(result)
    changed._content = result._content.model_copy(update={"warnings": warnings})
    vars(changed).pop("_public", None)
    return changed


def plain(frame: pd.DataFrame) -> pd.DataFrame:
    """With its column names as text, and likewise any cell that holds a collection or bytes."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(_("The table must be a pandas DataFrame. Read a file with read_table first."))
    found = frame.copy(deep=False)
    found.columns = pd.Index([str(name) for name in frame.columns])
    for position in np.flatnonzero(found.dtypes == np.dtype(object)):
        column = found.iloc[:, position]
        if pd.api.types.infer_dtype(column) in ("mixed", "mixed-integer", "bytes"):
            found.isetitem(position, column.map(_cell))
    return found


def _cell(value: object) -> object:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(value) if isinstance(value, list | dict | set | np.ndarray) else value
