from uuid import UUID

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from compliance.desk import redaction, retention
from fbd_engine import downloads
from fbd_engine.access import Right
from fbd_engine.api.base import Input, ProjectView, Reason


class StoredOut(s.Serializer):
    id = s.UUIDField(source="record.pk")
    name = s.CharField(source="record.file_name")
    kind = s.CharField()
    size = s.IntegerField(source="record.size")
    sha256 = s.CharField(source="record.sha256")
    stored = s.DateTimeField(source="record.created")
    purged = s.DateTimeField(source="purge.created", allow_null=True)


class RetentionOut(s.Serializer):
    files = StoredOut(many=True)
    archived = s.DateField(allow_null=True)
    kept_until = s.DateField(allow_null=True)
    why_kept = s.CharField(help_text="Why the project cannot be deleted. Empty if it can.")


class Archiving(Input):
    archived = s.BooleanField()


class NewPurge(Reason):
    files = s.ListField(child=s.UUIDField(), allow_empty=False)


class NewErasure(Reason):
    words = s.CharField()
    rehearse = s.BooleanField(help_text="True says what would happen, and changes nothing.")


class ErasureOut(s.Serializer):
    events = s.IntegerField()
    erased = s.DictField(child=s.IntegerField(), help_text="How many records of each kind are rewritten.")
    kept = s.DictField(child=s.IntegerField(), help_text="How many hold the words, but cannot be rewritten.")
    lapsing = s.ListField(child=s.CharField())


def _describe(view: ProjectView) -> Response:
    found = {
        "files": retention.stored(view.project),
        "archived": view.project.archived,
        "kept_until": retention.kept_until(view.project),
        "why_kept": retention.why_kept(view.project),
    }
    return Response(RetentionOut(found).data)


class Retention(ProjectView):
    writes = Right.DISPOSE

    @extend_schema(summary="The raw files, and how long the project is kept", responses=RetentionOut)
    def get(self, request: Request, slug: str) -> Response:
        return _describe(self)

    @extend_schema(summary="Archive the project, or take it out", request=Archiving, responses=RetentionOut)
    def put(self, request: Request, slug: str) -> Response:
        retention.set_archived(self.project, actor=self.actor, **self.read(Archiving))
        return _describe(self)


class RawFile(ProjectView):
    reads = Right.ROWS

    @extend_schema(
        summary="Download a raw file", responses={(200, "application/octet-stream"): OpenApiTypes.BINARY}
    )
    def get(self, request: Request, slug: str, file_id: UUID) -> FileResponse:
        return downloads.stored(retention.find(self.project, file_id), actor=self.actor)


class Purges(ProjectView):
    writes = Right.DISPOSE

    @extend_schema(summary="Purge raw files", request=NewPurge, responses=RetentionOut)
    def post(self, request: Request, slug: str) -> Response:
        given = self.read(NewPurge)
        retention.purge(self.project, given["files"], actor=self.actor, reason=given["reason"])
        return _describe(self)


class Erasures(ProjectView):
    writes = Right.ERASE

    @extend_schema(
        summary="Erase a person's details from typed text", request=NewErasure, responses=ErasureOut
    )
    def post(self, request: Request, slug: str) -> Response:
        return Response(
            ErasureOut(redaction.erase(self.project, actor=self.actor, **self.read(NewErasure))).data
        )


class Deletion(ProjectView):
    writes = Right.DISPOSE

    @extend_schema(summary="Delete the project", request=Reason, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        retention.delete(self.project, actor=self.actor, **self.read(Reason))
        return Response(status=204)
