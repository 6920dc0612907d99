from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from experimenter.api.datasets import DataView
from experimenter.core.monitoring.results import PeriodSummary, ShadowComparison
from experimenter.models import Run
from experimenter.monitoring import comparison, dashboard, selectors
from experimenter.monitoring.models import MonitoringPlan
from experimenter.monitoring.series import Series
from experimenter.monitoring.services import plans
from fbd_engine.api.base import Input, ProjectView, optional_text
from fbd_engine.api.results import StoredField


class MonitoringPlanShape(Input):
    every = s.ChoiceField(MonitoringPlan.Every.values)
    quiet_days = s.IntegerField(
        required=False,
        help_text="Days without data before an alert. A buyer may give 0, and rely on reviews.",
    )
    review_months = s.IntegerField()
    owner = s.CharField()
    response = s.CharField()


def _column() -> s.CharField:
    return s.CharField(required=False, allow_blank=True, help_text="A column's name. Empty: there is none.")


def _labels() -> s.ListField:
    return s.ListField(child=s.CharField(), required=False, max_length=200)


class FeedShape(Input):
    id, time, decision, score, outcome, weight = (_column() for _ in range(6))
    value, actual, rank, ranking, cluster = (_column() for _ in range(5))
    every_row = s.BooleanField(required=False, help_text="Count every row, although the test kept only some.")
    favourable_decision, unfavourable_decision, favourable, unfavourable = (_labels() for _ in range(4))


class PeriodOut(s.Serializer):
    release = s.IntegerField(source="series.release.number")
    start = s.DateField()
    ended = s.BooleanField()
    figures = StoredField(PeriodSummary, source="summary")


class NewShadow(Input):
    column = optional_text()
    run = s.UUIDField(required=False, help_text="In place of a column: a run that trained a model.")


class ShadowOut(s.Serializer):
    shadowing = s.CharField(allow_null=True)
    comparisons = StoredField(list[ShadowComparison])


class MonitoringPlanView(ProjectView):
    @extend_schema(summary="The monitoring plan", responses=MonitoringPlanShape)
    def get(self, request: Request, slug: str) -> Response:
        plan = get_object_or_404(MonitoringPlan.objects.filter(cycle=self.cycle).reverse()[:1])
        return Response(MonitoringPlanShape(plan).data)

    @extend_schema(
        summary="Set the monitoring plan", request=MonitoringPlanShape, responses=MonitoringPlanShape
    )
    def post(self, request: Request, slug: str) -> Response:
        plan = plans.plan_monitoring(self.project, actor=self.actor, **self.read(MonitoringPlanShape))
        return Response(MonitoringPlanShape(plan).data)


class FeedView(ProjectView):
    @extend_schema(summary="The columns that live decisions arrive in", responses=FeedShape)
    def get(self, request: Request, slug: str) -> Response:
        return Response(Series.of(selectors.in_service(self.project)).feed.public())

    @extend_schema(summary="Change some of those columns", request=FeedShape, responses=FeedShape)
    def post(self, request: Request, slug: str) -> Response:
        return Response(plans.set_feed(self.project, actor=self.actor, **self.read(FeedShape)).public())


class Periods(ProjectView):
    @extend_schema(summary="Each period's figures", responses=PeriodOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(PeriodOut(dashboard.rows(self.project), many=True).data)


class ShadowView(DataView):
    @extend_schema(summary="Shadowed candidates beside the live model", responses=ShadowOut)
    def get(self, request: Request, slug: str) -> Response:
        series = Series.of(selectors.in_service(self.project))
        shadow = series.shadow
        answer = {"shadowing": shadow and shadow.name, "comparisons": comparison.shadows(series)}
        return Response(ShadowOut(answer).data)

    @extend_schema(summary="Shadow a candidate from now on", request=NewShadow, responses=ShadowOut)
    def post(self, request: Request, slug: str) -> Response:
        values = self.read(NewShadow)
        run = self.named(Run, values, "run") if "run" in values else None
        plans.start_shadow(self.project, actor=self.actor, run=run, **values)
        return self.get(request, slug)

    @extend_schema(summary="Stop shadowing", responses={200: ShadowOut})
    def delete(self, request: Request, slug: str) -> Response:
        plans.stop_shadow(self.project, actor=self.actor)
        return self.get(request, slug)


urlpatterns = [
    path("monitoring-plan/", MonitoringPlanView.as_view(), name="api-monitoring-plan"),
    path("feed/", FeedView.as_view(), name="api-feed"),
    path("periods/", Periods.as_view(), name="api-periods"),
    path("shadow/", ShadowView.as_view(), name="api-shadow"),
]
