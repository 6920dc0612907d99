from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from fairbridge.core.dials import DIALS
from fbd_engine.editing import EditForm
from fbd_engine.forms import Form, radios, text_area, ticks
from fbd_engine.number_fields import NumberField, WholeNumberField
from synthetic.core.generating import Recipe


def _number(label: Any, hint: Any) -> NumberField:
    return NumberField(label=label, help_text=hint, required=False)


def _seed() -> WholeNumberField:
    return WholeNumberField(label=_("Seed"), initial=0, help_text=_("The same seed gives the same rows."))


class GroupForm(Form):
    """One choice for each attribute. Choosing in several makes an intersection."""

    def add_groups(self, groups: Mapping[str, Sequence[str]]) -> None:
        self.columns = {f"group_{position}": name for position, name in enumerate(groups)}
        for key, name in self.columns.items():
            self.fields[key] = forms.ChoiceField(
                label=name,
                required=False,
                choices=[("", _("Any")), *((label, label) for label in groups[name])],
                widget=forms.Select({"data-needed": True}),
            )

    @property
    def group_fields(self) -> list[forms.BoundField]:
        return [self[key] for key in self.columns]

    @property
    def group(self) -> dict[str, str] | None:
        chosen = {name: self.cleaned_data[key] for key, name in self.columns.items()}
        return {name: label for name, label in chosen.items() if label} or None


class GenerationForm(GroupForm):
    mode = radios(
        _("What kind of table?"),
        [
            ("faithful", _("Faithful: like the source, with its gaps in outcomes")),
            ("bias-free", _("Bias-free: the outcome does not depend on any group or combination of groups")),
            ("polarised", _("Polarised: bias-free, and then with a bias of your choosing against one group")),
        ],
    )
    rows = WholeNumberField(label=_("Rows"))
    seed = _seed()
    equal_groups = forms.BooleanField(
        label=_("Give every combination of groups as many rows"), required=False
    )
    neutralise_proxies = forms.BooleanField(
        label=_("Let no column predict the groups beyond what the outcome does"), required=False
    )
    rate = _number(_("Overall favourable rate"), _("Write 40% as 0.4. Left empty, it is the source's."))

    def __init__(
        self, groups: Mapping[str, Sequence[str]], inputs: Sequence[str], others: Sequence[str], **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.add_groups(groups)
        for kind, dial in DIALS.items():
            self.fields[kind] = _number(_(dial.label), _(dial.means))
        self.fields["inputs"] = ticks(
            _("Inputs that the bias may change"),
            [(name, name) for name in inputs],
            hint=_("With none ticked, all may."),
        )
        self.fields["identifiers"] = ticks(
            _("Columns that must never be copied"),
            [(name, name) for name in others],
            hint=_("Names, serial numbers and free text are usually recognised. Tick any others."),
        )
        for name in ("inputs", "identifiers"):
            self.fields[name].widget.attrs["data-inline"] = True
        self.has_others = bool(others)

    @property
    def dial_fields(self) -> list[forms.BoundField]:
        return [self[kind] for kind in DIALS]

    def recipe(self) -> Recipe:
        values = self.cleaned_data
        plain = ("mode", "rows", "seed", "equal_groups", "neutralise_proxies", "rate", "inputs")
        levels = {kind: values[kind] for kind in DIALS if values[kind] is not None}
        return Recipe(**{name: values[name] for name in plain}, against=self.group, levels=levels)


class TopUpForm(GroupForm):
    def __init__(self, groups: Mapping[str, Sequence[str]], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.add_groups(groups)
        self.fields["rows"] = WholeNumberField(label=_("Rows to add"))
        self.fields["seed"] = _seed()


class StressForm(GroupForm):
    scope = radios(
        _("What should be swept?"),
        [
            ("every", _("Every dial, against the worst-off group of each attribute")),
            ("plan", _("Only the scenarios that the plan requires, which is quicker")),
            ("explore", _("Every dial, against a group that I choose. This does not count at the gate")),
        ],
    )
    file = forms.FileField(
        label=_("The model's answers"), required=False, widget=forms.FileInput({"data-needed": True})
    )

    def __init__(self, groups: Mapping[str, Sequence[str]], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.add_groups(groups)

    def clean(self) -> None:
        if not self.errors and (self.cleaned_data["scope"] == "explore") != bool(self.group):
            self.add_error(
                "scope", _("To explore a group, choose both the last option here and the group below.")
            )

    def arguments(self) -> dict[str, Any]:
        return {"every_dial": self.cleaned_data["scope"] != "plan", "against": self.group}


class RemedyForm(EditForm):
    owner = forms.CharField(label=_("Who will put it right?"), help_text=_("A role or a team."))
    measure = text_area(_("How?"), hint=_("The documents will print this."))
