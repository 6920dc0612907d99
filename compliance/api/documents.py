from uuid import UUID

from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from compliance import downloads, selectors
from compliance.api.inputs import incident_field
from compliance.core import comparison
from compliance.documents import readiness, standing
from compliance.downloads import Copy
from compliance.models import Document
from compliance.services import documents
from compliance.views import common
from fbd_engine.access import Right
from fbd_engine.api.base import Input, ProjectView
from fbd_engine.api.serializers import JobOut, RecordOut

_FILE = {(200, "application/octet-stream"): OpenApiTypes.BINARY}


class Readiness(ProjectView):
    @extend_schema(summary="Each document's state, and the status of each item in it", responses=dict)
    def get(self, request: Request, slug: str) -> Response:
        listing = [
            {
                "kind": document.outline.kind,
                "incident": document.subject,
                "title": document.title,
                "due": bool(document.duty),
                "state": document.state,
                "obstacle": document.obstacle or None,
                "issued": document.issued and document.issued.pk,
                "items": document.items,
            }
            for document in readiness.of_all(self.cycle)
        ]
        return Response({"documents": listing})


class Draft(ProjectView):
    @extend_schema(summary="A draft's content as it stands, with its digest", responses=dict)
    def get(self, request: Request, slug: str, outline: str = "", incident: int | None = None) -> Response:
        return Response(
            Copy.of_draft(self.cycle, common.kind_of(self.project, outline, incident), incident).data
        )


class DraftFile(ProjectView):
    @extend_schema(summary="Download a draft as pdf, docx, html or json", responses=_FILE)
    def get(
        self, request: Request, slug: str, suffix: str, outline: str = "", incident: int | None = None
    ) -> FileResponse:
        kind = common.kind_of(self.project, outline, incident)
        return downloads.draft(self.cycle, kind, incident, suffix, actor=self.actor)


class SeenText(Input):
    digest = s.CharField(help_text="The draft's digest, as you read it")


class NewSignature(SeenText):
    function = s.CharField()
    place = s.CharField()
    on_behalf_of = s.CharField()


class Signatures(ProjectView):
    writes = Right.MANAGE

    @extend_schema(
        summary="Sign the declaration of conformity in your own name",
        request=NewSignature,
        responses={201: RecordOut},
    )
    def post(self, request: Request, slug: str) -> Response:
        signature = documents.sign_declaration(self.project, actor=self.actor, **self.read(NewSignature))
        return Response(RecordOut(signature).data, status=201)


class ReportApprovals(ProjectView):
    writes = Right.REVIEW

    @extend_schema(summary="Approve an incident's report", request=SeenText, responses={201: RecordOut})
    def post(self, request: Request, slug: str, incident: int) -> Response:
        common.kind_of(self.project, "", incident)
        approval = documents.approve_report(
            self.project, actor=self.actor, incident=incident, **self.read(SeenText)
        )
        return Response(RecordOut(approval).data, status=201)


class DocumentOut(RecordOut):
    kind = s.CharField()
    incident = s.IntegerField(source="subject", allow_null=True)
    version = s.IntegerField()
    sha256 = s.CharField()
    superseded = s.SerializerMethodField(help_text="Why it no longer stands, or null")

    def get_superseded(self, document: Document) -> str | None:
        return standing.superseded(self.context["cycle"], document) or None


class NewDocuments(Input):
    kinds = s.ListField(child=s.CharField(), default=list, help_text="By default, all that are due")
    incident = incident_field()


class Documents(ProjectView):
    @extend_schema(summary="List issued documents", responses=DocumentOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(
            DocumentOut(selectors.issued(self.cycle), many=True, context={"cycle": self.cycle}).data
        )

    @extend_schema(summary="Issue approved documents", request=NewDocuments, responses={202: JobOut})
    def post(self, request: Request, slug: str) -> Response:
        job = documents.issue(self.project, actor=self.actor, **self.read(NewDocuments))
        return Response(JobOut(job).data, status=202)


class DocumentFile(ProjectView):
    @extend_schema(
        summary="Download an issued document as pdf, docx, html or json",
        parameters=[OpenApiParameter("notice", str, description="A section's number, for its notice alone")],
        responses=_FILE,
    )
    def get(self, request: Request, slug: str, document_id: UUID, suffix: str) -> FileResponse:
        document, notice = (
            common.document_of(self.project, document_id),
            request.query_params.get("notice", ""),
        )
        return downloads.issued(self.cycle, document, suffix, actor=self.actor, notice=notice)


class Changes(ProjectView):
    @extend_schema(
        summary="Compare an issued document with another version, section by section",
        parameters=[OpenApiParameter("with", str, description="A version's number, or draft")],
        responses=dict,
    )
    def get(self, request: Request, slug: str, document_id: UUID) -> Response:
        document, other = common.document_of(self.project, document_id), request.query_params.get("with", "")
        old, new = (copy.edition for copy in common.compared(self.cycle, document, other))
        return Response({"old": old.label, "new": new.label, "sections": comparison.compare(old, new)})


urlpatterns = [
    path("readiness/", Readiness.as_view(), name="api-readiness"),
    path("drafts/<slug:outline>/", Draft.as_view(), name="api-draft"),
    path("drafts/<slug:outline>/file.<slug:suffix>", DraftFile.as_view(), name="api-draft-file"),
    path("incident-reports/<int:incident>/", Draft.as_view(), name="api-incident-report"),
    path(
        "incident-reports/<int:incident>/file.<slug:suffix>",
        DraftFile.as_view(),
        name="api-incident-report-file",
    ),
    path("incident-reports/<int:incident>/approvals/", ReportApprovals.as_view(), name="api-approve-report"),
    path("signatures/", Signatures.as_view(), name="api-signatures"),
    path("documents/", Documents.as_view(), name="api-documents"),
    path("documents/<uuid:document_id>/changes/", Changes.as_view(), name="api-document-changes"),
    path("documents/<uuid:document_id>/<slug:suffix>/", DocumentFile.as_view(), name="api-document"),
]
