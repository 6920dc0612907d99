"""Alerts, incidents and notifications."""

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from experimenter.core.monitoring.results import SignalFigures
from experimenter.monitoring import selectors
from experimenter.monitoring.models import AlertAction, Assessment, Incident
from experimenter.monitoring.models.incidents import STEPS
from experimenter.monitoring.services import alerts, incidents, notices
from fbd_engine.api.base import ApiView, Input, ProjectView, optional_text
from fbd_engine.api.results import StoredField
from fbd_engine.api.serializers import RecordOut
from fbd_engine.core.messages import Message

INCIDENT_STEPS = [step for step, _label in STEPS]


class AlertOut(RecordOut):
    number = s.IntegerField()
    kind = s.CharField()
    release = s.IntegerField(source="release.number")
    period = s.DateField()
    message = StoredField(Message, source="said")
    message_key = s.CharField(source="said.key")
    figures = StoredField(SignalFigures)
    causes = s.ListField(child=s.CharField(), help_text="A key for each thing that it reports.")
    state = s.CharField()
    void = s.BooleanField(source="is_void", help_text="A reviewer let the rows that caused it be withdrawn.")
    owner = s.CharField(source="current_owner.username")
    resolution = s.CharField(source="resolution.reason", allow_null=True)


class NewAlertAction(Input):
    step = s.ChoiceField([step.value for step in AlertAction.CHOSEN])
    reason = optional_text()
    owner = s.CharField(default="", help_text="For “assigned”: a username.")


class NewIncident(Input):
    kind = s.ChoiceField(Incident.Kind.values)
    summary = s.CharField()
    description = s.CharField()
    affected = optional_text()
    occurred_on = s.DateField(required=False, allow_null=True)
    aware_on = s.DateField(help_text="When the provider or the deployer first knew.")
    release = s.IntegerField(required=False, help_text="Its number. Default: the latest.")


class NewAssessment(Input):
    serious = s.BooleanField()
    harms = s.ListField(child=s.ChoiceField(Assessment.Harm.values), default=list)
    widespread = s.BooleanField(default=False)
    reason = s.CharField()


class IncidentStep(Input):
    step = s.ChoiceField(INCIDENT_STEPS)
    text = s.CharField()
    day = s.DateField(required=False, help_text="Default: today.")


class IncidentStepOut(s.Serializer):
    id = s.UUIDField()
    step = s.ChoiceField(INCIDENT_STEPS)
    text = s.CharField()
    day = s.DateField()


class NewStepWithdrawal(Input):
    step_id = s.UUIDField(help_text="The id of one of the incident's updates.")
    reason = s.CharField()


class StepWithdrawalOut(RecordOut):
    withdraws = IncidentStepOut()
    reason = s.CharField(source="text")


class NewCorrection(Input):
    summary = s.CharField(required=False)
    description = s.CharField(required=False)
    affected = s.CharField(required=False, allow_blank=True)
    occurred_on = s.DateField(required=False, allow_null=True)
    aware_on = s.DateField(required=False)
    reason = s.CharField()


class IncidentOut(RecordOut):
    number = s.IntegerField()
    kind = s.CharField()
    release = s.IntegerField(source="release.number")
    summary = s.CharField(source="facts.summary")
    description = s.CharField(source="facts.description")
    affected = s.CharField(source="facts.affected")
    occurred_on = s.DateField(source="facts.occurred_on", allow_null=True)
    aware_on = s.DateField(source="facts.aware_on")
    corrections = NewCorrection(many=True)
    serious = s.BooleanField(allow_null=True)
    deadline = s.DateField(allow_null=True)
    state = s.CharField()
    updates = IncidentStepOut(many=True, source="steps", help_text="Without those that were withdrawn.")
    withdrawals = StepWithdrawalOut(many=True)


class NotificationOut(s.Serializer):
    project = s.CharField(source="notice.project.slug")
    event = s.CharField(source="notice.event")
    title = StoredField(Message, source="notice.words.title")
    title_key = s.CharField(source="notice.words.title.key")
    detail = StoredField(Message, source="notice.words.detail")
    detail_key = s.CharField(source="notice.words.detail.key")
    link = s.CharField(source="notice.link")
    created = s.DateTimeField(source="notice.created")
    read = s.BooleanField(source="is_seen")


