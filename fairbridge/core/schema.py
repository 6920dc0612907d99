"""The rule-pack format. It is public, and described in docs/rule-packs.md."""

import math
from datetime import date
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, StringConstraints, model_validator

from fairbridge.core import conditions
from fairbridge.core.dials import REWORDING, SCENARIOS
from fbd_engine.core.language import gettext as _
from fbd_engine.core.metrics import METRICS, OTHER_NAMES
from fbd_engine.core.phases import Phase

Key = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,79}$")]
Keys = Annotated[list[Key], Field(min_length=1)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
When = Annotated[conditions.Condition, PlainValidator(conditions.parse)]

#: Classes that a rule can conclude, each overriding those after it. With none, the class is minimal.
Level = Literal["out_of_scope", "prohibited", "high", "transparency"]
#: How far a rule's source was confirmed.
Certainty = Literal["enacted", "amendment", "draft_guidance", "secondary", "unconfirmed", "derived"]
Stance = Literal["recommend", "allow", "sign_off", "block"]

# A pack can name only what the Experimenter runs and reports. A test holds the two sides together.
if TYPE_CHECKING:
    MetricKey = str
else:
    MetricKey = Literal[tuple(key for key in METRICS if key not in OTHER_NAMES)]
MethodKey = Literal[
    "drop_proxies",
    "reweighing",
    "constrained",
    "equal_weights",
    "recalibration",
    "group_adjustment",
    "shortlist_length",
    "reranking",
    "shared_cutoff",
    "correlation_removal",
    "group_cutoffs",
    "inferred_group",
]
CheckKey = Literal["agreement", "rater_bias", "model_judge", "curation_log"]
Observation = Literal["found_base_rates_differ", "found_proxy", "found_scarce_group"]
DocumentKey = Literal[
    "annex_iv",
    "fria",
    "instructions_for_use",
    "declaration_of_conformity",
    "registration",
    "post_market_plan",
    "derogation_record",
    "deployer_record",
    "notices",
]


class Section(StrEnum):
    CLASSIFICATION = "classification"
    READINESS = "readiness"
    PLAN = "plan"
    OVERSIGHT = "oversight"
    DATA = "data"
    MODEL = "model"
    FINDINGS = "findings"
    INTERPRETATION = "interpretation"

    @property
    def phase(self) -> Phase:
        if self in (Section.CLASSIFICATION, Section.READINESS):
            return Phase.SCOPING
        return Phase.RISK if self in (Section.PLAN, Section.OVERSIGHT) else Phase.DEVELOPMENT


def limit_fault(metric: str, limit: float) -> str | None:
    """What is wrong with a limit, as a sentence with a blank for its ``{metric}``."""
    if METRICS[metric].comparison == "multiple":
        return (
            None
            if 1 < limit < math.inf
            else _("The limit for {metric} must be above 1. Write “a quarter more often” as 1.25.")
        )
    if METRICS[metric].is_unbounded:
        return None if 0 < limit < math.inf else _("The limit for {metric} must be a number above 0.")
    return (
        None
        if 0 < limit < 1
        else _("The limit for {metric} must lie between 0 and 1. Write 10 points as 0.1.")
    )


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Question(Part):
    key: Key
    text: Text
    type: Literal["boolean", "choice", "multi", "text", "date", "number"]
    hint: str = ""
    options: dict[Key, Text] = {}
    #: Offer every ground that the packs define, in place of ``options``.
    options_from: Literal["grounds"] | None = None
    when: When = conditions.ALWAYS
    #: Ask even though no rule needs it, because documents do.
    always: bool = False
    #: Only the supplier may know, so a buyer can answer “Ask the supplier”.
    supplier: bool = False
    #: A date that cannot lie in the future.
    past: bool = False
    #: Only the team can know, so no case or copy proposes an answer.
    firsthand: bool = False

    @model_validator(mode="after")
    def _options_suit_type(self) -> Self:
        if (self.type in ("choice", "multi")) != bool(self.options or self.options_from):
            raise ValueError(_("a question has options if, and only if, its type is choice or multi"))
        if self.past and self.type != "date":
            raise ValueError(_("only a question of type date takes “past”"))
        return self


class Page(Part):
    key: Key
    section: Section
    title: Text
    why: Text
    example: Text
    source: Text
    #: Applies to every question on the page.
    when: When = conditions.ALWAYS
    #: So does this.
    firsthand: bool = False
    questions: list[Question] = Field(min_length=1)


class Ground(Part):
    key: Key
    label: Text
    special_category: bool = False


class Metric(Part):
    key: MetricKey
    label: Text
    means: Text
    family: Literal["transforming", "preserving"]
    output: Literal["decision", "number", "ranking", "reply"] = "decision"
    #: None where no figure can be suggested, as for a gap in the value's own unit.
    limit: float | None
    limit_note: Text
    #: Why it is not the primary metric, when no rule chose it.
    suits: Text

    @model_validator(mode="after")
    def _limit_suits_metric(self) -> Self:
        if self.limit is not None and (fault := limit_fault(self.key, self.limit)):
            raise ValueError(fault.format(metric=self.key))
        return self


class Clash(Part):
    metrics: list[MetricKey] = Field(min_length=2)
    says: Text
    source: Text


class Mitigation(Part):
    key: MethodKey
    label: Text
    uses_attribute: bool = False


class Hazard(Part):
    """A suggestion for the risk register."""

    title: Text
    bias_source: Literal["data", "labels", "model", "use"]
    right: Text
    measure: Text
    #: Where the requirement ``harms`` applies, it must be assessed.
    essential: bool = False


class Conclusion(Part):
    """Exactly one of `KINDS`, with the details that kind takes."""

    risk: Level | None = None
    note: Text | None = None
    starts: date | None = None
    role: Text | None = None
    duty: Text | None = None
    ground: Key | None = None
    primary: MetricKey | None = None
    supporting: MetricKey | None = None
    limit: MetricKey | None = None
    mitigation: MethodKey | None = None
    stress: Key | None = None
    check: CheckKey | None = None
    task: Text | None = None
    hazard: Hazard | None = None
    warning: Literal["classification", "plan", "evaluation"] | None = None
    stop: Literal[Phase.SCOPING, Phase.RISK, Phase.DEVELOPMENT, Phase.DEPLOYMENT] | None = None
    exempt: Keys | None = None
    require: Keys | None = None
    path: Literal["short", "full_advised"] | None = None

    basis: Text | None = None
    of: Level | None = None
    applies_from: date | None = None
    document: DocumentKey | None = None
    #: What the team must show, with an owner and a date, before a release.
    evidence: Text | None = None
    #: The one case in which the team may say that it does not apply.
    not_needed_if: Text | None = None
    #: The rule under which the team's own answers show that it is not in place.
    contradicted_by: Key | None = None
    value: float | None = None
    stance: Stance | None = None
    #: A primary metric that goes before any other, which is then reported beside it.
    takes_lead: Literal[True] | None = None

    @property
    def kind(self) -> str:
        return next(kind for kind in KINDS if getattr(self, kind) is not None)

    @property
    def requirements(self) -> list[str]:
        """The keys of those that it exempts or requires."""
        return self.exempt or self.require or []

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        given = {name for name, value in self if value is not None}
        if len(given & KINDS.keys()) != 1:
            raise ValueError(_("a rule concludes exactly one of {kinds}").format(kinds=", ".join(KINDS)))
        required, optional = KINDS[self.kind]
        if missing := required - given:
            raise ValueError(
                _("“{kind}” also needs {keys}").format(kind=self.kind, keys=", ".join(sorted(missing)))
            )
        if extra := given - required - optional - {self.kind}:
            raise ValueError(
                _("“{kind}” does not take {keys}").format(kind=self.kind, keys=", ".join(sorted(extra)))
            )
        if self.not_needed_if and not self.evidence:
            raise ValueError(_("“not_needed_if” also needs evidence"))
        if self.contradicted_by and not self.evidence:
            raise ValueError(_("“contradicted_by” also needs evidence"))
        if self.stress and self.stress not in SCENARIOS:
            raise ValueError(_("a stress scenario is one of {keys}").format(keys=", ".join(SCENARIOS)))
        if self.stress == REWORDING and self.value not in range(1, 11):
            raise ValueError(_("the number of other wordings must be from 1 to 10"))
        if self.stress and self.stress != REWORDING and not 0 < (self.value or 0) < 1:
            raise ValueError(_("the value of a stress scenario must lie between 0 and 1"))
        if self.limit and (fault := limit_fault(self.limit, self.value or 0)):
            raise ValueError(fault.format(metric=self.limit))
        return self


#: Kind of conclusion to the details that it needs, and those that it may have.
KINDS: dict[str, tuple[set[str], set[str]]] = {
    "risk": ({"basis"}, set()),
    "starts": ({"of"}, set()),
    "duty": (set(), {"of", "applies_from", "document", "evidence", "not_needed_if", "contradicted_by"}),
    "task": (set(), {"of", "applies_from", "evidence", "not_needed_if", "contradicted_by"}),
    "primary": (set(), {"takes_lead"}),
    "limit": ({"value"}, set()),
    "mitigation": ({"stance"}, set()),
    "stress": ({"value"}, set()),
} | {
    kind: (set(), set())
    for kind in (
        "note",
        "role",
        "ground",
        "supporting",
        "check",
        "hazard",
        "warning",
        "stop",
        "exempt",
        "require",
        "path",
    )
}


class Rule(Part):
    """With no ``then``, a rule only names a condition for other rules to use."""

    key: Key
    when: When = conditions.ALWAYS
    says: Text
    source: Text
    certainty: Certainty | None = None
    #: The rule is law from this day, and up to but not including ``until``.
    valid_from: date | None = Field(None, alias="from")
    until: date | None = None
    #: Other rules that are set aside wherever this one holds.
    replaces: list[Key] = []
    #: Wherever this rule holds, the rules and pages that are listed with a source cite that one.
    cites: dict[Text, list[Key]] = {}
    #: The rule that names an exception. It must be shown: while it is unknown, this rule holds.
    unless: Key | None = None
    then: Conclusion | None = None

    @model_validator(mode="after")
    def _presumes_only_what_binds(self) -> Self:
        if self.unless and not (self.then and self.then.kind in ("starts", "duty")):
            raise ValueError(_("only a rule that concludes “starts” or “duty” takes “unless”"))
        return self


class Rating(Part):
    """What a case makes of a suggested risk, before any measure."""

    group: Text
    likelihood: Literal[1, 2, 3, 4]
    severity: Literal[1, 2, 3, 4]


class Case(Part):
    """A common kind of system, from which a project can start."""

    key: Key
    title: Text
    answers: dict[Key, Any]
    #: The groups that it affects.
    people: list[Text] = []
    #: By the key of the rule that suggests the risk.
    risks: dict[Key, Rating] = {}

    @property
    def words(self) -> list[str]:
        """What it proposes in words. An option's key and a date have no space."""
        written = [each for each in self.answers.values() if isinstance(each, str) and " " in each]
        return [*written, *self.people, *(rating.group for rating in self.risks.values())]


class Pack(Part):
    format: Literal[1]
    key: Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9-]{0,79}$")]
    version: Text
    title: Text
    #: A pack of law must date its classes and duties, and its rules cannot be replaced.
    law: bool = False
    #: The default for its rules.
    certainty: Certainty = "derived"
    grounds: list[Ground] = []
    metrics: list[Metric] = []
    clashes: list[Clash] = []
    mitigations: list[Mitigation] = []
    pages: list[Page] = []
    rules: list[Rule] = []
    cases: list[Case] = []
    #: By language, then by one of the pack's own sentences. They are neither pinned nor digested.
    translations: dict[str, dict[Text, Text]] = {}
