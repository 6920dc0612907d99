from experimenter.api import analyses, datasets, runs

urlpatterns = [*datasets.urlpatterns, *runs.urlpatterns, *analyses.urlpatterns]
