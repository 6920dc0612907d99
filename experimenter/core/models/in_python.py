"""A fitted estimator or a function. Only the library takes one, and it runs in the caller's own process."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from experimenter.core.models import formats
from experimenter.core.models.described import Described, fields_of, named_classes
from experimenter.core.models.own import Cells, Details
from experimenter.core.models.refusals import refused
from experimenter.core.tables import values
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import quoted

_FUNCTION = "function"
_TRIAL_ROWS, _MOST_CLASSES = 5000, 20


class InPython(Described):
    kind: Literal["python"] = "python"
    subject: Any = Field(exclude=True, repr=False)

    @property
    def name(self) -> str:
        return "Python function" if self.format == _FUNCTION else super().name

    def require_saveable(self) -> None:
        raise InputError(
            _(
                "A model that was given as a Python object cannot be saved, since that would need pickle. "
                "Save it in its library's own format or with skops, and give that file as the model."
            )
        )

    def answers(self, cells: Cells) -> np.ndarray:
        if self.format == _FUNCTION:
            return self._read(self.subject(self.inputs(cells).frame()))
        try:
            module = formats.module_of(self.format)
            return np.asarray(formats.answers(module, self.subject, self.inputs(cells), self.favourable))
        except formats.Refused as error:
            raise refused(error.reason, error.values) from None

    def contributions(self, cells: Cells) -> np.ndarray | None:
        if self.format == _FUNCTION:
            return None
        effects = formats.effects(formats.module_of(self.format), self.subject, self.inputs(cells))
        return None if effects is None else np.array(effects)

    def _answers_for(self, frame: pd.DataFrame, missing: Sequence[str]) -> np.ndarray:
        if self.format != _FUNCTION:
            return super()._answers_for(frame, missing)
        return self._read(self.subject(_as_given(frame[self.columns], self, missing)))

    def _read(self, returned: Any) -> np.ndarray:
        answers = _as_array(returned)
        if answers.ndim == 2:
            return np.asarray(answers[:, self.favourable].sum(axis=1))
        if answers.dtype.kind == "f":
            return 1 - answers if self.favourable == [0] else answers
        labels, classes = [values.same(label) for label in answers], list(map(values.same, self.classes))
        if new := sorted(set(labels) - set(classes)):
            raise InputError(
                _("The function gave {names}. Name all its “classes” in the details.").format(
                    names=quoted(new)
                )
            )
        return np.isin(labels, [classes[at] for at in self.favourable]).astype(float)


def _as_given(frame: pd.DataFrame, model: InPython, missing: Sequence[str]) -> pd.DataFrame:
    """A function gets the caller's own types. Only columns that were read here as text get their numbers."""
    given = frame.rename(columns=model.known_as).reset_index(drop=True)
    texts = [name for name in given if isinstance(given[name].dtype, pd.StringDtype)]
    if values.setting(frame, "version") and texts:
        given[texts] = model.inputs(model.cells(frame, missing)).frame()[texts]
    return given


def _as_array(returned: Any) -> np.ndarray:
    answers = np.asarray(returned)
    if answers.ndim == 2 and answers.shape[1] == 1:
        answers = answers[:, 0]
    if answers.ndim not in (1, 2):
        raise InputError(_("The function must give one answer for each row of the DataFrame."))
    return answers.astype(float) if answers.dtype.kind in "biuf" else answers


def accepts(source: object) -> bool:
    return callable(source) or hasattr(source, "predict")


def opened(source: Any, details: Details, table: pd.DataFrame | None) -> InPython:
    if not hasattr(source, "predict"):
        return _function(source, details, table)
    format = formats.of_object(source)
    try:
        facts = formats.module_of(format).describe(source)
    except formats.Refused as error:
        raise refused(error.reason, error.values, "model") from None
    return InPython(format=format, subject=source, **fields_of(facts, details))


def _function(function: Any, details: Details, table: pd.DataFrame | None) -> InPython:
    """It gives the probability of the favourable outcome, one for each class, a class's name or a number."""
    if table is None:
        raise InputError(_("A function does not name its inputs, so it needs the table that it is to score."))
    columns = details.columns or [str(name) for name in table.columns]
    values.require_columns(list(table.columns), columns)
    model = InPython(format=_FUNCTION, subject=function, columns=columns)
    rows = _as_given(table[columns].iloc[:: len(table) // _TRIAL_ROWS + 1], model, [])
    answers = _as_array(function(rows.copy()))
    if not details.columns:
        columns = _needed(function, rows, answers)
    if answers.dtype.kind != "f":
        classes = [values.as_text(name) for name in details.classes or sorted(set(map(str, answers)))]
        if len(classes) > _MOST_CLASSES:
            raise InputError(_("The function gives text that is neither a number nor one of a few classes."))
        return model.model_copy(update={"columns": columns, "classes": classes})
    if details.output == "number" or (not details.output and (answers.min() < 0 or answers.max() > 1)):
        return model.model_copy(update={"columns": columns})
    count = answers.shape[1] if answers.ndim == 2 else 2
    classes = named_classes([str(at) for at in range(count)], details)
    favourable = [1] if answers.ndim == 1 and not details.classes else []
    return model.model_copy(update={"columns": columns, "classes": classes, "favourable": favourable})


def _needed(function: Any, rows: pd.DataFrame, answers: np.ndarray) -> list[str]:
    """A column is no input if the function gives the same answers without it. It is then never passed."""
    needed = list(rows.columns)
    for name in rows.columns:
        others = [column for column in needed if column != name]
        with suppress(Exception):
            if others and np.array_equal(_as_array(function(rows[others].copy())), answers):
                needed = others
    return needed
