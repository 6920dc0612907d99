from django.urls import path

from experimenter.monitoring import views

urlpatterns = [
    path("monitoring-plan/", views.plan, name="monitoring-plan"),
    path("upload-batch/", views.upload, name="upload-batch"),
]
