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

from experimenter.api.roles import role_fields
from experimenter.core.observations.roles import ROLES
from experimenter.core.tables import CHOICES, Layout
from experimenter.models import DatasetVersion, Upload
from experimenter.models.datasets import DatasetSummary
from experimenter.services import datasets, joins, sources
from fbd_engine import downloads
from fbd_engine.access import Right
from fbd_engine.api.base import Input, ProjectView
from fbd_engine.api.results import StoredField
from fbd_engine.api.serializers import RecordOut
from fbd_engine.core.errors import InputError
from fbd_engine.core.stored import public


def _texts(help_text: str = "") -> s.ListField:
    return s.ListField(child=s.CharField(), required=False, help_text=help_text)


class Source(Input):
    file = s.FileField(required=False)
    connection = s.CharField(
        required=False, help_text="For a query: one that an administrator has set for you."
    )
    query = s.CharField(
        required=False, help_text="In place of a file: one SELECT, whose rows are stored like one."
    )


class NewUpload(Source):
    purpose = s.ChoiceField(Upload.Purpose.values, default=Upload.Purpose.DEVELOPMENT.value)
    replaces = s.UUIDField(required=False, help_text="The dataset that this is a new version of.")
    generated = s.BooleanField(default=False)


class UploadOut(RecordOut):
    name = s.CharField()
    sha256 = s.CharField()
    purpose = s.CharField()
    generated = s.BooleanField()
    recognised_by = s.CharField(allow_null=True, help_text=f"Unless ticked: {', '.join(Upload.Sign.values)}.")
    unmarked_because = s.CharField(allow_null=True)


class Unmarking(Input):
    reason = s.CharField()


class Written(Input):
    """Settles what a file leaves open."""

    encoding = s.CharField(required=False)
    decimal = s.ChoiceField(CHOICES["decimal"], required=False, help_text="For numbers such as 1.050.")
    dates = s.ChoiceField(CHOICES["dates"], required=False, help_text="For dates such as 01/02/2026.")


class NewJoin(Source, Written):
    on = s.CharField(help_text="The column that both tables have.")
    custody = s.BooleanField(
        default=False, help_text="Nobody but you may see its rows, or confirm its columns."
    )
    live = s.BooleanField(default=False, help_text="It is for later batches that lack the groups.")


class JoinOut(RecordOut):
    name = s.CharField()
    sha256 = s.CharField()
    on = s.CharField()
    columns = s.ListField(child=s.CharField(), help_text="Those that it adds.")
    matched = s.IntegerField(allow_null=True, help_text="The upload's rows that it matches.")
    has_custodian = s.BooleanField(help_text="Its author is the custodian.")


class LayoutShape(Written):
    separator = s.CharField(required=False)
    skip_lines = s.IntegerField(required=False, min_value=0, max_value=10_000)
    header = s.BooleanField(required=False, allow_null=True, default=None)
    sheet = s.CharField(required=False)
    names = _texts("Names for the columns.")
    age_on = s.CharField(required=False, help_text="The day, or column of days, on which births are ages.")
    categories = _texts("Columns whose numbers are codes.")
    as_written = _texts("Columns that are right as they are, though they seem not to be.")


class WordsShape(Input):
    good_outcome = s.CharField(required=False)
    bad_outcome = s.CharField(required=False)
    good_decision = s.CharField(required=False)
    bad_decision = s.CharField(required=False)


class NewDataset(Input):
    upload = s.UUIDField()
    layout = LayoutShape(required=False)
    grounds = s.DictField(child=s.CharField(), help_text="Protected ground to column.")
    words = WordsShape(required=False)
    inputs = _texts("Default: every other column that raises no doubt.")

    def get_fields(self) -> dict[str, s.Field]:
        # The grounds name the sensitive columns.
        return super().get_fields() | role_fields(name for name in ROLES if name != "sensitive")


class RolesOut(s.Serializer):
    def get_fields(self) -> dict[str, s.Field]:
        return role_fields(ROLES)


