"""Reads sampling weights and group probabilities, and notices weights that were given as counts."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from experimenter.core.observations.roles import Roles
from experimenter.core.tables import recognition, values
from experimenter.core.tables.values import Coded
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop
from fbd_engine.core.messages import Message, message
from fbd_engine.core.text import quoted

#: The group of whatever a row's probabilities leave over.
OTHER = "other"
MOST_PROBABLE_GROUPS = 20
#: Several rounded probabilities can miss 1 by this much, and leave nothing over.
_ROUNDING = 0.0201
#: Weights further apart than this are a mistake, such as a column of ids or amounts.
_WIDEST_WEIGHTS = 1e9
#: A smaller table shows too little of whether its rows are sums.
_FEWEST_ROWS = 30


def sampling_weights(column: pd.Series) -> np.ndarray:
    """An empty cell, like 0, says that the row is outside the sample."""
    weights = np.nan_to_num(values.numbers(column))
    if (weights < 0).any():
        at = int(weights.argmin())
        raise InputError(
            _("A weight cannot be negative, but “{column}” has “{value}” in row {row:,}.").format(
                column=column.name, value=column.iloc[at], row=values.row_numbers(column)[at]
            ),
            field="weight",
        )
    if weights.any() and not 1 / _WIDEST_WEIGHTS <= weights[weights > 0].min() <= weights.max() <= 1e12:
        raise InputError(
            _(
                "“{column}” holds weights too large or too small to work with. Check that it is the right "
                "column."
            ).format(column=column.name),
            field="weight",
        )
    return weights


def doubts_about_counts(frame: pd.DataFrame, name: str, counts: np.ndarray) -> dict[str, Message]:
    """A table of counts has one row for each kind of person. A sample has one for each person."""
    if counts.max() <= 1:
        return {}
    if recognition.names_a_weight(name):
        return {"weights_as_counts": message("audit.named_like_weight", column=name)}
    if (np.diff(values.row_numbers(frame)) == 0).any():
        # Rows of totals were unfolded, and a weight is never split between two decisions.
        return {}
    others = frame.drop(columns=name)
    if len(frame) >= _FEWEST_ROWS and 2 * (alike := int(others.duplicated().sum())) > len(frame):
        return {"weights_as_counts": message("audit.counts_not_summed", column=name, count=alike)}
    ids = [
        column
        for column, cells in others.items()
        if recognition.names_a_person(str(column)) and cells.is_unique
    ]
    if len(frame) >= _FEWEST_ROWS and ids:
        return {"weights_as_counts": message("audit.counts_of_persons", column=name, id=ids[0])}
    return {}


def probabilities(
    frame: pd.DataFrame, sources: Mapping[str, str], missing: Sequence[str]
) -> tuple[Coded, np.ndarray]:
    """The groups, with no row put in any, and each row's probability of each label.

    A row with no probabilities belongs wholly to the last label, which is for those of unknown group.
    """
    if not 0 < len(sources) <= MOST_PROBABLE_GROUPS or not all(map(values.same, sources)):
        raise InputError(
            _("Name from 1 to {most} groups, each with its column of probabilities.").format(
                most=MOST_PROBABLE_GROUPS
            ),
            field="probability",
        )
    given = np.column_stack([_probability(frame[name], missing) for name in sources.values()])
    is_blank, total = np.isnan(given).all(axis=1), np.nansum(given, axis=1)
    for faulty, sentence in (
        (
            np.isnan(given).any(axis=1) & ~is_blank,
            gettext_noop("In row {row:,}, {columns} are partly empty. Fill in all of them, or none."),
        ),
        (
            total > 1 + _ROUNDING,
            gettext_noop(
                "In row {row:,}, {columns} add up to more than 1. Name only groups that do not overlap."
            ),
        ),
    ):
        if faulty.any():
            row = values.row_numbers(frame)[faulty.argmax()]
            raise InputError(
                _(sentence).format(row=row, columns=quoted(list(sources.values()))), field="probability"
            )
    is_whole = (total >= 1 - _ROUNDING) & (len(sources) > 1)
    given = np.nan_to_num(given) / np.where(is_whole, total, 1)[:, None]
    left_over = np.where(is_whole | is_blank, 0, 1 - total)

    by_label = {values.as_text(group): chances for group, chances in zip(sources, given.T, strict=True)}
    if left_over.any():
        other = next((label for label in by_label if values.same(label) == OTHER), OTHER)
        by_label[other] = by_label.get(other, 0) + left_over
    labels = sorted(by_label, key=values.same)
    nobody = Coded(np.full(len(frame), len(labels), dtype=np.int16), [*labels, None])
    return nobody, np.column_stack([*(by_label[label] for label in labels), is_blank])


def _probability(column: pd.Series, missing: Sequence[str]) -> np.ndarray:
    chances = values.numbers(column, missing)
    if (is_outside := (chances < 0) | (chances > 1)).any():
        row = values.row_numbers(column)[is_outside.argmax()]
        raise InputError(
            _(
                "“{column}” must hold probabilities from 0 to 1, but row {row:,} does not. Write 85% as 0.85."
            ).format(column=column.name, row=row),
            field="probability",
        )
    return chances


#: By the work that was asked for: why it takes no weight, and why it takes no probability of a group.
_RECORDED_ONLY = {
    "subgroups": (
        gettext_noop(
            "The search for subgroups cannot use a sampling weight (“{column}”). Audit and monitor can."
        ),
        gettext_noop(
            "The search for subgroups needs each row's group, and cannot use a probability. Audit and "
            "monitor can."
        ),
    ),
    "profile": (
        gettext_noop("A profile cannot use a sampling weight (“{column}”). Audit and monitor can."),
        gettext_noop(
            "A profile needs each row's group, and cannot use a probability. Audit and monitor can."
        ),
    ),
    "split": (
        gettext_noop("Splitting a gap cannot use a sampling weight (“{column}”). Audit and monitor can."),
        gettext_noop(
            "Splitting a gap needs each row's group, and cannot use a probability. Audit and monitor can."
        ),
    ),
    "training": (
        gettext_noop(
            "Training or mitigating a model cannot use a sampling weight (“{column}”). Audit and monitor can."
        ),
        gettext_noop(
            "Training or mitigating a model needs each row's group, and cannot use a probability. Audit and "
            "monitor can."
        ),
    ),
    "generator": (
        gettext_noop("The generator cannot use a sampling weight (“{column}”). Audit and monitor can."),
        gettext_noop(
            "The generator needs each row's group, and cannot use a probability. Audit and monitor can."
        ),
    ),
}


def refuse_unless_recorded(roles: Roles, work: str) -> None:
    """``work`` takes each row as one person of one group, and must not ignore being told otherwise."""
    no_weight, no_probability = _RECORDED_ONLY[work]
    if roles.weight:
        raise InputError(_(no_weight).format(column=roles.weight), field="weight")
    if roles.probability:
        raise InputError(_(no_probability), field="probability")
