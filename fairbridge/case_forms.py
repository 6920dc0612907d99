"""The forms for starting from a case. Names that begin with “_” or hold a “-” cannot be a question's key."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from fairbridge.core.answers import shown_proposal
from fairbridge.core.proposals import Proposal
from fairbridge.core.wording import shown
from fairbridge.forms import QuestionsForm
from fairbridge.models import Risk, Stakeholder
from fbd_engine.forms import radios, text_area

NO_CASE, COPY = "none", "_copy"
_RISK_PARTS = ("group", "likelihood", "severity", "measure", "residual_likelihood", "residual_severity")


class StartForm(QuestionsForm):
    unshared = ("_case", "_project")

    def offer(self, cases: dict[str, str], copies: dict[str, str]) -> None:
        choices: list[tuple[str, Any]] = [
            *((key, shown(title)) for key, title in cases.items()),
            (NO_CASE, _("None of these: ask me every question")),
        ]
        if copies:
            choices.append((COPY, _("A copy of one of my projects")))
            self.fields["_project"] = forms.ChoiceField(
                label=_("If a copy, of which project?"), choices=copies
            )
        self.fields["_case"] = radios(_("Which is closest to your system?"), choices)
        self.order_fields(["_case", "_project"])


class CheckForm(QuestionsForm):
    """Everything that a proposal holds, filled in, and the little that it cannot."""

    def __init__(self, proposal: Proposal, first: Proposal, **kwargs: Any) -> None:
        """``first`` is the proposal before this person's changes."""
        questions = {each.key: each for each in (*first.questions, *proposal.questions)}
        given = {**proposal.proposed, **proposal.saved.given}
        super().__init__(proposal.evaluation.book, list(questions.values()), given, **kwargs)
        self.proposal = proposal
        #: What a change has taken off the page. It is carried along, since the next change may bring it back.
        self.dormant = [
            field
            for each in first.questions
            if each not in proposal.questions
            for field in self.fields_of(each)
        ]
        if first.asks_for_people or proposal.asks_for_people:
            self._add(_people_fields(), is_shown=proposal.asks_for_people)
            self.initial["_people"] = "\n".join(map(self._worded, proposal.source.people))
        if first.risks or proposal.risks:
            owner = forms.CharField(label=_("Who owns these risks?"), max_length=150)
            self._add({"_risk_owner": owner}, is_shown=bool(proposal.risks))
        for key, risk in (first.risks | proposal.risks).items():
            self._add(_risk_fields(key), is_shown=key in proposal.risks)
            self.initial |= {f"risk-{key}-{part}": self._worded(risk.get(part)) for part in _RISK_PARTS}
        # Nobody has to open a fold to fill these in. `clean` refuses a question that is left with no tick.
        for field in [*self.dormant, *(self[key] for key in questions)]:
            field.field.required = False

    def clean(self) -> None:
        super().clean()
        for question in self.proposal.questions:
            is_ticked = question.type in ("boolean", "choice", "multi")
            if is_ticked and self.cleaned_data.get(question.key) in ("", []):
                self.add_error(question.key, _("Choose an option."))

    def _worded(self, value: Any) -> Any:
        return shown_proposal(self.book, value) if isinstance(value, str) else value

    def _add(self, fields: dict[str, forms.Field], *, is_shown: bool) -> None:
        self.fields.update(fields)
        if not is_shown:
            self.dormant += [self[name] for name in fields]

    @property
    def rows(self) -> dict[str, list[dict[str, Any]]]:
        """The answers that must be seen, the other proposed ones, the organisation's and the team's own."""
        proposal = self.proposal
        rows: dict[str, list[dict[str, Any]]] = {"weighty": [], "proposed": [], "shared": [], "own": []}
        for question in proposal.questions:
            key, fields = question.key, self.fields_of(question)
            is_open = any(map(self.needs_a_look, fields)) or key not in proposal.evaluation.given
            group = (
                "own" if key not in proposal.proposed else "shared" if key in proposal.shared else "proposed"
            )
            rows["weighty" if is_open or key in proposal.weighty else group].append(
                proposal.evaluation.shown(key)
                | {
                    "fields": fields,
                    "is_open": is_open,
                    "unticked": [*map(shown, proposal.weighty.get(key, []))],
                }
            )
        return rows

    @property
    def people(self) -> list[forms.BoundField]:
        return [self["_people"], self["_involvement"], self["_engagement"]]

    @property
    def risk_owner(self) -> forms.BoundField:
        return self["_risk_owner"]

    @property
    def risks(self) -> list[dict[str, Any]]:
        rows = []
        for key, risk in self.proposal.risks.items():
            fields = [self[f"risk-{key}-{part}"] for part in (*_RISK_PARTS, "out")]
            worded = risk | {"title": self._worded(risk["title"])}
            rows.append({"risk": worded, "fields": fields, "is_open": any(map(self.needs_a_look, fields))})
        return rows

    def needs_a_look(self, field: forms.BoundField) -> bool:
        """A fold stays open on what is wrong, and on what this person changed."""
        return bool(field.errors) or field.name in self.edited

    def arguments(self) -> dict[str, Any]:
        values = self.cleaned_data
        return {
            "answers": self.answers(),
            "people": [line for line in values.get("_people", "").splitlines() if line.strip()],
            **{name: values.get(f"_{name}", "") for name in ("involvement", "engagement", "risk_owner")},
            "risks": {
                key: None
                if values[f"risk-{key}-out"]
                else {part: values[f"risk-{key}-{part}"] for part in _RISK_PARTS}
                for key in self.proposal.risks
            },
        }


def _people_fields() -> dict[str, forms.Field]:
    involvement = [("", _("Choose")), *Stakeholder.Involvement.choices]
    return {
        "_people": text_area(_("Groups, one per line"), rows=2),
        "_involvement": forms.ChoiceField(label=_("When will they be involved?"), choices=involvement),
        "_engagement": text_area(_("How will you hear from them?"), rows=2),
    }


def _risk_fields(key: str) -> dict[str, forms.Field]:
    fields = {
        part: _risk_field(part, field) for part, field in forms.fields_for_model(Risk, _RISK_PARTS).items()
    }
    fields["out"] = forms.BooleanField(label=_("Leave this risk out"), required=False)
    return {f"risk-{key}-{part}": field for part, field in fields.items()}


def _risk_field(part: str, field: forms.Field) -> forms.Field:
    if isinstance(field, forms.ChoiceField):
        scale = (Risk.Likelihood if part.endswith("likelihood") else Risk.Severity).choices
        field.choices = [("", _("The same, for now")), *scale] if part.startswith("residual") else scale
    elif isinstance(field.widget, forms.Textarea):
        field.widget.attrs["rows"] = 2
    field.required, field.widget.attrs["data-needed"] = False, True
    return field
