"""The steps that can be made here. Each returns the new table, and a message of what it did."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from experimenter.core.analyses.curation.counting import outcomes
from experimenter.core.observations.decisions import FAVOURABLE, UNFAVOURABLE, UNKNOWN
from experimenter.core.observations.groups import combine, observe_groups
from experimenter.core.observations.roles import Roles
from experimenter.core.tables import values
from experimenter.core.tables.values import Coded
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext
from fbd_engine.core.language import gettext_noop as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.text import quoted

TESTS = {
    "is": _("is"),
    "is_not": _("is not"),
    "below": _("is below"),
    "at_least": _("is at least"),
    "empty": _("is empty"),
    "repeated": _("repeats an earlier row's value"),
}
BALANCES = {
    "groups": _("Each group the same size"),
    "outcomes": _("Each group the same share of favourable labels"),
}
#: A value that fewer rows share could point to a person, so the log does not quote it.
_FEWEST_ROWS = 5
_OF_A_PERSON = re.compile(
    r"rater|annotat|label+er|worker|coder|reviewer|judge|author|user|name|mail|(?<![a-z])id(?![a-z])", re.I
)
Made = tuple[pd.DataFrame, Message]


@dataclass(frozen=True)
class Condition:
    column: str
    test: str
    values: Sequence[str] = ()
    #: The values identify people.
    private: bool = False

    def rows(self, frame: pd.DataFrame, missing: Sequence[str]) -> tuple[np.ndarray, Message]:
        """The rows that meet it, and the condition in words that can be kept for good."""
        values.require_columns(list(frame.columns), [self.column])
        if self.test not in TESTS:
            raise InputError(
                gettext("The test must be {choices}.").format(choices=quoted(list(TESTS), joiner="or")),
                field="test",
            )
        if bool(self.values) == (self.test in ("empty", "repeated")):
            raise InputError(
                gettext("This test takes no value.") if self.values else gettext("Enter a value."),
                field="values",
            )
        if self.test in ("below", "at_least"):
            met, words = self._beyond(self._bound(), values.numbers(frame[self.column], missing))
        else:
            cells = values.coded(frame[self.column], missing)
            empty = cells.codes == len(cells.known)
            if self.test == "empty":
                met, words = empty, message("curation.is_empty", column=self.column)
            elif self.test == "repeated":
                met = pd.Series(cells.codes).duplicated().to_numpy() & ~empty
                words = message("curation.is_repeated", column=self.column)
            else:
                met, words = self._among(cells)
        if not met.any():
            raise InputError(
                gettext("There is no row where {condition}, so this would change nothing.").format(
                    condition=words
                ),
                field="values",
            )
        return met, words

    def _bound(self) -> float:
        try:
            (bound,) = map(float, self.values)
        except ValueError:
            bound = np.nan
        if not np.isfinite(bound):
            raise InputError(gettext("Enter one number, such as 0.5."), field="values")
        return bound

    def _beyond(self, bound: float, numbers: np.ndarray) -> tuple[np.ndarray, Message]:
        named = message("curation.unrecorded_number") if self.private else f"{bound:.12g}"
        if self.test == "below":
            return numbers < bound, message("curation.is_below", column=self.column, bound=named)
        return numbers >= bound, message("curation.is_at_least", column=self.column, bound=named)

    def _among(self, cells: Coded) -> tuple[np.ndarray, Message]:
        codes = {values.same(label): code for code, label in enumerate(cells.known)}
        if absent := [value for value in self.values if values.same(value) not in codes]:
            raise InputError(
                gettext("{value} does not occur in “{column}”. Its values are {values}.").format(
                    value=quoted(absent), column=self.column, values=quoted(cells.known)
                ),
                field="values",
            )
        chosen = sorted({codes[values.same(value)] for value in self.values})
        is_rare = np.bincount(cells.codes)[chosen].min() < _FEWEST_ROWS
        if self.private or is_rare or _OF_A_PERSON.search(self.column):
            named = message("curation.unrecorded_values", count=len(chosen))
        else:
            named = message("curation.any_of", labels=[cells.labels[code] for code in chosen])
        among = np.isin(cells.codes, chosen)
        if self.test == "is":
            return among, message("curation.is", column=self.column, labels=named)
        return ~among, message("curation.is_not", column=self.column, labels=named)


def drop(frame: pd.DataFrame, roles: Roles, condition: Condition) -> Made:
    met, words = condition.rows(frame, roles.missing)
    if met.all():
        raise InputError(gettext("Every row meets this condition, so none would be left."), field="values")
    return frame[~met], message("curation.dropped", count=met.sum(), condition=words)


def join(frame: pd.DataFrame, other: pd.DataFrame, key: str, *, keep_unmatched: bool = False) -> Made:
    position = _positions(frame, other, key)
    added = [name for name in other.columns if name != key]
    if shared := [name for name in added if name in frame.columns]:
        raise InputError(
            gettext("Both tables have {names}. Rename or remove it in yours.").format(names=quoted(shared)),
            field="file",
        )
    matched, joined = position >= 0, frame.copy()
    for name in added:
        joined[name] = np.where(matched, other[name].astype(str).to_numpy()[position], "")
    columns = message("curation.all_of", columns=added) if added else message("curation.no_new_column")
    unmatched = (~matched).sum()
    if keep_unmatched:
        return joined, message("curation.joined_and_kept", columns=columns, on=key, count=unmatched)
    return joined[matched], message("curation.joined_and_dropped", columns=columns, on=key, count=unmatched)


def _positions(frame: pd.DataFrame, other: pd.DataFrame, key: str) -> np.ndarray:
    """Each row's row in the other table, or -1."""
    values.require_columns(list(frame.columns), [key])
    if key not in other.columns:
        raise InputError(
            gettext("The uploaded table has no column “{key}” to match rows on.").format(key=key), field="key"
        )
    own, theirs = (table[key].astype(str).map(values.same) for table in (frame, other))
    filled = np.flatnonzero(theirs != "")
    if (twice := theirs.iloc[filled].duplicated()).any():
        raise InputError(
            gettext(
                "“{value}” is in “{key}” more than once in the uploaded table. Keep one row for each."
            ).format(value=theirs.iloc[filled][twice].iloc[0], key=key),
            field="key",
        )
    match = pd.Index(theirs.iloc[filled]).get_indexer(own)
    if (match < 0).all():
        raise InputError(gettext("No value of “{key}” is in both tables.").format(key=key), field="key")
    return np.where(match < 0, -1, filled[match])


