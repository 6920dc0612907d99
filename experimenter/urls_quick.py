"""The one page of the Experimenter that is outside any project."""

from django.urls import path

from experimenter.views import analyses

urlpatterns = [path("", analyses.quick_audit, name="quick-audit")]
