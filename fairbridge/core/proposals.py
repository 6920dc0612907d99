"""What a case, or a project that is copied, proposes to a team. None of it counts until it is confirmed."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, get_args

from fairbridge.core import planning
from fairbridge.core.answers import parse_answers
from fairbridge.core.classification import Classification, classify, level_of, then
from fairbridge.core.evaluation import Evaluation
from fairbridge.core.results import PlanContent, ProposedRisk
from fairbridge.core.rulebook import Rulebook
from fairbridge.core.schema import Case, Level, Question, Section
from fbd_engine.core import canonical
from fbd_engine.core.errors import InputError
from fbd_engine.core.phases import Phase

#: From the mildest class to the gravest.
_CLASSES = ("out_of_scope", "minimal", *reversed(get_args(Level)[1:]))
_UP_TO_THE_PLAN = [section for section in Section if section.phase != Phase.DEVELOPMENT]


@dataclass(frozen=True)
class Source:
    key: str
    title: str
    answers: dict[str, Any]
    people: list[str]
    #: A rule's suggestion goes by the rule's key, and any other risk by a key of its own.
    risks: dict[str, ProposedRisk]
    limits: Mapping[str, float | None] = field(default_factory=dict)
    stress: Mapping[str, float | None] = field(default_factory=dict)
    is_copy: bool = False


def from_case(book: Rulebook, case: Case) -> Source:
    risks = {}
    for rule in book.concluding(("hazard",)):
        # A rule that stands in for another takes over its rating.
        rating = next((case.risks[key] for key in (rule.key, *rule.replaces) if key in case.risks), None)
        if rating and (hazard := then(rule).hazard):
            risks[rule.key] = ProposedRisk(
                title=hazard.title,
                bias_source=hazard.bias_source,
                right=hazard.right,
                measure=hazard.measure,
                group=rating.group,
                likelihood=rating.likelihood,
                severity=rating.severity,
                suggestion=rule.key,
            )
    return Source(case.key, case.title, parse_answers(book, case.answers), case.people, risks)


def _with(found: Evaluation, answers: Mapping[str, Any]) -> Evaluation:
    return Evaluation(found.book, {**found.given, **answers}, as_of=found.as_of, observed=found.observed)


@dataclass(frozen=True)
class Proposal:
    source: Source
    #: What the team has on record, which no proposal replaces.
    saved: Evaluation
    #: What the team answers on top of that, parsed but not saved.
    changes: Mapping[str, Any] = field(default_factory=dict)
    #: The answers that the organisation gave once for all its projects. They go before the source's.
    shared: Mapping[str, Any] = field(default_factory=dict)
    #: Whether the team goes through all the phases, even if the short path is open.
    goes_on: bool = False
    #: Whether the register already names a group that is affected.
    has_people: bool = False
    #: A plan that follows results needs a reason, which is given on its own page.
    has_results: bool = False

    @cached_property
    def proposed(self) -> dict[str, Any]:
        closed = self.saved.book.firsthand | self.saved.given.keys()
        return {
            key: value for key, value in {**self.source.answers, **self.shared}.items() if key not in closed
        }

    @cached_property
    def evaluation(self) -> Evaluation:
        return _with(self.saved, {**self.proposed, **self.changes})

    @cached_property
    def classification(self) -> Classification:
        return classify(self.evaluation)

    @cached_property
    def needs_plan(self) -> bool:
        """False until the class is known to call for more than its own record."""
        paths = [*self.evaluation.rules("path"), *self.evaluation.rules("path", value=None)]
        may_be_short = any(then(rule).path == "short" for rule in paths) and not self.goes_on
        return self.classification.risk not in ("prohibited", "undetermined") and not may_be_short

    @cached_property
    def questions(self) -> list[Question]:
        """All that a confirmation answers. Any other proposal is dropped, since nobody saw it."""
        sections = _UP_TO_THE_PLAN if self.needs_plan else [Section.CLASSIFICATION]
        pages = [page for page in self.evaluation.book.pages.values() if page.section in sections]
        return [question for page in pages for question in self.evaluation.asked_on(page)]

    @property
    def sections_ahead(self) -> list[Section]:
        """Those that will probably be asked, for an estimate."""
        is_open = self.classification.risk == "undetermined"
        is_likely = is_open and self.evaluation.given.get("decides_about_people")
        return _UP_TO_THE_PLAN if self.needs_plan or is_likely else [Section.CLASSIFICATION]

    @property
    def asks_for_people(self) -> bool:
        return self.needs_plan and not self.has_people

    @property
    def to_ask(self) -> list[Question]:
        return [question for question in self.questions if question.key not in self.evaluation.given]

    def is_proposed(self, key: str) -> bool:
        return key in self.proposed and self.proposed[key] == self.evaluation.given[key]

    def origin_of(self, key: str) -> tuple[str, str]:
        """The kind and the name of what proposed this answer."""
        if key in self.shared:
            return "organisation", ""
        return "copy" if self.source.is_copy else "case", self.source.title

    def holds_up(self, *sections: Section) -> list[str]:
        """The open questions of these sections, and what must be put right in their phase."""
        found = self.evaluation
        stops = [rule.says for rule in found.rules("stop") if then(rule).stop == sections[0].phase]
        return [question.text for section in sections for question in found.needed_in(section)] + stops

    @cached_property
    def waits_for(self) -> list[str]:
        """What keeps the risks or the plan from being proposed."""
        if not self.needs_plan:
            return []
        return self.holds_up(Section.CLASSIFICATION, Section.READINESS) + self.holds_up(Section.PLAN)

    @cached_property
    def risks(self) -> dict[str, ProposedRisk]:
        """Without those that a rule suggests only for other answers than these."""
        if not self.needs_plan or self.holds_up(Section.CLASSIFICATION, Section.READINESS):
            return {}
        suggested = {"", *(rule.key for rule in self.evaluation.rules("hazard"))}
        return {key: risk for key, risk in self.source.risks.items() if risk["suggestion"] in suggested}

    @cached_property
    def stricter(self) -> planning.Choices:
        """The source's limits and levels that need no reason. So none is looser than the recommended one."""

        def stands(**choice: Any) -> bool:
            with suppress(InputError):
                return not planning.adopt(self.evaluation, primary=None, **{"limits": {}} | choice)[
                    "overrides"
                ]
            return False

        limits = {key: limit for key, limit in self.source.limits.items() if stands(limits={key: limit})}
        stress = {key: level for key, level in self.source.stress.items() if stands(stress={key: level})}
        return planning.Choices(primary=None, limits=limits, stress=stress)

    @cached_property
    def plan(self) -> PlanContent | None:
        if self.needs_plan and not self.waits_for and not self.has_results:
            # A metric with no suggested limit leaves the figure to the team, on the plan's own page.
            with suppress(InputError):
                return planning.adopt(self.evaluation, **self.stricter)
        return None

    @cached_property
    def digest(self) -> str:
        """Names what was shown. A change of answer alters it only if something else then changes too."""
        found, plan = self.classification, self.plan
        shown = [
            {question.key: self.proposed.get(question.key) for question in self.questions},
            [found.risk, found.basis, found.applies_from, [duty["title"] for duty in found.duties]],
            [self.asks_for_people and self.source.people, self.risks],
            plan and [_demands(plan), [each["words"] for each in plan["stress"]]],
            plan and [plan.get("accuracy"), [each["key"] for each in plan["attributes"] if each["has_data"]]],
        ]
        return canonical.digest("content", shown)

    @cached_property
    def weighty(self) -> dict[str, list[str]]:
        """The proposed answers that a person must see, each with the unticked options that make it so.

        They are words and figures, the grounds of the class, and any answer in whose place another could
        give a graver class or other limits.
        """
        found = self.evaluation
        cited = {key for rule in level_of(found)[1] for key in found.truth(rule.key).questions}
        weighty = {}
        for question in (each for each in self.questions if self.is_proposed(each.key)):
            key = question.key
            others = _others(found, question)
            decisive = [label for label, other in others if self._asks_more(_with(found, {key: other}))]
            is_use = key in cited and question.type == "multi" and found.given[key]
            if decisive or is_use or question.type in ("text", "number", "date"):
                weighty[key] = [label for label in decisive if label]
        return weighty

    def _asks_more(self, other: Evaluation) -> bool:
        """Whether those answers give a graver class or an open one or, in the same class, other limits."""
        now, instead = self.classification.risk, level_of(other)[0]
        if instead == now:
            return self.needs_plan and _demands(planning.recommend(other)) != self._recommended
        if "undetermined" in (now, instead):
            return instead != "out_of_scope"
        return _CLASSES.index(instead) > _CLASSES.index(now)

    @cached_property
    def _recommended(self) -> dict[str, float]:
        return _demands(planning.recommend(self.evaluation))


def _demands(plan: PlanContent) -> dict[str, float]:
    return {metric["key"]: metric["limit"] for metric in plan["metrics"] if metric["limit"] is not None}


def _others(found: Evaluation, question: Question) -> Iterator[tuple[str, Any]]:
    """Each answer that is one click away, with the option's label if that click adds a tick."""
    value = found.given[question.key]
    if question.type == "boolean":
        yield "", not value
    for option, label in found.book.options(question).items():
        if question.type == "choice":
            yield "", option
        elif option in value:
            yield "", [each for each in value if each != option]
        else:
            yield label, [*value, option]
