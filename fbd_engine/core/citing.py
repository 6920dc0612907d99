"""References to the law. They are kept in English, since code matches on them, and translated when shown."""

import re

from fbd_engine.core import formats
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import pgettext

_LETTERS = r"(?:\((?P<letter>[a-z]+)\))?(?:\((?P<numeral>[ivx]+)\))?"
_ARTICLE = re.compile(r"Art (?P<number>\d+[a-z]?)(?:\((?P<paragraph>\d+[a-z]?)\))?" + _LETTERS)
_ANNEX = re.compile(r"Annex (?P<number>[IVX]+)(?: (?P<section>[A-C]))?(?: (?P<point>\d+))?" + _LETTERS)


def _aspects() -> dict[str, str]:
    """The words that tell apart several sections on one provision."""
    return {
        "alteration": pgettext("aspect of a provision", "alteration"),
        "awareness": pgettext("aspect of a provision", "awareness"),
        "causation": pgettext("aspect of a provision", "causation"),
        "compliance": pgettext("aspect of a provision", "compliance"),
        "correction": pgettext("aspect of a provision", "correction"),
        "data": pgettext("aspect of a provision", "data"),
        "exclusion": pgettext("aspect of a provision", "exclusion"),
        "interaction": pgettext("aspect of a provision", "interaction"),
        "investigation": pgettext("aspect of a provision", "investigation"),
        "notices": pgettext("aspect of a provision", "notices"),
        "parties": pgettext("aspect of a provision", "parties"),
        "response": pgettext("aspect of a provision", "response"),
        "time": pgettext("aspect of a provision", "time"),
    }


def _numbered(number: str) -> str:
    if found := re.fullmatch(r"(\d+)a", number):
        # Translators: An article or paragraph that an amendment put after this one: « 4 bis ».
        return pgettext("number of a provision", "{number}a").format(number=found[1])
    return number


def _part(level: str, mark: str) -> str:
    wording = {
        # Translators: Each of these is short, as in a reference: „Abs. 2“, « § 2 ».
        "paragraph": pgettext("part of a provision", "paragraph {mark}"),
        # Translators: Of an annex, such as "A".
        "section": pgettext("part of a provision", "Section {mark}"),
        # Translators: A number, in an annex or among the definitions.
        "point": pgettext("part of a provision", "point {mark}"),
        "letter": pgettext("letter of a provision", "point ({mark})"),
        "numeral": pgettext("Roman numeral under a letter of a provision", "point ({mark})"),
    }
    return wording[level].format(mark=_numbered(mark))


def _parts(found: re.Match[str]) -> dict[str, str]:
    """What follows the number of the article or annex, by its level."""
    parts = {level: mark for level, mark in found.groupdict().items() if mark and level != "number"}
    # Article 3 lists definitions, and has no paragraphs.
    if found["number"] == "3":
        return {"point" if level == "paragraph" else level: mark for level, mark in parts.items()}
    return parts


def _provision(reference: str) -> str:
    if found := _ARTICLE.fullmatch(reference):
        # Translators: Short for Article. The number is such as "26".
        words = _("Art {number}").format(number=_numbered(found["number"]))
    elif found := _ANNEX.fullmatch(reference):
        # Translators: The number is such as "IV".
        words = _("Annex {number}").format(number=found["number"])
    else:
        return reference
    for level, mark in _parts(found).items():
        words = pgettext("citation", "{provision}, {part}").format(provision=words, part=_part(level, mark))
    return words


def _following(first: str, other: str) -> str:
    """The second of two, which leaves out what it shares with the first: ``(d)`` or ``86``."""
    found = _ARTICLE.fullmatch(first) or _ANNEX.fullmatch(first)
    if found and (parts := _parts(found)) and (mark := re.fullmatch(r"\((\w+)\)", other)):
        return _part(list(parts)[-1], mark[1])
    # A bare number after a paragraph would be read as another paragraph.
    return cite(f"Art {other}" if first.startswith("Art ") and other[0].isdigit() else other)


def cite(reference: str) -> str:
    """``Annex IV 2(b)`` or ``Art 26(11) and 86`` as lawyers write it in the language that is spoken."""
    if formats.is_english():
        return reference
    if found := re.fullmatch(r"Supports (.+)", reference):
        # Translators: A section gives evidence for a provision, such as "Art 10(3)".
        return _("Supports {provision}").format(provision=cite(found[1]))
    if found := re.fullmatch(r"AI Act (.+)", reference):
        return _("AI Act {provision}").format(provision=cite(found[1]))
    if (found := re.fullmatch(r"(.+) ([a-z]+)", reference)) and found[2] in _aspects():
        # Translators: Such as "Art 73(2) awareness".
        return _("{provision} {aspect}").format(provision=cite(found[1]), aspect=_aspects()[found[2]])
    if found := re.fullmatch(r"(.+) and (.+)", reference):
        return _("{provision} and {other}").format(
            provision=cite(found[1]), other=_following(*found.groups())
        )
    if found := re.fullmatch(r"(.+\))-(\(.+)", reference):
        return _("{provision} to {other}").format(provision=cite(found[1]), other=_following(*found.groups()))
    return _provision(reference)
