"""Runs one read-only SQL query, and gives its result as a Parquet file, which is then read like any other.

No error quotes the database's address, which holds the credentials.
"""

import io
import math
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.parquet as pq

from experimenter.core.tables.layout import check_shape, check_size
from fbd_engine import extras, variables
from fbd_engine.core.errors import InputError, Unavailable
from fbd_engine.core.language import gettext as _

if TYPE_CHECKING:
    from sqlalchemy import URL, Connection, Engine

#: Unless the variables FBD_SQL_ROWS and FBD_SQL_SECONDS give other limits.
MOST_ROWS, MOST_SECONDS = 1_000_000, 60
LONGEST_QUERY = 20_000
_ROWS_AT_ONCE = 1000
_CONNECT_SECONDS = 10
_SQLITE_READS = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}


def run(address: str, query: str) -> io.BytesIO:
    """``address`` is a SQLAlchemy URL."""
    try:
        from sqlalchemy.exc import SQLAlchemyError
    except ImportError:
        raise InputError(
            _("A query needs SQLAlchemy. Install it with: {command}").format(
                command=extras.install_line("sql")
            )
        ) from None
    query = query.strip().removesuffix(";")
    if not 0 < len(query) <= LONGEST_QUERY or "\0" in query:
        raise InputError(
            _("Give one SELECT query, of at most {most:,} characters.").format(most=LONGEST_QUERY),
            field="query",
        )
    url, seconds = _url(address), min(math.ceil(variables.number("FBD_SQL_SECONDS", MOST_SECONDS)), 86_400)
    with _connected(url, seconds) as connection, _cancelled_after(seconds, connection) as is_late:
        try:
            result = connection.execution_options(no_parameters=True).exec_driver_sql(query)
            if not result.returns_rows:
                raise InputError(_("This is not a query that gives rows. Write one SELECT."), field="query")
            data = _as_parquet(list(result.keys()), result.partitions(_ROWS_AT_ONCE), is_late)
        except SQLAlchemyError as error:
            if not is_late.is_set():
                raise InputError(
                    _("The database refused the query: {cause}").format(cause=_cause(error, url)),
                    field="query",
                ) from None
        if is_late.is_set():
            raise InputError(
                _(
                    "The query ran past the time limit of {seconds:,} s. Ask for fewer rows, or have "
                    "FBD_SQL_SECONDS raised."
                ).format(seconds=seconds),
                field="query",
            )
    return data


def _url(address: str) -> "URL":
    from sqlalchemy import make_url
    from sqlalchemy.exc import ArgumentError

    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("sqlite", "postgresql", "postgres"):
        raise InputError(
            _(
                "The database's address must be written sqlite:///FILE or "
                "postgresql://USER:PASSWORD@HOST/NAME. Only these two kinds can be held to reading."
            )
        )
    return url


def _engine(url: "URL", seconds: int) -> "Engine":
    from sqlalchemy import NullPool, create_engine

    def read_only_file() -> sqlite3.Connection:
        opened = sqlite3.connect(f"{Path(url.database or '').resolve().as_uri()}?mode=ro", uri=True)
        opened.execute("SELECT 1 FROM sqlite_master")
        return opened

    if url.get_backend_name() == "sqlite":
        return create_engine("sqlite://", creator=read_only_file, poolclass=NullPool)
    try:
        return create_engine(
            url.set(drivername="postgresql+psycopg"),
            poolclass=NullPool,
            connect_args={"connect_timeout": min(seconds, _CONNECT_SECONDS)},
        )
    except ImportError:
        raise InputError(
            _("PostgreSQL needs its driver. Install it with: {command}").format(
                command=extras.install_line("postgres")
            )
        ) from None


@contextmanager
def _connected(url: "URL", seconds: int) -> Iterator["Connection"]:
    """In a transaction that cannot write, and is never committed."""
    from sqlalchemy.exc import SQLAlchemyError

    try:
        connection = _engine(url, seconds).connect()
    except SQLAlchemyError:
        raise Unavailable(
            _(
                "The database could not be opened. Check its address, account and password, and that it is "
                "running."
            )
        ) from None
    with connection:
        driver: Any = connection.connection.driver_connection
        if isinstance(driver, sqlite3.Connection):
            # A file that is opened for reading could still attach, and write, another.
            driver.set_authorizer(
                lambda action, *_: sqlite3.SQLITE_OK if action in _SQLITE_READS else sqlite3.SQLITE_DENY
            )
            yield connection
        else:
            connection.execution_options(postgresql_readonly=True)
            connection.exec_driver_sql(f"SET LOCAL statement_timeout = {(seconds + 1) * 1000}")
            # A cursor on the server takes a single SELECT, so nothing can end the transaction and go on.
            yield connection.execution_options(stream_results=True)


@contextmanager
def _cancelled_after(seconds: int, connection: "Connection") -> Iterator[threading.Event]:
    is_late = threading.Event()
    driver: Any = connection.connection.driver_connection

    def cancel() -> None:
        is_late.set()
        if isinstance(driver, sqlite3.Connection):
            driver.interrupt()
        else:
            driver.cancel()

    timer = threading.Timer(seconds, cancel)
    timer.start()
    try:
        yield is_late
    finally:
        timer.cancel()
        timer.join()


def _as_parquet(names: list[str], parts: Iterator[Sequence[Any]], is_late: threading.Event) -> io.BytesIO:
    """Every cell is text, since a column of SQLite can hold values of any type."""
    check_shape(columns=len(names))
    data, most, rows, size = io.BytesIO(), int(variables.number("FBD_SQL_ROWS", MOST_ROWS)), 0, 0
    schema, batches = pa.schema([(name, pa.large_string()) for name in names]), []
    for part in parts:
        if is_late.is_set():
            break
        rows += len(part)
        if rows > most:
            raise InputError(
                _(
                    "The query gives more than the limit of {most:,} rows. Narrow it, or have FBD_SQL_ROWS "
                    "raised."
                ).format(most=most),
                field="query",
            )
        columns = [[_text(cell) for cell in column] for column in zip(*part, strict=True)]
        batches.append(pa.record_batch(columns, schema=schema))
        size += batches[-1].nbytes
        check_size(size)
    if not rows and not is_late.is_set():
        raise InputError(_("The query gives no rows. Check its conditions."), field="query")
    pq.write_table(pa.Table.from_batches(batches, schema), data)
    data.seek(0)
    return data


def _text(cell: object) -> str | None:
    if isinstance(cell, bytes):
        return cell.hex()
    if isinstance(cell, Decimal):
        # With its final zeros, 45.300 could be read as thousands.
        return format(cell.normalize(), "f")
    return None if cell is None else str(cell)


def _cause(error: Exception, url: "URL") -> str:
    """The first line of the database's own words. A lost connection's could name the server."""
    if getattr(error, "connection_invalidated", False):
        return _("the connection was lost.")
    said = str(getattr(error, "orig", None) or _("it cannot be run")).partition("\n")[0][:300]
    for secret in filter(None, [url.password, url.query.get("password"), url.username, url.host]):
        said = said.replace(str(secret), "…")
    return _("{cause}. It must be a single SELECT, which changes nothing.").format(cause=said.rstrip("."))
