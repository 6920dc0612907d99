from django.urls import path

from compliance.desk import trail

urlpatterns = [
    path("trail/", trail.timeline, name="trail"),
    path("trail/bundle/", trail.export, name="bundle"),
]
