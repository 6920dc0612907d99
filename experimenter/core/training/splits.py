"""Which rows are learned from, which choose among models, and which are kept for the test."""

from dataclasses import dataclass, field
from numbers import Real

import numpy as np
import pandas as pd

from experimenter.core.observations.decisions import UNKNOWN, Decisions
from experimenter.core.observations.groups import combine
from experimenter.core.observations.repeats import Repeats
from experimenter.core.tables import dates, values
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext
from fbd_engine.core.language import gettext_noop as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.text import quoted

SPLITS = {
    "stratified": _("At random, within each group and outcome"),
    "person": _("By person"),
    "time": _("By time"),
}
TEST_SHARE = 0.3
#: A fifth of the other rows is for validation. Small data gives each fifth its turn.
FOLDS = 5
#: With fewer outcomes than this outside the test rows, one validation set would be mostly noise.
SMALL = 1200


@dataclass(frozen=True)
class Split:
    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray
    #: For small data, the training and validation rows of each repeat.
    repeats: list[tuple[np.ndarray, np.ndarray]] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    #: By fold, the rows outside the test that have no outcome. The first fold validates first.
    unknown: list[np.ndarray] = field(default_factory=list)
    #: The rows that are learned from, but count in no figure, since another row of their case does.
    again: np.ndarray = field(default_factory=lambda: np.arange(0))

    def beside(self, train: np.ndarray, turn: int | None) -> np.ndarray:
        """``train``, and the rows with no outcome that lie outside the validating fold ``turn``."""
        others = [rows for fold, rows in enumerate(self.unknown) if fold != turn]
        return np.setdiff1d(np.concatenate([train, *others]), self.again)


def check_split(by: str, column: str | None, review_share: float) -> None:
    if by not in SPLITS:
        raise InputError(
            gettext("The split must be {choices}.").format(choices=quoted(list(SPLITS), joiner="or")),
            field="split",
        )
    if (by == "stratified") == bool(column):
        raise InputError(
            gettext("A split by person or by time needs its column, and no other does."), field="split_column"
        )
    if not (isinstance(review_share, Real) and 0 <= float(review_share) <= 0.5):
        raise InputError(
            gettext("The share for human review must lie between 0 and 0.5."), field="review_share"
        )


def split(
    cases: Decisions,
    seed: int,
    *,
    by: str = "stratified",
    column: pd.Series | None = None,
    share: float = TEST_SHARE,
    clusters: np.ndarray | None = None,
    in_turns: bool = False,
) -> Split:
    """``share`` of the rows are for the test. ``in_turns`` gives each fold its turn, however large the data.

    Rows with the same code among ``clusters`` stay together, and all of them count.

    Rows with no outcome cannot be learned from. Their share of the validation and test rows is kept,
    so that selection rates describe everyone and not only those whose outcome became known.
    """
    generator, known = np.random.default_rng(seed), cases.outcome != UNKNOWN
    everyone, repeats, notes = np.ones(len(known), dtype=bool), cases.repeats, []
    judged = kept = counted = everyone
    if column is None and clusters is not None:
        codes, cluster = np.unique(clusters, return_inverse=True)
        place = (generator.permutation(len(codes)) / len(codes))[cluster]
    elif column is None and repeats:
        judged = counted = one_of_each(repeats.case, generator)
        places = np.empty(repeats.case.max() + 1)
        places[repeats.case[judged]] = _stratified(cases.take(np.flatnonzero(judged)), generator)
        place = places[repeats.case]
        notes.append(message("training.split_by_case", column=repeats.column))
    elif column is None:
        place = _stratified(cases, generator)
    elif by == "time":
        place = _by_time(column)
        notes.append(message("training.split_by_time", column=column.name))
    else:
        place, judged = by_person(column, generator)
        notes.append(message("training.split_by_person", column=column.name))
    test = place < share
    fold = np.where(test, -1, ((place - share) / (1 - share) * FOLDS).astype(int))
    if column is not None and repeats:
        # A case belongs to the part that is furthest from the test, which by time is its earliest.
        part = np.minimum(fold, 1) if by == "time" else fold
        kept = part == pd.Series(part).groupby(repeats.case).transform("max").to_numpy()
        judged = judged & kept
        judged[judged] = one_of_each(repeats.case[judged], generator)
        counted = judged if by == "time" else kept
        if not kept.all():
            _require_new_cases(column, repeats, judged & (test if share else fold == 0))
            notes.append(message("training.cases_kept_together", count=np.sum(~kept), column=repeats.column))
    learned, again = known & kept & ~test, np.flatnonzero(~counted)
    unknown = [np.flatnonzero((fold == turn) & ~known) for turn in range(FOLDS)]
    turns = [
        (np.flatnonzero(learned & (fold != turn)), np.flatnonzero((fold == turn) & judged))
        for turn in range(FOLDS)
    ]
    held_out = np.flatnonzero(test & judged)
    if by == "time" or (np.sum(learned & counted) >= SMALL and not in_turns):
        return Split(*turns[0], held_out, [], notes, unknown, again)
    if not in_turns:
        notes.append(message("training.repeated_splits", folds=FOLDS))
    return Split(np.flatnonzero(learned), np.arange(0), held_out, turns, notes, unknown, again)


