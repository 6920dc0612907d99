"""Reads the stored trails, and checks the database and the file store against them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db import transaction
from django.utils.module_loading import import_string

from fbd_engine import files, keys, selectors, wiring
from fbd_engine.core import canonical, chain
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop
from fbd_engine.models import (
    AuditEvent,
    AuditPayload,
    Checkpoint,
    FileRecord,
    Installation,
    Project,
    Purge,
    Record,
    User,
)

#: The actions that `replay` reads.
STATE_ACTIONS = (
    *("project.created", "project.renamed", "project.archived", "project.restored"),
    *("project.single_person_on", "project.single_person_off"),
    *("member.set", "member.handed_over", "member.removed", "cycle.opened", "cycle.closed"),
)


@dataclass
class State:
    """The few things about a project that are edited in place rather than kept as records."""

    slug: str = ""
    name: str = ""
    description: str = ""
    single_person: bool = False
    archived: bool = False
    #: By id: each member's role, and each cycle's number and whether it is open.
    team: dict[str, str] = field(default_factory=dict)
    cycles: dict[str, tuple[int, bool]] = field(default_factory=dict)
    example: str = ""

    def parts(self) -> dict[str, object]:
        """Each by what is said if it differs."""
        return {
            gettext_noop("The database differs from the audit trail in the project's name."): (
                self.slug,
                self.name,
                self.description,
            ),
            gettext_noop(
                "The database differs from the audit trail in the project's single-person mode."
            ): self.single_person,
            gettext_noop(
                "The database differs from the audit trail in the project's archiving."
            ): self.archived,
            gettext_noop("The database differs from the audit trail in the project's team."): self.team,
            gettext_noop("The database differs from the audit trail in the project's cycles."): self.cycles,
            gettext_noop(
                "The database differs from the audit trail in the project's mark as an example."
            ): self.example,
        }


def record_models() -> list[type[Record]]:
    return [model for model in apps.get_models() if issubclass(model, Record)]


def records_of(project: Project, kind: type = Record) -> list[Any]:
    kinds = [model for model in record_models() if issubclass(model, kind)]
    stored = [record for model in kinds for record in selectors.in_every_cycle(project, model)]
    return sorted(stored, key=lambda record: (record.seq, str(record.pk)))


def read_trail(chain_id: UUID, records: list[Record]) -> chain.Trail:
    payloads = AuditPayload.objects.filter(event__chain=chain_id).values_list("event__seq", "text")
    events = AuditEvent.objects.filter(chain=chain_id).values_list("text", flat=True)
    return chain.Trail(
        chain=str(chain_id),
        events=[as_object(text) for text in events],
        payloads={seq: as_object(text) for seq, text in payloads},
        records=[record.sealed() for record in records],
        checkpoints=[as_object(row.text) for row in Checkpoint.objects.filter(chain=chain_id)],
    )


def as_object(text: str) -> Any:
    """Empty if the text is damaged, which the checks then report."""
    try:
        value = canonical.loads(text)
        canonical.dumps(value)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def check_installation(public_keys: list[str]) -> tuple[dict[str, chain.Trail], list[str]]:
    """Each project's trail by its slug, and every problem."""
    trails, problems = {}, check_system(public_keys)
    for project in Project.objects.order_by("slug"):
        trails[project.slug], found = check_project(project, public_keys=public_keys)
        problems += [f"{project.slug}: {problem}" for problem in found]
    return trails, problems


def check_project(
    project: Project, *, public_keys: list[str] | None = None, with_files: bool = True
) -> tuple[chain.Trail, list[str]]:
    try:
        return _check_project(project, public_keys, with_files)
    except InputError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        problem = _("A row holds something that the product never writes ({kind}: {problem}).").format(
            kind=type(error).__name__, problem=error
        )
        return chain.Trail(str(project.pk), [], {}, [], []), [problem]


def _check_project(
    project: Project, public_keys: list[str] | None, with_files: bool
) -> tuple[chain.Trail, list[str]]:
    trusted = keys.public_keys() if public_keys is None else public_keys
    # One transaction, so that a write in the meantime is not mistaken for tampering.
    with transaction.atomic():
        project = Project.objects.select_for_update(no_key=True).get(pk=project.pk)
        records = records_of(project)
        trail, rows = read_trail(project.pk, records), list(AuditEvent.objects.filter(chain=project.pk))
        state = _state_of(project)
        in_totals = list(import_string(wiring.TOTALS_CHECK)(project, records, trail, trusted))
    problems = _problems(trail, rows, trusted)
    if not problems:
        stored, replayed = state.parts(), replay(_steps(trail)).parts()
        problems += [_(fault) for fault in stored if stored[fault] != replayed[fault]]
        problems += in_totals
    if with_files:
        problems += _damaged_files(records)
    if with_files and not problems:
        problems += import_string(wiring.TOTALS_RECOUNT)(project)
    return trail, problems


