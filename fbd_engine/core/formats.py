"""Numbers and dates as the reader's language writes them.

A value is rounded by Python's own format, and only then given the language's signs, so its digits
never change. Text is never searched for numbers: a citation, a label or an id cannot be mistaken for one.
"""

import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache
from numbers import Integral, Real
from string import Formatter
from typing import TYPE_CHECKING, Any

from fbd_engine.core import spoken

if TYPE_CHECKING:
    from babel import Locale

#: The formats that English dates are written in, and Babel's name for each.
_DAYS = {"": "medium", "%F": "medium", "%Y-%m-%d": "medium", "%-d %b %Y": "medium", "%-d %B %Y": "long"}
_PARTS_OF_DAYS = {"%B %Y": "yMMMM", "%b %Y": "yMMM", "%b": "MMM"}
_WITH_TIME = re.compile(r"(.*?)(?:,| at)? (%H:%M(?::%S)?)")


def is_english() -> bool:
    return spoken.current() == spoken.ENGLISH


@cache
def _locale(code: str) -> "Locale":
    from babel import Locale

    return Locale.parse(code, sep="-")


def locale() -> "Locale":
    return _locale(spoken.current())


def _unbroken(text: str) -> str:
    """Not every font has the narrow space."""
    return text.replace("\u202f", "\u00a0")


@cache
def _signs(code: str) -> tuple[dict[int, str], str]:
    from babel import numbers

    place = _locale(code)
    marks = {".": numbers.get_decimal_symbol(place), ",": _unbroken(numbers.get_group_symbol(place))}
    percent = re.sub("[#0][#0,.]*", "{}", place.percent_formats[None].pattern.partition(";")[0], count=1)
    return str.maketrans(marks), _unbroken(percent)


def localised(digits: str) -> str:
    """One number that the product has written in English, such as ``1,234.5%``. Never pass it other text."""
    if is_english():
        return digits
    marks, percent = _signs(spoken.current())
    written = digits.removesuffix("%").translate(marks)
    return percent.format(written) if digits.endswith("%") else written


def figure(value: Any, spec: str = "") -> str:
    """Python's ``format``, in the reader's language. A bare whole number may be a year, and stays."""
    if is_english():
        return format(value, spec)
    if isinstance(value, date):
        return _moment(value, spec)
    if isinstance(value, Real | Decimal) and (spec or not isinstance(value, Integral)):
        return localised(format(value, spec))
    return format(value, spec)


def day(value: date) -> str:
    """With its month in full: 1 May 2027."""
    return f"{value.day} {value:%B %Y}" if is_english() else _moment(value, "%-d %B %Y")


def month(number: int) -> str:
    return f"{date(2000, number, 1):%B}" if is_english() else locale().months["format"]["wide"][number]


def _moment(value: date, spec: str) -> str:
    from babel import dates

    if isinstance(value, datetime) and (timed := _WITH_TIME.fullmatch(spec or "%F %H:%M:%S")):
        return f"{_moment(value.date(), timed[1])}, {value:{timed[2]}}"
    if spec in _DAYS:
        return _unbroken(dates.format_date(value, _DAYS[spec], locale()))
    if spec in _PARTS_OF_DAYS:
        midnight = datetime.combine(value, time())
        return _unbroken(dates.format_skeleton(_PARTS_OF_DAYS[spec], midnight, locale=locale()))
    return format(value, spec)


def separator(items: Sequence[str]) -> str:
    """What stands between the items of a list. Commas between decimal commas could not be read."""
    return "; " if not is_english() and any(re.search(r"\d,\d", item) for item in items) else ", "


def commas(items: Sequence[str]) -> str:
    return separator(items).join(items)


class Localising(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        return figure(value, format_spec)


class Sentence(str):
    """What gettext gives in any language but English. Its fields are filled in as that language writes them.

    ``{limit!s}`` keeps a figure as a command or a file takes it.
    """

    __slots__ = ()

    def format(self, /, *args: object, **values: object) -> str:
        return Localising().vformat(self, args, values)

    def format_map(self, values: Mapping[str, object], /) -> str:  # type: ignore[override]
        return Localising().vformat(self, (), values)
