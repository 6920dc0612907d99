"""Every sentence of the product, and which of them each of its languages needs."""

from fbd_engine.core import language
from fbd_engine.translating import extracting
from fbd_engine.translating.extracting import Sentence

#: The languages that the product has a catalogue for.
BUILT_IN = [code for code in language.IN_FULL | language.FOR_OUTSIDERS if code != language.ENGLISH]


def sentences() -> list[Sentence]:
    return extracting.merged(extracting.in_source())


def needed(code: str, every: list[Sentence]) -> list[Sentence]:
    return every if code in language.IN_FULL else []
