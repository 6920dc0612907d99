"""What a user says about groups: the reference, their names and their shares of the population."""

from collections import Counter
from collections.abc import Mapping, Sequence

import pandas as pd

from experimenter.core.observations.groups import GroupNames, Observations, Population, groups_of
from experimenter.core.observations.roles import Roles
from experimenter.core.tables import values
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import clean_text, quoted

LONGEST_NAME = 60


def references(rows: Observations, wanted: Mapping[str, str]) -> dict[str, str]:
    chosen = {}
    for column, value in wanted.items():
        if column not in rows.attributes:
            raise InputError(
                _("A reference group was given for “{column}”, which is not a sensitive column.").format(
                    column=column
                )
            )
        labels = {values.same(label): label for label in rows.sizes()[column] if label}
        if values.same(value) not in labels:
            raise InputError(
                _("“{value}” is not a group of “{column}”. Its groups are {values}.").format(
                    value=value, column=column, values=quoted(list(labels.values()))
                )
            )
        chosen[column] = labels[values.same(value)]
    return chosen


def checked_names(frame: pd.DataFrame, roles: Roles) -> GroupNames:
    """The names for groups, by each label as the results spell it."""
    checked: dict[str, dict[str, str]] = {}
    for column, names in roles.group_names.items():
        if column not in roles.sensitive:
            raise InputError(
                _("Names were given for the groups of “{column}”, which is not a sensitive column.").format(
                    column=column
                )
            )
        if column in roles.probability:
            raise InputError(
                _("The groups of “{column}” are named where their probabilities are given.").format(
                    column=column
                )
            )
        values.require_columns(list(frame.columns), [column])
        labels = {values.same(label): label for label in groups_of(frame, column, roles, []).known}
        for value, name in names.items():
            if values.same(value) not in labels:
                raise InputError(
                    _(
                        "“{value}” cannot be named, as it is not a group of “{column}”. Its groups are "
                        "{values}."
                    ).format(value=value, column=column, values=quoted(list(labels.values())))
                )
            name = clean_text(name, f"name for {column} {value}", limit=LONGEST_NAME)
            checked.setdefault(column, {})[labels[values.same(value)]] = name
        shown = Counter(values.same(checked.get(column, {}).get(label, label)) for label in labels.values())
        if twice := [name for name in checked.get(column, {}).values() if shown[values.same(name)] > 1]:
            raise InputError(
                _(
                    "Two groups of “{column}” would both be called “{name}”. Give each its own name or, to "
                    "merge them, rename their values."
                ).format(column=column, name=twice[0])
            )
    return checked


def check_population(population: Population, sensitive: Sequence[str]) -> None:
    for column, shares in population.items():
        if column not in sensitive:
            raise InputError(
                _("Population shares were given for “{column}”, which is not a sensitive column.").format(
                    column=column
                )
            )
        if not all(0 < share <= 1 for share in shares.values()) or sum(shares.values()) > 1.011:
            raise InputError(
                _(
                    "The population shares of “{column}” must each be above 0, and add up to at most 1. "
                    "Write 51% as 0.51."
                ).format(column=column)
            )
