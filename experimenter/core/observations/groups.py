"""Who is in a table: each row's groups, and how many people it stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import combinations
from typing import Any, Self

import numpy as np
import pandas as pd

from experimenter.core.observations import weights
from experimenter.core.observations.counts import people_counted
from experimenter.core.observations.repeats import Repeats, declared, guessed
from experimenter.core.observations.role_checks import check_columns
from experimenter.core.observations.roles import Roles
from experimenter.core.tables import dates, values
from experimenter.core.tables.recognition import kind, may_name_cases, names_an_age
from experimenter.core.tables.values import Coded
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import OutputKind

#: A group of fewer people is too small to judge.
MIN_GROUP = 30
#: Up to this share of the rows, those whose group is unknown need not meet a limit themselves.
FEW_UNKNOWN = 0.05
#: “NA” is not among them, since it also names a country and a region.
_NOT_KNOWN = re.compile(
    r"(\?|n/a|missing|unknown|undisclosed|unspecified|declined|refused|unbekannt|keine angabe|inconnue?)$"
    r"|(.* )?not (known|stated|provided|available|recorded|disclosed|specified)|(prefer not|declined) to "
    r"|(k\. ?a\.?|ohne angabe|non (renseigné|précisé|communiqué)e?|brak (danych|odpowiedzi)|nieznan[ay]"
    r"|odmowa( odpowiedzi)?|άγνωστο|δεν απαντώ|desconocid[oa]|ns/nc|sconosciut[oa]|onbekend)$"
    r"|(je )?(ne souhaite pas|préfère ne pas) |(prefiero no|preferisco non|wolę nie) "
)
MOST_GROUPS = 10_000
#: The most labels that an outcome or a decision can have, and the most strata.
MOST_VALUES = 200
#: A numeric column with more values than this needs bands, unless its groups are large anyway.
MOST_NUMERIC_CODES = 12

#: By sensitive column, a group's label. None is for those whose group was not recorded.
GroupValues = dict[str, str | None]
#: By sensitive column and label, what the user calls that group.
GroupNames = Mapping[str, Mapping[str, str]]
#: By sensitive column, each group's share of the people that the system is for.
Population = Mapping[str, Mapping[str, float]]


@dataclass(frozen=True, kw_only=True)
class Observations:
    """A table's rows as plain arrays. Each kind of output adds its own."""

    attributes: dict[str, Coded]
    warnings: list[Message]
    #: None when each row is one person.
    weight: np.ndarray | None = None
    #: By sensitive column, the group to compare the others with.
    reference: Mapping[str, str] = field(default_factory=dict)
    output: OutputKind = "decision"
    repeats: Repeats | None = None
    #: Sampling weights, which are 0 for a row outside the sample.
    sampling: np.ndarray | None = None
    #: For a ground that no column records, each row's probability of each label. Its codes name no group.
    chances: dict[str, np.ndarray] = field(default_factory=dict)
    #: Whether people of unknown group are counted, but not compared.
    unknown_apart: bool = False
    #: By key, the doubts about the table itself. Each withholds every pass.
    doubts: dict[str, Message] = field(default_factory=dict)

    @property
    def people(self) -> np.ndarray:
        """How many each row is, whatever it stands for in a sample."""
        size = len(next(iter(self.attributes.values())).codes)
        return np.ones(size) if self.weight is None else self.weight

    def __len__(self) -> int:
        return len(self.people)

    def people_in(self, column: str, among: np.ndarray | bool = True) -> np.ndarray:
        """For each of a sensitive column's labels."""
        groups, people = self.attributes[column], self.people * among
        if column in self.chances:
            return np.asarray(people @ self.chances[column])
        return np.bincount(groups.codes, people, len(groups.labels))

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, **{part.name: _taken(getattr(self, part.name), rows) for part in fields(self)})

    def sample(self, most: int, seed: int) -> np.ndarray:
        """The rows of up to ``most`` people, in random order. A row that stands for many can recur."""
        if self.repeats:
            return np.random.default_rng(seed).permutation(self.repeats.first_rows)[:most]
        ends = None if self.weight is None else np.cumsum(self.weight)
        total = len(self) if ends is None else int(ends[-1])
        people = np.random.default_rng(seed).choice(total, min(total, most), replace=False)
        return people if ends is None else np.searchsorted(ends, people, side="right")

    def values_of(self, by: Sequence[str], codes: Iterable[int]) -> GroupValues:
        return {column: self.attributes[column].labels[code] for column, code in zip(by, codes, strict=True)}

    def reference_among(self, by: Sequence[str], groups: list[GroupValues]) -> int | None:
        """The position of the reference group, if one was named for every column."""
        wanted = {column: self.reference.get(column) for column in by}
        return groups.index(wanted) if all(wanted.values()) and wanted in groups else None

    def sizes(self) -> dict[str, dict[str | None, int]]:
        """By attribute, the number of people in each group that has any."""
        sizes = {name: groups.counts(self.weight) for name, groups in self.attributes.items()}
        for name in self.chances:
            sizes[name] = dict(zip(sizes[name], map(round, self.people_in(name).tolist()), strict=True))
        return {name: {label: n for label, n in groups.items() if n} for name, groups in sizes.items()}


