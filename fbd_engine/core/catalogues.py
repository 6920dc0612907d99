"""Finds and reads the gettext catalogues: the product's own, and the organisation's, which come first."""

import copy
import io
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

BUILT_IN = Path(__file__).resolve().parent.parent / "locale"


def added() -> dict[str, str]:
    return {}


@cache
def layers(code: str) -> list[GNUTranslations]:
    """The catalogues of a language. A later one takes precedence."""
    path = BUILT_IN / code / "LC_MESSAGES" / "django.po"
    if not path.exists():
        return []
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    write_mo(compiled, read_po(io.BytesIO(path.read_bytes())))
    return [GNUTranslations(io.BytesIO(compiled.getvalue()))]


@cache
def translator(code: str) -> NullTranslations:
    first = NullTranslations()
    for layer in reversed(layers(code)):
        first.add_fallback(copy.copy(layer))
    return first
