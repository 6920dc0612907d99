"""All that monitoring asks of a run: the baseline of its tested rows, and what its model would decide."""

from dataclasses import replace

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from experimenter.core.monitoring import rows
from experimenter.core.monitoring.rows import Shadowing
from experimenter.core.monitoring.tallies import tally_for
from experimenter.core.observations.decisions import FAVOURABLE, UNKNOWN, Decisions
from experimenter.core.observations.roles import Roles
from experimenter.models import Run
from experimenter.monitoring.models import Batch, ReleaseBaseline
from experimenter.monitoring.results import TestedColumns
from experimenter.services import runs, trained
from fbd_engine.models import Project


def with_models(project: Project) -> QuerySet[Run]:
    return Run.objects.filter(cycle__project=project, model__isnull=False).select_related("plan").reverse()


def decide(run: Run, frame: pd.DataFrame, batch: Batch) -> Shadowing:
    model = trained.model_for_batch(run, batch.sha256, is_counted=batch.seq is not None)
    decided = model.predict(frame)
    if model.output == "number":
        return Shadowing(np.where(np.isnan(decided.scores), UNKNOWN, FAVOURABLE), decided.scores)
    return Shadowing(np.asarray(decided.decisions, dtype=np.int8), decided.scores)


def baseline_of(run: Run) -> ReleaseBaseline:
    """Unsaved, from the rows that the run was judged on."""
    frame, roles = runs.frame_of(run), runs.experiment_of(run).roles
    as_tested = _decisions if roles.output == "decision" else _measures
    frame, cases, roles, columns = as_tested(run, frame, roles)
    baseline = tally_for(roles.output).measure(frame, cases, roles, run.dataset.inputs)
    return ReleaseBaseline(
        content=baseline.stored(),
        columns=columns.stored(),
        lower_is_favourable=cases.lower_is_favourable,
    )


_Tested = tuple[pd.DataFrame, Decisions, Roles, TestedColumns]


def _decisions(run: Run, frame: pd.DataFrame, roles: Roles) -> _Tested:
    favourable = list(roles.favourable) if roles.outcome else []
    unfavourable = rows.other_labels(frame, roles, roles.outcome, favourable)
    if run.learner:
        # Importing the learners takes longer than starting the server.
        from experimenter.core.training.studies import Study

        model, study = trained.model_of(run), Study(frame, runs.experiment_of(run))
        assert model is not None
        frame, cases = study.test.frame, study.decided(study.test, model.predict(study.test.frame))
        decision, score, good, bad = "decision", "score", [model.labels[1]], [model.labels[0]]
    else:
        cases, decision, score = (
            tally_for(roles.output).cases(frame, roles),
            roles.decision or "",
            roles.score or "",
        )
        good = list(roles.favourable_decision or roles.favourable) if roles.decision else []
        bad = rows.other_labels(frame, roles, roles.decision, good)
    has_scores = cases.raw_score is not None and not np.isnan(cases.raw_score).all()
    columns = TestedColumns(
        decision=decision,
        score=score if has_scores else "",
        outcome=roles.outcome or "",
        favourable_decision=good,
        unfavourable_decision=bad,
        favourable=favourable,
        unfavourable=unfavourable,
        weight=roles.weight or "",
    )
    return frame, cases, roles, columns


def _measures(run: Run, frame: pd.DataFrame, roles: Roles) -> _Tested:
    if run.learner:
        from experimenter.core.training.studies import study_of

        model, study = trained.model_of(run), study_of(frame, runs.experiment_of(run))
        assert model is not None
        # The held-out rows are people already.
        frame, roles = study.test.frame.copy(), replace(roles, count=None)
        if roles.rank:
            roles = replace(roles, top_k=model.top_k)
        else:
            roles = replace(roles, value=roles.value or "value")
        frame[roles.result] = model.predict(study.test.frame).scores
    if not roles.result:
        # The actual values themselves were audited.
        roles = replace(roles, value=roles.actual, actual=None)
    named = {
        name: getattr(roles, name) or ""
        for name in ("weight", "value", "actual", "rank", "ranking", "cluster")
    }
    columns = TestedColumns(
        decision="",
        score="",
        outcome="",
        favourable_decision=[],
        unfavourable_decision=[],
        favourable=[],
        unfavourable=[],
        **named,
    )
    return frame, tally_for(roles.output).cases(frame, roles), roles, columns
