from django.urls import path

from compliance.desk.views import retention, trail

urlpatterns = [
    path("trail/", trail.timeline, name="trail"),
    path("trail/export/", trail.export, name="trail-export"),
    path("trail/bundle/", trail.bundle, name="bundle"),
    path("trail/as-it-stood/", trail.past, name="past"),
    path("trail/check-pdf/", trail.check_pdf, name="check-pdf"),
    path("retention/", retention.overview, name="retention"),
    path("retention/files/<uuid:file_id>/", retention.download, name="raw-file"),
    path("retention/purge/", retention.purge, name="purge"),
    path("retention/erase/", retention.erase, name="erase"),
    path("retention/archive/", retention.archive, name="archive"),
    path("retention/delete/", retention.delete, name="delete-project"),
]
