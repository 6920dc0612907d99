"""Turns a column of cells into labels, numbers or bands, refusing whatever it would have to guess."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from fbd_engine.core.errors import InputError
from fbd_engine.core.text import quoted

#: Spellings that usually mean "not known". They are never assumed to; the user declares them.
USUAL_MARKERS = frozenset({"?", "na", "n/a", "#n/a", "nan", "null", "-", "--", "unknown", "missing"})

_PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_DECIMAL_COMMA = re.compile(r"[-+]?(\d+|\d{1,3}([. \u00a0\u202f]\d{3})+)(,\d+)?")
_GROUPED = re.compile(r"[-+]?(\d+|[1-9]\d{0,2}([, \u00a0\u202f]\d{3})+)(\.\d+)?")


@dataclass(frozen=True)
class Coded:
    """A column as one code for each row. The last label is None, for cells that are empty."""

    codes: np.ndarray
    labels: list[str | None]
    #: Spellings that were read as one value, such as ``Yes`` and ``yes``.
    merged: tuple[tuple[str, ...], ...] = ()

    @property
    def known(self) -> list[str]:
        return [label for label in self.labels if label is not None]

    def counts(self) -> dict[str | None, int]:
        return dict(
            zip(self.labels, np.bincount(self.codes, minlength=len(self.labels)).tolist(), strict=True)
        )


def as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        # pandas makes floats of an integer column that has gaps.
        return str(int(value))
    return unicodedata.normalize("NFC", str(value)).strip()


def same(value: object) -> str:
    """What two spellings of one value have in common."""
    return " ".join(unicodedata.normalize("NFKC", as_text(value)).casefold().split())


def coded(column: pd.Series, missing: Sequence[str] = ()) -> Coded:
    """Spellings that differ only in case or spacing are one value, shown as it is most often written."""
    codes, uniques = pd.factorize(column)
    counts = np.bincount(codes[codes >= 0], minlength=len(uniques))
    absent = {"", *(same(marker) for marker in missing)}
    keys = [same(value) for value in uniques]
    spellings: dict[str, dict[str, None]] = {}
    for position in np.argsort(-counts, kind="stable"):
        if keys[position] not in absent:
            spellings.setdefault(keys[position], {})[as_text(uniques[position])] = None
    order = {key: code for code, key in enumerate(sorted(spellings))}
    # pandas codes a missing cell as -1, which picks the extra entry at the end.
    recode = np.array([*(order.get(key, len(order)) for key in keys), len(order)])
    merged = tuple(tuple(written) for written in spellings.values() if len(written) > 1)
    return Coded(recode[codes], [*(next(iter(spellings[key])) for key in order), None], merged)


def numbers(column: pd.Series, missing: Sequence[str] = ()) -> np.ndarray:
    """Floats, with NaN for empty cells. The whole column must follow one way of writing numbers."""
    if pd.api.types.is_numeric_dtype(column):
        found = column.to_numpy(dtype=float, na_value=np.nan)
        found = np.where(
            np.isin(found, [float(each) for each in missing if _PLAIN.fullmatch(each)]), np.nan, found
        )
    else:
        values = coded(column, missing)
        found = np.array([*_read_numbers(values.known, str(column.name)), np.nan])[values.codes]
    if np.isinf(found).any():
        raise InputError(f"The column “{column.name}” holds an infinite number. Correct or empty that cell.")
    return found


def _read_numbers(texts: list[str], name: str) -> list[float]:
    if all(_PLAIN.fullmatch(text) for text in texts):
        return [float(text) for text in texts]
    comma, grouped = (
        all(pattern.fullmatch(text) for text in texts) for pattern in (_DECIMAL_COMMA, _GROUPED)
    )
    if comma and grouped and (example := next((text for text in texts if "," in text or "." in text), None)):
        raise InputError(
            f"In the column “{name}”, “{example}” could have a decimal mark or a thousands separator. "
            "Save the numbers without thousands separators and with a decimal point."
        )
    if comma:
        return [float(re.sub(r"[.\s]", "", text).replace(",", ".")) for text in texts]
    if grouped:
        return [float(re.sub(r"[,\s]", "", text)) for text in texts]
    if odd := [text for text in texts if not looks_numeric(text)]:
        raise InputError(
            f"The column “{name}” must hold numbers, but has {quoted(odd, most=3)}. "
            "Correct those cells, or declare them as meaning “not known”."
        )
    raise InputError(
        f"The column “{name}” mixes decimal points and decimal commas. Use one of them throughout."
    )


def looks_numeric(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in (_PLAIN, _DECIMAL_COMMA, _GROUPED))


def is_numeric(values: Coded) -> bool:
    """Whether the column holds numbers, leaving aside markers that probably mean "not known"."""
    texts = [text for text in values.known if same(text) not in USUAL_MARKERS]
    return bool(texts) and all(looks_numeric(text) for text in texts)


def banded(found: np.ndarray, cuts: Sequence[float]) -> Coded:
    """Each band includes its lower cut and excludes its upper one."""
    between = [f"{low:.12g} to under {high:.12g}" for low, high in pairwise(cuts)]
    labels = [f"under {cuts[0]:.12g}", *between, f"{cuts[-1]:.12g} and over"]
    return Coded(
        np.where(np.isnan(found), len(labels), np.searchsorted(cuts, found, side="right")), [*labels, None]
    )


def quantile_bands(found: np.ndarray, count: int) -> Coded:
    """At most ``count`` bands of about equal size, cut at values that occur."""
    present = found[~np.isnan(found)]
    if not len(present):
        return Coded(np.zeros(len(found), dtype=int), [None])
    distinct = np.unique(present)
    cuts = (
        distinct
        if len(distinct) <= count
        else np.quantile(present, np.arange(count) / count, method="higher")
    )
    return banded(found, np.unique(cuts)[1:].tolist() or [float(distinct[-1])])
