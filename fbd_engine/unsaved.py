"""Hands back what was typed into a form that could not be saved. None of it is kept on the server."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.views import csrf

from fbd_engine.editing import SEEN

#: The names of the password boxes. A form that has one is never handed back.
SECRETS = frozenset({"password", "again", "current", "key"})


def entries(request: HttpRequest) -> list[tuple[str, str]]:
    """What one of our own pages posted. Offering to resend another site's post would help to forge one."""
    ours = (f"{request.scheme}://{request.get_host()}", *settings.CSRF_TRUSTED_ORIGINS)
    if request.headers.get("Origin") not in ours or SECRETS & request.POST.keys():
        return []
    sent = [name for name in request.POST if name != "csrfmiddlewaretoken"]
    return [(name, value) for name in sent for value in request.POST.getlist(name)]


def texts(request: HttpRequest) -> list[str]:
    """The entries of more than one word, which leaves out the keys of options."""
    return [value for name, value in entries(request) if name != SEEN and len(value.split()) > 1]


def _offer_again(request: HttpRequest) -> HttpResponse | None:
    if not (sent := entries(request)):
        return None
    response = render(request, "engine/unsaved.html", {"entries": sent}, status=403)
    add_never_cache_headers(response)
    return response


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        return _offer_again(request) or super().handle_no_permission(request, view_func)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in again, in any tab, outdates the token of every page that is open."""
    return _offer_again(request) or csrf.csrf_failure(request, reason)