def one_of_each(case: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """Marks one row of each case, drawn at random."""
    order, drawn = generator.permutation(len(case)), np.zeros(len(case), dtype=bool)
    drawn[order[np.unique(case[order], return_index=True)[1]]] = True
    return drawn


def _require_new_cases(column: pd.Series, repeats: Repeats, held_out: np.ndarray) -> None:
    if not held_out.any():
        raise InputError(
            gettext(
                "Split by “{column}”, every held-out row repeats a “{identifier}” that is learned from. "
                "Split at random, which keeps the rows of each case together."
            ).format(column=column.name, identifier=repeats.column),
            field="split_column",
        )


def _stratified(cases: Decisions, generator: np.random.Generator) -> np.ndarray:
    """A place from 0 to 1 for each row, evenly spread within each group and outcome."""
    strata = combine([cases.outcome + 1, *(groups.codes for groups in cases.attributes.values())])[0]
    order = np.lexsort((generator.random(len(strata)), strata))
    sizes = np.bincount(strata)
    rank = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[strata[order]]
    place = np.empty(len(order))
    place[order] = (rank + generator.random(len(sizes))[strata[order]]) / sizes[strata[order]]
    return place


def by_person(column: pd.Series, generator: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Each row's place from 0 to 1, and whether it is the one row of its person that counts."""
    people = values.coded(column)
    _require_filled(column, people.codes == len(people.known))
    judged = one_of_each(people.codes, generator)
    return (generator.permutation(len(people.known)) / len(people.known))[people.codes], judged


def _by_time(column: pd.Series) -> np.ndarray:
    """The share of rows that are later. Rows of one moment stay together."""
    labels = values.coded(column)
    _require_filled(column, labels.codes == len(labels.known))
    if values.is_numeric(labels):
        moments = pd.Series(values.numbers(column))
    else:
        moments = pd.Series(dates.moments(column))
    if moments.isna().any():
        raise InputError(
            gettext("“{column}” has “{value}”, which is not a time. Write dates as 2026-12-31.").format(
                column=column.name, value=column.iloc[moments.isna().argmax()]
            ),
            field="split_column",
        )
    return np.asarray((moments.rank(ascending=False, method="min") - 1) / len(moments))


def _require_filled(column: pd.Series, empty: np.ndarray) -> None:
    if empty.any():
        raise InputError(
            gettext(
                "The rows cannot be split by “{column}”, which is empty in row {row:,}. Fill it in, or split "
                "at random."
            ).format(column=column.name, row=empty.argmax() + 1),
            field="split_column",
        )
