from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from compliance.models import Statement
from compliance.prompts import Prompt
from fbd_engine.forms import Form, text_area


class StatementsForm(Form):
    def __init__(self, prompts: dict[str, Prompt], given: dict[str, Statement], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.keys = list(prompts)
        for key, prompt in prompts.items():
            self.fields[key] = text_area(
                prompt.label, hint=f"{prompt.hint} ({prompt.reference})", required=False, rows=2
            )
            self.fields[key].widget.attrs["data-needed"] = True
            if prompt.conditional:
                label = _("“{item}” does not apply, for the reason given above").format(item=prompt.label)
                self.fields[f"{key}_absent"] = forms.BooleanField(label=label, required=False)
            if key in given:
                self.initial |= {key: given[key].text, f"{key}_absent": not given[key].applies}

    def statements(self) -> dict[str, dict[str, Any]]:
        return {
            key: {"text": self.cleaned_data[key], "applies": not self.cleaned_data.get(f"{key}_absent")}
            for key in self.keys
        }
