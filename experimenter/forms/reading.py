"""How a file is read: the preview's settings, and the few that a later file can need."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import accumulate
from typing import Any

import pandas as pd
from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from experimenter.core.tables import ENCODINGS, SEPARATORS, Layout, Table, dates
from fbd_engine.forms import Form, ticks
from fbd_engine.number_fields import WholeNumberField

FORMATS = _("CSV, a workbook, Parquet, JSON, ARFF, SPSS or Stata. Text can be zipped.")
_SEPARATORS = {
    "comma": pgettext_lazy("separator", "Comma"),
    "semicolon": pgettext_lazy("separator", "Semicolon"),
    "tab": pgettext_lazy("separator", "Tab"),
    "pipe": pgettext_lazy("separator", "Pipe"),
    "space": pgettext_lazy("separator", "Space"),
}
_WRITTEN: dict[str, tuple[Any, list[tuple[str, Any]]]] = {
    "encoding": (_("Encoding"), [(code, _(name)) for code, name in ENCODINGS.items()]),
    "decimal": (
        _("Decimal mark"),
        [("point", _("Point, as in 1,234.5")), ("comma", _("Comma, as in 1.234,5"))],
    ),
    "dates": (
        _("Order of dates"),
        [
            ("day-first", _("Day first, as in 31/01/2026")),
            ("month-first", _("Month first, as in 01/31/2026")),
        ],
    ),
}
#: By the key of a note, the setting that it asks about.
_ASKED_BY = {
    "table.encoding_guessed": "encoding",
    "table.decimal_open": "decimal",
    "table.dates_open": "dates",
}


_GLIMPSED_COLUMNS, _GLIMPSED_WORDS = 10, 70


@dataclass(frozen=True)
class FirstRows:
    columns: list[str]
    rows: list[list[str]]

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "FirstRows":
        return cls(list(frame.columns), frame.to_numpy().tolist())

    @property
    def glimpse(self) -> "FirstRows":
        """As much as shows how the file was read, without burying the questions below it."""
        rows = [row[:_GLIMPSED_COLUMNS] for row in self.rows]
        words = accumulate(len(" ".join(row).split()) for row in rows)
        fitting = sum(count <= _GLIMPSED_WORDS for count in words)
        return FirstRows(self.columns[:_GLIMPSED_COLUMNS], rows[: max(fitting, 1)])


class WrittenForm(Form):
    """For a file that follows a dataset. These are folded away until the file needs one."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        for name, (label, choices) in _WRITTEN.items():
            choices = [("", _("Work it out")), *choices]
            self.fields[name] = forms.ChoiceField(label=label, choices=choices, required=False)

    @property
    def written(self) -> list[str]:
        return [name for name in _WRITTEN if name not in self.errors and not self[name].value()]


class LayoutForm(WrittenForm):
    """Shows only what was chosen. What was worked out is named in each field's first option."""

    sheet = forms.ChoiceField(label=_("Sheet"), required=False)
    separator = forms.ChoiceField(
        label=_("Separator"), choices=[(name, _SEPARATORS[name]) for name in SEPARATORS], required=False
    )
    header = forms.ChoiceField(
        label=_("The first row"),
        choices=[("True", _("Holds the column names")), ("False", _("Holds data"))],
        required=False,
    )
    skip_lines = WholeNumberField(
        label=_("Lines before the table"), min_value=0, max_value=10_000, required=False
    )
    names = forms.CharField(
        label=_("Your own names for the columns"),
        help_text=_("In order, separated by commas."),
        required=False,
    )

    def __init__(self, chosen: Layout, table: Table | None) -> None:
        super().__init__(initial=asdict(chosen) | {"names": ", ".join(chosen.names or [])})
        sheets = table.sheets if table else list(filter(None, [chosen.sheet]))
        for name, field in list(self.fields.items()):
            used = getattr(table.layout, name) if table else None
            suits_any = name in ("names", "decimal", "dates")
            if (name == "sheet" and not sheets) or (table and used is None and not suits_any):
                del self.fields[name]
            elif isinstance(field, forms.ChoiceField):
                offered: Any = [(sheet, sheet) for sheet in sheets] if name == "sheet" else field.choices
                choices = [choice for choice in offered if choice[0]]
                guess = dict(choices).get(str(used)) if getattr(chosen, name) is None else None
                first = _("Work it out: {guess}").format(guess=guess) if guess else _("Work it out")
                field.choices = [("", first), *choices]
        #: Those that the file leaves open. They are asked with the columns, and not folded away.
        self.asked = [_ASKED_BY[note.key] for note in table.notes if note.key in _ASKED_BY] if table else []
        if table:
            self._add_columns(table, chosen)

    def _add_columns(self, table: Table, chosen: Layout) -> None:
        if chosen.age_on or any(dates.holds_dates(table.frame[name], ()) for name in table.frame):
            self.fields["age_on"] = forms.CharField(
                label=_("When are dates of birth turned into ages?"),
                help_text=_(
                    "A day such as 2026-03-31, or a column of days. Otherwise, on the day of the upload."
                ),
                required=False,
            )
        columns = [(name, name) for name in table.frame]
        for name, label in (
            ("categories", _("Columns whose numbers are codes")),
            ("as_written", _("Columns that are right as written")),
        ):
            self.fields[name] = ticks(label, columns)
            self.fields[name].widget.attrs["data-many"] = True
        self.fields["categories"].help_text = _("Such as a branch's number. They are read as labels.")
        self.fields["as_written"].help_text = _("Tick one only if it was refused by mistake.")

    def carried(self) -> Iterator[tuple[str, object]]:
        """The choices that the next form passes on unseen."""
        for field in self:
            for value in field.value() if isinstance(field.value(), list) else [field.value()]:
                if field.name not in self.asked and value not in (None, ""):
                    yield field.name, value

    @staticmethod
    def read(query: QueryDict) -> Layout:
        skip, names = query.get("skip_lines", ""), query.get("names", "")
        chosen: dict[str, Any] = {
            name: query.get(name) or None for name in (*_WRITTEN, "separator", "sheet", "age_on")
        }
        return Layout(
            **chosen,
            skip_lines=int(skip) if skip.isdecimal() and len(skip) < 6 else None,
            header={"True": True, "False": False}.get(query.get("header", "")),
            names=[name.strip() for name in names.split(",")] if names else None,
            categories=query.getlist("categories") or None,
            as_written=query.getlist("as_written") or None,
        )
