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

from experimenter import selectors
from experimenter.core.tables import Layout
from experimenter.models import DatasetVersion, MonitoringPlan, Upload
from experimenter.services import datasets, monitoring, runs
from fbd_engine.access import Right
from fbd_engine.api.base import Input, ProjectView, optional_text
from fbd_engine.api.serializers import JobOut, RecordOut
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
    header = s.BooleanField(required=False)


class PreviewOut(s.Serializer):
    layout = LayoutShape()
    notes = _texts()
    columns = _texts()
    rows = s.ListField(child=_texts())


class WordsShape(Input):
    good_outcome = s.CharField(required=False)
    bad_outcome = s.CharField(required=False)
    good_decision = s.CharField(required=False)
    bad_decision = s.CharField(required=False)


class NewBatch(Input):
    upload = s.UUIDField()
    layout = LayoutShape(required=False)
    grounds = s.DictField(child=s.CharField(), required=False, help_text="Protected ground to column.")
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
    words = WordsShape(required=False)


class NewDataset(NewBatch):
    grounds = s.DictField(child=s.CharField(), help_text="Protected ground to column.")
    inputs = _texts("Default: every other column that raises no doubt.")


class DatasetOut(RecordOut):
    upload = UploadOut()
    version = s.IntegerField()
    layout = s.JSONField()
    roles = s.JSONField()
    grounds = s.JSONField()
    inputs = s.JSONField()
    summary = s.JSONField()


class NewRun(Input):
    dataset = s.UUIDField()
    learner = s.CharField(
        allow_blank=True, default="", help_text="logistic or boosting. Empty: audit the recorded decisions."
    )
    method = optional_text()
    seed = s.IntegerField(default=0, min_value=0, max_value=2**31 - 1)


class RunOut(RecordOut):
    number = s.IntegerField()
    title = s.CharField()
    dataset = s.UUIDField(source="dataset_id")
    plan = s.IntegerField(source="plan.version")
    learner = s.CharField()
    method = s.CharField()
    seed = s.IntegerField()
    job = JobOut()
    verdict = s.CharField(allow_null=True)
    missing_grounds = _texts()


class RunDetailOut(RunOut):
    result = s.JSONField(source="outcome.content", allow_null=True)
    libraries = s.JSONField(source="outcome.libraries", allow_null=True)


class NewNomination(Input):
    reason = s.CharField()
    held_out = s.BooleanField(
        default=False, help_text="For recorded decisions: the system was not built on these rows."
    )


class MonitoringPlanShape(Input):
    every = s.ChoiceField(MonitoringPlan.Every.values)
    review_months = s.IntegerField()
    owner = s.CharField()
    response = s.CharField()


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

    @extend_schema(summary="The first rows of an upload, and what was assumed", responses=PreviewOut)
    def get(self, request: Request, slug: str, upload_id: UUID) -> Response:
        table = datasets.read(
            get_object_or_404(self.owned(Upload), pk=upload_id), Layout(), first=datasets.PREVIEW_ROWS
        )
        rows = table.frame.to_numpy().tolist()
        return Response(
            {
                "layout": vars(table.layout),
                "notes": table.notes,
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


class Runs(DataView):
    @extend_schema(summary="List the cycle's development runs", responses=RunOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(RunOut(selectors.runs(self.cycle), many=True).data)

    @extend_schema(summary="Start a run of the plan", request=NewRun, responses={202: RunOut})
    def post(self, request: Request, slug: str) -> Response:
        values = self.read(NewRun)
        dataset = self.named(DatasetVersion, values, "dataset")
        return Response(
            RunOut(runs.start_run(self.project, dataset, actor=self.actor, **values)).data, status=202
        )


class RunDetail(DataView):
    @extend_schema(summary="A run or batch, with its result", responses=RunDetailOut)
    def get(self, request: Request, slug: str, run_id: UUID) -> Response:
        return Response(RunDetailOut(get_object_or_404(selectors.all_runs(self.project), pk=run_id)).data)


class Nominations(DataView):
    @extend_schema(summary="Nominate a run", request=NewNomination, responses={201: RecordOut})
    def post(self, request: Request, slug: str, run_id: UUID) -> Response:
        run = get_object_or_404(selectors.all_runs(self.project), pk=run_id)
        return Response(
            RecordOut(runs.nominate(self.project, run, actor=self.actor, **self.read(NewNomination))).data,
            status=201,
        )


class MonitoringPlanView(DataView):
    @extend_schema(summary="The monitoring plan", responses=MonitoringPlanShape)
    def get(self, request: Request, slug: str) -> Response:
        plan = get_object_or_404(MonitoringPlan.objects.filter(cycle=self.cycle).reverse()[:1])
        return Response(MonitoringPlanShape(plan).data)

    @extend_schema(
        summary="Set the monitoring plan", request=MonitoringPlanShape, responses=MonitoringPlanShape
    )
    def post(self, request: Request, slug: str) -> Response:
        return Response(
            MonitoringPlanShape(
                monitoring.plan_monitoring(self.project, actor=self.actor, **self.read(MonitoringPlanShape))
            ).data
        )


class Batches(DataView):
    @extend_schema(summary="List monitored batches", responses=RunOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(RunOut(selectors.batches(self.project), many=True).data)

    @extend_schema(
        summary="Judge a batch. Roles default to the released dataset's",
        request=NewBatch,
        responses={202: RunOut},
    )
    def post(self, request: Request, slug: str) -> Response:
        values = self.read(NewBatch)
        upload, columns = (
            self.named(Upload, values, "upload"),
            monitoring.released_columns(self.project) | values,
        )
        return Response(
            RunOut(monitoring.check_batch(self.project, upload, actor=self.actor, columns=columns)).data,
            status=202,
        )


urlpatterns = [
    path("uploads/", Uploads.as_view(), name="api-uploads"),
    path("uploads/<uuid:upload_id>/preview/", UploadPreview.as_view(), name="api-upload-preview"),
    path("datasets/", Datasets.as_view(), name="api-datasets"),
    path("runs/", Runs.as_view(), name="api-runs"),
    path("runs/<uuid:run_id>/", RunDetail.as_view(), name="api-run"),
    path("runs/<uuid:run_id>/nomination/", Nominations.as_view(), name="api-nomination"),
    path("monitoring-plan/", MonitoringPlanView.as_view(), name="api-monitoring-plan"),
    path("batches/", Batches.as_view(), name="api-batches"),
]
