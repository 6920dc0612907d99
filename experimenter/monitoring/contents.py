"""Reads a batch's file by the terms on which it was sent, so that reading it again gives the same rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import IO

import numpy as np
import pandas as pd
from django.utils import timezone
from django.utils.translation import gettext as _

from experimenter.core import tables
from experimenter.core.monitoring import counting, rows
from experimenter.core.monitoring.rows import Columns, Faults, Rows
from experimenter.core.monitoring.tallies import tally_of
from experimenter.core.observations.counts import counts_in
from experimenter.core.observations.decisions import UNKNOWN
from experimenter.core.observations.groups import MIN_GROUP
from experimenter.core.observations.roles import Roles
from experimenter.core.observations.shaping import Shaped
from experimenter.core.observations.weights import doubts_about_counts
from experimenter.core.tables import notation, values
from experimenter.core.tables.reading import Table
from experimenter.monitoring import candidates
from experimenter.monitoring.models import Batch
from experimenter.monitoring.results import FeedColumns
from experimenter.monitoring.series import Series
from experimenter.services import datasets
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.messages import Message, message

#: The project's lock is held while ids are matched, so a batch cannot be as large as a dataset.
MOST_ROWS = 500_000
#: Earlier dates are some system's default, such as 1970.
_EARLIEST = date(1990, 1, 1)


@dataclass(frozen=True)
class Part:
    """The decisions of one series."""

    series: Series
    #: Where each stands in the file.
    positions: np.ndarray
    rows: Rows
    ids: list[str] | None

    def where(self, wanted: np.ndarray) -> "Part":
        chosen = np.flatnonzero(wanted)
        ids = None if self.ids is None else [self.ids[at] for at in chosen.tolist()]
        return Part(self.series, self.positions[chosen], self.rows.take(chosen), ids)

    def without(self, days: list[str]) -> "Part":
        return self.where(~np.isin(self.rows.days, np.array(days, dtype="datetime64[D]"))) if days else self


@dataclass(frozen=True)
class Contents:
    ids: list[str] | None
    outcomes: np.ndarray
    #: The newest series first. A batch of outcomes has none.
    parts: list[Part]
    notes: list[Message]


def table_of(file: IO[bytes], batch: Batch, like: tables.Layout | None = None) -> Table:
    """``like`` is for the first reading. What it settles is stored with the batch."""
    series, feed = Series.of(batch.release), FeedColumns.model_validate(batch.columns)
    named = [*series.columns(feed).roles.columns, *series.run.dataset.used_columns, feed.id, feed.time]
    expected = [name for name in named if name and batch.layout]
    table = tables.parse(file, batch.as_layout(), like=like, expected=expected)
    # People are as old as they were when the decision was made.
    notation.carry(table.frame, {"age_on": feed.time or (batch.day and str(batch.day))})
    if len(table.frame) > MOST_ROWS:
        problem = _("A batch can have at most {most:,} rows, and this has {rows:,}. Split it.")
        raise InputError(problem.format(most=MOST_ROWS, rows=len(table.frame)), field="file")
    return table


def read(batch: Batch, frame: pd.DataFrame) -> Contents:
    series, feed, faults = Series.of(batch.release), FeedColumns.model_validate(batch.columns), Faults()
    ids, parts, notes = None, list[Part](), list[Message]()
    if feed.id:
        values.require_columns(list(frame.columns), [feed.id])
        ids = rows.read_ids(frame[feed.id], faults)
    if batch.kind == Batch.Kind.OUTCOMES:
        outcomes = _outcomes(series, feed, frame, faults)
    else:
        outcomes = np.full(len(frame), np.nan)
        for own, positions in _by_series(series, series.columns(feed), frame, batch.day, faults):
            # An earlier release takes no new feed, so its own is still the one that it had.
            terms = feed if own == series else own.feed.model_copy(update={"id": feed.id, "time": feed.time})
            columns = own.columns(terms)
            try:
                shaped = _shaped(batch, own.shaping(terms), values.some_rows(frame, positions))
                some, positions = shaped.frame, values.row_numbers(shaped.frame) - 1
                decided = _decisions(own, columns, some, batch.day, faults.among(positions))
                if shaped.roles.count:
                    decided = replace(decided, weight=counts_in(some[shaped.roles.count]), repeats=None)
            except InputError as error:
                if own == series:
                    raise
                problem = _("Some rows were decided under release {number}, and need its columns. {problem}")
                raise InputError(
                    problem.format(number=own.release.number, problem=error), field="file"
                ) from error
            decided = _with_candidate(batch, decided, own, columns, some, notes)
            outcomes[positions] = decided.outcome
            own_ids = None if ids is None else [ids[at] for at in positions.tolist()]
            part = Part(own, positions, decided, own_ids)
            parts.append(part if decided.weight is None else part.where(decided.weight > 0))
            notes += shaped.notes
            if own != series:
                notes.append(
                    message("monitoring.earlier_release", count=len(positions), number=own.release.number)
                )
    faults.refuse()
    return Contents(ids, outcomes, parts, notes)


def _shaped(batch: Batch, roles: Roles, frame: pd.DataFrame) -> Shaped:
    """Its roles name a count only if the rows are counts. Version 0.1.0 read every row as one person."""
    if not roles.has_totals and (roles.count not in frame or batch.columns["id"] or not batch.layout):
        roles = replace(roles, count=None)
    shaped = datasets.shape_with(frame, roles, batch.join)
    if shaped.matched is not None and shaped.matched < MIN_GROUP and batch.join and batch.join.has_custodian:
        problem = _(
            "Only {count} of its rows have a group, so the figures could give them away. Send {fewest}."
        )
        raise InputError(problem.format(count=shaped.matched, fewest=MIN_GROUP), field="file")
    if name := shaped.roles.count:
        for doubt in doubts_about_counts(shaped.frame, name, counts_in(shaped.frame[name])).values():
            raise InputError(doubt, field="file")
    return shaped


def _outcomes(series: Series, feed: FeedColumns, frame: pd.DataFrame, faults: Faults) -> np.ndarray:
    if not (feed.id and feed.late):
        raise InputError(
            _("Outcomes are joined by id. Name the id and outcome columns under “Live data” first.")
        )
    values.require_columns(list(frame.columns), [feed.late])
    return tally_of(series.baseline).outcomes(frame, series.columns(feed), faults)


def _by_series(
    series: Series, columns: Columns, frame: pd.DataFrame, day: date | None, faults: Faults
) -> Iterator[tuple[Series, np.ndarray]]:
    """A row belongs to the release that was in service on its day. The day of a change is the later one's."""
    if not (day or columns.time):
        problem = _("Say on which day these decisions were made, or name a time column under “Live data”.")
        raise InputError(problem, field="day")
    left = np.arange(len(frame))
    if series.release.number == 1 or not (day or columns.time in frame):
        yield series, left
        return
    if day:
        days = np.full(len(frame), np.datetime64(day, "D"))
    else:
        days = rows.read_days(frame, columns, series.every, Faults())
    began = series.release.created.date()
    if (all_earlier := days < np.datetime64(began)).all():
        words = _(
            "They were decided before release {number} began on {day}. Send them to the earlier release."
        )
        faults.add(all_earlier, words.format(number=series.release.number, day=began))
        faults.refuse()
    while earlier := series.previous:
        is_earlier = days[left] < np.datetime64(series.release.created.date())
        if not is_earlier.all():
            yield series, left[~is_earlier]
        series, left = earlier, left[is_earlier]
    if len(left):
        yield series, left


