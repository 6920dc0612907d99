from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from fairbridge import case_api, selectors
from fairbridge.core.advice import Advice, Conclusions, describe
from fairbridge.core.duties import TrackedDuty
from fairbridge.core.results import (
    AnswersPreview,
    OpenQuestion,
    PackVersion,
    PlanContent,
    RulesOffer,
    SuggestedRisk,
)
from fairbridge.models import Feedback, Plan, Risk, Stakeholder, TaskUpdate
from fairbridge.services import answers, cycles, plans, registers
from fbd_engine.access import Right
from fbd_engine.api.base import Input, ProjectView, Reason, optional_text
from fbd_engine.api.results import StoredField, StoredReply
from fbd_engine.api.serializers import RecordOut


class NewAnswers(Input):
    answers = s.DictField(help_text="Question key to value. null means “not known yet”.")
    rationale = s.CharField(allow_blank=True, allow_null=True, default=None)


class AnswersOut(s.Serializer):
    answers = StoredField(dict[str, bool | float | str | list[str]], help_text="The answers that count.")
    next_questions = StoredField(list[OpenQuestion], help_text="For every phase.")


class Answers(ProjectView):
    @extend_schema(summary="The answers, and the questions still open", responses=AnswersOut)
    def get(self, request: Request, slug: str) -> Response:
        found = selectors.evaluation(self.project.current_cycle())
        return Response(
            {
                "answers": found.counted,
                "next_questions": [describe(found.book, each) for each in found.needed],
            }
        )

    @extend_schema(summary="Give or change answers", request=NewAnswers, responses=AnswersOut)
    def post(self, request: Request, slug: str) -> Response:
        answers.save_answers(self.project, actor=self.actor, **self.read(NewAnswers))
        return self.get(request, slug)


class Preview(ProjectView):
    @extend_schema(
        summary="What saving these answers would change",
        request=NewAnswers,
        responses=StoredReply(AnswersPreview),
    )
    def post(self, request: Request, slug: str) -> Response:
        return Response(answers.preview(self.cycle, **self.read(NewAnswers)))


@dataclass(frozen=True)
class ProjectConclusions(Conclusions):
    suggested_risks: list[SuggestedRisk]


class AdviceView(ProjectView):
    @extend_schema(
        summary="Class, duties and recommended plan, as from “fbd advise”",
        responses=StoredReply(ProjectConclusions),
    )
    def get(self, request: Request, slug: str) -> Response:
        return Response(
            Advice(selectors.evaluation(self.cycle)).to_dict()
            | {"suggested_risks": selectors.suggested_risks(self.cycle)}
        )


class RiskShape(Input, s.ModelSerializer):
    class Meta:
        model = Risk
        fields = ["key", *Risk.FIELDS]
        read_only_fields = ["key"]


class StakeholderShape(Input, s.ModelSerializer):
    class Meta:
        model = Stakeholder
        fields = ["key", *Stakeholder.FIELDS]
        read_only_fields = ["key"]


class Lines(ProjectView):
    register: registers.Register
    shape: type[s.Serializer]

    def get(self, request: Request, slug: str) -> Response:
        return Response(self.shape(registers.standing(self.cycle, self.register), many=True).data)

    def post(self, request: Request, slug: str) -> Response:
        line = registers.save_line(
            self.project, self.register, actor=self.actor, values=self.read(self.shape)
        )
        return Response(self.shape(line).data, status=201)


class Line(ProjectView):
    register: registers.Register
    shape: type[s.Serializer]

    def put(self, request: Request, slug: str, key: UUID) -> Response:
        line = registers.save_line(
            self.project, self.register, actor=self.actor, values=self.read(self.shape), key=key
        )
        return Response(self.shape(line).data)


class Withdrawal(ProjectView):
    @extend_schema(summary="Withdraw an entry", request=Reason, responses={204: None})
    def post(self, request: Request, slug: str, key: UUID, register: registers.Register) -> Response:
        registers.withdraw_line(self.project, register, key, actor=self.actor, **self.read(Reason))
        return Response(status=204)


def _register_routes(register: registers.Register, shape: type[s.Serializer], name: str) -> list[Any]:
    members = {"register": register, "shape": shape}
    lines: Any = extend_schema_view(
        get=extend_schema(summary=f"List the {name}s", responses=shape(many=True)),
        post=extend_schema(summary=f"Add a {name}", request=shape, responses={201: shape}),
    )(type(f"{register.__name__}Lines", (Lines,), members))
    line: Any = extend_schema_view(
        put=extend_schema(summary=f"Revise a {name}", request=shape, responses=shape)
    )(type(f"{register.__name__}Line", (Line,), members))
    return [
        path(f"{name}s/", lines.as_view(), name=f"api-{name}s"),
        path(f"{name}s/<uuid:key>/", line.as_view(), name=f"api-{name}"),
        path(
            f"{name}s/<uuid:key>/withdrawal/",
            Withdrawal.as_view(),
            {"register": register},
            name=f"api-withdraw-{name}",
        ),
    ]


class FeedbackShape(Input):
    stakeholder = s.UUIDField(help_text="The stakeholder's key.")
    said = s.CharField()
    response = s.CharField()


