"""The stress scenarios of a plan: which bias the limits must withstand, and up to what level."""

from collections.abc import Mapping
from typing import Any

from fairbridge.core.classification import then
from fairbridge.core.dials import DIALS, SCENARIOS, scenario_label
from fairbridge.core.evaluation import Evaluation
from fbd_engine.core.errors import InputError
from fbd_engine.core.text import quoted


def _scenario(key: str, level: float, reasons: list[dict[str, Any]]) -> dict[str, Any]:
    dial, label = DIALS[SCENARIOS[key][1]], scenario_label(key)
    return {
        "key": key,
        "label": label,
        "means": dial.means,
        "level": level,
        "amount": dial.amount(level),
        "words": f"{label}, up to {dial.amount(level)}",
        "reasons": reasons,
    }


def recommend(evaluation: Evaluation) -> list[dict[str, Any]]:
    """Where several rules name a scenario, the highest level counts."""
    found = []
    for key in SCENARIOS:
        if rules := [rule for rule in evaluation.rules("stress") if then(rule).stress == key]:
            level = max(then(rule).value or 0 for rule in rules)
            found.append(_scenario(key, level, [evaluation.why(rule) for rule in rules]))
    return found


def adopt(
    advised: list[dict[str, Any]], levels: Mapping[str, float | None]
) -> tuple[list[dict[str, Any]], list[str]]:
    """The scenarios with the team's levels, and the changes that need a reason."""
    if unknown := [key for key in levels if key not in SCENARIOS]:
        choices = quoted(list(SCENARIOS), most=20, joiner="or")
        raise InputError(f"There is no stress scenario {quoted(unknown)}. Choose {choices}.", field="stress")
    found, lowered, by_key = [], [], {each["key"]: each for each in advised}
    for key, (_, kind) in SCENARIOS.items():
        was, dial = by_key.get(key, {"level": None, "reasons": []}), DIALS[kind]
        level = levels.get(key, was["level"])
        if level is not None and not 0 < level <= dial.most:
            raise InputError(
                f"The level for {dial.label.lower()} must be above 0 and at most {dial.most:g}. "
                "Write 10% as 0.1.",
                field=f"stress_{key}",
            )
        if level is not None:
            found.append(_scenario(key, level, was["reasons"]))
        if was["level"] and (level or 0) < was["level"]:
            now = f"must hold only up to {dial.amount(level)}" if level else "need not hold"
            lowered.append(f"{was['label']} {now}, in place of the suggested {was['amount']}.")
    return found, lowered
