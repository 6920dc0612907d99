from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from compliance.explanations import cases, decisions, inputs
from experimenter import selectors
from experimenter.core.analyses.one_decision.results import OneDecision
from experimenter.models import Run
from fbd_engine.access import Right
from fbd_engine.api.base import Input, ProjectView
from fbd_engine.api.results import StoredReply


class ForLetter(Input):
    request = s.IntegerField(
        min_value=1, required=False, help_text="The number of a request, whose letter's empty parts it fills."
    )
    confirmed = s.BooleanField(
        default=False, help_text="That this model made the decision, if nothing recorded shows it."
    )


class RowToExplain(ForLetter):
    row = s.IntegerField(help_text="Counting from 1 in the run's file.")


class DecisionToExplain(ForLetter):
    id = s.CharField(max_length=200)


class InputsSaid(Input):
    fixed = s.DictField(child=s.BooleanField(), default=dict, help_text="By column.")
    names = s.DictField(child=s.CharField(allow_blank=True), default=dict, help_text="By column.")


class ModelInput(s.Serializer):
    column = s.CharField()
    name = s.CharField()
    fixed = s.BooleanField()
    protected = s.BooleanField()


class Explaining(ProjectView):
    reads = writes = Right.ROWS

    def run(self, run_id: UUID) -> Run:
        return get_object_or_404(selectors.all_runs(self.project), pk=run_id)

    def explained(self, found: cases.Found, given: dict[str, Any]) -> Response:
        result = decisions.explain(found)
        if "request" in given:
            decisions.fill_in(found, result, given["request"], actor=self.actor, confirmed=given["confirmed"])
        return Response(result.public())


class OfRow(Explaining):
    @extend_schema(
        summary="Explain how a run's model decides one row",
        request=RowToExplain,
        responses=StoredReply(OneDecision),
    )
    def post(self, request: Request, slug: str, run_id: UUID) -> Response:
        given = self.read(RowToExplain)
        return self.explained(cases.in_run(self.run(run_id), given["row"], actor=self.actor), given)


class OfDecision(Explaining):
    @extend_schema(
        summary="Explain a live decision, by its id",
        request=DecisionToExplain,
        responses=StoredReply(OneDecision),
    )
    def post(self, request: Request, slug: str) -> Response:
        given = self.read(DecisionToExplain)
        return self.explained(cases.in_service(self.project, given["id"], actor=self.actor), given)


class Inputs(Explaining):
    writes = Right.EDIT

    @extend_schema(summary="A model's inputs, as explanations treat them", responses=ModelInput(many=True))
    def get(self, request: Request, slug: str, run_id: UUID) -> Response:
        return Response(ModelInput(inputs.of_run(self.run(run_id)), many=True).data)

    @extend_schema(
        summary="Say which inputs are fixed, and name them. Those that are left out stay as they are",
        request=InputsSaid,
        responses=ModelInput(many=True),
    )
    def post(self, request: Request, slug: str, run_id: UUID) -> Response:
        inputs.note(self.run(run_id), actor=self.actor, **self.read(InputsSaid))
        return self.get(request, slug, run_id)


urlpatterns = [
    path("explain/", OfDecision.as_view(), name="api-explain-decision"),
    path("runs/<uuid:run_id>/explain/", OfRow.as_view(), name="api-explain-row"),
    path("runs/<uuid:run_id>/explain/inputs/", Inputs.as_view(), name="api-explain-inputs"),
]
