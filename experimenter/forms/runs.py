from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from experimenter.core.experiments import LEARNERS
from experimenter.models import DatasetVersion
from fairbridge.models import Plan
from fbd_engine.forms import Form, radios, text_area

_RECORDED = "recorded"


class RunForm(Form):
    def __init__(self, datasets: list[DatasetVersion], plan: Plan, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.datasets = {str(each.pk): each for each in reversed(datasets)}
        self.fields["dataset"] = radios(_("Data"), [(key, each.title) for key, each in self.datasets.items()])
        self.initial.setdefault("dataset", next(iter(self.datasets)))
        subjects: list[tuple[str, Any]] = [(_RECORDED, _("The decisions recorded in the table"))] * any(
            each.has_decisions for each in datasets
        )
        if any(each.can_train for each in datasets):
            subjects += [
                (key, _("A model trained here: {learner}").format(learner=name.lower()))
                for key, name in LEARNERS.items()
            ]
        self.fields["learner"] = radios(
            _("What should be tested?"),
            subjects,
            hint=_("A model trained here is tested on rows that it has never seen."),
        )
        if plan.mitigations and any(each.can_train for each in datasets):
            simulated = _("{label} (a simulation until it has legal sign-off)")
            methods = [
                (
                    key,
                    simulated.format(label=each["label"]) if each["stance"] == "sign_off" else each["label"],
                )
                for key, each in plan.mitigations.items()
            ]
            hint = _("For a model trained here. The result compares it with the same model unmitigated.")
            self.fields["method"] = radios(
                _("Mitigation from the plan"), [("", _("None")), *methods], hint=hint, required=False
            )
            self.initial.setdefault("method", "")

    def clean_dataset(self) -> DatasetVersion:
        return self.datasets[self.cleaned_data["dataset"]]

    def clean_learner(self) -> str:
        return "" if self.cleaned_data["learner"] == _RECORDED else str(self.cleaned_data["learner"])


class NominationForm(Form):
    reason = text_area(_("Why this run?"), hint=_("The technical documentation will print this."))

    def __init__(self, *, outside_system: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if outside_system:
            self.fields["held_out"] = forms.BooleanField(
                label=_("The system was not built or tuned on these rows"), required=False
            )
