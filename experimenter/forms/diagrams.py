from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from fairbridge import diagrams
from fairbridge.models import Diagram
from fbd_engine.editing import EditForm
from fbd_engine.forms import radios, text_area

_ANSWERS = {"yes": True, "no": False}
_SHOWN = {True: "yes", False: "no", None: "unknown"}


def field_name(*parts: str) -> str:
    """Columns can be called anything, and their order can change while the page is open."""
    return f"{parts[0]}_{sha256(repr(parts[1:]).encode()).hexdigest()[:12]}"


class DiagramForm(EditForm):
    """``rows`` holds each input's name, its fields, and whether it still has an open question."""

    def __init__(
        self, inputs: Sequence[str], sensitive: Sequence[str], diagram: Diagram | None, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.places = {column: diagrams.place_of(diagram, column) for column in inputs}
        self.grounds = {column: [name for name in sensitive if name != column] for column in inputs}
        self.grounds = {column: names for column, names in self.grounds.items() if names}
        self.owners: dict[str, str] = {}
        unknown = ("unknown", _("I don't know yet"))
        for column, names in self.grounds.items():
            place = self.places[column]
            for name in names:
                question = _("Might a person's “{group}” affect their “{column}”?")
                choices = [
                    ("no", _("No, it was settled regardless of that (background)")),
                    ("yes", _("Yes, it might (a path)")),
                    unknown,
                ]
                field = radios(question.format(group=name, column=column), choices, required=False)
                self._add(
                    column,
                    field_name("affected", column, name),
                    field,
                    _SHOWN[place["affected_by"].get(name)],
                )
            question = _("Is it justified to rely on “{column}”?").format(column=column)
            field = radios(question, [("yes", _("Yes")), ("no", _("No")), unknown], required=False)
            field.widget.attrs["data-inline"] = True
            self._add(column, field_name("justified", column), field, _SHOWN[place["justified"]])
            hint = _(
                "Name the aim, and say why nothing less harmful would serve it. Documents will show this."
            )
            reason = text_area(_("Why?"), hint=hint, required=False, rows=2)
            reason.widget.attrs["data-needed"] = True
            self._add(column, field_name("reason", column), reason, place["reason"])
        self.together = [(field_name("justified", each), field_name("reason", each)) for each in self.grounds]

    def _add(self, column: str, name: str, field: forms.Field, initial: str) -> None:
        self.fields[name], self.initial[name], self.owners[name] = field, initial, column

    def name_of(self, field: forms.BoundField) -> str:
        return self.owners[field.name]

    @property
    def rows(self) -> list[dict[str, Any]]:
        rows = []
        for column in self.grounds:
            fields = [self[name] for name, owner in self.owners.items() if owner == column]
            is_answered = all(field.initial != "unknown" for field in fields[:-1])
            has_errors = any(field.errors for field in fields)
            rows.append(
                {"column": column, "fields": fields, "is_answered": is_answered, "is_open": has_errors}
            )
        next((row for row in rows if not row["is_answered"]), {})["is_open"] = True
        return rows

    def _answer(self, *parts: str) -> bool | None:
        return _ANSWERS.get(self.cleaned_data.get(field_name(*parts), ""))

    def clean(self) -> None:
        for column in self.grounds:
            reason = field_name("reason", column)
            if self._answer("justified", column) and not self.cleaned_data.get(reason):
                self.add_error(
                    reason, _("Say why it is justified to rely on “{column}”.").format(column=column)
                )

    def inputs(self) -> dict[str, dict[str, Any]]:
        return {
            column: {
                "affected_by": self.places[column]["affected_by"]
                | {name: self._answer("affected", column, name) for name in names},
                "justified": self._answer("justified", column),
                "reason": self.cleaned_data[field_name("reason", column)],
            }
            for column, names in self.grounds.items()
        }
