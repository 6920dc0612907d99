"""What is kept, and for how long: purging files, and archiving or deleting a project."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from typing import Any
from uuid import UUID

import pandas as pd
from django.core.files.storage import default_storage
from django.db.models import ProtectedError, QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from compliance.desk import copies
from compliance.desk.models import Verification
from compliance.desk.names import of_kind
from compliance.models import Document
from experimenter.monitoring.services.plans import baseline_before_purge
from fbd_engine import access, files, integrity, progress, scrubbing
from fbd_engine.access import Right
from fbd_engine.core import formats
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.text import clean_text
from fbd_engine.models import AuditEvent, Checkpoint, FileRecord, Job, Project, Purge, Release, User
from fbd_engine.services import ledger

#: AI Act Art 18 and 47(1), from placing on the market or putting into service.
YEARS_KEPT = 10


@dataclass(frozen=True)
class Stored:
    record: FileRecord
    purge: Purge | None

    @property
    def kind(self) -> str:
        return of_kind(self.record)


def stored(project: Project) -> list[Stored]:
    """Every file that holds rows, or did until it was purged."""
    purges, issued = defaultdict(list), _documents(project).values_list("sha256", flat=True)
    for each in Purge.objects.filter(cycle__project=project).select_related("author"):
        purges[each.file_sha256].append(each)
    return [
        Stored(record, next((each for each in purges[record.sha256] if each.seq > record.seq), None))
        for record in integrity.records_of(project, FileRecord)
        if record.holds_rows and record.sha256 not in issued
    ]


def find(project: Project, file_id: UUID) -> FileRecord:
    for each in stored(project):
        if each.record.pk == file_id:
            return each.record
    raise Http404


@dataclass(frozen=True)
class Reach:
    """The files that a purge takes, and those that it leaves although they may hold some of the rows."""

    files: list[FileRecord]
    overlapping: list[FileRecord]
    unread: list[FileRecord]
    is_done: bool = False


def _reach(project: Project, ids: Collection[UUID]) -> Reach:
    everything = stored(project)
    if unknown := set(ids) - {each.record.pk for each in everything}:
        raise InputError(_("This project has no raw file {id}.").format(id=unknown.pop()), field="files")
    present = [each.record for each in everything if not each.purge]
    named = _with_copies(present, ids)
    found = copies.among([record for record in present if record not in named], named)
    sources = _sources_of(named, present)
    taken = _with_copies(present, [*ids, *(each.pk for each in found.copies if each.sha256 not in sources)])
    left = [record for record in (*found.copies, *found.overlapping) if record not in taken]
    return Reach(taken, left, found.unread)


def purge(
    project: Project,
    ids: Collection[UUID],
    *,
    actor: User,
    reason: str,
    at_most: Collection[UUID] | None = None,
) -> Reach:
    """Delete these files, and any that repeat their rows. Digests, results and approvals remain.

    If that takes any file beyond ``at_most``, it only says what would go.
    """
    access.require(actor, project, Right.DISPOSE)
    reason, reach = clean_text(reason, "reason"), _reach(project, ids)
    baseline = baseline_before_purge(project.current_cycle(), [record.sha256 for record in reach.files])
    with ledger.writing(project, actor=actor, right=Right.DISPOSE) as cycle:
        present = [each.record for each in stored(project) if not each.purge]
        doomed = _with_copies(present, [record.pk for record in reach.files])
        if not doomed:
            raise Blocked(_("There is nothing to purge. Choose a file that is still stored."), field="files")
        if at_most is not None and any(record.pk not in at_most for record in doomed):
            return replace(reach, files=doomed)
        if baseline:
            ledger.log(cycle, None, "baseline.measured", baseline)
        for record in {each.sha256: each for each in reversed(doomed)}.values():
            entry = Purge(file_sha256=record.sha256, reason=reason)
            ledger.log(
                cycle, actor, "file.purged", entry, subject=record.pk, name=record.file_name, reason=reason
            )
        for record in doomed:
            record.forget_rows()
        # Why a job failed can quote a table's cells.
        project.jobs.filter(state=Job.State.FAILED).update(
            message=gettext_noop("The reason was removed in a purge."), reason=None
        )
        ledger.checkpoint(project.pk)
        scrubbing.after_commit()
    # Only now, so that no file is gone without its event. Verification names any that a crash leaves.
    for record in doomed:
        files.discard(record)
    return replace(reach, files=doomed, is_done=True)


def _with_copies(present: list[FileRecord], ids: Collection[UUID]) -> list[FileRecord]:
    digests = {record.sha256 for record in present if record.pk in ids}
    sources = [(record.sha256, {each.sha256 for each in record.copied_from()}) for record in present]
    while more := {digest for digest, repeated in sources if repeated & digests} - digests:
        digests |= more
    return [record for record in present if record.sha256 in digests]


def _sources_of(records: list[FileRecord], present: list[FileRecord]) -> set[str]:
    """What a file was made from here is no copy of it, however few rows the steps left out."""
    digests: set[str] = set()
    while more := {source.sha256 for record in records for source in record.copied_from()} - digests:
        digests |= more
        records = [record for record in present if record.sha256 in more]
    return digests


def _documents(project: Project) -> QuerySet[Document]:
    return Document.objects.filter(cycle__project=project)


def kept_until(project: Project) -> date | None:
    """The retention period's last day, counted from the latest issue or release. None with no document."""
    issued = _documents(project).values_list("created", flat=True).last()
    if issued is None:
        return None
    released = Release.objects.filter(cycle__project=project).values_list("created", flat=True).last()
    return date.fromisoformat(
        f"{pd.Timestamp(max(issued, released or issued)) + pd.DateOffset(years=YEARS_KEPT):%F}"
    )


