from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from datetime import UTC, date, datetime
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

from fairbridge.core import loading, planning
from fairbridge.core.answers import parse_answers
from fairbridge.core.classification import DISCLAIMER, classify
from fairbridge.core.evaluation import Evaluation
from fairbridge.core.rulebook import Rulebook
from fairbridge.core.schema import KINDS, Question, Section
from fbd_engine.core.errors import InputError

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


def describe(book: Rulebook, question: Question) -> dict[str, Any]:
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
class Advice:
    evaluation: Evaluation

    def to_dict(self) -> dict[str, Any]:
        evaluation, book = self.evaluation, self.evaluation.book
        asked = evaluation.needed_in(Section.CLASSIFICATION) + evaluation.needed_in(Section.PLAN)
        return {
            "format": 1,
            "as_of": evaluation.as_of.isoformat(),
            "packs": book.versions,
            "classification": asdict(classify(evaluation)),
            "plan": planning.recommend(evaluation),
            "stops": [evaluation.why(rule) for rule in evaluation.rules("stop")],
            "next_questions": [describe(book, question) for question in asked],
            "ignored_answers": [
                key
                for key, value in evaluation.given.items()
                if value is not None and key not in evaluation.counted
            ],
            "trace": [evaluation.why(rule) for rule in evaluation.rules(*KINDS)],
            "disclaimer": DISCLAIMER,
        }

    def __str__(self) -> str:
        advice, found = self.to_dict(), classify(self.evaluation)
        plan = advice["plan"]
        fria = {True: "required", False: "not required", None: "undetermined"}[found.fria_required]
        summary = [
            f"Class         {found.label}",
            f"Basis         {', '.join(found.basis) or '-'}",
            f"Role          {', '.join(found.roles) or '-'}",
            f"Applies from  {found.applies_from or '-'}" + " (not yet in force)" * (found.in_force is False),
            f"FRIA          {fria}",
        ]
        parts = {
            "Why": [_cited(why) for why in found.reasons],
            "Duties": [_cited(duty["why"] | {"says": duty["title"]}) for duty in found.duties],
            "Sensitive attributes": [_attribute(each) for each in plan["attributes"]],
            "Metrics": [_metric(each) for each in plan["metrics"]],
            "Mitigations": [_mitigation(each) for each in plan["mitigations"]],
            "Checks on the labels": [each["title"] for each in plan["checks"]],
            "Stress scenarios that must hold": [each["words"] for each in plan["stress"]],
            "Tasks": [_cited(each["why"] | {"says": each["title"]}) for each in plan["tasks"]],
            "Must be put right": [_cited(why) for why in advice["stops"]],
            "Warnings": [_cited(why) for why in found.warnings + plan["warnings"]],
            "Not counted, because the question does not apply or follows an unanswered one": advice[
                "ignored_answers"
            ],
            "Still to answer": [f"{each['key']}: {each['text']}" for each in advice["next_questions"]],
        }
        blocks = [
            "\n".join([title, *(f"  - {line}" for line in lines)]) for title, lines in parts.items() if lines
        ]
        return "\n\n".join(["\n".join(summary), *blocks, DISCLAIMER])

    def _repr_html_(self) -> str:
        return f'<pre style="white-space: pre-wrap">{escape(str(self))}</pre>'


def _cited(why: dict[str, Any]) -> str:
    note = CERTAINTY_NOTES.get(why["certainty"])
    return f"{why['says']} ({why['source']}{f'; {note}' if note else ''})"


def _attribute(attribute: dict[str, Any]) -> str:
    flags = ["special category"] if attribute["special_category"] else []
    if attribute["has_data"] is False:
        flags.append("no data: a gap")
    # A ground is as certain as the best of the rules that name it.
    marks = {why["certainty"] for why in attribute["reasons"]}
    if "enacted" not in marks:
        flags += [note for mark, note in CERTAINTY_NOTES.items() if mark in marks][:1]
    return attribute["label"] + (f" ({'; '.join(flags)})" if flags else "")


def _mitigation(method: dict[str, Any]) -> str:
    return _cited(method["reasons"][0] | {"says": f"{method['label']}: {STANCES[method['stance']].lower()}"})


def _metric(metric: dict[str, Any]) -> str:
    bound = "at least" if metric["at_least"] else "at most"
    limit = "reported only" if metric["limit"] is None else f"{bound} {metric['limit']:g}"
    note = "" if metric["limit"] is None else f". {metric['limit_note']}"
    return f"{metric['label']} ({metric['key']}): {metric['role']}, {limit}{note}"


def advise(
    answers: Mapping[str, Any] | None = None,
    *,
    as_of: date | str | None = None,
    packs: Iterable[str | PathLike[str]] | PathLike[str] = (),
) -> Advice:
    """The AI Act class, duties and fairness plan that follow from ``answers``.

    ``answers`` maps question keys to values; a missing key or None is unknown, never "no".
    ``as_of`` is the day whose law applies (default: today). ``packs`` are further rule-pack files.
    """
    if answers is not None and not isinstance(answers, Mapping):
        raise InputError("The answers must be a mapping from question key to value.")
    day = _day(as_of)
    book = loading.load(
        [Path(packs)] if isinstance(packs, str | PathLike) else [Path(path) for path in packs]
    )
    return Advice(Evaluation(book, parse_answers(book, answers or {}), as_of=day))


def _day(as_of: date | str | None) -> date:
    if as_of is None:
        return datetime.now(UTC).date()
    try:
        return date.fromisoformat(str(as_of)[:10] if isinstance(as_of, date) else str(as_of))
    except ValueError:
        raise InputError(f"“{as_of}” is not a date. Write it as 2026-12-31.") from None
