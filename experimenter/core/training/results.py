"""A comparison of mitigations and a model's explanation, as they are stored."""

import math
from typing import Literal

from experimenter.core.stats.results import AuditResult, Doubt, Estimate, Figure, ReviewShare
from fbd_engine.core.messages import Message
from fbd_engine.core.metrics import METRICS, OutputKind
from fbd_engine.core.stored import Stored
from fbd_engine.core.verdicts import Verdict, worst

Stage = Literal["before", "during", "after"]
Levelling = Literal["up", "trade-off", "down"]


class SplitSizes(Stored):
    train: int
    validation: int
    test: int
    #: Rows with no outcome, and a person's further rows.
    unused: int
    #: For small data, how many repeated splits stand in for the validation rows.
    repeats: int
    generated: int


class Driver(Stored):
    """What shuffling one input changes."""

    column: str
    #: The share of decisions that change.
    decisions: float | None = None
    #: For a number, how far it moves on average.
    moved: float | None = None
    #: How much of the explained gap goes, give or take ``margin``.
    gap: float | None
    margin: float | None = None


class ExplainedGap(Stored):
    attribute: str
    rate: str
    #: The higher rate first.
    groups: list[str]
    value: float


class GroupSwap(Stored):
    """The share of decisions that change if a person's group does, and nothing else."""

    attribute: str
    reads_it: bool
    changed: Estimate | None
    #: It was not given the group, but lives elsewhere and could find it out.
    may_look_up: bool | None = None
    #: For a number, how far it moves on average.
    moved: float | None = None


class Explanation(Stored):
    output: OutputKind = "decision"
    rows: int
    drivers: list[Driver]
    not_examined: int
    gap: ExplainedGap | None
    counterfactual: list[GroupSwap]
    #: Otherwise its rows are from outside the test.
    of_audited_rows: bool = False


class WidestGap(Stored):
    """A metric's widest gap in any grouping, among the groups that are large enough to judge.

    Where a multiple is infinite, its ``value`` or ``high`` is null while its ``low`` is not.
    """

    metric: str
    value: float | None
    low: float | None
    high: float | None
    limit: float | None
    by: list[str] | None = None
    #: Why it has no value.
    reason: Message | None = None

    @property
    def is_defined(self) -> bool:
        return self.low is not None

    @property
    def is_infinite(self) -> bool:
        return self.is_defined and self.value is None

    @property
    def unfairness(self) -> float:
        """On a scale where more is worse. An undefined gap is NaN, which is neither more nor less."""
        if self.value is None:
            return math.inf if self.is_defined else math.nan
        return 1 - self.value if METRICS[self.metric].is_ratio else self.value

    @property
    def seems_within_limit(self) -> bool:
        """By its value alone. That ranks candidates, and is no verdict."""
        if self.limit is None:
            return True
        return self.unfairness <= (1 - self.limit if METRICS[self.metric].is_ratio else self.limit)


class GroupFigures(Stored):
    by: list[str]
    group: str
    n: int
    small: bool
    rates: dict[str, Figure]

    @property
    def identity(self) -> tuple[str, ...]:
        return (*self.by, self.group)


class Worsening(Stored):
    metric: str
    before: float
    #: Null for a multiple that has become infinite.
    after: float | None


class DeclaredCandidate(Stored):
    """What the catalogue says of a mitigation, or of a chain of them."""

    method: str
    label: Message
    stages: list[Stage]
    goals: list[str]
    most_groups: int | None
    needs_sensitive_attribute: bool
    #: Whether it decides by a group that it estimates from the inputs. Absent from results of version 0.1.0.
    infers_group: bool | None = None
    randomised: bool


class UnfittedCandidate(DeclaredCandidate):
    status: Literal["skipped", "failed"]
    reason: Message


class FittedCandidate(DeclaredCandidate):
    """Every figure is from the validation rows."""

    status: Literal["done"]
    seconds: float
    #: For decisions. Accuracy is among the rows that have an outcome.
    accuracy: Estimate | None = None
    selection_rate: Estimate | None = None
    #: For numbers, the root mean squared error.
    error: Estimate | None = None
    #: For rankings, the share of people who join or leave the shortlist.
    changed: Estimate | None = None
    verdict: Verdict | None
    #: Why the validation rows cannot support a pass.
    doubts: list[Doubt] = []
    #: Its gaps lie within the limits, and only chance leaves that open.
    within_limits: bool
    #: Of the primary metric.
    gap: WidestGap
    gaps: dict[str, WidestGap]
    groups: list[GroupFigures]
    levelling: Levelling | None
    worse: list[Worsening]
    review: list[ReviewShare]
    notes: list[Message]
    #: What holds its verdict back, if the primary gap does not show it.
    findings: list[Message]
    #: The rows that have no score.
    undecided: int
    #: What keeps it from being recommended.
    objections: list[Message]
    on_frontier: bool

    @property
    def cost(self) -> Estimate:
        """What its gaps are weighed against."""
        figure = self.accuracy or self.error or self.changed
        assert figure is not None
        return figure

    @property
    def merit(self) -> float:
        """That figure, on a scale where more is better."""
        return self.cost.value if self.accuracy else -self.cost.value

    @property
    def seems_within_limits(self) -> bool:
        return self.verdict != Verdict.FAIL and all(gap.seems_within_limit for gap in self.gaps.values())


class ComparedRows(SplitSizes):
    judged: int


class Leaderboard(Stored):
    format: Literal[1]
    learner: str
    seed: int
    primary: str
    rows: ComparedRows
    inputs: list[str]
    #: The model with no mitigation comes first, and is always fitted.
    candidates: list[FittedCandidate | UnfittedCandidate]
    tried: int
    unmitigated: Explanation
    recommended: str | None
    reason: Message
    #: Why the rows behind the verdict cannot support a pass. Absent from results of version 0.1.0.
    doubts: list[Doubt] | None = None
    warnings: list[Message]

    @property
    def fitted(self) -> list[FittedCandidate]:
        return [candidate for candidate in self.candidates if isinstance(candidate, FittedCandidate)]

    @property
    def baseline(self) -> FittedCandidate:
        return self.fitted[0]

    @property
    def chosen(self) -> FittedCandidate | None:
        return next((candidate for candidate in self.fitted if candidate.method == self.recommended), None)

    @property
    def validation_verdict(self) -> Verdict | None:
        """With nothing to recommend, it is never a pass."""
        return self.chosen.verdict if self.chosen else worst([self.baseline.verdict, Verdict.INCONCLUSIVE])


class NotJudged(Stored):
    verdict: Literal[Verdict.NOT_COMPUTABLE]
    reason: Message


class Recommendation(Leaderboard):
    """A leaderboard, and how its recommended model did on the test rows."""

    test: AuditResult | NotJudged | None
    explanation: Explanation | None
    verdict: Verdict | None
