"""Turns a column of cells into labels, numbers or bands, refusing whatever it would have to guess."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import pairwise
from typing import Annotated, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import AfterValidator

from experimenter.core.tables import numerals
from experimenter.core.tables.layout import UNCALCULATED
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import quoted

#: Spellings that usually mean "not known". They are never assumed to; the user declares them.
USUAL_MARKERS = frozenset({"?", "na", "n/a", "#n/a", "nan", "null", "-", "--", "unknown", "missing"})

#: No column has a line break in its name.
_PLACE = "\nplace"
_PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
#: 1.000 is not among them, since it can be a thousand.
_ZERO_DECIMALS = re.compile(r"(-?\d+)[.,](?:00?|0{4,})")
_NUMBERED = re.compile(r"(.*) \(\d+\)")


@dataclass(frozen=True)
class Coded:
    """A column as one code for each row. The last label is None, for cells that are empty."""

    codes: np.ndarray
    labels: list[str | None]
    #: Spellings that were read as one value, such as ``Yes`` and ``yes``.
    merged: tuple[tuple[str, ...], ...] = ()
    #: They are labels, even if they look like numbers.
    are_codes: bool = False

    @property
    def known(self) -> list[str]:
        return [label for label in self.labels if label is not None]

    def counts(self, weight: np.ndarray | None = None) -> dict[str | None, int]:
        counts = np.bincount(self.codes, weight, len(self.labels)).astype(int)
        return dict(zip(self.labels, counts.tolist(), strict=True))


def setting(cells: pd.Series | pd.DataFrame, name: str) -> Any:
    """A field of the `Layout` by which the cells were read, if they came with one."""
    return cells.attrs.get("layout", {}).get(name)


def require_columns(columns: Sequence[str], wanted: Sequence[str]) -> None:
    names = [str(name) for name in columns]
    counts = Counter(columns)
    for name in (name for name in wanted if counts[name] != 1):
        numbered = [column for column in names if name not in columns and _is_copy(column, str(name))]
        if len(numbered) > 1:
            raise InputError(
                _("More than one column is named “{name}”. Choose {choices}.").format(
                    name=name, choices=quoted(numbered, joiner="or")
                )
            )
        if name not in columns:
            respelt = [column for column in names if heading(column) == heading(name)]
            close = respelt or get_close_matches(str(name), names, n=1)
            raise InputError(
                _("There is no column “{name}”. Did you mean “{similar}”?").format(
                    name=name, similar=close[0]
                )
                if close
                else _("There is no column “{name}”. The columns are {names}.").format(
                    name=name, names=quoted(names, most=20)
                )
            )
        if names.count(str(name)) > 1:
            raise InputError(
                _("More than one column is named “{name}”. Give each its own name.").format(name=name)
            )


def _is_copy(column: str, name: str) -> bool:
    return bool((found := _NUMBERED.fullmatch(column)) and heading(found[1]) == heading(name))


def heading(name: object) -> str:
    """What two spellings of one column's name have in common."""
    return re.sub(r"[ _-]", "", _folded(name))


def respelt(names: Sequence[str], expected: Sequence[str]) -> list[str]:
    """The names, with an expected one in place of the only name that is another spelling of it."""
    found = list(names)
    if absent := [name for name in expected if name not in names]:
        keys = [None if name in expected else heading(name) for name in names]
        for name in absent:
            if keys.count(heading(name)) == 1:
                found[keys.index(heading(name))] = name
    return found


def headed(frame: pd.DataFrame, expected: Sequence[str]) -> pd.DataFrame:
    return frame.set_axis(respelt(list(frame.columns), expected), axis="columns")


def some_rows(frame: pd.DataFrame, positions: np.ndarray) -> pd.DataFrame:
    """They remember their places in the file, for `row_numbers`."""
    return frame.iloc[positions].set_axis(pd.Index(row_numbers(frame)[positions] - 1, name=_PLACE))


def numbered(frame: pd.DataFrame) -> pd.DataFrame:
    """All the rows, likewise."""
    return some_rows(frame, np.arange(len(frame)))


def row_numbers(rows: pd.DataFrame | pd.Series) -> np.ndarray:
    """Counted from 1 in the file, even if only some of its rows were kept."""
    return np.asarray(rows.index if rows.index.name == _PLACE else np.arange(len(rows))) + 1


def as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        # pandas makes floats of an integer column that has gaps.
        return str(int(value))
    return unicodedata.normalize("NFC", str(value)).strip()


def same(value: object) -> str:
    """What two spellings of one value have in common."""
    key = _folded(value)
    return whole[1] if key.endswith("0") and (whole := _ZERO_DECIMALS.fullmatch(key)) else key


#: A stored result of `same`. Release 0.1.0 stored 1.0 where that gives 1.
Key = Annotated[str, AfterValidator(same)]


