"""Uploading a table, how it is read, and which column plays which role."""

from collections.abc import Mapping, Sequence
from typing import Any, get_args

import pandas as pd
from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from experimenter.core.observations.roles import ROLES, Roles, Takes, taking
from experimenter.core.tables import recognition, values
from experimenter.forms.reading import FORMATS
from experimenter.forms.sources import SourceForm
from experimenter.models import DatasetVersion
from fairbridge.core.wording import shown
from fairbridge.models import Plan
from fbd_engine.core.metrics import METRICS, OutputKind
from fbd_engine.editing import EditForm
from fbd_engine.forms import Form, radios, text_area, ticks

_SEPARATE = "separate"
#: Some audit cannot do without each of these, so they are never folded away.
_ALWAYS_SHOWN = ("sensitive", "outcome", "decision", "score", "value", "actual", "rank")


class UploadForm(SourceForm):
    file = forms.FileField(
        label=_("Table"),
        help_text=FORMATS,
        error_messages={"required": _("Choose a file.")},
    )
    generated = forms.BooleanField(
        label=_("These rows were generated, and describe no real people"), required=False
    )

    def __init__(self, existing: list[DatasetVersion], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.existing = {str(dataset.pk): dataset for dataset in existing}
        if existing:
            choices = [
                (key, _("A new version of {name}").format(name=dataset.upload.name))
                for key, dataset in self.existing.items()
            ]
            hint = _("Replacing the data of the nominated run makes its approval lapse.")
            self.fields["replaces"] = radios(
                _("What is this file?"), [*choices, (_SEPARATE, _("A separate dataset"))], hint=hint
            )

    def clean_replaces(self) -> DatasetVersion | None:
        return self.existing.get(self.cleaned_data["replaces"])


class UnmarkForm(Form):
    reason = text_area(_("How do you know that these rows describe real people?"))


def roles_of(earlier: DatasetVersion | None) -> Roles:
    """What the forms start from: the choices made for an earlier version of the same data."""
    return earlier.as_roles() if earlier else Roles(sensitive=())


def _column_roles(output: str) -> list[str]:
    """The roles that take one column, and that are particular to this kind of output."""
    return [name for name in taking(Takes.COLUMN) if output in ROLES[name].outputs]


class ColumnsForm(EditForm):
    """Without a plan, any column can be ticked as sensitive."""

    def __init__(
        self,
        sample: pd.DataFrame,
        plan: Plan | None,
        earlier: DatasetVersion | None,
        joined: Sequence[str] = (),
        **kwargs: Any,
    ) -> None:
        """``joined`` are the columns that a second table adds."""
        super().__init__(**kwargs)
        self.plan, self.earlier, self.is_shared = plan, roles_of(earlier), plan is not None
        sample = sample.assign(**{name: "" for name in joined if name not in sample})
        self.choices = [(name, name) for name in sample.columns]
        likely = recognition.likely_grounds({name: values.coded(sample[name]) for name in sample.columns})

        outputs = [plan.output] if plan else get_args(OutputKind)
        self.results = list(dict.fromkeys(name for output in outputs for name in _column_roles(output)))
        self._add_roles(self.results)
        if plan:
            guesses = {name: ground for name, (ground, _by) in likely.items()}
            self._add_grounds(plan, earlier.grounds if earlier else {}, guesses)
        else:
            seeming = _("{name} (seems sensitive)")
            hinted = [
                (name, seeming.format(name=name) if name in likely else name) for name in sample.columns
            ]
            self._add_ticks("sensitive", _("Which columns hold the groups to compare?"), hinted)
        self._add_roles([name for name in taking(Takes.COLUMN) if not ROLES[name].outputs])
        factors = gettext(ROLES["given"].label)
        if plan is None:
            hint = _("Optional. Groups are then also compared among people alike in these.")
            self._add_ticks("given", factors, self.choices, hint)
        elif any(METRICS[metric].needs_factors for metric in plan.limits):
            self._add_ticks(
                "given", factors, self.choices, _("Only those that the risk assessment justified.")
            )
        self._add_rare(earlier.grounds if earlier else {})
        needed = [*_ALWAYS_SHOWN, *self.rare, *([*self.results, "given"] if plan else [])]
        self.folded = [name for name in self.fields if name in ROLES and name not in needed]
        self.unfolded = any(getattr(self.earlier, name) or self.data.get(name) for name in self.folded)

    def _add_rare(self, grounds: Mapping[str, str]) -> None:
        first = [name for name in ("count", "selected", "not_selected", "weight") if name in self.fields]
        plain = set(self.fields)
        self._add_ticks(
            "where",
            _("Keep only some rows, by these columns"),
            self.choices,
            _("You choose the values next."),
        )
        self.fields["unknown"] = forms.BooleanField(
            label=_("Count people of unknown group apart, and do not compare them"), required=False
        )
        self.initial["unknown"] = bool(self.earlier.unknown)
        if "decision" in self.fields:
            hint = _("If no column records the group. Such estimates can fail a limit, but never pass one.")
            self._add_ticks("sources", _("Columns with the probability of a group"), self.choices, hint)
            ground, label = next(iter(self.earlier.probability), None), _("The ground that they estimate")
            if self.plan:
                choices = [
                    ("", _("None")),
                    *((key, shown(name)) for key, name in self.plan.tested_grounds.items()),
                ]
                self.fields["probable"] = forms.ChoiceField(label=label, choices=choices, required=False)
                ground = next((key for key, name in grounds.items() if name == ground), None)
            else:
                self.fields["probable"] = forms.CharField(
                    label=label, help_text=_("Such as ethnic origin."), required=False, max_length=80
                )
            self.initial["probable"] = ground
        self.rare = [*first, *(name for name in self.fields if name not in plain)]
        self.order_fields([*(name for name in self.fields if name not in self.rare), *self.rare])

    @property
    def uses_rare(self) -> bool:
        return any(self[name].value() or self[name].errors for name in self.rare)

    def _add_column(
        self, key: str, label: object, hint: object, if_empty: object, initial: str | None
    ) -> None:
        self.fields[key] = forms.ChoiceField(
            label=str(label), help_text=str(hint), choices=[("", if_empty), *self.choices], required=False
        )
        self.fields[key].widget.attrs["data-needed"] = True
        self.initial[key] = initial

    def _add_ticks(self, name: str, label: object, choices: object, hint: object = "") -> None:
        self.fields[name] = ticks(label, choices, hint=hint)
        self.fields[name].widget.attrs["data-many"] = True
        self.initial[name] = list(getattr(self.earlier, name))

    def _add_roles(self, names: list[str]) -> None:
        for name in names:
            role, initial = ROLES[name], getattr(self.earlier, name)
            self._add_column(name, gettext(role.label), gettext(role.hint), gettext(role.if_empty), initial)

    def _add_grounds(self, plan: Plan, earlier: Mapping[str, str], guesses: Mapping[str, str]) -> None:
        hint = _("The plan tests this. If no column records it, the documents say so.")
        for key, label in plan.tested_grounds.items():
            initial = earlier.get(key)
            if initial not in dict(self.choices):
                initial = next((name for name, ground in guesses.items() if ground == key), None)
            self._add_column(f"ground_{key}", shown(label), hint, _("No column records it"), initial)

    def clean(self) -> None:
        sources, probable = self.cleaned_data.get("sources"), self.cleaned_data.get("probable")
        if bool(sources) != bool(probable):
            self.add_error(
                "probable", _("Give both the columns of probabilities and their ground, or neither.")
            )
        elif probable and (
            self.cleaned_data.get(f"ground_{probable}") or probable in self.cleaned_data.get("sensitive", [])
        ):
            self.add_error("probable", _("A column records this ground already. Choose one or the other."))
        chosen = self.roles()
        if not chosen.sensitive:
            self.add_error(None, _("Choose at least one column of groups to compare, such as sex."))
        named = chosen.columns
        for name in sorted({name for name in named if named.count(name) > 1}):
            self.add_error(
                None, _("“{name}” has more than one role. Give each column a single role.").format(name=name)
            )
        compared = [name for name in ("value", "rank") if getattr(chosen, name)]
        if chosen.actual and not chosen.value:
            compared.append("actual")
        if any(getattr(chosen, name) for name in _column_roles("decision")):
            compared.append("outcome")
        if len(compared) > 1:
            self.add_error(compared[0], _("Compare one thing at a time: a number, a rank, or decisions."))
        elif not compared and "outcome" in self.fields:
            self.add_error(
                "outcome", _("Choose a column for what really happened, or for what your system decided.")
            )
        elif not compared:
            self.add_error(self.results[0], _("Choose the column that holds the system's results."))

    def grounds(self) -> dict[str, str]:
        """Protected ground to column."""
        probable = self.cleaned_data.get("probable")
        if self.plan is None:
            return {name: name for name in (*self.cleaned_data.get("sensitive", []), probable) if name}
        columns = {key: self.cleaned_data.get(f"ground_{key}") for key in self.plan.tested_grounds}
        if probable:
            columns[probable] = self.plan.tested_grounds[probable]
        return {key: column for key, column in columns.items() if column}

    def roles(self) -> Roles:
        filled = {name: value for name, value in self.cleaned_data.items() if value}
        # The values to keep, and the groups' names, are asked for on the next page.
        filled |= {
            "where": dict.fromkeys(filled.get("where", []), ()),
            "unknown": "apart" if "unknown" in filled else None,
        }
        if "probable" in filled:
            sources = filled.get("sources", [])
            filled["probability"] = {
                self.grounds()[filled["probable"]]: dict(zip(sources, sources, strict=True))
            }
        return Roles.of(filled | {"sensitive": list(self.grounds().values())})
