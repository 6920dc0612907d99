"""A long table of item, rater and label, as plain arrays."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from experimenter.core.analyses.raters.results import RatingCounts
from experimenter.core.observations.decisions import UNKNOWN
from experimenter.core.observations.groups import MOST_VALUES, group_name, merged_spellings, observe_groups
from experimenter.core.observations.roles import Roles
from experimenter.core.tables import values
from experimenter.core.tables.values import Coded
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.text import quoted

LEVELS = ("nominal", "ordinal", "interval")
MOST_RATER_GROUPS = 12
MOST_SUBJECT_GROUPS = 50


@dataclass(frozen=True)
class Columns:
    item: str
    rater: str
    label: str
    level: str = "nominal"
    #: An ordinal scale's labels, lowest first. Numbers need none.
    order: Sequence[str] = ()
    favourable: Sequence[str] = ()
    #: The groups of the person that an item is about.
    sensitive: Sequence[str] = ()
    bands: Mapping[str, Sequence[float]] = field(default_factory=dict)
    rater_group: Sequence[str] = ()
    role: str | None = None
    #: The raters, or the roles, that are models.
    model_judge: Sequence[str] = ()
    #: What the system decided about the item.
    decision: str | None = None
    favourable_decision: Sequence[str] = ()
    missing: Sequence[str] = ()

    @property
    def rater_columns(self) -> list[str]:
        return [*self.rater_group, *filter(None, [self.role])]

    @property
    def names(self) -> list[str]:
        decision = filter(None, [self.decision])
        return [self.item, self.rater, self.label, *self.sensitive, *self.rater_columns, *decision]


@dataclass(frozen=True)
class Ratings:
    """Each array has one entry for each rating that is used."""

    level: str
    item: np.ndarray
    #: Raters are numbered as they first appear, which says nothing about their names.
    rater: np.ndarray
    #: A category's code, a place on the ordinal scale, or the number itself.
    value: np.ndarray
    #: Whether this rater has not rated this item further up the table.
    first: np.ndarray
    #: None if no label was named as favourable.
    favourable: np.ndarray | None
    #: The model that gave the rating, or None as its label for a person.
    model: Coded
    rater_groups: dict[str, Coded]
    #: These have one entry for each item. Items that have no rating come last.
    subjects: dict[str, Coded]
    decision: np.ndarray | None
    item_names: list[str]
    rater_names: list[str]
    rows: RatingCounts
    warnings: list[Message]

    @property
    def rated_items(self) -> int:
        return int(self.item.max()) + 1

    @property
    def scale(self) -> Literal["favourable", "percentile"] | None:
        if self.favourable is not None:
            return "favourable"
        return None if self.level == "nominal" else "percentile"

    @property
    def by_people(self) -> np.ndarray:
        """People's first ratings. A repeat is no second opinion."""
        return np.asarray(self.first & (self.model.codes == len(self.model.known)))

    def score(self) -> np.ndarray | None:
        """From 0 to 1: whether the label is favourable or, failing that, its percentile on the scale."""
        if self.favourable is not None:
            return self.favourable.astype(float)
        return midranks(self.value) / len(self.value) if self.scale else None

    def item_means(self, score: np.ndarray, among: np.ndarray) -> np.ndarray:
        """NaN for an item with none of these ratings."""
        count = np.bincount(self.item[among], minlength=len(self.item_names))
        total = np.bincount(self.item[among], score[among], len(count))
        return np.asarray(np.divide(total, count, out=np.full(len(count), np.nan), where=count > 0))


def midranks(value: np.ndarray) -> np.ndarray:
    _, position, counts = np.unique(value, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - counts / 2)[position])


def group_names(column: str, groups: Coded) -> list[str]:
    return [group_name({column: label}) for label in groups.labels]


