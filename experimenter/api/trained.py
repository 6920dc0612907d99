from uuid import UUID

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from experimenter import selectors
from experimenter.api.datasets import Written
from experimenter.models import Run
from experimenter.services import trained
from fbd_engine import downloads
from fbd_engine.access import Right
from fbd_engine.api.base import Input, ProjectView
from fbd_engine.api.serializers import RecordOut


class NewPipeline(Input):
    file = s.FileField(help_text="A skops file.")
    favourable_class = s.ListField(child=s.CharField())


class PipelineOut(RecordOut):
    name = s.CharField()
    sha256 = s.CharField()
    columns = s.ListField(child=s.CharField())
    steps = s.ListField(child=s.CharField())
    favourable_class = s.ListField(child=s.CharField())


class FileToScore(Written):
    file = s.FileField()
    despite = s.BooleanField(default=False, help_text="Decide even if many values are new to the model.")


class OneCase(Input):
    case = s.DictField(child=s.CharField(allow_blank=True, allow_null=True), help_text="Column to value.")


class CaseOut(s.Serializer):
    decision = s.CharField(allow_null=True)
    favourable = s.BooleanField(allow_null=True)
    score = s.FloatField(allow_null=True)
    chance = s.FloatField(
        allow_null=True, help_text="Of a favourable decision: 0 or 1 unless it is drawn by lot."
    )
    review = s.BooleanField()
    ignored = s.ListField(child=s.CharField(), help_text="Inputs whose value the model did not learn.")


class Pipelines(ProjectView):
    parser_classes = [MultiPartParser]

    @extend_schema(summary="List the cycle's pipelines", responses=PipelineOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(PipelineOut(selectors.pipelines(self.cycle), many=True).data)

    @extend_schema(
        summary="Upload a scikit-learn pipeline", request=NewPipeline, responses={201: PipelineOut}
    )
    def post(self, request: Request, slug: str) -> Response:
        upload = trained.upload_pipeline(self.project, actor=self.actor, **self.read(NewPipeline))
        return Response(PipelineOut(upload).data, status=201)


class ModelView(ProjectView):
    reads = writes = Right.ROWS

    def run(self, run_id: UUID) -> Run:
        return get_object_or_404(selectors.all_runs(self.project), pk=run_id)


class ModelFile(ModelView):
    @extend_schema(
        summary="Download a run's model", responses={(200, "application/json"): OpenApiTypes.BINARY}
    )
    def get(self, request: Request, slug: str, run_id: UUID) -> FileResponse:
        return downloads.stored(trained.file_of(self.run(run_id)), actor=self.actor)


class ScoredFile(ModelView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Score a file", request=FileToScore, responses={(200, "text/csv"): OpenApiTypes.BINARY}
    )
    def post(self, request: Request, slug: str, run_id: UUID) -> FileResponse:
        return trained.score_file(self.run(run_id), actor=self.actor, **self.read(FileToScore))


class WhatIf(ModelView):
    @extend_schema(summary="Decide one case", request=OneCase, responses=CaseOut)
    def post(self, request: Request, slug: str, run_id: UUID) -> Response:
        return Response(CaseOut(trained.decide(self.run(run_id), [self.read(OneCase)["case"]])[0]).data)


urlpatterns = [
    path("pipelines/", Pipelines.as_view(), name="api-pipelines"),
    path("runs/<uuid:run_id>/model/", ModelFile.as_view(), name="api-model"),
    path("runs/<uuid:run_id>/score/", ScoredFile.as_view(), name="api-score"),
    path("runs/<uuid:run_id>/what-if/", WhatIf.as_view(), name="api-what-if"),
]
