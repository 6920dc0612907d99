"""Which of the fitted candidates may be recommended, and which of those is."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from experimenter.core.stats.results import Doubt
from experimenter.core.training import catalogue
from experimenter.core.training.goals import nearly_constant
from experimenter.core.training.results import FittedCandidate
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.text import quoted
from fbd_engine.core.verdicts import Verdict

#: What keeps a candidate from being recommended, unless the user allows it.
OBJECTIONS = {
    "attribute": message("training.needs_group"),
    "inferred-group": message("training.infers_group"),
    "randomised": message("training.decides_by_lot"),
    "levelling-down": message("training.levels_down"),
    "constant": message("training.nearly_constant"),
    "not-insurance": message("training.sets_by_sex"),
}


@dataclass(frozen=True)
class Policy:
    allow: Collection[str] = ()
    #: The plan's mitigations, or None where there is no plan.
    families: Collection[str] | None = None
    #: Those of them that may use or infer the attribute, since a lawyer has signed them off.
    signed_off: Collection[str] = ()
    #: Whether the groups of a number include sex, where no plan says if that number is an insurance price.
    may_price_by_sex: bool = False

    def __post_init__(self) -> None:
        if unknown := [name for name in self.allow if name not in OBJECTIONS]:
            raise InputError(
                _("{names} cannot be allowed. Choose {choices}.").format(
                    names=quoted(unknown), choices=quoted(list(OBJECTIONS), joiner="or")
                )
            )

    def objections(
        self, candidate: FittedCandidate, baseline: FittedCandidate, base_rate: float
    ) -> list[Message]:
        methods = catalogue.chain(candidate.method)
        is_signed_off = not baseline.needs_sensitive_attribute and all(
            method.family in self.signed_off for method in methods if method.needs_attribute
        )
        holds = {
            "attribute": candidate.needs_sensitive_attribute and not is_signed_off,
            "inferred-group": any(
                method.infers_group and method.family not in self.signed_off for method in methods
            ),
            "randomised": candidate.randomised,
            "levelling-down": candidate.levelling == "down",
            "constant": _is_constant(candidate, baseline, base_rate),
            "not-insurance": self.may_price_by_sex
            and (candidate.needs_sensitive_attribute or any(method.infers_group for method in methods)),
        }
        objections = [OBJECTIONS[name] for name in OBJECTIONS if holds[name] and name not in self.allow]
        if self.families is not None and any(method.family not in self.families for method in methods):
            objections.append(message("training.not_planned"))
        return objections


def _is_constant(candidate: FittedCandidate, baseline: FittedCandidate, base_rate: float) -> bool:
    """Any gap can be closed by deciding nothing, and a search will stop just short of a fixed share."""
    if not (
        candidate.selection_rate and candidate.accuracy and baseline.selection_rate and baseline.accuracy
    ):
        return False
    selected, accuracy = candidate.selection_rate.value, candidate.accuracy.value
    guess = max(base_rate, 1 - base_rate)
    lead, kept = baseline.accuracy.value - guess, accuracy - guess
    lopsided = 3 * selected < base_rate or 3 * (1 - selected) < 1 - base_rate
    limits = {metric: gap.limit for metric, gap in candidate.gaps.items()}
    by_lot = selected * base_rate + (1 - selected) * (1 - base_rate)
    return bool(
        nearly_constant(selected, base_rate, limits, baseline.selection_rate.value)
        or accuracy <= by_lot
        or (lead > 0 and kept <= (lead / 2 if lopsided else 0))
    )


def is_on_frontier(candidate: FittedCandidate, rivals: Sequence[FittedCandidate]) -> bool:
    """Whether no rival is at least as good on both accuracy and gap, and better on one."""
    accuracy, unfairness = candidate.merit, candidate.gap.unfairness
    return candidate.gap.is_defined and not any(
        rival.merit >= accuracy
        and rival.gap.unfairness <= unfairness
        and (rival.merit > accuracy or rival.gap.unfairness < unfairness)
        for rival in rivals
    )


def _held_back(fitted: Sequence[FittedCandidate]) -> list[FittedCandidate]:
    """Those that only a doubt keeps from being recommended."""
    return [each for each in fitted if each.doubts and each.seems_within_limits and not each.objections]


def leading_doubts(fitted: Sequence[FittedCandidate], recommended: str | None) -> list[Doubt]:
    """Those of the candidate that is recommended or comes closest, or else of the unmitigated model."""
    chosen = [candidate for candidate in fitted if candidate.method == recommended]
    return max(chosen or _held_back(fitted) or fitted[:1], key=lambda each: each.merit).doubts


def recommend(
    fitted: Sequence[FittedCandidate], *, tuned_on_them: bool = False
) -> tuple[str | None, Message]:
    """The method, and why. A pass comes first. Ties go to the earlier, simpler candidate.

    ``tuned_on_them`` is whether the methods were tuned on the validation rows.
    """
    within = [candidate for candidate in fitted if candidate.within_limits]
    if allowed := [candidate for candidate in within if not candidate.objections]:
        best = max(allowed, key=lambda candidate: (candidate.verdict == Verdict.PASS, candidate.merit))
        if best.changed:
            is_passed = best.verdict == Verdict.PASS
            return best.method, message(
                "training.mildest_that_passes" if is_passed else "training.mildest_but_open"
            )
        if best.verdict == Verdict.PASS:
            return best.method, message("training.best_that_passes")
        # Where the validation rows cannot settle a gap, tuning on them alone flatters it.
        methods = [catalogue.METHODS[each.method] for each in allowed if each.method in catalogue.METHODS]
        shaky = {key for method in methods for key in method.steadier_than}
        if tuned_on_them and best.method in shaky:
            others = [candidate for candidate in allowed if candidate.method not in shaky]
            passed_over = [candidate.label for candidate in allowed if candidate.method in shaky]
            steadier = max(others, key=lambda candidate: candidate.merit)
            return steadier.method, message("training.steadier_but_inconclusive", passed_over=passed_over)
        return best.method, message("training.best_but_inconclusive")
    if _held_back(fitted):
        return None, message("training.none_beyond_doubt")
    if within := within or [each for each in fitted if each.doubts and each.seems_within_limits]:
        objections = [
            message("training.objected_to", method=candidate.label, objection=objection)
            for candidate in within
            for objection in candidate.objections
        ]
        return None, message("training.none_allowed", objections=objections)
    undefined = [
        message("training.cannot_be_judged", metric=metric, reason=gap.reason)
        for metric, gap in fitted[0].gaps.items()
        if gap.limit is not None and all(not candidate.gaps[metric].is_defined for candidate in fitted)
    ]
    if undefined:
        return None, message("training.several", sentences=undefined)
    return None, message("training.none_within")
