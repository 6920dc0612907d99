"""What the documents' pages and the API share."""

from collections.abc import Mapping
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404

from compliance import downloads, selectors
from compliance.documents import drafts, readiness
from compliance.documents.outlines import OUTLINES
from compliance.downloads import Copy
from compliance.models import Attachment, Document
from compliance.services import documents
from experimenter.monitoring import selectors as monitoring
from fbd_engine.models import Cycle, Project


def kind_of(project: Project, outline: str, incident: int | None) -> str:
    """The kind of document that an address names."""
    if incident is not None:
        get_object_or_404(monitoring.incidents(project), number=min(incident, 2**31 - 1))
        return drafts.INCIDENT_REPORT
    kind = outline.replace("-", "_")
    if kind not in OUTLINES or kind == drafts.INCIDENT_REPORT:
        raise Http404
    return kind


def scope_of(cycle: Cycle, query: Mapping[str, str]) -> tuple[list[str], int | None]:
    """The documents and the incident that a query names. With none, the documents that are due."""
    if number := query.get("incident"):
        if not (number.isascii() and number.isdigit() and len(number) < 10):
            raise Http404
        return [kind_of(cycle.project, "", int(number))], int(number)
    name = query.get("document")
    return [kind_of(cycle.project, name, None)] if name else list(drafts.due(cycle)), None


def translation_of(cycle: Cycle, kind: str, incident: int | None, query: Mapping[str, str]) -> str:
    """The further language that a query names, if any."""
    return documents.further_language(cycle, kind, incident, query.get("language", ""))


def document_of(project: Project, document_id: UUID) -> Document:
    return get_object_or_404(Document, pk=document_id, cycle__project=project)


def attachment_of(project: Project, attachment_id: UUID) -> Attachment:
    return get_object_or_404(Attachment, pk=attachment_id, cycle__project=project)


def compared(cycle: Cycle, document: Document, other: str) -> tuple[Copy, Copy]:
    """The older and the newer of a document and ``other``: a version, "draft", or else the nearest one."""
    versions = {
        str(document.version): document
        for document in selectors.versions(cycle, document.kind, document.subject, document.into)
    }
    other = other or (
        str(document.version - 1) if document.version > 1 else "2" if "2" in versions else "draft"
    )
    if other == "draft":
        return _as_issued(document), Copy.of_draft(cycle, document.kind, document.subject, document.into)
    if other not in versions:
        raise Http404
    old, new = sorted([document, versions[other]], key=lambda issued: issued.version)
    return _as_issued(old), _as_issued(new)


def _as_issued(document: Document) -> Copy:
    return Copy(document.content, document.appendix, document.stem)


def on_screen(project: Project, copy: Copy, subject: int | None) -> dict[str, object]:
    """The context for ``_edition.html``, in which each section leads to its sources."""
    edition = copy.edition
    return {
        "edition": edition,
        "sections": [
            {**section, "links": readiness.links_of(project, section, copy.content["kind"], subject)}
            for section in edition.sections
        ],
        "file_links": {
            digest: project.url("document" if isinstance(record, Document) else "attachment", record.pk)
            for digest, record in downloads.file_records(project, edition).items()
        },
    }
