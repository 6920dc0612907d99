"""Mitigations for numbers and rankings. Those on numbers keep their total, so a price keeps its margin."""

import numpy as np

from experimenter.core.models import adjustments
from experimenter.core.models.adjustments import ByGroup, ByInputs, Curve, GroupCurve, GroupShift, Reranking
from experimenter.core.models.encoding import Encoder
from experimenter.core.models.fitted import Model
from experimenter.core.models.scorers import Linear
from experimenter.core.observations.groups import MIN_GROUP
from experimenter.core.training.catalogue import NUMBER_METHODS
from experimenter.core.training.measured_tasks import MeasuredTask
from experimenter.core.training.tasks import Inapplicable, Rows, finest_groups, group_keys, group_labels
from fbd_engine.core.messages import message

#: The shares of a gap that a method tries to close, the mildest first.
_STRENGTHS = (0.25, 0.5, 0.75, 1)
#: A curve has at most this many points, and at least this many rows behind each.
_POINTS, _ROWS_PER_POINT = 20, 200
#: Inputs that account for less than this share of a group's variance cannot move it without wild amounts.
_LEAST_REVEALED = 0.03
#: The lengths that are tried, as multiples of the present one.
_LENGTHS = (0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.2, 1.4, 1.6, 1.8, 2)


def equal_weights(task: MeasuredTask) -> MeasuredTask:
    """Every group counts the same in training, so that a small one is fitted as closely as a large one."""
    sizes = np.maximum(np.bincount(task.groups), MIN_GROUP)
    weights = 1 / sizes[task.groups]
    return task.changed(weights=weights / weights.mean())


def _known(rows: Rows, model: Model) -> tuple[Rows, np.ndarray]:
    """The rows that have both an actual value and the model's, and the model's."""
    numbers = model.predict(rows.frame).scores
    known = np.flatnonzero(~np.isnan(numbers - rows.actual))
    return rows.take(known), numbers[known]


def _multiplies(numbers: np.ndarray, actual: np.ndarray) -> bool:
    return bool(numbers.min() >= 0 and numbers.sum() > 0 and actual.sum() > 0)


