"""The differences between two editions of a document, section by section."""

from collections import Counter
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, NamedTuple

from compliance.core.editions import Edition
from fbd_engine.core import blocks, language
from fbd_engine.core.language import gettext as _


class _Text(NamedTuple):
    number: str
    title: str
    lines: list[str]


def compare(old: Edition, new: Edition) -> list[dict[str, Any]]:
    """Each section is ``same``, ``changed``, ``added`` or ``removed``, with the lines that differ."""
    counts = [Counter(section["reference"] for section in edition.sections) for edition in (old, new)]
    ambiguous = {"", *(reference for reference, count in (counts[0] | counts[1]).items() if count > 1)}
    with language.speaking(new.language):
        before, after = _sections(old, ambiguous), _sections(new, ambiguous)
    compared = []
    for key in after | before:
        was, now = before.get(key), after.get(key)
        changes = _changes(was.lines if was else [], now.lines if now else [])
        state = "added" if was is None else "removed" if now is None else "changed" if changes else "same"
        (number, title, _lines), reference = now or before[key], key[0]
        compared.append(
            {"number": number, "reference": reference, "title": title, "state": state, "changes": changes}
        )
    return compared


def marked(words: str, other: str) -> list[tuple[str, bool]]:
    """``words`` in stretches, each with whether ``other`` lacks it."""
    ours, theirs = words.split(), other.split()
    steps = SequenceMatcher(None, ours, theirs).get_opcodes()
    return [(" ".join(ours[start:end]), kind != "equal") for kind, start, end, _, _ in steps if end > start]


def _sections(edition: Edition, ambiguous: set[str]) -> dict[tuple[str, str], _Text]:
    """By reference. A catalogue may correct a title, so that counts only where the reference is ambiguous."""
    parts = [
        ("", "", _("Summary"), edition.summary),
        *((part["reference"], part["number"], part["title"], part["blocks"]) for part in edition.sections),
        ("", "", _("Approvals and verification"), edition.closing),
    ]
    return {
        (reference, title if reference in ambiguous else ""): _Text(
            number, title, [line for block in content for line in blocks.lines(block)]
        )
        for reference, number, title, content in parts
    }


def _changes(before: list[str], after: list[str]) -> list[dict[str, str]]:
    return [
        {"before": was, "after": now}
        for kind, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        if kind != "equal"
        for was, now in zip_longest(before[a:b], after[c:d], fillvalue="")
    ]