def _taken(part: Any, rows: np.ndarray) -> Any:
    if isinstance(part, np.ndarray):
        return part[rows]
    if isinstance(part, dict):
        return {name: _taken(column, rows) for name, column in part.items()}
    if isinstance(part, Coded):
        return replace(part, codes=part.codes[rows])
    if isinstance(part, Repeats):
        return replace(part, case=part.case[rows])
    return part


def observe_groups(frame: pd.DataFrame, roles: Roles) -> Observations:
    if roles.where or roles.has_totals:
        raise InputError(_("This cannot keep only some rows (where), or read totals (selected)."))
    check_columns(frame, roles)
    warnings: list[Message] = []
    attributes, chances = {}, {}
    for name in roles.sensitive:
        if name in roles.probability:
            attributes[name], chances[name] = weights.probabilities(
                frame, roles.probability[name], roles.missing
            )
            warnings.append(
                message("audit.probable", column=name, sources=list(roles.probability[name].values()))
            )
        else:
            attributes[name] = set_apart(groups_of(frame, name, roles, warnings), roles)
    weight = people_counted(frame[roles.count]) if roles.count else None
    if roles.weight:
        warnings.append(message("audit.weighted", column=roles.weight))
    if roles.unknown:
        warnings.append(message("audit.unknown_apart"))
    repeats = repeats_in(frame, roles, attributes)
    if repeats:
        cases = len(frame) - repeats.rows
        warnings.append(message("audit.counted_once", count=repeats.rows, column=repeats.column, cases=cases))
    return Observations(
        attributes=attributes,
        warnings=warnings,
        weight=weight,
        repeats=repeats,
        sampling=weights.sampling_weights(frame[roles.weight]) if roles.weight else None,
        chances=chances,
        unknown_apart=bool(roles.unknown),
        doubts={} if weight is None else weights.doubts_about_counts(frame, str(roles.count), weight),
    )


def set_apart(groups: Coded, roles: Roles) -> Coded:
    """If people of unknown group are counted apart, so are those with a label such as “Prefer not to say”."""
    named = (
        [label for label in groups.known if not _NOT_KNOWN.match(values.same(label))] if roles.unknown else []
    )
    if not roles.unknown or named == groups.known:
        return groups
    code = {label: position for position, label in enumerate(named)}
    recoded = np.array([code.get(str(label), len(named)) for label in groups.known] + [len(named)])
    return Coded(recoded.astype(groups.codes.dtype)[groups.codes], [*named, None])


def repeats_in(frame: pd.DataFrame, roles: Roles, attributes: dict[str, Coded]) -> Repeats | None:
    if roles.id and roles.count:
        raise InputError(_("A row with an id is one case, so it cannot have a count too."), field="id")
    if roles.id:
        return declared(roles.id, values.coded(frame[roles.id], roles.missing))
    names = [name for name in frame.columns if may_name_cases(name) and name not in roles.columns]
    names = [name for name in names if list(frame.columns).count(name) == 1 and not frame[name].is_unique]
    if not (names and attributes) or roles.count or roles.cluster or roles.pair:
        return None
    group = combine([groups.codes for groups in attributes.values()])[0]
    return guessed({name: values.coded(frame[name], roles.missing) for name in names}, group)


def once_each(repeats: Repeats, within: Iterable[np.ndarray]) -> np.ndarray:
    """Weights under which the rows of one case, with the same codes ``within``, count as one person."""
    case = combine([repeats.case, *within])[0]
    return np.asarray(1 / np.bincount(case)[case])


def few_unknown(groups: list[GroupValues], sizes: np.ndarray) -> np.ndarray:
    """Marks the groups with a value that was not recorded, if together they are few."""
    is_unknown = np.array([None in group.values() for group in groups])
    return is_unknown & (sizes[is_unknown].sum() <= FEW_UNKNOWN * sizes.sum())


def unknown_among(groups: list[GroupValues], sizes: np.ndarray) -> int | None:
    """For a single column, the position of the largest group that is blank or says that it is not known."""
    unknown = [
        position
        for position, (label, *others) in enumerate(group.values() for group in groups)
        if not others and (label is None or _NOT_KNOWN.match(values.same(label)))
    ]
    return max(unknown, key=lambda position: sizes[position], default=None)


def is_code(label: str) -> bool:
    """Whether it says little without its column, as a number or a band does."""
    return len(label) <= 2 or any(map(str.isdigit, label)) or label.lower() in ("yes", "true", "false")


