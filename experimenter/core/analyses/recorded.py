"""A team's own model against what its table records."""

import numpy as np
import pandas as pd

from experimenter.core.analyses.experiment_results import Agreement, ExperimentResult
from experimenter.core.models.own import OwnModel
from experimenter.core.observations.roles import Roles
from experimenter.core.stats.results import Doubt
from experimenter.core.tables import values
from experimenter.core.training.design import Experiment
from experimenter.core.training.doubting import about_swapped_classes, with_doubts
from fbd_engine.core.messages import message

_MOST_ROWS = 100_000


def checked(
    result: ExperimentResult, experiment: Experiment, frame: pd.DataFrame, *, other_scores: bool
) -> ExperimentResult:
    """Without its pass if the model, or its favourable class, does not seem to be the table's."""
    model = experiment.pipeline
    assert model
    result = result.model_copy(
        update={"audit": with_doubts(result.audit, about_swapped_classes(result.audit))}
    )
    if other_scores or not model.gives_scores:
        return result
    return _against_scores(result, model, frame, experiment.roles)


def _against_scores(
    result: ExperimentResult, model: OwnModel, frame: pd.DataFrame, roles: Roles
) -> ExperimentResult:
    column = roles.value if model.output == "number" else roles.score
    if not column:
        return result
    recorded = values.numbers(frame[column], roles.missing)
    rows = np.flatnonzero(~np.isnan(recorded))
    rows = rows[:: len(rows) // _MOST_ROWS + 1]
    if not len(rows):
        return result
    own = model.predict(frame.iloc[rows], roles.missing).values
    differing = int(model.beside(own, recorded[rows])[1].sum())
    agreement = Agreement(
        column=column,
        rows=len(rows),
        differing=differing,
        is_reversed=not differing and model.is_reversed(own, recorded[rows], roles.lower_is_favourable),
    )
    audit, notes = result.audit, list(result.notes)
    if agreement.differing or agreement.is_reversed:
        key = "training.other_scores" if agreement.differing else "training.reversed_scores"
        said = message(key, column=column, differing=agreement.differing, rows=len(rows))
        audit = with_doubts(audit, [Doubt(key="other_scores", message=said)])
        if all(doubt.message != said for doubt in audit.doubts or []):
            # Every limit failed, and a fail carries no doubt.
            notes.append(said)
    elif model.output == "score" and roles.cutoff is not None:
        cutoff = 1 - roles.cutoff if roles.lower_is_favourable else roles.cutoff
        if not np.isclose(cutoff, model.cutoff):
            notes.append(message("training.other_cutoff", own=model.cutoff, recorded=cutoff))
    return result.model_copy(update={"agreement": agreement, "audit": audit, "notes": notes})
