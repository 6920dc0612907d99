"""Reads a table from any supported file. Every cell becomes trimmed text, so ``NA`` and ``007`` survive."""

from experimenter.core.tables.layout import ENCODINGS, SEPARATORS, Layout, check_size
from experimenter.core.tables.reading import Table, open_table, parse, read_table

__all__ = ["ENCODINGS", "SEPARATORS", "Layout", "Table", "check_size", "open_table", "parse", "read_table"]
