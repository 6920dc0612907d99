"""Explains one decision of a project, and puts it into a letter in words for the person."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from compliance.explanations import inputs, services
from compliance.explanations.cases import Found
from compliance.explanations.models import ExplanationRequest
from experimenter.core.analyses.one_decision.results import Contribution, OneDecision
from experimenter.core.reports.one_decision import change_in_words, shown
from fbd_engine.core import language, unfolding
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.formats import figure
from fbd_engine.core.messages import message
from fbd_engine.core.text import quoted
from fbd_engine.models import User

#: The letter names up to this many inputs, each with at least this share of all the weight.
_MOST_FACTORS, _SMALLEST_SHARE, _HEAVY_SHARE = 5, 0.05, 0.25


def explain(found: Found) -> OneDecision:
    """Nothing of it is kept. Finding the case has checked and logged that its rows were seen."""
    from experimenter.core.analyses.one_decision import explaining
    from experimenter.services import predictions

    notes, sensitive = inputs.notes_of(found.run.cycle.project), found.run.dataset.as_roles().sensitive
    with unfolding.READERS.turn(), predictions.keeping_nothing():
        result = explaining.explain(
            found.model, found.case, found.others, sensitive=sensitive, fixed=notes.fixed
        )
    if found.decided_otherwise:
        return result.model_copy(update={"warnings": [message("explaining.other_system"), *result.warnings]})
    return result


def fill_in(
    found: Found, result: OneDecision, number: int, *, actor: User, confirmed: bool = False
) -> ExplanationRequest:
    """``confirmed`` is the team's word that the model made the decision, where no record shows it."""
    if found.decided_otherwise:
        raise Blocked(message("explaining.other_system"))
    if result.output == "decision" and result.favourable is None:
        raise Blocked(_("This case is decided by lot, and the draw is not recorded. Use its live decision."))
    if not (result.reproduced or confirmed):
        words = _("Nothing recorded shows that this model made the decision. Confirm that it did.")
        raise InputError(words, field="confirmed")
    project = found.run.cycle.project
    # An unknown number is refused below, in the reader's language.
    request = project.explanation_requests.filter(number=min(number, 2**31 - 1)).first()
    with language.speaking(request.written_in if request else None):
        parts: dict[str, Any] = {
            "decided_on": found.day,
            "decision": _decision(result, found.run.dataset.words),
            "system": _("the AI system “{name}”").format(name=project.name),
            "system_role": _role(result),
            "factors": "\n".join(_factors(result, inputs.notes_of(project).names)),
        }
    return services.fill_in(project, number, actor=actor, **parts)


def _decision(result: OneDecision, words: Mapping[str, str]) -> str:
    """What was done with a number is not known here."""
    if result.favourable is None:
        return ""
    said = _("The decision was in your favour.") if result.favourable else _("The decision went against you.")
    if name := words.get("good_decision" if result.favourable else "bad_decision"):
        return " ".join([said, _("Your result was “{name}”.").format(name=name)])
    return said


def _role(result: OneDecision) -> str:
    if result.output == "number":
        return _("It read details about you, and worked out the figure {score:,.2f}.").format(
            score=result.score
        )
    if result.labels_only:
        return _("It read details about you, and recommended this decision.")
    # With enough decimals that a near miss does not look like the mark itself.
    near = abs(result.score - result.cutoff) if result.cutoff is not None else 1
    places = next((n for n in range(4) if near * 100 >= 10**-n), 4)
    scored = _("It read details about you, and gave you a score of {score} out of 100.")
    sentences = [scored.format(score=figure(result.score * 100, f".{places}f"))]
    if result.cutoff is not None:
        mark = _("It recommends a decision in your favour from a score of {cutoff}.")
        sentences.append(mark.format(cutoff=figure(result.cutoff * 100, f".{places}f")))
    also = {
        "explaining.rule_by_group": _("How it treats a score depends on your {columns}."),
        "explaining.infers_group": _(
            "It also guessed from your details which protected group you belong to, and adjusted your score "
            "by that guess."
        ),
        "explaining.by_lot": _("For a score like yours, its recommendation is drawn by lot."),
        "explaining.for_review": _("It marks a score like yours for a person to look at."),
    }
    for said in result.beyond_score:
        sentences.append(also[said.key].format(columns=quoted(said.values.get("columns", []))))
    return " ".join(sentences)


def _factors(result: OneDecision, names: Mapping[str, str]) -> list[str]:
    total = sum(abs(part.effect) for part in result.contributions)
    weighty = [part for part in result.contributions if abs(part.effect) > _SMALLEST_SHARE * total]
    told = weighty[:_MOST_FACTORS] or [part for part in result.contributions[:_MOST_FACTORS] if part.effect]
    lines = [_factor(part, abs(part.effect) / total, result, names) for part in told]
    if not lines:
        lines.append(_("None of your details moved the result away from that of a typical case."))
    # However little a protected trait weighed, the person is told.
    traits = [part for part in result.contributions if part.input in result.protected and part.effect]
    if lesser := [names.get(part.input, part.input) for part in traits if part not in told]:
        lines.append(
            _("The system also used {inputs}, with less weight.").format(inputs=quoted(lesser, most=30))
        )
    if result.approximate:
        lines.append(_("These weights are estimates, so factors of similar weight may be in another order."))
    if result.favourable is False and result.changes:
        turned = _(
            "The system would have recommended a decision in your favour if {change}, with everything else "
            "the same. This is no promise about a future decision."
        )
        lines.append(turned.format(change=change_in_words(result.changes, names)))
    elif result.favourable is False:
        lines.append(_("We looked for a realistic change that would have turned the result, and found none."))
    return lines


def _factor(part: Contribution, share: float, result: OneDecision, names: Mapping[str, str]) -> str:
    if result.output == "number":
        raised, lowered = (
            _("“{input}” was {value}. This raised the figure."),
            _("“{input}” was {value}. This lowered the figure."),
        )
    elif share >= _HEAVY_SHARE:
        raised = _("“{input}” was {value}. This counted heavily in your favour.")
        lowered = _("“{input}” was {value}. This counted heavily against you.")
    else:
        raised = _("“{input}” was {value}. This counted in your favour.")
        lowered = _("“{input}” was {value}. This counted against you.")
    sentence = raised if part.effect > 0 else lowered
    return sentence.format(input=names.get(part.input, part.input), value=shown(part.value))
