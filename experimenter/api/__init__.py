from django.urls import include, path

from experimenter.api import analyses, comparisons, datasets, runs, trained, why

urlpatterns = [
    route for each in (datasets, runs, comparisons, trained, analyses, why) for route in each.urlpatterns
]
urlpatterns.append(path("", include("experimenter.labels.api")))
