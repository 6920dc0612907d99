from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from experimenter.forms.reading import FORMATS, WrittenForm
from experimenter.forms.sources import SourceForm
from experimenter.models import Run
from experimenter.monitoring.models import (
    Alert,
    AlertAction,
    Assessment,
    Batch,
    Destination,
    Incident,
    MonitoringPlan,
)
from experimenter.monitoring.models.incidents import STEPS
from experimenter.monitoring.results import BatchOptions, FeedColumns
from experimenter.monitoring.series import RESULT_COLUMNS
from fbd_engine.core import formats
from fbd_engine.editing import EditForm
from fbd_engine.forms import Expiry, Form, date_input, radios, text_area, ticks
from fbd_engine.models import Release, User
from fbd_engine.number_fields import WholeNumberField


def _yes_or_no(label: Any, hint: Any) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=label,
        help_text=hint,
        choices=[("yes", _("Yes")), ("no", _("No"))],
        coerce=lambda answer: answer == "yes",
        widget=forms.RadioSelect,
        error_messages={"required": _("Choose an option.")},
    )


def _ask_release(form: Form, releases: Sequence[Release], label: Any) -> None:
    if len(releases) > 1:
        choices = [(each.number, f"{each.number} (“{each.name}”)") for each in reversed(releases)]
        form.fields["release"] = forms.TypedChoiceField(label=label, choices=choices, coerce=int)


class Labels(forms.CharField):
    """One value on each line, since a value may hold a comma."""

    def __init__(self, label: Any) -> None:
        widget = forms.Textarea({"rows": 2, "data-needed": True})
        super().__init__(label=label, help_text=_("One on each line."), required=False, widget=widget)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class MonitoringPlanForm(EditForm):
    every = radios(
        _("Over what period are live decisions compared?"),
        MonitoringPlan.Every.choices,
        hint=_("Evidence adds up from period to period, so short ones do not cause false alarms."),
    )
    quiet_days = WholeNumberField(
        label=_("Days without data before an alert"),
        help_text=_("By default 4 for daily periods, 14 for weekly and 45 for monthly."),
        required=False,
    )
    review_months = WholeNumberField(label=_("Longest time between re-evaluations, in months"), initial=12)
    owner = forms.CharField(
        label=_("Who is responsible?"),
        help_text=_("If you give a team member's username, new alerts go to them. Otherwise they go to you."),
    )
    response = text_area(
        _("What happens if a limit is broken?"),
        hint=_("An alert is raised and a re-evaluation opens. Say what else you will do, and who is told."),
    )

    def by_hand(self) -> None:
        """For a system that sends no batches, and so gets no alerts."""
        del self.fields["quiet_days"]
        self.fields["every"].label = _("How often will you check its results?")
        for name in ("every", "owner", "response"):
            self.fields[name].help_text = ""

    def by_review(self) -> None:
        """For a system that was not tested here, and so has no limit to break."""
        self.by_hand()
        self.fields["every"].label = _("How often will you check how it is working?")
        self.fields["every"].help_text = _("Such as by reading complaints, and cases that staff overruled.")
        self.fields["review_months"].label = _("Longest time between full reviews, in months")
        self.fields["review_months"].help_text = _("A re-evaluation opens by itself when one is due.")
        self.fields["response"].label = _("What happens if you find a problem?")

    def offer_reviews(self, *, is_chosen: bool) -> None:
        self.fields["no_feed"] = forms.BooleanField(
            label=_("We will send no live decisions, and rely on periodic reviews"), required=False
        )
        self.initial["no_feed"] = is_chosen
        self.order_fields(["no_feed"])


def _column(label: Any, hint: Any = "") -> forms.CharField:
    return forms.CharField(label=label, help_text=hint, required=False)


_LABELS = {
    "decision": ("favourable_decision", "unfavourable_decision"),
    "outcome": ("favourable", "unfavourable"),
}


