"""The filters are read with these forms by the API too."""

from typing import Any, cast
from uuid import UUID

from django import forms
from django.http import QueryDict
from django.template.defaultfilters import filesizeformat
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from compliance.desk import kinds, portfolio, retention, trail
from fairbridge.core.classification import LABELS
from fbd_engine.core.formats import figure
from fbd_engine.core.text import in_passing
from fbd_engine.forms import FinalForm, Form, date_input, text_area, ticks
from fbd_engine.progress import PHASE_NAMES
from fbd_engine.templatetags.fbd import tag_words

_ANY = _("Any")
_VERDICTS = {
    each: lazy(tag_words, str)(each)
    for each in ("pass", "fail", "inconclusive", "not_computable", "outdated")
}


def _select(label: Any, choices: dict[Any, Any], everything: Any = _ANY) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices={"": everything, **choices}, required=False)


class PortfolioFilter(Form):
    name = forms.CharField(label=_("Name"), required=False)
    risk = _select(_("Class"), {key: _(label) for key, label in LABELS.items()})
    phase = _select(_("Phase"), {phase.value: name for phase, name in PHASE_NAMES.items()})
    verdict = _select(
        _("Verdict"), _VERDICTS | {"untested": _("Not tested here"), "none": _("No run nominated")}
    )
    concern = _select(_("Concern"), portfolio.CONCERNS, _("All systems"))
    archived = _select(_("Archive"), {"yes": _("Archived")}, _("Not archived"))


class TrailFilter(Form):
    person = _select(_("Person"), {})
    phase = _select(_("Phase"), {phase.value: name for phase, name in PHASE_NAMES.items()})
    kind = _select(_("Kind"), kinds.KINDS)
    since = date_input(pgettext_lazy("first day", "From"), required=False)
    until = date_input(pgettext_lazy("last day", "To"), required=False)

    def __init__(self, chain: UUID, data: Any) -> None:
        super().__init__(data)
        people = [(str(user.pk), str(user)) for user in trail.people(chain)]
        choices = [("", _("Anyone")), *people, (trail.SYSTEM, "Fair-by-Design")]
        cast(forms.ChoiceField, self.fields["person"]).choices = choices

    def clean_until(self) -> Any:
        since, until = self.cleaned_data.get("since"), self.cleaned_data["until"]
        if since and until and until < since:
            raise forms.ValidationError(_("The last day is before the first. Swap them."))
        return until


class DayForm(Form):
    day = date_input(_("Day"))


class PurgeForm(FinalForm):
    files = ticks(_("Files to purge"), [])  # type: ignore[assignment]
    everything = forms.BooleanField(label=_("Purge every file in this list"), required=False)
    #: The ids of the further files that the page has shown will go.
    shown = forms.CharField(widget=forms.HiddenInput, required=False)
    field_order = ["files", "everything"]

    def __init__(self, stored: list[retention.Stored], **arguments: Any) -> None:
        super().__init__(**arguments)
        self.ids = [each.record.pk for each in stored]
        cast(forms.ChoiceField, self.fields["files"]).choices = [
            (
                str(each.record.pk),
                f"{each.record.file_name} ({in_passing(each.kind)}, "
                f"{figure(each.record.created, '%Y-%m-%d')}, {filesizeformat(each.record.size)})",
            )
            for each in stored
        ]

    def chosen(self) -> list[UUID]:
        return (
            self.ids
            if self.cleaned_data["everything"]
            else [UUID(each) for each in self.cleaned_data["files"]]
        )

    def agreed(self) -> list[UUID] | None:
        """None for a program that sends no ``shown``, and so is asked nothing."""
        if "shown" not in self.data:
            return None
        return [
            *self.chosen(),
            *(each for each in self.ids if str(each) in self.cleaned_data["shown"].split()),
        ]

    def show(self, reach: retention.Reach) -> None:
        self.data = data = cast(QueryDict, self.data).copy()
        data["shown"] = " ".join(str(record.pk) for record in reach.files)


class EraseForm(Form):
    words = forms.CharField(
        label=_("Name or other detail"),
        help_text=_("Found as whole words, in any case. Repeat for each spelling."),
    )
    reason = text_area(_("Reason"), hint=_("The trail keeps it, so give a case number and not the name."))
    #: The words whose effect was shown. Sending them again erases them.
    previewed = forms.CharField(widget=forms.HiddenInput, required=False)


class PdfForm(Form):
    file = forms.FileField(
        label=_("The PDF"),
        help_text=_("Just as you received it. It is not kept."),
        widget=forms.FileInput({"accept": ".pdf"}),
    )
