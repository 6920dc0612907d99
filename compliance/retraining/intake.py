"""Takes a table and a model in one step, and starts their run. What is not said is as it was before."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from django.core.files import File
from django.utils.translation import gettext as _

from compliance.models import ModelSubmission
from compliance.retraining import standing
from experimenter import candidate
from experimenter.core import tables
from experimenter.core.tables import Layout
from experimenter.core.tables.values import heading
from experimenter.models import DatasetVersion, Endpoint, PipelineUpload, Run, Upload
from experimenter.selectors import nomination
from experimenter.services import datasets, endpoints, own_models, runs
from fairbridge.models import Plan
from fairbridge.selectors import current_plan
from fbd_engine import access, files, progress
from fbd_engine.core import canonical, model_files
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.models import Cycle, Project, Release, User
from fbd_engine.selectors import latest
from fbd_engine.services import ledger

#: How a later run repeats an earlier one.
_SETUP = ("learner", "method", "split", "split_column", "review_share", "seed")


def predecessor(cycle: Cycle) -> Release | None:
    """The release that a submission would retrain. A new cycle assesses everything afresh."""
    release = progress.in_service(cycle)
    return release if release and release.cycle_id == cycle.pk and "run" in release.manifest else None


def earlier_run(cycle: Cycle) -> Run | None:
    """The one whose columns and setup a submission repeats."""
    release, chosen = progress.in_service(cycle), nomination(cycle)
    if chosen and not predecessor(cycle):
        return chosen.run
    if release and (run := candidate.released(release).run):
        return run
    last = latest(cycle, ModelSubmission)
    return last.run if last else None


def earlier_dataset(cycle: Cycle) -> DatasetVersion | None:
    if run := earlier_run(cycle):
        return run.dataset
    own = DatasetVersion.objects.filter(cycle__project=cycle.project)
    return own.filter(upload__purpose=Upload.Purpose.DEVELOPMENT, upload__generated=False).last()


def submit(
    project: Project,
    *,
    actor: User,
    data: File,
    model: File | None = None,
    endpoint: str = "",
    name: str = "",
    note: str = "",
    learner: str = "",
    favourable_class: Sequence[str] = (),
    details: Mapping[str, Any] | None = None,
    columns: Mapping[str, Any] | None = None,
) -> ModelSubmission:
    """``columns`` is as for `datasets.confirm_dataset`, and may name ``sensitive`` in place of ``grounds``.

    With a model, a ``cutoff`` in it is the model's.
    """
    access.require(actor, project, access.Right.EDIT)
    cycle, columns = project.current_cycle(), dict(columns or {})
    progress.require_reached(cycle, Phase.DEVELOPMENT)
    if (plan := current_plan(cycle)) is None:
        raise Blocked(_("The answers that the plan rests on have changed. Adopt the plan again first."))
    if sum(map(bool, (model, endpoint, learner))) > 1:
        raise InputError(_("Give a model, an endpoint or a learner, and only one of them."), field="model")
    name, note = clean_text(name, "name", limit=100, required=False), clean_text(note, "note", required=False)
    sent = [canonical.file_sha256(files.stream(data)), model and model_files.digest(_bytes_of(model))]
    sent_with = [name, note, learner, list(favourable_class), details, columns, str(plan.pk)]
    request = canonical.digest("content", [sent, sent_with])
    # Another model may answer at an endpoint each time.
    if not endpoint and (same := _sent_before(cycle, request)):
        return same

    release, earlier = predecessor(cycle), earlier_run(cycle)
    setup = _setup(earlier, learner, brings_model=bool(model or endpoint))
    cutoff = columns.pop("cutoff", None) if model or endpoint else None
    described = _columns(earlier_dataset(cycle), plan, data, columns)
    settings = _settings(earlier.pipeline if earlier else None, favourable_class, cutoff, details)
    address = _endpoint(endpoint) if endpoint else None
    if model:
        setup["pipeline"] = own_models.add(project, actor=actor, file=model, **settings)
    upload = datasets.upload_file(project, actor=actor, file=data)
    dataset = datasets.confirm_dataset(project, upload, actor=actor, columns=described)
    if address:
        setup["pipeline"] = own_models.add(
            project, actor=actor, endpoint=address, dataset=dataset, **settings
        )
    with ledger.writing(project, actor=actor) as cycle:
        if predecessor(cycle) != release:
            raise Blocked(_("The release in service changed just now. Submit it again."))
        run = runs.start_run(project, dataset, actor=actor, **setup)
        submission = ModelSubmission(
            run=run, release=release, name=name or f"run-{run.number}", note=note, request=request
        )
        told: dict[str, Any] = {"name": submission.name, "reason": note}
        if release:
            ledger.log(cycle, actor, "retrain.submitted", submission, number=release.number, **told)
        else:
            ledger.log(cycle, actor, "model.submitted", submission, **told)
    return submission


def _bytes_of(model: File) -> bytes:
    data = files.stream(model).read(model_files.LARGEST + 1)
    model.seek(0)
    return data


def _sent_before(cycle: Cycle, request: str) -> ModelSubmission | None:
    """A pipeline that runs again must not replace what a reviewer is reading, or has just released."""
    last = latest(cycle, ModelSubmission)
    if last is None or last.request != request:
        return None
    return None if standing.of(cycle, last, sees_rows=False).stage in ("stopped", "replaced") else last


def _setup(earlier: Run | None, learner: str, *, brings_model: bool) -> dict[str, Any]:
    if brings_model:
        learner = "pipeline"
    elif earlier and earlier.pipeline_id and not learner:
        refusal = _("Run {number} tested a model of your own. Send its successor with the table.")
        raise InputError(refusal.format(number=earlier.number), field="model")
    if earlier is None or learner not in ("", earlier.learner):
        return {"learner": learner}
    return {name: getattr(earlier, name) for name in _SETUP}


def _settings(
    earlier: PipelineUpload | None,
    favourable_class: Sequence[str],
    cutoff: float | None,
    details: Mapping[str, Any] | None,
) -> dict[str, Any]:
    """Columns and levels are never taken over, since each model may have them in another order."""
    known = (earlier.details if earlier else None) or {}
    classes = {"classes": known["classes"]} if "classes" in known else {}
    return {
        "favourable_class": list(favourable_class or (earlier.favourable_class if earlier else [])),
        "cutoff": earlier.cutoff if earlier and cutoff is None else cutoff,
        "details": classes | dict(details or {}),
    }


def _endpoint(url: str) -> Endpoint:
    if found := endpoints.available(*Endpoint.SCORING).filter(url=url.rstrip("/")).first():
        return found
    raise InputError(_("No endpoint has this address. Ask an administrator to add it."), field="model")


def _columns(earlier: DatasetVersion | None, plan: Plan, data: File, given: dict[str, Any]) -> dict[str, Any]:
    columns = datasets.columns_of(earlier) if earlier else {}
    grounds = {key: name for key, name in columns.get("grounds", {}).items() if key in plan.tested_grounds}
    sensitive, chosen = given.pop("sensitive", []), given.pop("grounds", {})
    if sensitive or chosen:
        unplaced = [name for name in sensitive if name not in chosen.values()]
        grounds = chosen | {_ground_of(name, plan, grounds, len(sensitive)): name for name in unplaced}
    if not grounds:
        raise InputError(
            _(
                "The project has no earlier dataset to take the columns' roles from. Name the sensitive "
                "columns, the outcome and its favourable value."
            ),
            field="data",
        )
    layout = Layout(**given.pop("layout", {}))
    if earlier:
        try:
            layout = _as_before(earlier, data, layout)
        except InputError as error:
            raise InputError(error, field="data") from error
    return columns | given | {"grounds": grounds, "layout": asdict(layout)}


def _as_before(earlier: DatasetVersion, data: File, layout: Layout) -> Layout:
    """It settles what the file leaves open, and spells the headings, as the earlier dataset did."""
    table = datasets.read_later(files.stream(data), earlier, layout)
    if list(table.names) != list(tables.parse(files.stream(data), table.layout, first=1).names):
        table = replace(table, layout=replace(table.layout, names=list(table.names)))
    # A day on which people had their ages belongs to one table, and a column of such days to all.
    age_on = layout.age_on or (day if (day := earlier.as_layout().age_on) in table.names else None)
    return replace(table.layout, age_on=age_on)


def _ground_of(column: str, plan: Plan, earlier: Mapping[str, str], among: int) -> str:
    tested = plan.tested_grounds
    for key, label in tested.items():
        if heading(column) in map(heading, (key, label, earlier.get(key, key))):
            return key
    if len(tested) == among == 1:
        return next(iter(tested))
    refusal = _("Say which ground “{column}” records, as in --ground {key}={column}. The plan tests {keys}.")
    raise InputError(
        refusal.format(column=column, key=next(iter(tested), ""), keys=quoted(list(tested))), field="columns"
    )
