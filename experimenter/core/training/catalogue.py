"""The learners and mitigations, and what each declares of itself. Importing this loads none of them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from experimenter.core.training.goals import is_linear, is_steerable
from experimenter.core.training.libraries import MOMENTS
from experimenter.core.training.results import Stage
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext
from fbd_engine.core.language import gettext_noop as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS, metrics_for
from fbd_engine.core.text import quoted

LEARNERS = {
    "logistic": _("Logistic regression"),
    "linear": _("Linear regression"),
    "boosting": _("Gradient boosting"),
    "forest": _("Random forest"),
}
#: The user's own model, in the two forms that it can take.
OWN_MODELS = {"scores": _("The table's scores"), "pipeline": _("Uploaded pipeline")}
#: "results" only names "scores", where those are numbers or places.
LEARNER_NAMES = LEARNERS | OWN_MODELS | {"results": _("The table's results")}
UNMITIGATED = "none"
_LEARNERS_FOR = {
    "decision": ("logistic", "boosting", "forest"),
    "number": ("linear", "boosting", "forest"),
    "ranking": (),
}

STAGES = {"before": _("Before training"), "during": _("In training"), "after": _("After training")}
_SELECTION = frozenset({"demographic_parity", "impact_ratio", "adverse_ratio"})
_DECISIONS = frozenset(name for name, metric in metrics_for("decision").items() if is_steerable(metric))
_ERRORS = frozenset(name for name in _DECISIONS if set(METRICS[name].rates) <= {"fnr", "fpr"})
_LINEAR = frozenset(name for name in _DECISIONS if is_linear(METRICS[name]))
_REDUCIBLE = frozenset(
    name for name in _LINEAR if METRICS[name].rates in MOMENTS and not METRICS[name].within
)
_BALANCE = frozenset({"balance_positive", "balance_negative"})


@dataclass(frozen=True)
class Method:
    #: Also the name of its function, in the module named after its stage or in one of its own.
    key: str
    name: Message
    #: The metrics whose gaps it narrows.
    goals: frozenset[str]
    stage: Stage
    #: The mitigation in a plan that covers it.
    family: str
    #: Whether a limit steers it. If so it cannot run without one among its goals.
    steered: bool = False
    #: None is any number. Groups are the combinations of all sensitive columns.
    most_groups: int | None = None
    needs_attribute: bool = False
    #: Whether it estimates a person's group from the inputs, and decides by that estimate.
    infers_group: bool = False
    #: Whether it decides by lot.
    randomised: bool = False
    #: Slow methods, and those whose aim is rarely a plan's, run only when asked for.
    by_default: bool = True
    #: Whether all that it asks of a learner is a fit to weighted rows, which an uploaded pipeline can do.
    any_learner: bool = False
    #: The methods that also change what is learned, but are tuned on the validation rows alone.
    steadier_than: tuple[str, ...] = ()
    #: A simpler method that sometimes does better, and so is always compared beside it.
    rival: str | None = None

    @property
    def label(self) -> str:
        return str(self.name)


_before = partial(Method, goals=_SELECTION, stage="before")
_during = partial(Method, stage="during", family="constrained", steered=True)
_slow = partial(_during, by_default=False)
_after = partial(Method, stage="after", any_learner=True)
_by_group = partial(_after, family="group_cutoffs", needs_attribute=True)
_reweighs = partial(_before, family="reweighing", any_learner=True)
_decorrelates = partial(_before, family="correlation_removal", needs_attribute=True)

#: In the order in which a chain applies them.
METHODS = {
    method.key: method
    for method in (
        _before("drop_proxies", message("training.drop_proxies"), family="drop_proxies"),
        _before(
            "remove_harmful_rows",
            message("training.remove_harmful_rows"),
            goals=_DECISIONS,
            family="reweighing",
            steered=True,
            rival="shared_cutoff",
        ),
        _reweighs("reweighing", message("training.reweighing")),
        _reweighs("resampling", message("training.resampling")),
        _decorrelates("residualise_proxies", message("training.residualise_proxies")),
        _decorrelates("correlation_removal", message("training.correlation_removal")),
        _before(
            "fair_representations",
            message("training.fair_representations"),
            family="constrained",
            by_default=False,
        ),
        _during("constrained", message("training.constrained"), _LINEAR, any_learner=True),
        _during(
            "constrained_refined",
            message("training.constrained_refined"),
            _LINEAR,
            any_learner=True,
            steadier_than=("constrained", "remove_harmful_rows"),
        ),
        _slow(
            "exponentiated_gradient", message("training.exponentiated_gradient"), _REDUCIBLE, randomised=True
        ),
        _slow("grid_search", message("training.grid_search"), _REDUCIBLE, most_groups=2),
        _slow("fairness_penalty", message("training.fairness_penalty"), _SELECTION | _ERRORS),
        _slow("adversarial_debiasing", message("training.adversarial_debiasing"), _SELECTION | _ERRORS),
        _after(
            "shared_cutoff",
            message("training.shared_cutoff"),
            _DECISIONS,
            family="shared_cutoff",
            steered=True,
        ),
        _after(
            "score_correction",
            message("training.score_correction"),
            _DECISIONS,
            family="inferred_group",
            steered=True,
            infers_group=True,
        ),
        _by_group("group_cutoffs", message("training.group_cutoffs"), _DECISIONS, steered=True),
        _by_group("equalized_odds", message("training.equalized_odds"), _ERRORS, randomised=True),
        _by_group(
            "calibrated_equalized_odds",
            message("training.calibrated_equalized_odds"),
            _BALANCE,
            most_groups=2,
            randomised=True,
        ),
        _by_group(
            "reject_option", message("training.reject_option"), _DECISIONS, steered=True, most_groups=2
        ),
    )
}

_LEVELS = frozenset({"actual_ratio", "standardised_difference", "mean_difference", "mean_ratio"})
_adjusts = partial(_after, goals=_LEVELS, steered=True)
NUMBER_METHODS = {
    method.key: method
    for method in (
        replace(METHODS["drop_proxies"], goals=_LEVELS),
        _before(
            "equal_weights",
            message("training.equal_weights"),
            goals=frozenset({"actual_ratio", "error_ratio"}),
            family="equal_weights",
        ),
        _after(
            "recalibration",
            message("training.recalibration"),
            frozenset({"actual_ratio", "error_ratio"}),
            family="recalibration",
        ),
        _adjusts(
            "inferred_adjustment",
            message("training.inferred_adjustment"),
            family="inferred_group",
            infers_group=True,
        ),
        _adjusts(
            "group_adjustment",
            message("training.group_adjustment"),
            family="group_adjustment",
            needs_attribute=True,
        ),
    )
}
_reorders = partial(_after, steered=True)
RANKING_METHODS = {
    method.key: method
    for method in (
        _reorders(
            "shortlist_length",
            message("training.shortlist_length"),
            frozenset({"top_k_ratio", "top_k_difference"}),
            family="shortlist_length",
        ),
        _reorders(
            "reranking",
            message("training.reranking"),
            frozenset(metrics_for("ranking")),
            family="reranking",
            needs_attribute=True,
        ),
    )
}
_METHODS_FOR = {"decision": METHODS, "number": NUMBER_METHODS, "ranking": RANKING_METHODS}
EVERY_METHOD = METHODS | {
    key: each for key, each in (NUMBER_METHODS | RANKING_METHODS).items() if key not in METHODS
}


def learners_for(output: str) -> dict[str, str]:
    return {key: LEARNERS[key] for key in _LEARNERS_FOR.get(output, ())}


def methods_for(output: str) -> dict[str, Method]:
    return _METHODS_FOR.get(output, {})


def chain(name: str | None, output: str | None = None) -> list[Method]:
    """``reweighing+shared_cutoff`` names two methods, applied in turn. ``output`` is what they must suit."""
    known = methods_for(output) if output else EVERY_METHOD
    keys = [key.strip().replace("-", "_") for key in (name or UNMITIGATED).split("+")]
    if keys == [UNMITIGATED]:
        return []
    if unknown := [key for key in keys if key not in known]:
        choices = quoted(list(known), most=len(known), joiner="or")
        sentence = _("There is no method {names}. Choose {choices}.")
        if set(unknown) <= EVERY_METHOD.keys():
            sentence = {
                "decision": _("There is no method {names} for a decision. Choose {choices}."),
                "number": _("There is no method {names} for a number. Choose {choices}."),
                "ranking": _("There is no method {names} for a ranking. Choose {choices}."),
            }.get(output or "", sentence)
        raise InputError(gettext(sentence).format(names=quoted(unknown), choices=choices), field="method")
    methods = [method for key, method in known.items() if key in keys]
    for kind in ([method for method in methods if method.stage == stage] for stage in ("during", "after")):
        if len(kind) > 1:
            raise InputError(
                gettext("{names} work at the same stage, so a chain can have only one.").format(
                    names=quoted([method.key for method in kind])
                ),
                field="method",
            )
    if {"reweighing", "resampling"} <= set(keys):
        raise InputError(
            gettext("Reweighing and resampling do the same job, so a chain can have only one."),
            field="method",
        )
    return methods


def key_of(methods: list[Method]) -> str:
    return "+".join(method.key for method in methods) or UNMITIGATED


def label_of(methods: list[Method]) -> Message:
    if not methods:
        return message("training.no_mitigation")
    *earlier, last = methods
    return message("training.chain", first=label_of(earlier), then=last.name) if earlier else last.name


def with_rivals(names: Sequence[str], output: str, barred: Collection[str] = ()) -> list[str]:
    """The candidates' keys, and then any rivals of theirs whose family is not ``barred``."""
    chains = [chain(name, output) for name in names]
    rivals = [METHODS[method.rival] for methods in chains for method in methods if method.rival]
    chains += [[rival] for rival in rivals if rival.family not in barred]
    return list(dict.fromkeys(map(key_of, chains)))


def usual_methods(
    limits: Mapping[str, float | None], families: Collection[str] | None = None, output: str = "decision"
) -> list[str]:
    """The quick methods, of a plan's ``families`` if there is a plan.

    One that only redraws decisions is pointless unless it can pursue a limit.
    """
    judged = {name for name, limit in limits.items() if limit is not None}
    return [
        key
        for key, method in methods_for(output).items()
        if method.by_default
        and (families is None or method.family in families)
        and (method.stage != "after" or method.steered or method.goals & judged)
    ]
