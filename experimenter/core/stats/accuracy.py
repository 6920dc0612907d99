"""Holds one of an audit's overall rates against a threshold that was set beforehand."""

from dataclasses import dataclass
from typing import Literal

from experimenter.core.stats.blanks import OPEN_CASES
from experimenter.core.stats.judging import Gap, Interval, judge
from experimenter.core.stats.results import AuditResult, Estimate
from fbd_engine.core.verdicts import Verdict

#: The kinds of doubt about an audit's rows that bear on its accuracy as much as on its gaps.
_ABOUT_ROWS = (
    *("repeats", "shared_id", "copied_rows", "unsettled_outcomes", "retested", "held_out"),
    *("weights", "weights_as_counts"),
)
#: With this many decisions and no wrong one, the outcomes were probably copied from the decisions.
_NEVER_WRONG = 100


@dataclass(frozen=True)
class Accuracy:
    verdict: Verdict
    estimate: Estimate | None = None
    #: Why an interval that meets the threshold earns no pass.
    doubt: Literal["blind", "blanks", "never_wrong", "rows"] | None = None
    #: What a system that ignores its inputs would score or, with blanks, the least that the rate could be.
    figure: float = 0


def against(interval: Interval, threshold: float, *, at_least: bool = True) -> Verdict:
    verdict = judge(Gap(interval, interval, at_least=at_least), threshold).verdict
    assert verdict is not None
    return verdict


def judge_accuracy(audit: AuditResult, rate: str, threshold: float) -> Accuracy:
    """``threshold`` is the lowest share that is accepted."""
    estimate = audit.overall.get(rate)
    if audit.labels_only or not isinstance(estimate, Estimate):
        return Accuracy(Verdict.NOT_COMPUTABLE)
    verdict = against(Interval(estimate.value, estimate.low, estimate.high), threshold)
    if verdict != Verdict.PASS:
        return Accuracy(verdict, estimate)
    if (blind := _blind_score(audit, rate)) is not None and blind >= threshold:
        return Accuracy(Verdict.INCONCLUSIVE, estimate, "blind", blind)
    known = estimate.n or 0
    if (least := estimate.low * known / (known + _blanks(audit, rate))) < threshold:
        return Accuracy(Verdict.INCONCLUSIVE, estimate, "blanks", least)
    if estimate.value == 1 and known >= _NEVER_WRONG:
        return Accuracy(Verdict.INCONCLUSIVE, estimate, "never_wrong")
    if any(doubt.key in _ABOUT_ROWS for doubt in audit.doubts or []):
        return Accuracy(Verdict.INCONCLUSIVE, estimate, "rows")
    return Accuracy(Verdict.PASS, estimate)


def judge_error(audit: AuditResult, rate: str, threshold: float) -> Accuracy:
    """``threshold`` is the largest error that is accepted."""
    estimate = audit.overall.get(rate)
    if not isinstance(estimate, Estimate):
        return Accuracy(Verdict.NOT_COMPUTABLE)
    verdict = against(Interval(estimate.value, estimate.low, estimate.high), threshold, at_least=False)
    if verdict != Verdict.PASS:
        return Accuracy(verdict, estimate)
    if (blind := audit.overall[f"blind_{rate}"].value or 0) <= threshold:
        return Accuracy(Verdict.INCONCLUSIVE, estimate, "blind", blind)
    known = audit.rows.with_outcome / (audit.rows.used + audit.rows.excluded.get("no value", 0))
    power = 2 if rate == "root_mean_squared_error" else 1
    if (most := estimate.high * (known + (1 - known) * OPEN_CASES**power) ** (1 / power)) > threshold:
        return Accuracy(Verdict.INCONCLUSIVE, estimate, "blanks", most)
    if estimate.value == 0:
        return Accuracy(Verdict.INCONCLUSIVE, estimate, "never_wrong")
    if any(doubt.key in (*_ABOUT_ROWS, "heavy_tail") for doubt in audit.doubts or []):
        return Accuracy(Verdict.INCONCLUSIVE, estimate, "rows")
    return Accuracy(Verdict.PASS, estimate)


def _blind_score(audit: AuditResult, rate: str) -> float | None:
    """The score of one decision for everybody or, for the rates among outcomes, of drawing lots."""
    share = audit.overall["selection_rate" if rate in ("tpr", "tnr") else "base_rate"].value
    if share is None:
        return None
    if rate == "accuracy":
        return max(share, 1 - share)
    return share if rate in ("tpr", "ppv") else 1 - share


def _blanks(audit: AuditResult, rate: str) -> float:
    """The most cases that could belong in the rate, but lack an outcome or a decision."""

    def counted(name: str) -> int:
        figure = audit.overall[name]
        return (figure.n or 0) if isinstance(figure, Estimate) else 0

    decided, selected = counted("selection_rate"), audit.overall["selection_rate"].value or 0
    if audit.rows.outcomes_known is not None:
        # The sample's weights stand for the rest, which are therefore no blanks.
        return counted(rate) * (1 / audit.rows.outcomes_known - 1)
    if rate in ("ppv", "npv"):
        return round(decided * (selected if rate == "ppv" else 1 - selected)) - counted(rate)
    people_per_row = decided / audit.rows.used
    return decided - counted("accuracy") + people_per_row * audit.rows.excluded.get("no decision", 0)
