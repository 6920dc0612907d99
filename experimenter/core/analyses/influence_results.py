"""A ranking of the training rows, as it is stored. It says what the top rows share, and holds none."""

from typing import Literal

from experimenter.core.stats.results import Estimate
from fbd_engine.core.messages import Message
from fbd_engine.core.stored import Stored


class InfluenceSettings(Stored):
    """It has none: everything follows from the run."""


class ServedGroup(Stored):
    """The people of one group who had one outcome."""

    by: list[str]
    group: str
    #: As the table writes it.
    outcome: str
    #: The share of them whose decision matched it.
    accuracy: Estimate
    #: How much they count in the ranking.
    weight: float


class Trait(Stored):
    """A value that is commoner in the top rows than in all that were ranked."""

    column: str
    #: Null for an empty cell. Numbers are in bands.
    value: str | None
    share: float
    usual: float


class Influence(Stored):
    format: Literal[1]
    #: "surrogate" if a logistic model stood in for the one that was judged.
    method: Literal["influence", "surrogate"]
    #: For a surrogate, the share of validation rows that it decides as that model does.
    agreement: float | None
    inputs: list[str]
    ranked: int
    #: How many of the most harmful rows ``traits`` describe.
    top: int
    #: The worst-served first.
    groups: list[ServedGroup]
    traits: list[Trait]
    warnings: list[Message]
