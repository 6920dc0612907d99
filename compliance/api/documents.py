from uuid import UUID

from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from compliance import downloads, selectors
from compliance.api.inputs import incident_field
from compliance.core import comparison
from compliance.documents import readiness, standing
from compliance.downloads import Copy
from compliance.models import Document
from compliance.services import documents, languages
from compliance.views import common
from fbd_engine.access import Right
from fbd_engine.api.base import Input, ProjectView
from fbd_engine.api.serializers import JobOut, RecordOut

_LANGUAGE = OpenApiParameter("language", str, description="For a translation, such as fr")
_FILE = {(200, "application/octet-stream"): OpenApiTypes.BINARY}


class Readiness(ProjectView):
    @extend_schema(summary="Each document's state, and the status of each item in it", responses=dict)
    def get(self, request: Request, slug: str) -> Response:
        listing = [
            {
                "kind": document.outline.kind,
                "incident": document.subject,
                "title": document.title,
                "due": bool(document.duty),
                "state": document.state,
                "obstacle": document.obstacle or None,
                "issued": document.issued and document.issued.pk,
                "items": document.items,
            }
            for document in readiness.of_all(self.cycle)
        ]
        return Response({"documents": listing})


class Draft(ProjectView):
    @extend_schema(
        summary="A draft's content as it stands, with its digest", parameters=[_LANGUAGE], responses=dict
    )
    def get(self, request: Request, slug: str, outline: str = "", incident: int | None = None) -> Response:
        kind = common.kind_of(self.project, outline, incident)
        into = common.translation_of(self.cycle, kind, incident, request.query_params)
        return Response(Copy.of_draft(self.cycle, kind, incident, into).data)


class DraftFile(ProjectView):
    @extend_schema(
        summary="Download a draft as pdf, docx, html or json", parameters=[_LANGUAGE], responses=_FILE
    )
    def get(
        self, request: Request, slug: str, suffix: str, outline: str = "", incident: int | None = None
    ) -> FileResponse:
        kind = common.kind_of(self.project, outline, incident)
        into = common.translation_of(self.cycle, kind, incident, request.query_params)
        return downloads.draft(self.cycle, kind, incident, suffix, actor=self.actor, into=into)


class SeenText(Input):
    digest = s.CharField(help_text="The draft's digest, as you read it")


class NewSignature(SeenText):
    function = s.CharField()
    place = s.CharField()
    on_behalf_of = s.CharField()


class Signatures(ProjectView):
    writes = Right.MANAGE

    @extend_schema(
        summary="Sign the declaration of conformity in your own name",
        request=NewSignature,
        responses={201: RecordOut},
    )
    def post(self, request: Request, slug: str) -> Response:
        signature = documents.sign_declaration(self.project, actor=self.actor, **self.read(NewSignature))
        return Response(RecordOut(signature).data, status=201)


class ReportApprovals(ProjectView):
    writes = Right.REVIEW

    @extend_schema(summary="Approve an incident's report", request=SeenText, responses={201: RecordOut})
    def post(self, request: Request, slug: str, incident: int) -> Response:
        common.kind_of(self.project, "", incident)
        approval = documents.approve_report(
            self.project, actor=self.actor, incident=incident, **self.read(SeenText)
        )
        return Response(RecordOut(approval).data, status=201)


class OwnLanguage(Input):
    language = s.CharField(help_text="Such as de")


class Language(ProjectView):
    writes = Right.MANAGE

    @extend_schema(summary="The language of the project's documents", responses=OwnLanguage)
    def get(self, request: Request, slug: str) -> Response:
        return Response({"language": selectors.own_language(self.project.current_cycle())})

    @extend_schema(
        summary="Choose it, before anything is approved", request=OwnLanguage, responses=OwnLanguage
    )
    def post(self, request: Request, slug: str) -> Response:
        languages.choose(self.project, actor=self.actor, **self.read(OwnLanguage))
        return self.get(request, slug)


class Translated(OwnLanguage):
    kind = s.CharField()
    incident = incident_field()


class NewTranslations(Translated):
    texts = s.DictField(
        child=s.CharField(allow_blank=True), help_text="From each of the draft's untranslated texts to yours"
    )


class SeenTranslation(Translated, SeenText):
    pass


