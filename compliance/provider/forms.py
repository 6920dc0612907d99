from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from compliance.models import InputSpecification
from compliance.provider.selectors import OVERALL, Point
from fairbridge.core import wording
from fbd_engine.core.text import in_passing
from fbd_engine.editing import EditForm
from fbd_engine.forms import radios, text_area


@dataclass(frozen=True)
class Group:
    heading: str
    lead: str
    #: The fields that are shown together.
    sheets: list[list[forms.BoundField]]
    #: Those that are done, and folded away.
    saved: list[list[forms.BoundField]]


class _GroupedForm(EditForm):
    """Its fields may be left for later, but the gate will ask for them. A post may hold any of them."""

    at_a_time: int
    #: The inputs or points that nothing is saved for.
    to_do: list[str]

    @property
    def has_more(self) -> bool:
        return len(self.to_do) > self.at_a_time

    def _is_shown(self, key: str, fields: list[forms.BoundField]) -> bool:
        """The next few, and any that was refused."""
        return key in self.to_do[: self.at_a_time] or any(field.errors for field in fields)

    def _add(self, name: str, field: forms.Field, initial: str) -> None:
        field.widget.attrs |= {"data-needed": True}
        self.fields[name], self.initial[name] = field, initial


class InputsForm(_GroupedForm):
    at_a_time = 8

    def __init__(self, inputs: dict[str, InputSpecification | None], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        labels = {
            "unit": _("What does “{name}” mean, and in what unit?"),
            "allowed": _("Which values of “{name}” are valid?"),
            "if_missing": _("What happens if “{name}” is missing or invalid?"),
        }
        self.names = {
            name: {part: f"{part}_{position}" for part in labels} for position, name in enumerate(inputs)
        }
        self.to_do = [name for name, given in inputs.items() if given is None]
        self.together = [list(parts.values()) for parts in self.names.values()]
        for name, parts in self.names.items():
            for part, field in parts.items():
                box = forms.CharField(label=labels[part].format(name=name), required=False)
                self._add(field, box, getattr(inputs[name], part, ""))

    def clean(self) -> None:
        for name, parts in self.names.items():
            empty = [field for field in parts.values() if not self.cleaned_data.get(field)]
            if empty and (len(empty) < len(parts) or self.initial[empty[0]]):
                self.add_error(empty[0], _("Fill in all three for “{name}”.").format(name=name))

    def groups(self) -> list[Group]:
        sheets = {name: [self[field] for field in parts.values()] for name, parts in self.names.items()}
        shown = [fields for name, fields in sheets.items() if self._is_shown(name, fields)]
        saved = [fields for name, fields in sheets.items() if name not in self.to_do and fields not in shown]
        return [Group(_("The system's inputs"), "", shown, saved)]

    def inputs(self) -> dict[str, dict[str, str]]:
        return {
            name: {part: self.cleaned_data[field] for part, field in parts.items()}
            for name, parts in self.names.items()
            if self.cleaned_data[parts["unit"]]
        }


class AssessmentForm(_GroupedForm):
    at_a_time = 5
    unshared = ("digest",)
    digest = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, points: list[Point], digest: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.points, self.initial["digest"] = points, digest
        self.to_do = [point.key for point in points if not point.judgement]
        self.together = [(f"{point.key}_holds", f"{point.key}_reason") for point in points]
        for point in points:
            verdict = point.judgement and ("yes" if point.judgement.holds else "no")
            self._add(f"{point.key}_holds", _verdict_field(point), verdict or "")
            label = _("Why?") if point.is_about_risk else _("What was examined, and what was found?")
            reason = point.latest.reason if point.latest else ""
            self._add(f"{point.key}_reason", text_area(label, required=False, rows=2), reason)
        for name, label in (
            ("risks_by", _("Who judges the risks?")),
            ("conformity_by", _("Who assessed it?")),
        ):
            earlier = [point.latest for point in points if point.latest and _judge(point) == name]
            box = forms.CharField(label=label, help_text=_("Their name and function."), required=False)
            self._add(name, box, max(earlier, key=lambda each: each.seq).judged_by if earlier else "")

    def clean(self) -> None:
        given = self.cleaned_data
        for point in self.points:
            holds, reason = given.get(f"{point.key}_holds"), given.get(f"{point.key}_reason")
            if holds and not reason:
                words = _("Give the reason for “{title}”.").format(title=point.title)
                self.add_error(f"{point.key}_reason", words)
            elif reason and not holds and reason.replace("\r\n", "\n") != self.initial[f"{point.key}_reason"]:
                words = _("Choose an answer for “{title}”.").format(title=point.title)
                self.add_error(f"{point.key}_holds", words)
            if holds and not given.get(_judge(point)) and _judge(point) not in self.errors:
                self.add_error(_judge(point), _("Say who made this judgement."))

    def _group(self, judge: str, heading: str, lead: str) -> Group:
        shown, saved = [], []
        for point in (point for point in self.points if _judge(point) == judge):
            fields = [self[f"{point.key}_holds"], self[f"{point.key}_reason"]]
            if self._is_shown(point.key, fields) or (point.judgement and not point.judgement.holds):
                shown.append(fields)
            elif point.judgement:
                saved.append(fields)
        return Group(heading, lead, [[self[judge]], *shown] if shown or saved else [], saved)

    def groups(self) -> list[Group]:
        groups = [
            self._group(
                "risks_by",
                _("Residual risks"),
                _("Is the risk that remains acceptable, for each harm and overall? (Art 9(5))"),
            ),
            self._group(
                "conformity_by",
                _("Conformity assessment"),
                _("You make these three checks yourself (Annex VI). Read the drafts first."),
            ),
        ]
        return [group for group in groups if group.sheets]

    def judgements(self) -> dict[str, dict[str, Any]]:
        given = self.cleaned_data
        return {
            point.key: {
                "holds": given[f"{point.key}_holds"] == "yes",
                "reason": given[f"{point.key}_reason"],
                "judged_by": given[_judge(point)],
            }
            for point in self.points
            if given[f"{point.key}_holds"]
        }


def _judge(point: Point) -> str:
    return "risks_by" if point.is_about_risk else "conformity_by"


def _verdict_field(point: Point) -> forms.Field:
    choices, hint = [("yes", _("Acceptable")), ("no", _("Not acceptable"))], ""
    if point.risk:
        hint = _("What is done: {measure} What is left: {rating}.").format(
            measure=wording.shown(point.risk.measure) if point.risk.suggestion else point.risk.measure,
            rating=in_passing(point.risk.residual_rating),
        )
    elif point.key == OVERALL:
        hint = _("Weigh them against the benefit, and think of children and others in a weak position.")
    else:
        choices = [("yes", _("Confirmed")), ("no", _("Not confirmed"))]
    if point.latest and not point.judgement:
        hint = f"{hint} {_('The run or the risks have changed since this was last judged.')}".strip()
    field = radios(point.title, choices, hint=hint, required=False)
    field.widget.attrs["data-inline"] = True
    return field
