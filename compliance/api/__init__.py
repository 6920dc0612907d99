from compliance.api import documents, inputs

urlpatterns = [*inputs.urlpatterns, *documents.urlpatterns]
