"""The one rule that turns an interval and a limit into a verdict."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from experimenter.core.stats.results import Check, Clearest, Doubt, Estimators
from fbd_engine.core.messages import Message, message
from fbd_engine.core.verdicts import Verdict


@dataclass(frozen=True)
class Interval:
    """The widest gap among some groups, as it is reported.

    Failing needs one pair beyond the limit, so the bound that can fail allows for every pair that had the
    chance. Passing needs all pairs within it, which chance does not make easier.
    """

    value: float
    low: float
    high: float
    between: list[str] | None = None
    clearest: Clearest | None = None
    estimators: Estimators | None = None


@dataclass(frozen=True)
class Gap:
    #: Among all groups. A small group can fail a limit.
    everyone: Interval
    #: Among the groups that are large enough to judge, if there are two. Only these can earn a pass.
    judged: Interval | None
    #: Whether the limit is a floor, as for a ratio.
    at_least: bool = False
    not_judged: Sequence[str] = ()
    #: Why ``judged`` does not cover all that a pass would speak for.
    blind_spots: Sequence[Message] = ()
    #: Why the rows cannot support a pass, even if ``judged`` lies within the limit.
    doubts: Sequence[Doubt] = ()
    #: The rows behind it, where more of them would narrow the interval by the square root.
    rows: int | None = None
    #: The same gap, where the few rows whose group is unknown count as too few to judge.
    without_unknown: "Gap | None" = None


@dataclass(frozen=True)
class Finding:
    #: None if there is no limit.
    verdict: Verdict | None
    reason: Message | None = None
    #: Where the judged interval lies, if it came to that.
    position: Literal["within", "across"] | None = None


def is_within(figure: float, limit: float, at_least: bool) -> bool:
    return figure >= limit if at_least else figure <= limit


def judge(gap: Gap | Message, limit: float | None) -> Finding:
    """In place of a gap, a message says why none can be computed."""
    if isinstance(gap, Message):
        return Finding(None if limit is None else Verdict.NOT_COMPUTABLE, gap)
    if limit is None:
        return Finding(None)
    if not is_within(gap.everyone.high if gap.at_least else gap.everyone.low, limit, gap.at_least):
        return Finding(Verdict.FAIL)
    if gap.blind_spots:
        return Finding(Verdict.INCONCLUSIVE, gap.blind_spots[0])
    if gap.judged is None:
        return Finding(Verdict.INCONCLUSIVE, message("audit.too_few_large_groups"))
    if not is_within(gap.judged.low if gap.at_least else gap.judged.high, limit, gap.at_least):
        return Finding(Verdict.INCONCLUSIVE, message("audit.spans_limit"), "across")
    if gap.doubts:
        return Finding(Verdict.INCONCLUSIVE, message("audit.in_doubt"), "within")
    return Finding(Verdict.PASS, position="within")


def check_of(metric: str, gap: Gap | Message, limit: float | None) -> Check:
    """The verdict on a gap, with the figures that it rests on."""
    finding = judge(gap, limit)
    check = Check(
        metric=metric,
        value=None,
        low=None,
        high=None,
        limit=limit,
        verdict=finding.verdict,
        reason=finding.reason,
    )
    if isinstance(gap, Message):
        return check

    shown, details = gap.everyone, dict[str, object]()
    # A group of one can set the largest gap, which the reader must be told.
    is_set_by_small = gap.judged is None or gap.judged.value != gap.everyone.value
    if gap.judged and finding.position == "within":
        # A pass speaks only for the groups that it judged, so it carries their figures first.
        shown = gap.judged
        if is_set_by_small:
            details["with_small_groups"] = _finite(gap.everyone.value)
    elif is_set_by_small:
        details["without_small_groups"] = _finite(gap.judged.value) if gap.judged else None
    if limit is not None:
        details["not_judged"] = list(gap.not_judged)
        if finding.verdict != Verdict.FAIL:
            details["doubts"] = list(gap.doubts)
        # More rows of the same kind would settle no doubt.
        if gap.judged and gap.rows and finding.position == "across" and not gap.doubts:
            details["more_rows"] = _rows_to_settle(gap.judged, limit, gap.rows)
    if not math.isfinite(shown.value) and finding.reason is None:
        details["reason"] = message("audit.lowest_is_zero")
    figures = {"value": _finite(shown.value), "high": _finite(shown.high)}
    return check.model_copy(update=vars(shown) | figures | details)


def _finite(figure: float) -> float | None:
    return figure if math.isfinite(figure) else None


def _rows_to_settle(interval: Interval, limit: float, rows: int) -> int | None:
    """How many more would bring the interval to one side of the limit, at the same gap."""
    distance = abs(interval.value - limit)
    if distance <= 1e-4 or not math.isfinite(interval.high):
        return None
    margin = interval.high - interval.value if interval.value < limit else interval.value - interval.low
    more = rows * (round(max((margin / distance) ** 2, 1.1), 1) - 1)
    # Up, to two significant digits: it is only an estimate.
    step = 10 ** max(len(str(int(more))) - 2, 0)
    return math.ceil(more / step) * step
