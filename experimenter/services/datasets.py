from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import IO, Any
from uuid import uuid4

import pandas as pd
from django.core.files import File
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from experimenter.core import tables
from experimenter.core.observations import features
from experimenter.core.observations.decisions import UNKNOWN, Decisions, prepare, prepare_groups
from experimenter.core.observations.group_options import checked_names
from experimenter.core.observations.measurements import above_median
from experimenter.core.observations.roles import Roles
from experimenter.core.observations.shaping import Shaped, shape
from experimenter.core.outputs import observe
from experimenter.core.tables import Layout, Table, dates, notation
from experimenter.core.tables.values import headed, require_columns
from experimenter.models import DatasetVersion, Join, Upload
from experimenter.models.datasets import DatasetSummary
from experimenter.services import joins, marks, sources
from fairbridge.models import Plan
from fairbridge.selectors import latest_plan
from fbd_engine import access, files, progress
from fbd_engine.core import canonical
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.messages import Message, message
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.models import Cycle, Project, User
from fbd_engine.services import ledger

PREVIEW_ROWS = 8


def require_purpose_open(cycle: Cycle, purpose: str) -> None:
    if purpose == Upload.Purpose.DEVELOPMENT:
        progress.require_reached(cycle, Phase.DEVELOPMENT)
    elif not cycle.project.is_quick:
        raise Blocked(_("This is a project now, so its data is tested under its plan."))


def plan_for(cycle: Cycle, upload: Upload) -> Plan | None:
    """The plan by which an upload will be judged. A quick audit has none."""
    require_purpose_open(cycle, upload.purpose)
    return latest_plan(cycle) if upload.purpose == Upload.Purpose.DEVELOPMENT else None


def upload_file(
    project: Project, *, actor: User, file: File, purpose: str = Upload.Purpose.DEVELOPMENT, **details: Any
) -> Upload:
    """Store a table, if all of it can be read. It becomes a dataset when its columns are confirmed."""
    access.require(actor, project, access.Right.EDIT)
    require_purpose_open(project.current_cycle(), purpose)
    frame = tables.parse(files.stream(file), Layout()).frame
    return keep(project, actor=actor, file=file, frame=frame, purpose=purpose, **details)


def keep(
    project: Project,
    *,
    actor: User,
    file: File,
    frame: pd.DataFrame,
    purpose: str,
    replaces: DatasetVersion | None = None,
    generated: bool = False,
) -> Upload:
    """The second half of an upload, for a file that has been read into ``frame``."""
    name = clean_text(file.name, "file", limit=255)
    upload = Upload(cycle=project.current_cycle(), name=name, purpose=purpose, generated=generated)
    if origin := sources.origin(file):
        upload.origin = origin.stored()
    if found := marks.recognise(project, actor, frame, canonical.file_sha256(files.stream(file))):
        upload.generated, upload.recognised_by, upload.copy_of = True, found.sign, found.copy_of
    with files.storing(upload, files.stream(file)), ledger.writing(project, actor=actor) as cycle:
        require_purpose_open(cycle, purpose)
        if replaces:
            if replaces.cycle != cycle or replaces.upload.purpose != purpose:
                raise InputError(
                    _("Only a dataset of this cycle and purpose can be replaced."), field="replaces"
                )
            upload.lineage = replaces.upload.lineage
        sources.log(cycle, actor, file)
        ledger.log(cycle, actor, "file.uploaded", upload, name=upload.name)
    return upload


def audited_file(cycle: Cycle) -> Upload | None:
    """The table of the quick audit that this project began as, while the cycle could still take it up."""
    uploads = Upload.objects.filter(cycle__project=cycle.project_id)
    audited = uploads.filter(purpose=Upload.Purpose.QUICK).last()
    if audited is None or files.purge_of(audited):
        return None
    taken_up = uploads.filter(cycle=cycle, purpose=Upload.Purpose.DEVELOPMENT, sha256=audited.sha256)
    return None if taken_up.filter(versions__isnull=False).exists() else audited


