"""What the records of monitoring hold, and what its API answers."""

from collections.abc import Mapping
from datetime import date, datetime

from pydantic import Field

from experimenter.core.monitoring.results import Drift, Findings, LimitFinding
from experimenter.core.observations.groups import GroupValues
from experimenter.core.stats.results import Doubt
from fbd_engine.core.messages import Message
from fbd_engine.core.stored import Stored
from fbd_engine.core.verdicts import Verdict


class TestedColumns(Stored):
    """A column that is not there has an empty name."""

    decision: str
    score: str
    outcome: str
    favourable_decision: list[str]
    unfavourable_decision: list[str]
    favourable: list[str]
    unfavourable: list[str]
    weight: str = ""
    # For a number, and for a ranking.
    value: str = ""
    actual: str = ""
    rank: str = ""
    ranking: str = ""
    cluster: str = ""

    @property
    def result(self) -> str:
        """The column of what the system put out."""
        return self.value or self.rank or self.decision or self.score

    @property
    def is_measured(self) -> bool:
        """Whether that is a number or a place, which pages call a result and not a decision."""
        return bool(self.value or self.rank)

    @property
    def late(self) -> str:
        """The column of what really happened, which can follow by id."""
        return self.outcome or self.actual


class FeedColumns(TestedColumns):
    id: str
    time: str
    #: Whether batches count whole, although the test kept only some rows.
    every_row: bool = False


class BatchOptions(Stored):
    """What the sender says of a file."""

    kind: str = "decisions"
    #: Its number. None is the latest.
    release: int | None = None
    day: date | None = None
    sheet: str | None = None
    generated: bool = False
    encoding: str | None = None
    decimal: str | None = None
    dates: str | None = None


#: The options that say how one file is read, and so do not pass to another that replaces it.
OF_THE_FILE = ("sheet", "encoding", "decimal", "dates")


class PeriodRows(Stored):
    release: int
    start: date
    rows: int


class EmptiedPeriod(Stored):
    id: int
    #: The id of its series' first release.
    release: str
    start: date
    #: The people that version 0.1.0 had counted in it.
    inherited: int


class BatchReceipt(Stored):
    """What became of a batch's rows."""

    rows: int
    decisions: int
    repeated: int
    outcomes: int
    corrected: int
    #: Outcomes that came before their decision.
    waiting: int
    empty: int
    #: New rows with no decision, which are not among ``decisions``.
    undecided: int = 0
    notes: list[Message]
    periods: list[PeriodRows] = Field(default=[], description="Where its new rows went.")
    may_repeat: list[int] = Field(
        default=[], description="Batches that may hold some of its new rows, which no id could tell."
    )


class NoticeWords(Stored):
    title: Message
    detail: Message


class PeriodFinding(LimitFinding):
    verdict: Verdict
    start: date
    period: Message


class LiveFindings(Findings):
    n: int


class GroupShares(Stored):
    by: str
    shares: list[tuple[GroupValues, float | None]]


class LiveResults(Stored):
    """All live decisions since the last approval."""

    n: int
    verdict: Verdict
    findings: list[LimitFinding]
    groupings: list[GroupShares]


class ReleaseResults(Stored):
    number: int
    name: str
    state: str
    tested: Findings
    live: LiveFindings | None
    untested: Message | None = Field(None, description="Why there is no result, if it was not tested here.")


class RuleChange(Stored):
    kind: str
    key: str
    change: str
    before: str
    after: str


class RuleEffect(Stored):
    topic: str
    removed: list[str]
    added: list[str]


class LawChanges(Stored):
    as_of: date
    changes: list[RuleChange]
    effects: list[RuleEffect]
    #: What is wrong with an installed pack.
    problem: str | None = None


class ShareChange(Stored):
    column: str
    name: str
    tested: float
    #: None if no decision has been received.
    live: float | None


class DataChanges(Stored):
    live_rows: int
    groups: list[ShareChange]
    #: The latest period, which ``drift`` is of.
    period: Message | None
    drift: list[Drift]


class ResultChange(Stored):
    tested: LimitFinding
    live: LimitFinding | None


class SystemChange(Stored):
    created: datetime
    description: str
    substantial: bool


class CurrentAnswer(Stored):
    question: str
    answer: str
    section: str
    section_name: str
    changed: bool


class SinceRelease(Stored):
    release: int
    law: LawChanges
    data: DataChanges
    results: list[ResultChange]
    untested: Message | None = Field(None, description="Why there is no result, if it was not tested here.")
    modifications: list[SystemChange]
    answers: list[CurrentAnswer]
    digest: str = Field(description="Send it back to confirm the answers.")


class ShippedRelease(Stored):
    number: int
    name: str
    digest: str
    model_digest: str | None = Field(None, description="Of the model that may ship, if that is known.")


class ShippingAnswer(Stored):
    ok: bool
    release: ShippedRelease | None
    reasons: list[Message] = Field(description="Why it must not ship.")
    doubts: list[Doubt] = Field(description="Why the latest live decisions cannot support a pass.")
    warnings: list[Message]
    model: str | None = Field(default=None, description="The digest that was asked about.")
    checkpoint: Mapping[str, object] | None = Field(description="Null if the trail does not verify.")
