"""A diagram, and a gap as it is split by it. A figure is a group's favourable rate less the reference's."""

from collections.abc import Sequence
from typing import Literal

from experimenter.core.observations.groups import GroupValues, group_name
from experimenter.core.stats.results import Check, Doubt, Estimate, Figure
from fbd_engine.core.messages import Message
from fbd_engine.core.stored import Stored
from fbd_engine.core.verdicts import Verdict


class Factor(Stored):
    """An input's place in the diagram. With nothing said, it is a path that is not justified."""

    column: str
    #: The sensitive columns regardless of which it was settled.
    background_to: list[str] = []
    justified: bool = False

    def is_background(self, by: Sequence[str]) -> bool:
        return set(by) <= set(self.background_to)


class SplitSettings(Stored):
    factors: list[Factor]
    #: On the direct and unjustified parts together.
    limit: float | None


class Parts(Stored):
    total: Figure
    #: These three add up to the total.
    direct: Figure
    indirect: Figure
    background: Figure
    #: These two add up to the indirect part.
    justified: Figure
    unjustified: Figure


class Move(Stored):
    """How a model would decide on a group's members, if some of their inputs were as the reference's."""

    #: The share whose decision would change, and the shares for whom it would be for the better or worse.
    changed: Estimate
    gained: float
    lost: float


class MovedInput(Move):
    column: str


class Counterfactual(Stored):
    group_alone: Move
    with_paths: Move
    with_unjustified_paths: Move
    #: Each path in which the groups surely differ, moved alone. The strongest comes first.
    inputs: list[MovedInput]


class Effect(Parts):
    """One group against its reference."""

    by: list[str]
    values: GroupValues
    reference: GroupValues
    n: int
    reference_n: int
    small: bool
    #: The sizes of the direct and the unjustified part, added up so that neither can cancel the other.
    to_justify: Figure
    #: The share of each side, whichever is larger, that resembles nobody on the other side.
    unmatched: float | None
    #: How strong a hidden cause must be to change this group's verdict, or with no limit to explain
    #: ``to_justify`` away: the share of unexplained variation that it accounts for, in group and result.
    hidden_cause: float | None
    #: Beside decisions, the same for the recorded outcomes, and what the decisions add to those.
    outcomes: Parts | None = None
    added: Parts | None = None
    counterfactual: Counterfactual | None = None

    @property
    def name(self) -> str:
        return group_name({column: self.values[column] for column in self.by})

    @property
    def reference_name(self) -> str:
        return group_name({column: self.reference[column] for column in self.by})


class Decomposition(Stored):
    format: Literal[1]
    #: What was split.
    of: Literal["decisions", "outcomes"]
    rows: int
    factors: list[Factor]
    effects: list[Effect]
    #: The largest ``to_justify``, against the limit.
    check: Check
    verdict: Verdict | None
    #: The position of the effect that sets the verdict.
    deciding: int
    hidden_cause: float | None
    doubts: list[Doubt]
    warnings: list[Message]
