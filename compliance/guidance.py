"""What an assessor looks for in each statement, and an example of it. The text is in ``guidance.yaml``."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from django.utils.translation import gettext as _
from ruamel.yaml import YAML

from fbd_engine.core.errors import InputError

#: A text is a copy if it has this share of an example's runs of three words. So one changed word is too few.
_COPIED = 0.7


@dataclass(frozen=True)
class Guide:
    section: str
    looks_for: str
    example: str


@cache
def _stored() -> dict[str, Guide]:
    sections = YAML(typ="safe").load(Path(__file__).with_suffix(".yaml"))
    return {key: Guide(title, **texts) for title, guides in sections.items() for key, texts in guides.items()}


def of(key: str) -> Guide:
    guide = _stored()[key]
    return Guide(_(guide.section), _(guide.looks_for), _(guide.example))


def sentences() -> list[tuple[str, str]]:
    """Every text, after the key of its statement."""
    return [(key, text) for key, guide in _stored().items() for text in vars(guide).values()]


def sections(keys: list[str]) -> dict[str, list[str]]:
    """These statements under their sections' titles, in the order of asking."""
    found: dict[str, list[str]] = {}
    for key, guide in _stored().items():
        if key in keys:
            found.setdefault(_(guide.section), []).append(key)
    return found


def _runs(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.casefold())
    return set(zip(words, words[1:], words[2:], strict=False))


_runs_of_example = cache(_runs)


def refuse_example(text: str, field: str) -> None:
    """Any example, in any box: a document would print it as the team's word."""
    typed = _runs(text)
    examples = {words for guide in _stored().values() for words in (guide.example, _(guide.example))}
    for example in map(_runs_of_example, examples):
        if example and len(typed & example) >= _COPIED * len(example):
            problem = _(
                "This repeats one of our made-up examples. Say what is true for you, in your own words."
            )
            raise InputError(problem, field=field)
