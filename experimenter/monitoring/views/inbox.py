"""A person's notifications, and the addresses that the administrator has them copied to."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from experimenter.monitoring import forms
from experimenter.monitoring.models import Delivery, Destination, Notification
from experimenter.monitoring.services import notices
from fbd_engine import access, mail
from fbd_engine.services import accounts
from fbd_engine.views.base import Request, form_page, get_or_post, page, posted
from fbd_engine.views.signing_in import require_password


def unread(request: Request) -> dict[str, Callable[[], int]]:
    """A context processor. Only a page that shows the count asks the database."""
    return {"unread": lambda: notices.inbox(request.user).filter(is_seen=False).count()}


@get_or_post
def inbox(request: Request) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        if request.user.has_usable_password():
            require_password(request, values["current"])
        accounts.set_email(actor=request.user, email=values["email"])
        return reverse("inbox")

    pages = Paginator(notices.inbox(request.user), 10).get_page(request.GET.get("page"))
    shown = list(pages)
    Notification.objects.filter(
        pk__in=[notification.pk for notification in shown if not notification.read]
    ).update(read=True)
    return form_page(
        request,
        forms.EmailForm(request.user, **posted(request)),
        action,
        success=_("Your email address was saved."),
        template="monitoring/inbox.html",
        title=_("Notifications"),
        notifications=shown,
        pages=pages,
        can_email=mail.is_set_up(),
    )


@never_cache
@get_or_post
def destinations(request: Request) -> HttpResponse:
    access.require_administrator(request.user)
    form, added = forms.DestinationForm(**posted(request)), None
    if form.is_valid():
        with form.refusals():
            added = notices.add_destination(actor=request.user, **form.cleaned_data)
            form = forms.DestinationForm()
    context = {
        "title": _("Webhooks and shared mailboxes"),
        "form": form,
        "added": added,
        "destinations": Destination.objects.order_by("address"),
        "deliveries": Delivery.objects.select_related("notice", "destination", "user").order_by("-pk")[:30],
    }
    return page(request, "monitoring/destinations.html", context)


@require_POST
def destination(request: Request, destination_id: UUID) -> HttpResponse:
    access.require_administrator(request.user)
    chosen = get_object_or_404(Destination, pk=destination_id)
    if "remove" in request.POST:
        notices.remove_destination(chosen, actor=request.user)
        messages.success(request, _("The address was removed."))
    else:
        notices.try_destination(chosen, actor=request.user)
        messages.success(request, _("A test message is on its way, with any that had not been delivered."))
    return redirect("destinations")
