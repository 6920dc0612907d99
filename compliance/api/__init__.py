from django.urls import path

from compliance.api import documents, inputs, short_path
from compliance.organisation.api import NewerDetails
from compliance.provider import api as provider
from compliance.retraining import api as retraining

urlpatterns = [
    *inputs.urlpatterns,
    *documents.urlpatterns,
    *short_path.urlpatterns,
    *provider.urlpatterns,
    *retraining.urlpatterns,
    path("organisation/", NewerDetails.as_view(), name="api-newer-details"),
]
