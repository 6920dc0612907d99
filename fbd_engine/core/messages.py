"""A sentence as it is stored: a key and its figures. It is put into words only when it is shown."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from string import Formatter
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from fbd_engine.core.bands import with_bands_shown
from fbd_engine.core.formats import commas, figure
from fbd_engine.core.language import gettext, ngettext
from fbd_engine.core.placeholders import split_advice
from fbd_engine.core.text import listed, quoted

#: A key begins with its area, whose module has a table ``SENTENCES`` of the rest of the key.
#: Stored messages name these keys for good, so a released key is never removed or given other values.
AREAS = {
    "evidence": "compliance.sentences",
    "audit": "experimenter.core.reports.sentences.audits",
    "table": "experimenter.core.reports.sentences.tables",
    "training": "experimenter.core.reports.sentences.training",
    "explaining": "experimenter.core.reports.sentences.explaining",
    "raters": "experimenter.core.reports.sentences.raters",
    "causes": "experimenter.core.reports.sentences.causes",
    "probe": "experimenter.core.reports.sentences.probes",
    "curation": "experimenter.core.reports.sentences.curation",
    "monitoring": "experimenter.core.reports.sentences.monitoring",
    "synthetic": "synthetic.core.sentences",
}
#: The key of words that are shown as they are: a person's own, or a sentence that version 0.1.0 stored.
VERBATIM = "text"
#: The values that name a group, or several.
_GROUPS = ("group", "groups", "other", "between")
#: In a sentence, whatever follows the mark » is advice to the person who ran the test. It is never shown.
_advising = ContextVar("advising", default=True)


@contextmanager
def without_advice() -> Iterator[None]:
    """For a document, whose reader must learn of each doubt but cannot act on the data."""
    token = _advising.set(False)
    try:
        yield
    finally:
        _advising.reset(token)


def is_advising() -> bool:
    return _advising.get()


class Message(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    key: str
    #: Figures, labels, lists of them, and other messages in their stored form.
    values: dict[str, Any]

    @model_validator(mode="before")
    @classmethod
    def _from_words(cls, stored: object) -> object:
        return {"key": VERBATIM, "values": {"text": stored}} if isinstance(stored, str) else stored

    def stored(self) -> dict[str, Any]:
        return {"key": self.key, "values": self.values}

    def __str__(self) -> str:
        return say(self)

    def __hash__(self) -> int:
        return hash(json.dumps(self.stored(), sort_keys=True))


def message(key: str, /, **values: object) -> Message:
    """A sentence with singular and plural forms is chosen by the value ``count``."""
    return Message(key=key, values={name: _plain(value) for name, value in values.items()})


def verbatim(words: str) -> Message:
    return message(VERBATIM, text=words)


def _plain(value: Any) -> Any:
    if isinstance(value, Message):
        return value.stored()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    # NumPy's numbers cannot be stored.
    return value.item() if hasattr(value, "item") else value


def is_message(stored: object) -> bool:
    """Whether a piece of stored JSON is a message."""
    return (
        isinstance(stored, dict)
        and len(stored) == 2
        and isinstance(stored.get("key"), str)
        and isinstance(stored.get("values"), dict)
    )


def sentence_for(key: str) -> str | tuple[str, str]:
    """The English sentence, or its singular and plural."""
    area, _, name = key.partition(".")
    return import_module(AREAS[area]).SENTENCES[name]


def say(said: Message | dict[str, Any] | str) -> str:
    """A message, or its stored form, in the reader's language."""
    said = Message.model_validate(said)
    if said.key == VERBATIM:
        return str(said.values["text"])
    sentence = sentence_for(said.key)
    translated = (
        ngettext(*sentence, said.values["count"]) if isinstance(sentence, tuple) else gettext(sentence)
    )
    finding, advice = split_advice(translated)
    area = import_module(AREAS[said.key.partition(".")[0]])
    wording = _Wording(getattr(area, "FORMATS", {}))
    if is_advising():
        return wording.vformat(finding + advice, (), said.values)
    return wording.vformat(finding, (), said.values).rstrip()


def _shown_groups(value: Any) -> Any:
    if isinstance(value, list):
        return [_shown_groups(item) for item in value]
    return with_bands_shown(value) if isinstance(value, str) else value


class _Wording(Formatter):
    """Python's formats, such as ``{share:.1%}``, and these: ``{gap:points}`` is a share times 100, and
    lists take ``listed``, ``quoted``, ``commas`` or ``sentences``. ``listed20`` names up to 20 items.

    An area's module adds its own in a table ``FORMATS``.
    """

    def __init__(self, formats: Mapping[str, Callable[[Any], str]]) -> None:
        self.formats = formats

    def get_value(self, key: int | str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        value = super().get_value(key, args, kwargs)
        return _shown_groups(value) if key in _GROUPS else value

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec in self.formats:
            return self.formats[format_spec](value)
        if is_message(value):
            return say(value)
        if format_spec == "points":
            return figure(value * 100, ".1f")
        style = re.fullmatch(r"(listed|quoted|commas|sentences)(\d*)", format_spec)
        if style is None:
            return figure(value, format_spec)
        items = [self.format_field(item, "") for item in value]
        match style[1]:
            case "commas":
                return commas(items)
            case "sentences":
                return " ".join(filter(None, items))
            case "quoted":
                return quoted(items, most=int(style[2] or 8))
        return listed(items, most=int(style[2] or 8))
