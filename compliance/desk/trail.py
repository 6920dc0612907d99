"""A chain's events, filtered, in words, and exported."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date, datetime, time
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import FileResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from compliance import pdf
from compliance.desk import kinds, revisions, spreadsheets, verification
from fbd_engine import downloads, events, examples, keys
from fbd_engine.core import blocks, canonical, language
from fbd_engine.core.errors import Blocked
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import semicolons
from fbd_engine.events import Entry
from fbd_engine.models import AuditEvent, Project, User
from fbd_engine.progress import PHASE_NAMES
from fbd_engine.services import ledger

#: Stands for the product itself in the filter by person.
SYSTEM = "system"
MOST_IN_A_PDF = 1000


def people(chain: UUID) -> QuerySet[User]:
    acted = AuditEvent.objects.filter(chain=chain, actor=OuterRef("pk"))
    return User.objects.filter(Exists(acted)).order_by("name")


def moment(day: date, at: time) -> datetime:
    return datetime.combine(day, at, timezone.get_current_timezone())


def selected(chain: UUID, filters: Mapping[str, Any]) -> QuerySet[AuditEvent]:
    found = AuditEvent.objects.filter(chain=chain)
    if person := filters.get("person"):
        found = found.filter(actor=None if person == SYSTEM else person)
    if phase := filters.get("phase"):
        found = found.filter(Q(phase=phase) | Q(phase="", action__in=kinds.of_phase(phase)))
    if kind := filters.get("kind"):
        found = found.filter(action__in=kinds.of_kind(kind))
    if since := filters.get("since"):
        found = found.filter(time__gte=moment(since, time.min))
    if until := filters.get("until"):
        found = found.filter(time__lte=moment(until, time.max))
    return found


def first(found: QuerySet[AuditEvent], count: int) -> list[AuditEvent]:
    """Chosen from an index alone, so that only these are read with their text."""
    chosen = AuditEvent.objects.filter(pk__in=found.values("pk")[:count]).select_related("payload")
    return list(chosen if found.query.standard_ordering else chosen.reverse())


def entries(chain: UUID, rows: Iterable[AuditEvent]) -> list[Entry]:
    told = events.in_words(rows)
    revised = revisions.changes(chain, {each.seq for each in told})
    return [replace(each, changes=each.changes or revised.get(each.seq, [])) for each in told]


def export(project: Project | None, filters: Mapping[str, Any], kind: str, *, actor: User) -> FileResponse:
    """The selected events as ``csv`` or ``pdf``. With no project, those of the system chain."""
    chain = verification.chain_of(project)
    rows = selected(chain, filters).select_related("payload")
    if kind == "pdf" and (count := rows.count()) > MOST_IN_A_PDF:
        message = _(
            "A PDF holds at most {most:,} events, and these are {count:,}. Narrow the dates, or export CSV."
        )
        raise Blocked(message.format(most=MOST_IN_A_PDF, count=count))
    if kind == "pdf":
        data = _pdf(project, list(rows), filters)
    else:
        with language.english():
            data = _csv(chain, list(rows))
    if project:
        return downloads.made(project, data, actor=actor, name=f"{project.slug}-audit-trail.{kind}")
    name = f"installation-audit-trail.{kind}"
    with ledger.system_chain():
        ledger.append(chain, actor, "file.exported", chain, {"name": name, "sha256": canonical.sha256(data)})
    return downloads.attachment(data, name)


def _csv(chain: UUID, rows: list[AuditEvent]) -> bytes:
    def side(entry: Entry, name: str) -> str:
        return "\n".join(f"{each.label}: {getattr(each, name)}".removeprefix(": ") for each in entry.changes)

    columns = [
        "Event",
        "Time (UTC)",
        "Person",
        "Phase",
        "Kind",
        "Action",
        "What",
        "Reason",
        "Before",
        "After",
        "Hash",
    ]
    table = []
    for row, entry in zip(rows, entries(chain, rows), strict=True):
        kind, phase = kinds.sort(entry.action)
        table.append(
            [
                entry.seq,
                entry.time and f"{entry.time:%Y-%m-%d %H:%M:%S}",
                entry.actor,
                str(PHASE_NAMES.get(row.phase or phase, "")),  # type: ignore[call-overload]
                str(kinds.KINDS[kind]),
                *(
                    entry.action,
                    entry.sentence,
                    entry.reason,
                    side(entry, "before"),
                    side(entry, "after"),
                    entry.hash,
                ),
            ]
        )
    return spreadsheets.write(columns, table, "csv")


def _pdf(project: Project | None, rows: list[AuditEvent], filters: Mapping[str, Any]) -> bytes:
    def told(entry: Entry) -> str:
        lines = [
            f"{entry.actor} {entry.sentence}",
            entry.reason and _("Reason: {reason}").format(reason=entry.reason),
        ]
        lines += [
            _("{label}: was “{before}”, now “{after}”").format(
                label=each.label or _("Value"), before=each.before, after=each.after
            )
            for each in entry.changes
            if entry.action != "answer.changed"
        ]
        return "\n".join(filter(None, lines))

    status = verification.verify(project)
    length, head = ledger.tip(status.chain)
    problems = status.problems + status.file_problems
    facts = [
        (_("Exported"), f"{timezone.now():%Y-%m-%d %H:%M} UTC"),
        (_("Events shown"), _("{count:,} of {total:,}").format(count=len(rows), total=length)),
        (_("Filters"), _in_words(filters)),
        (
            _("Integrity"),
            _("DOES NOT VERIFY. {problem}").format(problem=problems[0])
            if problems
            else _("The whole trail verified on export."),
        ),
        (_("Digest of the last event"), head),
        (_("Signing key"), keys.fingerprint()),
    ]
    table = [
        (each.seq, f"{each.time:%Y-%m-%d %H:%M}" if each.time else "", told(each))
        for each in entries(status.chain, rows)
    ]
    parts = [
        blocks.facts(facts),
        blocks.text(_("This is a copy for reading. Only the bundle can be verified by an outsider.")),
        blocks.table([_("Event"), _("Time (UTC)"), _("What happened")], table),
    ]
    return pdf.render_blocks(
        _("Audit trail"),
        project.name if project else _("This installation"),
        [*examples.mark(project), *parts],
    )


def _in_words(filters: Mapping[str, Any]) -> str:
    person, phase, kind = (filters.get(name) for name in ("person", "phase", "kind"))
    chosen = {
        _("person: {value}"): person
        and ("Fair-by-Design" if person == SYSTEM else User.objects.get(pk=person)),
        _("phase: {value}"): phase and PHASE_NAMES[Phase(phase)],
        _("kind: {value}"): kind and kinds.KINDS[kind],
        _("from: {value}"): filters.get("since"),
        _("to: {value}"): filters.get("until"),
    }
    return semicolons(words.format(value=value) for words, value in chosen.items() if value) or _("None")
