"""Takes in a model that the team built elsewhere, and opens it again for a run."""

import io
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from django.core.files import File
from django.utils.translation import gettext as _

from experimenter import selectors
from experimenter.core.tables import values
from experimenter.models import DatasetVersion, Endpoint, PipelineUpload
from experimenter.services import datasets, endpoints
from fairbridge.selectors import latest_plan
from fbd_engine import access, files, progress, titles
from fbd_engine.core import model_files
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.models import Cycle, Project, User
from fbd_engine.services import ledger

if TYPE_CHECKING:
    from experimenter.core.models.own import Details, OwnModel
    from experimenter.core.models.served import Served
    from experimenter.services.predictions import StoredLine


def add(
    project: Project,
    *,
    actor: User,
    file: File | None = None,
    endpoint: Endpoint | None = None,
    favourable_class: Sequence[str] = (),
    cutoff: float | None = None,
    details: Mapping[str, Any] | None = None,
    other_scores: bool = False,
    dataset: DatasetVersion | None = None,
) -> PipelineUpload:
    """``details`` are those of `own.Details`. An endpoint is tried on ``dataset``, by default the latest."""
    from experimenter.core.models.files import read
    from experimenter.core.models.own import Details

    access.require(actor, project, access.Right.EDIT)
    cycle = project.current_cycle()
    progress.require_reached(cycle, Phase.DEVELOPMENT)
    stated, upload, line = Details.of(details), PipelineUpload(cycle=cycle, other_scores=other_scores), None
    model: OwnModel
    if endpoint and not file:
        model, line = _tried(upload, endpoint, dataset or latest_dataset(cycle), stated, actor)
        upload.name, upload.steps, data = endpoint.name, [], model.model_dump_json().encode()
        upload.endpoint, upload.address = endpoint, endpoint.url
    elif file and not endpoint:
        model = read(data := file.read(model_files.LARGEST + 1), stated)
        upload.name, upload.steps = clean_text(file.name, "file", limit=255), model.steps
    else:
        raise InputError(_("Give either a file or an endpoint."), field="file")
    upload.format, upload.file_digest, upload.columns = model.name, model.digest, model.columns
    upload.details, upload.labels_only = stated.model_dump(exclude_defaults=True), not model.gives_scores
    upload.favourable_class, upload.cutoff = _favoured(model, cycle, favourable_class, cutoff)
    with ExitStack() as stack:
        stack.enter_context(files.storing(upload, io.BytesIO(data)))
        answers = [stack.enter_context(line.storing(cycle))] if line else []
        cycle = stack.enter_context(ledger.writing(project, actor=actor))
        progress.require_reached(cycle, Phase.DEVELOPMENT)
        action = "pipeline.connected" if line else "pipeline.uploaded"
        ledger.log(cycle, actor, action, upload, *answers, name=upload.name)
    return upload


def expects_number(cycle: Cycle) -> bool:
    plan = latest_plan(cycle)
    return plan is not None and plan.output == "number"


def _favoured(
    model: "OwnModel", cycle: Cycle, classes: Sequence[str], cutoff: float | None
) -> tuple[list[str], float | None]:
    """The favourable classes as the model writes them, and the cutoff. A number has neither."""
    if (model.output == "number") != expects_number(cycle):
        if model.output == "number":
            raise InputError(
                _(
                    "This model gives a number, and no class or probability, but the plan tests decisions. "
                    "If the number is a score with a cutoff, upload it as a column of the table instead."
                )
            )
        raise InputError(_("This model gives classes, but the plan tests numbers. Give a regression model."))
    if model.output == "number":
        if classes or cutoff is not None:
            raise InputError(_("A model that gives a number has no favourable class and no cutoff."))
        return [], None
    if cutoff is not None:
        model = model.deciding_at(cutoff)
    return [model.classes[at] for at in model.favouring(classes).favourable], model.cutoff


def latest_dataset(cycle: Cycle) -> DatasetVersion:
    """A real one, if there is any."""
    if not (confirmed := selectors.datasets(cycle)):
        raise Blocked(_("An endpoint is tried on the project's rows. Upload the data first."))
    return max(confirmed, key=lambda dataset: (not dataset.upload.generated, dataset.seq))


def _tried(
    upload: PipelineUpload, endpoint: Endpoint, dataset: DatasetVersion, details: "Details", actor: User
) -> tuple["Served", "StoredLine"]:
    from experimenter.core.models import served
    from experimenter.services.predictions import StoredLine

    if endpoint not in endpoints.available(*Endpoint.SCORING):
        raise InputError(_("Choose an MLflow or Open Inference endpoint."), field="endpoint")
    if dataset not in selectors.datasets(upload.cycle):
        raise InputError(_("Choose the latest version of one of this cycle's datasets."), field="dataset")
    if expects_number(upload.cycle):
        details = details.model_copy(update={"output": "number"})
    # Only the upload is read, so that no cell of a second table leaves.
    roles, frame = dataset.as_roles(), datasets.read(dataset.upload, dataset.as_layout()).frame
    inputs = [name for name in dataset.inputs if name in frame]
    line = StoredLine(upload, endpoint, dataset)
    model = served.described(line, endpoint.protocol, details, frame, inputs, roles.missing)
    if told := [name for name in model.columns if name in (roles.outcome, roles.actual)]:
        words = _("A model that is sent {columns} cannot be tested against it. Leave it out.")
        raise InputError(words.format(columns=quoted(told)), field="details")
    # Before they leave, so that the trail tells of it even if the model is then refused.
    with ledger.writing(upload.cycle.project, actor=actor) as cycle:
        ledger.log(cycle, actor, "pipeline.tried", name=endpoint.name, table=titles.in_english(dataset))
    return served.tried(model, line, details, frame, roles.missing), line


def require_runnable(upload: PipelineUpload) -> None:
    """The server may have been upgraded since the upload."""
    from experimenter.core.models.files import require_same_version

    if not upload.endpoint_id:
        require_same_version(files.read(upload))


def opened(upload: PipelineUpload, dataset: DatasetVersion) -> "OwnModel":
    """As the team described it, for the rows of that dataset."""
    from experimenter.core.models.files import read
    from experimenter.core.models.own import Details
    from experimenter.core.models.served import Served
    from experimenter.services import predictions

    model: OwnModel
    if upload.endpoint_id:
        model = predictions.connected(Served.model_validate_json(files.read(upload)), upload, dataset)
    else:
        model = read(files.read(upload), Details.of(upload.details), any_version=True)
    model = model.named_as(inputs_in(upload, dataset))
    if upload.gives_number:
        return model
    return model.favouring(upload.favourable_class).deciding_at(upload.cutoff or model.cutoff)


def inputs_in(upload: PipelineUpload, dataset: DatasetVersion) -> list[str]:
    """As the dataset spells them. Its file is opened only for those that it has given no use."""
    names = dataset.used_columns
    if not set(upload.columns) <= set(values.respelt(names, upload.columns)):
        names = list(datasets.read(dataset.upload, dataset.as_layout(), first=1).frame.columns)
    spelt = dict(zip(values.respelt(names, upload.columns), names, strict=True))
    return [spelt.get(name, name) for name in upload.columns]
