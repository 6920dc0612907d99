from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from experimenter import selectors, why
from experimenter.api.analyses import AnalysisDetailOut, AnalysisOut
from experimenter.api.datasets import DataView
from experimenter.core.reports.analyses import ANALYSES
from experimenter.core.tables.values import require_columns
from experimenter.models import Analysis, DatasetVersion, Run
from experimenter.services import analyses
from experimenter.services.why import can_be_explained
from fairbridge import diagrams
from fairbridge.core.results import Place
from fbd_engine.api.base import Input, optional_text
from fbd_engine.api.results import StoredField


class NewExplanation(Input):
    kind = s.ChoiceField(list(ANALYSES))


class PlaceIn(Input):
    affected_by = s.DictField(
        child=s.BooleanField(allow_null=True),
        default=dict,
        help_text="By sensitive column: true for a path, false for background. Unanswered is a path.",
    )
    justified = s.BooleanField(allow_null=True, default=None, help_text="Unanswered is not justified.")
    reason = optional_text()


class DiagramIn(Input):
    inputs = s.DictField(child=PlaceIn(), help_text="By column. Those that are not named stay as they are.")


class DiagramOut(s.Serializer):
    inputs = StoredField(dict[str, Place])


class Why(DataView):
    @extend_schema(
        summary="The analyses of this result's gap that are current", responses=AnalysisDetailOut(many=True)
    )
    def get(self, request: Request, slug: str, record_id: UUID, model: Any) -> Response:
        record = get_object_or_404(self.owned(model), pk=record_id)
        kinds = [kind for kind in ANALYSES if can_be_explained(record) and not why.obstacle(record, kind)]
        made = [analysis for kind in kinds if (analysis := why.current(record, kind))]
        return Response(AnalysisDetailOut(made, many=True).data)

    @extend_schema(
        summary="Ask why this result has a gap", request=NewExplanation, responses={202: AnalysisOut}
    )
    def post(self, request: Request, slug: str, record_id: UUID, model: Any) -> Response:
        record = get_object_or_404(self.owned(model), pk=record_id)
        started = analyses.explain(self.project, record, actor=self.actor, **self.read(NewExplanation))
        return Response(AnalysisOut(started).data, status=202)


class DiagramView(DataView):
    @extend_schema(summary="The team's diagram, with its justifications", responses=DiagramOut)
    def get(self, request: Request, slug: str) -> Response:
        return Response(DiagramOut(diagrams.current(self.cycle) or {"inputs": {}}).data)

    @extend_schema(summary="Answer for some of the inputs", request=DiagramIn, responses=DiagramOut)
    def post(self, request: Request, slug: str) -> Response:
        inputs = self.read(DiagramIn)["inputs"]
        # A misspelt column would silently stay unanswered.
        datasets = DatasetVersion.objects.filter(cycle=self.cycle)
        known = [name for dataset in datasets for name in why.declared_inputs(dataset)]
        known += [name for model in selectors.pipelines(self.cycle) for name in model.columns]
        require_columns(list(dict.fromkeys(known)), list(inputs))
        sensitive = {name: None for dataset in datasets for name in dataset.as_roles().sensitive}
        require_columns(
            list(sensitive), list({name: None for each in inputs.values() for name in each["affected_by"]})
        )
        saved = diagrams.save(self.project, actor=self.actor, inputs=inputs)
        return Response(DiagramOut(saved or {"inputs": {}}).data)


urlpatterns = [
    path("diagram/", DiagramView.as_view(), name="api-diagram"),
    path("runs/<uuid:record_id>/why/", Why.as_view(), {"model": Run}, name="api-why-run"),
    path("analyses/<uuid:record_id>/why/", Why.as_view(), {"model": Analysis}, name="api-why-analysis"),
]
