"""Jobs and events store the title of a run, or of other work, in English. Its record can say it anew."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db.models import Q

from fbd_engine.core import language


def in_english(record: Any) -> str:
    with language.english():
        return str(record.title)


def translations(ids: Iterable[object]) -> dict[str, str]:
    """By English title, the reader's. An id may be that of the record, of its job or of its result."""
    if language.current() == language.ENGLISH:
        return {}
    known = set()
    for each in ids:
        with suppress(ValueError):
            known.add(UUID(str(each)))
    found: dict[str, str] = {}
    for model in apps.get_models() if known else []:
        ways = {field.name for field in model._meta.get_fields()} & {"job", "result"}
        if ways and isinstance(getattr(model, "title", None), property):
            related = Q(*((f"{way}__in", known) for way in ("pk", *ways)), _connector=Q.OR)
            records: Any = model._default_manager.filter(related)
            found |= {in_english(record): str(record.title) for record in records}
    return found
