"""What results and documents are laid out in, once, for the terminal, the page, the PDF and DOCX.

Blocks are plain data, since issued documents keep theirs for good. All text in them stays text.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

from fbd_engine.core import language
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import labelled
from fbd_engine.core.verdicts import verdict_name

Block = dict[str, Any]

#: About this many characters fit across a printed table.
_LINE = 108
#: A column of lines no longer than this should not wrap.
_UNBROKEN = 18


def text(words: str) -> Block:
    return {"type": "text", "text": words}


def note(words: str) -> Block:
    """Small print, which explains the document and says nothing about the system."""
    return {"type": "note", "text": words}


def caveat() -> list[Block]:
    """What every paper that is not in English says of its wording."""
    if language.current() == language.ENGLISH:
        return []
    if language.current() in language.IN_FULL | language.FOR_OUTSIDERS:
        return [note(_("The standard wording was translated by an AI model. No lawyer has checked it."))]
    return [note(_("The standard wording is a translation that does not come with Fair-by-Design."))]


def warning(words: str) -> Block:
    """For results only. Documents have no such block."""
    return {"type": "warning", "text": words}


def heading(words: str) -> Block:
    return {"type": "heading", "text": words}


def gap(what: str) -> Block:
    """Something that the reader should expect here, and that is missing."""
    return {"type": "gap", "text": _("Not provided: {what}.").format(what=what), "what": what}


def absent(reason: str, label: str = "") -> Block:
    sentence = _("{label}: not applicable. {reason}") if label else _("Not applicable. {reason}")
    return {"type": "absent", "text": sentence.format(label=label, reason=reason)}


def quote(words: str) -> Block:
    """Words to be used as they stand, such as a notice."""
    return {"type": "quote", "text": words}


def handout(words: str) -> Block:
    """A quote that a PDF also prints on a page of its own."""
    return quote(words) | {"handout": True}


def bullets(items: Iterable[str]) -> Block:
    return {"type": "bullets", "items": list(items)}


def facts(pairs: Iterable[tuple[str, str]]) -> Block:
    return {"type": "facts", "items": [[label, value] for label, value in pairs if value]}


def table(
    columns: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    numbers: Iterable[int] = (),
    verdicts: Iterable[int] = (),
    detailed: Iterable[int] = (),
    caption: str = "",
) -> Block:
    """In each of the listed columns, the lines after a cell's first are printed small, as its detail."""
    return {
        "type": "table",
        "caption": caption,
        "columns": list(columns),
        "items": [[str(cell) for cell in row] for row in rows],
        "numbers": list(numbers),
        "verdicts": list(verdicts),
        "detailed": list(detailed),
    }


def with_bars(block: Block, shares: Iterable[float]) -> Block:
    """A table whose second column a page also draws as bars, with a share from 0 to 1 for each row."""
    return block | {"bars": [round(share, 3) for share in shares]}


def with_links(block: Block, addresses: Iterable[str]) -> Block:
    """A table whose rows' names lead to pages, with an address for each row."""
    return block | {"links": list(addresses)}


def cell(*lines: str | None) -> str:
    """A table's cell, without the lines that are empty."""
    return "\n".join(line for line in lines if line)


def verdict(result: str | None, headline: str, details: Iterable[str]) -> Block:
    return {"type": "verdict", "verdict": result, "text": headline, "details": [*filter(None, details)]}


def chart(arguments: Mapping[str, Any], kind: str = "groups", caption: str = "") -> Block:
    """``arguments`` are for the function that draws this kind, so that the content holds no markup."""
    return {"type": "chart", "kind": kind, "caption": caption or arguments["title"], "chart": arguments}


def side_by_side(charts: Iterable[Block]) -> Block:
    return {"type": "charts", "items": list(charts)}


def file(name: str, description: str, sha256: str) -> Block:
    return {"type": "file", "name": name, "text": description, "sha256": sha256}


def late(key: str) -> Block:
    """A place for what is added later: an approved document's signature, or a page's button."""
    return {"type": "late", "key": key}


def titled(title: str, block: Block) -> list[Block]:
    """A heading with its list or table, or nothing if that is empty."""
    return [heading(title), block] if block["items"] else []


def section(title: str, parts: Iterable[Block], verdict: str | None = None, anchor: str = "") -> Block:
    """On a page it is a card with its verdict beside the title. In print it is a heading."""
    return {"type": "section", "text": title, "verdict": verdict, "anchor": anchor, "items": shown(parts)}


def fold(title: str, parts: Iterable[Block], *, is_open: bool = False) -> Block:
    """Detail that a page keeps behind ``title``, and that is printed in full."""
    return {"type": "fold", "text": title, "open": is_open, "items": shown(parts)}


def folded(block: Block) -> Block:
    """A section that a page keeps closed behind its title."""
    return block | {"folded": True}


def shown(parts: Iterable[Block]) -> list[Block]:
    """Without the lists, tables and sections that are empty."""
    return [block for block in parts if block.get("items", True)]


def flat(parts: Iterable[Block]) -> list[Block]:
    """For print, which has no sections and folds."""
    flattened: list[Block] = []
    for block in shown(parts):
        if block["type"] == "section":
            flattened.append(heading(block["text"]))
        flattened += flat(block["items"]) if block["type"] in ("section", "fold") else [block]
    return flattened


def lines(block: Block) -> list[str]:
    """All that a block says, as plain sentences."""
    match block["type"]:
        case "bullets":
            return list(block["items"])
        case "facts":
            return [
                f"{label} {value}" if label.endswith("?") else labelled(label, value)
                for label, value in block["items"]
            ]
        case "table":
            rows = [" | ".join(" ".join(cell.split()) for cell in row) for row in block["items"]]
            return [*filter(None, [block["caption"]]), *rows]
        case "verdict":
            if not block["verdict"]:
                return [block["text"], *block["details"]]
            return [f"{verdict_name(block['verdict'])}. {block['text']}", *block["details"]]
        case "file":
            return [_("Attached: {name}. {text} (SHA-256 {sha256})").format(**block)]
        case "chart" | "charts" | "late":
            # A chart's figures are in the table beside it.
            return []
    return [block["text"]]


def widths(block: Block) -> list[int]:
    """A table's column widths in per cent: room for the longest word first, then for the longest lines."""
    needs, wants = [], []
    for head, *cells in zip(block["columns"], *block["items"], strict=True):
        found = [line for cell in cells for line in cell.splitlines()]
        longest = max((len(word) for line in [head, *found] for word in line.split()), default=1)
        if (whole := max(map(len, found), default=0)) <= _UNBROKEN:
            longest = max(longest, whole - 2)
        needs.append(1.15 * min(longest, 24) + 3)
        wants.append(max(needs[-1], min(max(map(len, [*found, head[:18]])), 90) + 3))
    more, spare = sum(wants) - sum(needs), max(_LINE - sum(needs), 0)
    share = min(spare / more, 1) if more else 0
    sizes = [need + (want - need) * share for need, want in zip(needs, wants, strict=True)]
    edges = [round(100 * edge / sum(sizes)) for edge in accumulate(sizes, initial=0)]
    return [right - left for left, right in pairwise(edges)]
