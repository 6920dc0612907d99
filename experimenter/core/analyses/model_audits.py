"""An audit, outside any plan, of what a model makes of every row."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from experimenter.core.analyses.audits import audit_table
from experimenter.core.models.fitted import Model
from experimenter.core.models.own import OwnModel
from experimenter.core.observations import features
from experimenter.core.observations.decisions import UNKNOWN, prepare
from experimenter.core.observations.roles import Roles
from experimenter.core.observations.shaping import Shaped
from experimenter.core.outputs import Limits
from experimenter.core.stats.results import AuditResult
from experimenter.core.training import doubting, explaining, explaining_numbers
from experimenter.core.training.results import Explanation
from experimenter.core.training.studies import people
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.stored import Stored

_SCORE, _DECISION, _VALUE = "the model's score", "the model's decision", "the model's number"


class AuditedModel(Stored):
    #: Its format or protocol.
    kind: str
    digest: str | None
    inputs: list[str]
    #: The column of recorded scores that it gave again.
    checked_against: str | None


class ModelAudit(AuditResult):
    model: AuditedModel
    #: None for rows with weights or probable groups, and for numbers with counts.
    explanation: Explanation | None


def audit_model(
    shaped: Shaped, model: Model, limits: Limits, *, digest: str | None, seed: int, **how: Any
) -> ModelAudit:
    """``how`` is as for `audit_table`."""
    frame, roles = with_answers(shaped.frame, shaped.roles, model)
    if how["search"] and not how["inputs"]:
        how["inputs"] = _searchable(frame, roles, shaped.roles)
    audit = audit_table(replace(shaped, frame=frame, roles=roles), limits, seed=seed, **how)
    audit = doubting.with_doubts(audit, doubting.about_swapped_classes(audit))
    explanation = None
    if not (roles.weight or roles.probability or (roles.count and roles.value)):
        explain = explaining_numbers.explain if roles.value else explaining.explain
        primary = next(iter(limits), "mean_difference" if roles.value else "demographic_parity")
        explanation = explain(model, people(frame, roles), primary, seed, audit)
        explanation = explanation.model_copy(update={"of_audited_rows": True})
    own = model.scorers[0] if isinstance(model.scorers[0], OwnModel) else None
    audited = AuditedModel(
        kind=own.name if own else "Fair-by-Design",
        digest=digest,
        inputs=model.columns,
        checked_against=shaped.roles.score or shaped.roles.value,
    )
    cautioned = audit.model_copy(update={"warnings": [*audit.warnings, *model.cautions(frame)]})
    return ModelAudit(**dict(cautioned), model=audited, explanation=explanation)


def with_answers(frame: pd.DataFrame, roles: Roles, model: Model) -> tuple[pd.DataFrame, Roles]:
    """The table and its roles, as if it had recorded what the model says."""
    if model.output == "ranking":
        raise InputError(_("This model re-ranks lists. Apply it with “fbd score”, and audit the new places."))
    if roles.decision or roles.rank:
        raise InputError(
            _("The model's own answers are audited. Leave out the recorded decisions, or the model.")
        )
    if model.output != "decision" and (roles.outcome or roles.score or roles.cutoff is not None):
        raise InputError(
            _("The model gives a number. Name what really happened as “actual”, and give no cutoff.")
        )
    decided = model.predict(frame)
    if model.output != "decision":
        return frame.assign(**{_VALUE: decided.scores}), replace(roles, value=_VALUE)
    if roles.output != "decision":
        raise InputError(_("The model gives classes, and no number. Name what really happened as “outcome”."))
    if model.gives_scores:
        frame = frame.assign(**{_SCORE: decided.scores})
        roles = replace(roles, score=_SCORE, cutoff=model.rule.cutoffs[0], lower_is_favourable=False)
        scored = decided.decisions != UNKNOWN
        if np.array_equal(decided.scores[scored] >= roles.cutoff, decided.decisions[scored]):
            return frame, roles
    # A mitigated model's decisions do not follow from one cutoff.
    frame = frame.assign(**{_DECISION: np.array(["unfavourable", "favourable", ""])[decided.decisions]})
    return frame, replace(roles, decision=_DECISION, favourable_decision=["favourable"], cutoff=None)


def _searchable(frame: pd.DataFrame, roles: Roles, given: Roles) -> list[str]:
    """Recorded scores have lost their role to the model's own, but are still no input."""
    if roles.output != "decision":
        return []
    doubts = features.doubts(frame, roles, prepare(frame, roles).outcome)
    return [name for name, doubt in doubts.items() if not doubt and name != given.score]
