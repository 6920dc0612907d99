from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from experimenter.core.analyses.curation.operations import BALANCES, TESTS
from experimenter.labels import selectors
from experimenter.labels.forms.ratings import column_field, lines, table_field
from experimenter.labels.models import Step
from experimenter.labels.services.applying import OPERATIONS
from experimenter.models import DatasetVersion
from fbd_engine.editing import EditForm
from fbd_engine.forms import Form, radios, text_area
from fbd_engine.models import Cycle
from fbd_engine.number_fields import WholeNumberField

#: Each way to add to the log, to its title and a line about it.
WAYS = {
    "filter": (_("Filter rows"), _("Drop the rows that meet a condition.")),
    "join": (_("Join another table"), _("Add its columns, matching rows on a column that both have.")),
    "balance": (
        _("Balance the groups"),
        _("Drop rows at random until sizes or shares of favourable labels are equal."),
    ),
    "relabel": (_("Relabel by a rule"), _("Give one label to the rows that meet a condition.")),
    "new-labels": (
        _("Take labels from a table"),
        _("For example after the raters were trained and labelled again."),
    ),
    "rater-labels": (
        _("Build labels from ratings"),
        _("By the majority of all raters, or of one group of them."),
    ),
    "machine-labels": (
        _("Take a model's labels"),
        _("Upload its output, and record the model and its prompt."),
    ),
    "declare": (
        _("Declare a later step"),
        _("It was made elsewhere, starting from this data. Give its result."),
    ),
    "declare-earlier": (
        _("Declare an earlier step"),
        _("It led to this data. Upload the table as it was before."),
    ),
    "as-collected": (_("State that it is as collected"), _("No step came before this data.")),
}


def _words(
    *, declared: bool, needs_model: bool, offers_model: bool, collected: bool
) -> dict[str, forms.Field]:
    fields: dict[str, forms.Field] = {}
    if declared:
        fields["description"] = text_area(_("What was done"))
    if needs_model or offers_model:
        hint = "" if needs_model else _("Needed for machine labelling.")
        fields["model"] = forms.CharField(
            label=_("The model and its version"), help_text=hint, required=needs_model
        )
        hint = _("In full. If the model takes none, give its settings.")
        fields["prompt"] = text_area(_("Its prompt"), hint=hint, required=needs_model, rows=5)
    return fields | {
        "decided_by": forms.CharField(
            label=_("Who vouches for this") if collected else _("Who decided"),
            help_text=_(
                "A role or a body, such as “data steward”. The documents print it, and it is kept for good."
            ),
        ),
        "reason": text_area(_("How it was collected") if collected else _("Why")),
    }


class StepForm(Form):
    def __init__(
        self, way: str, cycle: Cycle, dataset: DatasetVersion, names: list[str], **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.built = {
            f"{audit.number}/{choice.key}": (audit, choice)
            for audit in selectors.audits(cycle)
            if audit.outcome
            for choice in audit.result.examined.built_labels
        }
        self.results = {
            str(other.pk): other
            for other in selectors.versions(cycle)
            if other.upload_id != dataset.upload_id
        }
        if way in OPERATIONS:
            offered = self._settings(way, dataset, names)
            wanted = OPERATIONS[way].needed + OPERATIONS[way].optional
            self.fields |= {name: field for name, field in offered.items() if name in wanted}
        elif way != "as-collected":
            self.fields["kind"] = radios(_("What kind of step was it?"), Step.Kind.choices[1:])
            label = _("The table after the step") if way == "declare" else _("The table before the step")
            self.fields["file"] = table_field(label, required=way != "declare" or not self.results)
            if way == "declare" and self.results:
                choices = [("", _("None")), *((key, other.title) for key, other in self.results.items())]
                self.fields["result"] = forms.ChoiceField(
                    label=_("Or a dataset that is here already"), choices=choices, required=False
                )
        declared = way.startswith("declare")
        self.fields |= _words(
            declared=declared,
            needs_model=way == "machine-labels",
            offers_model=declared,
            collected=way == "as-collected",
        )
        if way in (*OPERATIONS, "declare"):
            self.fields["branch"] = forms.CharField(
                label=_("Name of a separate dataset for the result"),
                help_text=_(
                    "Name one to compare two pipelines. Otherwise the result is this data's next version."
                ),
                required=False,
                max_length=200,
            )

    def _settings(self, way: str, dataset: DatasetVersion, names: list[str]) -> dict[str, forms.Field]:
        if way == "balance":
            column = column_field(_("Balance the groups of"), list(dataset.grounds.values()))
        else:
            column = column_field(
                _("Drop the rows where") if way == "filter" else _("In the rows where"), names
            )
        built = [(key, f"{audit.title}. {choice.name}") for key, (audit, choice) in self.built.items()]
        return {
            "file": table_field(_("The other table")),
            "choice": radios(
                _("Whose labels?"),
                built,
                hint=_("These come from rater audits with a favourable label and a protected ground."),
            ),
            "key": column_field(
                _("Match rows on"),
                names,
                hint=_("The column that identifies a row. An uploaded table needs one of the same name."),
            ),
            "column": column,
            "test": radios(_("Condition"), [(test, _(words)) for test, words in TESTS.items()]),
            "values": text_area(
                _("Values"), hint=_("One on each line, or one number."), required=False, rows=2
            ),
            "private": forms.BooleanField(
                label=_("These values could identify people: keep them out of the log"), required=False
            ),
            "label": forms.CharField(
                label=_("The new label") if way == "relabel" else _("Its column of labels")
            ),
            "keep_unmatched": forms.BooleanField(label=_("Keep the rows that have no match"), required=False),
            "equal": radios(_("Aim"), [(aim, _(words)) for aim, words in BALANCES.items()]),
            "seed": WholeNumberField(label=_("Seed"), initial=0, min_value=0, max_value=2**31 - 1),
        }

    def arguments(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        if "values" in given:
            given["values"] = lines(given["values"])
        if "choice" in given:
            given["audit"], built = self.built[given["choice"]]
            given["choice"] = built.key
        if "result" in given:
            given["result"] = self.results.get(given["result"])
        return given


class CorrectionForm(EditForm):
    def __init__(self, step: Step, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields |= _words(
            declared=step.is_change and not step.made_here,
            needs_model=step.kind == Step.Kind.MACHINE_LABEL,
            offers_model=bool(step.model or step.prompt),
            collected=not step.is_change,
        )
        self.initial = {name: getattr(step, name) for name in self.fields}


class PipelinesForm(Form):
    def __init__(self, pipelines: list[selectors.Pipeline], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        choices = [(str(pipeline.key), pipeline.title) for pipeline in pipelines]
        self.fields["pipeline"] = forms.ChoiceField(
            label=_("Pipeline"),
            help_text=_("A dataset ends with its labels, and a run with its decisions."),
            choices=choices,
        )
        self.fields["against"] = forms.ChoiceField(
            label=_("Compare it with"), choices=[("", _("None")), *choices], required=False
        )