def reuse_audited_file(project: Project, *, actor: User) -> Upload:
    """The quick audit's bytes as a new upload, to be confirmed under the plan."""
    with ledger.writing(project, actor=actor) as cycle:
        require_purpose_open(cycle, Upload.Purpose.DEVELOPMENT)
        if (audited := audited_file(cycle)) is None:
            raise Blocked(_("The quick audit's file was purged, or is one of the datasets already."))
        upload = audited.copy()
        upload.author, upload.purpose, upload.lineage = actor, Upload.Purpose.DEVELOPMENT, uuid4()
        ledger.log(cycle, actor, "dataset.reused", upload, name=upload.name)
    return upload


def unmark(project: Project, dataset: DatasetVersion, *, actor: User, reason: str) -> DatasetVersion:
    """Undoes a mistaken mark with a new version of the same file. Results on the old one keep the mark."""
    access.require(actor, project, access.Right.EDIT)
    marked, reason = dataset.upload, clean_text(reason, "reason")
    if not marked.generated:
        raise Blocked(_("This dataset is not marked as generated."))
    frame = read(marked, dataset.as_layout()).frame
    if not marked.may_be_mistaken or marks.proof(project, actor, frame, marked.original):
        raise Blocked(_("These rows are known to be generated, so the mark stays. Upload real rows instead."))
    upload = marked.copy()
    upload.generated, upload.recognised_by, upload.unmarked_because = False, None, reason
    cleared = dataset.copy()
    cleared.upload, cleared.version = upload, dataset.version + 1
    upload.author = cleared.author = actor
    with ledger.writing(project, actor=actor) as cycle:
        require_purpose_open(cycle, marked.purpose)
        if dataset != DatasetVersion.objects.filter(cycle=cycle, upload__lineage=marked.lineage).last():
            raise Blocked(_("Only the latest version of one of this cycle's datasets can lose its mark."))
        ledger.log(cycle, actor, "dataset.unmarked", upload, cleared, name=upload.name, reason=reason)
    return cleared


def read(upload: Upload, layout: Layout, **options: Any) -> Table:
    with files.opened(upload) as file:
        return tables.parse(file, layout, **options)


def read_later(file: IO[bytes], dataset: DatasetVersion, layout: Layout, **options: Any) -> Table:
    """A file that follows the dataset, and so is read as the dataset's was wherever it leaves that open."""
    options.setdefault("expected", dataset.used_columns)
    return tables.parse(file, layout, like=dataset.as_layout(), **options)


def shaped(
    dataset: DatasetVersion, roles: Roles | None = None, *, also: Sequence[str] | None = None
) -> Shaped:
    """Its rows as they are judged, by its own roles or by ``roles`` that use no other columns.

    Beside the columns with a role, it has those in ``also``, or else all of the upload's.
    """
    roles, join, wanted = roles or dataset.as_roles(), dataset.join, None
    # Whether counts are really weights shows in the other columns.
    if also is not None and not (roles.count or roles.has_totals):
        named = [*roles.columns, *also, *([join.on] if join else [])]
        wanted = [name for name in dict.fromkeys(named) if not (join and name in join.columns)]
    return shape_with(read(dataset.upload, dataset.as_layout(), columns=wanted).frame, roles, join)


def shape_with(frame: pd.DataFrame, roles: Roles, join: Join | None, *, notice: bool = False) -> Shaped:
    """The join supplies only the columns that have a role, and that the frame lacks."""
    lacking = [name for name in roles.columns if join and name in join.columns and name not in frame]
    if not (join and lacking):
        return shape(frame, roles, notice=notice)
    second = joins.columns_of(join, list(dict.fromkeys(lacking)))
    return shape(headed(frame, [join.on]), roles, second, join.on, notice=notice)


