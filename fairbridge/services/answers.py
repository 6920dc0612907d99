from collections.abc import Mapping
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from fairbridge import selectors
from fairbridge.core import differences
from fairbridge.core.answers import in_words, is_left_to_supplier, parse_answers, refuse_future, shown_answer
from fairbridge.core.results import (
    AnswersPreview,
)
from fairbridge.core.rulebook import Rulebook
from fairbridge.core.wording import shown
from fairbridge.models import Answer
from fbd_engine import gates, progress
from fbd_engine.core.errors import InputError
from fbd_engine.core.text import clean_text
from fbd_engine.models import Cycle, Project, User
from fbd_engine.services import ledger


def revisions(cycle: Cycle, given: Mapping[str, Any], rationale: str | None = None) -> list[Answer]:
    """The unsaved answers that differ from those on record. A ``rationale`` of None keeps each one's own."""
    book, existing = selectors.evaluation(cycle).book, selectors.answers(cycle)
    if not given:
        raise InputError(_("Give at least one answer."))
    note = None if rationale is None else clean_text(rationale, "rationale", required=False)
    revised = []
    for key, value in parse_answers(book, given).items():
        refuse_future(book, {key: value}, timezone.localdate())
        old = existing.get(key)
        asks = is_left_to_supplier(book, book.questions[key], given[key]) or None
        if old is None or (old.value, old.ask_supplier) != (value, asks) or note not in (None, old.rationale):
            kept = old.rationale if old else ""
            revised.append(
                Answer(key=key, value=value, ask_supplier=asks, rationale=kept if note is None else note)
            )
    return revised


def _within_reach(cycle: Cycle, given: Mapping[str, Any], rationale: str | None) -> list[Answer]:
    revised, book = revisions(cycle, given, rationale), selectors.evaluation(cycle).book
    for phase in dict.fromkeys(book.page_of[key].section.phase for key in given):
        progress.require_reached(cycle, phase)
    return revised


def _in_words(book: Rulebook, answer: Answer) -> str:
    return (
        gettext_noop("Ask the supplier") if answer.ask_supplier else in_words(book, answer.key, answer.value)
    )


def save_answers(
    project: Project, *, actor: User, answers: Mapping[str, Any], rationale: str | None = None
) -> None:
    with ledger.writing(project, actor=actor) as cycle:
        record(cycle, actor, _within_reach(cycle, answers, rationale))


def record(
    cycle: Cycle, actor: User, revised: list[Answer], origins: Mapping[str, tuple[str, str]] | None = None
) -> None:
    """A step of a service that holds the lock. ``origins`` says what proposed an answer, if anything did."""
    before = selectors.evaluation(cycle)
    for answer in revised:
        action, data = (
            "answer.given",
            {
                "question": before.book.questions[answer.key].text,
                "answer": _in_words(before.book, answer),
                "reason": answer.rationale,
                "phase": before.book.page_of[answer.key].section.phase,
            },
        )
        if answer.key in before.given and before.given[answer.key] != answer.value:
            action, data["before"] = (
                "answer.changed",
                in_words(before.book, answer.key, before.given[answer.key]),
            )
        elif origins and answer.key in origins:
            kind, data["title"] = origins[answer.key]
            action = f"answer.from_{kind}"
        ledger.log(cycle, actor, action, answer, subject=None, **data)


def preview(cycle: Cycle, answers: Mapping[str, Any], rationale: str | None = None) -> AnswersPreview:
    """What saving these answers would change, and which approvals would lapse. Nothing is written."""
    before, revised = selectors.evaluation(cycle), _within_reach(cycle, answers, rationale)
    book = before.book
    after = selectors.evaluate(cycle, book, before.as_of, {each.key: each.value for each in revised})
    left = {question.key for question in selectors.left_to_supplier(cycle)}
    # A gate's evidence holds its phase's counted answers and those left to the supplier, and only those.
    touched = [
        book.page_of[each.key].section.phase
        for each in revised
        if before.counted.get(each.key) != after.counted.get(each.key)
        or (each.key in left) != bool(each.ask_supplier)
    ]
    return {
        "answers": [
            {
                "question": shown(book.questions[each.key].text),
                "before": shown_answer(book, each.key, before.counted[each.key]),
                "after": _("Ask the supplier")
                if each.ask_supplier
                else shown_answer(book, each.key, each.value),
            }
            for each in revised
            if each.key in before.counted and before.counted[each.key] != each.value
        ],
        "effects": differences.between_conclusions(before, after),
        "lapsing": gates.approvals_from(cycle, min(touched, key=lambda phase: phase.number))
        if touched
        else [],
    }