def group_name(group: Mapping[str, str | None]) -> str:
    """A label, like the values that it is made of: results and totals are keyed by it, in any language."""
    parts = []
    for column, value in group.items():
        if value is None:
            parts.append(f"{column} not recorded")
        elif is_code(value):
            parts.append(f"{column} {value}")
        else:
            parts.append(value)
    return " / ".join(parts)


def flagged(names: Sequence[str], flags: np.ndarray) -> list[str]:
    return [name for name, flag in zip(names, flags, strict=True) if flag]


def every_combination(columns: Sequence[str]) -> list[tuple[str, ...]]:
    return [by for size in range(len(columns)) for by in combinations(columns, size + 1)]


def combine(columns: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """A code for each combination that occurs, and each combination's parts, one row for each."""
    codes, parts = np.zeros(len(columns[0]), dtype=np.intp), np.zeros((1, 0), dtype=np.intp)
    for column in columns:
        size = int(column.max(initial=0)) + 1
        codes *= size
        codes += column
        if len(parts) * size > 2**20:
            codes, kept = pd.factorize(codes, sort=True)
        else:
            kept = np.arange(len(parts) * size)
        parts = np.column_stack([parts[kept // size], kept % size])
    present = np.bincount(codes, minlength=len(parts)) > 0
    return codes if present.all() else (np.cumsum(present) - 1).take(codes), parts[present]


def groups_of(frame: pd.DataFrame, name: str, roles: Roles, warnings: list[Message]) -> Coded:
    if name in roles.bands:
        if dates.holds_dates(frame[name], roles.missing):
            day = dates.age_on(frame)
            warnings.append(
                message("table.ages_by_column" if day in frame else "table.ages", column=name, day=day)
            )
        note_percentages(frame[name], roles.bands[name], warnings)
        return values.banded(dates.to_band(frame, name, roles.missing), roles.bands[name])
    groups = values.coded(frame[name], roles.missing, roles.rename.get(name))
    if needs_bands(groups):
        raise InputError(
            _(
                "The column “{name}” holds {count:,} different numbers, so it needs bands. Give the cut "
                "points, such as 25, 60. If the numbers are codes, say so with --category, or under “Columns "
                "whose numbers are codes” in the preview."
            ).format(name=name, count=len(groups.known))
        )
    if (
        len(groups.known) > MOST_NUMERIC_CODES
        and names_an_age(name)
        and kind(groups) == "date"
        and values.setting(frame, "version") != 1
    ):
        raise InputError(
            _("The column “{name}” holds dates of birth, so it needs bands of ages, such as 25, 60.").format(
                name=name
            )
        )
    if len(groups.known) > MOST_GROUPS:
        raise InputError(
            _(
                "The column “{name}” has {count:,} different values, and the limit is {most:,} groups. Merge "
                "them into fewer."
            ).format(name=name, count=len(groups.known), most=MOST_GROUPS)
        )
    warnings += merged_spellings(groups, name)
    alike = defaultdict(list)
    for label in groups.known:
        alike[stem(values.same(label))].append(label)
    warnings += [
        message("audit.alike_groups", column=name, labels=labels)
        for labels in alike.values()
        if len(labels) > 1
    ]
    return groups


def no_groups(name: str, roles: Roles) -> InputError:
    if name in roles.bands:
        return InputError(
            _(
                "All of “{name}” falls in one band, so there are no groups to compare. Give cuts that lie "
                "among its values. Years of birth, and dates written as numbers, are not turned into ages."
            ).format(name=name)
        )
    return InputError(
        _("The column “{name}” has only one value, so there are no groups to compare.").format(name=name)
    )


def note_percentages(column: pd.Series, cuts: Sequence[float], warnings: list[Message]) -> None:
    """45% is 0.45, as in a spreadsheet. A cut of 45 would put everyone on one side."""
    if not values.holds_percentages(column):
        return
    warnings.append(message("table.percentages", column=column.name))
    if len(cuts) and min(cuts) > max(1, np.nanmax(values.numbers(column, lenient=True))):
        raise InputError(
            _(
                "“{column}” holds percentages, which are read as shares of 1. Write {cut:g}% as {share:g}."
            ).format(column=column.name, cut=min(cuts), share=min(cuts) / 100)
        )


def can_be_banded(groups: Coded) -> bool:
    return len(groups.known) > MOST_NUMERIC_CODES and (values.is_numeric(groups) or kind(groups) == "date")


def needs_bands(groups: Coded) -> bool:
    if len(groups.known) <= MOST_NUMERIC_CODES or not values.is_numeric(groups):
        return False
    return len(groups.known) > MOST_VALUES or min(list(groups.counts().values())[:-1]) < MIN_GROUP


def merged_spellings(labels: Coded, name: str) -> list[Message]:
    return [
        message("audit.merged_spellings", column=name, labels=spellings) for spellings in labels.merged[:10]
    ]


def stem(key: str) -> str:
    """A label without the quotes, final dot or zero decimals that exports add."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", key.strip("'\"").rstrip("."))
