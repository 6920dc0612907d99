"""Withdraws, replaces or moves a batch. The batch stays in the trail, and only the totals change."""

from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from experimenter.monitoring import scrutiny, selectors
from experimenter.monitoring.contents import Contents
from experimenter.monitoring.models import AlertAction, Batch, BatchCorrection, BatchUpload, Ruling
from experimenter.monitoring.results import BatchOptions
from experimenter.monitoring.series import Series
from experimenter.monitoring.services import assessment, intake, notices
from experimenter.monitoring.services.totals import Totals
from experimenter.monitoring.services.undoing import Undoing
from experimenter.services import predictions
from fbd_engine import access, files, progress
from fbd_engine.access import Right
from fbd_engine.core.errors import Blocked
from fbd_engine.core.messages import message
from fbd_engine.core.phases import Phase
from fbd_engine.core.stored import public
from fbd_engine.core.text import clean_text
from fbd_engine.models import Cycle, Role, User
from fbd_engine.services import ledger, reviews


@dataclass(frozen=True)
class _Work:
    """All that is read from files, before the lock is taken."""

    undoing: Undoing
    replacement: tuple[Batch, Contents] | None


def correct(
    batch: Batch,
    *,
    actor: User,
    reason: str,
    options: BatchOptions | None = None,
    upload: BatchUpload | None = None,
) -> BatchCorrection:
    """Withdraw the batch. With ``options``, count ``upload`` in its place, or else its own file again.

    It takes effect at once, unless it could hide something. Then it waits for a reviewer.
    """
    project = batch.cycle.project
    access.require(actor, project, Right.EDIT)
    reason, work = clean_text(reason, "reason"), _prepare(batch, options, upload, actor)
    with ledger.writing(project, actor=actor) as cycle:
        with transaction.atomic():
            made = _request(cycle, _drafted(batch, options, upload, reason), actor)
            effect = _carry_out(cycle, Ruling(correction=made, granted=True), work, actor)
            concerns = [concern.stored() for concern in effect.concerns()]
            if not concerns:
                return made
            transaction.set_rollback(True)
        waiting = _drafted(batch, options, upload, reason)
        waiting.concerns = concerns
        _request(cycle, waiting, actor)
        people = notices.members(project, Role.REVIEWER) or notices.members(project, Role.OWNER)
        title = message("monitoring.correction_waits", number=batch.number)
        notices.tell(project, "batch.correction_requested", waiting, people, title, batch.url)
    return waiting


def preview(batch: Batch, *, actor: User, options: BatchOptions, upload: BatchUpload | None) -> Batch:
    """The replacement, as `correct` would count it. Nothing is kept."""
    access.require(actor, batch.cycle.project, Right.EDIT)
    return _tried(batch, options, upload, actor)


def preview_for_review(correction: BatchCorrection, *, actor: User) -> Batch:
    access.require(actor, correction.cycle.project, Right.REVIEW)
    return _tried(correction.batch, correction.replacement, correction.upload, actor)


def _tried(batch: Batch, options: BatchOptions | None, upload: BatchUpload | None, actor: User) -> Batch:
    with predictions.keeping_nothing():
        work = _prepare(batch, options, upload, actor)
    assert work.replacement is not None
    with ledger.locked(batch.cycle.project) as cycle:
        made = _request(cycle, _drafted(batch, options, upload, ""), actor)
        _swap(cycle, Ruling(correction=made, granted=True), work, actor)
        transaction.set_rollback(True)
    return work.replacement[0]


def rule(batch: Batch, *, actor: User, correction: UUID, approve: bool, reason: str = "") -> Ruling:
    """Decide on the correction that waits. ``correction`` is the id of the one that the reviewer saw."""
    project = batch.cycle.project
    access.require(actor, project, Right.REVIEW)
    reason, asked = clean_text(reason, "reason", required=not approve), _waiting(batch, correction)
    assert asked.author is not None
    work = _prepare(batch, asked.replacement, asked.upload, asked.author) if approve else None
    with ledger.writing(project, actor=actor, right=Right.REVIEW) as cycle:
        progress.require_open(cycle)
        asked = _waiting(batch, correction)
        involved = {each.author_id for each in (asked, batch, asked.upload) if each and each.author_id}
        independent = reviews.is_independent(actor, cycle, involved)
        ruling = Ruling(correction=asked, granted=approve, reason=reason, independent=independent)
        if work:
            _void_alerts(cycle, ruling, _carry_out(cycle, ruling, work, actor), actor)
        else:
            ledger.log(cycle, actor, "batch.kept", ruling, reason=reason, **_named(batch))
        key = "monitoring.correction_approved" if approve else "monitoring.correction_refused"
        people, title = notices.members(project, *notices.TEAM), message(key, number=batch.number)
        notices.tell(project, "batch.correction_decided", ruling, people, title, batch.url)
        ledger.checkpoint(project.pk)
    return ruling


