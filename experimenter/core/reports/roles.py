"""Column roles in words."""

from collections.abc import Collection

from experimenter.core.observations.roles import ROLES, Roles, Takes
from experimenter.core.reports.audits import report_of
from experimenter.core.stats.results import AuditResult
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import quote, quoted, semicolons


def role_facts(roles: Roles, among: Collection[str] = ROLES.keys()) -> list[tuple[str, str]]:
    """The label of each role that was given, and what it was given."""
    return [
        (_(role.label), " · ".join([_given(roles, name), *_details(roles, name)]))
        for name, role in ROLES.items()
        if name in among and role.label and getattr(roles, name)
    ]


def what_is_favourable(audit: AuditResult, roles: Roles | None = None) -> str:
    """For a file that is read away from its page. Version 0.1.0 kept it only in the dataset's ``roles``."""
    if (measure := audit.measure) and measure.output == "ranking":
        return _("A “{column}” from 1 to {last} is favourable.").format(
            column=measure.column, last=measure.top_k
        )
    if measure and not audit.favourable:
        lower, higher = _("A lower “{column}” is favourable."), _("A higher “{column}” is favourable.")
        return (lower if measure.lower_is_favourable else higher).format(column=measure.column)
    if audit.favourable or roles is None:
        return report_of(audit).what_is_favourable
    named = [name for name in ("outcome", "decision", "score") if getattr(roles, name)]
    return " ".join(f"{quote(_given(roles, name))}, {', '.join(_details(roles, name))}." for name in named)


def _given(roles: Roles, name: str) -> str:
    given = getattr(roles, name)
    match ROLES[name].takes:
        case Takes.COLUMNS | Takes.LABELS:
            return ", ".join(map(str, given))
        case Takes.CONDITIONS:
            return semicolons(
                f"{column}: {quoted(labels, most=50, joiner='or')}" for column, labels in given.items()
            )
        case Takes.SOURCES:
            return semicolons(
                f"{group}: {column}" for sources in given.values() for group, column in sources.items()
            )
        case Takes.CHOICE:
            return _("Counted, but not compared")
        case Takes.RENAMES:
            return semicolons(
                f"{column}: {old} → {new}" for column, names in given.items() for old, new in names.items()
            )
    return str(given)


def _details(roles: Roles, name: str) -> list[str]:
    """How that role's column is read."""
    favourable = _("favourable: {values}")
    direction = _("lower is better") if roles.lower_is_favourable else _("higher is better")
    match name:
        case "outcome":
            return [favourable.format(values=_given(roles, "favourable"))]
        case "decision":
            return [
                favourable.format(values=_given(roles, "favourable_decision") or _given(roles, "favourable"))
            ]
        case "score" if roles.cutoff is not None:
            return [direction, _("cutoff: {cutoff}").format(cutoff=roles.cutoff)]
        case "score" | "value":
            return [direction]
        case "rank":
            return [_("selected: 1–{last}").format(last=roles.top_k)]
    return []
