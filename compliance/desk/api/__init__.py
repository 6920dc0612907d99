from django.urls import path

from compliance.desk.api import retention, trail

urlpatterns = [
    path("events/", trail.Events.as_view(), name="api-events"),
    path("events/export/", trail.Export.as_view(), name="api-events-export"),
    path("integrity/", trail.Integrity.as_view(), name="api-integrity"),
    path("as-it-stood/", trail.Past.as_view(), name="api-past"),
    path("bundle/", trail.Bundle.as_view(), name="api-bundle"),
    path("retention/", retention.Retention.as_view(), name="api-retention"),
    path("retention/files/<uuid:file_id>/", retention.RawFile.as_view(), name="api-raw-file"),
    path("purges/", retention.Purges.as_view(), name="api-purges"),
    path("erasures/", retention.Erasures.as_view(), name="api-erasures"),
    path("deletion/", retention.Deletion.as_view(), name="api-deletion"),
]
