"""All that monitoring asks of a run's model."""

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from experimenter.core.observations.decisions import Decisions
from experimenter.models import Run
from experimenter.monitoring.models import Batch
from experimenter.services import runs, trained
from fbd_engine.models import Project


def with_models(project: Project) -> QuerySet[Run]:
    return Run.objects.filter(cycle__project=project, model__isnull=False).select_related("plan").reverse()


def decide(run: Run, frame: pd.DataFrame, batch: Batch) -> np.ndarray:
    model = trained.model_for_batch(run, batch.sha256, is_counted=batch.seq is not None)
    return np.asarray(model.predict(frame).decisions, dtype=np.int8)


def as_tested(run: Run, frame: pd.DataFrame) -> tuple[pd.DataFrame, Decisions, list[list[str]]]:
    """The held-out rows as the model decides them, and its favourable and unfavourable label."""
    # Importing the learners takes longer than starting the server.
    from experimenter.core.training.studies import Study

    model, study = trained.model_of(run), Study(frame, runs.experiment_of(run))
    assert model is not None
    cases = study.decided(study.test, model.predict(study.test.frame))
    return study.test.frame, cases, [[model.labels[1]], [model.labels[0]]]
