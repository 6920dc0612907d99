"""A model behind an address. Each distinct row is sent once, and its answer is remembered."""

import hashlib
import json
import re
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import PrivateAttr

from experimenter.core.models import protocols, sandbox
from experimenter.core.models.answers import Reading
from experimenter.core.models.own import Cell, Cells, Details, OwnModel
from experimenter.core.models.protocols import Row
from experimenter.core.tables import values
from fbd_engine import variables
from fbd_engine.core import model_files
from fbd_engine.core.calling import Caller, key_from_environment
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import quoted

_TRIAL_ROWS = 1000
_CODE = re.compile(r"0\d+")


class Line:
    """The way to an endpoint, with what it has answered. This one serves commands, and keeps it in memory."""

    rows_per_call = 1000

    def __init__(self, url: str) -> None:
        self.url, self._told = url, time.monotonic()
        #: By `key_of` a row.
        self.known: dict[str, Any] = {}

    @cached_property
    def caller(self) -> Caller:
        return Caller(self.url, key_from_environment(), variables.number("FBD_MODEL_SECONDS", 60))

    def post_each(self, path: str, bodies: Iterator[object]) -> Iterator[tuple[int, Any]]:
        caller = self.caller
        # A caller that has failed makes no further call, so only one that has finished is used again.
        del self.caller
        yield from caller.post_each(path, bodies)
        self.caller = caller

    def before_asking(self, model: "Served") -> None:
        """Called when there are rows that it has no answer for."""

    def keep(self, rows: Mapping[str, Row], answers: list[Any]) -> None:
        self.known.update(zip(rows, answers, strict=True))

    def tell(self, done: int, total: int) -> None:
        if time.monotonic() > self._told + 3:
            self._told = time.monotonic()
            print(f"fbd: {progress_words(done, total)}", file=sys.stderr)


def progress_words(done: int, total: int) -> str:
    return _("The endpoint has answered {done:,} of {total:,} rows").format(done=done, total=total)


def key_of(row: Row) -> str:
    return hashlib.blake2b(json.dumps(row).encode(), digest_size=16).hexdigest()


class Served(OwnModel):
    """Its columns are those that it is sent. Saved, it holds the address, and neither a key nor an answer."""

    kind: Literal["endpoint"] = "endpoint"
    url: str
    protocol: protocols.Protocol
    reading: Reading
    #: What the server called the model's version at first, if it says.
    version: str | None = None
    _line: Callable[[], Line] | None = PrivateAttr(None)

    @property
    def name(self) -> str:
        return self.protocol.name

    @property
    def gives_scores(self) -> bool:
        return self.reading.gives != "label"

    @property
    def is_remote(self) -> bool:
        return True

    def through(self, line: Callable[[], Line]) -> Self:
        model = self.model_copy()
        model._line = line
        return model

    @cached_property
    def _permitted_line(self) -> Line:
        """A file may come from anyone, and must not choose where the rows and the key go."""
        if protocols.address_of(variables.text("FBD_MODEL_URL").rstrip("/")) != self.url:
            words = _("This model sends the rows to {url}. To allow that, set FBD_MODEL_URL to that address.")
            raise InputError(words.format(url=ascii(self.url)[1:-1]))
        return Line(self.url)

    def answers(self, cells: Cells) -> np.ndarray:
        return self.reading.scores(self.replies(cells), self.favourable)

    def replies(self, cells: Cells) -> list[Any]:
        """What the endpoint says for each row, as it wrote it."""
        rows = self._rows(cells)
        keys = list(map(key_of, rows))
        with sandbox.session():
            line = self._line() if self._line else self._permitted_line
            if new := {key: row for key, row in zip(keys, rows, strict=True) if key not in line.known}:
                line.before_asking(self)
                for asked, answers, _version in self.ask(line, new):
                    # An answer that cannot be read is not kept, so that it is asked for again.
                    self.reading.scores(answers, self.favourable)
                    line.keep(asked, answers)
            return [line.known[key] for key in keys]

    def ask(
        self, line: Line, rows: Mapping[str, Row]
    ) -> Iterator[tuple[dict[str, Row], list[Any], str | None]]:
        """Each batch of the rows, with its answers and the model's version, whatever is known already."""
        keys, size, done = list(rows), line.rows_per_call, 0
        batches = [{key: rows[key] for key in keys[at : at + size]} for at in range(0, len(keys), size)]
        names = [self.known_as.get(name, name) for name in self.columns]
        types = [self._datatype(name) for name in self.columns]
        bodies = (
            self.protocol.request(names, types, list(batch.values()), self.reading.field) for batch in batches
        )
        for position, reply in line.post_each(self.protocol.path(self.url), bodies):
            batch, (answers, version) = batches[position], self.protocol.answers(reply)
            if not isinstance(answers, list) or len(answers) != len(batch):
                words = _("The endpoint was sent {count:,} rows, and did not give one answer for each.")
                raise InputError(words.format(count=len(batch)))
            if self.version and version != self.version:
                raise changed()
            yield batch, answers, version
            line.tell(done := done + len(batch), len(rows))

    def _datatype(self, name: str) -> str:
        levels = self.categories.get(name)
        if name in self.numeric or (levels and not isinstance(levels[0], str | bool)):
            return "FP64"
        return "BYTES" if name in self.labelled else "BOOL"

    def _rows(self, cells: Cells) -> list[Row]:
        columns: list[list[Cell]] = []
        for name, column in zip(self.columns, cells.values(), strict=True):
            if self.protocol.width is not None and name in self.categories:
                codes = {level: code for code, level in enumerate(self.categories[name])}
                columns.append([codes.get(cell) for cell in column])
            else:
                columns.append(list(map(_whole, column)))
        return list(zip(*columns, strict=True))


