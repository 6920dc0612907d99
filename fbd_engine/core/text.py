import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from fbd_engine.core import formats
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop

# Control characters and lone surrogates, which canonical JSON, PostgreSQL or PDF cannot hold.
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_CAPITALISE_NOUNS = ("de", "lb")

#: On every file that an example project gives out.
MADE_UP = gettext_noop(
    "This is a made-up example. Its organisation, people and data are invented, and it proves nothing."
)


def clean_text(value: object, field: str, *, limit: int = 10_000, required: bool = True) -> str:
    """Text as it is stored: trimmed, with plain line ends and no control characters."""
    # A field's key reads as its name only in English. Other languages rely on the message standing beside it.
    name = field.replace("_", " ") if formats.is_english() else None
    if not isinstance(value, str):
        raise InputError(f"The {name} must be text." if name else _("This must be text."), field=field)
    text = _UNSTORABLE.sub(" ", value.replace("\r\n", "\n")).strip()
    if required and not text:
        raise InputError(f"Enter the {name}." if name else _("Fill in this field."), field=field)
    if len(text) > limit:
        sentence = _("The text that begins “{start}” has {count:,} characters. Shorten it to {limit:,}.")
        if name:
            sentence = "The {name} has {count:,} characters. Shorten it to {limit:,}."
        raise InputError(
            sentence.format(name=name, start=text[:20], count=len(text), limit=limit), field=field
        )
    return text


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def in_passing(name: str) -> str:
    """One of the product's own names, such as a metric's, within a sentence."""
    if formats.is_english():
        return name.lower()
    if formats.locale().language in _CAPITALISE_NOUNS or name[1:2].isupper():
        return name
    return name[:1].lower() + name[1:]


def listed(items: Sequence[str], *, most: int = 8, joiner: Literal["and", "or"] = "and") -> str:
    """``a, b and c``, cut short when there are many."""
    if len(items) > most:
        sentence = _("{items} and {count:,} more")
        return sentence.format(items=formats.commas(items[:most]), count=len(items) - most)
    if len(items) < 2:
        return "".join(items)
    if formats.is_english():
        return f"{', '.join(items[:-1])} {joiner} {items[-1]}"
    from babel.lists import format_list

    parts = items if formats.separator(items) == ", " else [formats.commas(items[:-1]), items[-1]]
    return format_list(parts, "standard" if joiner == "and" else "or", formats.locale())


def quote(words: object) -> str:
    """Somebody's own words, in the quotation marks of the reader's language."""
    # Translators: give the quotation marks of your language, with any spaces that they take.
    return _("“{words}”").format(words=str(words))


def quoted(items: Sequence[str], *, most: int = 8, joiner: Literal["and", "or"] = "and") -> str:
    return listed([quote(item) for item in items], most=most, joiner=joiner)


def semicolons(items: Iterable[str]) -> str:
    # Translators: Between the items of a list. French puts a space before the semicolon.
    return _("{item}; {other}").format(item="", other="").join(items)


def labelled(label: object, words: object) -> str:
    # Translators: French puts a space before the colon.
    return _("{label}: {words}").format(label=str(label), words=str(words))


def inert(cell: Any) -> Any:
    """A leading apostrophe makes a spreadsheet show as text what it would otherwise run."""
    if not isinstance(cell, str):
        return cell
    text = re.sub("[\ufffe\uffff]", " ", _UNSTORABLE.sub(" ", cell))
    return f"'{text}" if _FORMULA.match(text) else text


def mentions(name: str) -> re.Pattern[str]:
    """Finds a name as whole words, in any case and however they are spaced."""
    words = r"\s+".join(re.escape(word) for word in name.split())
    return re.compile(rf"(?<![^\W_]){words}(?![^\W_])", re.IGNORECASE)


def printable(lines: list[str]) -> str:
    """What people typed must not send the terminal, or a CI runner, commands."""
    return "\n".join(re.sub("[\x00-\x1f\x7f-\x9f]", " ", line) for line in lines)
