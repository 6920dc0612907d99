"""Reads a number or a rank for each item from a table, by the roles of its columns."""

from dataclasses import dataclass, fields, replace

import numpy as np
import pandas as pd

from experimenter.core.observations.decisions import UNKNOWN, Decisions
from experimenter.core.observations.group_options import check_population, references
from experimenter.core.observations.groups import (
    MOST_VALUES,
    Observations,
    combine,
    groups_of,
    needs_bands,
    no_groups,
    note_percentages,
    observe_groups,
)
from experimenter.core.observations.roles import Roles
from experimenter.core.tables import values
from experimenter.core.tables.layout import MOST_ROWS
from experimenter.core.tables.values import Coded
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.text import quoted

MOST_GROUPS = 500
#: With this many rankings, each is taken as a cluster. Fewer would leave nothing to estimate from.
_LISTS_AS_CLUSTERS = 30


@dataclass(frozen=True, kw_only=True)
class Measurements(Observations):
    """A row that stands for several items is repeated, so none has a weight."""

    roles: Roles
    #: The value, or for a ranking the exposure. NaN where it is empty.
    value: np.ndarray
    lower_is_better: bool = False
    #: Rows with one code are not independent. None if every row is.
    cluster: np.ndarray | None
    clustered_by: str | None
    #: For a ranking, 1 within the top places.
    selected: np.ndarray | None = None
    versus: np.ndarray | None = None
    #: What really happened. NaN where it is not known.
    actual: np.ndarray | None = None
    #: The legitimate factors as columns of numbers.
    factors: np.ndarray | None = None
    pair: Coded | None = None
    template: Coded | None = None

    @property
    def mass(self) -> np.ndarray:
        """What each row counts for in a mean."""
        return np.ones(len(self)) if self.sampling is None else self.sampling

    @property
    def outcome(self) -> np.ndarray:
        """Whether each was selected, or has a high actual value. Splits keep these in balance."""
        if self.selected is not None:
            return self.selected.astype(np.int8)
        return above_median(np.full(len(self), np.nan) if self.actual is None else self.actual)

    @property
    def decision(self) -> None:
        """No earlier decision hides whose results are known."""

    def __len__(self) -> int:
        return len(self.value)


def above_median(actual: np.ndarray) -> np.ndarray:
    """Actual values as outcomes of two kinds, for whatever works on those."""
    is_known = ~np.isnan(actual)
    median = np.median(actual[is_known]) if is_known.any() else 0
    return np.where(is_known, actual > median, UNKNOWN).astype(np.int8)


def read_numbers(frame: pd.DataFrame, roles: Roles) -> Measurements:
    """With no value, the actual values themselves are compared, as outcomes are with no decision."""
    who, column = _groups(frame, roles, "audit.unused_for_number", ()), roles.value or roles.actual
    value = _numbers(frame, column, roles)
    note_percentages(frame[column], [], who.warnings)
    rows = replace(
        _measurements(frame, roles, who, value, roles.cluster or roles.pair),
        lower_is_better=bool(roles.lower_is_favourable),
        versus=_numbers(frame, roles.versus, roles) if roles.versus else None,
        actual=_numbers(frame, roles.actual, roles) if roles.value and roles.actual else None,
        factors=_factors(frame, roles, who.warnings) if roles.given else None,
        pair=filled(frame[roles.pair], roles) if roles.pair else None,
        template=filled(frame[roles.template], roles) if roles.template else None,
    )
    if rows.template and not 2 <= len(rows.template.known) <= MOST_VALUES:
        raise InputError(
            _("“{column}” must name from 2 to {most} templates.").format(
                column=roles.template, most=MOST_VALUES
            ),
            field="template",
        )
    if who.weight is None:
        return rows
    if who.weight.sum() > MOST_ROWS:
        raise InputError(_("For numbers, the counts can add up to at most {most:,}.").format(most=MOST_ROWS))
    if np.isnan(value[who.weight > 0]).all():
        raise InputError(
            _("Every row that has a “{column}” has a count of 0 in “{count_column}”.").format(
                column=column, count_column=roles.count
            )
        )
    return rows.take(np.repeat(np.arange(len(frame)), who.weight))


