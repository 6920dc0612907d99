"""The languages on offer, and translation for the core packages, which cannot import Django's."""

from collections.abc import Collection
from functools import cache

from fbd_engine.core.spoken import ENGLISH, current, translator
from fbd_engine.core.spoken import english as english
from fbd_engine.core.spoken import follow as follow
from fbd_engine.core.spoken import speaking as speaking

#: Everything is translated into these. Each is named in its own words.
IN_FULL = {"en": "English", "de": "Deutsch", "fr": "Français"}
#: Only what is handed to outsiders is translated into these: the declaration, notices and letters.
FOR_OUTSIDERS = {"es": "Español", "it": "Italiano", "nl": "Nederlands"}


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


def fillable(sentence: str) -> str:
    """So that its ``format`` writes numbers and dates as the language does."""
    if current() == ENGLISH:
        return sentence
    from fbd_engine.core.formats import Sentence

    return Sentence(sentence)


def gettext(sentence: str) -> str:
    # A catalogue keeps its header under the empty sentence.
    return fillable(translator().gettext(sentence)) if sentence else sentence


def ngettext(singular: str, plural: str, number: int) -> str:
    return fillable(translator().ngettext(singular, plural, number))


def pgettext(context: str, sentence: str) -> str:
    """For a short word with two meanings. The context tells a translator which is meant."""
    return fillable(translator().pgettext(context, sentence))


def gettext_noop(sentence: str) -> str:
    """Marks a sentence in a table. It is translated when it is used."""
    return sentence


def ngettext_noop(singular: str, plural: str) -> tuple[str, str]:
    return singular, plural
