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
from experimenter.api.datasets import DataView, Written
from experimenter.models import DatasetVersion, Run
from experimenter.services import endpoints, own_models, trained
from fbd_engine import downloads
from fbd_engine.access import Right
from fbd_engine.api.base import Input, ProjectView
from fbd_engine.api.parsing import JSONField
from fbd_engine.api.serializers import RecordOut
from fbd_engine.core.errors import InputError


class NewPipeline(Input):
    file = s.FileField(
        required=False, help_text="LightGBM, XGBoost, CatBoost, ONNX, skops, or a zipped MLflow folder."
    )
    endpoint = s.UUIDField(required=False, help_text="In place of a file: one of /api/v1/endpoints/.")
    dataset = s.UUIDField(required=False, help_text="The one to try an endpoint on. By default, the latest.")
    favourable_class = s.ListField(
        child=s.CharField(), default=list, help_text="None for a regression model."
    )
    cutoff = s.FloatField(
        required=False, help_text="For the favourable class's probability. By default, 0.5."
    )
    details = JSONField(
        required=False,
        help_text="JSON with what the model does not tell: columns, levels, classes, filler or answer.",
    )
    other_scores = s.BooleanField(default=False, help_text="The table's recorded scores are another model's.")


class PipelineOut(RecordOut):
    name = s.CharField()
    sha256 = s.CharField()
    columns = s.ListField(child=s.CharField())
    steps = s.ListField(child=s.CharField())
    favourable_class = s.ListField(child=s.CharField())
    format = s.CharField(allow_null=True)
    model_digest = s.CharField(
        allow_null=True, help_text="What `fbd gate --model` compares. Null for an endpoint."
    )
    endpoint = s.UUIDField(source="endpoint_id", allow_null=True)
    cutoff = s.FloatField(allow_null=True)
    other_scores = s.BooleanField(allow_null=True)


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
    value = s.FloatField(allow_null=True, help_text="For a model of a number, which decides nothing.")
    review = s.BooleanField()
    ignored = s.ListField(child=s.CharField(), help_text="Inputs whose value the model did not learn.")


class Pipelines(DataView):
    parser_classes = [MultiPartParser]

    @extend_schema(summary="List the cycle's own models", responses=PipelineOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(PipelineOut(selectors.pipelines(self.cycle), many=True).data)

    @extend_schema(
        summary="Add your own model, as a file or an endpoint",
        request=NewPipeline,
        responses={201: PipelineOut},
    )
    def post(self, request: Request, slug: str) -> Response:
        values = self.read(NewPipeline)
        if "dataset" in values:
            values["dataset"] = self.named(DatasetVersion, values, "dataset")
        if "endpoint" in values:
            values["endpoint"] = endpoints.available().filter(pk=values["endpoint"]).first()
            if values["endpoint"] is None:
                raise InputError(
                    "There is no such endpoint. /api/v1/endpoints/ lists them.", field="endpoint"
                )
        upload = own_models.add(self.project, actor=self.actor, **values)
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
