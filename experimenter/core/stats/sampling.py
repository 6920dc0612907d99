"""What a table's sampling weights stand for, and whether they can be right."""

from dataclasses import dataclass, field, replace

import numpy as np

from experimenter.core.observations.decisions import UNKNOWN, Decisions, known_for
from experimenter.core.observations.groups import MIN_GROUP, Observations, group_name
from experimenter.core.stats.results import Doubt
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import message

#: The reason under which rows outside the sample are counted.
NO_WEIGHT = "no weight"
#: Up to this share of a group may lack a weight without a doubt.
_FEW_WITHOUT = 0.01
#: Rounded weights miss the number that they stand for by up to this share.
_ROUNDING = 0.03


@dataclass(frozen=True)
class Sample:
    #: With weights that are about 1 for an ordinary row.
    rows: Decisions
    #: Everybody is listed, and the weights are for the random few whose outcomes were found out.
    is_follow_up: bool = False
    doubts: list[Doubt] = field(default_factory=list)


def sample_of(rows: Decisions) -> Sample:
    """Rows with no weight are left out, unless they are those whom a follow-up did not pick."""
    if rows.sampling is None:
        return Sample(rows)
    assert rows.decision is not None
    weights, people = rows.sampling, rows.people
    is_outside = (weights == 0) & (rows.decision != UNKNOWN)
    sides = np.unique(rows.decision[is_outside])
    if len(sides) == 1 and (rows.outcome[is_outside] == UNKNOWN).all():
        drawn_from, others = rows.decision == sides[0], weights[rows.decision == 1 - sides[0]]
        if len(others) and not np.ptp(others):
            scaled = np.where((weights == 0) & ~is_outside, 1, weights / others[0])
            if not scaled[drawn_from].any():
                return Sample(replace(rows, sampling=None))
            if _miscounted(people * drawn_from, scaled, np.zeros(len(rows), dtype=int)).item() <= 0:
                followed = _weighted(rows, scaled)
                return Sample(followed, True, _not_adding_up(followed, drawn_from))
    inside, doubts = within_sample(rows, rows.decision != UNKNOWN)
    kept = rows.take(inside)
    kept = _weighted(kept, weights[inside] / np.average(weights[inside], weights=people[inside]))
    return Sample(kept, False, doubts + _counted_twice(kept))


def within_sample(rows: Observations, has_result: np.ndarray) -> tuple[np.ndarray, list[Doubt]]:
    """The rows that have a weight, and a doubt if more than a few of some group could be among the rest."""
    assert rows.sampling is not None
    is_outside = rows.sampling == 0
    if not (rows.people * has_result * ~is_outside).any():
        raise InputError(
            _("No row has both a result and a weight above 0, so there is nothing to audit."), field="weight"
        )
    doubts = []
    for column in rows.attributes:
        lost, sizes = rows.people_in(column, is_outside), rows.people_in(column)[:-1]
        # Those of unknown group, such as people who did not answer a survey, could belong to any.
        if ((lost[:-1] + lost[-1] > _FEW_WITHOUT * sizes) & (sizes >= MIN_GROUP)).any():
            said = message("audit.rows_without_weight", count=round(lost.sum()))
            doubts = [Doubt(key="weights", message=said)]
    return np.flatnonzero(~is_outside), doubts


def share_with_outcome(rows: Decisions) -> float | None:
    """Of the sum of the weights, if there are any and some row has both a decision and an outcome."""
    if rows.sampling is None:
        return None
    is_known = (rows.decision != UNKNOWN) & (rows.outcome != UNKNOWN)
    return float(np.average(is_known, weights=rows.people * rows.sampling)) or None


def _weighted(rows: Decisions, weights: np.ndarray) -> Decisions:
    assert rows.decision is not None
    return replace(
        rows, sampling=weights, known_for=known_for(rows.decision, rows.outcome, rows.people * weights)
    )


def _miscounted(people: np.ndarray, weights: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """By group, how many more people the weights stand for than there are. 0 if chance explains it."""
    listed, stood_for = np.bincount(groups, people), np.bincount(groups, people * weights)
    squares = np.bincount(groups, people * weights**2)
    usual = np.where(stood_for > 0, squares / np.maximum(stood_for, 1e-300), squares.sum() / stood_for.sum())
    by_chance = 4 * np.sqrt(listed * np.maximum(usual - 1, 0)) + usual + _ROUNDING * listed
    return np.where(np.abs(stood_for - listed) > by_chance, stood_for - listed, 0)


def _not_adding_up(rows: Decisions, drawn_from: np.ndarray) -> list[Doubt]:
    assert rows.sampling is not None
    people = rows.people * drawn_from
    for column, groups in rows.attributes.items():
        excess = _miscounted(people, rows.sampling, groups.codes)
        if excess.any():
            code = int(np.abs(excess).argmax())
            listed = people[groups.codes == code].sum()
            said = message(
                "audit.weights_do_not_add_up",
                group=group_name({column: groups.labels[code]}),
                listed=round(listed),
                stood_for=round(listed + excess[code]),
            )
            return [Doubt(key="weights", message=said)]
    return []


def _counted_twice(rows: Decisions) -> list[Doubt]:
    """Those whom a follow-up did not pick must have no weight, since the picked ones stand for them."""
    assert rows.sampling is not None
    for side in (0, 1):
        decided, is_blank = rows.decision == side, rows.outcome == UNKNOWN
        unpicked, picked = rows.sampling[decided & is_blank], rows.sampling[decided & ~is_blank]
        count = round(rows.people[decided & is_blank].sum())
        if count >= MIN_GROUP and len(picked) and not np.ptp(unpicked) and picked.min() > unpicked[0]:
            return [Doubt(key="weights", message=message("audit.counted_twice", count=count))]
    return []
