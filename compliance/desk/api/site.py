"""What spans projects. A token sees only its own."""

from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from compliance.desk import portfolio
from compliance.desk.api import queries
from compliance.desk.forms import PortfolioFilter
from compliance.organisation import api as organisation
from fbd_engine import downloads
from fbd_engine.api.base import ApiView

_TYPES = ["csv", "xlsx"]


class StandingOut(s.Serializer):
    slug = s.CharField()
    name = s.CharField()
    state = s.CharField(
        help_text="While it is “rechecking” or “unreadable”, the fields that follow are null."
    )
    risk = s.CharField(allow_null=True)
    cycle = s.IntegerField(allow_null=True)
    phase = s.CharField(allow_null=True)
    verdict = s.CharField(
        allow_null=True, help_text="Of the nominated run and its tests, “outdated” or “untested”."
    )
    live = s.CharField(allow_null=True, help_text="The verdict on live decisions, or “unchecked”.")
    lapsed = s.ListField(child=s.CharField(), allow_null=True)
    waivers = s.IntegerField(allow_null=True)
    waiver_ends = s.DateField(allow_null=True)
    alerts = s.IntegerField(allow_null=True)
    breach = s.BooleanField(allow_null=True)
    incidents = s.IntegerField(allow_null=True)
    legal_date = s.DateField(allow_null=True)
    legal_reason = s.CharField(allow_null=True)
    archived = s.DateField(allow_null=True)
    is_example = s.BooleanField(help_text="It is made up, and describes no real system.")
    unverified = s.BooleanField(help_text="The latest check of its audit trail found a problem.")


class WaitingOut(s.Serializer):
    slug = s.CharField()
    name = s.CharField()
    phase = s.CharField()
    incident = s.IntegerField(allow_null=True, help_text="Its number, if an incident's report is what waits.")
    submitted = s.DateTimeField()
    submitted_by = s.CharField()
    approved_before = s.BooleanField()
    yours = s.BooleanField(help_text="You may decide it.")


class QueueOut(s.Serializer):
    waiting = WaitingOut(many=True)
    rechecking = s.IntegerField(help_text="Projects that may be missing, because they are being rechecked.")


class Portfolio(ApiView):
    @extend_schema(
        summary="Every system's standing, the most urgent first",
        parameters=queries.parameters(PortfolioFilter),
        responses=StandingOut(many=True),
    )
    def get(self, request: Request) -> Response:
        found = portfolio.complete(
            self.reachable_projects(), queries.read(PortfolioFilter(request.query_params))
        )
        return Response(StandingOut([portfolio.line(each) for each in found], many=True).data)


class Export(ApiView):
    @extend_schema(
        summary="Export the portfolio",
        parameters=queries.parameters(PortfolioFilter, type=_TYPES),
        responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request) -> FileResponse:
        filters = queries.read(PortfolioFilter(request.query_params), type=_TYPES)
        found, kind = portfolio.complete(self.reachable_projects(), filters), filters["type"] or "csv"
        return downloads.attachment(portfolio.export(found, kind, actor=self.actor), f"portfolio.{kind}")


class Queue(ApiView):
    @extend_schema(
        summary="The phases and incident reports that await review, oldest first", responses=QueueOut
    )
    def get(self, request: Request) -> Response:
        waiting, rechecking = portfolio.queue(self.reachable_projects(), self.actor)
        return Response(QueueOut({"waiting": waiting, "rechecking": rechecking}).data)


urlpatterns = [
    path("portfolio/", Portfolio.as_view(), name="api-portfolio"),
    path("portfolio/export/", Export.as_view(), name="api-portfolio-export"),
    path("review-queue/", Queue.as_view(), name="api-queue"),
    path("organisation/", organisation.Details.as_view(), name="api-organisation"),
]
