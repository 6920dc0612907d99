from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from compliance import guidance
from compliance.models import Organisation
from compliance.organisation import selectors
from compliance.organisation.selectors import Difference
from compliance.prompts import PROMPTS
from fairbridge.core.wording import shown
from fbd_engine.editing import EditForm
from fbd_engine.forms import Form, radios, text_area
from fbd_engine.models import User

_UNANSWERED = "_ask"


class OrganisationForm(EditForm):
    together = [("signatory", "function")]

    name = forms.CharField(label=_("Legal name"))
    address = text_area(
        _("Address and contact details"), hint=_("Documents print them under the name."), required=False
    )
    signatory = forms.ChoiceField(
        label=_("Who signs for the organisation?"),
        help_text=_("They sign in their own name, so they must be an owner of each project."),
        required=False,
    )
    function = forms.CharField(
        label=_("Their function"), help_text=_("For example “Chief risk officer”."), required=False
    )
    place = forms.CharField(label=_("Place of signing"), required=False)

    def __init__(self, organisation: Organisation, *, may_edit: bool, **kwargs: Any) -> None:
        signatory = organisation.active_signatory
        initial = organisation.details | {"signatory": signatory.username if signatory else ""}
        super().__init__(initial=initial, **kwargs)
        people = User.objects.filter(is_active=True).order_by("name", "username")
        if not may_edit:
            people = people.filter(username=initial["signatory"])
        self.fields["signatory"].choices = [  # type: ignore[attr-defined]
            ("", _("Nobody yet")),
            *((person.username, f"{person} ({person.username})") for person in people),
        ]
        for key in selectors.QUALITY:
            self.fields[key] = text_area(PROMPTS[key].label, hint=PROMPTS[key].hint, required=False)
        self.questions = selectors.readiness_questions()
        for key, question in self.questions.items():
            choices = [(option, shown(label)) for option, label in question.options.items()]
            choices.append((_UNANSWERED, str(_("Ask each project"))))
            self.fields[key] = radios(shown(question.text), choices, required=False)
            self.fields[key].widget.attrs["data-inline"] = True
            self.initial.setdefault(key, _UNANSWERED)

    def details(self) -> dict[str, str]:
        given = self.cleaned_data
        return given | {key: "" for key in self.questions if given[key] == _UNANSWERED}

    def basics(self) -> list[forms.BoundField]:
        return [self[name] for name in self.base_fields]

    def quality(self) -> list[tuple[forms.BoundField, guidance.Guide]]:
        return [(self[key], guidance.of(key)) for key in selectors.QUALITY]

    def readiness(self) -> list[forms.BoundField]:
        return [self[key] for key in self.questions]


class NewerDetailsForm(Form):
    version = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, differences: list[Difference], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.keys = [difference.key for difference in differences]
        choices = [("take", _("Use the organisation's")), ("keep", _("Keep this project's"))]
        for key in self.keys:
            self.fields[key] = radios(_("Which should the project use?"), choices, required=False)

    def chosen(self, choice: str) -> list[str]:
        return [key for key in self.keys if self.cleaned_data[key] == choice]
