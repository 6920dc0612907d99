"""Takes in a batch whole or not at all. Once `receive` returns, its file and counts are on disk."""

from collections import Counter
from contextlib import nullcontext
from dataclasses import asdict, dataclass, replace
from datetime import date
from typing import IO

import pandas as pd
from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _

from experimenter.core.observations import notices
from experimenter.core.tables import Layout
from experimenter.models import Join
from experimenter.monitoring import contents, selectors, twins
from experimenter.monitoring.contents import Contents
from experimenter.monitoring.models import Batch, BatchUpload
from experimenter.monitoring.results import OF_THE_FILE, BatchOptions, BatchReceipt, PeriodRows
from experimenter.monitoring.series import Series
from experimenter.monitoring.services import assessment
from experimenter.monitoring.services.totals import Totals
from experimenter.services import joins, marks, predictions, sources
from fbd_engine import access, files, progress
from fbd_engine.core import language
from fbd_engine.core.canonical import file_sha256
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.messages import message
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text
from fbd_engine.models import Cycle, Project, User
from fbd_engine.services import ledger

_COUNTED = ("decisions", "repeated", "outcomes", "corrected", "waiting", "empty", "undecided")


@dataclass(frozen=True)
class Receipt:
    batch: Batch
    #: False for a retry, which changed nothing.
    is_new: bool


def receive(
    project: Project,
    *,
    actor: User,
    file: File,
    kind: str = Batch.Kind.DECISIONS,
    release: int | None = None,
    day: date | None = None,
    sheet: str | None = None,
    generated: bool = False,
    preview: bool = False,
    **written: str | None,
) -> Receipt:
    """``release`` is the number of one that is no longer in service. ``day`` dates rows that have no time.

    ``written`` holds any ``encoding``, ``decimal`` and ``dates``.

    A ``preview`` keeps nothing. It gives no verdict, which would let a team send only the batches that pass.
    """
    access.require(actor, project, access.Right.EDIT)
    chosen = {name: value for name, value in (written | {"sheet": sheet}).items() if value}
    options = BatchOptions(kind=kind, release=release, day=day, generated=generated, **chosen)
    stream = files.stream(file)
    batch = describe(project, file.name, stream, options)
    if earlier := same_file(batch):
        return Receipt(earlier, False)
    with predictions.keeping_nothing() if preview else nullcontext():
        read = examine(batch, stream, actor)
    # Only now is its sheet known. Storing it would bring back a file that was purged.
    if earlier := same_file(batch):
        return Receipt(earlier, False)
    if preview:
        with ledger.writing(project, actor=actor) as cycle:
            receipt = count(cycle, batch, read, actor)
            transaction.set_rollback(True)
        return receipt
    with files.storing(batch, stream), ledger.writing(project, actor=actor) as cycle:
        sources.log(cycle, actor, file)
        receipt = count(cycle, batch, read, actor)
    assessment.try_to_assess(project)
    return receipt


def keep(project: Project, *, actor: User, file: File) -> BatchUpload:
    """Store a file without counting it."""
    access.require(actor, project, access.Right.EDIT)
    upload = BatchUpload(cycle=project.current_cycle(), name=clean_text(file.name, "file", limit=255))
    with files.storing(upload, files.stream(file)), ledger.writing(project, actor=actor) as cycle:
        progress.require_open(cycle)
        sources.log(cycle, actor, file)
        ledger.log(cycle, actor, "batch.uploaded", upload, name=upload.name, phase=Phase.MONITORING)
    return upload


def describe(project: Project, name: str | None, stream: IO[bytes], options: BatchOptions) -> Batch:
    """The unsaved batch that a file would become."""
    cycle = project.current_cycle()
    progress.require_open(cycle)
    target = selectors.numbered_or_latest(project, options.release)
    series = Series.of(target)
    if not (series.obstacle or series.has_baseline):
        raise Blocked(_("This release has no baseline yet. Save the columns under “Live data” first."))
    feed = series.feed
    if options.day and (feed.time or options.kind != Batch.Kind.DECISIONS):
        raise InputError(_("These rows take their dates from the time column, so give no day."), field="day")
    return Batch(
        cycle=cycle,
        release=target,
        kind=options.kind,
        name=clean_text(name, "file", limit=255),
        sha256=file_sha256(stream),
        size=stream.tell(),
        columns=feed.stored(),
        day=options.day,
        sheet=options.sheet,
        layout=asdict(Layout(**{name: getattr(options, name) for name in OF_THE_FILE})),
        generated=options.generated,
    )


