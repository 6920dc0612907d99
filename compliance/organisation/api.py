from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from compliance.organisation import selectors, services
from fbd_engine.api.base import ApiView, Input, ProjectView


class OrganisationDetails(Input):
    details = s.DictField(
        child=s.CharField(allow_blank=True),
        help_text="By key. “signatory” is a username, and “” removes one.",
    )
    version = s.IntegerField(
        default=None, allow_null=True, help_text="If it is sent, a save is refused unless it is the latest."
    )


class Details(ApiView):
    @extend_schema(summary="The organisation's details", responses=OrganisationDetails)
    def get(self, request: Request) -> Response:
        organisation = selectors.current()
        signatory = organisation.active_signatory
        details = organisation.details | ({"signatory": signatory.username} if signatory else {})
        return Response({"details": details, "version": organisation.version})

    @extend_schema(
        summary="Change some of the organisation's details",
        request=OrganisationDetails,
        responses=OrganisationDetails,
    )
    def post(self, request: Request) -> Response:
        if self.token:
            raise PermissionDenied(_("A token is for one project, so it cannot change what all of them use."))
        services.require_editor(self.actor)
        services.save(actor=self.actor, **self.read(OrganisationDetails))
        return self.get(request)


class NewerDetailOut(s.Serializer):
    key = s.CharField()
    ours = s.CharField()
    theirs = s.CharField()
    phase = s.CharField(help_text="Taking it over makes approvals lapse from this phase on.")


class NewerDetailsOut(s.Serializer):
    version = s.IntegerField()
    differences = NewerDetailOut(many=True)


class DetailChoices(Input):
    version = s.IntegerField()
    take = s.ListField(child=s.CharField(), default=list)
    keep = s.ListField(child=s.CharField(), default=list)


class NewerDetails(ProjectView):
    @extend_schema(
        summary="What the organisation changed after this project saved its own", responses=NewerDetailsOut
    )
    def get(self, request: Request, slug: str) -> Response:
        organisation = selectors.current()
        differences = selectors.differences(self.cycle, organisation)
        return Response(NewerDetailsOut({"version": organisation.version, "differences": differences}).data)

    @extend_schema(
        summary="Take those details over, or keep the project's own",
        request=DetailChoices,
        responses=NewerDetailsOut,
    )
    def post(self, request: Request, slug: str) -> Response:
        services.settle(self.project, actor=self.actor, **self.read(DetailChoices))
        return self.get(request, slug)
