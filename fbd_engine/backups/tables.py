"""Reads and writes rows in a form that is the same for both databases, and changes no character of text."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import TextField
from django.db.models.functions import Cast


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query in the block sees one moment, and no writer has to wait."""
    if connection.vendor == "sqlite":
        # Django's own transaction would take the write lock.
        connection.cursor().execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.cursor().execute("ROLLBACK")
    else:
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


def _is_text(field: Any) -> bool:
    return bool(field.get_internal_type() == "TextField")


def lines_of(model: Any) -> Iterator[bytes]:
    """The names of the columns, and then each row."""
    fields = model._meta.concrete_fields
    yield _line([field.column for field in fields])
    columns = [Cast(field.name, TextField()) if _is_text(field) else field.attname for field in fields]
    yield from map(_line, model._base_manager.order_by("pk").values_list(*columns).iterator(200))


def _line(values: Iterable[Any]) -> bytes:
    return json.dumps(list(values), default=str).encode() + b"\n"


def load(model: Any, lines: Iterator[bytes]) -> None:
    """In plain SQL, since saving a model would set times afresh."""
    by_column, quote = (
        {field.column: field for field in model._meta.concrete_fields},
        connection.ops.quote_name,
    )
    fields = [by_column[name] for name in json.loads(next(lines))]
    names, marks = ", ".join(quote(field.column) for field in fields), ", ".join(["%s"] * len(fields))
    with connection.cursor() as cursor:
        while rows := [list(map(_prepared, fields, json.loads(line))) for line in islice(lines, 200)]:
            cursor.executemany(f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({marks})", rows)
        for statement in connection.ops.sequence_reset_sql(no_style(), [model]):
            cursor.execute(statement)


def _prepared(field: Any, value: Any) -> Any:
    return value if _is_text(field) else field.get_db_prep_save(field.to_python(value), connection)
