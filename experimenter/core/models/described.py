"""A model that its own library has described, with the team's details where the library cannot say."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from experimenter.core.models import formats
from experimenter.core.models.own import Cells, Details, OwnModel
from experimenter.core.tables import values
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import quoted

_FEWEST_TO_PROBE, _MOST_TO_PROBE = 100, 2000


class Described(OwnModel):
    #: A key of `formats.FORMATS`.
    format: str
    #: What it is made of, by its library's names.
    steps: list[str] = []
    filler: str | None = None
    #: By its own names, the inputs that matter to it and whose categories it cannot list.
    hashed: list[str] = []

    @property
    def name(self) -> str:
        return str(formats.module_of(self.format).NAME)

    def cells(self, frame: pd.DataFrame, missing: Sequence[str]) -> Cells:
        cells = super().cells(frame, missing)
        for name in self.labelled if self.filler is not None else []:
            own = self.known_as.get(name, name)
            cells[own] = [self.filler if cell is None else cell for cell in cells[own]]
        return cells

    def inputs(self, cells: Cells) -> formats.Inputs:
        levels = {self.known_as.get(name, name): known for name, known in self.categories.items()}
        return formats.Inputs(cells, levels, self.output == "score")

    def require_fitting(self, frame: pd.DataFrame, missing: Sequence[str]) -> None:
        """It knows no value of a hashed input if a made-up one gives every row the same score."""
        super().require_fitting(frame, missing)
        if not self.hashed or len(frame) < _FEWEST_TO_PROBE:
            return
        cells = self.cells(frame.iloc[:: len(frame) // _MOST_TO_PROBE + 1], missing)
        answers = self.answers(cells)
        for name in self.hashed:
            if np.array_equal(answers, self.answers(cells | {name: ["\n"] * len(answers)})):
                raise _refusal(
                    _(
                        "The model knows none of the values of “{name}”, such as “{value}”. Write them "
                        "exactly as in training, or give those spellings as its “levels” in the model's "
                        "details."
                    ).format(name=name, value=cells[name][0])
                )


def _refusal(words: str) -> InputError:
    return InputError(words, field="details")


def fields_of(facts: formats.Facts, details: Details) -> dict[str, Any]:
    """Those of a `Described`. Nothing that would change a score is guessed."""
    names = dict(zip(facts.columns, _columns(facts, details), strict=True))
    categories = {names[own]: known for own, known in facts.categories.items()}
    respelt = values.respelt(list(details.levels), list(names.values()))
    given = dict(zip(respelt, details.levels.values(), strict=True))
    if unknown := [name for name in given if name not in names.values()]:
        raise _refusal(
            _("The details give levels for {names}, which the model does not read.").format(
                names=quoted(unknown)
            )
        )
    for name, levels in given.items():
        if not levels or None in levels or len(set(levels)) < len(levels):
            raise _refusal(
                _("The levels of “{name}” must each be given once, and none may be empty.").format(name=name)
            )
        if name in categories and list(map(str, categories[name])) != list(map(str, levels)):
            raise _refusal(
                _("The model has its own levels for “{name}”. Leave them out of the details.").format(
                    name=name
                )
            )
    spelt = [list(map(str, levels)) for levels in given.values()]
    if unplaced := [levels for levels in facts.unplaced if list(map(str, levels)) not in spelt]:
        raise _refusal(
            _(
                "The model has the categories {names}, and does not say whose they are. In the model's "
                "details, give the “levels” of every column that was a pandas category, in the order of "
                "training."
            ).format(names=quoted(list(map(str, unplaced[0])), most=20))
        )
    categories = given | categories
    labelled = list(dict.fromkeys([*(names[own] for own in facts.labelled), *given]))
    if facts.reads_codes and (lacking := [name for name in labelled if name not in categories]):
        raise _refusal(
            _(
                "The model knows the categories of {names} only by their codes. Give each one's “levels” in "
                "the model's details, in the order of training, which is that of "
                "frame[column].cat.categories. Another order would silently change the scores."
            ).format(names=quoted(lacking, most=20))
        )
    return {
        "columns": list(names.values()),
        "known_as": {name: own for own, name in names.items() if name != own},
        "categories": categories,
        "numeric": [names[own] for own in facts.numeric if names[own] not in labelled],
        "labelled": labelled,
        "classes": named_classes(_classes(facts, details), details),
        "hashed": facts.hashed,
        "steps": facts.steps,
        "filler": details.filler,
    }


def _columns(facts: formats.Facts, details: Details) -> list[str]:
    if facts.is_named:
        if details.columns and set(map(values.heading, details.columns)) != set(
            map(values.heading, facts.columns)
        ):
            raise _refusal(
                _("The model names its own inputs: {names}. Leave “columns” out of the details.").format(
                    names=quoted(facts.columns, most=20)
                )
            )
        return facts.columns
    if not len(set(details.columns)) == len(details.columns) == len(facts.columns):
        raise _refusal(
            _(
                "The model reads {count} inputs by position, and does not know their names. Fit it on a "
                "pandas DataFrame, or give that many “columns” in the model's details, in the order of "
                "training, with the “levels” of any that were coded as 0, 1, 2 and so on."
            ).format(count=len(facts.columns))
        )
    return details.columns


def _classes(facts: formats.Facts, details: Details) -> list[str]:
    if facts.knows_output:
        return facts.classes
    if details.output is None:
        raise _refusal(
            _(
                "The file does not say whether the model gives a probability or another number. In the "
                "model's details, set “output” to score or number."
            )
        )
    return facts.classes or (["0", "1"] if details.output == "score" else [])


def named_classes(classes: list[str], details: Details) -> list[str]:
    """The team can name the classes of a model that only numbers them."""
    if details.output and (details.output == "number") == bool(classes):
        raise _refusal(
            _("The model gives the probabilities of classes. Leave “output” out of the details.")
            if classes
            else _("The model gives a number, and no probability. Leave “output” out of the details.")
        )
    given = [values.as_text(name) for name in details.classes]
    if not given or given == classes:
        return classes
    if len(set(given)) != len(given) or classes != [str(at) for at in range(len(given))]:
        raise _refusal(
            _("The details name classes that do not fit the model: its classes are {values}.").format(
                values=quoted(classes)
            )
            if classes
            else _("The details name classes that do not fit the model: it gives a number.")
        )
    return given
