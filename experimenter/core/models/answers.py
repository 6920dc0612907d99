"""What an endpoint's answers mean. A server does not say whether a number is a class or a probability."""

from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np

from experimenter.core.models.described import named_classes
from experimenter.core.models.own import Details
from experimenter.core.models.parts import ModelPart
from experimenter.core.tables import values
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import quoted

_MOST_CLASSES, _LONGEST_LABEL = 20, 200
#: How far probabilities may be from adding up to 1. Servers often round to two places.
_ROUNDING = 0.02


class Reading(ModelPart):
    """Settled on the first answers. A later one of another form is refused."""

    #: A ``probability`` is that of the second of two classes, and ``probabilities`` has one for each class.
    gives: Literal["label", "probability", "probabilities", "number"]
    #: As the endpoint writes its classes.
    labels: list[str] = []
    #: Of the answer to read, where each row gets several.
    field: str | None = None

    @classmethod
    def of(cls, answers: Sequence[Any], details: Details) -> Self:
        field = details.answer or _only_field(answers[0])
        parts = [_part(answer, field) for answer in answers]
        first = parts[0]
        if isinstance(first, list | dict):
            labels = list(first) if isinstance(first, dict) else [str(at) for at in range(len(first))]
            return cls(gives="probabilities", labels=labels, field=field)
        if all(map(_is_number, parts)):
            distinct = set(parts)
            if details.output == "number":
                return cls(gives="number", field=field)
            if distinct <= {0, 1} and len(distinct) == 2:
                return cls(gives="label", labels=["0", "1"], field=field)
            if min(distinct) >= 0 and max(distinct) <= 1:
                return cls(gives="probability", labels=["0", "1"], field=field)
            if len(distinct) > _MOST_CLASSES or any(number % 1 for number in distinct):
                return cls(gives="number", field=field)
        seen = sorted({_label(part) for part in parts})
        if len(seen) > _MOST_CLASSES or max(map(len, seen)) > _LONGEST_LABEL:
            raise InputError(_("The endpoint gives text that is neither a number nor one of a few classes."))
        return cls(gives="label", labels=list(map(values.as_text, details.classes)) or seen, field=field)

    def classes(self, details: Details) -> list[str]:
        return named_classes(self.labels, details)

    def scores(self, answers: Sequence[Any], favourable: list[int]) -> np.ndarray:
        parts = [_part(answer, self.field) for answer in answers]
        if self.gives == "label":
            return self._of_labels(parts, favourable)
        if self.gives == "probabilities":
            return np.asarray(self._probabilities(parts)[:, favourable].sum(axis=1))
        if not all(map(_is_number, parts)):
            raise InputError(_("The endpoint gave no number for some of the rows."))
        numbers = np.array(parts, dtype=float)
        return 1 - numbers if favourable == [0] else numbers

    def _of_labels(self, parts: list[Any], favourable: list[int]) -> np.ndarray:
        labels = [_label(part) for part in parts]
        places = {values.same(label): at for at, label in enumerate(self.labels)}
        place_of = {label: places.get(values.same(label)) for label in set(labels)}
        if new := sorted(label[:40] for label, place in place_of.items() if place is None):
            words = _(
                "The endpoint answered {new}, but its classes were {known}. Add it again, and name all its "
                "“classes” in the details."
            )
            raise InputError(
                words.format(new=quoted(new, most=3), known=quoted(self.labels)), field="details"
            )
        return np.array([place_of[label] in favourable for label in labels], dtype=float)

    def _probabilities(self, parts: list[Any]) -> np.ndarray:
        rows = [
            [part.get(name) for name in self.labels] if isinstance(part, dict) else part for part in parts
        ]
        if all(
            isinstance(row, list) and len(row) == len(self.labels) and all(map(_is_number, row))
            for row in rows
        ):
            table = np.array(rows, dtype=float)
            if (table >= 0).all() and np.allclose(table.sum(axis=1), 1, rtol=0, atol=_ROUNDING):
                return table
        raise InputError(
            _(
                "The endpoint gave several numbers for a row, but not one probability for each class, adding "
                "up to 1."
            )
        )


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300


def _label(part: object) -> str:
    if not (_is_number(part) or (isinstance(part, str | bool) and part != "")):
        raise InputError(_("The endpoint gave no usable answer for some of the rows."))
    return values.as_text(part)


def _part(answer: Any, field: str | None) -> Any:
    """What is wrapped alone, as ``[0.8]`` or ``{"score": 0.8}``, is unwrapped."""
    if field is not None:
        if not isinstance(answer, dict) or field not in answer:
            words = _("The endpoint's answers have no part named “{name}”.")
            raise InputError(words.format(name=field), field="details")
        answer = answer[field]
    while isinstance(answer, list | dict) and len(answer) == 1:
        (answer,) = answer.values() if isinstance(answer, dict) else answer
    return answer


def _only_field(answer: Any) -> str | None:
    """Beside a label, a lone probability may be that label's or one class's, so it is never picked."""
    if not isinstance(answer, dict) or len(answer) == 1:
        return None
    if all(map(_is_number, answer.values())) and abs(sum(answer.values()) - 1) <= _ROUNDING:
        return None
    several = [name for name, part in answer.items() if isinstance(_part(part, None), list | dict)]
    if len(several) == 1:
        return str(several[0])
    words = _(
        "For each row, the endpoint gives {names}. Name the one to read as the “answer” in the details."
    )
    raise InputError(words.format(names=quoted(list(answer))), field="details")
