"""The legal class, and the duties that follow from it."""

from dataclasses import dataclass
from datetime import date
from typing import get_args

from fairbridge.core import wording
from fairbridge.core.evaluation import Evaluation
from fairbridge.core.results import (
    Duty,
    Why,
)
from fairbridge.core.schema import Conclusion, Level, Rule
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop as N_

LABELS = {
    "prohibited": N_("Prohibited"),
    "high": N_("High risk"),
    "transparency": N_("Transparency duties"),
    "minimal": N_("Minimal risk"),
    "out_of_scope": N_("Outside the AI Act"),
    "undetermined": N_("Undetermined"),
}
DISCLAIMER = N_("This follows from the answers given. It is guidance, not legal advice.")


@dataclass(frozen=True)
class Classification:
    risk: str
    basis: list[str]
    #: None while an answer that decides it is missing.
    fria_required: bool | None
    applies_from: str | None
    #: Whether that date has come, on the day of the evaluation.
    in_force: bool | None
    roles: list[str]
    reasons: list[Why]
    duties: list[Duty]
    warnings: list[Why]
    #: The questions that could settle an undetermined class.
    missing: list[str]

    @property
    def label(self) -> str:
        return _(LABELS[self.risk])

    @property
    def documents(self) -> dict[str, Duty]:
        """The kinds of document that are due, each with the duty that calls for it."""
        return {kind: duty for duty in self.duties if (kind := duty["document"])}

    @property
    def earlier_duties(self) -> list[Duty]:
        """Those that do not wait for the date of the class."""
        starts = self.applies_from
        return [duty for duty in self.duties if starts and (duty["applies_from"] or starts) < starts]


def then(rule: Rule) -> Conclusion:
    assert rule.then is not None
    return rule.then


def classify(evaluation: Evaluation) -> Classification:
    risk, rules = level_of(evaluation)
    open_questions = {key for rule in rules for key in evaluation.truth(rule.key).questions}
    missing = [
        each.key for each in evaluation.needed if risk == "undetermined" and each.key in open_questions
    ]
    if risk == "undetermined":
        rules = []
    elif risk == "minimal":
        # With no rule to point to, the basis is each carve-out or derogation that kept it minimal.
        rules = evaluation.rules("note")
    basis = [str(then(rule).basis or then(rule).note) for rule in rules]
    # Lower classes stack on the one found, and carve-outs explain what it does not rest on.
    others = [] if risk == "undetermined" else [r for r in evaluation.rules("risk", "note") if r not in rules]
    starts = _start(evaluation, risk)
    return Classification(
        risk=risk,
        basis=list(dict.fromkeys(basis)),
        fria_required=_fria_required(evaluation),
        applies_from=starts.isoformat() if starts else None,
        in_force=None if starts is None else starts <= evaluation.as_of,
        roles=list(dict.fromkeys(str(then(rule).role) for rule in evaluation.rules("role"))),
        reasons=[evaluation.why(rule) for rule in [*rules, *others, *_start_rules(evaluation, risk, True)]]
        + [evaluation.why(rule) for rule in evaluation.rules("role")],
        duties=[_duty(evaluation, rule) for rule in evaluation.rules("duty")],
        warnings=warnings(evaluation, "classification") + _open_exceptions(evaluation),
        missing=missing,
    )


def warnings(evaluation: Evaluation, topic: str) -> list[Why]:
    return [evaluation.why(rule) for rule in evaluation.rules("warning") if then(rule).warning == topic]


def _open_exceptions(evaluation: Evaluation) -> list[Why]:
    return [
        evaluation.why(rule) | {"says": wording.PRESUMED.format(exception=rule.says)}
        for rule in evaluation.open_exceptions
    ]


def level_of(evaluation: Evaluation) -> tuple[str, list[Rule]]:
    """The first class with a rule that holds, provided that none before it is still possible."""
    for level in get_args(Level):
        for value, risk in ((True, level), (None, "undetermined")):
            if rules := [rule for rule in evaluation.rules("risk", value=value) if then(rule).risk == level]:
                return risk, rules if value else evaluation.rules("risk", value=None)
    return "minimal", []


def _start_rules(evaluation: Evaluation, level: str | None, value: bool | None) -> list[Rule]:
    return [rule for rule in evaluation.rules("starts", value=value) if then(rule).of == level]


def _start(evaluation: Evaluation, level: str | None) -> date | None:
    """The earliest date that applies, unless a missing answer could bring an earlier one."""
    known, possible = (
        min(
            (then(rule).starts or date.max for rule in _start_rules(evaluation, level, value)),
            default=date.max,
        )
        for value in (True, None)
    )
    return known if known != date.max and known <= possible else None


def date_of(evaluation: Evaluation, rule: Rule) -> str | None:
    """The day from which a duty or task applies."""
    starts = then(rule).applies_from or _start(evaluation, then(rule).of)
    return starts.isoformat() if starts else None


def _duty(evaluation: Evaluation, rule: Rule) -> Duty:
    duty = then(rule)
    return {
        "title": str(duty.duty),
        "document": duty.document,
        "applies_from": date_of(evaluation, rule),
        "why": evaluation.why(rule),
    }


def _fria_required(evaluation: Evaluation) -> bool | None:
    for value in (True, None):
        if any(then(rule).document == "fria" for rule in evaluation.rules("duty", value=value)):
            return value
    return False
