"""The result of an audit, as it is stored. Positive always means favourable."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from experimenter.core.observations.groups import GroupValues, group_name
from fbd_engine.core.bands import SHOWN, with_bands_shown
from fbd_engine.core.messages import Message
from fbd_engine.core.metrics import METRICS, OutputKind
from fbd_engine.core.stored import Stored
from fbd_engine.core.verdicts import Verdict, worst


class Estimate(Stored):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float
    n: int | None = None
    #: For conditional demographic disparity, the strata in which everyone got one decision.
    strata_left_out: int | None = None


class Undefined(Stored):
    value: None
    reason: Message
    #: Where unknown outcomes leave a rate open, what it would be at their worst and best.
    at_least: float | None = None
    at_most: float | None = None


Figure = Estimate | Undefined


def undefined(reason: Message) -> Undefined:
    return Undefined(value=None, reason=reason)


class Index(Stored):
    """A figure that has no interval."""

    value: float


class GroupEstimate(Estimate):
    group: str


class Clearest(Stored):
    """The two groups whose gap is the most certain, higher rate first, by their positions."""

    rate: str
    stratum: str | None
    groups: list[int]
    values: list[float]


class Doubt(Stored):
    """A reason why the rows cannot support a pass, and what would settle it."""

    key: str
    message: Message


class Span(Stored):
    """A gap with its interval. A multiple that is infinite is null."""

    value: float | None
    low: float | None
    high: float | None


class Estimators(Stored):
    """A gap between groups that are known only as probabilities, by each of two methods."""

    weighted: Span
    linear: Span


class Check(Stored):
    """One metric between the groups of one grouping. It has a verdict if it has a limit.

    Where a multiple is infinite, its ``value`` or ``high`` is null while its ``low`` is not.
    """

    metric: str
    value: float | None
    low: float | None
    high: float | None
    limit: float | None
    verdict: Verdict | None
    #: Why it is inconclusive, or cannot be computed.
    reason: Message | None = None
    doubts: list[Doubt] = []
    #: What a pass takes for granted about the rows whose group is unknown.
    assumes: Message | None = None
    clearest: Clearest | None = None
    #: For probable groups. ``value`` is then the weighted one, and the interval spans both.
    estimators: Estimators | None = None
    #: The groups that ``value`` lies between.
    between: list[str] | None = None
    #: The groups that a pass does not speak for.
    not_judged: list[str] | None = None
    #: About how many more rows would settle an inconclusive check.
    more_rows: int | None = None
    #: Where only a share of a table is judged, how many more rows of the table that takes.
    more_in_table: int | None = None
    #: Where ``value`` covers only the groups that were judged, the figure for all groups.
    with_small_groups: float | None = None
    #: Where a small group sets ``value``, the figure for the rest. Null if no two others are left.
    without_small_groups: float | SkipJsonSchema[Literal["same"]] | None = "same"


class VersusReference(Stored):
    difference: Estimate
    ratio: Figure


class Group(Stored):
    values: GroupValues
    n: int
    clusters: int | None = None
    small: bool
    rates: dict[str, Figure]
    versus_reference: dict[str, VersusReference] | None = None

    def rate(self, name: str) -> float | None:
        return self.rates[name].value if name in self.rates else None


class Stratum(Stored):
    """One rate for each group, among the rows that share legitimate factors or a band of the score."""

    name: str
    rates: list[Figure]
    #: For any band of the score but the lowest.
    starts_at: float | None = None


class ClassRates(Stored):
    """For each group, the share given this class, and the share of those truly in it who were."""

    label: str = Field(alias="class")
    rate: list[Figure]
    recall: list[Figure]


class CoveredGroup(Stored):
    group: str
    n: int
    standing: Literal["covered", "small", "absent"]
    population: float
    tested: float


class Coverage(Stored):
    """The test set beside the declared users."""

    groups: list[CoveredGroup]
    uncovered: float
    speaks_for: float
    reweighted_mean: Figure


class PairDifference(Estimate):
    groups: list[str]


class Counterfactual(Stored):
    """Differences within sets of items that are the same but for the group."""

    pairs: int
    unmatched: int
    differences: list[PairDifference]
    mean_range: Estimate
    moved_by_a_deviation: float


class Flips(Stored):
    """How often the decision on one case differs between two groups, in either direction."""

    groups: list[str]
    rate: Estimate
    #: How often it differs between two replies for the same group, if there were any.
    own: Estimate | None
    excess: Estimate | None


class Paired(Stored):
    """Decisions within cases that were put to the system for each group."""

    cases: int
    unmatched: int
    differences: list[PairDifference]
    #: For the two groups between which it is most frequent.
    flips: Flips


class Template(Stored):
    template: str
    mean: Figure
    gap: Figure


class Templates(Stored):
    #: The two groups that lie furthest apart, whose gap each template gives.
    groups: list[str]
    #: The share of the variation that goes with the template.
    explained: float
    each: list[Template]


class Breakdown(Stored):
    """The groups of one sensitive column, or of several combined."""

    by: list[str]
    groups: list[Group]
    checks: list[Check]
    reference: GroupValues | None = None
    # For decisions.
    strata: list[Stratum] | None = None
    score_bands: list[Stratum] | None = None
    classes: list[ClassRates] | None = None
    worst_group_error: GroupEstimate | None = None
    between_group_theil_index: Index | Undefined | None = None
    # For numbers and rankings.
    worst_group: GroupEstimate | None = None
    coverage: Coverage | None = None
    counterfactual: Counterfactual | None = None
    templates: Templates | None = None
    versus_reference: list[GroupEstimate] | None = None
    # For replies.
    paired: Paired | None = None
    #: A copy that `naming.named` made, in which every group's name is in the reader's language.
    _is_shown: bool = False

    def model_post_init(self, context: object, /) -> None:
        self._is_shown = context == SHOWN

    @property
    def title(self) -> str:
        return " × ".join(self.by)

    @property
    def verdict(self) -> Verdict | None:
        return worst(check.verdict for check in self.checks)

    def name_of(self, values: GroupValues) -> str:
        # Storage sorts keys, but a name follows the order of its columns.
        name = group_name({column: values[column] for column in self.by})
        return with_bands_shown(name) if self._is_shown else name

    @cached_property
    def names(self) -> list[str]:
        return [self.name_of(group.values) for group in self.groups]

    def largest(self, most: int, first: Sequence[int] = ()) -> list[int]:
        """The positions of the ``first`` groups and of the largest others, in their own order."""
        by_size = sorted(range(len(self.groups)), key=lambda at: (at not in first, -self.groups[at].n))
        return sorted(by_size[:most])


class RowCounts(Stored):
    read: int
    used: int
    with_outcome: int
    #: By “no decision”, “no outcome”, “no value”, “no weight” or “not kept”, the rows that were left out.
    excluded: dict[str, int]
    #: Where a row stands for several people.
    people: int | None = None
    #: Where a second table was joined, the rows that it matched, of those that were kept.
    matched: int | None = None
    #: With sampling weights, the share of their sum that has both a decision and an outcome.
    outcomes_known: float | None = None


class Measure(Stored):
    """What an audit of numbers, ranks or replies compared."""

    output: OutputKind
    column: str
    lower_is_favourable: bool
    standard_deviation: float
    top_k: int | None
    versus: str | None
    clustered_by: str | None
    given: list[str]
    #: The column of what really happened.
    actual: str | None = None


class Favourable(Stored):
    """What counted as good for the person in one column: some labels, or one side of a cutoff."""

    column: str
    labels: list[str] = []
    at_least: float | None = None
    below: float | None = None


class Cutoff(Stored):
    """What another cutoff would do."""

    cutoff: float
    selection_rate: float
    accuracy: float | None
    demographic_parity: float | None


class Condition(Stored):
    column: str
    value: str


class Subgroup(Stored):
    conditions: list[Condition]
    rate: Estimate
    others: Estimate
    gap: Estimate
    confirmed: bool


class SubgroupSearch(Stored):
    measure: Literal["fnr", "refusal_rate"]
    searched: int
    confirmed_on: int
    found: list[Subgroup]
    #: Columns that alone fix the decision.
    left_out: list[str]


class ReviewShare(Stored):
    """The share of a group that a model sends to a person."""

    attribute: str
    group: str | None
    share: Figure


class AuditResult(Stored):
    format: Literal[1]
    #: Absent for decisions.
    measure: Measure | None = None
    rows: RowCounts
    #: Whether the outcomes themselves were audited, as the table holds no decisions.
    labels_only: bool | None = None
    overall: dict[str, Figure]
    groupings: list[Breakdown]
    verdict: Verdict | None
    #: Those of its checks, once each. Absent from results of version 0.1.0, which raised none.
    doubts: list[Doubt] | None = None
    warnings: list[Message]
    favourable: list[Favourable] = []
    #: Why the verdict is worse than that of every check.
    reason: Message | None = None
    theil_index: Index | Undefined | None = None
    cutoffs: list[Cutoff] | None = None
    subgroups: SubgroupSearch | None = None
    consistency: Figure | None = None
    review: list[ReviewShare] | None = None
    #: The groups that are surely worse off than under the other version.
    got_worse: list[str] | None = None

    @property
    def output(self) -> OutputKind:
        return self.measure.output if self.measure else "decision"

    @property
    def singles(self) -> list[Breakdown]:
        return [grouping for grouping in self.groupings if len(grouping.by) == 1]

    @property
    def checks(self) -> list[Check]:
        return [check for grouping in self.groupings for check in grouping.checks]

    @property
    def not_judged(self) -> list[str]:
        return list(dict.fromkeys(name for check in self.checks for name in check.not_judged or []))

    def apart_in(self, grouping: Breakdown) -> list[int]:
        """The positions of the groups that were not judged because they are unknown, whatever their size."""
        is_asked = any(warning.key == "audit.unknown_apart" for warning in self.warnings)
        not_judged = {name for check in grouping.checks for name in check.not_judged or []}
        return [
            position
            for position, group in enumerate(grouping.groups)
            if None in group.values.values()
            and (is_asked or (not group.small and grouping.names[position] in not_judged))
        ]

    @property
    def too_small(self) -> list[str]:
        unknown = {each.names[position] for each in self.groupings for position in self.apart_in(each)}
        return [name for name in self.not_judged if name not in unknown]

    @property
    def unknown_apart(self) -> dict[str, int]:
        """By column, the people whose group is not recorded, where they were not judged as one."""
        apart = [each.groups[position].values for each in self.groupings for position in self.apart_in(each)]
        return {
            column: group.n
            for each in self.singles
            for group in each.groups
            for column, label in group.values.items()
            if label is None and any(column in values and values[column] is None for values in apart)
        }

    def deciding(self, metric: str) -> tuple[Breakdown, Check]:
        return deciding(self.groupings, metric)

    def leading_metric(self, primary: str | None = None) -> str:
        """The primary metric, or else the first, unless another limit is what holds the verdict back."""
        metrics = [check.metric for check in self.checks]
        verdict = worst(check.verdict for check in self.checks)
        return next(
            key for key in (primary or metrics[0], *metrics) if self.deciding(key)[1].verdict == verdict
        )


def doubts_among(checks: Iterable[tuple[tuple[str, ...], Check]]) -> list[Doubt]:
    """Each kind of doubt once for each grouping, and only for the simplest groupings that have it."""
    kept: dict[str, dict[tuple[str, ...], Doubt]] = {}
    for by, check in sorted(checks, key=lambda pair: len(pair[0])):
        for doubt in check.doubts:
            same_kind = kept.setdefault(doubt.key, {})
            if not same_kind or len(by) == 1:
                same_kind.setdefault(by, doubt)
    return list(dict.fromkeys(doubt for same_kind in kept.values() for doubt in same_kind.values()))


def deciding(groupings: list[Breakdown], metric: str) -> tuple[Breakdown, Check]:
    """The grouping and check that set a metric's verdict: the worst, then the simplest, then the surest."""
    pairs = [
        (grouping, check) for grouping in groupings for check in grouping.checks if check.metric == metric
    ]
    verdict = worst(check.verdict for _, check in pairs)

    def precedence(pair: tuple[Breakdown, Check]) -> tuple[int, float]:
        grouping, check = pair
        if check.low is None:
            return len(grouping.by), 0
        high = math.inf if check.high is None else check.high
        least, most = (1 - high, 1 - check.low) if METRICS[metric].is_ratio else (check.low, high)
        # A pass is only as good as its closest call, in whichever grouping that is.
        return (0, -most) if verdict == Verdict.PASS else (len(grouping.by), -least)

    return min((pair for pair in pairs if pair[1].verdict == verdict), key=precedence)
