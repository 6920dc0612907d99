"""Applies a chain of mitigations to a task."""

from collections import ChainMap
from collections.abc import Iterable

import numpy as np

from experimenter.core.models.fitted import Model
from experimenter.core.training import adjusting, after, before, during
from experimenter.core.training.catalogue import Method, chain, key_of
from experimenter.core.training.constrained import constrained, constrained_refined
from experimenter.core.training.correcting import score_correction
from experimenter.core.training.removing import remove_harmful_rows
from experimenter.core.training.tasks import Inapplicable, Task, finest_groups
from fbd_engine.core.messages import message

_FUNCTIONS = {
    "before": ChainMap(vars(before), vars(adjusting), {"remove_harmful_rows": remove_harmful_rows}),
    "during": vars(during) | {"constrained": constrained, "constrained_refined": constrained_refined},
    "after": vars(after) | vars(adjusting) | {"score_correction": score_correction},
}


def apply(task: Task, methods: list[Method]) -> Model:
    methods = chain(key_of(methods), task.roles.output)
    for method in methods:
        _require_suitable(task, method)
    model = None
    for method in methods:
        function = _FUNCTIONS[method.stage][method.key]
        if method.stage == "before":
            task = function(task)
        else:
            model = function(task) if method.stage == "during" else function(task, model or task.baseline)
    notes = [
        message("training.aims_elsewhere", method=method.name, metrics=_usual_names(method.goals))
        for method in methods
        if not method.goals & task.limits.keys()
    ]
    return (model or task.baseline).changed(*notes)


def _usual_names(metrics: Iterable[str]) -> list[str]:
    return sorted(set(metrics) - {"tpr_parity", "fnr_parity"})


def _require_suitable(task: Task, method: Method) -> None:
    if task.is_frozen and method.stage != "after":
        raise Inapplicable(message("training.needs_training", method=method.name))
    if task.pipeline and not method.any_learner:
        raise Inapplicable(message("training.needs_learner", method=method.name))
    if method.steered and not method.goals & task.limits.keys():
        raise Inapplicable(
            message("training.cannot_aim", method=method.name, metrics=_usual_names(task.limits))
        )
    groups = len(np.unique(finest_groups(task.train.cases)[0]))
    if method.most_groups and groups > method.most_groups:
        raise Inapplicable(
            message("training.too_many_groups", method=method.name, most=method.most_groups, groups=groups)
        )
