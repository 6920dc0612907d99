"""Jobs and events store the title of a run, or of other work, in English. Its record can say it anew."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import product
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db.models import Q, UUIDField

from fbd_engine.core import language
from fbd_engine.core.language import gettext_noop as N_

#: The titles of the jobs that have no such record.
ISSUING_ONE = N_("Issuing “{document}”")
ISSUING_SEVERAL = N_("Issuing {count} documents")
COMPARING = N_("Comparing the retrain with release {number}")
RELEASING = N_("Releasing “{name}”")


def in_english(record: Any) -> str:
    with language.english():
        return str(record.title)


def reworded(title: str) -> str:
    """One of those titles in the reader's language. Any other is left as it is."""
    for sentence in (ISSUING_ONE, ISSUING_SEVERAL, COMPARING, RELEASING):
        before, field, after = re.split("[{}]", sentence)
        if title.startswith(before) and title.endswith(after):
            value = title.removeprefix(before).removesuffix(after)
            shown = language.gettext(value) if sentence == ISSUING_ONE else value
            return language.gettext(sentence).format(**{field: shown})
    return title


def translations(ids: Iterable[object]) -> dict[str, str]:
    """By English title, the reader's. An id may be that of the record, of its job or of its result.

    A record's ``logged`` gives any other words of ours that its event holds.
    """
    if language.current() == language.ENGLISH:
        return {}
    known = set()
    for each in ids:
        with suppress(ValueError):
            known.add(UUID(str(each)))
    found: dict[str, str] = {}
    for model in apps.get_models() if known else []:
        ways = {field.name for field in model._meta.get_fields()} & {"job", "result"}
        names = [name for name in ("title", "logged") if isinstance(getattr(model, name, None), property)]
        if names and isinstance(model._meta.pk, UUIDField):
            related = Q(*((f"{way}__in", known) for way in ("pk", *ways)), _connector=Q.OR)
            records: Any = model._default_manager.filter(related)
            for record, name in product(records, names):
                with language.english():
                    stored = str(getattr(record, name))
                found[stored] = str(getattr(record, name))
    return found
