from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from experimenter.monitoring import selectors, services
from experimenter.monitoring.models import MonitoringPlan
from fbd_engine.api.base import Input, ProjectView
from fbd_engine.api.serializers import RecordOut


class MonitoringPlanShape(Input):
    every = s.ChoiceField(MonitoringPlan.Every.values)
    review_months = s.IntegerField()
    owner = s.CharField()
    response = s.CharField()


class MonitoringPlanView(ProjectView):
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
                services.plan_monitoring(self.project, actor=self.actor, **self.read(MonitoringPlanShape))
            ).data
        )


class NewBatch(Input):
    file = s.FileField()


class BatchOut(RecordOut):
    number = s.IntegerField()
    name = s.CharField()
    verdict = s.CharField()


class Batches(ProjectView):
    parser_classes = [JSONParser, MultiPartParser]

    @extend_schema(summary="List monitored batches", responses=BatchOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(BatchOut(selectors.batches(self.project), many=True).data)

    @extend_schema(summary="Judge a batch", request=NewBatch, responses={201: BatchOut})
    def post(self, request: Request, slug: str) -> Response:
        batch = services.check_batch(self.project, actor=self.actor, **self.read(NewBatch))
        return Response(BatchOut(batch).data, status=201)


urlpatterns = [
    path("monitoring-plan/", MonitoringPlanView.as_view(), name="api-monitoring-plan"),
    path("batches/", Batches.as_view(), name="api-batches"),
]
