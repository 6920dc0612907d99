"""Leaves out the training rows that most harm the worst-served group. No other row is ever removed."""

from dataclasses import dataclass

import numpy as np

from experimenter.core.training import harm
from experimenter.core.training.goals import Goal
from experimenter.core.training.tasks import Task
from fbd_engine.core.messages import Message, message

#: The shares of the training rows that it tries removing.
_SHARES = (0.005, 0.01, 0.02, 0.04, 0.08, 0.16)


@dataclass(frozen=True)
class _Trial:
    removed: np.ndarray
    #: On the tuning rows.
    decisions: np.ndarray
    worst_accuracy: float


def remove_harmful_rows(task: Task) -> Task:
    """As many as meet the limits at least cost or, if no number does, as many as help that group most."""
    tuning, outcome = task.tuning, task.train.cases.outcome
    goal, cells = task.goal(), harm.judged_cells(tuning.cases)[0]

    def trial(removed: np.ndarray) -> _Trial:
        decisions = _without(task, removed).baseline.predict(tuning.frame).decisions
        return _Trial(removed, decisions, float(harm.accuracies(cells, decisions).min()))

    trials = [trial(np.arange(0))]
    weights = harm.weights_of(harm.accuracies(cells, trials[0].decisions))
    harms = harm.Surrogate(task.encoded, outcome).harms(task.encoder(tuning.frame), cells, weights)
    order = harm.ranked(harms)[: np.sum(harms > 0)]
    for count in sorted({min(int(share * len(outcome)), len(order)) for share in _SHARES} - {0}):
        is_met = goal.excess(goal.rates(goal.counts(trials[-1].decisions))) <= 0
        # A model must still have most of each outcome to learn from.
        if is_met or (np.bincount(outcome[order[:count]], minlength=2) > np.bincount(outcome) / 2).any():
            break
        trials.append(trial(order[:count]))
    limits = Goal(tuning.cases, task.steering(), trials[0].decisions, caution=0)
    if within := [each for each in trials if limits.excess(limits.rates(limits.counts(each.decisions))) <= 0]:
        best = min(within, key=lambda each: float(goal.loss(goal.counts(each.decisions))))
    else:
        best = max(trials, key=lambda each: each.worst_accuracy)
    if best is trials[0]:
        return task.changed(message("training.no_rows_removed"))
    effect = message("training.removal_effect", before=trials[0].worst_accuracy, after=best.worst_accuracy)
    return _without(task, best.removed).changed(_disclosure(task, best.removed), effect)


def _without(task: Task, removed: np.ndarray) -> Task:
    if not len(removed):
        return task
    return task.changed(train=task.train.take(np.delete(np.arange(len(task.train)), removed)))


def _disclosure(task: Task, removed: np.ndarray) -> Message:
    cases, is_removed = task.train.cases, np.isin(np.arange(len(task.train)), removed)
    groups = [
        message(
            "training.removed_of_group",
            by=cell.by,
            group=cell.group,
            outcome=task.labels[cell.outcome],
            removed=is_removed[cell.rows].sum(),
            rows=len(cell.rows),
        )
        for cell in harm.cells_of(cases, [[column] for column in cases.attributes])
    ]
    groups.sort(key=lambda group: -group.values["removed"] / group.values["rows"])
    return message("training.rows_removed", removed=len(removed), rows=len(task.train), by_group=groups)
