from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from fbd_engine import access, gates
from fbd_engine.access import Right
from fbd_engine.api import serializers as shapes
from fbd_engine.api.base import ApiView, ProjectView, Reason
from fbd_engine.core.phases import Phase
from fbd_engine.models import Reevaluation, Release, User
from fbd_engine.services import erasure, jobs, lifecycle, projects, reviews, signing_keys, tokens


class Projects(ApiView):
    @extend_schema(summary="List your projects", responses=shapes.ProjectOut(many=True))
    def get(self, request: Request) -> Response:
        return Response([shapes.describe(project) for project in self.reachable_projects()])

    @extend_schema(summary="Create a project", request=shapes.NewProject, responses={201: shapes.ProjectOut})
    def post(self, request: Request) -> Response:
        if self.token and self.token.project_id:
            raise PermissionDenied(
                _("This token works for one project. Creating another needs a token with no project.")
            )
        project = projects.create_project(actor=self.actor, **self.read(shapes.NewProject))
        secret = (
            {
                "token": tokens.create_token(
                    actor=self.actor, project=project, name=self.token.name, expires=self.token.expires
                )
            }
            if self.token
            else {}
        )
        return Response(shapes.describe(project) | secret, status=201)


class ProjectDetail(ProjectView):
    writes = Right.MANAGE

    @extend_schema(
        summary="Change a project's name and description",
        request=shapes.ProjectName,
        responses=shapes.ProjectOut,
    )
    def put(self, request: Request, slug: str) -> Response:
        projects.rename_project(self.project, actor=self.actor, **self.read(shapes.ProjectName))
        return self.get(request, slug)

    @extend_schema(summary="A project's phase and gates", responses=shapes.ProjectOut)
    def get(self, request: Request, slug: str) -> Response:
        return Response(shapes.describe(self.project))


class Members(ProjectView):
    writes = Right.MANAGE

    @extend_schema(summary="List the team", responses=shapes.Member(many=True))
    def get(self, request: Request, slug: str) -> Response:
        team = self.project.memberships.order_by("user__username").values_list("user__username", "role")
        return Response([{"username": username, "role": role} for username, role in team])

    @extend_schema(
        summary="Add a member, or change their role",
        request=shapes.Member,
        responses=shapes.Member(many=True),
    )
    def post(self, request: Request, slug: str) -> Response:
        projects.set_member(self.project, actor=self.actor, **self.read(shapes.Member))
        return self.get(request, slug)


class MemberDetail(ProjectView):
    writes = Right.MANAGE

    @extend_schema(summary="Remove a member", responses={204: None})
    def delete(self, request: Request, slug: str, username: str) -> Response:
        member = get_object_or_404(self.project.memberships, user__username=username)
        projects.remove_member(self.project, actor=self.actor, user=member.user)
        return Response(status=204)


class SinglePerson(ProjectView):
    writes = Right.MANAGE

    @extend_schema(
        summary="Turn single-person mode on or off", request=shapes.SinglePerson, responses=shapes.ProjectOut
    )
    def post(self, request: Request, slug: str) -> Response:
        projects.set_single_person(self.project, actor=self.actor, **self.read(shapes.SinglePerson))
        return Response(shapes.describe(self.project))


class GateDetail(ProjectView):
    @extend_schema(summary="A gate's checks, evidence and changes", responses=shapes.GateOut)
    def get(self, request: Request, slug: str, phase: Phase) -> Response:
        return Response(shapes.GateOut(gates.gate(self.cycle, phase)).data)


class Submissions(ProjectView):
    @extend_schema(
        summary="Submit a phase for review", request=shapes.NewSubmission, responses={201: shapes.GateOut}
    )
    def post(self, request: Request, slug: str, phase: Phase) -> Response:
        reviews.submit(self.project, phase, actor=self.actor, **self.read(shapes.NewSubmission))
        return Response(shapes.GateOut(gates.gate(self.project.current_cycle(), phase)).data, status=201)


class Reviews(ProjectView):
    writes = Right.REVIEW

    @extend_schema(
        summary="Approve a phase, or ask for changes",
        request=shapes.NewReview,
        responses={201: shapes.RecordOut},
    )
    def post(self, request: Request, slug: str, phase: Phase) -> Response:
        review = reviews.review(self.project, phase, actor=self.actor, **self.read(shapes.NewReview))
        return Response(shapes.RecordOut(review).data, status=201)


