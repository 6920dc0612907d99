"""Before and after values, found by comparing a record with the revision that it replaced."""

from collections.abc import Callable, Collection
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from compliance.desk.names import of_field
from compliance.models import Statement
from experimenter.models import Nomination
from experimenter.monitoring.history import corrections_of
from experimenter.monitoring.models import Assessment, IncidentCorrection, MonitoringPlan
from fairbridge.core.wording import shown
from fairbridge.models import Diagram, Plan, Risk, Stakeholder, TaskUpdate
from fbd_engine.core.text import semicolons
from fbd_engine.events import Difference, differences
from fbd_engine.models import Decision, Record

Describe = Callable[[Any], dict[str, str]]


def _fields(*names: str) -> Describe:
    def describe(record: Any) -> dict[str, str]:
        return {of_field(record, name): _shown(record, name) for name in names}

    return describe


def _shown(record: Record, name: str) -> str:
    value = getattr(record, f"get_{name}_display", lambda: getattr(record, name))()
    if value is None:
        return ""
    return (_("yes") if value else _("no")) if isinstance(value, bool) else str(value)


def _plan(plan: Plan) -> dict[str, str]:
    metrics = {
        each["label"]: _("reported only") if each["limit"] is None else f"{each['limit']:g}"
        for each in plan.metrics
    }
    if plan.unjustified_limit:
        metrics[_("Direct and unjustified parts")] = f"{plan.unjustified_limit:g}"
    return metrics | {
        _("Primary metric"): plan.metrics[0]["label"],
        _("Tested by"): ", ".join(map(shown, plan.tested_grounds.values())),
    }


def _diagram(diagram: Diagram) -> dict[str, str]:
    described = {}
    for column, place in diagram.inputs.items():
        for group, is_path in place["affected_by"].items():
            label = _("“{column}”, as to “{group}”").format(column=column, group=group)
            described[label] = _("a path") if is_path else _("background")
        label = _("Why “{column}” is justified").format(column=column)
        described[label] = place["reason"] if place["justified"] else ""
    return described


def _assessment(assessment: Assessment) -> dict[str, str]:
    return {_("Serious harm"): semicolons(assessment.harm_labels) or _("None")} | _fields("widespread")(
        assessment
    )


#: Each kind of record, the field that its revisions share (if there can be several lines), and its values.
_REVISED: list[tuple[type[Record], str | None, Describe]] = [
    (Risk, "key", _fields(*(name for name in Risk.FIELDS if name != "suggestion"))),
    (Stakeholder, "key", _fields(*Stakeholder.FIELDS)),
    (Plan, None, _plan),
    (Diagram, None, _diagram),
    (TaskUpdate, "key", _fields("status", "owner", "day", "note")),
    (Nomination, None, lambda each: {_("Run"): _("None") if each.withdrawn_as else str(each.run.number)}),
    (Statement, "key", _fields("text", "applies")),
    (MonitoringPlan, None, _fields("every", "review_months", "quiet_days", "owner", "response")),
    (Assessment, "incident_id", _assessment),
    (Decision, "reevaluation_id", _fields("outcome")),
]


def changes(chain: UUID, seqs: Collection[int]) -> dict[int, list[Difference]]:
    """What each of these events changed. It takes one query for each kind of record."""
    found: dict[int, list[Difference]] = {}
    first, last = min(seqs, default=0), max(seqs, default=0)
    for model, shared, describe in _REVISED:
        rows: QuerySet[Any] = model._default_manager.filter(cycle__project=chain, seq__lte=last)
        if shared:
            rows = rows.filter(**{f"{shared}__in": rows.filter(seq__gte=first).values(shared)})
        latest: dict[object, Record] = {}
        for record in rows.select_related("run") if model is Nomination else rows:
            line = (shared and getattr(record, shared), getattr(record, "subject", None))
            if record.seq in seqs and line in latest:
                found.setdefault(record.seq, []).extend(_compare(describe, latest[line], record))
            latest[line] = record
    for correction in IncidentCorrection.objects.filter(cycle__project=chain, seq__in=seqs):
        found[correction.seq] = dict(corrections_of(correction.incident))[correction]
    return found


def _compare(describe: Describe, before: Record, after: Record) -> list[Difference]:
    try:
        return differences(describe(before), describe(after))
    except (AttributeError, LookupError, TypeError, ValueError):
        # A tampered record must not take down the page that reports the tampering.
        return []
