"""Django's side of ``core.language``."""

from contextlib import AbstractContextManager
from functools import cache

from django.utils import translation
from django.utils.translation import trans_real

from fbd_engine.core import catalogues, language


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


@cache
def _load(code: str) -> None:
    """Django itself reads only compiled catalogues, which a checkout and an organisation need not have."""
    for layer in catalogues.layers(code):
        trans_real.translation(code).merge(layer)
