from collections.abc import Collection, Sequence
from datetime import date
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from fairbridge.core import planning
from fairbridge.core.advice import limit_in_words
from fairbridge.core.answers import ASK_SUPPLIER, as_proposed, shown_proposal
from fairbridge.core.dials import dial_of, scenario_label, scenarios_for
from fairbridge.core.duties import TrackedDuty
from fairbridge.core.results import (
    PlanContent,
    Task,
    Why,
)
from fairbridge.core.rulebook import Rulebook
from fairbridge.core.schema import Question
from fairbridge.core.wording import cited, shown
from fairbridge.duties import objection
from fairbridge.models import Risk, Stakeholder, TaskUpdate
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import quoted
from fbd_engine.editing import SEEN, EditForm
from fbd_engine.forms import Form, date_input, radios, text_area
from fbd_engine.number_fields import NumberField

# Option keys start with a letter, so these cannot clash with one.
UNKNOWN, NONE, ASK = "_unknown", "_none", "_ask"
NOTE = "_note"
#: Ends the name of the tick box that stands beside a question with no options.
ASK_TICK = "-ask"
_UNKNOWN_CHOICE = (UNKNOWN, _("I don't know yet"))
_ASK_CHOICE = (ASK, _("Ask the supplier"))
_LEAVE_EMPTY = _("Leave it empty if you don't know yet.")
_BOUNDS = {"ratio": _("{metric}: lowest ratio allowed"), "multiple": _("{metric}: highest ratio allowed")}


class QuestionsForm(EditForm):
    def __init__(
        self,
        book: Rulebook,
        questions: list[Question],
        given: Any,
        *,
        note: str | None = None,
        has_supplier: bool = False,
        left: Collection[Question] = (),
        **kwargs: Any,
    ) -> None:
        """``left`` are the questions whose answer is “Ask the supplier”."""
        super().__init__(**kwargs)
        self.book, self.questions = book, questions
        self.together = [(each.key, each.key + ASK_TICK) for each in questions if each.supplier]
        for question in questions:
            key, may_ask = question.key, question.supplier and (has_supplier or question in left)
            self.fields[key] = _field(question, book.options(question), may_ask=may_ask)
            if key in given:
                self.initial[key] = _shown(book, question, given[key])
            if may_ask and question.type in ("text", "date", "number"):
                self.fields[key + ASK_TICK] = forms.BooleanField(label=_ASK_CHOICE[1], required=False)
                self.initial[key + ASK_TICK] = question in left
            elif question in left:
                self.initial[key] = [ASK] if question.type == "multi" else ASK
        if note is not None:
            self.fields[NOTE] = text_area(_("Note for the reviewer"), required=False, rows=2)
            self.initial[NOTE] = note

    def fields_of(self, question: Question) -> list[forms.BoundField]:
        return [self[name] for name in (question.key, question.key + ASK_TICK) if name in self.fields]

    def clean(self) -> None:
        for question in self.questions:
            ticked = self.cleaned_data.get(question.key)
            if isinstance(ticked, list) and len(ticked) > 1 and {UNKNOWN, NONE} & set(ticked):
                self.add_error(question.key, _("Tick what applies, or one of the last two options alone."))
            elif isinstance(ticked, list) and len(ticked) > 1 and ASK in ticked:
                self.add_error(question.key, _("Tick what applies, or “Ask the supplier” alone."))
            elif self.cleaned_data.get(question.key + ASK_TICK):
                if ticked not in (None, ""):
                    self.add_error(question.key, _("Give an answer or tick “Ask the supplier”, not both."))
                else:
                    self.cleaned_data[question.key] = ASK

    def answers(self) -> dict[str, Any]:
        values = dict(self.cleaned_data)
        for key in (each.key for each in self.questions if each.type == "text" and values.get(each.key)):
            values[key] = as_proposed(self.book, values[key])
        return {each.key: _stored(values[each.key]) for each in self.questions if each.key in values}


def _field(question: Question, options: dict[str, str], *, may_ask: bool) -> forms.Field:
    text, hint = shown(question.text), shown(question.hint)
    options = {key: shown(label) for key, label in options.items()}
    ask = [_ASK_CHOICE] if may_ask else []
    match question.type:
        case "boolean":
            return radios(text, [("yes", _("Yes")), ("no", _("No")), *ask, _UNKNOWN_CHOICE], hint=hint)
        case "choice":
            return radios(text, [*options.items(), *ask, _UNKNOWN_CHOICE], hint=hint)
        case "multi":
            return forms.MultipleChoiceField(
                label=text,
                help_text=hint or _("Tick all that apply."),
                choices=[*options.items(), *ask, (NONE, _("None of these")), _UNKNOWN_CHOICE],
                widget=forms.CheckboxSelectMultiple,
                error_messages={"required": _("Tick at least one option.")},
            )
    hint = f"{hint} {_LEAVE_EMPTY}".strip()
    field = (
        text_area(text, hint=hint, required=False)
        if question.type == "text"
        else date_input(text, hint=hint, required=False)
        if question.type == "date"
        else NumberField(label=text, help_text=hint, required=False)
    )
    # It may be left for later, but the gate will ask for it, so it is not marked as optional.
    field.widget.attrs["data-needed"] = True
    return field


