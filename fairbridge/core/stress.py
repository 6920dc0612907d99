"""The stress scenarios of a plan: which bias the limits must withstand, and up to what level."""

from collections.abc import Mapping

from fairbridge.core import wording
from fairbridge.core.classification import then
from fairbridge.core.dials import SCENARIOS, dial_of, scenario_label, scenarios_for
from fairbridge.core.evaluation import Evaluation
from fairbridge.core.results import (
    Scenario,
    Why,
)
from fbd_engine.core import language
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop as N_
from fbd_engine.core.text import quoted

_UNKNOWN = {
    "decision": N_("There is no stress scenario {keys} for a decision. Choose {choices}."),
    "number": N_("There is no stress scenario {keys} for a number. Choose {choices}."),
    "ranking": N_("There is no stress scenario {keys} for a ranking. Choose {choices}."),
    "reply": N_("There is no stress scenario {keys} for a reply. Choose {choices}."),
}


def _scenario(key: str, level: float, reasons: list[Why]) -> Scenario:
    dial = dial_of(key)
    with language.english():
        label, amount = scenario_label(key), dial.amount(level)
    return {
        "key": key,
        "label": label,
        "means": dial.means,
        "level": level,
        "amount": amount,
        "words": wording.UP_TO.format(scenario=label, amount=amount),
        "reasons": reasons,
    }


def recommend(evaluation: Evaluation) -> list[Scenario]:
    """Where several rules name a scenario, the highest level counts."""
    scenarios = []
    for key in SCENARIOS:
        if rules := [rule for rule in evaluation.rules("stress") if then(rule).stress == key]:
            level = max(then(rule).value or 0 for rule in rules)
            scenarios.append(_scenario(key, level, [evaluation.why(rule) for rule in rules]))
    return scenarios


def adopt(
    advised: list[Scenario], levels: Mapping[str, float | None], output: str
) -> tuple[list[Scenario], list[str]]:
    """The scenarios with the team's levels, and the changes that need a reason."""
    suited = [*scenarios_for(output), *(scenario["key"] for scenario in advised)]
    if unknown := [key for key, level in levels.items() if key not in (suited if level else SCENARIOS)]:
        choices = quoted(scenarios_for(output), most=20, joiner="or")
        raise InputError(_(_UNKNOWN[output]).format(keys=quoted(unknown), choices=choices), field="stress")
    scenarios, lowered, by_key = [], [], {scenario["key"]: scenario for scenario in advised}
    for key in SCENARIOS:
        was, dial = by_key.get(key), dial_of(key)
        level = levels.get(key, was["level"] if was else None)
        if level is not None and not 0 < level <= dial.most:
            raise InputError(
                _("The level for {bias} must be above 0 and at most {most:g}. Write 10% as 0.1.").format(
                    bias=wording.in_sentence(_(dial.label)), most=dial.most
                ),
                field=f"stress_{key}",
            )
        if level is not None:
            scenarios.append(_scenario(key, level, was["reasons"] if was else []))
        if was and (level or 0) < was["level"]:
            sentence = wording.LOWER_LEVEL if level else wording.NO_LEVEL
            amount = scenarios[-1]["amount"] if level else ""
            lowered.append(
                sentence.format(scenario=was["label"], amount=amount, advised_amount=was["amount"])
            )
    return scenarios, lowered
