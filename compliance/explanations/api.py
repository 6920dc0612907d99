from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from compliance.explanations import decision_api, letter, services
from compliance.explanations.models import FIELDS, ExplanationRequest
from compliance.explanations.views import numbered
from fbd_engine import downloads
from fbd_engine.access import Right
from fbd_engine.api.base import Input, ProjectView


class RequestShape(Input, s.ModelSerializer):
    class Meta:
        model = ExplanationRequest
        fields = FIELDS
        extra_kwargs = {"person": {"required": False}, "received": {"required": False}}


class RequestLine(s.Serializer):
    number = s.IntegerField()
    received = s.DateField()
    due = s.DateField()
    closed = s.DateField(allow_null=True)
    erased = s.DateField(allow_null=True)
    state = s.CharField()


class RequestOut(RequestLine, s.ModelSerializer):
    gaps = s.ListField(child=s.CharField(), help_text="The fields that the letter still lacks.")

    class Meta:
        model = ExplanationRequest
        fields = ("number", *FIELDS, "due", "erased", "state", "gaps")


class Register(ProjectView):
    @extend_schema(
        summary="List the requests for an explanation, without personal data",
        operation_id="explanations_list",
        responses=RequestLine(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        return Response(RequestLine(self.project.explanation_requests.all(), many=True).data)

    @extend_schema(
        summary="Record a request for an explanation",
        operation_id="explanations_record",
        request=RequestShape,
        responses={201: RequestOut},
    )
    def post(self, request: Request, slug: str) -> Response:
        added = services.record(self.project, actor=self.actor, **self.read(RequestShape))
        return Response(RequestOut(added).data, status=201)


class Detail(ProjectView):
    reads = Right.ROWS

    @extend_schema(summary="A request for an explanation", responses=RequestOut)
    def get(self, request: Request, slug: str, request_number: int) -> Response:
        return Response(RequestOut(numbered(self.project, request_number)).data)

    @extend_schema(
        summary="Write or close the reply. Fields that are left out stay as they are",
        request=RequestShape,
        responses=RequestOut,
    )
    def post(self, request: Request, slug: str, request_number: int) -> Response:
        number = numbered(self.project, request_number).number
        changed = services.change(self.project, number, actor=self.actor, **self.read(RequestShape))
        return Response(RequestOut(changed).data)


class Letter(ProjectView):
    reads = Right.ROWS

    @extend_schema(summary="Download the letter", responses={(200, "application/pdf"): OpenApiTypes.BINARY})
    def get(self, request: Request, slug: str, request_number: int) -> FileResponse:
        data = letter.render(numbered(self.project, request_number), actor=self.actor)
        return downloads.attachment(data, letter.FILE_NAME)


class Erasure(ProjectView):
    writes = Right.DISPOSE

    @extend_schema(summary="Erase a request's personal data", request=None, responses={204: None})
    def post(self, request: Request, slug: str, request_number: int) -> Response:
        services.erase(self.project, numbered(self.project, request_number).number, actor=self.actor)
        return Response(status=204)


urlpatterns = [
    path("explanations/", Register.as_view(), name="api-explanations"),
    path("explanations/<int:request_number>/", Detail.as_view(), name="api-explanation"),
    path("explanations/<int:request_number>/letter/", Letter.as_view(), name="api-explanation-letter"),
    path("explanations/<int:request_number>/erasure/", Erasure.as_view(), name="api-erase-explanation"),
    *decision_api.urlpatterns,
]
