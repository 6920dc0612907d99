"""The packs' words in the reader's language.

Rulebooks, classifications and plans hold English, whoever asks, so that no translation can be stored or
digested. `shown` translates one text at the last moment. It goes by the English, never by a rule's key, so a
sentence that a newer pack has reworded keeps its own English.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from string import Formatter

from fairbridge.core import dials
from fairbridge.core.schema import Pack
from fbd_engine.core import language
from fbd_engine.core.citing import cite
from fbd_engine.core.language import gettext_noop as N_
from fbd_engine.core.messages import Message, message
from fbd_engine.core.text import in_passing, semicolons

#: By language, then by the pack's own sentence.
Translations = Mapping[str, Mapping[str, str]]

# Plans and events hold these with their blanks filled in. `shown` reads the blanks back out.
OTHER_PRIMARY = N_("The primary metric is {metric}, not {advised_metric}.")
NO_LIMIT = N_("{metric} has no limit, in place of {advised:g}.")
LOOSER = N_("The limit for {metric} is {limit:g}, looser than the suggested {advised:g}.")
LOWER_LEVEL = N_("{scenario} must hold only up to {amount}, in place of the suggested {advised_amount}.")
NO_LEVEL = N_("{scenario} need not hold, in place of the suggested {advised_amount}.")
UP_TO = N_("{scenario}, up to {amount}")
LIMIT_TERM, STRESS_TERM = N_("Limit: {metric}"), N_("Stress: {scenario}")
PRESUMED = N_(
    "We assume that no exception applies. The dates or duties would change if your answers showed this: "
    "{exception}"
)
_FILLED_IN = (
    *(OTHER_PRIMARY, NO_LIMIT, LOOSER, LOWER_LEVEL, NO_LEVEL, UP_TO, LIMIT_TERM, STRESS_TERM, PRESUMED),
    *dials.IN_DATA.values(),
    *dict.fromkeys(dial.unit for dial in dials.STRESS_DIALS.values() if dial.unit != "{level:.3g}"),
)
#: Between the options that were ticked, and between citations.
_BETWEEN = "; "
_ARTICLE = re.compile(r"Art \d+[a-z]?(\(\w+\))*")
_given: ContextVar[Translations | None] = ContextVar("given", default=None)
_installed: Callable[[], Translations] = dict


def follow(installed: Callable[[], Translations]) -> None:
    """The web application passes what finds the translations in the organisation's packs."""
    global _installed
    _installed = installed


@contextmanager
def using(translations: Translations) -> Iterator[None]:
    """The translations of these packs, in place of those that are installed."""
    token = _given.set(translations)
    try:
        yield
    finally:
        _given.reset(token)


def _own(code: str, text: str) -> str | None:
    given = _given.get()
    every = _installed() if given is None else given
    return every.get(code, {}).get(text) or every.get(code.partition("-")[0], {}).get(text)


def shown(text: str) -> str:
    """A pack's text, or one from a classification or a plan. Never store, digest or compare the result."""
    code = language.current()
    own = None if code == language.ENGLISH else _own(code, text)
    if (whole := own or language.gettext(text)) != text:
        return whole
    for sentence, pattern, figures in _patterns():
        if found := pattern.fullmatch(text):
            blanks = found.groupdict().items()
            values = {name: float(value) if name in figures else value for name, value in blanks}
            # Otherwise it only looks like that sentence, and its figure would be rounded.
            if sentence.format(**values) == text:
                words = {name: shown(value) for name, value in blanks if name not in figures}
                return language.gettext(sentence).format(**values | words)
    if _ARTICLE.fullmatch(text):
        return cite(text)
    return semicolons(map(shown, text.split(_BETWEEN))) if _BETWEEN in text else text


def pack_words(text: str) -> Message:
    """The same, to be stored and shown later."""
    return message("evidence.pack", words=text)


def in_sentence(label: str) -> str:
    """A pack's label as it stands inside a sentence. Any name within it keeps its capital."""
    return label[:1].lower() + label[1:] if language.current() == language.ENGLISH else in_passing(label)


def cited(says: str, source: str) -> str:
    return f"{shown(says)} ({shown(source)})"


@cache
def _patterns() -> list[tuple[str, re.Pattern[str], set[str]]]:
    """Each sentence, what it looks like when filled in, and the names of its figures."""
    bias = "|".join(re.escape(dial.label) for dial in dials.STRESS_DIALS.values())
    known = {"bias": bias, "scenario": f"(?:{bias})[a-z ]*?"}
    patterns = []
    for sentence in _FILLED_IN:
        pattern, figures = "", set()
        for words, name, spec, _conversion in Formatter().parse(sentence):
            pattern += re.escape(words)
            if name and spec:
                figures.add(name)
                pattern += rf"(?P<{name}>\d+(?:\.\d+)?(?:e[-+]\d+)?)"
            elif name:
                pattern += f"(?P<{name}>{known.get(name, '.+')})"
        patterns.append((sentence, re.compile(pattern, re.DOTALL), figures))
    return patterns


def sentences(pack: Pack) -> Iterator[tuple[str, str]]:
    """Every text of a pack that a reader sees, after a note on where it stands."""
    return ((place, text) for place, texts in _texts(pack) for text in texts if text)


def _citations(*sources: str | None) -> list[str]:
    """One by one, without bare articles such as ``Art 10(2)``, which need no sentence of their own."""
    parts = (part for source in sources if source for part in source.split(_BETWEEN))
    return [part for part in parts if not _ARTICLE.fullmatch(part)]


def _texts(pack: Pack) -> Iterator[tuple[str, list[str | None] | list[str]]]:
    yield "The title of a pack", [pack.title]
    yield "A ground of discrimination", [ground.label for ground in pack.grounds]
    for metric in pack.metrics:
        yield f"Metric {metric.key}", [metric.label, metric.means, metric.limit_note, metric.suits]
    for clash in pack.clashes:
        yield "Limits that clash", [clash.says, *_citations(clash.source)]
    yield "A mitigation", [mitigation.label for mitigation in pack.mitigations]
    for page in pack.pages:
        yield f"Page {page.key}", [page.title, page.why, page.example]
        yield "A citation", _citations(page.source)
        for question in page.questions:
            yield f"Question {question.key}", [question.text, question.hint]
            yield f"An option of question {question.key}", list(question.options.values())
    for rule in pack.rules:
        place = f"Rule {rule.key}"
        yield place, [rule.says]
        yield "A citation", _citations(rule.source, *rule.cites)
        if then := rule.then:
            yield "A citation", _citations(then.basis, then.note)
            yield place, [then.role, then.duty, then.task, then.evidence, then.not_needed_if]
            if then.hazard:
                yield place, [then.hazard.title, then.hazard.right, then.hazard.measure]
    for case in pack.cases:
        yield f"Case {case.key}", [case.title, *case.words]
