from datetime import timedelta

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from fbd_engine import languages
from fbd_engine.core import language
from fbd_engine.core.errors import InputError
from fbd_engine.services import accounts
from fbd_engine.views.base import get_or_post


@login_not_required
@get_or_post
def choose(request: HttpRequest) -> HttpResponse:
    back = request.POST.get("next") or request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(back, {request.get_host()}, request.is_secure()):
        back = reverse("projects")
    if request.method != "POST":
        context = {"offered": language.offered(), "current": language.current(), "back": back}
        return render(request, "engine/language.html", context)
    # With no code, the person follows their browser again.
    if (code := request.POST.get("language", "")) and code not in language.offered():
        raise InputError(_("That language is not offered here. Choose one from the list."))
    if request.user.is_authenticated:
        accounts.set_language(actor=request.user, code=code)
    response = HttpResponseRedirect(back)
    lasts = timedelta(days=365 if code else 0)
    response.set_cookie(
        languages.COOKIE, code, lasts, secure=settings.BEHIND_TLS, httponly=True, samesite="Lax"
    )
    return response
