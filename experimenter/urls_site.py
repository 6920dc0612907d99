"""The Experimenter's pages that are outside any project."""

from django.urls import path

from experimenter.views import analyses, endpoints

urlpatterns = [
    path("quick-audit/", analyses.quick_audit, name="quick-audit"),
    path("endpoints/", endpoints.endpoint_list, name="endpoints"),
    path("endpoints/<uuid:endpoint_id>/", endpoints.endpoint_page, name="endpoint"),
]
