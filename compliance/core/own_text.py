"""The team's own text in a translated document. It is replaced by what they supplied, or else marked."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any

#: What these hold is a key, an address, a name or a drawing.
_NOT_PROSE = {
    *("type", "kind", "key", "status", "verdict", "reference", "citation", "number", "links"),
    *("name", "sha256", "run", "chart", "project", "language", "translates", "untranslated"),
}
#: A shorter text, such as "None.", could be part of any sentence. It counts only where it fills a line.
_DISTINCT = 12
_NOT_TEXT = re.compile(r"(<svg\b.*?</svg>|<style\b.*?</style>|<title>.*?</title>|<[^>]*>)", re.DOTALL)


def _prose(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from (words for key, item in value.items() if key not in _NOT_PROSE for words in _prose(item))
    elif isinstance(value, list):
        yield from (words for item in value for words in _prose(item))


def _changed(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: item if key in _NOT_PROSE else _changed(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_changed(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _pattern(texts: Collection[str]) -> re.Pattern[str]:
    choices = [
        rf"(?<!\w){re.escape(text)}(?!\w)"
        if len(text) >= _DISTINCT
        else rf"(?:^|(?<=[.:] )){re.escape(text)}$"
        for text in sorted(texts, key=lambda text: (-len(text), text))
    ]
    return re.compile("|".join(choices) or "(?!)", re.MULTILINE)


def printed_in(content: Any, texts: Collection[str]) -> list[str]:
    """Those of the texts that it prints, in their order."""
    whole = "\n".join(_prose(content))
    return list(dict.fromkeys(_pattern([text for text in texts if text in whole]).findall(whole)))


def marked(text: str, code: str) -> str:
    """Line by line, since a layout may part the lines or join them."""
    return "\n".join(f"[{code}] {line.strip()}" if line.strip() else "" for line in text.split("\n"))


def replaced(content: Any, replacements: Mapping[str, str]) -> Any:
    pattern = _pattern(replacements)
    return _changed(content, lambda words: pattern.sub(lambda found: replacements[found[0]], words))


@dataclass(frozen=True)
class Foreign:
    """The texts that a document marks as being in the language ``code``."""

    code: str = ""
    texts: tuple[str, ...] = ()

    def _marks(self, written: Callable[[str], str]) -> re.Pattern[str]:
        lines = {line.strip() for text in self.texts for line in text.split("\n")} - {""}
        whole = (re.escape(written(line)) for line in sorted(lines, key=len, reverse=True))
        # A summary cuts a long line short.
        return re.compile(rf"(\[{self.code}\] (?:{'|'.join(whole)}|[^\n]*…))" if lines else "(?!)")

    @cached_property
    def _in_text(self) -> re.Pattern[str]:
        return self._marks(str)

    def stretches(self, words: str) -> list[tuple[str, bool]]:
        """``words`` in stretches, each with whether it is in the other language."""
        return [(each, bool(at % 2)) for at, each in enumerate(self._in_text.split(words)) if each]

    def tagged(self, page: str) -> str:
        """HTML in which each marked text has its language."""
        if not self.texts:
            return page
        marks, span = self._marks(escape), rf'<span lang="{self.code}">\1</span>'
        return "".join(
            each if at % 2 else marks.sub(span, each) for at, each in enumerate(_NOT_TEXT.split(page))
        )
