from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from compliance.publishing import metadata
from compliance.publishing.models import Entry
from fbd_engine.editing import EditForm
from fbd_engine.forms import text_area, ticks
from fbd_engine.models import Project


class CatalogueForm(EditForm):
    api_url = forms.CharField(
        label=_("Address of the catalogue"), help_text=_("AI-on-Demand's own is https://api.aiodp.eu")
    )
    api_version = forms.CharField(label=_("Version of its API"), initial="v2")
    keycloak_url = forms.CharField(
        label=_("Address of its Keycloak"),
        help_text=_("AI-on-Demand's own is https://auth.aiodp.eu/aiod-auth"),
    )
    realm = forms.CharField(label=_("Realm"), initial="aiod")
    client_id = forms.CharField(label=_("Client"), initial="aiod-sdk")


class ListingForm(EditForm):
    source = forms.ChoiceField(label=_("What to describe"))
    name = forms.CharField(label=_("Public name"))
    description = text_area(
        _("Description"), hint=_("Name no person. The next page shows everything that would be sent."), rows=5
    )
    keywords = forms.CharField(label=_("Keywords"), help_text=_("Separated by commas."), required=False)
    licence = forms.CharField(
        label=_("Licence"),
        help_text=_("Such as cc-by-4.0, cc0-1.0, mit, apache-2.0 or other."),
        required=False,
    )
    address = forms.CharField(
        label=_("Public address"),
        help_text=_("Where people can find it. No file is uploaded."),
        required=False,
    )

    def __init__(self, project: Project, kind: str, entry: Entry | None = None, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.is_shared = entry is not None
        if entry or kind == Entry.Kind.LEARNING_RESOURCE:
            del self.fields["source"]
        else:
            found = metadata.sources(project, kind).select_related("cycle").reverse()
            choices = [(each.pk, f"{each.title} ({_('cycle')} {each.cycle.number})") for each in found]
            self.fields["source"] = forms.ChoiceField(label=self.fields["source"].label, choices=choices)
        if kind == Entry.Kind.LEARNING_RESOURCE:
            del self.fields["licence"]
            self.fields["address"].required = True
            if others := [
                (each.pk, each.listing.name) for each in metadata.current(project) if each != entry
            ]:
                self.fields["about"] = ticks(_("What it is about"), others)