class Alerts(ProjectView):
    @extend_schema(summary="List alerts", responses=AlertOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(AlertOut(selectors.alerts(self.project), many=True).data)


class AlertActions(ProjectView):
    @extend_schema(
        summary="Acknowledge, hand over or resolve an alert", request=NewAlertAction, responses=AlertOut
    )
    def post(self, request: Request, slug: str, alert: int) -> Response:
        numbered = selectors.alerts(self.project).filter(number=alert)
        alerts.act(get_object_or_404(numbered), actor=self.actor, **self.read(NewAlertAction))
        return Response(AlertOut(numbered.get()).data)


class Incidents(ProjectView):
    @extend_schema(summary="List complaints and incidents", responses=IncidentOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(IncidentOut(selectors.incidents(self.project), many=True).data)

    @extend_schema(
        summary="Record a complaint or incident", request=NewIncident, responses={201: IncidentOut}
    )
    def post(self, request: Request, slug: str) -> Response:
        recorded = incidents.record(self.project, actor=self.actor, **self.read(NewIncident))
        return Response(IncidentOut(recorded).data, status=201)


class Assessments(ProjectView):
    @extend_schema(summary="Decide whether it is serious", request=NewAssessment, responses=IncidentOut)
    def post(self, request: Request, slug: str, incident: int) -> Response:
        numbered = selectors.incidents(self.project).filter(number=incident)
        incidents.assess(get_object_or_404(numbered), actor=self.actor, **self.read(NewAssessment))
        return Response(IncidentOut(numbered.get()).data)


class Corrections(ProjectView):
    @extend_schema(summary="Correct its dates or description", request=NewCorrection, responses=IncidentOut)
    def post(self, request: Request, slug: str, incident: int) -> Response:
        numbered = selectors.incidents(self.project).filter(number=incident)
        incidents.correct(get_object_or_404(numbered), actor=self.actor, **self.read(NewCorrection))
        return Response(IncidentOut(numbered.get()).data)


class Updates(ProjectView):
    @extend_schema(
        summary="Add a finding, action, reply, report or closure", request=IncidentStep, responses=IncidentOut
    )
    def post(self, request: Request, slug: str, incident: int) -> Response:
        numbered = selectors.incidents(self.project).filter(number=incident)
        incidents.update(get_object_or_404(numbered), actor=self.actor, **self.read(IncidentStep))
        return Response(IncidentOut(numbered.get()).data)


class Withdrawals(ProjectView):
    @extend_schema(summary="Withdraw a step that was wrong", request=NewStepWithdrawal, responses=IncidentOut)
    def post(self, request: Request, slug: str, incident: int) -> Response:
        numbered = selectors.incidents(self.project).filter(number=incident)
        incidents.withdraw(get_object_or_404(numbered), actor=self.actor, **self.read(NewStepWithdrawal))
        return Response(IncidentOut(numbered.get()).data)


class Notifications(ApiView):
    @extend_schema(summary="Your latest 200 notifications", responses=NotificationOut(many=True))
    def get(self, request: Request) -> Response:
        inbox = notices.inbox(self.actor).filter(notice__project__in=self.reachable_projects())
        return Response(NotificationOut(inbox[:200], many=True).data)


urlpatterns = [
    path("alerts/", Alerts.as_view(), name="api-alerts"),
    path("alerts/<int:alert>/actions/", AlertActions.as_view(), name="api-alert-actions"),
    path("incidents/", Incidents.as_view(), name="api-incidents"),
    path("incidents/<int:incident>/assessments/", Assessments.as_view(), name="api-assess-incident"),
    path("incidents/<int:incident>/corrections/", Corrections.as_view(), name="api-correct-incident"),
    path("incidents/<int:incident>/updates/", Updates.as_view(), name="api-incident-updates"),
    path("incidents/<int:incident>/withdrawals/", Withdrawals.as_view(), name="api-withdraw-incident-step"),
]
