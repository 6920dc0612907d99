"""What the team has written, attached, signed and issued, as it now stands."""

from django.db.models import Q

from compliance.models import (
    Attachment,
    Document,
    DocumentLanguage,
    ReportApproval,
    Signature,
    Statement,
    Translation,
    TranslationApproval,
)
from fbd_engine.core import language
from fbd_engine.core.messages import Message, message, verbatim
from fbd_engine.models import Cycle
from fbd_engine.models.projects import per_cycle


def _about(cycle: Cycle, subject: int | None) -> Q:
    """An incident outlasts the cycle in which it was reported."""
    return (
        Q(cycle=cycle, subject=None) if subject is None else Q(cycle__project=cycle.project, subject=subject)
    )


@per_cycle
def statements(cycle: Cycle, subject: int | None = None) -> dict[str, Statement]:
    """The latest revision of each, leaving out those that were emptied."""
    latest = {statement.key: statement for statement in Statement.objects.filter(_about(cycle, subject))}
    return {key: statement for key, statement in latest.items() if statement.text}


@per_cycle
def attachments(cycle: Cycle, subject: int | None = None) -> list[Attachment]:
    found = Attachment.objects.filter(_about(cycle, subject)).select_related("cycle")
    return [each for each in {(each.key, each.sha256): each for each in found}.values() if not each.withdrawn]


def written_before(cycle: Cycle, subject: int | None, seq: int) -> list[Statement | Attachment]:
    """The statements and files, as they stood before that event."""
    before = _about(cycle, subject) & Q(seq__lt=seq)
    said = {each.key: each for each in Statement.objects.filter(before)}.values()
    attached = {(each.key, each.sha256): each for each in Attachment.objects.filter(before)}.values()
    return [*(each for each in said if each.text), *(each for each in attached if not each.withdrawn)]


def stored_statement(statement: Statement) -> tuple[Message, Message]:
    """What was asked, and what the team wrote."""
    asked = message("evidence.statement", prompt=statement.key)
    if statement.applies:
        return asked, verbatim(statement.text)
    return asked, message("evidence.not_applicable", reason=statement.text)


@per_cycle
def issued(cycle: Cycle) -> list[Document]:
    """Every document of the project, oldest first. Their content is read only when it is used."""
    found = Document.objects.filter(cycle__project=cycle.project).defer("content", "appendix")
    return list(found.select_related("cycle__project", "author"))


def versions(cycle: Cycle, kind: str, subject: int | None = None, into: str = "") -> list[Document]:
    """Here and elsewhere, ``into`` is a translation's language. It is empty for the project's own."""
    return [each for each in issued(cycle) if (each.kind, each.subject, each.into) == (kind, subject, into)]


@per_cycle
def own_language(cycle: Cycle) -> str:
    chosen = DocumentLanguage.objects.filter(cycle__project=cycle.project).last()
    return chosen.code if chosen else language.ENGLISH


@per_cycle
def translations(cycle: Cycle, into: str) -> dict[str, Translation]:
    """By the text that it translates, the latest of each, from any cycle."""
    latest = {
        each.source: each for each in Translation.objects.filter(cycle__project=cycle.project, code=into)
    }
    return {source: each for source, each in latest.items() if each.text}


def translation_approval(cycle: Cycle, content_digest: str) -> TranslationApproval | None:
    return TranslationApproval.objects.filter(
        cycle__project=cycle.project, content_digest=content_digest
    ).last()


def signature(cycle: Cycle, content_digest: str) -> Signature | None:
    return Signature.objects.filter(cycle=cycle, content_digest=content_digest).last()


def report_approval(cycle: Cycle, content_digest: str) -> ReportApproval | None:
    return ReportApproval.objects.filter(cycle__project=cycle.project, content_digest=content_digest).last()
