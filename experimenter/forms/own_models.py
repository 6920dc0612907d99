from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from experimenter import selectors
from experimenter.models import Endpoint
from experimenter.services import endpoints, own_models
from fbd_engine.core import unfolding
from fbd_engine.core.text import listed
from fbd_engine.forms import Form, text_area
from fbd_engine.models import Cycle
from fbd_engine.number_fields import NumberField


class OwnModelForm(Form):
    """Its cleaned data are the arguments of the service."""

    folded = ["columns", "details"]

    file = forms.FileField(
        label=_("Model file"),
        help_text=_("LightGBM, XGBoost, CatBoost, ONNX, skops, or a zipped MLflow folder. No pickle."),
    )
    endpoint = forms.ModelChoiceField(None, label=_("Or an endpoint"), empty_label=_("None"), required=False)  # type: ignore[var-annotated]
    favourable_class = forms.CharField(
        label=_("Which of its classes is good for the person?"),
        help_text=_("As the model writes it, such as approved. Without names, its classes are 0 and 1."),
    )
    cutoff = NumberField(
        label=_("Cutoff"),
        help_text=_("The probability of that class from which the decision is favourable. Usually 0.5."),
        required=False,
    )
    other_scores = forms.BooleanField(
        label=_("The scores in the table are another model's"),
        help_text=_("The model is checked against the table's scores. If they differ, no run passes."),
        required=False,
    )
    columns = text_area(
        _("Its inputs"), hint=_("One on each line, as in training and in that order."), required=False
    )
    details = text_area(
        _("Other details, as JSON"),
        hint=_(
            "Any of levels, classes, filler and answer. For example: "
            '{"levels": {"region": ["north", "south"]}, "classes": ["default", "repaid"]}'
        ),
        required=False,
    )

    def __init__(self, cycle: Cycle, **arguments: Any) -> None:
        super().__init__(**arguments)
        datasets, offered = selectors.datasets(cycle), endpoints.available(*Endpoint.SCORING)
        if datasets and offered:
            dataset, choice = own_models.latest_dataset(cycle), self.fields["endpoint"]
            assert isinstance(choice, forms.ModelChoiceField)
            choice.queryset, self.fields["file"].required = offered, False
            # One of the two is needed, so neither is marked as optional.
            choice.widget.attrs["data-needed"] = self.fields["file"].widget.attrs["data-needed"] = True
            choice.help_text = _(
                "The rows of {data} leave this installation. Unless you or the endpoint name other inputs, "
                "it is sent {columns}."
            ).format(data=dataset.upload.name, columns=listed(dataset.inputs) or _("no columns"))
        else:
            del self.fields["endpoint"]
        if not any(dataset.roles["score"] or dataset.roles.get("value") for dataset in datasets):
            del self.fields["other_scores"]
        if own_models.expects_number(cycle):
            del self.fields["favourable_class"], self.fields["cutoff"]
            if tick := self.fields.get("other_scores"):
                tick.label = _("The values in the table are not this model's own")
                tick.help_text = _(
                    "The model is checked against the table's values. If they differ, no run passes."
                )

    def clean_details(self) -> dict[str, Any]:
        try:
            details = unfolding.load_json(self.cleaned_data["details"] or "{}")
        except ValueError:
            details = None
        if not isinstance(details, dict):
            raise forms.ValidationError(
                _("This is not JSON like the example. Check its quotes and brackets.")
            )
        return details

    def clean(self) -> dict[str, Any]:
        values = dict(self.cleaned_data)
        if columns := [line.strip() for line in values.pop("columns", "").splitlines() if line.strip()]:
            values["details"] = values.get("details", {}) | {"columns": columns}
        if "favourable_class" in values:
            values["favourable_class"] = [values["favourable_class"]]
        return values
