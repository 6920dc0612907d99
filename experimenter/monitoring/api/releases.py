from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from experimenter.monitoring import comparison, history, results, review, selectors, shipping
from experimenter.monitoring.services import changes
from fbd_engine import progress
from fbd_engine.access import Right
from fbd_engine.api.base import Input, ProjectView, Reason, optional_text
from fbd_engine.api.results import StoredField, StoredReply
from fbd_engine.api.serializers import RecordOut
from fbd_engine.manifests import Change
from fbd_engine.models import Release, ReleaseChange
from fbd_engine.services import lifecycle


class ReleaseStateOut(s.Serializer):
    state = s.CharField()


class ReleaseComparisonOut(s.Serializer):
    before = StoredField(results.ReleaseResults)
    after = StoredField(results.ReleaseResults)
    changes = StoredField(list[Change])


class NewModification(Input):
    description = s.CharField()
    substantial = s.BooleanField()


class HistoryOut(s.Serializer):
    time = s.DateTimeField()
    kind = s.CharField()
    title = s.CharField()
    detail = s.CharField()


class NewConfirmation(Input):
    digest = s.CharField()
    note = optional_text()


class Shipping(ProjectView):
    @extend_schema(
        summary="Whether the release may ship. Read “ok”: a refusal also answers 200",
        parameters=[
            OpenApiParameter("release", str, description="The name that the release must have."),
            OpenApiParameter("model", str, description="The digest that its model must have."),
        ],
        responses=StoredReply(results.ShippingAnswer),
    )
    def get(self, request: Request, slug: str) -> Response:
        answer = shipping.ask(
            self.project, request.query_params.get("release"), request.query_params.get("model")
        )
        return Response(answer.public(), headers={"Cache-Control": "no-store"})


class _Numbered(ProjectView):
    def release(self, number: int) -> Release:
        return get_object_or_404(selectors.releases(self.project), number=number)


class ReleaseDetail(_Numbered):
    @extend_schema(
        summary="A release's state, and its results in test and in service",
        responses=StoredReply(results.ReleaseResults),
    )
    def get(self, request: Request, slug: str, release_number: int) -> Response:
        return Response(comparison.results_of(self.release(release_number)).public())


class ReleaseComparison(_Numbered):
    @extend_schema(summary="How another release differs from this one", responses=ReleaseComparisonOut)
    def get(self, request: Request, slug: str, release_number: int, other_release: int) -> Response:
        before, after = self.release(release_number), self.release(other_release)
        answer = {
            "before": comparison.results_of(before),
            "after": comparison.results_of(after),
            "changes": history.differences(before, after),
        }
        return Response(ReleaseComparisonOut(answer).data)


class Suspension(_Numbered):
    state = ReleaseChange.State.SUSPENDED

    @extend_schema(summary="Suspend, resume or retire a release", request=Reason, responses=ReleaseStateOut)
    def post(self, request: Request, slug: str, release_number: int) -> Response:
        release = self.release(release_number)
        lifecycle.change_release(release, self.state, actor=self.actor, **self.read(Reason))
        return Response({"state": progress.release_state(release)})


class Resumption(Suspension):
    state, writes = ReleaseChange.State.RESUMED, Right.REVIEW


class Retirement(Suspension):
    state, writes = ReleaseChange.State.RETIRED, Right.MANAGE


class Modifications(ProjectView):
    @extend_schema(summary="Record a modification", request=NewModification, responses={201: RecordOut})
    def post(self, request: Request, slug: str) -> Response:
        made = changes.record_modification(self.project, actor=self.actor, **self.read(NewModification))
        return Response(RecordOut(made).data, status=201)


class History(ProjectView):
    @extend_schema(summary="The change history", responses=HistoryOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(HistoryOut(history.change_history(self.project), many=True).data)


class SinceRelease(ProjectView):
    @extend_schema(
        summary="What has changed in law, data and results", responses=StoredReply(results.SinceRelease)
    )
    def get(self, request: Request, slug: str) -> Response:
        return Response(review.since_release(self.cycle, selectors.in_service(self.project)).public())

    @extend_schema(
        summary="Confirm the answers, in a re-evaluation", request=NewConfirmation, responses={201: RecordOut}
    )
    def post(self, request: Request, slug: str) -> Response:
        confirmed = changes.confirm_answers(self.project, actor=self.actor, **self.read(NewConfirmation))
        return Response(RecordOut(confirmed).data, status=201)


_RELEASE = "releases/<int:release_number>"

urlpatterns = [
    path("release-gate/", Shipping.as_view(), name="api-release-gate"),
    path(f"{_RELEASE}/", ReleaseDetail.as_view(), name="api-release"),
    path(
        f"{_RELEASE}/compare/<int:other_release>/", ReleaseComparison.as_view(), name="api-compare-releases"
    ),
    path(f"{_RELEASE}/suspend/", Suspension.as_view(), name="api-suspend-release"),
    path(f"{_RELEASE}/resume/", Resumption.as_view(), name="api-resume-release"),
    path(f"{_RELEASE}/retire/", Retirement.as_view(), name="api-retire-release"),
    path("modifications/", Modifications.as_view(), name="api-modifications"),
    path("change-history/", History.as_view(), name="api-change-history"),
    path("since-release/", SinceRelease.as_view(), name="api-since-release"),
]
