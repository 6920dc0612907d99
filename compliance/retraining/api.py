from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from compliance.models import ModelSubmission
from compliance.retraining import comparing, intake, standing, steps
from compliance.retraining.results import Contrast, Standing
from experimenter import candidate, causes
from experimenter.api.datasets import LayoutShape, WordsShape
from experimenter.api.roles import role_fields
from experimenter.core.observations.roles import ROLES
from experimenter.core.stats.results import AuditResult
from fbd_engine import access, gates
from fbd_engine.access import Right
from fbd_engine.api.base import Input, ProjectView, optional_text
from fbd_engine.api.results import StoredField
from fbd_engine.api.serializers import RecordOut
from fbd_engine.core import blocks, terminal
from fbd_engine.core.phases import Phase
from fbd_engine.core.verdicts import Verdict


class ColumnsShape(Input):
    layout = LayoutShape(required=False)
    grounds = s.DictField(child=s.CharField(), required=False)
    words = WordsShape(required=False)
    inputs = s.ListField(child=s.CharField(), required=False)

    def get_fields(self) -> dict[str, s.Field]:
        return super().get_fields() | role_fields(ROLES)


class NewModelSubmission(Input):
    data = s.FileField(help_text="Rows that the model was not built on.")  # type: ignore[assignment]
    model = s.FileField(required=False, help_text="A model file, or an MLflow folder as a zip.")
    endpoint = s.CharField(required=False, help_text="In its place, the address of an endpoint.")
    learner = s.CharField(required=False, help_text="In its place, a learner to train here.")
    name = s.CharField(required=False, help_text="For the release of a retrain.")
    note = optional_text()
    favourable_class = s.ListField(child=s.CharField(), required=False)
    details = s.CharField(required=False, help_text="JSON: what the model's file does not say.")
    columns = s.CharField(
        required=False,
        help_text="JSON: a dataset's fields, where they differ from the earlier one's. “sensitive” may "
        "stand in for “grounds”.",
    )

    def validate_details(self, text: str) -> Any:
        return s.DictField().run_validation(s.JSONField(binary=True).run_validation(text))

    def validate_columns(self, text: str) -> Any:
        return ColumnsShape().run_validation(self.validate_details(text))


class ModelSubmissionOut(RecordOut):
    name = s.CharField()
    link = s.CharField(source="url", help_text="The path of its page.")
    run = s.UUIDField(source="run_id")
    retrain_of = s.IntegerField(source="release.number", allow_null=True, help_text="A release's number.")


class ModelSubmissionDetailOut(s.Serializer):
    submission = ModelSubmissionOut()
    standing = StoredField(Standing)
    audit = StoredField(AuditResult, allow_null=True)
    comparison = StoredField(Contrast, allow_null=True)
    model_digest = s.CharField(allow_null=True, help_text="Of the file that would ship.")
    review_digest = s.CharField(allow_null=True, help_text="Send this with the review of a retrain.")
    text = s.CharField(help_text="The result, laid out for a terminal.")


class NewRetrainReview(Input):
    digest = s.CharField()
    approve = s.BooleanField(help_text="True finds it no substantial modification, and releases it.")
    reason = optional_text()


class _Submitted(ProjectView):
    def submission(self, submission_id: UUID) -> ModelSubmission:
        return get_object_or_404(ModelSubmission, cycle__project=self.project, pk=submission_id)


class ModelSubmissions(ProjectView):
    parser_classes = [MultiPartParser]

    @extend_schema(summary="List the submitted models", responses=ModelSubmissionOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        found = ModelSubmission.objects.filter(cycle__project=self.project)
        related = found.select_related("author", "release", "cycle__project")
        return Response(ModelSubmissionOut(related, many=True).data)

    @extend_schema(
        summary="Submit a table and a model. After a release, this starts a retrain",
        request=NewModelSubmission,
        responses={202: ModelSubmissionOut},
    )
    def post(self, request: Request, slug: str) -> Response:
        submission = intake.submit(self.project, actor=self.actor, **self.read(NewModelSubmission))
        return Response(ModelSubmissionOut(submission).data, status=202)


class ModelSubmissionDetail(_Submitted):
    @extend_schema(summary="A submitted model's results, and its stage", responses=ModelSubmissionDetailOut)
    def get(self, request: Request, slug: str, submission_id: UUID) -> Response:
        submission = self.submission(submission_id)
        sees_rows = Right.ROWS in access.rights(self.actor, self.project)
        found = standing.of(self.cycle, submission, sees_rows=sees_rows)
        answer: dict[str, Any] = {"submission": submission, "standing": found, "text": ""}
        run, compared = submission.run, getattr(submission, "comparison", None)
        if found.stage != "working" and run.outcome:
            # A run that misses its other limits is not split, and needs no word of that.
            report = causes.whole_report(run) if run.verdict == Verdict.PASS else run.whole_report
            parts = [report.brief(), *(comparing.laid_out(submission) if compared else [])]
            answer |= {
                "audit": run.audit,
                "comparison": compared and compared.contrast,
                "model_digest": candidate.model_digest(run),
                "text": terminal.render(blocks.flat(parts)),
            }
        if found.stage == "in_review":
            answer["review_digest"] = gates.gate(self.cycle, Phase.DEPLOYMENT).digest
        return Response(ModelSubmissionDetailOut(answer).data)


class RetrainReviews(_Submitted):
    writes = Right.REVIEW

    @extend_schema(
        summary="Approve a retrain, or send it back", request=NewRetrainReview, responses={201: RecordOut}
    )
    def post(self, request: Request, slug: str, submission_id: UUID) -> Response:
        retrain = self.submission(submission_id)
        decided = steps.review(self.project, retrain, actor=self.actor, **self.read(NewRetrainReview))
        return Response(RecordOut(decided).data, status=201)


_ONE = "model-submissions/<uuid:submission_id>"

urlpatterns = [
    path("model-submissions/", ModelSubmissions.as_view(), name="api-model-submissions"),
    path(f"{_ONE}/", ModelSubmissionDetail.as_view(), name="api-model-submission"),
    path(f"{_ONE}/review/", RetrainReviews.as_view(), name="api-review-retrain"),
]
