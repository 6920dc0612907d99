from experimenter.labels.api import curation, ratings

urlpatterns = [*ratings.urlpatterns, *curation.urlpatterns]
