"""The result of a run, as it is stored."""

from experimenter.core.observations.features import Association
from experimenter.core.stats.results import AuditResult, Figure
from experimenter.core.training.results import Explanation, SplitSizes
from fbd_engine.core.messages import Message
from fbd_engine.core.stored import Stored


class ScarceGroup(Stored):
    attribute: str
    group: str | None
    n: int


class DataFindings(Stored):
    """Facts about the data that FairBridge follows up. None where the data cannot tell."""

    #: The sensitive columns whose groups have unequal outcomes.
    base_rates_differ: list[str] | None
    proxies: list[Association] | None
    scarce_groups: list[ScarceGroup]


class RepeatedSplits(Stored):
    """For small data, how the model did outside the test rows."""

    accuracy: Figure
    finding: Message


class Agreement(Stored):
    """Between a team's own model and the scores that the table records."""

    column: str
    rows: int
    differing: int
    #: The model favours the end of the scores that the table calls unfavourable.
    is_reversed: bool


class ExperimentResult(Stored):
    audit: AuditResult
    findings: DataFindings
    notes: list[Message]
    # The rest is for a run with a model.
    #: The same rows, decided without the mitigation.
    baseline: AuditResult | None = None
    repeated: RepeatedSplits | None = None
    #: The groups that have no held-out rows.
    absent: list[Message] | None = None
    #: Why the held-out rows cannot bear a pass, whatever their gaps.
    doubts: list[Message] | None = None
    split: SplitSizes | None = None
    inputs: list[str] | None = None
    needs_sensitive_attribute: bool | None = None
    infers_group: bool | None = None
    randomised: bool | None = None
    explanation: Explanation | None = None
    agreement: Agreement | None = None
    #: Of the cells that the run used, in any order, so that a second test on them is recognised.
    rows_digest: str | None = None
