from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from compliance.explanations.inputs import Input
from compliance.explanations.models import FIELDS, LETTER, ExplanationRequest, label_of
from fbd_engine.core.language import offered_to_outsiders
from fbd_engine.editing import EditForm
from fbd_engine.forms import Form, date_input
from fbd_engine.number_fields import WholeNumberField

_HINTS = {
    "received": _("The reply is due one month later."),
    "asked": _("For your own use. It is not in the letter."),
    "language": _("Write your parts of the letter in it too. We never translate them."),
    "decision": _("Write to the person, in plain words: “We did not invite you to an interview.”"),
    "system": _("Its name and who makes it. The letter says “We used …”."),
    "system_role": _("What it was given, what it produced for this person, and how much that counted."),
    "human_part": _("Who looked at the case, and what they could change. If nobody did, say so."),
    "factors": _(
        "One on each line: the facts about this person that counted most, and which way. If the system does "
        "not show them, ask its supplier. Do not guess."
    ),
    "appeal": _("Whom to contact, how and by when, and whether a person will look at the case again."),
    "sender": _("Your organisation's name on the first line, then its address."),
    "closed": _("Fill this in once you have sent your reply. It closes the request."),
    "no_letter": _("For example, the system played no part in the decision, or the request was withdrawn."),
}
_ARRIVAL = ("person", "address", "received", "asked", "language")


def _fields(names: tuple[str, ...]) -> dict[str, forms.Field]:
    fields = forms.fields_for_model(ExplanationRequest, fields=names)
    for name, field in fields.items():
        if isinstance(field, forms.DateField):
            fields[name] = field = date_input(label_of(name), required=field.required)
        elif name == "language":
            choices = [("", _("That of the project's documents")), *offered_to_outsiders().items()]
            fields[name] = field = forms.ChoiceField(label=label_of(name), choices=choices, required=False)
        elif isinstance(field.widget, forms.Textarea):
            field.widget.attrs["rows"] = 3
        field.help_text = _HINTS.get(name, "")
        if name in (*LETTER, "closed"):
            field.widget.attrs["data-needed"] = True
    return fields


class ArrivalForm(Form):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields.update(_fields(_ARRIVAL))


class RequestForm(EditForm):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields.update(_fields(FIELDS))

    def groups(self) -> list[tuple[Any, list[forms.BoundField]]]:
        named = [
            (_("The request"), _ARRIVAL),
            (_("The letter"), LETTER),
            (_("The reply"), ("closed", "no_letter")),
        ]
        return [(title, [self[name] for name in names]) for title, names in named]


class CaseForm(Form):
    """Names a row of a run, or else a live decision. With a ``request``, its letter is filled in."""

    def __init__(self, *, is_live: bool, requests: Sequence[ExplanationRequest], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if is_live:
            self.fields["id"] = forms.CharField(label=_("The decision's id"), max_length=200)
        else:
            self.fields["row"] = WholeNumberField(label=_("Row of the run's data"), min_value=1)
        choices = [(each.number, f"{each}: {each.person}") for each in requests]
        self.fields["request"] = forms.TypedChoiceField(
            label=_("Whose request is it?"), choices=choices, coerce=int, empty_value=None, required=False
        )
        self.fields["request"].widget.attrs["data-needed"] = True
        self.fields["confirmed"] = forms.BooleanField(
            label=_("This model made the decision about this person, from this row"), required=False
        )
        self.fields["confirmed"].widget.attrs["data-needed"] = True


class InputsForm(EditForm):
    """A box for each input's name. They are numbered, as a column's name can be any text."""

    def __init__(self, inputs: Sequence[Input], **kwargs: Any) -> None:
        initial: dict[str, Any] = {f"name_{at}": each.name for at, each in enumerate(inputs)}
        initial |= {f"fixed_{at}": each.fixed for at, each in enumerate(inputs)}
        super().__init__(initial=initial, **kwargs)
        self.inputs = inputs
        for at, each in enumerate(inputs):
            self.fields[f"name_{at}"] = forms.CharField(label=each.column, max_length=100, required=False)
            if not each.protected:
                self.fields[f"fixed_{at}"] = forms.BooleanField(label=each.column, required=False)
        for field in self.fields.values():
            field.widget.attrs["data-needed"] = True

    def named(self, prefix: str) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(prefix)]

    def said(self, prefix: str) -> dict[str, Any]:
        names = {f"{prefix}_{at}": each.column for at, each in enumerate(self.inputs)}
        return {column: self.cleaned_data[name] for name, column in names.items() if name in self.fields}
