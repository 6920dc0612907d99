from uuid import UUID

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from experimenter.api.datasets import DataView
from experimenter.models import Analysis, DatasetVersion
from experimenter.services import row_files
from fbd_engine.access import Right

_CSV = {(200, "text/csv"): OpenApiTypes.BINARY}


class Weights(DataView):
    reads = Right.ROWS

    @extend_schema(summary="Download a weight for each row, for retraining elsewhere", responses=_CSV)
    def get(self, request: Request, slug: str, dataset_id: UUID) -> FileResponse:
        dataset = get_object_or_404(self.owned(DatasetVersion), pk=dataset_id)
        return row_files.weights(dataset, actor=self.actor)


class HarmfulRows(DataView):
    reads = Right.ROWS

    @extend_schema(summary="Download the training rows, most harmful first", responses=_CSV)
    def get(self, request: Request, slug: str, ranking_id: UUID) -> FileResponse:
        analysis = get_object_or_404(self.owned(Analysis), pk=ranking_id)
        return row_files.harmful_rows(analysis, actor=self.actor)


urlpatterns = [
    path("datasets/<uuid:dataset_id>/weights/", Weights.as_view(), name="api-weights"),
    path("analyses/<uuid:ranking_id>/rows/", HarmfulRows.as_view(), name="api-harmful-rows"),
]
