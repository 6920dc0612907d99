from django.urls import path

from compliance.publishing.views import site

urlpatterns = [
    path("ai-on-demand/", site.addresses, name="catalogue"),
    path("account/ai-on-demand/", site.connection, name="connection"),
]