class LayoutOut(s.Serializer):
    """Null where it does not apply to the file's format."""

    encoding = s.CharField(allow_null=True)
    separator = s.CharField(allow_null=True)
    skip_lines = s.IntegerField(allow_null=True)
    header = s.BooleanField(allow_null=True)
    sheet = s.CharField(allow_null=True)
    names = s.ListField(child=s.CharField(), allow_null=True)
    decimal = s.CharField(allow_null=True)
    dates = s.CharField(allow_null=True)
    age_on = s.CharField(allow_null=True)
    categories = s.ListField(child=s.CharField(), allow_null=True)
    as_written = s.ListField(child=s.CharField(), allow_null=True)


class PreviewOut(s.Serializer):
    layout = LayoutOut()
    notes = _texts()
    note_keys = _texts()
    sheets = _texts()
    columns = _texts()
    rows = s.ListField(child=_texts())


class DatasetOut(RecordOut):
    upload = UploadOut()
    version = s.IntegerField()
    layout = LayoutOut()
    roles = RolesOut(source="as_roles")
    grounds = s.DictField(child=s.CharField())
    inputs = s.ListField(child=s.CharField())
    summary = StoredField(DatasetSummary)
    join = JoinOut(allow_null=True)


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
        values = sources.with_file(values, actor=self.actor)
        upload = datasets.upload_file(self.project, actor=self.actor, replaces=replaces, **values)
        return Response(UploadOut(upload).data, status=201)


class Joins(DataView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Join a second table. A dataset of the upload can then name its columns",
        request=NewJoin,
        responses={201: JoinOut},
    )
    def post(self, request: Request, slug: str, upload_id: UUID) -> Response:
        upload = get_object_or_404(self.owned(Upload), pk=upload_id)
        values = sources.with_file(self.read(NewJoin), actor=self.actor)
        return Response(JoinOut(joins.add(self.project, upload, actor=self.actor, **values)).data, status=201)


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
                "layout": LayoutOut(table.layout).data,
                **public({"notes": [note.stored() for note in table.notes]}),
                "sheets": table.sheets,
                "columns": list(table.frame.columns),
                "rows": rows,
            }
        )


class Datasets(DataView):
    @extend_schema(summary="List dataset versions", responses=DatasetOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        versions = self.owned(DatasetVersion).select_related(
            "author", "cycle", "upload__author", "upload__cycle", "join__author", "join__cycle"
        )
        return Response(DatasetOut(versions, many=True).data)

    @extend_schema(summary="Confirm an upload's columns", request=NewDataset, responses={201: DatasetOut})
    def post(self, request: Request, slug: str) -> Response:
        values = self.read(NewDataset)
        upload = self.named(Upload, values, "upload")
        dataset = datasets.confirm_dataset(self.project, upload, actor=self.actor, columns=values)
        return Response(DatasetOut(dataset).data, status=201)


class Unmarkings(DataView):
    @extend_schema(
        summary="Undo a mistaken mark of generated data", request=Unmarking, responses={201: DatasetOut}
    )
    def post(self, request: Request, slug: str, dataset_id: UUID) -> Response:
        dataset = get_object_or_404(self.owned(DatasetVersion), pk=dataset_id)
        cleared = datasets.unmark(self.project, dataset, actor=self.actor, **self.read(Unmarking))
        return Response(DatasetOut(cleared).data, status=201)


urlpatterns = [
    path("uploads/", Uploads.as_view(), name="api-uploads"),
    path("uploads/<uuid:upload_id>/preview/", UploadPreview.as_view(), name="api-upload-preview"),
    path("uploads/<uuid:upload_id>/joins/", Joins.as_view(), name="api-joins"),
    path("datasets/", Datasets.as_view(), name="api-datasets"),
    path("datasets/<uuid:dataset_id>/unmark/", Unmarkings.as_view(), name="api-unmark"),
]