def prepare(frame: pd.DataFrame, columns: Columns) -> Ratings:
    _check(frame, columns)
    # Markers are not applied to identifiers: a rater can be number 99, or have the initials NA.
    items, raters = values.coded(frame[columns.item]), values.coded(frame[columns.rater])
    labels = values.coded(frame[columns.label], columns.missing)
    warnings = merged_spellings(labels, columns.label)
    for name, coded in ((columns.item, items), (columns.rater, raters)):
        if coded.merged:
            warnings.append(message("raters.merged_identifiers", column=name, count=len(coded.merged)))
    used, excluded = np.ones(len(frame), dtype=bool), {}
    for reason, coded in (("no item", items), ("no rater", raters), ("no label", labels)):
        empty = coded.codes == len(coded.known)
        if lost := int((used & empty).sum()):
            excluded[reason] = lost
        used &= ~empty
    if not used.any():
        raise InputError(_("No row has an item, a rater and a label, so there is nothing to compare."))

    # Rows with no rating still describe their item. Without them, a group that nobody labelled would vanish.
    rows = np.r_[np.flatnonzero(used), np.flatnonzero(~used & (items.codes < len(items.known)))]
    described, rated, labels = frame.iloc[rows], frame[used], replace(labels, codes=labels.codes[used])
    about, item_codes = pd.factorize(items.codes[rows])
    rater, rater_codes = pd.factorize(raters.codes[used])
    item = about[: len(rated)]
    item_names = [str(items.labels[code]) for code in item_codes]
    rater_names = [str(raters.labels[code]) for code in rater_codes]
    value = _values(rated[columns.label], labels, columns)
    rater_groups = {name: _rater_group(rated[name], raters, columns) for name in columns.rater_columns}
    subjects = {}
    if columns.sensitive or columns.bands:
        roles = Roles(columns.sensitive, bands=columns.bands, missing=columns.missing)
        observed = observe_groups(described, roles)
        warnings += observed.warnings
        for name, groups in observed.attributes.items():
            subjects[name] = _per_item(groups, about, item_names, name)
    if many := [name for name, groups in subjects.items() if len(groups.known) > MOST_SUBJECT_GROUPS]:
        raise InputError(
            _("{names} has more than {most} groups. Merge them into fewer.").format(
                names=quoted(many), most=MOST_SUBJECT_GROUPS
            )
        )
    decision = None
    if columns.decision:
        decisions = values.coded(described[columns.decision], columns.missing)
        decided = _per_item(decisions, about, item_names, columns.decision)
        wanted = columns.favourable_decision or columns.favourable
        good = _is_favourable(decided, wanted, columns.decision, "favourable_decision")
        decision = np.where(decided.codes == len(decided.known), UNKNOWN, good).astype(np.int8)
    return Ratings(
        level=columns.level,
        item=item,
        rater=rater,
        value=value,
        first=~pd.Series(item.astype(np.int64) * len(rater_names) + rater).duplicated().to_numpy(),
        favourable=_favourable(labels, value, columns),
        model=_models(Coded(rater, [*rater_names, None]), rater_groups.get(columns.role or ""), columns),
        rater_groups=rater_groups,
        subjects=subjects,
        decision=decision,
        item_names=item_names,
        rater_names=rater_names,
        rows=RatingCounts(read=len(frame), used=len(rated), excluded=excluded),
        warnings=warnings,
    )


def _check(frame: pd.DataFrame, columns: Columns) -> None:
    if not len(frame):
        raise InputError(_("The table has no rows."))
    if columns.level not in LEVELS:
        raise InputError(
            _("The level must be {choices}.").format(choices=quoted(list(LEVELS), joiner="or")), field="level"
        )
    names = columns.names
    if twice := sorted({name for name in names if names.count(name) > 1}):
        raise InputError(
            _("{names} has more than one role. Give each column a single role.").format(names=quoted(twice))
        )
    values.require_columns(list(frame.columns), names)
    if columns.order and columns.level != "ordinal":
        raise InputError(_("An order of labels is only for the ordinal level."), field="order")


