"""Which columns a model may learn from, and which of them stand in for something else."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from experimenter.core.observations.decisions import UNKNOWN
from experimenter.core.observations.groups import Observations
from experimenter.core.observations.roles import Roles
from experimenter.core.tables import recognition, values
from experimenter.core.tables.values import Coded
from fbd_engine.core.errors import InputError
from fbd_engine.core.messages import Message, message
from fbd_engine.core.stored import Stored

#: Cramér's V from which a column counts as a proxy: a medium effect, by Cohen's convention.
PROXY_FROM = 0.3
#: A column that removes this share of the errors of guessing the commonest outcome probably records it.
LEAK_FROM = 0.9
#: Associations are measured on a random sample of at most this many rows.
SAMPLE = 100_000


class Association(Stored):
    """How closely a column tracks a sensitive one."""

    column: str
    attribute: str
    #: Cramér's V.
    strength: float


def categories(column: pd.Series, missing: Sequence[str], *, bands: int = 10) -> Coded:
    """Numbers are cut into bands, so that an association of any shape shows."""
    labels = values.coded(column, missing)
    if len(labels.known) > max(bands, 10) and values.is_numeric(labels):
        try:
            return values.quantile_bands(numeric(column, missing), bands)
        except InputError:
            pass
    return labels


def numeric(column: pd.Series, missing: Sequence[str], decimal: str | None = None) -> np.ndarray:
    """A numeric input. Among numbers, a marker such as ``?`` can only be a gap."""
    return values.numbers(column, [*missing, *values.USUAL_MARKERS], decimal=decimal)


def require_readable(column: pd.Series, missing: Sequence[str]) -> None:
    """A stray note among numbers would otherwise turn the whole input into categories."""
    if recognition.kind(values.coded(column.head(SAMPLE), missing)) == "number":
        numeric(column, missing)


def _crosstab(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    first, second = pd.factorize(first, sort=True)[0], pd.factorize(second)[0]
    shape = (first.max() + 1, second.max() + 1)
    return np.bincount(first * shape[1] + second, minlength=shape[0] * shape[1]).reshape(shape)


def association(first: np.ndarray, second: np.ndarray) -> float:
    """Cramér's V with Bergsma's correction, so that a column of many values does not look like a proxy."""
    n = len(first)
    (first, rows), (second, columns) = (pd.factorize(codes) for codes in (first, second))
    pairs, counts = np.unique(first * len(columns) + second, return_counts=True)
    expected = np.bincount(first)[pairs // len(columns)] * np.bincount(second)[pairs % len(columns)]
    if n < 2:
        return 0.0
    phi = (counts**2 / expected).sum() - 1 - (len(rows) - 1) * (len(columns) - 1) / (n - 1)
    room = min(size - (size - 1) ** 2 / (n - 1) for size in (len(rows), len(columns))) - 1
    return float(min(np.sqrt(max(phi, 0) / room), 1)) if room > 1e-9 else 0.0


def associations(
    frame: pd.DataFrame, cases: Observations, columns: Sequence[str], missing: Sequence[str]
) -> list[Association]:
    """Each of ``columns`` with each sensitive attribute, strongest first."""
    rows, pairs = cases.sample(SAMPLE, 0), []
    for column in columns:
        codes = categories(frame[column].iloc[rows], missing).codes
        for attribute, groups in cases.attributes.items():
            strength = round(association(codes, groups.codes[rows]), 3)
            pairs.append(Association(column=column, attribute=attribute, strength=strength))
    return sorted(pairs, key=lambda pair: (pair.strength, pair.column, pair.attribute), reverse=True)


def proxies(
    frame: pd.DataFrame, cases: Observations, columns: Sequence[str], missing: Sequence[str]
) -> list[Association]:
    pairs = associations(frame, cases, columns, missing)
    return [pair for pair in pairs if pair.strength >= PROXY_FROM]


def leakage(column: pd.Series, outcome: np.ndarray, missing: Sequence[str]) -> float:
    """The share of the errors of guessing the commonest outcome that this column alone removes."""
    known = outcome != UNKNOWN
    if len(np.unique(outcome[known])) < 2:
        return 0.0
    table = _crosstab(categories(column, missing).codes[known], outcome[known])
    # A value seen once predicts its own row, and nothing else.
    right = np.where(table.sum(axis=1) > 1, table.max(axis=1), table[:, table.sum(axis=0).argmax()]).sum()
    if values.is_numeric(values.coded(column, missing)):
        # A grade that decides a pass mark leaks through one threshold, which bands could straddle.
        below = np.cumsum(
            _crosstab(categories(column, missing, bands=1000).codes[known], outcome[known]), axis=0
        )
        right = max(right, (below.max(axis=1) + (below[-1] - below).max(axis=1)).max())
    guessed = table.sum(axis=0).max()
    return float((right - guessed) / (known.sum() - guessed))


def doubts(frame: pd.DataFrame, roles: Roles, outcome: np.ndarray) -> dict[str, Message | None]:
    """Every column that could be an input, with the reason to leave it out if there is one."""
    taken = {*roles.sensitive, roles.outcome, roles.decision, roles.score, roles.count, roles.id}
    taken |= {roles.weight, roles.selected, roles.not_selected, *roles.sources}
    taken |= {roles.value, roles.actual, roles.versus, roles.rank, roles.ranking, roles.cluster, roles.pair}
    rows = slice(None, None, len(frame) // SAMPLE + 1)
    labels = {name: values.coded(frame[name].iloc[rows], roles.missing) for name in frame.columns}
    grounds = recognition.likely_grounds(labels)
    return {
        name: message("training.protected_ground")
        if name in grounds
        else _doubt(frame[name].iloc[rows], labels[name], roles, outcome[rows])
        for name in labels
        if name not in taken
    }


def _doubt(column: pd.Series, labels: Coded, roles: Roles, outcome: np.ndarray) -> Message | None:
    if len(np.unique(labels.codes)) < 2:
        return message("training.single_value")
    name, is_distinct = str(column.name), len(labels.known) == len(column)
    numbers_cases = is_distinct and recognition.may_name_cases(name)
    if numbers_cases or recognition.identifier(name, labels) or recognition.kind(labels) == "text":
        return message("training.identifier")
    try:
        require_readable(column, roles.missing)
    except InputError as error:
        return message("table.numbers_open" if error.field == "decimal" else "training.unreadable_numbers")
    # With a count column, rows are not people, and every combination has a row for each outcome.
    if not roles.count and leakage(column, outcome, roles.missing) >= LEAK_FROM:
        return message("training.leak")
    return None
