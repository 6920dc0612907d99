"""Starting from a case through the API: list the cases, read a proposal, and confirm it by its digest."""

from typing import Any

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from fairbridge import cases
from fairbridge.core.advice import describe
from fairbridge.core.classification import Classification
from fairbridge.core.proposals import Proposal, Source
from fairbridge.core.results import OpenQuestion, PlanContent, ProposedRisk
from fairbridge.models import Risk, Stakeholder
from fairbridge.services import cases as services
from fbd_engine.access import Right
from fbd_engine.api.base import Input, ProjectView, optional_text
from fbd_engine.api.results import StoredField
from fbd_engine.core.errors import Blocked
from fbd_engine.models import Project


class StartingCaseOut(s.Serializer):
    key = s.CharField(help_text="A case's key, or “copy-” and the slug of a project that the token reaches.")
    title = s.CharField()


class OwnAnswers(Input):
    answers = s.DictField(
        default=dict, help_text="Yours to what is asked, and any in place of a proposed one."
    )


class RiskChange(Input):
    group = s.CharField(required=False)
    measure = s.CharField(required=False)
    owner = s.CharField(required=False)
    likelihood = s.ChoiceField(Risk.Likelihood.choices, required=False)
    severity = s.ChoiceField(Risk.Severity.choices, required=False)
    residual_likelihood = s.ChoiceField(Risk.Likelihood.choices, required=False)
    residual_severity = s.ChoiceField(Risk.Severity.choices, required=False)


class CaseConfirmation(OwnAnswers):
    digest = s.CharField(help_text="From the proposal for the same answers.")
    people = s.ListField(child=s.CharField(), required=False, help_text="In place of the proposed groups.")
    involvement = s.ChoiceField(Stakeholder.Involvement.choices, required=False)
    engagement = optional_text()
    risk_owner = optional_text()
    risks = s.DictField(
        child=RiskChange(allow_null=True), default=dict, help_text="Changes by key. null leaves a risk out."
    )
    adopt = s.BooleanField(default=True, help_text="Whether to adopt the proposed plan.")


class ProposalOut(s.Serializer):
    digest = s.CharField()
    proposed_answers = StoredField(dict[str, bool | float | str | list[str]])
    next_questions = StoredField(list[OpenQuestion], help_text="Answering them can bring up more.")
    classification = StoredField(Classification)
    people = s.ListField(child=s.CharField())
    risks = StoredField(dict[str, ProposedRisk])
    plan = StoredField(PlanContent, allow_null=True)
    waits_for = s.ListField(child=s.CharField(), help_text="What keeps risks or a plan from being proposed.")


def _described(proposal: Proposal) -> dict[str, Any]:
    found = proposal.evaluation
    described = {
        "digest": proposal.digest,
        "proposed_answers": {
            each.key: found.given[each.key] for each in proposal.questions if proposal.is_proposed(each.key)
        },
        "next_questions": [describe(found.book, question) for question in proposal.to_ask],
        "classification": proposal.classification,
        "people": proposal.source.people if proposal.asks_for_people else [],
        "risks": proposal.risks,
        "plan": proposal.plan,
        "waits_for": proposal.waits_for,
    }
    return dict(ProposalOut(described).data)


class CaseView(ProjectView):
    reads = Right.EDIT

    def projects(self) -> QuerySet[Project]:
        return cases.own_projects(self.cycle, self.actor).filter(pk__in=self.reachable_projects())

    def source(self, key: str) -> Source:
        if problem := cases.obstacle(self.cycle):
            raise Blocked(problem)
        return cases.find(self.cycle, key, self.projects())


class Cases(CaseView):
    @extend_schema(summary="List the cases and projects to start from", responses=StartingCaseOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        offered = cases.titles(self.cycle) | cases.copies(self.projects())
        return Response([{"key": key, "title": title} for key, title in offered.items()])


class Proposals(CaseView):
    @extend_schema(
        summary="What a case proposes. Nothing is saved.", request=OwnAnswers, responses=ProposalOut
    )
    def post(self, request: Request, slug: str, case: str) -> Response:
        return Response(_described(cases.propose(self.cycle, self.source(case), **self.read(OwnAnswers))))


class Confirmations(CaseView):
    @extend_schema(
        summary="Confirm what a case proposes", request=CaseConfirmation, responses={201: ProposalOut}
    )
    def post(self, request: Request, slug: str, case: str) -> Response:
        source, values = self.source(case), self.read(CaseConfirmation)
        return Response(
            _described(services.confirm(self.project, source, actor=self.actor, **values)), status=201
        )


urlpatterns = [
    path("cases/", Cases.as_view(), name="api-cases"),
    path("cases/<slug:case>/proposal/", Proposals.as_view(), name="api-case-proposal"),
    path("cases/<slug:case>/confirmation/", Confirmations.as_view(), name="api-case-confirmation"),
]
