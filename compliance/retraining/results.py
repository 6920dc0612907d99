"""What a retrain's comparison stores, and what the API answers about a submitted model."""

from typing import Literal

from pydantic import Field

from experimenter.core.observations.groups import GroupValues
from experimenter.core.stats.results import AuditResult
from fbd_engine.core.messages import Message
from fbd_engine.core.stored import Stored
from fbd_engine.core.verdicts import Verdict

Stage = Literal[
    "working",
    "stopped",
    "not_passed",
    "replaced",
    "tested",
    "full_path",
    "incomplete",
    "in_review",
    "approved",
    "released",
]


class Turned(Stored):
    """How many of a group's rows the successor decides the other way."""

    values: GroupValues
    gained: int
    lost: int


class Contrast(Stored):
    before: AuditResult = Field(description="The released model's figures.")
    apart: Message | None = Field(
        default=None, description="Why they are not from the same rows as the new one's."
    )
    turned: list[Turned] = []


class Task(Stored):
    message: str
    link: str


class Standing(Stored):
    stage: Stage
    message: str = Field(description="Where it stands, in words.")
    verdict: Verdict | None = Field(description="Of the plan and its stress tests together.")
    stress: Verdict | None
    reasons: list[str] = Field(description="Why it did not pass, or takes the full path.")
    tasks: list[Task] = Field(description="What the team must still do.")
