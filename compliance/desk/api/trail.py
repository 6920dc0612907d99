from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from compliance.desk import history, trail, verification
from compliance.desk.api import queries
from compliance.desk.forms import DayForm, TrailFilter
from compliance.services import bundles
from fbd_engine import downloads
from fbd_engine.access import Right
from fbd_engine.api.base import ProjectView

EVENTS_PER_REPLY = 500
_TYPES = ["csv", "pdf"]


class DifferenceOut(s.Serializer):
    label = s.CharField()  # type: ignore[assignment]
    before = s.CharField()
    after = s.CharField()


class EventOut(s.Serializer):
    seq = s.IntegerField()
    hash = s.CharField()
    time = s.DateTimeField()
    action = s.CharField()
    actor = s.CharField()
    actor_id = s.CharField(allow_null=True, help_text="Send this as `person`, or “system” for null.")
    sentence = s.CharField()
    reason = s.CharField()
    changes = DifferenceOut(many=True)


class IntegrityOut(s.Serializer):
    sound = s.BooleanField()
    time = s.DateTimeField()
    length = s.IntegerField(help_text="How many events there were at that time.")
    problems = s.ListField(child=s.CharField())
    files_time = s.DateTimeField(allow_null=True, help_text="When the stored files were last read.")
    file_problems = s.ListField(child=s.CharField())


class Events(ProjectView):
    @extend_schema(
        summary=f"The audit trail, {EVENTS_PER_REPLY} events at a time",
        description="For the next ones, send the last `seq` as `after`.",
        parameters=queries.parameters(TrailFilter, after=int),
        responses=EventOut(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        filters = queries.read(TrailFilter(self.project.pk, request.query_params), after=int)
        found = trail.selected(self.project.pk, filters).filter(seq__gt=filters["after"] or 0)
        return Response(
            EventOut(trail.entries(self.project.pk, trail.first(found, EVENTS_PER_REPLY)), many=True).data
        )


class Export(ProjectView):
    @extend_schema(
        summary="Export the audit trail",
        parameters=queries.parameters(TrailFilter, type=_TYPES),
        responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str) -> FileResponse:
        filters = queries.read(TrailFilter(self.project.pk, request.query_params), type=_TYPES)
        return trail.export(self.project, filters, filters["type"] or "csv", actor=self.actor)


class Integrity(ProjectView):
    writes = Right.READ

    @extend_schema(summary="The latest check of the whole trail", responses=IntegrityOut)
    def get(self, request: Request, slug: str) -> Response:
        return Response(IntegrityOut(verification.status(self.project)).data)

    @extend_schema(summary="Check the trail and the stored files now", request=None, responses=IntegrityOut)
    def post(self, request: Request, slug: str) -> Response:
        return Response(IntegrityOut(verification.verify(self.project, with_files=True)).data)


class Past(ProjectView):
    @extend_schema(
        summary="The project as it stood at the end of a day",
        parameters=queries.parameters(DayForm),
        responses=OpenApiTypes.OBJECT,
    )
    def get(self, request: Request, slug: str) -> Response:
        return Response(history.on(self.project, queries.read(DayForm(request.query_params))["day"]))


class Bundle(ProjectView):
    writes = Right.READ

    @extend_schema(
        summary="Export the bundle", request=None, responses={(200, "application/zip"): OpenApiTypes.BINARY}
    )
    def post(self, request: Request, slug: str) -> FileResponse:
        return downloads.attachment(bundles.export(self.project, actor=self.actor), f"{slug}-bundle.zip")
