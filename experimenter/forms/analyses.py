from typing import Any

import pandas as pd
from django import forms
from django.utils.translation import gettext_lazy as _

from experimenter.core.observations.decisions import FAVOURABLE, UNFAVOURABLE, prepare
from experimenter.core.observations.groups import MIN_GROUP
from experimenter.core.observations.roles import Roles
from experimenter.core.outputs import check_limits
from experimenter.core.stats.decision_doubts import UNCOMMON
from experimenter.forms.values import ValuesForm
from experimenter.models import Analysis, DatasetVersion
from experimenter.models.analyses import AuditSettings
from experimenter.services import datasets
from fairbridge.core import loading
from fbd_engine.core.metrics import METRICS, OTHER_NAMES, metrics_for
from fbd_engine.forms import Form
from fbd_engine.number_fields import NumberField, WholeNumberField

_MOST_GROUPS = 30
_FITTING, _NO_LIMIT = "fitting", "none"
_LIMIT_HINT = _(
    "Leave it empty for the usual one, which is a convention and not law. Write a gap of 10 points as 0.1, "
    "“four fifths as often” as 0.8, and “a quarter more often” as 1.25."
)
_METRIC_HINTS = {
    "decision": _(
        "A rare decision is compared as a ratio, and any other in points. If being picked harms people, as a "
        "fraud flag does, choose the ratio of harmful decisions. The other metrics are reported too."
    ),
    "number": _(
        "With actual values, actual over expected is usually judged, and otherwise the gap in means. The "
        "others are reported too."
    ),
    "reply": _("Decisions on the same cases are usually compared in points. The others are reported too."),
    "ranking": _("Reaching the top places is usually compared as a ratio. The others are reported too."),
}


class QuickValuesForm(ValuesForm):
    """A quick audit has no plan, so its limit is asked for here. Each result is kept, and replaces none."""

    is_shared = False

    def __init__(
        self, frame: pd.DataFrame, chosen: Roles, earlier: DatasetVersion | None, **kwargs: Any
    ) -> None:
        super().__init__(frame, chosen, earlier, **kwargs)
        offered = metrics_for(self.chosen.output)
        choices = [(key, metric.label) for key, metric in offered.items() if key not in OTHER_NAMES]
        self.fields["metric"] = forms.ChoiceField(
            label=_("Metric to judge"),
            help_text=_METRIC_HINTS[self.chosen.output],
            choices=[
                (_FITTING, _("The one that fits this table")),
                *choices,
                (_NO_LIMIT, _("None: only report the figures")),
            ],
            initial=_FITTING,
        )
        self.fields["limit"] = NumberField(
            label=_("Limit"),
            help_text=_LIMIT_HINT,
            min_value=0,
            required=False,
        )
        self.fields["min_group"] = WholeNumberField(
            label=_("Smallest group to judge"),
            initial=MIN_GROUP,
            min_value=1,
            max_value=10**9,
            required=False,
        )
        self.folded.append("min_group")
        if earlier:
            self._start_from(earlier)

    def _start_from(self, earlier: DatasetVersion) -> None:
        """The metric, the limit and the smallest group of this table's last audit."""
        audits = Analysis.objects.filter(dataset__upload=earlier.upload_id, kind=Analysis.Kind.AUDIT)
        tried = (AuditSettings.model_validate(audit.settings) for audit in audits.reverse())
        if (settings := next((each for each in tried if not each.outcomes_only), None)) is None:
            return
        self.initial["min_group"] = settings.min_group
        key, limit = next(iter(settings.limits.items()), (_NO_LIMIT, None))
        if key == _NO_LIMIT:
            self.initial["metric"] = key
        elif key in metrics_for(self.chosen.output) and key not in OTHER_NAMES:
            self.initial |= {"metric": key, "limit": None if limit == _usual_limit(key) else limit}

    def _is_limit_of_another_kind(self, key: str, limit: float) -> bool:
        """The 0.9 that was a strict ratio would let almost any gap pass."""
        is_left_over = limit == self.initial.get("limit")
        return is_left_over and METRICS[key].comparison != METRICS[self.initial["metric"]].comparison

    def clean(self) -> None:
        super().clean()
        key, limit = self.cleaned_data.get("metric"), self.cleaned_data.get("limit")
        if key is None or "limit" in self.errors:
            return
        if limit is None:
            if key in METRICS and _usual_limit(key) is None:
                self.add_error(
                    "limit", _("This metric has no usual limit. Give one, in the value's own unit.")
                )
        elif key not in METRICS:
            self.add_error("metric", _("Choose the metric that your limit is for, or leave the limit empty."))
        elif self._is_limit_of_another_kind(key, limit):
            self.add_error("limit", _("This limit was for another kind of metric. Change it, or clear it."))
        elif METRICS[key].is_ratio and limit < 0.5:
            self.add_error("limit", _("For a ratio, give the lowest ratio allowed, such as 0.8."))
        else:
            with self.refusals():
                check_limits({key: limit}, self.chosen.output)

    def settings(self, dataset: DatasetVersion) -> dict[str, Any]:
        key, limit = self.cleaned_data["metric"], self.cleaned_data["limit"]
        if key == _FITTING:
            key = _fitting_metric(dataset)
        return {
            "limits": {} if key == _NO_LIMIT else {key: _usual_limit(key) if limit is None else limit},
            "min_group": self.cleaned_data["min_group"] or MIN_GROUP,
        }


def _usual_limit(metric: str) -> float | None:
    return loading.load().metrics[metric].limit


def _fitting_metric(dataset: DatasetVersion) -> str:
    """It goes by how common each decision is overall, and never by how the groups fare."""
    roles = dataset.as_roles()
    if roles.value and roles.actual:
        return "actual_ratio"
    if roles.output == "reply":
        return "paired_parity"
    if roles.output != "decision":
        return "standardised_difference" if roles.output == "number" else "top_k_ratio"
    shaped = datasets.shaped(dataset, also=[])
    cases = prepare(shaped.frame, shaped.roles)
    decided = cases.outcome if cases.decision is None else cases.decision
    people = cases.people if cases.sampling is None else cases.people * cases.sampling
    favoured, harmed = (people[decided == kind].sum() for kind in (FAVOURABLE, UNFAVOURABLE))
    if min(favoured, harmed) > UNCOMMON * (favoured + harmed):
        return "demographic_parity"
    return "adverse_ratio" if harmed < favoured else "impact_ratio"


class PopulationForm(Form):
    def __init__(self, groups: dict[str, list[list[Any]]], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.groups = [
            (column, label)
            for column, sizes in groups.items()
            if len(sizes) <= _MOST_GROUPS
            for label, _n in sizes
            if label
        ]
        for position, (column, label) in enumerate(self.groups):
            self.fields[f"share_{position}"] = NumberField(
                label=_("{column}: {group}, as a percentage").format(column=column, group=label),
                required=False,
                min_value=0.001,
                max_value=100,
            )

    def clean(self) -> None:
        if self.errors:
            return
        for column, shares in self.population().items():
            if (total := sum(shares.values())) > 1.011:
                problem = _(
                    "The percentages for “{column}” add up to {total:g}. They can add up to at most 100."
                )
                self.add_error(None, problem.format(column=column, total=total * 100))

    def population(self) -> dict[str, dict[str, float]]:
        shares: dict[str, dict[str, float]] = {}
        for position, (column, label) in enumerate(self.groups):
            if percentage := self.cleaned_data[f"share_{position}"]:
                shares.setdefault(column, {})[label] = percentage / 100
        return shares
