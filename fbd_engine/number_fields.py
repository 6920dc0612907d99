"""Fields for numbers. They are text boxes, since a browser's number box may drop a comma without a word."""

import re
from decimal import Decimal
from typing import Any

from django import forms

from fbd_engine.core import typed
from fbd_engine.core.errors import InputError


class _NumberBox(forms.TextInput):
    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__({"data-number": True, **(attrs or {})})

    def format_value(self, value: Any) -> str | None:
        return typed.shown(value) if isinstance(value, float | Decimal) else super().format_value(value)


def _plain(value: Any, *, whole: bool) -> Any:
    try:
        return typed.plain(value, whole=whole) if isinstance(value, str) else value
    except InputError as error:
        raise forms.ValidationError(str(error), code="ambiguous") from error


class NumberField(forms.FloatField):
    """``needed`` marks one that may be saved empty, but that a gate will ask for."""

    widget = _NumberBox

    def __init__(self, *, needed: bool = False, **arguments: Any) -> None:
        super().__init__(**arguments)
        if needed:
            self.widget.attrs["data-needed"] = True

    def to_python(self, value: Any) -> Any:
        return super().to_python(_plain(value, whole=False))


class WholeNumberField(forms.IntegerField):
    widget = _NumberBox({"inputmode": "numeric"})

    def to_python(self, value: Any) -> int | None:
        return super().to_python(_plain(value, whole=True))


class NumbersField(forms.CharField):
    """Cleans to a list. Its starting value is `typed.shown_list`."""

    def clean(self, value: Any) -> list[float]:
        try:
            found = typed.numbers(super().clean(value))
        except InputError as error:
            # Its own message would advise commas, which are no help where they are the doubt.
            is_doubt = not re.search(r"[^\d\s.,;+-]", value)
            raise forms.ValidationError(str(error) if is_doubt else self.error_messages["invalid"]) from error
        self.validate(found)
        return found
