"""A comparison from a bare table: the inputs are picked, and the recommended model is tested."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from experimenter.core import features, values, verdicts
from experimenter.core.cases import prepare, prepare_groups
from experimenter.core.experiments import absent_groups
from experimenter.core.learning import catalogue, comparison, sandbox
from experimenter.core.learning.catalogue import LEARNERS, UNMITIGATED
from experimenter.core.learning.explaining import explain
from experimenter.core.learning.models import Model
from experimenter.core.learning.studies import Experiment, Study, people, split_of
from experimenter.core.learning.tasks import Rows
from fbd_engine.core.errors import InputError
from fbd_engine.core.text import quoted


def with_inputs(
    frame: pd.DataFrame, experiment: Experiment, include: Sequence[str], exclude: Sequence[str], share: float
) -> tuple[Experiment, list[str]]:
    """Unless the inputs are named, every column that raises no doubt outside the test rows. Also warnings."""
    roles, named = experiment.roles, [*experiment.inputs, *include]
    values.require_columns(list(frame.columns), [*named, *exclude])
    if taken := [name for name in named if name in (roles.outcome, roles.count)]:
        raise InputError(f"{quoted(taken)} has another role, so it cannot be an input.")
    if experiment.learner not in LEARNERS:
        if named or exclude:
            raise InputError("Your own model has its own inputs. Name a learner to choose others.")
        return experiment, []
    rows = people(frame, roles)
    seen = rows.take(split_of(rows, experiment, share).train)
    doubts = features.doubts(seen.frame, roles, seen.cases.outcome)
    offered = experiment.inputs or [name for name, doubt in doubts.items() if not doubt]
    inputs = [
        name
        for name in dict.fromkeys([*offered, *include])
        if name not in (*exclude, experiment.split_column)
    ]
    doubts |= dict.fromkeys(roles.sensitive, "is a sensitive column")
    warnings = [
        f"The input “{name}” was chosen despite a doubt: {doubt}."
        if name in inputs
        else f"“{name}” is left out of the inputs: {doubt}."
        for name, doubt in doubts.items()
        if doubt and (name in inputs or not (experiment.inputs or name in (*roles.sensitive, *exclude)))
    ]
    return replace(experiment, inputs=inputs), warnings


def choose(
    study: Study,
    methods: Sequence[str],
    policy: comparison.Policy,
    test: pd.DataFrame | None,
    report: Callable[[int, str], None],
) -> tuple[dict[str, Any], dict[str, Model]]:
    experiment = study.experiment
    with sandbox.session():
        if test is not None:
            _require_decidable(study, test)
        names = methods or catalogue.usual_methods(experiment.limits)
        result, models = comparison.compare(study, names, policy, report)
        if result["recommended"] is None:
            failed = verdicts.worst([result["candidates"][0]["verdict"], "inconclusive"])
            return result | {"test": None, "explanation": None, "verdict": failed}, models
        model = models[result["recommended"]]
        report(95, "Testing the recommended model")
        try:
            rows = study.test if test is None else _rows(study, test)
            audit = study.audit(rows, model.predict(rows.frame))
            result["warnings"] += (
                absent_groups(study.real.cases, rows.cases) if test is None else model.cautions(test)
            )
        except InputError as error:
            audit = {"verdict": "not_computable", "reason": str(error)}
        explained = explain(model, study.validation, experiment.primary, experiment.seed)
    rows_used = result["rows"] | ({} if test is None else {"test": len(test)})
    return result | {
        "rows": rows_used,
        "test": audit,
        "explanation": explained,
        "verdict": audit["verdict"],
    }, models


def _require_decidable(study: Study, test: pd.DataFrame) -> None:
    """Said before the long work, and not after it."""
    try:
        if not len(test):
            raise InputError("It has no rows.")
        study.fit(catalogue.chain(UNMITIGATED)).predict(test)
    except InputError as error:
        raise InputError(f"The test table cannot be scored. {error}") from None


def _rows(study: Study, test: pd.DataFrame) -> Rows:
    """A test table may lack outcomes, and then only selection rates can be judged."""
    roles = study.experiment.roles
    own = study.experiment.learner == "scores"
    roles = replace(
        roles,
        outcome=roles.outcome
        if roles.outcome in test and values.coded(test[roles.outcome], roles.missing).known
        else None,
        decision=None,
        score=roles.score if own else None,
        cutoff=roles.cutoff if own else None,
        count=roles.count if roles.count in test else None,
        reference={},
    )
    present = {
        name: set(map(values.same, values.coded(test[name]).known)) for name in roles.columns if name in test
    }
    rename = {
        name: {old: new for old, new in each.items() if values.same(old) in present[name]}
        for name, each in roles.rename.items()
        if name in present
    }
    roles = replace(roles, rename=rename)
    return Rows(test, (prepare if roles.outcome or own else prepare_groups)(test, roles))
