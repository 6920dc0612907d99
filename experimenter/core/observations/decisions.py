"""Reads outcomes, decisions and scores from a table, by the roles of its columns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from experimenter.core.observations.group_options import references
from experimenter.core.observations.groups import (
    MIN_GROUP,
    MOST_VALUES,
    Observations,
    combine,
    groups_of,
    merged_spellings,
    no_groups,
    note_percentages,
    observe_groups,
    stem,
)
from experimenter.core.observations.roles import ON_NUMBERS, Roles
from experimenter.core.tables import values
from experimenter.core.tables.values import Coded
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.text import quoted

#: Codes for outcomes and decisions.
UNFAVOURABLE, FAVOURABLE, UNKNOWN = 0, 1, -1
MOST_CLASSES = 20
#: Outcomes that say that the outcome is still to come.
_UNSETTLED = frozenset(
    {"pending", "ongoing", "open", "in progress", "under review", "under investigation", "undecided", "tbd"}
    | {"not known", "not yet known", "not recorded", "not checked", "not investigated"}
)


@dataclass(frozen=True)
class Classes:
    """Decisions with more than two values. The code after the last label means none of them."""

    labels: list[str]
    decision: np.ndarray
    outcome: np.ndarray | None

    def take(self, rows: np.ndarray) -> "Classes":
        return Classes(self.labels, self.decision[rows], None if self.outcome is None else self.outcome[rows])


@dataclass(frozen=True, kw_only=True)
class Decisions(Observations):
    outcome: np.ndarray
    #: None when the table holds no decisions.
    decision: np.ndarray | None = None
    #: From 0 to 1, higher being more favourable. None if there is no score, or its range is in doubt.
    score: np.ndarray | None = None
    #: The score as written.
    raw_score: np.ndarray | None = None
    lower_is_favourable: bool = False
    strata: Coded | None = None
    classes: Classes | None = None
    #: The recorded decision whose outcomes are known, if most of the other's are not.
    known_for: int | None = None
    #: Outcomes such as “pending” that count as unfavourable, beside others that do.
    unsettled: Sequence[str] = ()
    #: By column, its favourable labels, or the cutoff of a score.
    favourable: Sequence[tuple[str, list[str] | float]] = ()

    def __len__(self) -> int:
        return len(self.outcome)

    def take(self, rows: np.ndarray) -> Self:
        return replace(super().take(rows), classes=self.classes.take(rows) if self.classes else None)


def prepare_groups(frame: pd.DataFrame, roles: Roles) -> Decisions:
    """Only who is in the table, with no outcome known."""
    return Decisions(
        **vars(observe_groups(frame, roles)), outcome=np.full(len(frame), UNKNOWN, dtype=np.int8)
    )


def prepare(frame: pd.DataFrame, roles: Roles) -> Decisions:
    _check(roles)
    cases = prepare_groups(frame, roles)
    warnings, outcome = cases.warnings, cases.outcome
    for name, groups in cases.attributes.items():
        may_be_empty = name in roles.bands or name in roles.probability
        if (np.count_nonzero(cases.people_in(name)[:-1]) if may_be_empty else len(groups.known)) < 2:
            raise no_groups(name, roles)

    def labels(name: str | None) -> Coded | None:
        return values.coded(frame[name], roles.missing, roles.rename.get(name)) if name else None

    outcomes, decisions = labels(roles.outcome), labels(roles.decision)
    # A recent batch may have no outcomes yet.
    if outcomes and (outcomes.known or not (roles.decision or roles.score)):
        outcome = binary(outcomes, str(roles.outcome), roles.favourable, warnings, field="favourable")
    decision = raw = score = None
    if roles.score:
        raw = values.numbers(frame[roles.score], roles.missing)
        note_percentages(frame[roles.score], [] if roles.cutoff is None else [roles.cutoff], warnings)
        if cases.weight is not None:
            raw = np.where(cases.weight > 0, raw, np.nan)
        score = _scaled(raw, roles, warnings)
    if decisions:
        wanted, also = roles.favourable_decision or roles.favourable, outcomes.known if outcomes else []
        decision = binary(
            decisions, str(roles.decision), wanted, warnings, field="favourable_decision", also=also
        )
    elif raw is not None and roles.cutoff is not None:
        decision = ((raw >= roles.cutoff) != roles.lower_is_favourable).astype(np.int8)
        decision[np.isnan(raw)] = UNKNOWN
    return replace(
        cases,
        outcome=outcome,
        decision=decision,
        score=score,
        raw_score=raw,
        lower_is_favourable=roles.lower_is_favourable,
        strata=_strata(frame, roles, warnings),
        classes=_classes(outcomes, None) if decision is None else _classes(decisions, outcomes),
        reference=references(cases, roles.reference),
        known_for=None if decision is None else known_for(decision, outcome, cases.weight),
        unsettled=_unsettled(outcomes.known if outcomes else [], roles.favourable),
        favourable=_favourable(roles),
    )


def _unsettled(outcomes: Sequence[str], favourable: Sequence[str]) -> list[str]:
    good = {values.same(label) for label in favourable}
    rest = [label for label in outcomes if values.same(label) not in good]
    return [label for label in rest if values.same(label) in _UNSETTLED] if len(rest) > 1 else []


def known_for(decision: np.ndarray, outcome: np.ndarray, weight: np.ndarray | None) -> int | None:
    is_known = outcome != UNKNOWN
    if is_known.all() or not is_known.any():
        return None
    lacking, known = np.bincount((decision + 1) * 2 + is_known, weight, 6).reshape(3, 2)[1:].T
    shares = known / np.maximum(known + lacking, 1)
    better, worse = int(shares.argmax()), int(shares.argmin())
    return better if lacking[worse] >= MIN_GROUP and 2 * shares[worse] < shares[better] else None


def _favourable(roles: Roles) -> list[tuple[str, list[str] | float]]:
    chosen: list[tuple[str, list[str] | float]] = []
    if roles.decision:
        labels = roles.favourable_decision or roles.favourable
        chosen.append((roles.decision, [values.as_text(label) for label in labels]))
    elif roles.score and roles.cutoff is not None:
        chosen.append((roles.score, roles.cutoff))
    if roles.outcome and roles.favourable:
        chosen.append((roles.outcome, [values.as_text(label) for label in roles.favourable]))
    return chosen


def _classes(given: Coded | None, truth: Coded | None) -> Classes | None:
    if given is None or not 2 < len(given.known) <= MOST_CLASSES:
        return None
    codes = {values.same(label): code for code, label in enumerate(given.known)}
    outcome = None
    if truth:
        shared = np.array(
            [codes.get(values.same(label or ""), len(codes)) for label in truth.labels], dtype=np.int16
        )
        if shared.min() < len(codes):
            outcome = shared[truth.codes]
    return Classes(given.known, given.codes, outcome)


def _check(roles: Roles) -> None:
    if roles.output != "decision":
        raise InputError(
            _("This works on decisions, and the table holds numbers, ranks or replies in pairs.")
        )
    if unused := [name for name in ON_NUMBERS if getattr(roles, name)]:
        raise InputError(
            _(
                "{names} applies only to a value or a rank. For decisions, give them as a value of 0 or 1."
            ).format(names=quoted(unused))
        )
    if not roles.sensitive:
        raise InputError(_("Choose at least one sensitive column."))
    if not (roles.outcome or roles.decision or roles.score):
        raise InputError(_("Choose a column for the outcome, the decision or the score."))
    if roles.cutoff is not None and not (roles.score and math.isfinite(roles.cutoff)):
        raise InputError(_("The cutoff must be a number, and needs a score column."), field="cutoff")
    if roles.score and not roles.decision and roles.cutoff is None:
        raise InputError(
            _("Give the cutoff at which the score becomes a favourable decision."), field="cutoff"
        )


def binary(
    labels: Coded,
    name: str,
    wanted: Sequence[str],
    warnings: list[Message],
    *,
    field: str,
    also: Sequence[str] = (),
) -> np.ndarray:
    """``also`` are the outcome's labels: decisions written in them may all be unfavourable."""
    present = {values.same(label): label for label in labels.known}
    good = {values.same(label) for label in wanted}
    occurring = quoted(labels.known) if present else _("none: the column is empty")
    if not good:
        raise InputError(
            _("Say which value of “{name}” is good for the person. Its values are {values}.").format(
                name=name, values=occurring
            ),
            field=field,
        )
    shared = {values.same(label) for label in also}
    allowed = present.keys() | (shared if present and present.keys() <= shared else set())
    if absent := [values.as_text(label) for label in wanted if values.same(label) not in allowed]:
        raise InputError(
            _("{value} does not occur in “{name}”. Its values are {values}.").format(
                value=quoted(absent), name=name, values=occurring
            ),
            field=field,
        )
    if len(present) > MOST_VALUES:
        raise InputError(
            _("“{name}” has {count:,} different values, so it is not a set of labels.").format(
                name=name, count=len(present)
            ),
            field=field,
        )
    if len(present) > 1 and present.keys() <= good:
        raise InputError(
            _(
                "Every value of “{name}” is marked as favourable, so no gap could show. Leave out the others."
            ).format(name=name),
            field=field,
        )
    stems = {stem(key): key for key in good}
    for key, label in present.items():
        if key in good:
            continue
        if stem(key) in stems:
            raise InputError(
                _(
                    "“{name}” has both “{first}” and “{label}”. If they mean the same, merge them, or mark "
                    "both as favourable."
                ).format(name=name, first=present.get(stems[stem(key)], stems[stem(key)]), label=label),
                field=field,
            )
        if key in values.USUAL_MARKERS and len(present) > 2:
            raise InputError(
                _(
                    "“{label}” in “{name}” would count as unfavourable. Declare it as meaning “not known”, "
                    "or rename it."
                ).format(label=label, name=name),
                field="missing",
            )
        if key in values.USUAL_MARKERS:
            warnings.append(message("audit.marker_is_unfavourable", label=label, column=name))
    warnings += merged_spellings(labels, name)
    if len(rest := [label for key, label in present.items() if key not in good]) > 1:
        warnings.append(message("audit.against_the_rest", column=name, labels=rest))
    codes = np.array(
        [FAVOURABLE if values.same(label) in good else UNFAVOURABLE for label in labels.known] + [UNKNOWN],
        dtype=np.int8,
    )
    return codes.take(labels.codes)