def _whole(cell: Cell) -> Cell:
    """A server that expects an integer refuses 3.0, and one that expects a float takes 3."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53 else cell


def changed() -> Blocked:
    return Blocked(
        _(
            "The endpoint no longer answers as it did, so its new answers cannot be set beside the earlier "
            "ones. If its model was replaced, add it as a new model, and test that."
        )
    )


def described(
    line: Line,
    protocol: str,
    details: Details,
    table: pd.DataFrame,
    inputs: list[str],
    missing: Sequence[str],
) -> Served:
    """With what it is to be sent: ``inputs``, unless it or the details name others. No row leaves yet."""
    spoken = protocols.PROTOCOLS[protocol].at(line.caller)
    if spoken.width is not None and (not details.columns or spoken.width not in (-1, len(details.columns))):
        words = _(
            "The endpoint reads its inputs by position, in the shape {shape}. Give its “columns” in the "
            "order of training, and the “levels” of any that were coded as 0, 1, 2 and so on."
        )
        raise InputError(words.format(shape=[-1, spoken.width]), field="details")
    columns = list(dict.fromkeys(spoken.inputs or details.columns or inputs))
    if not columns:
        raise InputError(_("Name the columns that the endpoint is to be sent."), field="details")
    if unknown := [name for name in details.levels if name not in columns]:
        words = _("The details give levels for {names}, which the endpoint is not sent.")
        raise InputError(words.format(names=quoted(unknown)), field="details")
    model = Served(
        url=line.url,
        protocol=spoken,
        reading=Reading(gives="number", field=details.answer),
        columns=columns,
        categories=details.levels,
    ).named_as([str(name) for name in table.columns])
    values.require_columns(list(table.columns), model.columns)
    return _typed(model, table, missing)


def tried(model: Served, line: Line, details: Details, table: pd.DataFrame, missing: Sequence[str]) -> Served:
    """With how its answers are read, which those for some of the table's rows settle."""
    rows = model._rows(model.cells(table, missing))[:: len(table) // _TRIAL_ROWS + 1]
    if not rows:
        raise InputError(_("The table has no rows to try the endpoint on."))
    replies = list(model.ask(line, {key_of(row): row for row in rows}))
    answers = [answer for _asked, given, _version in replies for answer in given]
    reading = Reading.of(answers, details)
    reading.scores(answers, [])
    for asked, given, _version in replies:
        line.keep(asked, given)
    facts = {"reading": reading, "classes": reading.classes(details), "version": replies[0][2]}
    return model.model_copy(update=facts).through(lambda: line)


def _typed(model: Served, table: pd.DataFrame, missing: Sequence[str]) -> Served:
    """Settled on the whole table, so that a row is sent in the same way whatever rows go with it."""
    declared = {tensor.name: tensor.datatype for tensor in getattr(model.protocol, "tensors", [])}
    numeric, labelled = [], list(model.categories)
    for name in (name for name in model.columns if name not in model.categories):
        cells, datatype = values.coded(table[name], missing), declared.get(model.known_as.get(name, name))
        if model.protocol.width is not None or datatype not in (None, "BYTES"):
            numeric.append(name)
        elif datatype or any(map(_CODE.fullmatch, cells.known)):
            labelled.append(name)
        elif values.is_numeric(cells):
            numeric.append(name)
        elif not cells.known or {values.same(label) for label in cells.known} - {"true", "false"}:
            labelled.append(name)
    return model.model_copy(update={"numeric": numeric, "labelled": labelled})


def accepts(source: object) -> bool:
    return model_files.is_url(source)


def opened(source: str, details: Details, table: pd.DataFrame | None) -> Served:
    if table is None:
        raise InputError(
            _("An endpoint does not name its inputs, so it needs the table that it is to score.")
        )
    line, inputs = Line(protocols.address_of(source.rstrip("/"))), [str(name) for name in table.columns]
    missing = table.attrs.get("missing", [])
    model = described(line, protocols.spoken_at(source), details, table, inputs, missing)
    if not (details.columns or model.protocol.inputs):
        words = _(
            "The endpoint does not name its inputs, so it is sent {names}, and counts as reading them all. "
            "If it needs fewer, list its “columns” in the model's details."
        )
        print(f"fbd: {words.format(names=quoted(model.columns, most=30))}", file=sys.stderr)
    model = tried(model, line, details, table, missing)
    return model.model_copy(update={"digest": model_files.digest(source)})