def balance(frame: pd.DataFrame, roles: Roles, column: str, equal: str, seed: int = 0) -> Made:
    """Only by dropping rows. A copied row could land on both sides of a split, and narrow every interval."""
    if column not in roles.sensitive:
        raise InputError(
            gettext("Choose a sensitive column: {names}.").format(names=quoted(list(roles.sensitive))),
            field="column",
        )
    if equal not in BALANCES:
        raise InputError(
            gettext("Make {choices} equal.").format(choices=quoted(list(BALANCES), joiner="or")),
            field="equal",
        )
    if roles.count:
        raise InputError(
            gettext("Each row here stands for several people, so rows cannot be drawn at random.")
        )
    groups = observe_groups(frame, roles).attributes[column]
    outcome = outcomes(frame, roles) if equal == "outcomes" else np.zeros(len(frame), dtype=np.int8)
    drawn = np.flatnonzero((groups.codes < len(groups.known)) & (outcome != UNKNOWN))
    if not len(drawn):
        raise InputError(gettext("This dataset has no labels to balance."), field="equal")
    group = combine([groups.codes[drawn]])[0]
    cell = 2 * group + outcome[drawn]
    sizes = np.bincount(cell, minlength=2 * group.max() + 2).reshape(-1, 2)
    if equal == "groups":
        wanted = np.minimum(sizes, sizes[:, 0].min())
    elif sizes.all():
        mix = sizes.sum(axis=0) / sizes.sum()
        wanted = np.rint((sizes / mix).min(axis=1, keepdims=True) * mix)
    else:
        raise InputError(
            gettext("A group of “{column}” has only one kind of label, so it cannot be balanced.").format(
                column=column
            )
        )
    order = np.random.default_rng(seed).permutation(len(drawn))
    turn = pd.Series(cell[order]).groupby(cell[order]).cumcount().to_numpy()
    kept = np.ones(len(frame), dtype=bool)
    kept[drawn[order]] = turn < wanted.ravel()[cell[order]]
    if kept.all():
        raise InputError(
            gettext("“{column}” is already balanced, so this would change nothing.").format(column=column),
            field="column",
        )
    dropped = (~kept).sum()
    if equal == "groups":
        return frame[kept], message("curation.balanced_sizes", count=dropped, seed=seed, column=column)
    return frame[kept], message("curation.balanced_rates", count=dropped, seed=seed, column=column)