def _shown(book: Rulebook, question: Question, value: Any) -> Any:
    if question.type == "text":
        return value and shown_proposal(book, value)
    if question.type == "multi":
        return [UNKNOWN] if value is None else value or [NONE]
    if question.type in ("boolean", "choice"):
        return {None: UNKNOWN, True: "yes", False: "no"}.get(value, value)
    return value


def _stored(value: Any) -> Any:
    if value in (ASK, [ASK]):
        return ASK_SUPPLIER
    return None if value in (UNKNOWN, [UNKNOWN], "") else [] if value == [NONE] else value


class LineForm(EditForm):
    def __init__(self, register: type[Risk] | type[Stakeholder], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields.update(forms.fields_for_model(register, fields=register.FIELDS))
        for name, field in self.fields.items():
            if isinstance(field, forms.ChoiceField):
                field.widget = forms.RadioSelect({"data-inline": name.endswith(("likelihood", "severity"))})
                field.choices = register._meta.get_field(name).choices  # type: ignore[union-attr,assignment]
            elif isinstance(field.widget, forms.Textarea):
                field.widget.attrs["rows"] = 3
        if "suggestion" in self.fields:
            self.fields["suggestion"].widget = forms.HiddenInput()


class FeedbackForm(Form):
    said = text_area(_("What did they say?"))
    response = text_area(_("What did you do about it, or why not?"))


class PlanForm(EditForm):
    """``shown`` are the metrics that have a limit. The others are offered under a fold."""

    unshared = ("reason",)

    def __init__(self, book: Rulebook, plan: PlanContent, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        planned = {metric["key"]: metric for metric in plan["metrics"]}
        offered = planning.choices(book, planned)
        self.keys = list(offered)
        self.fields["primary"] = forms.ChoiceField(
            label=_("Primary metric"),
            choices=[(key, METRICS[key].label) for key in offered if key != planning.NEVER_PRIMARY],
            required=False,
            widget=forms.Select({"data-needed": True}),
        )
        self.initial["primary"] = plan["metrics"][0]["key"]
        for key in dict.fromkeys([*planned, *offered]):
            metric = book.metrics[key]
            bound = _BOUNDS.get(METRICS[key].comparison, _("{metric}: largest gap allowed"))
            limit, suggestion = metric.limit, metric.limit_note
            if key in planned:
                limit, suggestion = planned[key]["suggested_limit"], planned[key]["limit_note"]
                self.initial[f"limit_{key}"] = planned[key]["limit"]
            suggestion = shown(suggestion)
            if limit is not None:
                suggestion = _("Suggested: {limit:g}, which means {words}. {note}").format(
                    limit=limit, words=limit_in_words(key, limit), note=suggestion
                )
            self.fields[f"limit_{key}"] = NumberField(
                label=bound.format(metric=METRICS[key].label),
                help_text=suggestion,
                required=False,
                needed=True,
            )
        judged = [key for key, metric in planned.items() if metric["role"] == "primary" or metric["limit"]]
        self.shown = [self[f"limit_{key}"] for key in judged]
        self.folded = [
            self[f"limit_{key}"] for key in dict.fromkeys([*planned, *offered]) if key not in judged
        ]
        if plan["metrics"][0]["output"] == "decision":
            self._offer_unjustified(plan.get("unjustified_gap"))
        levels = {each["key"]: each["level"] for each in plan["stress"]}
        self.scenarios = list(dict.fromkeys([*levels, *scenarios_for(plan["metrics"][0]["output"])]))
        for key in self.scenarios:
            self.fields[f"stress_{key}"] = NumberField(
                label=scenario_label(key),
                help_text=shown(dial_of(key).means),
                required=False,
                needed=True,
            )
            self.initial[f"stress_{key}"] = levels.get(key)
        self.stress = [self[f"stress_{key}"] for key in self.scenarios]
        hint = _(
            "Needed only if you loosen a limit or a level, change the primary metric, or have seen results. "
            "Documents will show it."
        )
        self.fields["reason"] = text_area(_("Reason"), hint=hint, required=False)

    def _offer_unjustified(self, limit: float | None) -> None:
        name = f"limit_{planning.UNJUSTIFIED}"
        self.fields[name] = NumberField(
            label=_("Direct and unjustified parts: largest gap allowed"),
            help_text=_(
                "What is left of a gap in favourable decisions once background and justified inputs are "
                "allowed for. Write 5 points as 0.05. The other limits still apply."
            ),
            required=False,
            needed=True,
        )
        self.initial[name] = limit
        self.keys.append(planning.UNJUSTIFIED)
        (self.shown if limit else self.folded).append(self[name])

    def keep(self, choices: planning.Choices, reason: str) -> None:
        """Start from what the team chose in a version that must be adopted again, and from its reason."""
        self.initial |= {f"limit_{key}": limit for key, limit in choices["limits"].items()}
        self.initial |= {f"stress_{key}": level for key, level in choices["stress"].items()}
        self.initial |= {"primary": choices["primary"] or self.initial["primary"], "reason": reason}

    @property
    def has_earlier_reason(self) -> bool:
        """Whether the page offered the last version's reason, and it came back as it was."""
        reason = self.cleaned_data.get("reason", "").replace("\r\n", "\n")
        return SEEN in self.data and bool(reason) and reason == self.initial.get("reason")

    def clean(self) -> None:
        if self.edited and self.has_earlier_reason:
            self.add_error("reason", _("This reason was given for other choices. Give the one for yours."))
        if self.kept:
            # A version has one reason, which must not be cited for limits that its author never saw.
            meanwhile = _(
                "The plan or its answers changed while your page was open. The form now holds those changes "
                "and yours. Check {fields}, make sure that your reason covers them, and adopt it again."
            )
            self.add_error(None, meanwhile.format(fields=quoted(self.kept)))

    def arguments(self) -> dict[str, Any]:
        values = self.cleaned_data
        return {
            "primary": values["primary"] or None,
            "limits": {key: values[f"limit_{key}"] for key in self.keys},
            "stress": {key: values[f"stress_{key}"] for key in self.scenarios},
            "reason": values["reason"],
        }


class TasksForm(EditForm):
    """The duties come first. ``rows`` holds each task's fields, by the last part of their names."""

    def __init__(
        self,
        tasks: list[Task],
        updates: dict[str, TaskUpdate],
        duties: Sequence[TrackedDuty] = (),
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.titles = {task["key"]: shown(task["title"]) for task in (*duties, *tasks)}
        self.parts: dict[str, list[str]] = {}
        self.asked = {task["key"]: [_cited(task["why"])] for task in tasks}
        self.asked |= {duty["key"]: _asked_by(duty) for duty in duties}
        for duty in duties:
            self._add(duty["key"], _duty_fields(duty), updates.get(duty["key"]))
        for task in tasks:
            self._add(task["key"], _measure_fields(task), updates.get(task["key"]))
        self.together = [[f"{key}_{part}" for part in parts] for key, parts in self.parts.items()]

    def _add(self, key: str, fields: dict[str, forms.Field], update: TaskUpdate | None) -> None:
        self.parts[key] = list(fields)
        fields["status"].widget.attrs["data-inline"] = True
        for part, field in fields.items():
            field.widget.attrs["data-needed"] = True
            self.fields[f"{key}_{part}"] = field
            if update:
                self.initial[f"{key}_{part}"] = getattr(update, part)

    @property
    def rows(self) -> list[dict[str, Any]]:
        return [
            {"asked": self.asked[key], **{part: self[f"{key}_{part}"] for part in parts}}
            for key, parts in self.parts.items()
        ]

    def name_of(self, field: forms.BoundField) -> str:
        return self.titles[field.name.rpartition("_")[0]]

    def _given(self, key: str) -> dict[str, Any]:
        return {part: self.cleaned_data.get(f"{key}_{part}") for part in self.parts[key]}

    def clean(self) -> None:
        for key, title in self.titles.items():
            given = self._given(key)
            if any(given.values()) and not (given["status"] and given["note"]):
                problem = _("Give both a status and a note for “{title}”.")
                if "owner" in given:
                    problem = _("Give both a status and the evidence for “{title}”.")
                self.add_error(
                    f"{key}_note" if given["status"] else f"{key}_status", problem.format(title=title)
                )

    def updates(self) -> dict[str, dict[str, Any]]:
        return {key: given for key in self.titles if (given := self._given(key))["status"]}


def _cited(why: Why) -> str:
    return cited(why["says"], why["source"])


def _asked_by(duty: TrackedDuty) -> list[str]:
    asked = [_cited(duty["why"]), _("As evidence: {evidence}").format(evidence=shown(duty["evidence"]))]
    if duty["applies_from"]:
        asked.append(_("It applies from {day}.").format(day=date.fromisoformat(duty["applies_from"])))
    return asked


def _measure_fields(task: Task) -> dict[str, forms.Field]:
    return {
        "status": radios(shown(task["title"]), TaskUpdate.Status.choices, required=False),
        "note": text_area(_("Who does it and how, or why not?"), required=False, rows=2),
    }


def _duty_fields(duty: TrackedDuty) -> dict[str, forms.Field]:
    status = TaskUpdate.Status
    choices = [(each.value, each.label) for each in (status.DONE, status.PLANNED)]
    if duty["not_needed_if"]:
        choices.append((status.NOT_APPLICABLE.value, shown(duty["not_needed_if"])))
    hint = objection(duty) if duty["contradiction"] else ""
    note = text_area(_("Evidence"), required=False, rows=2)
    note.widget.attrs["placeholder"] = shown(duty["evidence"])
    return {
        "status": radios(shown(duty["title"]), choices, hint=hint, required=False),
        "owner": forms.CharField(
            label=pgettext_lazy("person responsible", "Owner"), required=False, max_length=150
        ),
        "day": date_input(_("Date"), required=False),
        "note": note,
    }


class SignOffForm(EditForm):
    together = [("adviser", "opinion")]
    adviser = forms.CharField(label=_("Who gave the legal opinion?"))
    opinion = text_area(_("What does it conclude, on what basis, and where is it kept?"))
