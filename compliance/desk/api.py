from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from compliance.desk import downloads
from fbd_engine import events
from fbd_engine.access import Right
from fbd_engine.api.base import ProjectView
from fbd_engine.models import AuditEvent

EVENTS_PER_REPLY = 500


class After(s.Serializer):
    after = s.IntegerField(
        default=0, min_value=0, max_value=2**31 - 1, help_text="The last sequence number already read."
    )


class EventOut(s.Serializer):
    seq = s.IntegerField()
    hash = s.CharField()
    time = s.DateTimeField()
    action = s.CharField()
    actor = s.CharField()
    sentence = s.CharField()
    reason = s.CharField()


class Events(ProjectView):
    @extend_schema(
        summary=f"The audit trail, {EVENTS_PER_REPLY} events at a time",
        parameters=[After],
        responses=EventOut(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        query = After(data=request.query_params)
        query.is_valid(raise_exception=True)
        found = AuditEvent.objects.filter(chain=self.project.pk, seq__gt=query.validated_data["after"])
        return Response(
            EventOut(events.in_words(found.select_related("payload")[:EVENTS_PER_REPLY]), many=True).data
        )


class Bundle(ProjectView):
    writes = Right.READ

    @extend_schema(
        summary="Export the bundle", request=None, responses={(200, "application/zip"): OpenApiTypes.BINARY}
    )
    def post(self, request: Request, slug: str) -> FileResponse:
        return downloads.bundle(self.project, self.actor)


urlpatterns = [
    path("events/", Events.as_view(), name="api-events"),
    path("bundle/", Bundle.as_view(), name="api-bundle"),
]
