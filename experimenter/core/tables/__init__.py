"""Reads a table from any supported file. Every cell becomes trimmed text, so ``NA`` and ``007`` survive."""

from importlib import import_module
from typing import TYPE_CHECKING

from experimenter.core.tables.layout import CHOICES, ENCODINGS, SEPARATORS, Layout, check_size

if TYPE_CHECKING:
    from experimenter.core.tables.reading import Table, open_table, parse, read_table

__all__ = [
    "CHOICES",
    "ENCODINGS",
    "SEPARATORS",
    "Layout",
    "Table",
    "check_size",
    "open_table",
    "parse",
    "read_table",
]


def __getattr__(name: str) -> object:
    """These need pandas, which would take most of the time of the child process in `unpacking`."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.reading"), name)
