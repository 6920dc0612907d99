from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from datetime import UTC, date, datetime
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

from fairbridge.core import loading, planning
from fairbridge.core.answers import parse_answers, refuse_future
from fairbridge.core.classification import DISCLAIMER, Classification, classify
from fairbridge.core.evaluation import Evaluation
from fairbridge.core.results import (
    Attribute,
    Duty,
    OpenQuestion,
    PackVersion,
    PlanContent,
    PlannedMetric,
    PlannedMitigation,
    Why,
)
from fairbridge.core.rulebook import Rulebook
from fairbridge.core.schema import KINDS, Question, Section
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.metrics import METRICS

CERTAINTY_NOTES = {
    "amendment": "2026 amendment, not checked against the Official Journal",
    "draft_guidance": "draft guidance",
    "secondary": "from secondary sources",
    "unconfirmed": "unconfirmed",
    "derived": "derived, not law",
}
STANCES = {
    "recommend": "Recommended",
    "allow": "Allowed",
    "sign_off": "Needs legal sign-off",
    "block": "Not allowed",
}


def limit_in_words(key: str, limit: float) -> str:
    metric = METRICS[key]
    by_comparison = {
        "ratio": _("at least {percent:g}% of the highest group's figure"),
        "multiple": _("at most {limit:g} times as often"),
    }
    by_unit = {
        "points": _("a gap of at most {percent:g} percentage points"),
        "percent": _("at most {percent:g}%"),
        "deviations": _("a gap of at most {limit:g} standard deviations"),
        "own": _("a gap of at most {limit:g}"),
    }
    return by_comparison.get(metric.comparison, by_unit[metric.unit]).format(limit=limit, percent=limit * 100)


def describe(book: Rulebook, question: Question) -> OpenQuestion:
    page = book.page_of[question.key]
    return {
        "key": question.key,
        "section": str(page.section),
        "text": question.text,
        "hint": question.hint,
        "type": question.type,
        "options": book.options(question),
        "why": page.why,
        "source": page.source,
    }


@dataclass(frozen=True)
class Conclusions:
    """All that follows from some answers. Its fields are those of ``fbd advise --json``."""

    format: int
    as_of: str
    packs: list[PackVersion]
    classification: Classification
    plan: PlanContent
    #: What must be put right before a gate opens.
    stops: list[Why]
    next_questions: list[OpenQuestion]
    #: The keys of answers to questions that do not apply, or that follow an unanswered one.
    ignored_answers: list[str]
    trace: list[Why]
    disclaimer: str


@dataclass(frozen=True)
class Advice:
    evaluation: Evaluation

    def conclusions(self) -> Conclusions:
        evaluation, book = self.evaluation, self.evaluation.book
        asked = evaluation.needed_in(Section.CLASSIFICATION) + evaluation.needed_in(Section.PLAN)
        answered = [key for key, value in evaluation.given.items() if value is not None]
        return Conclusions(
            format=1,
            as_of=evaluation.as_of.isoformat(),
            packs=book.versions,
            classification=classify(evaluation),
            plan=planning.recommend(evaluation),
            stops=[evaluation.why(rule) for rule in evaluation.rules("stop")],
            next_questions=[describe(book, question) for question in asked],
            ignored_answers=[key for key in answered if key not in evaluation.counted],
            trace=[evaluation.why(rule) for rule in evaluation.rules(*KINDS)],
            disclaimer=DISCLAIMER,
        )

    def to_dict(self) -> dict[str, Any]:
        return asdict(self.conclusions())

    def __str__(self) -> str:
        advice = self.conclusions()
        classification, plan = advice.classification, advice.plan
        fria = {True: "required", False: "not required", None: "possibly required"}[
            classification.fria_required
        ]
        applies_from = classification.applies_from or "-"
        if classification.in_force is False:
            applies_from += " (not yet in force)"
        summary = [
            f"Class         {classification.label}",
            f"Legal basis   {', '.join(classification.basis) or '-'}",
            f"Your role     {', '.join(classification.roles) or '-'}",
            f"Applies from  {applies_from}",
            f"An assessment of its impact on fundamental rights is {fria}.",
        ]
        parts = {
            "Why": [_cited(why) for why in classification.reasons],
            "What you must do": [_duty(duty) for duty in classification.duties],
            "Groups to compare, by": [_attribute(attribute) for attribute in plan["attributes"]],
            "What to test" if plan["complete"] else "What to test, though open questions can change this": [
                _metric(metric) for metric in plan["metrics"]
            ],
            "What to try if a limit is missed": [_mitigation(method) for method in plan["mitigations"]],
            "Checks on how the right answers were decided": [check["title"] for check in plan["checks"]],
            "Flaws in the data that it must withstand": [scenario["words"] for scenario in plan["stress"]],
            "Tasks for your team": [_cited(task["why"] | {"says": task["title"]}) for task in plan["tasks"]],
            "Must be put right": [_cited(why) for why in advice.stops],
            "What to keep in mind": [_cited(why) for why in classification.warnings + plan["warnings"]],
            "Not counted, because the question does not apply or follows an unanswered one": (
                advice.ignored_answers
            ),
            "Still to answer": [f"{asked['key']}: {asked['text']}" for asked in advice.next_questions],
        }
        blocks = [
            "\n".join([title, *(f"  - {line}" for line in lines)]) for title, lines in parts.items() if lines
        ]
        return "\n\n".join(["\n".join(summary), *blocks, DISCLAIMER])

    def _repr_html_(self) -> str:
        return f'<pre style="white-space: pre-wrap">{escape(str(self))}</pre>'


