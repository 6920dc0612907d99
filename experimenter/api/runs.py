from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from experimenter import causes, selectors
from experimenter.api.datasets import DataView
from experimenter.core.analyses.experiment_results import ExperimentResult
from experimenter.core.training.splits import SPLITS
from experimenter.models import DatasetVersion, PipelineUpload, Run
from experimenter.services import runs
from fbd_engine.api.base import Input, Reason, optional_text
from fbd_engine.api.results import StoredField
from fbd_engine.api.serializers import JobOut, RecordOut


class NewSetup(Input):
    dataset = s.UUIDField()
    learner = s.CharField(
        allow_blank=True,
        default="",
        help_text="logistic, boosting, forest, or scores for the table's score column. Empty: audit the "
        "recorded decisions, unless a pipeline is given.",
    )
    pipeline = s.UUIDField(required=False, help_text="One of the team's own models, in place of a learner.")
    split = s.ChoiceField(list(SPLITS), default="stratified")
    split_column = optional_text()
    review_share = s.FloatField(
        default=0.1, help_text="Of cases, around a shared cutoff, for a person to decide."
    )
    seed = s.IntegerField(default=0, min_value=0, max_value=2**31 - 1)


class NewRun(NewSetup):
    method = s.CharField(allow_blank=True, default="", help_text="A mitigation, or a chain such as a+b.")


class SetupOut(RecordOut):
    number = s.IntegerField()
    title = s.CharField()
    dataset = s.UUIDField(source="dataset_id")
    plan = s.IntegerField(source="plan.version")
    learner = s.CharField()
    pipeline = s.UUIDField(source="pipeline_id", allow_null=True)
    split = s.CharField()
    split_column = s.CharField()
    seed = s.IntegerField()
    job = JobOut()
    missing_grounds = s.ListField(child=s.CharField())


class RunOut(SetupOut):
    method = s.CharField()
    comparison = s.UUIDField(source="comparison_id", allow_null=True)
    verdict = s.SerializerMethodField()

    def get_verdict(self, run: Run) -> str | None:
        return causes.whole_verdict(run)


class SetupView(DataView):
    def requested(self, shape: type[NewSetup]) -> dict[str, Any]:
        values = self.read(shape)
        values["dataset"] = self.named(DatasetVersion, values, "dataset")
        if "pipeline" in values:
            values["pipeline"] = self.named(PipelineUpload, values, "pipeline")
        return values


class RunDetailOut(RunOut):
    result = StoredField(ExperimentResult, source="outcome.content", allow_null=True)
    libraries = s.DictField(child=s.CharField(), source="outcome.libraries", allow_null=True)


class NewNomination(Input):
    reason = s.CharField()
    held_out = s.BooleanField(
        default=False, help_text="For a system built elsewhere: the system was not built on these rows."
    )


class Runs(SetupView):
    @extend_schema(summary="List the cycle's development runs", responses=RunOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(RunOut(selectors.runs(self.cycle), many=True).data)

    @extend_schema(summary="Start a run of the plan", request=NewRun, responses={202: RunOut})
    def post(self, request: Request, slug: str) -> Response:
        run = runs.start_run(self.project, actor=self.actor, **self.requested(NewRun))
        return Response(RunOut(run).data, status=202)


class RunDetail(DataView):
    @extend_schema(summary="A run, with its result", responses=RunDetailOut)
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


class NominationWithdrawal(DataView):
    @extend_schema(summary="Withdraw the nomination", request=Reason, responses={201: RecordOut})
    def post(self, request: Request, slug: str) -> Response:
        record = runs.withdraw_nomination(self.project, actor=self.actor, **self.read(Reason))
        return Response(RecordOut(record).data, status=201)


urlpatterns = [
    path("nomination/withdraw/", NominationWithdrawal.as_view(), name="api-withdraw-nomination"),
    path("runs/", Runs.as_view(), name="api-runs"),
    path("runs/<uuid:run_id>/", RunDetail.as_view(), name="api-run"),
    path("runs/<uuid:run_id>/nomination/", Nominations.as_view(), name="api-nomination"),
]
