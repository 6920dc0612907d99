"""Describing an entry. Nothing leaves here."""

import re
from collections.abc import Sequence
from uuid import UUID

from django.utils.translation import gettext as _

from compliance.publishing import catalogue, metadata
from compliance.publishing.models import Entry, Listing
from fbd_engine.access import Right
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.text import clean_text, mentions
from fbd_engine.models import Project, User
from fbd_engine.services import ledger

Kind = Entry.Kind
_LIMITS = {"name": 256, "description": 10_000, "keywords": 256, "licence": 100, "address": 256}
_EMAIL = re.compile(r"[\w.+-]@[\w-]+\.\w")


def describe(
    project: Project, *, actor: User, kind: str, source: UUID | None = None, **typed: str | Sequence[UUID]
) -> Entry:
    """The same thing described again is the same entry. A learning resource is known by its address."""
    with ledger.writing(project, actor=actor, right=Right.MANAGE):
        catalogue.required()
        same = metadata.current(project).filter(kind=kind, source=source)
        if kind == Kind.LEARNING_RESOURCE and source is None:
            address = str(typed.get("address", "")).strip()
            entry = next((each for each in same if each.listing.address == address), None)
        elif metadata.sources(project, kind).filter(pk=source).exists():
            entry = same.first()
        else:
            message = _(
                "Name one of this project's datasets for a dataset, a finished run for an experiment or "
                "a model, and nothing for a learning resource."
            )
            raise InputError(message, field="source")
        entry = entry or Entry.objects.create(project=project, kind=kind, source=source)
        return change(entry, actor=actor, **typed)


def change(entry: Entry, *, actor: User, **typed: str | Sequence[UUID]) -> Entry:
    with ledger.writing(entry.project, actor=actor, right=Right.MANAGE) as cycle:
        catalogue.required()
        current = metadata.current(entry.project)
        if not current.filter(pk=entry.pk).exists():
            raise Blocked(_("This entry is no longer in the catalogue. Describe a new one."))
        about = sorted(set(map(str, typed.get("about", ()))))
        if current.filter(pk__in=about).exclude(pk=entry.pk).count() != len(about):
            raise InputError(_("Choose among this project's other entries."), field="about")
        values = {field: _checked(entry, field, typed.get(field, "")) for field in _LIMITS} | {"about": about}
        if entry.kind != Kind.LEARNING_RESOURCE and about:
            raise InputError(_("Only a learning resource is linked by hand. Leave this out."), field="about")
        last = Listing.objects.filter(entry=entry).last()
        if last is None or any(getattr(last, field) != value for field, value in values.items()):
            listing = Listing(entry=entry, **values)
            ledger.log(cycle, actor, "entry.described", listing, subject=entry.pk, name=listing.name)
    return Entry.objects.get(pk=entry.pk)


def _checked(entry: Entry, field: str, value: object) -> str:
    teaches = entry.kind == Kind.LEARNING_RESOURCE
    needed = field in ("name", "description") or (teaches and field == "address")
    text = clean_text(value, field, limit=_LIMITS[field], required=needed)
    if field == "address" and text and not re.fullmatch(r"https?://[^\s/@]+(/\S*)?", text):
        raise InputError(_("Enter a public address that starts with https://."), field=field)
    if field == "licence" and text and teaches:
        raise InputError(_("The catalogue keeps no licence for a learning resource."), field=field)
    # One word, such as “Mark” or “Admin”, is too often just a word.
    people = User.objects.filter(memberships__project=entry.project, is_demo=False, name__contains=" ")
    if _EMAIL.search(text) or any(mentions(each.name).search(text) for each in people):
        message = _("This would be public. Take out any email address, and the names of the team.")
        raise InputError(message, field=field)
    return text