class Comments(ProjectView):
    writes = Right.COMMENT

    @extend_schema(summary="List a gate's comments", responses=shapes.CommentOut(many=True))
    def get(self, request: Request, slug: str, phase: Phase) -> Response:
        return Response(shapes.CommentOut(reviews.comments(self.cycle, phase), many=True).data)

    @extend_schema(summary="Comment on a gate", request=shapes.NewComment, responses={201: shapes.CommentOut})
    def post(self, request: Request, slug: str, phase: Phase) -> Response:
        said = reviews.comment(self.project, phase, actor=self.actor, **self.read(shapes.NewComment))
        return Response(shapes.CommentOut(said).data, status=201)


class Waivers(ProjectView):
    writes = Right.REVIEW

    @extend_schema(
        summary="Waive a result that is not a pass",
        request=shapes.NewWaiver,
        responses={201: shapes.WaiverOut},
    )
    def post(self, request: Request, slug: str, phase: Phase) -> Response:
        waiver = reviews.waive(self.project, phase, actor=self.actor, **self.read(shapes.NewWaiver))
        return Response(shapes.WaiverOut(waiver).data, status=201)


class Releases(ProjectView):
    @extend_schema(summary="List releases", responses=shapes.ReleaseOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(
            shapes.ReleaseOut(Release.objects.filter(cycle__project=self.project), many=True).data
        )

    @extend_schema(summary="Record a release", request=shapes.NewRelease, responses={201: shapes.ReleaseOut})
    def post(self, request: Request, slug: str) -> Response:
        release = lifecycle.record_release(self.project, actor=self.actor, **self.read(shapes.NewRelease))
        return Response(shapes.ReleaseOut(release).data, status=201)


class Reevaluations(ProjectView):
    @extend_schema(summary="List re-evaluations", responses=shapes.ReevaluationOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(
            shapes.ReevaluationOut(Reevaluation.objects.filter(cycle__project=self.project), many=True).data
        )

    @extend_schema(summary="Open a re-evaluation", request=Reason, responses={201: shapes.ReevaluationOut})
    def post(self, request: Request, slug: str) -> Response:
        opened = lifecycle.request_reevaluation(self.project, actor=self.actor, **self.read(Reason))
        return Response(shapes.ReevaluationOut(opened).data, status=201)


class Decisions(ProjectView):
    @extend_schema(
        summary="Propose how the re-evaluation ends",
        request=shapes.NewDecision,
        responses={201: shapes.RecordOut},
    )
    def post(self, request: Request, slug: str) -> Response:
        decision = lifecycle.propose_decision(self.project, actor=self.actor, **self.read(shapes.NewDecision))
        return Response(shapes.RecordOut(decision).data, status=201)


class JobDetail(ProjectView):
    @extend_schema(summary="A job's progress", responses=shapes.JobDetailOut)
    def get(self, request: Request, slug: str, job_id: UUID) -> Response:
        job = get_object_or_404(self.project.jobs, pk=job_id)
        message = job.message_for(sees_rows=Right.ROWS in access.rights(self.actor, self.project))
        return Response({**shapes.JobOut(job).data, "message": message})

    @extend_schema(summary="Cancel a job", responses={200: shapes.JobDetailOut})
    def delete(self, request: Request, slug: str, job_id: UUID) -> Response:
        jobs.cancel(get_object_or_404(self.project.jobs, pk=job_id), actor=self.actor)
        return self.get(request, slug, job_id)


class Keys(ApiView):
    @extend_schema(summary="The installation's public keys", responses=shapes.KeyOut(many=True))
    def get(self, request: Request) -> Response:
        return Response(shapes.KeyOut(signing_keys.history(), many=True).data)

    @extend_schema(summary="Replace the signing key", request=Reason, responses=shapes.KeyOut(many=True))
    def post(self, request: Request) -> Response:
        self.require_administrator()
        signing_keys.rotate(actor=self.actor, **self.read(Reason))
        return self.get(request)


class AccountErasure(ApiView):
    @extend_schema(summary="Erase an account's details", request=Reason, responses={204: None})
    def post(self, request: Request, username: str) -> Response:
        self.require_administrator()
        erasure.erase_account(
            get_object_or_404(User, username=username), actor=self.actor, **self.read(Reason)
        )
        return Response(status=204)
