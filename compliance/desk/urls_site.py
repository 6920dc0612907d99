from django.urls import path

from compliance.desk.views import portfolio, trail
from compliance.organisation import views as organisation

urlpatterns = [
    path("", portfolio.systems, name="projects"),
    path("portfolio/export/", portfolio.export, name="portfolio-export"),
    path("reviews/", portfolio.queue, name="queue"),
    path("organisation/", organisation.details, name="organisation"),
    path("trail/", trail.installation, name="system-trail"),
    path("trail/export/", trail.export_installation, name="system-trail-export"),
]