def relabel(frame: pd.DataFrame, roles: Roles, condition: Condition, label: str) -> Made:
    met, words = condition.rows(frame, roles.missing)
    changed, count = _with_labels(frame, roles, met, np.full(len(frame), label, dtype=object))
    return changed, message(
        "curation.relabelled", column=roles.outcome, label=label, condition=words, count=count
    )


def take_labels(frame: pd.DataFrame, roles: Roles, other: pd.DataFrame, key: str, label: str) -> Made:
    position = _positions(frame, other, key)
    values.require_columns(list(other.columns), [label])
    new, matched = other[label].astype(str).to_numpy()[position], position >= 0
    changed, count = _with_labels(frame, roles, matched, new)
    return changed, message(
        "curation.matched",
        matched=matched.sum(),
        on=key,
        count=count,
        column=roles.outcome,
        unlabelled=(matched & (new == "")).sum(),
        unmatched=(~matched).sum(),
    )


def spellings(frame: pd.DataFrame, roles: Roles) -> list[str]:
    """How this table most often writes an unfavourable and a favourable label."""
    outcome, cells = outcomes(frame, roles), frame[_outcome(roles)].astype(str)
    if not ((outcome == UNFAVOURABLE).any() and (outcome == FAVOURABLE).any()):
        raise InputError(
            gettext("“{column}” needs a label of each kind, to show how they are written.").format(
                column=roles.outcome
            )
        )
    return [str(cells[outcome == code].mode().iloc[0]) for code in (UNFAVOURABLE, FAVOURABLE)]


def _outcome(roles: Roles) -> str:
    if not roles.outcome:
        raise InputError(gettext("This dataset has no outcome column, so it has no labels to change."))
    return roles.outcome


def _with_labels(
    frame: pd.DataFrame, roles: Roles, rows: np.ndarray, new: np.ndarray
) -> tuple[pd.DataFrame, int]:
    name = _outcome(roles)
    old = frame[name].astype(str)
    known = sorted(filter(None, old.unique()))
    allowed = {"", *map(values.same, [*known, *roles.missing, *roles.favourable])}
    # An unknown spelling would silently count as unfavourable.
    if known and (odd := [label for label in pd.unique(new[rows]) if values.same(label) not in allowed]):
        raise InputError(
            gettext("{value} is not a label of “{name}”. Use {choices}.").format(
                value=quoted(odd), name=name, choices=quoted(known, joiner="or")
            ),
            field="label",
        )
    cells = pd.Series(np.where(rows, new, old), index=frame.index)
    if not (count := int((cells.map(values.same) != old.map(values.same)).sum())):
        raise InputError(
            gettext("These rows have these labels already, so this would change nothing."), field="label"
        )
    changed = frame.copy()
    changed[name] = cells
    return changed, count
