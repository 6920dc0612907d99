"""Which columns a model may learn from, and which of them stand in for something else."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from experimenter.core import values
from experimenter.core.cases import UNKNOWN, Cases, Roles
from experimenter.core.values import Coded
from fbd_engine.core.errors import InputError

#: Cramér's V from which a column counts as a proxy: a medium effect, by Cohen's convention.
PROXY_FROM = 0.3
#: A column that removes this share of the errors of always guessing the commoner outcome probably records it.
LEAK_FROM = 0.9
_IDENTIFIER = re.compile(r"(^|[\W_])(id|uuid|name|email|phone|iban)$", re.IGNORECASE)
_GROUND_NAMES = {
    "sex": ("sex", "gender"),
    "ethnic_origin": ("race", "ethnicity", "ethnic"),
    "age": ("age",),
    "disability": ("disability", "disabled"),
    "religion": ("religion",),
    "nationality": ("nationality", "citizenship"),
    "residence": ("residence", "region"),
    "language": ("language",),
}


def likely_column(ground: str, columns: Sequence[str]) -> str | None:
    """The column whose name suggests that it records a ground."""
    names = {ground, *_GROUND_NAMES.get(ground, ())}
    return next(
        (name for name in columns if names & {name.lower(), *re.split(r"[\W_]+", name.lower())}), None
    )


def _categories(column: pd.Series, missing: Sequence[str]) -> Coded:
    labels = values.coded(column, missing)
    if len(labels.known) > 10 and values.is_numeric(labels):
        return values.quantile_bands(numeric(column, missing), 10)
    return labels


def numeric(column: pd.Series, missing: Sequence[str]) -> np.ndarray:
    """A numeric input. Among numbers, a marker such as ``?`` can only be a gap."""
    return values.numbers(column, [*missing, *values.USUAL_MARKERS])


def _holds_numbers(labels: Coded) -> bool:
    """Whether a column is meant as numbers, even if a few cells hold something else."""
    count, numbers = len(labels.known), sum(map(values.looks_numeric, labels.known))
    return values.is_numeric(labels) or (count > 10 and numbers >= 0.9 * count)


def require_readable(column: pd.Series, missing: Sequence[str]) -> None:
    """A stray note among numbers would otherwise turn the whole input into categories."""
    if _holds_numbers(values.coded(column, missing)):
        numeric(column, missing)


def _crosstab(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    first, second = pd.factorize(first)[0], pd.factorize(second)[0]
    shape = (first.max() + 1, second.max() + 1)
    return np.bincount(first * shape[1] + second, minlength=shape[0] * shape[1]).reshape(shape)


def association(first: np.ndarray, second: np.ndarray) -> float:
    """Cramér's V with Bergsma's correction, so that a column of many values does not look like a proxy."""
    table = _crosstab(first, second)
    n, (rows, columns) = table.sum(), table.shape
    if n < 2:
        return 0.0
    phi = (
        (table**2 / np.outer(table.sum(axis=1), table.sum(axis=0))).sum()
        - 1
        - (rows - 1) * (columns - 1) / (n - 1)
    )
    room = min(size - (size - 1) ** 2 / (n - 1) for size in table.shape) - 1
    return float(np.sqrt(max(phi, 0) / room)) if room > 1e-9 else 0.0


def proxies(
    frame: pd.DataFrame, cases: Cases, columns: Sequence[str], missing: Sequence[str]
) -> list[dict[str, object]]:
    """Each of ``columns`` that tracks a sensitive attribute, strongest first."""
    found = []
    for column in columns:
        codes = _categories(frame[column], missing).codes
        for attribute, groups in cases.attributes.items():
            if (strength := association(codes, groups.codes)) >= PROXY_FROM:
                found.append((round(strength, 3), column, attribute))
    return [
        {"column": column, "attribute": of, "strength": strength}
        for strength, column, of in sorted(found, reverse=True)
    ]


def doubts(frame: pd.DataFrame, roles: Roles, outcome: np.ndarray) -> dict[str, str]:
    """Every column that could be an input, with the reason to leave it out, or "" if there is none."""
    taken = {*roles.sensitive, roles.outcome, roles.decision, roles.score}
    return {name: _doubt(frame[name], roles, outcome) for name in frame.columns if name not in taken}


def _doubt(column: pd.Series, roles: Roles, outcome: np.ndarray) -> str:
    name, labels = str(column.name), values.coded(column, roles.missing)
    count, is_numeric = len(labels.known), _holds_numbers(labels)
    if count < 2:
        return "has a single value"
    if _IDENTIFIER.search(name) or (not is_numeric and count > max(50, len(column) / 10)):
        return "looks like an identifier or free text"
    if any(likely_column(ground, [name]) for ground in _GROUND_NAMES):
        return "its name suggests a protected ground"
    try:
        require_readable(column, roles.missing)
    except InputError:
        return "its numbers cannot all be read"
    known = outcome != UNKNOWN
    if known.any():
        table = _crosstab(_categories(column, roles.missing).codes[known], outcome[known])
        guessing, using = known.sum() - table.sum(axis=0).max(), known.sum() - table.max(axis=1).sum()
        if guessing and using <= (1 - LEAK_FROM) * guessing:
            return "almost determines the outcome, so it may have been recorded afterwards"
    return ""