def check_system(public_keys: list[str]) -> list[str]:
    """Checks the chain of account events, and that every project it lists still exists."""
    with transaction.atomic():
        installation = Installation.objects.select_for_update(no_key=True).first()
        present = {str(pk) for pk in Project.objects.values_list("pk", flat=True)}
        if installation is None:
            return ["The system chain is missing."] if present else []
        trail = read_trail(installation.chain, [])
        if not (trail.events or trail.checkpoints or present or User.objects.exists()):
            return []
        rows = list(AuditEvent.objects.filter(chain=installation.chain))
    if problems := _problems(trail, rows, public_keys):
        return [_("System chain: {problem}").format(problem=problem) for problem in problems]
    created = {}
    for event, payload in _steps(trail):
        if event["action"] == "project.created":
            created[event["subject"]] = payload["data"]["slug"]
        # Unsigned, the event could have been appended by whoever removed the project.
        elif event["action"] == "project.deleted" and event["seq"] in trail.signed_lengths:
            created.pop(event["subject"], None)
    vanished, unknown = (
        _("The project {slug} has vanished."),
        _("The system chain has no record of project {id}."),
    )
    problems = [vanished.format(slug=slug) for pk, slug in created.items() if pk not in present]
    return problems + [unknown.format(id=pk) for pk in sorted(present - created.keys())]


def check_rows(rows: Iterable[AuditEvent]) -> list[str]:
    """What can be checked of a few events without reading the rest of their chain."""
    problems = []
    for row in rows:
        event, text = as_object(row.text), row.payload.text if hasattr(row, "payload") else ""
        if canonical.digest("event", event) != row.hash:
            problems.append(
                _("Event {number} was changed: it does not match its stored hash.").format(number=row.seq)
            )
        elif canonical.digest("payload", as_object(text)) != event.get("commitment") and not _erased(
            row, text
        ):
            problems.append(_("The details of event {number} were changed.").format(number=row.seq))
    return problems


def _erased(row: AuditEvent, text: str) -> bool:
    listed = f'"{row.seq}":"{canonical.digest("payload", as_object(text))}"'
    erasures = AuditEvent.objects.filter(chain=row.chain, action=chain.ERASURE)
    return erasures.filter(payload__text__contains=listed).exists()


def _problems(trail: chain.Trail, rows: list[AuditEvent], public_keys: list[str]) -> list[str]:
    stored = list(zip(rows, trail.events, trail.hashes, strict=True))
    # The newest event has no successor to vouch for it, only the hash stored beside it.
    problems = [
        _("Event {number} was changed: it does not match its stored hash.").format(number=row.seq)
        for row, _event, digest in stored
        if digest != row.hash
    ]
    return problems + chain.problems(trail, public_keys) or [
        _("Event {number} is filed under another time, person, action or phase than its own.").format(
            number=row.seq
        )
        for row, event, _digest in stored
        if not row.is_filed_as(event, trail.payloads[event["seq"]]["data"])
    ]


def check_files(project: Project) -> list[str]:
    damaged = list(_damaged_files(records_of(project, FileRecord) + records_of(project, Purge)))
    if damaged or check_project(project, with_files=False)[1]:
        return damaged
    return list(import_string(wiring.TOTALS_RECOUNT)(project))


def _damaged_files(records: list[Record]) -> Iterator[str]:
    purged = {each.file_sha256: each.seq for each in records if isinstance(each, Purge)}
    # Records with the same bytes share one file, so the newest decides whether it should be there.
    for record in {each.sha256: each for each in records if isinstance(each, FileRecord)}.values():
        if purged.get(record.sha256, 0) < record.seq:
            if not files.is_intact(record):
                yield _("The stored file {name} is missing or was changed.").format(name=record.storage_name)
        elif files.exists(record.storage_name):
            yield _("The file {name} was purged, but is still in the store. Delete it.").format(
                name=record.storage_name
            )


def _steps(trail: chain.Trail) -> Iterator[tuple[chain.Event, chain.Payload]]:
    return ((event, trail.payloads[event["seq"]]) for event in trail.events)


def _state_of(project: Project) -> State:
    return State(
        project.slug,
        project.name,
        project.description,
        project.single_person,
        project.archived is not None,
        {str(member.user_id): member.role for member in project.memberships.all()},
        {str(cycle.pk): (cycle.number, cycle.is_open) for cycle in project.cycles.all()},
        project.example,
    )


def replay(steps: Iterable[tuple[chain.Event, chain.Payload]]) -> State:
    state = State()
    for event, payload in steps:
        data = payload["data"]
        match event["action"]:
            case "project.created" | "project.renamed":
                state.slug, state.name, state.description = data["slug"], data["name"], data["description"]
                state.example = data.get("example", state.example)
            case "project.single_person_on" | "project.single_person_off":
                state.single_person = event["action"] == "project.single_person_on"
            case "project.archived" | "project.restored":
                state.archived = event["action"] == "project.archived"
            case "member.set" | "member.handed_over":
                state.team[data["member"]] = data["role"]
            case "member.removed":
                state.team.pop(data["member"], None)
            case "cycle.opened" | "cycle.closed":
                state.cycles[event["subject"]] = (data["number"], event["action"] == "cycle.opened")
    return state
