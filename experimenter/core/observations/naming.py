"""A result with the user's names for its groups. It is a copy, and the result stays as it is stored."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel

from experimenter.core.observations.groups import GroupNames, group_name
from fbd_engine.core import language
from fbd_engine.core.bands import SHOWN, with_bands_shown
from fbd_engine.core.formats import is_english
from fbd_engine.core.messages import is_message

Part = TypeVar("Part", bound=BaseModel)

#: The fields of results and messages that hold a group, or a list of them.
_GROUPS = ("group", "groups", "other", "between", "not_judged", "got_worse", "value")


def named(part: Part, names: GroupNames, columns: Sequence[str] = ()) -> Part:
    """``columns`` are those that it is about, where it does not say so itself."""
    if not names and is_english():
        return part
    stored = _within(part.model_dump(mode="json", exclude_defaults=True), names, columns)
    return part.model_validate(stored, context=SHOWN)


def named_to_store(part: Part, names: GroupNames, columns: Sequence[str] = ()) -> Part:
    """For a message that is kept. Its bands are translated when it is said, and not for whoever made it."""
    with language.english():
        return named(part, names, columns)


def called(group: Mapping[str, str | None], names: GroupNames) -> str:
    """A group by the user's names for its labels."""
    return group_name(
        {column: label and names.get(column, {}).get(label, label) for column, label in group.items()}
    )


def shown_name(group: Mapping[str, str | None]) -> str:
    return with_bands_shown(group_name(group))


def label_of(names: GroupNames, column: str, label: Any) -> Any:
    shown = names.get(column, {}).get(label, label)
    return with_bands_shown(shown) if isinstance(shown, str) else shown


def _within(stored: Any, names: GroupNames, columns: Sequence[str]) -> Any:
    """``columns`` are those that the nearest enclosing part says that it is about."""
    if isinstance(stored, list):
        return [_within(item, names, columns) for item in stored]
    if not isinstance(stored, dict):
        return stored
    if is_message(stored):
        return stored | {"values": _within(stored["values"], names, columns)}
    columns, renamed = _columns_of(stored) or columns, {}
    for field, held in stored.items():
        if field in ("values", "reference") and isinstance(held, dict):
            renamed[field] = {column: label_of(names, column, label) for column, label in held.items()}
        elif field in _GROUPS:
            is_bare = len(columns) == 1 and (field == "value" or "attribute" in stored)
            renamed[field] = _groups(held, names, columns, is_bare)
        else:
            renamed[field] = _within(held, names, columns)
    return renamed


def _columns_of(stored: Mapping[str, Any]) -> list[str]:
    for field in ("by", "columns", "attribute", "column"):
        about = stored.get(field)
        if isinstance(about, str):
            return about.split(" × ")
        if isinstance(about, list) and all(isinstance(column, str) for column in about):
            return about
    return []


def _groups(held: Any, names: GroupNames, columns: Sequence[str], is_bare: bool) -> Any:
    if isinstance(held, list):
        return [_groups(item, names, columns, is_bare) for item in held]
    if not isinstance(held, str):
        return _within(held, names, columns)
    if is_bare:
        return label_of(names, columns[0], held)
    parts = [held] if len(columns) == 1 else held.split(" / ")
    of_parts = columns if len(parts) == len(columns) else [None] * len(parts)
    named_parts = (_part(part, names, column) for part, column in zip(parts, of_parts, strict=True))
    return with_bands_shown(" / ".join(named_parts))


def _part(part: str, names: GroupNames, its_column: str | None) -> str:
    """Two columns can both have an “Other”, so a label is named only where its column is sure."""
    for column, by_label in names.items():
        for label, name in by_label.items():
            old = group_name({column: label})
            is_sure = column == its_column or old != label
            # A stratum follows in brackets.
            if is_sure and (part == old or (old != label and part.startswith(f"{old} ("))):
                return group_name({column: name}) + part.removeprefix(old)
    return part
