"""Which language is being spoken now. Django keeps it in the web application, and we do in a command."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from gettext import NullTranslations
from typing import Protocol

ENGLISH = "en"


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


def translator() -> Translator:
    if _framework:
        return _framework
    if (code := _spoken.get()) is None:
        return _UNTRANSLATED
    from fbd_engine.core import catalogues

    return catalogues.translator(code)
