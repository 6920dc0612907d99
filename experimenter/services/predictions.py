"""Keeps what an endpoint answers, so that a project's evidence rests on one set of answers."""

import io
import json
import math
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from experimenter.core.models import protocols, sandbox, served
from experimenter.core.models.protocols import Row
from experimenter.models import DatasetVersion, Endpoint, PipelineUpload, Predictions
from experimenter.services import endpoints
from fbd_engine import files
from fbd_engine.core.calling import Caller
from fbd_engine.core.errors import Blocked
from fbd_engine.models import Cycle
from fbd_engine.services import jobs, ledger, parts

#: Before new answers join stored ones, this many rows are asked again, to see that the model is the same.
CHECK_ROWS = 20
#: A job that is cancelled or killed loses no more than this many seconds' answers.
_SAVE_EVERY = 30
#: For someone who is waiting at a page.
_PAGE_SECONDS, _PAGE_ATTEMPTS = 30, 2

_is_keeping = ContextVar("is_keeping", default=True)


class _Purged(Exception):
    """Answers must not outlive the table that they are about."""


@contextmanager
def keeping_nothing() -> Iterator[None]:
    """For a file that is itself not kept."""
    token = _is_keeping.set(False)
    try:
        yield
    finally:
        _is_keeping.reset(token)


class StoredLine(served.Line):
    """The answers for a batch are kept apart from all others, so that each lasts as long as its batch."""

    def __init__(
        self,
        upload: PipelineUpload,
        endpoint: Endpoint,
        dataset: DatasetVersion | None,
        batch_sha256: str | None = None,
    ) -> None:
        super().__init__(protocols.address_of(endpoint.url))
        self.upload, self.endpoint, self.dataset, self.batch_sha256 = upload, endpoint, dataset, batch_sha256
        self.rows_per_call = endpoint.rows_per_call
        #: False where the stored answers were counted before, and others would not do.
        self.may_ask = True
        self._unsaved: dict[str, Any] = {}
        self._check_rows: dict[str, Row] = {}
        self._is_checked = False
        # A model that is still being added is saved together with its first answers.
        self._saved = math.inf if upload.seq is None else time.monotonic()

    def _stored(self, batch_sha256: str | None) -> Iterator[dict[str, Any]]:
        for record in self.upload.predictions.filter(batch_sha256=batch_sha256).select_related("cycle"):
            if not files.purge_of(record):
                yield json.loads(files.read(record))

    def load(self) -> None:
        for stored in self._stored(self.batch_sha256):
            # If two jobs asked for a row at once, the first answer stands.
            self.known = stored["answers"] | self.known

    @cached_property
    def caller(self) -> Caller:
        caller = endpoints.caller(self.endpoint)
        if jobs.current():
            return caller
        return replace(caller, seconds=min(caller.seconds, _PAGE_SECONDS), attempts=_PAGE_ATTEMPTS)

    def before_asking(self, model: served.Served) -> None:
        if not self.may_ask:
            raise Blocked(_("The endpoint's answers for these rows are no longer stored."))
        if self._is_checked:
            return
        if first := next((stored for stored in self._stored(None) if stored["rows"]), None):
            for asked, answers, _version in model.ask(self, first["rows"]):
                then = [first["answers"][key] for key in asked]
                now, before = (model.reading.scores(given, model.favourable) for given in (answers, then))
                if not np.allclose(now, before, rtol=1e-5, atol=1e-6):
                    raise served.changed()
        elif self.batch_sha256 is None:
            raise Blocked(
                _(
                    "This endpoint's answers were purged, so nothing can show that its model is still the "
                    "same. Add it as a new model, and test that."
                )
            )
        self._is_checked = True

    def keep(self, rows: Mapping[str, Row], answers: list[Any]) -> None:
        super().keep(rows, answers)
        self._unsaved.update(zip(rows, answers, strict=True))
        if self.upload.seq is None:
            self._check_rows.update(rows)
        if time.monotonic() > self._saved + _SAVE_EVERY:
            self.save()

    def tell(self, done: int, total: int) -> None:
        jobs.tell(served.progress_words(done, total))

    def save(self) -> None:
        if not (self._unsaved and _is_keeping.get()):
            return
        project = self.upload.cycle.project
        with (
            suppress(_Purged),
            self.storing(project.current_cycle()) as record,
            ledger.locked(project) as cycle,
        ):
            if self.dataset and files.purge_of(self.dataset.upload):
                raise _Purged
            ledger.log(cycle, None, "pipeline.answered", record, name=self.upload.name, count=record.count)
        self._unsaved, self._saved = {}, time.monotonic()

    @contextmanager
    def storing(self, cycle: Cycle) -> Iterator[Predictions]:
        """The record of the answers that are not saved yet, for the block to log."""
        record = Predictions(cycle=cycle, model=self.upload, count=len(self._unsaved))
        record.dataset, record.batch_sha256 = self.dataset, self.batch_sha256
        # Spread over the answers, since a change of model may show only at one end of them.
        keys = sorted(self._check_rows, key=lambda key: json.dumps(self.known[key]))
        spread = islice(keys, 0, None, math.ceil(len(keys) / CHECK_ROWS) or 1)
        # With its id, no other record has the same bytes, so purging this one takes no other.
        content = {"id": str(record.pk), "answers": self._unsaved}
        content["rows"] = {key: self._check_rows[key] for key in spread}
        with files.storing(record, io.BytesIO(json.dumps(content).encode())):
            yield record


def connected(
    model: served.Served,
    upload: PipelineUpload,
    dataset: DatasetVersion | None,
    batch_sha256: str | None = None,
    *,
    may_ask: bool = True,
) -> served.Served:
    """Within a `sandbox.session`, its answers are read once, and the new ones are saved at the end."""
    if (job := jobs.current()) and job.helping:
        # Two workers would ask for the same rows, and double the endpoint's load.
        raise parts.NeededElsewhere

    @contextmanager
    def opened() -> Iterator[served.Line]:
        line = StoredLine(upload, Endpoint.objects.get(pk=str(upload.endpoint_id)), dataset, batch_sha256)
        line.may_ask = may_ask
        line.load()
        try:
            yield line
        finally:
            line.save()

    return model.through(lambda: sandbox.kept((upload.pk, batch_sha256), opened))
