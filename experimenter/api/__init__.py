from django.urls import include, path

from experimenter.api import analyses, comparisons, datasets, row_files, runs, trained, why

urlpatterns = [
    route
    for each in (datasets, runs, comparisons, trained, analyses, why, row_files)
    for route in each.urlpatterns
]
urlpatterns.append(path("", include("experimenter.labels.api")))
