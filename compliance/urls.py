from django.urls import path

from compliance.organisation import views as organisation
from compliance.provider import views as provider
from compliance.retraining import views as retraining
from compliance.views import drafts, inputs, issued, languages, short_path

urlpatterns = [
    path("short-path/", short_path.finish, name="short-path"),
    path("full-path/", short_path.go_on, name="full-path"),
    path("submit-model/", retraining.new, name="submit-model"),
    path("submitted/<uuid:submission_id>/", retraining.detail, name="model-submission"),
    path("organisation/", organisation.newer_details, name="newer-details"),
    path("documents/", drafts.readiness_page, name="documents"),
    path("documents/statements/", inputs.statements_page, name="statements"),
    path("documents/attachments/", inputs.attachments_page, name="attachments"),
    path("documents/attachments/<uuid:attachment_id>/", inputs.attachment, name="attachment"),
    path("documents/attachments/<uuid:attachment_id>/withdraw/", inputs.withdraw, name="withdraw-attachment"),
    path("documents/inputs/", provider.inputs_page, name="inputs"),
    path("documents/assessment/", provider.assessment_page, name="assessment"),
    path("documents/language/", languages.choose, name="document-language"),
    path("documents/approve-translation/", languages.approve, name="approve-translation"),
    path("documents/sign/", drafts.sign, name="sign-declaration"),
    path("documents/figures/<uuid:run_id>/", issued.figures, name="figures"),
    path("documents/incidents/<int:incident>/", drafts.draft_page, name="incident-report"),
    path("documents/incidents/<int:incident>/approve/", drafts.approve_report, name="approve-report"),
    path(
        "documents/incidents/<int:incident>/draft.<slug:suffix>", drafts.download, name="incident-report-file"
    ),
    path("documents/<uuid:document_id>.pdf", issued.download, name="document"),
    path("documents/<uuid:document_id>/", issued.document_page, name="issued"),
    path("documents/<uuid:document_id>/copy.<slug:suffix>", issued.download, name="document-copy"),
    path("documents/<uuid:document_id>/changes/", issued.changes, name="document-changes"),
    path("documents/<slug:outline>/", drafts.draft_page, name="draft"),
    path("documents/<slug:outline>/draft.<slug:suffix>", drafts.download, name="draft-file"),
]
