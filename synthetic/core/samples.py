"""Rows with their roles applied, and the group that a bias is aimed at."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from experimenter.core.observations.decisions import Decisions
from experimenter.core.observations.groups import combine, group_name
from experimenter.core.observations.repeats import Repeats
from experimenter.core.observations.roles import as_list
from experimenter.core.tables import values
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import quoted

#: Sensitive column to one of its groups. More than one column makes an intersection.
Group = Mapping[str, str]


@dataclass(frozen=True)
class Sample:
    """A table and its cases, kept in step. The frame's index says which row each came from."""

    frame: pd.DataFrame
    #: `Decisions`, or for a number or a ranking `Measurements`.
    cases: Any

    def __len__(self) -> int:
        return len(self.frame)

    def take(self, rows: np.ndarray) -> "Sample":
        return Sample(self.frame.iloc[rows], self.cases.take(rows))

    def with_column(self, name: str, cells: pd.Series) -> "Sample":
        frame = self.frame.copy(deep=False)
        frame[name] = cells.set_axis(frame.index)
        return replace(self, frame=frame)

    def case_by_case(self, rows: np.ndarray) -> np.ndarray:
        """The same order, but with the rows of one case together, so that a cut takes whole cases."""
        if self.cases.repeats is None:
            return rows
        return rows[np.argsort(pd.factorize(self.cases.repeats.case[rows])[0], kind="stable")]

    def cells(self) -> np.ndarray:
        """Each row's combination of outcome and sensitive values, numbered outcome by outcome."""
        codes = [groups.codes for groups in self.cases.attributes.values()]
        return combine([self.cases.outcome + 1, *codes])[0]

    def members(self, group: Group) -> np.ndarray:
        inside = np.ones(len(self), dtype=bool)
        for column, label in group.items():
            groups = self.cases.attributes[column]
            inside &= groups.codes == groups.labels.index(label)
        return inside


def find_group(cases: Decisions, wanted: object) -> dict[str, str]:
    """A group that has some of these people in it, and not all."""
    group = group_among({name: list(filter(None, sizes)) for name, sizes in cases.sizes().items()}, wanted)
    inside = Sample(pd.DataFrame(index=range(len(cases.outcome))), cases).members(group)
    if not inside.any():
        raise _refusal(_("No row is in “{group}”. Choose another.").format(group=group_name(group)))
    if inside.all():
        raise _refusal(_("Every row is in “{group}”. Choose another.").format(group=group_name(group)))
    return group


def group_among(groups: Mapping[str, Sequence[str]], wanted: object) -> dict[str, str]:
    """From ``"Female"``, ``"sex=Female"``, a list of those, or a mapping from column to value."""
    known = {column: {values.same(label): label for label in labels} for column, labels in groups.items()}
    parts = (
        wanted.items() if isinstance(wanted, Mapping) else [_split(part, known) for part in as_list(wanted)]
    )
    group: dict[str, str] = {}
    for column, value in parts:
        column = str(column)
        if column not in known:
            raise _refusal(
                _("“{column}” is not a sensitive column. Those are {choices}.").format(
                    column=column, choices=quoted(list(known))
                )
            )
        if values.same(value) not in known[column]:
            choices = quoted(list(known[column].values()), most=20)
            raise _refusal(
                _("“{value}” is not a group of “{column}”. Its groups are {choices}.").format(
                    value=value, column=column, choices=choices
                )
            )
        if column in group:
            raise _refusal(
                _("Two groups of “{column}” were named. Name one, or merge them first.").format(column=column)
            )
        group[column] = known[column][values.same(value)]
    if not group:
        raise _refusal(_("Name a group."))
    return {column: group[column] for column in known if column in group}


def _split(wanted: object, known: Mapping[str, Mapping[str, str]]) -> tuple[str, str]:
    text = values.as_text(wanted)
    holders = [column for column, labels in known.items() if values.same(text) in labels]
    if len(holders) == 1:
        return holders[0], text
    if holders:
        raise _refusal(
            _("“{text}” is a group of {columns}. Write it as {column}={text}.").format(
                text=text, columns=quoted(holders), column=holders[0]
            )
        )
    for column in known:
        if text.startswith(f"{column}="):
            return column, text[len(column) + 1 :]
    choices = quoted([label for labels in known.values() for label in labels.values()], most=20)
    raise _refusal(
        _("“{text}” is not a group of {columns}. The groups are {choices}.").format(
            text=text, columns=quoted(list(known), joiner="or"), choices=choices
        )
    )


def _refusal(problem: str) -> InputError:
    return InputError(problem, field="against")


def apportion(shares: np.ndarray, total: int) -> np.ndarray:
    """Whole numbers in these proportions that add up to ``total``, each within one of its due."""
    ends = np.round(np.cumsum(shares.ravel()) / shares.sum() * total).astype(int)
    return np.diff(ends, prepend=0).reshape(shares.shape)


def ranks_within(
    strata: np.ndarray, random: np.random.Generator, repeats: Repeats | None = None
) -> np.ndarray:
    """Each row's place, from 0, in a random order of its stratum. The rows of one case stay together."""
    lots = (
        random.random(len(strata)) if repeats is None else random.random(repeats.case.max() + 1)[repeats.case]
    )
    order, sizes = np.lexsort((lots, strata)), np.bincount(strata)
    ranks = np.empty(len(strata), dtype=np.intp)
    ranks[order] = np.arange(len(strata)) - (np.cumsum(sizes) - sizes)[strata[order]]
    return ranks


class Donors:
    """Rows sorted into bins, so that one can be drawn from a given bin."""

    def __init__(self, bins: np.ndarray) -> None:
        self._rows, self.sizes = np.argsort(bins, kind="stable"), np.bincount(bins)
        self._starts = np.cumsum(self.sizes) - self.sizes

    def draw(self, bins: np.ndarray, random: np.random.Generator) -> np.ndarray:
        return self._rows[self._starts[bins] + (random.random(len(bins)) * self.sizes[bins]).astype(np.intp)]


def fresh_identifiers(rows: int, seed: int, taken: Sequence[pd.Series] = ()) -> pd.Series:
    """Labels that say they were generated, and that no source row has, even a generated one."""
    prefix = f"GEN-{seed}-"
    while any(cells.astype("str").str.startswith(prefix).any() for cells in taken):
        prefix = f"GEN-{prefix}"
    return prefix + pd.Series(np.arange(1, rows + 1)).astype("str").str.zfill(6)
