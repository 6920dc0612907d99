"""Takes a batch out of the totals, which are left as if it had never been sent."""

from dataclasses import dataclass, replace

import numpy as np
from django.utils.translation import gettext as _

from experimenter.core.monitoring.counting import by_period
from experimenter.core.observations.decisions import UNKNOWN
from experimenter.monitoring import contents, selectors, twins
from experimenter.monitoring.contents import Contents, Part
from experimenter.monitoring.models import Batch
from experimenter.monitoring.services.totals import Known, Totals, listed
from fbd_engine import files
from fbd_engine.core.errors import Blocked
from fbd_engine.models import Purge


@dataclass(frozen=True)
class _Mention:
    """What another batch says of the same ids."""

    batch: Batch
    outcomes: dict[str, float | None]
    parts: list[Part]


class Undoing:
    """Make it before the lock is taken, since it reads every file that may share ids with the batch."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self._seen = batch, dict[int, _Mention]()
        self._require_stored()
        self.own = _read(batch)
        self.ids = set(self.own.ids or [])
        self._mentions()

    def apply(self, totals: Totals) -> None:
        self._require_stored()
        if self.own.ids is None:
            self._without_ids(totals)
        else:
            self._with_ids(totals, self.own.ids)

    def _require_stored(self) -> None:
        if _is_purged(self.batch):
            problem = _("The file of batch {number} was purged, so its rows cannot be told from the others.")
            raise Blocked(problem.format(number=self.batch.number))

    def _mentions(self) -> list[_Mention]:
        """Oldest first. A purged batch says nothing any more."""
        others = selectors.counted_batches(self.batch.cycle.project).exclude(pk=self.batch.pk)
        wanted = [other for other in others if self.ids and other.columns["id"] and not _is_purged(other)]
        for other in wanted:
            if other.number not in self._seen:
                read = _read(other)
                given = zip(read.ids or [], listed(read.outcomes), strict=True)
                outcomes = {key: outcome for key, outcome in given if key in self.ids}
                parts = [_among(part, self.ids) for part in read.parts]
                self._seen[other.number] = _Mention(other, outcomes, parts)
        return [self._seen[other.number] for other in wanted]

    def _without_ids(self, totals: Totals) -> None:
        held_elsewhere = list(twins.same_days(self.batch, twins.unmatched(self.batch)))
        for whole in self.own.parts:
            series, rows = whole.series, whole.without(held_elsewhere).rows
            # Version 0.1.0 counted every row as a person.
            rows = replace(rows, repeats=None) if self.batch.periods is None else rows.once_each()
            for start, counts in by_period(rows, series.baseline, series.every):
                totals.counts_from(series, start).subtract(counts)

    def _with_ids(self, totals: Totals, ids: list[str]) -> None:
        number, receipt = self.batch.number, self.batch.receipt
        cases = {ids[at]: known for at, known in totals.find(ids)}
        given = {
            key: each for key, each in zip(ids, listed(self.own.outcomes), strict=True) if each is not None
        }
        if (receipt["outcomes"] or receipt["corrected"]) and not given.keys() <= cases.keys():
            raise Blocked(
                _("Some of its outcomes belong to decisions that were purged, so they cannot be taken out.")
            )
        brought = {key: known for key, known in cases.items() if known.batch == number}
        decided = {key for key, known in brought.items() if known.period is not None}
        for part in self.own.parts:
            _take_out(totals, _among(part, decided), brought)
        totals.forget(list(brought.values()))
        mentions = self._mentions()
        for mention in mentions:
            for whole in mention.parts:
                part = _among(whole, decided)
                if mention.batch.number < number:
                    # An earlier row gave way to this batch only if it was blank.
                    part = part.where(part.rows.decision == UNKNOWN)
                part.rows.outcome[:] = np.nan
                totals.add(part, mention.batch.number)
        unsettled = [
            key
            for key, known in cases.items()
            if key in brought or (key in given and known.outcome == given[key])
        ]
        totals.settle(unsettled, _outcomes(mentions))


def _take_out(totals: Totals, part: Part, cases: dict[str, Known]) -> None:
    """The cases know their cells and latest outcomes. Only the file knows their inputs."""
    own = [cases[key] for key in part.ids or []]
    totals.take_out(own)
    rows = replace(part.rows, weight=np.array([known.weight for known in own]))
    for start, counts in by_period(rows, part.series.baseline, part.series.every):
        totals.counts_from(part.series, start).subtract(replace(counts, cells={}))


def _outcomes(mentions: list[_Mention]) -> dict[str, tuple[float, int]]:
    """By id, the last outcome that was sent and the number of its batch."""
    latest, decided = dict[str, tuple[float, int]](), set[str]()
    for mention in mentions:
        is_decisions = mention.batch.kind == Batch.Kind.DECISIONS
        for key, outcome in mention.outcomes.items():
            # An outcome that waited for its decision is kept over the one that comes with it.
            if outcome is not None and not (is_decisions and key in latest and key not in decided):
                latest[key] = (outcome, mention.batch.number)
        if is_decisions:
            decided.update(mention.outcomes)
    return latest


def _among(part: Part, ids: set[str]) -> Part:
    return part.where(np.array([key in ids for key in part.ids or []], dtype=bool))


def _read(batch: Batch) -> Contents:
    with files.opened(batch) as file:
        return contents.read(batch, contents.table_of(file, batch).frame)


def _is_purged(batch: Batch) -> bool:
    """Even if the same bytes were stored again, since its ids are gone."""
    purges = Purge.objects.filter(cycle__project=batch.cycle.project_id, file_sha256=batch.sha256)
    return purges.filter(seq__gt=batch.seq).exists()
