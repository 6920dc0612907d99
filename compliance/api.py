from uuid import UUID

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from compliance import downloads, prompts
from compliance.documents import drafts
from compliance.models import Document
from compliance.services import documents, statements
from fbd_engine.api.base import Input, ProjectView
from fbd_engine.api.serializers import JobOut, RecordOut


class StatementShape(Input):
    text = s.CharField(allow_blank=True)
    applies = s.BooleanField(default=True)


class NewStatements(Input):
    statements = s.DictField(child=StatementShape())


class Statements(ProjectView):
    @extend_schema(summary="What the documents ask the team, and its statements so far", responses=dict)
    def get(self, request: Request, slug: str) -> Response:
        cycle = self.project.current_cycle()
        asked = {key: vars(prompt) for key, prompt in prompts.asked(cycle).items()}
        return Response({"asked": asked, **NewStatements({"statements": prompts.statements(cycle)}).data})

    @extend_schema(summary="Write statements", request=NewStatements, responses=dict)
    def post(self, request: Request, slug: str) -> Response:
        statements.save_statements(self.project, actor=self.actor, **self.read(NewStatements))
        return self.get(request, slug)


class Draft(ProjectView):
    @extend_schema(summary="The Annex IV file's content as it stands", responses=dict)
    def get(self, request: Request, slug: str) -> Response:
        draft = drafts.draft(self.cycle)
        return Response({"digest": draft.digest, "content": draft.content})


class DocumentOut(RecordOut):
    kind = s.CharField()
    version = s.IntegerField()
    sha256 = s.CharField()


class Documents(ProjectView):
    @extend_schema(summary="List issued documents", responses=DocumentOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(DocumentOut(Document.objects.filter(cycle__project=self.project), many=True).data)

    @extend_schema(summary="Issue the approved Annex IV file", request=None, responses={202: JobOut})
    def post(self, request: Request, slug: str) -> Response:
        return Response(JobOut(documents.issue(self.project, actor=self.actor)).data, status=202)


class DocumentFile(ProjectView):
    @extend_schema(
        summary="Download an issued PDF", responses={(200, "application/pdf"): OpenApiTypes.BINARY}
    )
    def get(self, request: Request, slug: str, document_id: UUID) -> FileResponse:
        return downloads.pdf(
            self.project, get_object_or_404(Document, pk=document_id, cycle__project=self.project)
        )


urlpatterns = [
    path("statements/", Statements.as_view(), name="api-statements"),
    path("documents/", Documents.as_view(), name="api-documents"),
    path("documents/annex-iv/", Draft.as_view(), name="api-draft"),
    path("documents/<uuid:document_id>/pdf/", DocumentFile.as_view(), name="api-document"),
]
