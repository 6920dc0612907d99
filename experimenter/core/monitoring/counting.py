"""From a table to each period's counts, through the tally of its output."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from experimenter.core.monitoring import periods
from experimenter.core.monitoring.baseline import Baseline
from experimenter.core.monitoring.counts import Counts
from experimenter.core.monitoring.rows import Columns, Faults, Rows, read_days, read_groups
from experimenter.core.monitoring.tallies import Entries, Tally, tally_of
from experimenter.core.observations import weights
from experimenter.core.observations.decisions import UNKNOWN
from experimenter.core.observations.groups import repeats_in, set_apart
from experimenter.core.tables import values


def read(
    frame: pd.DataFrame,
    columns: Columns,
    baseline: Baseline,
    every: str,
    faults: Faults,
    *,
    day: date | None = None,
) -> Rows:
    """``day`` dates the rows if they have no time column. The caller refuses whatever ``faults`` gathers."""
    roles = columns.roles
    recorded = [name for name in roles.sensitive if name not in roles.probability]
    needed = [*recorded, *roles.sources, *roles.given, roles.result, roles.weight]
    needed += [roles.ranking, roles.cluster, None if day else columns.time]
    values.require_columns(list(frame.columns), [name for name in needed if name])
    days = np.full(len(frame), np.datetime64(day, "D")) if day else read_days(frame, columns, every, faults)
    groups, chances = {}, {}
    for name in roles.sensitive:
        if name in recorded:
            groups[name] = set_apart(read_groups(frame, name, roles, faults), roles)
        else:
            groups[name], chances[name] = weights.probabilities(frame, roles.probability[name], roles.missing)
    tally = tally_of(baseline)
    given = tally.read(frame, columns, faults)
    # The column that named the cases in the test need not be sent.
    named = roles if roles.id in frame else replace(roles, id=None)
    return Rows(
        days=days,
        groups=groups,
        factors=given.factors,
        decision=given.decision.astype(np.int8),
        outcome=tally.outcomes(frame, columns, faults),
        score=given.score,
        band=given.band,
        binned=baseline.binned(frame, groups, given.decision, given.raw, roles.missing),
        # Clusters already allow for rows that belong together.
        repeats=None if given.sources else repeats_in(frame, named, groups),
        sampling=weights.sampling_weights(frame[roles.weight]) if roles.weight else None,
        chances=chances,
        extras=given.extras,
        sources=given.sources,
    )


def summed(
    tally: Tally, codes: np.ndarray, cells: Sequence[str], entries: Entries, weight: np.ndarray | None
) -> Counts:
    """``codes`` gives each row's place among the ``cells``."""
    state, columns = tally.sums(entries)
    slot, size = codes * tally.states + state, len(cells) * tally.states
    sums = np.column_stack(
        [np.bincount(slot, column if weight is None else weight * column, size) for column in columns]
    )
    return Counts(dict(zip(cells, sums.reshape(len(cells), tally.states, -1), strict=True)))


def by_period(rows: Rows, baseline: Baseline, every: str) -> Iterator[tuple[date, Counts]]:
    starts, tally = periods.starts(rows.days, every), tally_of(baseline)
    order = np.argsort(starts, kind="stable")
    distinct, first = np.unique(starts[order], return_index=True)
    for start, chosen in zip(distinct.tolist(), np.split(order, first[1:]), strict=False):
        part = rows.take(chosen)
        counts = summed(tally, *part.cells(), Entries(part.score, part.outcome, part.extras), part.weight)
        # The baseline leaves out the rows with no decision too.
        decided = part.take(np.flatnonzero(part.decision != UNKNOWN))
        counts.histograms = baseline.count(decided.binned, decided.groups, decided.weight)
        if part.repeats:
            counts.repeats[part.repeats.column] = len(chosen) - sum(
                sums[:, 0].sum() for sums in counts.cells.values()
            )
        yield start, counts


def shadowed(counts: Counts, name: str, tally: Tally) -> tuple[Counts, Counts, int]:
    """The cases that a candidate saw, as decided and as it would have decided, and how many agree.

    A case that only one side decided counts just as the other side's blank.
    """
    live, candidate, agreed = Counts(), Counts(), 0.0
    for key, sums in counts.cells.items():
        groups, factors, _band, decision, shadow, *uncertain = json.loads(key)
        if shadow and shadow[0] == name:
            sides = zip((live, candidate), tally.sides(sums), strict=True)
            for (side, its_sums), own, other in zip(
                sides, (decision, shadow[1]), (shadow[1], decision), strict=True
            ):
                if own == UNKNOWN or other != UNKNOWN:
                    cell = json.dumps([groups, factors, -1, own, None, *uncertain])
                    side.cells[cell] = side.cells.get(cell, 0) + its_sums
            if decision == shadow[1] != UNKNOWN:
                agreed += tally.agreeing(sums)
    return live, candidate, round(agreed)
