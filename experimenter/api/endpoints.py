"""The installation's endpoints, which are outside any project."""

from uuid import UUID

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from experimenter.models import Endpoint
from experimenter.services import endpoints
from fbd_engine.api.base import ApiView, Input, optional_text


class EndpointChange(Input):
    key = optional_text()
    seconds = s.IntegerField(required=False, help_text="How long to wait for an answer. The default is 60.")
    rows_per_call = s.IntegerField(required=False, help_text="The default is 1,000.")
    at_once = s.IntegerField(required=False, help_text="Calls at the same time. The default is 1.")
    per_minute = s.IntegerField(required=False, allow_null=True, help_text="Most calls by each job.")


class NewEndpoint(EndpointChange):
    name = s.CharField()
    protocol = s.ChoiceField(Endpoint.Protocol.choices)
    url = s.CharField()


class EndpointOut(s.Serializer):
    id = s.UUIDField()
    name = s.CharField()
    protocol = s.CharField(help_text=", ".join(Endpoint.Protocol.values))
    url = s.CharField()
    has_key = s.BooleanField()
    seconds = s.IntegerField()
    rows_per_call = s.IntegerField()
    at_once = s.IntegerField()
    per_minute = s.IntegerField(allow_null=True)


class Endpoints(ApiView):
    @extend_schema(summary="The endpoints that projects can call", responses=EndpointOut(many=True))
    def get(self, request: Request) -> Response:
        return Response(EndpointOut(endpoints.available(), many=True).data)

    @extend_schema(summary="Add an endpoint", request=NewEndpoint, responses={201: EndpointOut})
    def post(self, request: Request) -> Response:
        self.require_administrator()
        return Response(
            EndpointOut(endpoints.add(actor=self.actor, **self.read(NewEndpoint))).data, status=201
        )


class EndpointDetail(ApiView):
    def administered(self, endpoint_id: UUID) -> Endpoint:
        self.require_administrator()
        return get_object_or_404(endpoints.available(), pk=endpoint_id)

    @extend_schema(
        summary="Change an endpoint's key or limits", request=EndpointChange, responses=EndpointOut
    )
    def put(self, request: Request, endpoint_id: UUID) -> Response:
        endpoint = endpoints.change(
            self.administered(endpoint_id), actor=self.actor, **self.read(EndpointChange)
        )
        return Response(EndpointOut(endpoint).data)

    @extend_schema(summary="Remove an endpoint, and delete its key", responses={204: None})
    def delete(self, request: Request, endpoint_id: UUID) -> Response:
        endpoints.remove(self.administered(endpoint_id), actor=self.actor)
        return Response(status=204)


urlpatterns = [
    path("endpoints/", Endpoints.as_view(), name="api-endpoints"),
    path("endpoints/<uuid:endpoint_id>/", EndpointDetail.as_view(), name="api-endpoint"),
]
