"""The language that is being spoken, and translation for the core packages, which cannot import Django's."""

from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache
from gettext import NullTranslations
from typing import Protocol

ENGLISH = "en"
#: Everything is translated into these. Each is named in its own words.
IN_FULL = {"en": "English", "de": "Deutsch", "fr": "Français"}
#: Only what is handed to outsiders is translated into these: the declaration, notices and letters.
FOR_OUTSIDERS = {"es": "Español", "it": "Italiano", "nl": "Nederlands"}


class Translator(Protocol):
    def gettext(self, message: str, /) -> str: ...

    def ngettext(self, singular: str, plural: str, number: int, /) -> str: ...

    def pgettext(self, context: str, message: str, /) -> str: ...


class Framework(Translator, Protocol):
    """Keeps a language of its own. To it, None means that nothing is translated."""

    def get_language(self) -> str | None: ...

    def override(self, code: str | None, /) -> AbstractContextManager[object]: ...


_UNTRANSLATED = NullTranslations()
_framework: Framework | None = None
#: The language until a framework is followed.
_spoken: ContextVar[str | None] = ContextVar("spoken", default=None)


def follow(framework: Framework) -> None:
    """The web application passes Django's, so that results are in the language of their page."""
    global _framework
    _framework = framework


def current() -> str:
    """The code of the language, such as ``de`` or ``pt-br``."""
    return (_framework.get_language() if _framework else _spoken.get()) or ENGLISH


@contextmanager
def speaking(code: str | None) -> Iterator[None]:
    """Sets the language, for the core packages and for Django alike."""
    token = _spoken.set(code)
    try:
        with _framework.override(code) if _framework else nullcontext():
            yield
    finally:
        _spoken.reset(token)


def english() -> AbstractContextManager[None]:
    """For JSON and whatever is stored, which change with neither the reader nor a catalogue."""
    return speaking(None)


def offered() -> dict[str, str]:
    """The languages of pages and commands, by code, with those that the organisation has added."""
    return IN_FULL | _added()


@cache
def _added() -> dict[str, str]:
    """To correct a Spanish letter is not yet to offer Spanish pages."""
    from fbd_engine.core import catalogues

    return {
        code: catalogues.own_name(code) or code
        for code in catalogues.own_codes()
        if code not in IN_FULL
        and (code not in FOR_OUTSIDERS or catalogues.translator(code).gettext("Sign in") != "Sign in")
    }


def offered_to_outsiders() -> dict[str, str]:
    return offered() | FOR_OUTSIDERS


def name_of(code: str) -> str:
    """What the language that is being spoken calls this one."""
    from babel import Locale

    return Locale.parse(code, sep="-").get_display_name(Locale.parse(current(), sep="-")) or code


def closest(asked: str, codes: Collection[str]) -> str | None:
    """``de-CH`` and ``de_DE.UTF-8`` are served by ``de``, and ``pt`` by ``pt-br`` if there is no other."""
    code = asked.strip().partition(".")[0].lower().replace("_", "-")
    wider = code.partition("-")[0]
    related = (each for each in codes if each.startswith(f"{wider}-"))
    return next((each for each in (code, wider, *related) if each in codes), None)


def _active() -> Translator:
    if _framework:
        return _framework
    if (code := _spoken.get()) is None:
        return _UNTRANSLATED
    from fbd_engine.core import catalogues

    return catalogues.translator(code)


def fillable(sentence: str) -> str:
    """So that its ``format`` writes numbers and dates as the language does."""
    if current() == ENGLISH:
        return sentence
    from fbd_engine.core.formats import Sentence

    return Sentence(sentence)


def gettext(sentence: str) -> str:
    # A catalogue keeps its header under the empty sentence.
    return fillable(_active().gettext(sentence)) if sentence else sentence


def ngettext(singular: str, plural: str, number: int) -> str:
    return fillable(_active().ngettext(singular, plural, number))


def pgettext(context: str, sentence: str) -> str:
    """For a short word with two meanings. The context tells a translator which is meant."""
    return fillable(_active().pgettext(context, sentence))


def gettext_noop(sentence: str) -> str:
    """Marks a sentence in a table. It is translated when it is used."""
    return sentence


def ngettext_noop(singular: str, plural: str) -> tuple[str, str]:
    return singular, plural
