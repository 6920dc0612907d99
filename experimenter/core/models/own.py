"""What every model that a team brings can do, whatever its kind. `opening.open_model` gives one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import ValidationError

from experimenter.core.models.parts import ModelPart
from experimenter.core.observations import features
from experimenter.core.tables import values
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message
from fbd_engine.core.text import quoted

_TRUTHS = {"true": True, "false": False}
#: A recorded score may differ by this much, beyond its own rounding. Boosters use 32-bit numbers.
_TOLERANCE = 1e-5

Cell = bool | int | float | str | None
#: By the model's own name for each input, in its order. An empty cell is None.
Cells = dict[str, list[Cell]]


class Details(ModelPart):
    """What a model's file or address may not say, and the team therefore does."""

    #: The inputs, in the order that the model reads them.
    columns: list[str] = []
    #: By input, its categories in the order of their codes.
    levels: dict[str, list[Cell]] = {}
    #: The names of classes 0, 1 and so on.
    classes: list[Cell] = []
    #: What took the place of an empty category in training.
    filler: str | None = None
    #: For a model whose answers leave it open.
    output: Literal["score", "number"] | None = None
    #: The name of the answer to read, where an endpoint has several for each row.
    answer: str | None = None

    @classmethod
    def of(cls, given: "Mapping[str, Any] | Details | None") -> "Details":
        try:
            return cls.model_validate({} if given is None else given)
        except ValidationError as error:
            places = {str(problem["loc"][0]) for problem in error.errors() if problem["loc"]}
            fault = (
                _("The model's details cannot be read at {names}.").format(names=quoted(sorted(places)))
                if places
                else _("The model's details cannot be read.")
            )
            fix = _(
                "They can have a list of “columns”, a list of “levels” for each column, a list of "
                "“classes”, a “filler” and an “answer” in quotes, and an “output” of score or number."
            )
            raise InputError(f"{fault} {fix}", field="details") from None


@dataclass(frozen=True)
class Predictions:
    #: For each row, the probability of the favourable classes, or a regressor's number.
    values: np.ndarray


