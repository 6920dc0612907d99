"""Reads a system's replies to cases that were each put to it several times, with only the group changed."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from experimenter.core.observations import decisions
from experimenter.core.observations.groups import Observations, no_groups, note_percentages, observe_groups
from experimenter.core.observations.measurements import filled
from experimenter.core.observations.roles import ROLES, Roles
from experimenter.core.tables import values
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.text import quoted

#: Every case stands for itself in every group, so nothing is left for these to add.
_NO_USE = ("given", "count", "weight", "probability", "id", "unknown")


@dataclass(frozen=True, kw_only=True)
class Replies(Observations):
    roles: Roles
    #: The code of each row's case.
    case: np.ndarray
    #: A refusal is no favourable reply, and is never left out.
    is_favourable: np.ndarray
    is_refusal: np.ndarray
    #: The number that was replied, if one was asked for. NaN for a refusal.
    score: np.ndarray | None

    def __len__(self) -> int:
        return len(self.case)


def read_replies(frame: pd.DataFrame, roles: Roles) -> Replies:
    _check(roles)
    who = observe_groups(frame, roles)
    for name, groups in who.attributes.items():
        if np.count_nonzero(who.people_in(name)[:-1]) < 2:
            raise no_groups(name, roles)
        if (groups.codes == len(groups.known)).any():
            filled(frame[name], roles)
    if roles.reference:
        who.warnings.append(message("audit.unused_for_pairs", settings=["reference"]))
    score = None
    if roles.score:
        score = values.numbers(frame[roles.score], roles.missing)
        note_percentages(frame[roles.score], [] if roles.cutoff is None else [roles.cutoff], who.warnings)
    if score is None or roles.decision:
        decided = _decided(frame, roles, who.warnings)
        is_favourable, is_refusal = decided == decisions.FAVOURABLE, decided == decisions.UNKNOWN
    else:
        is_refusal = np.isnan(score)
        is_favourable = ((score >= roles.cutoff) != roles.lower_is_favourable) & ~is_refusal
    return Replies(
        attributes=who.attributes,
        warnings=who.warnings,
        output="reply",
        roles=roles,
        case=filled(frame[roles.pair], roles).codes.astype(np.intp),
        is_favourable=is_favourable,
        is_refusal=is_refusal,
        score=score,
    )


def _decided(frame: pd.DataFrame, roles: Roles, warnings: list[Message]) -> np.ndarray:
    name, wanted = str(roles.decision), roles.favourable_decision or roles.favourable
    labels = values.coded(frame[name], roles.missing, roles.rename.get(name))
    if wanted and not labels.known:
        return np.full(len(frame), decisions.UNKNOWN)
    # A model that never says yes is a finding, and no mistake in the roles.
    also = [*wanted, *labels.known] if len(labels.known) == 1 else []
    return decisions.binary(labels, name, wanted, warnings, field="favourable_decision", also=also)


def _check(roles: Roles) -> None:
    if not roles.sensitive:
        raise InputError(_("Choose at least one sensitive column."))
    unused = [
        name
        for name, role in ROLES.items()
        if getattr(roles, name) and (name in _NO_USE or (role.outputs and "reply" not in role.outputs))
    ]
    if unused:
        raise InputError(
            _("{names} cannot be used with decisions in pairs. Leave it out, or leave out the pairs.").format(
                names=quoted(unused)
            ),
            field="pair",
        )
    if roles.cutoff is not None and not (roles.score and math.isfinite(roles.cutoff)):
        raise InputError(_("The cutoff must be a number, and needs a score column."), field="cutoff")
    if not roles.decision and roles.cutoff is None:
        raise InputError(
            _("Give the cutoff at which the score becomes a favourable decision."), field="cutoff"
        )
