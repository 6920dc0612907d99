"""How the public functions take ``model=``, and the keywords that go with it."""

import math
import os
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from experimenter.core.analyses.model_audits import ModelAudit, audit_model
from experimenter.core.models import fitted, loading, sandbox
from experimenter.core.models.formats import xgboost
from experimenter.core.models.opening import open_model
from experimenter.core.models.own import OwnModel
from experimenter.core.observations.roles import Roles, as_list
from experimenter.core.observations.shaping import Shaped
from experimenter.core.outputs import Limits
from experimenter.core.reports.experiments import explanation_section
from experimenter.core.reports.words import Words
from experimenter.core.tables import values
from fbd_engine.core import blocks, model_files
from fbd_engine.core.blocks import Block
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import english
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message, verbatim

SECOND_CLASS = "training.second_class"

Given = Mapping[str, Any] | None


def saved_here(source: object) -> fitted.Model | None:
    """The model, if a run or `mitigate` made it."""
    if not isinstance(source, str | os.PathLike) or not os.path.isfile(source):
        return source if isinstance(source, fitted.Model) else None
    try:
        with open(source, "rb") as file:
            start = file.read(200)
            is_ours = start.lstrip().startswith(b"{") and not xgboost.recognises(start)
            return loading.loads(start + file.read()) if is_ours else None
    except OSError as error:
        raise InputError(
            _("Cannot read {source}: {cause}.").format(source=source, cause=error.strerror)
        ) from error


def _require_settled(favourable_class: object, details: Given, cutoff: float | None, more: object) -> None:
    if as_list(favourable_class) or details or cutoff is not None or more:
        raise InputError(
            _(
                "A model that was saved here already says how it reads and decides. Give it no class, "
                "details, cutoff or recorded scores."
            )
        )


def ready(source: object, table: Shaped, favourable_class: Sequence[object], details: Given) -> fitted.Model:
    """Any model, to be tested on that table."""
    roles = table.roles
    if model := saved_here(source):
        _require_settled(favourable_class, details, roles.cutoff, roles.score or roles.value)
        return model
    return fitted.Model.around(to_test(source, table.frame, roles, favourable_class, details), roles.missing)


def audited(
    source: object,
    table: Shaped,
    favourable_class: Sequence[object],
    details: Given,
    limits: Limits,
    how: Mapping[str, Any],
) -> ModelAudit:
    with sandbox.session():
        model = ready(source, table, favourable_class, details)
        return audit_model(table, model, limits, digest=_digest(source, model), **how)


def _digest(source: Any, model: fitted.Model) -> str | None:
    if isinstance(source, str | os.PathLike) and os.path.isfile(source):
        return model_files.digest(source)
    return model.scorers[0].digest if isinstance(model.scorers[0], OwnModel) else None


def sections(audit: ModelAudit, words: Words) -> list[Block]:
    model, checked = audit.model, ""
    if model.checked_against:
        checked = _("It gives those in “{column}” again.").format(column=model.checked_against)
    facts = [
        (_("Kind"), model.kind),
        (_("SHA-256"), model.digest or ""),
        (_("Inputs"), ", ".join(model.inputs)),
        (_("Recorded scores"), checked),
    ]
    told = [blocks.section(_("The model"), [blocks.facts(facts)])]
    if audit.explanation:
        told.append(
            explanation_section(_("What drives the model"), audit.explanation, words, scores_only=False)
        )
    return told


def to_test(
    source: object, frame: pd.DataFrame, roles: Roles, favourable_class: Sequence[object], details: Given
) -> OwnModel:
    """A model that fits the table, and gives the scores or values that the table records."""
    cutoff, lower = roles.cutoff, roles.lower_is_favourable
    withheld = [name for name in roles.columns if name not in (*roles.sensitive, *roles.given)]
    own = open_model(source, details=details, table=frame, missing=roles.missing, withheld=withheld)
    if own.output == "score":
        if lower and not roles.score:
            raise InputError(
                _("A model's score is that of its favourable class. Name the class, and no direction.")
            )
        # A function's score is the favourable outcome's, unless the caller says otherwise.
        if as_list(favourable_class) or not own.favourable:
            own = own.favouring(as_list(favourable_class) or roles.favourable)
        if cutoff is not None:
            own = own.deciding_at(math.nextafter(1 - cutoff, 1) if lower else cutoff)
    for outcome in (roles.outcome, roles.actual):
        if outcome in own.columns:
            raise InputError(
                _("The model reads the outcome, “{outcome}”, so it cannot be tested against it.").format(
                    outcome=outcome
                )
            )
    own.require_fitting(frame, roles.missing)
    if recorded := roles.score or roles.value:
        own.require_agreement(frame, roles.missing, recorded, of_other_class=lower)
    return own


def to_use(
    source: object,
    frame: pd.DataFrame,
    *,
    favourable_class: Sequence[object] = (),
    details: Given = None,
    cutoff: float | None = None,
    missing: Sequence[str] = (),
    recorded: str | None = None,
    withheld: Sequence[str] = (),
) -> tuple[fitted.Model, list[Message]]:
    """Any model, ready to score rows that have no outcome, and what the caller should know of it."""
    if saved := saved_here(source):
        _require_settled(favourable_class, details, cutoff, recorded or missing)
        return saved, []
    own = open_model(
        source,
        as_list(favourable_class) or None,
        details=details,
        cutoff=cutoff,
        table=frame,
        missing=missing,
        withheld=[recorded, *withheld],
    )
    notes = []
    if len(own.classes) == 2 and not own.favourable:
        own = own.favouring(own.classes[1:])
        notes.append(message(SECOND_CLASS, name=own.classes[1]))
    if recorded:
        own.require_agreement(frame, missing, recorded)
    else:
        values.require_columns(list(frame.columns), own.columns)
    try:
        with english():
            own.require_fitting(frame, missing)
    except InputError as doubt:
        # The rows may really be unusual, and the model would score them so in service.
        notes.append(verbatim(str(doubt)))
    return fitted.Model.around(own, missing), notes
