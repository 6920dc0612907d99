"""What is done to a table before its rows are read: a join, keeping some rows, and unfolding totals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from experimenter.core.observations import notices
from experimenter.core.observations.counts import counts_in
from experimenter.core.observations.role_checks import check_columns
from experimenter.core.observations.roles import Roles
from experimenter.core.tables import joins, values
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.text import quoted

#: The reason under which the rows that ``where`` leaves out are counted.
NOT_KEPT = "not kept"
#: The decisions of the people in a table of totals.
SELECTED, NOT_SELECTED = "selected", "not selected"
#: A join says how many matched for each value of a column that has up to this many.
_MOST_VALUES_TOLD = 6


@dataclass(frozen=True)
class Shaped:
    frame: pd.DataFrame
    #: Those by which ``frame`` is read. They ask for no more shaping.
    roles: Roles
    #: What was done, for every result to say.
    notes: list[Message]
    read: int
    kept: int
    #: Of the rows that were kept, those that a second table matched.
    matched: int | None = None

    @property
    def excluded(self) -> dict[str, int]:
        return {NOT_KEPT: self.read - self.kept} if self.kept < self.read else {}


def shape(
    frame: pd.DataFrame,
    roles: Roles,
    join: pd.DataFrame | None = None,
    on: str | None = None,
    *,
    notice: bool = False,
) -> Shaped:
    """With ``notice``, it refuses what would be miscounted, and a value to keep that no row has."""
    if (join is None) != (on is None):
        raise InputError(_("A join needs both the second table (join) and the column that they share (on)."))
    notes, read, matched = [], len(frame), None
    joined = None if join is None else joins.join(frame, _with_numbers(join, frame, roles), str(on))
    own_columns, frame = list(frame.columns), joined.frame if joined else frame
    if joined and (both := [name for name in joined.shared if name in roles.columns]):
        raise InputError(
            _("Both tables have a column {names}. Rename it in one of them.").format(names=quoted(both)),
            field="on",
        )
    kept = np.arange(read)
    if roles.where:
        kept = np.flatnonzero(rows_where(frame, roles.where, strict=notice))
        if notice:
            notices.check_kept(frame, roles, own_columns)
        frame = values.some_rows(frame, kept)
        notes.append(about_where(roles.where, len(kept), read))
    if joined:
        matched = int(joined.matched[kept].sum())
        notes += _about_join(joined, str(on), roles, own_columns)
    if notice:
        recorded = roles.only([name for name in roles.sensitive if name not in roles.probability])
        if not roles.count:
            recorded = replace(recorded, count=roles.not_selected, not_selected=None)
        notices.check(frame, replace(recorded, where={}))
    if roles.has_totals:
        frame = unfolded(frame, roles)
        notes.append(message("audit.totals", column=roles.selected or roles.not_selected))
    return Shaped(frame, as_shaped(roles), notes, read, len(kept), matched)


def _with_numbers(second: pd.DataFrame, first: pd.DataFrame, roles: Roles) -> pd.DataFrame:
    """A table with another decimal mark has its numbers read by its own."""
    if values.setting(second, "decimal") == values.setting(first, "decimal"):
        return second
    numeric = [roles.weight, roles.score, roles.value, roles.actual, roles.versus, *roles.sources]
    return second.assign(
        **{name: values.numbers(second[name], roles.missing) for name in numeric if name and name in second}
    )


def as_shaped(roles: Roles) -> Roles:
    """The roles by which a table is read once it has been shaped."""
    if not roles.has_totals:
        return replace(roles, where={})
    return replace(
        roles,
        where={},
        selected=None,
        not_selected=None,
        decision=roles.selected or roles.not_selected,
        favourable_decision=[SELECTED],
        count=roles.count or roles.not_selected,
    )


def rows_where(frame: pd.DataFrame, where: Mapping[str, Sequence[str]], *, strict: bool) -> np.ndarray:
    """Marks the rows with one of the values in every column. ``strict`` refuses a value that none has."""
    values.require_columns(list(frame.columns), list(where))
    if not all(where.values()):
        raise InputError(_("Give at least one value whose rows are kept."), field="where")
    kept = np.ones(len(frame), dtype=bool)
    for name, wanted in where.items():
        labels = values.coded(frame[name])
        keys = [values.same(label or "") for label in labels.labels]
        absent = [values.as_text(value) for value in wanted if values.same(value) not in keys]
        if strict and absent:
            raise InputError(
                _("{value} does not occur in “{name}”. Its values are {values}.").format(
                    value=quoted(absent), name=name, values=quoted(labels.known)
                ),
                field="where",
            )
        kept &= np.isin(keys, [values.same(value) for value in wanted])[labels.codes]
    if not kept.any():
        conditions = about_where(where, 0, len(frame)).values["conditions"]
        described = message("audit.all_of", conditions=conditions)
        raise InputError(
            _("There is no row where {condition}. Check the values to keep.").format(condition=described),
            field="where",
        )
    return kept


def about_where(where: Mapping[str, Sequence[str]], kept: int, read: int) -> Message:
    conditions = [
        message("audit.condition", column=name, labels=[values.as_text(value) for value in wanted])
        for name, wanted in where.items()
    ]
    return message("audit.where", conditions=conditions, kept=kept, read=read)


def _about_join(joined: joins.Joined, on: str, roles: Roles, own_columns: list[str]) -> list[Message]:
    """A condition on the second table's columns drops those who did not match, so it is left aside."""
    own = {name: wanted for name, wanted in roles.where.items() if name in own_columns}
    asked = rows_where(joined.frame, own, strict=False)
    matched = joined.matched[asked]
    notes = [
        message("audit.joined", on=on, matched=int(matched.sum()), rows=len(matched), unused=joined.unused)
    ]
    told = [name for name in (roles.decision or roles.outcome, *roles.sensitive) if name in own_columns]
    if not matched.all():
        notes += filter(None, (_who_matched(joined.frame[name][asked], matched, roles) for name in told))
    return notes


