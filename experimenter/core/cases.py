"""Applies the columns' roles to a table. The result holds one case for each row, as plain arrays."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

import numpy as np
import pandas as pd

from experimenter.core import values
from experimenter.core.values import Coded
from fbd_engine.core.errors import InputError
from fbd_engine.core.text import quoted

#: Codes for outcomes and decisions.
UNFAVOURABLE, FAVOURABLE, UNKNOWN = 0, 1, -1
MOST_SENSITIVE = 6
MOST_VALUES = 200
#: A numeric column with more values than this needs bands, unless its groups are large anyway.
MOST_NUMERIC_CODES = 12


@dataclass(frozen=True)
class Roles:
    sensitive: Sequence[str]
    outcome: str | None = None
    favourable: Sequence[str] = ()
    decision: str | None = None
    #: Defaults to ``favourable``.
    favourable_decision: Sequence[str] = ()
    score: str | None = None
    cutoff: float | None = None
    lower_is_favourable: bool = False
    bands: Mapping[str, Sequence[float]] = field(default_factory=dict)
    given: Sequence[str] = ()
    #: Values that mean "not known", in any column.
    missing: Sequence[str] = ()


@dataclass(frozen=True)
class Cases:
    attributes: dict[str, Coded]
    outcome: np.ndarray
    #: None when the table holds no decisions.
    decision: np.ndarray | None
    #: From 0 to 1, higher being more favourable. None if there is no score, or its range is in doubt.
    score: np.ndarray | None
    #: The score as written, which names the bands that calibration compares.
    raw_score: np.ndarray | None
    strata: Coded | None
    warnings: list[str]

    def take(self, rows: np.ndarray) -> "Cases":
        def pick(array: np.ndarray | None) -> np.ndarray | None:
            return None if array is None else array[rows]

        return Cases(
            {name: replace(each, codes=each.codes[rows]) for name, each in self.attributes.items()},
            self.outcome[rows],
            pick(self.decision),
            pick(self.score),
            pick(self.raw_score),
            self.strata and replace(self.strata, codes=self.strata.codes[rows]),
            list(self.warnings),
        )


def combine(columns: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """A code for each combination that occurs, and each combination's parts, one row for each."""
    sizes = [int(column.max(initial=0)) + 1 for column in columns]
    codes, found = pd.factorize(np.ravel_multi_index(list(columns), sizes), sort=True)
    return codes, np.column_stack(np.unravel_index(found, sizes))


def prepare(frame: pd.DataFrame, roles: Roles) -> Cases:
    _check(frame, roles)
    warnings: list[str] = []
    attributes = {name: _groups(frame, name, roles, warnings) for name in roles.sensitive}
    for name, groups in attributes.items():
        if sum(count > 0 for label, count in groups.counts().items() if label is not None) < 2:
            raise InputError(f"The column “{name}” has only one value, so there are no groups to compare.")

    outcome, outcome_labels = np.full(len(frame), UNKNOWN), []
    if roles.outcome:
        labels = values.coded(frame[roles.outcome], roles.missing)
        outcome_labels = labels.known
        # A recent batch may have no outcomes yet.
        if outcome_labels or not (roles.decision or roles.score):
            outcome = _binary(labels, roles.outcome, roles.favourable, warnings, field="favourable")
    decision = raw = score = None
    if roles.score:
        raw = values.numbers(frame[roles.score], roles.missing)
        score = _scaled(raw, roles, warnings)
    if roles.decision:
        labels = values.coded(frame[roles.decision], roles.missing)
        wanted = roles.favourable_decision or roles.favourable
        decision = _binary(
            labels, roles.decision, wanted, warnings, field="favourable_decision", also=outcome_labels
        )
    elif raw is not None and roles.cutoff is not None:
        decision = np.where(np.isnan(raw), UNKNOWN, (raw >= roles.cutoff) != roles.lower_is_favourable)
    return Cases(attributes, outcome, decision, score, raw, _strata(frame, roles, warnings), warnings)


def require_columns(frame: pd.DataFrame, names: Sequence[str]) -> None:
    columns = [str(name) for name in frame.columns]
    for name in names:
        if name not in frame.columns:
            close = get_close_matches(str(name), columns, n=1)
            fix = f"Did you mean “{close[0]}”?" if close else f"The columns are {quoted(columns, most=20)}."
            raise InputError(f"There is no column “{name}”. {fix}")
        if columns.count(str(name)) > 1:
            raise InputError(f"More than one column is named “{name}”. Give each its own name.")


def _check(frame: pd.DataFrame, roles: Roles) -> None:
    if not 0 < len(roles.sensitive) <= MOST_SENSITIVE:
        raise InputError(f"Choose from one to {MOST_SENSITIVE} sensitive columns.")
    if not (roles.outcome or roles.decision or roles.score):
        raise InputError("Choose a column for the outcome, the decision or the score.")
    if len(roles.given) > MOST_SENSITIVE:
        raise InputError(f"Choose at most {MOST_SENSITIVE} legitimate factors.")
    if ground := [name for name in roles.given if name in roles.sensitive]:
        raise InputError(f"{quoted(ground)} is a protected ground, so it cannot be used to explain a gap.")
    named = [*roles.sensitive, *roles.given, *filter(None, [roles.outcome, roles.decision, roles.score])]
    if twice := sorted({name for name in named if named.count(name) > 1}):
        raise InputError(f"{quoted(twice)} has more than one role. Give each column a single role.")
    require_columns(frame, [*named, *roles.bands])
    if roles.cutoff is not None and not math.isfinite(roles.cutoff):
        raise InputError("The cutoff must be a number.", field="cutoff")
    if roles.score and not roles.decision and roles.cutoff is None:
        raise InputError("Give the cutoff at which the score becomes a favourable decision.", field="cutoff")
    for name, cuts in roles.bands.items():
        if not cuts or not all(map(math.isfinite, cuts)) or list(cuts) != sorted(set(cuts)):
            raise InputError(f"The bands for “{name}” must be rising numbers, such as 25, 60.")


