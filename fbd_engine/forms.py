from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, cast

from django import forms
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from fbd_engine.editing import EditForm
from fbd_engine.editing import Form as Form
from fbd_engine.models import Decision, Membership, Role, User


def text_area(label: Any, *, hint: Any = "", required: bool = True, rows: int = 3) -> forms.CharField:
    return forms.CharField(
        label=label, help_text=hint, required=required, widget=forms.Textarea({"rows": rows})
    )


def radios(label: Any, choices: Any, *, hint: Any = "", required: bool = True) -> forms.ChoiceField:
    messages = {"required": _("Choose an option.")}
    return forms.ChoiceField(
        label=label,
        choices=choices,
        help_text=hint,
        required=required,
        widget=forms.RadioSelect,
        error_messages=messages,
    )


def ticks(label: Any, choices: Any, *, hint: Any = "", required: bool = False) -> forms.MultipleChoiceField:
    messages = {"required": _("Tick at least one value.")}
    return forms.MultipleChoiceField(
        label=label,
        help_text=hint,
        choices=choices,
        required=required,
        widget=forms.CheckboxSelectMultiple,
        error_messages=messages,
    )


def date_input(label: Any, *, hint: Any = "", required: bool = True) -> forms.DateField:
    return forms.DateField(
        label=label, help_text=hint, required=required, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )


def new_password(label: Any, *, hint: Any = None, required: bool = True) -> forms.CharField:
    hint = _("At least 10 characters.") if hint is None else hint
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, help_text=hint, required=required, strip=False, widget=widget)


class Expiry(forms.ChoiceField):
    """Cleans to the time at which a token ends, or to None."""

    def __init__(self, *, days: int) -> None:
        choices = [
            ("30", _("In 30 days")),
            ("90", _("In 90 days")),
            ("365", _("In a year")),
            ("never", _("Never")),
        ]
        super().__init__(label=_("Expires"), choices=choices, initial=str(days), required=False)
        self.widget.attrs["data-needed"] = True

    def clean(self, value: Any) -> datetime | None:
        chosen = super().clean(value) or self.initial
        return None if chosen == "never" else timezone.now() + timedelta(days=int(chosen))


class AccountForm(Form):
    name = forms.CharField(label=_("Full name"), help_text=_("Shown in the audit trail and on documents."))
    username = forms.CharField(label=_("Username"))


class TypedTwice(Form):
    """For a form with a new ``password``. A program may leave the second box out."""

    again = new_password(_("Password again"), required=False)
    again.help_text = ""

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        names = [name for name in self.fields if name != "again"]
        self.order_fields([*names[: names.index("password") + 1], "again"])
        if self.fields["password"].required:
            self.fields["again"].widget.attrs["data-needed"] = True

    def clean(self) -> None:
        again = self.cleaned_data.pop("again", "")
        if "again" in self.data and again != self.cleaned_data.get("password", again):
            self.add_error("again", _("The two passwords differ. Type them again."))


class ChosenPasswordForm(TypedTwice):
    password = new_password(_("Password"))


class SetupForm(ChosenPasswordForm, AccountForm):
    pass


class ResetForm(Form):
    name = forms.CharField(label=_("Username or email address"))


class PowersForm(Form):
    is_officer = forms.BooleanField(
        label=_("Compliance officer: reads every project but no raw rows, and can comment, purge and erase"),
        required=False,
    )
    is_superuser = forms.BooleanField(label=_("Administrator: manages accounts"), required=False)


class NewAccountForm(TypedTwice, PowersForm, AccountForm):
    email = forms.CharField(
        label=_("Email address"),
        help_text=_("For the invitation, password resets and notifications."),
        required=False,
    )
    password = new_password(
        _("Password"), hint=_("Leave it empty to invite them, so that they choose their own."), required=False
    )
    field_order = ["name", "username", "email", "password"]


class ChangeAccountForm(TypedTwice, PowersForm, EditForm):
    is_active = forms.BooleanField(label=_("Can sign in and use API tokens"), required=False)
    password = new_password(_("New password"), required=False)


class PasswordForm(TypedTwice):
    current = forms.CharField(label=_("Current password"), strip=False, widget=forms.PasswordInput)
    password = new_password(_("New password"))


class TokenForm(Form):
    name = forms.CharField(label=_("Name"), help_text=_("What will use it, such as “release pipeline”."))
    project = forms.ModelChoiceField(
        None, label=_("Project"), required=False, empty_label=_("None: it can only create projects")
    )  # type: ignore[var-annotated]
    expires = Expiry(days=90)


