"""One run from table to result: an audit of recorded decisions, or of a model trained here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from experimenter.core import features, individuals
from experimenter.core.auditing import MIN_GROUP, audit_cases
from experimenter.core.cases import FAVOURABLE, UNFAVOURABLE, UNKNOWN, Cases, Roles, combine, prepare
from experimenter.core.tables.layout import MOST_ROWS
from fbd_engine.core.errors import InputError

if TYPE_CHECKING:
    from experimenter.core.mitigations import Task
    from experimenter.core.models import Model

LEARNERS = {"logistic": "Logistic regression", "boosting": "Gradient boosting"}
TEST_SHARE, VALIDATION_SHARE = 0.3, 0.14
#: A difference in outcomes counts as a finding once it is surely larger than this.
BASE_RATES_DIFFER_FROM = 0.02


@dataclass(frozen=True)
class Experiment:
    roles: Roles
    inputs: Sequence[str]
    limits: Mapping[str, float | None]
    primary: str
    #: None audits the decisions in the table.
    learner: str | None = None
    method: str | None = None
    seed: int = 0


def split(cases: Cases, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Training, validation and test rows, in the same proportions for every group and outcome.

    Rows with no outcome cannot be learned from. Their share of the test rows is kept, so that
    selection rates describe everyone and not only those whose outcome became known.
    """
    strata = combine([cases.outcome + 1, *(each.codes for each in cases.attributes.values())])[0]
    generator = np.random.default_rng(seed)
    order = np.lexsort((generator.random(len(strata)), strata))
    sizes = np.bincount(strata)
    rank = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[strata[order]]
    position = np.empty(len(order))
    position[order] = (rank + generator.random(len(sizes))[strata[order]]) / sizes[strata[order]]
    test, known = position < TEST_SHARE, cases.outcome != UNKNOWN
    train = position >= TEST_SHARE + VALIDATION_SHARE
    return np.flatnonzero(train & known), np.flatnonzero(~train & ~test & known), np.flatnonzero(test)


def _task(frame: pd.DataFrame, cases: Cases, experiment: Experiment) -> tuple["Task", np.ndarray]:
    from experimenter.core.mitigations import Rows, Task

    train, validation, test = split(cases, experiment.seed)
    if min(np.sum(cases.outcome[train] == each) for each in (FAVOURABLE, UNFAVOURABLE)) < 10 or not len(
        validation
    ):
        raise InputError(
            "Training needs at least 20 rows with a favourable outcome, and 20 with an unfavourable one."
        )
    task = Task(
        train=Rows(frame.iloc[train], cases.take(train)),
        validation=Rows(frame.iloc[validation], cases.take(validation)),
        inputs=experiment.inputs,
        missing=experiment.roles.missing,
        learner=str(experiment.learner),
        seed=experiment.seed,
        metric=experiment.primary,
        limit=experiment.limits[experiment.primary] or 0,
    )
    return task, test


def _mitigated(task: "Task", method: str | None) -> "Model":
    from experimenter.core.mitigations import METHODS

    return METHODS[method](task) if method else task.baseline


def _people(frame: pd.DataFrame, experiment: Experiment) -> tuple[pd.DataFrame, Cases]:
    """Training splits people, not rows, so for it a row that stands for many is repeated."""
    cases = prepare(frame, experiment.roles)
    if cases.weight is None or experiment.learner is None:
        return frame, cases
    if cases.weight.sum() > MOST_ROWS:
        raise InputError(f"The counts add up to more than the {MOST_ROWS:,} people that can be trained on.")
    rows = np.repeat(np.arange(len(frame)), cases.weight)
    return frame.iloc[rows], replace(cases.take(rows), weight=None)


def _examined(frame: pd.DataFrame, cases: Cases, experiment: Experiment) -> dict[str, Any]:
    if not experiment.inputs:
        return {}
    return individuals.examine(frame, cases, experiment.inputs, experiment.roles.missing, experiment.seed)


def fit(frame: pd.DataFrame, experiment: Experiment) -> "Model":
    """The model that `conduct` trains for the same arguments."""
    return _mitigated(_task(*_people(frame, experiment), experiment)[0], experiment.method)


def conduct(
    frame: pd.DataFrame, experiment: Experiment, report: Callable[[int, str], None]
) -> dict[str, Any]:
    frame, cases = _people(frame, experiment)
    report(25, "Examining the data")
    result: dict[str, Any] = {"findings": _findings(frame, cases, experiment), "notes": []}
    for proxy in features.proxies(frame, cases, experiment.roles.given, experiment.roles.missing):
        result["notes"].append(
            f"The legitimate factor “{proxy['column']}” tracks “{proxy['attribute']}”, so allowing "
            "for it can hide a real gap."
        )
    if experiment.learner is None:
        report(60, "Comparing groups")
        return result | {"audit": audit_cases(cases, experiment.limits) | _examined(frame, cases, experiment)}

    task, test = _task(frame, cases, experiment)
    held_out = cases.take(test)

    def decided(model: "Model") -> Cases:
        scores = model.scores(frame.iloc[test], held_out)
        own: dict[str, Any] = {
            "score": scores,
            "raw_score": scores.round(3),
            "lower_is_favourable": False,
            "classes": None,
        }
        return replace(held_out, decision=model.decide(scores, held_out), **own)

    report(40, "Training the model")
    if experiment.method:
        result["baseline"] = audit_cases(decided(task.baseline), experiment.limits)
        report(60, "Applying the mitigation")
    model = _mitigated(task, experiment.method)
    report(85, "Comparing groups on held-out rows")
    final = decided(model)
    sizes = {"train": len(task.train.frame), "validation": len(task.validation.frame), "test": len(test)}
    return result | {
        "audit": audit_cases(final, experiment.limits) | _examined(frame.iloc[test], final, experiment),
        "split": sizes | {"unused": len(frame) - sum(sizes.values())},
        "inputs": model.encoder.inputs,
        "notes": result["notes"] + list(model.notes) + _absent_groups(cases, held_out),
    }


def _absent_groups(cases: Cases, held_out: Cases) -> list[str]:
    return [
        f"“{label or 'Not recorded'}” in “{name}” has no held-out rows, so it was not judged."
        for name, groups in cases.attributes.items()
        for label, count in groups.counts().items()
        if count and not held_out.attributes[name].counts()[label]
    ]


def _findings(frame: pd.DataFrame, cases: Cases, experiment: Experiment) -> dict[str, Any]:
    """Facts about the data that FairBridge follows up. None where the data cannot tell."""
    differing: list[str] | None = None
    if (cases.outcome != UNKNOWN).any():
        outcomes = replace(cases, decision=None, score=None, raw_score=None, strata=None, classes=None)
        labels = audit_cases(outcomes, {"demographic_parity": BASE_RATES_DIFFER_FROM})["groupings"]
        differing = [
            each["by"][0]
            for each in labels
            if len(each["by"]) == 1 and each["checks"][0]["verdict"] == "fail"
        ]
    return {
        "base_rates_differ": differing,
        "proxies": features.proxies(frame, cases, experiment.inputs, experiment.roles.missing)
        if experiment.inputs
        else None,
        "scarce_groups": [
            {"attribute": name, "group": label, "n": count}
            for name, groups in cases.sizes().items()
            for label, count in groups.items()
            # Under this, the group has too few held-out rows to be judged.
            if count < MIN_GROUP / TEST_SHARE
        ],
    }