def _who_matched(column: pd.Series, matched: np.ndarray, roles: Roles) -> Message | None:
    """Those who answer a survey are seldom like those who do not."""
    labels = values.coded(column, roles.missing)
    if len(labels.known) > _MOST_VALUES_TOLD:
        return None
    sizes, found = labels.counts(), labels.counts(matched)
    shares = [
        message("audit.share_matched", label=label, share=found[label] / sizes[label])
        for label in labels.known
    ]
    return message("audit.who_matched", column=column.name, shares=shares)


def unfolded(frame: pd.DataFrame, roles: Roles) -> pd.DataFrame:
    """Each row of totals twice: first with its people who were selected, and then with the others."""
    if sum(map(bool, (roles.selected, roles.not_selected, roles.count))) < 2:
        raise InputError(
            _(
                "Totals need two of these columns: all the people (count), those selected (selected), and "
                "those not selected (not_selected)."
            ),
            field="count",
        )
    others = ("outcome", "decision", "score", "value", "rank", "id", "favourable", "favourable_decision")
    if unused := [name for name in others if getattr(roles, name)]:
        raise InputError(
            _("Totals say who got the favourable decision, so {names} cannot be given with them.").format(
                names=quoted(unused)
            )
        )
    check_columns(frame, roles)
    people = {
        name: counts_in(frame[name]) for name in (roles.count, roles.selected, roles.not_selected) if name
    }
    everyone = people[roles.count] if roles.count else sum(people.values())
    selected = people[roles.selected] if roles.selected else everyone - people[str(roles.not_selected)]
    rest = people[roles.not_selected] if roles.not_selected else everyone - selected
    is_wrong = (selected < 0) | (rest < 0) | (selected + rest != everyone)
    if is_wrong.any():
        parts = [name for name in (roles.selected, roles.not_selected) if name]
        row = values.row_numbers(frame)[is_wrong.argmax()]
        raise InputError(
            _("In row {row:,}, {names} do not add up to “{column}”. Check the columns.").format(
                row=row, names=quoted(parts), column=roles.count
            )
            if len(parts) > 1
            else _("In row {row:,}, {names} is more than “{column}”. Check the columns.").format(
                row=row, names=quoted(parts), column=roles.count
            )
        )
    shaped = as_shaped(roles)
    twice = values.some_rows(frame, np.repeat(np.arange(len(frame)), 2))
    return twice.drop(columns=[roles.not_selected] if roles.not_selected else []).assign(
        **{
            str(shaped.decision): [SELECTED, NOT_SELECTED] * len(frame),
            str(shaped.count): np.column_stack([selected, rest]).ravel(),
        }
    )
