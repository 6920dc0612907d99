"""The recommended plan, and the plan that results when a team adopts it with changes."""

from collections.abc import Mapping
from typing import TypedDict

from fairbridge.core import accuracy, wording
from fairbridge.core import stress as scenarios
from fairbridge.core.classification import then, warnings
from fairbridge.core.evaluation import Evaluation
from fairbridge.core.results import (
    Attribute,
    ClashingLimits,
    OtherMetric,
    PlanContent,
    PlannedMetric,
    PlannedMitigation,
    Task,
)
from fairbridge.core.rulebook import Rulebook
from fairbridge.core.schema import Metric, Section, limit_fault
from fairbridge.core.wording import shown
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop as N_
from fbd_engine.core.metrics import METRICS, OTHER_NAMES, metrics_for
from fbd_engine.core.text import quoted

#: The question that says which grounds the team has data on.
GROUNDS_WITH_DATA = "grounds_with_data"
NEVER_PRIMARY = "refusal_difference"
#: Among a plan's limits, the one on the direct and unjustified parts. A split judges it, and no audit.
UNJUSTIFIED = "unjustified_gap"
CHECKS = {
    "agreement": N_("Agreement between raters"),
    "rater_bias": N_("Bias among raters"),
    "model_judge": N_("The labelling model against people"),
    "curation_log": N_("A log of how the data was prepared"),
}


def recommend(evaluation: Evaluation) -> PlanContent:
    book = evaluation.book
    proposed = evaluation.rules("primary")
    primary = [rule for rule in proposed if then(rule).takes_lead] or proposed
    displaced = [rule for rule in proposed if rule not in primary]
    metrics = {}
    for rule in [*primary, *displaced, *evaluation.rules("supporting")]:
        key = str(then(rule).primary or then(rule).supporting)
        if key not in metrics:
            metrics[key] = _metric(evaluation, key, "primary" if rule in primary else "supporting")
        metrics[key]["reasons"].append(evaluation.why(rule))
    for rule in evaluation.rules("limit"):
        key = str(then(rule).limit)
        metrics.setdefault(key, _metric(evaluation, key, "supporting"))["reasons"].append(
            evaluation.why(rule)
        )
    plan: PlanContent = {
        "complete": bool(primary) and not evaluation.needed_in(Section.PLAN),
        "attributes": _attributes(evaluation),
        "metrics": list(metrics.values()),
        "not_chosen": _not_chosen(book, metrics),
        "mitigations": _mitigations(evaluation),
        "stress": scenarios.recommend(evaluation),
        "checks": _checks(evaluation),
        "tasks": [
            {"key": rule.key, "title": str(then(rule).task), "why": evaluation.why(rule)}
            for rule in evaluation.rules("task")
        ],
        "warnings": warnings(evaluation, "plan"),
        "clashes": _clashes(book, metrics),
        "overrides": [],
    }
    if threshold := accuracy.threshold(evaluation):
        plan["accuracy"] = threshold
    return plan


def _checks(evaluation: Evaluation) -> list[Task]:
    rules = {str(then(rule).check): rule for rule in evaluation.rules("check")}
    return [{"key": key, "title": CHECKS[key], "why": evaluation.why(rule)} for key, rule in rules.items()]


def choices(book: Rulebook, chosen: Mapping[str, PlannedMetric]) -> dict[str, Metric]:
    """The metrics for the same kind of output as the first of ``chosen``."""
    output = book.metrics[next(iter(chosen))].output if chosen else "decision"
    return {key: each for key, each in book.metrics.items() if key in metrics_for(output)}


def _attributes(evaluation: Evaluation) -> list[Attribute]:
    with_data = evaluation.counted.get(GROUNDS_WITH_DATA)
    rules = evaluation.rules("ground")
    attributes: list[Attribute] = []
    for key, ground in evaluation.book.grounds.items():
        reasons = [evaluation.why(rule) for rule in rules if then(rule).ground == key]
        if reasons or key in (with_data or []):
            attributes.append(
                {
                    "key": key,
                    "label": ground.label,
                    "special_category": ground.special_category,
                    "has_data": None if with_data is None else key in with_data,
                    "reasons": reasons,
                }
            )
    return attributes


def _metric(evaluation: Evaluation, key: str, role: str) -> PlannedMetric:
    metric = evaluation.book.metrics[key]
    required = [then(rule).value or 0 for rule in evaluation.rules("limit") if then(rule).limit == key]
    suggested = (max if METRICS[key].is_ratio else min)(required) if required else metric.limit
    return {
        "key": key,
        "label": metric.label,
        "means": metric.means,
        "family": metric.family,
        "output": metric.output,
        "role": role,
        "at_least": METRICS[key].is_ratio,
        "limit": suggested if role == "primary" or required else None,
        "suggested_limit": suggested,
        "limit_note": N_("Set by your organisation's rule pack.")
        if suggested != metric.limit
        else metric.limit_note,
        "reasons": [],
    }


