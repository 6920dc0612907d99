"""The curation log: the ways to add a step to it, and to correct one."""

import io
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from django.core.files import File
from django.utils.translation import gettext as _

from experimenter.core import tables
from experimenter.core.analyses.curation.counting import Side
from experimenter.core.tables import Layout, Table
from experimenter.labels import selectors
from experimenter.labels.models import Step
from experimenter.labels.services import applying, ratings, recording
from experimenter.models import DatasetVersion
from experimenter.services import datasets
from fbd_engine import files
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.messages import message
from fbd_engine.core.stored import public
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.models import Project, User
from fbd_engine.services import ledger


def make_step(
    project: Project,
    dataset: DatasetVersion,
    *,
    actor: User,
    operation: str,
    decided_by: str,
    reason: str,
    model: str = "",
    prompt: str = "",
    branch: str = "",
    **settings: Any,
) -> Step:
    """Change the table here. ``branch`` names a separate dataset for the result, not a new version."""
    recording.require_usable(project, dataset, actor)
    applying.check_settings(operation, settings)
    kind = applying.OPERATIONS[operation].kind
    step = Step(kind=kind, made_here=True, source=dataset, audit=settings.get("audit"))
    _say(step, decided_by=decided_by, reason=reason, model=model, prompt=prompt)
    before = _side(dataset)
    frame, action = applying.apply(operation, before, **settings)
    step.action = action.stored()
    data = io.BytesIO(frame.to_csv(index=False).encode())
    return recording.record_with_result(
        project,
        step,
        actor=actor,
        before=before,
        table=tables.parse(data, dataset.as_layout().rewritten()),
        data=data,
        name=f"{branch or PurePath(dataset.upload.name).stem}.csv",
        separate=bool(branch),
        used=settings.get("file"),
    )


def declare_step(
    project: Project,
    dataset: DatasetVersion,
    *,
    actor: User,
    kind: str,
    description: str,
    file: File | None = None,
    result: DatasetVersion | None = None,
    earlier: bool = False,
    branch: str = "",
    **words: str,
) -> Step:
    """A step made elsewhere, from ``dataset`` to a ``file`` or to a ``result`` that is here already.

    With ``earlier``, it led from the file to ``dataset``. ``words`` are as for `make_step`.
    """
    recording.require_usable(project, dataset, actor)
    if kind not in Step.Kind.values[1:]:
        choices = quoted(Step.Kind.values[1:], joiner="or")
        raise InputError(_("The kind must be {choices}.").format(choices=choices), field="kind")
    if bool(file) == bool(result) or (earlier and not file):
        raise InputError(_("Give either a file, or a dataset that is here already."), field="file")
    step = Step(kind=kind, made_here=False, source=None if earlier else dataset)
    _say(step, description=description, **words)
    if file and not earlier:
        return recording.record_with_result(
            project,
            step,
            actor=actor,
            before=_side(dataset),
            table=_parsed(file, dataset),
            data=files.stream(file),
            name=f"{branch}{PurePath(str(file.name)).suffix}" if branch else str(file.name),
            separate=bool(branch),
        )
    step.result = result or dataset
    recording.require_usable(project, step.result, actor)
    after = _side(step.result)
    before = replace(after, frame=_parsed(file, dataset).frame) if file else _side(dataset)
    lacking = [name for name in after.grounds.values() if name not in before.frame.columns]
    if file and lacking and kind != Step.Kind.JOIN:
        problem = _("The earlier table has no column {names}, so its groups cannot be counted.")
        raise InputError(problem.format(names=quoted(lacking)), field="file")
    recording.count(step, before, after)
    return recording.record_origin(project, step, actor=actor, used=file)


def declare_as_collected(
    project: Project, dataset: DatasetVersion, *, actor: User, decided_by: str, reason: str
) -> Step:
    """The team's word that no step came before this table. ``reason`` says how it was collected."""
    recording.require_usable(project, dataset, actor)
    step = Step(kind=Step.Kind.COLLECTED, made_here=False, result=dataset)
    step.action = message("curation.untouched").stored()
    _say(step, decided_by=decided_by, reason=reason)
    recording.count(step, None, _as_judged(dataset))
    return recording.record_origin(project, step, actor=actor)


def correct_step(project: Project, step: Step, *, actor: User, **words: str) -> Step:
    """New words for a step. It is counted again if its result's columns have been given other meanings."""
    recording.require_usable(project, step.result, actor)
    # A program may send back, unchanged, the description that the API gave it.
    if words.get("description") == public(step.what_was_done.stored()):
        del words["description"]
    if step.made_here and "description" in words:
        raise InputError(_("What a step made here did cannot be reworded."), field="description")
    new, latest = step.copy(), step.result.upload.versions.latest("seq")
    new.author = None
    said = {name: getattr(step, name) for name in ("decided_by", "reason", "model", "prompt")}
    _say(new, **said | words)
    if not selectors.counted_alike(step.result, latest):
        new.result, after = latest, _side(latest) if step.is_change else _as_judged(latest)
        before = None
        if step.source:
            # The same labels must be favourable on both sides, or the new meaning would look like its effect.
            alike = selectors.counted_alike(step.source, step.result)
            before = replace(after, frame=_side(step.source).frame) if alike else _side(step.source)
        elif step.table:
            with files.opened(step.table) as file:
                before = replace(after, frame=_parsed(File(file), latest).frame)
        recording.count(new, before, after)
    elif all(getattr(new, name) == getattr(step, name) for name in (*said, "description")):
        return step
    with ledger.writing(project, actor=actor) as cycle:
        ratings.plan_of(cycle)
        if selectors.steps(cycle).get(step.result.upload_id) != step:
            raise Blocked(_("This step has been corrected since. Open the log again."))
        ledger.log(cycle, actor, "curation.corrected", new, name=step.result.upload.name)
    return new


def _say(
    step: Step,
    *,
    decided_by: str,
    reason: str,
    model: str = "",
    prompt: str = "",
    description: str | None = None,
) -> None:
    by_machine = step.kind == Step.Kind.MACHINE_LABEL
    if description is not None:
        step.description = clean_text(description, "description")
    step.decided_by = clean_text(decided_by, "decided_by", limit=200)
    step.reason = clean_text(reason, "reason")
    step.model = clean_text(model, "model", limit=200, required=by_machine)
    step.prompt = clean_text(prompt, "prompt", limit=20_000, required=by_machine)


def _parsed(file: File, like: DatasetVersion) -> Table:
    return datasets.read_later(files.stream(file), like, Layout())


def _side(dataset: DatasetVersion) -> Side:
    """A step rewrites the file, and counts each of its rows as it stands."""
    roles = dataset.as_roles()
    if dataset.join or roles.where or roles.has_totals or not dataset.is_plain:
        raise Blocked(
            _(
                "Steps cannot be logged on a dataset with a second table, only some rows, totals, weights or "
                "probabilities. You can state that it is as it was collected, and say there what was done."
            )
        )
    return _as_judged(dataset)


def _as_judged(dataset: DatasetVersion) -> Side:
    shaped = datasets.shaped(dataset)
    recorded = {key: name for key, name in dataset.grounds.items() if name not in shaped.roles.probability}
    return Side(shaped.frame, shaped.roles, recorded)
