from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from experimenter.core.analyses.probing import starters
from experimenter.models import Endpoint
from experimenter.services import endpoints
from fbd_engine.forms import Form, radios, text_area
from fbd_engine.number_fields import NumberField, WholeNumberField

_BY_UPLOAD = "upload"


def _number(label: Any, hint: Any) -> NumberField:
    return NumberField(label=label, help_text=hint, required=False)


class ProbeForm(Form):
    model_name = forms.CharField(label=_("Name of the model"))
    prompt = text_area(
        _("Prompt"),
        hint=_("As in service. Columns in braces are filled in: “Interview {name}? {cv} Answer yes or no.”"),
        rows=5,
    )
    cases = forms.FileField(
        label=_("Cases"),
        help_text=_("A table with a row for each. Without one, model-written CVs give {job} and {cv}."),
        required=False,
    )
    starter_swap = forms.ChoiceField(
        label=_("What to swap"),
        help_text=_(
            "These model-written sets give {name}, {pronoun} or {sentence}. A name signals a group only "
            "roughly."
        ),
        choices=[("", _("My own swaps")), *((key, _(label)) for key, label in starters.SWAPS.items())],
        required=False,
        widget=forms.Select({"data-needed": True}),
    )
    swap = forms.FileField(
        label=_("Your own swaps"),
        help_text=_("A table of names or sentences, with a column named after each ground, such as sex."),
        required=False,
    )
    read = radios(
        _("What does it reply?"),
        [
            ("yes-no", _("Yes or no, where yes is good for the person")),
            ("higher", _("A number, where higher is better")),
            ("lower", _("A number, where lower is better")),
        ],
    )
    cutoff = _number(
        _("Cutoff"), _("For a number. Favourable is at or above it or, if lower is better, below.")
    )
    system = text_area(_("System message"), required=False)
    temperature = _number(_("Temperature"), _("As in service. Left empty, it is the endpoint's."))
    max_tokens = WholeNumberField(label=_("Longest reply, in tokens"), required=False)
    repeats = WholeNumberField(
        label=_("Times to ask each question"),
        help_text=_("Left empty, it is twice, which shows the model's own randomness."),
        required=False,
    )
    generated = forms.BooleanField(
        label=_("These cases were generated, and describe no real people"), required=False
    )
    folded = ("system", "temperature", "max_tokens", "repeats", "generated")

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.endpoints = {
            str(endpoint.pk): endpoint for endpoint in endpoints.available(Endpoint.Protocol.OPENAI)
        }
        choices = [
            *self.endpoints.items(),
            (_BY_UPLOAD, _("I will download the prompts, and upload the replies")),
        ]
        hint = _("An administrator adds endpoints. The cases that go to one leave this installation.")
        self.fields["endpoint"] = radios(_("How will the model be asked?"), choices, hint=hint)
        self.order_fields(["endpoint"])

    def arguments(self) -> dict[str, Any]:
        values = {name: value for name, value in self.cleaned_data.items() if value is not None}
        return values | {
            "endpoint": self.endpoints.get(values["endpoint"]),
            "read": "yes-no" if values["read"] == "yes-no" else "number",
            "lower_is_favourable": values["read"] == "lower",
        }


class PromptsForm(Form):
    folded = ()

    def __init__(self, label: Any, count: int, *, may_hide: bool = False, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.boxes = [f"prompt_{number}" for number in range(1, count + 1)]
        for number, name in enumerate(self.boxes, start=1):
            self.fields[name] = text_area(label.format(number=number), required=False, rows=4)
        if may_hide:
            self.fields["hide"] = forms.BooleanField(
                label=_("Also try the tested prompt with the swapped names or words hidden"),
                help_text=_(
                    "Only if they will be hidden in service too. Other clues to a group are not tested."
                ),
                required=False,
            )

    @property
    def prompts(self) -> list[str]:
        return [self.cleaned_data[name] for name in self.boxes if self.cleaned_data[name]]


class RepliesForm(Form):
    file = forms.FileField(
        label=_("The same file, with its column “reply” filled in"),
        help_text=_("An empty reply counts as a refusal, so ask again where a call failed."),
        error_messages={"required": _("Choose a file.")},
    )


class SendForm(Form):
    calls = forms.IntegerField(widget=forms.HiddenInput)