def read_ranks(frame: pd.DataFrame, roles: Roles) -> Measurements:
    who = _groups(frame, roles, "audit.unused_for_ranking", ("population", "reference"))
    lists = filled(frame[roles.ranking], roles) if roles.ranking else None
    cluster = roles.cluster
    if not cluster and lists and len(lists.known) >= _LISTS_AS_CLUSTERS:
        cluster = roles.ranking
    exposure, selected = _ranks(frame, roles, lists, who.warnings)
    return replace(_measurements(frame, roles, who, exposure, cluster), selected=selected)


def as_decisions(rows: Measurements, decision: np.ndarray) -> Decisions:
    """The same people, for code that only sorts them into two kinds."""
    who = {part.name: getattr(rows, part.name) for part in fields(Observations)}
    return Decisions(**who, outcome=np.full(len(rows), UNKNOWN, np.int8), decision=decision.astype(np.int8))


def exposure_of(places: np.ndarray) -> np.ndarray:
    """It falls with the logarithm of the place (Singh and Joachims, 2018), and is 0 with no place."""
    return np.asarray(np.nan_to_num(1 / np.log2(1 + places)))


def with_places(rows: Measurements, places: np.ndarray, top_k: np.ndarray) -> Measurements:
    """The same people in other places. ``top_k`` is the length of each one's shortlist."""
    roles = replace(rows.roles, top_k=int(np.median(top_k)))
    return replace(rows, value=exposure_of(places), selected=(places <= top_k).astype(float), roles=roles)


def _measurements(
    frame: pd.DataFrame, roles: Roles, who: Observations, value: np.ndarray, cluster: str | None
) -> Measurements:
    codes = filled(frame[cluster], roles).codes.astype(np.intp) if cluster else None
    if who.repeats and not cluster:
        cluster, codes = who.repeats.column, who.repeats.case
    return Measurements(
        attributes=who.attributes,
        warnings=who.warnings,
        output=roles.output,
        repeats=who.repeats,
        sampling=who.sampling,
        unknown_apart=who.unknown_apart,
        doubts=who.doubts,
        roles=roles,
        value=value,
        cluster=codes,
        clustered_by=cluster,
        reference=references(who, roles.reference),
    )


def _groups(frame: pd.DataFrame, roles: Roles, unused_key: str, also_unused: tuple[str, ...]) -> Observations:
    _check(roles)
    who = observe_groups(frame, roles)
    inapplicable = ("cutoff", "favourable", "favourable_decision", *also_unused)
    if unused := [name for name in inapplicable if getattr(roles, name) or getattr(roles, name) == 0]:
        who.warnings.append(message(unused_key, settings=unused))
    for name, sizes in who.sizes().items():
        if sum(label is not None for label in sizes) < 2:
            raise no_groups(name, roles)
    combined = len(combine([groups.codes for groups in who.attributes.values()])[1])
    if combined > MOST_GROUPS:
        raise InputError(
            _(
                "The sensitive columns make {combined:,} combined groups, and for numbers the limit is "
                "{most}. Use fewer columns, or merge their values."
            ).format(combined=combined, most=MOST_GROUPS)
        )
    for name, shares in roles.population.items():
        groups = who.attributes[name].known
        if set(map(values.same, shares)).isdisjoint(map(values.same, groups)):
            raise InputError(
                _("No group given a population share occurs in “{name}”. Its groups are {values}.").format(
                    name=name, values=quoted(groups)
                )
            )
    return who


def _check(roles: Roles) -> None:
    if not roles.sensitive:
        raise InputError(_("Choose at least one sensitive column."))
    is_number = bool(roles.value or roles.actual)
    if roles.actual and (roles.rank or roles.outcome or roles.decision or roles.score):
        raise InputError(
            _("An actual value goes with a value, and not with a rank or with decisions."), field="actual"
        )
    if sum(map(bool, (is_number, roles.rank, roles.outcome or roles.decision or roles.score))) != 1:
        raise InputError(_("Compare one thing at a time: a value, a rank, or outcomes and decisions."))
    if roles.rank and (roles.top_k is None or roles.top_k < 1):
        raise InputError(_("Say how many places count as the top, such as 10."), field="top_k")
    if is_number and (roles.top_k or roles.ranking):
        raise InputError(_("The top places and the list belong to a rank, not to a value."))
    if roles.rank and (roles.versus or roles.pair or roles.template or roles.given or roles.count):
        raise InputError(_("A ranking takes no earlier version, pair, template, count or legitimate factor."))
    if roles.probability:
        raise InputError(
            _("A probability of a group works on decisions, not on a value or a rank."), field="probability"
        )
    unweighted = ("rank", "given", "versus", "pair", "template", "population")
    if roles.weight and (named := [name for name in unweighted if getattr(roles, name)]):
        raise InputError(
            _("For numbers, a sampling weight cannot be used with {names}.").format(names=quoted(named)),
            field="weight",
        )
    check_population(roles.population, roles.sensitive)


