"""Version 0.1.0 sealed no totals, so those that it left are counted again from its batches' files."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from uuid import UUID

from experimenter.core import tables
from experimenter.core.monitoring import counting, periods, rows
from experimenter.core.monitoring.rows import Essence
from experimenter.core.observations.decisions import UNKNOWN
from experimenter.monitoring import seals, selectors
from experimenter.monitoring.models import Batch, Period
from experimenter.monitoring.results import FeedColumns
from experimenter.monitoring.series import Series
from fbd_engine import files
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.models import Project, Purge

#: A period, by the first release of its series and its start.
_Place = tuple[UUID, date]


def problems(project: Project) -> Iterator[str]:
    """Once one of those files has been purged, or can no longer be read, there is nothing to count again."""
    batches = list(selectors.batches(project).filter(periods=None))
    purges = Purge.objects.filter(cycle__project=project, file_sha256__in=[each.sha256 for each in batches])
    if not batches or purges.exists():
        return
    try:
        counted = _counted(batches)
    except InputError:
        # The files are intact, so it is only that this version reads them more strictly.
        return
    for ruling in selectors.withdrawals(project):
        for emptied in ruling.deleted:
            counted.pop((UUID(emptied.release), emptied.start), None)
    for period in (
        Period.objects.filter(release__cycle__project=project).defer("memory", "figures").iterator()
    ):
        census = counted.get((period.release_id, period.start))
        if seals.inherited(period) != (seals.described(census) if census else None):
            yield _(
                "The monitoring totals of the period from {day} differ from the batches that they were "
                "counted from."
            ).format(day=period.start)


def _counted(batches: list[Batch]) -> dict[_Place, Counter[tuple[Essence, int]]]:
    """By the rules of 0.1.0: a case is counted once, with the last outcome that was sent for it."""
    counted: dict[_Place, Counter[tuple[Essence, int]]] = defaultdict(Counter)
    cases: dict[str, tuple[_Place, Essence]] = {}
    outcomes: dict[str, int] = {}
    for batch in batches:
        series, faults = Series.of(batch.release), rows.Faults()
        columns = series.columns(FeedColumns.model_validate(batch.columns))
        with files.opened(batch) as file:
            frame = tables.parse(file, batch.as_layout()).frame
        ids = rows.read_ids(frame[columns.id], faults) if columns.id else []
        given, is_decisions = rows.read_outcomes(frame, columns, faults).tolist(), batch.kind == "decisions"
        for key, outcome in zip(ids, given, strict=False):
            # An outcome that waited for its decision is kept over the one that comes with it.
            if outcome != UNKNOWN and not (is_decisions and key in outcomes and key not in cases):
                outcomes[key] = outcome
        if not is_decisions:
            continue
        read = counting.read(frame, columns, series.baseline, series.every, faults, day=batch.day)
        codes, cells = read.cells()
        for at, start in enumerate(periods.starts(read.days, series.every).tolist()):
            place, case = (series.release.pk, start), rows.essence(cells[codes[at]])
            if ids:
                cases.setdefault(ids[at], (place, case))
            else:
                counted[place][case, given[at]] += 1
    for key, (place, case) in cases.items():
        counted[place][case, outcomes.get(key, UNKNOWN)] += 1
    return counted
