from django.core.files.base import ContentFile

from compliance.models import Attachment, Document
from compliance.services import statements
from tests.routes import EDIT, FORM, MANAGE, READ, READ_EDIT, READ_ONLY, REVIEW

ACCESS = {
    **dict.fromkeys(
        [
            "document",
            "issued",
            "document-copy",
            "document-changes",
            "draft-file",
            "incident-report-file",
            "figures",
            "attachment",
        ],
        READ_ONLY,
    ),
    **dict.fromkeys(
        ["api-readiness", "api-draft", "api-draft-file", "api-incident-report", "api-incident-report-file"],
        READ_ONLY,
    ),
    **dict.fromkeys(["api-document", "api-document-changes", "api-attachment"], READ_ONLY),
    **dict.fromkeys(["documents", "statements", "attachments", "draft", "incident-report"], READ_EDIT),
    **dict.fromkeys(["api-statements", "api-documents", "api-attachments"], READ_EDIT),
    **dict.fromkeys(["inputs", "assessment", "api-inputs", "api-assessment"], READ_EDIT),
    "withdraw-attachment": FORM,
    "api-withdraw-attachment": {"post": EDIT},
    "sign-declaration": {"get": READ, "post": MANAGE},
    **{name: {"get": READ, "post": MANAGE} for name in ("short-path", "api-short-path")},
    **{name: {"post": EDIT} for name in ("full-path", "api-full-path")},
    "document-language": {"post": MANAGE},
    "api-document-language": {"get": READ, "post": MANAGE},
    "api-translations": {"post": EDIT},
    **{name: {"post": REVIEW} for name in ("approve-translation", "api-approve-translation")},
    "api-signatures": {"post": MANAGE},
    **{name: {"post": REVIEW} for name in ("approve-report", "api-approve-report")},
}


def arguments(team):
    # Attached to an incident's report, so that no approval lapses.
    number = team.serious_incident().number
    team.state(number, causation={"text": "The score decided the case."})
    file = ContentFile(b"%PDF-1.7 A test report", name="report.pdf")
    statements.attach(
        team.project, actor=team.owner, item="causation", file=file, description="A report", incident=number
    )
    return {
        "document_id": Document.objects.filter(cycle__project=team.project).last().pk,
        "attachment_id": Attachment.objects.get().pk,
        "incident": number,
        "outline": "datasheet",
        "suffix": "json",
    }