def _numbers(frame: pd.DataFrame, name: str | None, roles: Roles) -> np.ndarray:
    numbers = values.numbers(frame[name], roles.missing)
    if np.isnan(numbers).all():
        raise InputError(_("The column “{name}” is empty.").format(name=name))
    if np.nanmax(np.abs(numbers)) > 1e50:
        raise InputError(
            _(
                "The column “{name}” holds a number too large to work with. Correct or empty that cell."
            ).format(name=name)
        )
    return numbers


def filled(column: pd.Series, roles: Roles) -> Coded:
    labels = values.coded(column, roles.missing)
    if len(empty := np.flatnonzero(labels.codes == len(labels.known))):
        row = values.row_numbers(column)[empty[0]]
        raise InputError(
            _("“{column}” is empty in row {row:,}. Fill in every row of it.").format(
                column=column.name, row=row
            )
        )
    return labels


def _ranks(
    frame: pd.DataFrame, roles: Roles, lists: Coded | None, warnings: list[Message]
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's exposure, and whether it is selected."""
    ranks = _numbers(frame, roles.rank, roles)
    ranked = ~np.isnan(ranks)
    if len(bad := np.flatnonzero(ranked & ((ranks < 1) | (ranks != np.floor(ranks))))):
        raise InputError(
            _("“{column}” must hold places from 1 upwards, but row {row:,} has “{value:g}”.").format(
                column=roles.rank, row=values.row_numbers(frame)[bad[0]], value=ranks[bad[0]]
            )
        )
    if unranked := int((~ranked).sum()):
        # Leaving them out would hide a group that is never ranked at all.
        warnings.append(message("audit.rows_without_rank", count=unranked))
    places = pd.DataFrame({"list": lists.codes if lists else 0, "rank": ranks})[ranked]
    if shared := int(places.duplicated().sum()):
        warnings.append(
            message("audit.shared_places" if lists else "audit.shared_places_or_lists", count=shared)
        )
    selected = ranks <= (roles.top_k or 0)
    if selected.all() or not selected.any():
        raise InputError(
            _("Everyone or nobody is in the top {places}, so no gap could show.").format(places=roles.top_k),
            field="top_k",
        )
    return exposure_of(ranks), selected.astype(float)


def _factors(frame: pd.DataFrame, roles: Roles, warnings: list[Message]) -> np.ndarray:
    """A factor of many numbers enters as a straight line, unless it has bands. Others enter by category."""
    columns: list[np.ndarray] = []
    for name in roles.given:
        if name not in roles.bands and needs_bands(values.coded(frame[name], roles.missing)):
            factor = _numbers(frame, name, roles)
            empty = np.isnan(factor)
            columns.append(np.where(empty, 0, (factor - np.nanmean(factor)) / np.nanstd(factor)))
            if empty.any():
                columns.append(empty)
            warnings.append(message("audit.straight_line", column=name))
            continue
        codes = groups_of(frame, name, roles, warnings).codes
        levels = np.unique(codes)[1:]
        if len(columns) + len(levels) > MOST_VALUES:
            raise InputError(
                _("The legitimate factors {names} have over {most} values.").format(
                    names=quoted(list(roles.given)), most=MOST_VALUES
                )
            )
        columns += [codes == level for level in levels]
    if len(columns) * len(frame) > 2 * 10**8:
        raise InputError(
            _("The table is too large to adjust for so many values. Merge those of its factors.")
        )
    return np.array(columns, dtype=float).reshape(len(columns), len(frame)).T
