"""A cycle's rules, answers and registers as they now stand."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import Any, TypeVar

from django.conf import settings
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from fairbridge.core import accuracy, installed, loading, planning, wording
from fairbridge.core.answers import in_words, parse_answers, refuse_future, shown_proposal
from fairbridge.core.classification import Classification, classify, then
from fairbridge.core.duties import TrackedDuty, tracked
from fairbridge.core.evaluation import Evaluation
from fairbridge.core.results import (
    PlanContent,
    SuggestedRisk,
    Task,
)
from fairbridge.core.rulebook import Rulebook
from fairbridge.core.rulings import rulings as rulings_of
from fairbridge.core.schema import Page, Question, Rule, Section
from fairbridge.core.wording import pack_words, shown
from fairbridge.models import Answer, Entry, PackPin, Plan, Risk, Stakeholder, TaskUpdate
from fbd_engine import wiring
from fbd_engine.core import canonical
from fbd_engine.core.errors import InputError
from fbd_engine.core.messages import Message, message, verbatim
from fbd_engine.core.requirements import Rulings
from fbd_engine.core.text import semicolons
from fbd_engine.models import Cycle
from fbd_engine.models.projects import per_cycle
from fbd_engine.selectors import latest, records

Line = TypeVar("Line", bound=Entry)
wording.follow(lambda: installed.translations(settings.DATA_DIR))


def installed_rules() -> Rulebook:
    """The built-in packs and the organisation's own, as they are on disk now."""
    return loading.load(installed.files(settings.DATA_DIR))


@lru_cache(maxsize=32)
def _pinned(pin_id: object) -> tuple[PackPin, str, Rulebook]:
    """A pin is large and never changes, so each process reads and hashes it once."""
    pin = PackPin.objects.get(pk=str(pin_id))
    return pin, pin.digest, pin.rulebook()


@per_cycle
def pinned(cycle: Cycle) -> tuple[PackPin, str, Rulebook]:
    """The cycle's pin, its digest and its rules."""
    return _pinned(PackPin.objects.filter(cycle=cycle).values_list("pk", flat=True).last())


@per_cycle
def answers(cycle: Cycle) -> dict[str, Answer]:
    return {answer.key: answer for answer in records(cycle, Answer)}


def organisation_answers() -> dict[str, str]:
    """The readiness answers that the organisation gave once. None counts until a project confirms it."""
    given: dict[str, str] = import_string(wiring.ORGANISATION_ANSWERS)()
    return given


@per_cycle
def answers_before(cycle: Cycle, seq: int) -> dict[str, Answer]:
    """As they stood before that event."""
    if all(answer.seq < seq for answer in answers(cycle).values()):
        return answers(cycle)
    return {answer.key: answer for answer in records(cycle, Answer) if answer.seq < seq}


def evaluate(
    cycle: Cycle, book: Rulebook, as_of: date, changes: Mapping[str, Any] | None = None
) -> Evaluation:
    given = accepted(book, answers(cycle)) | dict(changes or {})
    return Evaluation(book, given, as_of=as_of, observed=import_string(wiring.OBSERVER)(cycle))


def evaluation_behind(plan: Plan) -> Evaluation:
    """The rules and answers as they stood when the plan was adopted."""
    earlier = {"cycle": plan.cycle_id, "seq__lt": plan.seq}
    pin, _, book = _pinned(PackPin.objects.filter(**earlier).values_list("pk", flat=True).last())
    given = accepted(book, {answer.key: answer for answer in Answer.objects.filter(**earlier)})
    return Evaluation(book, given, as_of=pin.as_of)