def _folded(value: object) -> str:
    return " ".join(unicodedata.normalize("NFKC", as_text(value)).casefold().split())


def coded(column: pd.Series, missing: Sequence[str] = (), rename: Mapping[str, str] | None = None) -> Coded:
    """Spellings that differ in case, spacing or a final .0 are one value, shown as most often written."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, uniques = column.cat.codes.to_numpy(), column.cat.categories
        used = np.zeros(len(uniques) + 1, dtype=bool)
        used[codes] = True
    else:
        codes, uniques = pd.factorize(column)
        used = np.append(np.ones(len(uniques), dtype=bool), bool(rename) and (codes < 0).any())
    texts = _renamed(
        # pandas codes a missing cell as -1, which picks the extra entry at the end.
        [as_text(value) if keep else "" for value, keep in zip([*uniques.tolist(), ""], used, strict=True)],
        used,
        rename or {},
        column.name,
    )
    by_first_rules = setting(column, "version") == 1
    absent, keys = {"", *map(same, missing)}, list(map(_folded if by_first_rules else same, texts))
    if numeric := _numeric_markers(missing):
        absent |= {key for key in keys if _PLAIN.fullmatch(key) and float(key) in numeric}
    positions = [position for position, key in enumerate(keys) if key not in absent]
    if len({keys[position] for position in positions}) < len(positions):
        counts = np.bincount(codes[codes >= 0], minlength=len(texts))
        positions.sort(key=lambda position: -counts[position])
    spellings: dict[str, dict[str, None]] = {}
    for position in positions:
        spellings.setdefault(keys[position], {})[texts[position]] = None
    order = {key: code for code, key in enumerate(sorted(spellings))}
    recode: np.ndarray = np.array([order.get(key, len(order)) for key in keys], dtype=_code_type(len(order)))
    merged = tuple(tuple(written) for written in spellings.values() if len(written) > 1)
    labels = [next(iter(spellings[key])) for key in order]
    are_codes = column.name in (setting(column, "categories") or []) or (
        by_first_rules and any(looks_numeric(label) and not numerals.is_bare(label) for label in labels)
    )
    return Coded(recode.take(codes), [*labels, None], merged, are_codes)


def _numeric_markers(missing: Sequence[str]) -> list[float]:
    """These match by value, as -1 is also written -1.0."""
    return [float(marker) for marker in map(as_text, missing) if _PLAIN.fullmatch(marker)]


def _code_type(largest: int) -> type:
    return np.int16 if largest < 2**15 else np.int32


def _renamed(texts: list[str], used: np.ndarray, rename: Mapping[str, str], column: object) -> list[str]:
    if not rename:
        return texts
    new = {same(old): "" if pd.isna(name) else as_text(name) for old, name in rename.items()}
    present = set(map(same, texts))
    if absent := [as_text(old) for old in rename if same(old) not in present | {""}]:
        raise InputError(
            _(
                "{value} cannot be renamed, as it does not occur in “{column}”. Its values are {values}."
            ).format(value=quoted(absent), column=column, values=quoted(sorted(filter(None, texts))))
        )
    return [new.get(same(text), text) if keep else "" for text, keep in zip(texts, used, strict=True)]


def numbers(
    column: pd.Series,
    missing: Sequence[str] = (),
    *,
    whole: bool = False,
    lenient: bool = False,
    decimal: str | None = None,
) -> np.ndarray:
    """Floats, with NaN for empty cells. The whole column must follow one way of writing numbers.

    ``whole`` says that whole numbers are expected, and ``decimal`` settles what the column and its file
    leave open. With ``lenient``, nothing is refused, and a cell that is no number is NaN.
    """
    floats = _widened(column) if pd.api.types.is_numeric_dtype(column) else _plain_numbers(column)
    if floats is None:
        position, distinct = _distinct(column)
        texts = pc.utf8_trim_whitespace(pa.array(distinct.astype(str).to_numpy(dtype=object), pa.string()))
        absent = pa.array(["", *(as_text(marker).lower() for marker in missing)])
        is_filled = pc.invert(pc.is_in(pc.utf8_lower(texts), absent))
        texts, name = texts.filter(is_filled), str(column.name)
        if not lenient and pc.index(texts, UNCALCULATED).as_py() >= 0:
            raise uncalculated(name)
        if setting(column, "version") == 1 and not pc.any(pc.match_substring(texts, ",")).as_py():
            decimal = "point"
        read = np.full(len(distinct) + 1, np.nan)
        read[np.flatnonzero(is_filled.to_numpy(zero_copy_only=False))] = numerals.read(
            texts, name, setting(column, "decimal") or decimal, whole=whole, lenient=lenient
        )
        floats = read[position]
    if codes := _numeric_markers(missing):
        floats = np.where(np.isin(floats, codes), np.nan, floats)
    if np.isinf(floats).any():
        if lenient:
            return np.where(np.isinf(floats), np.nan, floats)
        raise InputError(
            _("The column “{column}” holds an infinite number. Correct or empty that cell.").format(
                column=column.name
            )
        )
    return floats


def _widened(column: pd.Series) -> np.ndarray:
    floats = column.to_numpy(dtype=float, na_value=np.nan)
    if narrow := re.search(r"float(16|32)|float(?=\[pyarrow)", str(column.dtype).lower()):
        # A 32-bit 0.7 would become 0.699999988, and miss a cutoff of 0.7. Its shortest text does not.
        distinct, position = np.unique(floats.astype(f"float{narrow[1] or 32}"), return_inverse=True)
        floats = distinct.astype(str).astype(float)[position]
    return np.asarray(floats)


def _distinct(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """As `pd.factorize`, which would go through a column of categories several times."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, categories = column.cat.codes.to_numpy(), column.cat.categories
        used = np.zeros(len(categories) + 1, dtype=bool)
        used[codes] = True
        if used[:-1].all():
            return codes, categories
    codes, distinct = pd.factorize(column)
    return codes, distinct


