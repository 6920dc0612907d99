"""An audit outside any plan: every metric that the table allows, and on request a search for subgroups."""

from collections.abc import Sequence

from experimenter.core.analyses import subgroups
from experimenter.core.observations import features
from experimenter.core.observations.decisions import Decisions
from experimenter.core.observations.shaping import Shaped
from experimenter.core.observations.weights import refuse_unless_recorded
from experimenter.core.outputs import Limits, disclosed, evaluate, observe
from experimenter.core.stats.results import AuditResult
from experimenter.core.tables import values
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _


def audit_table(
    shaped: Shaped,
    limits: Limits,
    *,
    min_group: int,
    search: bool = False,
    inputs: Sequence[str] = (),
    seed: int = 0,
) -> AuditResult:
    """Naming ``inputs`` asks for the search too."""
    frame, roles = shaped.frame, shaped.roles
    rows = observe(frame, roles)
    if roles.value and values.holds_percentages(frame[roles.value]):
        _require_shares(roles.value, limits)
    audit = disclosed(evaluate(rows, limits, min_group=min_group, every_metric=True), shaped)
    if not (search or inputs):
        return audit
    if not isinstance(rows, Decisions):
        raise InputError(_("The search for subgroups works on decisions, not on a value or a rank."))
    refuse_unless_recorded(roles, "subgroups")
    inputs = inputs or [
        name for name, doubt in features.doubts(frame, roles, rows.outcome).items() if not doubt
    ]
    values.require_columns(list(frame.columns), inputs)
    return subgroups.examined(audit, frame, rows, inputs, roles.missing, seed)


def _require_shares(name: str, limits: Limits) -> None:
    """A limit of 5, meant as points, would pass any gap between shares."""
    if (limit := limits.get("mean_difference") or 0) >= 1:
        raise InputError(
            _(
                "“{name}” holds percentages, which are read as shares of 1. Write a limit of {limit:g} "
                "points as {share:g}."
            ).format(name=name, limit=limit, share=limit / 100),
            field="limit",
        )