def examine(batch: Batch, stream: IO[bytes], actor: User) -> Contents:
    """The slow part, for which no lock is held. It fills in what only the file can tell of the batch."""
    dataset = Series.of(batch.release).run.dataset
    table = contents.table_of(stream, batch, _written_before(batch, dataset.as_layout()))
    batch.layout = asdict(table.layout)
    notices.refuse_totals(table.frame, dataset.used_columns)
    batch.join = _join_for(batch, table.frame, actor)
    clean_text(table.layout.sheet or "", "sheet", limit=100, required=False)
    read = contents.read(batch, table.frame)
    read.notes[:0] = table.notes
    batch.sheet, batch.days = table.layout.sheet, twins.fingerprints(batch, read, table.frame)
    if not batch.generated:
        batch.generated = marks.proof(batch.cycle.project, actor, table.frame, batch.sha256) is not None
    return read


def _join_for(batch: Batch, frame: pd.DataFrame, actor: User) -> Join | None:
    """The newest second table, if the batch needs one of its columns.

    Even an outcome, sent for one id, moves the figures of that person's group. So while cases hold groups
    that a custodian keeps, nobody else sends anything.
    """
    series = Series.of(batch.release)
    join = joins.latest(series.run.dataset.upload, live=True)
    lacking = {name for name in (*series.needed, series.feed.weight) if name not in frame}
    if join and (batch.kind != Batch.Kind.DECISIONS or lacking.isdisjoint(join.columns)):
        join = None
    earlier = selectors.counted_batches(batch.cycle.project).values("join")
    for each in filter(None, [join, *Join.objects.filter(pk__in=earlier, has_custodian=True)]):
        if not files.purge_of(each):
            joins.require_custodian(each, actor)
    return join


def _written_before(batch: Batch, tested: Layout) -> Layout:
    """As the dataset was. Dates are seldom in a dataset, so the last batch tells what that does not."""
    last = selectors.counted_batches(batch.cycle.project).filter(kind=batch.kind).last()
    if last is None or last.layout is None:
        return tested
    sent = last.as_layout()
    settled = replace(tested, dates=sent.dates or tested.dates)
    if sent.decimal and sent.separator:
        settled = replace(settled, decimal=sent.decimal, separator=sent.separator)
    return replace(settled, encoding=sent.encoding) if str(sent.encoding).startswith("cp") else settled


def count(cycle: Cycle, batch: Batch, read: Contents, actor: User) -> Receipt:
    """A step of another service, which holds the lock and has stored the file."""
    progress.require_open(cycle)
    if earlier := same_file(batch):
        return Receipt(earlier, False)
    batch.number = selectors.batches(cycle.project).count() + 1
    totals, others = Totals(cycle.project), twins.unmatched(batch)
    same, notes = twins.same_days(batch, others), list(read.notes)
    counted = Counter[str]()
    for whole in read.parts:
        part = whole.without(list(same))
        counted += totals.add(part, batch.number)
        counted["repeated"] += len(whole.positions) - len(part.positions)
    if batch.kind == Batch.Kind.OUTCOMES:
        counted = totals.join(Series.of(batch.release), read.ids or [], read.outcomes, batch.number)
    batch.periods = sorted(totals.touched)
    if same:
        numbers = [str(number) for number in sorted(set(same.values()))]
        notes.append(message("monitoring.same_days", count=len(same), batches=numbers))
    batch.receipt = BatchReceipt(
        rows=len(read.outcomes),
        notes=notes,
        may_repeat=twins.overlapping(batch, others, totals.new_days),
        periods=[
            PeriodRows(release=series.release.number, start=start, rows=size)
            for (series, start), size in sorted(totals.new_rows.items(), key=lambda item: item[0][1])
        ],
        **{name: counted[name] for name in _COUNTED},
    ).stored()
    with language.english():
        data = {"name": batch.name, "number": batch.number, "reason": batch.summary}
    ledger.log(cycle, actor, "batch.received", batch, phase=Phase.MONITORING, **data)
    totals.save()
    return Receipt(batch, True)


def same_file(batch: Batch) -> Batch | None:
    """A withdrawn file can be sent again."""
    counted = selectors.counted_batches(batch.cycle.project)
    return counted.filter(sha256=batch.sha256, kind=batch.kind, day=batch.day, sheet=batch.sheet).first()
