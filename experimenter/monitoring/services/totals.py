"""Adds a batch to the periods' counts. The caller holds the project's lock."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple

import numpy as np
from django.db import connection
from django.utils.translation import gettext as _

from experimenter.core.monitoring import periods
from experimenter.core.monitoring.counting import by_period, summed
from experimenter.core.monitoring.counts import Counts
from experimenter.core.monitoring.rows import Faults, essence
from experimenter.core.monitoring.tallies import Entries, tally_of
from experimenter.core.observations.decisions import UNKNOWN
from experimenter.monitoring import selectors
from experimenter.monitoring.contents import Part
from experimenter.monitoring.models import Batch, Case, Period
from experimenter.monitoring.results import EmptiedPeriod
from experimenter.monitoring.seals import Sealer
from experimenter.monitoring.series import Series
from fbd_engine.core.errors import Blocked
from fbd_engine.models import Project

#: SQLite allows only so many parameters in a statement.
_CHUNK = 900


class Known(NamedTuple):
    pk: int
    batch: int
    period: int | None
    day: int | None
    cell: str
    score: float | None
    #: None if it is not known.
    outcome: float | None
    weight: float
    extras: str | None


def listed(outcomes: np.ndarray) -> list[float | None]:
    """As `Known` has them."""
    return [None if math.isnan(outcome) else outcome for outcome in outcomes.tolist()]


class Totals:
    """Cases go through plain SQL, as a model instance for each row would take most of the time."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.touched: dict[int, tuple[Period, Counts]] = {}
        #: Where rows were added: their days, and how many in each period.
        self.new_days, self.new_rows = set[str](), Counter[tuple[Series, date]]()
        #: The periods that were changed behind the product's back. A new seal must not vouch for them.
        self.damaged: set[int] = set()
        self.sealer = Sealer(project)
        self.table = connection.ops.quote_name(Case._meta.db_table)
        self.project_id = Case._meta.get_field("project").get_db_prep_save(project.pk, connection)

    def add(self, part: Part, number: int) -> Counter[str]:
        """``number`` is that of the batch that the rows are in."""
        series, ids, counted = part.series, part.ids, Counter[str]()
        if not len(part.positions):
            return counted
        rows = replace(part.rows, outcome=part.rows.outcome.copy())
        fresh = np.ones(len(rows.days), dtype=bool)
        codes, cells = rows.cells()
        days, faults = rows.days.astype(np.int64).tolist(), Faults(part.positions)
        differs, again, replaced = np.zeros_like(fresh), [], list[Known]()
        for at, known in self.find(ids or []):
            if known.period is None:
                rows.outcome[at] = known.outcome
                counted["outcomes"] += 1
                replaced.append(known)
                continue
            then, now = essence(known.cell), essence(cells[codes[at]])
            if (then.decision == UNKNOWN) == (now.decision == UNKNOWN):
                score = rows.score[at]
                same_score = known.score is None or np.isnan(score) or abs(known.score - score) < 1e-6
                differs[at] = not (known.day == days[at] and same_score and then == now)
            else:
                differs[at] = then.labels != now.labels
            if then.decision == UNKNOWN != now.decision:
                # A blank is filled in.
                if np.isnan(rows.outcome[at]):
                    rows.outcome[at] = known.outcome
                replaced.append(known)
            else:
                fresh[at] = False
                again.append((at, known))
        faults.add(differs, _("This id was received before, with another date, group, score or decision."))
        faults.refuse()
        people = fresh if rows.weight is None else fresh * rows.weight
        undecided = int(people[rows.decision == UNKNOWN].sum())
        counted.update(decisions=int(people.sum()) - undecided, undecided=undecided, repeated=len(again))
        counted += self._record_outcomes(series, again, rows.outcome, faults)
        self.take_out(replaced)
        self.forget(replaced)

        chosen, period_of = np.flatnonzero(fresh), {}
        starts, new = periods.starts(rows.days, series.every), rows.take(chosen).once_each()
        for start, counts in by_period(new, series.baseline, series.every):
            own_days = rows.days[fresh & (starts == np.datetime64(start))]
            self.new_rows[series, start] += len(own_days)
            self.new_days.update(map(str, np.unique(own_days)))
            last = own_days.max().item()
            period, total = self._period_from(series, start, last)
            total.add(counts)
            period.last_day, period_of[start] = max(period.last_day, last), period.pk
        if ids:
            scores = np.where(np.isnan(rows.score), np.array(None), rows.score).tolist()
            start_of_row, code_of_row, outcomes = starts.tolist(), codes.tolist(), listed(rows.outcome)
            extras = [None] * len(ids) if rows.extras is None else list(map(json.dumps, rows.extras.tolist()))
            weights = [None] * len(chosen) if new.weight is None else new.weight.tolist()
            self._insert(
                [
                    (
                        number,
                        ids[at],
                        period_of[start_of_row[at]],
                        days[at],
                        cells[code_of_row[at]],
                        scores[at],
                        *_stored(outcomes[at]),
                        weight,
                        extras[at],
                    )
                    for at, weight in zip(chosen.tolist(), weights, strict=True)
                ]
            )
        return counted

    def join(self, series: Series, ids: list[str], outcomes: np.ndarray, number: int) -> Counter[str]:
        given = ~np.isnan(outcomes)
        matched = [(at, known) for at, known in self.find(ids) if given[at]]
        repeated = sum(known.outcome == outcomes[at] for at, known in matched)
        counted = self._record_outcomes(series, matched, outcomes, Faults())
        early = given.copy()
        early[[at for at, _known in matched]] = False
        self._insert([_waiting(number, ids[at], float(outcomes[at])) for at in np.flatnonzero(early)])
        counted.update(repeated=int(repeated), waiting=int(early.sum()), empty=int((~given).sum()))
        return counted

    def settle(self, ids: list[str], outcomes: Mapping[str, tuple[float, int]]) -> None:
        """Give each of these ids its outcome, which comes with the number of its batch, or else none."""
        cases, changes = {ids[at]: known for at, known in self.find(ids)}, []
        for key, known in cases.items():
            if (new := outcomes[key][0] if key in outcomes else None) != known.outcome:
                changes.append((new, known))
        self._set_outcomes(changes)
        early = [key for key in ids if key in outcomes and key not in cases]
        self._insert([_waiting(outcomes[key][1], key, outcomes[key][0]) for key in early])

    def take_out(self, cases: Sequence[Known]) -> None:
        """From their periods' cells. Their inputs stay in the histograms."""
        self._count([known._replace(weight=-known.weight) for known in cases])

    def _count(self, cases: Sequence[Known]) -> None:
        in_period: dict[int, list[Known]] = defaultdict(list)
        tallies = {}
        for known in cases:
            if known.period is not None:
                in_period[known.period].append(known)
        for pk, own in in_period.items():
            period, counts = self._period(pk)
            if period.release_id not in tallies:
                tallies[period.release_id] = tally_of(Series(period.release).baseline)
            cells, codes = np.unique([known.cell for known in own], return_inverse=True)
            score, outcome, weight = np.array(
                [(each.score, each.outcome, each.weight) for each in own], float
            ).T
            extras = np.array([json.loads(str(known.extras)) for known in own]) if own[0].extras else None
            entries = Entries(score, outcome, extras)
            counts.add(summed(tallies[period.release_id], codes, cells.tolist(), entries, weight))

    def forget(self, cases: Sequence[Known]) -> None:
        self._execute(f"DELETE FROM {self.table} WHERE id = %s", [(known.pk,) for known in cases])

    def _record_outcomes(
        self, series: Series, matched: Sequence[tuple[int, Known]], outcomes: np.ndarray, faults: Faults
    ) -> Counter[str]:
        counted = Counter[str]()
        changes: list[tuple[float | None, Known]] = []
        foreign, fits = np.zeros(len(outcomes), dtype=bool), dict[int, bool]()
        for at, known in matched:
            if math.isnan(new := float(outcomes[at])) or new == known.outcome:
                continue
            changes.append((new, known))
            counted["outcomes" if known.outcome is None else "corrected"] += 1
            if known.period is not None:
                period = self._period(known.period)[0]
                if period.pk not in fits:
                    fits[period.pk] = self._same_outcome(series, period)
                foreign[at] = not fits[period.pk]
        faults.add(
            foreign, _("Another release decided this, and it defines the outcome differently. Send it there.")
        )
        faults.refuse()
        self._set_outcomes(changes)
        return counted

    def _set_outcomes(self, changes: Sequence[tuple[float | None, Known]]) -> None:
        self.take_out([known for _new, known in changes])
        self._count([known._replace(outcome=new) for new, known in changes])
        statement = f"UPDATE {self.table} SET outcome = %s, actual = %s WHERE id = %s"
        self._execute(statement, [(*_stored(new), known.pk) for new, known in changes])

    def _same_outcome(self, series: Series, period: Period) -> bool:
        if period.release_id == series.release.pk:
            return True
        own, other = series.feed, Series(period.release).feed
        is_alike = (own.outcome, own.actual) == (other.outcome, other.actual)
        return is_alike and set(own.favourable) == set(other.favourable)

    def find(self, ids: list[str]) -> list[tuple[int, Known]]:
        matched = []
        with connection.cursor() as cursor:
            for first in range(0, len(ids), _CHUNK):
                position = {key: at for at, key in enumerate(ids[first : first + _CHUNK], first)}
                cursor.execute(
                    f'SELECT "key", id, batch, period, day, cell, score, '
                    f"COALESCE(actual, NULLIF(outcome, {UNKNOWN})), COALESCE(weight, 1), extras "
                    f"FROM {self.table} WHERE project_id = %s "
                    f'AND "key" IN ({", ".join(["%s"] * len(position))})',
                    [self.project_id, *position],
                )
                matched += [(position[key], Known(*rest)) for key, *rest in cursor.fetchall()]
        return matched

    def _insert(self, cases: list[tuple[Any, ...]]) -> None:
        self._execute(
            f"INSERT INTO {self.table} "
            '(project_id, batch, "key", period, day, cell, score, outcome, actual, weight, extras) '
            "VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)",
            [(self.project_id, *case) for case in cases],
        )

    def _execute(self, statement: str, rows: Sequence[tuple[Any, ...]]) -> None:
        if rows:
            with connection.cursor() as cursor:
                cursor.executemany(statement, rows)

    def counts_from(self, series: Series, start: date) -> Counts:
        return self._period_from(series, start, start)[1]

    def _period(self, pk: int) -> tuple[Period, Counts]:
        if pk not in self.touched:
            period = Period.objects.get(pk=pk)
            if not self.sealer.admit(period):
                self.damaged.add(pk)
            self.touched[pk] = (period, Counts.from_dict(period.counts))
        return self.touched[pk]

    def _period_from(self, series: Series, start: date, last_day: date) -> tuple[Period, Counts]:
        pk = series.periods.filter(start=start).values_list("pk", flat=True).first()
        if pk is None:
            period = Period.objects.create(
                release=series.release, start=start, last_day=last_day, counts=Counts().to_dict()
            )
            pk, self.touched[period.pk] = period.pk, (period, Counts())
        return self._period(pk)

    def tidy(self, *, without: Batch) -> list[EmptiedPeriod]:
        """After a batch has been taken out. It deletes the periods that are left with nobody."""
        if any(counts.is_overdrawn for _period, counts in self.touched.values()):
            raise Blocked(
                _("Its file no longer reads as it did when it was counted, so it cannot be taken out.")
            )
        others = selectors.counted_batches(self.project).filter(kind=Batch.Kind.DECISIONS)
        days = list(others.exclude(pk=without.pk).values_list("days", flat=True))
        emptied = []
        for period, counts in list(self.touched.values()):
            counts.tidy()
            if not counts.cells:
                emptied.append(period)
            elif None not in days:
                own = (day for each in days for day in map(date.fromisoformat, each or []))
                period.last_day = max(
                    (day for day in own if period.start <= day <= period.last_day), default=period.last_day
                )
        Period.objects.filter(pk__in=[period.pk for period in emptied]).delete()
        for period in emptied:
            del self.touched[period.pk]
            # The next one carries evidence over from it, and so must be judged again.
            if following := Series(period.release).periods.filter(start__gt=period.start).first():
                self._period(following.pk)
        if self.damaged:
            raise Blocked(_("The monitoring totals do not verify, so nothing can be taken out of them."))
        return [
            EmptiedPeriod(
                id=period.pk,
                release=str(period.release_id),
                start=period.start,
                inherited=period.inherited["people"] if period.inherited else 0,
            )
            for period in emptied
        ]

    def save(self) -> None:
        """Once the batch or the withdrawal is in the trail, so that the seals vouch for it too."""
        step = selectors.steps(self.project)
        for period, counts in self.touched.values():
            period.counts, period.people, period.has_outcomes = (
                counts.to_dict(),
                counts.people,
                counts.has_outcomes,
            )
            period.looks, period.changed, period.stale = period.looks + 1, step, True
            if period.pk not in self.damaged:
                self.sealer.seal(period)
            period.save()


def _stored(outcome: float | None) -> tuple[int, float | None]:
    """A case's ``outcome`` and ``actual``."""
    if outcome is None:
        return UNKNOWN, None
    return (int(outcome), None) if outcome in (0, 1) else (1, outcome)


def _waiting(number: int, key: str, outcome: float) -> tuple[Any, ...]:
    return (number, key, None, None, None, None, *_stored(outcome), None, None)
