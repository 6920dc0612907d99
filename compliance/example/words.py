"""What the examples' teams type, and what their tables call things, in the language that is spoken."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from fairbridge.core import loading
from fbd_engine.core import language

FOLDER = Path(__file__).parent
#: The contexts under which a catalogue holds them.
TYPED, NAMED = "example", "name in an example's table"
#: The columns and values of the made-up tables.
NAMES = {
    "A lender's table": (
        *("application_id", "sex", "Female", "Male", "age", "income", "debt_ratio", "missed_payments"),
        *("savings", "occupation", "care", "education", "retail", "construction", "engineering", "transport"),
        *("assessment", "sound", "unsound", "scorecard_decision", "approve", "refuse"),
    ),
    "An insurer's table": (
        *("policy", "cover", "basic", "standard", "full", "earlier_claims", "smoker", "yes", "no"),
        *("working_hours", "part-time", "full-time", "premium", "claims"),
    ),
    "A table of claims for a benefit": (
        *("claim", "nationality", "foreign", "national", "moved_recently", "mismatches"),
        *("decision", "flagged", "cleared", "finding", "fraud", "honest"),
    ),
}
_KNOWN = {each for names in NAMES.values() for each in names}
_NOTES = {
    "words": "It is put into the sentences of results, in the place that has this name.",
    "steps": "Keep any line break.",
    "files": "A file's name. Keep its ending.",
}

Place = tuple[str, ...]


def _reworded(node: Any, change: Callable[[str, Place], str], place: Place = ()) -> Any:
    """Words are told from the keys of options by a capital or a space, or else by where they stand."""
    if isinstance(node, dict):
        return {key: _reworded(value, change, (*place, key)) for key, value in node.items()}
    if isinstance(node, list):
        return [_reworded(value, change, place) for value in node]
    if isinstance(node, str) and (
        " " in node or node[:1].isupper() or {"words", "group_names", "files"}.intersection(place)
    ):
        return change(node, place)
    return node


def _parsed(file: Path) -> Any:
    return loading.plain(loading.parse_yaml(file, loading.read_text(file)))


def read(file: Path) -> dict[str, Any]:
    return dict(_reworded(_parsed(file), lambda text, _place: language.pgettext(TYPED, text)))


def name(english: str) -> str:
    """Of a column, or of one of its values."""
    return language.pgettext(NAMED, english) if english in _KNOWN else english


def _renamed(node: Any) -> Any:
    if isinstance(node, Mapping):
        return {name(key): _renamed(value) for key, value in node.items()}
    if isinstance(node, list | tuple):
        return [_renamed(value) for value in node]
    return name(node) if isinstance(node, str) else node


def roles(columns: Mapping[str, Any]) -> dict[str, Any]:
    """The meanings of a table's columns, for that table once its names are translated."""
    renamed = {role: value if role == "words" else _renamed(value) for role, value in columns.items()}
    return renamed | {"grounds": {ground: name(column) for ground, column in columns["grounds"].items()}}


def _typed_in(file: Path) -> list[tuple[str, Place]]:
    found: list[tuple[str, Place]] = []

    def noted(text: str, place: Place) -> str:
        found.append((text, place))
        return text

    _reworded(_parsed(file), noted)
    return found


def sentences() -> Iterator[tuple[Path, str, str, str]]:
    """For the catalogues: each text after its file and its context, with a note for its translator."""
    for file in sorted(FOLDER.rglob("*.yaml")):
        for text, place in _typed_in(file):
            hints = [note for key, note in _NOTES.items() if key in place]
            yield file, TYPED, text, " ".join([f"{'.'.join(place)}.", *hints])
    for table, names in NAMES.items():
        note = f"{table}. Give a column or value a short name of its own, with no space or comma."
        yield from ((Path(__file__), NAMED, each, note) for each in names)
    for each in ("Female", "Male"):
        # Rows are split group by group, in the order of their labels.
        yield Path(__file__), NAMED, each, "Female must sort before Male, or the example's figures change."
