"""Conditions, as packs write them and as the engine holds them.

A name alone reads a yes/no question or another rule. ``{name: value}`` compares an answer, and
``all``, ``any`` and ``not`` combine. There is no expression language.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from fbd_engine.core.language import gettext as _


@dataclass(frozen=True)
class Holds:
    name: str


@dataclass(frozen=True)
class OneOf:
    """The chosen option, or any ticked option, is among ``values``."""

    name: str
    values: tuple[str, ...]


@dataclass(frozen=True)
class Below:
    """A number is less than, or a date earlier than, ``bound``."""

    name: str
    bound: float | date


@dataclass(frozen=True)
class Not:
    part: "Condition"


@dataclass(frozen=True)
class All:
    parts: tuple["Condition", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Condition", ...]


Atom = Holds | OneOf | Below
Condition = Atom | Not | All | AnyOf
ALWAYS = All(())


def parse(written: Any) -> Condition:
    if isinstance(written, str):
        return Holds(written)
    if not isinstance(written, dict) or len(written) != 1:
        raise ValueError(
            _("a condition is a name or a mapping with one key, not {written}").format(written=repr(written))
        )
    ((name, value),) = written.items()
    if name == "not":
        return Not(parse(value))
    if name in ("all", "any"):
        if not isinstance(value, list) or not value:
            raise ValueError(_("“{name}” needs a list of conditions").format(name=name))
        parts = tuple(parse(part) for part in value)
        return All(parts) if name == "all" else AnyOf(parts)
    match value:
        case {"before": str(day)} if len(value) == 1:
            return Below(name, date.fromisoformat(day))
        case {"below": int(number) | float(number)} if len(value) == 1:
            return Below(name, number)
        case str():
            return OneOf(name, (value,))
        case [_, *_] if all(isinstance(each, str) for each in value):
            return OneOf(name, tuple(value))
    raise ValueError(
        _(
            "“{name}” must be compared with an option, a list of options, {{before: DATE}} "
            "or {{below: NUMBER}}; for a yes/no question write {name} or {{not: {name}}}"
        ).format(name=name)
    )


def atoms(condition: Condition) -> Iterator[Atom]:
    match condition:
        case Not(part):
            yield from atoms(part)
        case All(parts) | AnyOf(parts):
            for part in parts:
                yield from atoms(part)
        case _:
            yield condition
