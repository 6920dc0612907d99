from collections.abc import Callable
from contextlib import nullcontext
from urllib.parse import unquote

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.utils.cache import patch_vary_headers
from django.utils.deprecation import MiddlewareMixin

from fbd_engine import health, languages
from fbd_engine.core import language
from fbd_engine.core.errors import InputError, status_of
from fbd_engine.views.base import Request, page

Respond = Callable[[HttpRequest], HttpResponse]


def probes(respond: Respond) -> Respond:
    """First in line, since a load balancer asks over plain HTTP and by an address that is no allowed host."""

    def answer(request: HttpRequest) -> HttpResponse:
        if request.path == "/healthz":
            return HttpResponse("ok\n", content_type="text/plain")
        if request.path == "/readyz":
            found = health.readiness()
            return JsonResponse(found, status=200 if all(found.values()) else 503)
        return respond(request)

    return answer


def plain_addresses(respond: Respond) -> Respond:
    """PostgreSQL cannot be asked for text with a null character. Forms and serializers refuse their own."""

    def answer(request: HttpRequest) -> HttpResponse:
        if "\0" in request.path + unquote(request.META.get("QUERY_STRING", "")):
            return HttpResponseBadRequest("The address holds a null character.\n", content_type="text/plain")
        return respond(request)

    return answer


def browsers_language(respond: Respond) -> Respond:
    """It needs no database, so it also serves the page which says that the database is down."""

    def answer(request: HttpRequest) -> HttpResponse:
        if _is_for_programs(request):
            with language.english():
                return respond(request)
        with language.speaking(languages.of_browser(request)):
            response = respond(request)
        patch_vary_headers(response, ["Accept-Language", "Cookie"])
        return response

    return answer


def chosen_language(respond: Respond) -> Respond:
    def answer(request: HttpRequest) -> HttpResponse:
        chosen = "" if _is_for_programs(request) else getattr(request.user, "language", "")
        with language.speaking(chosen) if chosen in language.offered() else nullcontext():
            return respond(request)

    return answer


def _is_for_programs(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


class Refusals(MiddlewareMixin):
    """A service's refusal that no form has shown gets a page of its own."""

    def process_exception(self, request: Request, error: Exception) -> HttpResponse | None:
        if isinstance(error, InputError):
            return page(request, "engine/refused.html", {"problem": error}, status=status_of(error))
        return None
