"""Numbers as people write them: with a decimal comma, thousands separators, a currency or a percent sign.

The patterns say which way a whole column is written, and Arrow converts it. Both Arrow and `re` read them.
"""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import quoted

_UNIT = (
    r"%|[A-Z]{0,2}[$£]|[€¥₹₽₺₴₪₩]|EUR|USD|GBP|CHF|PLN|CZK|HUF|RON|BGN|SEK|NOK|DKK|ISK|CAD|AUD|JPY"
    r"|zł|Kč|Ft|lei|kr\.?|лв\.?"
)
_SPACED, _POWER = r"[0-9]{1,3}(?:[ '’][0-9]{3})+", r"(?:[eE][-+]?[0-9]+)?"
#: In “1.200,- €”, it stands for no cents, and is no minus sign.
_DASH = "[-–]{1,2}"
_DIGITS = {
    "point": rf"(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:,[0-9]{{3}})+|{_SPACED})(?:\.[0-9]*|\.{_DASH})?|\.[0-9]+)"
    + _POWER,
    "comma": rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:\.[0-9]{{3}})+|{_SPACED})(?:,[0-9]+|,{_DASH})?{_POWER}",
}


def _cell(digits: str) -> str:
    """Accounts write a negative amount in brackets, or with the sign after it."""
    amount = rf"(?:(?:{_UNIT}) ?[-−]?{digits}|{digits}(?: ?(?:{_UNIT}))?)"
    return rf"^(?:[-+−]?{amount}|\({amount}\)|{amount}-)$"


_WRITTEN = {mark: _cell(digits) for mark, digits in _DIGITS.items()}
_COMPILED = {mark: re.compile(pattern) for mark, pattern in _WRITTEN.items()}
_SYMBOL = re.compile(rf"{_UNIT}|[−'’(]|-$")


def marks(text: str) -> set[str]:
    """The decimal marks with which the text is a number: none, one or both."""
    text = unicodedata.normalize("NFKC", text)
    return {mark for mark, pattern in _COMPILED.items() if pattern.match(text)}


def shown_by(texts: Sequence[str]) -> set[str]:
    """The decimal marks with which all of these are numbers."""
    possible = set(_COMPILED)
    for text in texts:
        if not (possible := possible & marks(text)):
            break
    return possible


def is_bare(text: str) -> bool:
    return not _SYMBOL.search(text)


def unsettled(texts: Sequence[str], *, whole: bool = False) -> str | None:
    """A number that these leave open to both readings, such as 1.050."""
    if len(shown_by(texts)) < 2:
        return None
    marked = [text for text in texts if "." in text or "," in text]
    return marked[0] if marked and not _by_kind(marked, whole) else None


def _by_kind(marked: Sequence[str], whole: bool) -> str | None:
    """Neither a count nor an amount of money has three decimals, so its mark sets off thousands."""
    first = marked[0]
    if len({"," in text for text in marked}) > 1:
        return None
    if "$" in first or "£" in first:
        return "point"
    is_money = not is_bare(first.strip("()-−")) and "%" not in first
    # Some programs write every number with three decimals.
    if is_money or (whole and not all(text.endswith("000") for text in marked)):
        return "point" if "," in first else "comma"
    return None


def two_ways(name: str, example: str) -> InputError:
    return InputError(
        _(
            "In the column “{name}”, “{example}” could have a decimal mark or a thousands separator. Say how "
            "the file writes decimals, with --decimal point or --decimal comma, or under “Decimal mark”."
        ).format(name=name, example=example),
        field="decimal",
    )


def read(texts: pa.Array, name: str, decimal: str | None, *, whole: bool, lenient: bool) -> np.ndarray:
    """The value of each text, none of which is empty. ``decimal`` counts only if they leave it open."""
    texts = pc.utf8_normalize(texts, "NFKC")
    fits = {mark: pc.match_substring_regex(texts, pattern) for mark, pattern in _WRITTEN.items()}
    counts = {mark: fit.true_count for mark, fit in fits.items()}
    mark = max(counts, key=lambda each: counts[each])
    if counts[mark] < len(texts) and not lenient:
        raise _unreadable(name, texts.filter(pc.invert(pc.or_(*fits.values()))).to_pylist())
    if counts["point"] == counts["comma"]:
        marked = texts.filter(pc.and_(fits[mark], pc.match_substring_regex(texts, "[.,]"))).to_pylist()
        if marked and not (decimal := decimal or _by_kind(marked, whole)) and not lenient:
            raise two_ways(name, marked[0])
        mark = decimal or mark
    texts = pc.if_else(fits[mark], texts, None)
    floats = _converted(texts, mark)
    if not lenient:
        _require_one_unit(name, texts, floats)
    return floats


def _converted(texts: pa.Array, mark: str) -> np.ndarray:
    digits = pc.replace_substring(texts, "," if mark == "point" else ".", "")
    digits = pc.replace_substring(digits, ",", ".")
    if not pc.any(pc.match_substring_regex(digits, r"[^-0-9.]|.-")).as_py():
        return np.asarray(digits.cast(pa.float64()).to_numpy(zero_copy_only=False))
    digits = pc.replace_substring_regex(digits, r"^[^0-9]*?(\.?[0-9])", r"\1")
    digits = pc.replace_substring_regex(digits, r"[ '’]|[^0-9]+$", "")
    # Dividing by 100 would make 0.07 of 7% only nearly, and miss a cutoff.
    is_share = pc.and_not(pc.match_substring(texts, "%"), pc.match_substring_regex(digits, "[eE]"))
    digits = pc.if_else(is_share, pc.replace_substring_regex(digits, "(.)$", r"\1e-2"), digits)
    floats = digits.cast(pa.float64())
    floats = pc.if_else(pc.match_substring_regex(texts, r"^[^0-9]*[-−(]|[^-.,]-$"), pc.negate(floats), floats)
    return np.asarray(floats.to_numpy(zero_copy_only=False))


def _require_one_unit(name: str, texts: pa.Array, floats: np.ndarray) -> None:
    units = pc.struct_field(pc.extract_regex(texts, f"(?P<unit>{_UNIT})"), "unit")
    found = pc.unique(units).drop_null().to_pylist()
    if len(found) > 1:
        raise InputError(
            _("The column “{name}” mixes {units}. Convert its numbers to one unit.").format(
                name=name, units=quoted(found)
            )
        )
    if found == ["%"] and (np.abs(floats[units.is_null().to_numpy(zero_copy_only=False)]) > 1).any():
        raise InputError(
            _("In the column “{name}”, only some numbers have a % sign. Write them all alike.").format(
                name=name
            )
        )


def _unreadable(name: str, odd: list[str]) -> InputError:
    if not odd:
        return InputError(
            _(
                "The column “{name}” mixes decimal points and decimal commas. Use one of them throughout."
            ).format(name=name)
        )
    return InputError(
        _(
            "The column “{name}” must hold numbers, but has {values}. Correct those cells, or declare them "
            "as meaning “not known” (--missing)."
        ).format(name=name, values=quoted(sorted(odd), most=3))
    )
