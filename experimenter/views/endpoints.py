"""The administrator's pages for the addresses at which models answer."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.forms.models import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from experimenter.forms.endpoints import EndpointForm, NewEndpointForm
from experimenter.services import endpoints
from fbd_engine import access
from fbd_engine.views.base import Request, form_page, get_or_post, posted


@get_or_post
def endpoint_list(request: Request) -> HttpResponse:
    access.require_administrator(request.user)

    def add(values: dict[str, Any]) -> str:
        endpoints.add(actor=request.user, **values)
        return reverse("endpoints")

    return form_page(
        request,
        NewEndpointForm(**posted(request)),
        add,
        success=_("The endpoint was added. Every project can now choose it."),
        template="experimenter/endpoints.html",
        endpoints=endpoints.available(),
    )


@get_or_post
def endpoint_page(request: Request, endpoint_id: UUID) -> HttpResponse:
    access.require_administrator(request.user)
    endpoint = get_object_or_404(endpoints.available(), pk=endpoint_id)
    if "remove" in request.POST:
        endpoints.remove(endpoint, actor=request.user)
        messages.success(request, _("The endpoint was removed, and its key was deleted."))
        return redirect("endpoints")

    def change(values: dict[str, Any]) -> str:
        endpoints.change(endpoint, actor=request.user, **values)
        return reverse("endpoints")

    return form_page(
        request,
        EndpointForm(**posted(request), initial=model_to_dict(endpoint, list(endpoints.MOST))),
        change,
        success=_("The endpoint was saved."),
        template="experimenter/endpoint.html",
        endpoint=endpoint,
    )