def set_archived(project: Project, *, actor: User, archived: bool) -> None:
    with ledger.writing(project, actor=actor, right=Right.DISPOSE) as cycle:
        if archived and cycle.is_open:
            raise Blocked(
                _("Only a retired system can be archived. Open a re-evaluation, and decide to retire it.")
            )
        if (cycle.project.archived is not None) != archived:
            project.archived = timezone.localdate() if archived else None
            Project.objects.filter(pk=project.pk).update(archived=project.archived)
            ledger.log(cycle, actor, "project.archived" if archived else "project.restored")
            ledger.checkpoint(project.pk)


def why_kept(project: Project) -> str:
    """Why the project cannot be deleted. Empty if it can."""
    if project.is_hidden and project.example:
        # It was cut short while it was being made, and nobody has seen it.
        return ""
    until = kept_until(project)
    if until and until >= timezone.localdate():
        message = _("It has issued documents, so it is kept until {day}. Archive it instead of deleting it.")
        return message.format(day=formats.day(until))
    if progress.release_in_service(project):
        return _("A release is in service. Retire it before deleting the project.")
    if project.jobs.filter(state__in=Job.ACTIVE).exists():
        return _("A job is still running. Cancel it, or wait for it to end.")
    return ""


def delete(project: Project, *, actor: User, reason: str) -> None:
    """Everything goes, but the system chain keeps the project's name, its last head and who deleted it."""
    with ledger.writing(project, actor=actor, right=Right.DISPOSE) as cycle, ledger.system_chain() as system:
        reason = clean_text(reason, "reason")
        if refusal := why_kept(project):
            raise Blocked(refusal)
        length, head = ledger.tip(project.pk)
        data = {"name": cycle.project.name, "length": length, "head": head, "reason": reason}
        ledger.append(system, actor, "project.deleted", project.pk, data)
        ledger.checkpoint(system)
        with ledger.unsealed():
            for model in (AuditEvent, Checkpoint, Verification):
                _delete(model._default_manager.filter(chain=project.pk))
            _delete(Project.objects.filter(pk=project.pk))
        scrubbing.after_commit()
    with suppress(FileNotFoundError), files.reaching():
        for name in default_storage.listdir(str(project.pk))[1]:
            default_storage.delete(f"{project.pk}/{name}")
        default_storage.delete(str(project.pk))


def _delete(rows: QuerySet[Any]) -> None:
    """These rows, after whatever protects them, so that no app has to list its tables."""
    try:
        rows.all().delete()
    except ProtectedError as error:
        protecting = defaultdict(list)
        for each in error.protected_objects:
            protecting[type(each)].append(each.pk)
        for model, ids in protecting.items():
            for start in range(0, len(ids), 500):
                _delete(model._default_manager.filter(pk__in=ids[start : start + 500]))
        rows.all().delete()