class OwnModel(ModelPart):
    """A kind defines `kind`, `name` and `answers`. It is plain data, and a scorer of `fitted.Model`."""

    #: The inputs, as the table names them. The model is given nothing else.
    columns: list[str]
    #: The model's own name for an input that the table spells otherwise.
    known_as: dict[str, str] = {}
    #: By input, the categories that it was fitted on, where those are known.
    categories: dict[str, list[Cell]] = {}
    #: The inputs that are surely numbers, and those that are surely categories. The cells decide the rest.
    numeric: list[str] = []
    labelled: list[str] = []
    #: In the order of its probabilities. A regressor has none.
    classes: list[str] = []
    #: The classes that are favourable, by position.
    favourable: list[int] = []
    #: A score at or above it is favourable.
    cutoff: float = 0.5
    #: As `model_files.digest` gives it. A model that exists only in Python's memory has none.
    digest: str | None = None

    @property
    def name(self) -> str:
        """Of its format or protocol, such as “LightGBM”."""
        raise NotImplementedError

    def answers(self, cells: Cells) -> np.ndarray:
        """For each row, the sum of the favourable classes' probabilities, or the number."""
        raise NotImplementedError

    @property
    def output(self) -> Literal["score", "number"]:
        return "score" if self.classes or self.favourable else "number"

    @property
    def gives_scores(self) -> bool:
        """False if it only names a class. Its predictions are then 0 or 1, and rank nobody."""
        return True

    @property
    def can_refit(self) -> bool:
        """Otherwise it is frozen, and only what follows its score can change."""
        return False

    @property
    def is_remote(self) -> bool:
        """Whether each row that it scores leaves this machine, so that few should."""
        return False

    def refit(
        self, frame: pd.DataFrame, missing: Sequence[str], labels: np.ndarray, weights: np.ndarray | None
    ) -> Self:
        raise NotImplementedError

    def contributions(self, cells: Cells) -> np.ndarray | None:
        """Its own library's Shapley values, if it has any: a column for each input, and then the bias.

        They are on the scale before the link. For two classes, that is the second one's log-odds.
        """
        return None

    def require_saveable(self) -> None:
        """Raises `InputError` if its JSON could not be loaded again."""

    def cautions(self) -> list[Message]:
        return []

    def predict(self, frame: pd.DataFrame, missing: Sequence[str] = ()) -> Predictions:
        values.require_columns(list(frame.columns), self.columns)
        if self.classes and not self.favourable:
            self.favouring([])
        answers = np.asarray(self._answers_for(frame, missing) if len(frame) else [], dtype=float)
        if self.output == "number":
            if answers.shape != (len(frame),) or not np.isfinite(answers).all():
                raise InputError(_("The model did not give a number for every row."))
            return Predictions(answers)
        if answers.shape != (len(frame),) or not ((answers >= -1e-6) & (answers <= 1 + 1e-6)).all():
            raise InputError(_("The model did not give a probability for every row."))
        return Predictions(answers.clip(0, 1))

    def _answers_for(self, frame: pd.DataFrame, missing: Sequence[str]) -> np.ndarray:
        return self.answers(self.cells(frame, missing))

    def cells(self, frame: pd.DataFrame, missing: Sequence[str]) -> Cells:
        """Each input as the model knew it. A table read here is all text."""
        return {self.known_as.get(name, name): self._typed(frame[name], missing) for name in self.columns}

    def _typed(self, column: pd.Series, missing: Sequence[str]) -> list[Cell]:
        name = str(column.name)
        if name in self.numeric:
            return _numbers(column, missing)
        levels = [level for level in self.categories.get(name, []) if level is not None]
        known: dict[str, Cell] = {values.same(level): level for level in levels}
        gaps = [marker for marker in missing if values.same(marker) not in known]
        labels = values.coded(column, gaps)
        keys = [values.same(label) for label in labels.known]
        if name not in self.labelled:
            if not known and keys and set(keys) <= _TRUTHS.keys():
                known = dict(_TRUTHS)
            if not any(isinstance(level, str | bool) for level in known.values()) and values.is_numeric(
                labels
            ):
                return _numbers(column, missing)
        # Spellings that are one value here, such as “a” and “A”, may be two to the model.
        exact = {values.as_text(level): level for level in levels}
        codes, written = pd.factorize(column)
        # A model that cannot say what it knows gets the text to the letter.
        to_the_letter = name in self.labelled and not levels
        texts = [
            cell if to_the_letter and isinstance(cell, str) else values.as_text(cell)
            for cell in written.tolist()
        ]
        typed = [exact.get(text, known.get(values.same(text), text)) for text in texts]
        codes = np.where(labels.codes == len(labels.known), -1, codes)
        return list(np.array([*typed, None], dtype=object)[codes].tolist())

    def favouring(self, names: Sequence[object]) -> Self:
        wanted = set(map(values.same, names))
        chosen = [at for at, name in enumerate(self.classes) if values.same(name) in wanted]
        if not 0 < len(chosen) < len(self.classes):
            raise InputError(
                _("The model's classes are {values}. Say which of them is favourable.").format(
                    values=quoted(self.classes)
                ),
                field="favourable_class",
            )
        return self.model_copy(update={"favourable": chosen})

    def deciding_at(self, cutoff: float) -> Self:
        if not self.gives_scores and cutoff != self.cutoff:
            raise InputError(_("The model gives only a class, so no cutoff can be applied."), field="cutoff")
        if not 0 < cutoff < 1:
            raise InputError(
                _("A model's score is a probability, so its cutoff lies between 0 and 1."), field="cutoff"
            )
        return self.model_copy(update={"cutoff": float(cutoff)})

    def named_as(self, columns: Sequence[str]) -> Self:
        """With the table's spelling of each input. LightGBM, for one, turns spaces into underscores."""
        respelt = values.respelt(list(columns), self.columns)
        new = {own: column for own, column in zip(respelt, columns, strict=True) if own in self.columns}
        named = {name: new.get(name, name) for name in self.columns}
        known_as = {named[name]: self.known_as.get(name, name) for name in self.columns}
        return self.model_copy(
            update={
                "columns": list(named.values()),
                "known_as": {name: own for name, own in known_as.items() if name != own},
                "categories": {named[name]: levels for name, levels in self.categories.items()},
                "numeric": [named[name] for name in self.numeric],
                "labelled": [named[name] for name in self.labelled],
            }
        )

    def unlearned(self, frame: pd.DataFrame, missing: Sequence[str]) -> dict[str, float]:
        """By input, the share of rows whose value is new to it."""
        return {
            name: float((~self._filled(frame[name], missing).isin(known)).sum() / len(frame))
            for name, known in self.categories.items()
        }

    def _filled(self, column: pd.Series, missing: Sequence[str]) -> pd.Series:
        return pd.Series(self._typed(column, missing), dtype=object).dropna()

    def require_fitting(self, frame: pd.DataFrame, missing: Sequence[str]) -> None:
        """A model may ignore values that it does not know, and the scores would then be silently wrong."""
        values.require_columns(list(frame.columns), self.columns)
        for name, known in self.categories.items():
            cells = self._filled(frame[name].head(features.SAMPLE), missing)
            if 2 * (new := ~cells.isin(known)).sum() > len(cells):
                raise InputError(
                    _(
                        "Most values of “{name}”, such as “{value}”, are new to the model, which knows "
                        "{values}. Write them in that way."
                    ).format(
                        name=name, value=cells[new].iloc[0], values=quoted([str(value) for value in known])
                    )
                )

    def beside(self, own: np.ndarray, recorded: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Its predictions for whichever class the recorded scores are of, and where the two differ."""
        ways = [own, 1 - own] if self.output == "score" else [own]
        own = min(ways, key=lambda way: float(np.abs(way - recorded).sum()))
        return own, differ(own, recorded)

    def is_reversed(self, own: np.ndarray, recorded: np.ndarray, of_other_class: bool) -> bool:
        """Of recorded scores that it gives again: whether they are not of the class that was said."""
        return self.output == "score" and bool(differ(1 - own if of_other_class else own, recorded).any())

    def require_agreement(
        self, frame: pd.DataFrame, missing: Sequence[str], column: str, *, of_other_class: bool | None = None
    ) -> int:
        """With recorded scores, which may be either class's unless that is said. Gives their number."""
        values.require_columns(list(frame.columns), [column])
        if not self.gives_scores:
            raise InputError(
                _("The model gives only a class, so it cannot be checked against “{column}”.").format(
                    column=column
                )
            )
        recorded = values.numbers(frame[column], missing)
        rows = np.flatnonzero(~np.isnan(recorded))
        if not len(rows):
            raise InputError(
                _("“{column}” is empty, so the model cannot be checked against it.").format(column=column)
            )
        recorded = recorded[rows]
        predicted = self.predict(frame, missing).values[rows]
        own, off = self.beside(predicted, recorded)
        if off.any():
            worst = int(np.abs(own - recorded).argmax())
            raise InputError(
                _(
                    "The model does not give the scores in “{column}”: {different:,} of {count:,} differ. In "
                    "row {row:,} it gives {given:.6g}, and the table has {recorded:.6g}. Check that it is "
                    "the same version of the model, and that its inputs and their categories are written and "
                    "ordered as in training."
                ).format(
                    column=column,
                    different=off.sum(),
                    count=len(rows),
                    row=values.row_numbers(frame)[rows[worst]],
                    given=own[worst],
                    recorded=recorded[worst],
                ),
                field="score",
            )
        if of_other_class is not None and self.is_reversed(predicted, recorded, of_other_class):
            raise InputError(
                _(
                    "“{column}” holds the probability of the other class than was said. Check the favourable "
                    "class, and whether a lower score is favourable."
                ).format(column=column),
                field="favourable_class",
            )
        return len(rows)


def differ(own: np.ndarray, recorded: np.ndarray) -> np.ndarray:
    """Whether each score is surely not the recorded one, which may have been rounded."""
    places = next((n for n in range(2, 7) if np.allclose(recorded.round(n), recorded, 0, 1e-12)), 9)
    return np.abs(own - recorded) > 0.5 * 10.0**-places + _TOLERANCE * np.maximum(1, np.abs(recorded))


def _numbers(column: pd.Series, missing: Sequence[str]) -> list[Cell]:
    if not pd.api.types.is_numeric_dtype(column):
        codes, written = pd.factorize(column)
        keys = [values.same(cell) for cell in written[:4].tolist()]
        if len(written) < 4 and set(keys) - {""} and set(keys) <= {"", *_TRUTHS}:
            return list(np.array([*map(_TRUTHS.get, keys), None], dtype=object)[codes].tolist())
    numbers = features.numeric(column, missing)
    return list(np.where(np.isnan(numbers), None, numbers).tolist())  # type: ignore[call-overload]