def _groups(frame: pd.DataFrame, name: str, roles: Roles, warnings: list[str]) -> Coded:
    if name in roles.bands:
        return values.banded(values.numbers(frame[name], roles.missing), roles.bands[name])
    groups = values.coded(frame[name], roles.missing)
    if needs_bands(groups):
        raise InputError(
            f"The column “{name}” holds {len(groups.known):,} different numbers, so it needs bands. "
            "Give the cut points, such as 25, 60."
        )
    if len(groups.known) > MOST_VALUES:
        raise InputError(
            f"The column “{name}” has {len(groups.known):,} different values, and the limit is "
            f"{MOST_VALUES}. "
            "Merge them into fewer groups."
        )
    warnings += _merges(groups, name)
    alike = defaultdict(list)
    for label in groups.known:
        alike[_stem(values.same(label))].append(label)
    warnings += [
        f"In “{name}”, {quoted(labels)} are separate groups. If they mean the same, correct the file."
        for labels in alike.values()
        if len(labels) > 1
    ]
    return groups


def needs_bands(groups: Coded) -> bool:
    if len(groups.known) <= MOST_NUMERIC_CODES or not values.is_numeric(groups):
        return False
    return len(groups.known) > MOST_VALUES or min(groups.counts()[label] for label in groups.known) < 30


def _merges(labels: Coded, name: str) -> list[str]:
    return [
        f"In “{name}”, {quoted(list(spellings))} were read as one value." for spellings in labels.merged[:10]
    ]


def _binary(
    labels: Coded,
    name: str,
    wanted: Sequence[str],
    warnings: list[str],
    *,
    field: str,
    also: Sequence[str] = (),
) -> np.ndarray:
    """``also`` are the outcome's labels: decisions written in them may all be unfavourable."""
    present = {values.same(label): label for label in labels.known}
    good = {values.same(label) for label in wanted}
    occurring = quoted(labels.known) if present else "none: the column is empty"
    if not good:
        raise InputError(
            f"Say which value of “{name}” is good for the person. Its values are {occurring}.", field=field
        )
    shared = {values.same(label) for label in also}
    allowed = present.keys() | (shared if present and present.keys() <= shared else set())
    if absent := [values.as_text(label) for label in wanted if values.same(label) not in allowed]:
        raise InputError(
            f"{quoted(absent)} does not occur in “{name}”. Its values are {occurring}.", field=field
        )
    if len(present) > MOST_VALUES:
        raise InputError(
            f"“{name}” has {len(present):,} different values, so it is not a set of labels.", field=field
        )
    if len(present) > 1 and present.keys() <= good:
        raise InputError(
            f"Every value of “{name}” is marked as favourable, so no gap could show. Leave out the others.",
            field=field,
        )
    stems = {_stem(key): key for key in good}
    for key, label in present.items():
        if key in good:
            continue
        if _stem(key) in stems:
            raise InputError(
                f"“{name}” has both “{present.get(stems[_stem(key)], stems[_stem(key)])}” and “{label}”. "
                "If they mean the same, mark both as favourable.",
                field=field,
            )
        if key in values.USUAL_MARKERS and len(present) > 2:
            raise InputError(
                f"“{label}” in “{name}” would count as unfavourable. "
                "Declare it as meaning “not known”, or rename it.",
                field="missing",
            )
    warnings += _merges(labels, name)
    if len(rest := [label for key, label in present.items() if key not in good]) > 1:
        warnings.append(f"In “{name}”, the favourable value is compared against the rest: {quoted(rest)}.")
    codes = np.array([FAVOURABLE if key in good else UNFAVOURABLE for key in present] + [UNKNOWN])
    return codes[labels.codes]


def _stem(key: str) -> str:
    """A label without the quotes, final dot or zero decimals that exports add."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", key.strip("'\"").rstrip("."))


def _scaled(raw: np.ndarray, roles: Roles, warnings: list[str]) -> np.ndarray | None:
    if np.isnan(raw).all():
        raise InputError(f"The column “{roles.score}” is empty.")
    low, first, third, high = np.nanpercentile(raw, [0, 25, 75, 100])
    if low < 0 or high > 1:
        # One code such as 999 would stretch the range, and shrink every gap in mean scores to nothing.
        reach = 3 * (third - first)
        if low < first - reach or high > third + reach:
            warnings.append(
                f"“{roles.score}” has extreme values, so mean scores are not compared. "
                "If they are codes for “no score”, empty those cells."
            )
            return None
        warnings.append(f"Mean scores are given as a share of the range from {low:g} to {high:g}.")
        raw = (raw - low) / ((high - low) or 1)
    return 1 - raw if roles.lower_is_favourable else raw


def _strata(frame: pd.DataFrame, roles: Roles, warnings: list[str]) -> Coded | None:
    if not roles.given:
        return None
    factors = [_groups(frame, name, roles, warnings) for name in roles.given]
    codes, parts = combine([factor.codes for factor in factors])
    if len(parts) > MOST_VALUES:
        raise InputError(
            f"The legitimate factors make {len(parts):,} strata, and the limit is {MOST_VALUES}. Use fewer."
        )
    labels = [
        ", ".join(
            f"{name} {factor.labels[code] or '(empty)'}"
            for name, factor, code in zip(roles.given, factors, row, strict=True)
        )
        for row in parts
    ]
    return Coded(codes, [*labels, None])
