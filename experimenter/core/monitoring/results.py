"""What monitoring finds, as it is stored."""

from datetime import date
from typing import Literal

from experimenter.core.observations.groups import GroupValues
from experimenter.core.stats.results import Breakdown, Doubt, Figure, Group
from fbd_engine.core.messages import Message
from fbd_engine.core.stored import Stored
from fbd_engine.core.verdicts import Verdict


class LiveGroup(Group):
    #: Of all the decisions.
    share: Figure


class LiveBreakdown(Breakdown):
    #: Kept only for a single column, as every period would store the many combined groups again.
    groups: list[LiveGroup] = []  # type: ignore[assignment]


class Summary(Stored):
    """The plan's figures for some decisions."""

    n: int
    with_outcome: int
    overall: dict[str, Figure]
    groupings: list[LiveBreakdown]
    verdict: Verdict | None
    #: Those of its checks, once each. Absent from figures of version 0.1.0, which raised none.
    doubts: list[Doubt] | None = None
    #: Those who got no decision, and are not among ``n``.
    undecided: int = 0

    @property
    def singles(self) -> list[LiveBreakdown]:
        return [grouping for grouping in self.groupings if len(grouping.by) == 1]

    @property
    def leading_rate(self) -> str:
        """The one that tells how a group fares, whatever really happens."""
        return next((rate for rate in ("mean", "top_k_rate") if rate in self.overall), "selection_rate")

    @property
    def of_decisions(self) -> bool:
        return self.leading_rate == "selection_rate"

    @property
    def failed_metrics(self) -> set[str]:
        checks = (check for grouping in self.groupings for check in grouping.checks)
        return {check.metric for check in checks if check.verdict == Verdict.FAIL}


class Shadowed(Stored):
    """The live model and a candidate, on only the cases that both decided."""

    agreed: int
    live: Summary
    candidate: Summary


class Drift(Stored):
    """How far one feature has moved from the baseline, for everyone or in one group."""

    feature: Message
    group: GroupValues | None
    distance: float
    #: The distance that chance alone could give.
    chance: float
    n: int
    drifted: bool


class SignalFigures(Stored):
    # Of a broken limit. Each list gives the group with the higher rate first.
    metric: str | None = None
    by: list[str] | None = None
    groups: list[str] | None = None
    rates: list[float] | None = None
    sizes: list[int] | None = None
    limit: float | None = None
    log_e_value: float | None = None
    # Of drift.
    feature: Message | None = None
    distance: float | None = None
    #: In an alert, the key of everything that drifted together. The two figures above are of the first.
    causes: list[str] | None = None


class Signal(SignalFigures):
    """A cause for an alert."""

    kind: Literal["fairness", "drift", "new_group", "silence"]
    #: Names the cause, alike in every period and language.
    key: str
    message: Message
    #: Whether it continues an earlier signal.
    repeat: bool

    @property
    def figures(self) -> SignalFigures:
        return SignalFigures.model_validate(dict(self))


class PeriodSummary(Summary):
    """Its verdicts allow for the periods before it."""

    drift: list[Drift]
    shadows: dict[str, Shadowed]
    notes: list[Message]
    alerts: list[Signal]


class LimitFinding(Stored):
    """The verdict on one limit, with the check that decides it."""

    #: Empty where something other than a limit holds the verdict back.
    metric: str
    label: Message
    verdict: Verdict | None
    finding: Message
    doubts: list[Doubt] = []


class Findings(Stored):
    """How one system fares, to set beside another."""

    accuracy: Figure | None
    findings: list[LimitFinding]


class ShadowedGroup(Stored):
    """A group's figure for the comparison's ``rate``."""

    name: str
    n: int
    live: Figure
    candidate: Figure


class ShadowComparison(Stored):
    name: str
    n: int
    agreement: float
    rate: str = "selection_rate"
    groups: list[ShadowedGroup]
    live: Findings
    candidate: Findings


class ReplayedPeriod(PeriodSummary):
    start: date


class EmptyPeriod(Stored):
    start: date
    n: Literal[0]
    groupings: list[LiveBreakdown]
    verdict: None
    doubts: list[Doubt]
    notes: list[Message]
    alerts: list[Signal]


class LogRows(Stored):
    read: int
    used: int
    excluded: dict[str, int]
    #: Where a second table was joined, the rows that it matched.
    matched: int | None = None


class BaselineUsed(Stored):
    rows: int
    #: The start of the last period that served as the baseline. None if a table was given.
    until: date | None
    inputs: list[str]
    #: The columns that were taken for ids, dates or free text, and so not checked for drift.
    left_out: list[str] = []
    #: For a number, the least and the most that a value and an actual value count for in an alert.
    caps: tuple[float, float] | None = None
    actual_caps: tuple[float, float] | None = None


class ReplayResult(Stored):
    format: Literal[1]
    every: str
    limits: dict[str, float | None]
    rows: LogRows
    baseline: BaselineUsed
    periods: list[ReplayedPeriod | EmptyPeriod]
    whole: Summary
    shadows: dict[str, Shadowed]
    breach: bool
    verdict: Verdict | None
    doubts: list[Doubt]
    warnings: list[Message]
