from uuid import UUID

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from fbd_engine.access import Right
from fbd_engine.api.base import Input, ProjectView
from fbd_engine.api.parsing import JSONParser
from fbd_engine.api.results import StoredField
from fbd_engine.api.serializers import JobOut, RecordOut
from fbd_engine.core import language
from synthetic import selectors
from synthetic.core.charts import Chart
from synthetic.core.stress.report import Requirement
from synthetic.core.stress.results import Findings
from synthetic.models import CorrectiveAction
from synthetic.services import stress


class StressScope(Input):
    every_dial = s.BooleanField(
        default=False, help_text="Otherwise, only the scenarios that the plan requires."
    )
    against = s.ListField(
        child=s.CharField(),
        default=list,
        help_text="Explore a group, each part written COLUMN=VALUE. Such a test does not count at the gate.",
    )


class NewStressTest(StressScope):
    file = s.FileField(required=False, help_text="For a model that lives elsewhere: its answers, by row id.")


class StressTestOut(RecordOut):
    number = s.IntegerField()
    title = s.CharField()
    run = s.UUIDField(source="run_id")
    every_dial = s.BooleanField()
    against = StoredField(list[tuple[str, str]], allow_null=True)
    job = JobOut()
    verdict = s.CharField(allow_null=True)


class SweepReportOut(s.Serializer):
    title = s.CharField()
    group = s.CharField(source="target")
    required = s.BooleanField(source="is_required")  # type: ignore[assignment]
    verdict = s.CharField(source="sweep.verdict", allow_null=True)
    boundary = s.CharField()
    charts = StoredField(list[Chart])
    other_charts = StoredField(list[Chart], help_text="For the metrics that have no limit.")
    columns = StoredField(list[str])
    rows = StoredField(list[list[str]])


class StressReportOut(s.Serializer):
    verdict = s.CharField(allow_null=True)
    headline = s.CharField()
    detail = s.CharField()
    summary = s.CharField()
    method = s.CharField()
    notes = StoredField(list[str])
    requirements = StoredField(list[Requirement])
    sweeps = SweepReportOut(many=True)


class StressTestDetailOut(StressTestOut):
    result = StoredField(Findings, source="outcome.content", allow_null=True)
    report = StressReportOut(allow_null=True, help_text="The result in words, with each sweep's boundary.")


class StressActionOut(s.Serializer):
    id = s.UUIDField(source="action.pk")
    test = s.UUIDField(source="action.test_id")
    opened = s.CharField()
    finding = s.CharField(source="action.finding")
    advice = s.CharField(source="action.test.report.advice")
    status = s.CharField(help_text=", ".join(selectors.ACTION_STATES))
    response = s.CharField()


class NewRemedy(Input):
    owner = s.CharField()
    measure = s.CharField()


class StressTests(ProjectView):
    parser_classes = [JSONParser, MultiPartParser]

    @extend_schema(summary="List the stress tests", responses=StressTestOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(StressTestOut(selectors.all_tests(self.project), many=True).data)

    @extend_schema(summary="Stress the nominated run", request=NewStressTest, responses={202: StressTestOut})
    def post(self, request: Request, slug: str) -> Response:
        test = stress.start_test(self.project, actor=self.actor, **self.read(NewStressTest))
        return Response(StressTestOut(test).data, status=202)


class StressTestDetail(ProjectView):
    @extend_schema(summary="A stress test, with its sweeps", responses=StressTestDetailOut)
    def get(self, request: Request, slug: str, test_id: UUID) -> Response:
        test = get_object_or_404(selectors.all_tests(self.project), pk=test_id)
        with language.english():
            return Response(StressTestDetailOut(test).data)


class ScenarioRows(ProjectView):
    writes = Right.ROWS

    @extend_schema(
        summary="Download the rows that a model which lives elsewhere is to decide",
        request=StressScope,
        responses={(200, "text/csv"): OpenApiTypes.BINARY},
    )
    def post(self, request: Request, slug: str) -> HttpResponseBase:
        return stress.scenario_rows(self.project, actor=self.actor, **self.read(StressScope))


class StressActions(ProjectView):
    @extend_schema(
        summary="List the corrective actions of stress tests", responses=StressActionOut(many=True)
    )
    def get(self, request: Request, slug: str) -> Response:
        with language.english():
            return Response(StressActionOut(selectors.corrections(self.cycle), many=True).data)


class Remedies(ProjectView):
    @extend_schema(
        summary="Say who will put a failure right, and how", request=NewRemedy, responses={201: RecordOut}
    )
    def post(self, request: Request, slug: str, action_id: UUID) -> Response:
        action = get_object_or_404(CorrectiveAction, cycle__project=self.project, pk=action_id)
        remedy = stress.assign_action(self.project, action, actor=self.actor, **self.read(NewRemedy))
        return Response(RecordOut(remedy).data, status=201)


urlpatterns = [
    path("stress-tests/", StressTests.as_view(), name="api-stress-tests"),
    path("stress-tests/rows/", ScenarioRows.as_view(), name="api-scenario-rows"),
    path("stress-tests/<uuid:test_id>/", StressTestDetail.as_view(), name="api-stress-test"),
    path("stress-actions/", StressActions.as_view(), name="api-stress-actions"),
    path("stress-actions/<uuid:action_id>/", Remedies.as_view(), name="api-stress-action"),
]
