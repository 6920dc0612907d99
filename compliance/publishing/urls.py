from django.urls import path

from compliance.publishing.views import entries

urlpatterns = [
    path("publishing/", entries.overview, name="entries"),
    path("publishing/new/<str:entry_kind>/", entries.describe, name="new-entry"),
    path("publishing/<uuid:entry_id>/", entries.detail, name="entry"),
    path("publishing/<uuid:entry_id>/change/", entries.change, name="change-entry"),
]
