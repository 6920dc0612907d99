from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from compliance import guidance
from compliance.core import attachments
from compliance.documents.outlines import OUTLINES
from compliance.models import Statement
from compliance.prompts import PROMPTS
from compliance.suggestions import Suggestion
from fbd_engine.core import canonical
from fbd_engine.core.citing import cite
from fbd_engine.core.language import gettext
from fbd_engine.core.text import semicolons
from fbd_engine.editing import EditForm
from fbd_engine.forms import Form, date_input, text_area


@dataclass(frozen=True)
class Box:
    """One statement on a page."""

    text: forms.BoundField
    guide: guidance.Guide
    absent: forms.BoundField | None = None
    #: Where its text comes from, if that is only a suggestion so far.
    origin: str = ""
    printed_in: str = ""


class _Statements(EditForm):
    """A box starts with what was saved, or else with a suggestion."""

    def __init__(self, given: dict[str, Statement], suggested: dict[str, Suggestion], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.given = given
        self.suggested = {key: suggestion for key, suggestion in suggested.items() if key not in given}
        #: Merging adds to the data, so this is what the page really sent.
        self.sent = {key: self.data[key] for key in self.data}

    def add_box(self, key: str, *, required: bool) -> None:
        start = self.given.get(key) or self.suggested.get(key)
        self.initial[key] = start.text if start else ""
        rows = min(3 + self.initial[key].count("\n") * 3 // 2, 20)
        self.fields[key] = text_area(PROMPTS[key].label, hint=PROMPTS[key].hint, required=required, rows=rows)

    def box(self, key: str, printed_in: str = "") -> Box:
        absent = self[f"{key}_absent"] if f"{key}_absent" in self.fields else None
        origin = self.suggested[key].origin if key in self.suggested else ""
        return Box(self[key], guidance.of(key), absent, origin, printed_in)

    def clean(self) -> None:
        """Merging brings in a newer suggestion as if a colleague had saved it, but nobody has read that."""
        for key in self.suggested.keys() & self.sent.keys() & self.cleaned_data.keys():
            if self.cleaned_data[key].split() != self.sent[key].split():
                self.add_error(key, _("We filled this in while your page was open. Read it, and save again."))


class StatementsForm(_Statements):
    def __init__(self, asked: dict[str, list[tuple[str, str]]], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.asked = asked
        self.together = [(key, f"{key}_absent") for key in asked if PROMPTS[key].conditional]
        for key in asked:
            self.add_box(key, required=False)
            self.fields[key].widget.attrs["data-needed"] = True
            if PROMPTS[key].conditional:
                label = _("This does not apply to us, and the box says why")
                self.fields[f"{key}_absent"] = forms.BooleanField(label=label, required=False)
                self.fields[f"{key}_absent"].widget.attrs["aria-label"] = f"{label}: {PROMPTS[key].label}"
                self.initial[f"{key}_absent"] = key in self.given and not self.given[key].applies

    def name_of(self, field: forms.BoundField) -> str:
        return str(PROMPTS[field.name.removesuffix("_absent")].label)

    def boxes(self) -> list[Box]:
        return [self.box(key, _places(uses)) for key, uses in self.asked.items()]

    def statements(self) -> dict[str, dict[str, Any]]:
        """Only what the page showed, since another statement may have been called for in the meantime."""
        return {
            key: {"text": self.cleaned_data[key], "applies": not self.cleaned_data.get(f"{key}_absent")}
            for key in self.asked
            if key in self.sent
        }


def _places(uses: list[tuple[str, str]]) -> str:
    """One reference for each document."""
    first = dict(reversed(uses))
    return semicolons(
        f"{gettext(OUTLINES[kind].title) or OUTLINES[kind].label}, {cite(first[kind])}".removesuffix(", ")
        for kind in OUTLINES
        if kind in first
    )


class TranslationForm(EditForm):
    """A box for each of the team's texts. It is named after the words, which may change while it is open."""

    def __init__(self, sources: list[str], given: dict[str, str], own: str, into: str, **kwargs: Any) -> None:
        self.sources = {f"text_{canonical.sha256(source.encode())[:16]}": source for source in sources}
        super().__init__(
            initial={name: given.get(source, "") for name, source in self.sources.items()}, **kwargs
        )
        self.sent, shown = set(self.data), '<span class="typed" lang="{}">{}</span>'
        for name, source in self.sources.items():
            rows = min(2 + len(source) // 80 + source.count("\n"), 20)
            self.fields[name] = text_area(format_html(shown, own, source), required=False, rows=rows)
            self.fields[name].widget.attrs |= {"lang": into, "data-needed": True}

    def texts(self) -> dict[str, str]:
        return {source: self.cleaned_data[name] for name, source in self.sources.items() if name in self.sent}

    def clean(self) -> None:
        for name in self.sent - self.sources.keys():
            if name.startswith("text_") and self.data[name].strip():
                problem = _("One of the texts has changed. Copy this translation to its new box: {text}")
                self.add_error(None, problem.format(text=self.data[name]))


class AttachmentForm(Form):
    item = forms.ChoiceField(label=_("What does it back?"))
    file = forms.FileField(
        label=_("File"),
        help_text=_(
            "PDF, DOCX, ODT, PNG or JPEG, up to 10 MB. Everyone who gets the document or the bundle gets "
            "this file, so leave out personal data."
        ),
        widget=forms.FileInput({"accept": attachments.ACCEPTED}),
    )
    description = forms.CharField(label=_("What does it show?"), help_text=_("Printed as its caption."))

    def __init__(self, items: dict[str, str], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields["item"].choices = [("", ""), *items.items()]  # type: ignore[attr-defined]


class SeenForm(Form):
    digest = forms.CharField(widget=forms.HiddenInput)


class SignatureForm(SeenForm):
    function = forms.CharField(label=_("Your function"), help_text=_("For example “Chief risk officer”."))
    on_behalf_of = forms.CharField(label=_("On whose behalf do you sign?"))
    place = forms.CharField(label=_("Place of signing"))
    confirmed = forms.BooleanField(
        label=_("I have read this declaration, and have the authority to make it."),
        error_messages={"required": _("Tick this to sign.")},
    )


class FinishForm(_Statements, SignatureForm):
    """``asked`` says of each statement whether the record needs it."""

    unshared = (*SignatureForm.base_fields, "review_on")

    def __init__(self, asked: dict[str, bool], *args: Any, is_prohibited: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.asked = asked
        for key, is_needed in asked.items():
            self.add_box(key, required=is_needed)
        if not is_prohibited:
            hint = _("Within two years. Look sooner if its purpose, its use or the law changes.")
            self.fields["review_on"] = date_input(_("Look at the class again by"), hint=hint)
        self.fields["confirmed"].label = _("The answers are true as far as I know, and I may sign for them.")

    def groups(self) -> dict[str, list[Box]]:
        sections = guidance.sections(list(self.asked))
        return {title: [self.box(key) for key in keys] for title, keys in sections.items()}

    def signing(self) -> list[forms.BoundField]:
        names = ("review_on", "function", "on_behalf_of", "place", "confirmed")
        return [self[name] for name in names if name in self.fields]
