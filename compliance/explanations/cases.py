"""Finds the case to explain, with the model that decided it and the rows to compare it with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from django.utils.translation import gettext as _

from experimenter.core.monitoring.rows import essence
from experimenter.core.observations.decisions import FAVOURABLE, UNKNOWN
from experimenter.core.observations.roles import Roles
from experimenter.core.tables import values
from experimenter.models import Run
from experimenter.monitoring import contents, selectors
from experimenter.monitoring.models import Case as LiveCase
from experimenter.monitoring.models import Period
from experimenter.monitoring.results import FeedColumns
from experimenter.monitoring.series import Series
from experimenter.services import datasets, trained
from fbd_engine import downloads, files
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.messages import message
from fbd_engine.core.text import quoted
from fbd_engine.models import Project, User

if TYPE_CHECKING:
    from experimenter.core.analyses.one_decision.explaining import Case
    from experimenter.core.models.fitted import Model


@dataclass(frozen=True)
class Found:
    run: Run
    model: "Model"
    case: "Case"
    others: pd.DataFrame
    #: Of a live decision.
    day: date | None = None
    #: Whether the row records a decision that some other system made.
    decided_otherwise: bool = False


def released_run(project: Project) -> Run | None:
    """The latest release's run, if its model can be explained."""
    release = selectors.releases(project).last()
    run = Series(release).candidate.run if release else None
    return run if run and run.learner not in ("", "scores") else None


def model_of(run: Run) -> "Model":
    from experimenter.core.analyses.one_decision.explaining import require_explainable

    if (model := trained.model_of(run)) is None:
        raise Blocked(message("explaining.only_scores"))
    require_explainable(model)
    return model


def tested_rows(run: Run, model: "Model") -> pd.DataFrame:
    """The run's table. A second table's cells are never shown, so they are never read here."""
    dataset = run.dataset
    kept_apart = dataset.join.columns if dataset.join else []
    if apart := [name for name in model.columns if name in kept_apart]:
        words = _("The model reads {columns} from a second table. An explanation would give its cells away.")
        raise Blocked(words.format(columns=quoted(apart)))
    roles = dataset.as_roles()
    wanted = [*model.columns, *roles.sensitive, roles.decision, roles.score]
    own = [name for name in dict.fromkeys(wanted) if name and name not in (*kept_apart, *roles.probability)]
    return datasets.read(dataset.upload, dataset.as_layout(), columns=own).frame


def in_run(run: Run, row: int, *, actor: User) -> Found:
    """``row`` counts from 1 in the run's file."""
    from experimenter.core.analyses.one_decision.explaining import Case

    model = model_of(run)
    frame = tested_rows(run, model)
    if not 1 <= row <= len(frame):
        raise InputError(_("Choose a row from 1 to {last:,}.").format(last=len(frame)), field="row")
    downloads.rows_shown(run.dataset.upload, actor=actor)
    case, recorded = Case(frame, row - 1), _recorded(frame, run.dataset.as_roles(), row - 1)
    # A model that was trained or mitigated here cannot have made the decisions in its own data.
    if run.pipeline and not (run.method or run.pipeline.other_scores):
        return Found(run, model, replace(case, favourable=recorded), case.others)
    return Found(run, model, case, case.others, decided_otherwise=recorded is not None)


def _recorded(frame: pd.DataFrame, roles: Roles, position: int) -> bool | None:
    if roles.decision:
        labels = values.coded(frame[roles.decision], roles.missing, roles.rename.get(roles.decision))
        label, good = labels.labels[labels.codes[position]], roles.favourable_decision or roles.favourable
        return None if label is None else values.same(label) in map(values.same, good)
    score = _number(frame, roles.score, roles.missing, position)
    if score is None or roles.cutoff is None:
        return None
    return (score >= roles.cutoff) != roles.lower_is_favourable


def _number(frame: pd.DataFrame, column: str | None, missing: Sequence[str], position: int) -> float | None:
    number = values.numbers(frame[column], missing)[position] if column in frame else np.nan
    return None if np.isnan(number) else float(number)


def in_service(project: Project, key: str, *, actor: User) -> Found:
    """A live decision, by its id. Its model is that of the release which made it."""
    from experimenter.core.analyses.one_decision.explaining import Case

    live = LiveCase.objects.filter(project=project, key=key.replace("\0", "").strip()).first()
    if live is None or live.period is None:
        words = _("No decision with this id was received, or its batch has been withdrawn or purged.")
        raise InputError(words, field="id")
    run = Series.of(Period.objects.get(pk=live.period).release).run
    model, batch = model_of(run), selectors.batches(project).get(number=live.batch)
    feed = FeedColumns.model_validate(batch.columns)
    with files.opened(batch) as file:
        frame = values.headed(contents.table_of(file, batch).frame, model.columns)
    if lacking := [name for name in model.columns if name not in frame]:
        words = _(
            "Batch {number} lacks {columns}, which the model reads. Send its inputs with each decision."
        )
        raise Blocked(words.format(number=batch.number, columns=quoted(lacking)))
    position, decision = int(np.argmax(frame[feed.id] == live.key)), essence(str(live.cell)).decision
    if model.output == "decision" and decision == UNKNOWN:
        raise Blocked(_("No decision is recorded for this case, so there is none to explain."))
    downloads.rows_shown(batch, actor=actor)
    favourable = decision == FAVOURABLE if model.output == "decision" else None
    case = Case(
        frame, position, favourable, _number(frame, feed.score or feed.value, model.encoder.missing, position)
    )
    others = case.others if files.purge_of(run.dataset.upload) else tested_rows(run, model)
    assert live.day is not None
    return Found(run, model, case, others, day=date(1970, 1, 1) + timedelta(days=live.day))
