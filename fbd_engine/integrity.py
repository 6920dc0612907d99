"""Reads the stored trails, and checks the database and the file store against them."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db import transaction

from fbd_engine import files, keys
from fbd_engine.core import canonical, chain
from fbd_engine.models import AuditEvent, AuditPayload, Checkpoint, FileRecord, Installation, Project, Record


def records_of(project: Project) -> list[Record]:
    kinds = [model for model in apps.get_models() if issubclass(model, Record)]
    found = [record for kind in kinds for record in kind._default_manager.filter(cycle__project=project)]
    return sorted(found, key=lambda record: (record.seq, str(record.pk)))


def read_trail(chain_id: UUID, records: list[Record]) -> chain.Trail:
    payloads = AuditPayload.objects.filter(event__chain=chain_id).values_list("event__seq", "text")
    return chain.Trail(
        chain=str(chain_id),
        events=[_object(row.text) for row in AuditEvent.objects.filter(chain=chain_id)],
        payloads={seq: _object(text) for seq, text in payloads},
        records=[record.sealed() for record in records],
        checkpoints=[_object(row.text) for row in Checkpoint.objects.filter(chain=chain_id)],
    )


def _object(text: str) -> dict[str, Any]:
    try:
        value = canonical.loads(text)
        canonical.dumps(value)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def check_project(
    project: Project, *, public_keys: list[str] | None = None, with_files: bool = True
) -> tuple[chain.Trail, list[str]]:
    # One transaction, so that a write in the meantime is not mistaken for tampering.
    with transaction.atomic():
        project = Project.objects.select_for_update().get(pk=project.pk)
        records = records_of(project)
        trail = read_trail(project.pk, records)
        edited = list(_edited_rows(project.pk, trail))
        state = _state_of(project)
    problems = edited + chain.problems(trail, keys.public_keys() if public_keys is None else public_keys)
    if not problems:
        replayed = _replay(trail)
        problems += [
            f"The database differs from the audit trail in the project's {part}."
            for part in state
            if state[part] != replayed[part]
        ]
    if with_files:
        problems += _damaged_files(records)
    return trail, problems


def check_system(public_keys: list[str]) -> list[str]:
    """Checks the chain of account events, and that every project it lists still exists."""
    with transaction.atomic():
        installation = Installation.objects.select_for_update().first()
        present = {str(pk) for pk in Project.objects.values_list("pk", flat=True)}
        if installation is None:
            return ["The system chain is missing."] if present else []
        trail = read_trail(installation.chain, [])
        problems = [*_edited_rows(installation.chain, trail), *chain.problems(trail, public_keys)]
    if problems:
        return [f"System chain: {problem}" for problem in problems]
    created = {
        event["subject"]: data["slug"]
        for event, data in _steps(trail)
        if event["action"] == "project.created"
    }
    return [f"The project {slug} has vanished." for pk, slug in created.items() if pk not in present] + [
        f"The system chain has no record of project {pk}." for pk in sorted(present - created.keys())
    ]


def _edited_rows(chain_id: UUID, trail: chain.Trail) -> Iterator[str]:
    # The newest event has no successor to vouch for it, only the hash stored beside it.
    for row, event in zip(AuditEvent.objects.filter(chain=chain_id), trail.events, strict=True):
        if canonical.digest("event", event) != row.hash:
            yield f"Event {row.seq} was changed: it does not match its stored hash."


def _damaged_files(records: list[Record]) -> Iterator[str]:
    for record in records:
        if isinstance(record, FileRecord) and not files.is_intact(record):
            yield f"The stored file {record.storage_name} is missing or was changed."


def _steps(trail: chain.Trail) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    return ((event, trail.payloads[event["seq"]]["data"]) for event in trail.events)


def _state_of(project: Project) -> dict[str, Any]:
    """The few things that are edited in place rather than kept as records."""
    return {
        "name": (project.slug, project.name, project.description),
        "single-person mode": project.single_person,
        "team": {str(each.user_id): each.role for each in project.memberships.all()},
        "cycles": {str(each.pk): (each.number, each.is_open) for each in project.cycles.all()},
    }


def _replay(trail: chain.Trail) -> dict[str, Any]:
    state: dict[str, Any] = {"name": None, "single-person mode": False, "team": {}, "cycles": {}}
    for event, data in _steps(trail):
        match event["action"]:
            case "project.created" | "project.renamed":
                state["name"] = (data["slug"], data["name"], data["description"])
            case "project.single_person_on" | "project.single_person_off":
                state["single-person mode"] = event["action"] == "project.single_person_on"
            case "member.set":
                state["team"][data["member"]] = data["role"]
            case "member.removed":
                state["team"].pop(data["member"], None)
            case "cycle.opened" | "cycle.closed":
                state["cycles"][event["subject"]] = (data["number"], event["action"] == "cycle.opened")
    return state
