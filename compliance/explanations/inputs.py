"""Which of a model's inputs are fixed, and what the person should hear them called."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd
from django.utils.translation import gettext as _

from compliance.explanations import cases
from compliance.explanations.models import InputNotes
from experimenter.core.analyses.one_decision import traits
from experimenter.models import Run
from fbd_engine import access, files
from fbd_engine.core.errors import InputError
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.models import Project, User
from fbd_engine.services import ledger


@dataclass(frozen=True)
class Input:
    column: str
    #: Empty unless the team has given one.
    name: str
    fixed: bool
    #: Then it is fixed, whatever anyone says.
    protected: bool


def notes_of(project: Project) -> InputNotes:
    return InputNotes.objects.filter(cycle__project=project).last() or InputNotes(fixed={}, names={})


def of_run(run: Run) -> list[Input]:
    model, notes = cases.model_of(run), notes_of(run.cycle.project)
    is_purged = files.purge_of(run.dataset.upload)
    rows = pd.DataFrame(columns=model.columns) if is_purged else cases.tested_rows(run, model)
    protected, fixed = traits.unchangeable(rows, model.columns, run.dataset.as_roles().sensitive, notes.fixed)
    return [
        Input(column, notes.names.get(column, ""), column in (*protected, *fixed), column in protected)
        for column in model.columns
    ]


def note(run: Run, *, actor: User, fixed: Mapping[str, bool], names: Mapping[str, str]) -> None:
    """An input that is left out stays as it is."""
    project = run.cycle.project
    access.require(actor, project, access.Right.EDIT)
    inputs = {each.column: each for each in of_run(run)}
    if unknown := [column for column in {**fixed, **names} if column not in inputs]:
        raise InputError(_("The model does not read {columns}.").format(columns=quoted(unknown)))
    if freed := [column for column, is_fixed in fixed.items() if inputs[column].protected and not is_fixed]:
        words = _("{columns} seems to record a protected trait, so no change may touch it.")
        raise InputError(words.format(columns=quoted(freed)), field="fixed")
    cleaned = {
        column: " ".join(clean_text(name, "names", limit=100, required=False).split())
        for column, name in names.items()
    }
    with ledger.writing(project, actor=actor) as cycle:
        earlier = notes_of(project)
        named = {column: name for column, name in (earlier.names | cleaned).items() if name}
        notes = InputNotes(fixed=earlier.fixed | dict(fixed), names=named)
        if notes.own_fields() != earlier.own_fields():
            ledger.log(cycle, actor, "explanation.inputs", notes)