def confirm_dataset(
    project: Project, upload: Upload, *, actor: User, columns: Mapping[str, Any], may_go_back: bool = True
) -> DatasetVersion:
    """``columns`` holds ``grounds``, the fields of `Roles`, and maybe ``layout``, ``inputs``, ``words``.

    Without ``inputs``, a model may learn from every other column that raises no doubt. A file that has been
    replaced becomes the newest version again only if ``may_go_back``, and the trail then says so.
    """
    access.require(actor, project, access.Right.EDIT)
    plan = plan_for(project.current_cycle(), upload)
    require_grounds(plan)
    layout = as_before(upload, Layout(**columns.get("layout", {})))
    join = joins.latest(upload)
    if join and set(join.columns).isdisjoint(_roles(columns, plan).columns):
        join = None
    if join:
        joins.require_custodian(join, actor)
    table = read(upload, layout)
    require_columns(table.names, [*(layout.categories or []), *(layout.as_written or [])])
    dataset = describe(upload, table, columns, plan, join)
    with ledger.writing(project, actor=actor) as cycle:
        require_purpose_open(cycle, upload.purpose)
        last = DatasetVersion.objects.filter(cycle=cycle, upload__lineage=upload.lineage).last()
        if last and _settings(last) == _settings(dataset):
            return last
        dataset.version = last.version + 1 if last else 1
        newer = replaced_by(cycle, upload)
        if newer and not may_go_back:
            refusal = _("This file has been replaced by {newer}. Tick the box if you mean to go back to it.")
            raise InputError(refusal.format(newer=newer.title), field="go_back")
        action = "dataset.restored" if newer else "dataset.confirmed"
        ledger.log(cycle, actor, action, dataset, name=upload.name, version=dataset.version)
    return dataset


def as_before(upload: Upload, layout: Layout) -> Layout:
    """A dataset of release 0.1.0 keeps that release's rules until a setting that it lacked is chosen."""
    last = upload.versions.last()
    is_plain = not (layout.decimal or layout.dates or layout.age_on or layout.categories or layout.as_written)
    return replace(layout, version=last.as_layout().version) if last and is_plain else layout


def replaced_by(cycle: Cycle, upload: Upload) -> DatasetVersion | None:
    """The dataset's newest version, if that is of another file, which has taken this one's place."""
    last = DatasetVersion.objects.filter(cycle=cycle, upload__lineage=upload.lineage).last()
    if last is None or last.upload_id == upload.pk:
        return None
    return last if last.upload.seq > upload.seq or upload.versions.exists() else None


def describe(
    upload: Upload, table: Table, columns: Mapping[str, Any], plan: Plan | None, join: Join | None = None
) -> DatasetVersion:
    """An unsaved dataset with no version number, if the table can bear these roles."""
    grounds, roles = _planned(columns["grounds"], plan), _roles(columns, plan)
    if plan and plan.output != roles.output:
        gives = {
            "decision": pgettext("what a system gives", "a decision"),
            "number": pgettext("what a system gives", "a number"),
            "ranking": pgettext("what a system gives", "a ranking"),
            "reply": pgettext("what a system gives", "a reply"),
        }
        refusal = _("The plan tests {planned} for each case, but these columns give {given}.")
        raise InputError(refusal.format(planned=gives[plan.output], given=gives[roles.output]))
    layout = dates.with_day(table.frame, table.layout, roles.bands, upload.created and upload.created.date())
    notation.carry(table.frame, vars(layout))
    rows = shape_with(table.frame, roles, join, notice=True)
    cases = (
        prepare(rows.frame, rows.roles) if roles.output == "decision" else _measured(rows.frame, rows.roles)
    )
    added = [name for name in rows.frame if name not in table.frame and name not in roles.sensitive]
    inputs, doubts = _inputs(rows.frame.drop(columns=added), rows.roles, cases, columns.get("inputs"))
    if join and join.has_custodian:
        joins.require_discreet(join, roles, inputs, rows)
    origins = [*filter(None, [upload.origin]), *(join.notes if join else [])]
    roles = replace(roles, group_names=checked_names(rows.frame, rows.roles))
    words = {key: clean_text(text, key, limit=80) for key, text in columns.get("words", {}).items() if text}
    summary = DatasetSummary(
        rows=len(table.frame),
        columns=len(table.frame.columns),
        with_outcome=int((cases.outcome != UNKNOWN).sum()),
        groups={name: list(sizes.items()) for name, sizes in cases.sizes().items()},
        notes=[*map(Message.model_validate, origins), *table.notes, *rows.notes, *cases.warnings, *doubts],
    )
    return DatasetVersion(
        upload=upload,
        layout=asdict(layout),
        roles=asdict(roles),
        grounds=grounds,
        inputs=inputs,
        words=words,
        summary=summary.stored(),
        join=join,
    )


