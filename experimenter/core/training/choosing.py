"""A comparison from a bare table: the inputs are picked, and the recommended model is tested."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from experimenter.core.models import sandbox
from experimenter.core.models.fitted import Model
from experimenter.core.observations import features
from experimenter.core.stats.results import AuditResult
from experimenter.core.tables import values
from experimenter.core.training import catalogue, comparison, testing
from experimenter.core.training.catalogue import LEARNERS
from experimenter.core.training.design import Experiment
from experimenter.core.training.recommending import Policy
from experimenter.core.training.results import Recommendation
from experimenter.core.training.studies import Progress, Study, people, split_of, study_class
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.text import quoted


def with_inputs(
    frame: pd.DataFrame, experiment: Experiment, include: Sequence[str], exclude: Sequence[str], share: float
) -> tuple[Experiment, list[Message]]:
    """Unless the inputs are named, every column that raises no doubt outside the test rows. Also warnings."""
    roles, named = experiment.roles, [*experiment.inputs, *include]
    values.require_columns(list(frame.columns), [*named, *exclude])
    if taken := [name for name in named if name in (roles.outcome, roles.actual, roles.count, roles.id)]:
        raise InputError(_("{names} has another role, so it cannot be an input.").format(names=quoted(taken)))
    study_class(roles).checked(experiment)
    if not catalogue.learners_for(roles.output):
        return experiment, []
    # A column of scores has no inputs of its own, so these are what a correction of it may read.
    if experiment.learner not in (*LEARNERS, "scores"):
        if named or exclude:
            raise InputError(_("Your own model has its own inputs. Name a learner to choose others."))
        return experiment, []
    rows = people(frame, roles)
    split = split_of(rows, experiment, share)
    seen = rows.take(np.setdiff1d(split.train, split.again))
    # These rows are people already, so leaks show in them as in any other table.
    uncounted = seen.frame.drop(columns=[roles.count] if roles.count else [])
    doubts = features.doubts(uncounted, replace(roles, count=None), seen.cases.outcome)
    ids = rows.cases.repeats.column if rows.cases.repeats else None
    if ids in doubts and ids != experiment.split_column:
        doubts[str(ids)] = message("training.identifier")
    offered = experiment.inputs or [name for name, doubt in doubts.items() if not doubt]
    inputs = [
        name
        for name in dict.fromkeys([*offered, *include])
        if name not in (*exclude, experiment.split_column, ids)
    ]
    doubts |= dict.fromkeys(roles.sensitive, message("table.is_sensitive"))
    warnings = []
    for name, doubt in doubts.items():
        if doubt and name in inputs:
            warnings.append(message("table.doubtful_input", column=name, doubt=doubt))
        elif doubt and (name in named or not experiment.inputs) and name not in (*roles.sensitive, *exclude):
            warnings.append(message("training.input_left_out", column=name, doubt=doubt))
    if experiment.learner == "scores" and not named:
        # The correction's own note names what it reads.
        warnings = []
    return replace(experiment, inputs=inputs), warnings


def choose(
    study: Study, methods: Sequence[str], policy: Policy, test: pd.DataFrame | None, progress: Progress
) -> tuple[Recommendation, dict[str, Model]]:
    experiment = study.experiment
    with sandbox.session():
        if test is not None:
            testing.require_decidable(study, test)
        names = methods or catalogue.usual_methods(experiment.limits, output=experiment.roles.output)
        names = catalogue.with_rivals(names, experiment.roles.output)
        board, models = comparison.compare(study, names, policy, progress)
        if board.recommended is None:
            verdict = board.validation_verdict
            return Recommendation(**dict(board), test=None, explanation=None, verdict=verdict), models
        model = models[board.recommended]
        progress(95, _("Testing the recommended model"))
        audit, warnings = testing.tested(study, model, test)
        judged = audit if isinstance(audit, AuditResult) else None
        explanation = study.explain(model, judged)
    fields = dict(board)
    if judged:
        fields["doubts"] = judged.doubts
    fields["warnings"] = board.warnings + [warning for warning in warnings if warning not in board.warnings]
    if test is not None:
        fields["rows"] = board.rows.model_copy(update={"test": len(test)})
    return Recommendation(**fields, test=audit, explanation=explanation, verdict=audit.verdict), models
