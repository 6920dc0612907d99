"""Files with a figure for each of a dataset's rows. They are made on request, and the server keeps none."""

import pandas as pd
from django.http import FileResponse
from django.utils.translation import gettext as _

from experimenter.core.analyses.influence_results import Influence
from experimenter.core.tables import marks, values
from experimenter.models import Analysis, DatasetVersion, Run
from experimenter.services import datasets, runs, trained
from fbd_engine import access, downloads
from fbd_engine.core.errors import Blocked
from fbd_engine.models import User


def obstacle_to_weights(dataset: DatasetVersion) -> str | None:
    roles = dataset.as_roles()
    if not (dataset.is_plain and roles.outcome and roles.output == "decision"):
        return _("Weights need each row's group and outcome. Change the dataset's columns.")
    if _reads_second_table(dataset, [*roles.sensitive, roles.outcome]):
        return _(
            "A row's weight would give away its cells in the second table. Whoever holds both files can use "
            "“fbd weights” with --join."
        )
    return None


def _reads_second_table(dataset: DatasetVersion, columns: list[str]) -> bool:
    return bool(dataset.join and set(columns) & set(dataset.join.columns))


def weights(dataset: DatasetVersion, *, actor: User) -> FileResponse:
    """For retraining elsewhere: a line for each row of the upload, in its order."""
    from experimenter.core.training.weighing import weights_for

    access.require(actor, dataset.cycle.project, access.Right.ROWS)
    if problem := obstacle_to_weights(dataset):
        raise Blocked(problem)
    table = weights_for(datasets.shaped(dataset, also=[])).table
    return _sent(dataset, table, f"weights-for-version-{dataset.version}.csv", actor)


def harmful_rows(analysis: Analysis, *, actor: User) -> FileResponse:
    """The run's training rows with their own cells, most harmful first. No held-out row is among them."""
    from experimenter.core.analyses.influence import Ranking
    from experimenter.core.models import sandbox
    from experimenter.core.training.studies import Study

    access.require(actor, analysis.cycle.project, access.Right.ROWS)
    if analysis.kind != Analysis.Kind.INFLUENCE or analysis.outcome is None:
        raise Blocked(_("Only a finished ranking of the training rows has rows to download."))
    run, dataset, result = (
        analysis.original,
        analysis.dataset,
        Influence.model_validate(analysis.result.content),
    )
    assert isinstance(run, Run)
    if _reads_second_table(dataset, [*result.inputs, dataset.roles["outcome"]]):
        raise Blocked(_("A row's place in the ranking would give away its cells in the second table."))
    with sandbox.session():
        study = Study(values.numbered(runs.frame_of(run)), runs.experiment_of(run))
        ranking = Ranking(study, study.split.train, result.inputs).table(result)
    cells = datasets.read(dataset.upload, dataset.as_layout()).frame.iloc[ranking["row"] - 1]
    table = trained.beside(ranking, cells.reset_index(drop=True))
    table = table[[*ranking.columns, *table.columns.drop(ranking.columns)]]
    return _sent(dataset, table, f"run-{run.number}-harmful-rows.csv", actor, encoding="utf-8-sig")


def _sent(
    dataset: DatasetVersion, table: pd.DataFrame, name: str, actor: User, encoding: str = "utf-8"
) -> FileResponse:
    name = marks.marked_name(name) if dataset.upload.generated else name
    data = table.to_csv(index=False).encode(encoding)
    return downloads.made(dataset.cycle.project, data, actor=actor, name=name, holds_rows=True)
