from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from experimenter import selectors
from experimenter.core.training.catalogue import STAGES, Method, learners_for, methods_for, usual_methods
from experimenter.core.training.splits import SPLITS
from experimenter.models import DatasetVersion
from experimenter.models.comparisons import RECORDED
from experimenter.services.comparisons import blocked
from fairbridge.selectors import latest_plan
from fbd_engine.core.errors import Blocked
from fbd_engine.core.text import in_passing
from fbd_engine.forms import Form, radios, text_area, ticks
from fbd_engine.models import Cycle
from fbd_engine.number_fields import NumberField, WholeNumberField

_AS_RECORDED = {
    "decision": _("Your own model, by its scores in the table (it cannot be retrained)"),
    "number": _("Your own model, by its values in the table (they can only be adjusted)"),
    "ranking": _("Your own ranker, by its places in the table (the shortlist or the order can change)"),
}


class _SetupForm(Form):
    """The data, the model and the split. Its cleaned data are the arguments of the service."""

    #: Shown folded, as most people leave them alone.
    folded = ["split", "split_column", "review_percent", "seed"]
    audits_decisions = False

    def __init__(self, cycle: Cycle, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        datasets, plan = selectors.datasets(cycle), latest_plan(cycle)
        self.pipelines = {str(record.pk): record for record in selectors.pipelines(cycle)}
        self.datasets = {str(record.pk): record for record in reversed(datasets)}
        subjects = self._subjects(datasets)
        if plan is None or not subjects:
            raise Blocked(
                _(
                    "No dataset has decisions to audit, or an outcome and inputs to train on. "
                    "Upload one, or change a dataset's columns."
                )
            )
        self.plan = plan
        self.fields["dataset"] = radios(
            _("Data"), [(key, dataset.title) for key, dataset in self.datasets.items()]
        )
        if real := [key for key, dataset in self.datasets.items() if not dataset.upload.generated]:
            self.initial.setdefault("dataset", real[0])
        hint = (
            _("A model trained here is tested on rows that it has never seen.") if len(subjects) > 1 else ""
        )
        self.fields["learner"] = radios(_("What should be tested?"), subjects, hint=hint)
        if len(subjects) == 1:
            self.initial.setdefault("learner", subjects[0][0])
        if any(key != RECORDED for key, _label in subjects):
            self.add_methods()
            self._add_split()

    def _subjects(self, datasets: list[DatasetVersion]) -> list[tuple[str, Any]]:
        subjects: list[tuple[str, Any]] = []
        output = datasets[-1].as_roles().output if datasets else "decision"
        if self.audits_decisions and any(dataset.has_decisions for dataset in datasets):
            words = (
                _("The decisions recorded in the table")
                if output == "decision"
                else _("The results recorded in the table")
            )
            subjects.append((RECORDED, words))
        if any(dataset.can_train for dataset in datasets):
            words = _("A model trained here: {learner}")
            subjects += [
                (key, words.format(learner=in_passing(str(name))))
                for key, name in learners_for(output).items()
            ]
        if any(dataset.has_scores for dataset in datasets):
            subjects.append(("scores", _AS_RECORDED[output]))
        return subjects + [
            (
                key,
                _("Your own model: {name}, added on {day:%Y-%m-%d at %H:%M}").format(
                    name=pipeline.name, day=pipeline.created
                ),
            )
            for key, pipeline in self.pipelines.items()
        ]

    def add_methods(self) -> None:
        raise NotImplementedError

    def label(self, method: Method) -> str:
        planned = self.plan.mitigations.get(method.family)
        stance = planned["stance"] if planned else None
        remarks = {
            _("not in the plan"): stance is None,
            _("a simulation until it has legal sign-off"): stance == "sign_off",
            _("decides by lot"): method.randomised,
            _("slow"): not method.by_default,
        }
        said = ", ".join(str(words) for words, holds in remarks.items() if holds)
        return f"{method.label} ({said})" if said else method.label

    def _add_stages(self, methods: list[Method], hint: Any) -> None:
        for stage, name in STAGES.items():
            if choices := [(method.key, self.label(method)) for method in methods if method.stage == stage]:
                self.fields[stage] = forms.ChoiceField(
                    label=_("Mitigation {stage}").format(stage=in_passing(str(name))),
                    choices=[("", _("None")), *choices],
                    help_text=hint,
                    required=False,
                )
                hint = ""

    def _add_split(self) -> None:
        hint = _("Split by person if people have several rows, and by time to test on the latest cases.")
        splits = [(key, _(label)) for key, label in SPLITS.items()]
        self.fields["split"] = radios(_("How should the rows be split?"), splits, hint=hint, required=False)
        self.fields["split_column"] = forms.CharField(
            label=_("Column of the person or the time"), required=False
        )
        self.fields["review_percent"] = NumberField(
            label=_("With a shared cutoff, the percentage of cases that go to a person"),
            min_value=0,
            max_value=50,
            required=False,
        )
        self.fields["seed"] = WholeNumberField(
            label=_("Seed"), min_value=0, max_value=2**31 - 1, required=False
        )
        if self.plan.output != "decision":
            del self.fields["review_percent"]
            self.folded = [name for name in self.folded if name in self.fields]
        self.initial = {"split": "stratified", "review_percent": 10, "seed": 0} | self.initial

    def chain(self, values: dict[str, Any]) -> str:
        return "+".join(filter(None, [values.pop(stage, "") for stage in STAGES]))

    def clean(self) -> dict[str, Any]:
        values = {name: value for name, value in self.cleaned_data.items() if value not in ("", None)}
        if "review_percent" in values:
            values["review_share"] = values.pop("review_percent") / 100
        values["dataset"] = self.datasets.get(values.get("dataset", ""))
        if values.get("learner") in self.pipelines:
            values["pipeline"] = self.pipelines[values.pop("learner")]
        elif values.get("learner") == RECORDED:
            del values["learner"]
        return values


class RunForm(_SetupForm):
    audits_decisions = True

    def add_methods(self) -> None:
        hint = _("From the plan. Choose at more than one stage to chain them.")
        self._add_stages(
            [
                method
                for method in methods_for(self.plan.output).values()
                if method.family in self.plan.mitigations
            ],
            hint,
        )

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        method = self.chain(values)
        return values | {"method": method}


class ComparisonForm(_SetupForm):
    folded = [*STAGES, *_SetupForm.folded]

    def add_methods(self) -> None:
        offered = [
            method
            for method in methods_for(self.plan.output).values()
            if method.family not in blocked(self.plan)
        ]
        hint = _("Each is compared with no mitigation. One that is not in the plan is never recommended.")
        self.fields["methods"] = ticks(
            _("Mitigations"), [(method.key, self.label(method)) for method in offered], hint=hint
        )
        asked = self.initial.get("methods")
        self.initial["methods"] = (
            asked.split(",")
            if asked
            else usual_methods(self.plan.limits, self.plan.mitigations, self.plan.output)
        )
        self._add_stages(offered, _("To add a chain as one more candidate, choose at two or three stages."))

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        methods = [*values.pop("methods", []), *filter(None, [self.chain(values)])]
        if not methods:
            self.add_error("methods", _("Tick at least one mitigation."))
        return values | {"methods": methods}


class NominationForm(Form):
    reason = text_area(_("Why this run?"), hint=_("The technical documentation will print this."))

    def __init__(self, *, outside_system: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if outside_system:
            self.fields["held_out"] = forms.BooleanField(
                label=_("The system was not built or tuned on these rows"), required=False
            )