def recalibration(task: MeasuredTask, model: Model) -> Model:
    """An isotonic curve through the mean actual value in each band of the model's."""
    from sklearn.isotonic import isotonic_regression

    rows, numbers = _known(task.train, model)
    if (count := min(len(rows) // _ROWS_PER_POINT, _POINTS)) < 2:
        raise Inapplicable(message("training.too_few_to_recalibrate", size=2 * _ROWS_PER_POINT))
    cuts = np.quantile(numbers, np.arange(1, count) / count)
    bands = np.unique(np.searchsorted(cuts, numbers), return_inverse=True)[1]
    sizes, actual = np.bincount(bands), rows.actual
    before = np.bincount(bands, numbers) / sizes
    after = isotonic_regression(np.bincount(bands, actual) / sizes, sample_weight=sizes)
    if multiplies := _multiplies(numbers, actual):
        after *= numbers.sum() / actual.sum()
    else:
        after += numbers.mean() - actual.mean()
    curve = Curve(before=before.tolist(), after=after.tolist(), least=0 if multiplies else None)
    return model.changed(message("training.recalibrated"), adjustment=curve)


class _Shortfalls:
    """By how much each large group's numbers would have to move, to close the gap that is aimed at."""

    def __init__(self, task: MeasuredTask, model: Model) -> None:
        self.rows, self.numbers = _known(task.train, model)
        self.groups, self.parts = finest_groups(self.rows.cases)
        sizes, actual = np.bincount(self.groups), self.rows.actual
        totals = np.bincount(self.groups, self.numbers)
        self.multiplies = _multiplies(self.numbers, actual)
        self.large = np.flatnonzero((sizes >= MIN_GROUP) & ((totals > 0) | (not self.multiplies)))
        if len(self.large) < 2:
            raise Inapplicable(message("training.too_few_to_tune", size=MIN_GROUP))
        aim = next(name for name in task.limits if name in NUMBER_METHODS["group_adjustment"].goals)
        # Matching the actual values costs no accuracy, so there is no reason to stop short.
        self.strengths: tuple[float, ...] = (1,) if aim == "actual_ratio" else _STRENGTHS
        target = actual if aim == "actual_ratio" else np.ones(len(actual))
        due, totals, sizes = (each[self.large] for each in (np.bincount(self.groups, target), totals, sizes))
        if self.multiplies and due.sum() > 0:
            self.amounts = due / totals * totals.sum() / due.sum() - 1
        else:
            self.multiplies = False
            self.amounts = (due - totals) / sizes - (due - totals).sum() / sizes.sum()


def group_adjustment(task: MeasuredTask, model: Model) -> Model:
    short = _Shortfalls(task, model)
    cases, key = short.rows.cases, "training.group_share" if short.multiplies else "training.group_amount"

    def adjusted(strength: float) -> Model:
        moves = list(zip(short.parts[short.large], (strength * short.amounts).tolist(), strict=True))
        shifts = [GroupShift(group=group_keys(cases, part), amount=amount) for part, amount in moves]
        said = [
            message(key, group=" × ".join(group_labels(cases, part)), amount=amount) for part, amount in moves
        ]
        return model.changed(
            message("training.adjusted_by_group", amounts=said),
            message("training.not_for_insurance"),
            attributes=task.attributes,
            adjustment=ByGroup(shifts=shifts, multiplies=short.multiplies),
        )

    return task.mildest(map(adjusted, short.strengths))


def inferred_adjustment(task: MeasuredTask, model: Model) -> Model:
    """Adds the mix of linear predictions of the groups that moves each group's mean by its shortfall."""
    short = _Shortfalls(task, model)
    inputs = [name for name in task.inputs or task.declared if name not in task.roles.sensitive]
    encoder = Encoder.learn(short.rows.frame, inputs, task.roles.missing)
    encoded = np.c_[np.ones(len(short.rows)), encoder(short.rows.frame)]
    members = (short.groups[:, None] == short.large).astype(float)
    slopes = np.linalg.solve(encoded.T @ encoded + np.eye(encoded.shape[1]), encoded.T @ members)
    shares = members * (short.numbers[:, None] if short.multiplies else 1)
    # By group, the mean of each group's prediction.
    reach = (shares / shares.sum(axis=0)).T @ encoded @ slopes
    mix, _, rank, _ = np.linalg.lstsq(reach, short.amounts, rcond=_LEAST_REVEALED)
    if rank < 2:
        raise Inapplicable(message("training.groups_not_revealed"))

    def adjusted(strength: float) -> Model:
        bias, *weights = (strength * slopes @ mix).tolist()
        amount = Linear(weights=weights, bias=bias, link="identity")
        return model.changed(
            message("training.adjusted_by_inputs"),
            message("training.not_for_insurance"),
            adjustment=ByInputs(encoder=encoder, amount=amount, multiplies=short.multiplies),
        )

    return task.mildest(map(adjusted, short.strengths))


def shortlist_length(task: MeasuredTask, model: Model) -> Model:
    """Any gap closes once everybody is selected, so a longer list may take in at most half of the people."""
    own, places = int(model.top_k or 1), model.predict(task.tuning.frame).scores
    lengths = {max(round(own * multiple), 1) for multiple in _LENGTHS}
    usable = [k for k in lengths if k == own or 0 < np.mean(places <= k) <= (0.5 if k > own else 1)]
    nearest_first = sorted(usable, key=lambda k: (abs(k - own), -k))
    best = task.mildest(model.changed(top_k=k) for k in nearest_first)
    if best.top_k == own:
        return best.changed(message("training.length_kept", own=own))
    return best.changed(message("training.length_changed", length=best.top_k, own=own))


def reranking(task: MeasuredTask, model: Model) -> Model:
    """Feldman and others' repair, on how far down a list people are. Each group keeps its own order."""
    rows, column = task.tuning, task.roles.ranking
    depth = adjustments.depths(model.predict(rows.frame).scores, adjustments.lists_of(rows.frame, column))
    groups, parts = finest_groups(rows.cases)
    own = [depth[(groups == group) & ~np.isnan(depth)] for group in range(len(parts))]
    large = [group for group, depths in enumerate(own) if len(depths) >= MIN_GROUP]
    if len(large) < 2:
        raise Inapplicable(message("training.too_few_to_tune", size=MIN_GROUP))
    # The points crowd towards the top, where places are won.
    before = np.linspace(0, 1, 2 * _POINTS + 1) ** 2

    def reranked(strength: float) -> Model:
        curves = []
        for group in large:
            among_own = np.searchsorted(np.sort(own[group]), before) / len(own[group])
            curve = Curve(before=before.tolist(), after=(before + strength * (among_own - before)).tolist())
            curves.append(GroupCurve(group=group_keys(rows.cases, parts[group]), curve=curve))
        return model.changed(
            message("training.reranked", share=strength),
            attributes=task.attributes,
            adjustment=Reranking(ranking=column, curves=curves),
        )

    return task.mildest(map(reranked, _STRENGTHS))
