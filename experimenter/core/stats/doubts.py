"""A doubt is a reason why the rows cannot support a pass. It says what would settle it.

Its key is public, so it is never renamed. The doubts here are those that every output shares.
"""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import numpy as np

from experimenter.core.observations.groups import MIN_GROUP, Observations
from experimenter.core.observations.repeats import Repeats
from experimenter.core.stats.blanks import ODDS_FACTOR, Possible, undermines
from experimenter.core.stats.judging import Interval, is_within
from experimenter.core.stats.results import Doubt
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.verdicts import Verdict

#: The kinds of blank, each of which is the key of its doubt.
BLANK_DECISIONS, BLANK_OUTCOMES, BLANK_VALUES = "blank_decisions", "blank_outcomes", "blank_values"
BLANK_ACTUALS = "blank_actuals"
UNKNOWN_GROUPS = "unknown_groups"
#: Not a kind of blank: with it, rows of unknown group are taken at their worst.
AT_WORST = "at_worst"
#: Fewer repeats than this share of the rows are not why a result is open.
MANY_REPEATS = 0.1
#: An id may be a placeholder if it is on this share of the rows, and on this many times those of the next.
_PLACEHOLDER_SHARE, _PLACEHOLDER_TIMES = 0.01, 10


@dataclass(frozen=True)
class Scrutiny:
    doubts: list[Doubt]
    #: What a pass would take for granted about blanks.
    assumes: Message | None = None


def figure(metric: str, value: float, limit: float | None = None) -> dict[str, object]:
    """A gap as a message's value. JSON has no infinity."""
    return {"metric": metric, "value": value if math.isfinite(value) else None, "limit": limit}


def about_blanks(
    metric: str,
    by: tuple[str, ...],
    judged: Interval,
    limit: float,
    blanks: Mapping[str, int],
    possible: Callable[[Collection[str]], Possible | None],
) -> Scrutiny:
    """``blanks`` counts the rows of each kind, and ``possible`` allows for the kinds that it is given."""
    kinds, declared = [kind for kind, count in blanks.items() if count], METRICS[metric]
    together = possible(kinds) if kinds else None
    if together is None:
        return Scrutiny([])
    worst = figure(metric, (possible([*kinds, AT_WORST]) or together).gravest, limit)
    if not undermines(together, judged, declared, limit):
        if UNKNOWN_GROUPS not in kinds:
            return Scrutiny([])
        count = blanks[UNKNOWN_GROUPS]
        return Scrutiny(
            [], message("audit.assumes", count=count, column=by[0], factor=ODDS_FACTOR, worst=worst)
        )

    low, high = sorted([together.mildest, together.gravest])
    if is_within(together.gravest, limit, declared.is_ratio):
        span = message(
            "audit.could_be_by_chance",
            columns=list(by),
            low=figure(metric, low, limit),
            high=figure(metric, high, limit),
            bound=figure(metric, together.bound, limit),
        )
    else:
        span = message(
            "audit.could_be",
            columns=list(by),
            low=figure(metric, low, limit),
            high=figure(metric, high, limit),
        )
    alone = [kind for kind in kinds if undermines(possible([kind]), judged, declared, limit)]
    terms = {"span": span, "column": by[0], "factor": ODDS_FACTOR, "worst": worst}
    return Scrutiny(
        [
            Doubt(key=kind, message=message(f"audit.{kind}", count=blanks[kind], **terms))
            for kind in alone or kinds
        ]
    )


def about_table(rows: Observations) -> list[Doubt]:
    return [Doubt(key=key, message=said) for key, said in rows.doubts.items()]


def unheard(doubts: list[Doubt], verdict: Verdict | None) -> list[Message]:
    """Doubts about the table itself bear on every figure, so they are warnings where no pass is at stake."""
    return [doubt.message for doubt in doubts] if verdict in (None, Verdict.FAIL) else []


def about_repeats(metric: str, judged: Interval | None, limit: float, repeats: Repeats | None) -> list[Doubt]:
    if repeats is None:
        return []
    next_most, most = np.sort(np.bincount(repeats.case, minlength=2))[-2:].tolist()
    if most >= max(MIN_GROUP, _PLACEHOLDER_SHARE * len(repeats.case), _PLACEHOLDER_TIMES * next_most):
        return [Doubt(key="shared_id", message=message("audit.shared_id", count=most, column=repeats.column))]
    cases = len(repeats.case) - repeats.rows
    return about_repeated_rows(metric, judged, limit, column=repeats.column, count=repeats.rows, cases=cases)


def about_repeated_rows(
    metric: str, judged: Interval | None, limit: float, *, column: str, count: int, cases: int
) -> list[Doubt]:
    """Repeats are counted once, so they are in doubt only where that leaves too few cases to pass."""
    if count < MANY_REPEATS * (count + cases):
        return []
    at_least = METRICS[metric].is_ratio
    if judged and is_within(judged.low if at_least else judged.high, limit, at_least):
        return []
    return [Doubt(key="repeats", message=message("audit.repeats", count=count, column=column, cases=cases))]
