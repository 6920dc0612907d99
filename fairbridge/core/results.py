"""What the rules conclude. Plans are stored and digested in these shapes, as the API gives them."""

from typing import NotRequired

# Before Python 3.12, pydantic cannot describe the standard library's TypedDict.
from typing_extensions import TypedDict


class PackVersion(TypedDict):
    key: str
    title: str
    version: str
    digest: str


class OpenQuestion(TypedDict):
    key: str
    section: str
    text: str
    hint: str
    type: str
    options: dict[str, str]
    why: str
    source: str


class CitedAnswer(TypedDict):
    question: str
    text: str
    answer: str


class Why(TypedDict):
    """A rule with its source, and the answers that make it hold."""

    rule: str
    pack: str
    says: str
    source: str
    certainty: str
    answers: list[CitedAnswer]


class Duty(TypedDict):
    title: str
    document: str | None
    applies_from: str | None
    why: Why


class SuggestedRisk(TypedDict):
    title: str
    bias_source: str
    right: str
    measure: str
    #: The key of the rule that suggests it.
    suggestion: str
    why: Why


class ProposedRisk(TypedDict):
    """It has no owner, and claims no effect for its measure."""

    title: str
    bias_source: str
    right: str
    measure: str
    group: str
    likelihood: int
    severity: int
    #: The key of the rule that suggests it, if any.
    suggestion: str


class Attribute(TypedDict):
    key: str
    label: str
    special_category: bool
    #: None until the team has said which grounds it has data on.
    has_data: bool | None
    reasons: list[Why]


class PlannedMetric(TypedDict):
    key: str
    label: str
    means: str
    family: str
    output: str
    #: ``primary`` or ``supporting``.
    role: str
    at_least: bool
    #: Without a limit, a metric is reported but not judged.
    limit: float | None
    suggested_limit: float | None
    limit_note: str
    reasons: list[Why]


class OtherMetric(TypedDict):
    key: str
    label: str
    says: str


class PlannedMitigation(TypedDict):
    key: str
    label: str
    uses_attribute: bool
    stance: str
    reasons: list[Why]


class Scenario(TypedDict):
    """A bias that the limits must withstand, up to ``level``."""

    key: str
    label: str
    means: str
    level: float
    amount: str
    words: str
    reasons: list[Why]


class Task(TypedDict):
    key: str
    title: str
    why: Why


class ClashingLimits(TypedDict):
    metrics: list[str]
    says: str
    source: str


class AccuracyThreshold(TypedDict):
    #: One of an audit's overall rates, or "other" for a measure that the team tests itself.
    measure: str
    label: str
    #: In per cent, or in the unit of the team's measure.
    limit: float
    at_least: bool
    #: The digest of the words that define the team's measure. They stay in the answer, which can be erased.
    definition: NotRequired[str]


class PlanContent(TypedDict):
    complete: bool
    attributes: list[Attribute]
    #: The primary one first.
    metrics: list[PlannedMetric]
    not_chosen: list[OtherMetric]
    mitigations: list[PlannedMitigation]
    stress: list[Scenario]
    #: Of the labels and the data.
    checks: list[Task]
    #: Organisational measures.
    tasks: list[Task]
    warnings: list[Why]
    clashes: list[ClashingLimits]
    #: The team's departures from the recommendation that need a reason.
    overrides: list[str]
    #: Only where the rules ask for one.
    accuracy: NotRequired[AccuracyThreshold]
    #: Only where the team limits the direct and the unjustified part of a gap together.
    unjustified_gap: NotRequired[float]


class Place(TypedDict):
    """What the team says of one input."""

    #: By sensitive column: true for a path, and false for background. Unanswered counts as a path.
    affected_by: dict[str, bool]
    #: Unanswered counts as not justified.
    justified: bool | None
    reason: str


class Effect(TypedDict):
    """How other answers or rules would change one topic's conclusions."""

    topic: str
    removed: list[str]
    added: list[str]


class RuleChange(TypedDict):
    kind: str
    key: str
    #: ``added``, ``removed`` or ``changed``.
    change: str
    before: str
    after: str


class RulesOffer(TypedDict):
    """How the installed rules differ from a cycle's."""

    digest: str
    changes: list[RuleChange]
    effects: list[Effect]
    #: The approvals that adopting them would make lapse.
    lapsing: list[str]


class AnswersPreview(TypedDict):
    #: Each has ``question``, ``before`` and ``after``.
    answers: list[dict[str, str]]
    effects: list[Effect]
    lapsing: list[str]
