from django.urls import path

from compliance.views import documents

urlpatterns = [
    path("documents/statements/", documents.statements_page, name="statements"),
    path("documents/annex-iv/", documents.draft_page, name="draft"),
    path("documents/<uuid:document_id>.pdf", documents.download, name="document"),
]
