from functools import cache

import pytest
from django.utils.translation import trans_real

from compliance import translating
from compliance.example import words
from fbd_engine import languages
from fbd_engine.core import language

#: Ends each sentence of the pseudo-language.
MARK = "ж"


@cache
def _sentences():
    """Without what the examples' teams type, which is their own text."""
    return {
        f"{each.context}\x04{form}" if each.context else form
        for each in translating.sentences()
        if each.context not in (words.TYPED, words.NAMED)
        for form in each.forms
    }


class Marking(languages._Translation):
    def gettext(self, message):
        return language.fillable(message.split("\x04")[-1] + MARK if message in _sentences() else message)

    def ngettext(self, singular, plural, number):
        return self.gettext(singular if number == 1 else plural)


@pytest.fixture
def marking(monkeypatch):
    """German is replaced by English in which every translated sentence is marked."""
    _sentences()
    with language.speaking("de"):
        monkeypatch.setitem(trans_real._translations, "de", Marking("de"))
