"""Django's side of ``core.language``, and which language a person reads."""

from contextlib import AbstractContextManager
from functools import cache
from typing import TYPE_CHECKING, Any

from django.http import HttpRequest
from django.utils import translation
from django.utils.translation import trans_real

from fbd_engine.core import catalogues, language

if TYPE_CHECKING:
    from fbd_engine.models import User

#: Holds the choice of someone who is not signed in.
COOKIE = "language"


def of_browser(request: HttpRequest) -> str:
    accepted = trans_real.parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    asked = [request.COOKIES.get(COOKIE, ""), *(code for code, weight in accepted if weight)]
    return next(
        filter(None, (language.closest(code, language.offered()) for code in asked)), language.ENGLISH
    )


def of_person(user: "User") -> str:
    """For an email. Someone who has never signed in gets the language of whoever caused it."""
    known = (code for code in (user.language, user.last_language) if code in language.offered())
    return next(known, language.current())


def note_at_sign_in(user: "User", **_signal: Any) -> None:
    if user.last_language != language.current():
        user.last_language = language.current()
        user.save(update_fields=["last_language"])


class Django:
    get_language = staticmethod(translation.get_language)
    gettext = staticmethod(translation.gettext)
    ngettext = staticmethod(translation.ngettext)
    pgettext = staticmethod(translation.pgettext)

    @staticmethod
    def override(code: str | None) -> AbstractContextManager[object]:
        if code:
            _load(code)
        return translation.override(code)


def take_over() -> None:
    """Django starts in the middle of a command, and goes on in the command's language."""
    code = language.current()
    language.follow(Django())
    if code != language.ENGLISH:
        _load(code)
        translation.activate(code)


class _Translation(trans_real.DjangoTranslation):
    """Every one of Django's ways to translate ends here, the lazy ones too."""

    def gettext(self, message: str) -> str:
        return language.fillable(super().gettext(message))

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return language.fillable(super().ngettext(msgid1, msgid2, n))


@cache
def _load(code: str) -> None:
    """Django itself reads only compiled catalogues, which a checkout and an organisation need not have."""
    if type(trans_real.translation(code)) is trans_real.DjangoTranslation:
        trans_real._translations[code] = _Translation(code)  # type: ignore[attr-defined]
    for layer in catalogues.layers(code):
        trans_real.translation(code).merge(layer)