def _values(column: pd.Series, labels: Coded, columns: Columns) -> np.ndarray:
    name, keys = columns.label, [values.same(label) for label in labels.known]
    if columns.order:
        places = {values.same(label): place for place, label in enumerate(columns.order)}
        if len(places) < len(columns.order):
            raise InputError(_("The order names a label twice."), field="order")
        if left := [label for label, key in zip(labels.known, keys, strict=True) if key not in places]:
            raise InputError(
                _("The order leaves out {names}. Add it, or declare it as meaning “not known”.").format(
                    names=quoted(left)
                ),
                field="order",
            )
        return np.array([places[key] for key in keys], dtype=float)[labels.codes]
    if columns.level == "ordinal" and not values.is_numeric(labels):
        raise InputError(
            _("“{name}” holds words, so give their order, lowest first. They are {values}.").format(
                name=name, values=quoted(labels.known)
            ),
            field="order",
        )
    if columns.level != "nominal":
        return values.numbers(column, columns.missing)
    if markers := [
        label for label, key in zip(labels.known, keys, strict=True) if key in values.USUAL_MARKERS
    ]:
        raise InputError(
            _(
                "{value} in “{name}” would count as a label that raters agree on. Declare it as meaning “not "
                "known”, or rename it."
            ).format(value=quoted(markers), name=name),
            field="missing",
        )
    if len(keys) > MOST_VALUES:
        raise InputError(
            _(
                "“{name}” has {count:,} different values, so it is not a set of categories. For numbers, "
                "choose the interval level."
            ).format(name=name, count=len(keys)),
            field="level",
        )
    # Exports write one category as both 1 and 1.0.
    spelt = [re.sub(r"^(-?\d+)\.0$", r"\1", key) for key in keys]
    return np.asarray(pd.factorize(pd.Series(spelt, dtype=object))[0].astype(float)[labels.codes])


def _is_favourable(labels: Coded, wanted: Sequence[str], name: str, field: str) -> np.ndarray:
    keys, good = [values.same(label) for label in labels.known], {values.same(label) for label in wanted}
    if not good:
        raise InputError(
            _("Say which value of “{name}” is good for the person. Its values are {values}.").format(
                name=name, values=quoted(labels.known)
            ),
            field=field,
        )
    if absent := [values.as_text(label) for label in wanted if values.same(label) not in keys]:
        raise InputError(
            _("{value} does not occur in “{name}”. Its values are {values}.").format(
                value=quoted(absent), name=name, values=quoted(labels.known)
            ),
            field=field,
        )
    if len(keys) > 1 and good >= set(keys):
        raise InputError(
            _("Every value of “{name}” is marked as favourable. Leave out the others.").format(name=name),
            field=field,
        )
    return np.asarray(np.array([*(key in good for key in keys), False])[labels.codes])


def _favourable(labels: Coded, value: np.ndarray, columns: Columns) -> np.ndarray | None:
    if not columns.favourable:
        return None
    return np.isin(value, value[_is_favourable(labels, columns.favourable, columns.label, "favourable")])


def _per_item(column: Coded, item: np.ndarray, names: list[str], name: str) -> Coded:
    """A fact about an item may be written on any of its rows, but never in two ways."""
    known = column.codes < len(column.known)
    codes = np.full(len(names), len(column.known), dtype=column.codes.dtype)
    codes[item[known]] = column.codes[known]
    if len(clash := np.flatnonzero(known & (codes[item] != column.codes))):
        row = clash[0]
        both = [column.known[column.codes[row]], column.known[codes[item[row]]]]
        raise InputError(
            _(
                "The item “{item}” has both {names} in “{name}”. That column must describe the item. If it "
                "describes the rater, name it as a rater group."
            ).format(item=names[item[row]], names=quoted(both), name=name)
        )
    return replace(column, codes=codes)


def _rater_group(column: pd.Series, raters: Coded, columns: Columns) -> Coded:
    groups = values.coded(column, columns.missing)
    identifiers = set(map(values.same, raters.known)) - set(map(values.same, columns.model_judge))
    named = [label for label in groups.known if values.same(label) in identifiers and not label.isdecimal()]
    if len(groups.known) > MOST_RATER_GROUPS or len(named) > 1 or any("@" in label for label in groups.known):
        raise InputError(
            _(
                "“{column}” seems to identify raters. A rater group or role has at most {most} values, and "
                "none is a rater's name or address."
            ).format(column=column.name, most=MOST_RATER_GROUPS),
            field="role" if column.name == columns.role else "rater_group",
        )
    return groups


def _models(raters: Coded, roles: Coded | None, columns: Columns) -> Coded:
    """Each model is compared on its own. A role that several raters hold counts as one judge."""
    wanted = list({values.same(name): values.as_text(name) for name in columns.model_judge}.values())
    codes = np.full(len(raters.codes), len(wanted))
    for position, name in enumerate(wanted):
        for source in filter(None, [roles, raters]):
            keys = [values.same(label) for label in source.known]
            if values.same(name) in keys:
                codes[source.codes == keys.index(values.same(name))] = position
                break
        else:
            raise InputError(
                _("The model judge “{name}” is neither a rater nor a role in this table.").format(name=name),
                field="model_judge",
            )
    return Coded(codes, [*wanted, None])
