"""What every page in a project shares."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.contrib import messages
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotAllowed, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods
from django.views.defaults import page_not_found

from fbd_engine import access, progress, scrubbing
from fbd_engine.access import Right
from fbd_engine.core.errors import NO_ROOM, is_out_of_room
from fbd_engine.core.text import quoted
from fbd_engine.editing import EditForm
from fbd_engine.forms import Form
from fbd_engine.models import Cycle, Project, User
from fbd_engine.navigation import Navigation, cache_key
from fbd_engine.services import ledger

View = Callable[..., HttpResponseBase]
get_or_post = require_http_methods(["GET", "HEAD", "POST"])


class Request(HttpRequest):
    """A signed-in request. Under `project_view` it also has the other attributes."""

    user: User
    project: Project
    cycle: Cycle
    #: The head of the project's chain, before anything else was read.
    head: str
    navigation: Navigation
    #: The rights that the pages offer. A retired project offers no way to edit or review.
    can: dict[str, bool]


def project_view(*, get: Right | None = Right.READ, post: Right | None = None) -> Callable[[View], View]:
    """Give the right that each method needs. To a non-member, the project does not exist."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, slug: str, **arguments: Any) -> HttpResponseBase:
            # The head comes first, or a write meanwhile could file old states under the new head.
            projects = access.visible_projects(request.user).annotate(head=ledger.project_head())
            project: Any = get_object_or_404(projects, slug=slug)
            needed = {
                method: right for method, right in (("GET", get), ("HEAD", get), ("POST", post)) if right
            }
            if request.method not in needed:
                return HttpResponseNotAllowed(needed)
            rights = access.require(request.user, project, needed[request.method])
            request.project, request.head, request.cycle = project, project.head, project.current_cycle()
            # A POST may move the head before it shows a page.
            key = None if request.method == "POST" else cache_key(project.head, request.cycle.today)
            request.navigation = Navigation(request.cycle, key)
            request.can = {
                right: request.cycle.is_open or right not in (Right.EDIT, Right.REVIEW, Right.COMMENT)
                for right in rights
            }
            return view(request, **arguments)

        return guarded

    return decorate


def page(request: Request, template: str, context: dict[str, Any], *, status: int = 200) -> HttpResponse:
    """Render a page, with its project's navigation. ``context["phase"]`` marks where it belongs."""
    if hasattr(request, "cycle"):
        cycle, phase = request.cycle, context.get("phase")
        context = {
            "project": request.project,
            "cycle": cycle,
            "can": request.can,
            "markers": request.navigation.markers(),
            "menu": request.navigation.menu,
            "phase_name": phase and progress.PHASE_NAMES[phase],
        } | context
    form = context.get("form")
    if form and form.errors:
        status = getattr(form, "refused_with", 400)
    return render(request, template, context, status=status)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "There is no such route. /api/v1/docs/ lists them."}, status=404)
    return page_not_found(request, exception)


def failed(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the error, which may have come from a middleware."""
    error = sys.exception()
    is_down = isinstance(error, OperationalError | InterfaceError)
    # SQLite and PostgreSQL each have their own code for it.
    codes = {getattr(error and error.__cause__, name, None) for name in ("sqlite_errorname", "sqlstate")}
    is_full = is_out_of_room(error) or bool(codes & {"SQLITE_FULL", "53100"})
    status = 503 if is_down or is_full else 500
    if request.path.startswith("/api/"):
        detail = "The database cannot be used just now." if is_down else "The server's log has the details."
        return JsonResponse({"detail": NO_ROOM if is_full else detail}, status=status)
    return HttpResponse(render_to_string("500.html", {"is_down": is_down, "is_full": is_full}), status=status)


def warn_if_unscrubbed(request: HttpRequest) -> None:
    if scrubbing.is_due():
        text = _(
            "Deleted text is still in the database's files, because they were in use. "
            "The server keeps trying to clear it. The Retention page of any project says so until it has."
        )
        messages.warning(request, text)


def address_of(request: HttpRequest) -> str:
    """The visitor's. The server has already put in what a trusted proxy reports."""
    return str(request.META.get("REMOTE_ADDR", ""))


def posted(request: HttpRequest) -> dict[str, Any]:
    """The arguments that bind a form to a POST, and leave it unbound otherwise."""
    return {"data": request.POST, "files": request.FILES} if request.method == "POST" else {}


def calling(
    request: Request, service: Callable[..., object], *arguments: object, then: str = "", **keywords: object
) -> Callable[..., str]:
    """A form's action that passes its values to a service of the project, and goes to ``then`` or home."""

    def action(values: Mapping[str, object]) -> str:
        service(request.project, *arguments, actor=request.user, **keywords, **values)
        return then or request.project.url()

    return action


@contextmanager
def saving(request: Request, form: Form) -> Iterator[None]:
    """Around the service that saves a valid form. A refusal is shown on the form, and ends the block."""
    if isinstance(form, EditForm) and form.is_shared and hasattr(request, "project"):
        # The form was merged with what was stored when the request began, which was before the lock.
        request.project.read_at = request.head
    with form.refusals():
        yield
        if isinstance(form, EditForm) and form.kept:
            kept = _("Changes that were saved while your page was open have been kept: {fields}")
            messages.info(request, kept.format(fields=quoted(form.kept, most=3)))


def form_page(
    request: Request,
    form: Form,
    action: Callable[[dict[str, Any]], str],
    *,
    success: Any = None,
    template: str = "forms/page.html",
    **context: Any,
) -> HttpResponse:
    """Show a form, or pass its values to ``action`` and go to the address that it returns."""
    if form.is_valid():
        with saving(request, form):
            destination = action(form.cleaned_data)
            if success:
                messages.success(request, success)
            return redirect(destination)
    return page(request, template, {"form": form, **context})