def _not_chosen(book: Rulebook, chosen: Mapping[str, PlannedMetric]) -> list[OtherMetric]:
    return [
        {"key": key, "label": metric.label, "says": metric.suits}
        for key, metric in choices(book, chosen).items()
        if key not in chosen
    ]


def _mitigations(evaluation: Evaluation) -> list[PlannedMitigation]:
    mitigations: dict[str, PlannedMitigation] = {}
    for rule in evaluation.rules("mitigation"):
        method, stance = evaluation.book.mitigations[str(then(rule).mitigation)], str(then(rule).stance)
        if method.uses_attribute and stance != "block":
            # No pack can let a protected ground into live decisions without a lawyer's word.
            stance = "sign_off"
        planned = PlannedMitigation(
            key=method.key,
            label=method.label,
            uses_attribute=method.uses_attribute,
            stance=stance,
            reasons=[],
        )
        mitigations.setdefault(method.key, planned)["reasons"].append(evaluation.why(rule))
    return list(mitigations.values())


def _clashes(book: Rulebook, metrics: Mapping[str, PlannedMetric]) -> list[ClashingLimits]:
    judged = {key for key, metric in metrics.items() if metric["limit"] is not None}
    return [
        {"metrics": list(clash.metrics), "says": clash.says, "source": clash.source}
        for clash in book.clashes
        if judged.issuperset(clash.metrics)
    ]


def adopt(
    evaluation: Evaluation,
    *,
    primary: str | None,
    limits: Mapping[str, float | None],
    stress: Mapping[str, float | None] | None = None,
) -> PlanContent:
    """The recommendation with the team's choices. ``overrides`` lists those that need a reason.

    ``limits`` changes only the metrics that it names, and None takes a metric's limit away.
    ``stress`` does the same for the levels of stress scenarios.
    """
    book, plan = evaluation.book, recommend(evaluation)
    metrics = {metric["key"]: metric for metric in plan["metrics"]}
    advised = next((key for key, metric in metrics.items() if metric["role"] == "primary"), None)
    if advised is None:
        raise InputError(_("There is no recommended plan to adopt yet. Answer the plan's questions first."))
    primary = primary or advised
    if (unjustified := limits.get(UNJUSTIFIED)) is not None:
        plan["unjustified_gap"] = _unjustified_limit(unjustified, metrics[advised]["output"])
    limits = {key: limit for key, limit in limits.items() if key != UNJUSTIFIED}
    for key in [primary, *limits]:
        if key in METRICS and key not in OTHER_NAMES and key not in book.metrics:
            raise InputError(
                _(
                    "This cycle's rules are older than the metric “{key}”. Adopt the newer ones on "
                    "the Rules page."
                ).format(key=key),
                field="limits",
            )
        if key not in (known := choices(book, metrics)):
            offered = quoted(list(known), most=30, joiner="or")
            raise InputError(
                _("There is no metric “{key}” for this system. Choose {choices}.").format(
                    key=key, choices=offered
                ),
                field="limits",
            )
    if primary != NEVER_PRIMARY and book.metrics[primary].output != book.metrics[advised].output:
        raise InputError(
            _(
                "{metric} cannot be the primary metric for this system. Give it a limit beside {other}."
            ).format(metric=METRICS[primary].label, other=shown(book.metrics[advised].label)),
            field="primary",
        )
    if primary == NEVER_PRIMARY:
        raise InputError(
            _(
                "{metric} says nothing about the answers that were given, so it cannot be the "
                "primary metric. Give it a limit beside another."
            ).format(metric=METRICS[primary].label),
            field="primary",
        )
    overrides = []
    if primary != advised:
        overrides.append(
            wording.OTHER_PRIMARY.format(
                metric=book.metrics[primary].label, advised_metric=book.metrics[advised].label
            )
        )
        # A limit that an organisation's pack sets outlives the metric's turn as primary.
        metrics[advised] = _metric(evaluation, advised, "supporting") | {
            "reasons": metrics[advised]["reasons"]
        }
        metrics[primary] = _metric(evaluation, primary, "primary") | {
            "reasons": metrics[primary]["reasons"] if primary in metrics else []
        }
    for key, limit in limits.items():
        if limit is None and key not in metrics:
            continue
        metric = metrics.setdefault(key, _metric(evaluation, key, "supporting"))
        overrides += _set_limit(metric, limit)
    for key, metric in metrics.items():
        if key == primary != advised or (key != advised and limits.get(key) is not None):
            _require_usable(evaluation, metric, field="primary" if key == primary else f"limit_{key}")
    if metrics[primary]["limit"] is None:
        _set_limit(metrics[primary], None)
    plan["mitigations"] = [each for each in plan["mitigations"] if can_aim_at(each["key"], primary)]
    plan["stress"], lowered = scenarios.adopt(plan["stress"], stress or {}, metrics[primary]["output"])
    plan["metrics"] = sorted(metrics.values(), key=lambda metric: metric["role"] != "primary")
    return plan | {
        "not_chosen": _not_chosen(book, metrics),
        "clashes": _clashes(book, metrics),
        "overrides": overrides + lowered,
    }


