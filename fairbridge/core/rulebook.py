"""Several packs joined into one namespace."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, get_args

from fairbridge.core import conditions
from fairbridge.core.conditions import All, Condition, Holds, Not
from fairbridge.core.results import (
    PackVersion,
)
from fairbridge.core.schema import Observation, Pack, Page, Question, Rule, Section
from fbd_engine.core import canonical

OBSERVATIONS: tuple[str, ...] = get_args(Observation)


class Rulebook:
    def __init__(self, contents: Iterable[dict[str, Any]]) -> None:
        contents = list(contents)
        self.packs = [Pack.model_validate(content) for content in contents]
        #: The packs as plain data, which is what a cycle pins.
        self.contents = [{key: each[key] for key in each if key != "translations"} for each in contents]
        self.translations: dict[str, dict[str, str]] = {}
        for pack in self.packs:
            for code, sentences in pack.translations.items():
                self.translations.setdefault(code, {}).update(sentences)
        pages = [page for pack in self.packs for page in pack.pages]
        self.pages = {
            page.key: page for page in sorted(pages, key=lambda page: list(Section).index(page.section))
        }
        self.questions = {
            question.key: question for page in self.pages.values() for question in page.questions
        }
        self.page_of: dict[str, Page] = {question.key: page for page in pages for question in page.questions}
        self.rules = {rule.key: rule for pack in self.packs for rule in pack.rules}
        self.pack_of: dict[str, Pack] = {rule.key: pack for pack in self.packs for rule in pack.rules}
        self.grounds = {each.key: each for pack in self.packs for each in pack.grounds}
        self.metrics = {str(each.key): each for pack in self.packs for each in pack.metrics}
        self.mitigations = {str(each.key): each for pack in self.packs for each in pack.mitigations}
        self.clashes = [clash for pack in self.packs for clash in pack.clashes]
        self.cases = {case.key: case for pack in self.packs for case in pack.cases}
        #: The questions to which no answer is ever proposed.
        self.firsthand = {
            each.key for page in pages for each in page.questions if each.firsthand or page.firsthand
        }
        self._concluding: dict[tuple[str, ...], list[Rule]] = {}

    def concluding(self, kinds: tuple[str, ...]) -> list[Rule]:
        """The rules with one of these kinds of conclusion, in the packs' order."""
        if kinds not in self._concluding:
            rules = self.rules.values()
            self._concluding[kinds] = [rule for rule in rules if rule.then and rule.then.kind in kinds]
        return self._concluding[kinds]

    @cached_property
    def versions(self) -> list[PackVersion]:
        return [
            {
                "key": pack.key,
                "title": pack.title,
                "version": pack.version,
                "digest": canonical.digest("pack", content),
            }
            for pack, content in zip(self.packs, self.contents, strict=True)
        ]

    @cached_property
    def proposed(self) -> frozenset[str]:
        """The words that rules and cases propose as answers, risks and stakeholders."""
        hazards = [rule.then.hazard for rule in self.rules.values() if rule.then and rule.then.hazard]
        return frozenset(
            [text for hazard in hazards for text in (hazard.title, hazard.right, hazard.measure)]
            + [text for case in self.cases.values() for text in case.words]
        )

    @cached_property
    def conditions(self) -> dict[str, Condition]:
        """When each question applies, and when each rule holds."""
        return self.before_exceptions | {
            key: All((self.before_exceptions[key], Not(Holds(rule.unless))))
            for key, rule in self.rules.items()
            if rule.unless
        }

    @cached_property
    def before_exceptions(self) -> dict[str, Condition]:
        """The same, without regard to any rule's ``unless``."""
        found: dict[str, Condition] = {
            key: All((self.page_of[key].when, question.when)) for key, question in self.questions.items()
        }
        found |= {key: rule.when for key, rule in self.rules.items()}
        for rule in self.rules.values():
            for replaced in rule.replaces:
                if replaced in self.rules:
                    found[replaced] = All((found[replaced], Not(Holds(rule.key))))
        return found

    def reads(self, key: str) -> list[str]:
        """The names that a question's or rule's condition mentions."""
        return [atom.name for atom in conditions.atoms(self.conditions.get(key, conditions.ALWAYS))]

    def options(self, question: Question) -> dict[str, str]:
        if question.options_from:
            return {key: ground.label for key, ground in self.grounds.items()}
        return question.options

    def certainty(self, rule: Rule) -> str:
        return rule.certainty or self.pack_of[rule.key].certainty