class FeedForm(EditForm):
    id = _column(
        _("Id column"), _("With it, a decision is never counted twice, and its outcome can follow later.")
    )
    time = _column(
        _("Time column"), _("Dates such as 2026-03-31. Without it, you give one day for each batch.")
    )
    decision = _column(_("Decision column"))
    favourable_decision = Labels(_("Decisions that are good for the person"))
    unfavourable_decision = Labels(_("All other decisions"))
    score = _column(_("Score column"), _("A batch may leave it out."))
    outcome = _column(_("Outcome column"), _("A batch may leave it out, or leave cells empty."))
    favourable = Labels(_("Outcomes that are good for the person"))
    unfavourable = Labels(_("All other outcomes"))
    value = _column(_("Value column"), _("The number that the system gave."))
    actual = _column(
        _("Column of actual values"),
        _("It can follow later, by id. Write 0 for none: an empty cell is not known yet."),
    )
    rank = _column(_("Column of places"), _("1 is first. Empty means not ranked."))
    ranking = _column(_("List column"), _("Such as the vacancy. Send every row of a list, with one date."))
    cluster = _column(
        _("Column of the speaker, user or other source"), _("Rows that share it are not independent.")
    )
    weight = _column(_("Weight column"), _("If only a random sample is sent, or has its outcomes found out."))
    every_row = forms.BooleanField(
        label=_("Count every row, although the test kept only some"), required=False
    )

    def __init__(
        self, *, results: Sequence[str], needed: Iterable[str], keeps_some: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        for name in needed:
            self.fields[name].widget.attrs["data-needed"] = True
        if not keeps_some:
            del self.fields["every_row"]
        for name in RESULT_COLUMNS:
            if name not in results:
                for field in (name, *_LABELS.get(name, ())):
                    del self.fields[field]
        if "rank" in results:
            del self.fields["weight"]
            self.fields["id"].help_text = _(
                "Of one row, such as an application, so that it is never counted twice."
            )


class _BatchOptionsForm(WrittenForm):
    def __init__(self, feed: FeedColumns, releases: Sequence[Release], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if feed.id and feed.late:
            measured = zip(Batch.Kind.values, [_("Results"), _("Outcomes of earlier results")], strict=True)
            kinds = list(measured) if feed.is_measured else Batch.Kind.choices
            self.fields["kind"] = radios(_("What does it hold?"), kinds)
            self.initial.setdefault("kind", Batch.Kind.DECISIONS)
        if not feed.time:
            asked = (
                _("On which day were these results given?")
                if feed.is_measured
                else _("On which day were these decisions made?")
            )
            self.fields["day"] = date_input(asked, required=False)
            self.fields["day"].widget.attrs["data-needed"] = True
        which = (
            _("Which release gave the results?")
            if feed.is_measured
            else _("Which release made the decisions?")
        )
        _ask_release(self, releases, which)
        if "release" in self.fields and feed.time:
            self.fields["release"].help_text = _("Rows from before it began go to the release of their day.")


class BatchForm(_BatchOptionsForm, SourceForm):
    file = forms.FileField(label=_("File"), help_text=FORMATS)


class PreviewForm(_BatchOptionsForm):
    def __init__(
        self,
        feed: FeedColumns,
        releases: Sequence[Release],
        sheets: Sequence[str],
        *,
        needs_reason: bool,
        **kwargs: Any,
    ) -> None:
        super().__init__(feed, releases, **kwargs)
        if len(sheets) > 1:
            choices = [("", _("The longest")), *((sheet, sheet) for sheet in sheets)]
            self.fields["sheet"] = forms.ChoiceField(label=_("Sheet"), choices=choices, required=False)
            self.fields["sheet"].widget.attrs["data-needed"] = True
        if needs_reason:
            self.fields["reason"] = text_area(_("Reason"), required=False)
            self.fields["reason"].widget.attrs["data-needed"] = True

    def options(self) -> BatchOptions:
        return BatchOptions.model_validate(
            {name: value for name, value in self.cleaned_data.items() if value}
        )


class RulingForm(Form):
    correction = forms.UUIDField(widget=forms.HiddenInput)
    decision = radios(_("Your decision"), [("approve", _("Approve")), ("refuse", _("Refuse"))])
    reason = text_area(_("Reason"), hint=_("Needed if you refuse."), required=False)


class TokenForm(Form):
    name = forms.CharField(label=_("Name"), help_text=_("What will use it, such as “loan service”."))
    expires = Expiry(days=365)


class ShadowForm(Form):
    column = _column(
        _("Column with the candidate's decisions"), _("In the same labels as the live decisions.")
    )

    def __init__(self, runs: Iterable[Run], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.runs = {str(run.pk): run for run in runs}
        if self.runs:
            self.fields["run"] = forms.ChoiceField(
                label=_("Or a run's model"),
                help_text=_("Batches must then hold its inputs."),
                choices=[("", _("None")), *((key, run.title) for key, run in self.runs.items())],
                required=False,
            )

    def clean_run(self) -> Run | None:
        return self.runs.get(self.cleaned_data["run"])


class AlertForm(Form):
    def __init__(self, alert: Alert, people: Iterable[User], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        steps = [(AlertAction.Step.ACKNOWLEDGED, _("Acknowledge it: I am looking into it"))] * (
            alert.state == "raised"
        )
        steps += [
            (AlertAction.Step.RESOLVED, _("Resolve it")),
            (AlertAction.Step.ASSIGNED, _("Hand it over")),
        ]
        self.fields["step"] = radios(_("What do you want to do?"), steps)
        self.fields["reason"] = text_area(
            _("Reason"), hint=_("Needed to resolve it: the cause, and what was done."), required=False
        )
        self.fields["reason"].widget.attrs["data-needed"] = True
        self.fields["owner"] = forms.ChoiceField(
            label=_("If you hand it over, to whom?"),
            choices=[("", ""), *((each.username, str(each)) for each in people)],
            required=False,
        )


class _FactsForm(Form):
    summary = forms.CharField(label=_("Summary"))
    description = text_area(
        _("What happened?"), hint=_("Auditors can read this. Use a case reference, and no names."), rows=5
    )
    affected = text_area(_("Who was affected, and where?"), required=False, rows=2)
    occurred_on = date_input(_("When did it happen?"), required=False)
    aware_on = date_input(
        _("When did it first become known?"),
        hint=_(
            "To you or, if you are its provider, to a deployer. Any deadline for a report runs from this day."
        ),
    )


class CorrectionForm(_FactsForm, EditForm):
    reason = text_area(_("Reason for the correction"), hint=_("What was first recorded stays in the trail."))


class IncidentForm(_FactsForm):
    kind = radios(
        _("What are you recording?"),
        [
            (Incident.Kind.COMPLAINT, _("A complaint from, or on behalf of, a person affected")),
            (Incident.Kind.INCIDENT, _("An incident: something went wrong in service")),
        ],
        hint=_("An incident opens a re-evaluation. A complaint does so if it is judged to be serious."),
    )
    field_order = ["kind"]

    def __init__(self, releases: Sequence[Release], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        _ask_release(self, releases, _("Which release does it concern?"))


class AssessmentForm(Form):
    serious = _yes_or_no(
        _("Is it a serious incident?"),
        _("It is if the system led, directly or indirectly, to one of the harms below (AI Act Art 3(49))."),
    )
    harms = ticks(
        _("If so, to which?"),
        Assessment.Harm.choices,
        hint=_(
            "Unlawful discrimination can breach fundamental rights. An alert alone does not establish it."
        ),
    )
    widespread = forms.BooleanField(label=_("It is a widespread infringement (Art 3(61))"), required=False)
    reason = text_area(_("Reason"))


class UpdateForm(Form):
    step = radios(_("What has happened?"), STEPS)
    text = text_area(_("Details"))
    day = date_input(_("When, if not today?"), required=False)


class StepWithdrawalForm(Form):
    reason = text_area(_("Reason"))

    def __init__(self, incident: Incident, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        choices = []
        for each in incident.steps:
            day, text = formats.day(each.day), Truncator(each.text).chars(80)
            choices.append((str(each.pk), f"{each.get_step_display()}, {day}: {text}"))
        self.fields["step_id"] = radios(_("Which step is wrong?"), choices)
        self.order_fields(["step_id"])


class ModificationForm(Form):
    description = text_area(_("What was changed in the system or its use?"))
    substantial = _yes_or_no(
        _("Is it substantial?"),
        _(
            "A substantial modification needs a fresh assessment, so it opens a re-evaluation. Changes that "
            "its provider planned and assessed in advance are not substantial (AI Act Art 3(23))."
        ),
    )


class ConfirmationForm(Form):
    digest = forms.CharField(widget=forms.HiddenInput)
    note = text_area(_("Note for the reviewer"), required=False)

    def as_review(self) -> None:
        """With no live decisions, what the team found is all that the reviewer has to go on."""
        hint = _(
            "Cover complaints, how often people overruled it, any notice or update from its supplier, and "
            "whether each duty is still in place."
        )
        self.fields["note"] = text_area(_("What did your review find?"), hint=hint, rows=4)


class EmailForm(EditForm):
    email = forms.CharField(
        label=_("Your email address"), help_text=_("Leave it empty to get no email."), required=False
    )
    current = forms.CharField(
        label=_("Your password"),
        help_text=_("A link to reset it would go to this address."),
        strip=False,
        widget=forms.PasswordInput,
    )

    def __init__(self, user: User, **arguments: Any) -> None:
        super().__init__(initial={"email": user.email}, **arguments)
        if not user.has_usable_password():
            del self.fields["current"]


class DestinationForm(Form):
    kind = radios(_("How?"), Destination.Kind.choices)
    address = forms.CharField(
        label=_("Address"),
        help_text=_(
            "For Slack, the address of an incoming webhook. For Teams, that of a workflow which starts "
            "“When a Teams webhook request is received”."
        ),
    )
