"""Answers as they are stored, and as they are shown. None always means "not known yet"."""

import math
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from difflib import get_close_matches
from typing import Any

from fairbridge.core.rulebook import Rulebook
from fairbridge.core.schema import Question
from fairbridge.core.wording import shown
from fbd_engine.core.errors import InputError
from fbd_engine.core.formats import figure
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop as N_
from fbd_engine.core.text import clean_text, quoted, semicolons

#: Leaves a question to the supplier. To the rules it is unknown.
ASK_SUPPLIER = "ask_supplier"
_YES_NO = {"yes": True, "true": True, "no": False, "false": False}


def parse_answers(book: Rulebook, given: Mapping[str, Any]) -> dict[str, Any]:
    for key in given:
        if key not in book.questions:
            close = get_close_matches(str(key), book.questions, n=1)
            fix = (
                _("Did you mean “{key}”?").format(key=close[0])
                if close
                else _("“fbd advise --questions” lists them all.")
            )
            raise InputError(_("There is no question “{key}”.").format(key=key) + " " + fix)
    return {key: _parse(book, book.questions[key], value) for key, value in given.items()}


def is_left_to_supplier(book: Rulebook, question: Question, value: Any) -> bool:
    return value == ASK_SUPPLIER and ASK_SUPPLIER not in book.options(question)


def refuse_future(book: Rulebook, parsed: Mapping[str, Any], today: date) -> None:
    """Raises for a date of something that is said to have happened, if it lies after ``today``."""
    for key, value in parsed.items():
        question = book.questions[key]
        if question.past and value and date.fromisoformat(value) > today:
            raise InputError(
                _(
                    "The answer to “{key}” must be a day that has come, and {day} is after {today}."
                    " Correct it or, if this has not happened yet, change the answer which says "
                    "that it has."
                ).format(key=key, day=value, today=today),
                field=key,
            )


def _parse(book: Rulebook, question: Question, value: Any) -> Any:
    if value is None:
        return None
    options = list(book.options(question))
    word = value.strip().lower() if isinstance(value, str) else None
    if is_left_to_supplier(book, question, value):
        if question.supplier:
            return None
        raise InputError(
            _("“{key}” is not a question for the supplier.").format(key=question.key), field=question.key
        )
    match question.type:
        case "text":
            if isinstance(value, str):
                return clean_text(value, question.key, required=False) or None
            problem = _("The answer to “{key}” must be text, not {value}.")
        case "boolean":
            if isinstance(value, bool) or word in _YES_NO:
                return _YES_NO[str(value).strip().lower()]
            problem = _("The answer to “{key}” must be yes or no, not {value}.")
        case "choice":
            if word in options:
                return word
            problem = _("The answer to “{key}” must be {one_of}, not {value}.")
        case "multi":
            ticked = [value] if isinstance(value, str) else value
            if isinstance(ticked, list | tuple | set):
                words = {str(each).strip().lower() for each in ticked}
                if words <= set(options):
                    return [option for option in options if option in words]
            problem = _(
                "The answer to “{key}” must be a list, which may be empty, of {options}, not {value}."
            )
        case "date":
            with suppress(ValueError):
                return date.fromisoformat(str(value).strip()).isoformat()
            problem = _("The answer to “{key}” must be a date such as 2026-03-31, not {value}.")
        case "number":
            if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e15:
                return value if math.isfinite(value) else None
            problem = _("The answer to “{key}” must be a number, not {value}.")
    named = {"options": quoted(options, most=40), "one_of": quoted(options, most=40, joiner="or")}
    raise InputError(problem.format(key=question.key, value=repr(value), **named), field=question.key)


def as_proposed(book: Rulebook, text: str) -> str:
    """A form offers a pack's proposal in the reader's language. Left as it is, it is kept in the pack's."""
    return next((each for each in sorted(book.proposed) if shown(each) == text), text)


def shown_proposal(book: Rulebook, text: str) -> str:
    """What a pack proposed is translated, and the team's own words are not."""
    return shown(text) if text in book.proposed else text


def shown_answer(book: Rulebook, key: str, value: Any) -> str:
    """In the reader's language. What a person typed stays as it is."""
    options = book.options(book.questions[key])
    if isinstance(value, list) and value:
        return semicolons(shown(options[each]) for each in value)
    if isinstance(value, float) and not value.is_integer():
        return figure(value)
    words = in_words(book, key, value)
    is_typed = isinstance(value, str) and value not in options and value not in book.proposed
    return words if is_typed else shown(words)


def in_words(book: Rulebook, key: str, value: Any) -> str:
    """In English, for plans and events."""
    if value is None:
        return N_("Not known yet")
    if isinstance(value, bool):
        return N_("Yes") if value else N_("No")
    options = book.options(book.questions[key])
    if isinstance(value, list):
        return "; ".join(options[each] for each in value) or N_("None of these")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return options.get(value, str(value))