def accepted(book: Rulebook, saved: Mapping[str, Answer]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for key, answer in saved.items():
        # An answer that a newer pack no longer accepts is asked again.
        if key in book.questions:
            with suppress(InputError):
                parsed = parse_answers(book, {key: answer.value})
                refuse_future(book, parsed, timezone.localdate(answer.created))
                given |= parsed
    return given


@per_cycle
def evaluation(cycle: Cycle) -> Evaluation:
    pin, _, book = pinned(cycle)
    return evaluate(cycle, book, pin.as_of)


@per_cycle
def classification(cycle: Cycle) -> Classification:
    return classify(evaluation(cycle))


def is_buyer(cycle: Cycle) -> bool:
    """Whether the team is known to use a system that someone else provides."""
    found = evaluation(cycle)
    return "buyer" in found.book.rules and found.truth("buyer").value is True


@per_cycle
def rulings(cycle: Cycle) -> Rulings:
    return rulings_of(evaluation(cycle))


def builds_it(cycle: Cycle) -> bool:
    """Whether the team is the system's provider and nothing else, so that there is no supplier to ask."""
    return classification(cycle).roles == ["provider"]


def left_to_supplier(cycle: Cycle) -> list[Question]:
    """The questions that still matter, and whose answer is “Ask the supplier”."""
    left = {key for key, answer in answers(cycle).items() if answer.ask_supplier}
    if not left:
        return []
    found = evaluation(cycle)
    open_keys = found.optional.union(each.key for each in found.needed)
    return [each for key, each in found.book.questions.items() if each.supplier and key in left & open_keys]


def answer_in_full(cycle: Cycle, key: str, noted_before: int | None = None) -> tuple[str, str]:
    """A question and its answer, readable away from the page on which it was asked.

    With ``noted_before``, the note is the one that this answer had before that event.
    """
    question, answer = stored_answer(cycle, key, noted_before)
    return str(question), str(answer)


def answer_in_brief(cycle: Cycle, key: str, noted_before: int | None = None) -> tuple[str, str]:
    """The same, with “None of these” on one line."""
    question, answer = answer_in_full(cycle, key, noted_before)
    found = evaluation(cycle)
    if found.counted[key] != []:
        return question, answer
    options = found.book.options(found.book.questions[key]).values()
    notes = answer.split("\n")[len(options) :]
    none = _("None of these: {options}.").format(options=semicolons(map(shown, options)))
    return question, "\n".join([none, *notes])


def stored_answer(cycle: Cycle, key: str, noted_before: int | None = None) -> tuple[Message, Message]:
    """The same for a manifest. Questions and options are in the words of their pinned pack."""
    book, value = evaluation(cycle).book, evaluation(cycle).counted[key]
    question, page = book.questions[key], book.page_of[key]
    options = book.options(question)
    if isinstance(value, bool):
        lines = [message("evidence.yes") if value else message("evidence.no")]
    elif value == []:
        lines = [message("evidence.not_ticked", option=pack_words(each)) for each in options.values()]
    elif isinstance(value, list):
        lines = [message("evidence.ticked", options=[pack_words(options[each]) for each in value])]
    elif value in options or value in book.proposed:
        lines = [pack_words(in_words(book, key, value))]
    else:
        lines = [verbatim(in_words(book, key, value))]
    now = answers(cycle)[key]
    then = answers_before(cycle, noted_before).get(key, now) if noted_before else now
    if note := (then if then.value == now.value else now).rationale:
        lines.append(message("evidence.note", note=note))
    text = pack_words(question.text)
    if page.section == Section.FINDINGS:
        text = message("evidence.on_topic", topic=pack_words(page.title), question=text)
    return text, lines[0] if len(lines) == 1 else message("evidence.lines", lines=lines)


def next_page(cycle: Cycle, section: Section, *, skip_unknown: bool) -> Page | None:
    """The first page with a question to answer, optionally passing over those marked "not known yet"."""
    found = evaluation(cycle)
    passed = found.given.keys() if skip_unknown else {each.key for each in left_to_supplier(cycle)}
    waiting = [each for each in found.needed_in(section) if each.key not in passed]
    return found.book.page_of[waiting[0].key] if waiting else None


@per_cycle
def lines(cycle: Cycle, kind: type[Line]) -> list[Line]:
    """The latest revision of each line of a register, withdrawn ones included."""
    return list({line.key: line for line in records(cycle, kind)}.values())


@per_cycle
def risks(cycle: Cycle) -> list[Risk]:
    return [risk for risk in lines(cycle, Risk) if not risk.withdrawn]


@per_cycle
def stakeholders(cycle: Cycle) -> list[Stakeholder]:
    return [each for each in lines(cycle, Stakeholder) if not each.withdrawn]


def shown_entry(cycle: Cycle, text: str) -> str:
    """A register's text for its reader: a pack's proposal is translated, and the team's own words are not."""
    return shown_proposal(pinned(cycle)[2], text)


def stored_entry(cycle: Cycle, text: str) -> Message | str:
    """The same for a manifest."""
    return pack_words(text) if text in pinned(cycle)[2].proposed else text


@per_cycle
def suggested_risks(cycle: Cycle) -> list[SuggestedRisk]:
    """The risks that follow from the answers, and that the register has never taken up."""
    found, taken = evaluation(cycle), {risk.suggestion for risk in lines(cycle, Risk)}
    return [
        SuggestedRisk(
            title=hazard.title,
            bias_source=hazard.bias_source,
            right=hazard.right,
            measure=hazard.measure,
            suggestion=rule.key,
            why=found.why(rule),
        )
        for rule in found.rules("hazard")
        if (hazard := then(rule).hazard) and not taken & {rule.key, *rule.replaces}
    ]


@per_cycle
def latest_plan(cycle: Cycle) -> Plan | None:
    return latest(cycle, Plan)


@per_cycle
def recommendation(cycle: Cycle) -> PlanContent:
    return planning.recommend(evaluation(cycle))


def _plan_rules(found: Evaluation) -> list[Rule]:
    rules = found.rules("ground", "primary", "supporting", "limit", "mitigation", "stress", "task")
    return rules + [rule for rule in found.rules("warning") if then(rule).warning == "plan"]


def cited_by_plan(found: Evaluation) -> set[str]:
    cited = {key for rule in _plan_rules(found) for key in found.truth(rule.key).questions}
    cited.update(key for key in accuracy.QUESTIONS if key in found.counted)
    return cited | {planning.GROUNDS_WITH_DATA}


@per_cycle
def plan_basis(cycle: Cycle) -> str:
    """The packs, the rules that make the plan and the answers they cite. Other answers may change."""
    found = evaluation(cycle)
    rules, cited = _plan_rules(found), cited_by_plan(found)
    packs = [pack["digest"] for pack in found.book.versions]
    return canonical.digest(
        "content", [packs, sorted(rule.key for rule in rules), {key: found.counted.get(key) for key in cited}]
    )


def current_plan(cycle: Cycle) -> Plan | None:
    plan = latest_plan(cycle)
    return plan if plan and plan.basis == plan_basis(cycle) else None


@per_cycle
def duties(cycle: Cycle) -> list[TrackedDuty]:
    return tracked(evaluation(cycle))


def measures(cycle: Cycle) -> list[Task]:
    """The plan's tasks, without those that are tracked as duties."""
    plan, keys = latest_plan(cycle), {duty["key"] for duty in duties(cycle)}
    return [task for task in plan.content["tasks"] if task["key"] not in keys] if plan else []


@per_cycle
def task_updates(cycle: Cycle) -> dict[str, TaskUpdate]:
    return {update.key: update for update in records(cycle, TaskUpdate)}


def tasks_to_confirm(cycle: Cycle) -> dict[str, TaskUpdate]:
    """Where the duties and measures stood in earlier cycles, for those that have no status in this one."""
    if cycle.number == 1:
        return {}
    wanted = {task["key"] for task in (*duties(cycle), *measures(cycle))} - task_updates(cycle).keys()
    earlier = TaskUpdate.objects.filter(cycle__project=cycle.project, cycle__number__lt=cycle.number)
    return {update.key: update for update in earlier.filter(key__in=wanted)}
