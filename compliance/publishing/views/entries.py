import json
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.forms.models import model_to_dict
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from compliance.publishing import catalogue, connections, listings, metadata, steps
from compliance.publishing.forms import ListingForm
from compliance.publishing.models import Entry
from fbd_engine.access import Right
from fbd_engine.core.text import in_passing
from fbd_engine.forms import Form
from fbd_engine.views.base import Request, form_page, page, posted, project_view


def _standing(request: Request) -> dict[str, bool]:
    is_on = bool(catalogue.active())
    may = is_on and Right.MANAGE in request.can
    return {"is_on": is_on, "may_publish": may, "is_connected": connections.is_connected(request.user)}


@project_view()
def overview(request: Request) -> HttpResponse:
    kinds = [
        kind
        for kind in Entry.Kind
        if kind == Entry.Kind.LEARNING_RESOURCE or metadata.sources(request.project, kind).exists()
    ]
    offered = [(kind.value, kind.label) for kind in kinds]
    context = {"entries": request.project.entries.all(), "kinds": offered}
    return page(request, "publishing/entries.html", context | _standing(request))


def _listing_page(request: Request, form: ListingForm, save: Any, title: str, back: str) -> HttpResponse:
    intro = _("Nothing leaves until you have read the preview and sent it.")
    return form_page(request, form, save, title=title, intro=intro, button=_("Save and preview"), back=back)


@project_view(get=Right.MANAGE, post=Right.MANAGE)
def describe(request: Request, entry_kind: str) -> HttpResponse:
    if (kind := entry_kind) not in Entry.Kind.values:
        raise Http404
    catalogue.required()
    return _listing_page(
        request,
        ListingForm(request.project, kind, **posted(request)),
        lambda values: listings.describe(request.project, actor=request.user, kind=kind, **values).url(),
        _("New entry: {kind}").format(kind=in_passing(str(Entry.Kind(kind).label))),
        request.project.url("entries"),
    )


@project_view(get=Right.MANAGE, post=Right.MANAGE)
def change(request: Request, entry_id: UUID) -> HttpResponse:
    entry = get_object_or_404(request.project.entries, pk=entry_id)
    return _listing_page(
        request,
        ListingForm(
            request.project, entry.kind, entry, **posted(request), initial=model_to_dict(entry.listing)
        ),
        lambda values: listings.change(entry, actor=request.user, **values).url(),
        _("Change the description"),
        entry.url(),
    )


@project_view(post=Right.MANAGE)
def detail(request: Request, entry_id: UUID) -> HttpResponse:
    entry = get_object_or_404(request.project.entries, pk=entry_id)
    form, step = Form(**posted(request)), request.POST.get("step", "")
    if form.is_valid():
        with form.refusals():
            if step == "send":
                steps.send(entry, actor=request.user, digest=request.POST.get("digest", ""))
                messages.success(request, _("AI-on-Demand has this description."))
            elif step in steps.PLAIN:
                steps.PLAIN[step](entry, actor=request.user)
            return redirect(entry.url())
    body = metadata.body(entry)
    context = {
        "form": form,
        "entry": entry,
        "source": metadata.source_of(entry),
        "preview": [(name, _shown(value)) for name, value in body.items()],
        "json": json.dumps(body, indent=2, ensure_ascii=False),
        "digest": metadata.digest(body),
    }
    return page(request, "publishing/entry.html", context | _standing(request))


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return str(value.get("plain") or f"{value['value']:,} {value['unit']}")
    return ", ".join(value) if isinstance(value, list) else str(value)
