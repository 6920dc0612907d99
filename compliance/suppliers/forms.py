from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from compliance.suppliers.exporting import TESTS
from compliance.suppliers.models import INFORMATION, PAPERS, PARTS, Papers
from compliance.suppliers.services import states_of
from fairbridge.core.rulebook import Rulebook
from fairbridge.core.wording import shown
from fbd_engine.editing import EditForm
from fbd_engine.forms import Form, radios, text_area, ticks

_HINTS = {
    "instructions": _("The manual. Copy what it says into the boxes below."),
    "declaration": _("A signed statement that the system meets the AI Act."),
    "registration": _("A public body must check it before first use."),
    "tests": _("Figures that compare groups. A “bias-free” claim is not enough."),
}
_WHICH = {
    "instructions": _("Manual's title and date, or why none"),
    "declaration": _("Declaration's date, or why none"),
    "registration": _("Entry's web address or number, or why none"),
    "tests": _("Report's title and date, or why none"),
}


class PapersForm(EditForm):
    supplier = forms.CharField(label=_("Supplier's name"))
    system = forms.CharField(label=_("Product and version"))
    contact = text_area(_("Supplier's address and contact"), required=False, rows=2)

    def __init__(self, book: Rulebook, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        for paper, (label, _source) in PAPERS.items():
            self.fields[paper] = radios(label, states_of(paper), hint=_HINTS[paper])
            self.fields[f"{paper}_reference"] = text_area(_WHICH[paper], required=False, rows=2)
        for name, (label, _source) in INFORMATION.items():
            self.fields[name] = text_area(label, required=False, rows=2)
        grounds = [(key, shown(ground.label)) for key, ground in book.grounds.items()]
        self.fields["tested_groups"] = ticks(_("Which groups did it compare?"), grounds)
        self.fields["tested_groups"].widget.attrs["data-many"] = True
        self.fields["tested_population"] = text_area(
            _("Whose data did it test on?"),
            hint=_("Which people, where, when and how many."),
            required=False,
            rows=2,
        )
        self.fields["test_outcome"] = radios(
            _("What does the supplier report?"),
            [*Papers.Outcome.choices, ("", _("We have no results"))],
            required=False,
        )
        self.fields["test_results"] = text_area(_("Its main figures"), required=False, rows=2)
        for name, field in self.fields.items():
            if name not in ("contact", "test_results"):
                field.widget.attrs["data-needed"] = True

    def groups(self) -> list[list[forms.BoundField]]:
        return [
            [self[name] for name in names] for names in (("supplier", "system", "contact"), *PARTS.values())
        ]


class ImportForm(Form):
    file = forms.FileField(
        label=_("The pack"),
        help_text=_("The zip file just as you received it, up to 50 MiB."),
        widget=forms.FileInput({"accept": ".zip"}),
    )
    fingerprint = forms.CharField(
        label=_("Fingerprint of the supplier's key"),
        help_text=_(
            "Get it from the supplier by another route than the pack, such as your contract or a call. "
            "Without it, nothing shows that the pack is your supplier's, and your documents will say so."
        ),
        required=False,
    )

    def __init__(self, *, has_typed: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if has_typed:
            self.fields["keep"] = forms.TypedChoiceField(
                label=_("Are the papers that you recorded yourself for the same product and version?"),
                choices=[
                    ("yes", _("Yes. Keep those that the pack does not hold")),
                    ("no", _("No. Ask the supplier for them again")),
                ],
                coerce=lambda answer: answer == "yes",
                widget=forms.RadioSelect,
                error_messages={"required": _("Choose an option.")},
            )


class ExportForm(Form):
    supplier = forms.CharField(label=_("Your organisation's name"))
    system = forms.CharField(label=_("Product and version"), help_text=_("As your customers know it."))
    contact = text_area(_("Address and contact for customers"), required=False, rows=2)

    def __init__(self, documents: dict[str, str], *, has_results: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields["share"] = ticks(
            _("What do you want to share?"),
            [*documents.items(), *([(TESTS, _("The test results shown above"))] if has_results else [])],
            hint=_(
                "Each PDF goes whole, with its attached files, its results by group and its appendix of "
                "approvals, waivers and other runs. Read it under Documents first."
            ),
        )
        if has_results:
            self.fields["tested_population"] = text_area(
                _("Whose data did you test on?"),
                hint=_("Which people, where and when. It is needed, and sent, only with the test results."),
                required=False,
                rows=2,
            )
            self.fields["tested_population"].widget.attrs["data-needed"] = True
        self.fields["registration"] = forms.CharField(
            label=_("Address of the system's entry in the EU database"), required=False
        )
