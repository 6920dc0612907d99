"""Models as files: taking in the team's own, and putting a run's to use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd
from django.core.files import File
from django.http import FileResponse
from django.utils.translation import gettext as _

from experimenter.core import tables
from experimenter.core.observations import notices
from experimenter.core.observations.decisions import UNKNOWN
from experimenter.core.tables import marks, values
from experimenter.models import Run, TrainedModel
from experimenter.services import datasets
from fbd_engine import access, downloads, files
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.text import inert, quoted
from fbd_engine.models import User

if TYPE_CHECKING:
    from experimenter.core.models.fitted import Model


def file_of(run: Run) -> TrainedModel:
    if not hasattr(run, "model"):
        raise Blocked(_("This run has no model. It audits recorded decisions, or has not finished."))
    return run.model


def model_of(run: Run) -> "Model | None":
    return _load(run) if hasattr(run, "model") else None


def _load(run: Run, batch_sha256: str | None = None, *, may_ask: bool = True) -> "Model":
    from experimenter.core.models.loading import loads
    from experimenter.core.models.served import Served
    from experimenter.services import predictions

    model = loads(files.read(file_of(run)))
    if run.pipeline and isinstance(scorer := model.scorers[0], Served):
        dataset = None if batch_sha256 else run.dataset
        scorer = predictions.connected(scorer, run.pipeline, dataset, batch_sha256, may_ask=may_ask)
        return model.changed(scorers=[scorer])
    return model


def model_for_batch(run: Run, sha256: str, *, is_counted: bool) -> "Model":
    """A batch that is counted already is decided as it was then, so an endpoint is not asked again."""
    return _load(run, sha256, may_ask=not is_counted)


def score_file(run: Run, file: File, *, actor: User, despite: bool = False, **written: Any) -> FileResponse:
    """The table with its decisions added, as CSV. The file is not kept. ``written`` are `Layout`'s fields."""
    from experimenter.services import predictions

    project = run.cycle.project
    access.require(actor, project, access.Right.ROWS)
    layout = tables.Layout(**{name: chosen for name, chosen in written.items() if chosen})
    model, frame = _load(run), datasets.read_later(files.stream(file), run.dataset, layout).frame
    notices.refuse_totals(frame, model.numeric_inputs)
    with predictions.keeping_nothing():
        decided = model.table(frame)
    if not despite and (cautions := model.cautions(frame)):
        raise InputError(
            " ".join([*map(str, cautions), _("Correct the table, or ask to decide despite this.")]),
            field="despite",
        )
    both = beside(decided, frame)
    name = f"run-{run.number}-decisions.csv"
    if run.learned_from_generated_rows:
        # The rows themselves may well be real, so this is not the mark of generated rows.
        both, name = (
            marks.marked(both, "model_from_generated_data"),
            f"run-{run.number}-decisions-by-model-from-generated-data.csv",
        )
    data = both.to_csv(index=False).encode("utf-8-sig")
    return downloads.made(project, data, actor=actor, name=name, holds_rows=True)


def beside(figures: pd.DataFrame, frame: pd.DataFrame) -> pd.DataFrame:
    """A table's own cells and then the figures, safe to open in a spreadsheet."""
    own = frame.astype("str").rename(columns={name: f"{name} (as uploaded)" for name in figures})
    return pd.concat([own, figures], axis=1).rename(columns=inert).map(_inert)


def _inert(cell: Any) -> Any:
    """A negative number is no formula."""
    return cell if isinstance(cell, str) and values.looks_numeric(cell) else inert(cell)


def case_of(run: Run, row: int, *, actor: User) -> dict[str, str]:
    """What the model reads in one row of its dataset, counting from 1."""
    dataset, columns = run.dataset, _load(run).columns
    if not 1 <= row <= dataset.summary["rows"]:
        raise InputError(
            _("Choose a row from 1 to {last:,}.").format(last=dataset.summary["rows"]), field="row"
        )
    downloads.rows_shown(dataset.upload, actor=actor)
    # A second table's cells are never shown, so the person types the group to try.
    own = [name for name in columns if not (dataset.join and name in dataset.join.columns)]
    frame = datasets.read(dataset.upload, dataset.as_layout(), columns=own).frame
    return {name: str(frame[name].iloc[row - 1]) if name in own else "" for name in columns}


@dataclass(frozen=True)
class CaseDecision:
    review: bool
    #: The inputs whose value the model did not learn.
    ignored: list[str]
    # None of these is known for a case that has no score.
    decision: str | None = None
    favourable: bool | None = None
    score: float | None = None
    chance: float | None = None
    #: In their place, for a model of a number.
    value: float | None = None


def decide(run: Run, cases: Sequence[Mapping[str, str | None]]) -> list[CaseDecision]:
    """Each case is decided alone, as it would be in service."""
    from experimenter.core.models import sandbox

    model = _load(run)
    with sandbox.session():
        return [_decide(model, case) for case in cases]


def _decide(model: "Model", case: Mapping[str, str | None]) -> CaseDecision:
    if model.output == "ranking":
        raise Blocked(_("A place depends on the rest of the list. Score a file of whole lists instead."))
    if unknown := [name for name in case if name not in model.columns]:
        raise InputError(
            _("The model does not read {unknown}. It reads {known}.").format(
                unknown=quoted(unknown), known=quoted(model.columns, most=30)
            )
        )
    frame = pd.DataFrame(
        {name: ["" if cell is None else str(cell)] for name, cell in case.items()}, index=[0]
    )
    decided, shown = model.predict(frame), model.table(frame).iloc[0]
    review, ignored = bool(decided.review[0]), list(model.unlearned(frame))
    if "value" in shown and pd.notna(shown["value"]):
        return CaseDecision(review, ignored, value=float(shown["value"]))
    if decided.decisions[0] == UNKNOWN:
        return CaseDecision(review, ignored)
    return CaseDecision(
        review,
        ignored,
        decision=shown["decision"],
        favourable=bool(decided.decisions[0]),
        score=float(shown["score"]),
        chance=float(decided.chances[0]),
    )
