"""Blocks as plain text."""

import textwrap
from collections.abc import Iterable
from itertools import zip_longest

from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import printable

MOST_ROWS = 100
#: A longer cell is wrapped. So is a column's heading, once it is wider than its cells and than this.
_WIDEST_CELL, _WIDEST_HEADING = 56, 16


def render(parts: Iterable[Block]) -> str:
    paragraphs = (_block(block) for block in blocks.flat(parts))
    return printable("\n\n".join(filter(None, paragraphs)).split("\n"))


def _block(block: Block) -> str:
    match block["type"]:
        case "heading":
            return f"{block['text']}\n{'-' * min(len(block['text']), 80)}"
        case "table":
            return _table(block)
        case "bullets":
            return "\n".join(f"- {item}" for item in block["items"])
    return "\n".join(blocks.lines(block))


def _wrapped(cell: str, width: int) -> list[str]:
    return [
        piece
        for line in cell.splitlines()
        for piece in textwrap.wrap(line, width, break_long_words=False, break_on_hyphens=False)
    ]


def _table(block: Block) -> str:
    rows = [[_wrapped(cell, _WIDEST_CELL) for cell in row] for row in block["items"][:MOST_ROWS]]

    def width(column: int) -> int:
        return max((len(line) for row in rows for line in row[column]), default=0)

    headings = enumerate(block["columns"])
    rows.insert(0, [_wrapped(words, max(width(column), _WIDEST_HEADING)) for column, words in headings])
    widths = [width(column) for column in range(len(block["columns"]))]
    lines = [block["caption"]] if block["caption"] else []
    for row in rows:
        for pieces in zip_longest(*row, fillvalue=""):
            padded = (piece.ljust(size) for piece, size in zip(pieces, widths, strict=True))
            lines.append(f"  {'  '.join(padded)}".rstrip())
    if (left_out := len(block["items"]) - MOST_ROWS) > 0:
        lines.append("  " + _("… and {count:,} more, which --json gives.").format(count=left_out))
    return "\n".join(lines)
