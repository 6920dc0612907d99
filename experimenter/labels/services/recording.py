"""Writes a step. It and the data version that it yields are recorded together or not at all."""

from contextlib import ExitStack
from typing import IO, Any

import pandas as pd
from django.core.files import File
from django.utils.translation import gettext as _

from experimenter import selectors as experiments
from experimenter.core.analyses.curation import counting
from experimenter.core.analyses.curation.counting import Side
from experimenter.core.tables import Table, values
from experimenter.labels import selectors
from experimenter.labels.models import CuratedCopy, Step, StepTable
from experimenter.labels.services.ratings import plan_of
from experimenter.models import DatasetVersion, Upload
from experimenter.services import datasets, marks
from fbd_engine import access, files
from fbd_engine.core import language
from fbd_engine.core.canonical import file_sha256
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.text import clean_text
from fbd_engine.models import Cycle, Project, Record, User
from fbd_engine.services import ledger


def require_usable(project: Project, dataset: DatasetVersion, actor: User) -> None:
    access.require(actor, project, access.Right.EDIT)
    cycle = project.current_cycle()
    plan_of(cycle)
    if dataset.cycle_id != cycle.pk or dataset.upload.purpose != Upload.Purpose.DEVELOPMENT:
        raise InputError(_("Choose one of this cycle's datasets."), field="dataset")


def count(step: Step, before: Side | None, after: Side) -> None:
    relabels = step.kind in (Step.Kind.RELABEL, Step.Kind.MACHINE_LABEL)
    step.effect = counting.effect(before, after, relabels=relabels).stored()


def record_origin(project: Project, step: Step, *, actor: User, used: File | None = None) -> Step:
    """For a step whose result is here already. ``used`` is a further table to keep with it."""
    with ExitStack() as stack:
        kept = _kept(stack, project, step, used)
        cycle = stack.enter_context(ledger.writing(project, actor=actor))
        _require_unexplained(cycle, step)
        _log(cycle, actor, step, *kept, step)
    return step


def record_with_result(
    project: Project,
    step: Step,
    *,
    actor: User,
    before: Side,
    table: Table,
    data: IO[bytes],
    name: str,
    separate: bool,
    used: File | None = None,
) -> Step:
    """``table``, read from ``data``, becomes the source's next version or a ``separate`` dataset."""
    source, cycle = step.source, project.current_cycle()
    assert source is not None
    upload = Upload(
        cycle=cycle,
        name=clean_text(name, "branch", limit=255),
        purpose=source.upload.purpose,
        generated=source.upload.generated,
    )
    if upload.generated:
        upload.recognised_by, upload.copy_of = source.upload.recognised_by, source.upload.original
    elif found := marks.proof(project, actor, table.frame, file_sha256(data)):
        upload.generated, upload.recognised_by, upload.copy_of = True, found.sign, found.copy_of
    if not separate:
        upload.lineage = source.upload.lineage
    try:
        result = datasets.describe(upload, table, _columns(source, table.frame, cycle), plan_of(cycle))
    except InputError as error:
        problem = _("The table after this step cannot be used. {problem}").format(problem=error)
        raise InputError(problem) from error
    step.result = result
    count(step, before, Side(table.frame, result.as_roles(), result.grounds))
    with ExitStack() as stack:
        stack.enter_context(files.storing(upload, data))
        records = [*_kept(stack, project, step, used), upload, result, step]
        cycle = stack.enter_context(ledger.writing(project, actor=actor))
        require_usable(project, source, actor)
        if not separate and experiments.newest_version(cycle, source) != source:
            problem = _(
                "This data has a newer version. Start from that, or name a separate dataset for the result."
            )
            raise Blocked(problem, field="branch")
        result.version = 1 if separate else source.version + 1
        if step.made_here:
            records.append(CuratedCopy(step=step, sha256=upload.sha256, size=upload.size))
        _log(cycle, actor, step, *records)
    return step


def _require_unexplained(cycle: Cycle, step: Step) -> None:
    """Otherwise a step with a finding could be declared away."""
    plan_of(cycle)
    upload, known = step.result.upload_id, selectors.steps(cycle)
    if upload in known and known[upload].is_change:
        raise Blocked(_("The log already says how {title} came about.").format(title=step.result.title))
    earlier = selectors.log_of(cycle, step.source) if step.source else []
    if any(logged.source and logged.source.upload_id == upload for logged in (step, *earlier)):
        raise InputError(_("A step's result cannot be its own source, or come before it."), field="result")


def _columns(source: DatasetVersion, frame: pd.DataFrame, cycle: Cycle) -> dict[str, Any]:
    """The source's roles, without what they say of values and inputs that the step removed."""
    columns, tested = datasets.columns_of(source), plan_of(cycle).tested_grounds
    grounds = {key: name for key, name in source.grounds.items() if key in tested}
    roles = source.as_roles().only(list(grounds.values()))
    values.require_columns(list(frame.columns), roles.columns)
    rename = counting.present_renames(frame, roles.rename)
    reference = {
        name: group
        for name, group in roles.reference.items()
        if name in roles.bands
        or values.same(group)
        in map(values.same, values.coded(frame[name], roles.missing, rename.get(name)).known)
    }
    inputs = [name for name in source.inputs if name in frame.columns]
    return columns | {
        "grounds": grounds,
        "bands": roles.bands,
        "population": roles.population,
        "rename": rename,
        "reference": reference,
        "inputs": inputs,
    }


def _kept(stack: ExitStack, project: Project, step: Step, file: File | None) -> list[Record]:
    if file is None:
        return []
    step.table = StepTable(cycle=project.current_cycle(), name=clean_text(file.name, "file", limit=255))
    stack.enter_context(files.storing(step.table, files.stream(file)))
    return [step.table]


def _log(cycle: Cycle, actor: User, step: Step, *records: Record) -> None:
    with language.english():
        kind = str(step.get_kind_display()).lower()
    ledger.log(
        cycle,
        actor,
        "curation.logged",
        *records,
        subject=step.pk,
        name=step.result.upload.name,
        kind=kind,
        reason=step.reason,
    )