def _unjustified_limit(limit: float, output: str) -> float:
    field = f"limit_{UNJUSTIFIED}"
    if output != "decision":
        raise InputError(
            _("Only a gap in decisions can be split into parts. Leave that limit empty."), field=field
        )
    if limit_fault("demographic_parity", limit):
        raise InputError(
            _(
                "The limit for the direct and unjustified parts must lie between 0 and 1. "
                "Write 10 points as 0.1."
            ),
            field=field,
        )
    return limit


class Choices(TypedDict):
    """Where a team departs from the recommendation, as `adopt` takes it."""

    primary: str | None
    limits: dict[str, float | None]
    stress: dict[str, float | None]


def choices_made(adopted: PlanContent, advised_then: PlanContent, advised_now: PlanContent) -> Choices:
    """What the team set for itself, as far as it suits the kind of output that is now planned for."""

    def limits(plan: PlanContent) -> dict[str, float | None]:
        own = {metric["key"]: metric["limit"] for metric in plan["metrics"]}
        return own | {UNJUSTIFIED: plan["unjustified_gap"]} if "unjustified_gap" in plan else own

    def levels(plan: PlanContent) -> dict[str, float | None]:
        return {scenario["key"]: scenario["level"] for scenario in plan["stress"]}

    def changed(own: dict[str, float | None], advised: dict[str, float | None]) -> dict[str, float | None]:
        return {key: own.get(key) for key in own | advised if own.get(key) != advised.get(key)}

    old, new = adopted["metrics"][0], advised_now["metrics"][0]
    if old["output"] != new["output"]:
        return Choices(primary=None, limits={}, stress={})
    primary = None if old["key"] == next(iter(limits(advised_then)), None) else old["key"]
    own = changed(limits(adopted), limits(advised_then))
    if primary:
        own[primary] = old["limit"]
    elif new["key"] in own and own[new["key"]] is None:
        # A primary metric cannot go without a limit.
        del own[new["key"]]
    return Choices(primary=primary, limits=own, stress=changed(levels(adopted), levels(advised_then)))


def can_aim_at(method: str, metric: str) -> bool:
    """Some mitigations are steered by the primary metric, and not every metric can steer them."""
    if method not in ("constrained", "shared_cutoff", "group_cutoffs", "inferred_group"):
        return True
    on_scores = ("calibration", "balance_positive", "balance_negative")
    not_linear = ("equal_selection", "predictive_parity", "for_parity", "conditional_use_accuracy")
    return metric not in (on_scores + not_linear if method == "constrained" else on_scores)


def _require_usable(evaluation: Evaluation, metric: PlannedMetric, *, field: str) -> None:
    """No reason can make up for a metric that cannot be computed, or for a quota with no legal basis."""
    answers, declared = evaluation.counted, METRICS[metric["key"]]
    if metric["family"] == "preserving" and answers.get("label_source") == "none":
        problem = _("{metric} needs outcomes to compare decisions with.")
    elif declared.needs_every_outcome and answers.get("label_source") == "selective":
        problem = _(
            "{metric} needs outcomes for people given either decision, "
            "and you said that you have them for one only."
        )
    elif declared.needs_factors and answers.get("has_factors") is False:
        problem = _("{metric} needs a legitimate factor.")
    elif metric["key"] == "equal_selection" and not answers.get("has_positive_action_basis"):
        problem = _("{metric} needs a policy of equal numbers with a basis in positive-action law.")
    else:
        return
    fix = _("Change that answer, or choose another metric.")
    raise InputError(f"{problem.format(metric=shown(metric['label']))} {fix}", field=field)


def _set_limit(metric: PlannedMetric, limit: float | None) -> list[str]:
    label, advised, field = metric["label"], metric["limit"], f"limit_{metric['key']}"
    if limit is None and metric["role"] == "primary":
        raise InputError(
            _("{metric} is the primary metric, so it needs a limit.").format(metric=shown(label)), field=field
        )
    if limit is not None and (fault := limit_fault(metric["key"], limit)):
        raise InputError(fault.format(metric=shown(label)), field=field)
    metric["limit"] = limit
    if advised is None and limit is not None and METRICS[metric["key"]].comparison == "multiple":
        # Any such limit answers the doubt about a rare harm, so a token one must be explained.
        advised = metric["suggested_limit"]
    if advised is None:
        return []
    if limit is None:
        return [wording.NO_LIMIT.format(metric=label, advised=advised)]
    looser = limit < advised if metric["at_least"] else limit > advised
    return [wording.LOOSER.format(metric=label, limit=limit, advised=advised)] if looser else []
