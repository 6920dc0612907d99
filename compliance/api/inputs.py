from uuid import UUID

from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from compliance import guidance, selectors, suggestions
from compliance.documents import drafts
from compliance.prompts import PROMPTS
from compliance.services import statements
from compliance.views import common
from fbd_engine import downloads
from fbd_engine.api.base import Input, ProjectView, Reason
from fbd_engine.api.serializers import RecordOut

_INCIDENT = OpenApiParameter("incident", int, description="For this incident's report")
_DOCUMENT = OpenApiParameter("document", str, description="For this kind only, even if it is not due")


def incident_field() -> s.IntegerField:
    return s.IntegerField(default=None, allow_null=True, min_value=1, max_value=2**31 - 1)


class StatementShape(Input):
    text = s.CharField(allow_blank=True)
    applies = s.BooleanField(default=True)


class NewStatements(Input):
    statements = s.DictField(child=StatementShape())
    incident = incident_field()


class Statements(ProjectView):
    @extend_schema(
        summary="What the documents ask the team, and its statements so far",
        parameters=[_DOCUMENT, _INCIDENT],
        responses=dict,
    )
    def get(self, request: Request, slug: str) -> Response:
        return self.listing(*common.scope_of(self.cycle, request.query_params))

    @extend_schema(summary="Write statements", request=NewStatements, responses=dict)
    def post(self, request: Request, slug: str) -> Response:
        values = self.read(NewStatements)
        statements.save_statements(self.project, actor=self.actor, **values)
        return self.listing(*common.scope_of(self.cycle, {"incident": str(values["incident"] or "")}))

    def listing(self, kinds: list[str], incident: int | None) -> Response:
        cycle = self.project.current_cycle()
        suggested = suggestions.of(cycle)
        asked = {
            key: vars(PROMPTS[key])
            | vars(guidance.of(key))
            | {"references": [reference for _, reference in uses]}
            | {"draft": suggested[key].text if key in suggested else ""}
            for key, uses in drafts.asked(cycle, kinds, incident).items()
        }
        given = NewStatements({"statements": selectors.statements(cycle, incident), "incident": incident})
        return Response({"asked": asked, **given.data})


class NewAttachment(Input):
    item = s.CharField(help_text="What it backs: a statement's key, duty.KEY or paper.NAME")
    file = s.FileField()
    description = s.CharField()
    incident = incident_field()


class AttachmentOut(RecordOut):
    item = s.CharField(source="key")
    name = s.CharField()
    description = s.CharField()
    sha256 = s.CharField()


class Attachments(ProjectView):
    parser_classes = [MultiPartParser]

    @extend_schema(summary="List attached files", parameters=[_INCIDENT], responses=AttachmentOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        _, incident = common.scope_of(self.cycle, request.query_params)
        return Response(AttachmentOut(selectors.attachments(self.cycle, incident), many=True).data)

    @extend_schema(summary="Attach a file as evidence", request=NewAttachment, responses={201: AttachmentOut})
    def post(self, request: Request, slug: str) -> Response:
        attached = statements.attach(self.project, actor=self.actor, **self.read(NewAttachment))
        return Response(AttachmentOut(attached).data, status=201)


class AttachedFile(ProjectView):
    @extend_schema(
        summary="Download an attached file",
        responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str, attachment_id: UUID) -> FileResponse:
        return downloads.stored(common.attachment_of(self.project, attachment_id), actor=self.actor)


class Withdrawal(ProjectView):
    @extend_schema(summary="Withdraw an attached file", request=Reason, responses={204: None})
    def post(self, request: Request, slug: str, attachment_id: UUID) -> Response:
        attachment = common.attachment_of(self.project, attachment_id)
        statements.withdraw(self.project, attachment, actor=self.actor, **self.read(Reason))
        return Response(status=204)


urlpatterns = [
    path("statements/", Statements.as_view(), name="api-statements"),
    path("attachments/", Attachments.as_view(), name="api-attachments"),
    path("attachments/<uuid:attachment_id>/file/", AttachedFile.as_view(), name="api-attachment"),
    path("attachments/<uuid:attachment_id>/withdraw/", Withdrawal.as_view(), name="api-withdraw-attachment"),
]
