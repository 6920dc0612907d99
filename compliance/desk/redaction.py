"""Erases a name, or another personal detail, from the text that people typed into a project."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db import models, transaction
from django.utils.translation import gettext as _

from fairbridge.models import Answer, PackPin
from fairbridge.selectors import pinned
from fbd_engine import gates, integrity, keys
from fbd_engine.access import Right
from fbd_engine.core import canonical, chain
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text, mentions
from fbd_engine.models import AuditEvent, Cycle, Project, Record, Release, Submission, User
from fbd_engine.models.records import new_salt
from fbd_engine.services import erasure, ledger

#: Event data that identifies something, and that is never typed as prose.
_STRUCTURE = {"slug", "phase", "member", "role", "sha256", "head", "packs", "as_of", "expires"}
#: Keys, digests and codes are in shorter fields than any name or title.
_SHORTEST_PROSE_FIELD = 150


@dataclass(frozen=True)
class Outcome:
    events: int
    #: Kind of record to how many were rewritten, and to how many hold the words but must stay as they are.
    erased: dict[str, int]
    kept: dict[str, int]
    lapsing: list[str]


def erase(project: Project, *, actor: User, words: str, reason: str, rehearse: bool = False) -> Outcome:
    """With ``rehearse``, say what would happen and change nothing."""
    words = clean_text(words, "words", limit=200)
    if len(words) < 3 or mentions(words).search(chain.ERASED):
        raise InputError(_("Enter a name or other detail of at least three characters."), field="words")
    reason, pattern = erasure.reason_without(reason, words), mentions(words)
    with ledger.writing(project, actor=actor, right=Right.ERASE) as cycle:
        trail, problems = integrity.check_project(project, with_files=False)
        erasure.require_sound(problems)
        approved, records = gates.approvals_from(cycle, Phase.SCOPING), integrity.records_of(project)
        payloads, rewritten = _rewrite(trail, records, pattern)
        kept = _tally(
            [each for each in records if not isinstance(each, PackPin) and _holds(each.sealed(), pattern)]
        )
        if not payloads:
            where = _(" They remain in: {kinds}.").format(kinds=", ".join(kept)) if kept else ""
            raise Blocked(_("No text that can be erased has these words.") + where, field="words")
        _rewrite_elsewhere(cycle, pattern, actor, reason)
        erasure.rewrite(project.pk, payloads, actor=actor, subject=project.pk, reason=reason)
        still = gates.approvals_from(Project.objects.get(pk=project.pk).current_cycle(), Phase.SCOPING)
        if rehearse:
            transaction.set_rollback(True)
        else:
            ledger.scrub_on_commit()
    return Outcome(len(payloads), _tally(rewritten), kept, [name for name in approved if name not in still])


def _rewrite(
    trail: chain.Trail, records: list[Record], pattern: re.Pattern[str]
) -> tuple[dict[int, dict[str, Any]], list[Record]]:
    """Save the records that change, and return them with the payloads that must follow."""
    erasable = {event["seq"] for event in trail.events if chain.is_erasable(event["action"])}
    payloads = {seq: _blanked_payload(trail.payloads[seq], pattern) for seq in erasable}
    rewritten = []
    for record in records:
        values = _prose(record, pattern) if record.seq in erasable else {}
        if changed := {name: value for name, value in values.items() if value != getattr(record, name)}:
            # The old digest stays in manifests, where the old salt would let a guess be tested.
            changed["salt"] = new_salt()
            type(record)._default_manager.filter(pk=record.pk).update(**changed)
            record.refresh_from_db()
            payloads[record.seq]["records"] = payloads[record.seq]["records"] | {
                str(record.pk): record.digest
            }
            rewritten.append(record)
    return {seq: payload for seq, payload in payloads.items() if payload != trail.payloads[seq]}, rewritten


def _prose(record: Record, pattern: re.Pattern[str]) -> dict[str, Any]:
    """The record's free text with the words taken out. Choices, figures and keys are left alone."""
    values = {
        field.name: _blanked(getattr(record, field.name), pattern)
        for field in record._meta.fields
        if field.name != "key" and not field.choices and _is_prose(field)
    }
    if isinstance(record, Answer):
        question = pinned(record.cycle)[2].questions.get(record.key)
        if question and question.type == "text":
            values["value"] = _blanked(record.value, pattern)
    elif isinstance(record, Submission | Release):
        values["manifest"] = {
            key: item | {name: _blanked(item[name], pattern) for name in ("label", "summary")}
            for key, item in record.manifest.items()
        }
    return values


def _is_prose(field: models.Field) -> bool:
    if isinstance(field, models.CharField):
        return field.name == "name" or (field.max_length or 0) >= _SHORTEST_PROSE_FIELD
    return isinstance(field, models.TextField)


def _rewrite_elsewhere(cycle: Cycle, pattern: re.Pattern[str], actor: User, reason: str) -> None:
    """The project's own row, its jobs, and the system chain's note of its creation."""
    project = cycle.project
    details = {name: _blanked(getattr(project, name), pattern) for name in ("name", "description")}
    Project.objects.filter(pk=project.pk).update(**details)
    for pk, title, message in project.jobs.values_list("pk", "title", "message"):
        if _holds([title, message], pattern):
            project.jobs.filter(pk=pk).update(
                title=_blanked(title, pattern), message=_blanked(message, pattern)
            )
    with ledger.system_chain() as system:
        row = AuditEvent.objects.get(chain=system, action="project.created", text__contains=str(project.pk))
        payload = canonical.loads(row.payload.text)
        if (blanked := _blanked_payload(payload, pattern)) != payload:
            erasure.require_sound(integrity.check_system(keys.public_keys()))
            erasure.rewrite(system, {row.seq: blanked}, actor=actor, subject=project.pk, reason=reason)


def _blanked_payload(payload: dict[str, Any], pattern: re.Pattern[str]) -> dict[str, Any]:
    data = {
        key: value if key in _STRUCTURE else _blanked(value, pattern)
        for key, value in payload["data"].items()
    }
    return payload | {"data": data}


def _blanked(value: Any, pattern: re.Pattern[str]) -> Any:
    if isinstance(value, dict):
        return {key: _blanked(item, pattern) for key, item in value.items()}
    if isinstance(value, list):
        return [_blanked(item, pattern) for item in value]
    return pattern.sub(chain.ERASED, value) if isinstance(value, str) else value


def _holds(value: Any, pattern: re.Pattern[str]) -> bool:
    return bool(_blanked(value, pattern) != value)


def _tally(records: list[Record]) -> dict[str, int]:
    return dict(Counter(str(record._meta.verbose_name) for record in records))