def _waiting(batch: Batch, seen: UUID) -> BatchCorrection:
    waiting = selectors.waiting_corrections(batch.cycle.project).filter(batch=batch).first()
    if waiting is None:
        raise Blocked(_("No correction of this batch is waiting for a review."))
    if waiting.pk != seen:
        raise Blocked(
            _("The team has asked for another correction since you opened this one. Read it first.")
        )
    return waiting


def _drafted(
    batch: Batch, options: BatchOptions | None, upload: BatchUpload | None, reason: str
) -> BatchCorrection:
    """It names the release, so that one recorded while it waits does not take its rows."""
    if options:
        release = selectors.numbered_or_latest(batch.cycle.project, options.release)
        options = options.model_copy(update={"release": release.number})
    stored = options.stored() if options else None
    return BatchCorrection(batch=batch, reason=reason, options=stored, upload=upload, concerns=[])


def _prepare(batch: Batch, options: BatchOptions | None, upload: BatchUpload | None, sender: User) -> _Work:
    _require_counted(batch)
    undoing, source = Undoing(batch), upload or batch
    if options is None:
        return _Work(undoing, None)
    with files.opened(source) as file:
        new = intake.describe(batch.cycle.project, source.name, file, options)
        new.author, new.replaces_id = sender, batch.pk
        new.generated = new.generated or (batch.generated and new.sha256 == batch.sha256)
        read = intake.examine(new, file, sender)
    terms = ("sha256", "kind", "release_id", "day", "sheet", "columns", "generated")
    is_read_alike = batch.layout in (None, new.layout)
    if is_read_alike and all(getattr(new, name) == getattr(batch, name) for name in terms):
        raise Blocked(
            _("This is how it is counted already. Change the file, the day, the release or the sheet.")
        )
    return _Work(undoing, (new, read))


def _require_counted(batch: Batch) -> None:
    if not selectors.counted_batches(batch.cycle.project).filter(pk=batch.pk).exists():
        raise Blocked(_("Batch {number} is already withdrawn.").format(number=batch.number))


def _request(cycle: Cycle, correction: BatchCorrection, actor: User) -> BatchCorrection:
    progress.require_open(cycle)
    _require_counted(correction.batch)
    named = _named(correction.batch)
    ledger.log(cycle, actor, "batch.correction_requested", correction, reason=correction.reason, **named)
    return correction


def _carry_out(cycle: Cycle, ruling: Ruling, work: _Work, actor: User) -> scrutiny.Effect:
    """The figures are judged under the same lock, so that nobody sees those that are then rolled back."""
    assessment.assess(cycle.project)
    before = scrutiny.figures(cycle.project)
    places = _swap(cycle, ruling, work, actor)
    assessment.assess(cycle.project)
    for series in {series for series, _start in places}:
        assessment.log_reading(cycle, series)
    return scrutiny.Effect(ruling.correction.batch, places, before, scrutiny.figures(cycle.project))


def _swap(cycle: Cycle, ruling: Ruling, work: _Work, actor: User) -> set[scrutiny.Place]:
    batch, totals = ruling.correction.batch, Totals(cycle.project)
    work.undoing.apply(totals)
    places = {(Series(period.release), period.start) for period, _counts in totals.touched.values()}
    ruling.emptied = [period.stored() for period in totals.tidy(without=batch)]
    ruling.periods = sorted(totals.touched)
    ledger.log(cycle, actor, "batch.withdrawn", ruling, reason=ruling.reason, **_named(batch))
    totals.save()
    if work.replacement:
        new, read = work.replacement
        if purge := files.purge_of(ruling.correction.upload or batch):
            raise Blocked(_("The file was purged on {day}.").format(day=purge.created.date()))
        assert new.author is not None
        receipt = intake.count(cycle, new, read, new.author)
        if not receipt.is_new:
            problem = _("This file is already counted, as batch {other}. Withdraw batch {number} instead.")
            raise Blocked(problem.format(other=receipt.batch.number, number=batch.number))
    return places


def _void_alerts(cycle: Cycle, ruling: Ruling, effect: scrutiny.Effect, actor: User) -> None:
    """Only those that were there when the correction was asked for, and so were put to the reviewer."""
    asked = ruling.correction
    for alert in effect.unfounded():
        if alert.seq < asked.seq:
            action = AlertAction(
                alert=alert, step=AlertAction.Step.RESOLVED, reason=asked.reason, ruling=ruling
            )
            title = public(alert.title.stored())
            ledger.log(
                cycle, actor, "alert.voided", action, subject=alert.pk, title=title, **_named(asked.batch)
            )
            assessment.forget_alert(alert)


def _named(batch: Batch) -> dict[str, object]:
    return {"number": batch.number, "phase": Phase.MONITORING}
