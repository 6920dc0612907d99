"""References to the law. They are kept in English, since code matches on them, and translated when shown."""

import re

from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import pgettext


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


def cite(reference: str) -> str:
    """``Annex IV 2(b)`` or ``Art 26(11) and 86`` in the language that is spoken. Numbers stay as they are."""
    if found := re.fullmatch(r"Supports (.+)", reference):
        # Translators: A section gives evidence for a provision, such as "Art 10(3)".
        return _("Supports {provision}").format(provision=cite(found[1]))
    if found := re.fullmatch(r"AI Act (.+)", reference):
        return _("AI Act {provision}").format(provision=cite(found[1]))
    if (found := re.fullmatch(r"(.+) ([a-z]+)", reference)) and found[2] in _aspects():
        # Translators: Such as "Art 73(2) awareness".
        return _("{provision} {aspect}").format(provision=cite(found[1]), aspect=_aspects()[found[2]])
    if found := re.fullmatch(r"(.+) and (.+)", reference):
        return _("{provision} and {other}").format(provision=cite(found[1]), other=cite(found[2]))
    if found := re.fullmatch(r"Annex (.+)", reference):
        # Translators: The number is such as "IV 2(b)".
        return _("Annex {number}").format(number=found[1])
    if found := re.fullmatch(r"Art (.+)", reference):
        # Translators: Short for Article. The number is such as "26(1)".
        return _("Art {number}").format(number=found[1])
    return reference
