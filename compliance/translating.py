"""Every sentence of the product, and which of them each of its languages needs."""

from collections.abc import Iterator

from compliance import guidance, outsiders
from compliance.example import words
from fairbridge.core import loading, wording
from fbd_engine.core import language
from fbd_engine.translating import extracting
from fbd_engine.translating.extracting import Sentence
from synthetic.core import declared

#: The languages that the product has a catalogue for.
BUILT_IN = [code for code in language.IN_FULL | language.FOR_OUTSIDERS if code != language.ENGLISH]


def _in_packs() -> Iterator[Sentence]:
    """With the guidance on statements, which is kept as data too."""
    for path, pack in zip(loading.BUILT_IN, loading.load().packs, strict=True):
        for place, text in wording.sentences(pack):
            yield Sentence((text,), None, [f"fairbridge/packs/{path.name}"], [place])
    for key, text in guidance.sentences():
        yield Sentence((text,), None, ["compliance/guidance.yaml"], [f"Statement {key}"])


def _in_examples() -> Iterator[Sentence]:
    for file, context, text, note in words.sentences():
        place = file.relative_to(words.FOLDER).as_posix()
        yield Sentence((text,), context, [f"compliance/example/{place}"], [note])


def _in_scenarios() -> Iterator[Sentence]:
    for name in declared.SHIPPED:
        scenario = declared.shipped(name)
        for text in (scenario.title, scenario.description):
            yield Sentence((text,), "invented scenario", [f"synthetic/core/scenarios/{name}.yaml"], [])


def sentences() -> list[Sentence]:
    return extracting.merged([*extracting.in_source(), *_in_packs(), *_in_examples(), *_in_scenarios()])


def needed(code: str, every: list[Sentence]) -> list[Sentence]:
    return every if code in language.IN_FULL else outsiders.needed(every)
