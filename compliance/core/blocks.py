"""The parts that a document's frozen content is made of. All are plain data, and all text stays text."""

from collections.abc import Iterable, Sequence
from typing import Any

Block = dict[str, Any]


def text(words: str) -> Block:
    return {"type": "text", "text": words}


def heading(words: str) -> Block:
    return {"type": "heading", "text": words}


def gap(words: str) -> Block:
    """Something that the reader should expect here, and that is missing."""
    return {"type": "gap", "text": words}


def bullets(items: Iterable[str]) -> Block:
    return {"type": "bullets", "items": list(items)}


def facts(pairs: Iterable[tuple[str, str]]) -> Block:
    return {"type": "facts", "items": [[label, value] for label, value in pairs if value]}


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Block:
    return {"type": "table", "columns": list(columns), "items": [[str(cell) for cell in row] for row in rows]}


def result(report: dict[str, Any], run: str) -> Block:
    return {"type": "result", "report": report, "run": run}


def titled(title: str, block: Block) -> list[Block]:
    """A heading with its list or table, or nothing if that is empty."""
    return [heading(title), block] if block["items"] else []