def _cited(why: Why) -> str:
    note = CERTAINTY_NOTES.get(why["certainty"])
    return f"{why['says']} ({why['source']}{f'; {note}' if note else ''})"


def _duty(duty: Duty) -> str:
    starts = f"From {duty['applies_from']}" if duty["applies_from"] else "No fixed date"
    return f"{_cited(duty['why'] | {'says': duty['title']})}. {starts}."


def _attribute(attribute: Attribute) -> str:
    flags = ["special category"] if attribute["special_category"] else []
    if attribute["has_data"] is False:
        flags.append("no data, so it cannot be tested")
    # A ground is as certain as the best of the rules that name it.
    marks = {why["certainty"] for why in attribute["reasons"]}
    if "enacted" not in marks:
        flags += [note for mark, note in CERTAINTY_NOTES.items() if mark in marks][:1]
    return attribute["label"] + (f" ({'; '.join(flags)})" if flags else "")


def _mitigation(method: PlannedMitigation) -> str:
    return _cited(method["reasons"][0] | {"says": f"{method['label']}: {STANCES[method['stance']].lower()}"})


def _metric(metric: PlannedMetric) -> str:
    named = f"{metric['label']} ({metric['key']}{', primary' if metric['role'] == 'primary' else ''})"
    if metric["limit"] is None:
        return f"{named}: shown, with no limit. {metric['means']}"
    limit = limit_in_words(metric["key"], metric["limit"])
    return f"{named}: {limit}. {metric['means']} {metric['limit_note']}"


def advise(
    answers: Mapping[str, Any] | None = None,
    *,
    as_of: date | str | None = None,
    packs: Iterable[str | PathLike[str]] | PathLike[str] = (),
) -> Advice:
    """The AI Act class, duties and fairness plan that follow from ``answers``.

    An answer that is missing is unknown, never "no". So the class is ``undetermined`` until the answers
    settle it, and ``next_questions`` says what to answer next. It is guidance, not legal advice.

    Args:
        answers: Question key to value: a boolean, an option's key, a list of them, a date, a number or text.
            None is "not known yet". ``fbd advise --questions`` lists the questions and their options.
        as_of: The day whose law applies, as a date or as ``2026-12-31``. The default is today.
        packs: The files of your organisation's own rule packs, which are read after the built-in ones.

    Returns:
        The advice. Print it, or call ``to_dict()`` for the JSON of ``fbd advise --json``.

    Raises:
        ValueError: A question, an answer, the date or a pack is wrong. The message names it, and the fix.

    Example:
        >>> from fairbridge.core import advise
        >>> advice = advise(as_of="2026-12-31").to_dict()
        >>> advice["classification"]["risk"]
        'undetermined'
        >>> "is_ai" in [question["key"] for question in advice["next_questions"]]
        True
        >>> advise({"is_ai": False}, as_of="2026-12-31").to_dict()["classification"]["risk"]
        'out_of_scope'
    """
    if answers is not None and not isinstance(answers, Mapping):
        raise InputError("The answers must be a mapping from question key to value.")
    day = _day(as_of)
    book = loading.load(
        [Path(packs)] if isinstance(packs, str | PathLike) else [Path(path) for path in packs]
    )
    evaluation = Evaluation(book, parse_answers(book, answers or {}), as_of=day)
    refuse_future(book, evaluation.counted, max(day, _day(None)))
    return Advice(evaluation)


def _day(as_of: date | str | None) -> date:
    if as_of is None:
        return datetime.now(UTC).date()
    try:
        return date.fromisoformat(str(as_of)[:10] if isinstance(as_of, date) else str(as_of))
    except ValueError:
        raise InputError(f"“{as_of}” is not a date. Write it as 2026-12-31.") from None
