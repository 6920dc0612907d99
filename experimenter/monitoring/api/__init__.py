from experimenter.monitoring.api import data, releases, responses

urlpatterns = [*data.urlpatterns, *responses.urlpatterns, *releases.urlpatterns]
