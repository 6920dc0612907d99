"""An estimate of the questions that are left, and of the time that they take."""

import math
from collections.abc import Collection
from typing import Any, NamedTuple

from fairbridge.core.evaluation import Evaluation
from fairbridge.core.schema import Question, Section

_SECONDS_TO_TICK, _SECONDS_TO_WRITE = 20, 90


class Remaining(NamedTuple):
    answered: int
    left: int
    minutes: int

    @property
    def total(self) -> int:
        return self.answered + self.left


def estimate(found: Evaluation, sections: Collection[Section], proposed: Collection[str] = ()) -> Remaining:
    """Follows the path of the plainest answers to its end. Other answers can lengthen or shorten it."""
    book = found.book
    keys = {key for key in book.questions if book.page_of[key].section in sections}
    answered = len(keys.intersection(found.given).difference(proposed))
    left: list[Question] = []
    while waiting := [each for each in found.needed if each.key in keys and each.key not in found.given]:
        left += waiting
        given = {**found.given, **{each.key: _plainest(found, each) for each in waiting}}
        found = Evaluation(book, given, as_of=found.as_of, observed=found.observed)
    seconds = sum(_SECONDS_TO_WRITE if each.type == "text" else _SECONDS_TO_TICK for each in left)
    return Remaining(answered, len(left), math.ceil(seconds / 60))


def _plainest(found: Evaluation, question: Question) -> Any:
    if question.type == "choice":
        return next(iter(found.book.options(question)))
    return {"boolean": True, "multi": []}.get(question.type)