class Translations(ProjectView):
    @extend_schema(
        summary="Supply the team's text in another language", request=NewTranslations, responses={204: None}
    )
    def post(self, request: Request, slug: str) -> Response:
        languages.translate(self.project, actor=self.actor, **self.read(NewTranslations))
        return Response(status=204)


class TranslationApprovals(ProjectView):
    writes = Right.REVIEW

    @extend_schema(summary="Approve a translation", request=SeenTranslation, responses={201: RecordOut})
    def post(self, request: Request, slug: str) -> Response:
        approval = languages.approve(self.project, actor=self.actor, **self.read(SeenTranslation))
        return Response(RecordOut(approval).data, status=201)


class DocumentOut(RecordOut):
    kind = s.CharField()
    incident = s.IntegerField(source="subject", allow_null=True)
    version = s.IntegerField()
    sha256 = s.CharField()
    superseded = s.SerializerMethodField(help_text="Why it no longer stands, or null")

    language = s.SerializerMethodField()

    def get_language(self, document: Document) -> str:
        return document.into or selectors.own_language(self.context["cycle"])

    def get_superseded(self, document: Document) -> str | None:
        return standing.superseded(self.context["cycle"], document) or None


class NewDocuments(Input):
    kinds = s.ListField(child=s.CharField(), default=list, help_text="By default, all that are due")
    incident = incident_field()
    language = s.CharField(default="", help_text="By default, the project's own")


class Documents(ProjectView):
    @extend_schema(summary="List issued documents", responses=DocumentOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return Response(
            DocumentOut(selectors.issued(self.cycle), many=True, context={"cycle": self.cycle}).data
        )

    @extend_schema(summary="Issue approved documents", request=NewDocuments, responses={202: JobOut})
    def post(self, request: Request, slug: str) -> Response:
        job = documents.issue(self.project, actor=self.actor, **self.read(NewDocuments))
        return Response(JobOut(job).data, status=202)


class DocumentFile(ProjectView):
    @extend_schema(
        summary="Download an issued document as pdf, docx, html or json",
        parameters=[OpenApiParameter("notice", str, description="A section's number, for its notice alone")],
        responses=_FILE,
    )
    def get(self, request: Request, slug: str, document_id: UUID, suffix: str) -> FileResponse:
        document, notice = (
            common.document_of(self.project, document_id),
            request.query_params.get("notice", ""),
        )
        return downloads.issued(self.cycle, document, suffix, actor=self.actor, notice=notice)


class Changes(ProjectView):
    @extend_schema(
        summary="Compare an issued document with another version, section by section",
        parameters=[OpenApiParameter("with", str, description="A version's number, or draft")],
        responses=dict,
    )
    def get(self, request: Request, slug: str, document_id: UUID) -> Response:
        document, other = common.document_of(self.project, document_id), request.query_params.get("with", "")
        old, new = (copy.edition for copy in common.compared(self.cycle, document, other))
        return Response({"old": old.label, "new": new.label, "sections": comparison.compare(old, new)})


urlpatterns = [
    path("readiness/", Readiness.as_view(), name="api-readiness"),
    path("drafts/<slug:outline>/", Draft.as_view(), name="api-draft"),
    path("drafts/<slug:outline>/file.<slug:suffix>", DraftFile.as_view(), name="api-draft-file"),
    path("incident-reports/<int:incident>/", Draft.as_view(), name="api-incident-report"),
    path(
        "incident-reports/<int:incident>/file.<slug:suffix>",
        DraftFile.as_view(),
        name="api-incident-report-file",
    ),
    path("incident-reports/<int:incident>/approvals/", ReportApprovals.as_view(), name="api-approve-report"),
    path("language/", Language.as_view(), name="api-document-language"),
    path("translations/", Translations.as_view(), name="api-translations"),
    path("translations/approvals/", TranslationApprovals.as_view(), name="api-approve-translation"),
    path("signatures/", Signatures.as_view(), name="api-signatures"),
    path("documents/", Documents.as_view(), name="api-documents"),
    path("documents/<uuid:document_id>/changes/", Changes.as_view(), name="api-document-changes"),
    path("documents/<uuid:document_id>/<slug:suffix>/", DocumentFile.as_view(), name="api-document"),
]
