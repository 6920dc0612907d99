from collections.abc import Mapping
from typing import Any

import pandas as pd
from django import forms
from django.utils.translation import gettext_lazy as _

from experimenter.core.observations.groups import needs_bands
from experimenter.core.tables import values
from experimenter.forms.reading import FORMATS
from experimenter.labels.services.ratings import LEAST_ALPHA, MOST_BIAS
from fairbridge.core.wording import shown
from fairbridge.models import Plan
from fbd_engine.forms import Form, radios, text_area, ticks
from fbd_engine.number_fields import NumberField, NumbersField

_MOST_TICKS = 60


def table_field(label: Any, *, required: bool = True) -> forms.FileField:
    return forms.FileField(
        label=label,
        help_text=FORMATS,
        required=required,
        error_messages={"required": _("Choose a file.")},
    )


def column_field(label: Any, names: list[str], *, hint: Any = "", required: bool = True) -> forms.ChoiceField:
    choices = [("", _("Choose a column") if required else _("None")), *((name, name) for name in names)]
    messages = {"required": _("Choose a column.")}
    return forms.ChoiceField(
        label=label, choices=choices, help_text=hint, required=required, error_messages=messages
    )


def lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


class RatingsForm(Form):
    file = table_field(_("Table of ratings"))


class ColumnsForm(Form):
    def __init__(self, names: list[str], plan: Plan, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.grounds = list(plan.tested_grounds)
        self.fields |= {
            "item": column_field(_("What was rated"), names),
            "rater": column_field(
                _("Who rated it"), names, hint=_("Results number the raters, and never name them.")
            ),
            "label": column_field(_("The rating"), names),
            "level": radios(
                _("What kind of scale is it?"),
                [
                    ("nominal", _("Nominal: categories, such as yes and no")),
                    ("ordinal", _("Ordinal: ranks, such as poor, fair and good")),
                    ("interval", _("Interval: numbers whose differences matter")),
                ],
            ),
        }
        for key, name in plan.tested_grounds.items():
            label = _("{ground} of the person that the item is about").format(ground=shown(name))
            self.fields[f"ground_{key}"] = column_field(label, names, required=False)
        self.fields |= {
            "rater_group": ticks(
                _("Columns that put the raters into groups"),
                [(name, name) for name in names],
                hint=_("Such as their team or first language. Leave all empty if there are none."),
            ),
            "role": column_field(
                _("The rater's role"), names, hint=_("Such as expert, trainee or model."), required=False
            ),
            "decision": column_field(
                _("What the system decided about the item"),
                names,
                hint=_("With it, the plan's limits on error rates are tested against each choice of labels."),
                required=False,
            ),
        }
        spelt = {values.same(name): name for name in names}
        self.initial = {
            field: spelt.get(field.removeprefix("ground_")) for field in self.fields if field != "rater_group"
        }

    def columns(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        grounds = {key: name for key in self.grounds if (name := given.pop(f"ground_{key}"))}
        return {name: value for name, value in given.items() if value} | {"grounds": grounds}


class ValuesForm(Form):
    def __init__(self, frame: pd.DataFrame, columns: Mapping[str, Any], planned: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)

        def offer(name: str, column: str | None, label: Any, hint: Any = "") -> None:
            if column and len(known := values.coded(frame[column]).known) <= _MOST_TICKS:
                self.fields[name] = ticks(label, [(value, value) for value in known], hint=hint)

        hint = _("Needed to build labels and, for categories, to measure severity and bias.")
        offer("favourable", columns["label"], _("Which ratings are good for the person?"), hint)
        if columns["level"] == "ordinal":
            hint = _("One on each line, lowest first. Numbers need no order.")
            self.fields["order"] = text_area(_("The order of the ratings"), hint=hint, required=False, rows=4)
        hint = _("A model is compared with people, and left out of their agreement. Its name is recorded.")
        offer("model_judge", columns.get("role") or columns["rater"], _("Which of these are models?"), hint)
        offer("favourable_decision", columns.get("decision"), _("Which decisions are good for the person?"))
        self.banded = {
            f"bands_{key}": name
            for key, name in columns["grounds"].items()
            if needs_bands(values.coded(frame[name]))
        }
        for field, name in self.banded.items():
            label = _("Where to cut “{name}” into bands").format(name=name)
            self.fields[field] = NumbersField(
                label=label,
                help_text=_("Such as 25, 60."),
                error_messages={"invalid": _("Enter numbers, separated by commas.")},
            )
        self.fields |= {
            "missing": text_area(
                _("Values that mean “not known”"), hint=_("One on each line."), required=False, rows=2
            ),
            "least_alpha": NumberField(label=_("Lowest acceptable alpha"), initial=LEAST_ALPHA),
            "most_bias": NumberField(
                label=_("Largest acceptable bias"), help_text=_("0.1 is 10 points."), initial=MOST_BIAS
            ),
            "put_forward": forms.BooleanField(
                label=_("Put the result forward: it enters the development approval and the documents"),
                required=False,
                initial=planned,
            ),
        }

    def settings(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        bands = {name: given.pop(field) for field, name in self.banded.items()}
        return given | {name: lines(given.get(name, "")) for name in ("order", "missing")} | {"bands": bands}
