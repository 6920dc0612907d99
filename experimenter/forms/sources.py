"""Where a table comes from: a file, a query, or a second table that is joined to it."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from experimenter.forms.reading import FORMATS, WrittenForm
from fbd_engine.forms import Form, text_area


class SourceForm(Form):
    """Its ``file`` can be left out for a query, if the person has ``connections``."""

    def __init__(self, *, connections: Sequence[str] = (), **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if not connections:
            return
        self.fields["file"].required = False
        self.fields["file"].widget.attrs["data-needed"] = True
        self.fields["connection"] = forms.ChoiceField(
            label=_("Database"), choices=[(name, name) for name in connections], required=False
        )
        self.fields["query"] = text_area(
            _("Query"),
            hint=_("One SELECT. Its rows are stored like a file, and its text is recorded."),
            required=False,
        )
        self.queried = ["connection", "query"]
        for name in self.queried:
            self.fields[name].widget.attrs["data-needed"] = True


class JoinForm(SourceForm, WrittenForm):
    file = forms.FileField(
        label=_("Second table"), help_text=FORMATS, error_messages={"required": _("Choose a file.")}
    )
    on = forms.CharField(
        label=_("The column that both tables have"),
        help_text=_("Such as an applicant's number. The second table needs one row for each."),
    )
    custody = forms.BooleanField(
        label=_("I am its custodian: nobody else may see its rows"),
        help_text=_("You then confirm the columns yourself, and the others see only figures for groups."),
        required=False,
    )
