from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from experimenter.forms.reading import WrittenForm
from fbd_engine.forms import Form


class ScoreForm(WrittenForm):
    file = forms.FileField(label=_("Table of cases"))
    despite = forms.BooleanField(
        label=_("Decide even if the model has not learned many of the values"), required=False
    )


class CaseForm(Form):
    """One field for each column that the model reads. They are numbered, as a name can be any text."""

    def __init__(self, case: dict[str, str], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.columns = list(case)
        for position, (name, cell) in enumerate(case.items()):
            widget = forms.TextInput({"data-needed": True})
            self.fields[f"cell_{position}"] = forms.CharField(
                label=name, initial=cell, required=False, widget=widget
            )

    def case(self) -> dict[str, str]:
        return {name: self.cleaned_data[f"cell_{position}"] for position, name in enumerate(self.columns)}
