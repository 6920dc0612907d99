"""Query strings are read by the pages' own forms, and described from them."""

from typing import Any

from django import forms
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter
from rest_framework.exceptions import ValidationError

from fbd_engine.forms import Form


def parameters(form: type[Form], **extra: Any) -> list[OpenApiParameter]:
    """``extra`` maps each further parameter to its type or its choices."""
    described = []
    for name, field in form.base_fields.items():
        kind = OpenApiTypes.DATE if isinstance(field, forms.DateField) else OpenApiTypes.STR
        choices = [value for value, _ in getattr(field, "choices", []) if value]
        described.append(OpenApiParameter(name, kind, required=field.required, enum=choices or None))
    return described + [
        OpenApiParameter(name, enum=kind) if isinstance(kind, list) else OpenApiParameter(name, kind)
        for name, kind in extra.items()
    ]


def read(form: Form, **extra: Any) -> dict[str, Any]:
    """Refuses an unknown parameter, since a misspelt filter would silently widen the answer."""
    for name, kind in extra.items():
        form.fields[name] = (
            forms.ChoiceField(choices=[(each, each) for each in kind], required=False)
            if isinstance(kind, list)
            else forms.IntegerField(min_value=0, max_value=2**31 - 1, required=False)
        )
    if unknown := [name for name in form.data if name not in form.fields]:
        known = ", ".join(form.fields)
        raise ValidationError(
            {name: [f"Unknown parameter. The parameters are: {known}."] for name in unknown}
        )
    if not form.is_valid():
        raise ValidationError({name: [str(each) for each in errors] for name, errors in form.errors.items()})
    return form.cleaned_data
