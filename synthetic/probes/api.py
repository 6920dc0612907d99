from uuid import UUID

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers as s
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from experimenter.core.analyses.probing import starters
from experimenter.core.analyses.probing.kits import Probed
from experimenter.models import Endpoint
from fbd_engine.access import Right
from fbd_engine.api.base import Input, ProjectView, optional_text
from fbd_engine.api.parsing import JSONParser
from fbd_engine.api.results import StoredField
from fbd_engine.api.serializers import JobOut, RecordOut
from fbd_engine.core.errors import Blocked, InputError
from synthetic.probes import selectors
from synthetic.probes.models import Outline, Probe
from synthetic.probes.services import asking, preparing, watching


class NewProbe(Input):
    endpoint = s.PrimaryKeyRelatedField(
        queryset=Endpoint.objects.all(),
        pk_field=s.UUIDField(),
        required=False,
        help_text="The cases leave the installation for it. Without one, you upload the replies.",
    )
    model_name = s.CharField()
    prompt = s.CharField(help_text="A column in braces comes from the cases or the swaps.")
    cases = s.FileField(required=False, help_text="Without it, the model-written starter CVs are used.")
    swap = s.FileField(required=False, help_text="It needs a column named after each ground, such as sex.")
    starter_swap = s.ChoiceField(list(starters.SWAPS), required=False, help_text="In place of swap.")
    read = s.ChoiceField(["yes-no", "number"])
    cutoff = s.FloatField(required=False, help_text="Needed for a number.")
    lower_is_favourable = s.BooleanField(default=False)
    generated = s.BooleanField(default=False, help_text="Whether the cases describe no real people.")
    system = optional_text()
    repeats = s.IntegerField(default=2)
    temperature = s.FloatField(required=False)
    max_tokens = s.IntegerField(required=False)


class NewFollowUp(Input):
    kind = s.ChoiceField(["compare", "stress"], help_text="Other prompts to choose from, or other wordings.")
    prompts = s.ListField(child=s.CharField(), default=list)
    hide = s.BooleanField(default=False, help_text="To compare: also try the prompt with the swaps hidden.")


class ProbeStart(Input):
    calls = s.IntegerField(required=False, help_text="With an endpoint: the count in the probe's outline.")
    file = s.FileField(
        required=False, help_text="Without one: the probe's table, with its replies filled in."
    )


class ProbeOut(RecordOut):
    number = s.IntegerField()
    title = s.CharField()
    purpose = s.CharField(help_text="test, compare, stress or repeat")
    endpoint = s.UUIDField(source="endpoint_id", allow_null=True)
    outline = StoredField(Outline)
    job = JobOut(allow_null=True)
    run = s.SerializerMethodField(help_text="The run that judges it, or that it stresses or repeats.")

    @extend_schema_field(s.UUIDField(allow_null=True))
    def get_run(self, probe: Probe) -> UUID | None:
        run = probe.run or (selectors.run_of(probe.outcome) if probe.outcome else None)
        return run.pk if run else None


class ProbeDetailOut(ProbeOut):
    result = StoredField(Probed, source="outcome.content", allow_null=True)


class _Probes(ProjectView):
    parser_classes = [JSONParser, MultiPartParser]

    def probe(self, probe_id: UUID) -> Probe:
        return get_object_or_404(selectors.probes(self.project), pk=probe_id)


class Probes(_Probes):
    @extend_schema(summary="List the probes of a language model", responses=ProbeOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(ProbeOut(selectors.probes(self.project), many=True).data)

    @extend_schema(
        summary="Prepare a probe, and count its calls", request=NewProbe, responses={201: ProbeOut}
    )
    def post(self, request: Request, slug: str) -> Response:
        probe = preparing.prepare_test(self.project, actor=self.actor, **self.read(NewProbe))
        return Response(ProbeOut(probe).data, status=201)


class ProbeDetail(_Probes):
    @extend_schema(summary="A probe, with what it found", responses=ProbeDetailOut)
    def get(self, request: Request, slug: str, probe_id: UUID) -> Response:
        return Response(ProbeDetailOut(self.probe(probe_id)).data)

    @extend_schema(
        operation_id="probes_start",
        summary="Start or resume a probe",
        request=ProbeStart,
        responses={202: ProbeOut},
    )
    def post(self, request: Request, slug: str, probe_id: UUID) -> Response:
        probe, given = self.probe(probe_id), self.read(ProbeStart)
        if len(given) != 1:
            raise InputError("Give either the count of calls, or a file of replies.")
        start = asking.send if "calls" in given else asking.upload_replies
        start(self.project, probe, actor=self.actor, **given)
        return Response(ProbeOut(probe).data, status=202)


class FollowUps(_Probes):
    @extend_schema(
        summary="Prepare other prompts for a probe's cases", request=NewFollowUp, responses={201: ProbeOut}
    )
    def post(self, request: Request, slug: str, probe_id: UUID) -> Response:
        tested, given = self.probe(probe_id).outcome, self.read(NewFollowUp)
        if tested is None or (run := selectors.run_of(tested)) is None:
            raise Blocked("Only a finished test or comparison can be followed up.")
        if given.pop("kind") == "compare":
            probe = preparing.prepare_comparison(self.project, tested, actor=self.actor, **given)
        elif given["hide"]:
            raise InputError(
                "Other wordings hide the swaps if, and only if, the tested prompt does.", field="hide"
            )
        else:
            probe = preparing.prepare_stress(self.project, run, actor=self.actor, prompts=given["prompts"])
        return Response(ProbeOut(probe).data, status=201)


class Repeats(ProjectView):
    @extend_schema(summary="Prepare a repeat of the released probe", request=None, responses={201: ProbeOut})
    def post(self, request: Request, slug: str) -> Response:
        return Response(ProbeOut(watching.repeat(self.project, actor=self.actor)).data, status=201)


class ProbeTable(_Probes):
    reads = Right.ROWS

    @extend_schema(
        summary="Download a probe's prompts, with any replies",
        responses={(200, "text/csv"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str, probe_id: UUID) -> HttpResponseBase:
        return asking.download(self.probe(probe_id), actor=self.actor)


urlpatterns = [
    path("probes/", Probes.as_view(), name="api-probes"),
    path("probes/repeats/", Repeats.as_view(), name="api-repeat-probe"),
    path("probes/<uuid:probe_id>/", ProbeDetail.as_view(), name="api-probe"),
    path("probes/<uuid:probe_id>/follow-ups/", FollowUps.as_view(), name="api-probe-follow-ups"),
    path("probes/<uuid:probe_id>/table/", ProbeTable.as_view(), name="api-probe-table"),
]