def uncalculated(name: str) -> InputError:
    return InputError(
        _(
            "The column “{name}” has formulas that were never calculated. Open the workbook in a spreadsheet "
            "program, calculate it, and save it."
        ).format(name=name)
    )


def _plain_numbers(column: pd.Series) -> np.ndarray | None:
    """The quick way, for a long column of text in which every cell is empty or an ordinary number."""
    if not isinstance(column.dtype, pd.StringDtype):
        return None
    texts = pa.chunked_array(pa.array(column))
    # The first rows show for almost every column that its points are not those of 1.050.
    is_settled = numerals.shown_by([text for text in texts[:50].to_pylist() if text]) == {"point"}
    if not is_settled and pc.any(pc.match_substring(texts, ".")).as_py():
        return None
    try:
        chunks = [_with_nulls(chunk).cast(pa.float64()) for chunk in texts.chunks]
    except pa.ArrowInvalid:
        return None
    floats = pa.chunked_array(chunks, pa.float64())
    # Arrow accepts the text "nan", which the user must declare as a marker.
    return None if pc.any(pc.is_nan(floats)).as_py() else np.asarray(floats.to_numpy())


def _with_nulls(texts: pa.Array) -> pa.Array:
    is_empty = pc.equal(texts, "")
    return pc.if_else(is_empty, None, texts) if is_empty.true_count else texts


def looks_numeric(text: str) -> bool:
    return bool(_PLAIN.fullmatch(text) or numerals.marks(text))


def holds_percentages(column: pd.Series) -> bool:
    return any(isinstance(cell, str) and "%" in cell and looks_numeric(cell) for cell in column.head(200))


def is_numeric(values: Coded) -> bool:
    """Whether the column holds numbers, leaving aside markers that probably mean "not known"."""
    texts = [text for text in values.known if same(text) not in USUAL_MARKERS]
    return bool(texts) and not values.are_codes and all(looks_numeric(text) for text in texts)


def banded(floats: np.ndarray, cuts: Sequence[float]) -> Coded:
    """Each band includes its lower cut and excludes its upper one."""
    between = [f"{low:.12g} to under {high:.12g}" for low, high in pairwise(cuts)]
    labels = [f"under {cuts[0]:.12g}", *between, f"{cuts[-1]:.12g} and over"]
    codes: np.ndarray = np.searchsorted(cuts, floats, side="right").astype(_code_type(len(labels)))
    codes[np.isnan(floats)] = len(labels)
    return Coded(codes, [*labels, None])


def quantile_cuts(floats: np.ndarray, count: int, weight: np.ndarray | None = None) -> list[float]:
    """Values that occur, and that cut the numbers into at most ``count`` bands of about equal size."""
    known = ~np.isnan(floats)
    if not known.any():
        return [0.0]
    if weight is None:
        ordered = np.sort(floats[known])
        positions = np.arange(count) * len(ordered) // count
    else:
        order = np.argsort(floats[known])
        ordered, people = floats[known][order], np.cumsum(weight[known][order])
        positions = np.searchsorted(people, np.arange(count) * people[-1] // count, side="right")
    changes = np.r_[True, ordered[1:] != ordered[:-1]]
    cuts = ordered[changes] if np.count_nonzero(changes) <= count else np.unique(ordered[positions])
    # When most values are the lowest one, the next sets them apart from the rest.
    return list(cuts[1:].tolist() or ordered[changes][1:2].tolist() or cuts.tolist())


def quantile_bands(floats: np.ndarray, count: int, weight: np.ndarray | None = None) -> Coded:
    return banded(floats, quantile_cuts(floats, count, weight))
