from uuid import UUID

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from experimenter import selectors
from experimenter.api.datasets import DataView, NewBatch
from experimenter.models import DatasetVersion, MonitoringPlan, Upload
from experimenter.services import monitoring, runs
from fbd_engine.api.base import Input, optional_text
from fbd_engine.api.serializers import JobOut, RecordOut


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
    missing_grounds = s.ListField(child=s.CharField())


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
    path("runs/", Runs.as_view(), name="api-runs"),
    path("runs/<uuid:run_id>/", RunDetail.as_view(), name="api-run"),
    path("runs/<uuid:run_id>/nomination/", Nominations.as_view(), name="api-nomination"),
    path("monitoring-plan/", MonitoringPlanView.as_view(), name="api-monitoring-plan"),
    path("batches/", Batches.as_view(), name="api-batches"),
]