def _roles(columns: Mapping[str, Any], plan: Plan | None) -> Roles:
    grounds = list(_planned(columns["grounds"], plan).values())
    roles = Roles.of({name: value for name, value in columns.items() if value != ""} | {"sensitive": grounds})
    if unplanned := [name for name in roles.probability if name not in grounds]:
        refusal = _("{names} has probabilities, so name it among the grounds, where a column would stand.")
        raise InputError(refusal.format(names=quoted(unplanned)), field="probability")
    return roles


def require_grounds(plan: Plan | None) -> None:
    if plan and not plan.tested_grounds:
        raise Blocked(
            _(
                "The plan has no group to compare. Under “The groups you can compare” in Risk assessment, "
                "tick those that your data, a survey, probabilities or a paired test can give. Then adopt "
                "the plan again."
            )
        )


def _planned(grounds: Mapping[str, str], plan: Plan | None) -> dict[str, str]:
    """Stored mappings lose their order, so the plan's order keeps every run's groupings alike."""
    tested = list(plan.tested_grounds if plan else grounds)
    if unplanned := [key for key in grounds if key not in tested]:
        refusal = _("The plan does not test {keys}. It tests {choices}; add other grounds to the plan first.")
        raise InputError(refusal.format(keys=quoted(unplanned), choices=quoted(tested)), field="grounds")
    return {key: grounds[key] for key in tested if key in grounds}


def _inputs(
    frame: pd.DataFrame, roles: Roles, cases: Decisions, chosen: Sequence[str] | None
) -> tuple[list[str], list[Message]]:
    """The columns that a model may learn from, and a note on each that was chosen despite a doubt."""
    can_learn = roles.output == "decision" or roles.actual
    doubts = features.doubts(frame, roles, cases.outcome) if can_learn else {}
    if chosen is None:
        chosen = [name for name, doubt in doubts.items() if not doubt]
    inputs = list(dict.fromkeys(chosen))
    require_columns(list(frame.columns), inputs)
    allowed = {**doubts, **dict.fromkeys(roles.sensitive, message("table.is_sensitive"))}
    if taken := [name for name in inputs if name not in allowed]:
        refusal = _("{names} has another role, so it cannot be an input.")
        raise InputError(refusal.format(names=quoted(taken)), field="inputs")
    for name in inputs:
        features.require_readable(frame[name], roles.missing)
    doubtful = [name for name in inputs if allowed[name]]
    return inputs, [message("table.doubtful_input", column=name, doubt=allowed[name]) for name in doubtful]


def _measured(frame: pd.DataFrame, roles: Roles) -> Decisions:
    """Who is in a table of numbers or ranks, if it can be audited."""
    who = replace(prepare_groups(frame, roles), warnings=observe(frame, roles).warnings)
    if not roles.actual:
        return who
    return replace(who, outcome=above_median(features.numeric(frame[roles.actual], roles.missing)))


def columns_of(dataset: DatasetVersion) -> dict[str, Any]:
    """The argument that would confirm this dataset again."""
    return {
        # A role that is newer than the dataset gets its default, and so is no change.
        **asdict(dataset.as_roles()),
        "grounds": dataset.grounds,
        "inputs": dataset.inputs,
        "words": dataset.own_words,
        "layout": asdict(dataset.as_layout()),
    }


def _settings(dataset: DatasetVersion) -> str:
    return canonical.dumps(
        [dataset.upload.sha256, dataset.upload.generated, columns_of(dataset), dataset.joined]
    )
