"""Blocks as HTML, for pages, PDFs and notebooks. Every text is escaped here."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from html import escape
from itertools import zip_longest

from fbd_engine.core import blocks, charts, verdicts
from fbd_engine.core.blocks import Block
from fbd_engine.core.language import gettext as _
from fbd_engine.core.verdicts import Verdict, verdict_name

_TONES: dict[str, str] = {Verdict.PASS: "good", Verdict.FAIL: "bad"}
_PARAGRAPHS = {
    "text": "typed",
    "quote": "typed quote",
    "gap": "gap",
    "absent": "typed absent",
    "warning": "notice notice-warn",
}


@dataclass(frozen=True)
class Markup:
    #: A screen scrolls wide tables, and has charts for a phone.
    on_screen: bool = False
    #: The level of the headings.
    level: int = 3
    #: By an attached file's SHA-256, its picture's address and the address to download it from.
    pictures: Mapping[str, str] = field(default_factory=dict)
    file_links: Mapping[str, str] = field(default_factory=dict)
    #: From a run's id to the page that tells where its figures come from.
    run_link: Callable[[str], str] | None = None
    #: By the key of a late block, the HTML that takes its place.
    slots: Mapping[str, str] = field(default_factory=dict)

    def render(self, parts: Iterable[Block]) -> str:
        return "\n".join(self._block(block) for block in blocks.shown(parts))

    def _block(self, block: Block) -> str:
        match block["type"]:
            case "heading":
                return self._heading(block["text"])
            case "note":
                return self._note(block)
            case "bullets":
                items = "".join(f'<li class="typed">{escape(item)}</li>' for item in block["items"])
                return f'<ul class="notes">{items}</ul>'
            case "facts":
                return _facts(block)
            case "table":
                table = _table(block, block.get("bars", []) if self.on_screen else [])
                return self._scrolling(table, block["caption"] or block["columns"][0])
            case "verdict":
                return _verdict(block)
            case "chart":
                return self._chart(block)
            case "charts":
                return f'<div class="pair">{replace(self, on_screen=False).render(block["items"])}</div>'
            case "file":
                return self._file(block)
            case "section":
                return self._section(block)
            case "fold":
                opening = '<details class="fold" open>' if block["open"] else '<details class="fold">'
                summary = f"<summary>{escape(block['text'])}</summary>"
                return f"{opening}{summary}{self.render(block['items'])}</details>"
            case "late":
                return self.slots.get(block["key"], "")
            case "quote" if block.get("handout"):
                return f'<p class="typed quote long">{escape(block["text"])}</p>'
        return f'<p class="{_PARAGRAPHS[block["type"]]}">{escape(block["text"])}</p>'

    def _heading(self, words: str, anchor: str = "") -> str:
        name = f' id="{escape(anchor)}"' if anchor else ""
        return f"<h{self.level}{name}>{escape(words)}</h{self.level}>"

    def _section(self, block: Block) -> str:
        title = self._heading(block["text"], block["anchor"]) + tag(block["verdict"])
        inside = replace(self, level=self.level + 1).render(block["items"])
        if block.get("folded") and self.on_screen:
            sheet = f'<div class="sheet">{inside}</div>'
            return f'<details class="fold part result"><summary>{title}</summary>{sheet}</details>'
        return (
            f'<div class="result"><div class="title-row">{title}</div><div class="sheet">{inside}</div></div>'
        )

    def _note(self, block: Block) -> str:
        if "run" not in block:
            return f'<p class="hint">{escape(block["text"])}</p>'
        address = self.run_link(block["run"]) if self.run_link else None
        return f'<p class="hint origin">{_linked(block["text"], address)}</p>'

    def _scrolling(self, inside: str, label: str) -> str:
        if not self.on_screen:
            return inside
        return f'<div class="scroll" role="group" tabindex="0" aria-label="{escape(label)}">{inside}</div>'

    def _chart(self, block: Block) -> str:
        drawn = charts.draw(block)
        if self.on_screen and block["kind"] in charts.COMPACT:
            compact = charts.draw(block, compact=True)
            drawn = f'<div class="wide">{drawn}</div><div class="compact">{compact}</div>'
        else:
            drawn = self._scrolling(drawn, block["caption"])
        return f"<figure><figcaption>{escape(block['caption'])}</figcaption>{drawn}</figure>"

    def _file(self, block: Block) -> str:
        digest, words = escape(block["sha256"]), escape(block["text"])
        picture = self.pictures.get(block["sha256"])
        image = f'<img src="{escape(picture)}" alt="{words}">' if picture else ""
        name = _linked(block["name"], self.file_links.get(block["sha256"]))
        embedded = escape(_("Embedded in the PDF as {name}")).format(name=name)
        return (
            f'<div class="file">{image}<p class="typed"><strong>{words}</strong></p>'
            f'<p class="hint">{embedded}<br><span class="digest">SHA-256 {digest}</span></p></div>'
        )


def tag(verdict: str | None) -> str:
    if not verdict:
        return ""
    return f'<span class="tag tag-{_TONES.get(verdict, "warn")}">{escape(verdict_name(verdict))}</span>'


def _linked(words: str, address: str | None) -> str:
    return f'<a href="{escape(address)}">{escape(words)}</a>' if address else escape(words)


def _verdict(block: Block) -> str:
    result = block["verdict"]
    mark = f"<p>{tag(result)}</p>" if result else ""
    details = "".join(f"<p>{escape(detail)}</p>" for detail in block["details"])
    return (
        f'<div class="sheet verdict verdict-{escape(result or "none")}">{mark}'
        f'<p class="headline">{escape(block["text"])}</p>{details}</div>'
    )


def _is_short(block: Block, most_rows: int) -> bool:
    """Whether a table is better moved to the next page than split."""
    rows = block["items"]
    return len(rows) < most_rows and sum(len(cell) for row in rows for cell in row) < 900


def _facts(block: Block) -> str:
    rows = []
    for label, value in block["items"]:
        is_digest = block.get("digests") or (len(value) == 64 and " " not in value)
        classes = "typed digest" if is_digest else "typed"
        rows.append(
            f'<tr><th scope="row">{escape(label)}</th><td class="{classes}">{escape(value)}</td></tr>'
        )
    classes = "data wrap pairs short" if _is_short(block, 6) else "data wrap pairs"
    return f'<table class="{classes}"><tbody>{"".join(rows)}</tbody></table>'


def _table(block: Block, bars: list[float]) -> str:
    # A frozen document's cells are in the language that it was issued in.
    tags = {name: tag(key) for key, english in verdicts.NAMES.items() for name in (english, _(english))}

    def cell(column: int, words: str, scope: str, bar: float | None = None, link: str | None = None) -> str:
        is_number, is_verdict = column in block["numbers"], column in block["verdicts"]
        has_detail = is_number or is_verdict or column in block["detailed"]
        first, *details = words.split("\n") if has_detail else [words]
        inside = tags[first] if is_verdict and first in tags else _linked(first, None if column else link)
        inside += "".join(f"<small>{escape(detail)}</small>" for detail in details)
        if bar is not None and column == 1:
            inside += f'<progress value="{bar:.3f}" aria-hidden="true"></progress>'
        style = "number" if is_number else "typed"
        if scope:
            return f'<th scope="{scope}" class="{style}">{inside}</th>'
        return f'<td class="{style}">{inside}</td>'

    # An attribute, because the pages' security policy allows no inline styles.
    columns = "".join(f'<col width="{width}%">' for width in blocks.widths(block))
    head = "".join(cell(column, words, "col") for column, words in enumerate(block["columns"]))
    body = ""
    for row, bar, link in zip_longest(block["items"], bars, block.get("links", [])):
        cells = (cell(column, words, "" if column else "row", bar, link) for column, words in enumerate(row))
        body += f"<tr>{''.join(cells)}</tr>"
    classes = ["data", "wrap", "grid"]
    if block["numbers"]:
        classes.append("counts")
    if _is_short(block, 10):
        classes.append("short")
    caption = f'<p class="caption">{escape(block["caption"])}</p>' if block["caption"] else ""
    return (
        f'{caption}<table class="{" ".join(classes)}"><colgroup>{columns}</colgroup>'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )
