"""Numbers as people type them, with a decimal point or a decimal comma. What could mean two is refused."""

import math
import re
from collections.abc import Sequence

from fbd_engine.core import formats
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

_PLAIN = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2})(([., '’])\d{3}(?:\3\d{3})*)(?:(?!\3)[.,](\d+))?")
#: Either one number with a decimal comma, or two in rising order.
_PAIR = re.compile(r"([1-9]\d{0,8}),([1-9]\d{1,8})")


def _decimal_mark() -> str:
    return formats.localised(".")


def _tidied(text: str) -> str:
    return " ".join(text.replace("−", "-").split())


def plain(text: str, *, whole: bool = False) -> str:
    """The number as Python writes it. Text that is no number comes back for the caller to refuse."""
    text = _tidied(text)
    if grouped := _GROUPED.fullmatch(text):
        head, groups, mark, decimals = grouped.groups()
        thousands = head + groups.replace(mark, "")
        if decimals:
            return f"{thousands}.{decimals}"
        if mark not in ".," or groups.count(mark) > 1 or (whole and mark != _decimal_mark()):
            return thousands
        # Few would end a decimal with a zero, so “2.500” is doubtful even in English.
        if whole or mark != _decimal_mark() or text.endswith("0"):
            sentence = _("“{typed}” can be read in two ways. Write {thousands} or {decimal}.")
            decimal = text.rstrip("0").rstrip(mark) if text.endswith("0") else f"{text}0"
            raise InputError(sentence.format(typed=text, thousands=thousands, decimal=decimal))
    return text.replace(",", ".") if _PLAIN.fullmatch(text) else text


def number(text: str) -> float:
    digits = plain(text)
    if not _PLAIN.fullmatch(digits) or not math.isfinite(float(digits)):
        raise InputError(_("“{typed}” is not a number.").format(typed=text.strip()))
    return float(digits)


def _could_be_two(text: str) -> bool:
    pair = _PAIR.fullmatch(text)
    return pair is not None and int(pair[1]) < int(pair[2])


def _pieces(text: str) -> list[str] | None:
    """None if a comma or a space could stand either within a number or between two."""
    if ";" in text:
        return text.split(";")
    pieces = [piece for piece in re.split(" ?, | ,| ", text.strip(",")) if piece]
    if re.search(r"(?<![\d.,])[1-9]\d{0,2} \d{3}(?!\d)", text):
        return None
    if _decimal_mark() == ",":
        if len(pieces) == 1 and text.count(",") > 1:
            return text.split(",")
        return None if _could_be_two(text) else pieces
    if len(pieces) == 1 and not _GROUPED.fullmatch(text) and (text.count(",") > 1 or _could_be_two(text)):
        return text.split(",")
    return None if any("," in piece for piece in pieces) else pieces


def numbers(text: str) -> list[float]:
    """A semicolon, or a comma and a space, always parts two numbers."""
    if (pieces := _pieces(_tidied(text))) is None:
        sentence = _("“{typed}” can be read in two ways. Put a semicolon after each number.")
        raise InputError(sentence.format(typed=text.strip()))
    return [number(piece) for piece in pieces if piece.strip()]


def shown(value: object, spec: str = "") -> str:
    """A starting value, which `number` reads back as it is."""
    return format(value, spec).replace(".", _decimal_mark())


def shown_list(values: Sequence[float]) -> str:
    text = formats.commas([shown(value, ".12g") for value in values])
    return f"{text};" if _could_be_two(text) else text
