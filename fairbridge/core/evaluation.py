"""Three-valued evaluation: true, false, or unknown (None).

It follows Kleene's logic, so taking an answer away can only turn a true or a false into unknown,
and the order of answering never matters. The one departure is a rule with ``unless``, which holds
until its exception is known to.
"""

from collections.abc import Iterable, Mapping
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from fairbridge.core import answers, wording
from fairbridge.core.conditions import All, AnyOf, Atom, Below, Condition, Holds, Not, OneOf
from fairbridge.core.results import (
    CitedAnswer,
    Why,
)
from fairbridge.core.rulebook import OBSERVATIONS, Rulebook
from fairbridge.core.schema import Page, Question, Rule, Section


class Truth(NamedTuple):
    value: bool | None
    #: The questions whose answers settle the value or, while it is unknown, that could settle it.
    questions: tuple[str, ...] = ()


def _combined(parts: Iterable[Truth], *, settled_by: bool) -> Truth:
    """One false part settles “all”, and one true part settles “any”."""
    known: list[str] = []
    unknown: list[str] = []
    value: bool | None = not settled_by
    for part in parts:
        if part.value is settled_by:
            return part
        if part.value is None:
            value = None
            unknown += part.questions
        else:
            known += part.questions
    return Truth(value, tuple(dict.fromkeys(unknown if value is None else known)))


class Evaluation:
    """What a rulebook makes of some answers, on a given day. Everything is computed on first use."""

    def __init__(
        self,
        book: Rulebook,
        given: Mapping[str, Any],
        *,
        as_of: date,
        observed: Mapping[str, bool] | None = None,
    ) -> None:
        self.book, self.given, self.as_of, self.observed = book, given, as_of, observed or {}
        self._truths: dict[str, Truth] = {}

    def truth(self, key: str) -> Truth:
        """Whether a rule holds, or a question applies."""
        if key not in self._truths:
            rule = self.book.rules.get(key)
            in_force = rule is None or (rule.valid_from or date.min) <= self.as_of < (rule.until or date.max)
            is_presumed = rule and rule.unless and self.truth(rule.unless).value is None
            conditions = self.book.before_exceptions if is_presumed else self.book.conditions
            self._truths[key] = self._evaluate(conditions[key]) if in_force else Truth(False)
        return self._truths[key]

    def _evaluate(self, condition: Condition) -> Truth:
        if isinstance(condition, (All, AnyOf)):
            return _combined(map(self._evaluate, condition.parts), settled_by=isinstance(condition, AnyOf))
        if isinstance(condition, Not):
            part = self._evaluate(condition.part)
            return part if part.value is None else Truth(not part.value, part.questions)
        if condition.name in self.book.rules:
            return self.truth(condition.name)
        if condition.name in OBSERVATIONS:
            return Truth(self.observed.get(condition.name))
        # A question that does not apply reads as false, whatever was once answered.
        applies, said = self.truth(condition.name), Truth(self._test(condition), (condition.name,))
        return said if applies.value else _combined([applies, said], settled_by=False)

    def _test(self, atom: Atom) -> bool | None:
        value = self.given.get(atom.name)
        if value is None:
            return None
        match atom:
            case Holds():
                return bool(value)
            case OneOf(values=values):
                return not set(values).isdisjoint(value if isinstance(value, list) else [value])
            case Below(bound=bound):
                return date.fromisoformat(value) < bound if isinstance(bound, date) else value < bound

    def rules(self, *kinds: str, value: bool | None = True) -> list[Rule]:
        """The rules with one of these kinds of conclusion that hold, fail or are still unknown."""
        return [rule for rule in self.book.concluding(kinds) if self.truth(rule.key).value is value]

    @cached_property
    def counted(self) -> dict[str, Any]:
        """The known answers to questions that apply, in the order of asking."""
        return {
            key: self.given[key]
            for key in self.book.questions
            if self.given.get(key) is not None and self.truth(key).value
        }

    @cached_property
    def open_exceptions(self) -> list[Rule]:
        """The exceptions that are still unknown, and that would set aside a rule which holds."""
        keys = dict.fromkeys(rule.unless for rule in self.rules("starts", "duty") if rule.unless)
        return [self.book.rules[key] for key in keys if self.truth(key).value is None]

    @cached_property
    def optional(self) -> set[str]:
        """The questions that could show such an exception. "Not known" is answer enough for that."""
        keys = {key for rule in self.open_exceptions for key in self.truth(rule.key).questions}
        return {key for key in keys if self.truth(key).value}

    @cached_property
    def needed(self) -> list[Question]:
        """The unanswered questions that apply and can still change a conclusion or a document."""
        wanted = {key for key, question in self.book.questions.items() if question.always}
        open_ended = [*wanted, *(key for key, rule in self.book.rules.items() if rule.then)]
        for key in open_ended:
            if self.truth(key).value is None:
                wanted.update(self.truth(key).questions)
        wanted |= self.optional - self.given.keys()
        return [
            question
            for key, question in self.book.questions.items()
            if key in wanted and key not in self.counted and self.truth(key).value
        ]

    def needed_in(self, section: Section) -> list[Question]:
        return [question for question in self.needed if self.book.page_of[question.key].section == section]

    def asked_on(self, page: Page) -> list[Question]:
        shown = {question.key for question in self.needed} | self.optional | self.counted.keys()
        return [question for question in page.questions if question.key in shown]

    def cite(self, key: str) -> CitedAnswer:
        return {
            "question": key,
            "text": self.book.questions[key].text,
            "answer": answers.in_words(self.book, key, self.counted.get(key)),
        }

    def shown(self, key: str) -> CitedAnswer:
        """The same in the reader's language."""
        answer = answers.shown_answer(self.book, key, self.counted.get(key))
        return {"question": key, "text": wording.shown(self.book.questions[key].text), "answer": answer}

    @cached_property
    def _sources(self) -> dict[str, str]:
        citing = [rule for rule in self.book.rules.values() if rule.cites and self.truth(rule.key).value]
        return {key: source for rule in citing for source, keys in rule.cites.items() for key in keys}

    def source_of(self, part: Page | Rule) -> str:
        """What it rests on for this team. A buyer, for one, is not bound by the provider's articles."""
        return self._sources.get(part.key, part.source)

    def why(self, rule: Rule) -> Why:
        pack, truth = self.book.pack_of[rule.key], self.truth(rule.key)
        keys = [key for key in self.book.questions if key in truth.questions]
        return {
            "rule": rule.key,
            "pack": f"{pack.key} {pack.version}",
            "says": rule.says,
            "source": self.source_of(rule),
            "certainty": self.book.certainty(rule),
            "answers": [] if truth.value is None else [self.cite(key) for key in keys],
        }