def _decisions(
    series: Series, columns: Columns, frame: pd.DataFrame, day: date | None, faults: Faults
) -> Rows:
    decided = counting.read(frame, columns, series.baseline, series.every, faults, day=day)
    if not columns.id and (decided.decision == UNKNOWN).all():
        # With no ids, no later row could fill them in.
        faults.add(
            ~faults.rows(len(frame)), _("“{column}” holds no decision.").format(column=columns.roles.result)
        )
    # A day ahead of UTC is still today somewhere.
    latest = np.datetime64(timezone.localdate() + timedelta(days=1))
    faults.add(decided.days > latest, _("The date is in the future."))
    faults.add(
        decided.days < np.datetime64(_EARLIEST), _("The date is before {year}.").format(year=_EARLIEST.year)
    )
    return decided


def _with_candidate(
    batch: Batch,
    decided: Rows,
    series: Series,
    columns: Columns,
    frame: pd.DataFrame,
    notes: list[Message],
) -> Rows:
    """Whatever is wrong with the candidate must not cost the live decisions."""
    if (shadow := series.shadow_before(batch.seq)) is None:
        return decided
    try:
        if shadow.run:
            candidate = candidates.decide(shadow.run, frame, batch)
        else:
            values.require_columns(list(frame.columns), [shadow.column])
            candidate = tally_of(series.baseline).candidate(frame[shadow.column], columns, own := Faults())
            own.refuse()
    except InputError as error:
        left_out = message("monitoring.shadow_left_out", name=shadow.name)
        if batch.periods is not None and not columns.id and left_out.stored() not in batch.receipt["notes"]:
            # With no ids, only the candidate can tell in which totals these rows were counted.
            problem = _("What {name} made of this batch can no longer be told. {problem}")
            raise Blocked(problem.format(name=shadow.name, problem=error)) from error
        notes.append(left_out)
        return decided
    return decided.shadowed_by(shadow.name, candidate)
