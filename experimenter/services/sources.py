"""Queries on the databases that an administrator has connected. Their addresses stay in the environment."""

import os
import re
from dataclasses import dataclass
from typing import Any

from django.core.files import File
from django.utils import timezone
from django.utils.translation import gettext as _

from experimenter.core.tables import queries
from fbd_engine import files, variables
from fbd_engine.core.canonical import file_sha256
from fbd_engine.core.errors import InputError
from fbd_engine.core.messages import Message, message
from fbd_engine.core.text import clean_text
from fbd_engine.models import Cycle, User
from fbd_engine.services import ledger

_ADDRESS = re.compile(r"FBD_SQL_(\w+)_URL")


@dataclass(frozen=True)
class _Query:
    connection: str
    text: str


class _Result(File):
    query: _Query


def connections(actor: User) -> list[str]:
    """An administrator may use every one. Anyone else must be named beside it."""
    found = (_ADDRESS.fullmatch(variable) for variable, address in os.environ.items() if address)
    return sorted(
        match[1].lower()
        for match in found
        if match and match[1].isupper()
        if actor.is_superuser
        or actor.username in re.split(r"[,\s]+", variables.text(f"FBD_SQL_{match[1]}_USERS"))
    )


def with_file(values: dict[str, Any], *, actor: User) -> dict[str, Any]:
    """A request's values, with a ``connection`` and a ``query`` turned into the ``file`` of their rows."""
    rest = {name: value for name, value in values.items() if name not in ("connection", "query")}
    connection, query = values.get("connection"), values.get("query")
    if bool(values.get("file")) == bool(query):
        raise InputError(_("Give either a file, or a query and its connection."), field="file")
    if not query:
        return rest
    if connection not in connections(actor):
        raise InputError(_("Choose a connection that an administrator has set for you."), field="connection")
    query = clean_text(query, "query", limit=queries.LONGEST_QUERY)
    data = queries.run(variables.text(f"FBD_SQL_{str(connection).upper()}_URL"), query)
    result = _Result(data, name=f"{connection}-{timezone.localdate()}.parquet")
    result.query = _Query(str(connection), query)
    return rest | {"file": result}


def origin(file: File) -> Message | None:
    """Where its rows came from, if they were queried."""
    if not isinstance(file, _Result):
        return None
    return message("table.queried", connection=file.query.connection, query=file.query.text)


def log(cycle: Cycle, actor: User, file: File) -> None:
    """A step of the service that stores the file."""
    if isinstance(file, _Result):
        query, digest = file.query, file_sha256(files.stream(file))
        ledger.log(cycle, actor, "query.run", connection=query.connection, reason=query.text, sha256=digest)
