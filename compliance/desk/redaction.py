"""Erases a name, or another personal detail, from the text that people typed into a project."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.apps import apps
from django.db import models, transaction
from django.utils.translation import gettext as _

from compliance import selectors
from compliance.desk.names import of_kind
from compliance.documents import drafts, standing
from compliance.models import ReportApproval
from compliance.organisation import selectors as organisation
from fairbridge.models import Answer, PackPin
from fairbridge.selectors import pinned
from fbd_engine import gates, integrity, keys, scrubbing
from fbd_engine.access import Right
from fbd_engine.core import canonical, chain
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text, in_passing, mentions
from fbd_engine.models import AuditEvent, Cycle, Project, Record, User
from fbd_engine.models.erasing import blanked, erasers
from fbd_engine.models.records import new_salt
from fbd_engine.services import erasure, ledger

#: Event data that identifies something, and that is never typed as prose.
_STRUCTURE = {"slug", "phase", "member", "role", "sha256", "head", "packs", "as_of", "expires"}


@dataclass(frozen=True)
class Outcome:
    events: int
    #: Kind of record to how many were rewritten, and to how many hold the words but must stay as they are.
    erased: dict[str, int]
    kept: dict[str, int]
    #: What stands before the erasure and not after it, in the three lists of `_standing`.
    lapsing: list[str]
    superseded: list[str]
    voided: list[str]
    unscrubbed: bool


def erase(project: Project, *, actor: User, words: str, reason: str, rehearse: bool = False) -> Outcome:
    """With ``rehearse``, say what would happen and change nothing."""
    words = clean_text(words, "words", limit=200)
    if len(words) < 3 or mentions(words).search(chain.ERASED):
        raise InputError(_("Enter a name or other detail of at least three characters."), field="words")
    reason, pattern = erasure.reason_without(reason, words), mentions(words)
    with ledger.writing(project, actor=actor, right=Right.ERASE) as cycle:
        trail, problems = integrity.check_project(project, with_files=False)
        erasure.require_sound(problems)
        before, records = _standing(cycle), integrity.records_of(project)
        payloads, rewritten = _rewrite(trail, records, pattern)
        kept = _counts_by_kind([record for record in records if _holds(record, pattern)])
        details = organisation.current().details
        if blanked(details, pattern) != details:
            kept[_("organisation's details")] = 1
        requests = [each for each in project.explanation_requests.all() if _changes(each, pattern)]
        if not payloads and not requests:
            where = _(" They remain in: {kinds}.").format(kinds=", ".join(kept)) if kept else ""
            raise Blocked(_("No text that can be erased has these words.") + where, field="words")
        _rewrite_elsewhere(cycle, pattern, actor, reason)
        erasure.rewrite(project.pk, payloads, actor=actor, subject=project.pk, reason=reason)
        after = _standing(Project.objects.get(pk=project.pk).current_cycle())
        if rehearse:
            transaction.set_rollback(True)
        else:
            scrubbing.after_commit()
    lapsing, superseded, voided = (
        [name for key, name in stood.items() if key not in stands]
        for stood, stands in zip(before, after, strict=True)
    )
    counts = _counts_by_kind([*rewritten, *requests])
    return Outcome(len(payloads), counts, kept, lapsing, superseded, voided, scrubbing.is_due())


def _standing(cycle: Cycle) -> list[dict[UUID, str]]:
    """The approvals that are current, the issued documents that stand, and whatever else names a digest."""
    approvals, others = {}, {}
    for gate in (gates.gate(cycle, phase) for phase in Phase if phase != Phase.MONITORING):
        if gate.approval and gate.is_approved:
            approvals[gate.approval.pk] = gate.name
        if gate.pending:
            others[gate.pending.pk] = _("The submission of {phase}").format(phase=gate.name)
        for check in gate.checks:
            if check.waiver:
                others[check.waiver.pk] = _("The waiver of “{check}”").format(check=check.label)
    reports = ReportApproval.objects.filter(cycle__project=cycle.project)
    for number in dict.fromkeys(reports.values_list("subject", flat=True)):
        if approval := selectors.report_approval(
            cycle, drafts.draft(cycle, drafts.INCIDENT_REPORT, number).digest
        ):
            approvals[approval.pk] = _("Report of serious incident {number}").format(number=number)
    if standing.DECLARATION in drafts.due(cycle) and drafts.can_draft(cycle):
        declaration = drafts.draft(cycle, standing.DECLARATION)
        if signature := selectors.signature(cycle, declaration.digest):
            others[signature.pk] = _("The signature of the declaration of conformity")
    documents = {
        each.pk: each.title for each in selectors.issued(cycle) if not standing.superseded(cycle, each)
    }
    return [approvals, documents, others]


def _rewrite(
    trail: chain.Trail, records: list[Record], pattern: re.Pattern[str]
) -> tuple[dict[int, chain.Payload], list[Record]]:
    """Save the records that change, and return them with the payloads that must follow."""
    erasable = {event["seq"] for event in trail.events if chain.is_erasable(event["action"])}
    payloads = {seq: _blanked_payload(trail.payloads[seq], pattern) for seq in erasable}
    rewritten = []
    for record in records:
        if record.seq in erasable and (changed := _changes(record, pattern)):
            # The old digest stays in manifests, where the old salt would let a guess be tested.
            changed["salt"] = new_salt()
            type(record)._default_manager.filter(pk=record.pk).update(**changed)
            record.refresh_from_db()
            payloads[record.seq]["records"] = payloads[record.seq]["records"] | {
                str(record.pk): record.digest
            }
            rewritten.append(record)
    return {seq: payload for seq, payload in payloads.items() if payload != trail.payloads[seq]}, rewritten


def _changes(row: models.Model, pattern: re.Pattern[str]) -> dict[str, object]:
    """The new value of each erasable field that holds the words."""
    values = {name: eraser(getattr(row, name), pattern) for name, eraser in erasers(type(row)).items()}
    changed = {name: value for name, value in values.items() if value != getattr(row, name)}
    if "value" in changed and isinstance(row, Answer) and not _is_typed(row):
        del changed["value"]
    return changed


def _is_typed(answer: Answer) -> bool:
    """Any other answer is the key of an option, or a date."""
    question = pinned(answer.cycle)[2].questions.get(answer.key)
    return question is not None and question.type == "text"


def _rewrite_elsewhere(cycle: Cycle, pattern: re.Pattern[str], actor: User, reason: str) -> None:
    """The project's own row, others such as its jobs, and the system chain's note of its creation."""
    project = cycle.project
    rows: list[models.Model] = [project]
    for model in apps.get_models():
        if erasers(model) and not issubclass(model, Record | Project):
            rows += model._default_manager.filter(project=project)
    for row in rows:
        if changed := _changes(row, pattern):
            type(row)._default_manager.filter(pk=row.pk).update(**changed)
    with ledger.system_chain() as system:
        event = AuditEvent.objects.get(chain=system, action="project.created", text__contains=str(project.pk))
        payload = canonical.loads(event.payload.text)
        if (without := _blanked_payload(payload, pattern)) != payload:
            erasure.require_sound(integrity.check_system(keys.public_keys()))
            erasure.rewrite(system, {event.seq: without}, actor=actor, subject=project.pk, reason=reason)


def _blanked_payload(payload: chain.Payload, pattern: re.Pattern[str]) -> chain.Payload:
    data = {
        key: value if key in _STRUCTURE else blanked(value, pattern) for key, value in payload["data"].items()
    }
    return payload | {"data": data}


def _holds(record: Record, pattern: re.Pattern[str]) -> bool:
    """A pin holds only rule packs, whose every word would otherwise be reported."""
    sealed = record.sealed()
    return not isinstance(record, PackPin) and blanked(sealed, pattern) != sealed


def _counts_by_kind(records: Sequence[models.Model]) -> dict[str, int]:
    return dict(Counter(in_passing(of_kind(record)) for record in records))
