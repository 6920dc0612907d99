from django.urls import include, path

from experimenter.api import analyses, comparisons, datasets, runs, trained

urlpatterns = [
    route for each in (datasets, runs, comparisons, trained, analyses) for route in each.urlpatterns
]
urlpatterns.append(path("", include("experimenter.labels.api")))