class FeedbackView(ProjectView):
    @extend_schema(summary="List stakeholders' feedback", responses=FeedbackShape(many=True))
    def get(self, request: Request, slug: str) -> Response:
        found = Feedback.objects.filter(cycle__project=self.project).select_related("stakeholder")
        return Response(
            [
                {"stakeholder": each.stakeholder.key, "said": each.said, "response": each.response}
                for each in found
            ]
        )

    @extend_schema(summary="Record feedback", request=FeedbackShape, responses={201: RecordOut})
    def post(self, request: Request, slug: str) -> Response:
        return Response(
            RecordOut(
                registers.record_feedback(self.project, actor=self.actor, **self.read(FeedbackShape))
            ).data,
            status=201,
        )


class NewPlan(Input):
    primary = s.CharField(allow_null=True, default=None, help_text="Default: the recommended metric.")
    limits = s.DictField(
        child=s.FloatField(allow_null=True),
        default=dict,
        help_text="Metric, or unjustified_gap, to limit. Others stay as suggested.",
    )
    stress = s.DictField(
        child=s.FloatField(allow_null=True),
        default=dict,
        help_text="Stress scenario, such as fixed_missing_values, to the level that must hold.",
    )
    reason = optional_text()


class PlanOut(RecordOut):
    version = s.IntegerField()
    content = StoredField(PlanContent)
    reason = s.CharField()
    after_results = s.BooleanField()


class Plans(ProjectView):
    @extend_schema(summary="List the adopted plans", responses=PlanOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(PlanOut(Plan.objects.filter(cycle__project=self.project), many=True).data)

    @extend_schema(summary="Adopt the plan", request=NewPlan, responses={201: PlanOut})
    def post(self, request: Request, slug: str) -> Response:
        return Response(
            PlanOut(plans.adopt_plan(self.project, actor=self.actor, **self.read(NewPlan))).data, status=201
        )


class TaskState(Input):
    status = s.ChoiceField(TaskUpdate.Status.values)
    note = s.CharField(help_text="For a duty, its evidence.")
    owner = s.CharField(required=False, allow_null=True, help_text="Needed for a duty.")
    day = s.DateField(required=False, allow_null=True, help_text="For a duty: since when, or by when.")


class TaskUpdates(Input):
    updates = s.DictField(child=TaskState(), help_text="By the key of a duty, or of a task in the plan.")


class TasksOut(TaskUpdates):
    duties = StoredField(list[TrackedDuty], help_text="Each must be in place before a release.")


class Tasks(ProjectView):
    @extend_schema(summary="Where the duties and organisational measures stand", responses=TasksOut)
    def get(self, request: Request, slug: str) -> Response:
        cycle = self.project.current_cycle()
        updates = TaskUpdates({"updates": selectors.task_updates(cycle)}).data
        return Response({**updates, "duties": selectors.duties(cycle)})

    @extend_schema(
        summary="Update duties and organisational measures", request=TaskUpdates, responses=TasksOut
    )
    def post(self, request: Request, slug: str) -> Response:
        plans.update_tasks(self.project, actor=self.actor, **self.read(TaskUpdates))
        return self.get(request, slug)


class NewSignOff(Input):
    method = s.CharField()
    adviser = s.CharField()
    opinion = s.CharField()


class SignOffs(ProjectView):
    writes = Right.REVIEW

    @extend_schema(summary="Record a legal sign-off", request=NewSignOff, responses={201: RecordOut})
    def post(self, request: Request, slug: str) -> Response:
        return Response(
            RecordOut(plans.sign_off(self.project, actor=self.actor, **self.read(NewSignOff))).data,
            status=201,
        )


class Adoption(Input):
    digest = s.CharField(help_text="From “update” in the reply to GET.")


class RulesOut(s.Serializer):
    as_of = s.DateField()
    packs = StoredField(list[PackVersion])
    update = StoredField(RulesOffer, allow_null=True)  # type: ignore[assignment]


class Rules(ProjectView):
    writes = Right.MANAGE

    @extend_schema(summary="The cycle's rule packs, and any update on offer", responses=RulesOut)
    def get(self, request: Request, slug: str) -> Response:
        cycle = self.project.current_cycle()
        pin, _, book = selectors.pinned(cycle)
        return Response({"as_of": pin.as_of, "packs": book.versions, "update": cycles.update_on_offer(cycle)})

    @extend_schema(summary="Adopt the installed rule packs", request=Adoption, responses=RulesOut)
    def post(self, request: Request, slug: str) -> Response:
        cycles.adopt_rules(self.project, actor=self.actor, **self.read(Adoption))
        return self.get(request, slug)


urlpatterns = [
    *case_api.urlpatterns,
    path("answers/", Answers.as_view(), name="api-answers"),
    path("answers/preview/", Preview.as_view(), name="api-preview"),
    path("advice/", AdviceView.as_view(), name="api-advice"),
    *_register_routes(Stakeholder, StakeholderShape, "stakeholder"),
    path("feedback/", FeedbackView.as_view(), name="api-feedback"),
    *_register_routes(Risk, RiskShape, "risk"),
    path("plans/", Plans.as_view(), name="api-plans"),
    path("measures/", Tasks.as_view(), name="api-tasks"),
    path("sign-offs/", SignOffs.as_view(), name="api-sign-offs"),
    path("rules/", Rules.as_view(), name="api-rules"),
]
