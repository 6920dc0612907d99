from django.urls import path

from experimenter.monitoring.api.responses import Notifications
from experimenter.monitoring.views import inbox

urlpatterns = [
    path("notifications/", inbox.inbox, name="inbox"),
    path("notifications/addresses/", inbox.destinations, name="destinations"),
    path("notifications/addresses/<uuid:destination_id>/", inbox.destination, name="destination"),
    path("api/v1/notifications/", Notifications.as_view(), name="api-notifications"),
]
