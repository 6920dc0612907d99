"""The result of a stress test, as it is stored."""

import math
from typing import Literal

from experimenter.core.stats.results import Doubt
from fbd_engine.core.messages import Message
from fbd_engine.core.stored import Stored
from fbd_engine.core.verdicts import Verdict


class WidestGap(Stored):
    """One metric at one level, in the grouping ``by`` that sets its verdict.

    Where a multiple is infinite, its ``value`` or ``high`` is null while its ``low`` is not.
    """

    value: float | None
    low: float | None
    high: float | None
    verdict: Verdict | None
    by: list[str]
    reason: Message | None = None

    @property
    def size(self) -> float | None:
        """None only if it is undefined."""
        return math.inf if self.value is None and self.low is not None else self.value


class Point(Stored):
    """The audit at one level of a dial."""

    level: float
    achieved: float
    #: The group's share of the rows that the bias was planted in.
    share: float
    metrics: dict[str, WidestGap]
    accuracy: float | None
    #: For a number with actual values, the root mean squared error.
    error: float | None = None
    verdict: Verdict | None
    #: Why it is inconclusive, although every limit holds.
    reason: Message | None = None
    #: Those that arose at this level, beside the whole test's.
    doubts: list[Doubt] = []


class Boundary(Stored):
    #: The last level up to which every one passes.
    holds_to: float | None
    #: Where a measured gap first reaches its limit, by interpolation.
    crosses_at: float | None
    fails_from: float | None


class SweepResult(Stored):
    key: str
    #: Pairs of column and value, since storage would sort a mapping's keys. Empty if the dial is not aimed.
    group: list[tuple[str, str]]
    required: float | None
    #: The input that was made a proxy.
    column: str | None = None
    #: Why it could go no higher.
    stopped: Message | None = None
    points: list[Point]
    boundary: Boundary
    #: None if no level is required.
    verdict: Verdict | None


class Findings(Stored):
    format: Literal[1]
    verdict: Verdict | None
    #: Why the rows cannot support a pass even before any bias is added.
    doubts: list[Doubt] = []
    #: By way, the rows that the bias was planted in.
    rows: dict[str, int]
    limits: dict[str, float | None]
    sweeps: list[SweepResult]
    notes: list[Message]
    #: For a ranking, the places on the shortlist as it was tested.
    top_k: int | None = None
