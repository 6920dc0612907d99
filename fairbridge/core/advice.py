from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from datetime import UTC, date, datetime
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

from fairbridge.core import loading, planning, wording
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
from fairbridge.core.wording import shown
from fbd_engine.core.errors import InputError
from fbd_engine.core.formats import figure
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop as N_
from fbd_engine.core.language import pgettext
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import labelled, semicolons

CERTAINTY_NOTES = {
    "amendment": N_("2026 amendment, not checked against the Official Journal"),
    "draft_guidance": N_("draft guidance"),
    "secondary": N_("from secondary sources"),
    "unconfirmed": N_("unconfirmed"),
    "derived": N_("derived, not law"),
}
STANCES = {
    "recommend": N_("Recommended"),
    "allow": N_("Allowed"),
    "sign_off": N_("Needs legal sign-off"),
    "block": N_("Not allowed"),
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
        with wording.using(self.evaluation.book.translations):
            return _in_words(self.conclusions())

    def _repr_html_(self) -> str:
        return f'<pre style="white-space: pre-wrap">{escape(str(self))}</pre>'


def _summary(found: Classification) -> str:
    starts = figure(date.fromisoformat(found.applies_from), "%Y-%m-%d") if found.applies_from else "-"
    if found.in_force is False:
        starts = _("{day} (not yet in force)").format(day=starts)
    facts = {
        _("Class"): found.label,
        _("Legal basis"): ", ".join(map(shown, found.basis)) or "-",
        _("Your role"): ", ".join(map(shown, found.roles)) or "-",
        _("Applies from"): starts,
    }
    fria = {
        True: _("An assessment of its impact on fundamental rights is required."),
        False: _("An assessment of its impact on fundamental rights is not required."),
        None: _("An assessment of its impact on fundamental rights is possibly required."),
    }
    width = max(map(len, facts)) + 2
    return "\n".join([*(name.ljust(width) + fact for name, fact in facts.items()), fria[found.fria_required]])


def _in_words(advice: Conclusions) -> str:
    classification, plan = advice.classification, advice.plan
    to_test = (
        _("What to test") if plan["complete"] else _("What to test, though open questions can change this")
    )
    parts = {
        _("Why"): [_cited(why) for why in classification.reasons],
        _("What you must do"): [_duty(duty) for duty in classification.duties],
        _("Groups to compare, by"): [_attribute(attribute) for attribute in plan["attributes"]],
        to_test: [_metric(metric) for metric in plan["metrics"]],
        _("What to try if a limit is missed"): [_mitigation(method) for method in plan["mitigations"]],
        _("Checks on how the right answers were decided"): [shown(each["title"]) for each in plan["checks"]],
        _("Flaws in the data that it must withstand"): [shown(each["words"]) for each in plan["stress"]],
        _("Tasks for your team"): [_cited(task["why"], shown(task["title"])) for task in plan["tasks"]],
        _("Must be put right"): [_cited(why) for why in advice.stops],
        _("What to keep in mind"): [_cited(why) for why in classification.warnings + plan["warnings"]],
        _("Not counted, because the question does not apply or follows an unanswered one"): (
            advice.ignored_answers
        ),
        _("Still to answer"): [
            labelled(asked["key"], shown(asked["text"])) for asked in advice.next_questions
        ],
    }
    blocks = [
        "\n".join([title, *(f"  - {line}" for line in lines)]) for title, lines in parts.items() if lines
    ]
    return "\n\n".join([_summary(classification), *blocks, _(DISCLAIMER)])


def _cited(why: Why, words: str = "") -> str:
    return f"{words or shown(why['says'])} ({source_in_words(why)})"


def source_in_words(why: Why) -> str:
    """A reason's source, and any note on how certain it is."""
    note = CERTAINTY_NOTES.get(why["certainty"])
    return semicolons([shown(why["source"]), _(note)]) if note else shown(why["source"])


def _duty(duty: Duty) -> str:
    starts = _("No fixed date")
    if duty["applies_from"]:
        starts = _("From {day}").format(day=date.fromisoformat(duty["applies_from"]))
    return f"{_cited(duty['why'], shown(duty['title']))}. {starts}."


def _attribute(attribute: Attribute) -> str:
    flags = [_("special category")] if attribute["special_category"] else []
    if attribute["has_data"] is False:
        flags.append(_("no data, so it cannot be tested"))
    # A ground is as certain as the best of the rules that name it.
    marks = {why["certainty"] for why in attribute["reasons"]}
    if "enacted" not in marks:
        flags += [_(note) for mark, note in CERTAINTY_NOTES.items() if mark in marks][:1]
    return shown(attribute["label"]) + (f" ({semicolons(flags)})" if flags else "")


def stance_in_sentence(stance: str) -> str:
    return {
        "recommend": pgettext("stance on a mitigation", "recommended"),
        "allow": pgettext("stance on a mitigation", "allowed"),
        "sign_off": pgettext("stance on a mitigation", "needs legal sign-off"),
        "block": pgettext("stance on a mitigation", "not allowed"),
    }[stance]


def _mitigation(method: PlannedMitigation) -> str:
    return _cited(
        method["reasons"][0], labelled(shown(method["label"]), stance_in_sentence(method["stance"]))
    )


def _metric(metric: PlannedMetric) -> str:
    named = _("{metric} ({key}, primary)") if metric["role"] == "primary" else "{metric} ({key})"
    named, means = named.format(metric=shown(metric["label"]), key=metric["key"]), shown(metric["means"])
    if metric["limit"] is None:
        return _("{metric}: shown, with no limit. {means}").format(metric=named, means=means)
    limit = labelled(named, limit_in_words(metric["key"], metric["limit"]))
    return f"{limit}. {means} {shown(metric['limit_note'])}"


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
        raise InputError(_("The answers must be a mapping from question key to value."))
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
        raise InputError(_("“{text}” is not a date. Write it as 2026-12-31.").format(text=as_of)) from None
