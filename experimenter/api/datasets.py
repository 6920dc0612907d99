from typing import Any
from uuid import UUID

from django.db.models import Model, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from experimenter.core.tables import Layout
from experimenter.models import DatasetVersion, Upload
from experimenter.services import datasets
from fbd_engine import downloads
from fbd_engine.access import Right
from fbd_engine.api.base import Input, ProjectView
from fbd_engine.api.serializers import RecordOut
from fbd_engine.core.errors import InputError


def _texts(help_text: str = "") -> s.ListField:
    return s.ListField(child=s.CharField(), required=False, help_text=help_text)


def _column(help_text: str) -> s.CharField:
    return s.CharField(required=False, allow_null=True, help_text=help_text)


class NewUpload(Input):
    file = s.FileField()
    purpose = s.ChoiceField(Upload.Purpose.values, default=Upload.Purpose.DEVELOPMENT.value)
    replaces = s.UUIDField(required=False, help_text="The dataset that this is a new version of.")
    generated = s.BooleanField(default=False)


class UploadOut(RecordOut):
    name = s.CharField()
    sha256 = s.CharField()
    purpose = s.CharField()


class LayoutShape(Input):
    encoding = s.CharField(required=False)
    separator = s.CharField(required=False)
    skip_lines = s.IntegerField(required=False, min_value=0, max_value=10_000)
    header = s.BooleanField(required=False, allow_null=True, default=None)
    sheet = s.CharField(required=False)
    names = _texts("Names for the columns.")


class PreviewOut(s.Serializer):
    layout = LayoutShape()
    notes = _texts()
    sheets = _texts()
    columns = _texts()
    rows = s.ListField(child=_texts())


class WordsShape(Input):
    good_outcome = s.CharField(required=False)
    bad_outcome = s.CharField(required=False)
    good_decision = s.CharField(required=False)
    bad_decision = s.CharField(required=False)


class NewDataset(Input):
    upload = s.UUIDField()
    layout = LayoutShape(required=False)
    grounds = s.DictField(child=s.CharField(), help_text="Protected ground to column.")
    outcome = _column("What really happened.")
    favourable = _texts("The outcomes that are good for the person.")
    decision = _column("What the system decided.")
    favourable_decision = _texts("Default: as “favourable”.")
    score = _column("The number that the decision rests on.")
    cutoff = s.FloatField(required=False, allow_null=True)
    lower_is_favourable = s.BooleanField(required=False)
    bands = s.DictField(
        child=s.ListField(child=s.FloatField()), required=False, help_text="Column to cut points."
    )
    given = _texts("Legitimate factors.")
    missing = _texts("Values that mean “not known”.")
    count = _column("How many people each row stands for.")
    rename = s.DictField(
        child=s.DictField(child=s.CharField(allow_blank=True)),
        required=False,
        help_text="Column to old value to new.",
    )
    reference = s.DictField(
        child=s.CharField(), required=False, help_text="Column to the group to compare with."
    )
    value = _column("A number for each item, in place of a decision.")
    versus = _column("The same number from another version.")
    cluster = _column("Rows that share it are not independent.")
    pair = _column("Rows that share it differ only in their group.")
    template = _column("The prompt's template.")
    population = s.DictField(
        child=s.DictField(child=s.FloatField()),
        required=False,
        help_text="Column to group to its share of users.",
    )
    rank = _column("Each row's place, in place of a decision.")
    top_k = s.IntegerField(required=False, allow_null=True, min_value=1, max_value=10**9)
    ranking = _column("The list that a place is in.")
    words = WordsShape(required=False)
    inputs = _texts("Default: every other column that raises no doubt.")


class DatasetOut(RecordOut):
    upload = UploadOut()
    version = s.IntegerField()
    layout = s.JSONField()
    roles = s.JSONField()
    grounds = s.JSONField()
    inputs = s.JSONField()
    summary = s.JSONField()


class DataView(ProjectView):
    def owned(self, model: type[Model]) -> QuerySet[Any]:
        return model._default_manager.filter(cycle__project=self.project)

    def named(self, model: type[Model], values: dict[str, Any], field: str) -> Any:
        """The record that a field of the request names."""
        key = values.pop(field)
        if record := self.owned(model).filter(pk=key).first():
            return record
        raise InputError(f"This project has no {model._meta.verbose_name} {key}.", field=field)


class Uploads(DataView):
    parser_classes = [MultiPartParser]

    @extend_schema(summary="Upload a table", request=NewUpload, responses={201: UploadOut})
    def post(self, request: Request, slug: str) -> Response:
        values = self.read(NewUpload)
        replaces = self.named(DatasetVersion, values, "replaces") if "replaces" in values else None
        return Response(
            UploadOut(datasets.upload_file(self.project, actor=self.actor, replaces=replaces, **values)).data,
            status=201,
        )


class UploadPreview(DataView):
    reads = Right.ROWS

    @extend_schema(
        summary="The first rows of an upload, and what was assumed",
        parameters=[LayoutShape],
        responses=PreviewOut,
    )
    def get(self, request: Request, slug: str, upload_id: UUID) -> Response:
        query = LayoutShape(data=request.query_params)
        query.is_valid(raise_exception=True)
        upload = get_object_or_404(self.owned(Upload), pk=upload_id)
        table = datasets.read(upload, Layout(**query.validated_data), first=datasets.PREVIEW_ROWS)
        downloads.rows_shown(upload, actor=self.actor)
        rows = table.frame.to_numpy().tolist()
        return Response(
            {
                "layout": vars(table.layout),
                "notes": table.notes,
                "sheets": table.sheets,
                "columns": list(table.frame.columns),
                "rows": rows,
            }
        )


class Datasets(DataView):
    @extend_schema(summary="List dataset versions", responses=DatasetOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(DatasetOut(self.owned(DatasetVersion), many=True).data)

    @extend_schema(summary="Confirm an upload's columns", request=NewDataset, responses={201: DatasetOut})
    def post(self, request: Request, slug: str) -> Response:
        values = self.read(NewDataset)
        upload = self.named(Upload, values, "upload")
        return Response(
            DatasetOut(datasets.confirm_dataset(self.project, upload, actor=self.actor, columns=values)).data,
            status=201,
        )


urlpatterns = [
    path("uploads/", Uploads.as_view(), name="api-uploads"),
    path("uploads/<uuid:upload_id>/preview/", UploadPreview.as_view(), name="api-upload-preview"),
    path("datasets/", Datasets.as_view(), name="api-datasets"),
]