class ProjectForm(EditForm):
    name = forms.CharField(label=_("Name of the AI system"))
    description = text_area(_("Short description"), required=False)


class MemberForm(Form):
    username = forms.CharField(label=_("Username"), help_text=_("An administrator creates accounts."))
    role = radios(
        _("Role"),
        [
            (Role.REVIEWER, _("Reviewer: approves phases and grants waivers")),
            (Role.CONTRIBUTOR, _("Contributor: answers, uploads, runs and submits")),
            (Role.OWNER, _("Owner: contributes, and manages the team")),
            (Role.AUDITOR, _("Auditor: reads everything but raw rows, and changes nothing")),
        ],
    )


class HandOverForm(Form):
    roles = ticks(_("Roles to hand over"), [], required=True)
    successor = forms.ModelChoiceField(None, label=_("Who takes over?"), empty_label=_("Choose a person"))  # type: ignore[var-annotated]
    reason = text_area(_("Reason"), hint=_("Each project's audit trail keeps it, with your name."))

    def __init__(self, stranded: list[Membership], **arguments: Any) -> None:
        super().__init__(**arguments)
        words = _("{role} of “{project}”, in place of {name}")
        cast(forms.ChoiceField, self.fields["roles"]).choices = [
            (each.pk, words.format(role=each.get_role_display(), project=each.project, name=each.user))
            for each in stranded
        ]
        successor = cast(forms.ModelChoiceField, self.fields["successor"])
        successor.queryset = User.objects.filter(is_active=True).order_by("name")
        successor.label_from_instance = lambda obj: f"{obj} ({obj.username})"  # type: ignore[method-assign]


class ReasonForm(Form):
    reason = text_area(_("Reason"))


class FinalForm(Form):
    """For what cannot be undone."""

    reason = text_area(_("Reason"), hint=_("The audit trail keeps it."))
    sure = forms.BooleanField(
        label=_("I understand that this cannot be undone"),
        error_messages={"required": _("Tick the box to go ahead.")},
    )


class SubmitForm(Form):
    note = text_area(_("Note for the reviewer"), required=False)


class ReviewForm(Form):
    digest = forms.CharField(widget=forms.HiddenInput)
    decision = radios(_("Your decision"), [("approve", _("Approve")), ("return", _("Ask for changes"))])
    later = ticks(_("Also approve"), [], hint=_("In order. Each phase gets an approval of its own."))
    reason = text_area(_("Reason"), hint=_("Needed if you ask for changes."), required=False)

    def __init__(self, later: dict[str, str], **arguments: Any) -> None:
        """``later`` has the name of each later phase that awaits review, by ``phase:digest``."""
        super().__init__(**arguments)
        field = cast(forms.MultipleChoiceField, self.fields["later"])
        field.choices = list(later.items())
        field.error_messages["invalid_choice"] = _(
            "A later phase has changed since you opened it. Read the current version first."
        )
        if not later:
            field.widget = forms.MultipleHiddenInput()


class CommentForm(Form):
    text = text_area(_("Comment"), hint=_("It stays in the audit trail, and makes no approval lapse."))
    about = forms.ChoiceField(label=_("About"), required=False)

    def __init__(self, labels: Callable[[], dict[str, str]], **arguments: Any) -> None:
        """``labels`` gives those of the evidence, and is called only to show them or to check a choice."""
        super().__init__(**arguments)
        cast(forms.ChoiceField, self.fields["about"]).choices = lambda: [
            ("", _("The whole phase")),
            *((key, Truncator(label).chars(90)) for key, label in labels().items()),
        ]


class WaiverForm(Form):
    digest = forms.CharField(widget=forms.HiddenInput)
    reason = text_area(_("Why is this result acceptable for now?"), hint=_("The documents will print this."))
    expires = date_input(
        _("Last day of the waiver"), hint=_("At most a year from today. The approval lapses after it.")
    )


class ReleaseForm(Form):
    name = forms.CharField(
        label=_("Name of this release"), help_text=_("For example the version of the model.")
    )


class DecisionForm(EditForm):
    together = [("outcome", "reason")]
    outcome = radios(
        _("What should happen?"),
        Decision.Outcome.choices,
        hint=_("A new cycle starts from this one's answers, and the release stays in service meanwhile."),
    )
    reason = text_area(_("Reason"))

    def clean(self) -> None:
        if self.edited == {"outcome"} and not self.errors:
            self.add_error("reason", _("This reason was given for another outcome. Give your own."))
