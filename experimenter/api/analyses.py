from typing import Any
from uuid import UUID

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from experimenter import downloads
from experimenter.api.datasets import DataView
from experimenter.core.analyses import reproduction
from experimenter.core.analyses.causes.results import Decomposition
from experimenter.core.analyses.influence_results import Influence
from experimenter.core.analyses.profiling import ProfileResult
from experimenter.core.observations.groups import MIN_GROUP
from experimenter.models import Analysis, DatasetVersion, Run
from experimenter.models.analyses import (
    Audited,
    AuditSettings,
    ProfileSettings,
    ReproductionSettings,
    WhySettings,
)
from experimenter.services import analyses
from fbd_engine.access import Right
from fbd_engine.api.base import Input
from fbd_engine.api.results import StoredField
from fbd_engine.api.serializers import JobOut, RecordOut


class NewAudit(Input):
    dataset = s.UUIDField()
    limits = s.DictField(child=s.FloatField(), default=dict)
    min_group = s.IntegerField(default=MIN_GROUP, max_value=10**9)
    outcomes_only = s.BooleanField(default=False, help_text="Audit the recorded outcomes, not the decisions.")


class NewProfile(Input):
    dataset = s.UUIDField()
    population = s.DictField(
        child=s.DictField(child=s.FloatField()), default=dict, help_text="Column to group to share."
    )


class AnalysisOut(RecordOut):
    kind = s.CharField()
    title = s.CharField()
    dataset = s.UUIDField(source="dataset_id")
    settings = StoredField(AuditSettings | ProfileSettings | ReproductionSettings | WhySettings)
    job = JobOut()


class AnalysisDetailOut(AnalysisOut):
    result = StoredField(
        Audited | ProfileResult | reproduction.Reproduction | Decomposition | Influence,
        source="outcome.content",
        allow_null=True,
    )
    libraries = s.DictField(child=s.CharField(), source="outcome.libraries", allow_null=True)


class Audits(DataView):
    @extend_schema(summary="Audit a dataset outside the plan", request=NewAudit, responses={202: AnalysisOut})
    def post(self, request: Request, slug: str) -> Response:
        values = self.read(NewAudit)
        dataset = self.named(DatasetVersion, values, "dataset")
        started = analyses.start_audit(self.project, dataset, actor=self.actor, **values)
        return Response(AnalysisOut(started).data, status=202)


class Profiles(DataView):
    @extend_schema(summary="Profile a dataset", request=NewProfile, responses={202: AnalysisOut})
    def post(self, request: Request, slug: str) -> Response:
        values = self.read(NewProfile)
        dataset = self.named(DatasetVersion, values, "dataset")
        started = analyses.start_profile(self.project, dataset, actor=self.actor, **values)
        return Response(AnalysisOut(started).data, status=202)


class Analyses(DataView):
    @extend_schema(
        summary="List profiles, reproductions and audits outside the plan", responses=AnalysisOut(many=True)
    )
    def get(self, request: Request, slug: str) -> Response:
        return Response(AnalysisOut(self.owned(Analysis), many=True).data)


class AnalysisDetail(DataView):
    @extend_schema(summary="One of those, with its result", responses=AnalysisDetailOut)
    def get(self, request: Request, slug: str, analysis_id: UUID) -> Response:
        return Response(AnalysisDetailOut(get_object_or_404(self.owned(Analysis), pk=analysis_id)).data)


class Reproduction(DataView):
    writes = Right.ROWS

    @extend_schema(
        summary="Compute the result again, and compare", request=None, responses={202: AnalysisOut}
    )
    def post(self, request: Request, slug: str, record_id: UUID, model: Any) -> Response:
        original = get_object_or_404(self.owned(model), pk=record_id)
        started = analyses.reproduce(self.project, original, actor=self.actor)
        return Response(AnalysisOut(started).data, status=202)


class Tables(DataView):
    @extend_schema(
        summary="The result's tables, as csv or xlsx",
        responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str, record_id: UUID, kind: str, model: Any) -> FileResponse:
        return downloads.tables(
            self.project, get_object_or_404(self.owned(model), pk=record_id), kind, actor=self.actor
        )


class Report(DataView):
    @extend_schema(
        summary="The result as a report of two pages",
        responses={(200, "application/pdf"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str, record_id: UUID, model: Any) -> FileResponse:
        return downloads.report(
            self.project, get_object_or_404(self.owned(model), pk=record_id), actor=self.actor
        )


urlpatterns = [
    path("audits/", Audits.as_view(), name="api-audits"),
    path("profiles/", Profiles.as_view(), name="api-profiles"),
    path("analyses/", Analyses.as_view(), name="api-analyses"),
    path("analyses/<uuid:analysis_id>/", AnalysisDetail.as_view(), name="api-analysis"),
]
for folder, name, model in (("runs", "run", Run), ("analyses", "analysis", Analysis)):
    urlpatterns += [
        path(
            f"{folder}/<uuid:record_id>/reproduction/",
            Reproduction.as_view(),
            {"model": model},
            name=f"api-reproduce-{name}",
        ),
        path(
            f"{folder}/<uuid:record_id>/tables.<slug:kind>",
            Tables.as_view(),
            {"model": model},
            name=f"api-export-{name}",
        ),
        path(
            f"{folder}/<uuid:record_id>/report.pdf",
            Report.as_view(),
            {"model": model},
            name=f"api-report-{name}",
        ),
    ]