def _scaled(raw: np.ndarray, roles: Roles, warnings: list[Message]) -> np.ndarray | None:
    if np.isnan(raw).all():
        raise InputError(_("The column “{column}” is empty.").format(column=roles.score))
    low, first, third, high = np.nanpercentile(raw, [0, 25, 75, 100])
    if low < 0 or high > 1:
        # One code such as 999 would stretch the range, and shrink every gap in mean scores to nothing.
        reach = 3 * (third - first)
        if low < first - reach or high > third + reach:
            warnings.append(message("audit.extreme_scores", column=roles.score))
            return None
        warnings.append(message("audit.score_range", low=low, high=high))
        raw = (raw - low) / ((high - low) or 1)
    return 1 - raw if roles.lower_is_favourable else raw


def _strata(frame: pd.DataFrame, roles: Roles, warnings: list[Message]) -> Coded | None:
    if not roles.given:
        return None
    factors = [groups_of(frame, name, roles, warnings) for name in roles.given]
    for name, factor in zip(roles.given, factors, strict=True):
        if 2 * (empty := factor.counts()[None]) > len(frame):
            warnings.append(message("audit.mostly_empty_factor", column=name, empty=empty, rows=len(frame)))
    codes, parts = combine([factor.codes for factor in factors])
    if len(parts) > MOST_VALUES:
        raise InputError(
            _("The legitimate factors make {count:,} strata, and the limit is {most}. Use fewer.").format(
                count=len(parts), most=MOST_VALUES
            )
        )
    labels = [
        ", ".join(
            f"{name} {factor.labels[code] or '(empty)'}"
            for name, factor, code in zip(roles.given, factors, row, strict=True)
        )
        for row in parts
    ]
    return Coded(codes, [*labels, None])
