import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from django import forms
from django.utils.translation import gettext_lazy as _

from experimenter.core import cases, features, values
from experimenter.core.tables import ENCODINGS, SEPARATORS, Layout
from experimenter.core.wording import Words
from experimenter.models import DatasetVersion
from experimenter.services.datasets import roles_from
from fairbridge.models import Plan
from fbd_engine.core.errors import InputError
from fbd_engine.forms import Form, radios

_SEPARATE = "separate"
#: An outcome or decision with more values than this is not offered as a list to tick.
_MOST_TICKS = 30


def _ticks(label: Any, choices: Any, *, hint: Any = "", required: bool = False) -> forms.MultipleChoiceField:
    messages = {"required": _("Tick at least one value.")}
    return forms.MultipleChoiceField(
        label=label,
        help_text=hint,
        choices=choices,
        required=required,
        widget=forms.CheckboxSelectMultiple,
        error_messages=messages,
    )


class UploadForm(Form):
    file = forms.FileField(
        label=_("Table"),
        help_text=_("A CSV or other delimited text file of up to 100 MiB, with one row for each case."),
        error_messages={"required": _("Choose a file.")},
    )
    generated = forms.BooleanField(
        label=_("These rows were generated, and describe no real people"), required=False
    )

    def __init__(self, existing: list[DatasetVersion], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.existing = {str(each.pk): each for each in existing}
        if existing:
            choices = [
                (key, _("A new version of {name}").format(name=each.upload.name))
                for key, each in self.existing.items()
            ]
            hint = _("Replacing the data of the nominated run makes its approval lapse.")
            self.fields["replaces"] = radios(
                _("What is this file?"), [*choices, (_SEPARATE, _("A separate dataset"))], hint=hint
            )

    def clean_replaces(self) -> DatasetVersion | None:
        return self.existing.get(self.cleaned_data["replaces"])


class LayoutForm(Form):
    encoding = forms.ChoiceField(label=_("Encoding"), choices=list(ENCODINGS.items()))
    separator = forms.ChoiceField(
        label=_("Separator"), choices=[(name, name.capitalize()) for name in SEPARATORS]
    )
    skip_lines = forms.IntegerField(label=_("Lines before the table"), min_value=0, max_value=10_000)
    header = forms.BooleanField(label=_("The first row holds the column names"), required=False)

    def layout(self) -> Layout:
        return Layout(**self.cleaned_data) if self.is_valid() else Layout()


class ColumnsForm(Form):
    """The first step: which column plays which role."""

    def __init__(self, names: list[str], plan: Plan, earlier: Mapping[str, Any], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.grounds, choices = plan.tested_grounds, [(name, name) for name in names]

        def column(key: str, label: Any, hint: Any, none: Any, initial: str | None) -> None:
            self.fields[key] = forms.ChoiceField(
                label=label, help_text=hint, choices=[("", none), *choices], required=False
            )
            self.fields[key].widget.attrs["data-needed"] = True
            self.initial[key] = initial

        column(
            "outcome",
            _("What really happened"),
            _("Such as whether the loan was repaid. Needed for error rates, and to train a model."),
            _("Not in this table"),
            earlier.get("outcome"),
        )
        column(
            "decision",
            _("What your system decided"),
            _("Needed to audit your own system, unless you give its score."),
            _("Not in this table"),
            earlier.get("decision"),
        )
        column(
            "score",
            _("Your system's score"),
            _("A number that the decision rests on."),
            _("Not in this table"),
            earlier.get("score"),
        )
        for key, label in self.grounds.items():
            known = earlier.get("grounds", {}).get(key)
            column(
                f"ground_{key}",
                label,
                _("The plan tests this ground. Without a column, it is a gap."),
                _("No column records it"),
                known if known in names else features.likely_column(key, names),
            )
        if "conditional_parity" in plan.limits:
            self.fields["given"] = _ticks(
                _("Legitimate factors"), choices, hint=_("Only those that the risk assessment justified.")
            )
            self.initial["given"] = earlier.get("given")

    def clean(self) -> None:
        chosen = self.columns()
        if not chosen["grounds"]:
            self.add_error(None, _("Choose a column for at least one protected ground."))
        if not (chosen["outcome"] or chosen["decision"] or chosen["score"]):
            self.add_error(
                "outcome", _("Choose a column for what really happened, or for what your system decided.")
            )

    def columns(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        grounds = {key: chosen[f"ground_{key}"] for key in self.grounds if chosen.get(f"ground_{key}")}
        return {key: chosen.get(key) or None for key in ("outcome", "decision", "score")} | {
            "grounds": grounds,
            "given": chosen.get("given", []),
        }


class ValuesForm(Form):
    """The second step: what the values in those columns mean."""

    def __init__(
        self,
        frame: pd.DataFrame,
        chosen: dict[str, Any],
        earlier: Mapping[str, Any],
        *,
        for_training: bool,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.chosen, self.banded = chosen, {}
        grouped = [*chosen["grounds"].values(), *chosen["given"]]
        used = {
            name: values.coded(frame[name])
            for name in filter(None, [chosen["outcome"], chosen["decision"], chosen["score"], *grouped])
        }
        for role, key, label in (
            ("outcome", "favourable", _("Which values of “{column}” are good for the person?")),
            (
                "decision",
                "favourable_decision",
                _("Which values of “{column}” are a decision in the person's favour?"),
            ),
        ):
            if (name := chosen[role]) and used[name].known:
                self.fields[key] = _ticks(
                    label.format(column=name), _counted(used[name], name), required=True
                )
                # Never guessed: it is ticked only if the team chose it for this same column before.
                self.initial[key] = earlier.get(key) if earlier.get(role) == name else None
        if chosen["score"]:
            self._score_fields(earlier)
        for position, name in enumerate(grouped):
            if name in earlier.get("bands", {}) or (
                values.is_numeric(used[name]) and len(used[name].known) > cases.MOST_NUMERIC_CODES
            ):
                self.banded[name] = f"bands_{position}"
                hint = _("For example 25, 60 makes three groups: under 25, 25 to under 60, and 60 and over.")
                self.fields[f"bands_{position}"] = forms.CharField(
                    label=_("Where should “{column}” be cut into groups?").format(column=name),
                    help_text=hint,
                    required=cases.needs_bands(used[name]),
                )
                self.initial[f"bands_{position}"] = ", ".join(
                    f"{cut:.12g}" for cut in earlier.get("bands", {}).get(name, [])
                )
        markers = {
            label
            for each in used.values()
            for label in each.known
            if values.same(label) in values.USUAL_MARKERS
        }
        if markers := markers | set(earlier.get("missing", [])):
            self.fields["missing"] = _ticks(
                _("Do any of these mean “not known”?"),
                [(each, each) for each in sorted(markers)],
                hint=_("Empty cells always do."),
            )
            self.initial["missing"] = earlier.get("missing")
        self._word_fields(earlier.get("words", {}))
        if for_training:
            self._input_fields(frame, used.get(chosen["outcome"]), earlier)

    def _score_fields(self, earlier: Mapping[str, Any]) -> None:
        self.fields["direction"] = radios(
            _("Which scores are better for the person?"), [("higher", _("Higher")), ("lower", _("Lower"))]
        )
        if earlier.get("score"):
            self.initial |= {
                "direction": "lower" if earlier["lower_is_favourable"] else "higher",
                "cutoff": earlier["cutoff"],
            }
        if not self.chosen["decision"]:
            hint = _("A score at or above it is favourable or, if lower is better, a score below it.")
            self.fields["cutoff"] = forms.FloatField(
                label=_("Cutoff"), help_text=hint, widget=forms.NumberInput({"step": "any"})
            )

    def _word_fields(self, earlier: Mapping[str, str]) -> None:
        for key, label, example in (
            ("good_decision", _("People given the favourable decision were …"), _("For example: approved")),
            (
                "bad_decision",
                _("People given the unfavourable decision were …"),
                _("For example: refused, or flagged"),
            ),
            (
                "good_outcome",
                _("The favourable outcome is that people …"),
                _("For example: repaid, or did not reoffend"),
            ),
            ("bad_outcome", _("The unfavourable outcome is that people …"), _("For example: did not repay")),
        ):
            self.fields[key] = forms.CharField(label=label, help_text=example, required=False, max_length=80)
            self.initial[key] = "" if earlier.get(key) == getattr(Words, key) else earlier.get(key)

    def _input_fields(
        self, frame: pd.DataFrame, outcome: values.Coded | None, earlier: Mapping[str, Any]
    ) -> None:
        known = (
            np.full(len(frame), cases.UNKNOWN)
            if outcome is None
            else np.where(outcome.codes < len(outcome.known), outcome.codes, cases.UNKNOWN)
        )
        doubts = features.doubts(frame, roles_from(self.chosen), known)
        choices = [(name, f"{name} ({doubt})" if doubt else name) for name, doubt in doubts.items()]
        if choices:
            hint = _(
                "A model trained here learns from these, and they are checked for proxies. "
                "Tick only what is known when the decision is made."
            )
            self.fields["inputs"] = _ticks(_("Which columns are inputs to the decision?"), choices, hint=hint)
            self.initial["inputs"] = earlier.get(
                "inputs", [name for name, doubt in doubts.items() if not doubt]
            )

    def clean(self) -> None:
        for key in self.banded.values():
            try:
                self.cleaned_data[key] = [
                    float(cut) for cut in re.split(r"[,;\s]+", self.cleaned_data.get(key, "")) if cut
                ]
            except ValueError:
                self.add_error(key, _("Write numbers separated by commas, such as 25, 60."))

    def columns(self) -> dict[str, Any]:
        given = self.cleaned_data
        return self.chosen | {
            **{key: given.get(key, []) for key in ("favourable", "favourable_decision", "missing", "inputs")},
            "cutoff": given.get("cutoff"),
            "lower_is_favourable": given.get("direction") == "lower",
            "bands": {name: given[key] for name, key in self.banded.items() if given[key]},
            "words": {key: given[key] for key in vars(Words())},
        }


def _counted(labels: values.Coded, name: str) -> list[tuple[str, str]]:
    if len(labels.known) > _MOST_TICKS:
        message = _(
            "“{column}” has {count:,} different values, so it is not a set of labels. "
            "Go back and choose another column, or give it as the score."
        )
        raise InputError(message.format(column=name, count=len(labels.known)))
    counts = labels.counts()
    return [
        (label, _("{value} ({count:,} rows)").format(value=label, count=counts[label]))
        for label in labels.known
    ]
